/* Remove what no effect depends on, including values that only feed themselves around a loop, and
 * symbols that nothing reaches. Constructs always stay; the simplifier removes the empty ones. */
#include "opt/edit.h"
#include "opt/passes.h"

#include <string.h>

typedef struct {
    HdArena *scratch;
    bool *is_live;
    uint32_t *position; /* of a parameter or result among its construct's */
    HdValueList *jumps; /* by construct: what gives it its results */
    HdValue *pending;   /* the top of a stack with room for every value */
} HdMarking;

static inline void mark(HdMarking *l, HdValue value)
{
    if (l->is_live[value->id])
        return;
    l->is_live[value->id] = true;
    *l->pending++ = value;
}

static void mark_sources_of_param(HdMarking *l, const HdInst *param)
{
    HdInst *loop = param->owner;
    if (!loop || l->position[param->id] < ir_first_carried_param(loop))
        return;
    uint32_t index = l->position[param->id] - ir_first_carried_param(loop);
    mark(l, ir_arg(loop, ir_first_carried_arg(loop) + index));
    if (ir_arm(loop, 0)->last->op == IR_NEXT)
        mark(l, ir_arg(ir_arm(loop, 0)->last, index));
}

static void mark_sources(HdMarking *l, const HdInst *value)
{
    if (value->op == IR_PARAM) {
        mark_sources_of_param(l, value);
    } else if (value->op == IR_RESULT && value->owner->op == IR_WORKSHARE) {
        const HdInst *loop = value->owner;
        mark(l,
             loop->construct->params.items[ir_first_carried_param(loop) + l->position[value->id]]);
    } else if (value->op == IR_RESULT) {
        VEC_FOR_EACH(jump, &l->jumps[value->owner->id])
            mark(l, ir_arg(*jump, l->position[value->id]));
    } else if (value->op != IR_BREAK && value->op != IR_NEXT) {
        uint32_t count = edit_is_loop(value) ? ir_first_carried_arg(value) : value->args.count;
        for (uint32_t i = 0; i < count; i++)
            mark(l, ir_arg(value, i));
    }
}

static void note_positions(HdMarking *l, const HdValueList *values)
{
    for (uint32_t i = 0; i < values->count; i++)
        l->position[values->items[i]->id] = i;
}

/* Which of `values`, from `first` on, are live; NULL if all are. */
static bool *find_live(HdMarking *l, const HdValueList *values, uint32_t first)
{
    if (values->count == first)
        return NULL;
    bool *keep = ARENA_ARRAY(l->scratch, bool, values->count - first), any_dead = false;
    for (uint32_t i = first; i < values->count; i++) {
        keep[i - first] = l->is_live[values->items[i]->id];
        any_dead |= !keep[i - first];
    }
    return any_dead ? keep : NULL;
}

static bool sweep_construct(HdMarking *l, HdInst *inst)
{
    HdConstruct *construct = inst->construct;
    const bool *params = find_live(l, &construct->params, ir_first_carried_param(inst));
    if (params) {
        edit_filter(&construct->params, ir_first_carried_param(inst), params);
        edit_filter(&inst->args, ir_first_carried_arg(inst), params);
        if (ir_arm(inst, 0)->last->op == IR_NEXT)
            edit_filter(&ir_arm(inst, 0)->last->args, 0, params);
    }
    const bool *results = inst->op == IR_WORKSHARE ? params : find_live(l, &construct->results, 0);
    if (results) {
        edit_filter(&construct->results, 0, results);
        VEC_FOR_EACH(jump, &l->jumps[inst->id])
            edit_filter(&(*jump)->args, 0, results);
    }
    return params || results;
}

/* Side tables cost by the id, so those of removed values are given up once they are the most. */
static void close_gaps(HdFunc *fn, uint32_t live_count)
{
    enum { FEW = 64 };
    if (fn->value_count > 2 * (live_count + fn->constants.count) + FEW)
        ir_renumber(fn, opt_scratch(fn));
}

bool opt_remove_dead_code(HdFunc *fn)
{
    HdValue *stack = OPT_TABLE(fn, HdValue);
    HdMarking l = {.scratch = opt_scratch(fn),
                   .is_live = OPT_TABLE(fn, bool),
                   .position = OPT_TABLE(fn, uint32_t),
                   .jumps = OPT_TABLE(fn, HdValueList),
                   .pending = stack};
    IR_WALK(inst, &fn->body) {
        if (!edit_has_effect(inst))
            continue;
        mark(&l, inst);
        if (inst->op == IR_BREAK && inst->args.count)
            VEC_PUSH(l.scratch, &l.jumps[inst->target->id], inst);
        if (inst->construct) {
            note_positions(&l, &inst->construct->params);
            note_positions(&l, &inst->construct->results);
        }
    }
    uint32_t live_count = 0;
    for (; l.pending > stack; live_count++)
        mark_sources(&l, *--l.pending);

    bool changed = false;
    memset(fn->may_hold, 0, sizeof fn->may_hold);
    IR_WALK(inst, &fn->body) {
        if (!l.is_live[inst->id]) {
            ir_remove(inst);
            changed = true;
            continue;
        }
        fn->may_hold[inst->op] = true;
        if (inst->construct)
            changed |= sweep_construct(&l, inst);
    }
    close_gaps(fn, live_count);
    return changed;
}

typedef struct {
    HdArena *scratch;
    HdMap reached;
    VEC(HdSymbol *) pending;
} HdReach;

static void reach(HdReach *r, HdSymbol *symbol)
{
    if (map_get_pointer(&r->reached, symbol))
        return;
    map_put_pointer(r->scratch, &r->reached, symbol, symbol);
    VEC_PUSH(r->scratch, &r->pending, symbol);
}

static void reach_from(HdReach *r, const HdSymbol *symbol)
{
    if (symbol->global) {
        VEC_FOR_EACH(relocation, &symbol->global->relocations)
            reach(r, relocation->symbol);
        return;
    }
    IR_WALK(inst, &symbol->func->body)
        VEC_FOR_EACH(arg, &inst->args)
            if ((*arg)->op == IR_GLOBAL || (*arg)->op == IR_FUNC)
                reach(r, (*arg)->symbol);
}

static bool is_root(const HdSymbol *symbol, bool is_whole_program)
{
    if (symbol->linkage == SYMBOL_UNDEFINED)
        return false;
    if (symbol->func ? symbol->func->kernel != NULL : symbol->global->is_mapped)
        return true;
    return !is_whole_program && symbol->linkage != SYMBOL_INTERNAL;
}

void opt_remove_dead_symbols(HdModule *module, bool is_whole_program)
{
    HdReach r = {.scratch = arena_scratch(module->arena)};
    VEC_FOR_EACH(symbol, &module->symbols)
        if (is_root(*symbol, is_whole_program))
            reach(&r, *symbol);
    while (r.pending.count)
        reach_from(&r, r.pending.items[--r.pending.count]);

    uint32_t kept = 0;
    VEC_FOR_EACH(symbol, &module->symbols) {
        if (map_get_pointer(&r.reached, *symbol))
            module->symbols.items[kept++] = *symbol;
        else
            map_put_string(module->arena, &module->symbols_by_name, (*symbol)->name, NULL);
    }
    module->symbols.count = kept;
    arena_reset(r.scratch);
}
