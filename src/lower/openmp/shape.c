/* The choices that a directive leaves to the compiler, made from the syntax tree. */
#include "lower/openmp/internal.h"

/* ---- loop ---- */

typedef struct {
    HdArena *arena;
    HdMap visited; /* functions */
    bool found;
} TeamUseFinder;

static bool find_team_use_in_expr(void *context, HdExpr *expr);

static bool find_team_use(void *context, HdStmt *stmt)
{
    const uint32_t need_threads =
        OMP_PARALLEL | OMP_FOR | OMP_SECTIONS | OMP_SINGLE | OMP_MASKED | OMP_SCOPE | OMP_BARRIER;
    TeamUseFinder *finder = context;
    const HdOmpDirective *directive = stmt->kind == STMT_OMP ? stmt->directive : NULL;
    if (directive)
        finder->found |= directive->leaves & need_threads ||
                         (directive->leaves == OMP_LOOP && openmp_loop_binding(directive));
    return !finder->found;
}

static bool find_team_use_in_expr(void *context, HdExpr *expr)
{
    TeamUseFinder *finder = context;
    if (expr->kind != EXPR_CALL)
        return !finder->found;
    const HdExpr *callee = expr->left->kind == EXPR_CAST ? expr->left->left : expr->left;
    HdDecl *function = callee->kind == EXPR_DECL ? callee->decl : NULL;
    if (!function || function->kind != DECL_FUNCTION || function->arch_overloads.count) {
        finder->found = true;
    } else if (!function->body) {
        finder->found |= !function->in_system_header && function->name[0] != '_';
    } else if (!map_get_pointer(&finder->visited, function)) {
        map_put_pointer(finder->arena, &finder->visited, function, function);
        ast_visit_stmt(&(HdVisitor){find_team_use, find_team_use_in_expr, finder}, function->body);
    }
    return !finder->found;
}

/* Whether the body, or a function that it calls, may want the team's threads for itself. */
static bool may_use_team(HdLowering *l, const HdOmpDirective *directive)
{
    TeamUseFinder finder = {.arena = l->arena};
    ast_visit_stmt(&(HdVisitor){find_team_use, find_team_use_in_expr, &finder},
                   directive->stmt->body);
    return finder.found;
}

/* ---- simd ---- */

typedef struct {
    const HdOmpDirective *directive;
    bool found;
} OrderFinder;

static bool is_private(const HdOmpDirective *directive, const HdDecl *variable)
{
    return openmp_declares(directive, variable) || openmp_is_loop_variable(directive, variable) ||
           openmp_clause_naming(directive, CLAUSE_PRIVATE, variable) ||
           openmp_clause_naming(directive, CLAUSE_LASTPRIVATE, variable) ||
           openmp_clause_naming(directive, CLAUSE_LINEAR, variable) ||
           openmp_clause_naming(directive, CLAUSE_REDUCTION, variable);
}

/* The variable of which an lvalue is the same part in every iteration, or NULL. */
static const HdDecl *fixed_part_of(const HdExpr *lvalue)
{
    int64_t index;
    while (lvalue && lvalue->kind != EXPR_DECL) {
        if (lvalue->kind == EXPR_MEMBER)
            lvalue = lvalue->left;
        else if (lvalue->kind == EXPR_INDEX && constant_integer(lvalue->right, &index))
            lvalue = openmp_subscripted_array(lvalue);
        else
            return NULL;
    }
    return lvalue ? lvalue->decl : NULL;
}

static bool find_shared_write(void *context, HdExpr *expr)
{
    OrderFinder *finder = context;
    if (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_COMPOUND_ASSIGN ||
        (expr->kind == EXPR_ADDRESS && expr->left->kind == EXPR_DECL)) {
        const HdDecl *variable = fixed_part_of(expr->left);
        finder->found |=
            variable && variable->kind == DECL_VARIABLE && !is_private(finder->directive, variable);
    }
    return !finder->found;
}

static bool find_ordered(void *context, HdStmt *stmt)
{
    OrderFinder *finder = context;
    finder->found |= stmt->kind == STMT_OMP && stmt->directive->leaves == OMP_ORDERED;
    return !finder->found;
}

/* Programs use an outer scalar as a temporary, or sum into one, without a clause for it, and other
 * compilers let them. Lanes would race on it. */
static bool can_use_lanes(const HdOmpDirective *directive)
{
    const HdOmpClause *condition = openmp_if_clause(directive, OMP_SIMD);
    int64_t value;
    if (directive->runs_in_order ||
        (condition && !(constant_integer(condition->expr, &value) && value)))
        return false;
    OrderFinder finder = {directive, false};
    ast_visit_stmt(&(HdVisitor){find_ordered, find_shared_write, &finder}, directive->stmt->body);
    return !finder.found;
}

/* ---- The shape ---- */

static bool find_private_variable(void *context, HdExpr *expr)
{
    OrderFinder *finder = context;
    finder->found |= expr->kind == EXPR_DECL && is_private(finder->directive, expr->decl);
    return !finder->found;
}

/* To one place in every iteration, or to an array that the one thread has to itself. */
static bool find_scratch_write(void *context, HdExpr *expr)
{
    OrderFinder *finder = context, own = {finder->directive, false};
    if (expr->kind != EXPR_ASSIGN && expr->kind != EXPR_COMPOUND_ASSIGN)
        return !finder->found;
    ast_visit_expr(&(HdVisitor){.expr = find_private_variable, .context = &own}, expr->left);
    HdOmpPath path = openmp_path(expr->left);
    const HdOmpDirective *target = finder->directive->parent;
    finder->found |=
        !own.found ||
        (path.variable && !path.pointer && !is_private(finder->directive, path.variable) &&
         (is_private(target, path.variable) ||
          openmp_clause_naming(target, CLAUSE_FIRSTPRIVATE, path.variable)));
    return !finder->found;
}

/* Directly in `target` it binds to one thread, but its iterations may still run at once. */
static bool deserves_threads(HdLowering *l, const HdOmpDirective *loop)
{
    if (!loop->parent || loop->parent->leaves != OMP_TARGET || openmp_clause(loop, CLAUSE_BIND) ||
        !can_use_lanes(loop) || may_use_team(l, loop))
        return false;
    OrderFinder finder = {loop, false};
    ast_visit_stmt(&(HdVisitor){.expr = find_scratch_write, .context = &finder}, loop->stmt->body);
    return !finder.found;
}

static uint32_t loop_shape(HdLowering *l, const HdOmpDirective *directive)
{
    const HdOmpDirective *parent = directive->parent;
    switch (openmp_loop_binding(directive)) {
    case OMP_TEAMS:
        return OMP_DISTRIBUTE | (may_use_team(l, directive) ? 0 : OMP_PARALLEL | OMP_FOR);
    case OMP_PARALLEL:
        if (parent && parent->leaves & OMP_LOOP && openmp_loop_binding(parent) == OMP_TEAMS)
            return OMP_PARALLEL | OMP_FOR;
        return OMP_FOR;
    default: return deserves_threads(l, directive) ? OMP_PARALLEL | OMP_FOR : 0;
    }
}

uint32_t lower_omp_shape(HdLowering *l, const HdOmpDirective *directive)
{
    uint32_t leaves = directive->leaves & ~(uint32_t)OMP_TARGET;
    if (leaves == OMP_SIMD)
        return can_use_lanes(directive) ? OMP_SIMD : 0;
    if (leaves & OMP_LOOP)
        leaves |= loop_shape(l, directive);
    return leaves & ~(uint32_t)(OMP_SIMD | OMP_LOOP);
}

/* ---- Barriers ---- */

static bool ends_parallel_region(const HdOmpDirective *directive)
{
    const HdOmpDirective *parent = directive->parent;
    if (!parent || (parent->leaves & ~(uint32_t)OMP_TARGET) != OMP_PARALLEL)
        return false;
    const HdStmt *last = parent->stmt->body;
    while (last->kind == STMT_COMPOUND && last->stmts.count)
        last = VEC_LAST(&last->stmts);
    return last == directive->stmt;
}

bool lower_omp_needs_barrier(const HdOmpDirective *directive, uint32_t shape)
{
    return shape & (OMP_FOR | OMP_SECTIONS | OMP_SINGLE | OMP_SCOPE) && !(shape & OMP_PARALLEL) &&
           !openmp_clause(directive, CLAUSE_NOWAIT) && !ends_parallel_region(directive);
}

/* ---- Bounds ---- */

typedef struct {
    const HdOmpDirective *outermost, *loop;
    bool found;
} ObstacleFinder;

/* A call may ask which team or thread runs it. A private variable has no value outside. */
static bool find_obstacle(void *context, HdExpr *expr)
{
    ObstacleFinder *finder = context;
    finder->found |= expr->kind == EXPR_CALL || expr->kind == EXPR_BUILTIN ||
                     expr->kind == EXPR_STATEMENT || expr->kind == EXPR_ASSIGN ||
                     expr->kind == EXPR_COMPOUND_ASSIGN;
    if (expr->kind == EXPR_DECL)
        for (const HdOmpDirective *d = finder->loop; d != finder->outermost->parent; d = d->parent)
            finder->found |= openmp_clause_naming(d, CLAUSE_PRIVATE, expr->decl) != NULL;
    return !finder->found;
}

const HdOmpDirective *lower_omp_early_bounds(const HdOmpDirective *directive)
{
    const uint32_t only_forks = OMP_TARGET | OMP_TEAMS | OMP_PARALLEL;
    const HdOmpDirective *loop = directive;
    while (loop && !loop->problem && !(loop->leaves & ~only_forks))
        loop = openmp_only_child(loop);
    if (!loop || loop->problem || !(loop->leaves & OMP_ANY_LOOP))
        return NULL;
    for (const HdOmpDirective *inner = loop; inner != directive; inner = inner->parent)
        if (inner->leaves & OMP_TARGET)
            return NULL;

    ObstacleFinder finder = {directive, loop, false};
    HdVisitor visitor = {.expr = find_obstacle, .context = &finder};
    for (uint32_t i = 0; i < loop->nest.shared_depth; i++) {
        ast_visit_expr(&visitor, loop->nest.loops.items[i].start);
        ast_visit_expr(&visitor, loop->nest.loops.items[i].bound);
        ast_visit_expr(&visitor, loop->nest.loops.items[i].step);
    }
    return finder.found ? NULL : loop;
}
