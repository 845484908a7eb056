/* Which instructions are printed as part of their users: the multiplication of a multiply-add, the
 * extensions of a widening one, a constant offset, and the negation of a predicate. */
#include "opt/alias.h"
#include "target/ptx/printer.h"

static bool is_extension(const HdInst *value, HdOp op)
{
    return value->op == op && value->type == IR_I64 && ir_arg(value, 0)->type == IR_I32;
}

static bool narrows_by(const HdInst *value, HdOp op)
{
    if (value->op != IR_CONST)
        return is_extension(value, op);
    return value->number ==
           (op == IR_SEXT ? (int64_t)(int32_t)value->number : (int64_t)(uint32_t)value->number);
}

static const HdInst *unextended(const HdInst *value)
{
    return value->op == IR_CONST ? value : ir_arg(value, 0);
}

static HdPtxSum product_of(const HdInst *mul)
{
    const HdInst *x = ir_arg(mul, 0), *y = ir_arg(mul, 1);
    if ((is_extension(x, IR_SEXT) || is_extension(x, IR_ZEXT)) && narrows_by(y, x->op))
        return (HdPtxSum){unextended(x), unextended(y), NULL,
                          x->op == IR_SEXT ? "wide.s32" : "wide.u32"};
    return (HdPtxSum){x, y, NULL, mul->type == IR_I32 ? "lo.s32" : "lo.s64"};
}

/* One that has left a loop stays outside. */
static bool can_fuse(const HdPtxPrinter *p, const HdInst *mul, const HdInst *user)
{
    return mul->op == IR_MUL && mul->block == user->block && p->use_counts[mul->id] == 1;
}

HdPtxSum ptx_sum_of(const HdPtxPrinter *p, const HdInst *inst)
{
    if (inst->op == IR_MUL)
        return product_of(inst);
    const HdInst *x = ir_arg(inst, 0), *y = ir_arg(inst, 1);
    if (ptx_is_short_pointer(p, inst) && y->op == IR_SEXT) {
        bool is_alone = p->use_counts[y->id] == 1;
        y = ir_arg(y, 0);
        if (!is_alone)
            return (HdPtxSum){y, NULL, x, NULL};
    } else if (ptx_is_short_pointer(p, inst)) {
        return (HdPtxSum){y, NULL, x, NULL};
    }
    if (inst->op == IR_ADD && can_fuse(p, x, inst)) {
        x = y;
        y = ir_arg(inst, 0);
    }
    HdPtxSum sum = can_fuse(p, y, inst) ? product_of(y) : (HdPtxSum){.x = y};
    sum.addend = x;
    return sum;
}

const HdInst *ptx_predicate_of(const HdInst *condition, bool *is_negated)
{
    *is_negated = condition->op == IR_XOR && ir_is_const(ir_arg(condition, 1), true);
    return *is_negated ? ir_arg(condition, 0) : condition;
}

HdAddress ptx_split_address(const HdInst *pointer)
{
    HdAddress split = alias_split((HdValue)pointer);
    return split.offset == (int32_t)split.offset ? split : (HdAddress){(HdValue)pointer, 0};
}

/* ---- What is left to print ---- */

static void need(HdPtxPrinter *p, const HdInst *value)
{
    if (value && value->op >= IR_PARAM)
        p->is_needed[value->id] = true;
}

static void fold_down_to(HdPtxPrinter *p, const HdInst *value, const HdPtxSum *sum)
{
    if (value == sum->x || value == sum->y || value == sum->addend || !value->block)
        return;
    p->is_folded[value->id] = true;
    VEC_FOR_EACH(arg, &value->args)
        fold_down_to(p, *arg, sum);
}

static void need_operands(HdPtxPrinter *p, const HdInst *inst)
{
    if (ptx_is_sum(inst)) {
        HdPtxSum sum = ptx_sum_of(p, inst);
        need(p, sum.x);
        need(p, sum.y);
        need(p, sum.addend);
        VEC_FOR_EACH(arg, &inst->args)
            fold_down_to(p, *arg, &sum);
        return;
    }
    for (uint32_t i = 0; i < inst->args.count; i++) {
        const HdInst *value = ir_arg(inst, i), *operand = value;
        if (i == 0 && inst->memory)
            operand = ptx_split_address(value).base;
        else if (inst->op == IR_IF)
            operand = ptx_predicate_of(value, &(bool){false});
        need(p, operand);
        for (; value != operand; value = ir_arg(value, 0))
            p->is_folded[value->id] = true;
    }
}

static void select_in(HdPtxPrinter *p, const HdBlock *block)
{
    IR_FOR_EACH_INST_REVERSE(inst, block) {
        IR_FOR_EACH_ARM(arm, inst)
            select_in(p, arm);
        p->is_needed[inst->id] |= !ir_has(inst, OP_PURE) || inst->op == IR_ELEMENT;
        if (p->is_needed[inst->id])
            need_operands(p, inst);
    }
}

void ptx_select(HdPtxPrinter *p)
{
    p->is_needed = ARENA_ARRAY(p->arena, bool, p->fn->value_count);
    p->is_folded = ARENA_ARRAY(p->arena, bool, p->fn->value_count);
    select_in(p, &p->fn->body);
}
