/* A first look at the program: its functions and who calls them, and what happens to the addresses
 * of its variables. */
#include "host/transfer/program.h"

#include "heddle/abi.h"

#include <string.h>

typedef struct {
    HdHostProgram *program;
    HdHostFunction *function; /* NULL in an initialiser at file scope */
    uint32_t device_depth, team_depth;
    HdFunctionList pointer_callers;
    bool points_to_unseen; /* it takes the address of a function that is not seen */
    HdExprList varargs;    /* the pointers that are given to its own variadic functions */
    HdDeclList undefined;  /* the functions that are named but not seen */
    bool has_hidden_calls; /* attributes name functions */
    const HdDecl *sharer;  /* a function that the program uses to share memory */
} HdSurvey;

static HdVariableFacts *facts_of(HdHostProgram *program, const HdDecl *variable)
{
    HdVariableFacts *facts = map_get_pointer(&program->variables, variable);
    if (!facts) {
        facts = ARENA_NEW(program->arena, HdVariableFacts);
        map_put_pointer(program->arena, &program->variables, variable, facts);
    }
    return facts;
}

HdVariableFacts survey_variable(const HdHostProgram *program, const HdDecl *variable)
{
    const HdVariableFacts *found = map_get_pointer(&program->variables, variable);
    HdVariableFacts facts = found ? *found : (HdVariableFacts){0};
    facts.escapes |=
        variable->linkage == LINKAGE_EXTERNAL || (variable->linkage && variable->attributes.count);
    facts.is_read |= facts.escapes || variable->is_parameter;
    return facts;
}

/* It may be a flexible member, which another file's initialiser fills. */
static bool ends_in_array(const HdType *type)
{
    return type_is_record(type) && type->tag->fields.count &&
           VEC_LAST(&type->tag->fields).type->kind == TYPE_ARRAY;
}

bool survey_has_known_size(const HdDecl *variable)
{
    const HdType *type = variable->type;
    return type_is_complete(type) && !type_is_variably_sized(type) &&
           !(variable->init && variable->init->extent > type_size(type)) &&
           (variable->is_defined || !variable->linkage || !ends_in_array(type));
}

bool survey_may_be_held(const HdHostProgram *program, const HdDecl *variable)
{
    HdVariableFacts facts = survey_variable(program, variable);
    return (facts.escapes || facts.is_mapped) &&
           (!survey_has_known_size(variable) || type_size(variable->type) >= __HEDDLE_LEAST_HELD);
}

bool survey_is_tracked(const HdHostProgram *program, const HdDecl *variable)
{
    return !survey_variable(program, variable).escapes && !survey_may_be_held(program, variable);
}

/* ---- Expressions ---- */

static bool survey_expr(void *context, HdExpr *expr);
static bool survey_stmt(void *context, HdStmt *stmt);

static void visit(HdSurvey *s, HdExpr *expr)
{
    ast_visit_expr(&(HdVisitor){survey_stmt, survey_expr, s}, expr);
}

/* The pointer variable whose value this is, or NULL. */
static HdDecl *loaded_pointer(HdExpr *expr)
{
    while (expr->kind == EXPR_CAST && expr->cast == CAST_VALUE)
        expr = expr->left;
    bool is_load = expr->kind == EXPR_CAST && expr->cast == CAST_LOAD;
    return is_load && expr->left->kind == EXPR_DECL && expr->type->kind == TYPE_POINTER
               ? expr->left->decl
               : NULL;
}

/* An lvalue, or the way to one, whose address goes nowhere. */
static void visit_place(HdSurvey *s, HdExpr *place, bool is_read)
{
    while (!place->vla_lengths.count &&
           (place->kind == EXPR_MEMBER || place->kind == EXPR_INDEX || place->kind == EXPR_DEREF ||
            place->kind == EXPR_SECTION || place->kind == EXPR_ADDRESS ||
            (place->kind == EXPR_CAST && place->cast != CAST_LOAD &&
             !type_is_integer(place->left->type) && place->type->kind == TYPE_POINTER))) {
        visit(s, place->right);
        if (place->kind == EXPR_SECTION)
            visit(s, place->length);
        place = place->left;
    }
    HdDecl *variable = place->kind == EXPR_DECL ? place->decl : loaded_pointer(place);
    if (variable && variable->kind == DECL_VARIABLE)
        facts_of(s->program, variable)->is_read |= is_read && !s->device_depth;
    else if (place->kind == EXPR_COMPOUND_LITERAL && !place->vla_lengths.count)
        VEC_FOR_EACH(item, &place->decl->init->items)
            visit(s, item->value);
    else
        visit(s, place);
}

/* Unless a pointer's memory is fresh, it has other names, by which it may be read. */
static void note_value(HdSurvey *s, const HdDecl *variable, HdExpr *value)
{
    if (variable->type->kind == TYPE_POINTER)
        VEC_PUSH(s->program->arena, &facts_of(s->program, variable)->values, value);
    while (value->kind == EXPR_CAST && value->cast == CAST_VALUE)
        value = value->left;
    const HdDecl *callee = value->kind == EXPR_CALL ? library_named_callee(value) : NULL;
    if (variable->type->kind == TYPE_POINTER && !(callee && ast_attribute(callee, "malloc")))
        facts_of(s->program, variable)->is_read = true;
}

static HdCallee note_function(HdSurvey *s, HdDecl *function, const HdExpr *call)
{
    HdCallee callee = library_resolve(s->program, function);
    bool is_guard = text_starts_with(function->name, "__heddle_");
    if (!callee.function && !s->device_depth && !is_guard)
        VEC_PUSH(s->program->arena, &s->undefined, function);
    if (!callee.function && library_shares_memory(function, call))
        s->sharer = function;
    return callee;
}

static void note_call(HdSurvey *s, HdHostFunction *callee, const HdExpr *call)
{
    HdArena *arena = s->program->arena;
    callee->may_run_in_team |= s->team_depth > 0;
    if (s->function) {
        VEC_PUSH(arena, &callee->callers, s->function);
        VEC_PUSH(arena, &s->function->callees, callee);
    }
    for (uint32_t i = 0; i < call->args.count; i++) {
        if (i < callee->decl->params.count)
            note_value(s, callee->decl->params.items[i], call->args.items[i]);
        else if (call->args.items[i]->type->kind == TYPE_POINTER)
            VEC_PUSH(arena, &s->varargs, call->args.items[i]);
    }
    VEC_FOR_EACH(alternative, &callee->alternatives)
        note_call(s, *alternative, call);
}

/* A library function keeps no pointer, but may return one. */
static void visit_call(HdSurvey *s, HdExpr *call, bool is_discarded)
{
    HdCallee callee = note_function(s, library_named_callee(call), call);
    if (callee.function)
        note_call(s, callee.function, call);
    bool keeps_nothing = callee.signature && callee.kind != CALL_TARGET_MEMCPY &&
                         !strstr(callee.signature, "s*") &&
                         (is_discarded || call->type->kind != TYPE_POINTER);
    for (uint32_t i = 0; i < call->args.count; i++) {
        HdExpr *argument = call->args.items[i];
        const HdDecl *pointee = access_pointee(argument);
        int access = library_use(callee, call, i).access;
        /* Code that evaluates a variable ahead of time must know of all writes to it. */
        bool is_value = pointee && pointee->type->kind != TYPE_ARRAY;
        if (keeps_nothing && argument->type->kind == TYPE_POINTER && !is_value)
            visit_place(s, argument, access != __HEDDLE_OVERWRITE);
        else
            visit(s, argument);
    }
}

static void note_name(HdSurvey *s, HdDecl *decl)
{
    if (decl->kind == DECL_VARIABLE) {
        facts_of(s->program, decl)->escapes = true;
        return;
    }
    HdHostFunction *function = note_function(s, decl, NULL).function;
    s->points_to_unseen |= !function;
    if (!function)
        return;
    function->has_unseen_callers = function->is_address_taken = true;
    VEC_FOR_EACH(it, &function->alternatives)
        (*it)->has_unseen_callers = (*it)->is_address_taken = true;
}

static bool survey_expr(void *context, HdExpr *expr)
{
    HdSurvey *s = context;
    HdAccess access = access_of(expr);
    if (expr->kind == EXPR_CAST && expr->type->kind == TYPE_BOOL && loaded_pointer(expr->left))
        return false;
    if (access.object) {
        if (expr->kind == EXPR_ASSIGN && expr->left->kind == EXPR_DECL)
            note_value(s, expr->left->decl, expr->right);
        if (access.kind != __HEDDLE_READ && access.variable && expr->left->kind != EXPR_DECL)
            facts_of(s->program, access.variable)->is_punned = true;
        visit_place(s, expr->left, expr->kind != EXPR_ASSIGN);
        visit(s, expr->right);
    } else if (expr->kind == EXPR_CALL && library_named_callee(expr)) {
        visit_call(s, expr, false);
    } else if (expr->kind == EXPR_SIZEOF_VLA && expr->left) {
        visit_place(s, expr->left, false);
    } else {
        if (expr->kind == EXPR_DECL || expr->kind == EXPR_COMPOUND_LITERAL)
            note_name(s, expr->decl);
        if (expr->kind == EXPR_CALL && s->function)
            VEC_PUSH(s->program->arena, &s->pointer_callers, s->function);
        return true;
    }
    return false;
}

/* ---- Statements ---- */

static void note_local(HdSurvey *s, const HdDecl *variable)
{
    if (variable->name && s->function)
        map_put_string(s->program->arena, &s->function->local_names, variable->name, s);
    s->has_hidden_calls |= ast_attribute(variable, "cleanup") != NULL;
    if (variable->init && variable->init->items.count == 1)
        note_value(s, variable, variable->init->items.items[0].value);
}

static void visit_directive(HdSurvey *s, HdStmt *stmt)
{
    const HdOmpDirective *directive = stmt->directive;
    VEC_FOR_EACH(clause, &directive->clauses) {
        visit(s, clause->expr);
        VEC_FOR_EACH(iterator, &clause->iterators) {
            visit(s, iterator->begin);
            visit(s, iterator->end);
            visit(s, iterator->step);
        }
        VEC_FOR_EACH(item, &clause->items)
            visit_place(s, *item, false);
    }
    VEC_FOR_EACH(map, &directive->offload.maps) {
        HdOmpPath path = openmp_path(map->item);
        facts_of(s->program, path.variable)->is_mapped |= !map->is_lookup && !path.pointer;
    }
    bool is_device = directive->leaves & OMP_TARGET;
    bool may_be_team = directive->leaves != OMP_TARGET_DATA;
    s->program->has_host_tasks |= directive->leaves & (OMP_TASK | OMP_TASKLOOP) && !s->device_depth;
    s->device_depth += is_device;
    s->team_depth += may_be_team;
    ast_visit_stmt(&(HdVisitor){survey_stmt, survey_expr, s}, stmt->body);
    s->device_depth -= is_device;
    s->team_depth -= may_be_team;
}

/* A statement expression may have the value of one of its statements. */
static bool is_discarded_call(const HdSurvey *s, const HdStmt *stmt)
{
    return stmt->kind == STMT_EXPR && stmt->expr->kind == EXPR_CALL &&
           library_named_callee(stmt->expr) &&
           (stmt->parent->parent || stmt->parent == s->function->decl->body);
}

static bool survey_stmt(void *context, HdStmt *stmt)
{
    HdSurvey *s = context;
    VEC_FOR_EACH(variable, &stmt->decls)
        note_local(s, *variable);
    if (stmt->kind == STMT_OMP)
        visit_directive(s, stmt);
    else if (is_discarded_call(s, stmt))
        visit_call(s, stmt->expr, true);
    else
        return true;
    return false;
}

/* ---- Units ---- */

static bool has_any_attribute(const HdDecl *decl, const char *const *names)
{
    for (; *names; names++)
        if (ast_attribute(decl, *names))
            return true;
    return false;
}

static const char REPLACEABLE[] = "another definition may take its place";

static void add_function(HdHostProgram *program, HdHostUnit *host, HdDecl *decl)
{
    static const char *const replaceable[] = {"weak", "naked", "target_clones", NULL};
    HdHostFunction *function = ARENA_NEW(program->arena, HdHostFunction);
    *function = (HdHostFunction){.decl = decl, .host = host, .obstacle_loc = decl->loc};
    if (has_any_attribute(decl, replaceable))
        function->obstacle = REPLACEABLE;
    if (host->unit->has_nested_functions)
        function->obstacle = "its file has a nested function";
    VEC_PUSH(program->arena, &program->functions, function);
    map_put_pointer(program->arena, &program->by_decl, decl, function);
    if (decl->linkage != LINKAGE_EXTERNAL || decl->is_inline_only)
        return;
    /* A call to a weak definition may reach the other one. */
    HdHostFunction *rival = map_get_string(&program->by_symbol, decl->symbol);
    if (rival)
        rival->has_unseen_callers = function->has_unseen_callers = true;
    map_put_string(program->arena, &program->by_symbol, decl->symbol, function);
}

static bool have_same_body(const HdHostFunction *a, const HdHostFunction *b)
{
    HdSpan x = a->decl->body->span, y = b->decl->body->span;
    return x.end - x.begin == y.end - y.begin &&
           !memcmp(a->host->unit->text.data + x.begin, b->host->unit->text.data + y.begin,
                   x.end - x.begin);
}

/* A call may use an inline definition or the external one (C17 6.7.4p7). */
static void pair_inline(HdHostProgram *program, HdHostFunction *function, bool is_whole)
{
    HdHostFunction *external = map_get_string(&program->by_symbol, function->decl->symbol);
    bool is_alike = external ? !external->obstacle && have_same_body(function, external) : is_whole;
    if (!is_alike || function->decl->in_system_header)
        function->obstacle = REPLACEABLE;
    if (external)
        VEC_PUSH(program->arena, &function->alternatives, external);
}

static void visit_declaration(HdSurvey *s, HdDecl *decl)
{
    static const char *const naming[] = {"alias", "ifunc", "weakref", NULL};
    static const char *const unasked[] = {"constructor", "destructor", "used", "section", NULL};
    s->has_hidden_calls |= has_any_attribute(decl, naming);
    s->function = map_get_pointer(&s->program->by_decl, decl);
    if (s->function) {
        s->function->has_unseen_callers |= has_any_attribute(decl, unasked);
        VEC_FOR_EACH(parameter, &decl->params)
            note_local(s, *parameter);
        ast_visit_stmt(&(HdVisitor){survey_stmt, survey_expr, s}, decl->body);
    } else if (decl->init && !decl->function) {
        note_local(s, decl);
        VEC_FOR_EACH(item, &decl->init->items)
            visit(s, item->value);
    }
}

static bool mark_device_code(void *context, HdExpr *expr)
{
    HdHostFunction *function = expr->kind == EXPR_DECL && expr->decl->kind == DECL_FUNCTION
                                   ? library_resolve(context, expr->decl).function
                                   : NULL;
    if (function && !function->is_device_code_too) {
        function->is_device_code_too = true;
        ast_visit_stmt(&(HdVisitor){.expr = mark_device_code, .context = context},
                       function->decl->body);
    }
    return true;
}

static void find_device_code(HdHostProgram *program, const HdHostUnit *host)
{
    HdVisitor visitor = {.expr = mark_device_code, .context = program};
    VEC_FOR_EACH(directive, &host->unit->directives)
        if ((*directive)->leaves & OMP_TARGET)
            ast_visit_stmt(&visitor, (*directive)->stmt->body);
    VEC_FOR_EACH(it, &host->unit->decls) {
        HdDecl *decl = *it;
        if (decl->on_device == ON_DEVICE_UNDECLARED)
            continue;
        mark_device_code(program, &(HdExpr){.kind = EXPR_DECL, .decl = decl});
        if (decl->init)
            VEC_FOR_EACH(item, &decl->init->items)
                ast_visit_expr(&visitor, item->value);
    }
}

/* The library can only call what it was given the address of. */
static bool is_silent_at_exit(const HdSurvey *s)
{
    const HdHostProgram *program = s->program;
    bool has_handlers = false;
    VEC_FOR_EACH(it, &program->functions) {
        const HdHostFunction *function = *it;
        bool is_main = strcmp(function->decl->name, "main") == 0;
        has_handlers |= ast_attribute(function->decl, "destructor") ||
                        ast_attribute(function->decl, "section") ||
                        (is_main && (function->callers.count || function->has_unseen_callers));
    }
    VEC_FOR_EACH(function, &s->undefined)
        has_handlers |= !library_is_silent_at_exit(program, *function);
    return !has_handlers;
}

/* With no library that could hand out others, a pointer leads to a function that is named here. */
static void find_pointer_targets(const HdSurvey *s)
{
    HdHostProgram *program = s->program;
    if (!program->is_silent_at_exit || s->points_to_unseen)
        return;
    HdHostFunction *any = program->any_pointer = ARENA_NEW(program->arena, HdHostFunction);
    any->has_unseen_callers = true;
    any->callers = s->pointer_callers;
    VEC_FOR_EACH(function, &program->functions) {
        if (!(*function)->is_address_taken)
            continue;
        VEC_PUSH(program->arena, &any->alternatives, *function);
        if ((*function)->obstacle)
            any->obstacle = (*function)->obstacle;
    }
}

static void spread_teams(HdHostProgram *program)
{
    HdFunctionList queue = {0};
    VEC_FOR_EACH(function, &program->functions)
        if ((*function)->may_run_in_team)
            VEC_PUSH(program->arena, &queue, *function);
    for (uint32_t i = 0; i < queue.count; i++) {
        VEC_FOR_EACH(callee, &queue.items[i]->callees) {
            if (!(*callee)->may_run_in_team)
                VEC_PUSH(program->arena, &queue, *callee);
            (*callee)->may_run_in_team = true;
        }
    }
}

void survey_program(HdHostProgram *program, HdHostUnit *units, uint32_t count, bool is_whole)
{
    HdSurvey s = {.program = program};
    for (HdHostUnit *host = units; host < units + count; host++)
        VEC_FOR_EACH(decl, &host->unit->decls)
            if ((*decl)->kind == DECL_FUNCTION && (*decl)->body && !library_has_inline(*decl))
                add_function(program, host, *decl);
    VEC_FOR_EACH(function, &program->functions)
        if ((*function)->decl->is_inline_only)
            pair_inline(program, *function, is_whole);
    for (const HdHostUnit *host = units; host < units + count; host++) {
        VEC_FOR_EACH(decl, &host->unit->decls)
            visit_declaration(&s, *decl);
        find_device_code(program, host);
        is_whole &= !host->unit->has_nested_functions;
    }

    VEC_FOR_EACH(function, &s.undefined)
        program->has_odd_streams |= library_makes_odd_streams((*function)->name);
    VEC_FOR_EACH(pointer, &s.varargs)
        program->has_held_varargs |= access_may_reach_held(program, *pointer);
    program->is_silent_at_exit = is_whole && is_silent_at_exit(&s);
    VEC_FOR_EACH(it, &program->functions) {
        HdHostFunction *function = *it;
        const HdDecl *decl = function->decl;
        bool is_main = decl->linkage == LINKAGE_EXTERNAL && strcmp(decl->name, "main") == 0;
        function->has_unseen_callers |=
            s.has_hidden_calls || (decl->linkage == LINKAGE_EXTERNAL && !is_whole && !is_main);
        function->may_run_in_team |= function->has_unseen_callers;
        program->has_held_varargs |= function->has_unseen_callers && decl->type->is_variadic;
        function->has_unseen_callers |= is_main;
        if (s.sharer)
            function->obstacle = arena_printf(
                program->arena, "the program uses '%s', so memory may have two addresses",
                s.sharer->name);
    }
    spread_teams(program);
    find_pointer_targets(&s);
}
