/* CUDA's warps. Where subgroups have 32 lanes or a multiple, a warp is that many of a subgroup's.
 * Elsewhere its ops become collective: see collectives.c.
 *
 * As before sm_70, the lanes of a mask must meet at the same instruction. */
#include "opt/uniformity.h"
#include "target/common/reduction.h"
#include "target/spirv/lower.h"

#include <heddle/gpu_abi.h>

enum { LAST_LANE = IR_WARP_SIZE - 1 };

typedef struct {
    HdBuilder b;
    const HdSpirvTarget *target;
} HdWarps;

static bool is_native(const HdWarps *w)
{
    return spirv_has(w->target, SPIRV_WARPS);
}

HdValue spirv_thread_number(HdBuilder *b)
{
    return ir_nullary(b, IR_GPU_THREAD, IR_I32);
}

static HdValue own_lane(HdBuilder *b)
{
    return ir_binary_const(b, IR_AND, spirv_thread_number(b), LAST_LANE);
}

/* ---- Shuffles ---- */

static HdValue read_word(HdWarps *w, HdValue word, HdValue lane)
{
    HdBuilder *b = &w->b;
    if (is_native(w)) {
        HdValue first =
            ir_binary_const(b, IR_AND, ir_nullary(b, IR_SUBGROUP_LANE, IR_I32), ~LAST_LANE);
        return ir_binary(b, IR_SUBGROUP_SHUFFLE, word, ir_binary(b, IR_OR, first, lane));
    }
    HdValue read = ir_build(b, IR_WARP_SHUFFLE, IR_I32, ir_i32(b, -1), word, lane);
    ir_add_arg(b->fn, read, ir_i32(b, IR_WARP_SIZE));
    return read;
}

static HdValue read_lane(HdWarps *w, HdValue value, HdValue lane)
{
    HdBuilder *b = &w->b;
    HdValue bits = reduction_as_integer(b, value);
    if (bits->type == IR_I32)
        return ir_convert(b, IR_BITCAST, value->type, read_word(w, bits, lane));
    HdValue high = ir_convert(b, IR_TRUNC, IR_I32, ir_binary_const(b, IR_LSHR, bits, 32));
    HdValue low = read_word(w, ir_convert(b, IR_TRUNC, IR_I32, bits), lane);
    high = ir_binary_const(b, IR_SHL, ir_convert(b, IR_ZEXT, IR_I64, read_word(w, high, lane)), 32);
    return ir_convert(b, IR_BITCAST, value->type,
                      ir_binary(b, IR_OR, high, ir_convert(b, IR_ZEXT, IR_I64, low)));
}

static HdValue source_lane(HdBuilder *b, const HdInst *shuffle)
{
    HdValue lane = own_lane(b), n = ir_binary_const(b, IR_AND, ir_arg(shuffle, 2), LAST_LANE);
    HdValue within =
        ir_binary_const(b, IR_AND, ir_binary_const(b, IR_ADD, ir_arg(shuffle, 3), -1), LAST_LANE);
    HdValue first = ir_binary(b, IR_AND, lane, ir_not(b, within));
    if (shuffle->op == IR_WARP_SHUFFLE)
        return ir_binary(b, IR_OR, first, ir_binary(b, IR_AND, n, within));
    HdOp step = shuffle->op == IR_WARP_UP ? IR_SUB : shuffle->op == IR_WARP_DOWN ? IR_ADD : IR_XOR;
    HdValue source = ir_binary(b, step, lane, n);
    HdValue is_reached = step == IR_SUB
                             ? ir_binary(b, IR_SLE, first, source)
                             : ir_binary(b, IR_SLE, source, ir_binary(b, IR_OR, lane, within));
    return ir_select(b, is_reached, source, lane);
}

/* ---- Votes and reductions ---- */

static HdValue ballot(HdWarps *w, HdValue mask, HdValue vote)
{
    HdBuilder *b = &w->b;
    if (is_native(w))
        return ir_binary(b, IR_AND, ir_build(b, IR_SUBGROUP_BALLOT, IR_I32, vote, NULL, NULL),
                         mask);
    HdValue bit = ir_binary(b, IR_SHL, ir_convert(b, IR_ZEXT, IR_I32, vote), own_lane(b));
    HdValue votes = ir_binary(b, IR_WARP_REDUCE, ir_i32(b, -1), bit);
    votes->combiner = IR_OR;
    return ir_binary(b, IR_AND, votes, mask);
}

/* A subgroup's own reduction would take in other masks' lanes, and other warps'. */
static HdValue reduce_lane_by_lane(HdWarps *w, const HdInst *reduce)
{
    HdBuilder *b = &w->b;
    HdValue present = ballot(w, ir_arg(reduce, 0), ir_bool(b, true));
    HdValue identity = ir_identity(b->fn, reduce->combiner, MEM_I32), total = identity;
    for (int64_t lane = 0; lane < IR_WARP_SIZE; lane++) {
        HdValue is_present =
            ir_binary_const(b, IR_NE, ir_binary_const(b, IR_AND, present, 1L << lane), 0);
        HdValue part = read_word(w, ir_arg(reduce, 1), ir_i32(b, lane));
        total = ir_binary(b, reduce->combiner, total, ir_select(b, is_present, part, identity));
    }
    return total;
}

static HdValue lower(HdWarps *w, const HdInst *inst)
{
    HdBuilder *b = &w->b;
    if (ir_is_shuffle(inst))
        return read_lane(w, ir_arg(inst, 1), source_lane(b, inst));
    switch (inst->op) {
    case IR_WARP_LANE: return own_lane(b);
    case IR_WARP_ACTIVE: return ballot(w, ir_i32(b, -1), ir_bool(b, true));
    case IR_WARP_BALLOT: return ballot(w, ir_arg(inst, 0), ir_arg(inst, 1));
    case IR_WARP_ANY:
        return ir_binary_const(b, IR_NE, ballot(w, ir_arg(inst, 0), ir_arg(inst, 1)), 0);
    case IR_WARP_ALL:
        return ir_binary_const(b, IR_EQ, ballot(w, ir_arg(inst, 0), ir_not(b, ir_arg(inst, 1))), 0);
    case IR_WARP_REDUCE: return is_native(w) ? reduce_lane_by_lane(w, inst) : NULL;
    default: return NULL;
    }
}

/* ---- Lanes that would meet at different instructions ---- */

static const HdInst *first_warp_op(const HdInst *from, const HdBlock *block)
{
    while (from && (from->op < IR_SYNC_WARP || from->op > IR_WARP_XOR))
        from = ir_walk_next(from, block);
    return from;
}

/* The mask of a warp op that both ways of a branch come to first, each at its own; or NULL. */
static HdValue mask_on_both_ways(const HdInst *branch)
{
    const HdInst *ops[2];
    for (uint32_t i = 0; i < 2; i++)
        ops[i] = first_warp_op(ir_arm(branch, i)->first, ir_arm(branch, i));
    for (uint32_t i = 0; i < 2; i++) {
        const HdInst *last = ir_arm(branch, 1 - i)->last;
        if (!ops[i] && ops[1 - i] && (last->op != IR_BREAK || last->target != branch))
            ops[i] = first_warp_op(branch->next, branch->block);
    }
    bool match =
        ops[0] && ops[1] && ops[0]->op == ops[1]->op && ir_arg(ops[0], 0) == ir_arg(ops[1], 0);
    return match ? ir_arg(ops[0], 0) : NULL;
}

void spirv_watch_for_parted_warps(HdFunc *fn)
{
    HdUniformities uniformity = uniformity_analyze(opt_scratch(fn), fn);
    IR_WALK(inst, &fn->body) {
        bool may_part =
            inst->op == IR_IF && uniformity_of(&uniformity, ir_arg(inst, 0)) == DIVERGENT;
        HdValue mask = may_part ? mask_on_both_ways(inst) : NULL;
        if (!mask)
            continue;
        HdBuilder b = ir_builder_before(fn, inst);
        HdValue some = ir_build(&b, IR_WARP_ANY, IR_BOOL, mask, ir_arg(inst, 0), NULL);
        HdValue all = ir_build(&b, IR_WARP_ALL, IR_BOOL, mask, ir_arg(inst, 0), NULL);
        b = ir_when(&b, ir_binary(&b, IR_XOR, some, all));
        HdValue message =
            gpu_message(&b, "lanes of one mask meet in different branches, which Vulkan cannot do");
        gpu_call_library(&b, HD_GPU_LEAVE_MESSAGE, IR_VOID, &(HdValueList){&message, 1, 1});
    }
}

/* ---- The pass ---- */

/* Old code expects a warp's lanes to make their volatile accesses to shared memory in step. */
static void keep_lanes_in_step(HdFunc *fn)
{
    HdSpaces spaces = gpu_infer_spaces(opt_scratch(fn), fn);
    IR_WALK(inst, &fn->body) {
        if (inst->op != IR_STORE || !(inst->flags & IR_VOLATILE) ||
            gpu_space_of(&spaces, ir_arg(inst, 0)) != SPACE_SHARED)
            continue;
        HdBuilder b = ir_builder_before(fn, inst);
        ir_build(&b, IR_SYNC_WARP, IR_VOID, ir_i32(&b, -1), NULL, NULL);
        b.before = inst->next;
        ir_build(&b, IR_SYNC_WARP, IR_VOID, ir_i32(&b, -1), NULL, NULL);
    }
}

/* Subgroups are full only if the workgroup has whole ones, so it may have invocations to spare.
 * The driver keeps one of two copies, and the usual one does not pay for those. */
static void dismiss_spare_invocations(HdFunc *fn)
{
    HdInst *code = spirv_join_returns(fn);
    HdBuilder b = ir_builder_before(fn, code);
    HdValue threads = ir_nullary(&b, IR_GPU_THREADS, IR_I32);
    HdValue spare =
        ir_binary(&b, IR_UREM, threads, ir_on_axis(&b, IR_SPEC_CONSTANT, SPEC_SUBGROUP_SIZE));
    HdBuilder whole = ir_when(&b, ir_binary_const(&b, IR_EQ, spare, 0));
    b = ir_builder_before(fn, ir_arm(whole.block->owner, 1)->last);
    b = ir_when(&b, ir_binary(&b, IR_ULT, spirv_thread_number(&b), threads));
    HdCloner cloner = edit_cloner(fn);
    edit_clone(&cloner, &b, code);
    edit_move(&whole, code);
}

void spirv_lower_warps(HdShader *shader)
{
    HdFunc *fn = shader->fn;
    HdWarps w = {.target = shader->target};
    bool has_warp_ops = false;
    keep_lanes_in_step(fn);
    IR_WALK(inst, &fn->body) {
        ir_update_args(inst);
        has_warp_ops |= inst->op >= IR_WARP_ACTIVE && inst->op <= IR_WARP_XOR;
        w.b = ir_builder_before(fn, inst);
        HdValue lowered = lower(&w, inst);
        if (lowered)
            ir_replace(inst, lowered);
    }
    shader->described.uses_subgroups_as_warps = has_warp_ops && is_native(&w);
    if (shader->described.uses_subgroups_as_warps)
        dismiss_spare_invocations(fn);
}
