/* What has no vector form runs as scalar code in a loop over the active lanes: calls, atomics,
 * critical sections, scatters. Operands reach it, and results leave it, through small arrays.
 *
 * Neighbouring instructions of that kind share one loop, along with the scattered loads between
 * them, so that `bin[k[i]] += x[i]` never moves through vector registers at all. Running lane after
 * lane is the source's sequential order, so it is right for threads and for simd loops alike. */
#include "opt/alias.h"
#include "opt/passes.h"
#include "target/cpu/vectorize/vectorizer.h"

enum { MAX_RUN_LENGTH = 256, RECORD_FIELDS = 4 };

typedef struct {
    HdVectorizer *v; /* whose builder stands before the loop */
    HdBuilder body;
    HdValue lane; /* an i64 */
    HdCloner cloner;
} HdLaneLoop;

static HdIrMemory array_memory(HdIrType type)
{
    return type == IR_BOOL ? MEM_I32 : ir_memory_of(type);
}

static HdValue new_array(HdVectorizer *v, HdIrMemory memory)
{
    return ir_alloca(&v->b, (uint64_t)v->lanes * ir_memory_size(memory), VECTOR_ALIGN);
}

static HdValue access_array(HdVectorizer *v, HdValue array, HdIrMemory memory, HdValue stored)
{
    HdValue all = ir_const(v->fn, vec_type(v, IR_BOOL), true);
    HdInst *access = stored ? ir_build(&v->b, IR_STORE_STRIDED, IR_VOID, array, all, stored)
                            : ir_build(&v->b, IR_LOAD_STRIDED, vec_type(v, ir_memory_type(memory)),
                                       array, all, NULL);
    access->memory = memory;
    access->number = ir_memory_size(memory);
    return access;
}

static HdValue element(HdLaneLoop *loop, HdValue array, HdIrMemory memory)
{
    return ir_element(&loop->body, array, loop->lane, ir_memory_size(memory));
}

static HdValue extract_lane(HdLaneLoop *loop, HdValue value)
{
    HdVectorizer *v = loop->v;
    HdIrMemory memory = array_memory(value->type);
    HdValue vector = vec_vector(v, value), array = new_array(v, memory);
    if (value->type == IR_BOOL)
        vector = ir_convert(&v->b, IR_ZEXT, IR_I32, vector);
    access_array(v, array, memory, vector);
    HdValue scalar = ir_load(&loop->body, memory, element(loop, array, memory));
    return value->type == IR_BOOL ? ir_binary_const(&loop->body, IR_NE, scalar, 0) : scalar;
}

/* Address arithmetic is free in a scalar access, and would double the width of what is extracted.
 */
static bool is_cheaper_as_scalar(const HdVectorizer *v, const HdInst *value)
{
    if (value->op == IR_ADD || value->op == IR_MUL)
        return shape_is_uniform(vec_shape(v, ir_arg(value, 1)));
    return value->op == IR_PTRADD || value->op == IR_SEXT || value->op == IR_ZEXT;
}

static void provide(HdLaneLoop *loop, HdValue value);

static void clone_into_loop(HdLaneLoop *loop, const HdInst *inst)
{
    VEC_FOR_EACH(arg, &inst->args)
        provide(loop, *arg);
    IR_FOR_EACH_ARM(arm, inst)
        IR_WALK(inner, arm)
            VEC_FOR_EACH(arg, &inner->args)
                if (!ir_is_inside(*arg, inst))
                    provide(loop, *arg);
    edit_clone(&loop->cloner, &loop->body, inst);
}

/* Makes an old value's scalar for the current lane known to the cloner. */
static void provide(HdLaneLoop *loop, HdValue value)
{
    HdVectorizer *v = loop->v;
    const HdShape *shape = vec_shape(v, value);
    if (edit_mapped(&loop->cloner, value) != value)
        return;
    if (shape->is_varying || shape->is_guarded) {
        if (is_cheaper_as_scalar(v, value))
            clone_into_loop(loop, value);
        else
            edit_map(&loop->cloner, value, extract_lane(loop, value));
        return;
    }
    HdValue scalar = vec_base(v, value);
    if (shape->stride) {
        HdValue offset = ir_binary_const(&loop->body, IR_MUL, loop->lane, shape->stride);
        if (value->type == IR_I32)
            offset = ir_convert(&loop->body, IR_TRUNC, IR_I32, offset);
        scalar = ir_binary(&loop->body, value->type == IR_PTR ? IR_PTRADD : IR_ADD, scalar, offset);
    }
    edit_map(&loop->cloner, value, scalar);
}

/* Leaves the vectoriser's builder before the loop. */
static HdLaneLoop open_loop(HdVectorizer *v)
{
    HdLaneLoop loop = {.v = v, .cloner = edit_cloner(v->fn)};
    HdBuilder *b = &v->b;
    HdValue bits = v->mask ? ir_build(b, IR_MASK_BITS, IR_I32, v->mask, NULL, NULL) : ir_i64(b, 0);
    HdInst *construct = ir_build(b, IR_LOOP, IR_VOID, bits, NULL, NULL);
    HdValue state = ir_add_param(v->fn, construct, bits->type), following, is_done;
    HdBuilder in = ir_builder_in(b, construct, 0);
    if (v->mask) {
        loop.lane = ir_convert(&in, IR_SEXT, IR_I64, ir_unary(&in, IR_CTZ, state));
        following = ir_binary(&in, IR_AND, state, ir_binary_const(&in, IR_ADD, state, -1));
        is_done = ir_binary_const(&in, IR_EQ, following, 0);
    } else {
        loop.lane = state;
        following = ir_binary_const(&in, IR_ADD, state, 1);
        is_done = ir_binary_const(&in, IR_EQ, following, v->lanes);
    }
    ir_break_if(&in, is_done, construct);
    ir_build(&in, IR_NEXT, IR_VOID, following, NULL, NULL);
    loop.body = ir_builder_before(v->fn, is_done);
    b->before = construct;
    return loop;
}

static void collect(HdLaneLoop *loop, HdValue value)
{
    HdVectorizer *v = loop->v;
    if (!v->use_counts[value->id]) {
        v->forms[value->id] = (HdForms){.vector = ir_undef(v->fn, vec_type(v, value->type))};
        return;
    }
    HdIrMemory memory = array_memory(value->type);
    HdValue array = new_array(v, memory), scalar = edit_mapped(&loop->cloner, value);
    if (value->type == IR_BOOL)
        scalar = ir_convert(&loop->body, IR_ZEXT, IR_I32, scalar);
    ir_store(&loop->body, memory, element(loop, array, memory), scalar);
    HdValue vector = access_array(v, array, memory, NULL);
    if (value->type == IR_BOOL)
        vector = ir_binary_const(&v->b, IR_NE, vector, 0);
    v->forms[value->id] = (HdForms){.vector = vector};
}

static void collect_results(HdLaneLoop *loop, HdInst *inst)
{
    if (inst->type != IR_VOID)
        collect(loop, inst);
    if (inst->construct)
        VEC_FOR_EACH(result, &inst->construct->results)
            collect(loop, *result);
}

void vec_emit_for_each_lane(HdVectorizer *v, HdInst *inst)
{
    HdBuilder after = v->b;
    HdLaneLoop loop = open_loop(v);
    clone_into_loop(&loop, inst);
    v->b = after;
    collect_results(&loop, inst);
}

/* A run is made of members, which go into the loop, and of pure instructions that depend on none
 * of them, which are emitted before it. */
typedef struct {
    HdVectorizer *v;
    HdMap members;
    uint32_t open_uses; /* of members, by instructions not yet taken */
} HdRun;

static bool is_member(const HdRun *run, const HdInst *inst)
{
    return map_get_pointer(&run->members, inst) != NULL;
}

/* Returns false if the run cannot get past `inst`. */
static bool extend_run(HdRun *run, HdInst *inst)
{
    HdVectorizer *v = run->v;
    uint32_t member_operands = 0;
    VEC_FOR_EACH(arg, &inst->args)
        member_operands += is_member(run, *arg);
    if (edit_is_speculatable(inst) && member_operands == 0)
        return true;
    bool is_scattered_load =
        inst->op == IR_LOAD && vec_shape(v, inst)->is_varying && !vec_is_contiguous(v, inst);
    bool is_simple_effect = vec_needs_each_lane(v, inst) && !inst->construct && inst->op != IR_CALL;
    if (!edit_is_speculatable(inst) && !is_scattered_load && !is_simple_effect)
        return false;
    map_put_pointer(opt_scratch(v->fn), &run->members, inst, inst);
    run->open_uses += v->use_counts[inst->id] - member_operands;
    return true;
}

/* Whether a member can go ahead of those from `first` on that are still waiting. */
static bool can_go_early(const HdRun *run, const HdInst *first, const HdInst *member)
{
    if (!ir_has(member, OP_PURE) && (member->op != IR_LOAD || !alias_is_plain_access(member)))
        return false;
    VEC_FOR_EACH(arg, &member->args)
        if (is_member(run, *arg))
            return false;
    for (const HdInst *inst = first; member->op == IR_LOAD && inst != member; inst = inst->next)
        if (is_member(run, inst) && alias_may_clobber(inst, member))
            return false;
    return true;
}

/* Loads go before the stores that cannot change them. The C compiler could not tell, and can then
 * merge a lane's neighbouring accesses into vectors. */
static void clone_members(HdRun *run, HdLaneLoop *loop, const HdInst *first, const HdInst *last)
{
    for (const HdInst *inst = first; inst != last; inst = inst->next) {
        if (is_member(run, inst) && can_go_early(run, first, inst)) {
            clone_into_loop(loop, inst);
            map_put_pointer(opt_scratch(run->v->fn), &run->members, inst, NULL);
        }
    }
    for (const HdInst *inst = first; inst != last->next; inst = inst->next)
        if (is_member(run, inst))
            clone_into_loop(loop, inst);
}

HdInst *vec_emit_run_for_each_lane(HdVectorizer *v, HdInst *first)
{
    /* The run ends at an effect after which no member's value is needed. It pays only while it is
     * mostly memory accesses, since its arithmetic is scalar. */
    HdRun run = {.v = v};
    HdInst *last = NULL, *inst = first;
    int64_t gain = 0;
    for (uint32_t length = 0; length < MAX_RUN_LENGTH && extend_run(&run, inst); length++) {
        if (is_member(&run, inst))
            gain += ir_has(inst, OP_PURE) ? -1 : 2;
        if (run.open_uses == 0 && gain > 0 && vec_needs_each_lane(v, inst))
            last = inst;
        inst = inst->next;
    }
    if (!last)
        return NULL;

    uint32_t stores = 1;
    for (inst = first; inst != last; inst = inst->next) {
        if (!is_member(&run, inst))
            vec_emit_value(v, inst);
        stores += ir_has(inst, OP_WRITES);
    }
    v->stores_records |= stores >= RECORD_FIELDS;
    HdBuilder after = v->b;
    HdLaneLoop loop = open_loop(v);
    clone_members(&run, &loop, first, last);
    v->b = after;
    return last;
}
