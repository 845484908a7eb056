/* What the threads of a block do together, built from barriers and shared memory. */
#include "target/common/nest.h"
#include "target/common/reduction.h"
#include "target/spirv/lower.h"

enum { WORD = 4, SMALLEST_SUBGROUP = 4 };

bool spirv_is_collective(const HdShader *shader, const HdInst *inst)
{
    switch (inst->op) {
    case IR_BARRIER:
    case IR_BLOCK_REDUCE:
    case IR_SYNC_BLOCK:
    case IR_SYNC_COUNT:
    case IR_SYNC_ANY:
    case IR_SYNC_ALL:
    case IR_WARP_SHUFFLE:
    case IR_WARP_REDUCE: return true;
    case IR_SYNC_WARP: return !shader->described.uses_subgroups_as_warps;
    default: return false;
    }
}

/* It orders shared memory alone. */
static void own_barrier(HdBuilder *b)
{
    ir_nullary(b, IR_BARRIER, IR_VOID)->flags = IR_TEAM_SCOPE;
}

static uint64_t most_threads(const HdCollectives *c)
{
    uint32_t bound = c->shader->described.max_threads;
    return bound && bound < GPU_MAX_THREADS ? spirv_align_up(bound, IR_WARP_SIZE) : GPU_MAX_THREADS;
}

static HdValue element(HdBuilder *b, HdValue array, HdValue index, int64_t size)
{
    return ir_element(b, array, ir_convert(b, IR_SEXT, IR_I64, index), size);
}

/* ---- An exchange with a word for each thread ---- */

static HdValue word_of(HdCollectives *c, HdBuilder *b, HdValue thread)
{
    if (!c->exchange)
        c->exchange = gpu_shared_object(b->fn, most_threads(c) * WORD, WORD);
    return element(b, c->exchange, thread, WORD);
}

static HdValue thread_in_lane(HdBuilder *b, HdValue lane)
{
    return ir_binary(b, IR_OR, ir_binary_const(b, IR_AND, spirv_thread_number(b), -IR_WARP_SIZE),
                     ir_binary_const(b, IR_AND, lane, IR_WARP_SIZE - 1));
}

static HdValue read_when_written(HdBuilder *b, HdValue address)
{
    own_barrier(b);
    HdValue value = ir_load(b, MEM_I32, address);
    own_barrier(b);
    return value;
}

static HdValue shuffle(HdCollectives *c, HdBuilder *b, HdValue value, HdValue lane)
{
    ir_store(b, MEM_I32, word_of(c, b, spirv_thread_number(b)), value);
    return read_when_written(b, word_of(c, b, thread_in_lane(b, lane)));
}

/* In the word of `collector`, for all threads that name the same one. */
static HdValue combine_words(HdCollectives *c, HdBuilder *b, HdOp combiner, HdValue value,
                             HdValue collector, HdValue is_active)
{
    HdValue identity = ir_identity(b->fn, combiner, MEM_I32), total = word_of(c, b, collector);
    ir_store(b, MEM_I32, word_of(c, b, spirv_thread_number(b)), identity);
    own_barrier(b);
    HdBuilder in =
        ir_when(b, ir_binary(b, IR_AND, is_active, ir_binary(b, IR_NE, value, identity)));
    reduction_describe(ir_build(&in, IR_ATOMIC_UPDATE, IR_I32, total, value, NULL), combiner,
                       MEM_I32);
    return read_when_written(b, total);
}

/* ---- Votes ---- */

static HdValue access_word(HdBuilder *b, HdOp op, HdValue address, HdValue value)
{
    HdValue access = ir_build(b, op, value ? IR_VOID : IR_I32, address, value, NULL);
    access->memory = MEM_I32;
    return access;
}

static void prepare_votes(HdCollectives *c, HdFunc *fn)
{
    c->votes = gpu_shared_object(fn, 2L * WORD, WORD);
    HdBuilder b = ir_builder_before(fn, c->votes->next);
    c->vote_count = edit_variable_of(&b, ir_i32(&b, 0));
    access_word(&b, IR_ATOMIC_STORE, c->votes, ir_i32(&b, 0));
    access_word(&b, IR_ATOMIC_STORE, ir_offset(&b, c->votes, WORD), ir_i32(&b, 0));
    own_barrier(&b);
}

/* A thread says yes by writing the vote's number, so nothing has to be cleared. Votes take turns
 * with two words, so one barrier is enough. */
HdValue spirv_build_vote(HdCollectives *c, HdBuilder *b, HdValue vote)
{
    if (!c->votes)
        prepare_votes(c, b->fn);
    HdValue number = ir_binary_const(b, IR_ADD, edit_get(b, c->vote_count), 1);
    edit_set(b, c->vote_count, number);
    HdValue word = element(b, c->votes, ir_binary_const(b, IR_AND, number, 1), WORD);
    HdBuilder yes = ir_when(b, vote);
    access_word(&yes, IR_ATOMIC_STORE, word, number);
    ir_nullary(b, IR_BARRIER, IR_VOID);
    return ir_binary(b, IR_EQ, ir_load(b, MEM_I32, word), number);
}

/* ---- OpenMP's reductions ---- */

/* Each subgroup leaves its part in shared memory, and thread 0 combines those. Without subgroup
 * arithmetic, each thread is one. */
static HdValue reduce_block(HdCollectives *c, HdBuilder *b, const HdInst *reduce, HdValue is_active)
{
    bool has_subgroups = spirv_has(c->shader->target, SPIRV_SUBGROUP_ARITHMETIC);
    HdIrMemory memory = ir_memory_of(reduce->type);
    HdValue identity = ir_identity(b->fn, reduce->combiner, memory);
    HdValue part = ir_select(b, is_active, ir_arg(reduce, 0), identity);
    int64_t size = ir_memory_size(memory);
    if (!c->partials)
        c->partials = gpu_shared_object(b->fn, 0, sizeof(int64_t));
    int64_t room = size * GPU_MAX_THREADS / (has_subgroups ? SMALLEST_SUBGROUP : 1);
    c->partials->number = room > c->partials->number ? room : c->partials->number;

    HdBuilder writer = *b;
    if (has_subgroups) {
        part = ir_unary(b, IR_SUBGROUP_REDUCE, part);
        part->combiner = reduce->combiner;
        writer = ir_when(b, ir_nullary(b, IR_SUBGROUP_ELECT, IR_BOOL));
    }
    HdValue index = ir_nullary(&writer, has_subgroups ? IR_SUBGROUP_INDEX : IR_GPU_THREAD, IR_I32);
    ir_store(&writer, memory, element(&writer, c->partials, index, size), part);
    own_barrier(b);

    HdValue total = edit_variable_of(b, identity);
    HdBuilder in = ir_when(b, ir_binary_const(b, IR_EQ, spirv_thread_number(b), 0));
    HdValue count = ir_nullary(&in, has_subgroups ? IR_SUBGROUP_COUNT : IR_GPU_THREADS, IR_I32);
    index = nest_enter_loop(&in, ir_i32(b, 0), count, ir_i32(b, 1));
    part = ir_load(&in, memory, element(&in, c->partials, index, size));
    edit_set(&in, total, ir_binary(&in, reduce->combiner, edit_get(&in, total), part));
    own_barrier(b);
    return edit_get(b, total);
}

HdValue spirv_build_collective(HdCollectives *c, HdBuilder *b, const HdInst *inst,
                               HdValue is_active)
{
    HdValue first = inst->args.count ? ir_arg(inst, 0) : NULL;
    switch (inst->op) {
    case IR_BLOCK_REDUCE: return reduce_block(c, b, inst, is_active);
    case IR_SYNC_ANY: return spirv_build_vote(c, b, ir_binary(b, IR_AND, is_active, first));
    case IR_SYNC_ALL:
        return ir_not(b, spirv_build_vote(c, b, ir_binary(b, IR_AND, is_active, ir_not(b, first))));
    case IR_SYNC_COUNT:
        ir_nullary(b, IR_BARRIER, IR_VOID);
        return combine_words(c, b, IR_ADD, ir_convert(b, IR_ZEXT, IR_I32, first), ir_i32(b, 0),
                             is_active);
    case IR_WARP_SHUFFLE: return shuffle(c, b, ir_arg(inst, 1), ir_arg(inst, 2));
    case IR_WARP_REDUCE:
        return combine_words(c, b, inst->combiner, ir_arg(inst, 1),
                             thread_in_lane(b, ir_unary(b, IR_CTZ, first)), is_active);
    default: ir_nullary(b, IR_BARRIER, IR_VOID); return NULL;
    }
}
