/* Divides ranges of addresses into pieces, and joins the free ones again. */
#pragma once

#include "runtime/base.h"

typedef struct HdSpan {
    uint64_t begin, size;
    void *owner;                           /* of the range that it is a piece of */
    struct HdSpan *before, *after;         /* its neighbours in that */
    struct HdSpan *next_free, **link_free; /* the second is NULL while it is taken */
} HdSpan;

/* A zeroed one is empty. */
typedef struct {
    HdSpan *free[64]; /* by the size's highest bit */
} HdSpans;

/* False if memory is short. */
bool spans_add_range(HdSpans *spans, uint64_t begin, uint64_t size, void *owner);
/* NULL if nothing fits, or memory is short. The size is not 0, and the alignment is a power of two.
 */
HdSpan *spans_take(HdSpans *spans, uint64_t size, uint64_t alignment);
/* True if all of its range is then free. That range is forgotten. */
bool spans_give_back(HdSpans *spans, HdSpan *span);
