#include "opt/liveness.h"

typedef struct HdOpenLoop {
    HdSpan span;
    const struct HdOpenLoop *outer;
} HdOpenLoop;

static void define_all(HdLiveness *l, const HdValueList *values, uint32_t position)
{
    VEC_FOR_EACH(value, values)
        l->spans[(*value)->id] = (HdSpan){position, position};
}

static void number_block(HdLiveness *l, const HdBlock *block)
{
    for (const HdInst *inst = block->first; inst; inst = inst->next) {
        uint32_t written = (l->positions[inst->id] = l->end) + 1;
        l->end += 2;
        l->spans[inst->id] = (HdSpan){written, written};
        if (!inst->construct)
            continue;
        define_all(l, &inst->construct->params, written);
        IR_FOR_EACH_ARM(arm, inst)
            number_block(l, arm);
        l->spans[inst->id].last = l->end - 1;
        define_all(l, &inst->construct->results, l->end + 1);
        l->end += 2;
    }
}

static void use(HdLiveness *l, const bool *is_folded, const HdInst *value, uint32_t position,
                const HdOpenLoop *loops)
{
    if (value->op < IR_PARAM)
        return;
    HdSpan *span = &l->spans[value->id];
    uint32_t last = position;
    for (const HdOpenLoop *loop = loops; loop && loop->span.first > span->first; loop = loop->outer)
        last = loop->span.last;
    span->last = last > span->last ? last : span->last;
    if (is_folded && is_folded[value->id])
        VEC_FOR_EACH(arg, &value->args)
            use(l, is_folded, *arg, position, loops);
}

static void find_uses(HdLiveness *l, const bool *is_folded, const HdBlock *block,
                      const HdOpenLoop *loops)
{
    for (const HdInst *inst = block->first; inst; inst = inst->next) {
        VEC_FOR_EACH(arg, &inst->args)
            use(l, is_folded, *arg, l->positions[inst->id], loops);
        HdOpenLoop own = {l->spans[inst->id], loops};
        IR_FOR_EACH_ARM(arm, inst)
            find_uses(l, is_folded, arm, inst->op == IR_LOOP ? &own : loops);
    }
}

HdLiveness liveness_analyze(HdArena *arena, const HdFunc *fn, const bool *is_folded)
{
    HdLiveness l = {ARENA_ARRAY(arena, uint32_t, fn->value_count),
                    ARENA_ARRAY(arena, HdSpan, fn->value_count), 2};
    number_block(&l, &fn->body);
    find_uses(&l, is_folded, &fn->body, NULL);
    return l;
}
