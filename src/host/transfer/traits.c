/* What statements and functions may do, and which functions cannot have guards. */
#include "host/transfer/program.h"

#include "front/constant.h"
#include "heddle/abi.h"

#include <string.h>

enum {
    PASSED_TO_CALLERS =
        TRAIT_OFFLOADS | TRAIT_SETTLES | TRAIT_LOOPS | TRAIT_WORKS | TRAIT_WRITES | TRAIT_EXITS,
    SHORT_LOOP = 1000, /* iterations, which take less time than starting a copy */
};

/* Outside any team, a thread runs its tasks itself, and may as well do so at once. */
static bool has_no_tasks_pending(const HdHostProgram *program, const HdOmpDirective *directive)
{
    for (const HdOmpDirective *outer = directive->parent; outer; outer = outer->parent)
        if (outer->leaves != OMP_TARGET_DATA)
            return false;
    const HdHostFunction *function = map_get_pointer(&program->by_decl, directive->function);
    return function && !function->may_run_in_team && !program->has_host_tasks;
}

bool traits_can_guard(const HdHostProgram *program, const HdOmpDirective *directive)
{
    if (!(directive->leaves & OMP_ANY_OFFLOAD) || directive->offload.is_irregular ||
        program->shares_memory)
        return false;
    if (!openmp_clause(directive, CLAUSE_NOWAIT) && !openmp_clause(directive, CLAUSE_DEPEND))
        return true;
    /* The host compiler copies these into the task. */
    VEC_FOR_EACH(capture, &directive->offload.captures)
        if (capture->passing == PASS_COPY && survey_may_be_held(program, capture->variable))
            return false;
    return has_no_tasks_pending(program, directive);
}

const char *traits_why_unguarded(const HdHostProgram *program, const HdOmpDirective *directive)
{
    if (program->shares_memory)
        return "unified shared memory";
    if (directive->offload.has_list)
        return "a mapper or an iterator";
    return directive->offload.is_irregular ? "a shape, 'use_device_addr' or 'in_reduction'"
                                           : "'nowait' or 'depend' among other tasks";
}

bool traits_is_idle_wait(const HdHostProgram *program, const HdOmpDirective *directive)
{
    return directive->leaves == OMP_TASKWAIT && has_no_tasks_pending(program, directive);
}

bool traits_is_host_loop(const HdOmpDirective *directive)
{
    uint32_t leaves = directive->leaves;
    return !directive->problem && (leaves == OMP_SIMD || leaves == (OMP_PARALLEL | OMP_FOR) ||
                                   leaves == (OMP_PARALLEL | OMP_FOR | OMP_SIMD));
}

/* ---- Traits ---- */

typedef struct {
    HdHostProgram *program;
    const HdStmt *root;
    uint32_t traits;
} HdTraitFinder;

static uint32_t traits_of_call(const HdHostProgram *program, const HdExpr *call)
{
    HdCallee callee = library_callee(program, call);
    switch (callee.kind) {
    case CALL_SEEN: return callee.function->traits & PASSED_TO_CALLERS;
    case CALL_SLOW: return TRAIT_WORKS;
    case CALL_TARGET_MEMCPY: return TRAIT_OFFLOADS;
    case CALL_TIMER: return TRAIT_SETTLES;
    case CALL_EXIT:
    case CALL_ABORT: return TRAIT_EXITS;
    default: return 0;
    }
}

static bool is_automatic(const HdDecl *variable)
{
    return variable && variable->storage == STORAGE_AUTOMATIC;
}

static bool writes_elsewhere(const HdHostProgram *program, HdExpr *expr)
{
    if (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_COMPOUND_ASSIGN)
        return !is_automatic(access_pointee(expr->left));
    HdCallee callee = expr->kind == EXPR_CALL ? library_callee(program, expr) : (HdCallee){0};
    for (uint32_t i = 0; i < expr->args.count; i++) {
        HdExpr *argument = expr->args.items[i];
        HdArgumentUse use = library_use(callee, expr, i);
        bool may_write = expr->kind == EXPR_BUILTIN
                             ? argument->type->kind == TYPE_POINTER
                             : use.kind != USE_NOTHING && use.access != __HEDDLE_READ;
        if (may_write && !is_automatic(access_pointee(argument)))
            return true;
    }
    return false;
}

static bool add_expr(void *context, HdExpr *expr)
{
    HdTraitFinder *finder = context;
    if (access_reason_to_settle(finder->program, expr))
        finder->traits |= TRAIT_SETTLES;
    if (writes_elsewhere(finder->program, expr))
        finder->traits |= TRAIT_WRITES;
    if (expr->kind == EXPR_CALL)
        finder->traits |= traits_of_call(finder->program, expr);
    return true;
}

static bool add_stmt(void *context, HdStmt *stmt)
{
    HdTraitFinder *finder = context;
    if (stmt != finder->root)
        finder->traits |= traits_of_stmt(finder->program, stmt);
    return stmt == finder->root;
}

static bool is_short_loop(HdStmt *stmt)
{
    HdOmpLoop loop;
    int64_t bound;
    return openmp_read_counter(stmt, &loop) && !loop.counts_down &&
           constant_integer(loop.bound, &bound) && bound <= SHORT_LOOP;
}

static uint32_t traits_of_directive(HdHostProgram *program, const HdStmt *stmt)
{
    const HdOmpDirective *directive = stmt->directive;
    bool has_host_body = stmt->body && !(directive->leaves & OMP_TARGET);
    uint32_t inner = has_host_body ? traits_of_stmt(program, stmt->body) : 0;
    if (traits_is_idle_wait(program, directive))
        return TRAIT_UNIQUE;
    if (traits_can_guard(program, directive))
        return TRAIT_UNIQUE | TRAIT_OFFLOADS | inner;
    return TRAIT_UNIQUE | TRAIT_SETTLES | (inner & (TRAIT_LOOPS | TRAIT_WORKS));
}

static uint32_t find_traits(HdHostProgram *program, HdStmt *stmt)
{
    if (stmt->kind == STMT_OMP)
        return traits_of_directive(program, stmt);
    HdTraitFinder finder = {program, stmt, 0};
    ast_visit_stmt(&(HdVisitor){add_stmt, add_expr, &finder}, stmt);
    uint32_t traits = finder.traits;
    VEC_FOR_EACH(variable, &stmt->decls)
        traits |= (*variable)->storage == STORAGE_AUTOMATIC ? 0 : TRAIT_UNIQUE;
    switch (stmt->kind) {
    case STMT_FOR:
    case STMT_WHILE:
    case STMT_DO: {
        int64_t test = 1;
        if (stmt->expr && constant_integer(stmt->expr, &test) && !test)
            return traits; /* a macro's `do ... while (0)` */
        bool works = traits & TRAIT_LOOPS || !is_short_loop(stmt);
        return traits | TRAIT_LOOPS | (works ? TRAIT_WORKS : 0);
    }
    case STMT_SWITCH: return traits & ~(uint32_t)TRAIT_CASE;
    case STMT_CASE:
    case STMT_DEFAULT: return traits | TRAIT_CASE;
    case STMT_LABEL: return traits | TRAIT_LABEL;
    case STMT_ASM: return traits | TRAIT_SETTLES | TRAIT_UNIQUE;
    default: return traits;
    }
}

uint32_t traits_of_stmt(HdHostProgram *program, HdStmt *stmt)
{
    const uint32_t *known = map_get_pointer(&program->traits, stmt);
    if (known)
        return *known;
    uint32_t traits = find_traits(program, stmt);
    map_put_pointer(program->arena, &program->traits, stmt,
                    arena_copy(program->arena, &traits, sizeof traits));
    return traits;
}

uint32_t traits_of_expr(HdHostProgram *program, HdExpr *expr)
{
    HdTraitFinder finder = {program, NULL, 0};
    ast_visit_expr(&(HdVisitor){add_stmt, add_expr, &finder}, expr);
    return finder.traits;
}

static void set_traits(HdHostProgram *program, HdHostFunction *function, uint32_t traits,
                       HdFunctionList *queue)
{
    bool has_changed = (traits ^ function->traits) & PASSED_TO_CALLERS;
    function->traits = traits;
    for (uint32_t i = 0; has_changed && i < function->callers.count; i++) {
        HdHostFunction *caller = function->callers.items[i];
        if (!caller->is_queued)
            VEC_PUSH(program->arena, queue, caller);
        caller->is_queued = true;
    }
}

static void find_functions_traits(HdHostProgram *program)
{
    HdFunctionList queue = {0};
    HdHostFunction *any = program->any_pointer;
    if (any)
        any->traits = 0;
    VEC_FOR_EACH(function, &program->functions) {
        (*function)->traits = 0;
        (*function)->is_queued = true;
        VEC_PUSH(program->arena, &queue, *function);
    }
    for (uint32_t i = 0; i < queue.count; i++) {
        HdHostFunction *function = queue.items[i];
        function->is_queued = false;
        program->traits = (HdMap){0};
        set_traits(program, function, traits_of_stmt(program, function->decl->body), &queue);
        if (any && function->is_address_taken)
            set_traits(program, any, any->traits | function->traits, &queue);
    }
    program->traits = (HdMap){0};
}

/* ---- Obstacles ---- */

typedef struct {
    HdHostProgram *program;
    HdHostFunction *function;
    bool is_in_expression;
    VEC(const HdStmt *) mortals; /* declarations of variables whose end must be announced */
    VEC(const HdStmt *) jumps;   /* gotos and switches */
} HdObstacleFinder;

static bool block(HdObstacleFinder *finder, HdLoc loc, const char *obstacle)
{
    if (!finder->function->obstacle) {
        finder->function->obstacle = obstacle;
        finder->function->obstacle_loc = loc;
    }
    return false;
}

static bool can_die_held(const HdObstacleFinder *finder, const HdDecl *variable)
{
    return finder->function->traits & TRAIT_OFFLOADS && variable->storage == STORAGE_AUTOMATIC &&
           survey_may_be_held(finder->program, variable);
}

static bool check_stmt(void *context, HdStmt *stmt);

static bool check_expr(void *context, HdExpr *expr)
{
    HdObstacleFinder *finder = context;
    const HdDecl *callee = expr->kind == EXPR_CALL ? library_named_callee(expr) : NULL;
    bool offloads = finder->function->traits & TRAIT_OFFLOADS;
    if ((offloads && callee && strstr(callee->name, "alloca") && !callee->body &&
         (callee->is_implicit || callee->in_system_header)) ||
        (expr->kind == EXPR_COMPOUND_LITERAL && can_die_held(finder, expr->decl)))
        return block(finder, expr->loc, "this memory on its stack has no name");
    if (expr->kind == EXPR_LABEL_ADDRESS)
        return block(finder, expr->loc, "it takes the address of a label");
    if (expr->span.begin < finder->function->decl->body->span.begin && expr->span.end &&
        (callee || access_needs_guard(finder->program, access_of(expr))))
        return block(finder, expr->loc, "a parameter's type depends on memory or on a call");
    if (expr->kind != EXPR_STATEMENT || finder->is_in_expression)
        return true;
    finder->is_in_expression = true;
    ast_visit_stmt(&(HdVisitor){check_stmt, check_expr, finder}, expr->body);
    finder->is_in_expression = false;
    return false;
}

static bool check_directive(HdObstacleFinder *finder, const HdStmt *stmt)
{
    const HdOmpDirective *directive = stmt->directive;
    if (finder->is_in_expression)
        return block(finder, stmt->loc, "this directive is inside an expression");
    if (directive->leaves & OMP_HOST_ONLY && !stmt->body)
        return block(finder, stmt->loc, "this directive is not understood");
    return directive->leaves == OMP_TARGET_DATA;
}

static bool check_stmt(void *context, HdStmt *stmt)
{
    HdObstacleFinder *finder = context;
    HdArena *arena = finder->program->arena;
    if (stmt->kind == STMT_OMP)
        return check_directive(finder, stmt);
    if (stmt->kind == STMT_ASM && (finder->is_in_expression || finder->function->decl->has_goto))
        return block(finder, stmt->loc, "this 'asm' is inside an expression, or may jump");
    if (stmt->kind == STMT_GOTO || stmt->kind == STMT_SWITCH)
        VEC_PUSH(arena, &finder->jumps, stmt);
    VEC_FOR_EACH(it, &stmt->decls) {
        if (ast_attribute(*it, "cleanup"))
            return block(finder, (*it)->loc, "this variable has a cleanup function");
        if (!can_die_held(finder, *it))
            continue;
        if (finder->is_in_expression || stmt->parent->kind != STMT_COMPOUND)
            return block(finder, (*it)->loc, "this large variable is not declared in a block");
        VEC_PUSH(arena, &finder->mortals, stmt);
    }
    return true;
}

static bool enters_scope(const HdStmt *declaration, const HdStmt *from, const HdStmt *to)
{
    HdSpan scope = {declaration->span.end, declaration->parent->span.end};
    return scope.begin <= to->span.begin && to->span.begin < scope.end &&
           !(scope.begin <= from->span.begin && from->span.begin < scope.end);
}

/* In the function's own block, the variable's name can be had again at the label. */
static void note_bypass(HdObstacleFinder *finder, const HdStmt *declaration, const HdStmt *jump)
{
    const HdStmt *body = finder->function->decl->body;
    if (jump->kind == STMT_GOTO && jump->target->parent == body && declaration->parent == body)
        map_put_pointer(finder->program->arena, &finder->function->bypassed, declaration,
                        finder->function);
    else
        block(finder, jump->loc, "this jumps into the scope of a large variable");
}

static void find_obstacle(HdHostProgram *program, HdHostFunction *function)
{
    HdObstacleFinder finder = {.program = program, .function = function};
    if (function->is_device_code_too && function->traits & TRAIT_OFFLOADS)
        block(&finder, function->decl->loc, "a region or 'declare target' names it");
    if (function->decl->is_inline_only && function->traits & TRAIT_OFFLOADS)
        block(&finder, function->decl->loc, "another definition may take its place");
    ast_visit_stmt(&(HdVisitor){check_stmt, check_expr, &finder}, function->decl->body);
    VEC_FOR_EACH(declaration, &finder.mortals) {
        VEC_FOR_EACH(it, &finder.jumps) {
            const HdStmt *jump = *it;
            if (jump->kind == STMT_GOTO && enters_scope(*declaration, jump, jump->target))
                note_bypass(&finder, *declaration, jump);
            VEC_FOR_EACH(label, &jump->stmts)
                if (enters_scope(*declaration, jump, *label))
                    note_bypass(&finder, *declaration, jump);
        }
    }
}

/* ---- Calls from code that has no guards ---- */

static bool expose_callee(void *context, HdExpr *expr)
{
    HdHostFunction *callee =
        expr->kind == EXPR_CALL ? library_callee(context, expr).function : NULL;
    if (callee)
        callee->has_unseen_callers = true;
    return true;
}

static bool expose_clauses(void *context, HdStmt *stmt)
{
    HdVisitor visitor = {expose_clauses, expose_callee, context};
    if (stmt->kind != STMT_OMP)
        return true;
    VEC_FOR_EACH(clause, &stmt->directive->clauses) {
        ast_visit_expr(&visitor, clause->expr);
        VEC_FOR_EACH(item, &clause->items)
            ast_visit_expr(&visitor, *item);
    }
    return true;
}

static bool expose_in_directives(void *context, HdStmt *stmt)
{
    if (stmt->kind != STMT_OMP)
        return true;
    expose_clauses(context, stmt);
    if (stmt->directive->leaves == OMP_TARGET_DATA)
        return true;
    ast_visit_stmt(&(HdVisitor){expose_clauses, expose_callee, context}, stmt->body);
    return false;
}

void traits_find(HdHostProgram *program)
{
    find_functions_traits(program);
    bool has_new_obstacles = false;
    VEC_FOR_EACH(it, &program->functions) {
        HdHostFunction *function = *it;
        if (!function->obstacle) {
            find_obstacle(program, function);
            has_new_obstacles |= function->obstacle != NULL;
        }
        if (function->obstacle && function->is_address_taken && program->any_pointer)
            program->any_pointer->obstacle = function->obstacle;
        VEC_FOR_EACH(external, &function->alternatives)
            (*external)->has_unseen_callers = true;
        HdVisitor all = {expose_clauses, expose_callee, program};
        HdVisitor some = {.stmt = expose_in_directives, .context = program};
        ast_visit_stmt(function->obstacle ? &all : &some, function->decl->body);
    }
    if (has_new_obstacles)
        find_functions_traits(program);
}
