/* From portable IR to that of one target: what every back end does first. */
#pragma once

#include "opt/opt.h"

typedef struct {
    int arch; /* what ARCH gives */
    bool has_fma;
    uint32_t ptx_version; /* 71 for PTX 7.1; 0 on any other target */
} HdTargetFacts;

/* Folds ARCH and HAS_FMA and drops the code and facts that they rule out, at any level of
 * optimisation. Then expands those of expand.h's ops that the target lacks. So too for the
 * half-precision forms. */
void opt_specialize(HdModule *program, HdTargetFacts target, const HdOptOptions *options);

/* 0 where the source sets none. */
typedef struct {
    uint32_t max_threads, min_blocks;
    uint32_t max_registers; /* from __maxnreg__, or -maxrregcount where there is no other bound */
} HdLaunchBounds;

/* The `max_registers` of any specialised kernel, OpenMP's too. */
uint32_t opt_register_limit(const HdFunc *kernel);
/* Removes the LAUNCH_BOUNDS of a specialised kernel. */
HdLaunchBounds opt_take_launch_bounds(HdFunc *kernel);

/* Why a target cannot run an instruction, or NULL if it can. */
typedef const char *HdObjection(void *context, const HdInst *inst);

typedef struct {
    const char *reason; /* NULL if there is none */
    HdLoc loc;
} HdObstacle;

/* The first UNSUPPORTED that a specialised kernel can reach, through calls and the addresses of
 * functions, or the first instruction that `objection`, which may be NULL, finds fault with. */
HdObstacle opt_find_obstacle(const HdFunc *kernel, HdObjection *objection, void *context);
/* Leaves the kernel without code, and returns "FILE:LINE: kernel 'k' cannot run on sm_75:
 * REASON". That is also reported to `diags`, unless it is NULL. */
const char *opt_refuse_kernel(HdFunc *kernel, const char *target, HdObstacle obstacle,
                              HdDiags *diags);

/* Makes each OpenMP region that can reach an UNSUPPORTED stop as it starts, and say why. That is
 * also reported to `diags`, unless it is NULL. */
void opt_refuse_regions(HdModule *program, const char *target, HdDiags *diags);
