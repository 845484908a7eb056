/* Registers where paths meet: at jumps and their labels. */
#include "target/cpu/x86/allocator.h"

static void drop_dead(const HdX86Allocator *a, HdX86State *state, uint32_t position)
{
    X86_FOR_EACH_IN(reg, state->occupied)
        if (a->values[state->holds[reg]].span.last <= position)
            x86_forget(state, (HdX86Reg)reg);
}

/* Gives the jump the moves that turn one state into the other, in place of its copies. */
static void resolve(HdX86Allocator *a, HdX86Inst *jump, const HdX86State *from,
                    const HdX86State *to)
{
    HdArena *arena = a->code->arena;
    uint32_t target = a->labels[jump->imm].position;
    const HdX86Copy *copies = x86_copies_of(a, jump), *end = copies + jump->copy_count;
    HdX86MoveList moves = {0};
    for (const HdX86Copy *copy = copies; copy < end; copy++) {
        a->values[copy->to].source = copy->from;
        if (a->values[copy->to].span.last > target)
            VEC_PUSH(arena, &moves,
                     (HdX86Move){x86_locate(a, to, copy->to), x86_locate(a, from, copy->from),
                                 copy->from});
    }
    X86_FOR_EACH_IN(reg, to->occupied) {
        HdX86Reg value = to->holds[reg];
        if (!a->values[value].source && from->holds[reg] != value)
            VEC_PUSH(arena, &moves,
                     (HdX86Move){x86_reg((HdX86Reg)reg), x86_locate(a, from, value), value});
    }
    X86_FOR_EACH_IN(reg, from->dirty) {
        HdX86Reg value = from->holds[reg];
        const HdX86Value *info = &a->values[value];
        if (info->source || info->span.first >= target || info->span.last <= target)
            continue;
        if (!(to->dirty & X86_SET_OF(x86_locate(a, to, value).reg)))
            VEC_PUSH(arena, &moves,
                     (HdX86Move){x86_home_of(a, value), x86_reg((HdX86Reg)reg), value});
    }
    for (const HdX86Copy *copy = copies; copy < end; copy++)
        a->values[copy->to].source = X86_NO_REG;
    jump->first_copy = a->code->moves.count;
    x86_move_all(a, &a->code->moves, moves, to->occupied);
    jump->copy_count = a->code->moves.count - jump->first_copy;
}

void x86_allocate_jump(HdX86Allocator *a, const HdX86Inst *jump)
{
    HdX86Label *label = &a->labels[jump->imm];
    VEC_PUSH(a->code->arena, &a->out, *jump);
    if (label->state) {
        resolve(a, &VEC_LAST(&a->out), &a->state, label->state);
        return;
    }
    HdX86Edge *edge = ARENA_NEW(a->code->arena, HdX86Edge);
    *edge = (HdX86Edge){a->state, a->out.count - 1, label->edges};
    label->edges = edge;
    /* Other paths should put their values in the same registers. */
    for (uint32_t i = 0; i < jump->copy_count; i++) {
        HdX86Copy copy = x86_copies_of(a, jump)[i];
        if (!*x86_hint_of(a, copy.to))
            *x86_hint_of(a, copy.to) = x86_register_of(a, copy.from);
    }
}

/* ---- Labels ---- */

/* The hottest, and among those a branch, whose moves would need a jump of their own. */
static const HdX86Edge *deciding_edge(const HdX86Allocator *a, const HdX86Label *label)
{
    const HdX86Edge *best = NULL;
    int best_rank = -1;
    for (const HdX86Edge *edge = label->edges; edge; edge = edge->earlier) {
        const HdX86Inst *jump = &a->out.items[edge->jump];
        int rank = 2 * !jump->is_cold + (jump->op == X86_BRANCH);
        best = rank > best_rank ? edge : best;
        best_rank = rank > best_rank ? rank : best_rank;
    }
    return best;
}

static void place_if_worthwhile(HdX86Allocator *a, HdX86Reg value)
{
    HdX86Set all = x86_registers_for(a, value), free = all & ~a->state.occupied;
    if (!free) {
        HdX86Reg reg = x86_least_needed(a, all);
        if (x86_distance_to_use(a, a->state.holds[reg]) <= x86_distance_to_use(a, value))
            return;
        x86_forget(&a->state, reg);
        free = X86_SET_OF(reg);
    }
    HdX86Reg hint = *x86_hint_of(a, value);
    x86_place(a, value, free & X86_SET_OF(hint) ? hint : x86_first_of(free), true);
}

/* A jump's results take their sources' registers. Those whose sources are at home stay there. */
static void place_results(HdX86Allocator *a, const HdX86Edge *edge)
{
    const HdX86Inst *jump = &a->out.items[edge->jump];
    const HdX86Copy *copies = x86_copies_of(a, jump), *end = copies + jump->copy_count;
    for (const HdX86Copy *copy = copies; copy < end; copy++) {
        HdX86Reg reg = x86_register_in(a, &edge->state, copy->from);
        if (a->values[copy->to].span.last > a->position && reg && !a->state.holds[reg])
            x86_place(a, copy->to, reg, true);
    }
    for (const HdX86Copy *copy = copies; copy < end; copy++) {
        bool is_at_home = a->values[copy->from].home == a->values[copy->to].home &&
                          !x86_register_in(a, &edge->state, copy->from);
        if (a->values[copy->to].span.last > a->position && !x86_register_of(a, copy->to) &&
            !is_at_home)
            place_if_worthwhile(a, copy->to);
    }
}

void x86_allocate_label(HdX86Allocator *a, const HdX86Inst *inst)
{
    const HdX86Label *label = &a->labels[inst->imm];
    const HdX86Edge *deciding = deciding_edge(a, label);
    a->state = deciding->state;
    drop_dead(a, &a->state, a->position);
    X86_FOR_EACH_IN(reg, a->state.occupied)
        a->values[a->state.holds[reg]].reg = (HdX86Reg)reg;
    /* No hot path stores a value only because another has. */
    for (const HdX86Edge *edge = label->edges; edge; edge = edge->earlier)
        X86_FOR_EACH_IN(reg, edge->state.dirty)
            if (!a->out.items[edge->jump].is_cold && x86_register_of(a, edge->state.holds[reg]))
                a->state.dirty |= X86_SET_OF(a->values[edge->state.holds[reg]].reg);
    place_results(a, deciding);
    for (const HdX86Edge *edge = label->edges; edge; edge = edge->earlier) {
        a->is_cold = a->out.items[edge->jump].is_cold;
        resolve(a, &a->out.items[edge->jump], &edge->state, &a->state);
    }
    VEC_PUSH(a->code->arena, &a->out, *inst);
}
