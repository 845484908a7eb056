/* The register allocator's state, shared by its parts.
 *
 * It walks the code once. When it runs out of registers, it takes the one whose value is needed
 * last. A live value that is in no register is in its home: a place in the frame, or its recipe.
 * Where paths meet, one of them decides what the registers hold, and the others are given moves. */
#pragma once

#include "opt/liveness.h"
#include "target/cpu/x86/code.h"

/* Values with spans that do not overlap can have one. */
typedef struct {
    HdSpan span;
    int32_t offset; /* from rsp; negative until it is needed */
} HdX86Home;

/* Positions are indices of instructions. */
typedef struct {
    HdSpan span; /* it lasts to the end of any loop that uses it but does not define it */
    const uint32_t *uses, *next_use, *uses_end; /* in order; cold ones only if it is cold itself */
    HdX86Home *home;
    HdX86Reg web;  /* stands for the values that jumps and tied operands pass to one another */
    HdX86Reg hint; /* of a web: where it was wanted last */
    HdX86Reg reg;  /* where it was put last */
    uint32_t weight;
    HdX86Reg source; /* while a jump that defines it is being resolved */
} HdX86Value;

typedef struct {
    HdX86Reg holds[X86_FIRST_VIRTUAL];
    HdX86Set occupied, dirty; /* a dirty register's value is not in its home */
} HdX86State;

/* A jump that is waiting for its label. */
typedef struct HdX86Edge {
    HdX86State state;
    uint32_t jump; /* in the output */
    struct HdX86Edge *earlier;
} HdX86Edge;

typedef struct {
    uint32_t position, end;     /* the end is a loop's */
    const HdX86Inst *some_jump; /* all of them define the same values */
    HdX86Edge *edges;
    HdX86State *state; /* at a loop's start */
} HdX86Label;

typedef struct HdX86Loop {
    HdSpan span;
    HdX86Set wanted; /* by its parameters */
    struct HdX86Loop *outer;
} HdX86Loop;

typedef struct {
    int32_t offset;
    uint32_t size, busy_until;
} HdX86Slot;

typedef struct {
    HdX86Code *code;
    HdX86Value *values;
    HdX86Label *labels;
    HdX86InstList out;
    HdX86State state;
    HdX86Loop *loop;
    uint32_t position;
    bool is_cold;
    VEC(HdX86Slot) slots;
    uint32_t next_slot;
    int32_t spare[2]; /* places in the frame for shuffling values; 0 until they are needed */
} HdX86Allocator;

/* spans.c */
void x86_find_spans(HdX86Allocator *a);
/* How soon the value is needed. Larger is later. */
uint32_t x86_distance_to_use(HdX86Allocator *a, HdX86Reg reg);
HdX86Operand x86_home_of(HdX86Allocator *a, HdX86Reg reg);

/* moves.c. `value` gives the size, and the recipe if the source is neither register nor frame. */
typedef struct {
    HdX86Operand to, from;
    HdX86Reg value;
} HdX86Move;

typedef VEC(HdX86Move) HdX86MoveList;

void x86_move(HdX86Allocator *a, HdX86InstList *out, HdX86Move move);
/* As if all at once. No other register of `kept` changes. */
void x86_move_all(HdX86Allocator *a, HdX86InstList *out, HdX86MoveList moves, HdX86Set kept);
/* X86_NO_REG if no register holds the value in that state. */
HdX86Reg x86_register_in(const HdX86Allocator *a, const HdX86State *state, HdX86Reg value);
/* Where a value can be read in that state. */
HdX86Operand x86_locate(HdX86Allocator *a, const HdX86State *state, HdX86Reg value);

/* allocate.c */
void x86_place(HdX86Allocator *a, HdX86Reg value, HdX86Reg reg, bool is_dirty);
void x86_forget(HdX86State *state, HdX86Reg reg);
/* Puts the register's value in its home, and with x86_evict frees the register too. */
void x86_clean(HdX86Allocator *a, HdX86Reg reg);
void x86_evict(HdX86Allocator *a, HdX86Reg reg);
HdX86Reg x86_least_needed(HdX86Allocator *a, HdX86Set among);
/* Into a register outside `locked`, unless it is in one already. */
HdX86Reg x86_load(HdX86Allocator *a, HdX86Reg value, HdX86Set locked);

static inline HdX86Copy *x86_copies_of(const HdX86Allocator *a, const HdX86Inst *jump)
{
    return a->code->copies.items + jump->first_copy;
}

/* joins.c, loop_entry.c */
void x86_allocate_jump(HdX86Allocator *a, const HdX86Inst *jump);
void x86_allocate_label(HdX86Allocator *a, const HdX86Inst *inst);
void x86_allocate_loop(HdX86Allocator *a, const HdX86Inst *inst);

static inline HdX86Set x86_registers_for(const HdX86Allocator *a, HdX86Reg value)
{
    return a->code->virtuals.items[value].size == X86_GENERAL_SIZE ? X86_GENERAL : X86_VECTORS;
}

static inline HdX86Reg x86_register_of(const HdX86Allocator *a, HdX86Reg value)
{
    HdX86Reg reg = a->values[value].reg;
    return a->state.holds[reg] == value ? reg : X86_NO_REG;
}

static inline HdX86Reg *x86_hint_of(const HdX86Allocator *a, HdX86Reg value)
{
    return &a->values[a->values[value].web].hint;
}

static inline HdX86Reg x86_first_of(HdX86Set set)
{
    return (HdX86Reg)__builtin_ctzll(set);
}
