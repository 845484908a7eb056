/* Loops in canonical form (OpenMP 5.2, section 4.4.1), and nests of them. */
#include "front/openmp/internal.h"

static bool is_variable(HdExpr *expr, const HdDecl *variable)
{
    expr = openmp_strip(expr);
    return expr->kind == EXPR_DECL && expr->decl == variable;
}

static bool read_start(HdOmpLoop *loop, const HdStmt *init)
{
    if (init && init->kind == STMT_DECL && init->decls.count == 1) {
        HdDecl *variable = init->decls.items[0];
        if (!variable->init || variable->init->items.count != 1)
            return false;
        loop->variable = variable;
        loop->start = variable->init->items.items[0].value;
    } else if (init && init->kind == STMT_EXPR && init->expr->kind == EXPR_ASSIGN &&
               init->expr->left->kind == EXPR_DECL) {
        loop->variable = init->expr->left->decl;
        loop->start = init->expr->right;
    }
    return loop->variable != NULL;
}

static bool is_countable(const HdType *type)
{
    return type->kind == TYPE_POINTER || (type_is_integer(type) && type->kind != TYPE_BOOL);
}

static bool read_test(HdOmpLoop *loop, HdExpr *test)
{
    static const HdOperator mirrored[] = {
        [OPERATOR_NE] = OPERATOR_NE, [OPERATOR_LT] = OPERATOR_GT, [OPERATOR_LE] = OPERATOR_GE,
        [OPERATOR_GT] = OPERATOR_LT, [OPERATOR_GE] = OPERATOR_LE,
    };
    test = test ? openmp_strip(test) : NULL;
    if (!test || test->kind != EXPR_BINARY || test->op < OPERATOR_NE || test->op > OPERATOR_GE)
        return false;
    bool is_left = is_variable(test->left, loop->variable);
    if (!is_left && !is_variable(test->right, loop->variable))
        return false;
    loop->bound = is_left ? test->right : test->left;
    loop->test = is_left ? test->op : mirrored[test->op];
    loop->counts_down = loop->test == OPERATOR_GT || loop->test == OPERATOR_GE;
    return is_countable(loop->bound->type);
}

static bool read_step(HdOmpLoop *loop, HdExpr *step)
{
    step = step ? openmp_strip(step) : NULL;
    if (!step || (step->kind != EXPR_ASSIGN && step->kind != EXPR_COMPOUND_ASSIGN) ||
        !is_variable(step->left, loop->variable))
        return false;

    HdExpr *sum = step->kind == EXPR_ASSIGN ? openmp_strip(step->right) : step;
    if ((sum != step && sum->kind != EXPR_BINARY) ||
        (sum->op != OPERATOR_ADD && sum->op != OPERATOR_SUB))
        return false;
    if (is_variable(sum->left, loop->variable))
        loop->step = sum->right;
    else if (sum->op == OPERATOR_ADD && is_variable(sum->right, loop->variable))
        loop->step = sum->left;
    loop->subtracts_step = sum->op == OPERATOR_SUB;
    return loop->step && type_is_integer(loop->step->type);
}

/* With `!=`, the step gives the direction. Otherwise a constant one must agree with the test. */
static const char *check_direction(HdOmpLoop *loop)
{
    int64_t step = 0;
    bool is_constant = constant_integer(openmp_strip(loop->step), &step);
    bool goes_down = (step < 0) != loop->subtracts_step;
    if (loop->test == OPERATOR_NE) {
        loop->counts_down = goes_down;
        return step == 1 || step == -1 ? NULL : "with '!=' its step must be 1 or -1";
    }
    bool may_wrap = !type_is_signed(openmp_strip(loop->step)->type) && step > INT32_MAX;
    if (is_constant && (step == 0 || (goes_down != loop->counts_down && !may_wrap)))
        return "its step does not lead towards its bound";
    return NULL;
}

static bool depends_on(HdParser *p, const HdOmpLoop *loop, HdDecl *variable, bool or_start)
{
    const HdExpr *use = openmp_reference(p->arena, variable, variable->loc);
    return openmp_contains(loop->bound, use) || openmp_contains(loop->step, use) ||
           (or_start && openmp_contains(loop->start, use));
}

/* Returns what is wrong, or NULL. */
static const char *read_loop(HdParser *p, HdOmpLoop *loop)
{
    if (!read_start(loop, loop->stmt->init))
        return "it must start by setting one variable";
    if (!is_countable(loop->variable->type))
        return "its variable must be an integer or a pointer";
    if (!read_test(loop, loop->stmt->expr))
        return "it must compare its variable with an integer or pointer bound";
    if (!read_step(loop, loop->stmt->step))
        return "it must add an integer to its variable, or subtract one";
    if (depends_on(p, loop, loop->variable, false))
        return "its bound and step must not depend on its variable";
    return check_direction(loop);
}

bool openmp_read_counter(HdStmt *stmt, HdOmpLoop *loop)
{
    const HdExpr *step = stmt->kind == STMT_FOR && stmt->step ? openmp_strip(stmt->step) : NULL;
    if (!step || !step->left || step->left->kind != EXPR_DECL)
        return false;
    *loop = (HdOmpLoop){.stmt = stmt, .variable = step->left->decl};
    return is_countable(loop->variable->type) && read_test(loop, stmt->expr) &&
           read_step(loop, stmt->step) && !check_direction(loop);
}

/* The one loop in a body, which may have other statements around it. */
static HdStmt *find_inner_loop(HdStmt *body)
{
    if (body->kind != STMT_COMPOUND)
        return body->kind == STMT_FOR ? body : NULL;
    HdStmt *found = NULL;
    VEC_FOR_EACH(it, &body->stmts) {
        HdStmt *loop = find_inner_loop(*it);
        if (loop && found)
            return NULL;
        found = loop ? loop : found;
    }
    return found;
}

static bool extends_rectangle(HdParser *p, const HdOmpNest *nest, const HdOmpLoop *loop)
{
    if (nest->shared_depth != nest->loops.count)
        return false;
    VEC_FOR_EACH(outer, &nest->loops) {
        if (depends_on(p, loop, outer->variable, true))
            return false;
    }
    return !nest->loops.count || openmp_unwrap(VEC_LAST(&nest->loops).stmt->body) == loop->stmt;
}

/* The last shared iteration need not hold the last logical one. */
static void check_partly_shared(HdParser *p, HdOmpDirective *directive)
{
    VEC_FOR_EACH(clause, &directive->clauses) {
        directive->runs_in_order |= clause->kind == CLAUSE_LASTPRIVATE;
        if (clause->kind == CLAUSE_LINEAR || clause->is_scanned)
            openmp_complain(p, directive, clause->loc,
                            "this '%s' clause on loops that are not rectangular and perfectly "
                            "nested is not supported in device code",
                            clause->name);
    }
}

static void find_scan(HdParser *p, HdOmpDirective *directive, const HdOmpClause *clause)
{
    VEC_FOR_EACH(it, &VEC_LAST(&directive->nest.loops).stmt->body->stmts)
        if ((*it)->kind == STMT_OMP && (*it)->directive->leaves == OMP_SCAN)
            directive->scan = (*it)->directive;
    if (!directive->scan)
        openmp_complain(p, directive, clause->loc,
                        "an 'inscan' reduction needs a 'scan' directive in its loop");
}

void openmp_analyse_loops(HdParser *p, HdOmpDirective *directive)
{
    const HdOmpClause *collapse = openmp_clause(directive, CLAUSE_COLLAPSE);
    uint32_t depth = collapse ? (uint32_t)collapse->choice : 1;
    HdOmpNest *nest = &directive->nest;

    HdStmt *stmt = directive->stmt->body;
    if (stmt->kind != STMT_FOR) {
        openmp_complain(p, directive, stmt->loc, "'#pragma omp %s' must be followed by a for loop",
                        directive->name);
        return;
    }
    for (; stmt && nest->loops.count < depth; stmt = find_inner_loop(stmt->body)) {
        HdOmpLoop loop = {.stmt = stmt};
        const char *fault = read_loop(p, &loop);
        if (!fault && openmp_is_loop_variable(directive, loop.variable))
            fault = "an outer loop has the same variable";
        if (fault) {
            openmp_complain(p, directive, stmt->loc, "this loop does not suit '%s': %s",
                            directive->name, fault);
            return;
        }
        nest->shared_depth += extends_rectangle(p, nest, &loop);
        VEC_PUSH(p->arena, &nest->loops, loop);
    }
    if (collapse && nest->loops.count < depth)
        openmp_complain(p, directive, collapse->loc, "'collapse(%u)' needs %u nested loops", depth,
                        depth);
    else if (nest->shared_depth < depth)
        check_partly_shared(p, directive);
    VEC_FOR_EACH(clause, &directive->clauses)
        if (clause->is_scanned && !directive->scan)
            find_scan(p, directive, clause);
}
