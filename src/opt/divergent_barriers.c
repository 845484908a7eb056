/* The uniformity analysis says what may differ, and a warning needs what does. So a condition is
 * computed for each thread of a small block and of a large one, and has to differ in both. One that
 * depends on data or arguments is never reported, nor are threads that skip a barrier to end. */
#include "opt/divergent_barriers.h"

#include "opt/edit.h"
#include "opt/fold.h"
#include "opt/passes.h"

enum { MAX_STEPS = 32, MAX_DEPTH = 4, SMALL_BLOCK = 64, SMALL_SIDE = 8, LARGE_SIDE = 32 };

typedef struct {
    int64_t size[IR_AXES];
} HdBlockShape;

typedef struct {
    HdFunc *fn;
    HdFunc constants; /* holds those that are computed, which the kernel has no use for */
    HdDiags *diags;
    HdBlockShape samples[2];
    VEC(HdLoc) reported;
} HdSearch;

typedef struct {
    const HdBlockShape *block;
    int64_t index[IR_AXES];
    int steps_left;
    bool has_read_index;
} HdThread;

/* ---- Conditions ---- */

/* A loop's value that is halved in each round, as in a reduction, comes down to 1. */
static bool is_halved(const HdInst *param)
{
    const HdInst *loop = param->owner, *next = loop ? ir_arm(loop, 0)->last : NULL;
    for (uint32_t i = 0; next && next->op == IR_NEXT && i < next->args.count; i++) {
        const HdInst *step = ir_arg(next, i);
        if (loop->construct->params.items[i] == param && step->args.count == 2 &&
            ir_arg(step, 0) == param)
            return step->op == IR_LSHR || step->op == IR_ASHR
                       ? ir_is_const(ir_arg(step, 1), 1)
                       : (step->op == IR_SDIV || step->op == IR_UDIV) &&
                             ir_is_const(ir_arg(step, 1), 2);
    }
    return false;
}

/* NULL if it is not known. */
static HdValue evaluate(HdSearch *s, HdThread *t, HdValue value)
{
    HdFunc *pool = &s->constants;
    switch (value->op) {
    case IR_CONST: return value;
    case IR_THREAD_INDEX:
        t->has_read_index = true;
        return ir_const(pool, IR_I32, t->index[value->number]);
    case IR_BLOCK_SIZE: return ir_const(pool, IR_I32, t->block->size[value->number]);
    case IR_PARAM: return is_halved(value) ? ir_const(pool, value->type, 1) : NULL;
    default: break;
    }
    HdValue args[3];
    if (!ir_has(value, OP_PURE) || value->args.count > COUNT_OF(args) || t->steps_left-- <= 0)
        return NULL;
    for (uint32_t i = 0; i < value->args.count; i++) {
        args[i] = evaluate(s, t, ir_arg(value, i));
        if (!args[i])
            return NULL;
    }
    return fold_constants(pool, value, args);
}

static bool differs_in(HdSearch *s, const HdBlockShape *block, HdValue condition)
{
    const int64_t *size = block->size;
    int64_t count = size[0] * size[1] * size[2], first = 0;
    for (int64_t n = 0; n < count && n < IR_MAX_BLOCK_SIZE; n++) {
        HdThread t = {
            block, {n % size[0], n / size[0] % size[1], n / size[0] / size[1]}, MAX_STEPS, false};
        const HdInst *own = evaluate(s, &t, condition);
        if (!own || !t.has_read_index)
            return false;
        if (n && own->number != first)
            return true;
        first = own->number;
    }
    return false;
}

/* Whether some threads are sure not to find that the condition has this value, when others do. */
static bool turns_some_away(HdSearch *s, HdValue condition, bool holds, int depth)
{
    if (depth && condition->op == (holds ? IR_AND : IR_OR))
        return turns_some_away(s, ir_arg(condition, 0), holds, depth - 1) ||
               turns_some_away(s, ir_arg(condition, 1), holds, depth - 1);
    return differs_in(s, &s->samples[0], condition) && differs_in(s, &s->samples[1], condition);
}

/* ---- Paths ---- */

static bool is_barrier(const HdInst *inst)
{
    return inst->op >= IR_SYNC_BLOCK && inst->op <= IR_SYNC_ALL;
}

/* From `inst` to the end of its block. */
static const HdInst *first_barrier(const HdInst *inst)
{
    const HdBlock *block = inst->block;
    while (inst && !is_barrier(inst))
        inst = ir_walk_next(inst, block);
    return inst;
}

/* Whether the kernel has nothing left to do after a terminator. */
static bool ends_kernel(const HdInst *inst)
{
    while (inst->op == IR_BREAK || ir_has(inst, OP_PURE))
        inst = inst->op == IR_BREAK ? inst->target->next : inst->next;
    return inst->op == IR_RETURN || inst->op == IR_UNREACHABLE;
}

/* One that threads meet if they take `arm`, before they are joined by those that take `other`. */
static const HdInst *barrier_on_the_way(const HdBlock *arm, const HdBlock *other)
{
    const HdInst *branch = arm->owner, *barrier = first_barrier(arm->first);
    if (barrier || other->last->op != IR_BREAK || arm->last->op != IR_BREAK ||
        arm->last->target != branch)
        return barrier;
    for (const HdInst *inst = branch; inst != other->last->target && !barrier;
         inst = ir_parent(inst))
        barrier = first_barrier(inst->next);
    return barrier;
}

static void report(HdSearch *s, const HdInst *barrier, const HdInst *branch)
{
    VEC_FOR_EACH(loc, &s->reported)
        if (loc->file == barrier->loc.file && loc->line == barrier->loc.line)
            return;
    VEC_PUSH(s->fn->module->arena, &s->reported, barrier->loc);
    diag_warning(s->diags, barrier->loc,
                 "only some of a block's threads reach this barrier [-Wdivergent-barrier]");
    diag_note(s->diags, branch->loc, "this condition depends on the thread's index");
}

static void check_branch(HdSearch *s, const HdInst *branch)
{
    for (uint32_t i = 0; i < 2; i++) {
        const HdBlock *other = ir_arm(branch, 1 - i);
        if (ends_kernel(other->last) && !first_barrier(other->first))
            continue;
        const HdInst *barrier = barrier_on_the_way(ir_arm(branch, i), other);
        if (barrier && turns_some_away(s, ir_arg(branch, 0), i == 0, MAX_DEPTH))
            report(s, barrier, branch);
    }
}

/* ---- Kernels ---- */

/* False if the kernel has no barrier. */
static bool choose_samples(HdSearch *s)
{
    bool has_barrier = false, has_rows = false;
    int64_t bound = IR_MAX_BLOCK_SIZE;
    IR_WALK(inst, &s->fn->body) {
        has_barrier |= is_barrier(inst);
        has_rows |= inst->op == IR_THREAD_INDEX && inst->number > 0;
        if (inst->op == IR_LAUNCH_BOUNDS && ir_arg(inst, 0)->op == IR_CONST &&
            ir_arg(inst, 0)->number > 0 && ir_arg(inst, 0)->number < bound)
            bound = ir_arg(inst, 0)->number;
    }
    if (ir_required_block_size(s->fn->kernel, s->samples[0].size)) {
        s->samples[1] = s->samples[0];
    } else if (has_rows) {
        s->samples[0] = (HdBlockShape){{SMALL_SIDE, SMALL_SIDE, 1}};
        s->samples[1] = (HdBlockShape){{LARGE_SIDE, LARGE_SIDE, 1}};
    } else {
        s->samples[0] = (HdBlockShape){{SMALL_BLOCK, 1, 1}};
        s->samples[1] = (HdBlockShape){{bound, 1, 1}};
    }
    return has_barrier;
}

void opt_warn_of_divergent_barriers(HdModule *module, HdDiags *diags)
{
    if (diags->no_warnings || diags->allows_divergent_barriers)
        return;
    HdSearch s = {.constants = {.module = module}, .diags = diags};
    VEC_FOR_EACH(symbol, &module->symbols) {
        s.fn = (*symbol)->func;
        if (!s.fn || !ir_is_grid_kernel(s.fn) || !choose_samples(&s))
            continue;
        IR_WALK(inst, &s.fn->body)
            if (inst->op == IR_IF)
                check_branch(&s, inst);
    }
}
