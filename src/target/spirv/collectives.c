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
    return bound && bound < GPU_MAX_THREADS ? align_up(bound, IR_WARP_SIZE) : GPU_MAX_THREADS;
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

/* Counters in shared memory, and a variable in which each thread follows them. All start at 0. */
static HdTally *prepared(HdTally *tally, HdFunc *fn, int64_t words)
{
    if (tally->words)
        return tally;
    tally->words = gpu_shared_object(fn, (uint64_t)words * WORD, WORD);
    HdBuilder b = ir_builder_before(fn, tally->words->next);
    tally->so_far = edit_variable_of(&b, ir_i32(&b, 0));
    for (int64_t i = 0; i < words; i++)
        access_word(&b, IR_ATOMIC_STORE, ir_offset(&b, tally->words, i * WORD), ir_i32(&b, 0));
    own_barrier(&b);
    return tally;
}

/* A thread says yes by writing the vote's number, so nothing has to be cleared. Votes take turns
 * with two words, so one barrier is enough. */
HdValue spirv_build_vote(HdCollectives *c, HdBuilder *b, HdValue vote)
{
    const HdTally *votes = prepared(&c->votes, b->fn, 2);
    HdValue number = ir_binary_const(b, IR_ADD, edit_get(b, votes->so_far), 1);
    edit_set(b, votes->so_far, number);
    HdValue word = element(b, votes->words, ir_binary_const(b, IR_AND, number, 1), WORD);
    HdBuilder yes = ir_when(b, vote);
    access_word(&yes, IR_ATOMIC_STORE, word, number);
    ir_nullary(b, IR_BARRIER, IR_VOID);
    return ir_binary(b, IR_EQ, ir_load(b, MEM_I32, word), number);
}

/* ---- OpenMP's reductions ---- */

static HdValue partial_at(HdCollectives *c, HdBuilder *b, HdValue index, HdIrType type)
{
    bool has_subgroups = spirv_has(c->shader->target, SPIRV_SUBGROUP_ARITHMETIC);
    int64_t size = ir_type_size(type);
    int64_t room = size * GPU_MAX_THREADS / (has_subgroups ? SMALLEST_SUBGROUP : 1);
    if (!c->partials)
        c->partials = gpu_shared_object(b->fn, 0, sizeof(int64_t));
    c->partials->number = room > c->partials->number ? room : c->partials->number;
    return element(b, c->partials, index, size);
}

/* Returns how many there are. Subgroups draw their places, since not every driver numbers them
 * rightly when the last one is not full. */
static HdValue leave_partials(HdCollectives *c, HdBuilder *b, HdOp combiner, HdValue part)
{
    HdIrMemory memory = ir_memory_of(part->type);
    if (!spirv_has(c->shader->target, SPIRV_SUBGROUP_ARITHMETIC)) {
        ir_store(b, memory, partial_at(c, b, spirv_thread_number(b), part->type), part);
        own_barrier(b);
        return ir_nullary(b, IR_GPU_THREADS, IR_I32);
    }
    const HdTally *tickets = prepared(&c->tickets, b->fn, 1);
    HdValue first = edit_get(b, tickets->so_far);
    part = ir_unary(b, IR_SUBGROUP_REDUCE, part);
    part->combiner = combiner;
    HdBuilder in = ir_when(b, ir_nullary(b, IR_SUBGROUP_ELECT, IR_BOOL));
    HdValue ticket = ir_build(&in, IR_ATOMIC_UPDATE, IR_I32, tickets->words, ir_i32(b, 1), NULL);
    reduction_describe(ticket, IR_ADD, MEM_I32);
    ir_store(&in, memory, partial_at(c, &in, ir_binary(&in, IR_SUB, ticket, first), part->type),
             part);
    own_barrier(b);
    HdValue end = ir_load(b, MEM_I32, tickets->words);
    edit_set(b, tickets->so_far, end);
    return ir_binary(b, IR_SUB, end, first);
}

/* Each subgroup leaves its part in shared memory, and thread 0 combines those. */
static HdValue reduce_block(HdCollectives *c, HdBuilder *b, const HdInst *reduce, HdValue is_active)
{
    HdIrMemory memory = ir_memory_of(reduce->type);
    HdValue identity = ir_identity(b->fn, reduce->combiner, memory);
    HdValue count = leave_partials(c, b, reduce->combiner,
                                   ir_select(b, is_active, ir_arg(reduce, 0), identity));
    HdValue total = edit_variable_of(b, identity);
    HdBuilder in = ir_when(b, ir_binary_const(b, IR_EQ, spirv_thread_number(b), 0));
    HdValue index = nest_enter_loop(&in, ir_i32(b, 0), count, ir_i32(b, 1));
    HdValue part = ir_load(&in, memory, partial_at(c, &in, index, reduce->type));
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
