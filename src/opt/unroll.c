/* Unroll short innermost loops completely, and any loop as its source asks.
 *
 * That makes indices constant, so that local arrays become registers and a stencil's taps become
 * offsets from one address. What is constant in a copy is folded as it is made. */
#include "opt/alias.h"
#include "opt/counter.h"
#include "opt/edit.h"
#include "opt/fold.h"
#include "opt/passes.h"
#include "opt/trip_count.h"

enum {
    MAX_ROUNDS = 32,
    MAX_UNROLLED_SIZE = 400,
    /* A loop that indexes a local array may grow further, since it can free the array from memory.
     * Grid kernels are written for compilers that go a long way to do so. */
    MAX_UNROLLED_SIZE_FOR_ARRAYS = 1200,
    MAX_UNROLLED_SIZE_FOR_GRID_ARRAYS = 4000,
    MAX_ASKED_ROUNDS = 1024,
    MAX_ASKED_SIZE = 50000,
    /* Beyond this, a nest takes less time if its inner copies are simplified first. */
    MAX_SIZE_AT_ONCE = 1000,
};

static uint32_t affordable_rounds(const HdInst *loop, uint32_t size, uint32_t rounds)
{
    uint32_t affordable = size / edit_size(ir_arm(loop, 0), size);
    return affordable < rounds ? affordable : rounds;
}

static uint32_t size_limit(const HdFunc *fn, const HdInst *loop)
{
    uint32_t limit = MAX_UNROLLED_SIZE;
    IR_WALK(inst, ir_arm(loop, 0)) {
        if (edit_is_loop(inst) || ir_has(inst, OP_FORKS) || inst->op == IR_ALLOCA_DYNAMIC ||
            inst->op == IR_REDUCTION_COPY)
            return 0;
        if (alias_is_plain_access(inst) && alias_root(ir_arg(inst, 0))->op == IR_ALLOCA)
            limit = ir_is_grid_kernel(fn) ? MAX_UNROLLED_SIZE_FOR_GRID_ARRAYS
                                          : MAX_UNROLLED_SIZE_FOR_ARRAYS;
    }
    return limit;
}

/* The most rounds that the loop may have if it is to be unrolled completely. */
static uint32_t round_limit(const HdFunc *fn, const HdInst *loop)
{
    if (loop->number == 0)
        return affordable_rounds(loop, size_limit(fn, loop),
                                 ir_is_grid_kernel(fn) ? 4 * MAX_ROUNDS : MAX_ROUNDS);
    return loop->number > 0 && loop->number < MAX_ASKED_ROUNDS ? (uint32_t)loop->number
                                                               : MAX_ASKED_ROUNDS;
}

/* What a pure instruction is in this copy if that is a constant, or NULL. */
static HdValue constant_in_copy(HdCloner *cloner, const HdInst *inst)
{
    HdValue args[3];
    if (!ir_has(inst, OP_PURE) || inst->args.count > COUNT_OF(args))
        return NULL;
    for (uint32_t i = 0; i < inst->args.count; i++) {
        args[i] = edit_mapped(cloner, ir_arg(inst, i));
        if (args[i]->op != IR_CONST)
            return NULL;
    }
    return fold_constants(cloner->fn, inst, args);
}

/* As the exit test is, in all copies but the last. */
static bool is_idle_in_copy(HdCloner *cloner, const HdInst *inst)
{
    if (inst->op != IR_IF || inst->construct->results.count)
        return false;
    const HdInst *condition = edit_mapped(cloner, ir_arg(inst, 0));
    const HdInst *first = ir_arm(inst, ir_is_const(condition, false))->first;
    return condition->op == IR_CONST && first->op == IR_BREAK && first->target == inst;
}

static void copy_folded(HdCloner *cloner, HdBuilder *b, HdInst *inst)
{
    HdValue constant = constant_in_copy(cloner, inst);
    if (constant)
        edit_map(cloner, inst, constant);
    else if (!is_idle_in_copy(cloner, inst))
        edit_clone(cloner, b, inst);
}

/* Fills the loop's arm with copies of its body, but for the terminator, and leaves `carried` as
 * the last one does. Only the last has `spared`, if that is set. */
static HdBuilder repeat_body(HdFunc *fn, HdInst *loop, uint32_t rounds, HdValue *carried,
                             const HdInst *spared)
{
    HdBlock *arm = ir_arm(loop, 0);
    HdBlock original = {0};
    HdBuilder aside = {.block = &original}, b = ir_builder_at_end(fn, arm, loop->loc);
    edit_move_range(&aside, arm->first, NULL);

    HdCloner cloner = edit_cloner(fn);
    for (uint32_t round = 0; round < rounds; round++) {
        for (uint32_t i = 0; i < loop->args.count; i++)
            edit_map(&cloner, loop->construct->params.items[i], carried[i]);
        for (HdInst *inst = original.first; inst != original.last; inst = inst->next)
            if (inst != spared || round + 1 == rounds)
                copy_folded(&cloner, &b, inst);
        for (uint32_t i = 0; i < loop->args.count; i++)
            carried[i] = edit_mapped(&cloner, ir_arg(original.last, i));
    }
    return b;
}

typedef struct {
    HdInst *loop;
    uint32_t rounds;
} HdUnrolling;

bool opt_unroll(HdFunc *fn)
{
    if (!fn->may_hold[IR_LOOP])
        return false;
    VEC(HdUnrolling) chosen = {0};
    IR_WALK(inst, &fn->body) {
        if (inst->op != IR_LOOP || ir_arm(inst, 0)->last->op != IR_NEXT)
            continue;
        uint32_t rounds = trip_count_of(fn, inst, round_limit(fn, inst));
        if (rounds)
            VEC_PUSH(opt_scratch(fn), &chosen, (HdUnrolling){inst, rounds});
    }

    /* Inner loops first, since an outer one's copies have their own. */
    const HdInst *latest = NULL;
    while (chosen.count) {
        HdUnrolling it = chosen.items[--chosen.count];
        bool is_outer = latest && ir_is_inside(latest, it.loop);
        if (affordable_rounds(it.loop, is_outer ? MAX_SIZE_AT_ONCE : MAX_ASKED_SIZE, it.rounds) <
            it.rounds)
            continue;
        HdBuilder end = repeat_body(fn, it.loop, it.rounds, it.loop->args.items, NULL);
        ir_nullary(&end, IR_UNREACHABLE, IR_VOID);
        edit_into_block(it.loop, 0);
        latest = it.loop;
    }
    return latest != NULL;
}

/* ---- By a factor ---- */

static bool is_convergent(const HdInst *loop)
{
    IR_WALK(inst, ir_arm(loop, 0))
        if (ir_has(inst, OP_CONVERGENT) || inst->op == IR_CALL)
            return true;
    return false;
}

static void unroll_by(HdFunc *fn, HdInst *loop, uint32_t factor)
{
    HdCounter c;
    bool is_counted = counter_find(loop, &c) && counter_is_only_exit(&c);
    uint32_t rounds = is_counted ? trip_count_of(fn, loop, MAX_ASKED_ROUNDS) : 0;
    bool divides = rounds && rounds % factor == 0;
    /* With a second loop for the rest, threads of one round could be in different copies. */
    if (is_counted && !divides && !is_convergent(loop)) {
        counter_unroll(fn, &c, (int)factor);
        return;
    }
    const HdValueList *params = &loop->construct->params;
    HdValue *carried = ARENA_ARRAY(opt_scratch(fn), HdValue, params->count);
    for (uint32_t i = 0; i < params->count; i++)
        carried[i] = params->items[i];
    HdBuilder end = repeat_body(fn, loop, factor, carried, divides ? c.exit : NULL);
    HdInst *next = ir_nullary(&end, IR_NEXT, IR_VOID);
    for (uint32_t i = 0; i < params->count; i++)
        ir_add_arg(fn, next, carried[i]);
    loop->number = 1;
}

bool opt_unroll_by_factors(HdFunc *fn)
{
    if (!fn->may_hold[IR_LOOP])
        return false;
    HdValueList loops = {0};
    IR_WALK(inst, &fn->body)
        if (inst->op == IR_LOOP && inst->number > 1 && ir_arm(inst, 0)->last->op == IR_NEXT)
            VEC_PUSH(opt_scratch(fn), &loops, inst);
    for (uint32_t i = loops.count; i-- > 0;) {
        HdInst *loop = loops.items[i];
        uint32_t asked =
            loop->number < COUNTER_MAX_UNROLL ? (uint32_t)loop->number : COUNTER_MAX_UNROLL;
        uint32_t factor = affordable_rounds(loop, MAX_ASKED_SIZE, asked);
        if (factor > 1)
            unroll_by(fn, loop, factor);
    }
    if (loops.count)
        opt_build_ssa(fn);
    return loops.count > 0;
}
