#include "ir/builder.h"

HdBuilder ir_builder_in(const HdBuilder *b, HdInst *construct, uint32_t arm)
{
    return ir_builder_at_end(b->fn, ir_arm(construct, arm), b->loc);
}

HdInst *ir_build(HdBuilder *b, HdOp op, HdIrType type, HdValue x, HdValue y, HdValue z)
{
    HdInst *inst = ir_new_inst(b->fn, op, type);
    HdValue *args = inst->args.items;
    args[0] = x;
    args[1] = y;
    args[2] = z;
    inst->args.count = !x ? 0 : !y ? 1 : !z ? 2 : 3;
    inst->loc = b->loc;
    ir_insert(b->block, b->before, inst);
    return inst;
}

HdInst *ir_nullary(HdBuilder *b, HdOp op, HdIrType type)
{
    return ir_build(b, op, type, NULL, NULL, NULL);
}

HdValue ir_on_axis(HdBuilder *b, HdOp op, int64_t axis)
{
    HdValue value = ir_nullary(b, op, IR_I32);
    value->number = axis;
    return value;
}

HdValue ir_unary(HdBuilder *b, HdOp op, HdValue x)
{
    return ir_build(b, op, x->type, x, NULL, NULL);
}

HdValue ir_binary(HdBuilder *b, HdOp op, HdValue x, HdValue y)
{
    bool compares = ir_op_info[op].result == SLOT_BOOL;
    HdIrType type = compares ? ir_with_lanes(IR_BOOL, ir_lanes_of(x->type)) : x->type;
    return ir_build(b, op, type, x, y, NULL);
}

HdValue ir_binary_const(HdBuilder *b, HdOp op, HdValue x, int64_t y)
{
    return ir_binary(b, op, x, ir_const(b->fn, x->type, y));
}

HdValue ir_select(HdBuilder *b, HdValue condition, HdValue if_true, HdValue if_false)
{
    return ir_build(b, IR_SELECT, if_true->type, condition, if_true, if_false);
}

HdValue ir_not(HdBuilder *b, HdValue x)
{
    return ir_binary_const(b, IR_XOR, x, -1);
}

HdValue ir_convert(HdBuilder *b, HdOp op, HdIrType type, HdValue x)
{
    return ir_build(b, op, ir_with_lanes(type, ir_lanes_of(x->type)), x, NULL, NULL);
}

HdValue ir_wrap_to(HdBuilder *b, HdIrMemory memory, HdValue x)
{
    int64_t spare_bits = 32 - 8 * (int64_t)ir_memory_size(memory);
    if (memory == MEM_U8 || memory == MEM_U16)
        return ir_binary_const(b, IR_AND, x, UINT32_MAX >> spare_bits);
    if (memory == MEM_S8 || memory == MEM_S16)
        return ir_binary_const(b, IR_ASHR, ir_binary_const(b, IR_SHL, x, spare_bits), spare_bits);
    return x;
}

HdValue ir_i32(HdBuilder *b, int64_t value)
{
    return ir_const(b->fn, IR_I32, value);
}

HdValue ir_i64(HdBuilder *b, int64_t value)
{
    return ir_const(b->fn, IR_I64, value);
}

HdValue ir_bool(HdBuilder *b, bool value)
{
    return ir_const(b->fn, IR_BOOL, value);
}

HdValue ir_alloca(HdBuilder *b, uint64_t size, uint32_t align)
{
    HdBlock *block = b->block;
    while (block->owner && !ir_has(block->owner, OP_FORKS))
        block = block->owner->block;
    HdBuilder entry = {b->fn, block, block->first, b->loc};
    HdValue slot = ir_nullary(&entry, IR_ALLOCA, IR_PTR);
    slot->number = (int64_t)size;
    slot->align = align;
    return slot;
}

HdValue ir_offset(HdBuilder *b, HdValue pointer, int64_t bytes)
{
    return bytes ? ir_binary(b, IR_PTRADD, pointer, ir_i64(b, bytes)) : pointer;
}

HdValue ir_element(HdBuilder *b, HdValue pointer, HdValue index, int64_t size)
{
    return ir_binary(b, IR_PTRADD, pointer, ir_binary_const(b, IR_MUL, index, size));
}

HdValue ir_load(HdBuilder *b, HdIrMemory memory, HdValue address)
{
    HdValue load = ir_build(b, IR_LOAD, ir_memory_type(memory), address, NULL, NULL);
    load->memory = memory;
    return load;
}

HdInst *ir_store(HdBuilder *b, HdIrMemory memory, HdValue address, HdValue value)
{
    HdInst *store = ir_build(b, IR_STORE, IR_VOID, address, value, NULL);
    store->memory = memory;
    return store;
}

HdInst *ir_call(HdBuilder *b, HdIrType result, HdValue callee)
{
    return ir_build(b, IR_CALL, result, callee, NULL, NULL);
}

HdInst *ir_break(HdBuilder *b, HdInst *target)
{
    HdInst *jump = ir_nullary(b, IR_BREAK, IR_VOID);
    jump->target = target;
    return jump;
}

HdInst *ir_if(HdBuilder *b, HdValue condition)
{
    return ir_build(b, IR_IF, IR_VOID, condition, NULL, NULL);
}

HdInst *ir_break_if(HdBuilder *b, HdValue condition, HdInst *target)
{
    HdInst *jump = ir_when(b, condition).before;
    jump->target = target;
    return jump;
}

HdBuilder ir_when(HdBuilder *b, HdValue condition)
{
    HdInst *branch = ir_if(b, condition);
    HdBuilder taken = ir_builder_in(b, branch, 0), skipped = ir_builder_in(b, branch, 1);
    taken.before = ir_break(&taken, branch);
    ir_break(&skipped, branch);
    return taken;
}

HdCountedLoop ir_counted_loop(HdBuilder *b, HdValue begin, HdValue end, HdValue step)
{
    HdBuilder entered = ir_when(b, ir_binary(b, IR_SLT, begin, end));
    HdInst *loop = ir_build(&entered, IR_LOOP, IR_VOID, begin, NULL, NULL);
    HdValue index = ir_add_param(b->fn, loop, begin->type);

    HdBuilder latch = ir_builder_in(b, loop, 0);
    HdValue following = ir_binary(&latch, IR_ADD, index, step);
    following->flags = IR_NO_WRAP;
    ir_break_if(&latch, ir_binary(&latch, IR_SLE, end, following), loop);
    ir_build(&latch, IR_NEXT, IR_VOID, following, NULL, NULL);
    return (HdCountedLoop){loop, index, ir_builder_before(b->fn, following)};
}
