#include "opt/liveness.h"

typedef struct HdOpenLoop {
    uint32_t first;
    HdValueList kept; /* from before the loop, but not from before the next one out */
    struct HdOpenLoop *outer;
} HdOpenLoop;

typedef struct {
    HdArena *arena;
    const bool *is_folded;
    HdLiveness found;
} HdLivenessWalk;

static void define_all(HdLiveness *l, const HdValueList *values, uint32_t position)
{
    VEC_FOR_EACH(value, values)
        l->spans[(*value)->id] = (HdSpan){position, position};
}

static void keep_through_loop(HdLivenessWalk *w, HdValue value, HdOpenLoop *loop)
{
    HdSpan span = w->found.spans[value->id];
    while (loop->outer && loop->outer->first > span.first)
        loop = loop->outer;
    if (span.last < loop->first)
        VEC_PUSH(w->arena, &loop->kept, value);
}

static void use_operands(HdLivenessWalk *w, const HdInst *inst, uint32_t position, HdOpenLoop *loop)
{
    for (uint32_t i = 0; i < inst->args.count; i++) {
        HdValue value = ir_arg(inst, i);
        if (value->op < IR_PARAM)
            continue;
        HdSpan *span = &w->found.spans[value->id];
        if (loop && loop->first > span->first)
            keep_through_loop(w, value, loop);
        span->last = position;
        if (w->is_folded && w->is_folded[value->id])
            use_operands(w, value, position, loop);
    }
}

static void walk(HdLivenessWalk *w, const HdBlock *block, HdOpenLoop *loop)
{
    HdLiveness *l = &w->found;
    for (const HdInst *inst = block->first; inst; inst = inst->next) {
        uint32_t position = l->end, written = position + 1;
        l->end += 2;
        l->positions[inst->id] = position;
        l->spans[inst->id] = (HdSpan){written, written};
        use_operands(w, inst, position, loop);
        if (!inst->construct)
            continue;
        define_all(l, &inst->construct->params, written);
        HdOpenLoop own = {written, .outer = loop};
        IR_FOR_EACH_ARM(arm, inst)
            walk(w, arm, inst->op == IR_LOOP ? &own : loop);
        l->spans[inst->id].last = l->end - 1;
        VEC_FOR_EACH(value, &own.kept)
            l->spans[(*value)->id].last = l->end - 1;
        define_all(l, &inst->construct->results, l->end + 1);
        l->end += 2;
    }
}

HdLiveness liveness_analyze(HdArena *arena, const HdFunc *fn, const bool *is_folded)
{
    HdLivenessWalk w = {arena,
                        is_folded,
                        {ARENA_ARRAY(arena, uint32_t, fn->value_count),
                         ARENA_ARRAY(arena, HdSpan, fn->value_count), 2}};
    walk(&w, &fn->body, NULL);
    return w.found;
}
