/* The steps of gpu_plan and gpu_legalize. Those that leave variables say so. */
#pragma once

#include "opt/alias.h"
#include "opt/passes.h"
#include "target/common/nest.h"
#include "target/common/reduction.h"
#include "target/common/uses.h"
#include "target/gpu/gpu.h"

typedef struct {
    const HdGpuOptions *options;
    HdUses uses;
    HdMap takes_context; /* functions */
    bool pointers_take_context;
    bool has_regions; /* some kernel has */
    bool polls_in_critical;
} HdGpuProgram;

typedef struct {
    HdGpuProgram *program;
    HdFunc *fn;
    uint32_t uses; /* of the whole function */

    /* The rest is for kernels. */
    HdGpuLaunch launch;
    HdInst *teams;
    bool loops_over_teams; /* the grid need not have a block for each */
    bool clamps_threads;   /* the block may be larger than the thread limit */
    bool has_regions;
    bool threads_use_heap;
    HdValue scratch; /* for reductions */
} HdGpuPlanner;

/* A PARALLEL that gets the block's threads. Any other has one. */
bool plan_is_region(const HdGpuPlanner *p, const HdInst *inst);
/* The innermost such around `inst`, or NULL. */
HdInst *plan_region_around(const HdGpuPlanner *p, const HdInst *inst);

/* grid.c: spreads a kernel as widely as cannot be observed, and then says how to launch it. */
void grid_choose(HdGpuPlanner *p);
void grid_describe(HdGpuPlanner *p);

/* storage.c: leaves variables, but no REDUCTION_COPY, REDUCE_ARRAY or ALLOCA_DYNAMIC. */
void storage_lower(HdGpuPlanner *p);

/* schedule.c: leaves variables. */
void schedule_for_gpu(HdGpuPlanner *p, HdInst *workshare);

/* context.c: resolves what depends on the enclosing forks, of which only the regions stay. */
void context_find_takers(HdGpuProgram *program, HdModule *module);
void context_resolve(HdGpuPlanner *p);

/* A region's threads, as the code in it sees them. */
typedef struct {
    HdValue count;
    bool is_partial; /* the block may have more, which idle */
} HdRegionThreads;

/* collective.c */
void collective_barrier(const HdGpuPlanner *p, HdBuilder *b, HdRegionThreads threads);
void collective_reduce(HdGpuPlanner *p, HdInst *reduce, HdRegionThreads threads);
void collective_lower_critical(const HdGpuPlanner *p, HdInst *critical);

/* serial.c: lets a whole block run a team's sequential parts, and dissolves the regions. */
void serial_guard(HdGpuPlanner *p);

/* Passes. */
HdPass gpu_mark_invariant_loads;
bool gpu_expand_atomics(HdFunc *fn, const HdGpuOptions *options);
