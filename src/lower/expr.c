/* Expressions, as values and as conditions. */
#include "front/constant.h"
#include "lower/cuda/hooks.h"
#include "lower/internal.h"
#include "lower/opencl/hooks.h"

#include <string.h>

/* NULL unless the expression is a constant number. */
static HdValue fold(HdLowering *l, HdExpr *expr)
{
    HdConstant constant;
    if (!type_is_arithmetic(expr->type) || !lower_is_supported(expr->type) ||
        expr->type->kind == TYPE_COMPLEX || !constant_evaluate(expr, &constant) ||
        constant.kind == CONSTANT_ADDRESS)
        return NULL;
    HdIrType type = lower_type(l, expr->type);
    return constant.kind == CONSTANT_FLOAT ? ir_const_float(l->b.fn, type, (double)constant.real)
                                           : ir_const(l->b.fn, type, (int64_t)constant.integer);
}

/* ---- Conditions ---- */

static uint16_t expectation(const HdExpr *expr)
{
    bool is_negated = false;
    for (; expr->kind == EXPR_CAST || (expr->kind == EXPR_UNARY && expr->op == OPERATOR_NOT);
         expr = expr->left)
        is_negated ^= expr->kind == EXPR_UNARY;
    int64_t expected;
    if (strcmp(lower_called_name(expr), "__builtin_expect") != 0 || expr->args.count != 2 ||
        !constant_integer(expr->args.items[1], &expected))
        return 0;
    return (expected != 0) != is_negated ? IR_LIKELY : IR_UNLIKELY;
}

HdInst *lower_branch(HdLowering *l, HdValue condition, const HdExpr *source)
{
    HdInst *branch = ir_if(&l->b, condition);
    branch->flags = expectation(source);
    return branch;
}

static HdValue lower_logical(HdLowering *l, HdExpr *expr)
{
    bool is_or = expr->op == OPERATOR_LOGICAL_OR;
    HdValue left = lower_condition(l, expr->left);
    if (left->op == IR_CONST)
        return left->number == is_or ? left : lower_condition(l, expr->right);

    HdInst *branch = lower_branch(l, left, expr->left);
    lower_enter_arm(l, branch, is_or);
    lower_leave_arm(l, branch, lower_condition(l, expr->right));
    lower_enter_arm(l, branch, !is_or);
    lower_leave_arm(l, branch, ir_bool(&l->b, is_or));
    return ir_add_result(l->b.fn, branch, IR_BOOL);
}

static bool is_logical(const HdExpr *expr)
{
    return expr->kind == EXPR_BINARY &&
           (expr->op == OPERATOR_LOGICAL_AND || expr->op == OPERATOR_LOGICAL_OR);
}

static bool is_comparison(const HdExpr *expr)
{
    return expr->kind == EXPR_BINARY && expr->op >= OPERATOR_EQ && expr->op <= OPERATOR_GE;
}

static HdValue truth_of(HdLowering *l, const HdType *type, HdValue value)
{
    return type->kind == TYPE_COMPLEX && lower_is_supported(type)
               ? lower_complex_truth(l, type, value)
               : lower_truth(l, value);
}

static HdValue compute_condition(HdLowering *l, HdExpr *expr)
{
    if (is_logical(expr))
        return lower_logical(l, expr);
    if (expr->kind == EXPR_UNARY && expr->op == OPERATOR_NOT) {
        HdValue operand = lower_condition(l, expr->left);
        return operand->op == IR_CONST ? ir_bool(&l->b, !operand->number) : ir_not(&l->b, operand);
    }
    if (expr->kind == EXPR_CAST && expr->cast == CAST_VALUE && expr->type->kind == TYPE_BOOL)
        return lower_condition(l, expr->left);

    HdConstant constant;
    if (constant_evaluate(expr, &constant) && constant.kind != CONSTANT_ADDRESS)
        return ir_bool(&l->b, constant.kind == CONSTANT_FLOAT ? constant.real != 0
                                                              : constant.integer != 0);
    if (!is_comparison(expr))
        return truth_of(l, expr->type, lower_value(l, expr));
    HdValue of_parts = lower_complex(l, expr);
    if (of_parts)
        return lower_truth(l, of_parts);
    HdValue left = lower_value(l, expr->left);
    return lower_operator(l, expr->op, expr->left->type, left, lower_value(l, expr->right));
}

HdValue lower_condition(HdLowering *l, HdExpr *expr)
{
    HdLoc outer = l->b.loc;
    l->b.loc = expr->loc;
    HdValue condition = compute_condition(l, expr);
    l->b.loc = outer;
    return condition;
}

/* ---- Arithmetic ---- */

static bool is_product(const HdExpr *expr, HdValue value)
{
    return expr->kind == EXPR_BINARY && expr->op == OPERATOR_MUL && value->op == IR_FMUL;
}

static HdValue negate_if(HdLowering *l, bool negates, HdValue value)
{
    return negates ? ir_unary(&l->b, IR_FNEG, value) : value;
}

/* C17 6.5p8 */
HdValue lower_combine(HdLowering *l, HdExpr *expr, const HdType *type, HdValue left, HdValue right)
{
    bool subtracts = expr->op == OPERATOR_SUB;
    bool may_fuse = l->options->contract && (subtracts || expr->op == OPERATOR_ADD);
    if (may_fuse && is_product(expr->left, left)) {
        ir_remove(left);
        return ir_build(&l->b, IR_FMAD, left->type, ir_arg(left, 0), ir_arg(left, 1),
                        negate_if(l, subtracts, right));
    }
    if (may_fuse && is_product(expr->right, right)) {
        ir_remove(right);
        return ir_build(&l->b, IR_FMAD, right->type, negate_if(l, subtracts, ir_arg(right, 0)),
                        ir_arg(right, 1), left);
    }
    return lower_operator(l, expr->op, type, left, right);
}

static HdValue lower_binary(HdLowering *l, HdExpr *expr)
{
    if (expr->op == OPERATOR_COMMA) {
        lower_effects(l, expr->left);
        return lower_value(l, expr->right);
    }
    if (is_logical(expr) || is_comparison(expr))
        return lower_from_truth(l, compute_condition(l, expr), expr->type);
    HdValue left = lower_value(l, expr->left), right = lower_value(l, expr->right);
    if (expr->right->type->kind == TYPE_POINTER && expr->op == OPERATOR_ADD)
        return lower_operator(l, expr->op, expr->type, right, left);
    return lower_combine(l, expr, expr->left->type, left, right);
}

HdValue lower_negate(HdLowering *l, const HdType *type, HdValue value)
{
    return type_is_floating(type)
               ? ir_unary(&l->b, IR_FNEG, value)
               : lower_operator(l, OPERATOR_SUB, type, ir_const(l->b.fn, value->type, 0), value);
}

static HdValue lower_unary(HdLowering *l, HdExpr *expr)
{
    if (expr->op == OPERATOR_NOT)
        return lower_from_truth(l, compute_condition(l, expr), expr->type);
    HdValue operand = lower_value(l, expr->left);
    if (!lower_is_supported(expr->left->type))
        return lower_placeholder(l, expr->type);
    switch (expr->op) {
    case OPERATOR_COMPLEMENT: return ir_not(&l->b, operand);
    case OPERATOR_IMAG: return ir_const(l->b.fn, operand->type, 0);
    case OPERATOR_NEGATE: return lower_negate(l, expr->type, operand);
    default: return operand;
    }
}

/* Returns the right side, which in C++ comes first. */
static HdValue lower_assignment_operands(HdLowering *l, HdExpr *expr, HdLvalue *object)
{
    bool starts_right =
        l->is_cuda && (ast_has_side_effects(expr->left) || ast_has_side_effects(expr->right));
    HdValue right = starts_right ? lower_value(l, expr->right) : NULL;
    *object = lower_lvalue(l, expr->left);
    return starts_right ? right : lower_value(l, expr->right);
}

static HdValue lower_compound_assign(HdLowering *l, HdExpr *expr)
{
    HdLvalue object;
    HdValue right = lower_assignment_operands(l, expr, &object);
    const HdType *type = expr->operation_type;
    HdUpdate update;
    if (object.type->qualifiers & QUAL_ATOMIC) {
        update = lower_atomic_operator(l, object, expr->op, type, right, IR_ORDERED);
    } else {
        update.before = lower_load(l, object);
        HdValue result =
            lower_combine(l, expr, type, lower_convert(l, update.before, object.type, type), right);
        if (object.bit_field)
            result->flags &= (uint16_t)~IR_NO_WRAP;
        update.after = lower_store(l, object, lower_convert(l, result, type, object.type));
    }
    return expr->is_postfix ? update.before : update.after;
}

/* ---- Choices ---- */

static HdValue lower_alternative(HdLowering *l, HdExpr *alternative, const HdType *type)
{
    if (type->kind != TYPE_VOID)
        return lower_value(l, alternative);
    lower_effects(l, alternative);
    return NULL;
}

static HdValue lower_conditional(HdLowering *l, HdExpr *expr)
{
    const HdType *type = expr->type;
    HdValue condition = lower_condition(l, expr->condition);
    if (condition->op == IR_CONST)
        return lower_alternative(l, condition->number ? expr->left : expr->right, type);

    /* A choice between addresses would keep both objects in memory. */
    HdValue copy = lower_is_aggregate(type) ? lower_allocate(l, type) : NULL;
    HdInst *branch = lower_branch(l, condition, expr->condition);
    for (uint32_t arm = 0; arm < 2; arm++) {
        lower_enter_arm(l, branch, arm);
        HdValue value = lower_alternative(l, arm ? expr->right : expr->left, type);
        if (copy)
            lower_store(l, lower_object_at(copy, type), value);
        lower_leave_arm(l, branch, copy ? NULL : value);
    }
    if (copy || type->kind == TYPE_VOID)
        return copy;
    return ir_add_result(l->b.fn, branch, lower_type(l, type));
}

static HdValue lower_elvis(HdLowering *l, HdExpr *expr)
{
    HdValue left = lower_value(l, expr->left);
    HdInst *branch = ir_if(&l->b, truth_of(l, expr->type, left));
    lower_enter_arm(l, branch, 0);
    lower_leave_arm(l, branch, left);
    lower_enter_arm(l, branch, 1);
    lower_leave_arm(l, branch, lower_value(l, expr->right));
    return ir_add_result(l->b.fn, branch, left->type);
}

/* ---- The rest ---- */

static HdValue lower_cast(HdLowering *l, HdExpr *expr)
{
    HdExpr *operand = expr->left;
    if (expr->cast == CAST_DECAY)
        return lower_lvalue(l, operand).address;
    if (expr->type->kind == TYPE_VOID) {
        lower_effects(l, operand);
        return NULL;
    }
    if (expr->cast == CAST_TO_UNION) {
        HdValue address = lower_allocate(l, expr->type);
        lower_store(l, lower_object_at(address, operand->type), lower_value(l, operand));
        return address;
    }
    /* The value of a const variable need not be fetched, and that of a long double cannot be. */
    bool tries_folding =
        expr->cast == CAST_LOAD ? operand->kind == EXPR_DECL : !lower_is_supported(operand->type);
    HdValue folded = tries_folding ? fold(l, expr) : NULL;
    if (folded)
        return folded;
    if (expr->cast == CAST_LOAD)
        return lower_load(l, lower_lvalue(l, operand));
    if (operand->type->kind == TYPE_VECTOR && lower_is_supported(operand->type))
        return lower_reinterpreted(l, operand, expr->type);
    if (expr->type->kind == TYPE_BOOL)
        return lower_from_truth(l, lower_condition(l, operand), expr->type);
    return lower_value_as(l, operand, expr->type);
}

static HdValue lower_any_call(HdLowering *l, HdExpr *expr)
{
    const char *name = lower_called_name(expr);
    HdValue result;
    if (l->is_cuda && lower_cuda_intrinsic(l, expr, &result))
        return result;
    if (l->is_opencl && expr->kind == EXPR_BUILTIN &&
        (lower_opencl_work_item_call(l, expr, &result) || lower_opencl_builtin(l, expr, &result)))
        return result;
    if (strncmp(name, "__", 2) == 0) {
        result = fold(l, expr);
        if (result || lower_builtin(l, expr, &result) || lower_atomic_builtin(l, expr, &result))
            return result;
    }
    if (expr->kind == EXPR_CALL)
        return lower_call(l, expr);
    lower_unsupported(l, expr->loc, arena_printf(l->arena, "'%s'", name));
    return lower_placeholder(l, expr->type);
}

static bool designates_object(const HdExpr *expr)
{
    return expr->kind >= EXPR_STRING && expr->kind <= EXPR_DEREF;
}

static HdValue compute_value(HdLowering *l, HdExpr *expr)
{
    if (designates_object(expr))
        return lower_load(l, lower_lvalue(l, expr));
    lower_define_all(l, &expr->vla_lengths);
    if (lower_works_on_elements(expr))
        return lower_vector_from(l, expr->type, lower_elements(l, expr));
    bool may_be_complex =
        expr->type->kind == TYPE_COMPLEX ||
        (expr->left && expr->left->type->kind == TYPE_COMPLEX) ||
        (expr->kind == EXPR_COMPOUND_ASSIGN && expr->operation_type->kind == TYPE_COMPLEX);
    HdValue of_parts = may_be_complex ? lower_complex(l, expr) : NULL;
    if (of_parts)
        return of_parts;
    switch (expr->kind) {
    case EXPR_INTEGER: return ir_const(l->b.fn, lower_type(l, expr->type), (int64_t)expr->integer);
    case EXPR_FLOAT: return ir_const_float(l->b.fn, lower_type(l, expr->type), (double)expr->real);
    case EXPR_ADDRESS: return lower_lvalue(l, expr->left).address;
    case EXPR_CAST: return lower_cast(l, expr);
    case EXPR_UNARY: return lower_unary(l, expr);
    case EXPR_BINARY: return lower_binary(l, expr);
    case EXPR_ASSIGN: {
        HdLvalue object;
        HdValue right = lower_assignment_operands(l, expr, &object);
        return lower_store(l, object, right);
    }
    case EXPR_COMPOUND_ASSIGN: return lower_compound_assign(l, expr);
    case EXPR_CONDITIONAL: return lower_conditional(l, expr);
    case EXPR_ELVIS: return lower_elvis(l, expr);
    case EXPR_CALL:
    case EXPR_BUILTIN: return lower_any_call(l, expr);
    case EXPR_VA_ARG: return lower_va_arg(l, expr);
    case EXPR_SIZEOF_VLA:
        if (expr->left)
            lower_effects(l, expr->left);
        return lower_size(l, expr->operand_type);
    case EXPR_STATEMENT: return lower_statement_expression(l, expr);
    default:
        lower_unsupported(l, expr->loc,
                          expr->kind == EXPR_LABEL_ADDRESS ? "the address of a label"
                                                           : "this expression");
        return lower_placeholder(l, expr->type);
    }
}

HdValue lower_value(HdLowering *l, HdExpr *expr)
{
    HdLoc outer = l->b.loc;
    l->b.loc = expr->loc;
    HdValue value = compute_value(l, expr);
    l->b.loc = outer;
    return value;
}

HdValue lower_value_as(HdLowering *l, HdExpr *expr, const HdType *type)
{
    return lower_convert(l, lower_value(l, expr), expr->type, type);
}

void lower_effects(HdLowering *l, HdExpr *expr)
{
    if (designates_object(expr))
        lower_lvalue(l, expr);
    else if (lower_works_on_elements(expr))
        lower_elements(l, expr);
    else
        lower_value(l, expr);
}
