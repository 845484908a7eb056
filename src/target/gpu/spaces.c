/* Which memory each pointer leads into, and which loads see memory that a kernel leaves alone. */
#include "target/gpu/plan.h"

typedef struct {
    uint8_t *by_id;
    bool changed; /* a loop's parameter, after the walk had passed its uses */
} HdSpaceFlow;

HdSpace gpu_space_of_variable(const HdGlobal *global)
{
    if (ir_is_shared(global))
        return SPACE_SHARED;
    return global->space == GLOBAL_CONSTANT ? SPACE_CONSTANT_BANK : SPACE_GLOBAL;
}

static HdSpace space_so_far(const uint8_t *by_id, const HdInst *pointer)
{
    switch (pointer->op) {
    case IR_GLOBAL: return gpu_space_of_variable(pointer->symbol->global);
    case IR_FUNC:
    case IR_CONST: return SPACE_GENERIC;
    case IR_UNDEF: return SPACE_UNKNOWN;
    default: return by_id[pointer->id];
    }
}

static bool meet(HdSpaceFlow *f, const HdInst *value, HdSpace space)
{
    HdSpace old = f->by_id[value->id];
    HdSpace met = !old || old == space ? space : !space ? old : SPACE_GENERIC;
    f->by_id[value->id] = (uint8_t)met;
    return met != old;
}

const HdInst *gpu_pointer_destination(const HdInst *inst, uint32_t index)
{
    if (ir_arg(inst, index)->type != IR_PTR)
        return NULL;
    switch (inst->op) {
    case IR_PTRADD:
    case IR_SELECT: return inst;
    case IR_BREAK: return inst->target->construct->results.items[index];
    case IR_LOOP: return inst->construct->params.items[index];
    case IR_NEXT: return ir_parent(inst)->construct->params.items[index];
    default: return NULL;
    }
}

/* The host can only have put a global address in an argument. */
static HdSpace space_of_new_pointer(const HdSpaceFlow *f, const HdInst *inst)
{
    if (inst->op == IR_LOAD && space_so_far(f->by_id, ir_arg(inst, 0)) == SPACE_ARGUMENT)
        return SPACE_GLOBAL;
    return inst->op == IR_ALLOCA                                 ? SPACE_PRIVATE
           : inst->op == IR_SHARED || inst->op == IR_FROM_SHARED ? SPACE_SHARED
                                                                 : SPACE_GENERIC;
}

static void flow_through(HdSpaceFlow *f, const HdInst *inst)
{
    for (uint32_t i = 0; i < inst->args.count && gpu_may_pass_pointers(inst); i++) {
        const HdInst *to = gpu_pointer_destination(inst, i);
        if (to && meet(f, to, space_so_far(f->by_id, ir_arg(inst, i))))
            f->changed |= inst->op == IR_NEXT;
    }
    if (ir_scalar_of(inst->type) == IR_PTR && inst->op != IR_PTRADD && inst->op != IR_SELECT)
        meet(f, inst, space_of_new_pointer(f, inst));
}

HdSpace gpu_space_of(const HdSpaces *spaces, const HdInst *pointer)
{
    HdSpace space = space_so_far(spaces->by_id, pointer);
    return space ? space : SPACE_GENERIC;
}

HdSpace gpu_space_behind(const HdSpaces *spaces, const HdInst *pointer)
{
    HdSpace space = gpu_space_of(spaces, pointer);
    return space == SPACE_GENERIC ? spaces->behind_generic : space;
}

/* Whether a pointer into shared or private memory becomes a generic one here. */
static bool leaks(const HdSpaces *spaces, const HdInst *inst)
{
    for (uint32_t i = 0; i < inst->args.count; i++) {
        HdSpace space =
            ir_arg(inst, i)->type == IR_PTR ? gpu_space_of(spaces, ir_arg(inst, i)) : SPACE_GENERIC;
        if (space == SPACE_GENERIC || space == SPACE_GLOBAL)
            continue;
        const HdInst *destination = gpu_pointer_destination(inst, i);
        bool is_address =
            (i == 0 && ir_has(inst, OP_UPDATES)) || inst->op == IR_COPY || inst->type == IR_BOOL;
        if (destination ? gpu_space_of(spaces, destination) != space : !is_address)
            return true;
    }
    return false;
}

HdSpaces gpu_infer_spaces(HdArena *arena, const HdFunc *fn)
{
    HdSpaceFlow f = {ARENA_ARRAY(arena, uint8_t, fn->value_count), true};
    for (uint32_t i = 0; i < fn->params.count; i++)
        f.by_id[fn->params.items[i]->id] = !fn->kernel                             ? SPACE_GENERIC
                                           : fn->kernel->args.items[i].is_by_value ? SPACE_ARGUMENT
                                                                                   : SPACE_GLOBAL;
    while (f.changed) {
        f.changed = false;
        IR_WALK(inst, &fn->body)
            flow_through(&f, inst);
    }
    /* Any function or variable of a CUDA program may hand out an address in another space. */
    HdSpaces spaces = {f.by_id,
                       fn->kernel && !ir_is_grid_kernel(fn) ? SPACE_GLOBAL : SPACE_GENERIC};
    if (spaces.behind_generic == SPACE_GENERIC)
        return spaces;
    IR_WALK(inst, &fn->body)
        if (leaks(&spaces, inst))
            spaces.behind_generic = SPACE_GENERIC;
    return spaces;
}

/* ---- Invariant loads ---- */

/* A program may not read a reduction's original while that runs, so one that the kernel ends with
 * changes nothing that is read. */
static bool ends_kernel(const HdInst *inst)
{
    for (inst = inst->next; inst->op != IR_RETURN;
         inst = inst->op == IR_BREAK ? inst->target->next : inst->next)
        if (inst->op != IR_BREAK && inst->op != IR_REDUCE && !ir_has(inst, OP_PURE))
            return false;
    return true;
}

static bool may_write_global(const HdInst *inst)
{
    if (!ir_has(inst, OP_WRITES) || inst->op == IR_BARRIER || inst->op == IR_FENCE ||
        inst->op == IR_CRITICAL || inst->op == IR_SECONDS ||
        (inst->op == IR_REDUCE && ends_kernel(inst)))
        return false;
    return inst->op == IR_CALL || alias_root(ir_arg(inst, 0))->op != IR_ALLOCA;
}

static bool is_only_loaded_from(const HdFunc *fn, const HdInst *root)
{
    IR_WALK(inst, &fn->body)
        for (uint32_t i = 0; i < inst->args.count; i++)
            if (alias_root(ir_arg(inst, i)) == root && inst->op != IR_LOAD && inst->op != IR_PTRADD)
                return false;
    return true;
}

static bool is_restrict(const HdFunc *fn, const HdInst *root)
{
    for (uint32_t i = 0; i < fn->params.count; i++)
        if (fn->params.items[i] == root)
            return fn->kernel->args.items[i].qualifiers & KERNEL_ARG_RESTRICT;
    return false;
}

/* Arguments may be aliases, unless both are `restrict`: a plain one may be based on one that is. */
bool gpu_mark_invariant_loads(HdFunc *fn)
{
    bool writes = false, writes_anywhere = false;
    IR_WALK(inst, &fn->body) {
        if (may_write_global(inst)) {
            writes = true;
            writes_anywhere |= !is_restrict(fn, alias_root(ir_arg(inst, 0)));
        }
    }
    bool *is_invariant = OPT_TABLE(fn, bool);
    VEC_FOR_EACH(param, &fn->params)
        is_invariant[(*param)->id] = (*param)->type == IR_PTR && !writes_anywhere &&
                                     (!writes || is_restrict(fn, *param)) &&
                                     is_only_loaded_from(fn, *param);
    /* Before its fork, the original of a reduction may still be read. */
    bool changed = false, has_reduction = edit_contains(&fn->body, IR_REDUCE);
    IR_WALK(inst, &fn->body) {
        const HdInst *root =
            inst->op == IR_LOAD && !inst->flags ? alias_root(ir_arg(inst, 0)) : NULL;
        if (has_reduction && !edit_enclosing_fork(inst))
            continue;
        if (root && (is_invariant[root->id] ||
                     (root->op == IR_GLOBAL && root->symbol->global->is_constant))) {
            inst->flags = IR_INVARIANT;
            changed = true;
        }
    }
    return changed;
}
