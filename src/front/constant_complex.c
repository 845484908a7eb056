/* Complex constants, for initialisers. */
#include "front/constant.h"

#include <complex.h>
#include <string.h>

typedef long double complex HdComplex;

static bool evaluate(HdExpr *expr, HdComplex *result);

static bool evaluate_real(HdExpr *expr, HdComplex *result)
{
    HdConstant constant;
    if (!constant_evaluate(expr, &constant) || constant.kind == CONSTANT_ADDRESS)
        return false;
    *result = constant.kind == CONSTANT_FLOAT ? constant.real
              : type_is_signed(expr->type)    ? (long double)(int64_t)constant.integer
                                              : (long double)constant.integer;
    return true;
}

static HdComplex from_parts(long double real, long double imaginary)
{
    HdComplex z;
    memcpy(&z, (long double[]){real, imaginary}, sizeof z);
    return z;
}

static bool evaluate_binary(HdExpr *expr, HdComplex *result)
{
    HdComplex x, y;
    if (expr->op > OPERATOR_DIV || !evaluate(expr->left, &x) || !evaluate(expr->right, &y))
        return false;
    *result = expr->op == OPERATOR_ADD   ? x + y
              : expr->op == OPERATOR_SUB ? x - y
              : expr->op == OPERATOR_MUL ? x * y
                                         : x / y;
    return true;
}

static bool evaluate_unrounded(HdExpr *expr, HdComplex *result)
{
    HdComplex x, y;
    switch (expr->kind) {
    case EXPR_FLOAT: *result = from_parts(0, expr->real); return true;
    case EXPR_CAST: return expr->cast == CAST_VALUE && evaluate(expr->left, result);
    case EXPR_BINARY: return evaluate_binary(expr, result);
    case EXPR_UNARY:
        if (!evaluate(expr->left, &x))
            return false;
        *result = expr->op == OPERATOR_NEGATE ? -x : expr->op == OPERATOR_COMPLEMENT ? conjl(x) : x;
        return true;
    case EXPR_BUILTIN:
        if (strcmp(expr->builtin, "__builtin_complex") != 0 || !evaluate(expr->args.items[0], &x) ||
            !evaluate(expr->args.items[1], &y))
            return false;
        *result = from_parts(creall(x), creall(y));
        return true;
    default: return false;
    }
}

static bool evaluate(HdExpr *expr, HdComplex *result)
{
    if (expr->type->kind != TYPE_COMPLEX)
        return evaluate_real(expr, result);
    if (!type_is_floating(expr->type->base) || !evaluate_unrounded(expr, result))
        return false;
    if (expr->type->base->kind == TYPE_FLOAT)
        *result = (float complex) * result;
    else if (expr->type->base->kind == TYPE_DOUBLE)
        *result = (double complex) * result;
    return true;
}

bool constant_complex(HdExpr *expr, long double parts[2])
{
    HdComplex z;
    if (!evaluate(expr, &z))
        return false;
    parts[0] = creall(z);
    parts[1] = cimagl(z);
    return true;
}
