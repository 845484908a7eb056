/* Move invariant code out of loops and forks.
 *
 * An instruction that is safe to speculate goes straight out of every loop that defines none of its
 * operands, but not out of a cold arm. A load or a division leaves one loop at a time, and only if
 * the first round surely runs it. If the loop's only writes to a loaded place are stores to exactly
 * that place, the value is carried in a register and the stores stay. */
#include "opt/alias.h"
#include "opt/edit.h"
#include "opt/passes.h"

/* Each load is compared with each write, so this keeps a huge loop's cost linear. */
enum { MAX_COMPARED_WRITES = 512 };

typedef struct {
    HdFunc *fn;
    uint32_t *depth;  /* by value: how many constructs enclose its definition */
    HdValueList open; /* the enclosing constructs, outermost first */
    bool changed;
} HdHoister;

static void hoist_speculatively(HdHoister *h, HdInst *inst, uint32_t floor)
{
    VEC_FOR_EACH(arg, &inst->args)
        floor = h->depth[(*arg)->id] > floor ? h->depth[(*arg)->id] : floor;
    for (uint32_t depth = floor; depth < h->open.count; depth++) {
        HdInst *construct = h->open.items[depth];
        if (edit_is_loop(construct) || ir_has(construct, OP_FORKS)) {
            HdBuilder before = ir_builder_before(h->fn, construct);
            edit_move(&before, inst);
            h->depth[inst->id] = depth;
            h->changed = true;
            return;
        }
    }
}

/* `floor` is the depth of the innermost cold arm. */
static void hoist_from_block(HdHoister *h, HdBlock *block, uint32_t floor)
{
    uint32_t depth = h->open.count;
    IR_FOR_EACH_INST(inst, block) {
        h->depth[inst->id] = depth;
        if (depth > floor && edit_is_speculatable(inst))
            hoist_speculatively(h, inst, floor);
        if (!inst->construct)
            continue;
        VEC_FOR_EACH(param, &inst->construct->params)
            h->depth[(*param)->id] = depth + 1;
        VEC_FOR_EACH(result, &inst->construct->results)
            h->depth[(*result)->id] = depth;
        VEC_PUSH(opt_scratch(h->fn), &h->open, inst);
        IR_FOR_EACH_ARM(arm, inst)
            hoist_from_block(h, arm, edit_is_cold(arm) ? depth + 1 : floor);
        h->open.count--;
    }
}

static bool has_invariant_operands(const HdInst *inst, const HdInst *loop)
{
    VEC_FOR_EACH(arg, &inst->args)
        if ((*arg)->block == ir_arm(loop, 0) || ir_is_inside(*arg, loop))
            return false;
    return true;
}

typedef struct {
    HdInst *inst;
    HdFootprint footprint;
} HdWrite;

typedef VEC(HdWrite) HdWrites;

static bool hoist_load(HdFunc *fn, HdInst *load, HdInst *loop, const HdWrites *writes)
{
    HdValueList stores = {0};
    HdFootprint seen = alias_footprint(load);
    if (writes->count > MAX_COMPARED_WRITES && !seen.is_fixed)
        return false;
    for (uint32_t i = 0; i < writes->count && !seen.is_fixed; i++) {
        const HdWrite *write = &writes->items[i];
        if (!alias_may_overwrite(&write->footprint, &seen))
            continue;
        if (!alias_is_plain_access(write->inst) || !alias_is_same_place(write->inst, load))
            return false;
        VEC_PUSH(opt_scratch(fn), &stores, write->inst);
    }
    HdBuilder before = ir_builder_before(fn, loop);
    if (stores.count == 0) {
        edit_move(&before, load);
        return true;
    }
    HdValue variable = edit_variable_of(&before, edit_copy(&before, load));
    VEC_FOR_EACH(store, &stores) {
        HdBuilder b = ir_builder_before(fn, *store);
        edit_set(&b, variable, ir_wrap_to(&b, load->memory, ir_arg(*store, 1)));
    }
    HdBuilder b = ir_builder_before(fn, load);
    ir_replace(load, edit_get(&b, variable));
    return true;
}

/* Whether control may not get past it. */
static bool may_stop(const HdInst *inst)
{
    if (inst->op == IR_CALL || inst->op == IR_ABORT)
        return true;
    IR_FOR_EACH_ARM(arm, inst)
        if (edit_contains(arm, IR_CALL) || edit_contains(arm, IR_ABORT))
            return true;
    return inst->construct && edit_jumps_out(inst);
}

static bool hoist_unspeculatable(HdFunc *fn, HdInst *loop)
{
    HdWrites writes = {0};
    IR_WALK(inst, ir_arm(loop, 0))
        if (alias_writes(inst))
            VEC_PUSH(opt_scratch(fn), &writes, (HdWrite){inst, alias_written_by(inst)});

    bool changed = false;
    IR_FOR_EACH_INST(inst, ir_arm(loop, 0)) {
        ir_update_args(inst);
        if (may_stop(inst))
            break;
        bool is_load = inst->op == IR_LOAD && alias_is_plain_access(inst);
        if (!(is_load || ir_has(inst, OP_PURE)) || !has_invariant_operands(inst, loop))
            continue;
        if (is_load) {
            changed |= hoist_load(fn, inst, loop, &writes);
        } else {
            HdBuilder before = ir_builder_before(fn, loop);
            edit_move(&before, inst);
            changed = true;
        }
    }
    return changed;
}

bool opt_hoist_invariants(HdFunc *fn)
{
    if (!edit_may_loop(fn) && !edit_may_fork(fn))
        return false;
    HdHoister h = {.fn = fn, .depth = OPT_TABLE(fn, uint32_t)};
    hoist_from_block(&h, &fn->body, 0);

    HdValueList loops = {0};
    IR_WALK(inst, &fn->body)
        if (inst->op == IR_LOOP)
            VEC_PUSH(opt_scratch(fn), &loops, inst);
    bool moved_loads = false;
    while (loops.count)
        moved_loads |= hoist_unspeculatable(fn, loops.items[--loops.count]);
    if (moved_loads)
        opt_build_ssa(fn);
    return h.changed || moved_loads;
}
