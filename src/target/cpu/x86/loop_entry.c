/* Registers at the start of a loop: which of its invariants stay in them. */
#include "target/cpu/x86/allocator.h"

#include <stdlib.h>

/* What it takes to use the values that a loop leaves in memory. */
enum { SPARE_GENERAL = 2, SPARE_VECTORS = 1 };

typedef struct {
    HdX86Reg value;
    uint32_t weight;
} HdInvariant;

/* Of one kind of register. */
typedef struct {
    HdX86Set all;
    int live, most_live; /* of the values that the loop defines */
    VEC(HdInvariant) invariants;
} HdDemand;

static bool is_invariant(const HdX86Allocator *a, HdX86Reg value)
{
    return a->values[value].span.first + 1 < a->loop->span.first;
}

static void count_use(HdX86Allocator *a, HdDemand *demands, HdX86Reg reg, uint32_t weight)
{
    if (!x86_is_virtual(reg))
        return;
    HdDemand *demand = &demands[x86_registers_for(a, reg) == X86_VECTORS];
    HdX86Value *value = &a->values[reg];
    if (is_invariant(a, reg) && !value->weight && weight)
        VEC_PUSH(a->code->arena, &demand->invariants, (HdInvariant){reg, 0});
    value->weight += is_invariant(a, reg) ? weight : 0;
}

static void count_definition(HdX86Allocator *a, HdDemand *demands, HdX86Reg reg, int16_t (*ends)[2])
{
    if (!x86_is_virtual(reg))
        return;
    bool is_vector = x86_registers_for(a, reg) == X86_VECTORS;
    HdSpan span = a->values[reg].span;
    demands[is_vector].live++;
    uint32_t last = span.last > span.first ? span.last : span.first + 1;
    if (last <= a->loop->span.last)
        ends[last - a->loop->span.first][is_vector]++;
}

static void measure_demand(HdX86Allocator *a, HdDemand *demands)
{
    HdSpan span = a->loop->span;
    int16_t(*ends)[2] = arena_array(a->code->arena, span.last - span.first + 1, sizeof *ends);
    for (uint32_t at = span.first - 1; at < span.last; at++) {
        HdX86Inst *inst = &a->code->insts.items[at];
        uint32_t weight = inst->is_cold == a->is_cold;
        const HdX86Reg *inputs[] = X86_INPUTS(inst);
        for (int i = 0; i < X86_INPUT_COUNT; i++)
            count_use(a, demands, *inputs[i], inputs[i] == &inst->b.reg ? weight : 2 * weight);
        for (int kind = 0; kind < 2 && at >= span.first; kind++)
            demands[kind].live -= ends[at - span.first][kind];
        count_definition(a, demands, inst->to, ends);
        const HdX86Inst *jump = inst->op == X86_LABEL ? a->labels[inst->imm].some_jump : NULL;
        for (uint32_t i = 0; jump && i < jump->copy_count; i++)
            count_definition(a, demands, x86_copies_of(a, jump)[i].to, ends);
        for (HdDemand *d = demands; weight && d < demands + 2; d++) {
            int live = d->live + (x86_has(inst, X86_SPOILS_C) && d->all == X86_VECTORS ? 2 : 0) +
                       (inst->op == X86_GIVE ? __builtin_popcountll(inst->imm & d->all) : 0);
            d->most_live = live > d->most_live ? live : d->most_live;
        }
    }
}

static int compare_weights(const void *first, const void *second)
{
    const HdInvariant *x = first, *y = second;
    return x->weight != y->weight ? (x->weight < y->weight) - (x->weight > y->weight)
                                  : (x->value > y->value) - (x->value < y->value);
}

/* The invariants that are used most get the registers that the loop's own values leave. */
static void prepare_registers(HdX86Allocator *a, HdDemand *demand)
{
    int room = __builtin_popcountll(demand->all) - demand->most_live;
    bool all_fit = (int)demand->invariants.count <= room;
    room -= all_fit ? 0 : demand->all == X86_GENERAL ? SPARE_GENERAL : SPARE_VECTORS;
    VEC_FOR_EACH(invariant, &demand->invariants) {
        invariant->weight = a->values[invariant->value].weight;
        a->values[invariant->value].weight = 0;
    }
    if (!all_fit && demand->invariants.count) {
        qsort(demand->invariants.items, demand->invariants.count, sizeof(HdInvariant),
              compare_weights);
        demand->invariants.count = room > 0 ? (uint32_t)room : 0;
    }
    HdX86Set kept = 0;
    X86_FOR_EACH_IN(reg, a->state.occupied & demand->all)
        kept |= is_invariant(a, a->state.holds[reg]) ? 0 : X86_SET_OF(reg);
    VEC_FOR_EACH(invariant, &demand->invariants)
        kept |= X86_SET_OF(x86_register_of(a, invariant->value));
    HdX86Set idle = a->state.occupied & demand->all & ~kept;
    while (idle && __builtin_popcountll(idle) > room - (int)demand->invariants.count) {
        HdX86Reg reg = x86_least_needed(a, idle);
        x86_evict(a, reg);
        idle &= ~X86_SET_OF(reg);
    }
    VEC_FOR_EACH(invariant, &demand->invariants)
        x86_load(a, invariant->value, a->state.occupied);
}

/* A parameter in a register is not in its home, and one that would fit is worth loading. */
static void prepare_parameters(HdX86Allocator *a)
{
    const HdX86Inst *entry = a->labels[a->code->insts.items[a->position - 1].imm].some_jump;
    for (uint32_t i = 0; i < entry->copy_count; i++) {
        HdX86Reg value = x86_copies_of(a, entry)[i].to;
        HdX86Set free = x86_registers_for(a, value) & ~a->state.occupied;
        if (a->values[value].span.last > a->position && __builtin_popcountll(free) > 1)
            x86_load(a, value, a->state.occupied);
        HdX86Reg reg = x86_register_of(a, value);
        *x86_hint_of(a, value) = reg;
        a->loop->wanted |= X86_SET_OF(reg);
        a->state.dirty |= reg ? X86_SET_OF(reg) : 0;
    }
}

void x86_allocate_loop(HdX86Allocator *a, const HdX86Inst *inst)
{
    HdX86Label *label = &a->labels[inst->imm];
    HdX86Loop *loop = ARENA_NEW(a->code->arena, HdX86Loop);
    *loop = (HdX86Loop){{label->position, label->end}, 0, a->loop};
    a->loop = loop;
    HdDemand demands[] = {{.all = X86_GENERAL}, {.all = X86_VECTORS}};
    measure_demand(a, demands);
    prepare_registers(a, &demands[0]);
    prepare_registers(a, &demands[1]);
    prepare_parameters(a);
    label->state = arena_copy(a->code->arena, &a->state, sizeof a->state);
    VEC_PUSH(a->code->arena, &a->out, *inst);
}
