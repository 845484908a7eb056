/* Makes the dimension of a collapsed nest that walks along memory the one that varies fastest.
 *
 * Neighbouring lanes or threads take neighbouring iterations, so a nest written as `for i, for j:
 * a[i + j * n]` would gather on a CPU and waste most of each transaction on a GPU. Where iterations
 * are independent and the program cannot tell who runs which, their order is ours to choose. */
#include "target/common/interchange.h"

#include "opt/passes.h"
#include "target/common/nest.h"

#include <stdlib.h>

/* How a value changes when one index grows by 1. */
typedef enum { STEP_NONE, STEP_CONSTANT, STEP_UNKNOWN } HdStepKind;

typedef struct {
    HdStepKind kind;
    int64_t size;
} HdStep;

enum { MAX_STEP = 1 << 20, LINE_SIZE = 64, SHORTEST_ROW = 8 };

static HdStep constant_step(int64_t size)
{
    return (HdStep){llabs(size) > MAX_STEP ? STEP_UNKNOWN : size ? STEP_CONSTANT : STEP_NONE, size};
}

static HdStep step_of(const HdStep *steps, const HdInst *inst)
{
    HdStepKind worst = STEP_NONE;
    VEC_FOR_EACH(arg, &inst->args)
        worst = steps[(*arg)->id].kind > worst ? steps[(*arg)->id].kind : worst;
    if (worst != STEP_CONSTANT)
        return (HdStep){worst, 0};
    const HdInst *right = VEC_LAST(&inst->args);
    int64_t x = steps[ir_arg(inst, 0)->id].size, y = steps[right->id].size;
    switch (inst->op) {
    case IR_ADD:
    case IR_PTRADD: return constant_step(x + y);
    case IR_SUB: return constant_step(x - y);
    case IR_SEXT:
    case IR_ZEXT:
    case IR_TRUNC: return constant_step(x);
    case IR_MUL:
        return right->op == IR_CONST && right->number >= -MAX_STEP && right->number <= MAX_STEP
                   ? constant_step(x * right->number)
                   : (HdStep){STEP_UNKNOWN, 0};
    case IR_SHL:
        return right->op == IR_CONST && (uint64_t)right->number < 20
                   ? constant_step(x * (1 << right->number))
                   : (HdStep){STEP_UNKNOWN, 0};
    default: return (HdStep){STEP_UNKNOWN, 0};
    }
}

typedef struct {
    uint64_t near, far; /* accesses that stay within a line, or not; those in loops count more */
} HdLocality;

static void measure_block(HdStep *steps, const HdBlock *block, uint64_t weight, HdLocality *found)
{
    IR_FOR_EACH_INST(inst, block) {
        if (inst->op == IR_LOAD || inst->op == IR_STORE) {
            HdStep step = steps[ir_arg(inst, 0)->id];
            if (step.kind == STEP_UNKNOWN || llabs(step.size) >= LINE_SIZE)
                found->far += weight;
            else if (step.kind == STEP_CONSTANT)
                found->near += weight;
        }
        if (!inst->construct) {
            steps[inst->id] = step_of(steps, inst);
            continue;
        }
        /* An inner loop's values are taken to keep the distance that they start with. */
        for (uint32_t i = 0; inst->op == IR_LOOP && i < inst->args.count; i++)
            steps[inst->construct->params.items[i]->id] = steps[ir_arg(inst, i)->id];
        IR_FOR_EACH_ARM(arm, inst)
            measure_block(steps, arm, edit_is_loop(inst) && weight < MAX_STEP ? 8 * weight : weight,
                          found);
        VEC_FOR_EACH(result, &inst->construct->results)
            steps[(*result)->id] = (HdStep){STEP_UNKNOWN, 0};
    }
}

static HdLocality measure(HdFunc *fn, const HdInst *loop, uint32_t dimension)
{
    HdStep *steps = OPT_TABLE(fn, HdStep);
    steps[loop->construct->params.items[dimension]->id] = constant_step(1);
    HdLocality found = {0};
    measure_block(steps, ir_arm(loop, 0), 1, &found);
    return found;
}

static void swap(HdValue *values, uint32_t a, uint32_t b)
{
    HdValue first = values[a];
    values[a] = values[b];
    values[b] = first;
}

static bool interchange(HdFunc *fn, HdInst *loop)
{
    uint32_t last = (uint32_t)loop->number - 1, best = last;
    HdValue *counts = loop->args.items + IR_WORKSHARE_COUNTS;
    HdLocality written = measure(fn, loop, last);
    /* Only for a clear gain: a product of matrices, say, has a far access either way. */
    uint64_t least_far = (written.far + 1) / 2;
    for (uint32_t i = 0; i < last && written.far > written.near; i++) {
        HdLocality other = measure(fn, loop, i);
        bool is_short = counts[i]->op == IR_CONST && counts[i]->number < SHORTEST_ROW;
        if (!is_short && other.far < least_far && other.near > written.near) {
            best = i;
            least_far = other.far;
        }
    }
    swap(counts, best, last);
    swap(loop->construct->params.items, best, last);
    return best != last;
}

/* A chunk or a static schedule keeps some iterations together, and a region that is nested has one
 * thread. */
static bool has_free_order(const HdInst *loop)
{
    const HdInst *fork = edit_enclosing_fork(loop);
    const HdInst *outer = fork ? edit_enclosing_fork(fork) : NULL;
    return fork && (!outer || outer->op == IR_TEAMS) && !(loop->flags & IR_STATIC) &&
           ir_is_const(ir_arg(loop, 0), 0) && ir_is_const(ir_arg(loop, 1), 0) &&
           nest_is_surely_parallel(loop);
}

bool interchange_nests(HdFunc *kernel, const HdUses *uses)
{
    HdBlockUses found = uses_of_block(uses, &kernel->body);
    if ((found.own | found.called) & (USES_TEAM_NUMBERS | USES_THREAD_NUMBERS))
        return false;
    bool changed = false;
    IR_WALK(inst, &kernel->body)
        if (inst->op == IR_WORKSHARE && inst->number > 1 && has_free_order(inst))
            changed |= interchange(kernel, inst);
    return changed;
}
