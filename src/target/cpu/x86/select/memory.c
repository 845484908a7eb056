/* Addresses, loads, stores and atomics. */
#include "target/cpu/x86/select/selector.h"

#include <assert.h>

/* Constants in an address add up to less than 2^31. */
enum { MAX_OFFSET = 1 << 28, REVERSED = 0x1B, EVEN_PAIRS = 0x08 };

/* ---- Addresses ---- */

static bool fits(const HdInst *term, int64_t scale, int64_t offset)
{
    return x86_is_immediate(term) && offset + term->number * scale > -MAX_OFFSET &&
           offset + term->number * scale < MAX_OFFSET;
}

/* What was computed outside the loop takes one register as it is, and more if it is taken apart. */
static bool can_take_apart(const HdX86Selector *s, const HdInst *value, HdOp op)
{
    return value->op == op && s->values[value->id].loop_depth == s->loop_depth;
}

static HdX86Operand plus(HdX86Selector *s, HdX86Operand address, int64_t offset)
{
    int64_t sum = address.offset + offset;
    if (sum == (int32_t)sum && (!address.symbol || (sum > -MAX_OFFSET && sum < MAX_OFFSET))) {
        address.offset = (int32_t)sum;
        return address;
    }
    return (HdX86Operand){.base = X86_DEFINE(s, X86_LEA, X86_WIDE, .b = address),
                          .index = x86_integer(s, offset)};
}

/* The frame and symbols need no register, but a symbol allows no index. */
static HdX86Operand base_of(HdX86Selector *s, const HdInst *pointer, bool has_index)
{
    if (pointer->op == IR_PTRADD && fits(ir_arg(pointer, 1), 1, 0)) {
        HdX86Operand inner = base_of(s, ir_arg(pointer, 0), has_index);
        if (fits(ir_arg(pointer, 1), 1, inner.offset))
            return plus(s, inner, ir_arg(pointer, 1)->number);
    }
    HdX86Reg reg = x86_part(s, pointer, 0);
    const HdX86Inst *recipe = s->code->virtuals.items[reg].recipe;
    bool is_fixed = recipe && recipe->op == X86_LEA && !(has_index && recipe->b.symbol);
    return is_fixed ? recipe->b : x86_at(reg, 0);
}

HdX86Operand x86_address_of_sum(HdX86Selector *s, const HdInst *sum)
{
    const HdInst *index = ir_arg(sum, 1);
    if (index->op == IR_CONST)
        return plus(s, x86_address(s, ir_arg(sum, 0), 0), index->number);
    HdX86Operand address = base_of(s, ir_arg(sum, 0), true);
    if (can_take_apart(s, index, IR_MUL) || can_take_apart(s, index, IR_SHL)) {
        const HdInst *by = ir_arg(index, 1);
        for (uint8_t shift = 1; shift <= 3; shift++)
            address.shift =
                ir_is_const(by, index->op == IR_MUL ? 1 << shift : shift) ? shift : address.shift;
        index = address.shift ? ir_arg(index, 0) : index;
    }
    if (can_take_apart(s, index, IR_ADD) &&
        fits(ir_arg(index, 1), 1 << address.shift, address.offset)) {
        address.offset += (int32_t)(ir_arg(index, 1)->number * (1 << address.shift));
        index = ir_arg(index, 0);
    }
    address.index = x86_part(s, index, 0);
    return address;
}

HdX86Operand x86_address(HdX86Selector *s, const HdInst *pointer, int64_t offset)
{
    /* The sum's own instruction has the answer, and is pruned unless something else needs it. */
    bool is_sum = can_take_apart(s, pointer, IR_PTRADD);
    return plus(
        s, is_sum ? x86_definition_of(s, x86_part(s, pointer, 0))->b : base_of(s, pointer, false),
        offset);
}

/* ---- Scalars ---- */

static bool is_narrow(HdIrMemory memory)
{
    return ir_memory_size(memory) < sizeof(int32_t);
}

static bool is_signed(HdIrMemory memory)
{
    return memory == MEM_S8 || memory == MEM_S16;
}

static bool is_float(HdIrMemory memory)
{
    return memory == MEM_F32 || memory == MEM_F64;
}

/* The second variant of a narrow row is for 2 bytes. */
static HdX86Size size_in(HdIrMemory memory)
{
    return ir_memory_size(memory) == 2 || ir_memory_size(memory) == 8 ? X86_WIDE : 0;
}

static HdX86Reg load(HdX86Selector *s, HdIrMemory memory, HdX86Operand from, bool is_volatile)
{
    HdX86Op op = is_narrow(memory)  ? (is_signed(memory) ? X86_MOVSX : X86_MOVZX)
                 : is_float(memory) ? X86_TO_LANE
                                    : X86_MOV;
    return X86_DEFINE(s, op, size_in(memory), .is_volatile = is_volatile, .b = from);
}

static bool add_in_place(HdX86Selector *s, HdX86Operand to, const HdInst *sum)
{
    HdX86Pair terms = x86_pair(s, sum, 0);
    if (terms.b.reg || terms.b.base != to.base || terms.b.index != to.index ||
        terms.b.shift != to.shift || terms.b.symbol != to.symbol || terms.b.offset != to.offset)
        return false;
    X86_EMIT(s, X86_ADD_TO, x86_size_of(s, sum), .a = terms.a, .b = to);
    return true;
}

static void store(HdX86Selector *s, HdIrMemory memory, HdX86Operand to, const HdInst *value)
{
    if (!is_narrow(memory) && value->op == IR_ADD && s->use_counts[value->id] == 1 &&
        add_in_place(s, to, value))
        return;
    if (!is_narrow(memory) && x86_is_immediate(value)) {
        X86_EMIT(s, X86_STORE_IMM, size_in(memory), .b = to, .imm = value->number);
        return;
    }
    HdX86Op op = is_narrow(memory)  ? X86_STORE_NARROW
                 : is_float(memory) ? X86_STORE_LANE
                                    : X86_STORE;
    X86_EMIT(s, op, size_in(memory), .a = x86_part(s, value, 0), .b = to);
}

/* ---- Atomics ---- */

static HdX86Reg bits_of(HdX86Selector *s, const HdInst *value)
{
    HdX86Reg reg = x86_part(s, value, 0);
    return ir_type_in(value->type, TYS_FLOAT)
               ? X86_DEFINE(s, X86_FROM_LANE, x86_size_of(s, value), .a = reg)
               : reg;
}

static HdX86Reg compare_and_swap(HdX86Selector *s, const HdInst *inst)
{
    static const HdX86Reg registers[] = {X86_RDX, X86_RAX, X86_RCX};
    uint32_t first = s->code->copies.count;
    for (uint32_t i = 0; i < COUNT_OF(registers); i++)
        x86_add_copy(s, registers[i], x86_part(s, ir_arg(inst, i), 0));
    x86_give(s, first, X86_SET_OF(X86_RAX) | X86_SET_OF(X86_RCX) | X86_SET_OF(X86_RDX));
    X86_EMIT(s, X86_CMPXCHG + is_narrow(inst->memory), size_in(inst->memory), .a = X86_RCX,
             .b = x86_at(X86_RDX, 0));
    return x86_take(s, X86_RAX);
}

/* Gives the old value. One of logic has none: see legalize.c. */
static HdX86Reg update(HdX86Selector *s, const HdInst *inst)
{
    if (inst->op == IR_ATOMIC_CAS)
        return compare_and_swap(s, inst);
    HdX86Op op = inst->op != IR_ATOMIC_UPDATE ? X86_XCHG
                 : inst->combiner == IR_ADD   ? X86_XADD
                 : inst->combiner == IR_OR    ? X86_LOCK_OR
                 : inst->combiner == IR_AND   ? X86_LOCK_AND
                                              : X86_LOCK_XOR;
    HdX86Inst atomic = {op + is_narrow(inst->memory), size_in(inst->memory),
                        .a = bits_of(s, ir_arg(inst, 1)), .b = x86_address(s, ir_arg(inst, 0), 0)};
    if (x86_has(&atomic, X86_TIED))
        return x86_define(s, atomic);
    x86_emit(s, atomic);
    return atomic.a;
}

/* ---- Vectors ---- */

static HdX86Reg reverse(HdX86Selector *s, HdX86Reg x, HdX86Size size)
{
    static const int32_t order[] = {7, 6, 5, 4, 3, 2, 1, 0};
    return size & X86_WIDE
               ? x86_with_immediate(s, X86_PERMUTE_8, X86_YMM, x, REVERSED)
               : x86_binary(s, X86_PERMUTE_4, X86_YMM, x86_vector(s, order, sizeof order), x);
}

static HdX86Reg load_scattered(HdX86Selector *s, const HdInst *inst, int64_t first_lane)
{
    HdX86Size size = x86_size_of(s, inst) & X86_WIDE;
    uint32_t per_half = X86_XMM_SIZE / x86_lane_size(size);
    HdX86Reg halves[2] = {0};
    for (uint32_t lane = 0; lane < 2 * per_half; lane++) {
        HdX86Operand from = x86_address(s, ir_arg(inst, 0), (first_lane + lane) * inst->number);
        if (is_narrow(inst->memory))
            from = x86_reg(load(s, inst->memory, from, false));
        HdX86Reg *half = &halves[lane / per_half];
        *half = X86_DEFINE(s, *half ? X86_INSERT_LANE : X86_TO_LANE, size, .a = *half, .b = from,
                           .imm = lane % per_half);
    }
    return x86_join(s, halves[0], halves[1]);
}

static void store_narrow(HdX86Selector *s, HdIrMemory memory, HdX86Operand to, HdX86Reg x)
{
    static const int32_t first_of_each_half[8] = {0, 4};
    bool is_byte = ir_memory_size(memory) == 1;
    HdX86Reg picks = x86_splat(s, X86_WIDE | X86_YMM, is_byte ? 0x0C080400 : 0x0D0C090805040100);
    x = x86_binary(s, X86_SHUFFLE_1, X86_YMM, x, picks);
    if (is_byte) {
        HdX86Reg order = x86_vector(s, first_of_each_half, sizeof first_of_each_half);
        X86_EMIT(s, X86_STORE_LANE, X86_WIDE, .a = x86_binary(s, X86_PERMUTE_4, X86_YMM, order, x),
                 .b = to);
    } else {
        X86_EMIT(s, X86_VSTORE, .a = x86_with_immediate(s, X86_PERMUTE_8, X86_YMM, x, EVEN_PAIRS),
                 .b = to);
    }
}

static HdX86Reg access_part(HdX86Selector *s, const HdInst *inst, uint32_t part)
{
    bool is_load = inst->op == IR_LOAD_STRIDED;
    const HdInst *data = is_load ? inst : ir_arg(inst, 2);
    HdX86Size size = x86_size_of(s, data);
    int64_t stride = inst->number, element = ir_memory_size(inst->memory),
            lanes = X86_YMM_SIZE / x86_lane_size(size);
    if (stride != element && stride != -element)
        return load_scattered(s, inst, part * lanes);
    /* A descending run starts at its last lane. */
    HdX86Operand place =
        x86_address(s, ir_arg(inst, 0), (part * lanes + (stride < 0 ? lanes - 1 : 0)) * stride);
    HdX86Reg mask = ir_is_const(ir_arg(inst, 1), true)
                        ? X86_NO_REG
                        : x86_part_as(s, ir_arg(inst, 1), part, size);
    assert(!mask || (stride > 0 && !is_narrow(inst->memory)));
    if (is_load) {
        HdX86Reg x = mask ? X86_DEFINE(s, X86_MASKED_LOAD, size, .a = mask, .b = place)
                     : is_narrow(inst->memory)
                         ? X86_DEFINE(s, is_signed(inst->memory) ? X86_VMOVSX : X86_VMOVZX,
                                      size_in(inst->memory) | X86_YMM, .b = place)
                         : X86_DEFINE(s, X86_VMOV, size, .b = place);
        return stride < 0 ? reverse(s, x, size) : x;
    }
    HdX86Reg x = stride < 0 ? reverse(s, x86_part(s, data, part), size) : x86_part(s, data, part);
    if (is_narrow(inst->memory))
        store_narrow(s, inst->memory, place, x);
    else
        X86_EMIT(s,
                 mask                         ? X86_MASKED_STORE
                 : inst->flags & IR_STREAMING ? X86_STREAM
                                              : X86_VSTORE,
                 size, .a = x, .c = mask, .b = place);
    return X86_NO_REG;
}

/* A 256-bit gather by 64-bit indices of 32-bit lanes fills half a register. */
static HdX86Reg gather(HdX86Selector *s, const HdInst *inst, HdX86Reg indices, HdX86Reg mask)
{
    HdX86Size size = x86_size_of(s, inst);
    HdX86Operand from = base_of(s, ir_arg(inst, 0), true);
    from.index = indices;
    from.shift = (uint8_t)__builtin_ctzll(inst->number);
    return X86_DEFINE(
        s, x86_size_of(s, ir_arg(inst, 1)) & X86_WIDE ? X86_GATHER_BY_8 : X86_GATHER_BY_4, size,
        .a = x86_splat(s, size, 0), .c = mask, .b = from);
}

static HdX86Reg gather_part(HdX86Selector *s, const HdInst *inst, uint32_t part)
{
    const HdInst *indices = ir_arg(inst, 1);
    HdX86Size size = x86_size_of(s, inst);
    HdX86Reg mask = x86_part_as(s, ir_arg(inst, 2), part, size);
    if (size == x86_size_of(s, indices))
        return gather(s, inst, x86_part(s, indices, part), mask);
    if (size & X86_WIDE)
        return gather(s, inst, x86_half(s, x86_part(s, indices, part / 2), part % 2), mask);
    HdX86Reg low = gather(s, inst, x86_part(s, indices, 2 * part), mask);
    HdX86Reg high_mask = x86_half(s, mask, ir_arg(inst, 2)->op != IR_CONST);
    return x86_join(s, low, gather(s, inst, x86_part(s, indices, 2 * part + 1), high_mask));
}

static HdX86Reg select_part(HdX86Selector *s, const HdInst *inst, uint32_t part)
{
    switch (inst->op) {
    case IR_LOAD_STRIDED:
    case IR_STORE_STRIDED: return access_part(s, inst, part);
    case IR_GATHER: return gather_part(s, inst, part);
    case IR_LOAD:
    case IR_ATOMIC_LOAD:
        return load(s, inst->memory, x86_address(s, ir_arg(inst, 0), 0),
                    inst->op == IR_ATOMIC_LOAD || inst->flags & IR_VOLATILE);
    case IR_PREFETCH:
        X86_EMIT(s, X86_PREFETCH, .b = x86_address(s, ir_arg(inst, 0), 0));
        return X86_NO_REG;
    case IR_FENCE:
        /* Any locked instruction is a fence, and a faster one than mfence. */
        X86_EMIT(s, X86_LOCK_OR, .a = x86_integer(s, 0), .b = x86_at(X86_RSP, 0));
        return X86_NO_REG;
    default: break;
    }
    if (inst->op == IR_STORE || (inst->op == IR_ATOMIC_STORE && !(inst->flags & IR_ORDERED))) {
        store(s, inst->memory, x86_address(s, ir_arg(inst, 0), 0), ir_arg(inst, 1));
        return X86_NO_REG;
    }
    assert(inst->op >= IR_ATOMIC_STORE && inst->op <= IR_ATOMIC_CAS);
    HdX86Reg old = update(s, inst);
    return is_narrow(inst->memory) || is_float(inst->memory)
               ? load(s, inst->memory, x86_reg(old), false)
               : old;
}

void x86_select_access(HdX86Selector *s, const HdInst *inst)
{
    const HdInst *data = inst->op == IR_STORE_STRIDED ? ir_arg(inst, 2) : inst;
    HdX86Reg *parts = x86_new_parts(s, inst);
    for (uint32_t part = 0; part < x86_part_count(s, data); part++)
        parts[data == inst ? part : 0] = select_part(s, inst, part);
}
