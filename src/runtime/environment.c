/* The table of a device's mappings, and the pointers attached within them. */
#include "runtime/environment.h"

#include "runtime/transfer/transfer.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

HdDataEnvironment *environment_new(HdDevice *device)
{
    HdDataEnvironment *data = runtime_allocate_lasting(sizeof *data);
    data->device = device;
    pthread_mutex_init(&data->lock, NULL);
    pthread_cond_init(&data->left_place, NULL);
    return data;
}

void environment_lock(HdDataEnvironment *data)
{
    pthread_mutex_lock(&data->lock);
}

void environment_unlock(HdDataEnvironment *data)
{
    pthread_mutex_unlock(&data->lock);
}

/* ---- Mappings ---- */

/* Mappings are disjoint, so this orders them, and a key equals those that it overlaps. */
static int compare_ranges(const void *left, const void *right)
{
    const HdRange *a = left, *b = right;
    return a->end <= b->begin ? -1 : a->begin >= b->end;
}

HdMapping *environment_find(HdDataEnvironment *data, HdRange range)
{
    HdMapping **node =
        range.begin < range.end ? (HdMapping **)tfind(&range, &data->tree, compare_ranges) : NULL;
    return node ? *node : NULL;
}

HdMapping *environment_find_byte(HdDataEnvironment *data, uintptr_t address)
{
    return environment_find(data, (HdRange){address, address + 1});
}

HdMapping *environment_match(HdDataEnvironment *data, uintptr_t address)
{
    HdMapping *best = environment_find_byte(data, address);
    if (best || !address)
        return best;
    /* The base of a section is more likely to be meant than the end of its neighbour. */
    best = environment_find_byte(data, address - 1);
    for (HdMapping *mapping = data->extended; mapping; mapping = mapping->next_extended) {
        if (address == mapping->extended.begin)
            return mapping;
        if (!best && mapping->extended.begin < address && address <= mapping->extended.end)
            best = mapping;
    }
    return best;
}

HdMapping *environment_add(HdDataEnvironment *data, HdRange range, HdStorage storage)
{
    HdMapping *mapping = runtime_allocate(sizeof *mapping);
    mapping->host = mapping->extended = range;
    mapping->storage = storage;
    mapping->is_exposed = !mapping_is_counted(mapping);
    if (!tsearch(mapping, &data->tree, compare_ranges))
        runtime_fail(NULL, "out of host memory");
    return mapping;
}

void environment_extend(HdDataEnvironment *data, HdMapping *mapping, uintptr_t base)
{
    if (range_contains(mapping->extended, (HdRange){base, base}))
        return;
    mapping->extended = range_union(mapping->extended, (HdRange){base, base});
    if (mapping->link_extended)
        return;
    mapping->next_extended = data->extended;
    if (data->extended)
        data->extended->link_extended = &mapping->next_extended;
    mapping->link_extended = &data->extended;
    data->extended = mapping;
}

void environment_leave_place(HdDataEnvironment *data, HdMapping *mapping)
{
    data->in_place_count--;
    data->borrowed_count -= mapping->is_borrowed;
    mapping->is_borrowed = false;
    pthread_cond_broadcast(&data->left_place);
}

void environment_remove(HdDataEnvironment *data, HdMapping *mapping)
{
    tdelete(mapping, &data->tree, compare_ranges);
    if (mapping->link_extended) {
        *mapping->link_extended = mapping->next_extended;
        if (mapping->next_extended)
            mapping->next_extended->link_extended = mapping->link_extended;
    }
    environment_set_links(data, mapping, false);
    transfer_release_memory(data->device, mapping);
    if (mapping->storage == STORAGE_IN_PLACE)
        environment_leave_place(data, mapping);
    data->attachment_count -= mapping->attachment_count;
    free(mapping->attachments);
    free(mapping);
}

HdPlacement mapping_placement(HdRange range, uintptr_t anchor)
{
    enum { LEAST = 64, MOST = 4096 };
    /* What is around a misaligned address may be aligned. */
    anchor &= ~(uintptr_t)(_Alignof(max_align_t) - 1);
    size_t alignment = LEAST;
    while (alignment < MOST && !(anchor & (2 * alignment - 1)))
        alignment *= 2;
    return (HdPlacement){alignment, (range.begin - anchor) & (alignment - 1)};
}

/* ---- Link variables ---- */

bool environment_has_link(const HdDataEnvironment *data, const HdMapping *mapping)
{
    for (size_t i = 0; i < data->link_count; i++)
        if (range_overlaps(data->links[i].host, mapping->host))
            return true;
    return false;
}

void environment_set_links(HdDataEnvironment *data, const HdMapping *mapping, bool is_mapped)
{
    for (size_t i = 0; i < data->link_count; i++) {
        const HdLinkVariable *link = &data->links[i];
        if (!range_overlaps(link->host, mapping->host))
            continue;
        /* When one section of it goes, another may stay. */
        const HdMapping *holder = is_mapped ? mapping : environment_find(data, link->host);
        uint64_t value = holder ? mapping_translate(holder, link->host.begin) : 0;
        device_copy(data->device, COPY_TO_DEVICE, link->pointer, (uintptr_t)&value, sizeof value);
    }
}

/* ---- Attached pointers ---- */

/* The index of the first one that ends after the address. */
static size_t first_attachment_after(const HdMapping *mapping, uintptr_t address)
{
    size_t low = 0, high = mapping->attachment_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (mapping->attachments[middle].pointer + sizeof(void *) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const HdAttachment *mapping_attachment(const HdMapping *mapping, uintptr_t pointer)
{
    size_t index = first_attachment_after(mapping, pointer);
    bool is_there =
        index < mapping->attachment_count && mapping->attachments[index].pointer == pointer;
    return is_there ? &mapping->attachments[index] : NULL;
}

bool mapping_is_attached(const HdMapping *mapping, uintptr_t pointer)
{
    return mapping_attachment(mapping, pointer) != NULL;
}

void mapping_attach(HdDevice *device, HdMapping *mapping, uintptr_t pointer, uintptr_t host_value,
                    const HdMapping *target)
{
    uint64_t value = target ? mapping_translate(target, host_value) : host_value;
    HdAttachment attachment = {pointer, value, host_value, target ? target->host.begin : 0,
                               device->data->serial};
    size_t index = first_attachment_after(mapping, pointer);
    if (!mapping_is_attached(mapping, pointer)) {
        mapping->attachments = runtime_grow(mapping->attachments, mapping->attachment_count,
                                            &mapping->attachment_capacity, sizeof(HdAttachment));
        memmove(mapping->attachments + index + 1, mapping->attachments + index,
                (mapping->attachment_count++ - index) * sizeof(HdAttachment));
        device->data->attachment_count++;
    } else if (mapping->attachments[index].value == value) {
        attachment.set_by = mapping->attachments[index].set_by;
        mapping->attachments[index] = attachment;
        return;
    }
    mapping->attachments[index] = attachment;
    HdRange slot = mapping_device_range(mapping, range_at(pointer, sizeof value));
    transfer_ready_device(device, slot, __HEDDLE_OVERWRITE);
    device_copy(device, COPY_TO_DEVICE, slot.begin, (uintptr_t)&value, sizeof value);
}

HdRange mapping_next_run(const HdMapping *mapping, HdRange *rest)
{
    size_t i = first_attachment_after(mapping, rest->begin);
    for (; i < mapping->attachment_count && mapping->attachments[i].pointer <= rest->begin; i++)
        rest->begin = mapping->attachments[i].pointer + sizeof(void *);
    uintptr_t next = i < mapping->attachment_count ? mapping->attachments[i].pointer : UINTPTR_MAX;
    HdRange run = range_intersection(*rest, (HdRange){0, next});
    rest->begin += range_size(run);
    return run;
}
