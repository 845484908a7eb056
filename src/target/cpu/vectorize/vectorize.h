/* Vectorising across the lanes of a SIMD construct. */
#pragma once

#include "target/cpu/cpu.h"

/* One register of 32-bit lanes: the narrowest gang, and the one that takes the leftovers. */
enum { VECTOR_MIN_LANES = 8, VECTOR_MAX_LANES = 32 };

typedef struct {
    uint32_t lanes;  /* 1 for scalar code */
    double cost;     /* of one iteration as chosen, in instructions */
    double speed_up; /* the estimate for vector code, chosen or not */
    /* Why it is scalar, and the instruction to blame, if any. */
    const char *reason;
    const HdInst *obstacle;
} HdWidthChoice;

/* `simd` has no forks in it, and its workshares are all its own. */
HdWidthChoice vectorize_choose_width(HdFunc *fn, const HdInst *simd, const HdCpuOptions *options);

/* Rewrites the accesses to an ALLOCA for so many copies of it, interleaved element by element.
 * Returns the size of an element, or 0 if the object has to stay in one piece. */
int64_t vectorize_interleave(HdFunc *fn, const HdInst *alloca, int64_t copies);

/* A last pass over vector code. */
bool vectorize_prefetch(HdFunc *fn);

/* Replaces `simd` with vector code, and leaves variables for opt_build_ssa. Its workshares now have
 * one dimension, and in place of their chunks two operands for streaming stores: the iterations of
 * all teams, and the bytes that the caches would keep (or the constant 0). Returns
 * whether lanes store records one by one, whose fields a C compiler would pack into vectors. */
bool vectorize(HdFunc *fn, HdInst *simd, uint32_t lanes);
