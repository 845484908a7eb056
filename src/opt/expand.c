#include "opt/expand.h"

static HdValue high_half(HdBuilder *b, HdValue x)
{
    return ir_binary_const(b, IR_LSHR, x, 32);
}

static HdValue low_half(HdBuilder *b, HdValue x)
{
    return ir_binary_const(b, IR_AND, x, UINT32_MAX);
}

static HdValue multiply_add(HdBuilder *b, HdValue x, HdValue y, HdValue z)
{
    return ir_binary(b, IR_ADD, ir_binary(b, IR_MUL, x, y), z);
}

/* Long multiplication in base 2^32. No partial sum overflows. */
static HdValue unsigned_high_product(HdBuilder *b, HdValue x, HdValue y)
{
    HdValue x0 = low_half(b, x), x1 = high_half(b, x), y0 = low_half(b, y), y1 = high_half(b, y);
    HdValue first = multiply_add(b, x1, y0, high_half(b, ir_binary(b, IR_MUL, x0, y0)));
    HdValue second = multiply_add(b, x0, y1, low_half(b, first));
    HdValue carry = high_half(b, second);
    return ir_binary(b, IR_ADD, multiply_add(b, x1, y1, high_half(b, first)), carry);
}

static HdValue high_product(HdBuilder *b, HdValue x, HdValue y, bool is_signed)
{
    if (x->type == IR_I32) {
        HdOp widen = is_signed ? IR_SEXT : IR_ZEXT;
        x = ir_convert(b, widen, IR_I64, x);
        y = ir_convert(b, widen, IR_I64, y);
        return ir_convert(b, IR_TRUNC, IR_I32, high_half(b, ir_binary(b, IR_MUL, x, y)));
    }
    HdValue high = unsigned_high_product(b, x, y);
    if (!is_signed)
        return high;
    /* Read as unsigned, a negative factor is 2^64 too large. */
    high = ir_binary(b, IR_SUB, high, ir_binary(b, IR_AND, ir_binary_const(b, IR_ASHR, x, 63), y));
    return ir_binary(b, IR_SUB, high, ir_binary(b, IR_AND, ir_binary_const(b, IR_ASHR, y, 63), x));
}

/* Swaps neighbouring bits, then pairs, and so on. */
static HdValue reverse_bits(HdBuilder *b, HdValue x)
{
    for (uint32_t width = 1; width < 8 * ir_type_size(x->type); width *= 2) {
        int64_t lower = (int64_t)(UINT64_MAX / ((1ULL << width) + 1));
        HdValue up = ir_binary_const(b, IR_SHL, ir_binary_const(b, IR_AND, x, lower), width);
        HdValue down = ir_binary_const(b, IR_AND, ir_binary_const(b, IR_LSHR, x, width), lower);
        x = ir_binary(b, IR_OR, up, down);
    }
    return x;
}

static HdValue permute_bytes(HdBuilder *b, HdValue low, HdValue high, HdValue selector)
{
    HdValue result = ir_i32(b, 0);
    for (int64_t i = 0; i < 4; i++) {
        HdValue digit = ir_binary_const(b, IR_LSHR, selector, 4 * i);
        HdValue is_low = ir_binary_const(b, IR_EQ, ir_binary_const(b, IR_AND, digit, 4), 0);
        HdValue shift = ir_binary_const(b, IR_SHL, ir_binary_const(b, IR_AND, digit, 3), 3);
        HdValue byte =
            ir_wrap_to(b, MEM_U8, ir_binary(b, IR_LSHR, ir_select(b, is_low, low, high), shift));
        result = ir_binary(b, IR_OR, result, ir_binary_const(b, IR_SHL, byte, 8 * i));
    }
    return result;
}

static HdValue like(HdValue access, const HdInst *model)
{
    access->memory = model->memory;
    access->flags = model->flags;
    return access;
}

HdSwapLoop expand_open_swap_loop(HdBuilder *b, const HdInst *atomic)
{
    HdValue first =
        like(ir_build(b, IR_ATOMIC_LOAD, IR_I32, ir_arg(atomic, 0), NULL, NULL), atomic);
    HdInst *loop = ir_build(b, IR_LOOP, IR_VOID, first, NULL, NULL);
    loop->flags = IR_LOCK_FREE;
    HdValue old = ir_add_param(b->fn, loop, IR_I32);
    return (HdSwapLoop){atomic, loop, old, ir_builder_in(b, loop, 0)};
}

HdValue expand_close_swap_loop(HdSwapLoop *swap, HdValue desired)
{
    HdBuilder *in = &swap->body;
    HdValue address = ir_arg(swap->atomic, 0), old = swap->old;
    HdValue found = like(ir_build(in, IR_ATOMIC_CAS, IR_I32, address, old, desired), swap->atomic);
    ir_add_arg(in->fn, ir_break_if(in, ir_binary(in, IR_EQ, found, old), swap->loop), old);
    ir_build(in, IR_NEXT, IR_VOID, found, NULL, NULL);
    return ir_add_result(in->fn, swap->loop, IR_I32);
}

static HdValue counted(HdBuilder *b, HdOp op, HdValue old, HdValue limit)
{
    if (op == IR_ATOMIC_INC) {
        HdValue goes_on = ir_binary(b, IR_ULT, old, limit);
        return ir_select(b, goes_on, ir_binary_const(b, IR_ADD, old, 1), ir_i32(b, 0));
    }
    return ir_binary(b, IR_UMIN, ir_binary_const(b, IR_ADD, old, -1), limit);
}

static HdValue count_by_swapping(HdBuilder *b, const HdInst *inst)
{
    HdSwapLoop swap = expand_open_swap_loop(b, inst);
    return expand_close_swap_loop(&swap, counted(&swap.body, inst->op, swap.old, ir_arg(inst, 1)));
}

HdValue expand_op(HdBuilder *b, const HdInst *inst)
{
    HdValue x = ir_arg(inst, 0);
    switch (inst->op) {
    case IR_MUL_HIGH:
    case IR_SMUL_HIGH: return high_product(b, x, ir_arg(inst, 1), inst->op == IR_SMUL_HIGH);
    case IR_BIT_REVERSE: return reverse_bits(b, x);
    case IR_BYTE_PERMUTE: return permute_bytes(b, x, ir_arg(inst, 1), ir_arg(inst, 2));
    case IR_ATOMIC_INC:
    case IR_ATOMIC_DEC: return count_by_swapping(b, inst);
    case IR_FAST_DIV: return ir_binary(b, IR_FDIV, x, ir_arg(inst, 1));
    case IR_FAST_SQRT: return ir_unary(b, IR_FSQRT, x);
    case IR_FAST_RSQRT:
        return ir_binary(b, IR_FDIV, ir_const_float(b->fn, IR_F32, 1), ir_unary(b, IR_FSQRT, x));
    default: return ir_build(b, IR_CALL, IR_F32, ir_arg(inst, 1), x, NULL);
    }
}

void expand_async_copy(HdBuilder *b, const HdInst *inst, const HdForm *form)
{
    HdValue to = ir_arg(inst, 0), whole = ir_i64(b, ir_arg(inst, 2)->number), size = whole;
    if (inst->args.count > 3) {
        HdValue last = ir_arg(inst, 3);
        size = form_has(form, "ignore")
                   ? ir_select(b, last, ir_i64(b, 0), whole)
                   : ir_binary(b, IR_UMIN, ir_convert(b, IR_ZEXT, IR_I64, last), whole);
        ir_build(b, IR_FILL, IR_VOID, to, ir_i32(b, 0), whole)->align = 4;
    }
    ir_build(b, IR_COPY, IR_VOID, to, ir_arg(inst, 1), size)->align = 4;
}

void expand_replace_form(HdInst *inst, const HdValue *results)
{
    while (inst->next->op == IR_OUTPUT)
        ir_replace(inst->next, results[inst->next->number]);
    ir_replace(inst, results[0]);
}
