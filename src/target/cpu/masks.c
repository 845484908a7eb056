/* Choose the lane size of each vector of booleans.
 *
 * A comparison gives, and a blend takes, a mask with lanes the size of its data, and converting one
 * costs shuffles. Masks that meet in logic or in control flow form a web with one size: the one
 * that its comparisons and uses ask for most often, counting those in inner loops for more. */
#include "target/cpu/masks.h"

#include "opt/edit.h"
#include "opt/passes.h"

typedef struct {
    uint32_t *leader;
    double *wish; /* by leader: positive for 8 bytes */
} HdWebs;

static bool is_mask(const HdInst *value)
{
    return ir_scalar_of(value->type) == IR_BOOL && ir_lanes_of(value->type) &&
           value->op != IR_CONST && value->op != IR_UNDEF;
}

static uint32_t find(HdWebs *w, uint32_t id)
{
    while (w->leader[id] != id)
        id = w->leader[id] = w->leader[w->leader[id]];
    return id;
}

static void unite(HdWebs *w, const HdInst *a, const HdInst *b)
{
    if (!is_mask(a) || !is_mask(b))
        return;
    uint32_t x = find(w, a->id), y = find(w, b->id);
    w->wish[x] += x == y ? 0 : w->wish[y];
    w->leader[y] = x;
}

static void wish_for(HdWebs *w, const HdInst *mask, HdIrType data, double weight)
{
    if (is_mask(mask))
        w->wish[find(w, mask->id)] += ir_type_size(data) == 8 ? weight : -weight;
}

static void visit_inst(HdWebs *w, const HdInst *inst, double weight)
{
    for (uint32_t i = 0; i < inst->args.count; i++) {
        const HdInst *arg = ir_arg(inst, i);
        if (inst->op == IR_BREAK)
            unite(w, inst->target->construct->results.items[i], arg);
        else if (inst->op == IR_LOOP || inst->op == IR_NEXT)
            unite(w, (inst->op == IR_LOOP ? inst : ir_parent(inst))->construct->params.items[i],
                  arg);
        else if (ir_op_info[inst->op].result == SLOT_BOOL)
            wish_for(w, inst, arg->type, weight / 2);
        else if (is_mask(inst))
            unite(w, inst, arg);
        else if (inst->op != IR_ANY_LANE && inst->op != IR_MASK_BITS)
            wish_for(w, arg, inst->type == IR_VOID ? VEC_LAST(&inst->args)->type : inst->type,
                     weight);
    }
}

static void visit_block(HdWebs *w, const HdBlock *block, double weight)
{
    IR_FOR_EACH_INST(inst, block) {
        visit_inst(w, inst, weight);
        IR_FOR_EACH_ARM(arm, inst)
            visit_block(w, arm,
                        inst->op == IR_LOOP ? 8 * weight
                        : edit_is_cold(arm) ? weight / 64
                                            : weight);
    }
}

uint8_t *cpu_choose_mask_sizes(HdFunc *fn)
{
    HdWebs w = {OPT_TABLE(fn, uint32_t), OPT_TABLE(fn, double)};
    for (uint32_t id = 0; id < fn->value_count; id++)
        w.leader[id] = id;
    visit_block(&w, &fn->body, 1);

    uint8_t *sizes = OPT_TABLE(fn, uint8_t);
    for (uint32_t id = 0; id < fn->value_count; id++)
        sizes[id] = w.wish[find(&w, id)] > 0 ? 8 : 4;
    return sizes;
}
