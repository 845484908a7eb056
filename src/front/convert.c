/* Making expression nodes, and converting between types (C17 6.3, 6.5.4, 6.5.16.1). */
#include "front/check.h"
#include "front/constant.h"
#include "front/opencl/opencl.h"

/* ---- Nodes ---- */

void check_height(HdParser *p, HdExpr *expr, uint32_t child_height)
{
    if (child_height < expr->height)
        return;
    expr->height = child_height + 1;
    p->tallest = expr->height > p->tallest ? expr->height : p->tallest;
    if (expr->height > AST_MAX_EXPR_HEIGHT)
        parser_give_up(p, expr->loc, "the depth of this expression", AST_MAX_EXPR_HEIGHT);
}

HdExpr *check_node(HdParser *p, HdExprKind kind, const HdType *type, HdLoc loc, HdExpr *left,
                   HdExpr *right)
{
    HdExpr *expr = ARENA_NEW(p->arena, HdExpr);
    expr->kind = kind;
    expr->type = type;
    expr->loc = loc;
    expr->left = left;
    expr->right = right;
    if (left) {
        expr->span = left->span;
        check_height(p, expr, left->height);
    }
    if (right) {
        expr->span.end = right->span.end;
        check_height(p, expr, right->height);
    }
    return expr;
}

HdExpr *check_leaf(HdParser *p, HdExprKind kind, const HdType *type, const HdToken *at)
{
    HdExpr *expr = check_node(p, kind, type, at->loc, NULL, NULL);
    expr->span = at->span;
    return expr;
}

HdExpr *check_error(HdParser *p, HdLoc loc)
{
    return check_node(p, EXPR_ERROR, type_basic(TYPE_ERROR), loc, NULL, NULL);
}

HdExpr *check_fail(HdParser *p, HdLoc loc, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    if (!p->stuck_at)
        diag_verror(p->diags, loc, format, args);
    va_end(args);
    return check_error(p, loc);
}

HdExpr *check_integer(HdParser *p, const HdToken *at, const HdType *type, uint64_t value)
{
    HdExpr *expr = check_leaf(p, EXPR_INTEGER, type, at);
    expr->integer = constant_wrap(value, type);
    return expr;
}

HdExpr *check_decl_reference(HdParser *p, const HdToken *at, HdDecl *decl)
{
    if (decl->kind == DECL_ENUMERATOR)
        return check_integer(p, at, decl->type, (uint64_t)decl->value);
    HdExpr *expr = check_leaf(p, EXPR_DECL, decl->type, at);
    expr->decl = decl;
    expr->is_lvalue = decl->kind == DECL_VARIABLE;
    return expr;
}

/* ---- Implicit conversions ---- */

static HdExpr *new_cast(HdParser *p, HdCastKind cast, HdExpr *operand, const HdType *type)
{
    HdExpr *expr = check_node(p, EXPR_CAST, type, operand->loc, operand, NULL);
    expr->cast = cast;
    expr->is_implicit = true;
    return expr;
}

HdExpr *check_value(HdParser *p, HdExpr *expr)
{
    const HdType *type = expr->type;
    if (expr->kind == EXPR_SECTION)
        return check_fail(p, expr->loc, "an array section cannot be used as a value");
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION)
        return new_cast(p, CAST_DECAY, expr, declarator_adjust_parameter(p, type));
    if (!expr->is_lvalue || check_failed(expr))
        return expr;
    if (type->kind != TYPE_VOID && !type_is_complete(type))
        return check_fail(p, expr->loc, "this value has the incomplete type '%s'",
                          parser_spell(p, type));
    return new_cast(p, CAST_LOAD, expr, type_unqualified(p->arena, type));
}

HdExpr *check_implicit_cast(HdParser *p, HdExpr *value, const HdType *type)
{
    if (check_failed(value) ||
        (value->type->kind == type->kind && type_compatible_unqualified(value->type, type)))
        return value;
    return new_cast(p, CAST_VALUE, value, type_unqualified(p->arena, type));
}

/* The bit-field whose value the expression has, or NULL. */
static const HdField *bit_field_of(const HdExpr *expr)
{
    for (;;) {
        if (expr->kind == EXPR_BINARY && expr->op == OPERATOR_COMMA)
            expr = expr->right;
        else if (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_COMPOUND_ASSIGN ||
                 (expr->kind == EXPR_CAST && expr->cast == CAST_LOAD))
            expr = expr->left;
        else
            return expr->kind == EXPR_MEMBER && expr->field->is_bit_field ? expr->field : NULL;
    }
}

const HdType *check_promoted_type(HdParser *p, const HdExpr *expr)
{
    const HdField *field = bit_field_of(expr);
    if (field && field->bit_width <= 32)
        return type_basic(field->bit_width < 32 || type_is_signed(field->type) ? TYPE_INT
                                                                               : TYPE_UINT);
    return type_promoted(type_unqualified(p->arena, expr->type));
}

HdExpr *check_promote(HdParser *p, HdExpr *expr)
{
    expr = check_value(p, expr);
    return check_implicit_cast(p, expr, check_promoted_type(p, expr));
}

HdExpr *check_condition(HdParser *p, HdExpr *expr)
{
    expr = check_value(p, expr);
    if (!check_failed(expr) && !type_is_scalar(expr->type))
        return check_fail(p, expr->loc, "a condition needs a scalar, not '%s'",
                          parser_spell(p, expr->type));
    return check_implicit_cast(p, expr, type_basic(TYPE_BOOL));
}

HdExpr *check_offset(HdParser *p, HdExpr *expr, const char *what)
{
    expr = check_value(p, expr);
    if (!check_failed(expr) && !type_is_integer(expr->type))
        return check_fail(p, expr->loc, "%s must be an integer, not '%s'", what,
                          parser_spell(p, expr->type));
    return check_implicit_cast(p, expr, type_basic(TYPE_LONG));
}

/* The host compiler, which sees the same code, warns of the doubtful ones. */
static bool converts(const HdType *from, const HdType *to)
{
    if (from->kind == TYPE_POINTER || to->kind == TYPE_POINTER)
        return (from->kind == TYPE_POINTER || type_is_integer(from)) &&
               (to->kind == TYPE_POINTER || type_is_integer(to));
    if (from->kind == TYPE_VECTOR && to->kind == TYPE_VECTOR)
        return type_size(from) == type_size(to);
    if (type_is_record(from))
        return type_compatible_unqualified(from, to);
    return type_is_arithmetic(from) && type_is_arithmetic(to);
}

static bool is_widened(const HdParser *p, const HdExpr *value, const HdType *type)
{
    return opencl_is_dialect(p) && type->kind == TYPE_VECTOR && type_is_arithmetic(value->type);
}

static bool is_forbidden(const HdParser *p, HdExpr *value, const HdType *type, bool is_explicit)
{
    return opencl_is_dialect(p) && !opencl_allows_conversion(value, type, is_explicit);
}

HdExpr *check_convert(HdParser *p, HdExpr *expr, const HdType *type)
{
    expr = check_value(p, expr);
    if (check_failed(expr) || type->kind == TYPE_ERROR)
        return check_error(p, expr->loc);
    if (is_widened(p, expr, type))
        return opencl_widen(p, expr, type);
    if ((!expr->is_untyped && !converts(expr->type, type)) || is_forbidden(p, expr, type, false))
        return check_fail(p, expr->loc, "'%s' cannot be converted to '%s'",
                          parser_spell(p, expr->type), parser_spell(p, type));
    return check_implicit_cast(p, expr, type);
}

/* NULL if no member has the value's type, or with `loosely` one that it converts to. */
static HdExpr *cast_to_union(HdParser *p, HdExpr *value, const HdType *type, bool loosely)
{
    VEC_FOR_EACH(field, &type->tag->fields)
        if (loosely ? converts(value->type, field->type)
                    : type_compatible_unqualified(value->type, field->type))
            return new_cast(p, CAST_TO_UNION, check_implicit_cast(p, value, field->type),
                            type_unqualified(p->arena, type));
    return NULL;
}

HdExpr *check_argument(HdParser *p, HdExpr *expr, const HdType *type)
{
    expr = check_value(p, expr);
    if (!type && expr->type->kind == TYPE_VOID)
        return check_fail(p, expr->loc, "an argument cannot have type 'void'");
    if (!type)
        return check_implicit_cast(p, expr, type_promoted_argument(check_promoted_type(p, expr)));
    HdExpr *member = type->kind == TYPE_UNION && type->tag->is_transparent
                         ? cast_to_union(p, expr, type, true)
                         : NULL;
    return member ? member : check_convert(p, expr, type);
}

/* ---- Casts ---- */

static bool reinterprets_vector(const HdType *from, const HdType *to)
{
    return (from->kind == TYPE_VECTOR || type_is_integer(from)) &&
           (to->kind == TYPE_VECTOR || type_is_integer(to)) && type_size(from) == type_size(to);
}

HdExpr *check_cast(HdParser *p, HdLoc loc, HdExpr *expr, const HdType *type)
{
    expr = check_value(p, expr);
    if (check_failed(expr) || type->kind == TYPE_ERROR)
        return check_error(p, loc);
    if (is_widened(p, expr, type))
        return opencl_widen(p, expr, type);
    HdExpr *cast = NULL;
    if (type->kind == TYPE_VOID || expr->is_untyped || converts(expr->type, type) ||
        reinterprets_vector(expr->type, type))
        cast = new_cast(p, CAST_VALUE, expr, type_unqualified(p->arena, type));
    else if (type->kind == TYPE_UNION)
        cast = cast_to_union(p, expr, type, false);
    if (!cast || is_forbidden(p, expr, type, true))
        return check_fail(p, loc, "'%s' cannot be cast to '%s'", parser_spell(p, expr->type),
                          parser_spell(p, type));
    cast->loc = loc;
    cast->is_implicit = false;
    return cast;
}

/* ---- Constants ---- */

bool check_is_null_pointer(HdExpr *value)
{
    const HdType *type = value->type;
    if (value->kind == EXPR_CAST && value->cast == CAST_VALUE && type->kind == TYPE_POINTER &&
        type->base->kind == TYPE_VOID && !type->base->qualifiers)
        value = value->left;
    int64_t number;
    return constant_integer(value, &number) && number == 0;
}

bool check_integer_constant(HdParser *p, HdExpr *expr, int64_t *value)
{
    expr = check_value(p, expr);
    if (constant_integer(expr, value))
        return true;
    if (!check_failed(expr))
        parser_error(p, expr->loc, "this must be an integer constant");
    return false;
}
