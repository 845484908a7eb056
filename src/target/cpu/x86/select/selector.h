/* The selector's state, shared by its parts.
 *
 * A vector is one register for each 256 bits, its parts. A scalar integer, pointer or boolean is in
 * a general register, where the upper half of an i32 is arbitrary and a boolean is 0 or 1. A scalar
 * float is the first lane of a vector register. */
#pragma once

#include "target/cpu/x86/select/select.h"

/* Another size of a mask's lanes. It is known until the block that made it ends. */
typedef struct {
    const HdBlock *block;
    HdX86Reg *parts;
} HdX86OtherMask;

typedef struct {
    HdX86Reg *parts;
    HdX86OtherMask other_mask;
    uint32_t label;      /* of a construct: its end, or 0 until something jumps there */
    uint32_t loop_depth; /* of its definition */
} HdX86Selected;

typedef struct {
    HdX86Image *image;
    HdFunc *fn;
    HdX86Code *code;
    HdX86Selected *values;
    const uint32_t *use_counts;
    const uint8_t *mask_sizes;
    VEC(uint32_t) definitions; /* by register: an index of an instruction */
    HdMap constants;
    const HdBlock *block;
    uint32_t loop_depth;
    uint32_t loads_valid_from; /* the index after the last write or label */
    bool is_cold;
    HdX86Reg context;
    int32_t callers_stack; /* where the frame keeps the caller's rsp */
} HdX86Selector;

/* operands.c */
HdX86Reg x86_new_register(HdX86Selector *s, uint32_t size);
/* Appends an instruction. x86_define gives it a new register as well. */
void x86_emit(HdX86Selector *s, HdX86Inst inst);
HdX86Reg x86_define(HdX86Selector *s, HdX86Inst inst);
/* NULL for a constant, or what a jump defines. */
const HdX86Inst *x86_definition_of(const HdX86Selector *s, HdX86Reg reg);
HdX86Reg x86_integer(HdX86Selector *s, int64_t value);
HdX86Reg x86_vector(HdX86Selector *s, const void *bytes, uint32_t size);
/* Those bits in every lane. */
HdX86Reg x86_splat(HdX86Selector *s, HdX86Size size, int64_t bits);
/* The address of a symbol, or of a place in the frame. */
HdX86Reg x86_fixed_address(HdX86Selector *s, HdX86Operand place);
HdX86Size x86_size_of(const HdX86Selector *s, const HdInst *value);
uint32_t x86_part_count(const HdX86Selector *s, const HdInst *value);
HdX86Reg *x86_new_parts(HdX86Selector *s, const HdInst *value);
HdX86Reg x86_part(HdX86Selector *s, const HdInst *value, uint32_t part);
/* Likewise, but a mask is converted to lanes of that size. */
HdX86Reg x86_part_as(HdX86Selector *s, const HdInst *value, uint32_t part, HdX86Size size);
/* Likewise, or the memory that it is loaded from. For an instruction that reads all of it, once. */
HdX86Operand x86_operand(HdX86Selector *s, const HdInst *value, uint32_t part);
bool x86_is_immediate(const HdInst *value);

#define X86_EMIT(s, ...) x86_emit(s, (HdX86Inst){__VA_ARGS__})
#define X86_DEFINE(s, ...) x86_define(s, (HdX86Inst){__VA_ARGS__})

static inline HdX86Reg x86_unary(HdX86Selector *s, HdX86Op op, HdX86Size size, HdX86Reg b)
{
    return X86_DEFINE(s, op, size, .b = x86_reg(b));
}

static inline HdX86Reg x86_binary(HdX86Selector *s, HdX86Op op, HdX86Size size, HdX86Reg a,
                                  HdX86Reg b)
{
    return X86_DEFINE(s, op, size, .a = a, .b = x86_reg(b));
}

static inline HdX86Reg x86_with_immediate(HdX86Selector *s, HdX86Op op, HdX86Size size, HdX86Reg x,
                                          int64_t imm)
{
    bool reads_b = x86_op_info[op].form == X86_TO_B || x86_op_info[op].form == X86_ONLY_B;
    return X86_DEFINE(s, op, size, .a = reads_b ? 0 : x, .b = x86_reg(reads_b ? x : 0), .imm = imm);
}

static inline uint32_t x86_lane_size(HdX86Size size)
{
    return size & X86_WIDE ? 8 : 4;
}

/* Two operands of an instruction. If they commute, the one that can stay in memory is second. */
typedef struct {
    HdX86Reg a;
    HdX86Operand b;
} HdX86Pair;

HdX86Pair x86_pair(HdX86Selector *s, const HdInst *inst, uint32_t part);

/* scalars.c: integers, and the flags. */
HdX86Reg x86_select_integer(HdX86Selector *s, const HdInst *inst);
/* Sets the flags, and gives the condition that then holds if the boolean does. */
HdX86Condition x86_test(HdX86Selector *s, const HdInst *boolean);
HdX86Reg x86_select_comparison(HdX86Selector *s, const HdInst *inst);

/* arithmetic.c: in vector registers, so scalar floats too. */
HdX86Reg x86_select_arithmetic(HdX86Selector *s, const HdInst *inst, uint32_t part);
HdX86Reg x86_apply(HdX86Selector *s, HdOp op, HdX86Size size, HdX86Pair of);
/* A mask with lanes the size of the operands'. */
HdX86Reg x86_compare_lanes(HdX86Selector *s, const HdInst *inst, uint32_t part);
HdX86Reg x86_select_choice(HdX86Selector *s, const HdInst *inst, uint32_t part);

/* lanes.c: what moves values between lanes or changes their size. */
HdX86Reg x86_select_conversion(HdX86Selector *s, const HdInst *inst, uint32_t part);
/* Gives X86_NO_REG for any other op. */
HdX86Reg x86_select_across_lanes(HdX86Selector *s, const HdInst *inst, uint32_t part);
HdX86Reg x86_half(HdX86Selector *s, HdX86Reg whole, uint32_t which);
HdX86Reg x86_join(HdX86Selector *s, HdX86Reg low, HdX86Reg high);
HdX86Reg x86_narrow(HdX86Selector *s, HdX86Reg low, HdX86Reg high);
/* A scalar boolean as a mask. */
HdX86Reg x86_spread(HdX86Selector *s, const HdInst *boolean, HdX86Size size);
/* Not zero if any lane is set. */
HdX86Reg x86_any_bits(HdX86Selector *s, const HdInst *mask);

/* memory.c */
HdX86Operand x86_address(HdX86Selector *s, const HdInst *pointer, int64_t offset);
/* The sum that a PTRADD stands for. */
HdX86Operand x86_address_of_sum(HdX86Selector *s, const HdInst *sum);
void x86_select_access(HdX86Selector *s, const HdInst *inst);

/* calls.c */
void x86_add_copy(HdX86Selector *s, HdX86Reg to, HdX86Reg from);
/* For instructions that have registers of their own. The copies are those from `first_copy` on. */
void x86_give(HdX86Selector *s, uint32_t first_copy, HdX86Set freed);
HdX86Reg x86_take(HdX86Selector *s, HdX86Reg real);
void x86_receive_arguments(HdX86Selector *s);
/* A CALL, COPY or FILL. */
void x86_select_call(HdX86Selector *s, const HdInst *inst);
void x86_select_return(HdX86Selector *s, const HdInst *inst);
