/* Launching kernels, and their attributes and occupancy. */
#include "api/cuda/api.h"

#include <pthread.h>
#include <stdlib.h>

enum { WARP_SIZE = 32, MAX_BLOCK = 1024, MAX_BLOCK_DEPTH = 64, MAX_NESTED_LAUNCHES = 32 };

/* ---- Launches ---- */

/* These limits are the same on every device. */
static bool is_valid_shape(dim3 grid, dim3 block)
{
    return grid.x - 1 < INT32_MAX && grid.y - 1 < UINT16_MAX && grid.z - 1 < UINT16_MAX &&
           block.x - 1 < MAX_BLOCK && block.y - 1 < MAX_BLOCK && block.z - 1 < MAX_BLOCK_DEPTH &&
           block.x * block.y * block.z <= MAX_BLOCK;
}

static cudaError_t launch(const void *stub, const struct __heddle_cuda_configuration *how,
                          void **arguments, bool is_cooperative)
{
    API_ENTER();
    HdStreamKernel *kernel;
    const HdSite *defined_at;
    HdSite here = {.__file = how->__file, .__line = how->__line};
    API_TRY(registry_find_kernel(&call, stub, here.__file ? &here : NULL, &kernel, &defined_at));
    HdSite site = *defined_at;
    if (here.__file) {
        site.__file = here.__file;
        site.__line = here.__line;
    }
    HdStreamLaunch what = {
        .site = &site,
        .grid = {how->__grid[0], how->__grid[1], how->__grid[2]},
        .block = {how->__block[0], how->__block[1], how->__block[2]},
        .shared_size = (uint32_t)how->__shared_size,
        .arguments = arguments,
        .stream = how->__stream,
        .is_cooperative = is_cooperative,
    };
    API_REQUIRE(is_valid_shape(what.grid, what.block), InvalidConfiguration);
    API_REQUIRE(how->__shared_size <= INT32_MAX, InvalidValue);
    API_TRY(call.ops->launch(call.device, kernel, &what));
    atomic_fetch_add_explicit(&call.device->launches, 1, memory_order_relaxed);
    return cudaSuccess;
}

/* A ring, so that launches which an exception has abandoned do no harm. */
typedef struct {
    struct __heddle_cuda_configuration items[MAX_NESTED_LAUNCHES];
    unsigned top, count;
} HdPushed;

/* It is on the heap, since dlopen has little room for this library's thread-local variables. */
static _Thread_local HdPushed *pushed;
static pthread_key_t pushed_key;

static void free_pushed(void *ring)
{
    pushed = NULL;
    free(ring);
}

static void make_pushed_key(void)
{
    if (pthread_key_create(&pushed_key, free_pushed) != 0)
        runtime_fail(NULL, "out of keys for thread-local data");
}

int __heddle_cuda_push(const struct __heddle_cuda_configuration *configuration)
{
    if (!pushed) {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, make_pushed_key);
        pthread_setspecific(pushed_key, pushed = runtime_allocate(sizeof *pushed));
    }
    pushed->items[pushed->top++ % MAX_NESTED_LAUNCHES] = *configuration;
    pushed->count += pushed->count < MAX_NESTED_LAUNCHES;
    return 0;
}

void __heddle_cuda_launch(const void *stub, void **arguments)
{
    if (!pushed || !pushed->count) {
        api_finish(NULL, cudaErrorMissingConfiguration);
        return;
    }
    pushed->count--;
    launch(stub, &pushed->items[--pushed->top % MAX_NESTED_LAUNCHES], arguments, false);
}

static struct __heddle_cuda_configuration configure(dim3 grid, dim3 block, size_t shared_size,
                                                    cudaStream_t stream)
{
    return (struct __heddle_cuda_configuration){
        {grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_size, stream, NULL, 0};
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_size, cudaStream_t stream)
{
    struct __heddle_cuda_configuration how = configure(grid, block, shared_size, stream);
    return launch(kernel, &how, arguments, false);
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_size, cudaStream_t stream)
{
    struct __heddle_cuda_configuration how = configure(grid, block, shared_size, stream);
    return launch(kernel, &how, arguments, true);
}

/* ---- Attributes ---- */

/* Declares `call` and `kernel`. */
#define API_ENTER_KERNEL(stub) \
    API_ENTER(); \
    HdStreamKernel *kernel; \
    API_TRY(registry_find_kernel(&call, stub, NULL, &kernel, &(const HdSite *){NULL}))

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *stub)
{
    API_ENTER_KERNEL(stub);
    API_REQUIRE(attributes, InvalidValue);
    int values[KERNEL_ATTRIBUTE_COUNT];
    for (HdKernelAttribute i = 0; i < KERNEL_ATTRIBUTE_COUNT; i++)
        API_TRY(call.ops->get_kernel_attribute(call.device, kernel, i, &values[i]));
    *attributes = (struct cudaFuncAttributes){
        .sharedSizeBytes = (size_t)values[KERNEL_SHARED_SIZE],
        .constSizeBytes = (size_t)values[KERNEL_CONSTANT_SIZE],
        .localSizeBytes = (size_t)values[KERNEL_LOCAL_SIZE],
        .maxThreadsPerBlock = values[KERNEL_MAX_THREADS],
        .numRegs = values[KERNEL_REGISTERS],
        .ptxVersion = values[KERNEL_PTX_ARCH],
        .binaryVersion = values[KERNEL_BINARY_ARCH],
        .cacheModeCA = values[KERNEL_CACHES_IN_L1],
        .maxDynamicSharedSizeBytes = values[KERNEL_MAX_DYNAMIC_SHARED],
        .preferredShmemCarveout = values[KERNEL_CARVEOUT],
    };
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *stub, enum cudaFuncAttribute attribute, int value)
{
    API_ENTER_KERNEL(stub);
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize && value >= 0)
        return API_DO(set_kernel_attribute, kernel, KERNEL_MAX_DYNAMIC_SHARED, value);
    API_REQUIRE(attribute == cudaFuncAttributePreferredSharedMemoryCarveout &&
                    value >= cudaSharedmemCarveoutDefault &&
                    value <= cudaSharedmemCarveoutMaxShared,
                InvalidValue);
    return API_DO(set_kernel_attribute, kernel, KERNEL_CARVEOUT, value);
}

/* A preference is a share of the cache. */
cudaError_t cudaFuncSetCacheConfig(const void *stub, enum cudaFuncCache preference)
{
    static const int carveouts[] = {
        [cudaFuncCachePreferNone] = cudaSharedmemCarveoutDefault,
        [cudaFuncCachePreferShared] = cudaSharedmemCarveoutMaxShared,
        [cudaFuncCachePreferL1] = cudaSharedmemCarveoutMaxL1,
        [cudaFuncCachePreferEqual] = cudaSharedmemCarveoutMaxShared / 2,
    };
    if ((unsigned)preference > cudaFuncCachePreferEqual)
        return api_finish(NULL, cudaErrorInvalidValue);
    return cudaFuncSetAttribute(stub, cudaFuncAttributePreferredSharedMemoryCarveout,
                                carveouts[preference]);
}

/* ---- Occupancy ---- */

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *stub,
                                                          int threads, size_t shared_size)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        blocks, stub, threads, shared_size, cudaOccupancyDefault);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *stub,
                                                                   int threads, size_t shared_size,
                                                                   unsigned flags)
{
    API_ENTER_KERNEL(stub);
    API_REQUIRE(blocks && threads > 0 && flags <= cudaOccupancyDisableCachingOverride,
                InvalidValue);
    return API_DO(occupancy, kernel, threads, shared_size, blocks);
}

/* By bisection, so that the answer agrees with the device's count of blocks. */
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared_size, const void *stub,
                                                      int blocks, int threads)
{
    API_ENTER_KERNEL(stub);
    API_REQUIRE(shared_size && blocks > 0 && threads > 0, InvalidValue);
    int low = 0, high, resident;
    API_TRY(call.ops->occupancy(call.device, kernel, threads, 0, &resident));
    API_REQUIRE(resident >= blocks, InvalidValue);
    API_TRY(call.ops->get_kernel_attribute(call.device, kernel, KERNEL_MAX_DYNAMIC_SHARED, &high));
    while (low < high) {
        int middle = high - (high - low) / 2;
        API_TRY(call.ops->occupancy(call.device, kernel, threads, (size_t)middle, &resident));
        if (resident >= blocks)
            low = middle;
        else
            high = middle - 1;
    }
    *shared_size = (size_t)low;
    return cudaSuccess;
}

/* The largest block among those that put the most threads on a multiprocessor. */
cudaError_t __heddle_cuda_choose_block(int *grid, int *threads, const void *stub,
                                       size_t (*shared_size)(void *context, int threads),
                                       void *context, int most_threads)
{
    API_ENTER_KERNEL(stub);
    API_REQUIRE(grid && threads && most_threads >= 0, InvalidValue);
    int size, processors, best = 0;
    API_TRY(call.ops->get_kernel_attribute(call.device, kernel, KERNEL_MAX_THREADS, &size));
    API_TRY(call.ops->attribute(call.device, cudaDevAttrMultiProcessorCount, &processors));
    if (most_threads && most_threads < size)
        size = most_threads;
    for (*grid = *threads = 0; size > 0; size = (size - 1) / WARP_SIZE * WARP_SIZE) {
        int blocks;
        API_TRY(
            call.ops->occupancy(call.device, kernel, size, shared_size(context, size), &blocks));
        if (blocks * size > best) {
            best = blocks * size;
            *grid = blocks * processors;
            *threads = size;
        }
    }
    return cudaSuccess;
}
