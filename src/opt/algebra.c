/* Algebraic identities, and the canonical forms that other passes rely on.
 *
 * A constant operand goes to the right. In 64-bit arithmetic a constant term moves outwards, so
 * that an address ends in its constant offset: neighbouring accesses then share a base, which is
 * how alias analysis tells them apart. Floating-point rules keep every result bit for bit. */
#include "opt/alias.h"
#include "opt/fold.h"
#include "opt/range.h"

#include <math.h>

static bool is_const(const HdInst *value)
{
    return value->op == IR_CONST;
}

static bool has_const_operand(const HdInst *value, HdOp op)
{
    return value->op == op && is_const(ir_arg(value, 1));
}

static bool is_not(const HdInst *value)
{
    return value->op == IR_XOR && ir_scalar_of(value->type) == IR_BOOL &&
           ir_is_const(ir_arg(value, 1), 1);
}

static bool is_widened_bool(const HdInst *value)
{
    return value->op == IR_ZEXT && ir_scalar_of(ir_arg(value, 0)->type) == IR_BOOL;
}

static bool is_power_of_two(const HdInst *value)
{
    return is_const(value) && value->number > 0 && (value->number & (value->number - 1)) == 0;
}

static HdValue number(HdBuilder *b, const HdInst *like, int64_t value)
{
    return ir_const(b->fn, like->type, value);
}

static HdValue with_flags(HdValue value, uint16_t flags)
{
    value->flags = flags;
    return value;
}

/* (x op c1) op c2, for an associative op. */
static HdValue merge_constants(HdBuilder *b, HdInst *inst, HdValue x, HdValue y)
{
    if (!is_const(y) || !has_const_operand(x, inst->op))
        return NULL;
    HdValue first = ir_arg(x, 1);
    HdValue merged = fold_constants(b->fn, inst, (HdValue[]){first, y});
    __int128 exact = inst->op == IR_ADD ? (__int128)first->number + y->number
                                        : (__int128)first->number * y->number;
    uint16_t flags = exact == merged->number ? inst->flags & x->flags : 0;
    return with_flags(ir_binary(b, inst->op, ir_arg(x, 0), merged), flags);
}

static HdValue fold_add(HdBuilder *b, HdInst *inst, HdValue x, HdValue y)
{
    if (ir_is_const(y, 0))
        return x;
    /* Merged with a sum that may wrap, the constant could no longer become an address's offset. */
    if (is_const(y) && inst->type == IR_I32 && (inst->flags & ~x->flags & IR_NO_WRAP))
        return NULL;
    if (is_const(y))
        return merge_constants(b, inst, x, y);
    if (x->op == IR_SUB && ir_arg(x, 1) == y)
        return ir_arg(x, 0);
    if (y->op == IR_SUB && ir_arg(y, 1) == x)
        return ir_arg(y, 0);
    if (inst->type == IR_I64 && has_const_operand(x, IR_ADD))
        return ir_binary(b, IR_ADD, ir_binary(b, IR_ADD, ir_arg(x, 0), y), ir_arg(x, 1));
    if (inst->type == IR_I64 && has_const_operand(y, IR_ADD))
        return ir_binary(b, IR_ADD, ir_binary(b, IR_ADD, x, ir_arg(y, 0)), ir_arg(y, 1));
    return NULL;
}

static HdValue fold_sub(HdBuilder *b, HdInst *inst, HdValue x, HdValue y)
{
    if (x == y)
        return number(b, inst, 0);
    if (is_const(y)) {
        HdValue negated = number(b, y, (int64_t)(0 - (uint64_t)y->number));
        return with_flags(ir_binary(b, IR_ADD, x, negated), negated == y ? 0 : inst->flags);
    }
    if (x->op == IR_ADD && (ir_arg(x, 0) == y || ir_arg(x, 1) == y))
        return ir_arg(x, ir_arg(x, 0) == y);
    return NULL;
}

static HdValue fold_mul(HdBuilder *b, HdInst *inst, HdValue x, HdValue y)
{
    if (ir_is_const(y, 0))
        return y;
    if (ir_is_const(y, 1))
        return x;
    if (inst->type == IR_I64 && is_const(y) && has_const_operand(x, IR_ADD))
        return ir_binary(b, IR_ADD, ir_binary(b, IR_MUL, ir_arg(x, 0), y),
                         ir_binary(b, IR_MUL, ir_arg(x, 1), y));
    return merge_constants(b, inst, x, y);
}

static HdValue fold_division(HdBuilder *b, HdInst *inst, HdValue x, HdValue y)
{
    bool is_quotient = inst->op == IR_SDIV || inst->op == IR_UDIV;
    if (ir_is_const(y, 1))
        return is_quotient ? x : number(b, inst, 0);
    bool is_unsigned = inst->op == IR_UDIV || inst->op == IR_UREM;
    if (!is_power_of_two(y) || !(is_unsigned || range_is_natural(x)))
        return NULL;
    return is_quotient ? ir_binary_const(b, IR_LSHR, x, __builtin_ctzl((uint64_t)y->number))
                       : ir_binary_const(b, IR_AND, x, y->number - 1);
}

static HdValue invert_comparison(HdBuilder *b, const HdInst *comparison)
{
    static const struct {
        HdOp op, inverse;
    } pairs[] = {{IR_EQ, IR_NE},   {IR_NE, IR_EQ},   {IR_FEQ, IR_FNE}, {IR_FNE, IR_FEQ},
                 {IR_SLT, IR_SLE}, {IR_SLE, IR_SLT}, {IR_ULT, IR_ULE}, {IR_ULE, IR_ULT}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (comparison->op == pairs[i].op)
            return ir_binary(b, pairs[i].inverse, ir_arg(comparison, 1), ir_arg(comparison, 0));
    return NULL;
}

static HdValue fold_logic(HdBuilder *b, HdInst *inst, HdValue x, HdValue y)
{
    HdValue zero = number(b, inst, 0), ones = number(b, inst, -1);
    if (x == y)
        return inst->op == IR_XOR ? zero : x;
    if (y == zero)
        return inst->op == IR_AND ? zero : x;
    if (y == ones && inst->op != IR_XOR)
        return inst->op == IR_AND ? x : ones;
    if (inst->op == IR_AND && is_const(y) && y->number > 0 &&
        (y->number & (int64_t)((uint64_t)y->number + 1)) == 0 && range_is_within(x, 0, y->number))
        return x;
    if (is_widened_bool(x) && is_widened_bool(y))
        return ir_convert(b, IR_ZEXT, inst->type,
                          ir_binary(b, inst->op, ir_arg(x, 0), ir_arg(y, 0)));
    /* A vector unit has only some comparisons, so there the negation is cheaper left alone. */
    HdValue inverse = is_not(inst) && inst->type == IR_BOOL ? invert_comparison(b, x) : NULL;
    return inverse ? inverse : merge_constants(b, inst, x, y);
}

static HdValue fold_shift(HdBuilder *b, HdInst *inst, HdValue x, HdValue y)
{
    if (ir_is_const(y, 0) || ir_is_const(x, 0))
        return x;
    if (inst->op != IR_ASHR)
        return NULL;
    if (is_const(y) && y->number > 0 && y->number < 8 * (int64_t)ir_type_size(x->type) &&
        x->op == IR_SHL && ir_arg(x, 1) == y) {
        int64_t half = 1L << (8 * (int64_t)ir_type_size(x->type) - 1 - y->number);
        if (range_is_within(ir_arg(x, 0), -half, half - 1))
            return ir_arg(x, 0);
    }
    return range_is_natural(x) ? ir_binary(b, IR_LSHR, x, y) : NULL;
}

static HdValue fold_signed_extremum(const HdInst *inst, HdValue x, HdValue y)
{
    HdRange a = range_of(x), b = range_of(y);
    if (x == y || a.high <= b.low)
        return inst->op == IR_SMIN ? x : y;
    if (b.high <= a.low)
        return inst->op == IR_SMIN ? y : x;
    return NULL;
}

static bool is_address_of_object(const HdInst *value)
{
    return value->op == IR_ALLOCA || value->op == IR_GLOBAL || value->op == IR_FUNC;
}

static HdValue fold_equality(HdBuilder *b, HdInst *inst, HdValue x, HdValue y)
{
    bool wants_equal = inst->op == IR_EQ;
    HdRange a = range_of(x), c = range_of(y);
    if (x == y)
        return number(b, inst, wants_equal);
    if (a.high < c.low || c.high < a.low || (is_address_of_object(x) && ir_is_const(y, 0)))
        return number(b, inst, !wants_equal);
    if (is_widened_bool(x) && is_const(y))
        return (y->number == 1) == wants_equal ? ir_arg(x, 0) : ir_not(b, ir_arg(x, 0));
    if (is_widened_bool(x) && is_widened_bool(y)) {
        HdValue differ = ir_binary(b, IR_XOR, ir_arg(x, 0), ir_arg(y, 0));
        return wants_equal ? ir_not(b, differ) : differ;
    }
    if (x->op == IR_SELECT && is_const(y) && is_const(ir_arg(x, 1)) && is_const(ir_arg(x, 2)))
        return ir_select(b, ir_arg(x, 0), ir_binary(b, inst->op, ir_arg(x, 1), y),
                         ir_binary(b, inst->op, ir_arg(x, 2), y));
    return NULL;
}

static HdValue fold_ordering(HdBuilder *b, HdInst *inst, HdValue x, HdValue y)
{
    bool is_strict = inst->op == IR_SLT || inst->op == IR_ULT;
    HdRange a = range_of(x), c = range_of(y);
    if (x == y)
        return number(b, inst, !is_strict);
    if (inst->op == IR_ULT || inst->op == IR_ULE) {
        bool natural = a.low >= 0 && c.low >= 0 && ir_type_in(x->type, TYS_INT);
        return natural ? ir_binary(b, is_strict ? IR_SLT : IR_SLE, x, y) : NULL;
    }
    if (is_strict ? a.high < c.low : a.high <= c.low)
        return number(b, inst, true);
    if (is_strict ? a.low >= c.high : a.low > c.high)
        return number(b, inst, false);
    return NULL;
}

static HdValue select_to_extremum(HdBuilder *b, const HdInst *condition, HdValue x, HdValue y)
{
    bool is_signed = condition->op == IR_SLT || condition->op == IR_SLE;
    if (!ir_type_in(x->type, TYS_INT) ||
        !(is_signed || condition->op == IR_ULT || condition->op == IR_ULE))
        return NULL;
    if (ir_arg(condition, 0) == x && ir_arg(condition, 1) == y)
        return ir_binary(b, is_signed ? IR_SMIN : IR_UMIN, x, y);
    if (ir_arg(condition, 0) == y && ir_arg(condition, 1) == x)
        return ir_binary(b, is_signed ? IR_SMAX : IR_UMAX, x, y);
    return NULL;
}

static HdValue fold_select(HdBuilder *b, HdInst *inst, HdValue condition, HdValue x, HdValue y)
{
    if (is_const(condition))
        return condition->number ? x : y;
    if (x == y || y->op == IR_UNDEF)
        return x;
    if (x->op == IR_UNDEF)
        return y;
    if (is_not(condition))
        return ir_select(b, ir_arg(condition, 0), y, x);
    if (y->op == IR_SELECT && ir_arg(y, 0) == condition)
        return ir_select(b, condition, x, ir_arg(y, 2));
    if (x->op == IR_SELECT && ir_arg(x, 0) == condition)
        return ir_select(b, condition, ir_arg(x, 1), y);
    if (ir_lanes_of(condition->type) != ir_lanes_of(inst->type))
        return NULL;
    if (ir_scalar_of(inst->type) == IR_BOOL && is_const(y))
        return y->number ? ir_binary(b, IR_OR, ir_not(b, condition), x)
                         : ir_binary(b, IR_AND, condition, x);
    if (ir_scalar_of(inst->type) == IR_BOOL && is_const(x))
        return x->number ? ir_binary(b, IR_OR, condition, y)
                         : ir_binary(b, IR_AND, ir_not(b, condition), y);
    if (ir_type_in(inst->type, TYS_INT) && ir_is_const(x, 1) && ir_is_const(y, 0))
        return ir_convert(b, IR_ZEXT, inst->type, condition);
    return select_to_extremum(b, condition, x, y);
}

static HdValue fold_ptradd(HdBuilder *b, HdValue pointer, HdValue offset)
{
    if (ir_is_const(offset, 0))
        return pointer;
    if (has_const_operand(pointer, IR_PTRADD)) {
        HdValue base = ir_arg(pointer, 0), constant = ir_arg(pointer, 1);
        if (is_const(offset))
            return ir_binary(b, IR_PTRADD, base, ir_binary(b, IR_ADD, constant, offset));
        return ir_binary(b, IR_PTRADD, ir_binary(b, IR_PTRADD, base, offset), constant);
    }
    if (has_const_operand(offset, IR_ADD))
        return ir_binary(b, IR_PTRADD, ir_binary(b, IR_PTRADD, pointer, ir_arg(offset, 0)),
                         ir_arg(offset, 1));
    return NULL;
}

/* The float that a double is known to equal, or NULL. */
static HdValue as_exact_float(HdBuilder *b, HdValue value)
{
    if (value->op == IR_FWIDEN)
        return ir_arg(value, 0);
    if (value->type == IR_F64 && is_const(value) &&
        (float)ir_float_value(value) == ir_float_value(value))
        return ir_const_float(b->fn, IR_F32, ir_float_value(value));
    return NULL;
}

/* One operation on floats gives the same in double precision, once that is rounded to float. */
static HdValue in_single_precision(HdBuilder *b, const HdInst *inst)
{
    HdValue x = as_exact_float(b, ir_arg(inst, 0));
    HdValue y = as_exact_float(b, VEC_LAST(&inst->args));
    if (!x || !y)
        return NULL;
    return inst->args.count == 1 ? ir_unary(b, inst->op, x) : ir_binary(b, inst->op, x, y);
}

static HdValue fold_narrowing(HdBuilder *b, HdValue x)
{
    switch (x->op) {
    case IR_FWIDEN: return ir_arg(x, 0);
    case IR_FADD:
    case IR_FSUB:
    case IR_FMUL:
    case IR_FDIV:
    case IR_FSQRT:
    case IR_FABS:
    case IR_FNEG:
    case IR_FMIN:
    case IR_FMAX:
    case IR_FFLOOR:
    case IR_FCEIL: return in_single_precision(b, x);
    default: return NULL;
    }
}

static HdValue fold_conversion(HdBuilder *b, HdInst *inst, HdValue x)
{
    switch (inst->op) {
    case IR_SEXT:
        if (x->op == IR_TRUNC && (x->flags & IR_NO_WRAP))
            return ir_arg(x, 0);
        if (has_const_operand(x, IR_ADD) && (x->flags & IR_NO_WRAP) && inst->type == IR_I64)
            return ir_binary_const(b, IR_ADD, ir_convert(b, IR_SEXT, IR_I64, ir_arg(x, 0)),
                                   ir_arg(x, 1)->number);
        return is_widened_bool(x) ? ir_convert(b, IR_ZEXT, IR_I64, ir_arg(x, 0)) : NULL;
    case IR_ZEXT:
        return ir_scalar_of(x->type) == IR_I32 && range_is_natural(x)
                   ? ir_convert(b, IR_SEXT, IR_I64, x)
                   : NULL;
    case IR_TRUNC:
        if (is_widened_bool(x))
            return ir_convert(b, IR_ZEXT, IR_I32, ir_arg(x, 0));
        return x->op == IR_SEXT || x->op == IR_ZEXT ? ir_arg(x, 0) : NULL;
    case IR_UITOF: return range_is_natural(x) ? ir_convert(b, IR_SITOF, inst->type, x) : NULL;
    case IR_SITOF:
        if (ir_scalar_of(x->type) == IR_I64 && range_is_within(x, INT32_MIN, INT32_MAX))
            return ir_convert(b, IR_SITOF, inst->type, ir_convert(b, IR_TRUNC, IR_I32, x));
        return NULL;
    case IR_FNARROW: return fold_narrowing(b, x);
    case IR_BITCAST:
        if (x->type == inst->type)
            return x;
        return x->op == IR_BITCAST && ir_arg(x, 0)->type == inst->type ? ir_arg(x, 0) : NULL;
    default: return NULL;
    }
}

static HdValue fold_float(HdBuilder *b, HdInst *inst, HdValue x, HdValue y)
{
    double constant = is_const(y) ? ir_float_value(y) : NAN;
    int exponent;
    switch (inst->op) {
    case IR_FADD: return constant == 0 && signbit(constant) ? x : NULL;
    case IR_FSUB: return ir_is_const(y, 0) ? x : NULL;
    case IR_FMUL: return constant == 1 ? x : NULL;
    case IR_FDIV:
        if (fabs(frexp(constant, &exponent)) != 0.5 || exponent < -100 || exponent > 100)
            return NULL;
        return ir_binary(b, IR_FMUL, x, ir_const_float(b->fn, inst->type, 1 / constant));
    case IR_FMA:
    case IR_FMAD: return constant == 1 ? ir_binary(b, IR_FADD, x, ir_arg(inst, 2)) : NULL;
    case IR_FNEG: return x->op == IR_FNEG ? ir_arg(x, 0) : NULL;
    case IR_FABS:
        return x->op == IR_FNEG || x->op == IR_FABS ? ir_unary(b, IR_FABS, ir_arg(x, 0)) : NULL;
    case IR_FEQ:
    case IR_FNE:
    case IR_FLT:
    case IR_FLE: return in_single_precision(b, inst);
    default: return NULL;
    }
}

/* A kernel's pointers come from the host, which has only global addresses. */
static HdValue fold_space_test(HdBuilder *b, HdOp op, HdValue pointer)
{
    HdValue root = alias_root(pointer);
    const HdGlobal *variable = root->op == IR_GLOBAL ? root->symbol->global : NULL;
    if (root->op == IR_ALLOCA)
        return ir_bool(b, false);
    if (variable && ir_is_shared(variable))
        return ir_bool(b, op == IR_IS_SHARED);
    for (uint32_t i = 0; b->fn->kernel && i < b->fn->params.count; i++)
        if (root == b->fn->params.items[i] && !b->fn->kernel->args.items[i].is_by_value)
            return ir_bool(b, op == IR_IS_GLOBAL);
    return NULL;
}

HdValue fold_algebra(HdBuilder *b, HdInst *inst)
{
    if (inst->args.count == 0)
        return NULL;
    HdValue *args = inst->args.items;
    if (ir_has(inst, OP_COMMUTES) && is_const(args[0])) {
        HdValue constant = args[0];
        args[0] = args[1];
        args[1] = constant;
    }
    HdValue x = args[0], y = args[inst->args.count > 1];
    if (ir_has(inst, OP_CONVERTS))
        return fold_conversion(b, inst, x);

    switch (inst->op) {
    case IR_ADD: return fold_add(b, inst, x, y);
    case IR_SUB: return fold_sub(b, inst, x, y);
    case IR_MUL: return fold_mul(b, inst, x, y);
    case IR_SDIV:
    case IR_UDIV:
    case IR_SREM:
    case IR_UREM: return fold_division(b, inst, x, y);
    case IR_AND:
    case IR_OR:
    case IR_XOR: return fold_logic(b, inst, x, y);
    case IR_SHL:
    case IR_LSHR:
    case IR_ASHR: return fold_shift(b, inst, x, y);
    case IR_SMIN:
    case IR_SMAX: return fold_signed_extremum(inst, x, y);
    case IR_EQ:
    case IR_NE: return fold_equality(b, inst, x, y);
    case IR_SLT:
    case IR_SLE:
    case IR_ULT:
    case IR_ULE: return fold_ordering(b, inst, x, y);
    case IR_SELECT: return fold_select(b, inst, x, y, args[2]);
    case IR_PTRADD: return fold_ptradd(b, x, y);
    case IR_IS_SHARED:
    case IR_IS_GLOBAL: return fold_space_test(b, inst->op, x);
    case IR_SPLAT: return x->op == IR_UNDEF ? ir_undef(b->fn, inst->type) : NULL;
    case IR_FIRST_LANES:
        return x->op == IR_SPLAT ? ir_build(b, IR_SPLAT, inst->type, ir_arg(x, 0), NULL, NULL)
                                 : NULL;
    default: return ir_type_in(x->type, TYS_FLOAT) ? fold_float(b, inst, x, y) : NULL;
    }
}
