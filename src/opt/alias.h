/* Whether two memory accesses can touch the same bytes. Types play no part: device code often puns
 * them, and what they would prove is rarely what a kernel's speed hangs on. */
#pragma once

#include "ir/ir.h"

/* A pointer as `base` plus a constant. */
typedef struct {
    HdValue base;
    int64_t offset;
} HdAddress;

static inline HdAddress alias_split(HdValue pointer)
{
    uint64_t offset = 0;
    pointer = ir_resolve(pointer);
    while (pointer->op == IR_PTRADD && ir_arg(pointer, 1)->op == IR_CONST) {
        offset += (uint64_t)ir_arg(pointer, 1)->number;
        pointer = ir_resolve(ir_arg(pointer, 0));
    }
    return (HdAddress){pointer, (int64_t)offset};
}

/* What is left without any offsets at all. */
static inline HdValue alias_root(HdValue pointer)
{
    pointer = ir_resolve(pointer);
    while (pointer->op == IR_PTRADD)
        pointer = ir_resolve(ir_arg(pointer, 0));
    return pointer;
}

/* Whether two roots are known to lead into different objects. */
bool alias_are_distinct_objects(const HdInst *a, const HdInst *b);

/* The bytes that an access touches, for a pass that compares it with many others. */
typedef struct {
    HdValue root; /* NULL for all of memory */
    HdAddress at; /* without a base for all of the root's object */
    uint32_t size;
    bool is_fixed; /* nothing writes there while a kernel runs */
} HdFootprint;

/* Whether `inst` itself, apart from any arms, may change what a load sees. */
static inline bool alias_writes(const HdInst *inst)
{
    return ir_has(inst, OP_WRITES | OP_SYNCHRONISES) && inst->op != IR_SET;
}

/* Of a LOAD or STORE. */
HdFootprint alias_footprint(const HdInst *access);
/* Of anything for which alias_writes holds. */
HdFootprint alias_written_by(const HdInst *inst);

static inline bool alias_may_overwrite(const HdFootprint *written, const HdFootprint *seen)
{
    if (seen->is_fixed)
        return false;
    if (written->at.base != seen->at.base)
        return !written->root || !alias_are_distinct_objects(written->root, seen->root);
    uint64_t distance = (uint64_t)seen->at.offset - (uint64_t)written->at.offset;
    return distance < written->size || -distance < seen->size;
}

/* Whether `inst` itself, apart from any arms, may change what the LOAD or STORE `access` touches.
 */
bool alias_may_clobber(const HdInst *inst, const HdInst *access);
/* Whether two loads or stores see the same bytes as the same type. */
bool alias_is_same_place(const HdInst *a, const HdInst *b);

/* A LOAD or STORE that is not volatile. */
static inline bool alias_is_plain_access(const HdInst *inst)
{
    return (inst->op == IR_LOAD || inst->op == IR_STORE) && !(inst->flags & IR_VOLATILE);
}

/* Whether all that the function does with an object, apart from `spared`, is to read it. */
bool alias_is_only_read(const HdFunc *fn, const HdInst *root, const HdInst *spared);
