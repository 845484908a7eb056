#include "target/common/nest.h"

#include "opt/passes.h"

HdNest nest_open(HdBuilder *b, HdInst *workshare)
{
    HdFunc *fn = b->fn;
    const HdValueList *results = &workshare->construct->results;
    ir_update_args(workshare);
    HdNest nest = {fn,
                   workshare,
                   (uint32_t)workshare->number,
                   workshare->args.items + IR_WORKSHARE_COUNTS,
                   ARENA_ARRAY(opt_scratch(fn), HdValue, workshare->number),
                   ARENA_ARRAY(opt_scratch(fn), HdValue, results->count)};
    HdBuilder after = ir_builder_before(fn, workshare->next);
    for (uint32_t i = 0; i < results->count; i++) {
        nest.carried[i] =
            edit_variable_of(b, ir_arg(workshare, ir_first_carried_arg(workshare) + i));
        ir_replace(results->items[i], edit_get(&after, nest.carried[i]));
    }
    return nest;
}

void nest_place_body(HdNest *nest, HdBuilder *b)
{
    HdInst *loop = nest->loop, *next = ir_arm(loop, 0)->last;
    const HdValueList *params = &loop->construct->params;
    for (uint32_t i = 0; i < params->count; i++)
        ir_replace(params->items[i], i < nest->dimensions
                                         ? nest->indices[i]
                                         : edit_get(b, nest->carried[i - nest->dimensions]));
    if (next->op == IR_NEXT) {
        HdBuilder end = ir_builder_before(nest->fn, next);
        for (uint32_t i = 0; i < next->args.count; i++)
            edit_set(&end, nest->carried[i], ir_arg(next, i));
        ir_break(&end, loop);
        ir_remove(next);
    }
    loop->construct->results.count = 0;
    edit_into_block(loop, 0);
    edit_move(b, loop);
}

void nest_set_indices(HdNest *nest, HdBuilder *b, HdValue position, uint32_t dimensions)
{
    for (uint32_t i = dimensions - 1; i > 0; i--) {
        nest->indices[i] = ir_binary(b, IR_UREM, position, nest->counts[i]);
        position = ir_binary(b, IR_UDIV, position, nest->counts[i]);
    }
    nest->indices[0] = position;
}

HdInst *nest_new_workshare(HdBuilder *b, uint16_t flags, const HdValue *chunks_and_counts,
                           uint32_t dimensions)
{
    HdInst *loop = ir_nullary(b, IR_WORKSHARE, IR_VOID);
    loop->flags = flags;
    loop->number = dimensions;
    for (uint32_t i = 0; i < IR_WORKSHARE_COUNTS + dimensions; i++)
        ir_add_arg(b->fn, loop, chunks_and_counts[i]);
    for (uint32_t i = 0; i < dimensions; i++)
        ir_add_param(b->fn, loop, IR_I64);
    *b = ir_builder_in(b, loop, 0);
    b->before = ir_nullary(b, IR_NEXT, IR_VOID);
    return loop;
}

HdValue nest_enter_loop(HdBuilder *b, HdValue begin, HdValue end, HdValue step)
{
    HdCountedLoop loop = ir_counted_loop(b, begin, end, step);
    *b = loop.body;
    return loop.index;
}

HdValue nest_divide_up(HdBuilder *b, HdValue x, HdValue y)
{
    return ir_binary(b, IR_UDIV, ir_binary(b, IR_ADD, x, ir_binary_const(b, IR_ADD, y, -1)), y);
}

HdValue nest_wide_context(HdBuilder *b, HdOp op)
{
    return ir_convert(b, IR_SEXT, IR_I64, ir_nullary(b, op, IR_I32));
}

HdRun nest_enter_chunks(HdBuilder *b, HdRun run, HdValue chunk, HdOp number_op, HdOp count_op)
{
    HdValue number = nest_wide_context(b, number_op), count = nest_wide_context(b, count_op);
    HdValue even = nest_divide_up(b, ir_binary(b, IR_SUB, run.end, run.begin), count);
    chunk = ir_select(b, ir_binary_const(b, IR_SLE, chunk, 0), even, chunk);
    HdValue first = ir_binary(b, IR_ADD, run.begin, ir_binary(b, IR_MUL, number, chunk));
    HdValue begin = nest_enter_loop(b, first, run.end, ir_binary(b, IR_MUL, count, chunk));
    return (HdRun){begin, ir_binary(b, IR_SMIN, ir_binary(b, IR_ADD, begin, chunk), run.end)};
}

void nest_enter_thread_share(HdNest *nest, HdBuilder *b, HdRun run)
{
    HdValue chunk = ir_arg(nest->loop, 1), step = ir_i64(b, 1);
    if (ir_is_const(chunk, 1) || (ir_is_const(chunk, 0) && !(nest->loop->flags & IR_STATIC))) {
        run.begin = ir_binary(b, IR_ADD, run.begin, nest_wide_context(b, IR_THREAD_ID));
        step = nest_wide_context(b, IR_THREAD_COUNT);
    } else {
        run = nest_enter_chunks(b, run, chunk, IR_THREAD_ID, IR_THREAD_COUNT);
    }
    nest_set_indices(nest, b, nest_enter_loop(b, run.begin, run.end, step), nest->dimensions);
}

HdValue nest_total(HdBuilder *b, const HdInst *workshare)
{
    HdValue total = ir_arg(workshare, IR_WORKSHARE_COUNTS);
    for (uint32_t i = 1; i < workshare->number; i++)
        total = ir_binary(b, IR_MUL, total, ir_arg(workshare, IR_WORKSHARE_COUNTS + i));
    return total;
}

bool nest_has_own_objects(const HdInst *fork)
{
    const HdBlock *arm = ir_arm(fork, 0);
    return edit_contains(arm, IR_ALLOCA) || edit_contains(arm, IR_ALLOCA_DYNAMIC) ||
           edit_contains(arm, IR_REDUCTION_COPY);
}

const HdInst *nest_find_main_loop(const HdInst *teams)
{
    const HdInst *loop = NULL;
    IR_WALK(inst, ir_arm(teams, 0)) {
        if (inst->op != IR_WORKSHARE || !(inst->flags & IR_OVER_TEAMS))
            continue;
        if (loop)
            return NULL;
        loop = inst;
    }
    for (uint32_t i = IR_WORKSHARE_COUNTS; loop && i < ir_first_carried_arg(loop); i++)
        if (ir_is_inside(ir_arg(loop, i), teams))
            return NULL;
    return loop;
}

HdValueList nest_find_own(HdFunc *fn, const HdInst *fork, HdOp op)
{
    HdValueList found = {0};
    const HdBlock *block = fork ? ir_arm(fork, 0) : &fn->body;
    IR_WALK(inst, block)
        if (inst->op == op && edit_enclosing_fork(inst) == fork)
            VEC_PUSH(fn->module->arena, &found, inst);
    return found;
}

void nest_share_among(HdFunc *fn, const HdInst *fork, uint16_t whom)
{
    HdValueList workshares = nest_find_own(fn, fork, IR_WORKSHARE);
    VEC_FOR_EACH(workshare, &workshares)
        (*workshare)->flags |= whom;
}

HdInst *nest_wrap_in_teams(HdFunc *fn, HdInst *parallel, HdValue count)
{
    HdBuilder b = ir_builder_before(fn, parallel);
    HdInst *teams = ir_build(&b, IR_TEAMS, IR_VOID, count, ir_i32(&b, 0), NULL);
    HdBuilder inside = ir_builder_in(&b, teams, 0);
    edit_move(&inside, parallel);
    ir_break(&inside, teams);
    nest_share_among(fn, parallel, IR_OVER_TEAMS);
    return teams;
}

bool nest_is_surely_parallel(const HdInst *workshare)
{
    for (const HdInst *fork = edit_enclosing_fork(workshare); fork;
         fork = edit_enclosing_fork(fork))
        VEC_FOR_EACH(size, &fork->args)
            if ((*size)->op != IR_CONST || (*size)->number == 1)
                return false;
    return workshare->flags & (IR_OVER_TEAMS | IR_OVER_THREADS);
}
