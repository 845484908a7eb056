/* Entering a construct. Each step is done for all items before the next begins, which is what makes
 * their order irrelevant: add mappings, find each item's, give them memory, copy, attach. */
#include "runtime/construct.h"

#include "runtime/effects.h"
#include "runtime/transfer/transfer.h"

#include <stdlib.h>
#include <string.h>

/* Host memory that needs a new mapping. */
typedef struct {
    HdRange range;
    uintptr_t anchor;
} HdRequest;

typedef struct {
    const HdConstruct *construct;
    HdDataEnvironment *data;
    HdMapping **mappings; /* per item, or NULL where there is none */
} HdEntry;

static bool is_new(const HdEntry *entry, const HdMapping *mapping)
{
    return mapping && mapping->made_by == entry->data->serial;
}

/* ---- New mappings ---- */

/* From the first to the last byte of the struct's members that the construct names. */
static HdRange span_of_group(const HdConstruct *construct, const HdItem *item)
{
    HdRange span = item_range(item);
    for (unsigned i = 0; item->__group > 0 && i < construct->count; i++) {
        const HdItem *member = &construct->items[i];
        if (item_has_bytes(member) && member->__group == item->__group)
            span = range_union(span, item_range(member));
    }
    return span;
}

static bool request_item(const HdEntry *entry, const HdItem *item, HdRequest *request)
{
    const HdConstruct *construct = entry->construct;
    const HdMapping *mapping = construct_find(construct, item);
    if (!mapping && (item->__flags & __HEDDLE_PRESENT))
        runtime_fail(construct->site, "'%s' (%lu bytes at %p) is not present on the device",
                     item_name(item), item->__size, item->__begin);
    if (!mapping && (uintptr_t)item->__begin < 4096)
        runtime_fail(construct->site, "'%s' (%lu bytes) is reached through a null pointer",
                     item_name(item), item->__size);

    HdRange span = span_of_group(construct, item);
    if (item->__group > 0 && !(item->__flags & __HEDDLE_IMPLICIT) &&
        (mapping ? !range_contains(mapping->host, span) : !!environment_find(entry->data, span)))
        runtime_fail(construct->site,
                     "'%s' cannot be mapped together with the other members of its struct, since "
                     "some were mapped without the rest",
                     item_name(item));
    *request = (HdRequest){span, item_base(item) ? item_base(item) : span.begin};
    return !mapping;
}

static int compare_requests(const void *left, const void *right)
{
    uintptr_t a = ((const HdRequest *)left)->range.begin,
              b = ((const HdRequest *)right)->range.begin;
    return (a > b) - (a < b);
}

/* Items that overlap share a mapping, so that aliases stay aliases. */
static void add_mappings(const HdEntry *entry)
{
    const HdConstruct *construct = entry->construct;
    RUNTIME_LOCAL_ARRAY(HdRequest, requests, construct->count);
    unsigned count = 0;
    for (unsigned i = 0; i < construct->count; i++)
        if (item_has_bytes(&construct->items[i]))
            count += request_item(entry, &construct->items[i], &requests[count]);
    if (count > 1)
        qsort(requests, count, sizeof *requests, compare_requests);

    for (unsigned i = 0; i < count;) {
        HdRequest merged = requests[i];
        while (++i < count && requests[i].range.begin < merged.range.end) {
            merged.range = range_union(merged.range, requests[i].range);
            if (requests[i].anchor != merged.anchor)
                merged.anchor = merged.range.begin & ~(uintptr_t)4095; /* keeps every alignment */
        }
        HdMapping *mapping = environment_add(entry->data, merged.range, STORAGE_UNDECIDED);
        mapping->anchor = merged.anchor;
        mapping->made_by = entry->data->serial;
        mapping->is_exposed = environment_has_link(entry->data, mapping);
    }
}

/* ---- Each item's mapping ---- */

static void count_items(const HdEntry *entry)
{
    for (unsigned i = 0; i < entry->construct->count; i++) {
        const HdItem *item = &entry->construct->items[i];
        HdMapping *mapping = entry->mappings[i] =
            item_has_bytes(item) ? environment_find(entry->data, item_range(item))
            : item->__flags & __HEDDLE_COUNTS
                ? environment_find_byte(entry->data, (uintptr_t)item->__begin)
                : NULL;
        if (!mapping)
            continue;
        if (mapping_is_counted(mapping) && mapping->last_counted_by != entry->data->serial)
            mapping->references++;
        mapping->last_counted_by = entry->data->serial;
        if (!is_new(entry, mapping) || !item->__size)
            continue;
        if (item_base(item))
            environment_extend(entry->data, mapping, item_base(item));
        if ((item->__flags & __HEDDLE_FROM) && range_contains(item_range(item), mapping->host))
            mapping->is_copied_back = true;
    }
}

static void match_empty_items(const HdEntry *entry)
{
    for (unsigned i = 0; i < entry->construct->count; i++) {
        const HdItem *item = &entry->construct->items[i];
        if (item->__kind != __HEDDLE_MAP || item->__size)
            continue;
        entry->mappings[i] = environment_match(entry->data, (uintptr_t)item->__begin);
        if (!entry->mappings[i] && item->__begin && (item->__flags & __HEDDLE_PRESENT))
            runtime_fail(entry->construct->site, "'%s' (at %p) is not present on the device",
                         item_name(item), item->__begin);
    }
}

/* The mapping that holds the pointer through which the item is reached, if any does. */
static HdMapping *find_holder(const HdEntry *entry, const HdItem *item)
{
    if (item->__kind != __HEDDLE_MAP || !item->__pointer)
        return NULL;
    HdRange pointer = {(uintptr_t)item->__pointer, (uintptr_t)item->__pointer + sizeof(void *)};
    HdMapping *holder = environment_find(entry->data, pointer);
    return holder && range_contains(holder->host, pointer) ? holder : NULL;
}

static bool may_work_in_place(const HdConstruct *construct)
{
    return construct->device->ops->reaches_host_memory &&
           !(construct->site->__flags & __HEDDLE_AS_WRITTEN);
}

/* What the kernel does through attached pointers. False if that is not fully known. */
static bool follow_pointers(const HdEntry *entry)
{
    const HdConstruct *construct = entry->construct;
    if (!construct->kernel || !may_work_in_place(construct) ||
        effects_reveal_loaded(construct->site))
        return false;
    HdAccessPath paths[EFFECTS_MAX];
    HdEffects effects = {.items = paths};
    effects_find(construct, entry->mappings, &effects);
    for (const HdAccessPath *path = paths; path < paths + effects.count; path++)
        if (path->mapping && path->mapping->is_followed)
            path->mapping->is_written |= path->writes;
    return !effects.reads_exposed && !effects.writes_exposed;
}

static void note_uses(const HdEntry *entry)
{
    unsigned count = entry->construct->count;
    bool has_holders = false;
    for (unsigned i = 0; i < count; i++) {
        const HdItem *item = &entry->construct->items[i];
        HdMapping *mapping = entry->mappings[i], *holder = find_holder(entry, item);
        if (!mapping)
            continue;
        unsigned uses = construct_uses(entry->construct, item);
        mapping->is_written |= (uses & USE_WRITES) != 0;
        mapping->is_exposed |=
            (uses & USE_ESCAPES) || (holder && !(is_new(entry, holder) && is_new(entry, mapping)));
        if (holder)
            holder->holds_pointers = has_holders = true;
    }
    if (!has_holders)
        return;

    bool has_candidates = false;
    for (unsigned i = 0; i < count; i++) {
        HdMapping *mapping = entry->mappings[i];
        if (mapping && !mapping->is_exposed && find_holder(entry, &entry->construct->items[i]))
            mapping->is_exposed = mapping->is_followed = has_candidates = true;
    }
    if (has_candidates && !follow_pointers(entry))
        for (unsigned i = 0; i < count; i++)
            if (is_new(entry, entry->mappings[i]))
                entry->mappings[i]->is_followed = false;
}

/* ---- Memory and its contents ---- */

/* While the host keeps away, no program can tell its memory from a copy, if kernels neither reveal
 * its address nor change a byte that is not copied back. */
static bool can_be_in_place(const HdMapping *mapping)
{
    return (!mapping->is_exposed || mapping->is_followed) && !mapping->holds_pointers &&
           (mapping->is_copied_back || !mapping->is_written);
}

/* What is only allocated is sure to be written, and so to need memory of its own. */
static bool can_borrow(const HdEntry *entry, const HdItem *item)
{
    const HdDataEnvironment *data = entry->data;
    return (item->__flags & __HEDDLE_UNTOUCHED) &&
           (item->__flags & (__HEDDLE_TO | __HEDDLE_FROM)) &&
           (!data->borrowed_count || pthread_equal(data->borrower, pthread_self()));
}

static bool reuse_memory(const HdEntry *entry, HdMapping *mapping)
{
    if (!construct_is_guarded(entry->construct) ||
        !transfer_reuse_memory(entry->construct->device, mapping))
        return false;
    mapping->storage = STORAGE_OWN;
    return true;
}

static void give_own_memory(const HdEntry *entry, const HdItem *item, HdMapping *mapping)
{
    if (!reuse_memory(entry, mapping)) {
        mapping->storage = STORAGE_OWN;
        mapping->device = construct_allocate(entry->construct, item, mapping->host, mapping->anchor,
                                             &mapping->allocation);
    }
    environment_set_links(entry->data, mapping, true);
}

static void give_memory(const HdEntry *entry, const HdItem *item, HdMapping *mapping)
{
    const HdConstruct *construct = entry->construct;
    if (!may_work_in_place(construct) || !can_be_in_place(mapping) ||
        (!construct->kernel && !can_borrow(entry, item))) {
        give_own_memory(entry, item, mapping);
        return;
    }
    /* A kernel goes to where the bytes are. */
    if (construct->kernel && transfer_host_is_owed(mapping->host) && reuse_memory(entry, mapping))
        return;
    bool may_be_written = construct->kernel ? mapping->is_written : mapping->is_copied_back;
    transfer_ready_host(mapping->host, may_be_written ? __HEDDLE_WRITE : __HEDDLE_READ);
    mapping->storage = STORAGE_IN_PLACE;
    mapping->device = mapping->host.begin;
    entry->data->in_place_count++;
    if (!construct->kernel) {
        mapping->is_borrowed = true;
        entry->data->borrowed_count++;
        entry->data->borrower = pthread_self();
    }
    if (may_be_written)
        runtime_expect_writes(mapping->host.begin, mapping->host.end - mapping->host.begin);
}

/* A borrowed mapping gets its copy just before that could make a difference. */
static void split_off_if_needed(const HdEntry *entry, const HdItem *item, HdMapping *mapping)
{
    if (!mapping || !mapping->is_borrowed || can_be_in_place(mapping))
        return;
    environment_leave_place(entry->data, mapping);
    give_own_memory(entry, item, mapping);
    construct_copy(entry->construct, mapping, COPY_TO_DEVICE, mapping->host, 0);
}

static void copy_items(const HdEntry *entry)
{
    for (unsigned i = 0; i < entry->construct->count; i++) {
        const HdItem *item = &entry->construct->items[i];
        HdMapping *mapping = entry->mappings[i];
        split_off_if_needed(entry, item, mapping);
        split_off_if_needed(entry, item, find_holder(entry, item));
        /* Now, since the launch may forget bytes that the host is owed. */
        if (item->__kind == __HEDDLE_PRIVATE)
            transfer_ready_host(item_range(item), __HEDDLE_READ);
        if (!item_has_bytes(item))
            continue;
        if (mapping->storage == STORAGE_UNDECIDED)
            give_memory(entry, item, mapping);
        if ((item->__flags & __HEDDLE_TO) &&
            (is_new(entry, mapping) || (item->__flags & __HEDDLE_ALWAYS)))
            construct_copy(entry->construct, mapping, COPY_TO_DEVICE, item_range(item), 0);
    }
}

/* OpenMP asks for this only if one of the two mappings is new. Programs rely on it wherever the
 * pointer is not attached to that memory yet, as other runtimes do it then too. */
static void attach_pointers(const HdEntry *entry)
{
    for (unsigned i = 0; i < entry->construct->count; i++) {
        const HdItem *item = &entry->construct->items[i];
        HdMapping *mapping = entry->mappings[i], *holder = find_holder(entry, item);
        uintptr_t pointer = (uintptr_t)item->__pointer, value;
        if (!holder || (!mapping && !mapping_is_attached(holder, pointer)))
            continue;
        transfer_ready_host(range_at(pointer, sizeof value), __HEDDLE_READ);
        memcpy(&value, item->__pointer, sizeof value);
        mapping_attach(entry->construct->device, holder, pointer, value, mapping);
    }
}

/* ---- The kernel's arguments ---- */

static bool is_only_way_in(const HdEntry *entry, unsigned index)
{
    const HdItem *items = entry->construct->items;
    const HdMapping *mapping = entry->mappings[index];
    for (unsigned i = 0; i < entry->construct->count; i++)
        if (entry->mappings[i] == mapping && items[i].__argument >= 0 &&
            items[i].__argument != items[index].__argument)
            return false;
    return !mapping->is_exposed;
}

static void prepare_launch(const HdEntry *entry, uint64_t *arguments, HdExtent *extents)
{
    RUNTIME_LOCAL_ARRAY(bool, reads_host, entry->construct->count);
    bool has_links = transfer_before_launch(entry->construct, entry->mappings, reads_host);
    for (unsigned i = 0; i < entry->construct->count; i++) {
        const HdItem *item = &entry->construct->items[i];
        const HdMapping *mapping = entry->mappings[i];
        if (item->__kind != __HEDDLE_MAP || item->__argument < 0)
            continue;
        bool is_moved = mapping && !(has_links && reads_host[i]);
        uint64_t distance = is_moved ? mapping->device - mapping->host.begin : 0;
        arguments[item->__argument] = item_base(item) + distance;
        if (extents && mapping && is_only_way_in(entry, i))
            extents[item->__argument] =
                (HdExtent){mapping->host.begin + distance, range_size(mapping->host)};
    }
}

void construct_enter(const HdConstruct *construct, uint64_t *arguments, HdExtent *extents)
{
    RUNTIME_LOCAL_ARRAY(HdMapping *, mappings, construct->count);
    HdEntry entry = {construct, construct_lock(construct), mappings};
    entry.data->serial++;
    add_mappings(&entry);
    count_items(&entry);
    match_empty_items(&entry);
    note_uses(&entry);
    copy_items(&entry);
    attach_pointers(&entry);
    if (arguments)
        prepare_launch(&entry, arguments, extents);
    environment_unlock(entry.data);
}
