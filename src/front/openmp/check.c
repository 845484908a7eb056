/* The restrictions on list items, on the nesting of regions, and on jumps. */
#include "front/openmp/internal.h"

/* ---- List items ---- */

static bool has_constant(HdExpr *expr, int64_t *value)
{
    return expr && constant_integer(expr, value);
}

static bool is_surely_partial(const HdExpr *subscript, const HdType *array)
{
    int64_t lower = 0, length = 1;
    if (has_constant(subscript->right, &lower) && lower != 0)
        return true;
    bool knows_length = subscript->kind == EXPR_INDEX || has_constant(subscript->length, &length);
    return knows_length && array->length >= 0 && length != 0 && length != array->length;
}

/* Returns what is wrong with the bounds of a section, or NULL. */
static const char *check_bounds(const HdExpr *section)
{
    const HdExpr *array = openmp_subscripted_array(section);
    int64_t lower = 0, length = 0;
    bool knows_lower = has_constant(section->right, &lower);
    bool knows_length = has_constant(section->length, &length);
    if (!section->length && (!array || !type_is_complete(array->type)))
        return "needs a length, since the size of its array is not known";
    if (knows_length && length < 0)
        return "has a negative length";
    if (array && knows_lower && lower < 0)
        return "starts before its array";
    int64_t stride = 1;
    if (has_constant(openmp_stride(section), &stride) && stride <= 0)
        return "has a stride that is not positive";
    __int128 extent = length ? (__int128)(length - 1) * stride + 1 : 0;
    /* A short last member may stand for a flexible one. */
    if (array && array->type->length >= 0 && array->kind != EXPR_MEMBER &&
        (lower > array->type->length || extent > array->type->length - lower))
        return "goes past the end of its array";
    return NULL;
}

/* What constants cannot tell, the host code checks. */
static const char *check_sections(HdExpr *item, bool may_have_gaps)
{
    const char *const has_gaps = "is not contiguous, which only 'target update' allows";
    bool inner_is_partial = false;
    const HdExpr *expr = item;
    while (expr->kind == EXPR_SECTION || expr->kind == EXPR_INDEX) {
        int64_t length;
        const char *fault = expr->kind == EXPR_SECTION ? check_bounds(expr) : NULL;
        if (fault)
            return fault;
        if (expr->kind == EXPR_SECTION && !may_have_gaps &&
            (openmp_stride(expr) ||
             (inner_is_partial && has_constant(expr->length, &length) && length > 1)))
            return has_gaps;
        const HdExpr *array = openmp_subscripted_array(expr);
        if (!array) {
            expr = expr->left;
            break;
        }
        inner_is_partial |= is_surely_partial(expr, array->type);
        expr = array;
    }
    for (; expr; expr = expr->left)
        if (expr->kind == EXPR_SECTION)
            return "goes on from a section through a member or pointer, which needs an iterator";
    return NULL;
}

static const char *check_mapped(const HdOmpClause *clause, HdExpr *item)
{
    HdOmpPath path = openmp_path(item);
    if (!path.variable || !(item->is_lvalue || item->kind == EXPR_SECTION))
        return "must be a variable, or a member, element or section reached from one";
    if (item->kind == EXPR_MEMBER && item->field->is_bit_field)
        return "is a bit-field";
    if (!type_is_complete(item->type) &&
        !(item->kind == EXPR_SECTION && item->type->kind == TYPE_VOID))
        return "has an incomplete type";
    if (path.variable->is_register && !path.pointer)
        return "is in a register variable";
    if (path.variable->on_device == ON_DEVICE_ENTER && path.variable->linkage == LINKAGE_NONE)
        return "is a local variable in 'declare target', which cannot be mapped; move it to file "
               "scope";
    if (path.variable->storage == STORAGE_THREAD && !path.pointer)
        return "is thread-local";
    return check_sections(item, clause->leaves == OMP_UPDATE);
}

static bool suits_operator(HdOmpReducer reducer, const HdType *type)
{
    if (reducer >= REDUCER_AND && reducer <= REDUCER_XOR)
        return type_is_integer(type);
    if (type->kind == TYPE_COMPLEX)
        return reducer == REDUCER_SUM || reducer == REDUCER_PRODUCT;
    return type_is_arithmetic(type);
}

static const char *check_reduced(const HdOmpClause *clause, HdExpr *item,
                                 const HdOmpDeclaredReduction *declared)
{
    const HdExpr *root = item;
    while (openmp_subscripted_array(root))
        root = openmp_subscripted_array(root);
    if (root->kind == EXPR_INDEX || root->kind == EXPR_SECTION)
        root = openmp_strip(root->left);
    if (root->kind != EXPR_DECL || root->decl->kind != DECL_VARIABLE)
        return "must be a variable, or an element or section of one";

    const HdType *element = type_innermost_element(item->type);
    if (declared && !declared->is_valid)
        return "has a 'declare reduction' with errors";
    if (!declared && clause->choice == REDUCER_DECLARED)
        return "has a type for which no such reduction is declared";
    if (!declared && !suits_operator((HdOmpReducer)clause->choice, element))
        return "has a type that does not suit the operator";
    if (element->qualifiers & QUAL_CONST)
        return "is const";
    return type_is_complete(item->type) ? check_sections(item, false) : "has an incomplete type";
}

static const char *check_variable(const HdOmpClause *clause, const HdExpr *item)
{
    if (item->kind != EXPR_DECL || item->decl->kind != DECL_VARIABLE)
        return "must be a variable";
    const HdType *type = item->type;
    switch (clause->kind) {
    case CLAUSE_ALLOCATE:
    case CLAUSE_SHARED: return NULL;
    case CLAUSE_IS_DEVICE_PTR:
    case CLAUSE_USE_DEVICE_PTR:
        return type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY ? NULL : "must be a pointer";
    case CLAUSE_LINEAR:
        if (!type_is_integer(type) && type->kind != TYPE_POINTER)
            return "must be an integer or a pointer";
        break;
    default: break;
    }
    if (clause->kind != CLAUSE_FIRSTPRIVATE &&
        type_innermost_element(type)->qualifiers & QUAL_CONST)
        return "is const";
    return type_is_complete(type) ? NULL : "has an incomplete type";
}

static const char *check_device_address(HdExpr *item)
{
    HdOmpPath path = openmp_path(item);
    if (path.is_member || (path.pointer && path.pointer->kind != EXPR_DECL) || !path.variable)
        return "must be a variable or a section of one";
    return NULL;
}

static const char *check_item(const HdOmpClause *clause, uint32_t index)
{
    HdExpr *item = clause->items.items[index];
    switch (clause->kind) {
    case CLAUSE_MAP: return check_mapped(clause, item);
    case CLAUSE_TASK_REDUCTION:
    case CLAUSE_REDUCTION: return check_reduced(clause, item, clause->declared.items[index]);
    case CLAUSE_SCAN: return NULL;
    case CLAUSE_HAS_DEVICE_ADDR: return check_device_address(item);
    case CLAUSE_USE_DEVICE_PTR:
        return clause->choice ? check_device_address(item) : check_variable(clause, item);
    default: return check_variable(clause, item);
    }
}

static bool shares_data(HdOmpClauseKind kind)
{
    return kind == CLAUSE_PRIVATE || kind == CLAUSE_FIRSTPRIVATE || kind == CLAUSE_LASTPRIVATE ||
           kind == CLAUSE_SHARED || kind == CLAUSE_LINEAR || kind == CLAUSE_REDUCTION;
}

static bool conflict(const HdOmpDirective *directive, HdOmpClauseKind a, HdOmpClauseKind b)
{
    if (a == CLAUSE_MAP)
        return b == CLAUSE_IS_DEVICE_PTR || (directive->leaves == OMP_TARGET &&
                                             (b == CLAUSE_PRIVATE || b == CLAUSE_FIRSTPRIVATE));
    bool first_and_last = (a == CLAUSE_FIRSTPRIVATE && b == CLAUSE_LASTPRIVATE) ||
                          (a == CLAUSE_LASTPRIVATE && b == CLAUSE_FIRSTPRIVATE);
    return shares_data(a) && shares_data(b) && !first_and_last;
}

/* An earlier clause whose mention of the item's variable rules this one out, or NULL. */
static const HdOmpClause *find_conflict(const HdOmpDirective *directive, const HdOmpClause *clause,
                                        HdExpr *item)
{
    const HdDecl *variable = openmp_path(item).variable;
    for (const HdOmpClause *other = directive->clauses.items; other <= clause; other++) {
        if (!conflict(directive, other->kind, clause->kind) &&
            !conflict(directive, clause->kind, other->kind))
            continue;
        VEC_FOR_EACH(it, &other->items) {
            if (*it == item)
                return NULL;
            if (openmp_path(*it).variable == variable)
                return other;
        }
    }
    return NULL;
}

void openmp_check_clauses(HdParser *p, HdOmpDirective *directive)
{
    VEC_FOR_EACH(clause, &directive->clauses) {
        directive->runs_in_order |= clause->kind == CLAUSE_ORDERED || clause->is_scanned ||
                                    (clause->kind == CLAUSE_LASTPRIVATE && clause->choice);
        for (uint32_t i = 0; i < clause->items.count; i++) {
            HdExpr *item = clause->items.items[i];
            const char *fault = check_item(clause, i);
            const HdOmpClause *other = fault ? NULL : find_conflict(directive, clause, item);
            if (other)
                fault = arena_printf(p->arena, "is already in a '%s' clause", other->name);
            if (fault)
                openmp_complain(p, directive, item->loc, "'%.*s' in the '%s' clause %s",
                                (int)(item->span.end - item->span.begin),
                                p->unit->text.data + item->span.begin, clause->name, fault);
        }
    }
    if (directive->leaves & OMP_ANY_DATA && !openmp_clause(directive, CLAUSE_MAP) &&
        !openmp_clause(directive, CLAUSE_USE_DEVICE_PTR))
        openmp_complain(p, directive, directive->loc, "'%s' needs a %s clause", directive->name,
                        directive->leaves == OMP_UPDATE ? "'to' or 'from'" : "'map'");
}

/* ---- Nesting (OpenMP 5.2, section 17.1) ---- */

/* The nearest directive with one of the leaves, unless a new team of threads lies between. */
static const HdOmpDirective *closely_inside(const HdOmpDirective *directive, uint32_t leaves)
{
    for (const HdOmpDirective *outer = directive->parent; outer; outer = outer->parent) {
        if (outer->leaves & leaves)
            return outer;
        if (outer->leaves & (OMP_PARALLEL | OMP_TARGET))
            break;
    }
    return NULL;
}

static const char *check_place(const HdOmpDirective *directive)
{
    const HdOmpDirective *parent = directive->parent;
    uint32_t first = directive->leaves & -directive->leaves, around = parent ? parent->leaves : 0;
    if (first & OMP_ANY_OFFLOAD && directive->is_in_target)
        return "is not supported inside a target region";
    if (first == OMP_TEAMS && (around != OMP_TARGET || openmp_only_child(parent) != directive))
        return "must be the only statement of a 'target' construct";
    bool needs_teams = first == OMP_DISTRIBUTE ||
                       (first == OMP_LOOP && openmp_loop_binding(directive) == OMP_TEAMS);
    if (needs_teams && parent && (around & ~(uint32_t)OMP_TARGET) != OMP_TEAMS)
        return "must be directly inside 'teams'";
    if (first == OMP_SECTION &&
        !(around & OMP_SECTIONS && directive->stmt->parent == parent->stmt->body))
        return "must be directly inside 'sections'";
    if (first == OMP_ORDERED && openmp_clause(directive, CLAUSE_SIMD) && !(around & OMP_SIMD))
        return "with 'simd' is only supported in device code directly inside the loop";
    if (first == OMP_SCAN && !(parent && parent->scan == directive))
        return "must be the one such directive in the body of a loop with an 'inscan' reduction";
    if (first == OMP_SCAN && !openmp_clause(directive, CLAUSE_SCAN))
        return "needs an 'inclusive' or 'exclusive' clause";
    if (directive->leaves & OMP_SECTIONS && directive->stmt->body->kind != STMT_COMPOUND)
        return "must be followed by a compound statement";
    return NULL;
}

void openmp_check_nesting(HdParser *p, HdOmpDirective *directive)
{
    const uint32_t need_whole_team = OMP_FOR | OMP_SECTIONS | OMP_SINGLE | OMP_SCOPE | OMP_BARRIER;
    const uint32_t split_the_team = OMP_FOR | OMP_SECTIONS | OMP_SINGLE | OMP_MASKED | OMP_SIMD |
                                    OMP_CRITICAL | OMP_TASK | OMP_TASKLOOP;
    const char *fault = check_place(directive);
    bool binds_outside = directive->leaves & need_whole_team && !(directive->leaves & OMP_PARALLEL);
    const HdOmpDirective *outer = binds_outside ? closely_inside(directive, split_the_team) : NULL;
    if (outer)
        fault = arena_printf(p->arena, "cannot be closely nested inside '%s'", outer->name);
    if (fault)
        openmp_complain(p, directive, directive->loc, "'#pragma omp %s' %s", directive->name,
                        fault);
}

/* ---- Jumps ---- */

typedef struct {
    HdArena *arena;
    HdOmpDirective *directive; /* the innermost one around the statement being visited */
    HdMap directives;          /* the same, by statement */
    HdStmtList jumps;
} JumpFinder;

static bool find_jumps(void *context, HdStmt *stmt)
{
    JumpFinder *finder = context;
    HdOmpDirective *around = finder->directive;
    if (around)
        map_put_pointer(finder->arena, &finder->directives, stmt, around);
    switch (stmt->kind) {
    case STMT_GOTO:
    case STMT_BREAK:
    case STMT_CONTINUE:
    case STMT_RETURN:
    case STMT_SWITCH: VEC_PUSH(finder->arena, &finder->jumps, stmt); return true;
    case STMT_OMP:
        if (!stmt->body)
            return false;
        finder->directive = stmt->directive;
        ast_visit_stmt(&(HdVisitor){.stmt = find_jumps, .context = finder}, stmt->body);
        finder->directive = around;
        return false;
    default: return true;
    }
}

static bool encloses(const HdOmpDirective *outer, const HdOmpDirective *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner == outer;
}

static void check_jump(HdParser *p, const JumpFinder *finder, const HdStmt *from, const HdStmt *to)
{
    HdOmpDirective *source = map_get_pointer(&finder->directives, from);
    HdOmpDirective *target = to ? map_get_pointer(&finder->directives, to) : NULL;
    for (HdOmpDirective *left = source; !encloses(left, target); left = left->parent)
        openmp_complain(p, left, from->loc, "cannot jump out of '#pragma omp %s'", left->name);
    for (HdOmpDirective *entered = target; !encloses(entered, source); entered = entered->parent)
        openmp_complain(p, entered, from->loc, "cannot jump into '#pragma omp %s'", entered->name);
    if (from->kind != STMT_BREAK || !source || source != target)
        return;
    VEC_FOR_EACH(loop, &source->nest.loops) {
        if (loop->stmt == to)
            openmp_complain(p, source, from->loc, "cannot break out of the loop of '%s'",
                            source->name);
    }
}

void openmp_check_jumps(HdParser *p, HdDecl *function)
{
    JumpFinder finder = {.arena = p->arena};
    ast_visit_stmt(&(HdVisitor){.stmt = find_jumps, .context = &finder}, function->body);
    VEC_FOR_EACH(it, &finder.jumps) {
        const HdStmt *jump = *it;
        if (jump->kind != STMT_SWITCH)
            check_jump(p, &finder, jump, jump->kind == STMT_RETURN ? NULL : jump->target);
        else
            VEC_FOR_EACH(label, &jump->stmts)
                check_jump(p, &finder, jump, *label);
    }
}
