/* Short branches that touch memory become selects. The simplifier does that for pure ones.
 *
 * Where a branch diverges, both arms are issued anyway, and each waits for its own load. */
#include "opt/alias.h"
#include "opt/edit.h"
#include "opt/motion.h"
#include "opt/range.h"

enum { MAX_SPECULATED = 8, MAX_DEPTH = 4 };

/* Its range may then hold only where the source uses it. */
static bool relies_on_no_wrap(const HdInst *value, int depth)
{
    if (value->op == IR_AND && ir_arg(value, 1)->op == IR_CONST && ir_arg(value, 1)->number >= 0)
        return false;
    if (value->type == IR_I32 && (value->flags & IR_NO_WRAP))
        return true;
    for (uint32_t i = 0; i < value->args.count && ir_has(value, OP_PURE); i++)
        if (depth == MAX_DEPTH || relies_on_no_wrap(ir_arg(value, i), depth + 1))
            return true;
    return false;
}

/* A constant's bytes are always there, and no thread writes them. */
static bool cannot_fault(const HdInst *load)
{
    HdAddress address = alias_split(ir_arg(load, 0));
    HdRange offset = {0, 0};
    if (address.base->op == IR_PTRADD) {
        if (relies_on_no_wrap(ir_arg(address.base, 1), 0))
            return false;
        offset = range_of(ir_arg(address.base, 1));
        address.base = ir_arg(address.base, 0);
    }
    const HdGlobal *global = address.base->op == IR_GLOBAL ? address.base->symbol->global : NULL;
    int64_t size = ir_memory_size(load->memory);
    return global && (global->is_constant || global->space == GLOBAL_CONSTANT) &&
           offset.low >= -address.offset &&
           offset.high <= (int64_t)global->size - size - address.offset;
}

static bool is_cheap(const HdInst *inst)
{
    if (inst->op == IR_LOAD)
        return alias_is_plain_access(inst) && cannot_fault(inst);
    return edit_is_speculatable(inst) && inst->op != IR_FDIV && inst->op != IR_FSQRT;
}

/* False unless the arm has at most one access, and else only cheap instructions. */
static bool find_access(const HdBlock *arm, HdInst **access, bool *has_safe_load)
{
    uint32_t size = 0;
    *access = NULL;
    for (HdInst *inst = arm->first; inst != arm->last; inst = inst->next) {
        ir_update_args(inst);
        *has_safe_load |= inst->op == IR_LOAD && is_cheap(inst);
        if (is_cheap(inst) && ++size <= MAX_SPECULATED)
            continue;
        if (*access || !alias_is_plain_access(inst))
            return false;
        *access = inst;
    }
    ir_update_args(arm->last);
    return arm->last->op == IR_BREAK && arm->last->target == arm->owner;
}

/* With one root they are in the same kind of memory. */
static bool are_alike(const HdInst *a, const HdInst *b)
{
    return a->op == b->op && a->memory == b->memory && a->flags == b->flags &&
           alias_root(ir_arg(a, 0)) == alias_root(ir_arg(b, 0));
}

/* What the two have in common is computed once. */
static HdValue choose(HdBuilder *b, HdValue condition, HdValue x, HdValue y, int depth)
{
    bool distributes = x->op == y->op && (x->op == IR_PTRADD || x->op == IR_MUL || x->op == IR_ADD);
    for (uint32_t i = 0; i < 2 && distributes && depth < MAX_DEPTH; i++) {
        if (ir_arg(x, i) != ir_arg(y, i))
            continue;
        HdValue other = choose(b, condition, ir_arg(x, 1 - i), ir_arg(y, 1 - i), depth + 1);
        return ir_binary(b, x->op, i ? other : ir_arg(x, 0), i ? ir_arg(x, 1) : other);
    }
    return ir_select(b, condition, x, y);
}

static void merge(HdFunc *fn, HdInst *branch, HdInst *const accesses[2])
{
    HdBuilder b = ir_builder_before(fn, branch);
    HdValue condition = ir_arg(branch, 0);
    for (uint32_t i = 0; i < 2 && accesses[0]; i++)
        edit_move_range(&b, ir_arm(branch, i)->first, accesses[i]);
    if (accesses[0]) {
        HdValue operands[2] = {NULL};
        for (uint32_t i = 0; i < accesses[0]->args.count; i++)
            operands[i] = choose(&b, condition, ir_arg(accesses[0], i), ir_arg(accesses[1], i), 0);
        HdInst *merged = edit_copy(&b, accesses[0]);
        merged->align = accesses[1]->align < merged->align ? accesses[1]->align : merged->align;
        for (uint32_t i = 0; i < merged->args.count; i++)
            merged->args.items[i] = operands[i];
        for (uint32_t i = 0; i < 2; i++)
            ir_replace(accesses[i], merged->op == IR_LOAD ? merged : NULL);
    }
    IR_FOR_EACH_ARM(arm, branch)
        edit_move_range(&b, arm->first, arm->last);
}

static bool merge_in(HdFunc *fn, HdBlock *block)
{
    bool changed = false;
    IR_FOR_EACH_INST(inst, block) {
        ir_update_args(inst);
        IR_FOR_EACH_ARM(arm, inst)
            changed |= merge_in(fn, arm);
        HdInst *accesses[2];
        bool has_safe_load = false;
        if (inst->op != IR_IF || inst->flags ||
            !find_access(ir_arm(inst, 0), &accesses[0], &has_safe_load) ||
            !find_access(ir_arm(inst, 1), &accesses[1], &has_safe_load))
            continue;
        if (accesses[0] && accesses[1] ? are_alike(accesses[0], accesses[1])
                                       : has_safe_load && accesses[0] == accesses[1]) {
            merge(fn, inst, accesses);
            changed = true;
        }
    }
    return changed;
}

/* It leaves the branches empty, for the simplifier. */
bool opt_merge_arms(HdFunc *fn)
{
    bool changed = fn->may_hold[IR_IF] && merge_in(fn, &fn->body);
    if (changed)
        ir_update_all_args(fn);
    return changed;
}
