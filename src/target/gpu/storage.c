/* Where local objects live.
 *
 * A team's own are in shared memory, since its threads must reach them, and a thread's are private.
 * The heap takes what is too large for either, has no constant size, or is a thread's but has its
 * address given to others. */
#include "target/common/pointers.h"
#include "target/gpu/plan.h"

enum {
    SHARED_RESERVE = 8 << 10, /* for reductions and broadcasts */
    /* The driver reserves a thread's stack for every thread that could run. */
    MAX_PRIVATE_OBJECT = 16 << 10,
    HEAP_ALIGN = 16,
};

static bool belongs_to_team(const HdGpuPlanner *p, const HdInst *inst)
{
    return p->has_regions && !plan_region_around(p, inst);
}

/* ---- Arrays under reduction ---- */

/* Leaves `b` in a loop over the elements, which a team's threads share; returns the index. */
static HdValue enter_elements(const HdGpuPlanner *p, HdBuilder *b, const HdInst *inst,
                              HdValue count)
{
    if (!belongs_to_team(p, inst))
        return nest_enter_loop(b, ir_i64(b, 0), count, ir_i64(b, 1));
    HdInst *region = ir_build(b, IR_PARALLEL, IR_VOID, ir_i32(b, 0), NULL, NULL);
    *b = ir_builder_in(b, region, 0);
    b->before = ir_break(b, region);
    const HdValue args[] = {ir_i64(b, 0), ir_i64(b, 0), count};
    return nest_new_workshare(b, IR_OVER_THREADS, args, 1)->construct->params.items[0];
}

static void lower_reduction_copy(const HdGpuPlanner *p, HdInst *inst)
{
    HdBuilder b = ir_builder_before(p->fn, inst);
    HdValue count = ir_arg(inst, 0), copy;
    uint32_t size = ir_memory_size(inst->memory);
    if (count->op == IR_CONST && count->number > 0) {
        copy = ir_alloca(&b, (uint64_t)count->number * size, size);
    } else {
        copy = ir_build(&b, IR_ALLOCA_DYNAMIC, IR_PTR, ir_binary_const(&b, IR_MUL, count, size),
                        NULL, NULL);
        copy->align = size;
    }
    HdValue index = enter_elements(p, &b, inst, count);
    ir_store(&b, inst->memory, ir_element(&b, copy, index, size),
             ir_identity(p->fn, inst->combiner, inst->memory));
    ir_replace(inst, copy);
}

/* An element that was never updated is skipped, which saves its atomic. */
static void lower_array_reduction(const HdGpuPlanner *p, HdInst *inst)
{
    HdBuilder b = ir_builder_before(p->fn, inst);
    uint32_t size = ir_memory_size(inst->memory);
    HdValue index = enter_elements(p, &b, inst, ir_arg(inst, 2));
    HdValue part = ir_load(&b, inst->memory, ir_element(&b, ir_arg(inst, 1), index, size));
    HdValue identity = ir_identity(p->fn, inst->combiner, inst->memory);
    b = ir_when(&b, ir_binary(&b, IR_NE, reduction_as_integer(&b, part),
                              reduction_as_integer(&b, identity)));
    HdValue target = ir_element(&b, ir_arg(inst, 0), index, size);
    reduction_describe(ir_build(&b, IR_ATOMIC_UPDATE, part->type, target, part, NULL),
                       inst->combiner, inst->memory);
    ir_remove(inst);
}

static void note_lack_of_shared(const HdGpuPlanner *p)
{
    if (p->program->options->wants_more_shared)
        *p->program->options->wants_more_shared = true;
}

/* Updates that a block would collect in more than shared memory go straight to the original. */
static void share_reduction_copies(HdGpuPlanner *p, HdInst *region)
{
    HdValueList shared = reduction_share_copies(p->fn, region);
    VEC_FOR_EACH(it, &shared) {
        HdValue copy = ir_arg(*it, 1), count = ir_arg(copy, 0);
        if (count->op == IR_CONST &&
            count->number <= p->program->options->shared_size / 3 / ir_memory_size(copy->memory))
            continue;
        if (count->op == IR_CONST)
            note_lack_of_shared(p);
        ir_replace(copy, ir_arg(*it, 0));
        ir_remove(*it);
    }
}

static void lower_array_reductions(HdGpuPlanner *p)
{
    HdValueList regions = {0};
    IR_WALK(inst, &p->fn->body)
        if (plan_is_region(p, inst) && !edit_contains(ir_arm(inst, 0), IR_BARRIER))
            VEC_PUSH(opt_scratch(p->fn), &regions, inst);
    VEC_FOR_EACH(region, &regions)
        share_reduction_copies(p, *region);
    IR_WALK(inst, &p->fn->body) {
        ir_update_args(inst);
        if (inst->op == IR_REDUCTION_COPY)
            lower_reduction_copy(p, inst);
        else if (inst->op == IR_REDUCE_ARRAY)
            lower_array_reduction(p, inst);
    }
}

/* ---- The heap ---- */

static HdValue call_heap(HdBuilder *b, const char *name, HdIrType result, HdValue argument)
{
    return gpu_call_library(b, name, result, &(HdValueList){&argument, 1, 1});
}

static void stop_unless_allocated(HdBuilder *b, HdValue memory)
{
    HdBuilder failed = ir_when(b, ir_binary_const(b, IR_EQ, memory, 0));
    failed.block->owner->flags = IR_UNLIKELY;
    ir_build(&failed, IR_ABORT, IR_VOID,
             gpu_message(&failed, "the device's heap has no room for a local object"), NULL, NULL);
}

static void release_at_exits(HdFunc *fn, HdBlock *scope, HdValue held)
{
    IR_WALK(inst, scope) {
        if (scope->owner ? inst != scope->last : inst->op != IR_RETURN)
            continue;
        HdBuilder b = ir_builder_before(fn, inst);
        call_heap(&b, GPU_RELEASE, IR_VOID, edit_get(&b, held));
    }
}

static void move_to_heap(HdFunc *fn, HdInst *object)
{
    const HdInst *fork = edit_enclosing_fork(object);
    HdBlock *scope = fork ? ir_arm(fork, 0) : &fn->body;
    HdBuilder b = ir_builder_before(fn, scope->first);
    HdValue held = edit_variable_of(&b, ir_const(fn, IR_PTR, 0));

    b = ir_builder_before(fn, object);
    HdValue size = object->op == IR_ALLOCA ? ir_i64(&b, object->number) : ir_arg(object, 0);
    int64_t slack = object->align > HEAP_ALIGN ? object->align : 0;
    if (object->op == IR_ALLOCA_DYNAMIC)
        call_heap(&b, GPU_RELEASE, IR_VOID, edit_get(&b, held));
    /* Never empty, and in whole words for the sake of narrow atomics. */
    size = ir_binary_const(&b, IR_AND, ir_binary_const(&b, IR_ADD, size, slack + 4), -4);
    HdValue memory = call_heap(&b, GPU_ALLOCATE, IR_PTR, size);
    stop_unless_allocated(&b, memory);
    edit_set(&b, held, memory);
    if (slack) {
        HdValue ahead =
            ir_binary(&b, IR_SUB, ir_i64(&b, 0), ir_convert(&b, IR_BITCAST, IR_I64, memory));
        memory = ir_binary(&b, IR_PTRADD, memory, ir_binary_const(&b, IR_AND, ahead, slack - 1));
    }
    ir_replace(object, memory);
    release_at_exits(fn, scope, held);
}

/* Another thread can only use an address while its owner waits for it in some way. */
static bool may_be_lent(const HdGpuPlanner *p, const HdInst *object, uint8_t uses)
{
    bool has_other_threads = p->fn->kernel ? p->has_regions || p->teams : p->program->has_regions;
    if (!has_other_threads || !(uses & POINTER_ESCAPES))
        return false;
    HdBlockUses found = uses_of_block(&p->program->uses, object->block);
    return (found.own | found.called) & (USES_BARRIER | USES_POLLING);
}

void storage_lower(HdGpuPlanner *p)
{
    HdFunc *fn = p->fn;
    lower_array_reductions(p);
    ir_update_all_args(fn);

    HdValueList objects = {0};
    IR_WALK(inst, &fn->body)
        if (inst->op == IR_ALLOCA || inst->op == IR_ALLOCA_DYNAMIC)
            VEC_PUSH(opt_scratch(fn), &objects, inst);

    const uint8_t *uses = pointers_find_uses(fn, &objects);
    int64_t shared_left = (int64_t)p->program->options->shared_size - SHARED_RESERVE;
    VEC_FOR_EACH(it, &objects) {
        HdInst *object = *it;
        int64_t size = object->number + object->align;
        bool is_teams = belongs_to_team(p, object);
        bool fits = is_teams ? size <= shared_left
                             : object->number <= MAX_PRIVATE_OBJECT &&
                                   !may_be_lent(p, object, uses[it - objects.items]);
        if (object->op == IR_ALLOCA_DYNAMIC || !fits) {
            if (is_teams && object->op == IR_ALLOCA)
                note_lack_of_shared(p);
            p->threads_use_heap |= !is_teams;
            move_to_heap(fn, object);
        } else if (is_teams) {
            shared_left -= size;
            ir_replace(object, gpu_shared_object(fn, (uint64_t)object->number, object->align));
        }
    }
}
