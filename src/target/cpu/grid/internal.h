/* What the parts of the grid planner share. */
#pragma once

#include "ir/forms.h"
#include "target/cpu/grid/grid.h"
#include "target/cpu/plan/plan.h"

#include <heddle/cpu_matrix_abi.h>

/* ---- memory.c ---- */

/* Variables that functions other than kernels use have one place in all kernels' blocks. */
typedef struct {
    HdMap offsets; /* by symbol */
    uint64_t size;
} HdSharedLayout;

HdSharedLayout grid_lay_out_common_variables(HdModule *program);
uint32_t grid_shared_size(const HdFunc *kernel);
/* `kernel` is NULL for any other function. */
void grid_place_shared_variables(HdFunc *fn, const HdSharedLayout *common, HdGridEntry *kernel);
HdValue grid_new_object(HdFunc *fn, HdGridEntry *kernel, uint64_t size, uint32_t align);
/* With an element for each thread. */
HdValue grid_new_array(HdFunc *fn, HdGridEntry *kernel, uint32_t element_size);
/* Gives each thread its own part of a block's object instead. */
void grid_place_alloca(HdFunc *fn, HdGridEntry *kernel, HdInst *alloca);
/* Tells the vectoriser that indices into a block's objects are too small to wrap. */
void grid_mark_small_indices(HdFunc *fn);

/* ---- waits.c ---- */

/* A barrier or a warp op. */
bool grid_is_sync(const HdInst *inst);
/* A volatile access, through which old code expects a warp's lanes to see one another in step. */
bool grid_needs_lockstep(const HdInst *inst);
/* Whether it is a loop that may wait for another thread's write. */
bool grid_polls(const HdUses *uses, const HdInst *inst);

/* ---- warp.c ---- */

/* The thread's number in its block. */
HdValue grid_thread_number(HdBuilder *b);
/* Leaves no WARP_LANE, WARP_BALLOT, WARP_ANY, WARP_ALL, SYNC_ANY or SYNC_ALL. */
void grid_expand_votes(HdFunc *fn);
HdCpuWarpOp grid_reduction_op(const HdInst *reduce);
HdValue grid_source_lane(HdBuilder *b, const HdInst *shuffle);
/* For phases: leaves no ways to wait but SYNC_BLOCK, SYNC_COUNT and WARP_REDUCE. */
void grid_expand_for_phases(HdFunc *fn, HdGridEntry *kernel);

/* ---- forms.c, matrix.c ---- */

/* Leaves no forms, CARRY, TO_SHARED or FROM_SHARED. */
bool grid_expand_forms(HdFunc *fn);
/* `op` starts as zeros. */
void grid_describe_matrix_op(const HdForm *form, HdCpuMatrixOp *op);

/* ---- fibers.c ---- */

typedef struct {
    const HdUses *uses;
    HdMap is_lowered;   /* by function */
    int32_t last_place; /* where lanes converge; a callee's come before its caller's */
} HdFiberLowering;

void grid_lower_for_fibers(HdFiberLowering *lowering, HdFunc *fn);

/* ---- spine.c ---- */

/* The spine is the control flow that a block runs once, around its phases. */
typedef struct {
    bool is_varying;    /* it may differ between threads, or is computed within a phase */
    bool is_recomputed; /* varying, but cheaply made again from the thread's indices */
    uint8_t depth;      /* of that computation */
    /* Of constructs. As in opt/shape.h, threads can reach the end of a masked one at different
     * times, and a leaky one can lose threads to a masked one around it. */
    bool is_on_spine, holds_sync, is_masked, is_leaky, holds_masked;
    int32_t begin, end;     /* its place in source order, arms included */
    const HdInst *obstacle; /* the nearest before it in its block that a load may not overtake */
} HdSpineFacts;

typedef struct {
    HdFunc *fn;
    HdSpineFacts *by_id;
    uint32_t count;
} HdSpine;

/* For the arm of `root`, a BLOCK that no RETURN leaves. */
HdSpine spine_analyze(HdFunc *fn, HdInst *root);
/* A barrier or warp op at which threads may meet others that wait at another; or NULL. */
const HdInst *spine_find_split_meeting(const HdSpine *spine, const HdInst *root);

static inline HdSpineFacts *spine_facts(const HdSpine *spine, const HdInst *value)
{
    return &spine->by_id[value->id < spine->count ? value->id : spine->count];
}

/* ---- counters.c ---- */

/* Has the threads take each round of a grid-stride loop together, so that they walk through memory
 * in order. */
void counters_take_grid_strides_together(HdFunc *fn);
/* Turns a carried value that each thread advances alike into its first value plus a uniform one. */
bool counters_share(const HdSpine *spine, const HdInst *root);

/* ---- homes.c ---- */

/* The array in which each thread keeps a value between phases. */
typedef struct HdHome HdHome;
struct HdHome {
    HdValue array; /* NULL until it is needed */
    HdHome *merged_into, *next_merged;
    int32_t begin, end; /* the places between which its own value is alive */
};

/* By value. One that a jump passes on shares the home of what it becomes, where that is free. */
HdHome **homes_assign(const HdSpine *spine, const HdInst *root);

/* ---- phases.c ---- */

/* Replaces `root` with the code of a whole block. */
void phases_split(const HdSpine *spine, HdInst *root, HdGridEntry *kernel);

/* ---- thread_loop.c ---- */

typedef struct {
    bool has_rows;       /* the kernel asks for its index along axis 1 or 2 */
    uint32_t most_lanes; /* that a row is likely to fill */
} HdBlockShape;

HdBlockShape thread_loop_guess_shape(const HdBlock *kernel);

typedef struct {
    HdInst *first, *simd; /* its first instruction, and the fork around its one WORKSHARE */
    HdValue indices[IR_AXES];
    HdValue number; /* in the block; an i32 */
} HdThreadLoop;

/* Leaves `b` in its body. */
HdThreadLoop thread_loop_open(HdBuilder *b, const HdBlockShape *shape);
/* Once the body is complete. */
void thread_loop_close(HdFunc *fn, const HdThreadLoop *loop, const HdBlockShape *shape);

/* ---- bounds.c ---- */

/* For the WORKSHARE of a simplified phase. */
void grid_narrow_plane(HdFunc *fn, HdInst *plane);
