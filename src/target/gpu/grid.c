/* How a kernel is laid over the grid.
 *
 * Where the program cannot tell, `teams distribute` alone gets a thread for each team, and
 * `parallel for` alone gets many blocks. Every block runs the code around the teams for itself. In
 * the rare kernel where that would show, one block runs it, and the teams one after another. */
#include "target/gpu/formula.h"
#include "target/gpu/plan.h"

enum { FLAT_THREADS = 256, REGION_THREADS = 128, LONE_BLOCK_THREADS = 512 };

static uint32_t all_uses(const HdGpuPlanner *p, const HdInst *fork)
{
    HdBlockUses found = uses_of_block(&p->program->uses, ir_arm(fork, 0));
    return found.own | found.called;
}

static bool is_write_to_own_object(const HdInst *inst, const HdInst *fork)
{
    if (inst->op != IR_STORE && inst->op != IR_COPY && inst->op != IR_FILL)
        return false;
    const HdInst *root = alias_root(ir_arg(inst, 0));
    return (root->op == IR_ALLOCA || root->op == IR_ALLOCA_DYNAMIC ||
            root->op == IR_REDUCTION_COPY) &&
           (!fork || ir_is_inside(root, fork));
}

/* ---- The code around the teams ---- */

/* Whether the teams could talk to one another, or to what follows them, through a local object. */
static bool needs_one_copy(const HdFunc *fn, const HdInst *fork, const HdInst *object)
{
    bool is_written = false, has_passed = false;
    IR_WALK(inst, &fn->body) {
        bool is_inside = ir_is_inside(inst, fork);
        has_passed |= is_inside;
        for (uint32_t i = 0; i < inst->args.count; i++) {
            if (alias_root(ir_arg(inst, i)) != object || inst->op == IR_PTRADD)
                continue;
            bool reads =
                inst->op == IR_LOAD || (inst->op == IR_COPY && i == 1) || (inst->op == IR_PRINTF);
            bool writes = i == 0 && (is_write_to_own_object(inst, NULL) || inst->op == IR_REDUCE ||
                                     inst->op == IR_REDUCE_ARRAY);
            if ((!reads && !writes) || (inst->flags & IR_VOLATILE) ||
                (reads && is_written && has_passed && !is_inside))
                return true;
            is_written |= writes && is_inside;
        }
    }
    return is_written && (edit_contains(ir_arm(fork, 0), IR_FENCE) ||
                          edit_contains(ir_arm(fork, 0), IR_CRITICAL));
}

/* Only its own clauses and loop bounds are evaluated around it. */
static bool is_whole_region(const HdInst *fork)
{
    return fork->op == IR_TEAMS || (fork->flags & IR_OVER_TEAMS);
}

/* Whether a block that starts late might read what another has already changed. A loop may not
 * change its own bounds. */
static bool may_be_stale(const HdFunc *fn, const HdInst *fork, const HdInst *read)
{
    HdAddress source = alias_split(ir_arg(read, read->op == IR_COPY));
    if (alias_root(source.base)->op == IR_ALLOCA || (read->flags & IR_INVARIANT))
        return false;
    if (!is_whole_region(fork))
        return true;
    bool has_loaded_clause =
        !formula_of(fn, ir_arg(fork, 0)) || !formula_of(fn, VEC_LAST(&fork->args));
    IR_WALK(inst, ir_arm(fork, 0)) {
        HdAddress target = ir_has(inst, OP_WRITES) && inst->args.count
                               ? alias_split(ir_arg(inst, 0))
                               : (HdAddress){0};
        if (has_loaded_clause && target.base && alias_root(target.base) == alias_root(source.base))
            return true;
        if (target.base == source.base &&
            (target.offset == source.offset || inst->op == IR_COPY || read->op == IR_COPY))
            return true;
    }
    return false;
}

/* Afterwards, all blocks may store the last value of a loop variable that nothing else uses. */
static bool is_last_value(HdFunc *fn, const HdInst *fork, const HdInst *inst)
{
    return is_whole_region(fork) && inst->op == IR_STORE && ir_arg(inst, 0)->op == IR_PARAM &&
           edit_count_uses(fn, &fn->body)[ir_arg(inst, 0)->id] == 1;
}

static bool can_repeat_surroundings(HdFunc *fn, const HdInst *fork)
{
    bool has_passed = false;
    IR_WALK(inst, &fn->body) {
        has_passed |= inst == fork;
        if (inst == fork || ir_is_inside(inst, fork))
            continue;
        if (ir_has(inst, OP_FORKS) || (edit_is_loop(inst) && ir_is_inside(fork, inst)))
            return false;
        if ((inst->op == IR_ALLOCA || inst->op == IR_ALLOCA_DYNAMIC) &&
            needs_one_copy(fn, fork, inst))
            return false;
        if ((inst->op == IR_LOAD || inst->op == IR_COPY) &&
            (has_passed ? alias_root(ir_arg(inst, inst->op == IR_COPY))->op != IR_ALLOCA
                        : may_be_stale(fn, fork, inst)))
            return false;
        if (ir_has(inst, OP_WRITES | OP_SYNCHRONISES) && !is_write_to_own_object(inst, NULL) &&
            !(has_passed && is_last_value(fn, fork, inst)))
            return false;
    }
    return true;
}

/* ---- Spreading ---- */

/* Whether a team or thread that was given no iterations would leave no trace. */
static bool acts_only_in_loops(const HdInst *fork, const HdBlock *block)
{
    IR_FOR_EACH_INST(inst, block) {
        if (inst->op == IR_WORKSHARE || inst->op == IR_REDUCE || inst->op == IR_REDUCE_ARRAY ||
            (inst->op == IR_LOOP && (inst->flags & IR_LOCK_FREE)))
            continue;
        if (ir_has(inst, OP_WRITES) && !is_write_to_own_object(inst, fork))
            return false;
        IR_FOR_EACH_ARM(arm, inst)
            if (!acts_only_in_loops(fork, arm))
                return false;
    }
    return true;
}

/* One team or thread makes even dependent iterations legal; any other number leaves a free hand. */
static HdValue one_or_any(HdFunc *fn, HdInst *before, HdValue count)
{
    HdBuilder b = ir_builder_before(fn, before);
    if (count->op == IR_CONST)
        return ir_i32(&b, count->number == 1);
    return ir_convert(&b, IR_ZEXT, IR_I32, ir_binary_const(&b, IR_EQ, count, 1));
}

static bool is_count_free(HdGpuPlanner *p, const HdInst *fork)
{
    return edit_contains(ir_arm(fork, 0), IR_WORKSHARE) &&
           (ir_is_const(ir_arg(fork, 0), 0) ? acts_only_in_loops(fork, ir_arm(fork, 0))
                                            : uses_only_worksharing(p->fn, fork));
}

static HdInst *spread_region(HdGpuPlanner *p)
{
    HdValueList regions = nest_find_own(p->fn, NULL, IR_PARALLEL);
    if (regions.count != 1)
        return NULL;
    HdInst *region = regions.items[0];
    const uint32_t tells = USES_TEAM_NUMBERS | USES_THREAD_NUMBERS | USES_BARRIER | USES_POLLING;
    HdBlockUses found = uses_of_block(&p->program->uses, ir_arm(region, 0));
    if (((found.own | found.called) & tells) || (found.called & USES_THREADS) ||
        edit_contains(ir_arm(region, 0), IR_IS_LEADER) || !is_count_free(p, region) ||
        !can_repeat_surroundings(p->fn, region))
        return NULL;
    return nest_wrap_in_teams(p->fn, region, one_or_any(p->fn, region, ir_arg(region, 0)));
}

static void spread_teams(HdGpuPlanner *p, HdInst *teams)
{
    if ((all_uses(p, teams) & (USES_TEAM_NUMBERS | USES_THREADS | USES_FORK | USES_POLLING)) ||
        !is_count_free(p, teams))
        return;
    HdValue threads = one_or_any(p->fn, teams, ir_arg(teams, 0));
    nest_share_among(p->fn, teams, IR_OVER_THREADS);
    ir_add_arg(p->fn, edit_wrap_arm(p->fn, teams, IR_PARALLEL), threads);
}

static HdGridFill choose_fill(const HdGpuPlanner *p)
{
    const HdBlock *arm = ir_arm(p->teams, 0);
    if ((p->uses & (USES_TEAM_NUMBERS | USES_POLLING)) || !edit_contains(arm, IR_WORKSHARE) ||
        !acts_only_in_loops(p->teams, arm))
        return GRID_PROCESSORS;
    IR_WALK(inst, arm) {
        const HdInst *parent = ir_parent(inst);
        while (parent != p->teams && parent->op != IR_WORKSHARE)
            parent = ir_parent(parent);
        if (parent == p->teams && ir_has(inst, OP_WRITES))
            return GRID_RESIDENT;
    }
    return GRID_FULL;
}

void grid_choose(HdGpuPlanner *p)
{
    HdValueList teams = nest_find_own(p->fn, NULL, IR_TEAMS);
    p->teams = teams.count ? teams.items[0] : spread_region(p);
    if (p->teams) {
        bool is_one_block = !can_repeat_surroundings(p->fn, p->teams);
        if (!is_one_block)
            spread_teams(p, p->teams);
        p->launch.fill = is_one_block ? GRID_ONE : choose_fill(p);
        p->launch.blocks = is_one_block ? NULL : formula_of(p->fn, ir_arg(p->teams, 0));
        p->loops_over_teams = !p->launch.blocks;
    }
    IR_WALK(inst, &p->fn->body)
        p->has_regions |= plan_is_region(p, inst);
}

/* ---- The launch ---- */

static HdValue value_or(HdBuilder *b, HdValue clause, int64_t otherwise)
{
    if (clause->op == IR_CONST)
        return clause->number > 0 ? clause : ir_i32(b, otherwise);
    return ir_select(b, ir_binary_const(b, IR_SLE, clause, 0), ir_i32(b, otherwise), clause);
}

/* Fewer where they idle between regions or the program numbers them, and where each takes a share
 * of the heap. */
static int64_t usual_threads(const HdGpuPlanner *p)
{
    if (p->threads_use_heap)
        return GPU_WARP;
    if (p->launch.fill == GRID_ONE && !(p->uses & USES_THREAD_NUMBERS) &&
        edit_contains(&p->fn->body, IR_WORKSHARE))
        return LONE_BLOCK_THREADS;
    return p->launch.shares_by_thread && !(p->uses & USES_THREAD_NUMBERS) ? FLAT_THREADS
                                                                          : REGION_THREADS;
}

/* Enough for the largest region. A size that only the device knows could be any. */
static HdValue block_size(HdGpuPlanner *p, HdBuilder *b)
{
    HdValue limit = p->teams ? ir_arg(p->teams, 1) : ir_i32(b, 0), size = ir_i32(b, 1);
    p->clamps_threads = !formula_of(p->fn, limit);
    limit = p->clamps_threads ? ir_i32(b, 0) : limit;
    if ((p->uses & USES_POLLING) && !p->program->options->has_independent_threads)
        return size;

    HdValue usual = value_or(b, limit, usual_threads(p));
    HdValue latest = NULL;
    IR_WALK(inst, &p->fn->body) {
        if (!plan_is_region(p, inst) || ir_arg(inst, 0) == latest)
            continue;
        HdValue asked = latest = ir_arg(inst, 0);
        if (!formula_of(p->fn, asked))
            asked = ir_i32(b, GPU_MAX_THREADS);
        else if (asked->op != IR_CONST)
            asked = ir_select(b, ir_binary_const(b, IR_SLE, asked, 0), usual, asked);
        size = ir_binary(b, IR_SMAX, size,
                         asked->op == IR_CONST && asked->number <= 0 ? usual : asked);
    }
    return ir_binary(b, IR_SMIN, size, value_or(b, limit, GPU_MAX_THREADS));
}

static bool is_block_free(const HdGpuPlanner *p)
{
    if (!p->teams || !ir_is_const(ir_arg(p->teams, 1), 0) || p->launch.fill == GRID_ONE ||
        !p->has_regions || p->threads_use_heap || (p->uses & (USES_THREAD_NUMBERS | USES_POLLING)))
        return false;
    IR_WALK(inst, &p->fn->body)
        if (plan_is_region(p, inst) && !ir_is_const(ir_arg(inst, 0), 0))
            return false;
    return true;
}

void grid_describe(HdGpuPlanner *p)
{
    /* These values are only for the host, so they go into no block of the kernel. */
    HdBlock aside = {0};
    HdBuilder b = ir_builder_at_end(p->fn, &aside, p->fn->symbol->loc);
    const HdInst *loop = p->teams ? nest_find_main_loop(p->teams) : NULL;
    if (loop) {
        p->launch.shares_by_thread = loop->flags & IR_OVER_THREADS;
        p->launch.iterations = formula_of(p->fn, nest_total(&b, loop));
    }
    p->launch.threads = formula_of(p->fn, block_size(p, &b));
    p->clamps_threads |= !p->launch.threads;
    p->launch.is_block_free = is_block_free(p);
}
