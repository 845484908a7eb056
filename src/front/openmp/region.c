/* What crosses from the host to the device at an offload construct (OpenMP 5.2, section 5.8). */
#include "front/openmp/internal.h"

#include "heddle/abi.h"

enum { TOFROM = __HEDDLE_TO | __HEDDLE_FROM };

static void add_capture(HdParser *p, HdOmpDirective *directive, HdDecl *variable, HdOmpPassing how)
{
    HdOmpCapture capture = {.variable = variable, .passing = how};
    VEC_PUSH(p->arena, &directive->offload.captures, capture);
}

/* ---- Clauses ---- */

/* The host evaluates the clauses that choose a device or size a launch. */
static void make_host_values(HdParser *p, HdOmpDirective *directive)
{
    VEC_FOR_EACH(clause, &directive->clauses) {
        if (clause->kind != CLAUSE_IF && clause->kind != CLAUSE_DEVICE &&
            clause->kind != CLAUSE_NUM_TEAMS && clause->kind != CLAUSE_THREAD_LIMIT &&
            clause->kind != CLAUSE_NUM_THREADS)
            continue;
        const char *name =
            arena_printf(p->arena, "__heddle_%s_%u", clause->name, p->openmp->host_value_count++);
        clause->host_value = openmp_new_variable(p->arena, name, type_basic(TYPE_INT), clause->loc);

        int64_t constant;
        bool kernel_reads_it =
            clause->leaves & ~(uint32_t)OMP_ANY_OFFLOAD || clause->kind == CLAUSE_THREAD_LIMIT;
        if (kernel_reads_it && !constant_integer(clause->expr, &constant))
            add_capture(p, directive, clause->host_value, PASS_VALUE);
    }
}

/* What the other leaves of a combined construct write back is mapped, unless a clause does that. */
static void map_results(HdParser *p, HdOmpDirective *directive)
{
    VEC_FOR_EACH(clause, &directive->clauses) {
        if (clause->kind == CLAUSE_TASK_REDUCTION)
            VEC_FOR_EACH(item, &clause->items)
                openmp_add_map(p, directive, *item, TOFROM | __HEDDLE_ALWAYS);
        if (clause->kind != CLAUSE_REDUCTION && clause->kind != CLAUSE_LASTPRIVATE &&
            clause->kind != CLAUSE_LINEAR)
            continue;
        VEC_FOR_EACH(item, &clause->items) {
            const HdDecl *variable = openmp_path(*item).variable;
            if (!openmp_clause_naming(directive, CLAUSE_MAP, variable) &&
                !openmp_clause_naming(directive, CLAUSE_IS_DEVICE_PTR, variable) &&
                !openmp_clause_naming(directive, CLAUSE_HAS_DEVICE_ADDR, variable))
                openmp_add_map(p, directive, *item, TOFROM);
        }
    }
}

/* ---- Variables ---- */

static bool is_small_scalar(const HdType *type)
{
    return type_is_scalar(type) && type->kind != TYPE_COMPLEX && type_size(type) <= 8;
}

static HdOmpCategory category_of(const HdType *type)
{
    if (type->kind == TYPE_POINTER)
        return CATEGORY_POINTER;
    return type_is_scalar(type) ? CATEGORY_SCALAR : CATEGORY_AGGREGATE;
}

static const HdOmpClause *find_defaultmap(const HdOmpDirective *directive, const HdType *type)
{
    VEC_FOR_EACH(clause, &directive->clauses) {
        if (clause->kind == CLAUSE_DEFAULTMAP && clause->categories & category_of(type) &&
            clause->choice != DEFAULT_USUAL)
            return clause;
    }
    return NULL;
}

/* The first item that lies within the variable, or directly behind it; or NULL. */
static HdOmpMap *find_map(const HdOmpDirective *directive, const HdDecl *variable, bool behind)
{
    VEC_FOR_EACH(map, &directive->offload.maps) {
        HdOmpPath path = openmp_path(map->item);
        if (path.variable == variable &&
            (behind ? path.pointer && path.pointer->kind == EXPR_DECL : !path.pointer))
            return map;
    }
    return NULL;
}

static bool is_known_constant(const HdDecl *variable)
{
    HdConstant value;
    return variable->type->qualifiers == QUAL_CONST && type_is_arithmetic(variable->type) &&
           variable->init && variable->init->items.count == 1 && !ast_attribute(variable, "weak") &&
           constant_evaluate(variable->init->items.items[0].value, &value) &&
           value.kind != CONSTANT_ADDRESS;
}

static void capture_copy(HdParser *p, HdOmpDirective *directive, HdDecl *variable)
{
    if (!p->unit->arch.is_constant && is_known_constant(variable))
        VEC_PUSH(p->arena, &directive->offload.constants, variable);
    else
        add_capture(p, directive, variable,
                    is_small_scalar(variable->type) ? PASS_VALUE : PASS_COPY);
}

static void capture_mapped(HdParser *p, HdOmpDirective *directive, HdDecl *variable, uint32_t flags)
{
    HdExpr *item = openmp_reference(p->arena, variable, directive->loc);
    openmp_add_map(p, directive, item, flags | __HEDDLE_IMPLICIT);
    add_capture(p, directive, variable, PASS_MAPPED);
}

/* For a variable of which no clause maps a part. */
static void capture_implicitly(HdParser *p, HdOmpDirective *directive, HdDecl *variable)
{
    const HdType *type = variable->type;
    bool is_named = openmp_clause_naming(directive, CLAUSE_MAP, variable) != NULL;
    const HdOmpClause *rule = is_named ? NULL : find_defaultmap(directive, type);
    if (rule && rule->choice == DEFAULT_NONE &&
        !openmp_clause_naming(directive, CLAUSE_SHARED, variable))
        openmp_complain(p, directive, rule->loc,
                        "'%s' needs a data-sharing or map clause, because of 'defaultmap(none)'",
                        variable->name);
    else if (rule && rule->choice == DEFAULT_MAPPED)
        capture_mapped(p, directive, variable, rule->map_flags);
    else if ((variable->on_device == ON_DEVICE_LINK &&
              !openmp_is_private_around(directive, variable)) ||
             (category_of(type) == CATEGORY_AGGREGATE &&
              !(rule && rule->choice == DEFAULT_FIRSTPRIVATE)))
        capture_mapped(p, directive, variable, TOFROM);
    else if (type->kind == TYPE_POINTER && !(rule && rule->choice == DEFAULT_FIRSTPRIVATE))
        add_capture(p, directive, variable, PASS_POINTER);
    else
        capture_copy(p, directive, variable);
}

static bool is_firstprivate(const HdOmpDirective *directive, const HdDecl *variable)
{
    const HdOmpClause *clause = openmp_clause_naming(directive, CLAUSE_FIRSTPRIVATE, variable);
    return clause && clause->leaves & OMP_TARGET;
}

static bool has_own_device_address(const HdOmpClause *clause, const HdDecl *variable)
{
    VEC_FOR_EACH(item, &clause->items)
        if (openmp_path(*item).variable == variable)
            return openmp_names_own_address(clause, *item);
    return false;
}

static void capture_variable(HdParser *p, HdOmpDirective *directive, HdDecl *variable)
{
    const HdOmpClause *on_device = openmp_clause_naming(directive, CLAUSE_IS_DEVICE_PTR, variable);
    if (!on_device)
        on_device = openmp_clause_naming(directive, CLAUSE_HAS_DEVICE_ADDR, variable);
    bool is_mapped = find_map(directive, variable, false) != NULL;
    bool points_to_mapped = find_map(directive, variable, true) != NULL;

    if (on_device)
        add_capture(p, directive, variable,
                    has_own_device_address(on_device, variable) ? PASS_DEVICE_ADDRESS : PASS_VALUE);
    else if (!is_mapped && !points_to_mapped && is_firstprivate(directive, variable))
        capture_copy(p, directive, variable);
    else if (variable->on_device == ON_DEVICE_ENTER &&
             !openmp_is_private_around(directive, variable))
        return; /* the kernel uses the device's own */
    else if (is_mapped)
        add_capture(p, directive, variable, PASS_MAPPED);
    else if (points_to_mapped && variable->on_device != ON_DEVICE_LINK)
        add_capture(p, directive, variable, PASS_POINTER);
    else if (variable->storage == STORAGE_THREAD)
        openmp_complain(p, directive, directive->loc,
                        "the thread-local variable '%s' cannot be used in a target region",
                        variable->name);
    else if (!type_is_complete(variable->type))
        openmp_complain(p, directive, directive->loc,
                        "'%s' has an incomplete type, so it needs a section in a map clause",
                        variable->name);
    else
        capture_implicitly(p, directive, variable);
}

/* ---- Lengths of variable-length arrays ---- */

typedef struct {
    HdParser *p;
    HdOmpDirective *directive;
    VEC(HdOmpCapture) lengths;
} LengthFinder;

static HdOmpCapture *length_capture(LengthFinder *finder, HdDecl *length)
{
    VEC_FOR_EACH(capture, &finder->lengths) {
        if (capture->variable == length)
            return capture;
    }
    VEC_PUSH(finder->p->arena, &finder->lengths, (HdOmpCapture){.variable = length});
    return &VEC_LAST(&finder->lengths);
}

/* `variable` has the type and is visible at the directive, or is NULL. It makes a better witness
 * than a typedef, which might be declared inside. */
static void find_lengths(LengthFinder *finder, const HdType *type, const char *variable)
{
    const char *witness = variable;
    for (uint32_t depth = 0; type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY; depth++) {
        if (!witness && type->typedef_name) {
            witness = type->typedef_name;
            depth = 0;
        }
        if (type->vla_length && !openmp_declares(finder->directive, type->vla_length)) {
            HdOmpCapture *capture = length_capture(finder, type->vla_length);
            if (witness && (variable || !capture->witness))
                *capture = (HdOmpCapture){type->vla_length, PASS_VALUE, witness, !variable, depth};
        }
        type = type->base;
    }
}

static bool find_lengths_in_expr(void *context, HdExpr *expr)
{
    LengthFinder *finder = context;
    bool is_outer = expr->kind == EXPR_DECL && !openmp_declares(finder->directive, expr->decl);
    find_lengths(finder, expr->type, is_outer ? expr->decl->name : NULL);
    if (expr->kind == EXPR_SIZEOF_VLA)
        find_lengths(finder, expr->operand_type, NULL);
    return true;
}

static bool find_lengths_in_stmt(void *context, HdStmt *stmt)
{
    VEC_FOR_EACH(it, &stmt->decls)
        find_lengths(context, (*it)->type, NULL);
    if (stmt->kind != STMT_OMP)
        return true;
    HdVisitor visitor = {find_lengths_in_stmt, find_lengths_in_expr, context};
    VEC_FOR_EACH(clause, &stmt->directive->clauses) {
        if (clause->expr && !clause->host_value)
            ast_visit_expr(&visitor, clause->expr);
        if (clause->kind != CLAUSE_MAP)
            VEC_FOR_EACH(item, &clause->items)
                ast_visit_expr(&visitor, *item);
    }
    return true;
}

static void capture_lengths(HdParser *p, HdOmpDirective *directive)
{
    LengthFinder finder = {.p = p, .directive = directive};
    HdVisitor visitor = {find_lengths_in_stmt, find_lengths_in_expr, &finder};
    ast_visit_stmt(&visitor, directive->stmt);
    VEC_FOR_EACH(capture, &finder.lengths) {
        if (!capture->witness)
            openmp_complain(p, directive, directive->loc,
                            "the region uses a variable-length array type from outside without "
                            "naming its variable or typedef, which is not supported");
        VEC_PUSH(p->arena, &directive->offload.captures, *capture);
    }
}

/* ---- Pointers to functions ---- */

typedef struct {
    const HdDecl *variable;
    bool found;
} AssignmentFinder;

static bool find_assignment(void *context, HdExpr *expr)
{
    AssignmentFinder *finder = context;
    finder->found |= (expr->kind == EXPR_ASSIGN || expr->kind == EXPR_ADDRESS) &&
                     openmp_path(expr->left).variable == finder->variable;
    return true;
}

/* A value from the host would lead to host code. */
static void check_function_pointer(HdParser *p, HdOmpDirective *directive,
                                   const HdOmpCapture *capture)
{
    const HdType *type = capture->variable->type;
    if (capture->passing != PASS_POINTER || type->base->kind != TYPE_FUNCTION)
        return;
    AssignmentFinder finder = {capture->variable, false};
    ast_visit_stmt(&(HdVisitor){.expr = find_assignment, .context = &finder}, directive->stmt);
    if (!finder.found)
        openmp_complain(p, directive, directive->loc,
                        "'%s' points to a host function, which a target region cannot call; take "
                        "the function's address on the device",
                        capture->variable->name);
}

/* ---- Constructs ---- */

/* Tells each item which parameter it gives an address to. */
static void connect_arguments(HdParser *p, HdOmpDirective *directive)
{
    HdOmpOffload *offload = &directive->offload;
    for (uint32_t i = 0; i < offload->captures.count; i++) {
        const HdOmpCapture *capture = &offload->captures.items[i];
        if (capture->passing != PASS_MAPPED && capture->passing != PASS_POINTER)
            continue;
        check_function_pointer(p, directive, capture);
        HdOmpMap *map = find_map(directive, capture->variable, capture->passing == PASS_POINTER);
        if (!map || openmp_is_iterated(map)) {
            HdExpr *item = openmp_reference(p->arena, capture->variable, directive->loc);
            HdOmpMap lookup = {.item = item, .flags = __HEDDLE_IMPLICIT, .is_lookup = true};
            VEC_PUSH(p->arena, &offload->maps, lookup);
            map = &VEC_LAST(&offload->maps);
        }
        map->argument = (int)i;
    }
}

static bool find_shape(void *found, HdExpr *expr)
{
    *(bool *)found |= expr->kind == EXPR_CAST && expr->args.count;
    return true;
}

static void find_irregularity(HdOmpDirective *directive)
{
    HdOmpOffload *offload = &directive->offload;
    VEC_FOR_EACH(map, &offload->maps) {
        offload->has_list |= openmp_is_listed(map);
        ast_visit_expr(&(HdVisitor){.expr = find_shape, .context = &offload->is_irregular},
                       map->item);
    }
    offload->is_irregular |= offload->has_list || openmp_clause(directive, CLAUSE_TASK_REDUCTION);
    VEC_FOR_EACH(clause, &directive->clauses)
        VEC_FOR_EACH(item, &clause->items)
            offload->is_irregular |=
                clause->kind == CLAUSE_USE_DEVICE_PTR && openmp_names_own_address(clause, *item);
}

void openmp_analyse_target(HdParser *p, HdOmpDirective *directive)
{
    directive->offload.kernel_name =
        arena_printf(p->arena, "%s.target.%u.%u.%s", directive->function->name, directive->loc.line,
                     p->openmp->kernel_count++, p->unit->id);
    make_host_values(p, directive);
    openmp_add_named_maps(p, directive);
    map_results(p, directive);
    HdDeclList needed = openmp_needed_variables(p->arena, directive);
    VEC_FOR_EACH(it, &needed)
        capture_variable(p, directive, *it);
    capture_lengths(p, directive);
    openmp_choose_mappers(p, directive);
    openmp_map_pointer_chains(p, directive);
    openmp_group_maps(directive);
    connect_arguments(p, directive);
    find_irregularity(directive);
}

void openmp_analyse_data(HdParser *p, HdOmpDirective *directive)
{
    make_host_values(p, directive);
    openmp_add_named_maps(p, directive);
    openmp_choose_mappers(p, directive);
    if (directive->leaves != OMP_UPDATE)
        openmp_group_maps(directive);
    find_irregularity(directive);
}
