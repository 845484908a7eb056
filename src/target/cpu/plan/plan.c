/* How each fork runs on the CPU.
 *
 * Where the program cannot tell which thread runs an iteration, a parallel region's threads are the
 * lanes of one gang, and its barriers come for free. A kernel's region outside any teams is then
 * spread over all cores, and teams with no region inside become lanes themselves. Where it can
 * tell, the region gets the threads and the schedule that it asked for, in as many gangs as that
 * takes. Of nested forks the innermost that gains is vectorised. */
#include "target/cpu/plan/plan.h"

#include "target/common/interchange.h"
#include "target/cpu/vectorize/vectorize.h"

enum {
    /* Several teams per core even out the load; fewer, if each has arrays to set up and combine. */
    TEAMS_PER_CORE = 32,
    HEAVY_TEAMS_PER_CORE = 2,
    /* Memory accesses and operations that make a team worth its start. */
    MIN_TEAM_WORK = 16384,
    /* Enough for sections or tasks that wait for one another. */
    DEFAULT_POLLING_THREADS = 4,
};

typedef struct {
    HdFunc *fn;
    const HdUses *uses;
    HdDiags *diags;
    const HdCpuOptions *options;
    HdBlock *focus; /* holds all that is being planned */
    HdPlanned planned;
    const HdInst *short_version; /* the copy of a fork for short rows, if there is one */

    /* Of the enclosing TEAMS. */
    HdInst *teams;
    bool exact_teams;
    bool is_one_team; /* to the program; it was made here, from a parallel region */
} HdPlanner;

static uint32_t all_uses(const HdPlanner *p, const HdInst *fork)
{
    HdBlockUses found = uses_of_block(p->uses, ir_arm(fork, 0));
    return found.own | found.called;
}

static void schedule_own(HdPlanner *p, const HdInst *fork, HdThreadSchedule threads, uint32_t lanes)
{
    HdValueList workshares = nest_find_own(p->fn, fork, IR_WORKSHARE);
    VEC_FOR_EACH(workshare, &workshares)
        schedule_workshare(p->fn, *workshare,
                           (HdSchedule){threads, lanes, p->exact_teams || !p->teams});
    opt_build_ssa_in(p->fn, p->focus);
    arena_free(opt_scratch(p->fn));
}

/* ---- Lanes ---- */

static void serialize(HdPlanner *p, HdInst *simd)
{
    HdValueList lane_ids = nest_find_own(p->fn, simd, IR_LANE_ID),
                allocas = nest_find_own(p->fn, simd, IR_ALLOCA);
    HdBuilder b = ir_builder_before(p->fn, simd);
    VEC_FOR_EACH(lane, &lane_ids)
        ir_replace(*lane, ir_i32(&b, 0));
    VEC_FOR_EACH(alloca, &allocas)
        ir_replace(*alloca, ir_alloca(&b, (uint64_t)(*alloca)->number, (*alloca)->align));
    schedule_own(p, simd, SCHEDULE_SERIAL, 1);
    edit_into_block(simd, 0);
}

static const char *reason_for_scalar_code(const HdPlanner *p, const HdInst *simd)
{
    if (p->options->variant == CPU_BASELINE || p->options->opt.level == 0)
        return "vectorising is off";
    IR_WALK(inst, ir_arm(simd, 0)) {
        if (ir_lanes_of(inst->type))
            return "an inner loop is vectorised instead";
        if (ir_has(inst, OP_FORKS))
            return "it holds a parallel region that numbers its threads";
    }
    HdBlockUses found = uses_of_block(p->uses, ir_arm(simd, 0));
    if ((found.own | found.called) & USES_POLLING)
        return "its threads may wait for one another in a loop";
    if (found.called & USES_THREADS)
        return "a function that is not inlined works with the thread team";
    return NULL;
}

/* It is kept small, and out of the remarks. */
static bool is_short_version(const HdPlanner *p, const HdInst *inst)
{
    return p->short_version && (inst == p->short_version || ir_is_inside(inst, p->short_version));
}

static uint32_t choose_lanes(HdPlanner *p, const HdInst *simd, uint32_t most)
{
    HdWidthChoice choice = {.lanes = 1, .reason = reason_for_scalar_code(p, simd)};
    if (!choice.reason)
        choice = vectorize_choose_width(p->fn, simd, p->options);
    choice.lanes = choice.lanes < most ? choice.lanes : most;
    if (p->options->variant == CPU_BASELINE || is_short_version(p, simd))
        return choice.lanes;
    if (choice.reason) {
        p->planned.suits_c_compiler |= nest_find_own(p->fn, simd, IR_LOOP).count > 0;
        diag_remark(p->diags, REMARK_VECTORIZE, false, simd->loc, "not vectorised: %s",
                    choice.reason);
        if (choice.obstacle && choice.obstacle->loc.line != simd->loc.line)
            diag_note(p->diags, choice.obstacle->loc, "because of this");
    } else {
        diag_remark(p->diags, REMARK_VECTORIZE, true, simd->loc, "vectorised with %u lanes",
                    choice.lanes);
    }
    return choice.lanes;
}

static void plan_simd(HdPlanner *p, HdInst *simd)
{
    if (!p->options->forced_lanes && !p->options->is_native && !reason_for_scalar_code(p, simd) &&
        interleaved_suits_c_compiler(p->fn, simd)) {
        p->planned.suits_c_compiler = true;
        if (!is_short_version(p, simd))
            diag_remark(p->diags, REMARK_VECTORIZE, true, simd->loc,
                        "left for the C compiler to vectorise, since its elements are narrow or "
                        "interleaved");
        interleaved_prepare(p->fn, simd);
        serialize(p, simd);
        return;
    }
    uint32_t lanes =
        choose_lanes(p, simd, is_short_version(p, simd) ? VECTOR_MIN_LANES : VECTOR_MAX_LANES);
    if (lanes == 1) {
        serialize(p, simd);
        return;
    }
    schedule_own(p, simd, SCHEDULE_LANES, lanes);
    p->planned.suits_c_compiler |= vectorize(p->fn, simd, lanes);
    opt_build_ssa_in(p->fn, p->focus);
}

/* ---- Threads ---- */

/* Static loops of one size give a thread the same iterations, but not a lane. */
static bool keeps_state_across_static_loops(const HdPlanner *p, const HdInst *parallel)
{
    HdValueList loops = nest_find_own(p->fn, parallel, IR_WORKSHARE);
    uint32_t count = 0;
    bool keeps_state = nest_has_own_objects(parallel);
    VEC_FOR_EACH(loop, &loops) {
        count += ((*loop)->flags & IR_STATIC) != 0;
        keeps_state |= uses_carries_values(*loop);
    }
    return count > 1 && keeps_state;
}

static bool can_tell_threads_apart(const HdPlanner *p, const HdInst *parallel)
{
    HdBlockUses found = uses_of_block(p->uses, ir_arm(parallel, 0));
    if ((found.own & (USES_THREAD_NUMBERS | USES_POLLING)) ||
        (found.called & (USES_THREADS | USES_POLLING)) ||
        keeps_state_across_static_loops(p, parallel))
        return true;
    bool is_counted =
        !ir_is_const(ir_arg(parallel, 0), 0) || (p->teams && !ir_is_const(ir_arg(p->teams, 1), 0));
    return is_counted && !uses_only_worksharing(p->fn, parallel);
}

/* `if(0)` and `num_threads(1)` make even dependent iterations legal. Returns whether that is
 * certain; where it is possible, a serial version is split off. */
static bool split_off_serial_version(HdPlanner *p, HdInst *simd, HdValue threads)
{
    HdBuilder b = ir_builder_before(p->fn, simd);
    HdValue is_serial = NULL;
    const HdValue limits[] = {threads, p->teams ? ir_arg(p->teams, 1) : ir_i32(&b, 0)};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        if (ir_is_const(limits[i], 1))
            return true;
        if (limits[i]->op == IR_CONST || reason_for_scalar_code(p, simd))
            continue;
        HdValue is_one = ir_binary_const(&b, IR_EQ, limits[i], 1);
        is_serial = is_serial ? ir_binary(&b, IR_OR, is_serial, is_one) : is_one;
    }
    if (is_serial) {
        HdBuilder serial = ir_when(&b, is_serial);
        HdBuilder wide = ir_builder_before(p->fn, ir_arm(serial.block->owner, 1)->last);
        HdCloner cloner = edit_cloner(p->fn);
        HdInst *copy = edit_clone(&cloner, &serial, simd);
        edit_move(&wide, simd);
        serialize(p, copy);
    }
    return false;
}

/* A nested region has one thread, and a function may be called from a region. */
static bool may_be_nested(const HdPlanner *p, const HdInst *parallel)
{
    const HdInst *outer = edit_enclosing_fork(parallel);
    return !p->fn->kernel || (outer && outer->op != IR_TEAMS);
}

static void plan_threads_as_lanes(HdPlanner *p, HdInst *parallel)
{
    bool spans_teams = p->is_one_team && edit_enclosing_fork(parallel) == p->teams;
    HdValueList leaders = nest_find_own(p->fn, parallel, IR_IS_LEADER),
                barriers = nest_find_own(p->fn, parallel, IR_BARRIER);
    VEC_FOR_EACH(leader, &leaders) {
        HdBuilder b = ir_builder_before(p->fn, *leader);
        HdValue number = ir_nullary(&b, IR_LANE_ID, IR_I32);
        if (spans_teams)
            number = ir_binary(&b, IR_OR, number, CONTEXT_FIELD(&b, team));
        ir_replace(*leader, ir_binary_const(&b, IR_EQ, number, 0));
    }
    VEC_FOR_EACH(barrier, &barriers) {
        (*barrier)->op = spans_teams ? IR_BARRIER : IR_FENCE;
        (*barrier)->flags = spans_teams ? IR_OVER_TEAMS : IR_TEAM_SCOPE;
    }
    ir_update_all_args(p->fn);
    if (barriers.count == 0)
        reduction_share_copies(p->fn, parallel);

    HdValue threads = ir_arg(parallel, 0);
    parallel->op = IR_SIMD;
    parallel->args.count = 0;
    if (may_be_nested(p, parallel) || split_off_serial_version(p, parallel, threads))
        serialize(p, parallel);
    else
        plan_simd(p, parallel);
}

/* The last gang may have more lanes than there are threads left. */
static void disable_spare_lanes(HdPlanner *p, HdInst *simd)
{
    HdBlock *arm = ir_arm(simd, 0);
    HdBuilder b = ir_builder_before(p->fn, arm->last);
    HdInst *first = arm->first, *lane = ir_nullary(&b, IR_LANE_ID, IR_I32);
    HdValue left = ir_binary(&b, IR_SUB, ir_nullary(&b, IR_THREAD_COUNT, IR_I32),
                             ir_nullary(&b, IR_THREAD_ID, IR_I32));
    HdBuilder active = ir_when(&b, ir_binary(&b, IR_SLT, lane, left));
    for (HdInst *inst = first, *next; inst != lane && inst != arm->last; inst = next) {
        next = inst->next;
        if (inst->op != IR_ALLOCA)
            edit_move(&active, inst);
    }
}

static void plan_numbered_threads(HdPlanner *p, HdInst *parallel)
{
    uint32_t uses = all_uses(p, parallel);
    schedule_own(p, parallel, SCHEDULE_EXACT, 1);
    HdInst *simd = edit_wrap_arm(p->fn, parallel, IR_SIMD);
    HdValueList ids = nest_find_own(p->fn, simd, IR_THREAD_ID),
                leaders = nest_find_own(p->fn, simd, IR_IS_LEADER);
    VEC_FOR_EACH(leader, &leaders)
        VEC_PUSH(p->fn->module->arena, &ids, *leader);
    /* Once, at the start: a critical section runs lane by lane, and has no LANE_ID of its own. */
    HdBuilder start = ir_builder_before(p->fn, ir_arm(simd, 0)->first);
    HdValue number = ir_binary(&start, IR_ADD, ir_nullary(&start, IR_THREAD_ID, IR_I32),
                               ir_nullary(&start, IR_LANE_ID, IR_I32));
    number->flags = IR_NO_WRAP;
    HdValue is_leader = ir_binary_const(&start, IR_EQ, number, 0);
    VEC_FOR_EACH(id, &ids)
        ir_replace(*id, (*id)->op == IR_IS_LEADER ? is_leader : number);
    ir_update_all_args(p->fn);

    uint32_t lanes = choose_lanes(p, simd, VECTOR_MIN_LANES);
    if (lanes == 1) {
        serialize(p, simd);
    } else {
        disable_spare_lanes(p, simd);
        p->planned.suits_c_compiler |= vectorize(p->fn, simd, lanes);
        opt_build_ssa(p->fn);
    }

    bool waits = uses & (USES_BARRIER | USES_POLLING);
    bool spreads = !waits && p->fn->kernel && !edit_enclosing_fork(parallel);
    HdBuilder b = ir_builder_before(p->fn, parallel);
    HdValue asked = ir_arg(parallel, 0),
            usual = ir_i32(&b, uses & USES_POLLING ? DEFAULT_POLLING_THREADS : lanes);
    if (spreads)
        usual = ir_binary(&b, IR_MUL, CONTEXT_FIELD(&b, cores), usual);
    parallel->args.items[0] = ir_select(&b, ir_binary_const(&b, IR_SLE, asked, 0), usual, asked);
    parallel->number = lanes << PLAN_WIDTH_SHIFT | (waits ? HD_CPU_FORK_WAITS : 0) |
                       (spreads ? HD_CPU_FORK_SPREAD : 0);
}

/* ---- Teams ---- */

static void plan_forks_in(HdPlanner *p, HdInst *fork);

/* An iteration's work, or MIN_TEAM_WORK if it cannot be bounded. */
static int64_t iteration_work(const HdInst *loop)
{
    int64_t work = 1;
    IR_WALK(inst, ir_arm(loop, 0)) {
        if (edit_is_loop(inst) || (inst->op == IR_CALL && !edit_is_cold(inst->block)))
            return MIN_TEAM_WORK;
        work++;
    }
    return work < MIN_TEAM_WORK ? work : MIN_TEAM_WORK;
}

static HdValue usual_team_count(HdBuilder *b, int64_t per_core, HdValue iterations, int64_t work)
{
    HdValue count = ir_binary_const(b, IR_MUL, CONTEXT_FIELD(b, cores), per_core);
    count = ir_binary_const(b, IR_SMIN, count, COMBINE_MAX_TEAMS);
    count = ir_binary(b, IR_SMIN, count, CONTEXT_FIELD(b, max_teams));
    if (!iterations)
        return count;
    HdValue useful = ir_binary_const(
        b, IR_SMAX, ir_binary_const(b, IR_UDIV, iterations, MIN_TEAM_WORK / work), 1);
    return ir_convert(b, IR_TRUNC, IR_I32,
                      ir_binary(b, IR_SMIN, useful, ir_convert(b, IR_SEXT, IR_I64, count)));
}

static void plan_teams(HdPlanner *p, HdInst *teams)
{
    HdFunc *fn = p->fn;
    HdValue asked = ir_arg(teams, 0);
    uint32_t uses = all_uses(p, teams);
    p->teams = teams;
    p->exact_teams = uses & USES_TEAM_NUMBERS;
    bool is_count_free =
        ir_is_const(asked, 0) || (!p->exact_teams && uses_only_worksharing(fn, teams));
    bool waits = p->is_one_team && nest_find_own(p->fn, ir_arm(teams, 0)->first, IR_BARRIER).count;

    if (is_count_free && !(uses & (USES_TEAM_NUMBERS | USES_THREADS | USES_FORK | USES_POLLING)) &&
        (ir_is_const(ir_arg(teams, 1), 0) || uses_only_worksharing(fn, teams))) {
        nest_share_among(fn, teams, IR_OVER_THREADS);
        ir_add_arg(fn, edit_wrap_arm(fn, teams, IR_PARALLEL), asked);
    }

    HdBuilder b = ir_builder_before(fn, teams);
    const HdInst *loop = nest_find_main_loop(teams);
    HdValue iterations = loop ? nest_total(&b, loop) : NULL;
    int64_t work = loop ? iteration_work(loop) : MIN_TEAM_WORK;
    if (fn->kernel && !waits && !(uses & USES_POLLING) && p->options->opt.level > 0)
        p->planned.reads_extents |=
            combine_privatize_atomics(fn, teams, p->uses, work < MIN_TEAM_WORK ? iterations : NULL);

    int64_t per_core = waits                                                ? 1
                       : edit_contains(ir_arm(teams, 0), IR_REDUCTION_COPY) ? HEAVY_TEAMS_PER_CORE
                                                                            : TEAMS_PER_CORE;
    HdValue usual = usual_team_count(&b, per_core, iterations, work);
    HdValue granted = is_count_free ? ir_binary(&b, IR_SMIN, asked, usual) : asked;
    teams->args.items[0] = ir_select(&b, ir_binary_const(&b, IR_SLE, asked, 0), usual, granted);
    teams->number = waits ? HD_CPU_FORK_WAITS : 0;
    if (is_count_free && !waits)
        combine_in_team_order(fn, teams, ir_arg(teams, 0));

    plan_forks_in(p, teams);
    schedule_own(p, teams, SCHEDULE_SERIAL, 1);
    p->teams = NULL;
    p->exact_teams = p->is_one_team = false;
}

static void plan_parallel(HdPlanner *p, HdInst *parallel)
{
    bool is_numbered = can_tell_threads_apart(p, parallel);
    if (!is_numbered && p->fn->kernel && !edit_enclosing_fork(parallel) &&
        !(all_uses(p, parallel) & USES_TEAM_NUMBERS)) {
        p->is_one_team = true;
        plan_teams(p, nest_wrap_in_teams(p->fn, parallel, ir_arg(parallel, 0)));
        return;
    }
    plan_forks_in(p, parallel);
    if (is_numbered)
        plan_numbered_threads(p, parallel);
    else
        plan_threads_as_lanes(p, parallel);
}

static void plan_forks_in(HdPlanner *p, HdInst *fork)
{
    HdValueList teams = nest_find_own(p->fn, fork, IR_TEAMS),
                parallels = nest_find_own(p->fn, fork, IR_PARALLEL);
    HdValueList simds = nest_find_own(p->fn, fork, IR_SIMD);
    VEC_FOR_EACH(inner, &teams)
        plan_teams(p, *inner);
    VEC_FOR_EACH(inner, &parallels)
        plan_parallel(p, *inner);
    VEC_FOR_EACH(inner, &simds) {
        plan_forks_in(p, *inner);
        reduction_share_copies(p->fn, *inner);
        plan_simd(p, *inner);
    }
}

static void plan_phase(void *planner, HdBlock *wrapped)
{
    HdPlanner *p = planner;
    p->focus = wrapped;
    reduction_share_copies(p->fn, wrapped->first);
    plan_simd(p, wrapped->first);
    p->focus = &p->fn->body;
}

/* A grid kernel has a SIMD construct for each phase, and may have hundreds. */
static void plan_phases(HdPlanner *p)
{
    opt_build_ssa(p->fn);
    HdValueList phases = nest_find_own(p->fn, NULL, IR_SIMD);
    VEC_FOR_EACH(phase, &phases) {
        HdBuilder b = ir_builder_before(p->fn, *phase);
        HdInst *wrapper = ir_nullary(&b, IR_BLOCK, IR_VOID);
        HdBuilder inside = ir_builder_in(&b, wrapper, 0);
        edit_move(&inside, *phase);
        ir_break(&inside, wrapper);
        *phase = wrapper;
    }
    ir_focus_on_each(p->fn, &phases, plan_phase, p);
}

/* Static loops of one size must share out their iterations alike. */
static bool can_reshape(HdFunc *fn, const HdInst *inst)
{
    return inst->op == IR_WORKSHARE &&
           (!(inst->flags & IR_STATIC) ||
            nest_find_own(fn, edit_enclosing_fork(inst), IR_WORKSHARE).count == 1);
}

/* For the first nest that may need it, since each version would double the kernel. */
static void split_off_short_version(HdPlanner *p)
{
    for (HdInst *inst = p->fn->body.first; inst; inst = ir_walk_next(inst, &p->fn->body)) {
        HdInst *fork = can_reshape(p->fn, inst) ? edit_enclosing_fork(inst) : NULL;
        while (fork && edit_enclosing_fork(fork))
            fork = edit_enclosing_fork(fork);
        if (fork && (p->short_version = schedule_split_off_short_version(p->fn, fork, inst))) {
            opt_build_ssa(p->fn);
            opt_function(p->fn, &p->options->opt);
            return;
        }
    }
}

static void reshape_nests(HdPlanner *p)
{
    HdBlockUses found = uses_of_block(p->uses, &p->fn->body);
    if (p->options->opt.level == 0 ||
        ((found.own | found.called) & (USES_TEAM_NUMBERS | USES_THREAD_NUMBERS)))
        return;
    interchange_nests(p->fn, p->uses);
    for (bool changed = true; changed;) {
        changed = false;
        for (HdInst *inst = p->fn->body.first; inst && !changed;
             inst = ir_walk_next(inst, &p->fn->body))
            changed = can_reshape(p->fn, inst) && schedule_serialize_short_dimension(p->fn, inst);
        if (changed) {
            opt_build_ssa(p->fn);
            opt_function(p->fn, &p->options->opt);
        }
    }
    if (p->options->variant != CPU_BASELINE)
        split_off_short_version(p);
    bool has_jammed = false;
    IR_WALK(inst, &p->fn->body)
        if (can_reshape(p->fn, inst) && p->options->variant != CPU_BASELINE &&
            !is_short_version(p, inst) && nest_is_surely_parallel(inst))
            has_jammed |= jam_rows(p->fn, inst);
    if (has_jammed)
        opt_function(p->fn, &p->options->opt);
}

HdPlanned plan_function(HdFunc *fn, const HdUses *uses, HdDiags *diags, const HdCpuOptions *options)
{
    HdPlanner p = {.fn = fn, .uses = uses, .diags = diags, .options = options, .focus = &fn->body};
    if (fn->kernel && !ir_is_grid_kernel(fn))
        p.planned.suits_c_compiler = nest_find_own(fn, NULL, IR_LOOP).count;
    if (ir_is_grid_kernel(fn))
        plan_phases(&p);
    else if (fn->kernel)
        reshape_nests(&p);
    plan_forks_in(&p, NULL);
    schedule_own(&p, NULL, SCHEDULE_EXACT, 1);
    combine_mark_team_scope(fn);
    return p.planned;
}
