/* The grammar of expressions (C17 6.5). Their typing rules are behind check.h. */
#include "front/check.h"
#include "front/opencl/opencl.h"
#include "front/openmp/hooks.h"

#include <string.h>

static HdExpr *parse_cast(HdParser *p);
static HdExpr *parse_unary(HdParser *p);

static HdExpr *spanning(const HdParser *p, const HdToken *first, HdExpr *expr)
{
    expr->span = parser_span_from(p, first);
    return expr;
}

/* Statements and initialisers hold expressions too, which count towards the height of `expr`. */
static void count_contents(HdParser *p, HdExpr *expr, uint32_t outer_tallest)
{
    check_height(p, expr, p->tallest);
    p->tallest = outer_tallest > p->tallest ? outer_tallest : p->tallest;
}

static uint32_t start_contents(HdParser *p)
{
    uint32_t outer_tallest = p->tallest;
    p->tallest = 0;
    return outer_tallest;
}

/* ---- Primary expressions ---- */

static bool names_the_function(const char *name)
{
    return strcmp(name, "__func__") == 0 || strcmp(name, "__FUNCTION__") == 0 ||
           strcmp(name, "__PRETTY_FUNCTION__") == 0;
}

static HdExpr *parse_undeclared(HdParser *p)
{
    HdExpr *builtin = opencl_is_dialect(p) ? opencl_parse_work_item_call(p) : NULL;
    builtin = !builtin && opencl_is_dialect(p) ? opencl_parse_builtin(p) : builtin;
    builtin = builtin ? builtin : parse_builtin(p);
    if (builtin)
        return builtin;
    const HdToken *token = parser_advance(p);
    HdName *name = token->name;
    if (names_the_function(name->text))
        return literal_string(p, token, p->function ? p->function->name : "");

    const HdType *type = library_function_type(p, name->text);
    bool is_builtin = type && text_starts_with(name->text, "__builtin_");
    if (is_builtin || (parser_at(p, TOKEN_LPAREN) && !opencl_is_dialect(p))) {
        type = type ? type : type_derive(p->arena, TYPE_FUNCTION, type_basic(TYPE_INT));
        return check_decl_reference(p, token, declare_implicit_function(p, token, type));
    }
    const char *reason = opencl_is_dialect(p) ? opencl_missing_feature(name->text) : NULL;
    if (!name->reported_undeclared)
        parser_error(p, token->loc, "'%s' is not declared%s%s", name->text, reason ? ": " : "",
                     reason ? reason : "");
    name->reported_undeclared |= !p->stuck_at;
    return check_error(p, token->loc);
}

static HdExpr *parse_name(HdParser *p)
{
    HdDecl *decl = parser_lookup(p->token->name);
    if (!decl)
        return parse_undeclared(p);
    if (decl->arch_overloads.count)
        arch_note_use(p, decl, p->token->loc);
    if (decl->kind != DECL_TYPEDEF)
        return check_decl_reference(p, parser_advance(p), decl);
    parser_expected(p, "an expression");
    return check_error(p, decl->loc);
}

static HdExpr *parse_statement_expression(HdParser *p)
{
    HdExpr *expr = check_leaf(p, EXPR_STATEMENT, type_basic(TYPE_VOID), p->token);
    if (!p->function) {
        parser_skip_balanced(p);
        return check_fail(p, expr->loc, "a statement expression can only be used in a function");
    }
    HdStmt *outer = p->statement;
    uint32_t outer_tallest = start_contents(p);
    p->statement = NULL;
    expr->body = parse_statement(p);
    p->statement = outer;
    count_contents(p, expr, outer_tallest);
    HdStmtList *stmts = &expr->body->stmts;
    while (stmts->count && VEC_LAST(stmts)->kind == STMT_NULL)
        stmts->count--;
    if (stmts->count && VEC_LAST(stmts)->kind == STMT_EXPR)
        expr->type = VEC_LAST(stmts)->expr->type;
    return expr;
}

static HdExpr *parse_generic(HdParser *p)
{
    HdLoc loc = parser_advance(p)->loc;
    parser_expect(p, TOKEN_LPAREN);
    const HdType *type = check_value(p, parse_assignment(p))->type;
    HdExpr *chosen = NULL, *fallback = NULL;
    while (parser_accept(p, TOKEN_COMMA)) {
        const HdType *candidate = parser_accept(p, TOKEN_DEFAULT) ? NULL : parse_type_name(p);
        parser_expect(p, TOKEN_COLON);
        HdExpr *expr = parse_assignment(p);
        if (!candidate)
            fallback = expr;
        else if (!chosen && type_compatible(type_unqualified(p->arena, type), candidate))
            chosen = expr;
    }
    parser_expect(p, TOKEN_RPAREN);
    if (type->kind == TYPE_ERROR)
        return check_error(p, loc);
    if (!chosen && !fallback)
        return check_fail(p, loc, "'_Generic' has no association for '%s'", parser_spell(p, type));
    return chosen ? chosen : fallback;
}

static HdExpr *parse_primary(HdParser *p)
{
    const HdToken *token = p->token;
    switch (token->kind) {
    case TOKEN_IDENTIFIER: return parse_name(p);
    case TOKEN_NUMBER: return parse_number(p);
    case TOKEN_CHARACTER: return parse_character(p);
    case TOKEN_STRING: return parse_string(p);
    case TOKEN_GENERIC: return parse_generic(p);
    case TOKEN_NULLPTR:
        return check_cast(p, token->loc,
                          check_integer(p, parser_advance(p), type_basic(TYPE_INT), 0),
                          type_pointer_to(p->arena, type_basic(TYPE_VOID)));
    case TOKEN_LPAREN: {
        parser_advance(p);
        HdExpr *expr =
            parser_at(p, TOKEN_LBRACE) ? parse_statement_expression(p) : parse_expression(p);
        parser_expect(p, TOKEN_RPAREN);
        return expr;
    }
    default: parser_expected(p, "an expression"); return check_error(p, token->loc);
    }
}

/* ---- Postfix operators ---- */

HdExprList parse_arguments(HdParser *p)
{
    HdExprList args = {0};
    parser_expect(p, TOKEN_LPAREN);
    if (!parser_at(p, TOKEN_RPAREN)) {
        do
            VEC_PUSH(p->arena, &args, parse_assignment(p));
        while (parser_accept(p, TOKEN_COMMA));
    }
    parser_expect(p, TOKEN_RPAREN);
    return args;
}

static HdExpr *parse_subscript(HdParser *p, HdExpr *operand)
{
    HdLoc loc = parser_advance(p)->loc;
    bool allow_sections = p->allow_sections;
    p->allow_sections = false;
    HdExpr *index = allow_sections && parser_at(p, TOKEN_COLON) ? NULL : parse_expression(p);
    HdExpr *expr;
    if (allow_sections && parser_accept(p, TOKEN_COLON)) {
        HdExpr *length =
            parser_at(p, TOKEN_RBRACKET) || parser_at(p, TOKEN_COLON) ? NULL : parse_expression(p);
        expr = check_section(p, loc, operand, index, length);
        if (parser_accept(p, TOKEN_COLON) && !parser_at(p, TOKEN_RBRACKET))
            expr = check_stride(p, expr, parse_expression(p));
    } else {
        expr = check_index(p, loc, operand, index);
    }
    p->allow_sections = allow_sections;
    parser_expect(p, TOKEN_RBRACKET);
    return expr;
}

static HdExpr *parse_member(HdParser *p, HdExpr *operand)
{
    const HdToken *op = parser_advance(p), *name = parser_expect_identifier(p);
    if (!name)
        return check_error(p, op->loc);
    return op->kind == TOKEN_DOT ? check_member(p, op->loc, operand, name)
                                 : check_arrow(p, op->loc, operand, name);
}

HdExpr *parse_postfix_operators(HdParser *p, const HdToken *first, HdExpr *operand)
{
    for (;;) {
        spanning(p, first, operand);
        switch (p->token->kind) {
        case TOKEN_LBRACKET: operand = parse_subscript(p, operand); break;
        case TOKEN_LPAREN:
            if (operand->kind == EXPR_DECL && operand->decl->variants)
                operand = openmp_choose_variant(p, operand);
            operand = check_call(p, operand, parse_arguments(p));
            break;
        case TOKEN_DOT:
        case TOKEN_ARROW: operand = parse_member(p, operand); break;
        case TOKEN_INCREMENT:
        case TOKEN_DECREMENT: operand = check_increment(p, parser_advance(p), operand, true); break;
        default: return operand;
        }
    }
}

/* ---- Prefix operators and casts ---- */

/* A type name in parentheses, and the lengths of its arrays. */
typedef struct {
    const HdToken *first;
    const HdType *type;
    HdDeclList lengths;
} HdTypeOperand;

static bool at_type_operand(const HdParser *p)
{
    return parser_at(p, TOKEN_LPAREN) && parser_starts_type_name(parser_peek(p, 1));
}

static HdTypeOperand parse_type_operand(HdParser *p)
{
    uint32_t mark = p->temporaries.count;
    HdTypeOperand operand = {.first = parser_advance(p)};
    operand.type = parse_evaluated_type_name(p);
    scope_take_temporaries(p, mark, &operand.lengths);
    parser_expect(p, TOKEN_RPAREN);
    return operand;
}

static HdExpr *parse_compound_literal(HdParser *p, HdTypeOperand operand)
{
    HdDecl *decl = scope_new_decl(p, DECL_VARIABLE, NULL, operand.type, operand.first->loc);
    decl->storage = p->function ? STORAGE_AUTOMATIC : STORAGE_STATIC;
    uint32_t mark = p->temporaries.count, outer_tallest = start_contents(p);
    parse_initializer(p, decl);
    HdExpr *expr = check_leaf(p, EXPR_COMPOUND_LITERAL, decl->type, operand.first);
    count_contents(p, expr, outer_tallest);
    expr->decl = decl;
    expr->is_lvalue = true;
    expr->vla_lengths = operand.lengths;
    scope_take_temporaries(p, mark, &expr->vla_lengths);
    return parse_postfix_operators(p, operand.first, expr);
}

static HdExpr *parse_sizeof_or_alignof(HdParser *p, const HdToken *op)
{
    HdTypeOperand type = {0};
    HdExpr *operand = NULL;
    if (!at_type_operand(p)) {
        operand = parse_unary(p);
    } else {
        type = parse_type_operand(p);
        operand = parser_at(p, TOKEN_LBRACE) ? parse_compound_literal(p, type) : NULL;
    }
    if (operand)
        type = (HdTypeOperand){.type = operand->type};
    if (op->kind != TOKEN_SIZEOF)
        return check_alignof(p, op, type.type, operand);
    HdExpr *size = check_sizeof(p, op, type.type, operand);
    if (size->kind == EXPR_SIZEOF_VLA)
        size->vla_lengths = type.lengths;
    return size;
}

static HdExpr *parse_label_address(HdParser *p, const HdToken *op)
{
    HdExpr *expr =
        check_leaf(p, EXPR_LABEL_ADDRESS, type_pointer_to(p->arena, type_basic(TYPE_VOID)), op);
    expr->body = parse_label_use(p);
    return expr;
}

/* NULL if `op`, which has been passed, is no prefix operator. */
static HdExpr *parse_prefixed(HdParser *p, const HdToken *op)
{
    switch (op->kind) {
    case TOKEN_INCREMENT:
    case TOKEN_DECREMENT: return check_increment(p, op, parse_cast(p), false);
    case TOKEN_AMP: return check_address(p, op->loc, parse_cast(p));
    case TOKEN_STAR: return check_deref(p, op->loc, parse_cast(p));
    case TOKEN_PLUS: return check_unary(p, op->loc, OPERATOR_PLUS, parse_cast(p));
    case TOKEN_MINUS: return check_unary(p, op->loc, OPERATOR_NEGATE, parse_cast(p));
    case TOKEN_TILDE: return check_unary(p, op->loc, OPERATOR_COMPLEMENT, parse_cast(p));
    case TOKEN_BANG: return check_unary(p, op->loc, OPERATOR_NOT, parse_cast(p));
    case TOKEN_REAL: return check_unary(p, op->loc, OPERATOR_REAL, parse_cast(p));
    case TOKEN_IMAG: return check_unary(p, op->loc, OPERATOR_IMAG, parse_cast(p));
    case TOKEN_EXTENSION: return parse_cast(p);
    case TOKEN_AMP_AMP: return parse_label_address(p, op);
    case TOKEN_SIZEOF:
    case TOKEN_ALIGNOF:
    case TOKEN_GNU_ALIGNOF: return parse_sizeof_or_alignof(p, op);
    default: return NULL;
    }
}

static HdExpr *parse_unary(HdParser *p)
{
    parser_enter(p);
    const HdToken *first = parser_advance(p);
    HdExpr *expr = parse_prefixed(p, first);
    if (!expr) {
        p->token = first;
        expr = parse_postfix_operators(p, first, parse_primary(p));
    }
    parser_leave(p);
    return spanning(p, first, expr);
}

/* OpenMP's `([rows][columns])pointer`. */
static HdExpr *parse_shaped(HdParser *p)
{
    const HdToken *first = parser_advance(p);
    HdExprList lengths = {0};
    p->allow_sections = false;
    while (parser_accept(p, TOKEN_LBRACKET)) {
        VEC_PUSH(p->arena, &lengths, parse_expression(p));
        parser_expect(p, TOKEN_RBRACKET);
    }
    parser_expect(p, TOKEN_RPAREN);
    HdExpr *shaped = check_shape(p, first->loc, parse_cast(p), lengths);
    p->allow_sections = true;
    return spanning(p, first, shaped);
}

static HdExpr *parse_cast(HdParser *p)
{
    if (p->allow_sections && parser_at(p, TOKEN_LPAREN) &&
        parser_peek(p, 1)->kind == TOKEN_LBRACKET)
        return parse_shaped(p);
    if (!at_type_operand(p))
        return parse_unary(p);
    parser_enter(p);
    HdTypeOperand type = parse_type_operand(p);
    HdExpr *expr;
    if (parser_at(p, TOKEN_LBRACE)) {
        expr = parse_compound_literal(p, type);
    } else if (opencl_is_dialect(p) && type.type->kind == TYPE_VECTOR &&
               parser_at(p, TOKEN_LPAREN) && !at_type_operand(p)) {
        expr = parse_postfix_operators(p, type.first,
                                       opencl_parse_vector_literal(p, type.type, type.first->loc));
    } else {
        expr = spanning(p, type.first, check_cast(p, type.first->loc, parse_cast(p), type.type));
        expr->vla_lengths = type.lengths;
    }
    parser_leave(p);
    return expr;
}

/* ---- Infix operators ---- */

typedef struct {
    HdOperator op;
    int precedence; /* 0 if the token is no binary operator */
} HdInfix;

enum { ASSIGNS = -1 };

static const HdInfix infixes[TOKEN_KIND_COUNT] = {
    [TOKEN_STAR] = {OPERATOR_MUL, 10},
    [TOKEN_SLASH] = {OPERATOR_DIV, 10},
    [TOKEN_PERCENT] = {OPERATOR_REM, 10},
    [TOKEN_PLUS] = {OPERATOR_ADD, 9},
    [TOKEN_MINUS] = {OPERATOR_SUB, 9},
    [TOKEN_SHL] = {OPERATOR_SHL, 8},
    [TOKEN_SHR] = {OPERATOR_SHR, 8},
    [TOKEN_LT] = {OPERATOR_LT, 7},
    [TOKEN_LE] = {OPERATOR_LE, 7},
    [TOKEN_GT] = {OPERATOR_GT, 7},
    [TOKEN_GE] = {OPERATOR_GE, 7},
    [TOKEN_EQ] = {OPERATOR_EQ, 6},
    [TOKEN_NE] = {OPERATOR_NE, 6},
    [TOKEN_AMP] = {OPERATOR_AND, 5},
    [TOKEN_CARET] = {OPERATOR_XOR, 4},
    [TOKEN_PIPE] = {OPERATOR_OR, 3},
    [TOKEN_AMP_AMP] = {OPERATOR_LOGICAL_AND, 2},
    [TOKEN_PIPE_PIPE] = {OPERATOR_LOGICAL_OR, 1},
    [TOKEN_PLUS_ASSIGN] = {OPERATOR_ADD, ASSIGNS},
    [TOKEN_MINUS_ASSIGN] = {OPERATOR_SUB, ASSIGNS},
    [TOKEN_STAR_ASSIGN] = {OPERATOR_MUL, ASSIGNS},
    [TOKEN_SLASH_ASSIGN] = {OPERATOR_DIV, ASSIGNS},
    [TOKEN_PERCENT_ASSIGN] = {OPERATOR_REM, ASSIGNS},
    [TOKEN_AMP_ASSIGN] = {OPERATOR_AND, ASSIGNS},
    [TOKEN_PIPE_ASSIGN] = {OPERATOR_OR, ASSIGNS},
    [TOKEN_CARET_ASSIGN] = {OPERATOR_XOR, ASSIGNS},
    [TOKEN_SHL_ASSIGN] = {OPERATOR_SHL, ASSIGNS},
    [TOKEN_SHR_ASSIGN] = {OPERATOR_SHR, ASSIGNS},
};

static HdExpr *parse_binary(HdParser *p, int least_precedence)
{
    HdExpr *left = parse_cast(p);
    while (infixes[p->token->kind].precedence >= least_precedence) {
        const HdToken *op = parser_advance(p);
        HdInfix infix = infixes[op->kind];
        left = check_binary(p, op->loc, infix.op, left, parse_binary(p, infix.precedence + 1));
    }
    return left;
}

HdExpr *parse_conditional(HdParser *p)
{
    if (p->grammar)
        return p->grammar->conditional(p);
    HdExpr *condition = parse_binary(p, 1);
    if (!parser_at(p, TOKEN_QUESTION))
        return condition;
    HdLoc loc = parser_advance(p)->loc;
    parser_enter(p);
    HdExpr *left = parser_at(p, TOKEN_COLON) ? NULL : parse_expression(p);
    parser_expect(p, TOKEN_COLON);
    HdExpr *right = parse_conditional(p);
    parser_leave(p);
    return check_conditional(p, loc, condition, left, right);
}

HdExpr *parse_assignment(HdParser *p)
{
    if (p->grammar)
        return p->grammar->assignment(p);
    HdExpr *left = parse_conditional(p);
    if (!parser_at(p, TOKEN_ASSIGN) && infixes[p->token->kind].precedence != ASSIGNS)
        return left;
    const HdToken *op = parser_advance(p);
    parser_enter(p);
    HdExpr *right = parse_assignment(p);
    parser_leave(p);
    if (op->kind == TOKEN_ASSIGN)
        return check_assign(p, op->loc, left, right);
    return check_compound_assign(p, op->loc, infixes[op->kind].op, left, right);
}

HdExpr *parse_expression(HdParser *p)
{
    if (p->grammar)
        return p->grammar->expression(p);
    HdExpr *expr = parse_assignment(p);
    while (parser_at(p, TOKEN_COMMA)) {
        HdLoc loc = parser_advance(p)->loc;
        expr = check_binary(p, loc, OPERATOR_COMMA, expr, parse_assignment(p));
    }
    return expr;
}

bool parse_integer_constant(HdParser *p, int64_t *value)
{
    return check_integer_constant(p, parse_conditional(p), value);
}
