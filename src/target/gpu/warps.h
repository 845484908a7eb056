/* The search for a kernel's slow lines. */
#pragma once

#include "target/gpu/lanes.h"

/* ---- warps.c ---- */

/* Follows each warp of one block through the kernel. */
HdFindings gpu_follow_warps(HdArena *arena, const HdFunc *kernel, const uint32_t block[IR_AXES]);

/* ---- traffic.c ---- */

/* False unless it is an access that costs more than it need, by the lanes of `mask`. */
bool gpu_judge_access(const HdInst *inst, const HdLanes *address, uint32_t mask,
                      HdFinding *finding);
