/* A function's machine code: a list of instructions, in the order of the IR that they came from.
 *
 * Until they are allocated, virtual registers are in SSA form, and one that is defined in a
 * construct is not used after it. Only these pseudo-instructions jump, or name real registers for
 * virtual ones:
 *
 *   LABEL          the place `imm`. Every jump to it comes before it.
 *   LOOP, LOOP_END enclose a loop, which starts at the place `imm`. A LABEL comes just before,
 * whose jump gives the parameters their first values. JUMP, BRANCH   go to the place `imm`, and
 * make their copies on the way, all at once. GIVE           makes its copies into real registers,
 * and frees the set `imm` of them. TAKE           `to` is what the real register `a` holds. RETURN
 * leaves the function. */
#pragma once

#include "support/vec.h"
#include "target/cpu/x86/ops.h"

typedef uint32_t HdX86Reg;

/* clang-format off */
enum {
    X86_NO_REG,
    X86_RAX, X86_RCX, X86_RDX, X86_RBX, X86_RSP, X86_RBP, X86_RSI, X86_RDI,
    X86_R8, X86_R9, X86_R10, X86_R11, X86_R12, X86_R13, X86_R14, X86_R15,
    X86_YMM0,
    X86_FIRST_VIRTUAL = X86_YMM0 + 16,
};
/* clang-format on */

/* A bit for each real register. */
typedef uint64_t HdX86Set;
#define X86_SET_OF(reg) ((HdX86Set)1 << (reg))
#define X86_GENERAL (0xFFFF * X86_SET_OF(X86_RAX) & ~X86_SET_OF(X86_RSP))
#define X86_VECTORS (0xFFFF * X86_SET_OF(X86_YMM0))
#define X86_PRESERVED (X86_SET_OF(X86_RBX) | X86_SET_OF(X86_RBP) | 0xF * X86_SET_OF(X86_R12))
#define X86_FOR_EACH_IN(reg, set) \
    for (HdX86Set reg##_left = (set), reg; \
         reg##_left && (reg = (HdX86Set)__builtin_ctzll(reg##_left), 1); \
         reg##_left &= reg##_left - 1)

enum { X86_GENERAL_SIZE = 8, X86_XMM_SIZE = 16, X86_YMM_SIZE = 32 };

/* A register, or else the memory at `base + (index << shift) + offset` or `symbol + offset`. */
typedef struct {
    HdX86Reg reg, base, index;
    uint32_t symbol; /* see image.h */
    int32_t offset;
    uint8_t shift;
} HdX86Operand;

/* Which variant of its row an instruction is, and whether it has 256 bits. */
typedef uint8_t HdX86Size;
enum { X86_WIDE = 1, X86_YMM = 2 };

typedef struct {
    HdX86Reg to, from;
} HdX86Copy;

typedef struct {
    HdX86Op op;
    HdX86Size size;
    HdX86Condition condition;
    bool is_cold : 1, is_volatile : 1;
    HdX86Reg to, a, c;
    HdX86Operand b;
    int64_t imm;
    /* Among the code's `copies`; and once registers are allocated, among its `moves`. */
    uint32_t first_copy, copy_count;
} HdX86Inst;

typedef VEC(HdX86Inst) HdX86InstList;

typedef struct {
    uint8_t size;
    /* Of a constant: what makes it, from no virtual register. It is defined everywhere. */
    const HdX86Inst *recipe;
    HdX86Operand memory; /* where a constant can also be read, if that has a symbol */
} HdX86Virtual;

typedef struct {
    HdArena *arena;
    HdX86InstList insts, moves;
    VEC(HdX86Copy) copies;
    VEC(HdX86Virtual) virtuals; /* by register; the real ones' are blank */
    uint32_t label_count;
    uint32_t frame_size, frame_align;
    HdX86Set used;
    bool uses_ymm;
} HdX86Code;

static inline HdX86Operand x86_reg(HdX86Reg reg)
{
    return (HdX86Operand){.reg = reg};
}

static inline HdX86Operand x86_at(HdX86Reg base, int32_t offset)
{
    return (HdX86Operand){.base = base, .offset = offset};
}

static inline bool x86_has(const HdX86Inst *inst, uint32_t flags)
{
    return (x86_op_info[inst->op].flags & flags) != 0;
}

static inline bool x86_is_virtual(HdX86Reg reg)
{
    return reg >= X86_FIRST_VIRTUAL;
}

enum { X86_INPUT_COUNT = 5 };
/* An initialiser of pointers to the registers that an instruction reads. `b` is last. */
#define X86_INPUTS(inst) \
    { \
        &(inst)->a, &(inst)->c, &(inst)->b.base, &(inst)->b.index, &(inst)->b.reg \
    }

/* Returns its offset from rsp. */
static inline int32_t x86_add_to_frame(HdX86Code *code, uint32_t size, uint32_t align)
{
    uint32_t offset = (code->frame_size + align - 1) & -align;
    code->frame_size = offset + size;
    code->frame_align = align > code->frame_align ? align : code->frame_align;
    return (int32_t)offset;
}

/* The steps after selection, in order. */
void x86_prune(HdX86Code *code);
void x86_schedule(HdX86Code *code);
void x86_allocate(HdX86Code *code);
