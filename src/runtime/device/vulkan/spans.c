#include "runtime/device/vulkan/spans.h"

#include <stdlib.h>

enum { SPANS_TRIED = 32, LAST_CLASS = 63 };

static int class_of(uint64_t size)
{
    return LAST_CLASS - __builtin_clzll(size);
}

static void list_as_free(HdSpans *spans, HdSpan *span)
{
    span->link_free = &spans->free[class_of(span->size)];
    if ((span->next_free = *span->link_free))
        span->next_free->link_free = &span->next_free;
    *span->link_free = span;
}

static void unlist(HdSpan *span)
{
    if ((*span->link_free = span->next_free))
        span->next_free->link_free = span->link_free;
    span->link_free = NULL;
}

bool spans_add_range(HdSpans *spans, uint64_t begin, uint64_t size, void *owner)
{
    HdSpan *span = malloc(sizeof *span);
    if (!span)
        return false;
    *span = (HdSpan){begin, size, .owner = owner};
    list_as_free(spans, span);
    return true;
}

static HdSpan *find_fit(const HdSpans *spans, uint64_t size, uint64_t alignment)
{
    for (int class = class_of(size); class <= LAST_CLASS; class ++) {
        HdSpan *span = spans->free[class];
        for (int tried = 0; span && tried < SPANS_TRIED; tried++, span = span->next_free)
            if (align_up(span->begin, alignment) - span->begin + size <= span->size)
                return span;
    }
    return NULL;
}

/* `rest` becomes the second part, and is returned. */
static HdSpan *split(HdSpan *span, uint64_t size, HdSpan *rest)
{
    *rest = (HdSpan){span->begin + size, span->size - size, span->owner, .before = span,
                     .after = span->after};
    if (rest->after)
        rest->after->before = rest;
    span->after = rest;
    span->size = size;
    return rest;
}

HdSpan *spans_take(HdSpans *spans, uint64_t size, uint64_t alignment)
{
    HdSpan *span = find_fit(spans, size, alignment);
    if (!span)
        return NULL;
    uint64_t gap = align_up(span->begin, alignment) - span->begin;
    bool has_tail = span->size - gap > size;
    HdSpan *aligned = gap ? malloc(sizeof *aligned) : NULL;
    HdSpan *tail = has_tail ? malloc(sizeof *tail) : NULL;
    if ((gap && !aligned) || (has_tail && !tail)) {
        free(aligned);
        free(tail);
        return NULL;
    }
    unlist(span);
    if (aligned) {
        span = split(span, gap, aligned);
        list_as_free(spans, span->before);
    }
    if (tail)
        list_as_free(spans, split(span, size, tail));
    return span;
}

static void join_next(HdSpan *span)
{
    HdSpan *next = span->after;
    span->size += next->size;
    if ((span->after = next->after))
        span->after->before = span;
    free(next);
}

bool spans_give_back(HdSpans *spans, HdSpan *span)
{
    if (span->after && span->after->link_free) {
        unlist(span->after);
        join_next(span);
    }
    if (span->before && span->before->link_free) {
        span = span->before;
        unlist(span);
        join_next(span);
    }
    bool is_whole = !span->before && !span->after;
    if (is_whole)
        free(span);
    else
        list_as_free(spans, span);
    return is_whole;
}
