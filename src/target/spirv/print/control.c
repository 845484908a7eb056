/* Structured control flow.
 *
 * SPIR-V can leave only the innermost loop, or an arm at its end. A jump that goes further notes
 * its target's depth in a variable and gets as far as it can, and what follows tests that. The
 * results and parameters of constructs are variables too, which every driver turns into SSA. */
#include "target/spirv/print/printer.h"

typedef struct HdScope {
    const HdInst *construct; /* NULL for the function */
    uint32_t depth;
    uint32_t merge;               /* the label after a loop */
    uint32_t tests;               /* of far jumps, within which its arm now goes on */
    const HdInst *postponed;      /* where its arm goes on once those tests are closed */
    uint32_t last_far_jump;       /* the number of the latest that has this target */
    struct HdScope *outer, *loop; /* the second is the innermost around its arms, or NULL */
} HdScope;

typedef struct {
    HdPrinter *p;
    bool is_open;        /* SPIR-V's block has not ended */
    uint32_t far_target; /* the variable; above any depth while no jump is under way */
    uint32_t far_jumps;  /* how many have been printed */
} HdFlow;

/* Each such test nests what follows it more deeply. */
enum { MAX_TESTS_IN_A_ROW = 6 };

static void print_from(HdFlow *f, const HdInst *first, HdScope *scope);
static void print_arm(HdFlow *f, const HdBlock *arm, HdScope *scope);

static void put(HdFlow *f, SpvOp op, HdOperands operands)
{
    spirv_put(f->p, SECTION_CODE, op, operands);
}

static void end_with(HdFlow *f, SpvOp op, HdOperands operands)
{
    if (f->is_open)
        put(f, op, operands);
    f->is_open = false;
}

static void start_at(HdFlow *f, uint32_t label)
{
    put(f, SpvOpLabel, WORDS(label));
    f->is_open = true;
}

static void go_on_at(HdFlow *f, uint32_t label)
{
    end_with(f, SpvOpBranch, WORDS(label));
    start_at(f, label);
}

/* Starts the arm of an `if` without an `else`, and returns the label to go on at. */
static uint32_t start_when(HdFlow *f, uint32_t condition, bool holds)
{
    uint32_t arm = spirv_new_id(f->p), merge = spirv_new_id(f->p);
    put(f, SpvOpSelectionMerge, WORDS(merge, SpvSelectionControlMaskNone));
    put(f, SpvOpBranchConditional, WORDS(condition, holds ? arm : merge, holds ? merge : arm));
    start_at(f, arm);
    return merge;
}

/* ---- Values that jumps carry ---- */

static uint32_t variable_of(HdPrinter *p, const HdInst *value)
{
    if (!p->variables[value->id])
        p->variables[value->id] = spirv_new_variable(p, spirv_type(p, value->type));
    return p->variables[value->id];
}

static void assign(HdFlow *f, const HdValueList *values, const HdInst *from)
{
    for (uint32_t i = 0; i < values->count; i++) {
        uint32_t variable = variable_of(f->p, values->items[i]);
        put(f, SpvOpStore, WORDS(variable, spirv_operand(f->p, from, i)));
    }
}

/* A far jump leaves results unset. Else the driver would carry their last values round loops. */
static void clear(HdFlow *f, const HdValueList *values)
{
    VEC_FOR_EACH(value, values) {
        uint32_t variable = variable_of(f->p, *value);
        put(f, SpvOpStore, WORDS(variable, spirv_constant(f->p, (*value)->type, 0)));
    }
}

static void read(HdPrinter *p, const HdValueList *values)
{
    VEC_FOR_EACH(value, values) {
        uint32_t variable = variable_of(p, *value);
        p->ids[(*value)->id] =
            spirv_compute(p, SpvOpLoad, spirv_type(p, (*value)->type), WORDS(variable));
    }
}

/* ---- Jumps ---- */

static void set_far_target(HdFlow *f, uint32_t depth)
{
    HdPrinter *p = f->p;
    if (!f->far_target) {
        uint32_t type = spirv_pointer_type(p, SpvStorageClassFunction, spirv_type(p, IR_I32));
        f->far_target = spirv_define(p, SECTION_VARIABLES, SpvOpVariable, type,
                                     WORDS(SpvStorageClassFunction, spirv_number(p, UINT32_MAX)));
    }
    put(f, SpvOpStore, WORDS(f->far_target, spirv_number(p, depth)));
}

static uint32_t is_leaving(HdFlow *f, const HdScope *scope)
{
    HdPrinter *p = f->p;
    uint32_t depth = spirv_compute(p, SpvOpLoad, spirv_type(p, IR_I32), WORDS(f->far_target));
    uint32_t own = spirv_number(p, scope->depth);
    return spirv_compute(p, SpvOpULessThanEqual, spirv_type(p, IR_BOOL), WORDS(depth, own));
}

static HdScope *target_of(const HdInst *jump, HdScope *scope)
{
    while (scope->construct != jump->target)
        scope = scope->outer;
    return scope;
}

static bool leaves_loop(const HdInst *jump, HdScope *scope)
{
    return scope->loop && target_of(jump, scope)->depth <= scope->loop->depth;
}

static void print_break(HdFlow *f, const HdInst *jump, HdScope *scope)
{
    HdScope *target = target_of(jump, scope);
    assign(f, &jump->target->construct->results, jump);
    if (target != scope && target != scope->loop) {
        set_far_target(f, target->depth);
        target->last_far_jump = ++f->far_jumps;
    }
    if (leaves_loop(jump, scope))
        end_with(f, SpvOpBranch, WORDS(scope->loop->merge));
}

/* Whether a far jump after the first `since` goes to `from` or a scope around it, short of `to`. */
static bool has_far_jump(const HdScope *from, const HdScope *to, uint32_t since)
{
    for (; from != to; from = from->outer)
        if (from->last_far_jump > since)
            return true;
    return false;
}

/* ---- Constructs ---- */

static void print_within_test(HdFlow *f, const HdInst *first, HdScope *scope)
{
    scope->tests++;
    print_from(f, first, scope);
    scope->tests--;
}

static HdScope scope_of(const HdInst *construct, HdScope *outer)
{
    return (HdScope){construct, outer->depth + 1, .outer = outer, .loop = outer->loop};
}

/* The rest of the block around it takes the place of `empty_arm`, unless that is NULL. */
static void print_if(HdFlow *f, HdScope *scope, const HdBlock *empty_arm)
{
    HdPrinter *p = f->p;
    const HdInst *branch = scope->construct;
    uint32_t labels[] = {spirv_new_id(p), spirv_new_id(p)}, merge = spirv_new_id(p);
    uint32_t condition = spirv_operand(p, branch, 0);
    put(f, SpvOpSelectionMerge, WORDS(merge, SpvSelectionControlMaskNone));
    put(f, SpvOpBranchConditional, WORDS(condition, labels[0], labels[1]));
    for (uint32_t turn = 0; turn < 2; turn++) {
        uint32_t i = turn ^ (empty_arm == ir_arm(branch, 0));
        start_at(f, labels[i]);
        if (ir_arm(branch, i) == empty_arm)
            print_within_test(f, branch->next, scope->outer);
        else
            print_arm(f, ir_arm(branch, i), scope);
        end_with(f, SpvOpBranch, WORDS(merge));
    }
    start_at(f, merge);
}

static void print_loop(HdFlow *f, HdScope *scope)
{
    HdPrinter *p = f->p;
    const HdInst *loop = scope->construct;
    uint32_t since = f->far_jumps, header = spirv_new_id(p), body = spirv_new_id(p),
             next_round = spirv_new_id(p);
    uint32_t hint = loop->number == IR_UNROLL_FULLY ? SpvLoopControlUnrollMask
                    : loop->number == 1             ? SpvLoopControlDontUnrollMask
                                                    : SpvLoopControlMaskNone;
    scope->merge = spirv_new_id(p);
    scope->loop = scope;
    assign(f, &loop->construct->params, loop);
    go_on_at(f, header);
    put(f, SpvOpLoopMerge, WORDS(scope->merge, next_round, hint));
    go_on_at(f, body);
    read(p, &loop->construct->params);
    print_arm(f, ir_arm(loop, 0), scope);
    go_on_at(f, next_round);
    end_with(f, SpvOpBranch, WORDS(header));
    start_at(f, scope->merge);

    const HdScope *outer = scope->outer->loop;
    if (outer && has_far_jump(outer, NULL, since)) {
        uint32_t stays = start_when(f, is_leaving(f, outer), true);
        end_with(f, SpvOpBranch, WORDS(outer->merge));
        start_at(f, stays);
    }
}

/* In `if (c) { ...; break; }` the rest of the block can take the place of the empty arm, so that
 * nothing has to be tested after it. A jump out of a loop needs no such help. */
static const HdBlock *arm_for_rest(const HdInst *inst, HdScope *scope)
{
    for (uint32_t i = 0; i < 2 && inst->op == IR_IF && !inst->construct->results.count; i++) {
        const HdInst *stay = ir_arm(inst, i)->first, *jump = ir_arm(inst, 1 - i)->last;
        if (stay->op == IR_BREAK && stay->target == inst && jump->op == IR_BREAK &&
            jump->target != inst && !leaves_loop(jump, scope))
            return ir_arm(inst, i);
    }
    return NULL;
}

/* Returns whether it has printed the rest of the block too, which some threads must skip. */
static bool print_construct(HdFlow *f, const HdInst *construct, HdScope *scope)
{
    HdScope inner = scope_of(construct, scope);
    const HdBlock *rest = arm_for_rest(construct, scope);
    uint32_t since = f->far_jumps, skipped = 0;
    clear(f, &construct->construct->results);
    if (construct->op == IR_IF)
        print_if(f, &inner, rest);
    else if (construct->op == IR_LOOP)
        print_loop(f, &inner);
    else
        print_arm(f, ir_arm(construct, 0), &inner);
    if (rest || !f->is_open)
        return true;

    if (has_far_jump(scope, scope->loop, since))
        skipped = start_when(f, is_leaving(f, scope), false);
    if (inner.last_far_jump)
        set_far_target(f, UINT32_MAX);
    read(f->p, &construct->construct->results);
    if (!skipped)
        return false;
    print_within_test(f, construct->next, scope);
    go_on_at(f, skipped);
    return true;
}

static uint32_t print_plain(HdPrinter *p, const HdInst *inst)
{
    if (inst->memory || inst->op == IR_BANK_ELEMENT)
        return inst->memory ? spirv_print_access(p, inst) : 0;
    uint32_t id = spirv_print_arithmetic(p, inst);
    return id ? id : spirv_print_thread_op(p, inst);
}

/* What has been computed within the tests is read from variables afterwards. */
static void postpone(HdFlow *f, const HdInst *rest, HdScope *scope)
{
    HdPrinter *p = f->p;
    for (const HdInst *inst = rest->previous; inst; inst = inst->previous) {
        if (p->ids[inst->id]) {
            uint32_t variable = variable_of(p, inst);
            put(f, SpvOpStore, WORDS(variable, p->ids[inst->id]));
            p->ids[inst->id] = 0;
        }
        for (uint32_t i = 0; inst->construct && i < inst->construct->results.count; i++)
            p->ids[inst->construct->results.items[i]->id] = 0;
    }
    scope->postponed = rest;
}

static void print_from(HdFlow *f, const HdInst *first, HdScope *scope)
{
    for (const HdInst *inst = first; inst && f->is_open; inst = inst->next) {
        if (inst->construct && scope->tests >= MAX_TESTS_IN_A_ROW) {
            postpone(f, inst, scope);
            return;
        }
        if (inst->construct && print_construct(f, inst, scope))
            return;
        if (inst->op == IR_BREAK)
            print_break(f, inst, scope);
        else if (inst->op == IR_NEXT)
            assign(f, &ir_parent(inst)->construct->params, inst);
        else if (ir_has(inst, OP_TERMINATOR))
            end_with(f, SpvOpReturn, NO_WORDS);
        else if (!inst->construct)
            f->p->ids[inst->id] = print_plain(f->p, inst);
    }
}

static void print_arm(HdFlow *f, const HdBlock *arm, HdScope *scope)
{
    print_from(f, arm->first, scope);
    while (scope->postponed) {
        const HdInst *rest = scope->postponed;
        uint32_t skipped = start_when(f, is_leaving(f, scope), false);
        scope->postponed = NULL;
        print_from(f, rest, scope);
        go_on_at(f, skipped);
    }
}

void spirv_print_body(HdPrinter *p)
{
    HdFlow f = {p, .is_open = true};
    print_arm(&f, &p->shader->fn->body, &(HdScope){0});
    end_with(&f, SpvOpReturn, NO_WORDS);
}
