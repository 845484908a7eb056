/* Statements. Loops are rotated: `if (test) loop { block { body } step; if (!test) break; next }`.
 */
#include "front/constant.h"
#include "lower/cuda/hooks.h"
#include "lower/flow.h"
#include "lower/openmp/hooks.h"

bool lower_is_reachable(const HdLowering *l)
{
    const HdInst *last = l->b.block->last;
    return l->b.before || !last || !ir_has(last, OP_TERMINATOR);
}

void lower_enter_arm(HdLowering *l, HdInst *construct, uint32_t arm)
{
    l->b = ir_builder_in(&l->b, construct, arm);
}

void lower_leave_arm(HdLowering *l, HdInst *construct, HdValue value)
{
    if (lower_is_reachable(l)) {
        HdInst *jump = ir_break(&l->b, construct);
        if (value)
            ir_add_arg(l->b.fn, jump, value);
    }
    l->b = (HdBuilder){l->b.fn, construct->block, construct->next, l->b.loc};
}

HdInst *lower_open(HdLowering *l, HdOp op)
{
    HdInst *construct = ir_nullary(&l->b, op, IR_VOID);
    lower_enter_arm(l, construct, 0);
    return construct;
}

/* Enters the first arm of a new IF, whose second is empty. */
static HdInst *enter_when(HdLowering *l, HdInst *branch)
{
    lower_enter_arm(l, branch, 1);
    lower_leave_arm(l, branch, NULL);
    lower_enter_arm(l, branch, 0);
    return branch;
}

/* A jump that passes by does not evaluate the condition, and takes `if_seeking` for its value. */
static HdValue condition_unless_seeking(HdLowering *l, HdExpr *condition, HdValue if_seeking)
{
    HdInst *branch = ir_if(&l->b, lower_is_seeking(l));
    lower_enter_arm(l, branch, 0);
    lower_leave_arm(l, branch, if_seeking);
    lower_enter_arm(l, branch, 1);
    lower_leave_arm(l, branch, lower_condition(l, condition));
    return ir_add_result(l->b.fn, branch, IR_BOOL);
}

static void lower_if(HdLowering *l, HdStmt *stmt)
{
    bool is_entered =
        flow_is_entered(l->flow, stmt->body) || flow_is_entered(l->flow, stmt->otherwise);
    HdValue condition =
        is_entered ? condition_unless_seeking(l, stmt->expr, lower_is_seeking_in(l, stmt->body))
                   : lower_condition(l, stmt->expr);
    HdStmt *const arms[] = {stmt->body, stmt->otherwise};
    if (condition->op == IR_CONST) {
        if (arms[!condition->number])
            lower_stmt(l, arms[!condition->number]);
        return;
    }

    HdInst *branch = lower_branch(l, condition, stmt->expr);
    bool falls_through = false;
    for (uint32_t i = 0; i < COUNT_OF(arms); i++) {
        lower_enter_arm(l, branch, i);
        if (arms[i])
            lower_stmt(l, arms[i]);
        falls_through |= lower_is_reachable(l);
        lower_leave_arm(l, branch, NULL);
    }
    if (!falls_through)
        ir_nullary(&l->b, IR_UNREACHABLE, IR_VOID);
}

/* ---- Loops ---- */

/* The optimiser takes time in the cube of the depth. */
enum { DEEPEST_LOOP = 256 };

static void lower_iteration(HdLowering *l, HdStmt *loop, HdInst *on_break)
{
    HdInst *block = lower_open(l, IR_BLOCK);
    VEC_PUSH(l->arena, &l->flow->exits, (HdExit){loop, on_break, block});
    lower_is_within(l, l->flow->exits.count, "the depth of loops", DEEPEST_LOOP);
    lower_stmt(l, loop->body);
    l->flow->exits.count--;
    lower_leave_arm(l, block, NULL);
}

static bool note_statement(void *found, HdStmt *stmt)
{
    (void)stmt;
    *(bool *)found = true;
    return false;
}

/* To lower statements twice would take exponential time, if they held such loops in turn. */
static bool holds_statements(HdExpr *expr)
{
    bool found = false;
    ast_visit_expr(&(HdVisitor){.stmt = note_statement, .context = &found}, expr);
    return found;
}

static HdValue lower_entry_test(HdLowering *l, HdStmt *loop)
{
    if (flow_is_entered(l->flow, loop->body))
        return condition_unless_seeking(l, loop->expr, ir_bool(&l->b, true));
    return lower_condition(l, loop->expr);
}

static void break_unless(HdLowering *l, HdValue condition, HdInst *loop)
{
    if (!ir_is_const(condition, true))
        ir_break_if(&l->b, ir_not(&l->b, condition), loop);
}

static void lower_rounds(HdLowering *l, HdStmt *stmt, bool tests_first)
{
    HdInst *loop = lower_open(l, IR_LOOP);
    loop->number = stmt->unroll == UNROLL_FULLY ? IR_UNROLL_FULLY : (int64_t)stmt->unroll;
    if (tests_first)
        break_unless(l, lower_entry_test(l, stmt), loop);
    lower_iteration(l, stmt, loop);
    if (stmt->step)
        lower_effects(l, stmt->step);
    if (stmt->expr && !tests_first)
        break_unless(l, lower_condition(l, stmt->expr), loop);
    ir_nullary(&l->b, IR_NEXT, IR_VOID);
    lower_leave_arm(l, loop, NULL);
}

static void lower_do(HdLowering *l, HdStmt *stmt)
{
    int64_t repeats;
    if (!constant_integer(stmt->expr, &repeats) || repeats) {
        lower_rounds(l, stmt, false);
        return;
    }
    HdInst *block = lower_open(l, IR_BLOCK);
    lower_iteration(l, stmt, block);
    lower_leave_arm(l, block, NULL);
}

static void lower_loop_init(HdLowering *l, HdStmt *loop)
{
    HdInst *guard = NULL;
    if (flow_is_entered(l->flow, loop->body))
        guard = enter_when(l, ir_if(&l->b, ir_not(&l->b, lower_is_seeking(l))));
    lower_stmt(l, loop->init);
    if (guard)
        lower_leave_arm(l, guard, NULL);
}

static void lower_for(HdLowering *l, HdStmt *stmt)
{
    if (stmt->init)
        lower_loop_init(l, stmt);
    if (!stmt->expr || holds_statements(stmt->expr)) {
        lower_rounds(l, stmt, stmt->expr != NULL);
        return;
    }
    HdValue enters = lower_entry_test(l, stmt);
    if (ir_is_const(enters, false))
        return;
    HdInst *guard = enters->op == IR_CONST ? NULL : enter_when(l, ir_if(&l->b, enters));
    lower_rounds(l, stmt, false);
    if (guard)
        lower_leave_arm(l, guard, NULL);
}

/* ---- Leaving ---- */

static void lower_break_or_continue(HdLowering *l, const HdStmt *stmt)
{
    bool breaks = stmt->kind == STMT_BREAK;
    VEC_FOR_EACH(exit, &l->flow->exits) {
        HdInst *target = breaks ? exit->on_break : exit->on_continue;
        if (exit->stmt == stmt->target && target) {
            ir_break(&l->b, target);
            return;
        }
    }
    lower_error(l, stmt->loc, "'%s' cannot leave an OpenMP construct or a loop's header",
                breaks ? "break" : "continue");
}

void lower_return_nothing(HdLowering *l)
{
    HdIrType result = l->b.fn->result;
    HdValue value = result == IR_VOID ? NULL : ir_undef(l->b.fn, result);
    ir_build(&l->b, IR_RETURN, IR_VOID, value, NULL, NULL);
}

static void lower_return(HdLowering *l, const HdStmt *stmt)
{
    if (!l->flow->may_return) {
        lower_error(l, stmt->loc, "'return' cannot leave an OpenMP construct");
        return;
    }
    HdValue value = stmt->expr ? lower_value(l, stmt->expr) : NULL;
    if (value && l->result_address)
        lower_store(l, lower_object_at(l->result_address, stmt->expr->type), value);
    if (value && l->b.fn->result != IR_VOID)
        ir_build(&l->b, IR_RETURN, IR_VOID, value, NULL, NULL);
    else
        lower_return_nothing(l);
}

/* ---- Any statement ---- */

static void lower_expression_stmt(HdLowering *l, const HdStmt *stmt)
{
    if (stmt != l->flow->value_stmt) {
        lower_effects(l, stmt->expr);
        return;
    }
    HdValue value = lower_value(l, stmt->expr);
    lower_store(l, l->flow->value, value);
}

static void lower_labelled(HdLowering *l, HdStmt *stmt)
{
    lower_arrival(l, stmt);
    lower_stmt(l, stmt->body);
}

void lower_stmt_once(HdLowering *l, HdStmt *stmt)
{
    switch (stmt->kind) {
    case STMT_NULL: break;
    case STMT_EXPR: lower_expression_stmt(l, stmt); break;
    case STMT_DECL: lower_define_all(l, &stmt->decls); break;
    case STMT_COMPOUND: lower_compound(l, stmt); break;
    case STMT_IF: lower_if(l, stmt); break;
    case STMT_WHILE:
    case STMT_FOR: lower_for(l, stmt); break;
    case STMT_DO: lower_do(l, stmt); break;
    case STMT_SWITCH: lower_switch(l, stmt); break;
    case STMT_CASE:
    case STMT_DEFAULT:
    case STMT_LABEL: lower_labelled(l, stmt); break;
    case STMT_GOTO: lower_goto(l, stmt->target); break;
    case STMT_COMPUTED_GOTO: lower_unsupported(l, stmt->loc, "a computed goto"); break;
    case STMT_BREAK:
    case STMT_CONTINUE: lower_break_or_continue(l, stmt); break;
    case STMT_RETURN: lower_return(l, stmt); break;
    case STMT_ASM:
        if (stmt->assembly)
            lower_cuda_asm(l, stmt);
        else
            lower_unsupported(l, stmt->loc, "inline assembly");
        break;
    case STMT_OMP: lower_omp_stmt(l, stmt); break;
    }
}

void lower_stmt(HdLowering *l, HdStmt *stmt)
{
    HdLoc outer = l->b.loc;
    l->b.loc = stmt->loc;
    if (!lower_has_room(l))
        return;
    const HdFlowNode *node = flow_node(l->flow, stmt);
    /* A label clears the variable only if it exists by then. */
    if (!flow_is_label(stmt) && (node->is_reentered || node->last_source))
        lower_seek_address(l);
    if (node->is_reentered)
        lower_reentered(l, stmt);
    else
        lower_stmt_once(l, stmt);
    l->b.loc = outer;
}

void lower_structured_block(HdLowering *l, HdStmt *stmt)
{
    HdFlow *outer = l->flow;
    l->flow = flow_analyse(l->arena, stmt);
    if (lower_is_reachable(l))
        lower_stmt(l, stmt);
    l->flow = outer;
}

void lower_loop_body(HdLowering *l, HdStmt *loop)
{
    HdFlow *outer = l->flow;
    l->flow = flow_analyse(l->arena, loop->body);
    lower_iteration(l, loop, NULL);
    l->flow = outer;
}

void lower_function_body(HdLowering *l)
{
    l->flow = flow_analyse(l->arena, l->function->body);
    l->flow->may_return = true;
    lower_stmt(l, l->function->body);
}

HdValue lower_statement_expression(HdLowering *l, HdExpr *expr)
{
    /* One in an OpenMP clause or loop header belongs to no structured block. */
    HdFlow *outer = l->flow;
    if (!outer || !flow_node(outer, expr->body))
        l->flow = flow_analyse(l->arena, expr->body);
    HdFlow *flow = l->flow;
    const HdStmt *outer_stmt = flow->value_stmt;
    HdLvalue outer_value = flow->value;

    flow->value_stmt = expr->type->kind == TYPE_VOID ? NULL : VEC_LAST(&expr->body->stmts);
    flow->value =
        lower_object_at(flow->value_stmt ? lower_allocate(l, expr->type) : NULL, expr->type);
    HdInst *block = lower_open(l, IR_BLOCK);
    lower_stmt(l, expr->body);
    lower_leave_arm(l, block, NULL);
    HdValue value = lower_load(l, flow->value);

    flow->value_stmt = outer_stmt;
    flow->value = outer_value;
    l->flow = outer;
    return value;
}
