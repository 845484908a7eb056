/* Atomics that a GPU lacks: some combiners, sizes below a word, and all on private memory. */
#include "target/gpu/plan.h"

HdValue gpu_atomic_result(HdBuilder *b, const HdInst *atomic, HdValue old)
{
    HdValue operand = ir_arg(atomic, 1);
    if (atomic->op == IR_ATOMIC_UPDATE)
        return ir_binary(b, atomic->combiner, old, operand);
    if (atomic->op == IR_ATOMIC_CAS)
        return ir_select(b, ir_binary(b, IR_EQ, old, ir_wrap_to(b, atomic->memory, operand)),
                         ir_arg(atomic, 2), old);
    return operand;
}

static HdValue expand_private(HdBuilder *b, const HdInst *atomic)
{
    HdValue old = ir_load(b, atomic->memory, ir_arg(atomic, 0));
    if (atomic->op != IR_ATOMIC_LOAD)
        ir_store(b, atomic->memory, ir_arg(atomic, 0), gpu_atomic_result(b, atomic, old));
    return old;
}

/* ---- Parts of words ---- */

HdWordPart gpu_word_around(HdBuilder *b, HdValue address)
{
    HdValue place = ir_binary_const(b, IR_AND, ir_convert(b, IR_BITCAST, IR_I64, address), 3);
    address = ir_binary(b, IR_PTRADD, address, ir_binary(b, IR_SUB, ir_i64(b, 0), place));
    return (HdWordPart){address, IR_I32,
                        ir_binary_const(b, IR_MUL, ir_convert(b, IR_TRUNC, IR_I32, place), 8)};
}

static HdValue resized(HdBuilder *b, HdIrType type, HdValue bits)
{
    return bits->type == type ? bits
                              : ir_convert(b, type == IR_I64 ? IR_ZEXT : IR_TRUNC, type, bits);
}

static HdIrType bits_of(const HdInst *access)
{
    return ir_memory_size(access->memory) == sizeof(int64_t) ? IR_I64 : IR_I32;
}

HdValue gpu_take_part(HdBuilder *b, const HdInst *access, HdWordPart part, HdValue word)
{
    HdValue bits = ir_binary(b, IR_LSHR, word, resized(b, part.type, part.shift));
    bits = ir_wrap_to(b, access->memory, resized(b, bits_of(access), bits));
    return ir_convert(b, IR_BITCAST, ir_memory_type(access->memory), bits);
}

HdValue gpu_put_part(HdBuilder *b, const HdInst *access, HdWordPart part, HdValue word,
                     HdValue value)
{
    uint64_t ones = UINT64_MAX >> (64 - 8 * ir_memory_size(access->memory));
    HdValue shift = resized(b, part.type, part.shift);
    HdValue bits = resized(b, part.type, ir_convert(b, IR_BITCAST, bits_of(access), value));
    HdValue mask = ir_binary(b, IR_SHL, ir_const(b->fn, part.type, (int64_t)ones), shift);
    bits = ir_binary(b, IR_AND, ir_binary(b, IR_SHL, bits, shift), mask);
    return ir_binary(b, IR_OR, ir_binary(b, IR_AND, word, ir_not(b, mask)), bits);
}

HdValue gpu_update_part(HdBuilder *b, const HdInst *atomic, HdWordPart part)
{
    HdValue first = ir_build(b, IR_ATOMIC_LOAD, part.type, part.address, NULL, NULL);
    first->memory = ir_memory_of(part.type);

    HdInst *loop = ir_build(b, IR_LOOP, IR_VOID, first, NULL, NULL);
    HdBuilder in = ir_builder_in(b, loop, 0);
    HdValue word = ir_add_param(b->fn, loop, part.type);
    HdValue old = gpu_take_part(&in, atomic, part, word);
    HdValue desired = gpu_put_part(&in, atomic, part, word, gpu_atomic_result(&in, atomic, old));
    HdValue found = ir_build(&in, IR_ATOMIC_CAS, part.type, part.address, word, desired);
    found->memory = first->memory;
    found->flags = atomic->flags & (IR_ORDERED | IR_SYSTEM_SCOPE);
    ir_add_arg(b->fn, ir_break_if(&in, ir_binary(&in, IR_EQ, found, word), loop), old);
    ir_build(&in, IR_NEXT, IR_VOID, found, NULL, NULL);
    return ir_add_result(b->fn, loop, old->type);
}

/* ---- The pass ---- */

static bool has_instruction(const HdInst *update, const HdGpuOptions *options)
{
    if (update->combiner == IR_FADD)
        return update->memory == MEM_F32 || options->has_double_atomic_add;
    return update->combiner != IR_MUL && ir_type_in(update->type, TYS_INT);
}

static bool updates_part_of_word(const HdInst *inst)
{
    return inst->op >= IR_ATOMIC_SWAP && ir_memory_size(inst->memory) < sizeof(int32_t);
}

static bool is_native(const HdInst *inst, const HdGpuOptions *options)
{
    return !updates_part_of_word(inst) &&
           (inst->op != IR_ATOMIC_UPDATE || has_instruction(inst, options));
}

static HdValue expand_public(HdBuilder *b, const HdInst *inst, const HdGpuOptions *options)
{
    if (is_native(inst, options))
        return edit_copy(b, inst);
    if (updates_part_of_word(inst))
        return gpu_update_part(b, inst, gpu_word_around(b, ir_arg(inst, 0)));
    return reduction_update_by_swapping(b, inst, ir_arg(inst, 0), ir_arg(inst, 1));
}

static HdValue expand_either(HdBuilder *b, const HdInst *inst, const HdGpuOptions *options)
{
    HdInst *branch = ir_if(b, ir_build(b, IR_IS_PRIVATE, IR_BOOL, ir_arg(inst, 0), NULL, NULL));
    branch->flags = IR_UNLIKELY;
    for (uint32_t arm = 0; arm < 2; arm++) {
        HdBuilder in = ir_builder_in(b, branch, arm);
        HdValue old = arm == 0 ? expand_private(&in, inst) : expand_public(&in, inst, options);
        HdInst *yield = ir_break(&in, branch);
        if (inst->type != IR_VOID)
            ir_add_arg(b->fn, yield, old);
    }
    return inst->type == IR_VOID ? NULL : ir_add_result(b->fn, branch, inst->type);
}

bool gpu_expand_atomics(HdFunc *fn, const HdGpuOptions *options)
{
    HdSpaces spaces = {0};
    bool changed = false;
    IR_WALK(inst, &fn->body) {
        if (!gpu_is_atomic_access(inst))
            continue;
        if (!spaces.by_id)
            spaces = gpu_infer_spaces(opt_scratch(fn), fn);
        HdSpace space = gpu_space_behind(&spaces, ir_arg(inst, 0));
        /* CUDA allows none on private memory, so a grid kernel is spared the test. */
        bool may_be_private = space == SPACE_GENERIC && !ir_is_grid_kernel(fn);
        if (space != SPACE_PRIVATE && !may_be_private && is_native(inst, options))
            continue;
        HdBuilder b = ir_builder_before(fn, inst);
        HdValue old = space == SPACE_PRIVATE ? expand_private(&b, inst)
                      : may_be_private       ? expand_either(&b, inst, options)
                                             : expand_public(&b, inst, options);
        if (inst->type == IR_VOID)
            ir_remove(inst);
        else
            ir_replace(inst, old);
        changed = true;
    }
    if (changed)
        ir_update_all_args(fn);
    return changed;
}
