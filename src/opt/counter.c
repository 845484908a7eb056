#include "opt/counter.h"

#include "opt/edit.h"
#include "opt/passes.h"

enum { MAX_DEPTH = 8, MAX_STEP = 1 << 24 };

bool counter_find(HdInst *loop, HdCounter *c)
{
    HdInst *next = ir_arm(loop, 0)->last, *exit = next->previous;
    if (next->op != IR_NEXT || !exit || exit->op != IR_IF)
        return false;
    const HdInst *leave = ir_arm(exit, 0)->first, *stay = ir_arm(exit, 1)->first,
                 *test = ir_arg(exit, 0);
    if (leave->op != IR_BREAK || leave->target == exit || stay->op != IR_BREAK ||
        stay->target != exit || stay->args.count || test->op < IR_SLT || test->op > IR_ULE ||
        ir_arg(test, 1)->op != IR_ADD)
        return false;
    HdValue following = ir_arg(test, 1);
    *c = (HdCounter){loop,
                     exit,
                     0,
                     ir_arg(following, 0),
                     following,
                     ir_arg(following, 1),
                     ir_arg(test, 0),
                     test->op <= IR_SLE};
    while (c->index < next->args.count && (ir_arg(next, c->index) != following ||
                                           loop->construct->params.items[c->index] != c->counter))
        c->index++;
    return c->index < next->args.count && !ir_is_inside(c->step, loop) &&
           !ir_is_inside(c->end, loop);
}

/* Only arithmetic that cannot wrap comes out the same in 64 bits. */
static bool find_progression(const HdCounter *c, HdBuilder *b, HdValue value, int depth,
                             HdProgression *out)
{
    if (value == c->counter || !ir_is_inside(value, c->loop)) {
        *out = value == c->counter ? (HdProgression){edit_widen(b, ir_arg(c->loop, c->index)),
                                                     edit_widen(b, c->step)}
                                   : (HdProgression){edit_widen(b, value), ir_i64(b, 0)};
        return true;
    }
    if (depth == MAX_DEPTH || (value->type == IR_I32 && !(value->flags & IR_NO_WRAP)))
        return false;
    if (value->op == IR_SEXT || value->op == IR_TRUNC)
        return find_progression(c, b, ir_arg(value, 0), depth + 1, out);
    HdProgression x, y;
    if ((value->op != IR_ADD && value->op != IR_SUB && value->op != IR_MUL &&
         value->op != IR_PTRADD) ||
        !find_progression(c, b, ir_arg(value, 0), depth + 1, &x) ||
        !find_progression(c, b, ir_arg(value, 1), depth + 1, &y))
        return false;
    out->first = ir_binary(b, value->op, x.first, y.first);
    if (value->op != IR_MUL)
        out->stride = ir_binary(b, value->op == IR_SUB ? IR_SUB : IR_ADD, x.stride, y.stride);
    else if (!ir_is_inside(ir_arg(value, 0), c->loop))
        out->stride = ir_binary(b, IR_MUL, x.first, y.stride);
    else
        out->stride = ir_binary(b, IR_MUL, x.stride, y.first);
    return value->op != IR_MUL || !ir_is_inside(ir_arg(value, 0), c->loop) ||
           !ir_is_inside(ir_arg(value, 1), c->loop);
}

bool counter_follow(const HdCounter *c, HdBuilder *before, HdValue value, HdProgression *out)
{
    return (c->counter->type == IR_I64 || (c->following->flags & IR_NO_WRAP)) &&
           find_progression(c, before, value, 0, out);
}

/* ---- Unrolling ---- */

/* While the counter is below this, that many rounds can run and one more will be left. */
static HdValue find_limit(const HdCounter *c, HdBuilder *b, int rounds)
{
    HdValue first = ir_arg(c->loop, c->index), span = ir_binary_const(b, IR_MUL, c->step, rounds);
    HdValue fits = ir_binary(b, IR_AND, ir_binary(b, c->is_signed ? IR_SLT : IR_ULT, first, c->end),
                             ir_binary(b, IR_ULT, span, ir_binary(b, IR_SUB, c->end, first)));
    fits = ir_binary(b, IR_AND, fits,
                     ir_binary_const(b, IR_ULT, ir_binary_const(b, IR_ADD, c->step, -1), MAX_STEP));
    return ir_select(b, fits, ir_binary(b, IR_SUB, c->end, span), first);
}

void counter_unroll(HdFunc *fn, const HdCounter *c, int rounds)
{
    HdInst *loop = c->loop;
    const HdBlock *body = ir_arm(loop, 0);
    uint32_t count = loop->args.count;
    HdBuilder b = ir_builder_before(fn, loop);
    HdValue limit = find_limit(c, &b, rounds),
            *variables = ARENA_ARRAY(opt_scratch(fn), HdValue, count);
    for (uint32_t i = 0; i < count; i++)
        variables[i] = edit_variable_of(&b, ir_arg(loop, i));

    HdOp below = c->is_signed ? IR_SLT : IR_ULT;
    HdBuilder entered = ir_when(&b, ir_binary(&b, below, ir_arg(loop, c->index), limit));
    HdInst *unrolled = ir_nullary(&entered, IR_LOOP, IR_VOID);
    unrolled->number = loop->number = 1;
    HdBuilder in = ir_builder_in(&entered, unrolled, 0);
    HdCloner cloner = edit_cloner(fn);
    for (int round = 0; round < rounds; round++) {
        for (uint32_t i = 0; i < count; i++)
            edit_map(&cloner, loop->construct->params.items[i], edit_get(&in, variables[i]));
        for (const HdInst *inst = body->first; inst != c->exit; inst = inst->next)
            edit_clone(&cloner, &in, inst);
        for (uint32_t i = 0; i < count; i++)
            edit_set(&in, variables[i], edit_mapped(&cloner, ir_arg(body->last, i)));
    }
    ir_break_if(&in, ir_not(&in, ir_binary(&in, below, edit_get(&in, variables[c->index]), limit)),
                unrolled);
    ir_nullary(&in, IR_NEXT, IR_VOID);
    for (uint32_t i = 0; i < count; i++)
        loop->args.items[i] = edit_get(&b, variables[i]);
}

bool counter_is_only_exit(const HdCounter *c)
{
    IR_FOR_EACH_INST(inst, ir_arm(c->loop, 0))
        if (inst != c->exit && inst->construct && edit_jumps_out(inst))
            return false;
    return true;
}
