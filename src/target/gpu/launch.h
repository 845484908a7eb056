/* The choice of grid and block for an OpenMP kernel. A back end writes a recipe beside the code, as
 * one line of text, and the runtime follows it at each launch. */
#pragma once

#include "support/text.h"
#include "support/vec.h"
#include "target/gpu/occupancy.h"

enum {
    GPU_NEEDS_OUTPUT = 1, /* it may print or abort: see <heddle/gpu_abi.h> */
    GPU_NEEDS_STACK = 2,  /* it may recur, so the driver cannot tell how much */
    GPU_NEEDS_HEAP = 4,   /* it calls malloc */
};

enum { GPU_MAX_DIVISORS = 8, GPU_MAX_EXTRA_ARGUMENTS = 2 * GPU_MAX_DIVISORS };

typedef struct HdGpuLaunch HdGpuLaunch;
typedef struct HdGpuRecipe HdGpuRecipe;

void gpu_put_recipe(HdText *out, const HdGpuLaunch *launch);
/* `text` ends in a newline or a NUL. NULL if it is malformed. */
const HdGpuRecipe *gpu_read_recipe(HdArena *arena, const char *text, uint32_t argument_count,
                                   uint32_t needs);

/* Of one kernel on one GPU. */
typedef struct {
    uint32_t processors;
    uint32_t max_block;
    uint32_t resident_threads;           /* per processor: a guess, for a GPU without an `sm` */
    uint32_t sm, registers, shared_size; /* as in occupancy.h */
    uint32_t max_grid;                   /* 0 for any */
} HdGpuLimits;

HdGpuLimits gpu_narrow_limits(HdGpuLimits limits, int32_t blocks, int32_t threads);

/* The usual size of a block, unless another lets more warps run at once. */
uint32_t gpu_choose_block(uint32_t sm, HdKernelDemand usual, uint32_t max_block);

typedef struct {
    uint32_t blocks, threads; /* in the x dimension; no dynamic shared memory is needed */
    /* The kernel takes these after its own arguments. */
    uint32_t extra_count;
    uint64_t extra[GPU_MAX_EXTRA_ARGUMENTS];
} HdGpuGrid;

/* `teams` and `threads` are the clauses' values where the host knows them, else 0. It allocates
 * nothing, and any number of threads may call it. */
HdGpuGrid gpu_follow_recipe(const HdGpuRecipe *recipe, const HdGpuLimits *limits,
                            const uint64_t *arguments, int teams, int threads);
