/* What a block's threads do together: barriers, reductions and critical sections. */
#include "target/gpu/plan.h"

#include <inttypes.h>

void collective_barrier(const HdGpuPlanner *p, HdBuilder *b, HdRegionThreads threads)
{
    if (ir_is_const(threads.count, 1))
        return;
    if (!threads.is_partial) {
        ir_nullary(b, IR_BARRIER, IR_VOID);
        return;
    }
    HdBuilder several = ir_when(b, ir_binary_const(b, IR_NE, threads.count, 1));
    if (p->program->options->has_subgroups)
        ir_nullary(&several, IR_BARRIER, IR_VOID);
    else
        ir_build(&several, IR_BARRIER_ANY, IR_BOOL, ir_bool(b, false), NULL, NULL);
}

/* ---- Reductions ---- */

/* Without an instruction, each round combines with the lane whose number differs in one bit. */
static HdValue combine_warp(const HdGpuPlanner *p, HdBuilder *b, HdOp combiner, HdValue value)
{
    if (p->program->options->has_warp_reduce && value->type == IR_I32 && combiner != IR_MUL) {
        HdValue total = ir_build(b, IR_WARP_REDUCE, IR_I32, ir_i32(b, -1), value, NULL);
        total->combiner = combiner;
        return total;
    }
    for (int64_t bit = GPU_WARP / 2; bit > 0; bit /= 2) {
        HdValue partner = ir_build(b, IR_SHUFFLE_XOR, value->type, value, NULL, NULL);
        partner->number = bit;
        value = ir_binary(b, combiner, value, partner);
    }
    return value;
}

static void update_original(HdBuilder *b, const HdInst *reduce, HdValue value)
{
    HdInst *update = ir_build(b, IR_ATOMIC_UPDATE, value->type, ir_arg(reduce, 0),
                              ir_wrap_to(b, reduce->memory, value), NULL);
    reduction_describe(update, reduce->combiner, reduce->memory);
}

static HdValue scratch_slot(HdGpuPlanner *p, HdBuilder *b, HdValue index)
{
    if (!p->scratch)
        p->scratch =
            gpu_shared_object(p->fn, GPU_MAX_THREADS / GPU_WARP * sizeof(int64_t), sizeof(int64_t));
    return ir_element(b, p->scratch, ir_convert(b, IR_SEXT, IR_I64, index), sizeof(int64_t));
}

/* Within each warp, then across them in the first, and then one atomic for the whole block. */
static void reduce_whole_warps(HdGpuPlanner *p, HdBuilder *b, const HdInst *reduce,
                               HdRegionThreads threads)
{
    HdValue value = combine_warp(p, b, reduce->combiner, ir_arg(reduce, 1));
    HdIrMemory memory = ir_memory_of(value->type);
    HdValue thread = ir_nullary(b, IR_GPU_THREAD, IR_I32);
    HdBuilder first_lane =
        ir_when(b, ir_binary_const(b, IR_EQ, ir_binary_const(b, IR_UREM, thread, GPU_WARP), 0));
    ir_store(&first_lane, memory,
             scratch_slot(p, &first_lane, ir_binary_const(&first_lane, IR_UDIV, thread, GPU_WARP)),
             value);
    collective_barrier(p, b, threads);

    HdBuilder in = ir_when(b, ir_binary_const(b, IR_SLT, thread, GPU_WARP));
    HdValue has_part =
        ir_binary(&in, IR_SLT, thread, ir_binary_const(&in, IR_UDIV, threads.count, GPU_WARP));
    HdValue part =
        ir_load(&in, memory, scratch_slot(p, &in, ir_select(&in, has_part, thread, ir_i32(b, 0))));
    value = combine_warp(
        p, &in, reduce->combiner,
        ir_select(&in, has_part, part, ir_identity(p->fn, reduce->combiner, reduce->memory)));
    HdBuilder leader = ir_when(&in, ir_binary_const(&in, IR_EQ, thread, 0));
    update_original(&leader, reduce, value);
    collective_barrier(p, b, threads);
}

/* `threads.count` is NULL outside a region's own code. */
void collective_reduce(HdGpuPlanner *p, HdInst *reduce, HdRegionThreads threads)
{
    HdBuilder b = ir_builder_before(p->fn, reduce);
    HdValue value = ir_arg(reduce, 1);
    if (threads.count && p->program->options->has_subgroups) {
        value = ir_unary(&b, IR_BLOCK_REDUCE, value);
        value->combiner = reduce->combiner;
        b = ir_when(&b, ir_binary_const(&b, IR_EQ, ir_nullary(&b, IR_GPU_THREAD, IR_I32), 0));
    } else if (threads.count) {
        HdBuilder whole =
            ir_when(&b, ir_binary_const(&b, IR_EQ,
                                        ir_binary_const(&b, IR_UREM, threads.count, GPU_WARP), 0));
        whole.block->owner->flags = IR_LIKELY;
        b = ir_builder_before(p->fn, ir_arm(whole.block->owner, 1)->last);
        reduce_whole_warps(p, &whole, reduce, threads);
    }
    update_original(&b, reduce, value);
    ir_remove(reduce);
}

/* ---- Critical sections ---- */

static HdValue lock_of(HdFunc *fn, int64_t name)
{
    const char *text = arena_printf(fn->module->arena, "heddle.lock.%" PRIx64, (uint64_t)name);
    HdSymbol *lock = ir_find_symbol(fn->module, text);
    if (!lock) {
        lock = ir_add_global(fn->module, text);
        lock->linkage = SYMBOL_INTERNAL;
        lock->global->size = lock->global->align = sizeof(int32_t);
    }
    return ir_address_of(fn, lock);
}

/* A warp's lanes take turns, since on many GPUs one cannot wait for another. Leaves `b` in the
 * thread's own. */
static void enter_turn(const HdGpuPlanner *p, HdBuilder *b)
{
    bool has_subgroups = p->program->options->has_subgroups;
    HdValue lane =
        has_subgroups ? ir_nullary(b, IR_SUBGROUP_LANE, IR_I32)
                      : ir_binary_const(b, IR_UREM, ir_nullary(b, IR_GPU_THREAD, IR_I32), GPU_WARP);
    HdValue turns =
        has_subgroups
            ? ir_nullary(b, IR_SUBGROUP_SIZE, IR_I32)
            : ir_binary_const(b, IR_SMIN, ir_nullary(b, IR_GPU_THREADS, IR_I32), GPU_WARP);
    HdValue turn = nest_enter_loop(b, ir_i32(b, 0), turns, ir_i32(b, 1));
    *b = ir_when(b, ir_binary(b, IR_EQ, lane, turn));
}

void collective_lower_critical(const HdGpuPlanner *p, HdInst *critical)
{
    HdFunc *fn = p->fn;
    HdBuilder b = ir_builder_before(fn, critical), after = ir_builder_before(fn, critical->next);
    HdValue lock = lock_of(fn, critical->number);
    const HdValueList *results = &critical->construct->results;
    HdValueList kept = {0};
    VEC_FOR_EACH(result, results)
        VEC_PUSH(opt_scratch(fn), &kept, edit_variable(&b, (*result)->type));

    enter_turn(p, &b);
    HdInst *loop = ir_nullary(&b, IR_LOOP, IR_VOID);
    HdBuilder in = ir_builder_in(&b, loop, 0);
    HdValue was_held = ir_build(&in, IR_ATOMIC_SWAP, IR_I32, lock, ir_i32(&b, 1), NULL);
    was_held->memory = MEM_I32;
    ir_break_if(&in, ir_binary_const(&in, IR_EQ, was_held, 0), loop);
    ir_nullary(&in, IR_NEXT, IR_VOID);
    ir_nullary(&b, IR_FENCE, IR_VOID);

    HdCloner cloner = edit_cloner(fn);
    HdInst *body = edit_clone(&cloner, &b, critical);
    edit_into_block(body, 0);
    for (uint32_t i = 0; i < results->count; i++) {
        edit_set(&b, kept.items[i], body->construct->results.items[i]);
        ir_replace(results->items[i], edit_get(&after, kept.items[i]));
    }
    ir_nullary(&b, IR_FENCE, IR_VOID);
    ir_build(&b, IR_ATOMIC_STORE, IR_VOID, lock, ir_i32(&b, 0), NULL)->memory = MEM_I32;
    ir_remove(critical);
}
