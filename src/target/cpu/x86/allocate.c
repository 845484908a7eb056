/* Registers for straight code. */
#include "target/cpu/x86/allocator.h"

void x86_place(HdX86Allocator *a, HdX86Reg value, HdX86Reg reg, bool is_dirty)
{
    a->state.holds[reg] = value;
    a->state.occupied |= X86_SET_OF(reg);
    a->state.dirty |= is_dirty ? X86_SET_OF(reg) : 0;
    a->values[value].reg = reg;
    a->code->used |= X86_SET_OF(reg);
}

void x86_forget(HdX86State *state, HdX86Reg reg)
{
    state->holds[reg] = X86_NO_REG;
    state->occupied &= ~X86_SET_OF(reg);
    state->dirty &= ~X86_SET_OF(reg);
}

void x86_clean(HdX86Allocator *a, HdX86Reg reg)
{
    HdX86Reg value = a->state.holds[reg];
    if (a->state.dirty & X86_SET_OF(reg))
        x86_move(a, &a->out, (HdX86Move){x86_home_of(a, value), x86_reg(reg), value});
    a->state.dirty &= ~X86_SET_OF(reg);
}

void x86_evict(HdX86Allocator *a, HdX86Reg reg)
{
    x86_clean(a, reg);
    x86_forget(&a->state, reg);
}

HdX86Reg x86_least_needed(HdX86Allocator *a, HdX86Set among)
{
    HdX86Reg chosen = X86_NO_REG;
    uint32_t farthest = 0;
    X86_FOR_EACH_IN(reg, among) {
        /* One that is in its home already saves a store. */
        uint32_t distance = (x86_distance_to_use(a, a->state.holds[reg]) + 1) *
                            (a->state.dirty & X86_SET_OF(reg) ? 1 : 2);
        chosen = distance > farthest ? (HdX86Reg)reg : chosen;
        farthest = distance > farthest ? distance : farthest;
    }
    return chosen;
}

static HdX86Reg take_register(HdX86Allocator *a, HdX86Reg value, HdX86Set locked)
{
    HdX86Set usable = x86_registers_for(a, value) & ~locked, free = usable & ~a->state.occupied;
    if (!free) {
        HdX86Reg reg = x86_least_needed(a, usable);
        x86_evict(a, reg);
        return reg;
    }
    if (free & X86_SET_OF(*x86_hint_of(a, value)))
        return *x86_hint_of(a, value);
    HdX86Set unwanted = a->loop ? free & ~a->loop->wanted : free;
    free = unwanted ? unwanted : free;
    return x86_first_of(free & ~X86_PRESERVED ? free & ~X86_PRESERVED : free);
}

HdX86Reg x86_load(HdX86Allocator *a, HdX86Reg value, HdX86Set locked)
{
    HdX86Reg reg = x86_register_of(a, value);
    if (!reg) {
        reg = take_register(a, value, locked);
        x86_move(a, &a->out, (HdX86Move){x86_reg(reg), x86_home_of(a, value), value});
        x86_place(a, value, reg, false);
    }
    return reg;
}

static bool dies(const HdX86Allocator *a, HdX86Reg value)
{
    return x86_is_virtual(value) && a->values[value].span.last == a->position;
}

static void release_if_dead(HdX86Allocator *a, HdX86Reg value)
{
    if (dies(a, value) && x86_register_of(a, value))
        x86_forget(&a->state, a->values[value].reg);
}

/* ---- Ordinary instructions ---- */

static void exchange(HdX86Reg *x, HdX86Reg *y)
{
    HdX86Reg first = *x;
    *x = *y;
    *y = first;
}

static bool can_overwrite(const HdX86Allocator *a, HdX86Reg value)
{
    return dies(a, value) && x86_register_of(a, value);
}

/* Best is the register in which the result is wanted. */
static int merit_of_overwriting(const HdX86Allocator *a, const HdX86Inst *inst, HdX86Reg value)
{
    return can_overwrite(a, value) ? 1 + (a->values[value].reg == *x86_hint_of(a, inst->to)) : 0;
}

/* An FMA can overwrite any of its operands. */
static void choose_fused_order(const HdX86Allocator *a, HdX86Inst *inst)
{
    int of_addend = merit_of_overwriting(a, inst, inst->a),
        of_b = merit_of_overwriting(a, inst, inst->b.reg),
        of_c = merit_of_overwriting(a, inst, inst->c);
    if (of_addend >= of_b && of_addend >= of_c)
        return;
    if (of_b > of_c)
        exchange(&inst->c, &inst->b.reg);
    exchange(&inst->a, &inst->c);
    bool reads_addend = inst->b.reg && !x86_register_of(a, inst->c);
    if (reads_addend)
        exchange(&inst->c, &inst->b.reg);
    inst->op += reads_addend ? 1 : 2;
}

/* Only `b` can be read from memory, and `a` may be overwritten. */
static void choose_order(const HdX86Allocator *a, HdX86Inst *inst)
{
    if (x86_has(inst, X86_COMMUTES) && inst->b.reg) {
        bool is_fused = x86_has(inst, X86_FUSED), is_tied = x86_has(inst, X86_TIED) && !is_fused;
        HdX86Reg *other = is_fused ? &inst->c : &inst->a;
        if (is_tied
                ? merit_of_overwriting(a, inst, inst->b.reg) > merit_of_overwriting(a, inst, *other)
                : !x86_register_of(a, *other) && x86_register_of(a, inst->b.reg))
            exchange(other, &inst->b.reg);
    }
    if (x86_has(inst, X86_FUSED))
        choose_fused_order(a, inst);
    if (inst->op == X86_CMOV && !can_overwrite(a, inst->a) && can_overwrite(a, inst->b.reg)) {
        exchange(&inst->a, &inst->b.reg);
        inst->condition = x86_negate(inst->condition);
    }
    /* This way it overwrites neither. */
    bool is_sum = inst->op == X86_ADD_IMM ||
                  (inst->op == X86_ADD && inst->b.reg && x86_register_of(a, inst->b.reg));
    if (is_sum && !can_overwrite(a, inst->a) && x86_register_of(a, inst->a)) {
        inst->b =
            (HdX86Operand){.base = inst->a, .index = inst->b.reg, .offset = (int32_t)inst->imm};
        inst->op = X86_LEA;
        inst->a = X86_NO_REG;
    }
}

static bool can_stay_in_memory(const HdX86Allocator *a, const HdX86Inst *inst)
{
    const HdX86Virtual *info = &a->code->virtuals.items[inst->b.reg];
    return x86_is_virtual(inst->b.reg) && !x86_has(inst, X86_NO_MEMORY) &&
           (!info->recipe || info->memory.symbol);
}

/* A register with the value that the instruction may overwrite, and that no other operand has. */
static HdX86Reg take_spoilable(HdX86Allocator *a, HdX86Reg value, HdX86Reg becomes, bool is_shared,
                               HdX86Set locked)
{
    if (!is_shared && can_overwrite(a, value))
        return a->values[value].reg;
    HdX86Reg reg = take_register(a, becomes, locked);
    x86_move(a, &a->out, (HdX86Move){x86_reg(reg), x86_locate(a, &a->state, value), value});
    return reg;
}

static void allocate_inst(HdX86Allocator *a, HdX86Inst inst)
{
    choose_order(a, &inst);
    HdX86Reg *inputs[] = X86_INPUTS(&inst), values[X86_INPUT_COUNT], result = inst.to;
    bool is_tied = x86_has(&inst, X86_TIED), spoils_c = x86_has(&inst, X86_SPOILS_C);
    HdX86Set locked = 0;
    for (int i = 0; i < X86_INPUT_COUNT; i++)
        if (x86_is_virtual(values[i] = *inputs[i]))
            locked |= X86_SET_OF(x86_register_of(a, values[i]));
    for (int i = is_tied + spoils_c; i < X86_INPUT_COUNT; i++) {
        if (!x86_is_virtual(values[i]))
            continue;
        if (inputs[i] == &inst.b.reg && !x86_register_of(a, values[i]) &&
            can_stay_in_memory(a, &inst))
            inst.b = x86_home_of(a, values[i]);
        else
            locked |= X86_SET_OF(*inputs[i] = x86_load(a, values[i], locked));
    }
    /* A gather's three registers must differ. */
    if (spoils_c)
        locked |= X86_SET_OF(inst.c = take_spoilable(a, inst.c, inst.c, true, locked));
    if (is_tied)
        inst.to = inst.a = take_spoilable(a, inst.a, result, spoils_c, locked);
    for (int i = 0; i < X86_INPUT_COUNT; i++)
        release_if_dead(a, values[i]);
    if (!is_tied && x86_is_virtual(result))
        inst.to = take_register(a, result, 0);
    VEC_PUSH(a->code->arena, &a->out, inst);
    if (x86_is_virtual(result)) {
        x86_place(a, result, inst.to, true);
        release_if_dead(a, result);
    }
}

/* ---- Real registers ---- */

static void allocate_give(HdX86Allocator *a, const HdX86Inst *give)
{
    HdX86State before = a->state;
    HdX86MoveList moves = {0};
    HdX86Set freed = (HdX86Set)give->imm;
    X86_FOR_EACH_IN(reg, before.occupied & freed) {
        HdX86Reg value = before.holds[reg];
        HdX86Set refuges = x86_registers_for(a, value) & ~freed & ~a->state.occupied;
        if (!dies(a, value) && refuges) {
            HdX86Reg refuge = x86_first_of(refuges);
            x86_move(a, &a->out, (HdX86Move){x86_reg(refuge), x86_reg((HdX86Reg)reg), value});
            x86_place(a, value, refuge, before.dirty & X86_SET_OF(reg));
        } else if (!dies(a, value)) {
            x86_clean(a, (HdX86Reg)reg);
        }
        x86_forget(&a->state, (HdX86Reg)reg);
    }
    const HdX86Copy *copies = a->code->copies.items + give->first_copy;
    for (const HdX86Copy *copy = copies; copy < copies + give->copy_count; copy++) {
        VEC_PUSH(a->code->arena, &moves,
                 (HdX86Move){x86_reg(copy->to), x86_locate(a, &before, copy->from), copy->from});
        release_if_dead(a, copy->from);
    }
    x86_move_all(a, &a->out, moves, a->state.occupied);
}

void x86_allocate(HdX86Code *code)
{
    HdX86Allocator a = {code, ARENA_ARRAY(code->arena, HdX86Value, code->virtuals.count),
                        ARENA_ARRAY(code->arena, HdX86Label, code->label_count), .position = 0};
    x86_find_spans(&a);
    for (; a.position < code->insts.count; a.position++) {
        const HdX86Inst *inst = &code->insts.items[a.position];
        a.is_cold = inst->is_cold;
        switch (inst->op) {
        case X86_LABEL: x86_allocate_label(&a, inst); break;
        case X86_LOOP: x86_allocate_loop(&a, inst); break;
        case X86_LOOP_END: a.loop = a.loop->outer; break;
        case X86_JUMP:
        case X86_BRANCH:
            x86_allocate_jump(&a, inst);
            for (uint32_t i = 0; i < inst->copy_count; i++)
                release_if_dead(&a, code->copies.items[inst->first_copy + i].from);
            break;
        case X86_GIVE: allocate_give(&a, inst); break;
        case X86_TAKE: x86_place(&a, inst->to, inst->a, true); break;
        default: allocate_inst(&a, *inst);
        }
    }
    code->insts = a.out;
}
