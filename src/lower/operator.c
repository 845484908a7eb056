/* C's binary operators, on values. */
#include "lower/internal.h"

typedef struct {
    HdOp if_signed, if_unsigned, if_real;
    bool swaps; /* its operands */
} HdOperatorOps;

static const HdOperatorOps operator_ops[] = {
    [OPERATOR_ADD] = {IR_ADD, IR_ADD, IR_FADD, false},
    [OPERATOR_SUB] = {IR_SUB, IR_SUB, IR_FSUB, false},
    [OPERATOR_MUL] = {IR_MUL, IR_MUL, IR_FMUL, false},
    [OPERATOR_DIV] = {IR_SDIV, IR_UDIV, IR_FDIV, false},
    [OPERATOR_REM] = {.if_signed = IR_SREM, .if_unsigned = IR_UREM},
    [OPERATOR_AND] = {.if_signed = IR_AND, .if_unsigned = IR_AND},
    [OPERATOR_OR] = {.if_signed = IR_OR, .if_unsigned = IR_OR},
    [OPERATOR_XOR] = {.if_signed = IR_XOR, .if_unsigned = IR_XOR},
    [OPERATOR_SHL] = {.if_signed = IR_SHL, .if_unsigned = IR_SHL},
    [OPERATOR_SHR] = {.if_signed = IR_ASHR, .if_unsigned = IR_LSHR},
    [OPERATOR_EQ] = {IR_EQ, IR_EQ, IR_FEQ, false},
    [OPERATOR_NE] = {IR_NE, IR_NE, IR_FNE, false},
    [OPERATOR_LT] = {IR_SLT, IR_ULT, IR_FLT, false},
    [OPERATOR_LE] = {IR_SLE, IR_ULE, IR_FLE, false},
    [OPERATOR_GT] = {IR_SLT, IR_ULT, IR_FLT, true},
    [OPERATOR_GE] = {IR_SLE, IR_ULE, IR_FLE, true},
};

static HdValue move_pointer(HdLowering *l, HdOperator op, const HdType *type, HdValue pointer,
                            HdValue index)
{
    if (op == OPERATOR_SUB)
        index = ir_binary(&l->b, IR_SUB, ir_i64(&l->b, 0), index);
    HdValue bytes = ir_binary(&l->b, IR_MUL, index, lower_size(l, type->base));
    return ir_binary(&l->b, IR_PTRADD, pointer, bytes);
}

static HdValue subtract_pointers(HdLowering *l, const HdType *type, HdValue left, HdValue right)
{
    HdValue end = ir_convert(&l->b, IR_BITCAST, IR_I64, left);
    HdValue bytes = ir_binary(&l->b, IR_SUB, end, ir_convert(&l->b, IR_BITCAST, IR_I64, right));
    HdValue size = lower_size(l, type->base);
    if (size->op != IR_CONST || (size->number & (size->number - 1)))
        return ir_binary(&l->b, IR_SDIV, bytes, size);
    /* The division is exact. An empty struct has size 0. */
    int shift = size->number ? __builtin_ctzll((uint64_t)size->number) : 0;
    return ir_binary_const(&l->b, IR_ASHR, bytes, shift);
}

static HdValue finish_integer(HdLowering *l, HdOperator op, const HdType *type, HdValue result)
{
    if (type->kind == TYPE_BOOL)
        return lower_from_truth(l, lower_truth(l, result), type);
    if (type_size(type) < sizeof(int32_t))
        return ir_wrap_to(&l->b, lower_memory(l, type), result);
    if (op <= OPERATOR_MUL && type_is_signed(type) && !l->options->signed_wraps)
        result->flags = IR_NO_WRAP;
    return result;
}

/* OpenCL C 6.3: dividing by zero, or the least number by -1, gives some value and no exception.
 * Only the divisor is tested, so that one which is uniform stays so. */
static HdValue divide_without_trap(HdBuilder *b, HdOp op, HdValue left, HdValue right)
{
    HdValue one = ir_const(b->fn, right->type, 1);
    bool is_signed = op == IR_SDIV || op == IR_SREM;
    HdValue is_minus_one = ir_binary_const(b, IR_EQ, right, -1);
    HdValue may_trap = ir_binary_const(b, IR_EQ, right, 0);
    if (is_signed)
        may_trap = ir_binary(b, IR_OR, may_trap, is_minus_one);
    HdValue result = ir_binary(b, op, left, ir_select(b, may_trap, one, right));
    return op == IR_SDIV ? ir_binary(b, IR_MUL, result, ir_select(b, is_minus_one, right, one))
                         : result;
}

HdValue lower_operator(HdLowering *l, HdOperator op, const HdType *type, HdValue left,
                       HdValue right)
{
    if (op == OPERATOR_LOGICAL_AND || op == OPERATOR_LOGICAL_OR) {
        left = lower_truth(l, left);
        return ir_binary(&l->b, op == OPERATOR_LOGICAL_OR ? IR_OR : IR_AND, left,
                         lower_truth(l, right));
    }
    bool compares = op >= OPERATOR_EQ;
    if (!lower_is_supported(type)) {
        HdValue placeholder = lower_placeholder(l, type);
        return compares ? ir_undef(l->b.fn, IR_BOOL) : placeholder;
    }
    if (type->kind == TYPE_COMPLEX)
        return lower_complex_operator(l, op, type, left, right);
    if (type->kind == TYPE_POINTER && !compares)
        return right->type == IR_PTR ? subtract_pointers(l, type, left, right)
                                     : move_pointer(l, op, type, left, right);
    if (op == OPERATOR_SHL || op == OPERATOR_SHR)
        right = lower_resize(l, right, left->type, false);

    const HdOperatorOps *ops = &operator_ops[op];
    bool is_integer = type_is_integer(type);
    HdOp chosen = type_is_floating(type)               ? ops->if_real
                  : is_integer && type_is_signed(type) ? ops->if_signed
                                                       : ops->if_unsigned;
    if (l->is_opencl && is_integer && (op == OPERATOR_DIV || op == OPERATOR_REM))
        return finish_integer(l, op, type, divide_without_trap(&l->b, chosen, left, right));
    HdValue result = ir_binary(&l->b, chosen, ops->swaps ? right : left, ops->swaps ? left : right);
    return is_integer && !compares ? finish_integer(l, op, type, result) : result;
}
