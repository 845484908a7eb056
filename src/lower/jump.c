/* Blocks, switches and gotos: see flow.h. */
#include "lower/flow.h"

#include <assert.h>

/* Each is a BLOCK inside the last, so this leaves some of IR_MAX_NESTING for other constructs. */
enum { MOST_LANDINGS = 4000 };

/* Statements that a backward jump repeats, or else just one. */
typedef struct {
    HdRun run;
    bool repeats;
    HdInst *landing; /* the BLOCK that ends before them, if a jump needs one */
} HdGroup;

typedef VEC(HdGroup) HdGroupList;

/* ---- Seeking ---- */

HdValue lower_seek_address(HdLowering *l)
{
    if (!l->flow->seek) {
        HdValue seek = ir_alloca(&l->b, sizeof(int32_t), sizeof(int32_t));
        HdBuilder start = {l->b.fn, seek->block, seek->next, l->b.loc};
        ir_store(&start, MEM_I32, seek, ir_i32(&start, 0));
        l->flow->seek = seek;
    }
    return l->flow->seek;
}

static HdValue sought_position(HdLowering *l)
{
    return ir_load(&l->b, MEM_I32, lower_seek_address(l));
}

/* Whether `low <= value <= high`, in the signed or the unsigned sense alike. */
static HdValue is_between(HdLowering *l, HdValue value, uint64_t low, uint64_t high)
{
    if (low == high)
        return ir_binary_const(&l->b, IR_EQ, value, (int64_t)low);
    HdValue distance = ir_binary_const(&l->b, IR_SUB, value, (int64_t)low);
    return ir_binary_const(&l->b, IR_ULE, distance, (int64_t)(high - low));
}

HdValue lower_is_seeking(HdLowering *l)
{
    return lower_truth(l, sought_position(l));
}

HdValue lower_is_seeking_in(HdLowering *l, const HdStmt *stmt)
{
    const HdFlowNode *node = flow_node(l->flow, stmt);
    return is_between(l, sought_position(l), node->begin, node->end - 1);
}

static bool starts_with(const HdStmt *stmt, const HdStmt *label)
{
    while (stmt != label && flow_is_label(stmt))
        stmt = stmt->body;
    return stmt == label;
}

/* NULL for a label beyond the structured block. */
static const HdFlowNode *arrival_of(const HdLowering *l, const HdStmt *label)
{
    const HdFlowNode *node = flow_node(l->flow, label);
    return node ? node->arrival : NULL;
}

void lower_goto(HdLowering *l, const HdStmt *label)
{
    const HdFlowNode *node = arrival_of(l, label);
    for (uint32_t i = l->flow->landings.count; node && i-- > 0;) {
        const HdLanding *landing = &l->flow->landings.items[i];
        if (node->begin < landing->begin || node->begin >= landing->end)
            continue;
        if (!starts_with(landing->first, node->stmt))
            ir_store(&l->b, MEM_I32, lower_seek_address(l), ir_i32(&l->b, node->begin));
        ir_break(&l->b, landing->block);
        return;
    }
    lower_error(l, l->b.loc, "this jump enters or leaves an OpenMP construct");
}

void lower_arrival(HdLowering *l, const HdStmt *label)
{
    if (!l->flow->seek)
        return;
    HdValue remaining = ir_i32(&l->b, 0);
    if (flow_is_entered(l->flow, label->body)) {
        HdValue sought = sought_position(l);
        uint32_t position = flow_node(l->flow, label)->begin;
        remaining = ir_select(&l->b, is_between(l, sought, position, position), remaining, sought);
    }
    ir_store(&l->b, MEM_I32, l->flow->seek, remaining);
}

/* ---- Runs of statements ---- */

static const HdFlowNode *node_at(const HdLowering *l, HdRun run, uint32_t index)
{
    return flow_node(l->flow, run.items[index]);
}

static uint32_t end_of(const HdLowering *l, HdRun run)
{
    return node_at(l, run, run.count - 1)->end;
}

/* Whether a jump from before position `begin`, or from `end` on, enters one of the statements. */
static bool is_entered_from_outside(const HdLowering *l, HdRun run, uint32_t begin, uint32_t end)
{
    for (uint32_t i = 0; i < run.count; i++)
        if (node_at(l, run, i)->first_source < begin || node_at(l, run, i)->last_source >= end)
            return true;
    return false;
}

static HdInst *open_landing(HdLowering *l, HdRun run)
{
    lower_is_within(l, l->flow->landings.count + 1,
                    "the number of cases and labels that jumps can reach here", MOST_LANDINGS);
    HdInst *block = lower_open(l, IR_BLOCK);
    VEC_PUSH(l->arena, &l->flow->landings,
             (HdLanding){block, run.items[0], node_at(l, run, 0)->begin, end_of(l, run)});
    return block;
}

/* The group that starts a run. Loops that overlap are nested, by lengthening the earlier one. */
static HdGroup first_group(const HdLowering *l, HdRun run)
{
    uint32_t count = 1;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t source = node_at(l, run, i)->last_backward_source;
        while (count < run.count && node_at(l, run, count)->begin <= source)
            count++;
    }
    return (HdGroup){{run.items, count}, count > 1, NULL};
}

static HdGroupList split_into_groups(HdLowering *l, HdRun run, bool is_loop_body)
{
    HdGroupList groups = {0};
    for (uint32_t done = 0; done < run.count; done += VEC_LAST(&groups).run.count) {
        uint32_t available = is_loop_body && done == 0 ? 1 : run.count - done;
        VEC_PUSH(l->arena, &groups, first_group(l, (HdRun){run.items + done, available}));
    }
    return groups;
}

/* Opens the BLOCK before each group that needs one, the first group's only if `may_skip_first`.
 * Then sends a jump that is seeking to its group, if `is_entered`. */
static void open_groups(HdLowering *l, HdGroupList *groups, bool is_entered, bool may_skip_first)
{
    uint32_t outer = l->flow->landings.count;
    for (uint32_t i = groups->count; i-- > (may_skip_first ? 0 : 1);) {
        HdRun run = groups->items[i].run;
        if (is_entered_from_outside(l, run, node_at(l, run, 0)->begin, end_of(l, run)))
            groups->items[i].landing = open_landing(l, run);
    }
    for (uint32_t i = outer; is_entered && i < l->flow->landings.count; i++) {
        const HdLanding *landing = &l->flow->landings.items[i];
        ir_break_if(&l->b, is_between(l, sought_position(l), landing->begin, landing->end - 1),
                    landing->block);
    }
}

/* A jump past a declaration leaves its variable usable. */
static void declare_skipped(HdLowering *l, HdRun run)
{
    for (uint32_t i = 0; i < run.count; i++)
        VEC_FOR_EACH(decl, &run.items[i]->decls)
            if ((*decl)->storage == STORAGE_AUTOMATIC && !type_is_variably_sized((*decl)->type))
                lower_declare(l, *decl);
}

/* `loop { block { ...; break loop } next }`, where the block is a landing at the run's start. */
static HdInst *begin_repeating(HdLowering *l, HdRun run)
{
    HdInst *loop = lower_open(l, IR_LOOP);
    open_landing(l, run);
    return loop;
}

static void end_repeating(HdLowering *l, HdInst *loop)
{
    if (lower_is_reachable(l))
        ir_break(&l->b, loop);
    lower_leave_arm(l, l->flow->landings.items[--l->flow->landings.count].block, NULL);
    ir_nullary(&l->b, IR_NEXT, IR_VOID);
    lower_leave_arm(l, loop, NULL);
}

static void lower_groups(HdLowering *l, const HdGroupList *groups);

static void lower_repeated(HdLowering *l, HdRun run)
{
    HdRun rest = {run.items + 1, run.count - 1};
    bool is_entered = is_entered_from_outside(l, rest, node_at(l, run, 0)->begin, end_of(l, run));
    HdInst *loop = begin_repeating(l, run);
    HdGroupList groups = split_into_groups(l, run, true);
    open_groups(l, &groups, is_entered, false);
    lower_groups(l, &groups);
    end_repeating(l, loop);
}

static void lower_groups(HdLowering *l, const HdGroupList *groups)
{
    VEC_FOR_EACH(group, groups) {
        if (group->landing) {
            assert(VEC_LAST(&l->flow->landings).block == group->landing);
            l->flow->landings.count--;
            lower_leave_arm(l, group->landing, NULL);
        }
        if (!lower_is_reachable(l))
            declare_skipped(l, group->run);
        else if (group->repeats && !l->has_passed_limit)
            lower_repeated(l, group->run);
        else
            lower_stmt(l, group->run.items[0]);
    }
}

static HdRun statements_of(HdStmt *const *stmt)
{
    if ((*stmt)->kind != STMT_COMPOUND)
        return (HdRun){stmt, 1};
    return (HdRun){(*stmt)->stmts.items, (*stmt)->stmts.count};
}

void lower_compound(HdLowering *l, HdStmt *compound)
{
    HdGroupList groups = split_into_groups(l, statements_of(&compound), false);
    open_groups(l, &groups, flow_is_entered(l->flow, compound), false);
    lower_groups(l, &groups);
}

void lower_reentered(HdLowering *l, HdStmt *stmt)
{
    HdInst *loop = begin_repeating(l, (HdRun){&stmt, 1});
    lower_stmt_once(l, stmt);
    end_repeating(l, loop);
}

/* ---- Switches ---- */

static void lower_goto_if(HdLowering *l, HdValue condition, const HdStmt *label)
{
    HdInst *branch = ir_if(&l->b, condition);
    lower_enter_arm(l, branch, 0);
    lower_goto(l, label);
    lower_leave_arm(l, branch, NULL);
    lower_enter_arm(l, branch, 1);
    lower_leave_arm(l, branch, NULL);
}

static void lower_case_tests(HdLowering *l, const HdStmt *stmt, HdInst *exit)
{
    HdValue value = lower_value(l, stmt->expr), matches = NULL;
    const HdStmt *otherwise = NULL;
    VEC_FOR_EACH(it, &stmt->stmts) {
        const HdStmt *label = *it;
        if (label->kind == STMT_DEFAULT) {
            otherwise = label;
            continue;
        }
        bool is_empty = type_is_signed(stmt->expr->type)
                            ? (int64_t)label->low > (int64_t)label->high
                            : label->low > label->high;
        HdValue match =
            is_empty ? ir_bool(&l->b, false) : is_between(l, value, label->low, label->high);
        matches = matches ? ir_binary(&l->b, IR_OR, matches, match) : match;
        /* Cases of one statement share a test. */
        if (it == &VEC_LAST(&stmt->stmts) || it[1]->kind != STMT_CASE ||
            arrival_of(l, it[1]) != arrival_of(l, label)) {
            lower_goto_if(l, matches, label);
            matches = NULL;
        }
    }
    if (otherwise)
        lower_goto(l, otherwise);
    if (lower_is_reachable(l))
        ir_break(&l->b, exit);
}

void lower_switch(HdLowering *l, HdStmt *stmt)
{
    HdInst *exit = lower_open(l, IR_BLOCK);
    HdGroupList groups = split_into_groups(l, statements_of(&stmt->body), false);
    bool is_entered = flow_is_entered(l->flow, stmt) || flow_node(l->flow, stmt)->is_reentered;
    open_groups(l, &groups, is_entered, true);
    if (!l->has_passed_limit)
        lower_case_tests(l, stmt, exit);

    VEC_PUSH(l->arena, &l->flow->exits, (HdExit){stmt, exit, NULL});
    lower_groups(l, &groups);
    l->flow->exits.count--;
    lower_leave_arm(l, exit, NULL);
}
