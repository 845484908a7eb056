/* Arithmetic, comparisons and choices in vector registers, a part at a time. */
#include "opt/range.h"
#include "target/cpu/x86/select/selector.h"

#include <assert.h>

/* The immediates of comparisons and of rounding. */
enum { IS_EQUAL, IS_LESS, IS_LESS_OR_EQUAL, IS_UNORDERED, IS_NOT_EQUAL };
enum { TO_NEAREST = 8, DOWN, UP, TO_ZERO };
enum { ODD_LANES = 0xAA, WIDE_YMM = X86_WIDE | X86_YMM };

static int64_t sign_bit(HdX86Size size)
{
    return size & X86_WIDE ? INT64_MIN : INT32_MIN;
}

/* The row after a scalar float's is the vector's. */
static HdX86Op for_size(HdX86Op scalar, HdX86Size size)
{
    return scalar + ((size & X86_YMM) != 0);
}

static HdX86Reg in_register(HdX86Selector *s, HdX86Operand operand, HdX86Size size)
{
    return operand.reg ? operand.reg
                       : X86_DEFINE(s, size & X86_YMM ? X86_VMOV : X86_TO_LANE, size, .b = operand);
}

/* ---- Masks ---- */

static HdX86Reg invert(HdX86Selector *s, HdX86Reg mask)
{
    return x86_binary(s, X86_VXOR, X86_YMM, mask, x86_splat(s, X86_YMM, -1));
}

/* What the register is the inverse of, if anything. */
static HdX86Reg inverse_of(const HdX86Selector *s, HdX86Reg reg)
{
    const HdX86Inst *inst = x86_definition_of(s, reg);
    const HdX86Inst *other =
        inst && inst->op == X86_VXOR ? s->code->virtuals.items[inst->b.reg].recipe : NULL;
    return other && other->op == X86_VEQUAL ? inst->a : X86_NO_REG;
}

static HdX86Reg intersect(HdX86Selector *s, HdX86Size size, HdX86Pair of)
{
    if (inverse_of(s, of.a))
        return X86_DEFINE(s, X86_VANDN, size, .a = inverse_of(s, of.a), .b = of.b);
    if (inverse_of(s, of.b.reg))
        return x86_binary(s, X86_VANDN, size, inverse_of(s, of.b.reg), of.a);
    return X86_DEFINE(s, X86_VAND, size, .a = of.a, .b = of.b);
}

static HdX86Reg blend(HdX86Selector *s, HdX86Size size, HdX86Reg mask, HdX86Reg if_set,
                      HdX86Reg if_clear)
{
    if (inverse_of(s, mask))
        return blend(s, size, inverse_of(s, mask), if_clear, if_set);
    return X86_DEFINE(s, X86_BLEND, size, .a = if_clear, .b = x86_reg(if_set), .c = mask);
}

static HdX86Reg is_greater(HdX86Selector *s, HdX86Size size, bool is_signed, HdX86Reg x, HdX86Reg y)
{
    if (!is_signed) {
        HdX86Reg sign = x86_splat(s, size, sign_bit(size));
        x = x86_binary(s, X86_VXOR, size, x, sign);
        y = x86_binary(s, X86_VXOR, size, y, sign);
    }
    return x86_binary(s, X86_VGREATER, size, x, y);
}

HdX86Reg x86_compare_lanes(HdX86Selector *s, const HdInst *inst, uint32_t part)
{
    static const uint8_t predicates[] = {IS_EQUAL, IS_NOT_EQUAL, IS_LESS, IS_LESS_OR_EQUAL};
    HdX86Size size = x86_size_of(s, ir_arg(inst, 0));
    if (inst->op >= IR_FEQ || inst->op <= IR_NE) {
        HdX86Pair pair = x86_pair(s, inst, part);
        if (inst->op >= IR_FEQ)
            return X86_DEFINE(s, for_size(X86_FCMPS, size), size, .a = pair.a, .b = pair.b,
                              .imm = predicates[inst->op - IR_FEQ]);
        HdX86Reg equal = X86_DEFINE(s, X86_VEQUAL, size, .a = pair.a, .b = pair.b);
        return inst->op == IR_EQ ? equal : invert(s, equal);
    }
    HdX86Reg x = x86_part(s, ir_arg(inst, 0), part), y = x86_part(s, ir_arg(inst, 1), part);
    bool is_signed = inst->op <= IR_SLE, is_strict = inst->op == IR_SLT || inst->op == IR_ULT;
    if (!is_signed && !(size & X86_WIDE)) {
        HdX86Reg least = x86_binary(s, X86_VUMIN, size, x, y);
        HdX86Reg equal = x86_binary(s, X86_VEQUAL, size, least, is_strict ? y : x);
        return is_strict ? invert(s, equal) : equal;
    }
    return is_strict ? is_greater(s, size, is_signed, y, x)
                     : invert(s, is_greater(s, size, is_signed, x, y));
}

static HdX86Reg mask_for(HdX86Selector *s, const HdInst *test, uint32_t part, HdX86Size size)
{
    if (ir_lanes_of(test->type))
        return x86_part_as(s, test, part, size);
    bool can_compare = test->op >= IR_FEQ && test->op <= IR_FLE && !(size & X86_YMM) &&
                       x86_size_of(s, ir_arg(test, 0)) == size && test->block == s->block;
    return can_compare ? x86_compare_lanes(s, test, 0) : x86_spread(s, test, size);
}

HdX86Reg x86_select_choice(HdX86Selector *s, const HdInst *inst, uint32_t part)
{
    const HdInst *test = ir_arg(inst, 0), *x = ir_arg(inst, 1), *y = ir_arg(inst, 2);
    HdX86Size size = x86_size_of(s, inst);
    HdX86Reg first = x86_part_as(s, x, part, size), second = x86_part_as(s, y, part, size);
    /* x86's minimum and maximum are exactly these, NaNs and zeros included. */
    if (test->op == IR_FLT && ir_arg(test, 0) == x && ir_arg(test, 1) == y)
        return x86_binary(s, for_size(X86_FMINS, size), size, first, second);
    if (test->op == IR_FLT && ir_arg(test, 0) == y && ir_arg(test, 1) == x)
        return x86_binary(s, for_size(X86_FMAXS, size), size, first, second);
    HdX86Reg mask = mask_for(s, test, part, size);
    if (ir_is_const(y, 0))
        return intersect(s, size, (HdX86Pair){mask, x86_reg(first)});
    if (ir_is_const(x, 0))
        return x86_binary(s, X86_VANDN, size, mask, second);
    return blend(s, size, mask, first, second);
}

/* ---- Integers ---- */

static HdX86Reg high_halves(HdX86Selector *s, HdX86Reg x)
{
    return x86_with_immediate(s, X86_VSHR_IMM, WIDE_YMM, x, 32);
}

static HdX86Reg multiply_wide(HdX86Selector *s, HdX86Reg x, HdX86Reg y, bool y_is_short)
{
    HdX86Reg across = x86_binary(s, X86_VMUL_EVEN, X86_YMM, high_halves(s, x), y);
    if (!y_is_short)
        across = x86_binary(s, X86_VADD, WIDE_YMM, across,
                            x86_binary(s, X86_VMUL_EVEN, X86_YMM, x, high_halves(s, y)));
    across = x86_with_immediate(s, X86_VSHL_IMM, WIDE_YMM, across, 32);
    return x86_binary(s, X86_VADD, WIDE_YMM, across, x86_binary(s, X86_VMUL_EVEN, X86_YMM, x, y));
}

static HdX86Reg multiply(HdX86Selector *s, const HdInst *inst, uint32_t part, HdX86Size size)
{
    const HdInst *x = ir_arg(inst, 0), *y = ir_arg(inst, 1);
    HdX86Reg first = x86_part(s, x, part);
    if (y->op == IR_CONST && y->number > 0 && __builtin_popcountll(y->number) == 1)
        return x86_with_immediate(s, X86_VSHL_IMM, size, first, __builtin_ctzll(y->number));
    if (!(size & X86_WIDE))
        return x86_apply(s, IR_MUL, size, x86_pair(s, inst, part));
    HdX86Reg second = x86_part(s, y, part);
    if (range_is_within(x, INT32_MIN, INT32_MAX) && range_is_within(y, INT32_MIN, INT32_MAX))
        return x86_binary(s, X86_VIMUL_EVEN, X86_YMM, first, second);
    bool x_is_short = range_is_within(x, 0, UINT32_MAX),
         y_is_short = range_is_within(y, 0, UINT32_MAX);
    if (x_is_short && y_is_short)
        return x86_binary(s, X86_VMUL_EVEN, X86_YMM, first, second);
    return x_is_short ? multiply_wide(s, second, first, true)
                      : multiply_wide(s, first, second, y_is_short);
}

/* Of 32-bit lanes: the even ones, and then the odd ones. */
static HdX86Reg multiply_high(HdX86Selector *s, const HdInst *inst, uint32_t part)
{
    HdX86Op op = inst->op == IR_SMUL_HIGH ? X86_VIMUL_EVEN : X86_VMUL_EVEN;
    HdX86Reg x = x86_part(s, ir_arg(inst, 0), part), y = x86_part(s, ir_arg(inst, 1), part);
    HdX86Reg even = high_halves(s, x86_binary(s, op, X86_YMM, x, y));
    HdX86Reg odd_of_y = ir_arg(inst, 1)->op == IR_CONST ? y : high_halves(s, y);
    HdX86Reg odd = x86_binary(s, op, X86_YMM, high_halves(s, x), odd_of_y);
    return X86_DEFINE(s, X86_BLEND_IMM, X86_YMM, .a = even, .b = x86_reg(odd), .imm = ODD_LANES);
}

static HdX86Reg shift(HdX86Selector *s, const HdInst *inst, uint32_t part, HdX86Op op)
{
    const HdInst *count = ir_arg(inst, 1);
    HdX86Size size = x86_size_of(s, inst);
    HdX86Reg x = x86_part(s, ir_arg(inst, 0), part);
    return count->op == IR_CONST ? x86_with_immediate(s, op + 1, size, x, count->number & 63)
                                 : x86_binary(s, op, size, x, x86_part(s, count, part));
}

static HdX86Reg wide_extremum(HdX86Selector *s, HdOp op, HdX86Reg x, HdX86Reg y)
{
    HdX86Reg x_is_greater = is_greater(s, WIDE_YMM, op <= IR_SMAX, x, y);
    return op == IR_SMIN || op == IR_UMIN ? blend(s, WIDE_YMM, x_is_greater, y, x)
                                          : blend(s, WIDE_YMM, x_is_greater, x, y);
}

/* ---- Floats ---- */

/* The instruction gives its second operand if either is a NaN. */
static HdX86Reg float_extremum(HdX86Selector *s, HdOp op, HdX86Size size, HdX86Reg x, HdX86Reg y)
{
    HdX86Reg result =
        x86_binary(s, for_size(op == IR_FMIN ? X86_FMINS : X86_FMAXS, size), size, x, y);
    HdX86Reg y_is_nan = X86_DEFINE(s, for_size(X86_FCMPS, size), size, .a = y, .b = x86_reg(y),
                                   .imm = IS_UNORDERED);
    return blend(s, size, y_is_nan, x, result);
}

static const HdInst *without_negation(const HdInst *value, bool *is_negated)
{
    *is_negated ^= value->op == IR_FNEG;
    return value->op == IR_FNEG ? ir_arg(value, 0) : value;
}

static HdX86Reg fuse(HdX86Selector *s, const HdInst *inst, uint32_t part, HdX86Size size)
{
    static const HdX86Op ops[2][2][2] = {{{X86_FMADDS, X86_FMADDP}, {X86_FMSUBS, X86_FMSUBP}},
                                         {{X86_FNMADDS, X86_FNMADDP}, {X86_FNMSUBS, X86_FNMSUBP}}};
    bool negates_product = false, negates_addend = false;
    const HdInst *x = without_negation(ir_arg(inst, 0), &negates_product),
                 *y = without_negation(ir_arg(inst, 1), &negates_product),
                 *addend = without_negation(ir_arg(inst, 2), &negates_addend);
    bool is_swapped = !x86_operand(s, x, part).reg;
    return X86_DEFINE(s, ops[negates_product][negates_addend][(size & X86_YMM) != 0], size,
                      .a = x86_part(s, addend, part), .c = x86_part(s, is_swapped ? y : x, part),
                      .b = x86_operand(s, is_swapped ? x : y, part));
}

/* A scalar's other lanes come from its operand, so that it waits for nothing else. */
static HdX86Reg float_unary(HdX86Selector *s, HdX86Op scalar, HdX86Size size, HdX86Reg x, int imm)
{
    return X86_DEFINE(s, for_size(scalar, size), size, .a = size & X86_YMM ? X86_NO_REG : x,
                      .b = x86_reg(x), .imm = imm);
}

HdX86Reg x86_apply(HdX86Selector *s, HdOp op, HdX86Size size, HdX86Pair of)
{
    static const HdX86Op direct[IR_OP_COUNT] = {
        [IR_ADD] = X86_VADD,   [IR_PTRADD] = X86_VADD, [IR_SUB] = X86_VSUB,   [IR_MUL] = X86_VMUL,
        [IR_OR] = X86_VOR,     [IR_XOR] = X86_VXOR,    [IR_SMIN] = X86_VSMIN, [IR_SMAX] = X86_VSMAX,
        [IR_UMIN] = X86_VUMIN, [IR_UMAX] = X86_VUMAX,  [IR_FADD] = X86_FADDS, [IR_FSUB] = X86_FSUBS,
        [IR_FMUL] = X86_FMULS, [IR_FDIV] = X86_FDIVS};
    if (op == IR_AND)
        return intersect(s, size, of);
    if (op == IR_FMIN || op == IR_FMAX)
        return float_extremum(s, op, size, of.a, in_register(s, of.b, size));
    if (size & X86_WIDE && op == IR_MUL)
        return multiply_wide(s, of.a, in_register(s, of.b, size), false);
    if (size & X86_WIDE && op >= IR_SMIN && op <= IR_UMAX)
        return wide_extremum(s, op, of.a, in_register(s, of.b, size));
    assert(direct[op]);
    bool is_float = op >= IR_FADD && op <= IR_FDIV;
    return X86_DEFINE(s, is_float ? for_size(direct[op], size) : direct[op], size, .a = of.a,
                      .b = of.b);
}

static bool is_number(const HdInst *value)
{
    return value->op == IR_CONST && !__builtin_isnan(ir_float_value(value));
}

HdX86Reg x86_select_arithmetic(HdX86Selector *s, const HdInst *inst, uint32_t part)
{
    HdX86Size size = x86_size_of(s, inst);
    HdX86Reg x = x86_part_as(s, ir_arg(inst, 0), part, size);
    if (ir_scalar_of(inst->type) == IR_BOOL)
        return x86_apply(s, inst->op, size,
                         (HdX86Pair){x, x86_reg(x86_part_as(s, ir_arg(inst, 1), part, size))});
    if ((inst->op == IR_FMIN || inst->op == IR_FMAX) && is_number(ir_arg(inst, 1)))
        return x86_binary(s, for_size(inst->op == IR_FMIN ? X86_FMINS : X86_FMAXS, size), size, x,
                          x86_part(s, ir_arg(inst, 1), part));
    switch (inst->op) {
    case IR_MUL: return multiply(s, inst, part, size);
    case IR_MUL_HIGH:
    case IR_SMUL_HIGH: return multiply_high(s, inst, part);
    case IR_SHL: return shift(s, inst, part, X86_VSHL);
    case IR_LSHR: return shift(s, inst, part, X86_VSHR);
    case IR_ASHR: return shift(s, inst, part, X86_VSAR);
    case IR_FMA:
    case IR_FMAD: return fuse(s, inst, part, size);
    case IR_FNEG: return x86_binary(s, X86_VXOR, size, x, x86_splat(s, size, sign_bit(size)));
    case IR_FABS: return x86_binary(s, X86_VAND, size, x, x86_splat(s, size, ~sign_bit(size)));
    case IR_FSQRT: return float_unary(s, X86_FSQRTS, size, x, 0);
    case IR_FFLOOR: return float_unary(s, X86_ROUNDS, size, x, DOWN);
    case IR_FCEIL: return float_unary(s, X86_ROUNDS, size, x, UP);
    case IR_FTRUNC: return float_unary(s, X86_ROUNDS, size, x, TO_ZERO);
    case IR_FRINT: return float_unary(s, X86_ROUNDS, size, x, TO_NEAREST);
    default: return x86_apply(s, inst->op, size, x86_pair(s, inst, part));
    }
}
