/* Questions about directives, their list items, and the trees beneath them. */
#include "front/openmp/internal.h"

/* ---- Directives ---- */

const HdOmpClause *openmp_clause(const HdOmpDirective *directive, HdOmpClauseKind kind)
{
    VEC_FOR_EACH(clause, &directive->clauses) {
        if (clause->kind == kind)
            return clause;
    }
    return NULL;
}

const HdOmpClause *openmp_if_clause(const HdOmpDirective *directive, HdOmpLeaf leaf)
{
    VEC_FOR_EACH(clause, &directive->clauses) {
        if (clause->kind == CLAUSE_IF && clause->leaves & leaf)
            return clause;
    }
    return NULL;
}

const HdOmpClause *openmp_clause_naming(const HdOmpDirective *directive, HdOmpClauseKind kind,
                                        const HdDecl *variable)
{
    VEC_FOR_EACH(clause, &directive->clauses) {
        if (clause->kind != kind)
            continue;
        VEC_FOR_EACH(item, &clause->items) {
            if (openmp_path(*item).variable == variable)
                return clause;
        }
    }
    return NULL;
}

HdOmpDirective *openmp_only_child(const HdOmpDirective *directive)
{
    const HdStmt *body = directive->stmt->body ? openmp_unwrap(directive->stmt->body) : NULL;
    return body && body->kind == STMT_OMP ? body->directive : NULL;
}

bool openmp_is_shared_loop_variable(const HdOmpDirective *directive, const HdDecl *variable)
{
    for (uint32_t i = 0; i < directive->nest.shared_depth; i++)
        if (directive->nest.loops.items[i].variable == variable)
            return true;
    return false;
}

bool openmp_is_loop_variable(const HdOmpDirective *directive, const HdDecl *variable)
{
    VEC_FOR_EACH(loop, &directive->nest.loops) {
        if (loop->variable == variable)
            return true;
    }
    return false;
}

bool openmp_declares(const HdOmpDirective *directive, const HdDecl *variable)
{
    HdSpan span = directive->stmt->span;
    return span.begin <= variable->span.begin && variable->span.begin < span.end;
}

uint32_t openmp_loop_binding(const HdOmpDirective *directive)
{
    const uint32_t forks = OMP_TEAMS | OMP_PARALLEL;
    const HdOmpClause *bind = openmp_clause(directive, CLAUSE_BIND);
    if (bind)
        return (uint32_t)bind->choice;
    if (directive->leaves & forks)
        return directive->leaves & forks;
    uint32_t around = directive->parent ? directive->parent->leaves & ~(uint32_t)OMP_TARGET : 0;
    return around == OMP_TEAMS || around == OMP_PARALLEL ? around : 0;
}

/* ---- List items ---- */

static bool is_cast(const HdExpr *expr, HdCastKind kind)
{
    return expr->kind == EXPR_CAST && expr->cast == kind;
}

HdExpr *openmp_subscripted_array(const HdExpr *item)
{
    if (item->kind != EXPR_INDEX && item->kind != EXPR_SECTION)
        return NULL;
    HdExpr *left = is_cast(item->left, CAST_DECAY) ? item->left->left : item->left;
    return left->type->kind == TYPE_ARRAY ? left : NULL;
}

/* Before OpenMP 5.1, the clauses for pointers took arrays too. */
bool openmp_names_own_address(const HdOmpClause *clause, HdExpr *item)
{
    bool is_for_addresses = clause->kind == CLAUSE_HAS_DEVICE_ADDR || clause->choice;
    return is_for_addresses ? !openmp_path(item).pointer : item->type->kind != TYPE_POINTER;
}

HdExpr *openmp_stride(const HdExpr *section)
{
    int64_t stride;
    if (!section->args.count || (constant_integer(section->args.items[0], &stride) && stride == 1))
        return NULL;
    return section->args.items[0];
}

bool openmp_is_section(const HdExpr *item)
{
    while (item && item->kind != EXPR_SECTION)
        item = openmp_subscripted_array(item);
    return item != NULL;
}

/* The expression that an lvalue or pointer is derived from, or NULL. */
static HdExpr *step_back(const HdExpr *expr)
{
    switch (expr->kind) {
    case EXPR_MEMBER:
    case EXPR_INDEX:
    case EXPR_SECTION:
    case EXPR_DEREF:
    case EXPR_ADDRESS: return expr->left;
    case EXPR_CAST: return expr->type->kind == TYPE_POINTER ? expr->left : NULL;
    case EXPR_BINARY:
        return expr->op != OPERATOR_COMMA && expr->left->type->kind == TYPE_POINTER ? expr->left
                                                                                    : NULL;
    default: return NULL;
    }
}

HdOmpPath openmp_path(HdExpr *item)
{
    HdOmpPath path = {0};
    for (HdExpr *expr = item; expr; expr = step_back(expr)) {
        if (expr->kind == EXPR_DECL && expr->decl->kind == DECL_VARIABLE)
            path.variable = expr->decl;
        if (path.pointer)
            continue;
        path.is_member |= expr->kind == EXPR_MEMBER;
        if (is_cast(expr, CAST_LOAD))
            path.pointer = expr->left;
    }
    return path;
}

/* ---- Trees ---- */

HdStmt *openmp_unwrap(HdStmt *stmt)
{
    while (stmt->kind == STMT_COMPOUND) {
        HdStmt *only = NULL;
        VEC_FOR_EACH(it, &stmt->stmts) {
            if ((*it)->kind == STMT_NULL)
                continue;
            if (only)
                return stmt;
            only = *it;
        }
        if (!only)
            break;
        stmt = only;
    }
    return stmt;
}

HdExpr *openmp_strip(HdExpr *expr)
{
    while (expr->kind == EXPR_CAST && expr->is_implicit)
        expr = expr->left;
    return expr;
}

static bool same_payload(const HdExpr *a, const HdExpr *b)
{
    switch (a->kind) {
    case EXPR_INTEGER: return a->integer == b->integer;
    case EXPR_FLOAT: return a->real == b->real;
    case EXPR_DECL: return a->decl == b->decl;
    case EXPR_MEMBER: return a->field == b->field;
    case EXPR_CAST: return a->cast == b->cast && a->type->kind == b->type->kind;
    case EXPR_UNARY:
    case EXPR_BINARY: return a->op == b->op;
    case EXPR_CONDITIONAL: return openmp_same_expr(a->condition, b->condition);
    case EXPR_SECTION: return openmp_same_expr(a->length, b->length);
    case EXPR_INDEX:
    case EXPR_DEREF:
    case EXPR_ADDRESS:
    case EXPR_CALL: return true;
    default: return false;
    }
}

bool openmp_same_expr(const HdExpr *a, const HdExpr *b)
{
    if (a == b || !a || !b)
        return a == b;
    if (a->kind != b->kind || a->args.count != b->args.count || !same_payload(a, b))
        return false;
    for (uint32_t i = 0; i < a->args.count; i++)
        if (!openmp_same_expr(a->args.items[i], b->args.items[i]))
            return false;
    return openmp_same_expr(a->left, b->left) && openmp_same_expr(a->right, b->right);
}

typedef struct {
    const HdExpr *part;
    bool found;
} Search;

static bool search(void *context, HdExpr *expr)
{
    Search *s = context;
    s->found |= openmp_same_expr(expr, s->part);
    return !s->found;
}

bool openmp_contains(HdExpr *expr, const HdExpr *part)
{
    Search s = {part, false};
    ast_visit_expr(&(HdVisitor){.expr = search, .context = &s}, expr);
    return s.found;
}

HdDecl *openmp_new_variable(HdArena *arena, const char *name, const HdType *type, HdLoc loc)
{
    HdDecl *variable = ARENA_NEW(arena, HdDecl);
    *variable = (HdDecl){.kind = DECL_VARIABLE, .name = name, .symbol = name, .loc = loc};
    variable->type = type_unqualified(arena, type);
    return variable;
}

HdExpr *openmp_reference(HdArena *arena, HdDecl *variable, HdLoc loc)
{
    HdExpr *expr = ARENA_NEW(arena, HdExpr);
    *expr = (HdExpr){.kind = EXPR_DECL, .type = variable->type, .loc = loc, .is_lvalue = true};
    expr->decl = variable;
    return expr;
}
