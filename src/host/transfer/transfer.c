/* Plans each function that offloads or is entered while memory is held, and what happens when its
 * variables die and when it returns. */
#include "host/transfer/transfer.h"

#include "heddle/abi.h"
#include "host/transfer/planner.h"

#include <stdlib.h>
#include <string.h>

/* ---- Constructs ---- */

/* The innermost directive that keeps guards from the construct, or NULL. */
static const HdOmpDirective *unguarded_around(const HdHostProgram *program,
                                              const HdOmpDirective *directive)
{
    while (directive && traits_can_guard(program, directive))
        directive = directive->parent;
    return directive;
}

static void plan_constructs(HdHostProgram *program, HdHostUnit *host)
{
    VEC_FOR_EACH(it, &host->unit->directives) {
        const HdOmpDirective *directive = *it;
        HdHostFunction *function = map_get_pointer(&program->by_decl, directive->function);
        if (!function || function->obstacle || unguarded_around(program, directive))
            continue;
        HdConstructPlan *plan = ARENA_NEW(program->arena, HdConstructPlan);
        map_put_pointer(program->arena, &host->plans, directive, plan);
        if (directive->leaves & OMP_TARGET)
            plan_overwrites(program, function, directive, plan);
        VEC_FOR_EACH(map, &directive->offload.maps) {
            HdOmpPath path = openmp_path(map->item);
            if (map->flags & __HEDDLE_FROM && !path.is_member &&
                (!path.pointer || path.pointer->kind == EXPR_DECL) &&
                !survey_variable(program, path.variable).is_read)
                map_put_pointer(program->arena, &plan->unread, map, map);
        }
    }
}

static void remark_on_plan(HdPlanner *p, const HdOmpDirective *directive,
                           const HdConstructPlan *plan)
{
    VEC_FOR_EACH(map, &directive->offload.maps) {
        if (!(map->flags & (__HEDDLE_TO | __HEDDLE_FROM)) ||
            !access_may_reach_held(p->program, map->item))
            continue;
        HdSpan span = map->item->span;
        const char *name =
            span.end ? arena_strndup(p->arena, p->function->host->unit->text.data + span.begin,
                                     span.end - span.begin)
                     : openmp_path(map->item).variable->name;
        if (map->flags & __HEDDLE_TO)
            planner_remark(p, true, directive->loc,
                           "'%s' is uploaded only if a kernel needs bytes that the device lacks",
                           name);
        if (map->flags & __HEDDLE_FROM)
            planner_remark(p, true, directive->loc,
                           "'%s' is downloaded only where a kernel has written it and the host "
                           "reads it",
                           name);
    }
    VEC_FOR_EACH(overwrite, &plan->overwrites)
        if (!overwrite->map || overwrite->map->flags != __HEDDLE_FROM)
            planner_remark(p, true, directive->loc,
                           "'%s' is not uploaded where the kernel overwrites it", overwrite->base);
}

static void remark_on_construct(HdPlanner *p, const HdOmpDirective *directive)
{
    const HdConstructPlan *plan = map_get_pointer(&p->function->host->plans, directive);
    const HdOmpDirective *around = unguarded_around(p->program, directive);
    if (plan)
        remark_on_plan(p, directive, plan);
    else if (around == directive)
        planner_remark(p, false, directive->loc, "copies are made as written, because of %s",
                       traits_why_unguarded(p->program, directive));
    else if (around)
        planner_remark(p, false, directive->loc,
                       "copies are made as written, because of '#pragma omp %s' on line %u",
                       around->name, around->loc.line);
}

/* ---- Frames ---- */

static const char *declare_life(HdPlanner *p, const HdDecl *variable)
{
    if (variable->storage != STORAGE_AUTOMATIC || !survey_may_be_held(p->program, variable))
        return "";
    return arena_printf(p->arena,
                        "struct __heddle_life __heddle_life_%u "
                        "__attribute__((__cleanup__(__heddle_expire))) = {&%s, sizeof %s, %s}; ",
                        p->name_count++, variable->name, variable->name,
                        planner_where(p, variable->loc));
}

/* A jump may not pass a cleanup. So this one stands at the start of the block, and learns of the
 * variable wherever control may enter its scope. A jump backwards then runs its initialiser again.
 */
static void plan_bypassed_life(HdPlanner *p, const HdStmt *declaration, const HdDecl *variable)
{
    if (variable->storage != STORAGE_AUTOMATIC || !survey_may_be_held(p->program, variable))
        return;
    const char *life = arena_printf(p->arena, "__heddle_life_%u", p->name_count++);
    const char *start = arena_printf(p->arena, "%s.__begin = &%s, %s.__size = sizeof %s", life,
                                     variable->name, life, variable->name);
    HdSpan inside = declaration->parent->span;
    planner_wrap(
        p, (HdSpan){inside.begin + 1, inside.end - 1},
        arena_printf(p->arena,
                     "struct __heddle_life %s __attribute__((__cleanup__(__heddle_expire)))"
                     " = {0, 0, %s};",
                     life, planner_where(p, variable->loc)),
        NULL);
    planner_wrap(p, declaration->span,
                 arena_printf(p->arena, "int %s_end = (__heddle_expire(&%s), 0);", life, life),
                 arena_printf(p->arena, "int %s_start = (%s, 0);", life, start));
    VEC_FOR_EACH(stmt, &declaration->parent->stmts)
        if ((*stmt)->kind == STMT_LABEL && (*stmt)->span.begin >= declaration->span.end)
            planner_wrap(p, (*stmt)->span, NULL, arena_printf(p->arena, "%s;", start));
}

static bool plan_lives(void *context, HdStmt *stmt)
{
    HdPlanner *p = context;
    HdText lives = {.arena = p->arena};
    VEC_FOR_EACH(variable, &stmt->decls) {
        if (map_get_pointer(&p->function->bypassed, stmt))
            plan_bypassed_life(p, stmt, *variable);
        else
            text_puts(&lives, declare_life(p, *variable));
    }
    if (lives.size)
        planner_wrap(p, stmt->span, NULL, text_string(&lives));
    return traits_of_stmt(p->program, stmt) & TRAIT_OFFLOADS &&
           !(stmt->kind == STMT_OMP && stmt->directive->leaves & OMP_TARGET);
}

static const char *declare_departure(HdPlanner *p)
{
    const HdDecl *decl = p->function->decl;
    if (!p->function->has_unseen_callers)
        return "";
    bool is_main = decl->linkage == LINKAGE_EXTERNAL && strcmp(decl->name, "main") == 0;
    if (is_main && p->program->is_silent_at_exit)
        return "const char *__heddle_return __attribute__((__cleanup__(__heddle_end))) = 0; ";
    if (is_main)
        planner_remark(p, false, decl->loc,
                       "copies to memory that is still allocated are completed when 'main' "
                       "returns, since code that is not seen may read it at exit");
    else
        planner_remark(p, false, decl->loc,
                       "copies are completed, and the device's forgotten, when '%s' returns to a "
                       "caller that is not seen; files see one another only if one command "
                       "compiles and links them",
                       decl->name);
    return arena_printf(p->arena,
                        "const char *__heddle_return __attribute__((__cleanup__(__heddle_depart)))"
                        " = __heddle_arrive(%s); ",
                        planner_where(p, decl->loc));
}

/* ---- Functions ---- */

static void plan_function(HdPlanner *p)
{
    HdHostFunction *function = p->function;
    HdDecl *decl = function->decl;
    function->is_queued = false;
    function->wraps.count = function->guarded_calls.count = function->remarks.count = 0;
    function->declarations = (HdText){.arena = p->arena};
    if (function->traits & TRAIT_OFFLOADS) {
        VEC_FOR_EACH(parameter, &decl->params)
            text_puts(&function->declarations, declare_life(p, *parameter));
        ast_visit_stmt(&(HdVisitor){.stmt = plan_lives, .context = p}, decl->body);
    }
    plan_stmt(p, decl->body, function->is_entered_holding);
    /* gcc refuses thread-local variables in device code, so these hide the inline functions. */
    if (function->is_device_code_too && function->wraps.count)
        text_puts(&function->declarations,
                  "int (*const __heddle_must_announce)(int) = __heddle_holds; "
                  "void (*const __heddle_release)(const char *) = __heddle_settle; ");
}

/* Only now is it known which functions have callers that are not seen. */
static void finish_function(HdPlanner *p)
{
    HdHostFunction *function = p->function;
    bool offloads = function->traits & TRAIT_OFFLOADS;
    if (function->obstacle && offloads)
        planner_remark(p, false, function->obstacle_loc,
                       "copies in '%s' are made as written, because %s", function->decl->name,
                       function->obstacle);
    const char *departure = offloads && !function->obstacle ? declare_departure(p) : "";
    if (*departure || function->declarations.size)
        planner_wrap(
            p, function->decl->body->span,
            arena_printf(p->arena, "{ %s%s", departure, text_string(&function->declarations)), "}");
    VEC_FOR_EACH(wrap, &function->wraps)
        VEC_PUSH(p->arena, p->wraps, *wrap);
    VEC_FOR_EACH(call, &function->guarded_calls)
        if (call->callee->has_unseen_callers)
            planner_wrap(p, call->span, "({ __heddle_caller_guards = 1;", "; })");
}

static int compare_remarks(const void *left, const void *right)
{
    const HdTransferRemark *a = left, *b = right;
    if (a->loc.line != b->loc.line)
        return a->loc.line < b->loc.line ? -1 : 1;
    if (a->loc.column != b->loc.column)
        return a->loc.column < b->loc.column ? -1 : 1;
    return strcmp(a->text, b->text);
}

static void report(HdDiags *diags, HdHostFunction *function)
{
    if (function->remarks.count)
        qsort(function->remarks.items, function->remarks.count, sizeof(HdTransferRemark),
              compare_remarks);
    VEC_FOR_EACH(remark, &function->remarks)
        diag_remark(diags, REMARK_TRANSFER, remark->passed, remark->loc, "%s", remark->text);
}

void transfer_plan(HdArena *arena, HdDiags *diags, HdHostUnit *units, uint32_t count,
                   bool is_whole_program, bool adds_guards)
{
    HdHostProgram program = {.arena = arena};
    survey_program(&program, units, count, is_whole_program);
    for (HdHostUnit *host = units; host < units + count; host++) {
        touch_find(&program, host);
        program.shares_memory |= host->unit->shares_memory;
    }
    if (!adds_guards)
        return;
    traits_find(&program);
    for (HdHostUnit *host = units; host < units + count; host++)
        plan_constructs(&program, host);

    HdFunctionList queue = {0};
    const HdPlanner start = {.program = &program, .arena = arena, .queue = &queue};
    VEC_FOR_EACH(function, &program.functions) {
        (*function)->is_queued = (*function)->traits & TRAIT_OFFLOADS && !(*function)->obstacle;
        if ((*function)->is_queued)
            VEC_PUSH(arena, &queue, *function);
    }
    for (uint32_t i = 0; i < queue.count; i++) {
        HdPlanner p = start;
        p.function = queue.items[i];
        p.wraps = &p.function->wraps;
        plan_function(&p);
    }

    VEC_FOR_EACH(function, &program.functions) {
        HdPlanner p = start;
        p.function = *function;
        p.wraps = &p.function->host->wraps;
        finish_function(&p);
        VEC_FOR_EACH(directive, &p.function->host->unit->directives)
            if ((*directive)->function == p.function->decl &&
                (*directive)->leaves & OMP_ANY_OFFLOAD)
                remark_on_construct(&p, *directive);
        report(diags, p.function);
    }
}
