/* Turning a workshare into loops: the pieces from which each target makes its schedules. They leave
 * variables for opt_build_ssa. */
#pragma once

#include "opt/edit.h"

typedef struct {
    HdFunc *fn;
    HdInst *loop;
    uint32_t dimensions;
    HdValue *counts, *indices, *carried;
} HdNest;

typedef struct {
    HdValue begin, end;
} HdRun;

/* Moves the carried values into variables, so that the body can go into any nest of loops. */
HdNest nest_open(HdBuilder *b, HdInst *workshare);
/* Ends the work, once `indices` is filled. */
void nest_place_body(HdNest *nest, HdBuilder *b);
/* Sets the first `dimensions` indices from their flattened position. */
void nest_set_indices(HdNest *nest, HdBuilder *b, HdValue position, uint32_t dimensions);

/* Each of these leaves `b` in the body of what it makes. */

HdInst *nest_new_workshare(HdBuilder *b, uint16_t flags, const HdValue *chunks_and_counts,
                           uint32_t dimensions);
/* Returns the index. */
HdValue nest_enter_loop(HdBuilder *b, HdValue begin, HdValue end, HdValue step);
/* Deals out `run` in chunks, round-robin; a chunk of 0 means one chunk each. */
HdRun nest_enter_chunks(HdBuilder *b, HdRun run, HdValue chunk, HdOp number_op, HdOp count_op);
/* The iterations of `run` that OpenMP gives to this thread's number; sets the indices. */
void nest_enter_thread_share(HdNest *nest, HdBuilder *b, HdRun run);

HdValue nest_total(HdBuilder *b, const HdInst *workshare);
HdValue nest_divide_up(HdBuilder *b, HdValue x, HdValue y);
/* A team's or thread's number or count, as an i64. */
HdValue nest_wide_context(HdBuilder *b, HdOp op);

/* ---- Forks ---- */

/* Instructions of one kind whose innermost fork is `fork`, or that are in none if that is NULL. */
HdValueList nest_find_own(HdFunc *fn, const HdInst *fork, HdOp op);
/* Whether its threads have objects of their own, which carry values from one iteration to the next.
 */
bool nest_has_own_objects(const HdInst *fork);
/* The one loop that the teams share, if its size is known before they start. */
const HdInst *nest_find_main_loop(const HdInst *teams);
/* A clause that could ask for one thread or team would make dependent iterations legal. */
bool nest_is_surely_parallel(const HdInst *workshare);
/* Adds IR_OVER_ flags to the fork's own workshares. */
void nest_share_among(HdFunc *fn, const HdInst *fork, uint16_t whom);
/* Spreads a parallel region's loops over new teams. */
HdInst *nest_wrap_in_teams(HdFunc *fn, HdInst *parallel, HdValue count);
