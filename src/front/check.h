/* The typing rules of expressions: each function checks its operands and builds a node. */
#pragma once

#include "front/grammar.h"

static inline bool check_failed(const HdExpr *expr)
{
    return expr->type->kind == TYPE_ERROR;
}

/* ---- convert.c ---- */

/* The operands are optional; the span covers them. */
HdExpr *check_node(HdParser *p, HdExprKind kind, const HdType *type, HdLoc loc, HdExpr *left,
                   HdExpr *right);
HdExpr *check_leaf(HdParser *p, HdExprKind kind, const HdType *type, const HdToken *at);
/* Records that a node has a child of that height. */
void check_height(HdParser *p, HdExpr *expr, uint32_t child_height);
HdExpr *check_error(HdParser *p, HdLoc loc);
/* Reports an error, and returns check_error. */
HdExpr *check_fail(HdParser *p, HdLoc loc, const char *format, ...) DIAG_FORMAT(3);

/* Of a value, to a type that it is known to convert to. */
HdExpr *check_implicit_cast(HdParser *p, HdExpr *value, const HdType *type);
HdExpr *check_cast(HdParser *p, HdLoc loc, HdExpr *expr, const HdType *type);
/* The integer promotions, which depend on a bit-field's width. */
const HdType *check_promoted_type(HdParser *p, const HdExpr *expr);
HdExpr *check_promote(HdParser *p, HdExpr *expr);
/* An integer, as a long. `what` names it in the message. */
HdExpr *check_offset(HdParser *p, HdExpr *expr, const char *what);
/* `type` is the parameter's, or NULL without one. */
HdExpr *check_argument(HdParser *p, HdExpr *expr, const HdType *type);
bool check_is_null_pointer(HdExpr *value);
bool check_integer_constant(HdParser *p, HdExpr *expr, int64_t *value);

/* ---- operators.c ---- */

HdExpr *check_unary(HdParser *p, HdLoc loc, HdOperator op, HdExpr *operand);
HdExpr *check_assign(HdParser *p, HdLoc loc, HdExpr *left, HdExpr *right);
HdExpr *check_compound_assign(HdParser *p, HdLoc loc, HdOperator op, HdExpr *left, HdExpr *right);
HdExpr *check_increment(HdParser *p, const HdToken *op, HdExpr *operand, bool is_postfix);
/* Without `left` it is GNU's `condition ?: right`. */
HdExpr *check_conditional(HdParser *p, HdLoc loc, HdExpr *condition, HdExpr *left, HdExpr *right);

/* ---- access.c ---- */

typedef VEC(const HdField *) HdFieldPath;

/* The named member, followed by the anonymous ones around it from the inside out. Empty, and
 * reported, if there is none. */
HdFieldPath check_find_field(HdParser *p, const HdType *record, const HdToken *name);
HdExpr *check_member(HdParser *p, HdLoc loc, HdExpr *object, const HdToken *name);
HdExpr *check_arrow(HdParser *p, HdLoc loc, HdExpr *pointer, const HdToken *name);
HdExpr *check_deref(HdParser *p, HdLoc loc, HdExpr *pointer);
HdExpr *check_address(HdParser *p, HdLoc loc, HdExpr *operand);
HdExpr *check_index(HdParser *p, HdLoc loc, HdExpr *left, HdExpr *right);
HdExpr *check_section(HdParser *p, HdLoc loc, HdExpr *base, HdExpr *lower, HdExpr *length);
HdExpr *check_shape(HdParser *p, HdLoc loc, HdExpr *pointer, HdExprList lengths);
HdExpr *check_stride(HdParser *p, HdExpr *section, HdExpr *stride);
HdExpr *check_call(HdParser *p, HdExpr *callee, HdExprList args);
/* Of `operand` if there is one, else of `type`. */
HdExpr *check_sizeof(HdParser *p, const HdToken *at, const HdType *type, HdExpr *operand);
HdExpr *check_alignof(HdParser *p, const HdToken *at, const HdType *type, const HdExpr *operand);

/* ---- overload.c ---- */

/* A name stands for the newest of its overloads, which leads to the others. */
HdDecl *overload_find(HdDecl *newest, const HdType *type);
/* `newest` is NULL for the first. */
void overload_add(HdParser *p, HdDecl *decl, HdDecl *newest);
/* In OpenCL a program's overloads join the built-in ones. The call of one of those, or NULL. */
HdExpr *overload_prefer_builtin(HdParser *p, const HdExpr *callee, HdExprList args);
/* Makes the callee the overload that suits the arguments best. */
HdExpr *overload_resolve(HdParser *p, HdExpr *callee, HdExprList args);

/* ---- expression.c ---- */

/* A parenthesised list. */
HdExprList parse_arguments(HdParser *p);
/* Any postfix operators that follow `operand`, which starts at `first`. */
HdExpr *parse_postfix_operators(HdParser *p, const HdToken *first, HdExpr *operand);
