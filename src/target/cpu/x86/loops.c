/* Innermost loops: their invariant branches, their addresses, and unrolling. */
#include "opt/alias.h"
#include "opt/counter.h"
#include "opt/edit.h"
#include "target/cpu/x86/legalize.h"

enum { MAX_UNSWITCHED_SIZE = 96, MAX_UNROLLED_SIZE = 48, UNROLLED_ROUNDS = 4, MAX_SCALE = 8 };

static HdValueList innermost_loops(HdFunc *fn)
{
    HdValueList loops = {0};
    IR_WALK(inst, &fn->body) {
        if (inst->op != IR_LOOP)
            continue;
        if (loops.count && ir_is_inside(inst, VEC_LAST(&loops)))
            loops.count--;
        if (!edit_is_cold(inst->block))
            VEC_PUSH(opt_scratch(fn), &loops, inst);
    }
    return loops;
}

static bool is_within(const HdInst *loop, uint32_t size)
{
    return edit_size(ir_arm(loop, 0), size) <= size;
}

/* ---- Branches ---- */

static HdValue invariant_condition(const HdInst *loop)
{
    IR_WALK(inst, ir_arm(loop, 0))
        if (inst->op == IR_IF && !ir_is_inside(ir_arg(inst, 0), loop))
            return ir_arg(inst, 0);
    return NULL;
}

/* A loop for each value of the condition. */
static void unswitch(HdFunc *fn, HdInst *loop, HdValue condition)
{
    HdBuilder b = ir_builder_before(fn, loop);
    HdInst *branch = ir_if(&b, condition);
    for (uint32_t arm = 0; arm < 2; arm++) {
        HdBuilder in = ir_builder_in(&b, branch, arm);
        HdCloner cloner = edit_cloner(fn);
        edit_map(&cloner, condition, ir_bool(&b, arm == 0));
        const HdInst *copy = edit_clone(&cloner, &in, loop);
        HdInst *leave = ir_break(&in, branch);
        VEC_FOR_EACH(result, &copy->construct->results)
            ir_add_arg(fn, leave, *result);
    }
    VEC_FOR_EACH(result, &loop->construct->results)
        ir_replace(*result, ir_add_result(fn, branch, (*result)->type));
    ir_remove(loop);
}

static bool unswitch_loops(HdFunc *fn)
{
    HdValueList loops = innermost_loops(fn);
    bool changed = false;
    VEC_FOR_EACH(loop, &loops) {
        HdValue condition =
            is_within(*loop, MAX_UNSWITCHED_SIZE) ? invariant_condition(*loop) : NULL;
        if (condition)
            unswitch(fn, *loop, condition);
        changed |= condition != NULL;
    }
    if (changed)
        ir_update_all_args(fn);
    return changed;
}

/* ---- Addresses ---- */

static bool is_access(const HdInst *inst)
{
    return alias_is_plain_access(inst) || inst->op == IR_LOAD_STRIDED ||
           inst->op == IR_STORE_STRIDED || inst->op == IR_PREFETCH;
}

static bool is_scale(const HdInst *value)
{
    return value->op == IR_CONST && value->number > 0 && value->number <= MAX_SCALE &&
           MAX_SCALE % value->number == 0;
}

static bool fits_an_instruction(const HdInst *address, const HdCounter *c)
{
    const HdInst *index = ir_arg(address, 1);
    if (index->op == IR_MUL && is_scale(ir_arg(index, 1)))
        index = ir_arg(index, 0);
    return index == c->counter && !ir_is_inside(ir_arg(address, 0), c->loop);
}

/* Each becomes an invariant plus an offset that the loop carries. */
static bool carry_offsets(HdFunc *fn)
{
    HdValueList loops = innermost_loops(fn);
    bool changed = false;
    VEC_FOR_EACH(loop, &loops) {
        HdCounter c;
        if (!counter_find(*loop, &c))
            continue;
        HdBuilder before = ir_builder_before(fn, *loop), latch = ir_builder_before(fn, c.exit);
        IR_WALK(inst, ir_arm(*loop, 0)) {
            HdValue address = is_access(inst) ? alias_split(ir_arg(inst, 0)).base : NULL;
            HdProgression walk;
            if (!address || address->op != IR_PTRADD || !ir_is_inside(address, *loop) ||
                ir_arg(address, 1)->op == IR_PARAM || fits_an_instruction(address, &c) ||
                edit_is_cold(inst->block) || !counter_follow(&c, &before, address, &walk))
                continue;
            HdValue offset = ir_add_param(fn, *loop, IR_I64);
            ir_add_arg(fn, *loop, ir_i64(&before, 0));
            ir_add_arg(fn, ir_arm(*loop, 0)->last, ir_binary(&latch, IR_ADD, offset, walk.stride));
            address->args.items[0] = walk.first;
            address->args.items[1] = offset;
            changed = true;
        }
    }
    return changed;
}

/* What a parameter that starts at 0 grows by in each round, or NULL. */
static HdValue step_from_zero(const HdInst *loop, uint32_t index)
{
    const HdInst *param = loop->construct->params.items[index],
                 *next = ir_arg(ir_arm(loop, 0)->last, index);
    if (param->type != IR_I64 || !ir_is_const(ir_arg(loop, index), 0) || next->op != IR_ADD)
        return NULL;
    HdValue step = ir_arg(next, ir_arg(next, 0) == param);
    return ir_arg(next, step == ir_arg(next, 0)) == param && !ir_is_inside(step, loop) ? step
                                                                                       : NULL;
}

/* By how much the one must be scaled to give the other; 0 if an address cannot do that. */
static int64_t scale_between(const HdInst *step, const HdInst *larger)
{
    for (int64_t scale = 2;
         scale <= MAX_SCALE && step->op == IR_CONST && step->number == (int32_t)step->number;
         scale *= 2)
        if (ir_is_const(larger, step->number * scale))
            return scale;
    return step == larger;
}

/* A multiple that is made later goes first in the loop, since an earlier one may be made from it.
 */
static void share_in(HdFunc *fn, HdInst *loop)
{
    HdValueList *params = &loop->construct->params;
    HdInst *next = ir_arm(loop, 0)->last;
    HdValue *steps = ARENA_ARRAY(opt_scratch(fn), HdValue, params->count);
    bool *stays = ARENA_ARRAY(opt_scratch(fn), bool, params->count);
    for (uint32_t i = 0; i < params->count; i++)
        steps[i] = step_from_zero(loop, i);
    for (uint32_t i = params->count; i-- > 0;) {
        stays[i] = true;
        for (uint32_t j = 0; j < params->count && steps[i]; j++) {
            int64_t scale = j != i && steps[j] ? scale_between(steps[j], steps[i]) : 0;
            if (!scale)
                continue;
            HdBuilder b = ir_builder_before(fn, ir_arm(loop, 0)->first);
            ir_replace(params->items[i], ir_binary_const(&b, IR_MUL, params->items[j], scale));
            steps[i] = NULL;
            stays[i] = false;
        }
    }
    edit_filter(params, 0, stays);
    edit_filter(&loop->args, 0, stays);
    edit_filter(&next->args, 0, stays);
}

static bool share_offsets(HdFunc *fn)
{
    HdValueList loops = innermost_loops(fn);
    VEC_FOR_EACH(loop, &loops)
        if (ir_arm(*loop, 0)->last->op == IR_NEXT)
            share_in(fn, *loop);
    ir_update_all_args(fn);
    return true;
}

/* ---- Unrolling ---- */

static bool unroll_tiny_loops(HdFunc *fn)
{
    HdValueList loops = innermost_loops(fn);
    bool changed = false;
    VEC_FOR_EACH(loop, &loops) {
        HdCounter c;
        if (!((*loop)->flags & IR_LIKELY) || !is_within(*loop, MAX_UNROLLED_SIZE) ||
            !counter_find(*loop, &c) || !counter_is_only_exit(&c))
            continue;
        counter_unroll(fn, &c, UNROLLED_ROUNDS);
        changed = true;
    }
    return changed && opt_build_ssa(fn);
}

void x86_tune_loops(HdFunc *fn, const HdOptOptions *options)
{
    if (!edit_contains(&fn->body, IR_LOOP))
        return;
    if (OPT_RUN(fn, options, unswitch_loops))
        opt_clean_up(fn, options);
    bool changed = OPT_RUN(fn, options, carry_offsets);
    if (changed) {
        OPT_RUN(fn, options, opt_simplify);
        OPT_RUN(fn, options, share_offsets);
    }
    if (OPT_RUN(fn, options, unroll_tiny_loops) || changed)
        opt_clean_up(fn, options);
}
