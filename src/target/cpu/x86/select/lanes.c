/* Conversions, and what moves values between lanes. */
#include "opt/range.h"
#include "target/cpu/x86/select/selector.h"

#include <assert.h>

/* Immediates of shuffles: two bits for each place. */
enum {
    EVEN_OF_EACH = 0x88,
    MIDDLE_SWAPPED = 0xD8,
    PAIRS_SWAPPED = 0x4E,
    NEIGHBOURS_SWAPPED = 0xB1
};

HdX86Reg x86_half(HdX86Selector *s, HdX86Reg whole, uint32_t which)
{
    return which ? X86_DEFINE(s, X86_EXTRACT_HALF, X86_YMM, .a = whole, .imm = 1) : whole;
}

HdX86Reg x86_join(HdX86Selector *s, HdX86Reg low, HdX86Reg high)
{
    return X86_DEFINE(s, X86_INSERT_HALF, X86_YMM, .a = low, .b = x86_reg(high), .imm = 1);
}

HdX86Reg x86_narrow(HdX86Selector *s, HdX86Reg low, HdX86Reg high)
{
    HdX86Reg mixed =
        X86_DEFINE(s, X86_SHUFFLE_TWO, X86_YMM, .a = low, .b = x86_reg(high), .imm = EVEN_OF_EACH);
    return x86_with_immediate(s, X86_PERMUTE_8, X86_YMM, mixed, MIDDLE_SWAPPED);
}

HdX86Reg x86_spread(HdX86Selector *s, const HdInst *boolean, HdX86Size size)
{
    HdX86Reg bits = X86_DEFINE(s, X86_NEG, .a = x86_part(s, boolean, 0));
    return x86_unary(s, X86_BROADCAST, size & X86_YMM, x86_unary(s, X86_TO_LANE, 0, bits));
}

/* ---- Conversions ---- */

/* As an instruction on 32 bits leaves it. */
static bool has_clear_upper_half(const HdX86Selector *s, HdX86Reg reg)
{
    const HdX86Inst *inst = x86_definition_of(s, reg);
    return inst && !(inst->size & X86_WIDE) && inst->op != X86_MOVSXD && !x86_has(inst, X86_EFFECT);
}

static HdX86Reg convert_scalar(HdX86Selector *s, const HdInst *inst)
{
    const HdInst *source = ir_arg(inst, 0);
    HdX86Size from = x86_size_of(s, source), to = x86_size_of(s, inst);
    HdX86Reg x = x86_part(s, source, 0);
    HdX86Operand operand = x86_operand(s, source, 0);
    bool from_float = ir_type_in(source->type, TYS_FLOAT),
         to_float = ir_type_in(inst->type, TYS_FLOAT);
    switch (inst->op) {
    case IR_TRUNC: return x;
    case IR_SEXT:
        return has_clear_upper_half(s, x) && range_is_natural(source)
                   ? x
                   : X86_DEFINE(s, X86_MOVSXD, .b = operand);
    case IR_ZEXT:
        return to & X86_WIDE && !has_clear_upper_half(s, x) ? X86_DEFINE(s, X86_MOV, .b = operand)
                                                            : x;
    case IR_FWIDEN:
    case IR_FNARROW: return x86_binary(s, X86_RESIZES, from, x, x);
    case IR_SITOF:
        return X86_DEFINE(s, to & X86_WIDE ? X86_TO_F64 : X86_TO_F32, from, .a = x86_splat(s, 0, 0),
                          .b = operand);
    case IR_FTOSI:
        return X86_DEFINE(s, from & X86_WIDE ? X86_FROM_F64 : X86_FROM_F32, to, .b = operand);
    default:
        assert(inst->op == IR_BITCAST);
        if (from_float == to_float)
            return x;
        return to_float ? X86_DEFINE(s, X86_TO_LANE, to, .b = operand)
                        : X86_DEFINE(s, X86_FROM_LANE, to, .a = x);
    }
}

static HdX86Operand half_of(HdX86Selector *s, const HdInst *value, uint32_t half)
{
    HdX86Operand whole = x86_operand(s, value, half / 2);
    whole.offset += whole.reg ? 0 : (int32_t)(half % 2 * X86_XMM_SIZE);
    return whole.reg ? x86_reg(x86_half(s, whole.reg, half % 2)) : whole;
}

HdX86Reg x86_select_conversion(HdX86Selector *s, const HdInst *inst, uint32_t part)
{
    if (!ir_lanes_of(inst->type))
        return convert_scalar(s, inst);
    const HdInst *source = ir_arg(inst, 0);
    HdX86Size from = x86_size_of(s, source), to = x86_size_of(s, inst);
    if (ir_scalar_of(source->type) == IR_BOOL)
        return x86_with_immediate(s, X86_VSHR_IMM, to, x86_part_as(s, source, part, to),
                                  8 * x86_lane_size(to) - 1);
    if (inst->op == IR_BITCAST)
        return x86_part(s, source, part);
    if (from == to)
        return X86_DEFINE(s, inst->op == IR_SITOF ? X86_VTO_F32 : X86_VTO_I32, X86_YMM,
                          .b = x86_operand(s, source, part));
    if (to & X86_WIDE) {
        HdX86Op op = inst->op == IR_SEXT     ? X86_VSEXT
                     : inst->op == IR_ZEXT   ? X86_VZEXT
                     : inst->op == IR_FWIDEN ? X86_RESIZEP
                                             : X86_VTO_F64;
        return X86_DEFINE(s, op, X86_YMM, .b = half_of(s, source, part));
    }
    HdX86Reg low = x86_part(s, source, 2 * part), high = x86_part(s, source, 2 * part + 1);
    if (inst->op == IR_TRUNC)
        return x86_narrow(s, low, high);
    HdX86Op op = inst->op == IR_FNARROW ? X86_RESIZEP : X86_VTO_I32;
    low = x86_unary(s, op, from, low);
    return x86_join(s, low, x86_unary(s, op, from, high));
}

/* ---- Across lanes ---- */

static HdX86Reg splat(HdX86Selector *s, const HdInst *scalar, HdX86Size size)
{
    if (scalar->type == IR_BOOL)
        return x86_spread(s, scalar, size);
    HdX86Operand operand = x86_operand(s, scalar, 0);
    if (operand.reg && !ir_type_in(scalar->type, TYS_FLOAT))
        operand.reg = x86_unary(s, X86_TO_LANE, size & X86_WIDE, operand.reg);
    return X86_DEFINE(s, X86_BROADCAST, size, .b = operand);
}

static HdX86Reg lane_steps(HdX86Selector *s, int64_t step, uint32_t part, uint32_t lane_size)
{
    char bytes[X86_YMM_SIZE];
    for (uint32_t at = 0; at < X86_YMM_SIZE; at += lane_size) {
        uint64_t value = (uint64_t)step * ((part * X86_YMM_SIZE + at) / lane_size);
        memcpy(bytes + at, &value, lane_size);
    }
    return x86_vector(s, bytes, X86_YMM_SIZE);
}

static HdX86Reg combine_parts(HdX86Selector *s, HdOp combiner, const HdInst *vector)
{
    HdX86Reg all = x86_part(s, vector, 0);
    for (uint32_t part = 1; part < x86_part_count(s, vector); part++)
        all = x86_apply(s, combiner, x86_size_of(s, vector),
                        (HdX86Pair){all, x86_reg(x86_part(s, vector, part))});
    return all;
}

HdX86Reg x86_any_bits(HdX86Selector *s, const HdInst *mask)
{
    return x86_unary(s, X86_MASK_BITS, X86_YMM, combine_parts(s, IR_OR, mask));
}

static HdX86Reg mask_bits(HdX86Selector *s, const HdInst *mask)
{
    HdX86Size size = x86_size_of(s, mask);
    HdX86Reg all = x86_unary(s, X86_MASK_BITS, size, x86_part(s, mask, 0));
    for (uint32_t part = 1; part < x86_part_count(s, mask); part++) {
        HdX86Reg bits = x86_unary(s, X86_MASK_BITS, size, x86_part(s, mask, part));
        bits =
            x86_with_immediate(s, X86_SHL_IMM, 0, bits, part * X86_YMM_SIZE / x86_lane_size(size));
        all = x86_binary(s, X86_OR, 0, all, bits);
    }
    return all;
}

/* In the C printer's order, so that sums round alike. */
static HdX86Reg combine_lanes(HdX86Selector *s, const HdInst *inst)
{
    HdX86Size size = x86_size_of(s, ir_arg(inst, 0));
    HdX86Reg all = combine_parts(s, inst->combiner, ir_arg(inst, 0));
    for (uint32_t bytes = X86_XMM_SIZE; bytes >= x86_lane_size(size); bytes /= 2) {
        HdX86Reg partners =
            x86_with_immediate(s, bytes == X86_XMM_SIZE ? X86_PERMUTE_8 : X86_SHUFFLE_4, X86_YMM,
                               all, bytes == sizeof(int32_t) ? NEIGHBOURS_SWAPPED : PAIRS_SWAPPED);
        all = x86_apply(s, inst->combiner, size, (HdX86Pair){all, x86_reg(partners)});
    }
    return ir_type_in(inst->type, TYS_FLOAT)
               ? x86_unary(s, X86_VMOV, 0, all)
               : X86_DEFINE(s, X86_FROM_LANE, size & X86_WIDE, .a = all);
}

HdX86Reg x86_select_across_lanes(HdX86Selector *s, const HdInst *inst, uint32_t part)
{
    HdX86Size size = x86_size_of(s, inst);
    switch (inst->op) {
    case IR_SPLAT: return part ? x86_part(s, inst, 0) : splat(s, ir_arg(inst, 0), size);
    case IR_LANE_STEPS: return lane_steps(s, inst->number, part, x86_lane_size(size));
    case IR_MASK_BITS: return mask_bits(s, ir_arg(inst, 0));
    case IR_COMBINE_LANES: return combine_lanes(s, inst);
    case IR_FIRST_LANES: return x86_part_as(s, ir_arg(inst, 0), part, size);
    case IR_SET_FIRST_LANES: {
        bool is_set =
            part * X86_YMM_SIZE < ir_lanes_of(ir_arg(inst, 1)->type) * x86_lane_size(size);
        return x86_part_as(s, ir_arg(inst, is_set), part, size);
    }
    default: return X86_NO_REG;
    }
}
