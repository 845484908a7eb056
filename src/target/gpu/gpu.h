/* OpenMP on a GPU, for any back end: a team is a block, and all its threads run the whole kernel.
 *
 * After gpu_plan there are no forks, workshares or reductions, only the ops of a launch. After
 * gpu_legalize there are also no copies, and only the atomics that the hardware has. */
#pragma once

#include "opt/opt.h"
#include "target/gpu/launch.h"

enum { GPU_WARP = 32, GPU_MAX_THREADS = 1024 };

typedef struct {
    HdOptOptions opt;
    bool has_independent_threads; /* a lane can wait for another of its warp */
    bool has_double_atomic_add, has_warp_reduce;
} HdGpuOptions;

/* How many blocks are worth launching where no clause says. */
typedef enum {
    GRID_ONE,
    GRID_PROCESSORS, /* one on each */
    GRID_RESIDENT,   /* as many as run at once, since each has something to set up or combine */
    GRID_FULL,       /* as many as the loop can use */
} HdGridFill;

/* The strings are formulas (see formula.h), or NULL where the host cannot know. */
struct HdGpuLaunch {
    HdFunc *kernel;
    uint32_t argument_count; /* the source's */
    HdGridFill fill;
    bool shares_by_thread; /* an iteration is one thread's work, not a whole block's */
    const char *blocks;    /* 0 leaves the choice to `fill` */
    const char *threads, *iterations;
    /* For each, the kernel has two more parameters: see gpu_reciprocal. */
    VEC(const char *) divisors;
};

typedef VEC(HdGpuLaunch) HdGpuLaunches;

/* The undefined functions that the plan calls for memory of variable or great size. */
#define GPU_ALLOCATE "heddle.malloc"
#define GPU_RELEASE "heddle.free"

/* Grid kernels are in that form already, and get no launch. */
HdGpuLaunches gpu_plan(HdModule *program, const HdGpuOptions *options);
void gpu_legalize(HdFunc *fn, const HdGpuOptions *options);

/* For any n below 2^63, n / divisor is the high half of 2n * multiplier, shifted right. */
typedef struct {
    uint64_t multiplier, shift;
} HdReciprocal;

HdReciprocal gpu_reciprocal(uint64_t divisor);

/* ---- spaces.c ---- */

typedef enum {
    SPACE_UNKNOWN,
    SPACE_GLOBAL,
    SPACE_SHARED,
    SPACE_PRIVATE,
    SPACE_CONSTANT_BANK,
    SPACE_ARGUMENT, /* of a kernel, passed by value: it has no generic address */
    SPACE_GENERIC
} HdSpace;

typedef struct {
    uint8_t *by_id;
    /* Where a generic pointer leads: SPACE_GLOBAL, unless it could have come from another space. */
    HdSpace behind_generic;
} HdSpaces;

/* The pointer that an operand becomes, unchanged but for an offset, or NULL. */
const HdInst *gpu_pointer_destination(const HdInst *inst, uint32_t index);
HdSpace gpu_space_of_variable(const HdGlobal *global);
HdSpaces gpu_infer_spaces(HdArena *arena, const HdFunc *fn);
/* That of the pointer's value, which is never SPACE_UNKNOWN; and that of what it points to. */
HdSpace gpu_space_of(const HdSpaces *spaces, const HdInst *pointer);
HdSpace gpu_space_behind(const HdSpaces *spaces, const HdInst *pointer);
