/* Where values are live and used, which of them had better share a register, and their homes. */
#include "target/cpu/x86/allocator.h"

enum { AFTER_THE_LOOP = 1 << 26, NEVER = 1 << 28, SLOTS_TRIED = 16 };

typedef struct {
    HdX86Reg value;
    uint32_t position;
} HdUse;

typedef struct {
    HdX86Allocator *a;
    VEC(HdSpan) loops;
    VEC(HdUse) uses;
    VEC(HdX86Reg) defined; /* in order, without the constants */
} HdScanner;

static void find_labels(HdX86Allocator *a)
{
    for (uint32_t at = 0; at < a->code->insts.count; at++) {
        const HdX86Inst *inst = &a->code->insts.items[at];
        if (inst->op == X86_LABEL || inst->op == X86_LOOP)
            a->labels[inst->imm].position = at;
        else if (inst->op == X86_LOOP_END)
            a->labels[inst->imm].end = at;
        else if (inst->op == X86_JUMP || inst->op == X86_BRANCH)
            a->labels[inst->imm].some_jump = inst;
    }
}

static void note_use(HdScanner *s, HdX86Reg reg, uint32_t at)
{
    if (!x86_is_virtual(reg))
        return;
    HdX86Value *value = &s->a->values[reg];
    uint32_t last = at;
    /* A loop's parameters are defined just before it. */
    for (uint32_t i = s->loops.count; i-- > 0 && s->loops.items[i].first > value->span.first + 1;)
        last = s->loops.items[i].last;
    value->span.last = last > value->span.last ? last : value->span.last;
    const HdX86Inst *insts = s->a->code->insts.items;
    if (!insts[at].is_cold || insts[value->span.first].is_cold) {
        VEC_PUSH(s->a->code->arena, &s->uses, (HdUse){reg, at});
        value->weight++;
    }
}

static void note_definition(HdScanner *s, HdX86Reg reg, uint32_t at)
{
    if (x86_is_virtual(reg) && !s->a->values[reg].span.last)
        s->a->values[reg].span = (HdSpan){at, at};
}

static void scan(HdScanner *s, HdX86Inst *inst, uint32_t at)
{
    const HdX86Code *code = s->a->code;
    const HdX86Reg *inputs[] = X86_INPUTS(inst);
    for (int i = 0; i < X86_INPUT_COUNT; i++)
        note_use(s, *inputs[i], at);
    note_definition(s, inst->to, at);
    if (x86_is_virtual(inst->to))
        VEC_PUSH(code->arena, &s->defined, inst->to);
    for (uint32_t i = 0; i < inst->copy_count; i++) {
        HdX86Copy copy = code->copies.items[inst->first_copy + i];
        note_use(s, copy.from, at);
        if (inst->op != X86_GIVE)
            note_definition(s, copy.to, s->a->labels[inst->imm].position);
    }
    if (inst->op == X86_LOOP)
        VEC_PUSH(code->arena, &s->loops, (HdSpan){at, s->a->labels[inst->imm].end});
    s->loops.count -= inst->op == X86_LOOP_END;
    const HdX86Inst *jump = inst->op == X86_LABEL ? s->a->labels[inst->imm].some_jump : NULL;
    for (uint32_t i = 0; jump && i < jump->copy_count; i++)
        VEC_PUSH(code->arena, &s->defined, code->copies.items[jump->first_copy + i].to);
}

static void sort_uses(const HdScanner *s)
{
    HdX86Allocator *a = s->a;
    uint32_t *all = ARENA_ARRAY(a->code->arena, uint32_t, s->uses.count), *next = all;
    for (HdX86Value *value = a->values; value < a->values + a->code->virtuals.count; value++) {
        value->uses = value->next_use = value->uses_end = next;
        next += value->weight;
        value->weight = 0;
    }
    VEC_FOR_EACH(use, &s->uses)
        all[a->values[use->value].uses_end++ - all] = use->position;
}

/* ---- Webs ---- */

static HdX86Reg find_web(HdX86Value *values, HdX86Reg reg)
{
    while (values[reg].web != reg)
        reg = values[reg].web = values[values[reg].web].web;
    return reg;
}

static void unite(HdX86Allocator *a, HdX86Reg first, HdX86Reg second)
{
    const HdX86Virtual *virtuals = a->code->virtuals.items;
    if (x86_is_virtual(first) && !virtuals[first].recipe &&
        virtuals[first].size == virtuals[second].size)
        a->values[find_web(a->values, second)].web = find_web(a->values, first);
}

/* A source joins what it is copied to if it is dead there, and only once for each jump. */
static void unite_across(HdX86Allocator *a, const HdX86Inst *jump, uint32_t at)
{
    uint32_t target = a->labels[jump->imm].position;
    for (uint32_t i = 0; i < jump->copy_count; i++) {
        HdX86Copy copy = a->code->copies.items[jump->first_copy + i];
        HdX86Value *from = &a->values[copy.from];
        bool is_dead = target > at ? from->span.last < target : from->span.first > target;
        if (is_dead && from->weight != at + 1)
            unite(a, copy.from, copy.to);
        from->weight = at + 1;
    }
}

static void find_webs(HdX86Allocator *a)
{
    for (HdX86Reg reg = 0; reg < a->code->virtuals.count; reg++)
        a->values[reg].web = reg;
    for (uint32_t at = 0; at < a->code->insts.count; at++) {
        const HdX86Inst *inst = &a->code->insts.items[at];
        if (inst->op == X86_JUMP || inst->op == X86_BRANCH)
            unite_across(a, inst, at);
        else if (x86_has(inst, X86_TIED) && a->values[inst->a].span.last == at)
            unite(a, inst->a, inst->to);
    }
    for (HdX86Reg reg = 0; reg < a->code->virtuals.count; reg++) {
        a->values[reg].web = find_web(a->values, reg);
        a->values[reg].weight = 0;
    }
}

/* A web's values share one home while they follow one another, which saves moves in memory. */
static void share_homes(const HdScanner *s)
{
    HdX86Allocator *a = s->a;
    HdX86Home **of_web = ARENA_ARRAY(a->code->arena, HdX86Home *, a->code->virtuals.count);
    HdX86Home *unused = ARENA_ARRAY(a->code->arena, HdX86Home, s->defined.count);
    VEC_FOR_EACH(reg, &s->defined) {
        HdX86Value *value = &a->values[*reg];
        HdX86Home **shared = &of_web[value->web];
        if (*shared && (*shared)->span.last <= value->span.first) {
            value->home = *shared;
            value->home->span.last = value->span.last;
            continue;
        }
        *(value->home = unused++) = (HdX86Home){value->span, -1};
        *shared = *shared ? *shared : value->home;
    }
}

void x86_find_spans(HdX86Allocator *a)
{
    HdScanner s = {.a = a};
    find_labels(a);
    for (uint32_t at = 0; at < a->code->insts.count; at++)
        scan(&s, &a->code->insts.items[at], at);
    sort_uses(&s);
    find_webs(a);
    share_homes(&s);
}

uint32_t x86_distance_to_use(HdX86Allocator *a, HdX86Reg reg)
{
    HdX86Value *value = &a->values[reg];
    while (value->next_use < value->uses_end && *value->next_use < a->position)
        value->next_use++;
    uint32_t next = value->next_use < value->uses_end ? *value->next_use : NEVER;
    if (!a->loop || next <= a->loop->span.last)
        return next - a->position;
    HdSpan loop = a->loop->span;
    bool is_used_next_round = value->span.first + 1 < loop.first && value->next_use > value->uses &&
                              value->next_use[-1] > loop.first;
    return is_used_next_round ? loop.last - a->position + value->next_use[-1] - loop.first
                              : AFTER_THE_LOOP + next;
}

/* Only a few places are tried, so that the time stays linear. */
static int32_t find_slot(HdX86Allocator *a, HdSpan span, uint32_t size)
{
    for (uint32_t i = 0; i < SLOTS_TRIED && i < a->slots.count; i++) {
        HdX86Slot *slot = &a->slots.items[a->next_slot++ % a->slots.count];
        if (slot->size == size && slot->busy_until < span.first) {
            slot->busy_until = span.last;
            return slot->offset;
        }
    }
    VEC_PUSH(a->code->arena, &a->slots,
             (HdX86Slot){x86_add_to_frame(a->code, size, size), size, span.last});
    return VEC_LAST(&a->slots).offset;
}

HdX86Operand x86_home_of(HdX86Allocator *a, HdX86Reg reg)
{
    const HdX86Virtual *info = &a->code->virtuals.items[reg];
    if (info->recipe)
        return info->memory;
    HdX86Home *home = a->values[reg].home;
    if (home->offset < 0)
        home->offset = find_slot(a, home->span, info->size);
    return x86_at(X86_RSP, home->offset);
}
