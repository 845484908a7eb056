/* Team and thread numbers, barriers and reductions depend on the forks around them.
 *
 * In a kernel those are in sight. A function that asks gets its caller's answers as further
 * parameters, and a parallel region that it opens has one thread. */
#include "target/gpu/plan.h"

/* The ops from IR_TEAM_ID to IR_PARALLEL_LEVEL. */
enum { QUERY_COUNT = IR_PARALLEL_LEVEL - IR_TEAM_ID + 1 };

typedef struct {
    HdValue answers[QUERY_COUNT];
    bool is_partial; /* see HdRegionThreads */
    bool is_region;  /* it is known that all threads are here */
} HdContext;

#define ANSWER(context, query) ((context)->answers[IR_##query - IR_TEAM_ID])

/* ---- Which functions need to be told ---- */

static bool call_takes_context(const HdGpuProgram *program, const HdInst *call)
{
    return ir_callee(call) ? map_get_pointer(&program->takes_context, ir_callee(call)) != NULL
                           : program->pointers_take_context;
}

static bool asks(const HdGpuProgram *program, const HdFunc *fn)
{
    IR_WALK(inst, &fn->body)
        if ((inst->op >= IR_TEAM_ID && inst->op <= IR_IS_LEADER) || inst->op == IR_WORKSHARE ||
            inst->op == IR_BARRIER || (inst->op == IR_CALL && call_takes_context(program, inst)))
            return true;
    return false;
}

void context_find_takers(HdGpuProgram *program, HdModule *module)
{
    for (bool changed = true; changed;) {
        changed = false;
        VEC_FOR_EACH(symbol, &module->symbols) {
            HdFunc *fn = (*symbol)->func;
            bool is_pointed_to = map_get_pointer(&program->uses.taken_addresses, *symbol);
            if (!fn || fn->kernel || map_get_pointer(&program->takes_context, fn) ||
                !((is_pointed_to && program->pointers_take_context) || asks(program, fn)))
                continue;
            map_put_pointer(module->arena, &program->takes_context, fn, fn);
            program->pointers_take_context |= is_pointed_to;
            changed = true;
        }
    }
    VEC_FOR_EACH(symbol, &module->symbols)
        if ((*symbol)->func && map_get_pointer(&program->takes_context, (*symbol)->func))
            for (int i = 0; i < QUERY_COUNT; i++)
                ir_add_func_param((*symbol)->func, IR_I32);
}

/* ---- Forks ---- */

static void resolve_block(HdGpuPlanner *p, HdBlock *block, const HdContext *context);

/* `value` if the clause gives none, else the smaller of the two. */
static HdValue limited_by(HdBuilder *b, HdValue value, HdValue clause)
{
    if (ir_is_const(clause, 0))
        return value;
    return ir_select(b, ir_binary_const(b, IR_SLE, clause, 0), value,
                     ir_binary(b, IR_SMIN, value, clause));
}

static void resolve_teams(HdGpuPlanner *p, HdInst *teams, HdContext context)
{
    HdBuilder b = ir_builder_before(p->fn, teams);
    ANSWER(&context, THREAD_LIMIT) =
        limited_by(&b, ANSWER(&context, THREAD_LIMIT), ir_arg(teams, 1));
    HdValue block = ir_nullary(&b, IR_GPU_BLOCK, IR_I32),
            blocks = ir_nullary(&b, IR_GPU_BLOCKS, IR_I32);
    HdValue asked = ir_arg(teams, 0);
    ANSWER(&context, TEAM_ID) = block;
    ANSWER(&context, TEAM_COUNT) = blocks;
    if (p->loops_over_teams) {
        HdValue count = ANSWER(&context, TEAM_COUNT) =
            ir_select(&b, ir_binary_const(&b, IR_SLE, asked, 0), blocks, asked);
        ANSWER(&context, TEAM_ID) = nest_enter_loop(&b, block, count, blocks);
        edit_move(&b, teams);
    }
    resolve_block(p, ir_arm(teams, 0), &context);
    edit_into_block(teams, 0);
}

/* Idle threads answer the region's barriers, until its own threads say that it is over. */
static void set_aside_idle_threads(HdGpuPlanner *p, HdInst *region, HdValue is_active,
                                   bool has_barriers)
{
    HdInst *body = edit_wrap_arm(p->fn, region, IR_BLOCK);
    HdBuilder b = ir_builder_before(p->fn, body->next), active = ir_when(&b, is_active);
    edit_move(&active, body);
    if (!has_barriers)
        return;
    HdInst *loop = ir_nullary(&b, IR_LOOP, IR_VOID);
    HdBuilder in = ir_builder_in(&b, loop, 0);
    ir_break_if(&in, ir_build(&in, IR_BARRIER_ANY, IR_BOOL, is_active, NULL, NULL), loop);
    ir_nullary(&in, IR_NEXT, IR_VOID);
}

static void resolve_region(HdGpuPlanner *p, HdInst *region, HdContext context)
{
    HdBlockUses found = uses_of_block(&p->program->uses, ir_arm(region, 0));
    bool has_barriers =
        !p->program->options->has_subgroups && (((found.own | found.called) & USES_BARRIER) ||
                                                edit_contains(ir_arm(region, 0), IR_REDUCE));
    HdBuilder b = ir_builder_before(p->fn, ir_arm(region, 0)->first);
    HdBuilder before = ir_builder_before(p->fn, region);
    HdValue thread = ir_nullary(&before, IR_GPU_THREAD, IR_I32),
            size = ir_nullary(&before, IR_GPU_THREADS, IR_I32);
    HdValue count = limited_by(&before, size, ir_arg(region, 0));
    if (p->clamps_threads)
        count = ir_binary(&before, IR_SMIN, count, ANSWER(&context, THREAD_LIMIT));
    context.is_region = true;
    context.is_partial = count != size;
    /* Without independent threads, a whole block must meet at the same barrier instruction. */
    if (context.is_partial && has_barriers && !p->program->options->has_independent_threads)
        count =
            ir_select(&before, ir_binary(&before, IR_EQ, count, size), count, ir_i32(&before, 1));
    /* It differs between threads, so it is the region's own. */
    edit_move(&b, thread);
    ANSWER(&context, THREAD_ID) = thread;
    ANSWER(&context, THREAD_COUNT) = count;
    ANSWER(&context, PARALLEL_LEVEL) = ir_i32(&b, 1);
    resolve_block(p, ir_arm(region, 0), &context);
    if (context.is_partial)
        set_aside_idle_threads(
            p, region,
            ir_binary(&before, IR_SLT, ir_nullary(&before, IR_GPU_THREAD, IR_I32), count),
            has_barriers);
}

static void resolve_lone_thread(HdGpuPlanner *p, HdInst *parallel, HdContext context)
{
    HdBuilder b = ir_builder_before(p->fn, parallel);
    ANSWER(&context, THREAD_ID) = ir_i32(&b, 0);
    ANSWER(&context, THREAD_COUNT) = ir_i32(&b, 1);
    ANSWER(&context, PARALLEL_LEVEL) =
        ir_binary_const(&b, IR_ADD, ANSWER(&context, PARALLEL_LEVEL), 1);
    context.is_region = false;
    resolve_block(p, ir_arm(parallel, 0), &context);
    edit_into_block(parallel, 0);
}

/* ---- Instructions ---- */

static void resolve_inst(HdGpuPlanner *p, HdInst *inst, const HdContext *context)
{
    HdBuilder b = ir_builder_before(p->fn, inst);
    HdRegionThreads threads = {ANSWER(context, THREAD_COUNT), context->is_partial};
    if (inst->op >= IR_TEAM_ID && inst->op <= IR_PARALLEL_LEVEL) {
        ir_replace(inst, context->answers[inst->op - IR_TEAM_ID]);
    } else if (inst->op == IR_IS_LEADER) {
        ir_replace(inst, ir_binary_const(&b, IR_EQ, ANSWER(context, THREAD_ID), 0));
    } else if (inst->op == IR_BARRIER) {
        collective_barrier(p, &b, threads);
        ir_remove(inst);
    } else if (inst->op == IR_REDUCE) {
        threads.count = context->is_region ? threads.count : NULL;
        collective_reduce(p, inst, threads);
    } else if (inst->op == IR_CALL && call_takes_context(p->program, inst)) {
        for (int i = 0; i < QUERY_COUNT; i++)
            ir_add_arg(p->fn, inst, context->answers[i]);
    }
}

static void resolve_block(HdGpuPlanner *p, HdBlock *block, const HdContext *context)
{
    IR_FOR_EACH_INST(inst, block) {
        ir_update_args(inst);
        if (inst->op == IR_TEAMS)
            resolve_teams(p, inst, *context);
        else if (plan_is_region(p, inst))
            resolve_region(p, inst, *context);
        else if (inst->op == IR_PARALLEL)
            resolve_lone_thread(p, inst, *context);
        else if (!inst->construct)
            resolve_inst(p, inst, context);
        else
            IR_FOR_EACH_ARM(arm, inst)
                resolve_block(p, arm, context);
    }
}

void context_resolve(HdGpuPlanner *p)
{
    HdFunc *fn = p->fn;
    HdValue zero = ir_const(fn, IR_I32, 0), one = ir_const(fn, IR_I32, 1);
    HdContext context = {
        .answers = {zero, one, zero, one, ir_const(fn, IR_I32, GPU_MAX_THREADS), zero}};
    if (map_get_pointer(&p->program->takes_context, fn)) {
        for (uint32_t i = 0; i < QUERY_COUNT; i++)
            context.answers[i] = fn->params.items[fn->params.count - QUERY_COUNT + i];
        context.is_partial = true;
    }
    resolve_block(p, &fn->body, &context);
}
