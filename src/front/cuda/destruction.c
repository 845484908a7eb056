/* Destructors, and the places where they are called. Those are added to a finished body, in which
 * each temporary that is left is really made, and each jump has its target. */
#include "front/cuda/cxx.h"

/* ---- Destroying ---- */

bool cxx_needs_destruction(const HdType *type)
{
    const HdClass *class = cxx_class(type_innermost_element(type));
    return class && class->destructor;
}

HdExpr *cxx_destroy_elements(HdCxx *x, HdExpr *first, HdExpr *length)
{
    HdLoc loc = first->loc;
    HdCountedLoop loop = cxx_start_loop(x, 0, loc);
    HdExpr *index = check_binary(&x->p, loc, OPERATOR_ADD, length,
                                 check_unary(&x->p, loc, OPERATOR_COMPLEMENT, loop.index));
    return cxx_finish_loop(x, loop, length, cxx_destroy(x, check_index(&x->p, loc, first, index)));
}

/* Bases too, last to first. A union does not know which member it has. */
static HdExpr *destroy_members(HdCxx *x, HdExpr *object)
{
    HdExprList effects = {0};
    for (uint32_t i = object->type->tag->fields.count; object->type->kind != TYPE_UNION && i--;) {
        const HdField *field = &object->type->tag->fields.items[i];
        if (cxx_needs_destruction(field->type))
            VEC_PUSH(x->arena, &effects,
                     cxx_destroy(x, cxx_part(x, object, field->offset, field->type)));
    }
    return cxx_effects(x, effects, object->loc);
}

HdExpr *cxx_destroy(HdCxx *x, HdExpr *object)
{
    if (!cxx_needs_destruction(object->type))
        return cxx_effects(x, (HdExprList){0}, object->loc);
    if (object->type->kind == TYPE_ARRAY)
        return cxx_destroy_elements(
            x, object,
            cxx_integer(x, type_basic(TYPE_LONG), (uint64_t)object->type->length, object->loc));
    HdClass *class = cxx_class(object->type);
    object = cxx_part(x, object, 0, class->type); /* even a const one */
    HdChoice choice = cxx_choose(
        x, &(HdCall){cxx_own_functions(x, class, x->source->destructor), .object = object});
    if (!choice.function ||
        cxx_use_function(x, choice.function, object->loc)->sketch->flags & SAYS_DEFAULT)
        return destroy_members(x, object);
    return cxx_call_chosen(x, choice, object, (HdExprList){0}, object->loc);
}

/* ---- Lifetimes ---- */

/* The objects that exist at some point, from the newest. */
typedef struct HdLiving {
    HdExpr *object;
    bool has_only_members; /* it is the object of the destructor that is running */
    const struct HdLiving *older;
} HdLiving;

/* A statement before the jump is kept for its destructors, until all labels have been seen. */
typedef struct {
    HdStmt *before;
    const HdStmt *target;
    const HdLiving *living;
} HdJump;

typedef struct {
    HdCxx *x;
    const HdLiving *living;
    HdMap at_targets; /* what is living at each loop, switch and label */
    HdMap settled;    /* the temporaries that have been seen to */
    VEC(HdJump) jumps;
} HdLifetimes;

static void end_in_statement(HdLifetimes *l, HdStmt **slot);

static void add_living(HdLifetimes *l, HdExpr *object, bool has_only_members)
{
    l->living =
        arena_copy(l->x->arena, &(HdLiving){object, has_only_members, l->living}, sizeof(HdLiving));
}

static HdExpr *destroy_living(HdCxx *x, const HdLiving *living, const HdLiving *kept, HdLoc loc)
{
    HdExprList effects = {0};
    for (; living && living != kept && cxx_has_room(x, loc); living = living->older)
        VEC_PUSH(x->arena, &effects,
                 (living->has_only_members ? destroy_members : cxx_destroy)(x, living->object));
    return cxx_effects(x, effects, loc);
}

/* ---- Temporaries ---- */

/* Each temporary has a pointer, which stays null if that part of the expression does not run. */
typedef struct {
    HdLifetimes *l;
    HdExprList before, after;
} HdFullExpression;

static void track(HdFullExpression *full, HdExpr *temporary)
{
    HdCxx *x = full->l->x;
    HdLoc loc = temporary->loc;
    HdExpr *address = cxx_address(x, arena_copy(x->arena, temporary, sizeof *temporary));
    HdExpr *null = cxx_reinterpret(x, cxx_integer(x, type_basic(TYPE_LONG), 0, loc), address->type);
    HdExpr *definition, *pointer = cxx_save(x, null, &definition);
    *temporary = *cxx_follow(x, check_assign(&x->p, loc, pointer->left, address));
    VEC_PUSH(x->arena, &full->before, definition);
    VEC_PUSH(x->arena, &full->after, cxx_when(x, pointer, cxx_destroy(x, cxx_follow(x, pointer))));
}

static bool is_unsettled(HdLifetimes *l, const HdExpr *expr)
{
    if (expr->kind != EXPR_COMPOUND_LITERAL || !cxx_needs_destruction(expr->type) ||
        map_get_pointer(&l->settled, expr->decl))
        return false;
    map_put_pointer(l->x->arena, &l->settled, expr->decl, expr->decl);
    return true;
}

/* Those that a temporary is made from come before it. */
static bool find_temporaries(void *context, HdExpr *expr)
{
    HdFullExpression *full = context;
    if (expr->kind == EXPR_STATEMENT) {
        const HdStmt *last = expr->type->kind == TYPE_VOID ? NULL : VEC_LAST(&expr->body->stmts);
        end_in_statement(full->l, &expr->body);
        if (last && last != VEC_LAST(&expr->body->stmts))
            cxx_refuse(full->l->x, expr->loc,
                       "an object with a destructor in a statement expression that has a value is");
        return false;
    }
    if (!is_unsettled(full->l, expr))
        return true;
    ast_visit_expr(&(HdVisitor){.expr = find_temporaries, .context = full}, expr);
    track(full, expr);
    return false;
}

static HdExpr *newest_first(HdCxx *x, HdExprList effects, HdLoc loc)
{
    HdExprList reversed = {0};
    while (effects.count)
        VEC_PUSH(x->arena, &reversed, effects.items[--effects.count]);
    return cxx_effects(x, reversed, loc);
}

/* The expression, whose value is kept while the effect happens. */
static HdExpr *followed_by(HdCxx *x, HdExpr *expr, HdExpr *effect)
{
    if (!expr || expr->type->kind == TYPE_VOID || expr->is_lvalue)
        return cxx_sequence(x, expr, effect);
    HdExpr *definition, *value = cxx_save(x, expr, &definition);
    return cxx_sequence(x, definition, cxx_sequence(x, effect, value));
}

static HdExpr *end_in_expression(HdLifetimes *l, HdExpr *expr)
{
    HdCxx *x = l->x;
    HdFullExpression full = {.l = l};
    ast_visit_expr(&(HdVisitor){.expr = find_temporaries, .context = &full}, expr);
    if (!full.before.count)
        return expr;
    return cxx_sequence(x, cxx_effects(x, full.before, expr->loc),
                        followed_by(x, expr, newest_first(x, full.after, expr->loc)));
}

/* ---- Variables ---- */

static void append_effect(HdCxx *x, HdStmt *block, HdExpr *effect)
{
    VEC_PUSH(x->arena, &block->stmts, cxx_statement(x, STMT_EXPR, effect, effect->loc));
}

/* The object that a reference is bound to, or to a part of. */
static HdExpr *bound_object(HdExpr *expr)
{
    for (;;) {
        if (expr->kind == EXPR_BINARY && expr->op == OPERATOR_COMMA)
            expr = expr->right;
        else if (expr->kind == EXPR_ADDRESS || expr->kind == EXPR_DEREF ||
                 expr->kind == EXPR_MEMBER || expr->kind == EXPR_INDEX ||
                 (expr->kind == EXPR_CAST && expr->cast != CAST_LOAD))
            expr = expr->left;
        else
            return expr;
    }
}

static void define_variable(HdLifetimes *l, HdStmt *block, HdDecl *variable)
{
    HdCxx *x = l->x;
    HdFullExpression full = {.l = l};
    bool is_automatic = variable->storage == STORAGE_AUTOMATIC;
    for (uint32_t i = 0; is_automatic && variable->init && i < variable->init->items.count; i++) {
        const HdInitItem *item = &variable->init->items.items[i];
        /* A temporary lives as long as a reference that is bound to it. */
        const HdExpr *bound = cxx_is_reference(item->type) ? bound_object(item->value) : NULL;
        if (bound && is_unsettled(l, bound))
            add_living(l, cxx_variable(x, bound->decl, bound->loc), false);
        ast_visit_expr(&(HdVisitor){.expr = find_temporaries, .context = &full}, item->value);
    }
    HdStmt *definition = cxx_statement(x, STMT_DECL, NULL, variable->loc);
    VEC_PUSH(x->arena, &definition->decls, variable);
    if (full.before.count)
        append_effect(x, block, cxx_effects(x, full.before, variable->loc));
    VEC_PUSH(x->arena, &block->stmts, definition);
    if (full.after.count)
        append_effect(x, block, newest_first(x, full.after, variable->loc));
    if (is_automatic && cxx_needs_destruction(variable->type))
        add_living(l, cxx_variable(x, variable, variable->loc), false);
}

/* ---- Statements ---- */

/* Puts a block of these in the place of a statement. */
static void make_block(HdCxx *x, HdStmt **slot, HdStmt *first, HdStmt *second)
{
    HdStmt *block = cxx_statement(x, STMT_COMPOUND, NULL, (*slot)->loc);
    VEC_PUSH(x->arena, &block->stmts, first);
    if (second)
        VEC_PUSH(x->arena, &block->stmts, second);
    *slot = block;
}

static void end_in_block(HdLifetimes *l, HdStmt *block)
{
    HdCxx *x = l->x;
    const HdLiving *outer = l->living;
    HdStmtList stmts = block->stmts;
    block->stmts = (HdStmtList){0};
    VEC_FOR_EACH(stmt, &stmts) {
        VEC_FOR_EACH(variable, &(*stmt)->decls)
            define_variable(l, block, *variable);
        if ((*stmt)->kind == STMT_DECL)
            continue;
        end_in_statement(l, stmt);
        VEC_PUSH(x->arena, &block->stmts, *stmt);
    }
    if (l->living != outer)
        append_effect(x, block, destroy_living(x, l->living, outer, block->loc));
    l->living = outer;
}

static void end_in_statement(HdLifetimes *l, HdStmt **slot)
{
    HdCxx *x = l->x;
    HdStmt *stmt = *slot;
    if (!stmt)
        return;
    if (stmt->init) { /* whose variables outlast the loop's jumps */
        make_block(x, slot, stmt->init, stmt);
        stmt->init = NULL;
    } else if (stmt->kind == STMT_DECL) {
        make_block(x, slot, stmt, NULL);
    }
    if ((*slot)->kind == STMT_COMPOUND) {
        end_in_block(l, *slot);
        return;
    }
    map_put_pointer(x->arena, &l->at_targets, stmt, (void *)l->living);
    stmt->expr = end_in_expression(l, stmt->expr);
    stmt->step = end_in_expression(l, stmt->step);
    end_in_statement(l, &stmt->body);
    end_in_statement(l, &stmt->otherwise);
    if (stmt->kind == STMT_RETURN && l->living)
        stmt->expr = followed_by(x, stmt->expr, destroy_living(x, l->living, NULL, stmt->loc));
    if (stmt->target && l->living) {
        HdStmt *before = cxx_statement(x, STMT_EXPR, NULL, stmt->loc);
        make_block(x, slot, before, stmt);
        VEC_PUSH(x->arena, &l->jumps, (HdJump){before, stmt->target, l->living});
    }
}

void cxx_end_lifetimes(HdCxx *x, HdFunction *function)
{
    HdLifetimes l = {.x = x};
    HdStmt *body = function->decl->body;
    if (function->sketch->name == x->source->destructor)
        add_living(&l, cxx_follow(x, x->c.self), true);
    end_in_block(&l, body);
    if (l.living)
        append_effect(x, body, destroy_living(x, l.living, NULL, body->loc));
    VEC_FOR_EACH(jump, &l.jumps)
        jump->before->expr = destroy_living(
            x, jump->living, map_get_pointer(&l.at_targets, jump->target), jump->before->loc);
}
