/* The machine's expressions, calls and statements. Arithmetic is left to C's rules for constants.
 */
#include "front/cuda/machine.h"

#include <string.h>

enum {
    MAX_STEPS = 4000000,
    MAX_CALL_DEPTH = 512,
    MAX_NESTING = 12288,
    MAX_STEPS_IN_FILE = 100000000
};

typedef enum { FLOW_ON, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN, FLOW_FAILED } HdFlow;

static HdFlow run(HdMachine *m, HdStmt *stmt);

bool machine_fail(HdMachine *m, const char *format, const char *name)
{
    if (!m->fault)
        m->fault = arena_printf(m->x->arena, format, name);
    return false;
}

bool machine_pass_limit(HdMachine *m, const char *what, int limit)
{
    return machine_fail(m, "it exceeds the limit of %s",
                        arena_printf(m->x->arena, "%d %s", limit, what));
}

/* One evaluation may start another, so they share the nesting. Undo that after a true result. */
static bool step_in(HdMachine *m, HdLoc loc)
{
    HdCxx *x = m->x;
    if (++m->steps > MAX_STEPS)
        return machine_pass_limit(m, "steps", MAX_STEPS);
    if (x->machine_nesting == MAX_NESTING)
        return machine_pass_limit(m, "nested expressions and statements", MAX_NESTING);
    if (++x->machine_steps > MAX_STEPS_IN_FILE) {
        cxx_give_up(x, loc, "the number of steps to evaluate all constants", MAX_STEPS_IN_FILE);
        return machine_fail(m, "%s", "");
    }
    x->machine_nesting++;
    return true;
}

/* ---- Operators ---- */

HdExpr machine_number(const HdType *type, HdDatum value)
{
    return type_is_floating(type) ? (HdExpr){EXPR_FLOAT, type, .real = value.real}
                                  : (HdExpr){EXPR_INTEGER, type, .integer = value.integer};
}

static bool fold(HdMachine *m, HdExpr *expr, HdDatum *value)
{
    HdConstant constant;
    if (!constant_evaluate(expr, &constant))
        return machine_fail(m, "%s has no constant result", "an operation");
    *value = (HdDatum){NULL, constant.integer, constant.real};
    return true;
}

static bool convert(HdMachine *m, const HdType *from, const HdType *to, HdDatum *value)
{
    if (to->kind == TYPE_VOID || machine_is_aggregate(to) ||
        (value->object && to->kind == TYPE_POINTER))
        return true;
    if (value->object) {
        *value = (HdDatum){.integer = true};
        return to->kind == TYPE_BOOL || machine_fail(m, "it turns %s into a number", "an address");
    }
    HdExpr operand = machine_number(from, *value);
    return fold(m, &(HdExpr){EXPR_CAST, to, .cast = CAST_VALUE, .left = &operand}, value);
}

static bool combine(HdMachine *m, HdExpr operation, const HdType *const types[2],
                    HdDatum operands[2], HdDatum *value)
{
    HdExpr left = machine_number(types[0], operands[0]),
           right = machine_number(types[1], operands[1]);
    HdObject *a = operands[0].object, *b = operands[1].object;
    bool gives_pointer = operation.type->kind == TYPE_POINTER;
    if (a != b && !gives_pointer) {
        *value = (HdDatum){.integer = operation.op == OPERATOR_NE};
        return operation.op == OPERATOR_EQ || operation.op == OPERATOR_NE ||
               machine_fail(m, "it compares %s", "unrelated addresses");
    }
    operation.kind = EXPR_BINARY;
    operation.left = &left;
    operation.right = &right;
    bool is_folded = fold(m, &operation, value);
    value->object = !gives_pointer ? NULL : a ? a : b;
    return is_folded;
}

static bool is_arch_comparison(const HdExpr *expr)
{
    const HdExpr *callee = expr->left->kind == EXPR_CALL ? expr->left->left->left : NULL;
    return expr->op >= OPERATOR_EQ && expr->op <= OPERATOR_GE && callee &&
           callee->kind == EXPR_DECL && callee->decl->name &&
           strcmp(callee->decl->name, "__builtin_current_arch") == 0;
}

/* Many architectures answer it alike, and so share one instantiation. */
static bool compare_arch(HdMachine *m, HdExpr *expr, HdDatum *value)
{
    HdCxx *x = m->x;
    if (!machine_evaluate(m, expr->right, value))
        return false;
    HdArchView view = {.current = x->options->arch, .range = *x->range};
    value->integer = constant_arch_compares((HdArchQuery){&view, {ARCH_HOST, ARCH_LAST}}, expr->op,
                                            (int)value->integer);
    *x->range = view.range;
    return true;
}

static bool evaluate_binary(HdMachine *m, HdExpr *expr, HdDatum *value)
{
    if (is_arch_comparison(expr))
        return compare_arch(m, expr, value);
    HdDatum operands[2];
    if (!machine_evaluate(m, expr->left, &operands[0]))
        return false;
    *value = operands[0];
    if (expr->op >= OPERATOR_LOGICAL_AND)
        return (expr->op != OPERATOR_COMMA &&
                operands[0].integer == (expr->op == OPERATOR_LOGICAL_OR)) ||
               machine_evaluate(m, expr->right, value);
    return machine_evaluate(m, expr->right, &operands[1]) &&
           combine(m, *expr, (const HdType *[]){expr->left->type, expr->right->type}, operands,
                   value);
}

static bool evaluate_assignment(HdMachine *m, HdExpr *expr, HdDatum *value)
{
    HdDatum place, operands[2], old;
    if (!machine_evaluate(m, expr->right, &operands[1]) || !machine_locate(m, expr->left, &place))
        return false;
    *value = operands[1];
    const HdField *bit_field = cxx_bit_field(expr->left);
    if (expr->kind == EXPR_ASSIGN)
        return machine_store_field(m, place, expr->type, bit_field, value);
    const HdType *type = expr->operation_type;
    if (!machine_load_field(m, place, expr->type, bit_field, &old))
        return false;
    operands[0] = old;
    bool is_done = convert(m, expr->type, type, &operands[0]) &&
                   combine(m, (HdExpr){.type = type, .op = expr->op},
                           (const HdType *[]){type, expr->right->type}, operands, value) &&
                   convert(m, type, expr->type, value) &&
                   machine_store_field(m, place, expr->type, bit_field, value);
    *value = expr->is_postfix ? old : *value;
    return is_done;
}

/* ---- Calls ---- */

static bool call_builtin(HdMachine *m, HdExpr *call, const char *name, HdDatum *value)
{
    HdCxx *x = m->x;
    if (strcmp(name, "__builtin_current_arch") == 0) {
        int arch = x->options->arch;
        *x->range = (HdArchRange){arch, arch};
        *value = (HdDatum){.integer = (uint64_t)arch};
        return true;
    }
    if (strcmp(name, "__builtin_heddle_unsupported") == 0) {
        if (m->is_optional)
            return machine_fail(m, "%s", call->args.items[0]->left->string.data);
        cxx_note_obstacle(x, call);
        return true;
    }
    HdExpr copy = *call;
    copy.args = (HdExprList){0};
    VEC_FOR_EACH(argument, &call->args) {
        if (!machine_evaluate(m, *argument, value) || value->object)
            return machine_fail(m, "'%s' is not constant", name);
        HdExpr literal = machine_number((*argument)->type, *value);
        VEC_PUSH(x->arena, &copy.args, arena_copy(x->arena, &literal, sizeof literal));
    }
    HdConstant constant;
    return constant_evaluate(&copy, &constant) ? fold(m, &copy, value)
                                               : machine_fail(m, "'%s' is not constant", name);
}

static bool run_function(HdMachine *m, const HdFunction *function, HdMap *frame, HdDatum *value)
{
    if (m->calls == MAX_CALL_DEPTH)
        return machine_pass_limit(m, "nested calls", MAX_CALL_DEPTH);
    HdMap *outer = m->frame;
    m->frame = frame;
    m->calls++;
    HdFlow flow = run(m, function->decl->body);
    m->calls--;
    m->frame = outer;
    *value = m->result;
    if (flow == FLOW_FAILED)
        return false;
    return flow == FLOW_RETURN || function->decl->type->base->kind == TYPE_VOID ||
           machine_fail(m, "'%s' returns no value", function->decl->name);
}

static bool evaluate_call(HdMachine *m, HdExpr *call, HdDatum *value)
{
    if (call->kind == EXPR_BUILTIN)
        return call_builtin(m, call, call->builtin, value);
    if (!machine_evaluate(m, call->left, value))
        return false;
    const HdExpr *callee = value->object ? value->object->base : NULL;
    if (!callee || callee->kind != EXPR_DECL)
        return machine_fail(m, "it calls %s", "a null pointer");
    HdFunction *function = map_get_pointer(&m->x->by_decl, callee->decl);
    if (!function || !function->sketch->body)
        return call_builtin(m, call, callee->decl->name, value);
    /* CUDA lets a `__device__` variable have a constructor that does nothing. */
    bool is_empty =
        function->sketch->name == m->x->source->constructor && function->sketch->body->reach == 1;
    if (!(function->sketch->flags & SAYS_CONSTEXPR) && !is_empty)
        return machine_fail(m, "'%s' is not constexpr", callee->decl->name);

    HdMap frame = {0};
    for (uint32_t i = 0; i < function->decl->params.count && i < call->args.count; i++) {
        const HdDecl *parameter = function->decl->params.items[i];
        HdDatum place = {.object = machine_new_object(m, type_size(parameter->type))};
        if (!machine_evaluate(m, call->args.items[i], value) ||
            !machine_store(m, place, parameter->type, *value))
            return false;
        map_put_pointer(m->x->arena, &frame, parameter, place.object);
    }
    cxx_parse_body(m->x, function);
    if (function->body != BODY_PARSED)
        return machine_fail(m, function->body == BODY_BAD ? "%.0s" : "'%s' is not defined yet",
                            callee->decl->name);
    if (function->obstacle &&
        !call_builtin(m, function->obstacle, "__builtin_heddle_unsupported", value))
        return false;
    return run_function(m, function, &frame, value);
}

/* ---- Any expression ---- */

/* An empty class has no value to know, so even a variable's can be copied. */
static bool evaluate_load(HdMachine *m, HdExpr *object, const HdType *type, HdDatum *value)
{
    HdDatum place;
    if (!machine_locate(m, object, &place))
        return false;
    if (cxx_class(type) && cxx_class(type)->is_empty)
        place = (HdDatum){.object = machine_new_object(m, type_size(type))};
    return machine_load_field(m, place, type, cxx_bit_field(object), value);
}

static bool evaluate_kind(HdMachine *m, HdExpr *expr, HdDatum *value)
{
    HdExpr operand;
    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_FLOAT: return fold(m, expr, value);
    case EXPR_STRING:
    case EXPR_DECL:
    case EXPR_COMPOUND_LITERAL:
    case EXPR_MEMBER:
    case EXPR_INDEX:
    case EXPR_DEREF: return machine_locate(m, expr, value); /* discarded, so not read */
    case EXPR_ADDRESS: return machine_locate(m, expr->left, value);
    case EXPR_CAST:
        if (expr->cast == CAST_DECAY)
            return machine_locate(m, expr->left, value);
        if (expr->cast == CAST_LOAD)
            return evaluate_load(m, expr->left, expr->type, value);
        return machine_evaluate(m, expr->left, value) &&
               convert(m, expr->left->type, expr->type, value);
    case EXPR_UNARY:
        if (!machine_evaluate(m, expr->left, value))
            return false;
        operand = machine_number(expr->left->type, *value);
        return fold(m, &(HdExpr){EXPR_UNARY, expr->type, .op = expr->op, .left = &operand}, value);
    case EXPR_BINARY: return evaluate_binary(m, expr, value);
    case EXPR_ASSIGN:
    case EXPR_COMPOUND_ASSIGN: return evaluate_assignment(m, expr, value);
    case EXPR_CONDITIONAL:
        return machine_evaluate(m, expr->condition, value) &&
               machine_evaluate(m, value->integer ? expr->left : expr->right, value);
    case EXPR_CALL:
    case EXPR_BUILTIN: return evaluate_call(m, expr, value);
    case EXPR_STATEMENT:
        return (expr->type->kind == TYPE_VOID && run(m, expr->body) == FLOW_ON) ||
               machine_fail(m, "%s is not evaluated", "a statement expression");
    default: return machine_fail(m, "%s is not evaluated", "part of it");
    }
}

bool machine_evaluate(HdMachine *m, HdExpr *expr, HdDatum *value)
{
    *value = (HdDatum){0};
    if (check_failed(expr))
        return machine_fail(m, "%s", "");
    if (!step_in(m, expr->loc))
        return false;
    bool is_done = evaluate_kind(m, expr, value);
    m->x->machine_nesting--;
    return is_done;
}

/* ---- Statements ---- */

static HdFlow fail_flow(HdMachine *m, const char *reason)
{
    machine_fail(m, "%s", reason);
    return FLOW_FAILED;
}

static HdFlow run_effect(HdMachine *m, HdExpr *expr)
{
    return !expr || machine_evaluate(m, expr, &(HdDatum){0}) ? FLOW_ON : FLOW_FAILED;
}

static HdFlow run_from(HdMachine *m, const HdStmtList *stmts, uint32_t first)
{
    HdFlow flow = FLOW_ON;
    for (uint32_t i = first; i < stmts->count && flow == FLOW_ON; i++)
        flow = run(m, stmts->items[i]);
    return flow;
}

static HdFlow run_loop(HdMachine *m, HdStmt *loop)
{
    HdFlow flow = run(m, loop->init);
    for (bool is_first = true; flow == FLOW_ON; is_first = false) {
        HdDatum test = {.integer = true};
        if (loop->expr && !(is_first && loop->kind == STMT_DO) &&
            !machine_evaluate(m, loop->expr, &test))
            return FLOW_FAILED;
        flow = test.integer ? run(m, loop->body) : FLOW_BREAK;
        flow = flow == FLOW_ON || flow == FLOW_CONTINUE ? run_effect(m, loop->step) : flow;
    }
    return flow == FLOW_BREAK ? FLOW_ON : flow;
}

static HdFlow run_switch(HdMachine *m, HdStmt *stmt)
{
    HdDatum value;
    const HdStmt *chosen = NULL;
    if (!machine_evaluate(m, stmt->expr, &value))
        return FLOW_FAILED;
    VEC_FOR_EACH(label, &stmt->stmts)
        if ((*label)->kind == STMT_DEFAULT
                ? !chosen
                : value.integer - (*label)->low <= (*label)->high - (*label)->low)
            chosen = *label;
    for (uint32_t i = 0; chosen && stmt->body->kind == STMT_COMPOUND && i < stmt->body->stmts.count;
         i++) {
        if (stmt->body->stmts.items[i] == chosen) {
            HdFlow flow = run_from(m, &stmt->body->stmts, i);
            return flow == FLOW_BREAK ? FLOW_ON : flow;
        }
    }
    return chosen ? fail_flow(m, "a case in an inner block is not evaluated") : FLOW_ON;
}

static HdFlow run_kind(HdMachine *m, HdStmt *stmt)
{
    HdDatum value = {0};
    switch (stmt->kind) {
    case STMT_NULL: return FLOW_ON;
    case STMT_EXPR: return run_effect(m, stmt->expr);
    case STMT_DECL:
        VEC_FOR_EACH(variable, &stmt->decls)
            if ((*variable)->storage == STORAGE_AUTOMATIC && !machine_define(m, *variable))
                return FLOW_FAILED;
        return FLOW_ON;
    case STMT_COMPOUND: return run_from(m, &stmt->stmts, 0);
    case STMT_IF:
        return machine_evaluate(m, stmt->expr, &value)
                   ? run(m, value.integer ? stmt->body : stmt->otherwise)
                   : FLOW_FAILED;
    case STMT_WHILE:
    case STMT_DO:
    case STMT_FOR: return run_loop(m, stmt);
    case STMT_SWITCH: return run_switch(m, stmt);
    case STMT_CASE:
    case STMT_DEFAULT: return run(m, stmt->body);
    case STMT_BREAK: return FLOW_BREAK;
    case STMT_CONTINUE: return FLOW_CONTINUE;
    case STMT_RETURN:
        if (stmt->expr && !machine_evaluate(m, stmt->expr, &value))
            return FLOW_FAILED;
        m->result = value;
        return FLOW_RETURN;
    default: return fail_flow(m, "'goto' and 'asm' are not evaluated");
    }
}

static HdFlow run(HdMachine *m, HdStmt *stmt)
{
    if (!stmt)
        return FLOW_ON;
    if (!step_in(m, stmt->loc))
        return FLOW_FAILED;
    HdFlow flow = run_kind(m, stmt);
    m->x->machine_nesting--;
    return flow;
}
