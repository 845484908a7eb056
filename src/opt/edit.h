/* Edits and questions that several passes share. */
#pragma once

#include "ir/builder.h"

/* Copies instructions within a function, or from another one. Values that it has not been told of
 * and has not copied stand for themselves. */
typedef struct {
    HdFunc *fn; /* that receives the copies */
    HdArena *scratch;
    HdMap copies;
} HdCloner;

HdCloner edit_cloner(HdFunc *fn);
void edit_map(HdCloner *cloner, HdValue original, HdValue copy);
HdValue edit_mapped(HdCloner *cloner, HdValue original);
/* With its arms. */
HdInst *edit_clone(HdCloner *cloner, HdBuilder *b, const HdInst *inst);
/* The instruction alone: the operands are still the original's, and any arms are empty. */
HdInst *edit_copy(HdBuilder *b, const HdInst *inst);

void edit_move(HdBuilder *to, HdInst *inst);
/* Moves `first` and all that follows it in its block, stopping before `end` unless that is NULL. */
void edit_move_range(HdBuilder *to, HdInst *first, const HdInst *end);
/* Turns a construct into a BLOCK of one of its arms. Its parameters must have been replaced. */
void edit_into_block(HdInst *construct, uint32_t arm);
/* Puts a new construct around all but the terminator of `construct`'s arm. */
HdInst *edit_wrap_arm(HdFunc *fn, HdInst *construct, HdOp op);
/* Keeps those from `first` on whose `keep` is set; `keep` is indexed from `first`. */
void edit_filter(HdValueList *list, uint32_t first, const bool *keep);

/* An i32 is sign-extended to 64 bits; any other value stays as it is. */
HdValue edit_widen(HdBuilder *b, HdValue value);

/* Variables, which opt_build_ssa turns into SSA values. */
HdValue edit_variable(HdBuilder *b, HdIrType type);
HdValue edit_variable_of(HdBuilder *b, HdValue initial);
HdValue edit_get(HdBuilder *b, HdValue variable);
void edit_set(HdBuilder *b, HdValue variable, HdValue value);

/* The number of instructions, nested ones included, counted no further than `limit` + 1. */
uint32_t edit_size(const HdBlock *block, uint32_t limit);
/* How often each value is an operand within a block: a side table in the scratch arena. */
uint32_t *edit_count_uses(HdFunc *fn, const HdBlock *block);
bool edit_contains(const HdBlock *block, HdOp op);
/* Whether control can leave a construct other than by reaching its end. */
bool edit_jumps_out(const HdInst *construct);
/* The innermost construct around `inst` that forks, or NULL. */
HdInst *edit_enclosing_fork(const HdInst *inst);
/* Whether it does the same, and no harm, wherever its operands are available. */
bool edit_is_speculatable(const HdInst *inst);

/* Whether it must run even if its value is not used. */
static inline bool edit_has_effect(const HdInst *inst)
{
    return ir_has(inst,
                  OP_WRITES | OP_SYNCHRONISES | OP_CONVERGENT | OP_CONSTRUCT | OP_TERMINATOR) ||
           (inst->flags & IR_VOLATILE);
}

static inline bool edit_is_loop(const HdInst *inst)
{
    return inst->op == IR_LOOP || inst->op == IR_WORKSHARE;
}

static inline bool edit_may_loop(const HdFunc *fn)
{
    return fn->may_hold[IR_LOOP] || fn->may_hold[IR_WORKSHARE];
}

static inline bool edit_may_fork(const HdFunc *fn)
{
    return fn->may_hold[IR_TEAMS] || fn->may_hold[IR_PARALLEL] || fn->may_hold[IR_SIMD];
}

/* Whether an arm of an IF is the one that is rarely taken. */
bool edit_is_cold(const HdBlock *arm);
