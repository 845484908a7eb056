/* Private memory for each lane.
 *
 * An array that is only accessed by whole elements is interleaved, element by element, so that the
 * same index in all lanes is one contiguous access. Anything else is laid out lane after lane. */
#include "opt/alias.h"
#include "opt/passes.h"
#include "target/cpu/vectorize/vectorizer.h"

static bool is_multiple(const HdInst *value, int64_t size)
{
    if (value->op == IR_CONST)
        return value->number % size == 0;
    if (value->op == IR_MUL)
        return is_multiple(ir_arg(value, 1), size);
    return size == 1;
}

static bool is_zeroing(const HdInst *inst, int64_t element_size)
{
    return inst->op == IR_FILL && ir_is_const(ir_arg(inst, 1), 0) &&
           ir_arg(inst, 2)->op == IR_CONST && is_multiple(ir_arg(inst, 2), element_size);
}

/* By ALLOCA: the instructions that use a pointer into it, in order. */
static HdMap find_users(HdFunc *fn, const HdBlock *block)
{
    HdArena *scratch = opt_scratch(fn);
    HdMap by_object = {0};
    IR_WALK(inst, block) {
        VEC_FOR_EACH(arg, &inst->args) {
            const HdInst *root = (*arg)->type == IR_PTR ? alias_root(*arg) : NULL;
            if (!root || root->op != IR_ALLOCA)
                continue;
            HdValueList *users = map_get_pointer(&by_object, root);
            if (!users)
                map_put_pointer(scratch, &by_object, root, users = ARENA_NEW(scratch, HdValueList));
            if (!users->count || VEC_LAST(users) != inst)
                VEC_PUSH(scratch, users, inst);
        }
    }
    return by_object;
}

/* The first access, if all are of its size and at multiples of it; else NULL. */
static const HdInst *typical_access(const HdValueList *users, const HdInst *alloca)
{
    const HdInst *typical = NULL;
    VEC_FOR_EACH(user, users)
        if (!typical && alias_is_plain_access(*user))
            typical = *user;
    if (!typical)
        return NULL;
    int64_t size = ir_memory_size(typical->memory);
    VEC_FOR_EACH(user, users) {
        const HdInst *inst = *user;
        bool is_element = alias_is_plain_access(inst) && ir_memory_size(inst->memory) == size &&
                          (inst->op == IR_LOAD || alias_root(ir_arg(inst, 1)) != alloca);
        if (!is_element && !is_zeroing(inst, size) &&
            !(inst->op == IR_PTRADD && is_multiple(ir_arg(inst, 1), size)))
            return NULL;
    }
    return typical;
}

static void interleave(HdFunc *fn, const HdValueList *users, HdIrMemory memory, int64_t lanes)
{
    VEC_FOR_EACH(user, users) {
        HdInst *inst = *user;
        HdBuilder b = ir_builder_before(fn, inst);
        if (inst->op == IR_PTRADD) {
            inst->args.items[1] = ir_binary_const(&b, IR_MUL, ir_arg(inst, 1), lanes);
        } else if (inst->op == IR_FILL) {
            HdCountedLoop loop = ir_counted_loop(&b, ir_i64(&b, 0), ir_arg(inst, 2),
                                                 ir_i64(&b, ir_memory_size(memory)));
            ir_store(&loop.body, memory, ir_element(&loop.body, ir_arg(inst, 0), loop.index, lanes),
                     ir_const(fn, ir_memory_type(memory), 0));
            ir_remove(inst);
        }
    }
}

static int64_t try_interleaving(HdFunc *fn, const HdMap *by_object, const HdInst *alloca,
                                int64_t copies)
{
    const HdValueList *users = map_get_pointer(by_object, alloca);
    const HdInst *typical = users ? typical_access(users, alloca) : NULL;
    if (!typical)
        return 0;
    interleave(fn, users, typical->memory, copies);
    return ir_memory_size(typical->memory);
}

int64_t vectorize_interleave(HdFunc *fn, const HdInst *alloca, int64_t copies)
{
    HdMap users = find_users(fn, alloca->block);
    return try_interleaving(fn, &users, alloca, copies);
}

void vec_place_private_memory(HdFunc *fn, HdInst *simd, uint32_t lanes)
{
    HdMap users = find_users(fn, ir_arm(simd, 0));
    IR_FOR_EACH_INST(inst, ir_arm(simd, 0)) {
        if (inst->op != IR_ALLOCA)
            continue;
        int64_t element_size = try_interleaving(fn, &users, inst, lanes);
        int64_t size = (int64_t)align_up((uint64_t)inst->number, inst->align);
        HdBuilder outside = ir_builder_before(fn, simd), b = ir_builder_before(fn, inst);
        HdValue all = ir_alloca(&outside, (uint64_t)size * lanes,
                                inst->align > VECTOR_ALIGN ? inst->align : VECTOR_ALIGN);
        HdValue lane = ir_convert(&b, IR_SEXT, IR_I64, ir_nullary(&b, IR_LANE_ID, IR_I32));
        ir_replace(inst, ir_element(&b, all, lane, element_size ? element_size : size));
    }
    IR_WALK(inst, ir_arm(simd, 0))
        ir_update_args(inst);
}
