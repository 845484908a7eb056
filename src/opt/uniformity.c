/* Walks the function until nothing rises any further.
 *
 * Threads part at a branch, and meet again at the end of the construct that they jump to. That
 * makes its results differ, even if each jump brings uniform values. So a loop's counter can be
 * uniform inside the loop and divergent after it: it leaves only as a result. */
#include "opt/uniformity.h"

typedef struct HdScope {
    const HdInst *construct; /* NULL for the function */
    HdUniformity on_entry;
    HdUniformity parted; /* how those that entered have been parted, so far */
    struct HdScope *outer;
} HdScope;

typedef struct {
    HdUniformities found;
    uint8_t *parted_in_loop;     /* by id: in earlier rounds */
    int64_t block_size[IR_AXES]; /* zeros unless the kernel requires one */
    bool changed;
} HdAnalysis;

static HdUniformity worse(HdUniformity a, HdUniformity b)
{
    return a > b ? a : b;
}

/* Returns whether it has risen. The walk is repeated if that is news for a loop's earlier parts. */
static bool raise_to(uint8_t *place, HdUniformity level)
{
    bool rises = level > *place;
    *place = (uint8_t)worse(*place, level);
    return rises;
}

static HdUniformity of_operand(const HdAnalysis *a, const HdInst *inst, uint32_t index)
{
    return uniformity_of(&a->found, ir_arg(inst, index));
}

static HdUniformity of_operands(const HdAnalysis *a, const HdInst *inst)
{
    HdUniformity level = UNIFORM_IN_BLOCK;
    for (uint32_t i = 0; i < inst->args.count; i++)
        level = worse(level, of_operand(a, inst, i));
    return level;
}

/* Whether each warp has a run of values that starts at a multiple of its size. */
static bool counts_lanes(const HdAnalysis *a, const HdInst *value)
{
    if (value->op == IR_ZEXT || value->op == IR_SEXT || value->op == IR_TRUNC)
        return counts_lanes(a, ir_arg(value, 0));
    const int64_t *size = a->block_size;
    return value->op == IR_GPU_THREAD ||
           (value->op == IR_THREAD_INDEX && value->number == 0 && size[0] &&
            (size[0] % IR_WARP_SIZE == 0 || (size[1] == 1 && size[2] == 1)));
}

/* Such as `thread / 32` or `thread < 64`. */
static bool tells_only_warps_apart(const HdAnalysis *a, const HdInst *inst)
{
    const HdInst *by = ir_arg(inst, 1);
    if (by->op != IR_CONST || !counts_lanes(a, ir_arg(inst, 0)))
        return false;
    if (inst->op == IR_LSHR || inst->op == IR_ASHR)
        return by->number >= 5 && by->number < 32;
    return by->number % IR_WARP_SIZE == 0;
}

static HdUniformity of_index(const HdAnalysis *a, int64_t axis)
{
    int64_t step = 1;
    for (int64_t i = 0; i < axis; i++)
        step *= a->block_size[i];
    return a->block_size[axis] == 1           ? UNIFORM_IN_BLOCK
           : step && step % IR_WARP_SIZE == 0 ? UNIFORM_IN_WARP
                                              : DIVERGENT;
}

static HdUniformity of_value(const HdAnalysis *a, const HdInst *inst)
{
    switch (inst->op) {
    case IR_THREAD_INDEX: return of_index(a, inst->number);
    case IR_GPU_THREAD:
    case IR_WARP_LANE:
    case IR_SUBGROUP_LANE:
    case IR_SUBGROUP_INDEX:
    case IR_CARRY: return DIVERGENT;
    case IR_SHARED:
    case IR_SYNC_COUNT:
    case IR_SYNC_ANY:
    case IR_SYNC_ALL:
    case IR_BARRIER_ANY:
    case IR_DEVICE_NUMBER: return UNIFORM_IN_BLOCK;
    case IR_WARP_BALLOT:
    case IR_WARP_ANY:
    case IR_WARP_ALL:
    case IR_WARP_REDUCE: return worse(UNIFORM_IN_WARP, of_operand(a, inst, 0));
    case IR_WARP_SHUFFLE:
        return ir_is_const(ir_arg(inst, 3), IR_WARP_SIZE)
                   ? worse(UNIFORM_IN_WARP, worse(of_operand(a, inst, 0), of_operand(a, inst, 2)))
                   : DIVERGENT;
    case IR_LSHR:
    case IR_ASHR:
    case IR_AND:
    case IR_SLT:
    case IR_ULT:
    case IR_UDIV:
    case IR_SDIV: return tells_only_warps_apart(a, inst) ? UNIFORM_IN_WARP : of_operands(a, inst);
    case IR_LOAD:
    case IR_LOAD_WIDE: return inst->flags & IR_VOLATILE ? DIVERGENT : of_operands(a, inst);
    /* An ALLOCA too, which spreads to all that is loaded from private memory. */
    default: return ir_has(inst, OP_PURE) ? of_operands(a, inst) : DIVERGENT;
    }
}

static void pass_on(HdAnalysis *a, const HdInst *from, const HdValueList *to, HdUniformity at_least)
{
    for (uint32_t i = 0; i < to->count; i++)
        if (raise_to(&a->found.values[to->items[i]->id], worse(at_least, of_operand(a, from, i))))
            a->changed |= from->op == IR_NEXT;
}

/* If only some take it, the rest go on without them in all that it leaves. */
static void jump(HdAnalysis *a, const HdInst *inst, HdScope *scope)
{
    const HdInst *target = inst->op == IR_BREAK ? inst->target : NULL;
    HdUniformity parted = UNIFORM_IN_BLOCK;
    for (; scope; scope = scope->construct == target ? NULL : scope->outer) {
        parted = scope->parted = worse(parted, scope->parted);
        if (scope->construct && scope->construct->op == IR_LOOP)
            a->changed |= raise_to(&a->parted_in_loop[scope->construct->id], parted);
    }
    if (target)
        pass_on(a, inst, &target->construct->results, parted);
}

static void walk(HdAnalysis *a, const HdBlock *block, HdScope *scope)
{
    for (const HdInst *inst = block->first; inst; inst = inst->next) {
        HdUniformity control = worse(scope->on_entry, scope->parted);
        a->found.control[inst->id] = (uint8_t)control;
        if (inst->op == IR_BREAK || inst->op == IR_RETURN)
            jump(a, inst, scope);
        else if (inst->op == IR_NEXT)
            pass_on(a, inst, &ir_parent(inst)->construct->params, UNIFORM_IN_BLOCK);
        else if (inst->op == IR_LOOP)
            pass_on(a, inst, &inst->construct->params, UNIFORM_IN_BLOCK);
        else if (inst->type != IR_VOID)
            raise_to(&a->found.values[inst->id], of_value(a, inst));
        IR_FOR_EACH_ARM(arm, inst) {
            HdUniformity parted =
                inst->op == IR_IF ? of_operand(a, inst, 0) : a->parted_in_loop[inst->id];
            walk(a, arm, &(HdScope){inst, control, parted, scope});
        }
    }
}

HdUniformities uniformity_analyze(HdArena *arena, const HdFunc *fn)
{
    uint32_t count = fn->value_count;
    HdAnalysis a = {{ARENA_ARRAY(arena, uint8_t, count), ARENA_ARRAY(arena, uint8_t, count), count},
                    ARENA_ARRAY(arena, uint8_t, count),
                    .changed = true};
    if (fn->kernel)
        ir_required_block_size(fn->kernel, a.block_size);
    HdUniformity of_callers = fn->kernel ? UNIFORM_IN_BLOCK : DIVERGENT;
    VEC_FOR_EACH(param, &fn->params)
        a.found.values[(*param)->id] = (uint8_t)of_callers;
    while (a.changed) {
        a.changed = false;
        walk(&a, &fn->body, &(HdScope){.on_entry = of_callers});
    }
    return a.found;
}

static bool is_steady(const HdInst *value, int *steps_left)
{
    if (value->op == IR_PARAM || value->op == IR_RESULT)
        return !value->owner;
    if (value->op == IR_SHARED || ir_has(value, OP_FLOATING))
        return true;
    bool is_fixed =
        ir_has(value, OP_PURE) || (value->op == IR_LOAD && (value->flags & IR_INVARIANT));
    if (!is_fixed || (*steps_left)-- == 0)
        return false;
    VEC_FOR_EACH(arg, &value->args)
        if (!is_steady(*arg, steps_left))
            return false;
    return true;
}

bool uniformity_is_steady(const HdInst *value)
{
    enum { MAX_STEPS = 32 };
    return is_steady(value, &(int){MAX_STEPS});
}
