/* Resolves the paths of a kernel's summary to mappings.
 *
 * A pointer that the kernel loads is known if it is attached, or is about to be, and nothing may
 * have stored an address over it since. Copies of mappings skip such pointers, so that leaves
 * kernels, this one included, and copies to a device address. Any other pointer can only lead to
 * what is exposed. */
#include "runtime/effects.h"

#include "runtime/variables.h"
#include "target/summary/offsets.h"

#include <stdlib.h>
#include <string.h>

/* Following more pointers than this would cost a launch too much. */
enum { MAX_SLOTS = 2 * EFFECTS_MAX };

typedef struct {
    const HdConstruct *construct;
    HdMapping *const *mappings;
    HdDataEnvironment *data;
    HdEffects *effects;
    bool *is_claimed; /* per item: a path has been given it as `overwritten` */
    uint64_t slots_left;
    bool has_trusted, has_distrusted; /* some attached pointer, in this round */
} HdResolver;

/* A pointer of the kernel's, in the host's terms. */
typedef struct {
    HdMapping *mapping; /* NULL for a device pointer */
    uintptr_t value;
    int argument;
    uintptr_t slot; /* where it was loaded from, or 0 */
} HdPointer;

/* ---- Summaries ---- */

static int compare_kernel(const void *symbol, const void *summary)
{
    return strcmp(symbol, ((const HdSummary *)summary)->kernel);
}

static const HdSummary *summary_of(HdSite *site)
{
    const HdSummary *summary = __atomic_load_n(&site->__summary, __ATOMIC_RELAXED);
    if (summary)
        return summary;
    const HdImage *image = site->__image;
    summary = bsearch(site->__kernel, image->__summaries, image->__summary_count, sizeof *summary,
                      compare_kernel);
    if (!summary)
        runtime_fail(site, "the program has no summary of the kernel %s", site->__kernel);
    __atomic_store_n(&site->__summary, summary, __ATOMIC_RELAXED);
    return summary;
}

const uint8_t *effects_of_arguments(HdSite *site)
{
    return summary_of(site)->argument_uses;
}

bool effects_reveal_loaded(const HdSite *site)
{
    const HdSummary *summary = __atomic_load_n(&site->__summary, __ATOMIC_RELAXED);
    return !summary || summary->reveals_loaded;
}

/* ---- Pointers that may have changed ---- */

void effects_note_copy(HdDataEnvironment *data)
{
    data->pointers_changed_by = data->serial;
}

static void distrust(HdResolver *r, uint64_t *changed_by)
{
    r->has_distrusted |= *changed_by != r->data->serial;
    *changed_by = r->data->serial;
}

static bool is_trusted(const HdResolver *r, const HdMapping *holder, uint64_t set_by)
{
    return set_by > holder->pointers_changed_by &&
           (!holder->is_exposed || set_by > r->data->pointers_changed_by);
}

static bool is_stored_over(const HdPath *path, HdPointer pointer, uintptr_t slot)
{
    HdOffsets bytes = {(int64_t)(slot - pointer.value), 0, sizeof(void *)};
    for (uint32_t i = 0; i < path->address_store_count; i++)
        if (offsets_overlap(path->address_stores[i], bytes))
            return true;
    return false;
}

static bool may_change_pointers(const HdResolver *r, const HdPath *path, HdPointer pointer)
{
    const HdMapping *holder = pointer.mapping;
    if (holder->attachment_count > MAX_SLOTS)
        return true;
    for (size_t i = 0; i < holder->attachment_count; i++)
        if (is_stored_over(path, pointer, holder->attachments[i].pointer))
            return true;
    for (unsigned i = 0; i < r->construct->count; i++) {
        uintptr_t slot = (uintptr_t)r->construct->items[i].__pointer;
        if (range_overlaps(holder->host, (HdRange){slot, slot + 1}) &&
            is_stored_over(path, pointer, slot))
            return true;
    }
    return false;
}

/* ---- Recording ---- */

static void use_exposed(HdResolver *r, unsigned uses)
{
    r->effects->reads_exposed |= (uses & HD_USE_READS) != 0;
    r->effects->writes_exposed |= (uses & HD_USE_WRITES) != 0;
    if (uses & HD_USE_STORES_ADDRESSES)
        distrust(r, &r->data->pointers_changed_by);
}

/* The item speaks of one way to the pointer, so a second way voids it. */
static const HdItem *claim_overwritten(const HdResolver *r, HdPointer pointer)
{
    for (unsigned i = 0; i < r->construct->count; i++) {
        const HdItem *item = &r->construct->items[i];
        if (item->__kind != __HEDDLE_OVERWRITTEN || item->__argument != pointer.argument ||
            item_base(item) != pointer.value ||
            (pointer.argument < 0 && (!pointer.slot || (uintptr_t)item->__pointer != pointer.slot)))
            continue;
        if (!r->is_claimed[i]) {
            r->is_claimed[i] = true;
            return item;
        }
        for (unsigned k = 0; k < r->effects->count; k++)
            if (r->effects->items[k].overwritten == item)
                r->effects->items[k].overwritten = NULL;
    }
    return NULL;
}

static void record(HdResolver *r, const HdPath *path, HdPointer pointer)
{
    HdMapping *mapping = pointer.mapping;
    if (path->address_store_count && !mapping)
        distrust(r, &r->data->pointers_changed_by);
    else if (path->address_store_count && may_change_pointers(r, path, pointer))
        distrust(r, &mapping->pointers_changed_by);

    if (!(path->uses & (HD_USE_READS | HD_USE_WRITES)))
        return;
    if (r->effects->count == EFFECTS_MAX) {
        if (mapping)
            mapping->is_exposed = true;
        use_exposed(r, path->uses);
        return;
    }
    HdAccessPath access = {
        .address = mapping ? mapping_translate(mapping, pointer.value) : pointer.value,
        .mapping = mapping,
        .reads = path->uses & HD_USE_READS,
        .writes = path->uses & HD_USE_WRITES,
        .overwritten = claim_overwritten(r, pointer),
    };
    r->effects->items[r->effects->count++] = access;
}

/* ---- Following ---- */

/* What is attached at the slot while the kernel runs. It has no mapping if that is not known. */
static HdPointer load_pointer(HdResolver *r, const HdMapping *holder, uintptr_t slot)
{
    HdPointer pointer = {.argument = -1, .slot = slot};
    const HdAttachment *attached = mapping_attachment(holder, slot);
    if (!is_trusted(r, holder, attached ? attached->set_by : r->data->serial))
        return pointer;
    r->has_trusted = true;
    for (unsigned i = r->construct->count; i-- > 0;) {
        const HdItem *item = &r->construct->items[i];
        if (item->__kind == __HEDDLE_MAP && (uintptr_t)item->__pointer == slot)
            return (HdPointer){r->mappings[i], item_base(item), -1, slot};
    }
    HdMapping *target = attached ? environment_find_byte(r->data, attached->target) : NULL;
    if (target && mapping_translate(target, attached->host_value) == attached->value)
        return (HdPointer){target, attached->host_value, -1, slot};
    return pointer;
}

static void follow(HdResolver *r, const HdPath *path, HdPointer pointer);

/* False if it cannot follow every pointer that the kernel may load. */
static bool follow_loaded(HdResolver *r, const HdPath *path, HdPointer parent)
{
    if (!parent.mapping)
        return false;
    const HdRange host = parent.mapping->host;
    int64_t least = (int64_t)(host.begin - parent.value);
    int64_t most = (int64_t)(host.end - parent.value) - (int64_t)sizeof(void *);
    int64_t stride = path->slot.stride;
    int64_t offset = stride ? offsets_first_from(path->slot, least) : path->slot.first;
    if (offset < least || offset > most)
        return false;
    uint64_t count = stride ? (uint64_t)((most - offset) / stride) + 1 : 1;
    if (count > r->slots_left)
        return false;
    r->slots_left -= count;

    for (; count > 0; count--, offset += stride) {
        HdPointer pointer = load_pointer(r, parent.mapping, parent.value + (uintptr_t)offset);
        if (!pointer.mapping)
            return false;
        pointer.mapping->is_exposed = true; /* as attaching makes it */
        follow(r, path, pointer);
    }
    return true;
}

static const HdPath *next_sibling(const HdPath *path)
{
    return path + 1 + path->descendants;
}

static void follow(HdResolver *r, const HdPath *path, HdPointer pointer)
{
    record(r, path, pointer);
    for (const HdPath *child = path + 1; child < next_sibling(path); child = next_sibling(child))
        if (!follow_loaded(r, child, pointer))
            use_exposed(r, child->uses | child->uses_below);
}

static void follow_argument(HdResolver *r, const HdPath *path, unsigned index)
{
    const HdItem *item = &r->construct->items[index];
    HdMapping *mapping = item->__kind == __HEDDLE_MAP ? r->mappings[index] : NULL;
    if (mapping && (path->uses & HD_USE_ESCAPES))
        mapping->is_exposed = true;
    if (item->__kind == __HEDDLE_PRIVATE)
        use_exposed(r, path->uses_below);
    else if (mapping || item_base(item))
        follow(r, path, (HdPointer){mapping, item_base(item), path->argument, 0});
}

/* The mapping of the range, or NULL unless there is exactly one. */
static HdMapping *only_mapping(HdDataEnvironment *data, HdRange range)
{
    HdMapping *mapping = environment_find(data, range);
    if (!mapping || environment_find(data, (HdRange){range.begin, mapping->host.begin}) ||
        environment_find(data, (HdRange){mapping->host.end, range.end}))
        return NULL;
    return mapping;
}

static void follow_variable(HdResolver *r, HdPath *path)
{
    const HdVariable *variable = __atomic_load_n(&path->state, __ATOMIC_RELAXED);
    if (!variable) {
        variable = variables_find(r->construct->site->__image, path->variable);
        __atomic_store_n(&path->state, variable, __ATOMIC_RELAXED);
    }
    uintptr_t host = variable ? (uintptr_t)variable->__host : 0;
    HdMapping *mapping =
        host ? only_mapping(r->data, (HdRange){host, host + variable->__size}) : NULL;
    if (!mapping)
        use_exposed(r, path->uses | path->uses_below);
    else if (!variable->__is_link)
        follow(r, path, (HdPointer){mapping, host, -1, 0});
    else /* the symbol is the runtime's pointer to it, which kernels only load */
        for (const HdPath *it = path + 1; it < next_sibling(path); it = next_sibling(it))
            follow(r, it, (HdPointer){mapping, host, -1, 0});
}

static void resolve(HdResolver *r, const HdSummary *summary, const int *item_of_argument)
{
    r->effects->count = 0;
    r->effects->reads_exposed = r->effects->writes_exposed = false;
    use_exposed(r, summary->other_uses);
    for (uint32_t i = 0; i < summary->path_count; i += summary->paths[i].descendants + 1) {
        HdPath *root = &summary->paths[i];
        if (root->variable)
            follow_variable(r, root);
        else if (item_of_argument[root->argument] >= 0)
            follow_argument(r, root, (unsigned)item_of_argument[root->argument]);
    }
}

void effects_find(const HdConstruct *construct, HdMapping *const *mappings, HdEffects *effects)
{
    int item_of_argument[construct->kernel->argument_count + 1];
    memset(item_of_argument, -1, sizeof item_of_argument);
    for (unsigned i = 0; i < construct->count; i++) {
        const HdItem *item = &construct->items[i];
        if (item->__kind != __HEDDLE_OVERWRITTEN && item->__argument >= 0)
            item_of_argument[item->__argument] = (int)i;
    }
    /* The kernel's own stores may undo what a round has relied on. */
    RUNTIME_LOCAL_ARRAY(bool, is_claimed, construct->count);
    HdResolver r;
    do {
        memset(is_claimed, 0, construct->count * sizeof *is_claimed);
        r = (HdResolver){.construct = construct,
                         .mappings = mappings,
                         .data = construct->device->data,
                         .effects = effects,
                         .is_claimed = is_claimed,
                         .slots_left = MAX_SLOTS};
        resolve(&r, construct->site->__summary, item_of_argument);
    } while (r.has_trusted && r.has_distrusted);
}
