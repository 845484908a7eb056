/* How to launch the kernels of a PTX module that heddle made.
 *
 * Each has a comment in the module with what the host works out for it: its loop's size, its
 * clauses, and constants that are cheaper to compute once. So the text is all that has to be kept.
 */
#pragma once

#include "target/gpu/launch.h"

typedef struct {
    const char *name; /* in PTX */
    uint32_t argument_count;
    uint32_t needs;
    const HdGpuRecipe *recipe; /* NULL for a grid kernel, whose caller chooses the grid */
    /* Of a grid kernel: its launch bounds on this target, or 0. */
    uint32_t max_threads, min_blocks;
    /* If set, it must not be launched: "FILE:LINE: kernel 'k' cannot run on sm_75: ...". */
    const char *refusal;
} HdPtxKernel;

/* `ptx` ends in a NUL. False if it has no kernel of that symbol, or is not readable. */
bool ptx_read_kernel(HdArena *arena, const char *ptx, const char *symbol, HdPtxKernel *kernel);
