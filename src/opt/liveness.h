/* Where each value is live, as a span of the function in source order.
 *
 * A span may include an arm that does not need the value. One that is used in a loop around which
 * it was not defined lasts to the end of that loop. */
#pragma once

#include "ir/ir.h"

typedef struct {
    uint32_t first, last;
} HdSpan;

/* An instruction reads at its position, which is even, and writes at the next. A construct's
 * parameters are written there too, and its results just after all that it holds. */
typedef struct {
    uint32_t *positions; /* by id */
    HdSpan *spans;       /* by id; of a construct itself, its arms */
    uint32_t end;
} HdLiveness;

/* `is_folded` may be NULL. It says, by id, which values' users read their operands as well. */
HdLiveness liveness_analyze(HdArena *arena, const HdFunc *fn, const bool *is_folded);

static inline bool spans_overlap(HdSpan a, HdSpan b)
{
    return a.first <= b.last && b.first <= a.last;
}
