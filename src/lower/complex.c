/* Complex numbers. A value is the address of its two parts, like that of a struct. */
#include "lower/internal.h"

#include <string.h>

HdLvalue lower_complex_part(HdLowering *l, HdLvalue object, bool is_imaginary)
{
    const HdType *type =
        type_qualified(l->arena, object.type->base, object.type->qualifiers & QUAL_VOLATILE);
    return lower_subobject(l, object, is_imaginary * type_size(type), type);
}

/* As in C17 G.5.1, a real operand has no imaginary part, rather than a zero. */
typedef struct {
    HdValue real, imaginary; /* the second may be NULL */
} HdParts;

static HdParts load_parts(HdLowering *l, const HdType *type, HdValue value)
{
    HdLvalue object = lower_object_at(value, type_unqualified(l->arena, type));
    HdValue real = lower_load(l, lower_complex_part(l, object, false));
    return (HdParts){real, lower_load(l, lower_complex_part(l, object, true))};
}

static HdValue imaginary_or_zero(HdLowering *l, HdParts parts)
{
    return parts.imaginary ? parts.imaginary : ir_const(l->b.fn, parts.real->type, 0);
}

static void store_parts(HdLowering *l, const HdType *type, HdValue address, HdParts parts)
{
    HdLvalue object = lower_object_at(address, type_unqualified(l->arena, type));
    lower_store(l, lower_complex_part(l, object, false), parts.real);
    lower_store(l, lower_complex_part(l, object, true), imaginary_or_zero(l, parts));
}

static HdValue from_parts(HdLowering *l, const HdType *type, HdParts parts)
{
    HdValue address = lower_allocate(l, type);
    store_parts(l, type, address, parts);
    return address;
}

/* ---- Conversions ---- */

static HdParts convert_parts(HdLowering *l, HdValue value, const HdType *from, const HdType *real)
{
    if (from->kind != TYPE_COMPLEX)
        return (HdParts){lower_convert(l, value, from, real), NULL};
    HdParts parts = load_parts(l, from, value);
    parts.real = lower_convert(l, parts.real, from->base, real);
    parts.imaginary = lower_convert(l, parts.imaginary, from->base, real);
    return parts;
}

HdValue lower_complex_truth(HdLowering *l, const HdType *type, HdValue value)
{
    HdParts parts = load_parts(l, type, value);
    HdValue has_real = lower_truth(l, parts.real);
    return ir_binary(&l->b, IR_OR, has_real, lower_truth(l, parts.imaginary));
}

HdValue lower_complex_convert(HdLowering *l, HdValue value, const HdType *from, const HdType *to)
{
    if (to->kind == TYPE_BOOL)
        return lower_from_truth(l, lower_complex_truth(l, from, value), to);
    if (to->kind != TYPE_COMPLEX)
        return lower_convert(l, load_parts(l, from, value).real, from->base, to);
    return from_parts(l, to, convert_parts(l, value, from, to->base));
}

/* ---- Arithmetic ---- */

static HdValue negate(HdLowering *l, HdValue value)
{
    return value ? ir_unary(&l->b, IR_FNEG, value) : NULL;
}

static HdParts add(HdLowering *l, HdOp op, HdParts x, HdParts y)
{
    HdParts sum = {ir_binary(&l->b, op, x.real, y.real), x.imaginary};
    if (x.imaginary && y.imaginary)
        sum.imaginary = ir_binary(&l->b, op, x.imaginary, y.imaginary);
    else if (y.imaginary)
        sum.imaginary = op == IR_FSUB ? negate(l, y.imaginary) : y.imaginary;
    return sum;
}

static HdParts scale(HdLowering *l, HdOp op, HdParts x, HdValue factor)
{
    HdValue real = ir_binary(&l->b, op, x.real, factor);
    return (HdParts){real, x.imaginary ? ir_binary(&l->b, op, x.imaginary, factor) : NULL};
}

/* The device library's: (result, four parts). */
static HdValue call_library(HdLowering *l, const char *name, const HdType *type, HdParts x,
                            HdParts y)
{
    HdValue result = lower_allocate(l, type);
    HdValue args[] = {result, x.real, imaginary_or_zero(l, x), y.real, y.imaginary};
    const char *suffix = x.real->type == IR_F32 ? "f" : "";
    lower_call_library(l, arena_printf(l->arena, "__heddle_complex_%s%s", name, suffix), IR_VOID,
                       (HdValueList){args, COUNT_OF(args), COUNT_OF(args)});
    return result;
}

static HdValue compare(HdLowering *l, HdOperator op, HdParts x, HdParts y)
{
    HdOp test = op == OPERATOR_EQ ? IR_FEQ : IR_FNE;
    HdValue real = ir_binary(&l->b, test, x.real, y.real);
    HdValue imaginary = ir_binary(&l->b, test, imaginary_or_zero(l, x), imaginary_or_zero(l, y));
    return ir_binary(&l->b, op == OPERATOR_EQ ? IR_AND : IR_OR, real, imaginary);
}

static HdValue operate(HdLowering *l, HdOperator op, const HdType *type, HdParts x, HdParts y)
{
    switch (op) {
    case OPERATOR_ADD: return from_parts(l, type, add(l, IR_FADD, x, y));
    case OPERATOR_SUB: return from_parts(l, type, add(l, IR_FSUB, x, y));
    case OPERATOR_MUL:
        if (x.imaginary && y.imaginary)
            return call_library(l, l->options->contract ? "fused_product" : "product", type, x, y);
        return from_parts(
            l, type, y.imaginary ? scale(l, IR_FMUL, y, x.real) : scale(l, IR_FMUL, x, y.real));
    case OPERATOR_DIV:
        return y.imaginary ? call_library(l, "quotient", type, x, y)
                           : from_parts(l, type, scale(l, IR_FDIV, x, y.real));
    default: return compare(l, op, x, y);
    }
}

HdValue lower_complex_operator(HdLowering *l, HdOperator op, const HdType *type, HdValue left,
                               HdValue right)
{
    HdParts x = load_parts(l, type, left);
    return operate(l, op, type, x, load_parts(l, type, right));
}

/* ---- Expressions ---- */

static bool is_complex(const HdExpr *expr)
{
    return expr && expr->type->kind == TYPE_COMPLEX && lower_is_supported(expr->type);
}

static HdParts operand(HdLowering *l, HdExpr *expr)
{
    if (expr->kind == EXPR_CAST && expr->cast == CAST_VALUE && expr->is_implicit &&
        expr->left->type->kind != TYPE_COMPLEX)
        return (HdParts){lower_value_as(l, expr->left, expr->type->base), NULL};
    if (!is_complex(expr))
        return (HdParts){lower_value(l, expr), NULL};
    return load_parts(l, expr->type, lower_value(l, expr));
}

static HdValue lower_unary(HdLowering *l, HdExpr *expr)
{
    HdParts x = load_parts(l, expr->left->type, lower_value(l, expr->left));
    if (expr->op == OPERATOR_REAL || expr->op == OPERATOR_IMAG)
        return expr->op == OPERATOR_REAL ? x.real : x.imaginary;
    if (expr->op == OPERATOR_NEGATE)
        x.real = negate(l, x.real);
    if (expr->op != OPERATOR_PLUS)
        x.imaginary = negate(l, x.imaginary);
    return from_parts(l, expr->type, x);
}

static HdValue lower_binary(HdLowering *l, HdExpr *expr)
{
    HdParts x = operand(l, expr->left);
    HdValue result = operate(l, expr->op, expr->left->type, x, operand(l, expr->right));
    return result->type == IR_BOOL ? lower_from_truth(l, result, expr->type) : result;
}

static HdValue lower_compound_assign(HdLowering *l, HdExpr *expr)
{
    const HdType *type = expr->operation_type;
    HdLvalue object = lower_lvalue(l, expr->left);
    HdParts y = operand(l, expr->right);
    HdValue before = lower_load(l, object);
    if (expr->is_postfix)
        before = lower_temporary(l, object.type, before).address;
    HdValue result =
        operate(l, expr->op, type, convert_parts(l, before, object.type, type->base), y);
    HdValue after = lower_store(l, object, lower_convert(l, result, type, object.type));
    return expr->is_postfix ? before : after;
}

HdValue lower_complex(HdLowering *l, HdExpr *expr)
{
    if (expr->kind == EXPR_FLOAT && is_complex(expr)) {
        HdIrType type = lower_type(l, expr->type->base);
        return from_parts(l, expr->type,
                          (HdParts){ir_const(l->b.fn, type, 0),
                                    ir_const_float(l->b.fn, type, (double)expr->real)});
    }
    if (expr->kind == EXPR_BUILTIN && is_complex(expr) &&
        !strcmp(expr->builtin, "__builtin_complex")) {
        HdValue real = lower_value_as(l, expr->args.items[0], expr->type->base);
        return from_parts(
            l, expr->type,
            (HdParts){real, lower_value_as(l, expr->args.items[1], expr->type->base)});
    }
    if (expr->kind == EXPR_UNARY && is_complex(expr->left))
        return lower_unary(l, expr);
    if (expr->kind == EXPR_BINARY && expr->op != OPERATOR_COMMA && is_complex(expr->left))
        return lower_binary(l, expr);
    if (expr->kind == EXPR_COMPOUND_ASSIGN && expr->operation_type->kind == TYPE_COMPLEX &&
        lower_is_supported(expr->operation_type) && !(expr->left->type->qualifiers & QUAL_ATOMIC))
        return lower_compound_assign(l, expr);
    return NULL;
}
