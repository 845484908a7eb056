/* The numbering of a function's values. */
#include "ir/ir.h"

static void note_values(HdValue *by_id, const HdValueList *values)
{
    VEC_FOR_EACH(value, values)
        by_id[(*value)->id] = *value;
}

void ir_renumber(HdFunc *fn, HdArena *scratch)
{
    HdValue *by_id = ARENA_ARRAY(scratch, HdValue, fn->value_count);
    note_values(by_id, &fn->params);
    for (uint32_t i = 0; i < fn->constants.capacity; i++)
        if (fn->constants.slots[i])
            by_id[fn->constants.slots[i]->id] = fn->constants.slots[i];
    IR_WALK(inst, &fn->body) {
        by_id[inst->id] = inst;
        if (inst->construct) {
            note_values(by_id, &inst->construct->params);
            note_values(by_id, &inst->construct->results);
        }
    }
    uint32_t count = 0;
    for (uint32_t id = 0; id < fn->value_count; id++)
        if (by_id[id])
            by_id[id]->id = count++;
    fn->value_count = count;
}

/* ---- One construct at a time ---- */

/* A step of 1 gives a new id, and a step of 0 the shared one. */
static void number_value(HdFunc *fn, HdValue value, uint32_t step)
{
    value->id = step * fn->value_count;
    fn->value_count += step;
}

static void number_block(HdFunc *fn, const HdBlock *block, uint32_t step)
{
    IR_WALK(inst, block) {
        ir_update_args(inst);
        number_value(fn, inst, step);
        if (!inst->construct)
            continue;
        VEC_FOR_EACH(param, &inst->construct->params)
            number_value(fn, *param, step);
        VEC_FOR_EACH(result, &inst->construct->results)
            number_value(fn, *result, step);
    }
}

static void number_function(HdFunc *fn, uint32_t step)
{
    fn->value_count = 0;
    fn->has_focus = step == 0;
    VEC_FOR_EACH(param, &fn->params)
        number_value(fn, *param, step);
    for (uint32_t i = 0; i < fn->constants.capacity; i++)
        if (fn->constants.slots[i])
            number_value(fn, fn->constants.slots[i], step);
    number_block(fn, &fn->body, step);
}

void ir_focus_on_each(HdFunc *fn, const HdValueList *constructs, HdFocusedWork *work, void *context)
{
    number_function(fn, 0);
    VEC_FOR_EACH(construct, constructs) {
        fn->value_count = 1;
        number_block(fn, ir_arm(*construct, 0), 1);
        work(context, ir_arm(*construct, 0));
        number_block(fn, ir_arm(*construct, 0), 0);
    }
    number_function(fn, 1);
}
