#include "opt/edit.h"

#include "opt/passes.h"

HdCloner edit_cloner(HdFunc *fn)
{
    return (HdCloner){.fn = fn, .scratch = opt_scratch(fn)};
}

void edit_map(HdCloner *cloner, HdValue original, HdValue copy)
{
    map_put_pointer(cloner->scratch, &cloner->copies, original, copy);
}

HdValue edit_mapped(HdCloner *cloner, HdValue original)
{
    original = ir_resolve(original);
    switch (original->op) {
    case IR_CONST: return ir_const(cloner->fn, original->type, original->number);
    case IR_UNDEF: return ir_undef(cloner->fn, original->type);
    case IR_GLOBAL:
    case IR_FUNC: return ir_address_of(cloner->fn, original->symbol);
    default: break;
    }
    HdValue copy = map_get_pointer(&cloner->copies, original);
    return copy ? copy : original;
}

HdInst *edit_copy(HdBuilder *b, const HdInst *inst)
{
    HdInst *copy = ir_new_inst(b->fn, inst->op, inst->type);
    ir_insert(b->block, b->before, copy);
    copy->flags = inst->flags;
    copy->memory = inst->memory;
    copy->align = inst->align;
    copy->number = inst->number;
    copy->loc = inst->loc;
    copy->origin = inst->origin;
    VEC_FOR_EACH(arg, &inst->args)
        ir_add_arg(b->fn, copy, *arg);
    return copy;
}

HdInst *edit_clone(HdCloner *cloner, HdBuilder *b, const HdInst *inst)
{
    HdInst *copy = edit_copy(b, inst);
    VEC_FOR_EACH(arg, &copy->args)
        *arg = edit_mapped(cloner, *arg);
    if (inst->op == IR_BREAK)
        copy->target = edit_mapped(cloner, inst->target);
    edit_map(cloner, (HdValue)inst, copy);
    if (!inst->construct)
        return copy;

    VEC_FOR_EACH(param, &inst->construct->params)
        edit_map(cloner, *param, ir_add_param(b->fn, copy, (*param)->type));
    VEC_FOR_EACH(result, &inst->construct->results)
        edit_map(cloner, *result, ir_add_result(b->fn, copy, (*result)->type));
    for (uint32_t i = 0; i < ir_arm_count(inst); i++) {
        HdBuilder arm = ir_builder_in(b, copy, i);
        IR_FOR_EACH_INST(inner, ir_arm(inst, i))
            edit_clone(cloner, &arm, inner);
    }
    return copy;
}

void edit_move(HdBuilder *to, HdInst *inst)
{
    ir_remove(inst);
    ir_insert(to->block, to->before, inst);
}

void edit_move_range(HdBuilder *to, HdInst *first, const HdInst *end)
{
    while (first != end) {
        HdInst *next = first->next;
        edit_move(to, first);
        first = next;
    }
}

void edit_into_block(HdInst *construct, uint32_t arm)
{
    if (arm == 1) {
        HdBuilder first = {.block = ir_arm(construct, 0)};
        first.block->first = first.block->last = NULL;
        edit_move_range(&first, ir_arm(construct, 1)->first, NULL);
    }
    ir_arm(construct, 1)->first = ir_arm(construct, 1)->last = NULL;
    construct->op = IR_BLOCK;
    construct->flags = 0;
    construct->number = 0;
    construct->args.count = construct->construct->params.count = 0;
}

HdInst *edit_wrap_arm(HdFunc *fn, HdInst *construct, HdOp op)
{
    HdBlock *arm = ir_arm(construct, 0);
    HdBuilder b = {fn, arm, arm->last, construct->loc};
    HdInst *wrapper = ir_nullary(&b, op, IR_VOID);
    HdBuilder inside = ir_builder_in(&b, wrapper, 0);
    edit_move_range(&inside, arm->first, wrapper);
    ir_break(&inside, wrapper);
    return wrapper;
}

void edit_filter(HdValueList *list, uint32_t first, const bool *keep)
{
    uint32_t kept = first;
    for (uint32_t i = first; i < list->count; i++)
        if (keep[i - first])
            list->items[kept++] = list->items[i];
    list->count = kept;
}

HdValue edit_widen(HdBuilder *b, HdValue value)
{
    return value->type == IR_I32 ? ir_convert(b, IR_SEXT, IR_I64, value) : value;
}

HdValue edit_variable(HdBuilder *b, HdIrType type)
{
    return ir_nullary(b, IR_VARIABLE, type);
}

HdValue edit_variable_of(HdBuilder *b, HdValue initial)
{
    HdValue variable = edit_variable(b, initial->type);
    edit_set(b, variable, initial);
    return variable;
}

HdValue edit_get(HdBuilder *b, HdValue variable)
{
    return ir_unary(b, IR_GET, variable);
}

void edit_set(HdBuilder *b, HdValue variable, HdValue value)
{
    ir_build(b, IR_SET, IR_VOID, variable, value, NULL);
}

uint32_t edit_size(const HdBlock *block, uint32_t limit)
{
    uint32_t size = 0;
    IR_WALK(inst, block)
        if (++size > limit)
            break;
    return size;
}

uint32_t *edit_count_uses(HdFunc *fn, const HdBlock *block)
{
    uint32_t *counts = OPT_TABLE(fn, uint32_t);
    IR_WALK(inst, block)
        VEC_FOR_EACH(arg, &inst->args)
            counts[(*arg)->id]++;
    return counts;
}

bool edit_contains(const HdBlock *block, HdOp op)
{
    IR_WALK(inst, block)
        if (inst->op == op)
            return true;
    return false;
}

bool edit_jumps_out(const HdInst *construct)
{
    IR_FOR_EACH_ARM(arm, construct) {
        IR_WALK(inst, arm) {
            if (inst->op == IR_RETURN || inst->op == IR_UNREACHABLE)
                return true;
            if (inst->op == IR_BREAK && inst->target != construct &&
                !ir_is_inside(inst->target, construct))
                return true;
        }
    }
    return false;
}

HdInst *edit_enclosing_fork(const HdInst *inst)
{
    HdInst *parent = ir_parent(inst);
    while (parent && !ir_has(parent, OP_FORKS))
        parent = ir_parent(parent);
    return parent;
}

bool edit_is_speculatable(const HdInst *inst)
{
    if (!ir_has(inst, OP_MAY_TRAP))
        return ir_has(inst, OP_PURE);
    /* A divisor's range may rest on a nowrap flag, which only holds where the source divides. */
    HdValue divisor = ir_resolve(ir_arg(inst, 1));
    if (divisor->op == IR_UMAX)
        return ir_is_const(ir_arg(divisor, 1), 1) && (inst->op == IR_UDIV || inst->op == IR_UREM);
    return divisor->op == IR_CONST && divisor->number != 0 && divisor->number != -1;
}

bool edit_is_cold(const HdBlock *arm)
{
    const HdInst *branch = arm->owner;
    if (!branch || branch->op != IR_IF)
        return false;
    return arm->last->op == IR_UNREACHABLE ||
           (branch->flags & (arm == ir_arm(branch, 0) ? IR_UNLIKELY : IR_LIKELY));
}
