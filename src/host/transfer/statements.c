/* Follows where memory may be held through a function's statements, and hoists guards out of its
 * loops. Code that runs while nothing can be held stays as it is. */
#include "host/transfer/planner.h"

#include "heddle/abi.h"

static void put_before(HdPlanner *p, const HdStmt *stmt, const char *code)
{
    if (*code)
        planner_wrap(p, planner_span(p, stmt), arena_printf(p->arena, "{ (void)%s;", code), "}");
}

static bool may_ever_hold(const HdPlanner *p)
{
    return p->function->is_entered_holding || p->function->traits & TRAIT_OFFLOADS;
}

/* Whether memory may be held anywhere in a statement with these traits. */
static bool is_held_within(const HdPlanner *p, uint32_t traits, bool is_held)
{
    return is_held || traits & TRAIT_OFFLOADS || (traits & TRAIT_LABEL && may_ever_hold(p)) ||
           (traits & TRAIT_CASE && p->is_held_at_cases);
}

/* ---- Loops ---- */

static bool is_loop(const HdStmt *stmt)
{
    return stmt->kind == STMT_FOR || stmt->kind == STMT_WHILE || stmt->kind == STMT_DO;
}

static bool plan_loop_parts(HdPlanner *p, HdStmt *loop, bool is_held)
{
    is_held = plan_stmt(p, loop->init, is_held);
    is_held = is_held_within(p, traits_of_stmt(p->program, loop), is_held);
    plan_expr(p, loop->expr, is_held, false);
    plan_stmt(p, loop->body, is_held);
    plan_expr(p, loop->step, is_held, false);
    return is_held;
}

/* What settles in every iteration, unless a jump comes first; or NULL. */
static HdExpr *find_sure_settle(const HdHostProgram *program, const HdStmt *stmt)
{
    HdExpr *found = stmt->kind == STMT_RETURN ? NULL : plan_sure_settle(program, stmt->expr);
    if (!found && is_loop(stmt))
        return find_sure_settle(program, stmt->body);
    for (uint32_t i = 0; !found && stmt->kind == STMT_COMPOUND && i < stmt->stmts.count; i++)
        found =
            is_loop(stmt->stmts.items[i]) ? NULL : find_sure_settle(program, stmt->stmts.items[i]);
    return found;
}

typedef struct {
    HdPlanner *planner;
    bool is_found;
    uint32_t tries; /* that are left */
} HdLoopFinder;

static bool find_hoistable_loop(void *context, HdStmt *stmt)
{
    HdLoopFinder *finder = context;
    HdPlanner *p = finder->planner;
    if (!finder->is_found && finder->tries && is_loop(stmt) &&
        traits_of_stmt(p->program, stmt) & TRAIT_WORKS) {
        const HdWalk *walk = walk_for_guard(p->program, p->function, stmt, (HdExprList){0});
        finder->tries--;
        finder->is_found = !walk->misses && steps_print(&walk->steps, NULL).count;
    }
    return !finder->is_found;
}

/* One version has guards at the accesses that the hoisted one leaves out, and the other none. */
static void plan_two_versions(HdPlanner *p, HdStmt *loop, const char *guard)
{
    HdPlanner guarded = *p, plain = *p;
    HdWrap wrap = {.span = planner_span(p, loop), .between = "} else {", .after = "} }"};
    guarded.wraps = &wrap.first_wraps;
    guarded.style = GUARD_BY_WINDOW;
    plan_loop_parts(&guarded, loop, true);

    HdText before = {.arena = p->arena};
    if (p->hoisted->probes == p->hoisted->misses)
        text_printf(&before, "{ if (%s) {", guard);
    else
        text_printf(&before, "{ (void)%s; if (__heddle_must_announce(%s)) {", *guard ? guard : "0",
                    guarded.window_accesses & __HEDDLE_WRITE ? "__HEDDLE_WRITE" : "__HEDDLE_READ");
    for (uint32_t i = 0; i < guarded.window_count; i++)
        text_printf(&before, " struct __heddle_window __heddle_window_%u = {0, 0};", i);
    wrap.before = text_string(&before);
    VEC_PUSH(p->arena, p->wraps, wrap);
    plain.style = GUARD_NEVER;
    plan_loop_parts(&plain, loop, true);
}

/* Inner loops get guards of their own, in a version that runs only while memory is held. */
static void plan_inner_guards(HdPlanner *p, HdStmt *loop)
{
    if (p->is_in_held_version || traits_of_stmt(p->program, loop) & TRAIT_UNIQUE) {
        plan_loop_parts(p, loop, true);
        return;
    }
    HdWrap wrap = {.span = planner_span(p, loop), .between = "} else {", .after = "} }"};
    wrap.before = "{ if (__heddle_must_announce(__HEDDLE_WRITE)) {";
    HdPlanner guarded = *p;
    guarded.wraps = &wrap.first_wraps;
    guarded.is_in_held_version = true;
    plan_loop_parts(&guarded, loop, true);
    VEC_PUSH(p->arena, p->wraps, wrap);
}

/* It has no construct, and is entered only at its start. */
static bool plan_quiet_loop(HdPlanner *p, HdStmt *loop)
{
    HdExpr *settler = find_sure_settle(p->program, loop);
    if (settler) {
        put_before(p, loop,
                   planner_settle(p, settler->loc, access_reason_to_settle(p->program, settler)));
        return false;
    }
    const HdWalk *walk = walk_for_guard(p->program, p->function, loop, (HdExprList){0});
    HdLoopFinder finder = {.planner = p, .tries = 16};
    if (walk->misses)
        ast_visit_stmt(&(HdVisitor){.stmt = find_hoistable_loop, .context = &finder}, loop->body);
    if (finder.is_found) {
        plan_inner_guards(p, loop);
        return true;
    }

    const char *guard = planner_guard(p, walk, loop->loc);
    if (walk->misses > walk->probes)
        planner_remark(p, false, loop->loc,
                       "%u of this loop's accesses are checked one by one while memory is held, "
                       "since their addresses are not known at its start",
                       walk->misses - walk->probes);
    p->hoisted = walk;
    if (walk->misses && !(traits_of_stmt(p->program, loop) & TRAIT_UNIQUE)) {
        plan_two_versions(p, loop, guard);
    } else {
        put_before(p, loop, guard);
        plan_loop_parts(p, loop, true);
    }
    p->hoisted = NULL;
    return true;
}

static bool plan_loop(HdPlanner *p, HdStmt *loop, bool is_held)
{
    uint32_t traits = traits_of_stmt(p->program, loop);
    bool is_quiet = !(traits & (TRAIT_OFFLOADS | TRAIT_ENTERED)) && traits & TRAIT_LOOPS;
    return is_quiet && !p->hoisted ? plan_quiet_loop(p, loop) : plan_loop_parts(p, loop, is_held);
}

/* ---- Directives ---- */

/* Announces what the expressions or the statement touch, if that is all known before them. */
static bool guard_directive(HdPlanner *p, HdStmt *stmt, HdStmt *whole, HdExprList exprs)
{
    uint32_t traits = whole ? traits_of_stmt(p->program, whole->body) : 0;
    VEC_FOR_EACH(expr, &exprs)
        traits |= traits_of_expr(p->program, *expr);
    if (traits & (TRAIT_OFFLOADS | TRAIT_SETTLES | TRAIT_LABEL))
        return false;
    const HdWalk *walk = walk_for_guard(p->program, p->function, whole, exprs);
    if (walk->misses > walk->probes || walk->has_other_reads)
        return false;
    const char *guard = planner_guard(p, walk, stmt->loc);
    if (walk->probes)
        guard = arena_printf(
            p->arena, "(%s ? %s : (void)0)", guard,
            planner_settle(p, stmt->loc,
                           "a directive whose indices may reach data that is on the device"));
    put_before(p, stmt, guard);
    return true;
}

/* Other threads may touch what this one has announced. */
static bool guard_host_loop(HdPlanner *p, HdStmt *stmt)
{
    HdExprList exprs = {0};
    VEC_FOR_EACH(clause, &stmt->directive->clauses) {
        if (clause->expr)
            VEC_PUSH(p->arena, &exprs, clause->expr);
        VEC_FOR_EACH(item, &clause->items)
            if (clause->kind != CLAUSE_SHARED && clause->kind != CLAUSE_HINT &&
                access_needs_guard(p->program, access_to(*item, __HEDDLE_WRITE)))
                return false;
    }
    return guard_directive(p, stmt, stmt, exprs);
}

static void plan_construct(HdPlanner *p, HdStmt *stmt, bool is_held)
{
    const HdOmpDirective *directive = stmt->directive;
    HdExprList exprs = {0};
    VEC_FOR_EACH(clause, &directive->clauses)
        if (clause->host_value)
            VEC_PUSH(p->arena, &exprs, clause->expr);
    VEC_FOR_EACH(map, &directive->offload.maps)
        VEC_PUSH(p->arena, &exprs, map->item);
    if (is_held && !guard_directive(p, stmt, NULL, exprs))
        put_before(p, stmt, planner_settle(p, stmt->loc, "clauses that read memory or call"));
    if (directive->leaves == OMP_TARGET_DATA)
        plan_stmt(p, stmt->body, true);
}

static bool plan_directive(HdPlanner *p, HdStmt *stmt, bool is_held)
{
    const HdOmpDirective *directive = stmt->directive;
    if (traits_is_idle_wait(p->program, directive))
        return is_held;
    if (traits_can_guard(p->program, directive)) {
        plan_construct(p, stmt, is_held);
        return true;
    }
    if (!is_held || (traits_is_host_loop(directive) && guard_host_loop(p, stmt)))
        return is_held;
    const char *reason = directive->leaves & OMP_ANY_OFFLOAD
                             ? arena_printf(p->arena, "a construct with %s",
                                            traits_why_unguarded(p->program, directive))
                             : arena_printf(p->arena, "'#pragma omp %s'", directive->name);
    const char *settle = planner_settle(p, stmt->loc, reason);
    /* What a directive declares must stay in its block. */
    if (stmt->body || stmt->parent->kind != STMT_COMPOUND)
        put_before(p, stmt, settle);
    else
        planner_wrap(p, stmt->span, arena_printf(p->arena, "%s;", settle), NULL);
    return false;
}

/* ---- Other statements ---- */

static bool plan_declaration(HdPlanner *p, HdDecl *variable, bool is_held)
{
    if (!variable->init || variable->storage != STORAGE_AUTOMATIC)
        return is_held;
    /* The items may be evaluated in any order. */
    const HdExpr *previous = NULL;
    bool is_single = variable->init->items.count == 1;
    VEC_FOR_EACH(item, &variable->init->items)
        is_held |= !is_single && traits_of_expr(p->program, item->value) & TRAIT_OFFLOADS;
    VEC_FOR_EACH(item, &variable->init->items) {
        bool is_held_after = item->value == previous || plan_expr(p, item->value, is_held, false);
        is_held = is_single ? is_held_after : is_held;
        previous = item->value;
    }
    return is_held;
}

static bool plan_block(HdPlanner *p, HdStmt *block, bool is_held)
{
    bool offloads = traits_of_stmt(p->program, block) & TRAIT_OFFLOADS;
    VEC_FOR_EACH(stmt, &block->stmts) {
        uint32_t traits = traits_of_stmt(p->program, *stmt);
        if (offloads && traits & TRAIT_WORKS && !(traits & (TRAIT_OFFLOADS | TRAIT_ENTERED)))
            is_held = plan_hints(p, *stmt, is_held);
        is_held = plan_stmt(p, *stmt, is_held);
    }
    return is_held;
}

static bool plan_switch(HdPlanner *p, HdStmt *stmt, bool is_held)
{
    bool outer = p->is_held_at_cases;
    is_held = p->is_held_at_cases = plan_expr(p, stmt->expr, is_held, false);
    plan_stmt(p, stmt->body, false);
    p->is_held_at_cases = outer;
    return is_held_within(p, traits_of_stmt(p->program, stmt), is_held);
}

bool plan_stmt(HdPlanner *p, HdStmt *stmt, bool is_held)
{
    if (!stmt || !is_held_within(p, traits_of_stmt(p->program, stmt), is_held))
        return is_held;
    switch (stmt->kind) {
    case STMT_NULL: return is_held;
    case STMT_EXPR: return plan_expr(p, stmt->expr, is_held, true);
    case STMT_DECL:
        VEC_FOR_EACH(variable, &stmt->decls)
            is_held = plan_declaration(p, *variable, is_held);
        return is_held;
    case STMT_COMPOUND: return plan_block(p, stmt, is_held);
    case STMT_IF: {
        is_held = plan_expr(p, stmt->expr, is_held, false);
        bool is_held_after = plan_stmt(p, stmt->body, is_held);
        return plan_stmt(p, stmt->otherwise, is_held) || is_held_after;
    }
    case STMT_FOR:
    case STMT_WHILE:
    case STMT_DO: return plan_loop(p, stmt, is_held);
    case STMT_SWITCH: return plan_switch(p, stmt, is_held);
    case STMT_CASE:
    case STMT_DEFAULT: return plan_stmt(p, stmt->body, is_held || p->is_held_at_cases);
    case STMT_LABEL: return plan_stmt(p, stmt->body, is_held || may_ever_hold(p));
    case STMT_OMP: return plan_directive(p, stmt, is_held);
    case STMT_ASM:
        if (is_held)
            put_before(p, stmt, planner_settle(p, stmt->loc, "'asm'"));
        return false;
    default: plan_expr(p, stmt->expr, is_held, false); return false; /* a jump */
    }
}
