/* What is known of one value across the lanes of a warp. It is a prediction, for reports: no pass
 * may rely on it.
 *
 * A lane holds its offset plus an unknown number, which is the same for all lanes of its group.
 * Where the unknown part would matter, the warp is taken to lie within one row: the part is a
 * multiple of any constant divisor, and a divisor that is itself unknown is large. */
#pragma once

#include "target/gpu/gpu.h"
#include "target/gpu/report.h"

enum { LANES_EXACT = 64 };

typedef struct {
    int64_t offsets[GPU_WARP];
    uint8_t groups[GPU_WARP]; /* each is named by its first lane */
    uint8_t zeros;            /* low bits known to be 0 in the unknown part, or LANES_EXACT */
    HdSpread spread;
    HdSpace space; /* of a pointer */
} HdLanes;

static inline bool lanes_are_exact(const HdLanes *value)
{
    return value->zeros == LANES_EXACT;
}

static inline bool lanes_agree(const HdLanes *value, uint32_t a, uint32_t b)
{
    return value->groups[a] == value->groups[b] && value->offsets[a] == value->offsets[b];
}

#define FOR_EACH_LANE(lane, mask) \
    for (uint32_t lane = 0; lane < GPU_WARP; lane++) \
        if ((mask) >> lane & 1)

HdLanes lanes_constant(int64_t number);
/* Unknown, and unrelated from lane to lane. A zeroed HdLanes is unknown, but the same in all. */
HdLanes lanes_scattered(HdSpread why);
/* How many different values the lanes of `mask` may hold. */
uint32_t lanes_count_values(const HdLanes *value, uint32_t mask);
/* The lanes in which a boolean is sure to have that value. */
uint32_t lanes_where(const HdLanes *condition, bool is_true);

/* Any function of the operands, whose lanes agree where theirs do. */
HdLanes lanes_unknown_function(const HdLanes *const *operands, uint32_t count, HdSpread why);
/* The result of a pure instruction with at most three operands. */
HdLanes lanes_compute(const HdInst *inst, const HdLanes *const *operands);
/* `a` in the lanes of `mask`, and `b` in the others. */
HdLanes lanes_blend(const HdLanes *a, const HdLanes *b, uint32_t mask);
/* One of the two: the more varied, since the other is mostly a default for a failed check. */
HdLanes lanes_either(const HdLanes *a, const HdLanes *b);
