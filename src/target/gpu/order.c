/* Source code often computes many values and only then uses them. Here each is computed just before
 * its first use instead, unless it frees a register where it stands. The new order is kept if it
 * needs fewer registers. Nothing leaves its block. */
#include "target/gpu/tune.h"

/* Up to this many, a thread has room to spare on every GPU. */
enum { HARMLESS_PRESSURE = 20 };

typedef struct {
    HdFunc *fn;
    HdPressure pressure;
    bool *is_waiting; /* by id */
} HdOrderer;

static bool frees_a_register(const HdOrderer *o, const HdInst *inst)
{
    const HdLiveness *liveness = &o->pressure.liveness;
    VEC_FOR_EACH(arg, &inst->args)
        if (o->pressure.widths[(*arg)->id] && !o->is_waiting[(*arg)->id] &&
            liveness->spans[(*arg)->id].last == liveness->positions[inst->id])
            return true;
    return false;
}

static void compute_operands(HdOrderer *o, HdInst *user)
{
    VEC_FOR_EACH(arg, &user->args) {
        if (!o->is_waiting[(*arg)->id])
            continue;
        o->is_waiting[(*arg)->id] = false;
        HdInst *place = user;
        while (place->block != (*arg)->block)
            place = ir_parent(place);
        HdBuilder b = ir_builder_before(o->fn, place);
        edit_move(&b, *arg);
        compute_operands(o, *arg);
    }
}

static void restore(HdFunc *fn, const HdValueList *order)
{
    VEC_FOR_EACH(inst, order) {
        HdBuilder end = ir_builder_at_end(fn, (*inst)->block, (*inst)->loc);
        edit_move(&end, *inst);
    }
}

bool gpu_order_by_need(HdFunc *fn)
{
    HdOrderer o = {fn, gpu_measure_pressure(fn), OPT_TABLE(fn, bool)};
    if (o.pressure.peak <= HARMLESS_PRESSURE)
        return false;
    HdValueList order = {0};
    IR_WALK(inst, &fn->body)
        VEC_PUSH(opt_scratch(fn), &order, inst);
    VEC_FOR_EACH(it, &order) {
        HdInst *inst = *it;
        if (ir_has(inst, OP_PURE) && inst->op != IR_ELEMENT && !frees_a_register(&o, inst))
            o.is_waiting[inst->id] = true;
        else
            compute_operands(&o, inst);
    }
    if (gpu_measure_pressure(fn).peak < o.pressure.peak)
        return true;
    restore(fn, &order);
    return false;
}
