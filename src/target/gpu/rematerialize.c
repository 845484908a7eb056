/* Over the budget, values that are only kept across the fullest place are computed again after it.
 * That takes back what hoisting has done, as far as is needed. */
#include "target/gpu/tune.h"

enum { MAX_RECOMPUTED = 3 };
/* ptxas hoists such values again, and under a limit it spills all but a few of them. */
enum { MAX_EXCESS = 2 };

typedef struct {
    HdFunc *fn;
    HdPressure pressure;
    uint32_t fullest, old_value_count;
    bool *is_chosen;
} HdRematerializer;

static bool is_live_across(const HdRematerializer *r, const HdInst *value)
{
    HdSpan span = r->pressure.liveness.spans[value->id];
    return span.first < r->fullest && span.last > r->fullest;
}

/* Whether it can be used anywhere after its definition without taking a register for that. */
static bool costs_nothing(const HdRematerializer *r, const HdInst *value, const HdInst *user)
{
    const HdSpan *spans = r->pressure.liveness.spans;
    return value->op < IR_PARAM ||
           (!r->pressure.widths[value->id] && !value->args.count && value->type != IR_BOOL) ||
           (spans[value->id].last >= spans[user->id].last && !r->is_chosen[value->id]);
}

static uint32_t size_to_recompute(const HdRematerializer *r, const HdInst *inst, const HdInst *user)
{
    bool is_cheap = edit_is_speculatable(inst) && inst->op != IR_ELEMENT && inst->op < IR_FORM &&
                    !ir_type_in(inst->type, TYS_FLOAT);
    uint32_t size = is_cheap ? r->pressure.widths[inst->id] > 0 : MAX_RECOMPUTED + 1;
    for (uint32_t i = 0; i < inst->args.count && size <= MAX_RECOMPUTED; i++)
        if (!costs_nothing(r, ir_arg(inst, i), user))
            size += size_to_recompute(r, ir_arg(inst, i), user);
    return size;
}

static HdValue recompute(const HdRematerializer *r, HdBuilder *b, const HdInst *inst,
                         const HdInst *user)
{
    HdValue operands[3];
    for (uint32_t i = 0; i < inst->args.count; i++)
        operands[i] =
            ir_arg(inst, i)->id >= r->old_value_count || costs_nothing(r, ir_arg(inst, i), user)
                ? ir_arg(inst, i)
                : recompute(r, b, ir_arg(inst, i), user);
    HdInst *copy = edit_copy(b, inst);
    for (uint32_t i = 0; i < inst->args.count; i++)
        copy->args.items[i] = operands[i];
    return copy;
}

bool gpu_rematerialize(HdFunc *fn, const HdPressure *pressure, uint32_t budget)
{
    HdRematerializer r = {fn, *pressure, 0, fn->value_count, OPT_TABLE(fn, bool)};
    if (r.pressure.peak <= budget || r.pressure.peak > budget + MAX_EXCESS)
        return false;
    while (r.pressure.by_place[r.fullest] < r.pressure.peak)
        r.fullest++;
    int64_t excess = r.pressure.peak - budget;
    IR_WALK(inst, &fn->body) {
        if (excess > 0 && r.pressure.widths[inst->id] && is_live_across(&r, inst) &&
            size_to_recompute(&r, inst, inst) <= MAX_RECOMPUTED) {
            r.is_chosen[inst->id] = true;
            excess -= r.pressure.widths[inst->id];
        }
        /* An extension or a constant offset keeps its operand live. */
        if (!r.pressure.widths[inst->id] && inst->args.count && edit_is_speculatable(inst) &&
            inst->type != IR_BOOL && r.is_chosen[ir_arg(inst, 0)->id])
            r.is_chosen[inst->id] = true;
    }
    /* Short of the step, it would only add instructions. */
    if (excess > 0)
        return false;
    IR_WALK(inst, &fn->body) {
        HdBuilder b = ir_builder_before(fn, inst);
        if (inst->op == IR_ELEMENT || inst->op == IR_OUTPUT || r.is_chosen[inst->id])
            continue;
        VEC_FOR_EACH(arg, &inst->args)
            if ((*arg)->id < r.old_value_count && r.is_chosen[(*arg)->id])
                *arg = recompute(&r, &b, *arg, *arg);
    }
    return true;
}
