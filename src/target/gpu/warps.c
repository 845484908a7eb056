/* Runs a kernel on what lanes.h knows, one warp at a time, and notes what is slow.
 *
 * A thread's index is known, and its block's is not. A lane takes both arms of a branch unless its
 * condition is known. A loop runs its first rounds one by one while it is known who takes part,
 * and then one that stands for all the rest. */
#include "target/gpu/warps.h"
#include "opt/uniformity.h"

#include <string.h>

enum {
    EXACT_ROUNDS = 12,
    EXACT_STEPS = 4000,  /* for each warp. After these, loops get only their last round, */
    CALL_STEPS = 100000, /* and after these, calls are not entered. */
};

typedef struct {
    HdLanes *values;   /* by id */
    HdLanes *given;    /* room for any loop's next parameters */
    uint32_t *arrived; /* by a construct's id: the lanes that have left it */
    HdUniformities uniformities;
    HdSpaces spaces;
    HdLanes returned;
    uint32_t has_returned;
    bool is_running;
} HdFrame;

typedef struct {
    HdArena *arena;
    const uint32_t *block;
    uint32_t first_thread, steps;
    uint32_t splits; /* how often data may have parted the lanes so far */
    HdMap frames;    /* by function */
    HdFrame *frame;
    HdFindings findings;
} HdWarp;

static uint32_t run_block(HdWarp *w, const HdBlock *block, uint32_t mask);

static bool is_same_place(const HdFinding *a, const HdFinding *b)
{
    return a->kind == b->kind && a->loc.line == b->loc.line && !strcmp(a->loc.file, b->loc.file) &&
           (!a->access || !strcmp(a->access, b->access));
}

static bool is_worse(const HdFinding *a, const HdFinding *b)
{
    if (a->is_certain != b->is_certain)
        return a->is_certain;
    return a->cost != b->cost ? a->cost > b->cost : a->spread > b->spread;
}

static void note(HdWarp *w, HdFinding finding)
{
    if (!finding.loc.file)
        return;
    VEC_FOR_EACH(known, &w->findings) {
        if (is_same_place(known, &finding)) {
            *known = is_worse(&finding, known) ? finding : *known;
            return;
        }
    }
    VEC_PUSH(w->arena, &w->findings, finding);
}

/* ---- Values ---- */

static HdLanes *value_of(HdWarp *w, const HdInst *value)
{
    HdLanes *lanes = &w->frame->values[value->id];
    if (value->op == IR_CONST && !lanes_are_exact(lanes))
        *lanes = lanes_constant(value->number);
    /* A function's generic pointer keeps the space that its caller knew. */
    if (value->type == IR_PTR &&
        (!lanes->space || gpu_space_of(&w->frame->spaces, value) != SPACE_GENERIC))
        lanes->space = gpu_space_behind(&w->frame->spaces, value);
    return lanes;
}

static HdLanes thread_index(const HdWarp *w, int64_t axis)
{
    uint32_t below = 1;
    for (int64_t i = 0; i < axis; i++)
        below *= w->block[i];
    HdLanes index = lanes_constant(0);
    FOR_EACH_LANE(lane, ~0u)
        index.offsets[lane] = (w->first_thread + lane) / below % w->block[axis];
    return index;
}

static HdLanes compute(HdWarp *w, const HdInst *inst)
{
    const HdLanes *operands[3];
    uint32_t count = inst->args.count;
    for (uint32_t i = 0; i < count && i < COUNT_OF(operands); i++)
        operands[i] = value_of(w, ir_arg(inst, i));
    switch (inst->op) {
    case IR_THREAD_INDEX: return thread_index(w, inst->number);
    case IR_GPU_THREAD: return thread_index(w, 0);
    case IR_BLOCK_SIZE: return lanes_constant(w->block[inst->number]);
    case IR_GPU_THREADS: return lanes_constant(w->block[0]);
    case IR_WARP_LANE: return thread_index(&(HdWarp){.block = (uint32_t[]){GPU_WARP}}, 0);
    case IR_ALLOCA:
    case IR_ALLOCA_DYNAMIC: return lanes_scattered(SPREAD_DATA);
    case IR_LOAD:
    case IR_LOAD_WIDE:
    case IR_ATOMIC_LOAD: return lanes_unknown_function(operands, 1, SPREAD_DATA);
    default: break;
    }
    if (ir_has(inst, OP_PURE) && count <= COUNT_OF(operands))
        return lanes_compute(inst, operands);
    return uniformity_of(&w->frame->uniformities, inst) == DIVERGENT ? lanes_scattered(SPREAD_DATA)
                                                                     : (HdLanes){0};
}

/* Gives `to` the value that the lanes of `mask` bring, after those of `earlier` brought theirs. */
static void arrive(HdLanes *to, const HdLanes *brought, HdIrType type, uint32_t mask,
                   uint32_t earlier)
{
    bool are_exact = lanes_are_exact(to) && lanes_are_exact(brought);
    if (!earlier)
        *to = *brought;
    else if (type == IR_BOOL && (!are_exact || (mask & earlier)))
        *to = lanes_unknown_function((const HdLanes *[]){to, brought}, 2, SPREAD_NONE);
    else
        *to = mask & earlier ? lanes_either(to, brought) : lanes_blend(brought, to, mask);
}

/* ---- Control flow. ---- */

static void run_if(HdWarp *w, const HdInst *inst, uint32_t mask)
{
    const HdLanes *condition = value_of(w, ir_arg(inst, 0));
    uint32_t holds = mask & lanes_where(condition, true);
    uint32_t fails = mask & lanes_where(condition, false), unknown = mask & ~holds & ~fails;
    bool may_part = unknown && (unknown != mask || lanes_count_values(condition, mask) > 1);
    if (may_part || (holds && fails))
        note(w, (HdFinding){.kind = FINDING_DIVERGENT,
                            .loc = inst->loc,
                            .is_certain = holds && fails,
                            .spread = holds && fails ? SPREAD_NONE : condition->spread});
    if (may_part && condition->spread == SPREAD_DATA)
        w->splits++;
    run_block(w, ir_arm(inst, 0), holds | unknown);
    run_block(w, ir_arm(inst, 1), fails | unknown);
}

static void run_loop(HdWarp *w, const HdInst *loop, uint32_t mask)
{
    const HdValueList *params = &loop->construct->params;
    const HdInst *from = loop;
    HdLanes *given = w->frame->given;
    bool is_known = true;
    for (uint32_t round = 0; mask; round++) {
        bool is_last = !is_known || round == EXACT_ROUNDS || w->steps > EXACT_STEPS;
        for (uint32_t i = 0; i < params->count; i++)
            given[i] = *value_of(w, ir_arg(from, i));
        for (uint32_t i = 0; i < params->count; i++) {
            HdLanes *param = &w->frame->values[params->items[i]->id];
            if (is_last && params->items[i]->type == IR_BOOL)
                given[i] = lanes_unknown_function(&(const HdLanes *){&given[i]}, 1, SPREAD_NONE);
            else if (is_last)
                given[i].zeros = round ? lanes_either(&given[i], param).zeros : 0;
            *param = given[i];
        }
        mask = run_block(w, ir_arm(loop, 0), mask);
        if (is_last)
            return;
        is_known = !(w->frame->arrived[loop->id] & mask); /* no lane both left and stayed */
        from = ir_arm(loop, 0)->last;
    }
}

/* Returns the lanes that may go on after it. */
static uint32_t run_construct(HdWarp *w, const HdInst *inst, uint32_t mask)
{
    uint32_t splits = w->splits;
    w->frame->arrived[inst->id] = 0;
    if (inst->op == IR_IF)
        run_if(w, inst, mask);
    else if (inst->op == IR_LOOP)
        run_loop(w, inst, mask);
    else
        run_block(w, ir_arm(inst, 0), mask);
    /* Lanes that data has parted bring different values, even if each way has only one. */
    VEC_FOR_EACH(result, &inst->construct->results) {
        HdLanes *value = value_of(w, *result);
        if (w->splits != splits && lanes_count_values(value, mask) == 1 &&
            uniformity_of(&w->frame->uniformities, *result) == DIVERGENT)
            *value = lanes_scattered(SPREAD_DATA);
    }
    return w->frame->arrived[inst->id];
}

static HdFrame *frame_of(HdWarp *w, const HdFunc *fn)
{
    HdFrame *frame = map_get_pointer(&w->frames, fn);
    if (frame)
        return frame;
    uint32_t most_params = 0;
    IR_WALK(inst, &fn->body)
        if (inst->construct && inst->construct->params.count > most_params)
            most_params = inst->construct->params.count;
    frame = ARENA_NEW(w->arena, HdFrame);
    *frame = (HdFrame){.values = ARENA_ARRAY(w->arena, HdLanes, fn->value_count),
                       .given = ARENA_ARRAY(w->arena, HdLanes, most_params),
                       .arrived = ARENA_ARRAY(w->arena, uint32_t, fn->value_count),
                       .uniformities = uniformity_analyze(w->arena, fn),
                       .spaces = gpu_infer_spaces(w->arena, fn)};
    map_put_pointer(w->arena, &w->frames, fn, frame);
    return frame;
}

static void run_function(HdWarp *w, const HdFunc *fn, uint32_t mask)
{
    HdFrame *outer = w->frame, *frame = w->frame = frame_of(w, fn);
    frame->is_running = true;
    frame->has_returned = 0;
    run_block(w, &fn->body, mask);
    frame->is_running = false;
    w->frame = outer;
}

/* The device library's lines are not the user's to change. */
static HdLanes run_call(HdWarp *w, const HdInst *call, uint32_t mask)
{
    const HdFunc *callee = ir_callee(call);
    if (!callee || !callee->body.first || callee->symbol->from_system_header ||
        !callee->symbol->loc.file || w->steps > CALL_STEPS || frame_of(w, callee)->is_running) {
        HdLanes result = {0};
        for (uint32_t i = 0; i < call->args.count; i++) {
            const HdLanes *both[] = {&result, value_of(w, ir_arg(call, i))};
            result = lanes_unknown_function(both, 2, SPREAD_IRREGULAR);
        }
        return result;
    }
    HdFrame *frame = frame_of(w, callee);
    for (uint32_t i = 0; i < callee->params.count; i++)
        frame->values[callee->params.items[i]->id] = *value_of(w, ir_arg(call, i + 1));
    run_function(w, callee, mask);
    return frame->returned;
}

static void run_jump(HdWarp *w, const HdInst *jump, uint32_t mask)
{
    HdFrame *frame = w->frame;
    bool returns = jump->op == IR_RETURN;
    uint32_t *arrived = returns ? &frame->has_returned : &frame->arrived[jump->target->id];
    for (uint32_t i = 0; i < jump->args.count; i++)
        arrive(returns ? &frame->returned
                       : &frame->values[jump->target->construct->results.items[i]->id],
               value_of(w, ir_arg(jump, i)), ir_arg(jump, i)->type, mask, *arrived);
    *arrived |= mask;
}

/* Returns the lanes that may reach a NEXT at its end. */
static uint32_t run_block(HdWarp *w, const HdBlock *block, uint32_t mask)
{
    for (const HdInst *inst = block->first; inst && mask; inst = inst->next) {
        HdFinding finding;
        w->steps++;
        if (inst->args.count && ir_arg(inst, 0)->type == IR_PTR &&
            gpu_judge_access(inst, value_of(w, ir_arg(inst, 0)), mask, &finding))
            note(w, finding);
        if (inst->construct)
            mask = run_construct(w, inst, mask);
        else if (inst->op == IR_NEXT)
            return mask;
        else if (inst->op == IR_BREAK || inst->op == IR_RETURN)
            run_jump(w, inst, mask);
        else if (inst->op == IR_CALL)
            w->frame->values[inst->id] = run_call(w, inst, mask);
        else if (inst->type != IR_VOID)
            w->frame->values[inst->id] = compute(w, inst);
    }
    return 0;
}

HdFindings gpu_follow_warps(HdArena *arena, const HdFunc *kernel, const uint32_t block[IR_AXES])
{
    HdWarp w = {.arena = arena, .block = block};
    uint32_t threads = block[0] * block[1] * block[2];
    for (; w.first_thread < threads; w.first_thread += GPU_WARP) {
        uint32_t lanes = threads - w.first_thread;
        w.steps = 0;
        run_function(&w, kernel, lanes < GPU_WARP ? (1u << lanes) - 1 : ~0u);
    }
    return w.findings;
}
