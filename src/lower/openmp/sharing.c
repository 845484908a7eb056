/* Private, firstprivate, lastprivate and linear variables. */
#include "lower/openmp/internal.h"

static void copy_object(HdLowering *l, HdValue to, HdValue from, const HdType *type)
{
    lower_store(l, lower_object_at(to, type), lower_load(l, lower_object_at(from, type)));
}

static bool is_copied_out(const HdOmpSharing *sharing, const HdOmpPrivate *item)
{
    return (item->clause->kind == CLAUSE_LASTPRIVATE || item->clause->kind == CLAUSE_LINEAR) &&
           !openmp_is_shared_loop_variable(sharing->directive, item->variable);
}

/* One thread may finish the last iteration before another has begun. */
static HdValue take_snapshot(HdLowering *l, HdOmpSharing *sharing, const HdOmpPrivate *item)
{
    HdValue snapshot = lower_allocate(l, item->variable->type);
    copy_object(l, snapshot, item->original, item->variable->type);
    sharing->has_snapshot = true;
    return snapshot;
}

static void prepare_private(HdLowering *l, HdOmpSharing *sharing, const HdOmpClause *clause,
                            HdDecl *variable, HdValue step)
{
    const HdOmpDirective *directive = sharing->directive;
    /* On one thread, a conditional last value is simply the one that is left. */
    bool is_first = openmp_clause_naming(directive, CLAUSE_FIRSTPRIVATE, variable) ||
                    (clause->kind == CLAUSE_LASTPRIVATE && directive->runs_in_order);
    bool is_parameter =
        clause->leaves == OMP_TARGET && !openmp_clause_naming(directive, CLAUSE_ALLOCATE, variable);
    /* A kernel's parameter is firstprivate already; one that is also lastprivate is handled so. */
    if (clause->kind == CLAUSE_FIRSTPRIVATE &&
        (is_parameter || openmp_clause_naming(directive, CLAUSE_LASTPRIVATE, variable)))
        return;

    HdOmpPrivate item = {.clause = clause, .variable = variable, .step = step};
    if (clause->kind != CLAUSE_PRIVATE)
        item.original = lower_variable_address(l, variable);
    if (clause->kind == CLAUSE_FIRSTPRIVATE)
        item.source = item.original;
    else if (is_copied_out(sharing, &item) && (is_first || clause->kind == CLAUSE_LINEAR))
        item.source = take_snapshot(l, sharing, &item);
    sharing->copies_out |= is_copied_out(sharing, &item);
    VEC_PUSH(l->arena, &sharing->privates, item);
}

HdOmpSharing lower_omp_prepare(HdLowering *l, const HdOmpDirective *directive, bool runs_alone)
{
    HdOmpSharing sharing = {.directive = directive};
    VEC_FOR_EACH(clause, &directive->clauses) {
        HdOmpClauseKind kind = clause->kind;
        HdValue step = kind == CLAUSE_LINEAR ? lower_omp_clause(l, clause, IR_I64, 1) : NULL;
        VEC_FOR_EACH(item, &clause->items) {
            uint32_t index = (uint32_t)(item - clause->items.items);
            if (kind == CLAUSE_REDUCTION &&
                (!runs_alone || clause->is_scanned || clause->declared.items[index]))
                VEC_PUSH(l->arena, &sharing.reductions, lower_omp_find_reduction(l, clause, index));
            else if (kind == CLAUSE_PRIVATE || kind == CLAUSE_FIRSTPRIVATE ||
                     kind == CLAUSE_LASTPRIVATE || kind == CLAUSE_LINEAR)
                prepare_private(l, &sharing, clause, (*item)->decl, step);
        }
    }
    return sharing;
}

void lower_omp_privatise(HdLowering *l, HdOmpSharing *sharing)
{
    VEC_FOR_EACH(item, &sharing->privates) {
        if (openmp_is_shared_loop_variable(sharing->directive, item->variable))
            continue;
        HdValue copy = lower_omp_declare_private(l, sharing->directive, item->variable);
        if (item->source)
            copy_object(l, copy, item->source, item->variable->type);
    }
    VEC_FOR_EACH(reduction, &sharing->reductions)
        lower_omp_begin_reduction(l, reduction);
}

void lower_omp_set_linear(HdLowering *l, const HdOmpSharing *sharing, HdValue iteration)
{
    VEC_FOR_EACH(item, &sharing->privates) {
        if (!item->step || !item->source)
            continue;
        const HdType *type = item->variable->type;
        HdValue distance = ir_binary(&l->b, IR_MUL, iteration, item->step);
        if (type->kind != TYPE_POINTER)
            distance = lower_convert(l, distance, type_basic(TYPE_LONG), type);
        HdValue start = lower_load(l, lower_object_at(item->source, type));
        lower_store(l, lower_object_at(lower_variable_address(l, item->variable), type),
                    lower_operator(l, OPERATOR_ADD, type, start, distance));
    }
}

void lower_omp_copy_out(HdLowering *l, const HdOmpSharing *sharing, HdValue is_last)
{
    HdInst *branch = lower_omp_when(l, is_last);
    branch->flags = IR_UNLIKELY;
    VEC_FOR_EACH(item, &sharing->privates) {
        if (is_copied_out(sharing, item))
            copy_object(l, item->original, lower_variable_address(l, item->variable),
                        item->variable->type);
    }
    lower_leave_arm(l, branch, NULL);
}

/* ---- copyprivate ---- */

HdValue *lower_omp_prepare_broadcast(HdLowering *l, const HdOmpDirective *directive)
{
    const HdOmpClause *first = openmp_clause(directive, CLAUSE_COPYPRIVATE);
    HdInst *region = l->b.block->owner;
    while (first && region && region->op != IR_PARALLEL)
        region = ir_parent(region);
    if (first && !region && l->function)
        lower_unsupported(l, first->loc, "'copyprivate' outside the text of its parallel region");
    if (!first || !region)
        return NULL;

    HdValueList places = {0};
    HdBuilder shared = ir_builder_before(l->b.fn, region);
    VEC_FOR_EACH(clause, &directive->clauses) {
        for (uint32_t i = 0; clause->kind == CLAUSE_COPYPRIVATE && i < clause->items.count; i++) {
            const HdType *type = clause->items.items[i]->type;
            if (type_is_variably_sized(type)) {
                lower_unsupported(l, clause->loc, "'copyprivate' of an array of variable length");
                return NULL;
            }
            VEC_PUSH(l->arena, &places,
                     ir_alloca(&shared, type_size(type), lower_object_at(NULL, type).align));
        }
    }
    return places.items;
}

static void copy_broadcast(HdLowering *l, const HdOmpDirective *directive, const HdValue *places,
                           bool sends)
{
    VEC_FOR_EACH(clause, &directive->clauses) {
        for (uint32_t i = 0; clause->kind == CLAUSE_COPYPRIVATE && i < clause->items.count; i++) {
            HdDecl *variable = clause->items.items[i]->decl;
            HdValue own = lower_variable_address(l, variable), shared = *places++;
            copy_object(l, sends ? shared : own, sends ? own : shared, variable->type);
        }
    }
}

void lower_omp_send(HdLowering *l, const HdOmpDirective *directive, const HdValue *places)
{
    copy_broadcast(l, directive, places, true);
}

void lower_omp_receive(HdLowering *l, const HdOmpDirective *directive, const HdValue *places)
{
    ir_nullary(&l->b, IR_BARRIER, IR_VOID);
    copy_broadcast(l, directive, places, false);
}
