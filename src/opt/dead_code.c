/* Remove what no effect depends on, including values that only feed themselves around a loop, and
 * symbols that nothing reaches. Constructs always stay; the simplifier removes the empty ones.
 *
 * A walk backwards meets every use before its definition, except round a loop. What is live only by
 * that way is then found with a work list. */
#include "opt/edit.h"
#include "opt/passes.h"

#include <string.h>

typedef struct {
    HdArena *scratch;
    bool *is_live;
    uint32_t *position; /* of a parameter or result among its construct's */
    HdValueList *jumps; /* by construct: what gives it its results */
    HdValueList pending;
    HdValueList doubtful, constructs; /* the former were not live when the walk met them */
    uint32_t size;
} HdMarking;

static void mark(HdMarking *l, HdValue value)
{
    if (l->is_live[value->id])
        return;
    l->is_live[value->id] = true;
    VEC_PUSH(l->scratch, &l->pending, value);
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

/* Those of a loop that are not its carried values. */
static uint32_t own_arg_count(const HdInst *inst)
{
    return edit_is_loop(inst) ? ir_first_carried_arg(inst) : inst->args.count;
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
        for (uint32_t i = 0; i < own_arg_count(value); i++)
            mark(l, ir_arg(value, i));
    }
}

/* ---- The walk ---- */

static void note_positions(HdMarking *l, const HdValueList *values, bool needs_list)
{
    for (uint32_t i = 0; i < values->count; i++) {
        HdValue value = values->items[i];
        l->position[value->id] = i;
        if (needs_list && l->is_live[value->id])
            VEC_PUSH(l->scratch, &l->pending, value);
    }
    l->size += values->count;
}

static void walk_jump(HdMarking *l, HdInst *jump)
{
    if (jump->args.count)
        VEC_PUSH(l->scratch, &l->jumps[jump->target->id], jump);
    for (uint32_t i = 0; i < jump->args.count; i++)
        l->is_live[ir_arg(jump, i)->id] |=
            l->is_live[jump->target->construct->results.items[i]->id];
}

static void walk_back(HdMarking *l, HdFunc *fn, const HdBlock *block);

static void walk_construct(HdMarking *l, HdFunc *fn, HdInst *inst)
{
    IR_FOR_EACH_ARM(arm, inst)
        walk_back(l, fn, arm);
    note_positions(l, &inst->construct->params, true);
    note_positions(l, &inst->construct->results, inst->op == IR_WORKSHARE);
    if (inst->construct->params.count || inst->construct->results.count)
        VEC_PUSH(l->scratch, &l->constructs, inst);
}

static void walk_back(HdMarking *l, HdFunc *fn, const HdBlock *block)
{
    bool *is_live = l->is_live;
    for (HdInst *inst = block->last; inst; inst = inst->previous) {
        if (!is_live[inst->id] && !edit_has_effect(inst)) {
            VEC_PUSH(l->scratch, &l->doubtful, inst);
            continue;
        }
        is_live[inst->id] = fn->may_hold[inst->op] = true;
        l->size++;
        uint32_t count = inst->args.count;
        if (inst->construct) {
            walk_construct(l, fn, inst);
            count = own_arg_count(inst);
        } else if (inst->op == IR_BREAK || inst->op == IR_NEXT) {
            if (inst->op == IR_BREAK)
                walk_jump(l, inst);
            continue;
        }
        for (const HdValue *arg = inst->args.items, *end = arg + count; arg < end; arg++)
            is_live[(*arg)->id] = true;
    }
}

/* ---- Removing ---- */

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
    HdMarking l = {.scratch = opt_scratch(fn),
                   .is_live = OPT_TABLE(fn, bool),
                   .position = OPT_TABLE(fn, uint32_t),
                   .jumps = OPT_TABLE(fn, HdValueList)};
    memset(fn->may_hold, 0, sizeof fn->may_hold);
    walk_back(&l, fn, &fn->body);
    while (l.pending.count)
        mark_sources(&l, l.pending.items[--l.pending.count]);

    bool changed = false;
    VEC_FOR_EACH(inst, &l.doubtful) {
        if (l.is_live[(*inst)->id]) {
            fn->may_hold[(*inst)->op] = true;
            l.size++;
        } else {
            ir_remove(*inst);
            changed = true;
        }
    }
    VEC_FOR_EACH(construct, &l.constructs)
        changed |= sweep_construct(&l, *construct);
    close_gaps(fn, l.size);
    return changed;
}

/* ---- Symbols ---- */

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
