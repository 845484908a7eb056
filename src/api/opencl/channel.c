#include "api/opencl/channel.h"

#include <fenv.h>
#include <heddle/cuda/cuda_runtime_api.h>
#include <stdio_ext.h>

enum {
    FILL_SEED = 16 << 10,
    /* A GPU allocates in such steps, so there many a kernel gets away with writing a little past a
     * buffer. On the CPU that would spoil the program's heap. */
    ALLOCATION_STEP = 512,
};

/* NULL for a device that works on the calling thread. */
static const HdStreamOps *streams_of(cl_device_id device)
{
    const HdDeviceOps *ops = device->runtime->ops;
    return ops->basis ? NULL : ops->streams;
}

/* NULL for a device that has streams, or whose addresses are the host's. */
static const HdSeparateMemoryOps *separate_memory_of(cl_device_id device)
{
    const HdStreamBasis *basis = device->runtime->ops->basis;
    return basis ? basis->separate : NULL;
}

static bool has_host_addresses(cl_device_id device)
{
    return !streams_of(device) && !separate_memory_of(device);
}

static cl_int status_of(cudaError_t error)
{
    if (error == cudaSuccess)
        return CL_SUCCESS;
    if (error == cudaErrorMemoryAllocation)
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    /* OpenCL has no code that says more. A fault is repeated by every later call. */
    static _Atomic cudaError_t reported;
    if (error != cudaErrorCudartUnloading && atomic_exchange(&reported, error) != error)
        runtime_error(runtime_current_site, "the GPU reports: %s", cudaGetErrorString(error));
    return CL_OUT_OF_RESOURCES;
}

/* The result of one of a GPU's operations. Any thread may be the one that calls. */
#define ON_GPU(device, operation, ...) \
    __extension__({ \
        cudaError_t entered_ = streams_of(device)->enter((device)->runtime); \
        status_of(entered_ ? entered_ \
                           : streams_of(device)->operation((device)->runtime, __VA_ARGS__)); \
    })

cl_int channel_open(HdChannel *channel)
{
    if (!streams_of(channel->device))
        return CL_SUCCESS;
    return ON_GPU(channel->device, create_stream, cudaStreamNonBlocking, 0, &channel->stream);
}

void channel_close(HdChannel *channel)
{
    if (channel->stream)
        ON_GPU(channel->device, destroy_stream, channel->stream);
}

cl_int channel_finish(HdChannel *channel)
{
    cl_device_id device = channel->device;
    cl_int status = CL_SUCCESS;
    if (streams_of(device)) {
        status = ON_GPU(device, await_stream, channel->stream, false);
        streams_of(device)->flush_output(device->runtime);
    }
    if (__fpending(stdout))
        fflush(stdout);
    return status;
}

/* ---- Memory ---- */

cl_int channel_allocate(cl_device_id device, size_t size, uint64_t *address)
{
    void *pointer = NULL;
    if (streams_of(device))
        STEP(ON_GPU(device, allocate, MEMORY_DEVICE, size, 0, &pointer));
    else
        pointer = (void *)device->runtime->ops->allocate(
            device->runtime, runtime_align_up(size, ALLOCATION_STEP), BUFFER_ALIGN);
    *address = (uintptr_t)pointer;
    return pointer ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

void channel_free(cl_device_id device, uint64_t address)
{
    if (streams_of(device))
        ON_GPU(device, release, MEMORY_DEVICE, (void *)address);
    else
        device->runtime->ops->release(device->runtime, address);
}

static cl_int copy_box(HdChannel *channel, const HdBoxCopy *copy)
{
    cl_device_id device = channel->device;
    if (streams_of(device))
        return ON_GPU(device, copy, copy, (HdOrder){channel->stream, true});
    HdTraceSpan span = trace_begin(device->runtime, box_trace_kind(copy));
    cudaError_t fault = separate_memory_of(device)->copy(device->runtime, copy);
    trace_end(&span, NULL, box_size(copy->extent));
    return fault ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

static cl_int copy_slice(HdChannel *channel, HdDirection direction, HdRows to, HdRows from,
                         size_t width, size_t height)
{
    HdDevice *runtime = channel->device->runtime;
    if (has_host_addresses(channel->device)) {
        for (size_t y = 0; y < height; y++)
            device_copy(runtime, direction, to.address + y * to.row_pitch,
                        from.address + y * from.row_pitch, width);
        return CL_SUCCESS;
    }
    const enum cudaMemoryType host = cudaMemoryTypeUnregistered, device = cudaMemoryTypeDevice;
    HdBoxCopy copy = {
        {to.address, to.row_pitch, height, direction == COPY_FROM_DEVICE ? host : device},
        {from.address, from.row_pitch, height, direction == COPY_TO_DEVICE ? host : device},
        {width, height, 1},
        direction};
    STEP(copy_box(channel, &copy));
    device_count_bytes(runtime, direction, width * height);
    return CL_SUCCESS;
}

cl_int channel_copy_rows(HdChannel *channel, HdDirection direction, HdRows to, HdRows from,
                         const size_t region[3])
{
    size_t width = region[0], height = region[1], depth = region[2];
    if (to.slice_pitch == height * to.row_pitch && from.slice_pitch == height * from.row_pitch) {
        height *= depth;
        depth = 1;
    }
    if (to.row_pitch == width && from.row_pitch == width) {
        to.row_pitch = from.row_pitch = width *= height;
        height = 1;
    }
    for (; depth--; to.address += to.slice_pitch, from.address += from.slice_pitch)
        STEP(copy_slice(channel, direction, to, from, width, height));
    return CL_SUCCESS;
}

cl_int channel_copy(HdChannel *channel, HdDirection direction, uint64_t to, uint64_t from,
                    size_t size)
{
    return copy_slice(channel, direction, (HdRows){to, size, size}, (HdRows){from, size, size},
                      size, 1);
}

static void repeat(char *to, size_t size, const char *pattern, size_t period)
{
    memcpy(to, pattern, period);
    for (size_t done = period, step; done < size; done += step) {
        step = done < FILL_SEED ? done : FILL_SEED;
        memcpy(to + done, to, step < size - done ? step : size - done);
    }
}

static cl_int fill_bytes(HdChannel *channel, uint64_t to, size_t size, uint8_t value)
{
    cl_device_id device = channel->device;
    HdBox box = {to, size, 1, cudaMemoryTypeDevice};
    if (streams_of(device))
        return ON_GPU(device, fill, box, size, 1, value, (HdOrder){channel->stream, true});
    cudaError_t fault = separate_memory_of(device)->fill(device->runtime, box, size, 1, value);
    return fault ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

cl_int channel_fill(HdChannel *channel, uint64_t to, size_t size, const char *pattern,
                    size_t period)
{
    bool is_one_byte = !memcmp(pattern, pattern + 1, period - 1);
    if (has_host_addresses(channel->device)) {
        if (is_one_byte)
            memset((char *)to, *pattern, size);
        else
            repeat((char *)to, size, pattern, period);
        return CL_SUCCESS;
    }
    if (is_one_byte)
        return fill_bytes(channel, to, size, (uint8_t)*pattern);

    /* A GPU doubles a first piece. */
    char seed[FILL_SEED];
    size_t done = size < sizeof seed ? size : sizeof seed;
    repeat(seed, done, pattern, period);
    STEP(channel_copy(channel, COPY_TO_DEVICE, to, (uintptr_t)seed, done));
    STEP(channel_finish(channel));
    for (; done < size; done *= 2)
        STEP(channel_copy(channel, COPY_ON_DEVICE, to + done, to,
                          done < size - done ? done : size - done));
    return CL_SUCCESS;
}

/* ---- Kernels ---- */

static cl_int find_on_gpu(cl_device_id device, HdDeviceKernel *kernel)
{
    STEP(ON_GPU(device, find_kernel, &kernel->site, &kernel->in_stream));
    int threads, private_size, shared_size;
    STEP(ON_GPU(device, get_kernel_attribute, kernel->in_stream, KERNEL_MAX_THREADS, &threads));
    STEP(ON_GPU(device, get_kernel_attribute, kernel->in_stream, KERNEL_LOCAL_SIZE, &private_size));
    STEP(ON_GPU(device, get_kernel_attribute, kernel->in_stream, KERNEL_SHARED_SIZE, &shared_size));
    kernel->max_group = (size_t)threads;
    kernel->private_size = (size_t)private_size;
    kernel->shared_size = (size_t)shared_size;
    /* Room for the padding between local arguments, which a program does not count. */
    size_t most = device->padded_local_size;
    if (most <= device->local_size)
        return CL_SUCCESS;
    return ON_GPU(device, set_kernel_attribute, kernel->in_stream, KERNEL_MAX_DYNAMIC_SHARED,
                  (int)most - shared_size);
}

bool channel_find_kernel(cl_device_id device, HdDeviceKernel *kernel)
{
    if (streams_of(device))
        return find_on_gpu(device, kernel) == CL_SUCCESS;
    if (device->runtime->ops->find_grid_kernel(device->runtime, &kernel->site, &kernel->grid))
        return false;
    kernel->max_group = kernel->grid.max_threads;
    kernel->private_size = kernel->grid.local_size;
    kernel->shared_size = kernel->grid.shared_size;
    return true;
}

static cl_int run_here(HdDevice *runtime, const HdDeviceKernel *kernel, const HdStreamLaunch *what)
{
    HdGridLaunch launch = {.site = &kernel->site,
                           .kernel = &kernel->grid,
                           .grid = {what->grid.x, what->grid.y, what->grid.z},
                           .block = {what->block.x, what->block.y, what->block.z},
                           .shared_size = what->shared_size,
                           .arguments = what->arguments,
                           .output = stdout};
    /* A kernel rounds to nearest and never traps, whatever this thread does. */
    fenv_t programs;
    fegetenv(&programs);
    fesetenv(FE_DFL_ENV);
    HdTraceSpan span = trace_begin(runtime, TRACE_KERNEL);
    HdGridStatus status = runtime->ops->launch_grid(runtime, &launch);
    trace_end(&span, &kernel->site, 0);
    fesetenv(&programs);
    return status == GRID_OK ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
}

cl_int channel_launch(HdChannel *channel, const HdDeviceKernel *kernel, HdStreamLaunch launch)
{
    HdDevice *runtime = channel->device->runtime;
    atomic_fetch_add_explicit(&runtime->launches, 1, memory_order_relaxed);
    if (!kernel->in_stream)
        return run_here(runtime, kernel, &launch);
    launch.site = &kernel->site;
    launch.stream = channel->stream;
    return ON_GPU(channel->device, launch, kernel->in_stream, &launch);
}
