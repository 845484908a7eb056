/* A GPU's memory. A driver may allow only 4096 allocations, and makes them slowly, so small ones
 * share blocks, and empty blocks are kept for reuse. Each block has one buffer over all of it.
 *
 * The host maps only coherent memory, which every device has, so nothing is ever flushed. */
#include "runtime/device/vulkan/queue.h"
#include "runtime/device/vulkan/spans.h"
#include "runtime/transfer/transfer.h"

#include <search.h>
#include <stdlib.h>

enum {
    GRAIN = 64, /* kernels read and update whole words around narrow values */
    LEAST_SHARED_BLOCK = 16 << 20,
    MOST_SHARED_BLOCKS = 1024,
    STAGING_BLOCKS = 2, /* are left, so that memory can always be copied out before it is freed */
    KEPT_FRACTION = 4,
};

typedef struct HdVulkanBlock {
    HdVulkanAllocation whole;
    VkDeviceMemory memory;
    struct HdVulkanBlock *next_kept;
} HdVulkanBlock;

typedef struct {
    HdVulkanAllocation allocation; /* first, since it is the tree's key */
    HdVulkanBlock *block;
    HdSpan *span; /* NULL if it has the block to itself */
} HdPiece;

typedef struct {
    HdSpans spans;
    HdVulkanBlock *kept;                     /* latest first */
    size_t block_size, kept_size, used_size; /* sums: of all blocks, of those, and of pieces */
} HdPool;

struct HdVulkanMemory {
    pthread_mutex_t lock;
    void *pieces; /* a tree, for tsearch */
    uint32_t block_count;
    HdPool pools[VULKAN_MEMORY_KINDS];
};

HdVulkanMemory *vulkan_memory_new(void)
{
    HdVulkanMemory *memory = runtime_allocate_lasting(sizeof *memory);
    pthread_mutex_init(&memory->lock, NULL);
    return memory;
}

/* ---- Types ---- */

/* 0 if it will not do. */
static int rate_type(const HdVulkanGpu *gpu, HdVulkanMemoryKind kind, VkMemoryPropertyFlags flags)
{
    bool is_local = flags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
         is_visible = flags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT,
         is_coherent = flags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
         is_cached = flags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    if (flags >= VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT) /* these need features of their own */
        return 0;
    if (kind == VULKAN_MAPPED)
        return is_coherent ? 1 + 2 * is_cached + !is_local : 0;
    /* The part of a discrete GPU's memory that the host sees may be a small heap. */
    return is_local ? 1 + (gpu->must_stage ? !is_visible : is_coherent && is_cached) : 0;
}

int vulkan_choose_memory_type(const HdVulkanGpu *gpu, HdVulkanMemoryKind kind, uint32_t allowed)
{
    int best = -1, best_rating = 0;
    for (uint32_t i = 0; i < gpu->memory_types.memoryTypeCount; i++) {
        int rating = rate_type(gpu, kind, gpu->memory_types.memoryTypes[i].propertyFlags);
        if (allowed >> i & 1 && rating > best_rating) {
            best = (int)i;
            best_rating = rating;
        }
    }
    return best;
}

/* ---- Blocks. These need the lock. ---- */

static void destroy_block(HdVulkanGpu *gpu, HdVulkanBlock *block)
{
    gpu->api.DestroyBuffer(gpu->handle, block->whole.buffer, NULL);
    gpu->api.FreeMemory(gpu->handle, block->memory, NULL);
    free(block);
}

static VkResult make_buffer(const HdVulkanGpu *gpu, HdVulkanBlock *block)
{
    VkBufferCreateInfo info = {
        VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = block->whole.size,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
        .sharingMode =
            gpu->family_count > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = gpu->family_count,
        .pQueueFamilyIndices = gpu->families};
    VkBuffer buffer;
    VULKAN_TRY(gpu->api.CreateBuffer(gpu->handle, &info, NULL, &buffer));
    block->whole.buffer = buffer;
    return VK_SUCCESS;
}

static VkResult back_buffer(const HdVulkanGpu *gpu, HdVulkanBlock *block)
{
    HdVulkanAllocation *whole = &block->whole;
    VkMemoryRequirements needs;
    gpu->api.GetBufferMemoryRequirements(gpu->handle, whole->buffer, &needs);
    int number = vulkan_choose_memory_type(gpu, whole->kind, needs.memoryTypeBits);
    if (number < 0)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    VkMemoryType type = gpu->memory_types.memoryTypes[number];
    if (needs.size > gpu->memory_types.memoryHeaps[type.heapIndex].size)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size,
                                 (uint32_t)number};
    VkDeviceMemory memory;
    VULKAN_TRY(gpu->api.AllocateMemory(gpu->handle, &info, NULL, &memory));
    block->memory = memory;
    VULKAN_TRY(gpu->api.BindBufferMemory(gpu->handle, whole->buffer, memory, 0));
    if (!(type.propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) ||
        (whole->kind == VULKAN_LOCAL && gpu->must_stage))
        return VK_SUCCESS;
    void *host;
    VULKAN_TRY(gpu->api.MapMemory(gpu->handle, memory, 0, VK_WHOLE_SIZE, 0, &host));
    whole->host = host;
    return VK_SUCCESS;
}

static VkResult equip_block(const HdVulkanGpu *gpu, HdVulkanBlock *block)
{
    VULKAN_TRY(make_buffer(gpu, block));
    VULKAN_TRY(back_buffer(gpu, block));
    VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                      .buffer = block->whole.buffer};
    uint64_t address = block->whole.address = gpu->api.GetBufferDeviceAddress(gpu->handle, &info);
    bool meets_tags = address >> 32 <= SPIRV_PRIVATE_TAG &&
                      (address + block->whole.size) >> 32 >= SPIRV_SHARED_TAG;
    return meets_tags ? VK_ERROR_OUT_OF_DEVICE_MEMORY : VK_SUCCESS;
}

static VkResult new_block(HdVulkanGpu *gpu, HdVulkanMemoryKind kind, size_t size,
                          HdVulkanBlock **made)
{
    HdVulkanMemory *memory = gpu->memory;
    uint32_t spare = kind == VULKAN_LOCAL ? STAGING_BLOCKS : 0;
    /* Some drivers would grant more than the GPU has, and then page it. */
    if (memory->block_count + spare >= gpu->properties.limits.maxMemoryAllocationCount ||
        (kind == VULKAN_LOCAL && memory->pools[kind].block_size + size > gpu->memory_size))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    HdVulkanBlock *block = calloc(1, sizeof *block);
    if (!block)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    block->whole = (HdVulkanAllocation){.size = size, .kind = kind};
    VkResult result = equip_block(gpu, block);
    if (result != VK_SUCCESS) {
        destroy_block(gpu, block);
        return result;
    }
    if (gpu->is_software && block->whole.host && size > LEAST_SHARED_BLOCK)
        runtime_expect_writes((uintptr_t)block->whole.host, size);
    memory->block_count++;
    memory->pools[kind].block_size += size;
    *made = block;
    return VK_SUCCESS;
}

/* Frees the oldest of the kept blocks, until at most `limit` bytes are left. */
static void trim_pool(HdVulkanGpu *gpu, HdPool *pool, size_t limit)
{
    if (pool->kept_size <= limit || vulkan_driver.is_exiting || vulkan_finish_uploads(gpu))
        return;
    pool->kept_size = 0;
    for (HdVulkanBlock **link = &pool->kept, *block; (block = *link);) {
        if (pool->kept_size + block->whole.size <= limit) {
            pool->kept_size += block->whole.size;
            link = &block->next_kept;
            continue;
        }
        *link = block->next_kept;
        pool->block_size -= block->whole.size;
        gpu->memory->block_count--;
        destroy_block(gpu, block);
    }
}

static void trim_pools(HdVulkanGpu *gpu)
{
    for (HdVulkanMemoryKind kind = 0; kind < VULKAN_MEMORY_KINDS; kind++)
        trim_pool(gpu, &gpu->memory->pools[kind], 0);
}

static VkResult take_block(HdVulkanGpu *gpu, HdVulkanMemoryKind kind, size_t size,
                           HdVulkanBlock **block)
{
    HdPool *pool = &gpu->memory->pools[kind];
    for (HdVulkanBlock **link = &pool->kept; (*block = *link); link = &(*link)->next_kept) {
        size_t has = (*block)->whole.size;
        if (has >= size && has - size <= size / 8) {
            *link = (*block)->next_kept;
            pool->kept_size -= has;
            return VK_SUCCESS;
        }
    }
    VkResult result = new_block(gpu, kind, size, block);
    if (!vulkan_is_short_of_memory(result))
        return result;
    trim_pools(gpu);
    return new_block(gpu, kind, size, block);
}

static void keep_block(HdVulkanGpu *gpu, HdVulkanBlock *block)
{
    HdPool *pool = &gpu->memory->pools[block->whole.kind];
    block->next_kept = pool->kept;
    pool->kept = block;
    pool->kept_size += block->whole.size;
    trim_pool(gpu, pool, gpu->memory_size / KEPT_FRACTION);
}

/* ---- Pieces. These need the lock. ---- */

/* Pieces are disjoint, so this orders them, and a key equals the one that holds it. */
static int compare_places(const void *left, const void *right)
{
    const HdVulkanAllocation *a = left, *b = right;
    if (a->address == b->address)
        return 0;
    return a->address + a->size <= b->address ? -1 : a->address >= b->address + b->size;
}

static HdPiece *find_piece(HdVulkanMemory *memory, uint64_t address)
{
    HdVulkanAllocation key = {.address = address, .size = 1};
    HdPiece **node = (HdPiece **)tfind(&key, &memory->pieces, compare_places);
    return node ? *node : NULL;
}

/* NULL if it is too large to share a block, or there is no room for another of those. */
static HdSpan *take_span(HdVulkanGpu *gpu, HdVulkanMemoryKind kind, size_t size, size_t alignment)
{
    size_t block_size = LEAST_SHARED_BLOCK;
    while (kind == VULKAN_LOCAL && block_size < gpu->memory_size / MOST_SHARED_BLOCKS)
        block_size *= 2;
    if (size > block_size / 2)
        return NULL;
    HdSpans *spans = &gpu->memory->pools[kind].spans;
    HdSpan *span = spans_take(spans, size, alignment);
    HdVulkanBlock *block;
    if (span || take_block(gpu, kind, block_size, &block) != VK_SUCCESS)
        return span;
    if (spans_add_range(spans, block->whole.address, block->whole.size, block))
        return spans_take(spans, size, alignment);
    keep_block(gpu, block);
    return NULL;
}

/* Without a span, the piece had the whole block. */
static void give_back(HdVulkanGpu *gpu, HdVulkanBlock *block, HdSpan *span)
{
    if (!span || spans_give_back(&gpu->memory->pools[block->whole.kind].spans, span))
        keep_block(gpu, block);
}

static VkResult allocate(HdVulkanGpu *gpu, HdVulkanMemoryKind kind, size_t size, size_t alignment,
                         HdVulkanAllocation *allocation)
{
    size_t padded = align_up(size + !size, GRAIN);
    HdSpan *span = take_span(gpu, kind, padded, alignment);
    HdVulkanBlock *block = span ? span->owner : NULL;
    if (!span)
        VULKAN_TRY(
            take_block(gpu, kind, align_up(padded + alignment, VULKAN_MAX_ALIGNMENT), &block));
    const HdVulkanAllocation *whole = &block->whole;
    uint64_t address = span ? span->begin : align_up(whole->address, alignment);
    VkDeviceSize offset = address - whole->address;
    *allocation = (HdVulkanAllocation){
        address, size, kind, whole->host ? whole->host + offset : NULL, whole->buffer, offset};
    HdPiece *piece = malloc(sizeof *piece);
    if (piece)
        *piece = (HdPiece){*allocation, block, span};
    if (!piece || !tsearch(piece, &gpu->memory->pieces, compare_places)) {
        free(piece);
        give_back(gpu, block, span);
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    gpu->memory->pools[kind].used_size += size;
    return VK_SUCCESS;
}

static bool release(HdVulkanGpu *gpu, uint64_t address)
{
    HdPiece *piece = find_piece(gpu->memory, address);
    if (!piece || piece->allocation.address != address)
        return false;
    tdelete(piece, &gpu->memory->pieces, compare_places);
    HdPool *pool = &gpu->memory->pools[piece->allocation.kind];
    pool->used_size -= piece->allocation.size;
    give_back(gpu, piece->block, piece->span);
    free(piece);
    return true;
}

/* ---- Entry points. A child's memory is the parent's, and its lock may be held for good. ---- */

VkResult vulkan_allocate(HdVulkanGpu *gpu, HdVulkanMemoryKind kind, size_t size, size_t alignment,
                         HdVulkanAllocation *allocation)
{
    VULKAN_TRY(vulkan_start(gpu));
    if (size > gpu->max_allocation)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    pthread_mutex_lock(&gpu->memory->lock);
    VkResult result = allocate(gpu, kind, size, alignment > GRAIN ? alignment : GRAIN, allocation);
    pthread_mutex_unlock(&gpu->memory->lock);
    return result;
}

VkResult vulkan_allocate_evicting(HdVulkanGpu *gpu, HdVulkanMemoryKind kind, size_t size,
                                  size_t alignment, HdVulkanAllocation *allocation)
{
    VkResult result = vulkan_allocate(gpu, kind, size, alignment, allocation);
    if (vulkan_is_short_of_memory(result) &&
        transfer_evict_for_driver(&devices_get()->items[gpu->number]))
        return vulkan_allocate(gpu, kind, size, alignment, allocation);
    return result;
}

bool vulkan_release(HdVulkanGpu *gpu, uint64_t address)
{
    if (vulkan_driver.is_forked)
        return true;
    pthread_mutex_lock(&gpu->memory->lock);
    bool is_released = release(gpu, address);
    pthread_mutex_unlock(&gpu->memory->lock);
    return is_released;
}

bool vulkan_locate(HdVulkanGpu *gpu, uint64_t address, HdVulkanAllocation *allocation)
{
    if (vulkan_driver.is_forked)
        return false;
    pthread_mutex_lock(&gpu->memory->lock);
    const HdPiece *piece = find_piece(gpu->memory, address);
    if (piece)
        *allocation = piece->allocation;
    pthread_mutex_unlock(&gpu->memory->lock);
    return piece != NULL;
}

void vulkan_trim(HdVulkanGpu *gpu)
{
    if (vulkan_driver.is_forked)
        return;
    pthread_mutex_lock(&gpu->memory->lock);
    trim_pools(gpu);
    pthread_mutex_unlock(&gpu->memory->lock);
}

size_t vulkan_available(HdVulkanGpu *gpu)
{
    if (vulkan_driver.is_forked)
        return 0;
    pthread_mutex_lock(&gpu->memory->lock);
    size_t used = gpu->memory->pools[VULKAN_LOCAL].used_size;
    pthread_mutex_unlock(&gpu->memory->lock);
    return gpu->memory_size - used;
}
