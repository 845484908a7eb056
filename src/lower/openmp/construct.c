/* Directives in device code, onto the IR's parallel constructs.
 *
 * However many leaves a directive has, its variables are privatised once, inside the innermost of
 * its forks, and reduced from there straight into the originals. A program cannot tell that from a
 * copy per leaf. */
#include "lower/openmp/internal.h"

#include <string.h>

void lower_omp_block(HdLowering *l, HdStmt *stmt)
{
    uint32_t scope = lower_enter_scope(l);
    HdInst *block = ir_nullary(&l->b, IR_BLOCK, IR_VOID);
    lower_enter_arm(l, block, 0);
    lower_structured_block(l, stmt);
    lower_leave_arm(l, block, NULL);
    lower_leave_scope(l, scope);
}

HdInst *lower_omp_when(HdLowering *l, HdValue condition)
{
    HdInst *branch = ir_if(&l->b, condition);
    lower_enter_arm(l, branch, 1);
    lower_leave_arm(l, branch, NULL);
    lower_enter_arm(l, branch, 0);
    return branch;
}

HdValue lower_omp_clause(HdLowering *l, const HdOmpClause *clause, HdIrType type, int64_t otherwise)
{
    int64_t value = otherwise;
    if (!clause || !clause->expr || constant_integer(clause->expr, &value))
        return ir_const(l->b.fn, type, value);
    if (clause->host_value)
        return ir_load(&l->b, MEM_I32, lower_variable_address(l, clause->host_value));
    return lower_value(l, clause->expr);
}

/* ---- Forks ---- */

static HdValue size_clause(HdLowering *l, const HdOmpDirective *directive, HdOmpClauseKind kind)
{
    return lower_omp_clause(l, openmp_clause(directive, kind), IR_I32, 0);
}

static HdInst *enter(HdLowering *l, HdOp op, HdValue x, HdValue y)
{
    HdInst *construct = ir_build(&l->b, op, IR_VOID, x, y, NULL);
    lower_enter_arm(l, construct, 0);
    return construct;
}

/* The limit of a separate `target` holds for its teams as well. */
static HdValue thread_limit(HdLowering *l, const HdOmpDirective *directive)
{
    HdValue own = size_clause(l, directive, CLAUSE_THREAD_LIMIT);
    if (directive->leaves & OMP_TARGET || !directive->parent ||
        !openmp_clause(directive->parent, CLAUSE_THREAD_LIMIT))
        return own;
    HdValue outer = size_clause(l, directive->parent, CLAUSE_THREAD_LIMIT);
    return ir_is_const(own, 0) ? outer : ir_binary(&l->b, IR_SMIN, own, outer);
}

/* A fork's size is 1 where its `if` is false. */
static HdValue fork_size(HdLowering *l, const HdOmpDirective *directive, HdOmpLeaf leaf,
                         HdOmpClauseKind kind)
{
    HdValue condition = lower_omp_clause(l, openmp_if_clause(directive, leaf), IR_I32, 1);
    HdValue size = size_clause(l, directive, kind), one = ir_i32(&l->b, 1);
    if (condition->op == IR_CONST)
        return condition->number ? size : one;
    return ir_select(&l->b, lower_truth(l, condition), size, one);
}

/* A thread limit needs a TEAMS to carry it. */
static bool needs_single_team(const HdOmpDirective *directive)
{
    const HdOmpDirective *child = openmp_only_child(directive);
    return openmp_clause(directive, CLAUSE_THREAD_LIMIT) && !(child && child->leaves & OMP_TEAMS);
}

/* The constructs that a directive has entered, outermost first. */
typedef struct {
    HdInst *items[3];
    uint32_t count;
} Forks;

static bool is_whole_region(const HdOmpDirective *directive)
{
    const HdOmpDirective *parent = directive->parent;
    return (directive->leaves & OMP_TARGET) ||
           (parent && parent->leaves == OMP_TARGET && openmp_only_child(parent) == directive);
}

static Forks enter_forks(HdLowering *l, const HdOmpDirective *directive, uint32_t shape)
{
    Forks forks = {0};
    if (shape & OMP_TEAMS || needs_single_team(directive)) {
        HdValue teams = shape & OMP_TEAMS ? fork_size(l, directive, OMP_TEAMS, CLAUSE_NUM_TEAMS)
                                          : ir_i32(&l->b, 1);
        forks.items[forks.count++] = enter(l, IR_TEAMS, teams, thread_limit(l, directive));
    }
    if (shape & OMP_PARALLEL) {
        HdValue threads = fork_size(l, directive, OMP_PARALLEL, CLAUSE_NUM_THREADS);
        forks.items[forks.count++] = enter(l, IR_PARALLEL, threads, NULL);
        if (forks.count == 1 && is_whole_region(directive))
            forks.items[0]->flags = IR_OVER_TEAMS;
    }
    if (shape & OMP_SIMD) {
        const HdOmpClause *safelen = openmp_clause(directive, CLAUSE_SAFELEN);
        forks.items[forks.count] = enter(l, IR_SIMD, NULL, NULL);
        forks.items[forks.count++]->number = safelen ? safelen->choice : 0;
    }
    if (shape & OMP_SINGLE)
        forks.items[forks.count++] = lower_omp_when(l, ir_nullary(&l->b, IR_IS_LEADER, IR_BOOL));
    return forks;
}

static HdInst *enter_masked(HdLowering *l, const HdOmpDirective *directive)
{
    HdValue filter = size_clause(l, directive, CLAUSE_FILTER);
    if (ir_is_const(filter, 0))
        return lower_omp_when(l, ir_nullary(&l->b, IR_IS_LEADER, IR_BOOL));
    HdValue thread = ir_nullary(&l->b, IR_THREAD_ID, IR_I32);
    return lower_omp_when(l, ir_binary(&l->b, IR_EQ, thread, filter));
}

/* ---- Constructs with data-sharing ---- */

/* The bounds of a loop, which are computed before as many forks as they can be. */
typedef struct {
    const HdOmpDirective *loop;
    HdOmpRange *ranges;
} EarlyBounds;

/* Those that change nothing here may still have side effects. */
static void evaluate_hints(HdLowering *l, const HdOmpDirective *directive)
{
    VEC_FOR_EACH(clause, &directive->clauses) {
        bool is_idle_if =
            clause->kind == CLAUSE_IF && !(clause->leaves & (OMP_TEAMS | OMP_PARALLEL));
        if (clause->expr && !clause->host_value && (clause->kind == CLAUSE_HINT || is_idle_if))
            lower_effects(l, clause->expr);
    }
}

static void lower_region(HdLowering *l, const HdOmpDirective *directive, EarlyBounds early);

static void lower_body(HdLowering *l, const HdOmpDirective *directive, EarlyBounds early)
{
    if (early.loop)
        lower_region(l, openmp_only_child(directive), early);
    else
        lower_omp_block(l, directive->stmt->body);
}

static void lower_region(HdLowering *l, const HdOmpDirective *directive, EarlyBounds early)
{
    const uint32_t spreads =
        OMP_TEAMS | OMP_DISTRIBUTE | OMP_PARALLEL | OMP_FOR | OMP_SECTIONS | OMP_SCOPE | OMP_SIMD;
    uint32_t shape = lower_omp_shape(l, directive), scope = lower_enter_scope(l);
    l->b.loc = directive->loc;
    evaluate_hints(l, directive);
    if (!early.loop && (early.loop = lower_omp_early_bounds(directive)))
        early.ranges = lower_omp_ranges(l, &early.loop->nest);
    HdOmpSchedule schedule = lower_omp_schedule(l, directive, shape);
    HdOmpSharing sharing = lower_omp_prepare(l, directive, !(shape & spreads));
    if (sharing.has_snapshot && shape & (OMP_FOR | OMP_SECTIONS) && !(shape & OMP_PARALLEL))
        ir_nullary(&l->b, IR_BARRIER, IR_VOID);

    HdValue *broadcast = lower_omp_prepare_broadcast(l, directive);
    Forks forks = enter_forks(l, directive, shape);
    lower_omp_privatise(l, &sharing);
    HdInst *mask = shape & OMP_MASKED ? enter_masked(l, directive) : NULL;
    if (directive->leaves & OMP_ANY_LOOP) {
        HdOmpRange *ranges = early.loop ? early.ranges : lower_omp_ranges(l, &directive->nest);
        lower_omp_loop(l, &sharing, ranges, schedule);
        if (!early.loop)
            lower_omp_finish_loop(l, &sharing, ranges);
    } else if (shape & OMP_SECTIONS) {
        lower_omp_sections(l, &sharing);
    } else {
        lower_body(l, directive, early);
    }
    l->b.loc = directive->loc;
    if (mask)
        lower_leave_arm(l, mask, NULL);
    VEC_FOR_EACH(reduction, &sharing.reductions)
        lower_omp_end_reduction(l, reduction);
    if (broadcast)
        lower_omp_send(l, directive, broadcast);
    while (forks.count)
        lower_leave_arm(l, forks.items[--forks.count], NULL);
    if (broadcast)
        lower_omp_receive(l, directive, broadcast);

    lower_leave_scope(l, scope);
    if (early.loop == directive)
        lower_omp_finish_loop(l, &sharing, early.ranges);
    if (lower_omp_needs_barrier(directive, shape))
        ir_nullary(&l->b, IR_BARRIER, IR_VOID);
}

/* ---- Any directive ---- */

/* A name means the same lock in every unit. */
static void lower_critical(HdLowering *l, const HdOmpDirective *directive)
{
    const char *name = directive->critical_name;
    HdInst *critical = enter(l, IR_CRITICAL, NULL, NULL);
    critical->number = name ? (int64_t)(hash_bytes(name, strlen(name)) >> 1 | 1) : 0;
    lower_omp_block(l, directive->stmt->body);
    lower_leave_arm(l, critical, NULL);
}

void lower_omp_directive(HdLowering *l, const HdOmpDirective *directive)
{
    switch (directive->leaves) {
    case OMP_ATOMIC: lower_omp_atomic(l, &directive->atomic); break;
    case OMP_CRITICAL: lower_critical(l, directive); break;
    case OMP_BARRIER: ir_nullary(&l->b, IR_BARRIER, IR_VOID); break;
    case OMP_FLUSH: ir_nullary(&l->b, IR_FENCE, IR_VOID); break;
    case OMP_SCAN: lower_omp_scan(l, l->dialect, SCAN_AT_DIRECTIVE); break;
    /* Every task has finished by the time that anything waits for it, and a loop that holds
     * `ordered` is sequential. */
    case OMP_ALLOCATE:
    case OMP_TASKWAIT:
    case OMP_TASKGROUP:
    case OMP_ORDERED:
    case OMP_SECTION:
    case OMP_HINT:
    case OMP_DECLARATION:
    case OMP_REQUIRES:
        if (directive->stmt->body)
            lower_omp_block(l, directive->stmt->body);
        break;
    default: lower_region(l, directive, (EarlyBounds){0});
    }
}

/* `declare target` around a whole file takes in functions that only the host calls. */
static void refuse_offloading(HdLowering *l, const HdOmpDirective *directive)
{
    const char *what = arena_printf(l->arena, "'#pragma omp %s'", directive->name);
    if (lower_is_reached_from_kernel(l))
        lower_unsupported(l, directive->loc, what);
    else
        lower_abort(l, directive->loc,
                    arena_printf(l->arena, "%s is not supported in device code", what));
}

void lower_omp_stmt(HdLowering *l, HdStmt *stmt)
{
    const HdOmpDirective *directive = stmt->directive;
    if (directive->problem)
        lower_error(l, directive->problem_loc, "%s", directive->problem);
    else if (directive->leaves & OMP_ANY_OFFLOAD)
        refuse_offloading(l, directive);
    else
        lower_omp_directive(l, directive);
}
