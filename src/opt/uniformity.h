/* Which values are the same in all threads of a block or of a warp, and which code they all reach.
 *
 * It is for code that is one thread's: a grid kernel, or OpenMP's once it is planned for a GPU.
 * Programs are taken to be free of races, so plain loads from one address agree. */
#pragma once

#include "ir/ir.h"

/* Each includes the cases before it. */
typedef enum { UNIFORM_IN_BLOCK, UNIFORM_IN_WARP, DIVERGENT } HdUniformity;

typedef struct {
    uint8_t *values, *control; /* by id */
    uint32_t count;
} HdUniformities;

HdUniformities uniformity_analyze(HdArena *arena, const HdFunc *fn);

/* Whether a uniform value is also the same whenever it is computed. From sm_70 on, lanes that run
 * an instruction together may be in different rounds of a loop. */
bool uniformity_is_steady(const HdInst *value);

/* Among the threads that compute it together. */
static inline HdUniformity uniformity_of(const HdUniformities *u, const HdInst *value)
{
    if (value->id < u->count)
        return u->values[value->id];
    return value->op < IR_PARAM ? UNIFORM_IN_BLOCK : DIVERGENT;
}

/* Which threads are sure to run an instruction together. One that has returned counts as missing.
 */
static inline HdUniformity uniformity_of_control(const HdUniformities *u, const HdInst *inst)
{
    return inst->id < u->count ? u->control[inst->id] : DIVERGENT;
}
