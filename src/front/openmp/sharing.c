/* The outer variables that a construct uses, and the data-sharing that no clause spells out
 * (OpenMP 5.2, section 5.1.1). */
#include "front/openmp/internal.h"

typedef struct {
    HdArena *arena;
    const HdOmpDirective *directive;
    HdDeclList found;
    HdMap seen;
} Collector;

static void collect(Collector *c, HdDecl *decl)
{
    if (decl->kind != DECL_VARIABLE || !decl->name || openmp_declares(c->directive, decl) ||
        map_get_pointer(&c->seen, decl) ||
        openmp_clause_naming(c->directive, CLAUSE_USES_ALLOCATOR, decl))
        return;
    map_put_pointer(c->arena, &c->seen, decl, decl);
    VEC_PUSH(c->arena, &c->found, decl);
}

static bool collect_from_expr(void *context, HdExpr *expr)
{
    if (expr->kind == EXPR_DECL)
        collect(context, expr->decl);
    return true;
}

static bool collect_from_stmt(void *context, HdStmt *stmt)
{
    Collector *c = context;
    if (stmt->kind != STMT_OMP)
        return true;
    HdDeclList needed = openmp_needed_variables(c->arena, stmt->directive);
    VEC_FOR_EACH(it, &needed)
        collect(c, *it);
    return false;
}

HdDeclList openmp_outer_variables(HdArena *arena, HdOmpDirective *directive)
{
    if (!directive->knows_outer_variables && directive->stmt->body) {
        Collector c = {.arena = arena, .directive = directive};
        HdVisitor visitor = {collect_from_stmt, collect_from_expr, &c};
        VEC_FOR_EACH(it, &directive->named_by_metadirectives)
            collect(&c, *it);
        ast_visit_stmt(&visitor, directive->stmt->body);
        directive->outer_variables = c.found;
        directive->knows_outer_variables = true;
    }
    return directive->outer_variables;
}

HdDeclList openmp_needed_variables(HdArena *arena, HdOmpDirective *directive)
{
    Collector c = {.arena = arena, .directive = directive};
    HdVisitor visitor = {collect_from_stmt, collect_from_expr, &c};
    HdDeclList used = openmp_outer_variables(arena, directive);
    /* Another architecture's variant may privatise less, and a kernel has one list for all. */
    bool needs_all = directive->variant.end && directive->is_in_target;
    VEC_FOR_EACH(it, &used) {
        if (needs_all || (!openmp_clause_naming(directive, CLAUSE_PRIVATE, *it) &&
                          !openmp_is_loop_variable(directive, *it)))
            collect(&c, *it);
    }
    VEC_FOR_EACH(clause, &directive->clauses) {
        if (clause->expr && !clause->host_value)
            ast_visit_expr(&visitor, clause->expr);
        if (clause->kind != CLAUSE_FIRSTPRIVATE && clause->kind != CLAUSE_LASTPRIVATE &&
            clause->kind != CLAUSE_LINEAR && clause->kind != CLAUSE_REDUCTION &&
            clause->kind != CLAUSE_COPYPRIVATE)
            continue;
        VEC_FOR_EACH(item, &clause->items)
            ast_visit_expr(&visitor, *item);
    }
    return c.found;
}

/* ---- Implied clauses ---- */

static bool clause_privatises(const HdOmpDirective *directive, const HdDecl *variable)
{
    static const HdOmpClauseKind kinds[] = {
        CLAUSE_PRIVATE, CLAUSE_FIRSTPRIVATE, CLAUSE_LASTPRIVATE, CLAUSE_LINEAR, CLAUSE_REDUCTION,
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (openmp_clause_naming(directive, kinds[i], variable))
            return true;
    return false;
}

static bool privatises(const HdOmpDirective *directive, const HdDecl *variable)
{
    return clause_privatises(directive, variable) || openmp_is_loop_variable(directive, variable);
}

bool openmp_is_private_around(const HdOmpDirective *directive, const HdDecl *variable)
{
    for (const HdOmpDirective *outer = directive->parent; outer; outer = outer->parent)
        if (privatises(outer, variable))
            return true;
    return false;
}

/* Whether all threads of the team that meets a task see the same object. */
static bool is_shared_around(const HdOmpDirective *task, const HdDecl *variable)
{
    bool is_automatic = variable->storage == STORAGE_AUTOMATIC;
    for (const HdOmpDirective *outer = task->parent; outer; outer = outer->parent) {
        if (openmp_declares(outer, variable))
            break;
        if (privatises(outer, variable))
            return false;
        if (outer->leaves & (OMP_PARALLEL | OMP_TEAMS))
            return true;
        if (outer->leaves & OMP_TARGET)
            return !type_is_scalar(variable->type) || variable->on_device != ON_DEVICE_UNDECLARED ||
                   (variable->type->kind != TYPE_POINTER &&
                    openmp_clause_naming(outer, CLAUSE_MAP, variable));
    }
    return !is_automatic;
}

static void imply(HdParser *p, HdOmpDirective *directive, HdOmpClauseKind kind, HdDecl *variable)
{
    HdOmpClause clause = {.kind = kind, .name = "default", .loc = directive->loc};
    clause.leaves = directive->leaves & ~(uint32_t)OMP_TARGET;
    VEC_PUSH(p->arena, &clause.items, openmp_reference(p->arena, variable, directive->loc));
    VEC_PUSH(p->arena, &directive->clauses, clause);
}

/* The variables of `simd` and `loop` keep their last values. Across a target construct that would
 * take a mapping, which only a clause asks for. */
static void imply_last_values(HdParser *p, HdOmpDirective *directive)
{
    if (!(directive->leaves & (OMP_SIMD | OMP_LOOP)) || directive->leaves & OMP_TARGET)
        return;
    for (uint32_t i = 0; i < directive->nest.shared_depth; i++) {
        HdDecl *variable = directive->nest.loops.items[i].variable;
        if (!openmp_declares(directive, variable) && !clause_privatises(directive, variable))
            imply(p, directive, CLAUSE_LASTPRIVATE, variable);
    }
}

void openmp_imply_sharing(HdParser *p, HdOmpDirective *directive)
{
    imply_last_values(p, directive);

    const HdOmpClause *clause = openmp_clause(directive, CLAUSE_DEFAULT);
    HdOmpDefault rule = clause ? (HdOmpDefault)clause->choice : DEFAULT_USUAL;
    bool is_task = directive->leaves & (OMP_TASK | OMP_TASKLOOP) && rule == DEFAULT_USUAL &&
                   !(directive->leaves & OMP_PARALLEL);
    if (!is_task && rule != DEFAULT_PRIVATE && rule != DEFAULT_FIRSTPRIVATE)
        return;

    HdDeclList used = openmp_outer_variables(p->arena, directive);
    VEC_FOR_EACH(it, &used) {
        HdDecl *variable = *it;
        if (privatises(directive, variable) || !type_is_complete(variable->type) ||
            openmp_clause_naming(directive, CLAUSE_SHARED, variable) ||
            (is_task && is_shared_around(directive, variable)))
            continue;
        imply(p, directive, rule == DEFAULT_PRIVATE ? CLAUSE_PRIVATE : CLAUSE_FIRSTPRIVATE,
              variable);
    }
}
