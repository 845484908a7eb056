#include "opt/alias.h"

static bool is_local_object(const HdInst *root)
{
    return root->op == IR_ALLOCA || root->op == IR_ALLOCA_DYNAMIC ||
           root->op == IR_REDUCTION_COPY || root->op == IR_SHARED ||
           root->op == IR_CPU_BLOCK_OBJECT;
}

/* What a function was given, or a global, was there before its local objects were. */
static bool is_older_than_locals(const HdInst *root)
{
    return root->op == IR_GLOBAL || (root->op == IR_PARAM && !root->owner);
}

bool alias_are_distinct_objects(const HdInst *a, const HdInst *b)
{
    if (a == b)
        return false;
    if (is_local_object(a))
        return is_local_object(b) || is_older_than_locals(b);
    if (is_local_object(b))
        return is_older_than_locals(a);
    return a->op == IR_GLOBAL && b->op == IR_GLOBAL &&
           (a->symbol->global->space != GLOBAL_DYNAMIC_SHARED ||
            b->symbol->global->space != GLOBAL_DYNAMIC_SHARED);
}

/* Strength reduction can make a chain of offsets as long as the function. A pointer from the middle
 * of one is distinct from no object, so to stop there is safe. */
static HdValue nearby_root(HdValue pointer)
{
    enum { MAX_STEPS = 24 };
    for (int steps = 0; pointer->op == IR_PTRADD && steps < MAX_STEPS; steps++)
        pointer = ir_resolve(ir_arg(pointer, 0));
    return pointer;
}

HdFootprint alias_footprint(const HdInst *access)
{
    HdAddress at = alias_split(ir_arg(access, 0));
    HdValue root = nearby_root(at.base);
    const HdGlobal *global = root->op == IR_GLOBAL ? root->symbol->global : NULL;
    bool is_fixed =
        (access->flags & IR_INVARIANT) || (global && ((global->is_constant && !global->is_mapped) ||
                                                      global->space == GLOBAL_CONSTANT));
    return (HdFootprint){root, at, ir_memory_size(access->memory), is_fixed};
}

HdFootprint alias_written_by(const HdInst *inst)
{
    if (inst->op == IR_STORE || inst->op == IR_REDUCE ||
        (inst->op == IR_ATOMIC_UPDATE && inst->flags == IR_TEAM_SCOPE))
        return alias_footprint(inst);
    bool is_in_one_object =
        inst->op == IR_COPY || inst->op == IR_FILL || inst->op == IR_STORE_STRIDED;
    return (HdFootprint){.root = is_in_one_object ? alias_root(ir_arg(inst, 0)) : NULL};
}

bool alias_may_clobber(const HdInst *inst, const HdInst *access)
{
    if (!alias_writes(inst))
        return false;
    HdFootprint written = alias_written_by(inst), seen = alias_footprint(access);
    return alias_may_overwrite(&written, &seen);
}

bool alias_is_same_place(const HdInst *a, const HdInst *b)
{
    return a->memory == b->memory && ir_resolve(ir_arg(a, 0)) == ir_resolve(ir_arg(b, 0));
}

bool alias_is_only_read(const HdFunc *fn, const HdInst *root, const HdInst *spared)
{
    IR_WALK(inst, &fn->body) {
        if (inst == spared || inst->op == IR_PTRADD ||
            (inst->op == IR_LOAD && alias_is_plain_access(inst)))
            continue;
        for (uint32_t i = 0; i < inst->args.count; i++)
            if (ir_arg(inst, i)->type == IR_PTR && alias_root(ir_arg(inst, i)) == root &&
                (inst->op != IR_COPY || i != 1 || inst->flags))
                return false;
    }
    return true;
}
