/* The x86-64 instructions that the back end uses, up to AVX2, FMA and BMI2.
 *
 * A row has two variants: for operands or lanes of 4 bytes, and of 8. In a NARROW row they are for
 * 1 byte and for 2. The operands are called `to`, `a`, `b` and `c`, and only `b` can be memory. */
#pragma once

#include <stdint.h>

/* Which operands go in the ModRM byte's fields. VEX's extra one is `a`, or `c` if `a` is taken. */
typedef enum {
    X86_TO_B,     /* reg = to, r/m = b */
    X86_A_B,      /* reg = a, r/m = b */
    X86_A_TO,     /* reg = a, r/m = to */
    X86_ONLY_TO,  /* reg is part of the opcode, r/m = to */
    X86_ONLY_B,   /* likewise, r/m = b; VEX's extra operand is `to` */
    X86_NO_MODRM, /* no operands, or only implied ones */
    X86_PSEUDO,   /* see code.h */
} HdX86Form;

enum {
    X86_TIED = 1 << 0,      /* `to` is the register of `a` */
    X86_COMMUTES = 1 << 1,  /* in `b` and VEX's extra operand, or else in `b` and `a` */
    X86_NO_MEMORY = 1 << 2, /* `b` is a register */
    X86_VECTOR = 1 << 3,    /* `to` is a vector register */
    X86_IMM8 = 1 << 4,
    X86_IMM32 = 1 << 5,
    X86_SHORT_IMM = 1 << 6,   /* it has an opcode for a signed byte too */
    X86_CONDITIONAL = 1 << 7, /* it reads the flags, and its condition is added to its opcode */
    X86_COMPARES = 1 << 8,    /* it is there to set the flags */
    X86_EFFECT = 1 << 9,      /* it must run even if `to` is not used */
    X86_BYTE = 1 << 10,       /* its first variant has a register of one byte */
    X86_SPOILS_C = 1 << 11,
    X86_FUSED = 1 << 12, /* a += c * b, and the next two rows are a = c * a + b and a = a * b + c */
};

/* An encoding: the opcode in its low byte, and these. */
enum {
    X86_DIGIT_SHIFT = 8,
    X86_MAP_SHIFT = 11,
    X86_PREFIX_SHIFT = 13,
    X86_0F = 1 << X86_MAP_SHIFT,
    X86_0F38 = 2 << X86_MAP_SHIFT,
    X86_0F3A = 3 << X86_MAP_SHIFT,
    X86_66 = 1 << X86_PREFIX_SHIFT,
    X86_F3 = 2 << X86_PREFIX_SHIFT,
    X86_F2 = 3 << X86_PREFIX_SHIFT,
    X86_W = 1 << 15,
    X86_VEX = 1 << 16,
    X86_LOCK = 1 << 17,
};

/* clang-format off */
#define X86_DIGIT(digit) ((digit) << X86_DIGIT_SHIFT)
#define X86_V(opcode) (X86_VEX | X86_0F | (opcode))
#define X86_V66(opcode) (X86_VEX | X86_66 | X86_0F | (opcode))
#define X86_V38(opcode) (X86_VEX | X86_66 | X86_0F38 | (opcode))
#define X86_V3A(opcode) (X86_VEX | X86_66 | X86_0F3A | (opcode))

#define X86_ONE(X, id, form, flags, text, code) X(id, form, flags, text, code, text, code)
#define X86_INT(X, id, form, flags, text, code) X(id, form, flags, text, code, text, (code) | X86_W)
#define X86_NARROW(X, id, form, flags, text, code) \
    X(id, form, (flags) | X86_BYTE, text, (code) - 1, text, (code) | X86_66)
#define X86_PACKED(X, id, form, flags, text, opcode) \
    X(id, form, flags, text "ps", X86_V(opcode), text "pd", X86_V66(opcode))
/* Two rows: a scalar's, and a vector's. */
#define X86_FLOAT(X, id, flags, text, opcode) \
    X(id##S, TO_B, (flags) | X86_VECTOR, text "ss", X86_V(opcode) | X86_F3, text "sd", X86_V(opcode) | X86_F2) \
    X86_PACKED(X, id##P, TO_B, (flags) | X86_VECTOR, text, opcode)
#define X86_LANES(X, id, flags, text, code, wide_code) \
    X(id, TO_B, (flags) | X86_VECTOR, text "d", code, text "q", wide_code)
#define X86_ALU(X, id, flags, text, digit) \
    X86_INT(X, id, TO_B, (flags) | X86_TIED, text, 8 * (digit) + 3) \
    X86_INT(X, id##_IMM, ONLY_TO, X86_TIED | X86_IMM32 | X86_SHORT_IMM, text, 0x81 | X86_DIGIT(digit))
#define X86_SHIFT(X, id, text, digit, prefix) \
    X86_INT(X, id, TO_B, 0, text "x", X86_VEX | (prefix) | X86_0F38 | 0xF7) \
    X86_INT(X, id##_IMM, ONLY_TO, X86_TIED | X86_IMM8, text, 0xC1 | X86_DIGIT(digit))
#define X86_LANE_SHIFT(X, id, text, opcode, digit) \
    X86_LANES(X, id, 0, text "v", X86_V38(opcode), X86_V38(opcode) | X86_W) \
    X(id##_IMM, ONLY_B, X86_VECTOR | X86_IMM8 | X86_NO_MEMORY, text "d", X86_V66(0x72) | X86_DIGIT(digit), \
      text "q", X86_V66(0x73) | X86_DIGIT(digit))
#define X86_FMA_ROW(X, id, flags, text, opcode) \
    X(id, TO_B, X86_VECTOR | X86_TIED | (flags), text "s", X86_V38(opcode), text "d", X86_V38(opcode) | X86_W)
#define X86_FMA_ORDERS(X, id, text, kind, opcode) \
    X86_FMA_ROW(X, id, X86_FUSED | X86_COMMUTES, text "231" kind, (opcode) + 0x20) \
    X86_FMA_ROW(X, id##_213, 0, text "213" kind, (opcode) + 0x10) \
    X86_FMA_ROW(X, id##_132, 0, text "132" kind, opcode)
#define X86_FMA(X, id, text, opcode) \
    X86_FMA_ORDERS(X, id##S, text, "s", (opcode) + 1) X86_FMA_ORDERS(X, id##P, text, "p", opcode)
#define X86_ATOMIC(X, id, form, flags, text, code) \
    X86_INT(X, id, form, (flags) | X86_EFFECT, text, code) \
    X86_NARROW(X, id##_NARROW, form, (flags) | X86_EFFECT, text, code)
#define X86_MARK(X, id) X86_ONE(X, id, PSEUDO, X86_EFFECT, "", 0)

#define X86_OPS(X) \
    X86_MARK(X, LABEL) X86_MARK(X, LOOP) X86_MARK(X, LOOP_END) X86_MARK(X, JUMP) \
    X86_ONE(X, BRANCH, PSEUDO, X86_EFFECT | X86_CONDITIONAL, "", 0) \
    X86_MARK(X, GIVE) X86_ONE(X, TAKE, PSEUDO, 0, "", 0) X86_MARK(X, RETURN) \
    /* General registers. */ \
    X86_INT(X, MOV, TO_B, 0, "mov", 0x8B) \
    X86_INT(X, MOV_IMM, ONLY_TO, X86_IMM32, "mov", 0xC7) \
    X86_INT(X, STORE, A_B, X86_EFFECT, "mov", 0x89) \
    X86_NARROW(X, STORE_NARROW, A_B, X86_EFFECT, "mov", 0x89) \
    X86_INT(X, STORE_IMM, ONLY_B, X86_EFFECT | X86_IMM32, "mov", 0xC7) \
    X(MOVZX, TO_B, X86_BYTE, "movzx", X86_0F | 0xB6, "movzx", X86_0F | 0xB7) \
    X(MOVSX, TO_B, X86_BYTE, "movsx", X86_0F | 0xBE, "movsx", X86_0F | 0xBF) \
    X86_ONE(X, MOVSXD, TO_B, 0, "movsxd", X86_W | 0x63) \
    X86_INT(X, LEA, TO_B, 0, "lea", 0x8D) \
    X86_ALU(X, ADD, X86_COMMUTES, "add", 0) \
    X86_INT(X, ADD_TO, A_B, X86_EFFECT, "add", 0x01) \
    X86_ALU(X, OR, X86_COMMUTES, "or", 1) \
    X86_ALU(X, AND, X86_COMMUTES, "and", 4) \
    X86_ALU(X, SUB, 0, "sub", 5) \
    X86_ALU(X, XOR, X86_COMMUTES, "xor", 6) \
    X86_INT(X, IMUL, TO_B, X86_TIED | X86_COMMUTES, "imul", X86_0F | 0xAF) \
    X86_INT(X, IMUL_IMM, TO_B, X86_IMM32 | X86_SHORT_IMM, "imul", 0x69) \
    X86_INT(X, NEG, ONLY_TO, X86_TIED, "neg", 0xF7 | X86_DIGIT(3)) \
    X86_INT(X, MUL_WIDE, ONLY_B, X86_EFFECT, "mul", 0xF7 | X86_DIGIT(4)) \
    X86_INT(X, IMUL_WIDE, ONLY_B, X86_EFFECT, "imul", 0xF7 | X86_DIGIT(5)) \
    X86_INT(X, DIV, ONLY_B, X86_EFFECT, "div", 0xF7 | X86_DIGIT(6)) \
    X86_INT(X, IDIV, ONLY_B, X86_EFFECT, "idiv", 0xF7 | X86_DIGIT(7)) \
    X(EXTEND_RAX, NO_MODRM, X86_EFFECT, "cdq", 0x99, "cqo", X86_W | 0x99) \
    X86_SHIFT(X, SHL, "shl", 4, X86_66) \
    X86_SHIFT(X, SHR, "shr", 5, X86_F2) \
    X86_SHIFT(X, SAR, "sar", 7, X86_F3) \
    X86_INT(X, LZCNT, TO_B, 0, "lzcnt", X86_F3 | X86_0F | 0xBD) \
    X86_INT(X, TZCNT, TO_B, 0, "tzcnt", X86_F3 | X86_0F | 0xBC) \
    X86_INT(X, POPCNT, TO_B, 0, "popcnt", X86_F3 | X86_0F | 0xB8) \
    X86_INT(X, CMP, A_B, X86_COMPARES, "cmp", 0x3B) \
    X86_INT(X, CMP_IMM, ONLY_B, X86_COMPARES | X86_IMM32 | X86_SHORT_IMM, "cmp", 0x81 | X86_DIGIT(7)) \
    X86_ONE(X, SET, ONLY_TO, X86_CONDITIONAL | X86_BYTE, "set", X86_0F | 0x90) \
    X86_INT(X, CMOV, TO_B, X86_TIED | X86_CONDITIONAL, "cmov", X86_0F | 0x40) \
    X86_ATOMIC(X, XCHG, TO_B, X86_TIED, "xchg", 0x87) \
    X86_ATOMIC(X, XADD, TO_B, X86_TIED, "xadd", X86_LOCK | X86_0F | 0xC1) \
    X86_ATOMIC(X, CMPXCHG, A_B, 0, "cmpxchg", X86_LOCK | X86_0F | 0xB1) \
    X86_ATOMIC(X, LOCK_OR, A_B, 0, "or", X86_LOCK | 0x09) \
    X86_ATOMIC(X, LOCK_AND, A_B, 0, "and", X86_LOCK | 0x21) \
    X86_ATOMIC(X, LOCK_XOR, A_B, 0, "xor", X86_LOCK | 0x31) \
    X86_ONE(X, PREFETCH, ONLY_B, X86_EFFECT, "prefetcht0", X86_0F | 0x18 | X86_DIGIT(1)) \
    X86_ONE(X, PUSH, ONLY_B, X86_EFFECT, "push", 0xFF | X86_DIGIT(6)) \
    X86_ONE(X, POP, ONLY_TO, X86_EFFECT, "pop", 0x8F) \
    X86_ONE(X, CALL, ONLY_B, X86_EFFECT, "call", 0xFF | X86_DIGIT(2)) \
    X86_ONE(X, RET, NO_MODRM, X86_EFFECT, "ret", 0xC3) \
    X86_ONE(X, TRAP, NO_MODRM, X86_EFFECT, "ud2", X86_0F | 0x0B) \
    X86_ONE(X, ZERO_UPPER, NO_MODRM, X86_EFFECT, "vzeroupper", X86_V(0x77)) \
    /* Moves of vector registers. */ \
    X86_ONE(X, VMOV, TO_B, X86_VECTOR, "vmovups", X86_V(0x10)) \
    X86_ONE(X, VSTORE, A_B, X86_EFFECT, "vmovups", X86_V(0x11)) \
    X86_ONE(X, STREAM, A_B, X86_EFFECT, "vmovntps", X86_V(0x2B)) \
    X86_LANES(X, TO_LANE, 0, "vmov", X86_V66(0x6E), X86_V66(0x6E) | X86_W) \
    X(FROM_LANE, A_TO, 0, "vmovd", X86_V66(0x7E), "vmovq", X86_V66(0x7E) | X86_W) \
    X(STORE_LANE, A_B, X86_EFFECT, "vmovss", X86_V(0x11) | X86_F3, "vmovsd", X86_V(0x11) | X86_F2) \
    X(MASKED_LOAD, TO_B, X86_VECTOR, "vmaskmovps", X86_V38(0x2C), "vmaskmovpd", X86_V38(0x2D)) \
    X(MASKED_STORE, A_B, X86_EFFECT, "vmaskmovps", X86_V38(0x2E), "vmaskmovpd", X86_V38(0x2F)) \
    X86_LANES(X, GATHER_BY_4, X86_TIED | X86_SPOILS_C, "vpgatherd", X86_V38(0x90), X86_V38(0x90) | X86_W) \
    X86_LANES(X, GATHER_BY_8, X86_TIED | X86_SPOILS_C, "vpgatherq", X86_V38(0x91), X86_V38(0x91) | X86_W) \
    X86_LANES(X, BROADCAST, 0, "vpbroadcast", X86_V38(0x58), X86_V38(0x59)) \
    X86_LANES(X, INSERT_LANE, X86_IMM8, "vpinsr", X86_V3A(0x22), X86_V3A(0x22) | X86_W) \
    X86_ONE(X, INSERT_HALF, TO_B, X86_VECTOR | X86_IMM8, "vinsertf128", X86_V3A(0x18)) \
    X86_ONE(X, EXTRACT_HALF, A_TO, X86_VECTOR | X86_IMM8, "vextractf128", X86_V3A(0x19)) \
    X86_ONE(X, PERMUTE_4, TO_B, X86_VECTOR, "vpermd", X86_V38(0x36)) \
    X86_ONE(X, PERMUTE_8, TO_B, X86_VECTOR | X86_IMM8, "vpermq", X86_V3A(0x00) | X86_W) \
    X86_ONE(X, SHUFFLE_1, TO_B, X86_VECTOR, "vpshufb", X86_V38(0x00)) \
    X86_ONE(X, SHUFFLE_4, TO_B, X86_VECTOR | X86_IMM8, "vpshufd", X86_V66(0x70)) \
    X86_ONE(X, SHUFFLE_TWO, TO_B, X86_VECTOR | X86_IMM8, "vshufps", X86_V(0xC6)) \
    X86_ONE(X, BLEND_IMM, TO_B, X86_VECTOR | X86_IMM8, "vpblendd", X86_V3A(0x02)) \
    X(BLEND, TO_B, X86_VECTOR, "vblendvps", X86_V3A(0x4A), "vblendvpd", X86_V3A(0x4B)) \
    X86_PACKED(X, MASK_BITS, TO_B, X86_NO_MEMORY, "vmovmsk", 0x50) \
    /* Logic, and lanes of integers. */ \
    X86_PACKED(X, VAND, TO_B, X86_VECTOR | X86_COMMUTES, "vand", 0x54) \
    X86_PACKED(X, VANDN, TO_B, X86_VECTOR, "vandn", 0x55) \
    X86_PACKED(X, VOR, TO_B, X86_VECTOR | X86_COMMUTES, "vor", 0x56) \
    X86_PACKED(X, VXOR, TO_B, X86_VECTOR | X86_COMMUTES, "vxor", 0x57) \
    X86_LANES(X, VADD, X86_COMMUTES, "vpadd", X86_V66(0xFE), X86_V66(0xD4)) \
    X86_LANES(X, VSUB, 0, "vpsub", X86_V66(0xFA), X86_V66(0xFB)) \
    X86_LANES(X, VEQUAL, X86_COMMUTES, "vpcmpeq", X86_V66(0x76), X86_V38(0x29)) \
    X86_LANES(X, VGREATER, 0, "vpcmpgt", X86_V66(0x66), X86_V38(0x37)) \
    X86_ONE(X, VMUL, TO_B, X86_VECTOR | X86_COMMUTES, "vpmulld", X86_V38(0x40)) \
    X86_ONE(X, VMUL_EVEN, TO_B, X86_VECTOR | X86_COMMUTES, "vpmuludq", X86_V66(0xF4)) \
    X86_ONE(X, VIMUL_EVEN, TO_B, X86_VECTOR | X86_COMMUTES, "vpmuldq", X86_V38(0x28)) \
    X86_ONE(X, VSMIN, TO_B, X86_VECTOR | X86_COMMUTES, "vpminsd", X86_V38(0x39)) \
    X86_ONE(X, VSMAX, TO_B, X86_VECTOR | X86_COMMUTES, "vpmaxsd", X86_V38(0x3D)) \
    X86_ONE(X, VUMIN, TO_B, X86_VECTOR | X86_COMMUTES, "vpminud", X86_V38(0x3B)) \
    X86_ONE(X, VUMAX, TO_B, X86_VECTOR | X86_COMMUTES, "vpmaxud", X86_V38(0x3F)) \
    X86_LANE_SHIFT(X, VSHL, "vpsll", 0x47, 6) \
    X86_LANE_SHIFT(X, VSHR, "vpsrl", 0x45, 2) \
    X86_ONE(X, VSAR, TO_B, X86_VECTOR, "vpsravd", X86_V38(0x46)) \
    X86_ONE(X, VSAR_IMM, ONLY_B, X86_VECTOR | X86_IMM8 | X86_NO_MEMORY, "vpsrad", X86_V66(0x72) | X86_DIGIT(4)) \
    X(VMOVSX, TO_B, X86_VECTOR, "vpmovsxbd", X86_V38(0x21), "vpmovsxwd", X86_V38(0x23)) \
    X(VMOVZX, TO_B, X86_VECTOR, "vpmovzxbd", X86_V38(0x31), "vpmovzxwd", X86_V38(0x33)) \
    X86_ONE(X, VSEXT, TO_B, X86_VECTOR, "vpmovsxdq", X86_V38(0x25)) \
    X86_ONE(X, VZEXT, TO_B, X86_VECTOR, "vpmovzxdq", X86_V38(0x35)) \
    /* Floating point. A scalar's other lanes come from `a`. */ \
    X86_FLOAT(X, FADD, X86_COMMUTES, "vadd", 0x58) \
    X86_FLOAT(X, FMUL, X86_COMMUTES, "vmul", 0x59) \
    X86_FLOAT(X, FSUB, 0, "vsub", 0x5C) \
    X86_FLOAT(X, FMIN, 0, "vmin", 0x5D) \
    X86_FLOAT(X, FDIV, 0, "vdiv", 0x5E) \
    X86_FLOAT(X, FMAX, 0, "vmax", 0x5F) \
    X86_FLOAT(X, FSQRT, 0, "vsqrt", 0x51) \
    X86_FLOAT(X, FCMP, X86_IMM8, "vcmp", 0xC2) \
    X(ROUNDS, TO_B, X86_VECTOR | X86_IMM8, "vroundss", X86_V3A(0x0A), "vroundsd", X86_V3A(0x0B)) \
    X(ROUNDP, TO_B, X86_VECTOR | X86_IMM8, "vroundps", X86_V3A(0x08), "vroundpd", X86_V3A(0x09)) \
    X(FORDER, A_B, X86_COMPARES, "vucomiss", X86_V(0x2E), "vucomisd", X86_V66(0x2E)) \
    X86_FMA(X, FMADD, "vfmadd", 0x98) \
    X86_FMA(X, FMSUB, "vfmsub", 0x9A) \
    X86_FMA(X, FNMADD, "vfnmadd", 0x9C) \
    X86_FMA(X, FNMSUB, "vfnmsub", 0x9E) \
    /* Conversions. A scalar's variant is by its integer, and any other by its floating source. */ \
    X(RESIZES, TO_B, X86_VECTOR, "vcvtss2sd", X86_V(0x5A) | X86_F3, "vcvtsd2ss", X86_V(0x5A) | X86_F2) \
    X(RESIZEP, TO_B, X86_VECTOR, "vcvtps2pd", X86_V(0x5A), "vcvtpd2ps", X86_V66(0x5A)) \
    X86_INT(X, TO_F32, TO_B, X86_VECTOR, "vcvtsi2ss", X86_V(0x2A) | X86_F3) \
    X86_INT(X, TO_F64, TO_B, X86_VECTOR, "vcvtsi2sd", X86_V(0x2A) | X86_F2) \
    X86_INT(X, FROM_F32, TO_B, 0, "vcvttss2si", X86_V(0x2C) | X86_F3) \
    X86_INT(X, FROM_F64, TO_B, 0, "vcvttsd2si", X86_V(0x2C) | X86_F2) \
    X86_ONE(X, VTO_F32, TO_B, X86_VECTOR, "vcvtdq2ps", X86_V(0x5B)) \
    X86_ONE(X, VTO_F64, TO_B, X86_VECTOR, "vcvtdq2pd", X86_V(0xE6) | X86_F3) \
    X(VTO_I32, TO_B, X86_VECTOR, "vcvttps2dq", X86_V(0x5B) | X86_F3, "vcvttpd2dq", X86_V66(0xE6))

#define X86_OP_ENUM(id, ...) X86_##id,
typedef enum __attribute__((packed)) { X86_OPS(X86_OP_ENUM) X86_OP_COUNT } HdX86Op;
/* clang-format on */

typedef struct {
    HdX86Form form;
    uint32_t flags, codes[2];
} HdX86OpInfo;

extern const HdX86OpInfo x86_op_info[X86_OP_COUNT];

/* The lowest bit negates one. */
typedef enum __attribute__((packed)) {
    X86_BELOW = 2,
    X86_NOT_BELOW,
    X86_EQUAL,
    X86_NOT_EQUAL,
    X86_NOT_ABOVE,
    X86_ABOVE,
    X86_LESS = 12,
    X86_NOT_LESS,
    X86_NOT_GREATER,
    X86_GREATER,
} HdX86Condition;

static inline HdX86Condition x86_negate(HdX86Condition condition)
{
    return condition ^ 1;
}
