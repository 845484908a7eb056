#include "runtime/channel.h"

#include <fenv.h>
#include <heddle/cuda/cuda_runtime_api.h>
#include <stdio_ext.h>
#include <stdlib.h>

enum {
    FILL_SEED = 16 << 10,
    /* A GPU allocates in such steps, so there many a kernel gets away with writing a little past a
     * buffer. On the CPU that would spoil the program's heap. */
    ALLOCATION_STEP = 512,
};

/* NULL for a device that works on the calling thread. */
static const HdStreamOps *streams_of(HdDevice *device)
{
    const HdDeviceOps *ops = device->ops;
    return ops->basis ? NULL : ops->streams;
}

/* NULL for a device that has streams, or whose addresses are the host's. */
static const HdSeparateMemoryOps *separate_memory_of(HdDevice *device)
{
    const HdStreamBasis *basis = device->ops->basis;
    return basis ? basis->separate : NULL;
}

static bool has_host_addresses(HdDevice *device)
{
    return !streams_of(device) && !separate_memory_of(device);
}

/* The result of one of a GPU's operations. Any thread may be the one that calls. */
#define ON_GPU(device, operation, ...) \
    __extension__({ \
        cudaError_t entered_ = streams_of(device)->enter(device); \
        entered_ ? entered_ : streams_of(device)->operation(device, __VA_ARGS__); \
    })

cudaError_t channel_open(HdChannel *channel)
{
    if (!streams_of(channel->device))
        return cudaSuccess;
    return ON_GPU(channel->device, create_stream, cudaStreamNonBlocking, 0, &channel->stream);
}

void channel_close(HdChannel *channel)
{
    if (channel->stream)
        ON_GPU(channel->device, destroy_stream, channel->stream);
}

cudaError_t channel_finish(HdChannel *channel)
{
    HdDevice *device = channel->device;
    cudaError_t status = cudaSuccess;
    if (streams_of(device)) {
        status = ON_GPU(device, await_stream, channel->stream, false);
        streams_of(device)->flush_output(device);
    }
    if (__fpending(stdout))
        fflush(stdout);
    return status;
}

/* ---- Memory ---- */

cudaError_t channel_allocate(HdDevice *device, size_t size, uint64_t *address)
{
    void *pointer = NULL;
    if (streams_of(device))
        TRY(ON_GPU(device, allocate, MEMORY_DEVICE, size, 0, &pointer));
    else
        pointer =
            (void *)device->ops->allocate(device, align_up(size, ALLOCATION_STEP), BUFFER_ALIGN);
    *address = (uintptr_t)pointer;
    return pointer ? cudaSuccess : cudaErrorMemoryAllocation;
}

void channel_free(HdDevice *device, uint64_t address)
{
    if (streams_of(device))
        ON_GPU(device, release, MEMORY_DEVICE, (void *)address);
    else
        device->ops->release(device, address);
}

static cudaError_t copy_box(HdChannel *channel, const HdBoxCopy *copy)
{
    HdDevice *device = channel->device;
    if (streams_of(device))
        return ON_GPU(device, copy, copy, (HdOrder){channel->stream, true});
    HdTraceSpan span = trace_begin(device, box_trace_kind(copy));
    cudaError_t fault = separate_memory_of(device)->copy(device, copy);
    trace_end(&span, NULL, box_size(copy->extent));
    return fault;
}

static cudaError_t copy_slice(HdChannel *channel, HdDirection direction, HdRows to, HdRows from,
                              size_t width, size_t height)
{
    HdDevice *runtime = channel->device;
    if (has_host_addresses(channel->device)) {
        for (size_t y = 0; y < height; y++)
            device_copy(runtime, direction, to.address + y * to.row_pitch,
                        from.address + y * from.row_pitch, width);
        return cudaSuccess;
    }
    const enum cudaMemoryType host = cudaMemoryTypeUnregistered, device = cudaMemoryTypeDevice;
    HdBoxCopy copy = {
        {to.address, to.row_pitch, height, direction == COPY_FROM_DEVICE ? host : device},
        {from.address, from.row_pitch, height, direction == COPY_TO_DEVICE ? host : device},
        {width, height, 1},
        direction};
    TRY(copy_box(channel, &copy));
    device_count_bytes(runtime, direction, width * height);
    return cudaSuccess;
}

cudaError_t channel_copy_rows(HdChannel *channel, HdDirection direction, HdRows to, HdRows from,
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
        TRY(copy_slice(channel, direction, to, from, width, height));
    return cudaSuccess;
}

cudaError_t channel_copy(HdChannel *channel, HdDirection direction, uint64_t to, uint64_t from,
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

static cudaError_t fill_bytes(HdChannel *channel, uint64_t to, size_t size, uint8_t value)
{
    HdDevice *device = channel->device;
    HdBox box = {to, size, 1, cudaMemoryTypeDevice};
    if (streams_of(device))
        return ON_GPU(device, fill, box, size, 1, value, (HdOrder){channel->stream, true});
    return separate_memory_of(device)->fill(device, box, size, 1, value);
}

cudaError_t channel_fill(HdChannel *channel, uint64_t to, size_t size, const char *pattern,
                         size_t period)
{
    bool is_one_byte = !memcmp(pattern, pattern + 1, period - 1);
    if (has_host_addresses(channel->device)) {
        if (is_one_byte)
            memset((char *)to, *pattern, size);
        else
            repeat((char *)to, size, pattern, period);
        return cudaSuccess;
    }
    if (is_one_byte)
        return fill_bytes(channel, to, size, (uint8_t)*pattern);

    /* A GPU doubles a first piece. */
    char seed[FILL_SEED];
    size_t done = size < sizeof seed ? size : sizeof seed;
    repeat(seed, done, pattern, period);
    TRY(channel_copy(channel, COPY_TO_DEVICE, to, (uintptr_t)seed, done));
    TRY(channel_finish(channel));
    for (; done < size; done *= 2)
        TRY(channel_copy(channel, COPY_ON_DEVICE, to + done, to,
                         done < size - done ? done : size - done));
    return cudaSuccess;
}

/* ---- Kernels ---- */

static cudaError_t find_on_gpu(HdDevice *device, const HdDeviceProfile *profile,
                               HdDeviceKernel *kernel)
{
    TRY(ON_GPU(device, find_kernel, &kernel->site, &kernel->in_stream));
    int threads, private_size, shared_size;
    TRY(ON_GPU(device, get_kernel_attribute, kernel->in_stream, KERNEL_MAX_THREADS, &threads));
    TRY(ON_GPU(device, get_kernel_attribute, kernel->in_stream, KERNEL_LOCAL_SIZE, &private_size));
    TRY(ON_GPU(device, get_kernel_attribute, kernel->in_stream, KERNEL_SHARED_SIZE, &shared_size));
    kernel->max_group = (size_t)threads;
    kernel->private_size = (size_t)private_size;
    kernel->shared_size = (size_t)shared_size;
    /* Room for the padding between local arguments, which a program does not count. */
    size_t most = profile->padded_local_size;
    if (most <= profile->local_size)
        return cudaSuccess;
    return ON_GPU(device, set_kernel_attribute, kernel->in_stream, KERNEL_MAX_DYNAMIC_SHARED,
                  (int)most - shared_size);
}

static cudaError_t find_here(HdDevice *device, HdDeviceKernel *kernel)
{
    HdGridStatus status = device->ops->find_grid_kernel(device, &kernel->site, &kernel->grid);
    if (status != GRID_OK)
        return grid_error(status);
    kernel->max_group = kernel->grid.max_threads;
    kernel->private_size = kernel->grid.local_size;
    kernel->shared_size = kernel->grid.shared_size;
    return cudaSuccess;
}

HdCompileStatus channel_load_kernel(HdDevice *device, const HdDeviceProfile *profile,
                                    HdDiags *diags, HdImage *image, const HdSymbol *symbol,
                                    HdDeviceKernel *kernel)
{
    *kernel = (HdDeviceKernel){.site = {image, symbol->loc.file ? symbol->loc.file : "<source>",
                                        symbol->loc.line, .__kernel = symbol->name}};
    cudaError_t error =
        streams_of(device) ? find_on_gpu(device, profile, kernel) : find_here(device, kernel);
    if (error == cudaErrorMemoryAllocation)
        return COMPILE_OUT_OF_MEMORY;
    if (error)
        diag_error(diags, symbol->loc, "the device cannot load the kernel '%s': %s",
                   symbol->source_name, cudaGetErrorString(error));
    else if (kernel->grid.refusal) /* which names its own line */
        diag_error(diags, (HdLoc){0}, "%s", kernel->grid.refusal);
    return error || kernel->grid.refusal ? COMPILE_FAILED : COMPILE_OK;
}

void channel_release_kernel(HdDeviceKernel *kernel)
{
    free(kernel->in_stream);
}

static cudaError_t run_here(HdDevice *runtime, const HdDeviceKernel *kernel,
                            const HdStreamLaunch *what)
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
    return grid_error(status);
}

cudaError_t channel_launch(HdChannel *channel, const HdDeviceKernel *kernel, HdStreamLaunch launch)
{
    HdDevice *runtime = channel->device;
    atomic_fetch_add_explicit(&runtime->launches, 1, memory_order_relaxed);
    if (!kernel->in_stream)
        return run_here(runtime, kernel, &launch);
    launch.site = &kernel->site;
    launch.stream = channel->stream;
    return ON_GPU(channel->device, launch, kernel->in_stream, &launch);
}
