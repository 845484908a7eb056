/* Lists of items that iterators and mappers build: see <heddle/abi.h>. */
#include "runtime/construct.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct __heddle_list HdList;

enum { COPIES = __HEDDLE_TO | __HEDDLE_FROM };

/* Structs that wait for their mapper. */
typedef struct HdElements HdElements;
struct HdElements {
    HdRange range;
    unsigned mapper, flags;
    size_t size;
    uintptr_t next_element;
    HdElements *next;
};

typedef struct {
    size_t capacity;
    unsigned fixed_count; /* of the items that it began with */
    HdElements *waiting;
    void *seen;     /* all HdElements, for tsearch, so that a cycle of pointers ends */
    unsigned flags; /* of the current element */
} HdListState;

static void append(HdList *list, HdItem item)
{
    HdListState *state = list->__state;
    if (list->__count == UINT_MAX)
        runtime_fail(NULL, "'%s' has too many parts to map", item_name(&item));
    list->__items = runtime_grow(list->__items, list->__count, &state->capacity, sizeof item);
    list->__items[list->__count++] = item;
}

void __heddle_begin_list(HdList *list, const HdItem *items, unsigned count)
{
    HdListState *state = runtime_allocate(sizeof *state);
    *state = (HdListState){.fixed_count = count, .flags = COPIES};
    *list = (HdList){.__state = state};
    for (unsigned i = 0; i < count; i++)
        append(list, items[i]);
}

void __heddle_end_list(HdList *list)
{
    HdListState *state = list->__state;
    tdestroy(state->seen, free);
    free(state);
    free(list->__items);
}

/* A copy needs both to ask for it, and a modifier either (OpenMP 5.2, table 5.3). */
static unsigned short combine_flags(unsigned outer, unsigned inner)
{
    return (unsigned short)((outer & inner & COPIES) | ((outer | inner) & ~COPIES));
}

static bool continues(const HdItem *last, const HdItem *item)
{
    return item_has_bytes(last) && item_has_bytes(item) && last->__name == item->__name &&
           last->__flags == item->__flags && last->__pointer == item->__pointer &&
           item_base(last) == item_base(item) && item_range(last).end == item_range(item).begin &&
           (last->__size | item->__size) <= PTRDIFF_MAX;
}

void __heddle_add_item(HdList *list, const HdItem *given)
{
    const HdListState *state = list->__state;
    HdItem item = *given;
    item.__flags = combine_flags(state->flags, item.__flags);
    if (list->__count > state->fixed_count && continues(&list->__items[list->__count - 1], &item))
        list->__items[list->__count - 1].__size += item.__size;
    else
        append(list, item);
}

/* ---- Mappers ---- */

static int compare_numbers(uintptr_t a, uintptr_t b)
{
    return (a > b) - (a < b);
}

static int compare_elements(const void *left, const void *right)
{
    const HdElements *a = left, *b = right;
    int order = compare_numbers(a->range.begin, b->range.begin);
    order = order ? order : compare_numbers(a->range.end, b->range.end);
    order = order ? order : compare_numbers(a->mapper, b->mapper);
    return order ? order : compare_numbers(a->flags, b->flags);
}

void __heddle_add_elements(HdList *list, const HdItem *item, unsigned mapper, size_t element_size,
                           unsigned own_flags)
{
    HdListState *state = list->__state;
    HdItem whole = *item;
    /* A mapper that leaves members out is content with those that are present. */
    whole.__flags = combine_flags(item->__flags, own_flags ? own_flags : __HEDDLE_IMPLICIT);
    __heddle_add_item(list, &whole);
    /* The construct reports a null pointer or a negative length. */
    if (!item->__size || item->__size > PTRDIFF_MAX || (uintptr_t)item->__begin < 4096)
        return;

    HdElements *elements = runtime_allocate(sizeof *elements);
    *elements = (HdElements){item_range(item),       mapper,        0, element_size,
                             item_range(item).begin, state->waiting};
    elements->flags =
        combine_flags(state->flags, item->__flags & ~(__HEDDLE_IMPLICIT | __HEDDLE_COUNTS));
    HdElements *const *found = tsearch(elements, &state->seen, compare_elements);
    if (!found)
        runtime_fail(NULL, "there is no memory to map '%s'", item_name(item));
    if (*found == elements)
        state->waiting = elements;
    else
        free(elements);
}

int __heddle_next_element(HdList *list)
{
    HdListState *state = list->__state;
    HdElements *elements = state->waiting;
    if (!elements)
        return 0;
    list->__mapper = elements->mapper;
    list->__element = (const void *)elements->next_element;
    state->flags = elements->flags;
    elements->next_element += elements->size;
    if (elements->next_element >= elements->range.end)
        state->waiting = elements->next;
    return 1;
}

/* ---- Parts of one object ---- */

typedef struct {
    uintptr_t base;
    unsigned index;
} HdPart;

static int compare_parts(const void *left, const void *right)
{
    return compare_numbers(((const HdPart *)left)->base, ((const HdPart *)right)->base);
}

/* Storage that spans the parts, if the list added any, and none spans them already. */
static void join_parts(HdList *list, const HdPart *parts, unsigned count)
{
    const HdListState *state = list->__state;
    HdRange span = item_range(&list->__items[parts->index]);
    size_t largest = 0;
    bool has_added = false;
    for (const HdPart *part = parts; part < parts + count; part++) {
        const HdItem *item = &list->__items[part->index];
        span = range_union(span, item_range(item));
        largest = item->__size > largest ? item->__size : largest;
        has_added |= part->index >= state->fixed_count;
    }
    if (has_added && largest < range_size(span))
        append(list, (HdItem){.__kind = __HEDDLE_MAP,
                              .__flags = __HEDDLE_IMPLICIT,
                              .__argument = -1,
                              .__base.__address = (const void *)parts->base,
                              .__begin = (const void *)span.begin,
                              .__size = range_size(span),
                              .__name = list->__items[parts->index].__name});
}

void __heddle_join_items(HdList *list)
{
    RUNTIME_LOCAL_ARRAY(HdPart, parts, list->__count);
    unsigned count = 0;
    for (unsigned i = 0; i < list->__count; i++)
        if (item_has_bytes(&list->__items[i]) && list->__items[i].__size <= PTRDIFF_MAX)
            parts[count++] = (HdPart){item_base(&list->__items[i]), i};
    qsort(parts, count, sizeof *parts, compare_parts);
    for (unsigned first = 0, end = 0; first < count; first = end) {
        while (end < count && parts[end].base == parts[first].base)
            end++;
        join_parts(list, parts + first, end - first);
    }
}
