#include "target/cpu/x86/encode.h"

#include <assert.h>
#include <string.h>

#define OP_INFO(id, form, flags, text, code, wide_text, wide_code) \
    {X86_##form, flags, {code, wide_code}},
const HdX86OpInfo x86_op_info[X86_OP_COUNT] = {X86_OPS(OP_INFO)};

/* Values of ModRM's and SIB's fields that mean something else than a register. */
enum { RM_HAS_SIB = 4, RM_RELATIVE = 5, NO_INDEX = 4 };
enum { MOD_NO_OFFSET, MOD_BYTE_OFFSET, MOD_LONG_OFFSET, MOD_REGISTER };
enum { REX = 0x40, REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8 };

typedef struct {
    uint32_t reg, extra; /* numbers from 0 to 15 */
    HdX86Operand rm;
} HdFields;

static uint32_t number_of(HdX86Reg reg)
{
    assert(!x86_is_virtual(reg));
    return reg ? (reg - X86_RAX) % 16 : 0;
}

static void put(HdX86Encoding *out, uint32_t value, uint8_t size)
{
    memcpy(out->bytes + out->length, &value, size);
    out->length += size;
}

static HdFields assign_fields(const HdX86Inst *inst, uint32_t code)
{
    uint32_t digit = code >> X86_DIGIT_SHIFT & 7, to = number_of(inst->to), a = number_of(inst->a),
             c = number_of(inst->c);
    switch (x86_op_info[inst->op].form) {
    case X86_TO_B: return (HdFields){to, x86_has(inst, X86_TIED) ? c : a, inst->b};
    case X86_A_B: return (HdFields){a, c, inst->b};
    case X86_A_TO: return (HdFields){a, 0, x86_reg(inst->to)};
    case X86_ONLY_TO: return (HdFields){digit, 0, x86_reg(inst->to)};
    case X86_ONLY_B: return (HdFields){digit, to, inst->b};
    default: return (HdFields){0};
    }
}

static uint32_t rex_bits(const HdFields *f, uint32_t code)
{
    return (code & X86_W ? REX_W : 0) | (f->reg >= 8 ? REX_R : 0) |
           (number_of(f->rm.index) >= 8 ? REX_X : 0) |
           (number_of(f->rm.reg ? f->rm.reg : f->rm.base) >= 8 ? REX_B : 0);
}

static void put_vex(HdX86Encoding *out, const HdX86Inst *inst, const HdFields *f, uint32_t code)
{
    uint32_t rex = rex_bits(f, code), map = code >> X86_MAP_SHIFT & 3;
    uint32_t last =
        (~f->extra & 15) << 3 | (inst->size & X86_YMM ? 4 : 0) | (code >> X86_PREFIX_SHIFT & 3);
    if (map == 1 && !(rex & ~REX_R)) {
        put(out, 0xC5, 1);
        put(out, (~rex & REX_R) << 5 | last, 1);
        return;
    }
    put(out, 0xC4, 1);
    put(out, (~rex & 7) << 5 | map, 1);
    put(out, (rex & REX_W) << 4 | last, 1);
}

static void put_prefixes(HdX86Encoding *out, const HdX86Inst *inst, const HdFields *f,
                         uint32_t code)
{
    static const uint8_t prefixes[] = {0, 0x66, 0xF3, 0xF2};
    uint32_t prefix = prefixes[code >> X86_PREFIX_SHIFT & 3], rex = rex_bits(f, code);
    put(out, 0xF0, (code & X86_LOCK) != 0);
    put(out, prefix, prefix != 0);
    /* Without REX, the byte registers from 4 on would be ah to bh. */
    put(out, REX | rex, rex || (x86_has(inst, X86_BYTE) && code == x86_op_info[inst->op].codes[0]));
    put(out, 0x0F, (code & X86_0F) != 0);
}

static void put_modrm(HdX86Encoding *out, const HdFields *f)
{
    const HdX86Operand *rm = &f->rm;
    uint32_t reg = f->reg % 8 << 3, base = number_of(rm->base) % 8;
    if (rm->reg) {
        put(out, MOD_REGISTER << 6 | reg | number_of(rm->reg) % 8, 1);
        return;
    }
    if (rm->symbol) {
        put(out, reg | RM_RELATIVE, 1);
        out->symbol_at = out->length;
        put(out, (uint32_t)rm->offset, 4);
        return;
    }
    assert(rm->base && rm->index != X86_RSP);
    uint32_t mod = rm->offset == 0 && base != RM_RELATIVE ? MOD_NO_OFFSET
                   : rm->offset == (int8_t)rm->offset     ? MOD_BYTE_OFFSET
                                                          : MOD_LONG_OFFSET;
    bool has_sib = rm->index || base == RM_HAS_SIB;
    put(out, mod << 6 | reg | (has_sib ? RM_HAS_SIB : base), 1);
    put(out, rm->shift << 6 | (rm->index ? number_of(rm->index) % 8 : NO_INDEX) << 3 | base,
        has_sib);
    put(out, (uint32_t)rm->offset, mod == MOD_LONG_OFFSET ? 4 : (uint8_t)mod);
}

HdX86Encoding x86_encode(const HdX86Inst *inst)
{
    HdX86Encoding out = {.length = 0};
    uint32_t code = x86_op_info[inst->op].codes[inst->size & X86_WIDE];
    HdFields fields = assign_fields(inst, code);
    if (code & X86_VEX)
        put_vex(&out, inst, &fields, code);
    else
        put_prefixes(&out, inst, &fields, code);
    bool is_short = x86_has(inst, X86_SHORT_IMM) && inst->imm == (int8_t)inst->imm;
    put(&out, code + (is_short ? 2 : 0) + (x86_has(inst, X86_CONDITIONAL) ? inst->condition : 0),
        1);
    if (x86_op_info[inst->op].form != X86_NO_MODRM)
        put_modrm(&out, &fields);
    if (inst->op == X86_BLEND)
        put(&out, number_of(inst->c) << 4, 1);
    else if (x86_has(inst, X86_IMM8 | X86_IMM32))
        put(&out, (uint32_t)inst->imm, is_short || x86_has(inst, X86_IMM8) ? 1 : 4);
    return out;
}
