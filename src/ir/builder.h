/* A cursor that inserts instructions. It folds nothing: that is the simplifier's job. */
#pragma once

#include "ir/ir.h"

typedef struct {
    HdFunc *fn;
    HdBlock *block;
    HdInst *before; /* NULL for the end of the block */
    HdLoc loc;
} HdBuilder;

static inline HdBuilder ir_builder_at_end(HdFunc *fn, HdBlock *block, HdLoc loc)
{
    return (HdBuilder){fn, block, NULL, loc};
}

static inline HdBuilder ir_builder_before(HdFunc *fn, HdInst *inst)
{
    return (HdBuilder){fn, inst->block, inst, inst->loc};
}

/* At the end of one arm of a construct. */
HdBuilder ir_builder_in(const HdBuilder *b, HdInst *construct, uint32_t arm);

/* Any instruction; the first NULL ends its operands. */
HdInst *ir_build(HdBuilder *b, HdOp op, HdIrType type, HdValue x, HdValue y, HdValue z);
HdInst *ir_nullary(HdBuilder *b, HdOp op, HdIrType type);
/* An index or a size of the grid, along one axis. */
HdValue ir_on_axis(HdBuilder *b, HdOp op, int64_t axis);
/* These take their type from the op table and their operands. */
HdValue ir_unary(HdBuilder *b, HdOp op, HdValue x);
HdValue ir_binary(HdBuilder *b, HdOp op, HdValue x, HdValue y);
HdValue ir_binary_const(HdBuilder *b, HdOp op, HdValue x, int64_t y);
HdValue ir_select(HdBuilder *b, HdValue condition, HdValue if_true, HdValue if_false);
HdValue ir_not(HdBuilder *b, HdValue x);
/* The result has as many lanes as `x`. */
HdValue ir_convert(HdBuilder *b, HdOp op, HdIrType type, HdValue x);
/* The i32 that storing `x` as `memory` and loading it again would give; `x` if that is not narrow.
 */
HdValue ir_wrap_to(HdBuilder *b, HdIrMemory memory, HdValue x);

HdValue ir_i32(HdBuilder *b, int64_t value);
HdValue ir_i64(HdBuilder *b, int64_t value);
HdValue ir_bool(HdBuilder *b, bool value);

/* Placed at the start of the nearest enclosing forked arm, or of the function. */
HdValue ir_alloca(HdBuilder *b, uint64_t size, uint32_t align);
HdValue ir_offset(HdBuilder *b, HdValue pointer, int64_t bytes);
/* pointer + index * size, for an i64 index. */
HdValue ir_element(HdBuilder *b, HdValue pointer, HdValue index, int64_t size);
HdValue ir_load(HdBuilder *b, HdIrMemory memory, HdValue address);
HdInst *ir_store(HdBuilder *b, HdIrMemory memory, HdValue address, HdValue value);

/* Each of these takes further operands through ir_add_arg. */
HdInst *ir_call(HdBuilder *b, HdIrType result, HdValue callee);
HdInst *ir_break(HdBuilder *b, HdInst *target);

/* An IF with empty arms, which the caller ends. */
HdInst *ir_if(HdBuilder *b, HdValue condition);
/* Returns the BREAK of `if (condition) break target`. */
HdInst *ir_break_if(HdBuilder *b, HdValue condition, HdInst *target);
/* `if (condition) { ... }`: both arms are ended, and the returned cursor is inside the first. */
HdBuilder ir_when(HdBuilder *b, HdValue condition);

/* `for (index = begin; index < end; index += step) { ... }` on signed integers, complete but for
 * what is built at `body`. */
typedef struct {
    HdInst *loop;
    HdValue index;
    HdBuilder body;
} HdCountedLoop;

HdCountedLoop ir_counted_loop(HdBuilder *b, HdValue begin, HdValue end, HdValue step);
