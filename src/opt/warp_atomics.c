/* One atomic for a whole warp or subgroup, where its lanes update the same address.
 *
 * The lanes combine their operands, and one of them applies the total. Each then gets the old value
 * combined with the operands of the lanes below it, as if they had gone in that order. That is
 * exact only for integers: a sum of floats would be reassociated. */
#include "opt/edit.h"
#include "opt/passes.h"
#include "opt/uniformity.h"

enum { ALL_LANES = -1, LAST_LANE = IR_WARP_SIZE - 1 };

/* What differs between targets. */
typedef struct {
    HdUniformity needed; /* of the address */
    bool (*is_worthwhile)(const HdInst *update);
    /* Builds the replacement before `update`, and returns its value if that is wanted. */
    HdValue (*combine)(HdBuilder *b, const HdInst *update, bool is_used, bool is_steady);
} HdLaneGroup;

/* Returns a variable with the leader's old value, and 0 in the other lanes. */
static HdValue update_as_leader(HdBuilder *b, const HdInst *update, HdValue leads, HdValue total)
{
    HdValue old = edit_variable_of(b, ir_const(b->fn, update->type, 0));
    HdBuilder leader = ir_when(b, leads);
    HdInst *one = edit_copy(&leader, update);
    one->args.items[1] = total;
    edit_set(&leader, old, one);
    return old;
}

/* A lane's later accesses must come after the update that was made for it. */
static void await_leader(HdBuilder *b)
{
    ir_build(b, IR_SYNC_WARP, IR_VOID, ir_i32(b, ALL_LANES), NULL, NULL);
}

/* ---- NVIDIA's warps ---- */

/* ptxas combines 32-bit integers itself, and 64-bit constants. */
static bool is_left_by_ptxas(const HdInst *update)
{
    return update->type == IR_I64 && ir_arg(update, 1)->op != IR_CONST;
}

static HdValue shuffle(HdBuilder *b, HdOp op, HdValue value, int64_t n)
{
    HdValue read = ir_build(b, op, value->type, ir_i32(b, ALL_LANES), value, ir_i32(b, n));
    ir_add_arg(b->fn, read, ir_i32(b, IR_WARP_SIZE));
    return read;
}

/* That of the lane `n` below, or the combiner's identity. */
static HdValue from_below(HdBuilder *b, const HdInst *update, HdValue value, int64_t n)
{
    HdValue has_none = ir_binary_const(b, IR_SLT, ir_nullary(b, IR_WARP_LANE, IR_I32), n);
    return ir_select(b, has_none, ir_identity(b->fn, update->combiner, update->memory),
                     shuffle(b, IR_WARP_UP, value, n));
}

static HdValue combine_whole_warp(HdBuilder *b, const HdInst *update, bool is_used)
{
    HdValue total = ir_arg(update, 1);
    for (int64_t n = 1; n < IR_WARP_SIZE; n *= 2)
        total = ir_binary(b, update->combiner, total,
                          is_used ? from_below(b, update, total, n)
                                  : shuffle(b, IR_WARP_XOR, total, n));
    HdValue leads = ir_binary_const(b, IR_EQ, ir_nullary(b, IR_WARP_LANE, IR_I32), LAST_LANE);
    HdValue old = update_as_leader(b, update, leads, total);
    await_leader(b);
    if (!is_used)
        return ir_undef(b->fn, update->type);
    old = shuffle(b, IR_WARP_SHUFFLE, edit_get(b, old), LAST_LANE);
    return ir_binary(b, update->combiner, old, from_below(b, update, total, 1));
}

/* Lanes that run together may be in different rounds of a loop, so an address that is not steady is
 * compared. Those of a warp that is not whole make their own updates. */
static HdValue combine_in_warp(HdBuilder *b, const HdInst *update, bool is_used, bool is_steady)
{
    HdValue is_whole = ir_binary_const(b, IR_EQ, ir_nullary(b, IR_WARP_ACTIVE, IR_I32), ALL_LANES);
    HdValue old = edit_variable(b, update->type);
    if (!is_steady) {
        HdValue agrees = edit_variable_of(b, ir_bool(b, false));
        HdBuilder in = ir_when(b, is_whole);
        HdValue address = ir_convert(&in, IR_BITCAST, IR_I64, ir_arg(update, 0));
        HdValue is_same = ir_binary(&in, IR_EQ, address, shuffle(&in, IR_WARP_SHUFFLE, address, 0));
        edit_set(&in, agrees,
                 ir_build(&in, IR_WARP_ALL, IR_BOOL, ir_i32(b, ALL_LANES), is_same, NULL));
        is_whole = edit_get(b, agrees);
    }
    HdBuilder whole = ir_when(b, is_whole);
    HdBuilder apart = ir_builder_before(b->fn, ir_arm(whole.block->owner, 1)->last);
    edit_set(&whole, old, combine_whole_warp(&whole, update, is_used));
    edit_set(&apart, old, edit_copy(&apart, update));
    return edit_get(b, old);
}

/* ---- Vulkan's subgroups ---- */

static HdValue across_subgroup(HdBuilder *b, HdOp op, HdOp combiner, HdValue value)
{
    value = ir_unary(b, op, value);
    value->combiner = combiner;
    return value;
}

static HdValue combine_in_subgroup(HdBuilder *b, const HdInst *update, bool is_used, bool is_steady)
{
    (void)is_steady;
    HdOp combiner = update->combiner;
    HdValue total = across_subgroup(b, IR_SUBGROUP_REDUCE, combiner, ir_arg(update, 1));
    HdValue below =
        is_used ? across_subgroup(b, IR_SUBGROUP_SCAN, combiner, ir_arg(update, 1)) : NULL;
    HdValue old = update_as_leader(b, update, ir_nullary(b, IR_SUBGROUP_ELECT, IR_BOOL), total);
    await_leader(b);
    if (!is_used)
        return ir_undef(b->fn, update->type);
    return ir_binary(b, combiner, across_subgroup(b, IR_SUBGROUP_REDUCE, IR_OR, edit_get(b, old)),
                     below);
}

/* ---- The pass ---- */

static bool can_be_combined(const HdLaneGroup *group, const HdInst *inst)
{
    return inst->op == IR_ATOMIC_UPDATE && !(inst->flags & (IR_ORDERED | IR_VOLATILE)) &&
           inst->memory == ir_memory_of(inst->type) && ir_type_in(inst->type, TYS_INT) &&
           (!group->is_worthwhile || group->is_worthwhile(inst));
}

/* Whether a condition is likely to have this value in one lane at most, as `threadIdx.x == 0` is.
 */
static bool picks_a_lane(const HdUniformities *u, const HdInst *condition, bool holds, int depth)
{
    if (condition->op == (holds ? IR_AND : IR_OR))
        return depth && (picks_a_lane(u, ir_arg(condition, 0), holds, depth - 1) ||
                         picks_a_lane(u, ir_arg(condition, 1), holds, depth - 1));
    return uniformity_of(u, condition) == DIVERGENT && condition->op == (holds ? IR_EQ : IR_NE);
}

/* Leaves out those that few lanes reach, or rarely. */
static void find_crowded(const HdLaneGroup *group, const HdUniformities *u, HdFunc *fn,
                         const HdBlock *block, HdValueList *found)
{
    enum { MAX_DEPTH = 4 };
    IR_FOR_EACH_INST(inst, block) {
        if (can_be_combined(group, inst) && uniformity_of(u, ir_arg(inst, 0)) <= group->needed)
            VEC_PUSH(opt_scratch(fn), found, inst);
        bool crowd_goes_on = inst->op != IR_IF;
        IR_FOR_EACH_ARM(arm, inst) {
            if (inst->op == IR_IF &&
                (edit_is_cold(arm) ||
                 picks_a_lane(u, ir_arg(inst, 0), arm == ir_arm(inst, 0), MAX_DEPTH)))
                continue;
            find_crowded(group, u, fn, arm, found);
            crowd_goes_on |= arm->last->op == IR_BREAK && arm->last->target == inst;
        }
        if (!crowd_goes_on)
            return;
    }
}

static bool combine_atomics(HdFunc *fn, const HdLaneGroup *group)
{
    if (!fn->may_hold[IR_ATOMIC_UPDATE])
        return false;
    bool has_any = false;
    IR_WALK(inst, &fn->body) {
        /* A fence orders the atomics of its own thread. */
        if (inst->op == IR_FENCE)
            return false;
        has_any |= can_be_combined(group, inst);
    }
    if (!has_any)
        return false;
    HdUniformities u = uniformity_analyze(opt_scratch(fn), fn);
    const uint32_t *uses = edit_count_uses(fn, &fn->body);
    HdValueList updates = {0};
    find_crowded(group, &u, fn, &fn->body, &updates);
    if (!updates.count)
        return false;
    VEC_FOR_EACH(it, &updates) {
        HdInst *update = *it;
        bool is_used = uses[update->id] > 0;
        HdBuilder b = ir_builder_before(fn, update);
        ir_replace(update,
                   group->combine(&b, update, is_used, uniformity_is_steady(ir_arg(update, 0))));
    }
    ir_update_all_args(fn);
    opt_build_ssa(fn);
    return true;
}

bool opt_combine_atomics_in_warps(HdFunc *fn)
{
    return combine_atomics(fn, &(HdLaneGroup){UNIFORM_IN_WARP, is_left_by_ptxas, combine_in_warp});
}

bool opt_combine_atomics_in_subgroups(HdFunc *fn)
{
    return combine_atomics(fn, &(HdLaneGroup){UNIFORM_IN_BLOCK, NULL, combine_in_subgroup});
}
