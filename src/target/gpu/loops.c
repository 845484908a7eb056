/* Inner loops that mostly load. A thread stalls at the first use of a load, so such a loop runs
 * faster if several rounds issue theirs together. */
#include "opt/counter.h"
#include "opt/range.h"
#include "opt/trip_count.h"
#include "target/gpu/tune.h"

enum { TINY_BODY = 24, MAX_UNROLLED_BODY = 80 };

/* The registers that one round loads; 0 if it is not worth unrolling. */
static uint32_t loaded_in_a_round(const HdCounter *c)
{
    const HdBlock *body = ir_arm(c->loop, 0);
    uint32_t registers = 0, size = 0;
    IR_WALK(inst, body) {
        /* With a step that is not constant it shares out iterations, and mostly runs once. */
        bool is_obstacle = inst->op == IR_STORE ? c->step->op != IR_CONST
                                                : ir_has(inst, OP_WRITES | OP_CONVERGENT);
        if (is_obstacle || edit_is_loop(inst) || ++size > MAX_UNROLLED_BODY)
            return 0;
        registers += inst->op == IR_LOAD ? ir_type_size(inst->type) / sizeof(uint32_t) : 0;
    }
    return counter_is_only_exit(c) ? registers : 0;
}

static uint64_t most_rounds(const HdCounter *c)
{
    HdRange first = range_of(ir_arg(c->loop, c->index)), end = range_of(c->end),
            step = range_of(c->step);
    if (first.low < 0 || end.low < 0 || end.high <= first.low || step.low <= 0)
        return UINT64_MAX;
    return (uint64_t)((end.high - first.low - 1) / step.low) + 1;
}

bool gpu_unroll_loading_loops(HdFunc *fn, uint32_t budget)
{
    VEC(HdCounter) loops = {0};
    IR_WALK(inst, &fn->body) {
        HdCounter c;
        if (inst->op == IR_LOOP && inst->number <= 0 && counter_find(inst, &c) &&
            loaded_in_a_round(&c))
            VEC_PUSH(opt_scratch(fn), &loops, c);
    }
    if (!loops.count)
        return false;
    HdPressure pressure = gpu_measure_pressure(fn);
    bool changed = false;
    VEC_FOR_EACH(c, &loops) {
        uint32_t live = gpu_pressure_in(&pressure, pressure.liveness.spans[c->loop->id]);
        bool is_tiny =
            c->step->op == IR_CONST && edit_size(ir_arm(c->loop, 0), TINY_BODY) <= TINY_BODY;
        uint32_t rounds = is_tiny ? 8 : 4, loaded = loaded_in_a_round(c);
        while (rounds > 1 && (live + (rounds - 1) * loaded > budget || rounds >= most_rounds(c)))
            rounds /= 2;
        if (rounds > 1)
            counter_unroll(fn, c, (int)rounds);
        changed |= rounds > 1;
    }
    if (changed)
        opt_build_ssa(fn);
    return changed;
}

/* ---- Nests ---- */

static bool starts_from(const HdInst *inner, const HdInst *outer)
{
    VEC_FOR_EACH(arg, &inner->args) {
        const HdInst *first = (*arg)->args.count == 2 ? ir_arg(*arg, 0) : *arg;
        if (first->op == IR_PARAM && first->owner == outer && first->type == IR_I32)
            return true;
    }
    return false;
}

/* As in a sorting network, the inner loop's count is constant once the outer one is unrolled. */
bool gpu_mark_short_nests(HdFunc *fn)
{
    enum { MAX_OUTER_ROUNDS = 12, MAX_NEST_SIZE = 64 };
    if (!fn->may_hold[IR_LOOP])
        return false;
    bool changed = false;
    IR_WALK(inner, &fn->body) {
        HdInst *outer = inner->op == IR_LOOP && !inner->number ? ir_parent(inner) : NULL;
        while (outer && outer->op != IR_LOOP)
            outer = ir_parent(outer);
        if (!outer || outer->number || !starts_from(inner, outer) ||
            edit_size(ir_arm(outer, 0), MAX_NEST_SIZE) > MAX_NEST_SIZE ||
            ir_arm(outer, 0)->last->op != IR_NEXT || !trip_count_of(fn, outer, MAX_OUTER_ROUNDS))
            continue;
        outer->number = IR_UNROLL_FULLY;
        changed = true;
    }
    return changed;
}
