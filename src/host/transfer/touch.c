/* What memory the host may touch during a `target data` region.
 *
 * Where it touches only objects of known size, a mapping that is larger than each of them cannot
 * lie in any of them, since a mapping is part of one object. No host code can then tell whether the
 * device has a copy of it. Anything not understood here counts as touching everything. */
#include "host/transfer/program.h"

#include "front/constant.h"
#include "heddle/abi.h"

#include <string.h>

#define TOUCHES_ANYTHING UINT64_MAX

typedef struct {
    const HdHostProgram *program;
    const HdOmpDirective *region;
    HdMap visited; /* functions, and pointer variables */
    HdFunctionList callees;
    HdExprList pointers; /* that are followed */
    uint64_t largest;
} HdTouches;

static bool visit_stmt(void *context, HdStmt *stmt);
static bool visit_expr(void *context, HdExpr *expr);

static HdVisitor visitor_of(HdTouches *t)
{
    return (HdVisitor){visit_stmt, visit_expr, t};
}

static bool give_up(HdTouches *t)
{
    t->largest = TOUCHES_ANYTHING;
    return false;
}

static bool is_first_visit(HdTouches *t, void *key)
{
    bool is_first = !map_get_pointer(&t->visited, key);
    map_put_pointer(t->program->arena, &t->visited, key, key);
    return is_first;
}

/* ---- Objects ---- */

static void touch_bytes(HdTouches *t, uint64_t size)
{
    t->largest = size > t->largest ? size : t->largest;
}

static void touch_all_of(HdTouches *t, const HdDecl *variable)
{
    touch_bytes(t, survey_has_known_size(variable) ? type_size(variable->type) : TOUCHES_ANYTHING);
}

/* By its name. One that comes to life during the region cannot have been mapped before it. */
static void touch_variable(HdTouches *t, const HdDecl *variable)
{
    if (variable->storage != STORAGE_AUTOMATIC ||
        (variable->function == t->region->function && variable->span.begin < t->region->span.begin))
        touch_all_of(t, variable);
}

/* An lvalue, or what a pointer points to. */
static void touch(HdTouches *t, HdExpr *place)
{
    const HdDecl *variable = access_pointee(place);
    if (variable)
        touch_variable(t, variable);
    else
        VEC_PUSH(t->program->arena, &t->pointers, place);
}

static uint64_t allocated_size(const HdHostProgram *program, const HdExpr *call)
{
    HdCallee callee = library_callee(program, call);
    if (!callee.signature ||
        (strcmp(callee.decl->name, "malloc") != 0 && strcmp(callee.decl->name, "calloc") != 0))
        return TOUCHES_ANYTHING;
    uint64_t size = 1;
    VEC_FOR_EACH(argument, &call->args) {
        int64_t factor;
        if (!constant_integer(*argument, &factor) ||
            __builtin_mul_overflow(size, (uint64_t)factor, &size))
            return TOUCHES_ANYTHING;
    }
    return size;
}

static void follow_variable(HdTouches *t, HdDecl *pointer)
{
    HdVariableFacts facts = survey_variable(t->program, pointer);
    const HdHostFunction *owner = map_get_pointer(&t->program->by_decl, pointer->function);
    if (facts.escapes || facts.is_mapped || facts.is_punned ||
        (pointer->is_parameter && (!owner || owner->has_unseen_callers)))
        give_up(t);
    else if (is_first_visit(t, pointer))
        VEC_FOR_EACH(value, &facts.values)
            VEC_PUSH(t->program->arena, &t->pointers, *value);
}

static void follow_pointer(HdTouches *t, HdExpr *pointer)
{
    HdExpr *origin = access_origin(pointer);
    const HdDecl *variable = access_pointee(origin);
    if (variable)
        touch_all_of(t, variable);
    else if (!access_may_reach_held(t->program, origin))
        return;
    else if (origin->kind == EXPR_CALL)
        touch_bytes(t, allocated_size(t->program, origin));
    else if (origin->kind == EXPR_CAST && origin->cast == CAST_LOAD &&
             origin->left->kind == EXPR_DECL)
        follow_variable(t, origin->left->decl);
    else
        give_up(t);
}

/* ---- Calls ---- */

static void enter(HdTouches *t, HdHostFunction *callee)
{
    if (!is_first_visit(t, callee))
        return;
    if (callee->decl)
        VEC_PUSH(t->program->arena, &t->callees, callee);
    VEC_FOR_EACH(alternative, &callee->alternatives)
        enter(t, *alternative);
}

static void visit_call(HdTouches *t, const HdExpr *call)
{
    HdCallee callee = library_callee(t->program, call);
    bool ends = callee.kind == CALL_EXIT || callee.kind == CALL_ABORT;
    if (callee.kind == CALL_SEEN)
        enter(t, callee.function);
    else if (callee.kind == CALL_UNSEEN || callee.kind == CALL_TARGET_MEMCPY ||
             (ends && !t->program->is_silent_at_exit))
        give_up(t);
    if (callee.follows_varargs)
        touch_bytes(t, __HEDDLE_LEAST_HELD);
    for (uint32_t i = 0; i < call->args.count; i++)
        if (library_use(callee, call, i).kind != USE_NOTHING)
            touch(t, call->args.items[i]);
}

static bool visit_expr(void *context, HdExpr *expr)
{
    HdTouches *t = context;
    HdAccess access = access_of(expr);
    if (expr->kind == EXPR_CALL)
        visit_call(t, expr);
    else if (access_reason_to_settle(t->program, expr))
        give_up(t);
    else if (access.object)
        touch(t, access.object);
    else if (expr->kind == EXPR_BUILTIN)
        VEC_FOR_EACH(argument, &expr->args)
            if ((*argument)->type->kind == TYPE_POINTER)
                touch(t, *argument);
    return t->largest != TOUCHES_ANYTHING;
}

/* ---- Constructs ---- */

/* With these a construct could run on the host, run later, or reveal a device address. */
static bool is_plain(const HdOmpDirective *directive)
{
    static const HdOmpClauseKind others[] = {CLAUSE_IF,
                                             CLAUSE_DEVICE,
                                             CLAUSE_NOWAIT,
                                             CLAUSE_DEPEND,
                                             CLAUSE_USE_DEVICE_PTR,
                                             CLAUSE_IS_DEVICE_PTR,
                                             CLAUSE_HAS_DEVICE_ADDR};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (openmp_clause(directive, others[i]))
            return false;
    return directive->leaves & (OMP_TARGET | OMP_TARGET_DATA) && !directive->offload.is_irregular;
}

/* Returns whether its statement is host code. */
static bool visit_construct(HdTouches *t, const HdOmpDirective *directive)
{
    HdVisitor visitor = visitor_of(t);
    if (!is_plain(directive))
        return give_up(t);
    VEC_FOR_EACH(clause, &directive->clauses)
        if (clause->host_value)
            ast_visit_expr(&visitor, clause->expr);
    VEC_FOR_EACH(capture, &directive->offload.captures)
        if (capture->passing != PASS_MAPPED && !capture->witness)
            touch_variable(t, capture->variable);
    VEC_FOR_EACH(map, &directive->offload.maps) {
        if (map->flags & __HEDDLE_ALWAYS)
            return give_up(t);
        ast_visit_expr(&visitor, map->item);
    }
    return directive->leaves == OMP_TARGET_DATA;
}

static bool visit_stmt(void *context, HdStmt *stmt)
{
    HdTouches *t = context;
    if (stmt->kind == STMT_OMP)
        return visit_construct(t, stmt->directive);
    VEC_FOR_EACH(decl, &stmt->decls)
        if (ast_attribute(*decl, "cleanup"))
            return give_up(t);
    return stmt->kind == STMT_ASM ? give_up(t) : t->largest != TOUCHES_ANYTHING;
}

static uint64_t find_largest(const HdHostProgram *program, const HdOmpDirective *region)
{
    HdTouches t = {.program = program, .region = region};
    HdVisitor visitor = visitor_of(&t);
    ast_visit_stmt(&visitor, region->stmt->body);
    for (uint32_t i = 0; i < t.callees.count; i++)
        ast_visit_stmt(&visitor, t.callees.items[i]->decl->body);
    for (uint32_t i = 0; i < t.pointers.count && t.largest != TOUCHES_ANYTHING; i++)
        follow_pointer(&t, t.pointers.items[i]);
    return t.largest;
}

void touch_find(const HdHostProgram *program, HdHostUnit *host)
{
    /* A nested function sees older frames. */
    if (host->unit->has_nested_functions)
        return;
    VEC_FOR_EACH(it, &host->unit->directives) {
        const HdOmpDirective *region = *it;
        uint64_t largest = region->leaves == OMP_TARGET_DATA && is_plain(region)
                               ? find_largest(program, region)
                               : TOUCHES_ANYTHING;
        if (largest != TOUCHES_ANYTHING)
            map_put_pointer(program->arena, &host->touched, region,
                            arena_copy(program->arena, &largest, sizeof largest));
    }
}
