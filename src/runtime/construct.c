/* What all constructs check and wait for, and the effects of leaving one and of `target update`. */
#include "runtime/construct.h"

#include "runtime/transfer/transfer.h"
#include "runtime/variables.h"

/* ---- Kernels that work in place ---- */

unsigned construct_uses(const HdConstruct *construct, const HdItem *item)
{
    const HdKernel *kernel = construct->kernel;
    if (!kernel || item->__argument < 0)
        return 0;
    return kernel->argument_uses ? kernel->argument_uses[item->__argument]
                                 : USE_WRITES | USE_ESCAPES;
}

/* For some other thread. */
static bool is_in_place(const HdDataEnvironment *data, const HdMapping *mapping)
{
    return mapping && mapping->storage == STORAGE_IN_PLACE &&
           !(mapping->is_borrowed && pthread_equal(data->borrower, pthread_self()));
}

static bool may_attach(const HdConstruct *construct, const HdItem *item)
{
    HdRange pointer = {(uintptr_t)item->__pointer, (uintptr_t)item->__pointer + 1};
    for (unsigned i = 0; item->__pointer && i < construct->count; i++)
        if (item_has_bytes(&construct->items[i]) &&
            (construct->items[i].__group ||
             range_contains(item_range(&construct->items[i]), pointer)))
            return true;
    return item->__pointer && environment_find(construct->device->data, pointer);
}

/* A mapping in place ends with its kernel or region, so waiting for it is one of the orders in
 * which the two threads could have run anyway. Only readers can share it unnoticed. */
static bool must_wait(const HdConstruct *construct, const HdItem *item)
{
    HdDataEnvironment *data = construct->device->data;
    if (item->__pointer &&
        is_in_place(data, environment_find_byte(data, (uintptr_t)item->__pointer)))
        return true;
    HdRange range = item_range(item);
    const HdMapping *mapping =
        item->__size ? environment_find(data, range) : environment_match(data, range.begin);
    if (!is_in_place(data, mapping))
        return false;
    bool only_reads =
        construct->kernel && !construct_uses(construct, item) && !may_attach(construct, item);
    return !only_reads || mapping->is_written || mapping->is_borrowed || item->__group ||
           !item->__size || !range_contains(mapping->host, range);
}

static bool any_must_wait(const HdConstruct *construct)
{
    if (!construct->device->data->in_place_count)
        return false;
    for (unsigned i = 0; i < construct->count; i++)
        if (construct->items[i].__kind == __HEDDLE_MAP &&
            must_wait(construct, &construct->items[i]))
            return true;
    return false;
}

static void check_item(const HdConstruct *construct, const HdItem *item)
{
    if (item->__kind == __HEDDLE_REPEAT && (intptr_t)item->__begin < 0)
        runtime_fail(construct->site, "a stride of '%s' is negative", item_name(item));
    HdRange range = item_range(item);
    if (item->__size > PTRDIFF_MAX || range.end < range.begin)
        runtime_fail(construct->site, "the length of '%s' is negative or too large (%ld bytes)",
                     item_name(item), (long)item->__size);
}

HdDataEnvironment *construct_lock(const HdConstruct *construct)
{
    for (unsigned i = 0; i < construct->count; i++)
        if (construct->items[i].__kind != __HEDDLE_VALUE)
            check_item(construct, &construct->items[i]);
    HdDataEnvironment *data = variables_lock_environment(construct->device);
    while (any_must_wait(construct))
        pthread_cond_wait(&data->left_place, &data->lock);
    return data;
}

HdDataEnvironment *construct_lock_address(HdDevice *device, uintptr_t address)
{
    HdItem item = {.__kind = __HEDDLE_MAP, .__begin = (const void *)address};
    return construct_lock(&(HdConstruct){.device = device, .items = &item, .count = 1});
}

/* ---- Finding and making room for items ---- */

HdMapping *construct_find(const HdConstruct *construct, const HdItem *item)
{
    HdDataEnvironment *data = construct->device->data;
    HdRange range = item_range(item);
    HdMapping *mapping = environment_find(data, range);
    if (!mapping || range_contains(mapping->host, range))
        return mapping;
    if (!(item->__flags & __HEDDLE_IMPLICIT))
        runtime_fail(
            construct->site,
            "'%s' (%lu bytes at %p) overlaps %zu bytes that are mapped at %p, but does not "
            "lie within them",
            item_name(item), item->__size, item->__begin,
            (size_t)(mapping->host.end - mapping->host.begin), (void *)mapping->host.begin);
    if (environment_find(data, (HdRange){range.begin, mapping->host.begin}) ||
        environment_find(data, (HdRange){mapping->host.end, range.end}))
        runtime_fail(
            construct->site,
            "'%s' is used without a map clause, but several separate parts of it are mapped",
            item_name(item));
    return mapping;
}

uint64_t construct_allocate(const HdConstruct *construct, const HdItem *item, HdRange range,
                            uintptr_t anchor, uint64_t *allocation)
{
    HdPlacement place = mapping_placement(range, anchor);
    size_t size = range_size(range);
    *allocation = transfer_allocate(construct->device, place.skew + size, place.alignment);
    if (!*allocation)
        runtime_fail(construct->site, "the device has no room for '%s' (%zu bytes)",
                     item_name(item), size);
    return *allocation + place.skew;
}

void construct_copy(const HdConstruct *construct, HdMapping *mapping, HdDirection direction,
                    HdRange range, unsigned flags)
{
    if (mapping->storage == STORAGE_IN_PLACE)
        return;
    HdRange rest = range_intersection(range, mapping->host);
    for (HdRange run; range_size(run = mapping_next_run(mapping, &rest));)
        transfer_copy(&(HdCopy){construct->device, direction, run,
                                mapping_translate(mapping, run.begin), mapping,
                                construct_is_guarded(construct), flags & __HEDDLE_UNREAD});
}

/* ---- Leaving, and updating ---- */

static HdMapping *find_required(const HdConstruct *construct, const HdItem *item)
{
    HdMapping *mapping =
        item->__size ? construct_find(construct, item)
                     : environment_find_byte(construct->device->data, (uintptr_t)item->__begin);
    if (!mapping && item->__size && (item->__flags & __HEDDLE_PRESENT))
        runtime_fail(construct->site, "'%s' (%lu bytes at %p) is not present on the device",
                     item_name(item), item->__size, item->__begin);
    return mapping;
}

static HdMapping *drop_reference(const HdConstruct *construct, const HdItem *item)
{
    bool deletes = item->__flags & __HEDDLE_DELETE;
    if (item->__kind != __HEDDLE_MAP ||
        (!item->__size && !deletes && !(item->__flags & __HEDDLE_COUNTS)))
        return NULL;
    /* With nothing to copy, a whole struct may stand for the members that were mapped. */
    HdItem lenient = *item;
    lenient.__flags |= item->__flags & __HEDDLE_FROM ? 0 : __HEDDLE_IMPLICIT;
    HdMapping *mapping = find_required(construct, &lenient);
    if (!mapping || !mapping_is_counted(mapping))
        return mapping;
    uint64_t serial = construct->device->data->serial;
    if (deletes)
        mapping->references = 0;
    else if (mapping->last_counted_by != serial)
        mapping->references--;
    mapping->last_counted_by = serial;
    return mapping;
}

static bool has_ended(const HdMapping *mapping)
{
    return mapping_is_counted(mapping) && mapping->references == 0;
}

void construct_exit(const HdConstruct *construct)
{
    /* A kernel holds a reference to all that it names, so nothing can be in its way. */
    HdDataEnvironment *data = construct->kernel ? variables_lock_environment(construct->device)
                                                : construct_lock(construct);
    data->serial++;
    RUNTIME_LOCAL_ARRAY(HdMapping *, mappings, construct->count);
    for (unsigned i = 0; i < construct->count; i++)
        mappings[i] = drop_reference(construct, &construct->items[i]);

    unsigned distinct = 0;
    for (unsigned i = 0; i < construct->count; i++) {
        const HdItem *item = &construct->items[i];
        HdMapping *mapping = mappings[i];
        if (!mapping)
            continue;
        if ((item->__flags & __HEDDLE_FROM) &&
            (has_ended(mapping) || (item->__flags & __HEDDLE_ALWAYS) ||
             mapping->must_be_copied_back_by == construct))
            construct_copy(construct, mapping, COPY_FROM_DEVICE, item_range(item), item->__flags);
        /* Gather each once, in the part of the array that has been read. */
        if (mapping->last_counted_by) {
            mapping->last_counted_by = 0;
            mappings[distinct++] = mapping;
        }
    }
    for (unsigned i = 0; i < distinct; i++) {
        if (has_ended(mappings[i]))
            environment_remove(data, mappings[i]);
        else if (mappings[i]->must_be_copied_back_by == construct)
            mappings[i]->must_be_copied_back_by = NULL;
    }
    environment_unlock(data);
}

/* `repeats` are still to be applied to the piece, innermost first. */
static void update_pieces(const HdConstruct *construct, HdItem piece, const HdItem *repeats,
                          unsigned count)
{
    for (; count && (uintptr_t)repeats->__begin == piece.__size; count--)
        piece.__size *= repeats++->__size;
    if (count) {
        const HdItem *outermost = &repeats[count - 1];
        for (size_t i = 0; i < outermost->__size; i++) {
            update_pieces(construct, piece, repeats, count - 1);
            piece.__begin = (const char *)piece.__begin + (uintptr_t)outermost->__begin;
        }
        return;
    }
    HdMapping *mapping = piece.__size ? find_required(construct, &piece) : NULL;
    if (mapping && (piece.__flags & __HEDDLE_TO))
        construct_copy(construct, mapping, COPY_TO_DEVICE, item_range(&piece), piece.__flags);
    if (mapping && (piece.__flags & __HEDDLE_FROM))
        construct_copy(construct, mapping, COPY_FROM_DEVICE, item_range(&piece), piece.__flags);
}

void construct_update(const HdConstruct *construct)
{
    HdDataEnvironment *data = construct_lock(construct);
    const HdItem *end = construct->items + construct->count;
    for (const HdItem *item = construct->items; item < end; item++) {
        unsigned repeats = 0;
        while (item + 1 + repeats < end && item[1 + repeats].__kind == __HEDDLE_REPEAT)
            repeats++;
        if (item_has_bytes(item) && item->__flags & (__HEDDLE_TO | __HEDDLE_FROM))
            update_pieces(construct, *item, item + 1, repeats);
        item += repeats;
    }
    environment_unlock(data);
}
