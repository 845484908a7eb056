/* Kernels in streams, and what they print. */
#include "runtime/device/streams/streams.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- What kernels print. As on a GPU, it appears when the host next waits for the device. ---- */

static struct {
    pthread_mutex_t lock;
    FILE *file; /* open for good, once a kernel has been launched */
    char *text;
    atomic_size_t size;
} output = {.lock = PTHREAD_MUTEX_INITIALIZER};

enum { MOST_HELD_OUTPUT = 64 << 20 };

static void print_output(void)
{
    fwrite(output.text, 1, output.size, stdout);
    free(output.text);
    output.text = NULL;
    output.size = 0;
}

static ssize_t hold_output(void *unused, const char *text, size_t size)
{
    (void)unused;
    pthread_mutex_lock(&output.lock);
    if (output.size > MOST_HELD_OUTPUT)
        print_output();
    if (!(output.text = realloc(output.text, output.size + size)))
        runtime_fail(NULL, "out of host memory");
    memcpy(output.text + output.size, text, size);
    output.size += size;
    pthread_mutex_unlock(&output.lock);
    return (ssize_t)size;
}

void streams_flush_output(HdDevice *device)
{
    (void)device;
    if (!output.size)
        return;
    pthread_mutex_lock(&output.lock);
    if (output.size)
        print_output();
    pthread_mutex_unlock(&output.lock);
}

/* ---- Kernels ---- */

struct HdStreamKernel {
    HdGridKernel grid;
    size_t argument_bytes; /* as place_argument lays them out */
    atomic_int max_dynamic_shared, carveout;
    dim3 max_block; /* the device's, at hand for each launch */
    uint32_t max_block_size;
};

/* The pointers to the arguments follow, then their bytes, and then the name of the site's file. */
typedef struct {
    HdWork work;
    HdDevice *device;
    HdSite site;
    HdGridKernel kernel;
    HdGridLaunch launch;
    void *arguments[];
} HdKernelWork;

enum { ARGUMENT_ALIGNMENT = 64 };

/* A type's alignment divides its size. */
static size_t place_argument(size_t end, uint32_t size)
{
    size_t alignment = (size | ARGUMENT_ALIGNMENT) & -(size | ARGUMENT_ALIGNMENT);
    return align_up(end, alignment);
}

static int limit_of(HdDevice *device, enum cudaDeviceAttr attribute)
{
    return device->ops->basis->attribute(device, attribute);
}

cudaError_t streams_find_kernel(HdDevice *device, HdSite *site, HdStreamKernel **found)
{
    HdGridKernel grid;
    TRY(grid_error(device->ops->find_grid_kernel(device, site, &grid)));
    if (grid.refusal) {
        runtime_error(site, "%s", grid.refusal);
        return cudaErrorNoKernelImageForDevice;
    }
    HdStreamKernel *kernel = *found = runtime_allocate(sizeof *kernel);
    kernel->grid = grid;
    for (uint32_t i = 0; i < grid.argument_count; i++)
        kernel->argument_bytes =
            place_argument(kernel->argument_bytes, grid.argument_sizes[i]) + grid.argument_sizes[i];
    int room = limit_of(device, cudaDevAttrMaxSharedMemoryPerBlock) - (int)grid.shared_size;
    kernel->max_dynamic_shared = room > 0 ? room : 0;
    kernel->max_block = (dim3){(unsigned)limit_of(device, cudaDevAttrMaxBlockDimX),
                               (unsigned)limit_of(device, cudaDevAttrMaxBlockDimY),
                               (unsigned)limit_of(device, cudaDevAttrMaxBlockDimZ)};
    kernel->max_block_size = (uint32_t)limit_of(device, cudaDevAttrMaxThreadsPerBlock);
    kernel->carveout = cudaSharedmemCarveoutDefault;
    return cudaSuccess;
}

cudaError_t streams_get_kernel_attribute(HdDevice *device, HdStreamKernel *kernel,
                                         HdKernelAttribute attribute, int *value)
{
    int arch = 10 * limit_of(device, cudaDevAttrComputeCapabilityMajor);
    const int values[KERNEL_ATTRIBUTE_COUNT] = {
        [KERNEL_MAX_THREADS] = (int)kernel->grid.max_threads,
        [KERNEL_SHARED_SIZE] = (int)kernel->grid.shared_size,
        [KERNEL_LOCAL_SIZE] = (int)kernel->grid.local_size,
        [KERNEL_PTX_ARCH] = arch,
        [KERNEL_BINARY_ARCH] = arch,
        [KERNEL_MAX_DYNAMIC_SHARED] = kernel->max_dynamic_shared,
        [KERNEL_CARVEOUT] = kernel->carveout,
    };
    *value = values[attribute];
    return cudaSuccess;
}

cudaError_t streams_set_kernel_attribute(HdDevice *device, HdStreamKernel *kernel,
                                         HdKernelAttribute attribute, int value)
{
    if (attribute == KERNEL_CARVEOUT) {
        kernel->carveout = value;
        return cudaSuccess;
    }
    int most = limit_of(device, cudaDevAttrMaxSharedMemoryPerBlockOptin);
    REQUIRE(value <= most - (int)kernel->grid.shared_size, InvalidValue);
    kernel->max_dynamic_shared = value;
    return cudaSuccess;
}

static bool fits(const HdStreamKernel *kernel, uint32_t threads, size_t shared_size)
{
    return threads <= kernel->grid.max_threads && shared_size <= (size_t)kernel->max_dynamic_shared;
}

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

cudaError_t streams_occupancy(HdDevice *device, HdStreamKernel *kernel, int threads,
                              size_t shared_size, int *blocks)
{
    *blocks = 0;
    if (!fits(kernel, (uint32_t)threads, shared_size))
        return cudaSuccess;
    int lanes = (int)align_up((size_t)threads, (size_t)limit_of(device, cudaDevAttrWarpSize));
    int shared = (int)(kernel->grid.shared_size + shared_size);
    int most = smaller(limit_of(device, cudaDevAttrMaxBlocksPerMultiprocessor),
                       limit_of(device, cudaDevAttrMaxThreadsPerMultiProcessor) / lanes);
    if (shared)
        most =
            smaller(most, limit_of(device, cudaDevAttrMaxSharedMemoryPerMultiprocessor) / shared);
    *blocks = most ? most : 1;
    return cudaSuccess;
}

static cudaError_t run_kernel(HdWork *work, cudaError_t fault)
{
    (void)fault;
    HdKernelWork *kernel = (HdKernelWork *)work;
    HdDevice *device = kernel->device;
    if (!output.file &&
        !(output.file = fopencookie(NULL, "w", (cookie_io_functions_t){.write = hold_output})))
        runtime_fail(NULL, "out of host memory");
    kernel->launch.output = output.file;
    HdTraceSpan span = trace_begin(device, TRACE_KERNEL);
    HdGridStatus status = device->ops->launch_grid(device, &kernel->launch);
    trace_end(&span, &kernel->site, 0);
    fflush(output.file);
    return grid_error(status);
}

/* Programs take unified addressing for granted, and a kernel would reach other memory or none. */
static cudaError_t check_pointer(HdDevice *device, const HdStreamLaunch *launch, uint32_t index)
{
    uint64_t address;
    memcpy(&address, launch->arguments[index], sizeof address);
    if (!streams_is_only_for_host(device, address))
        return cudaSuccess;
    runtime_error(launch->site,
                  "argument %u is the host's address of pinned memory, which this device does not "
                  "share; pass what cudaHostGetDevicePointer gives",
                  index + 1);
    return cudaErrorInvalidValue;
}

static cudaError_t check_launch(HdDevice *device, const HdStreamKernel *kernel,
                                const HdStreamLaunch *launch)
{
    dim3 block = launch->block, most = kernel->max_block;
    uint32_t threads = block.x * block.y * block.z;
    REQUIRE(!launch->is_cooperative, NotSupported);
    REQUIRE(block.x <= most.x && block.y <= most.y && block.z <= most.z &&
                threads <= kernel->max_block_size,
            InvalidConfiguration);
    REQUIRE(fits(kernel, threads, launch->shared_size), InvalidValue);
    for (uint32_t i = 0; i < kernel->grid.argument_count; i++) {
        REQUIRE(launch->arguments && launch->arguments[i], InvalidValue);
        if (separate_memory_of(device) && kernel->grid.argument_sizes[i] == sizeof(uint64_t))
            TRY(check_pointer(device, launch, i));
    }
    return cudaSuccess;
}

cudaError_t streams_launch(HdDevice *device, HdStreamKernel *kernel, const HdStreamLaunch *launch)
{
    TRY(check_launch(device, kernel, launch));
    dim3 grid = launch->grid, block = launch->block;
    uint32_t count = kernel->grid.argument_count;
    /* Only a device that runs a library's own code is waited for when that is unloaded. */
    const HdSite *site = launch->site;
    size_t name_size = device->ops->shares_host_memory ? 0 : strlen(site->__file) + 1;
    HdKernelWork *work = runtime_allocate(sizeof *work + count * sizeof *work->arguments +
                                          ARGUMENT_ALIGNMENT + kernel->argument_bytes + name_size);
    work->work = (HdWork){.run = run_kernel, .unit = UNIT_KERNELS};
    work->device = device;
    work->site = *site;
    work->kernel = kernel->grid;
    work->launch = (HdGridLaunch){.site = &work->site,
                                  .kernel = &work->kernel,
                                  .grid = {grid.x, grid.y, grid.z},
                                  .block = {block.x, block.y, block.z},
                                  .shared_size = launch->shared_size,
                                  .arguments = work->arguments};
    uintptr_t end = align_up((uintptr_t)(work->arguments + count), ARGUMENT_ALIGNMENT);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t size = kernel->grid.argument_sizes[i];
        end = place_argument(end, size);
        work->arguments[i] = memcpy((void *)end, launch->arguments[i], size);
        end += size;
    }
    if (name_size)
        work->site = (HdSite){.__file = memcpy((void *)end, site->__file, name_size),
                              .__line = site->__line};
    return streams_submit(device, &work->work, (HdOrder){launch->stream, true});
}
