/* Moves between registers and the frame. None of them changes the flags. */
#include "target/cpu/x86/allocator.h"

static bool is_same_place(HdX86Operand x, HdX86Operand y)
{
    return x.reg ? x.reg == y.reg : x.base && y.base && x.offset == y.offset;
}

HdX86Reg x86_register_in(const HdX86Allocator *a, const HdX86State *state, HdX86Reg value)
{
    if (state->holds[a->values[value].reg] == value)
        return a->values[value].reg;
    X86_FOR_EACH_IN(reg, state->occupied & x86_registers_for(a, value))
        if (state->holds[reg] == value)
            return (HdX86Reg)reg;
    return X86_NO_REG;
}

HdX86Operand x86_locate(HdX86Allocator *a, const HdX86State *state, HdX86Reg value)
{
    HdX86Reg reg = x86_register_in(a, state, value);
    return reg ? x86_reg(reg) : x86_home_of(a, value);
}

static HdX86Inst follow_recipe(const HdX86Inst *recipe, HdX86Reg reg)
{
    HdX86Inst inst = *recipe;
    inst.to = reg;
    /* These combine a register with itself. */
    if (inst.op == X86_VXOR || inst.op == X86_VEQUAL)
        inst.a = inst.b.reg = reg;
    return inst;
}

void x86_move(HdX86Allocator *a, HdX86InstList *out, HdX86Move move)
{
    const HdX86Virtual *info = &a->code->virtuals.items[move.value];
    bool is_general = info->size == X86_GENERAL_SIZE;
    HdX86Inst inst = {.size = is_general ? X86_WIDE : info->size == X86_YMM_SIZE ? X86_YMM : 0};
    if (!move.from.reg && !move.from.base) {
        inst = follow_recipe(info->recipe, move.to.reg);
    } else if (move.to.reg) {
        inst.op = is_general ? X86_MOV : X86_VMOV;
        inst.to = move.to.reg;
        inst.b = move.from;
    } else {
        inst.op = is_general ? X86_STORE : X86_VSTORE;
        inst.a = move.from.reg;
        inst.b = move.to;
    }
    inst.is_cold = a->is_cold;
    a->code->used |= X86_SET_OF(move.to.reg);
    VEC_PUSH(a->code->arena, out, inst);
}

static HdX86Operand spare_place(HdX86Allocator *a, int which)
{
    if (!a->spare[which])
        a->spare[which] = x86_add_to_frame(a->code, X86_YMM_SIZE, X86_YMM_SIZE);
    return x86_at(X86_RSP, a->spare[which]);
}

/* From memory to memory it takes a register, and borrows one if none is free. */
static void move_anywhere(HdX86Allocator *a, HdX86InstList *out, HdX86Move move, HdX86Set busy)
{
    if (move.to.reg || move.from.reg) {
        x86_move(a, out, move);
        return;
    }
    HdX86Set all = x86_registers_for(a, move.value), free = all & ~busy;
    HdX86Operand through = x86_reg(x86_first_of(free ? free : all));
    HdX86Reg whole = all == X86_GENERAL ? X86_RAX : X86_YMM0;
    if (!free)
        x86_move(a, out, (HdX86Move){spare_place(a, 1), through, whole});
    x86_move(a, out, (HdX86Move){through, move.from, move.value});
    x86_move(a, out, (HdX86Move){move.to, through, move.value});
    if (!free)
        x86_move(a, out, (HdX86Move){through, spare_place(a, 1), whole});
}

static bool is_read(const HdX86MoveList *moves, HdX86Operand place)
{
    VEC_FOR_EACH(move, moves)
        if (is_same_place(place, move->from))
            return true;
    return false;
}

/* All that are left are in cycles. One value steps aside. */
static void break_cycle(HdX86Allocator *a, HdX86InstList *out, HdX86MoveList *moves, HdX86Set *busy)
{
    HdX86Move first = moves->items[0];
    HdX86Set free = x86_registers_for(a, first.value) & ~*busy;
    HdX86Operand aside = free ? x86_reg(x86_first_of(free)) : spare_place(a, 0);
    move_anywhere(a, out, (HdX86Move){aside, first.from, first.value}, *busy);
    *busy |= X86_SET_OF(aside.reg);
    moves->items[0].from = aside;
}

void x86_move_all(HdX86Allocator *a, HdX86InstList *out, HdX86MoveList moves, HdX86Set kept)
{
    uint32_t count = 0;
    VEC_FOR_EACH(move, &moves) {
        kept |= X86_SET_OF(move->to.reg) | X86_SET_OF(move->from.reg);
        if (!is_same_place(move->to, move->from))
            moves.items[count++] = *move;
    }
    moves.count = count;
    while (moves.count) {
        count = moves.count;
        for (uint32_t i = moves.count; i-- > 0;) {
            if (is_read(&moves, moves.items[i].to))
                continue;
            move_anywhere(a, out, moves.items[i], kept);
            moves.items[i] = moves.items[--moves.count];
        }
        if (moves.count == count)
            break_cycle(a, out, &moves, &kept);
    }
}
