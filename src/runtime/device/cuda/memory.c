/* A GPU's memory. Freed blocks are kept for reuse, since the driver's allocator is slow and its
 * cuMemFree may wait for every stream. */
#include "runtime/device/cuda/cuda.h"

#include "runtime/transfer/transfer.h"

#include <search.h>
#include <stdlib.h>

enum {
    DRIVER_ALIGNMENT = 256,
    SIZE_CLASSES = 64,
    BLOCKS_TRIED = 32,
    KEPT_FRACTION = 4, /* of the GPU's memory, of which the program's libraries need a share */
};

typedef struct HdCudaBlock {
    uint64_t address; /* as handed out; first, since it is the tree's key */
    CUdeviceptr base;
    size_t size;
    struct HdCudaBlock *next_kept;
} HdCudaBlock;

struct HdCudaPool {
    pthread_mutex_t lock;
    void *in_use;                    /* a tree, for tsearch */
    HdCudaBlock *kept[SIZE_CLASSES]; /* by the size's highest bit, latest first */
    size_t kept_size;
};

HdCudaPool *cuda_pool_new(void)
{
    HdCudaPool *pool = runtime_allocate_lasting(sizeof *pool);
    pthread_mutex_init(&pool->lock, NULL);
    return pool;
}

static int compare_addresses(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static HdCudaBlock **kept_of_size(HdCudaPool *pool, size_t size)
{
    return &pool->kept[63 - __builtin_clzll(size)];
}

static bool holds(const HdCudaBlock *block, size_t size, size_t alignment)
{
    return align_up(block->base, alignment) + size <= block->base + block->size;
}

/* ---- The driver's blocks ---- */

static HdCudaBlock *new_block(HdGpu *gpu, size_t size)
{
    CUdeviceptr base;
    cuda_enter(gpu);
    CUresult result = CUDA_WITH_ROOM(gpu, gpu->api->MemAlloc(&base, size));
    if (result != CUDA_ERROR_OUT_OF_MEMORY)
        cuda_check(gpu, result, "allocate memory");
    cuda_leave(gpu);
    if (result != CUDA_SUCCESS)
        return NULL;
    HdCudaBlock *block = runtime_allocate(sizeof *block);
    *block = (HdCudaBlock){.base = base, .size = size};
    return block;
}

static void free_block(HdGpu *gpu, HdCudaBlock *block)
{
    if (cuda_try_enter(gpu)) {
        CUresult result = gpu->api->MemFree(block->base);
        if (result != CUDA_ERROR_DEINITIALIZED)
            cuda_check(gpu, result, "free memory");
        cuda_leave(gpu);
    }
    free(block);
}

/* ---- Kept blocks ---- */

void cuda_trim(HdGpu *gpu)
{
    if (gpu->driver->is_forked)
        return;
    HdCudaPool *pool = gpu->pool;
    /* Held throughout, so that another thread that is short finds the memory free. */
    pthread_mutex_lock(&pool->lock);
    for (HdCudaBlock **list = pool->kept; list < pool->kept + SIZE_CLASSES; list++) {
        for (HdCudaBlock *block; (block = *list);) {
            *list = block->next_kept;
            free_block(gpu, block);
        }
    }
    pool->kept_size = 0;
    pthread_mutex_unlock(&pool->lock);
}

bool cuda_evict(HdGpu *gpu)
{
    bool has_evicted = transfer_evict_for_driver(&devices_get()->items[gpu->number]);
    cuda_trim(gpu);
    return has_evicted;
}

static void keep(HdGpu *gpu, HdCudaBlock *block)
{
    HdCudaPool *pool = gpu->pool;
    /* The simulator can only poison and bound blocks that it has just made. */
    size_t limit = gpu->driver->is_simulator ? 0 : gpu->memory_size / KEPT_FRACTION;
    if (block->size > limit) {
        free_block(gpu, block);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    while (pool->kept_size + block->size > limit) {
        pthread_mutex_unlock(&pool->lock);
        cuda_trim(gpu);
        pthread_mutex_lock(&pool->lock);
    }
    HdCudaBlock **list = kept_of_size(pool, block->size);
    block->next_kept = *list;
    *list = block;
    pool->kept_size += block->size;
    pthread_mutex_unlock(&pool->lock);
}

static HdCudaBlock *take_from(HdCudaBlock **link, size_t size, size_t alignment)
{
    for (int tried = 0; *link && tried < BLOCKS_TRIED; tried++, link = &(*link)->next_kept) {
        HdCudaBlock *block = *link;
        if (holds(block, size, alignment) && block->size <= size + size / 8 + alignment) {
            *link = block->next_kept;
            return block;
        }
    }
    return NULL;
}

static HdCudaBlock *take_kept(HdCudaPool *pool, size_t size, size_t alignment)
{
    pthread_mutex_lock(&pool->lock);
    HdCudaBlock *block = NULL, **last = kept_of_size(pool, size + size / 8 + alignment);
    for (HdCudaBlock **list = kept_of_size(pool, size); !block && list <= last; list++)
        block = take_from(list, size, alignment);
    if (block)
        pool->kept_size -= block->size;
    pthread_mutex_unlock(&pool->lock);
    return block;
}

/* ---- Allocation ---- */

uint64_t cuda_allocate(HdGpu *gpu, size_t size, size_t alignment)
{
    if (size > PTRDIFF_MAX)
        return 0;
    size += size == 0;
    /* The simulator gets tight bounds, but a narrow atomic works on the whole word around it. */
    size = align_up(size, gpu->driver->is_simulator ? sizeof(int32_t) : DRIVER_ALIGNMENT);
    HdCudaPool *pool = gpu->pool;
    HdCudaBlock *block = gpu->driver->is_forked ? NULL : take_kept(pool, size, alignment);
    if (!block)
        block = new_block(gpu, size);
    /* Large blocks come aligned to pages, so padding every one would only waste memory. */
    if (block && !holds(block, size, alignment)) {
        keep(gpu, block);
        block = new_block(gpu, size + alignment);
    }
    if (!block)
        return 0;

    uint64_t address = block->address = align_up(block->base, alignment);
    pthread_mutex_lock(&pool->lock);
    if (!tsearch(block, &pool->in_use, compare_addresses))
        runtime_fail(runtime_current_site, "out of host memory");
    pthread_mutex_unlock(&pool->lock);
    return address;
}

void cuda_release(HdGpu *gpu, uint64_t address)
{
    /* The memory is the parent's. */
    if (gpu->driver->is_forked)
        return;
    HdCudaPool *pool = gpu->pool;
    pthread_mutex_lock(&pool->lock);
    HdCudaBlock **node = (HdCudaBlock **)tfind(&address, &pool->in_use, compare_addresses);
    if (!node)
        runtime_fail(runtime_current_site, "%p is freed, but is not an allocation of device %d",
                     (void *)address, gpu->number);
    HdCudaBlock *block = *node;
    tdelete(block, &pool->in_use, compare_addresses);
    pthread_mutex_unlock(&pool->lock);
    keep(gpu, block);
}
