/* The life of blocks: made, retired into the cache, reused or evicted. */
#include "runtime/transfer/blocks.h"

#include "runtime/rank.h"
#include "runtime/transfer/links.h"
#include "runtime/transfer/resolve.h"

#include <search.h>
#include <stdlib.h>

enum {
    CACHED_FRACTION = 4, /* of the host's memory, where that is the device's too */
    /* A block in use cannot be evicted, so a mapping takes none that is much larger than itself. */
    WASTED_FRACTION = 64,
};

static void *allocations; /* a tree of the program's blocks, for tsearch */
static size_t cached_bytes;
static uint64_t cached_serial;

static HdBlock *new_block(HdDevice *device, uint64_t allocation, HdRange range, HdRange host)
{
    HdBlock *block = runtime_allocate(sizeof *block);
    *block = (HdBlock){.range = range, .device = device, .allocation = allocation, .host = host};
    return block;
}

/* ---- Blocks in use ---- */

static int compare_blocks(const void *left, const void *right)
{
    const HdBlock *a = left, *b = right;
    if (a->device != b->device)
        return a->device->number - b->device->number;
    return a->range.end <= b->range.begin ? -1 : a->range.begin >= b->range.end;
}

HdBlock *block_of_allocation(const HdDevice *device, HdRange range)
{
    HdBlock key = {.range = range, .device = (HdDevice *)device};
    HdBlock **node = (HdBlock **)tfind(&key, &allocations, compare_blocks);
    return node && range_contains((*node)->range, range) ? *node : NULL;
}

void block_add_allocation(HdDevice *device, uint64_t address, size_t size)
{
    HdBlock *block = new_block(device, address, range_at(address, size), (HdRange){0});
    block->is_allocated = true;
    if (!tsearch(block, &allocations, compare_blocks))
        runtime_fail(NULL, "out of host memory");
}

HdBlock *block_of_mapping(HdDevice *device, HdMapping *mapping)
{
    HdRange range = mapping_device_range(mapping, mapping->host);
    if (mapping->storage == STORAGE_ASSOCIATED)
        return block_of_allocation(device, range);
    if (!mapping->block) {
        mapping->block = new_block(device, mapping->allocation, range, mapping->host);
        mapping->block->mapping = mapping;
    }
    return mapping->block;
}

/* ---- The cache ---- */

/* A GPU refuses an allocation when it is full. The host would rather swap, or end the process. */
static size_t cache_limit(const HdDevice *device)
{
    static size_t host_memory;
    if (!device->ops->shares_host_memory)
        return SIZE_MAX;
    if (!host_memory)
        host_memory = rank_share_of_memory();
    return host_memory / CACHED_FRACTION;
}

static void enter_cache(HdBlock *block)
{
    block->cached_at = ++cached_serial;
    cached_bytes += range_size(block->range);
}

static void leave_cache(HdBlock *block)
{
    block->cached_at = 0;
    cached_bytes -= range_size(block->range);
}

HdBlock *block_new_cached(HdDevice *device, HdRange host)
{
    size_t size = range_size(host);
    HdPlacement place = mapping_placement(host, host.begin);
    uint64_t allocation = cached_bytes + size <= cache_limit(device)
                              ? device->ops->allocate(device, place.skew + size, place.alignment)
                              : 0;
    if (!allocation)
        return NULL;
    HdBlock *block = new_block(device, allocation, range_at(allocation + place.skew, size), host);
    enter_cache(block);
    return block;
}

static bool suits(const HdBlock *block, const HdMapping *mapping)
{
    size_t size = range_size(mapping->host);
    HdPlacement place = mapping_placement(mapping->host, mapping->anchor);
    return block->cached_at && range_contains(block->host, mapping->host) &&
           range_size(block->host) - size <= size / WASTED_FRACTION &&
           block_translate(block, mapping->host.begin) % place.alignment == place.skew;
}

bool block_reuse(HdDevice *device, HdMapping *mapping)
{
    HdRange rest = mapping->host;
    for (HdLink *link; (link = links_next_on_host(&rest));) {
        HdBlock *block = link->block;
        if (block->device != device || !suits(block, mapping))
            continue;
        leave_cache(block);
        block->mapping = mapping;
        mapping->block = block;
        mapping->device = block_translate(block, mapping->host.begin);
        return true;
    }
    return false;
}

void block_free_if_unused(HdBlock *block)
{
    if (block->link_count || !block->cached_at)
        return;
    leave_cache(block);
    if (block->allocation)
        block->device->ops->release(block->device, block->allocation);
    free(block);
}

void block_retire(HdBlock *block)
{
    HdDevice *device = block->device;
    HdRange rest = block->range;
    for (HdLink *link; (link = links_next_on_device(device, &rest));)
        if (link->state == LINK_DEVICE_OWED)
            link_remove(link);
    if (!block->allocation) /* a variable's memory goes with its library */
        resolve_on_device(device, block->range, __HEDDLE_OVERWRITE);
    if (block->is_allocated)
        tdelete(block, &allocations, compare_blocks);
    block->is_allocated = false;
    block->mapping = NULL;
    enter_cache(block);
    block_free_if_unused(block);
    while (cached_bytes > cache_limit(device) && blocks_evict_oldest(device))
        continue;
}

bool blocks_evict_oldest(const HdDevice *device)
{
    const HdBlock *oldest = NULL;
    for (size_t i = 0; i < links_total(); i++) {
        const HdBlock *block = links_at(i)->block;
        if (block->device == device && block->cached_at &&
            (!oldest || block->cached_at < oldest->cached_at))
            oldest = block;
    }
    if (!oldest)
        return false;
    HdRange rest = oldest->range;
    for (HdLink *link; (link = links_next_on_device(device, &rest));)
        resolve_link(link, NULL);
    return true;
}
