/* Scalar integers, and conditions in the flags. */
#include "target/cpu/x86/select/selector.h"

#include <assert.h>

static bool is_comparison(const HdInst *value)
{
    return value->op >= IR_EQ && value->op <= IR_FLE;
}

static HdX86Condition compare_integers(HdX86Selector *s, const HdInst *test)
{
    static const HdX86Condition conditions[][2] = {
        {X86_EQUAL, X86_EQUAL},  {X86_NOT_EQUAL, X86_NOT_EQUAL},
        {X86_LESS, X86_GREATER}, {X86_NOT_GREATER, X86_NOT_LESS},
        {X86_BELOW, X86_ABOVE},  {X86_NOT_ABOVE, X86_NOT_BELOW}};
    bool is_swapped = x86_is_immediate(ir_arg(test, 0));
    const HdInst *x = ir_arg(test, is_swapped), *y = ir_arg(test, !is_swapped);
    if (x86_is_immediate(y))
        X86_EMIT(s, X86_CMP_IMM, x86_size_of(s, x), .b = x86_operand(s, x, 0), .imm = y->number);
    else
        X86_EMIT(s, X86_CMP, x86_size_of(s, x), .a = x86_part(s, x, 0), .b = x86_operand(s, y, 0));
    return conditions[test->op - IR_EQ][is_swapped];
}

/* Equality of floats would take two flags, so it is no such comparison. */
static HdX86Condition set_flags(HdX86Selector *s, const HdInst *test)
{
    if (test->op == IR_ANY_LANE) {
        X86_EMIT(s, X86_CMP_IMM, .b = x86_reg(x86_any_bits(s, ir_arg(test, 0))));
        return X86_NOT_EQUAL;
    }
    if (test->op <= IR_ULE)
        return compare_integers(s, test);
    X86_EMIT(s, X86_FORDER, x86_size_of(s, ir_arg(test, 0)), .a = x86_part(s, ir_arg(test, 1), 0),
             .b = x86_operand(s, ir_arg(test, 0), 0));
    return test->op == IR_FLT ? X86_ABOVE : X86_NOT_BELOW;
}

static bool can_set_flags(const HdInst *test)
{
    return test->op == IR_ANY_LANE ||
           (is_comparison(test) && test->op != IR_FEQ && test->op != IR_FNE);
}

HdX86Condition x86_test(HdX86Selector *s, const HdInst *boolean)
{
    if (boolean->op == IR_XOR && ir_is_const(ir_arg(boolean, 1), true))
        return x86_negate(x86_test(s, ir_arg(boolean, 0)));
    /* Comparing again is cheaper than keeping the answer, unless that keeps the operands long. */
    if (can_set_flags(boolean) && s->values[boolean->id].loop_depth == s->loop_depth)
        return set_flags(s, boolean);
    X86_EMIT(s, X86_CMP_IMM, .b = x86_reg(x86_part(s, boolean, 0)));
    return X86_NOT_EQUAL;
}

HdX86Reg x86_select_comparison(HdX86Selector *s, const HdInst *inst)
{
    if (!can_set_flags(inst)) {
        HdX86Reg bits = X86_DEFINE(s, X86_FROM_LANE, .a = x86_compare_lanes(s, inst, 0));
        return x86_with_immediate(s, X86_AND_IMM, 0, bits, 1);
    }
    HdX86Condition condition = set_flags(s, inst);
    return x86_unary(s, X86_MOVZX, 0, X86_DEFINE(s, X86_SET, .condition = condition));
}

static HdX86Reg extremum(HdX86Selector *s, const HdInst *inst, HdX86Size size)
{
    static const HdX86Condition takes_second[] = {X86_GREATER, X86_LESS, X86_ABOVE, X86_BELOW};
    HdX86Reg x = x86_part(s, ir_arg(inst, 0), 0), y = x86_part(s, ir_arg(inst, 1), 0);
    X86_EMIT(s, X86_CMP, size, .a = x, .b = x86_reg(y));
    return X86_DEFINE(s, X86_CMOV, size, takes_second[inst->op - IR_SMIN], .a = x, .b = x86_reg(y));
}

/* Both work on rdx and rax together. */
static HdX86Reg double_width(HdX86Selector *s, const HdInst *inst, HdX86Op op, HdX86Reg result)
{
    HdX86Size size = x86_size_of(s, inst);
    uint32_t first = s->code->copies.count;
    x86_add_copy(s, X86_RAX, x86_part(s, ir_arg(inst, 0), 0));
    x86_add_copy(s, X86_RCX, x86_part(s, ir_arg(inst, 1), 0));
    x86_give(s, first, X86_SET_OF(X86_RAX) | X86_SET_OF(X86_RCX) | X86_SET_OF(X86_RDX));
    if (op == X86_IDIV)
        X86_EMIT(s, X86_EXTEND_RAX, size, .imm = 0);
    else if (op == X86_DIV)
        X86_EMIT(s, X86_MOV_IMM, .to = X86_RDX);
    X86_EMIT(s, op, size, .b = x86_reg(X86_RCX));
    return x86_take(s, result);
}

static HdX86Reg multiply_by(HdX86Selector *s, const HdInst *x, int64_t factor, HdX86Size size)
{
    HdX86Reg reg = x86_part(s, x, 0);
    if (factor > 0 && __builtin_popcountll(factor) == 1)
        return x86_with_immediate(s, X86_SHL_IMM, size, reg, __builtin_ctzll(factor));
    if (factor == 3 || factor == 5 || factor == 9)
        return X86_DEFINE(s, X86_LEA, size,
                          .b = {.base = reg, .index = reg, .shift = __builtin_ctzll(factor - 1)});
    return X86_DEFINE(s, X86_IMUL_IMM, size, .b = x86_operand(s, x, 0), .imm = factor);
}

/* The row after `op` takes an immediate. */
static HdX86Reg combine(HdX86Selector *s, const HdInst *inst, HdX86Op op, HdX86Size size)
{
    const HdInst *x = ir_arg(inst, 0), *y = ir_arg(inst, 1);
    if (x86_is_immediate(y) && op == X86_IMUL)
        return multiply_by(s, x, y->number, size);
    if (x86_is_immediate(y))
        return x86_with_immediate(s, op + 1, size, x86_part(s, x, 0), y->number);
    if (op == X86_SUB && ir_is_const(x, 0))
        return X86_DEFINE(s, X86_NEG, size, .a = x86_part(s, y, 0));
    HdX86Pair pair = x86_pair(s, inst, 0);
    return X86_DEFINE(s, op, size, .a = pair.a, .b = pair.b);
}

static HdX86Reg shift(HdX86Selector *s, const HdInst *inst, HdX86Op op, HdX86Size size)
{
    const HdInst *x = ir_arg(inst, 0), *count = ir_arg(inst, 1);
    if (count->op == IR_CONST)
        return x86_with_immediate(s, op + 1, size, x86_part(s, x, 0), count->number & 63);
    return X86_DEFINE(s, op, size, .a = x86_part(s, count, 0), .b = x86_operand(s, x, 0));
}

static HdX86Reg choose(HdX86Selector *s, const HdInst *inst, HdX86Size size)
{
    HdX86Reg if_true = x86_part(s, ir_arg(inst, 1), 0), if_false = x86_part(s, ir_arg(inst, 2), 0);
    HdX86Condition condition = x86_test(s, ir_arg(inst, 0));
    return X86_DEFINE(s, X86_CMOV, size, condition, .a = if_false, .b = x86_reg(if_true));
}

HdX86Reg x86_select_integer(HdX86Selector *s, const HdInst *inst)
{
    HdX86Size size = x86_size_of(s, inst);
    switch (inst->op) {
    case IR_PTRADD: return X86_DEFINE(s, X86_LEA, size, .b = x86_address_of_sum(s, inst));
    case IR_ADD: return combine(s, inst, X86_ADD, size);
    case IR_SUB: return combine(s, inst, X86_SUB, size);
    case IR_MUL: return combine(s, inst, X86_IMUL, size);
    case IR_AND: return combine(s, inst, X86_AND, size);
    case IR_OR: return combine(s, inst, X86_OR, size);
    case IR_XOR: return combine(s, inst, X86_XOR, size);
    case IR_SHL: return shift(s, inst, X86_SHL, size);
    case IR_LSHR: return shift(s, inst, X86_SHR, size);
    case IR_ASHR: return shift(s, inst, X86_SAR, size);
    case IR_SDIV: return double_width(s, inst, X86_IDIV, X86_RAX);
    case IR_UDIV: return double_width(s, inst, X86_DIV, X86_RAX);
    case IR_SREM: return double_width(s, inst, X86_IDIV, X86_RDX);
    case IR_UREM: return double_width(s, inst, X86_DIV, X86_RDX);
    case IR_MUL_HIGH: return double_width(s, inst, X86_MUL_WIDE, X86_RDX);
    case IR_SMUL_HIGH: return double_width(s, inst, X86_IMUL_WIDE, X86_RDX);
    case IR_CLZ: return x86_unary(s, X86_LZCNT, size, x86_part(s, ir_arg(inst, 0), 0));
    case IR_CTZ: return x86_unary(s, X86_TZCNT, size, x86_part(s, ir_arg(inst, 0), 0));
    case IR_POPCOUNT: return x86_unary(s, X86_POPCNT, size, x86_part(s, ir_arg(inst, 0), 0));
    case IR_SELECT: return choose(s, inst, size);
    default: assert(inst->op >= IR_SMIN && inst->op <= IR_UMAX); return extremum(s, inst, size);
    }
}
