/* The ops that x86-64 with AVX2 lacks, in terms of those that it has. */
#include "target/cpu/x86/legalize.h"

#include "opt/edit.h"
#include "opt/expand.h"
#include "target/common/reduction.h"

enum { MAX_VECTOR_SIZE = 512, MAX_INLINE_COPY = 64 };

typedef struct {
    HdFunc *fn;
    const uint32_t *use_counts;
    HdValue buffers[2]; /* for taking vectors apart */
} HdLegalizer;

static HdValue with_float(HdBuilder *b, HdOp op, HdValue x, double y)
{
    return ir_binary(b, op, x, ir_const_float(b->fn, x->type, y));
}

/* ---- A lane at a time ---- */

static HdInst *access_vector(HdBuilder *b, HdValue buffer, HdIrType type, HdValue stored)
{
    HdValue mask = ir_const(b->fn, ir_with_lanes(IR_BOOL, ir_lanes_of(type)), true);
    HdInst *access = stored ? ir_build(b, IR_STORE_STRIDED, IR_VOID, buffer, mask, stored)
                            : ir_build(b, IR_LOAD_STRIDED, type, buffer, mask, NULL);
    access->memory = ir_memory_of(ir_scalar_of(type));
    access->number = ir_type_size(type);
    return access;
}

static HdValue legal(HdLegalizer *l, HdInst *inst);

/* The results overwrite the second buffer, which an operand of another size does not use. */
static HdValue in_each_lane(HdLegalizer *l, HdBuilder *b, const HdInst *inst)
{
    for (int i = 0; i < 2 && !l->buffers[i]; i++)
        l->buffers[i] = ir_alloca(b, MAX_VECTOR_SIZE, 32);
    for (uint32_t i = 0; i < inst->args.count; i++)
        access_vector(b, l->buffers[i], ir_arg(inst, i)->type, ir_arg(inst, i));
    for (int64_t lane = 0; lane < ir_lanes_of(inst->type); lane++) {
        HdValue operands[2] = {NULL};
        for (uint32_t i = 0; i < inst->args.count; i++) {
            const HdInst *arg = ir_arg(inst, i);
            HdIrType type = ir_scalar_of(arg->type);
            operands[i] = arg->op == IR_CONST
                              ? ir_const(b->fn, type, arg->number)
                              : ir_load(b, ir_memory_of(type),
                                        ir_offset(b, l->buffers[i], lane * ir_type_size(type)));
        }
        HdIrType type = ir_scalar_of(inst->type);
        HdValue place = ir_offset(b, l->buffers[1], lane * ir_type_size(type));
        HdInst *scalar = ir_build(b, inst->op, type, operands[0], operands[1], NULL);
        HdInst *store = ir_store(b, ir_memory_of(type), place, scalar);
        store->args.items[1] = legal(l, scalar);
    }
    return access_vector(b, l->buffers[1], inst->type, NULL);
}

/* ---- Conversions ---- */

/* Each half of the integer is made the fraction of a double with a known exponent. Taking the
 * exponents off is exact, so the sum is the only rounding. */
static HdValue double_from_halves(HdBuilder *b, HdValue x, bool is_signed)
{
    HdValue high = ir_binary_const(b, IR_XOR, ir_binary_const(b, IR_LSHR, x, 32),
                                   is_signed ? 0x4530000080000000 : 0x4530000000000000);
    HdValue low =
        ir_binary_const(b, IR_OR, ir_binary_const(b, IR_AND, x, UINT32_MAX), 0x4330000000000000);
    high = with_float(b, IR_FSUB, ir_convert(b, IR_BITCAST, IR_F64, high),
                      0x1p84 + 0x1p52 + (is_signed ? 0x1p63 : 0));
    return ir_binary(b, IR_FADD, high, ir_convert(b, IR_BITCAST, IR_F64, low));
}

/* One that is too large for a signed conversion is halved, keeping its lowest bit for rounding. */
static HdValue float_from_unsigned(HdBuilder *b, HdIrType type, HdValue x)
{
    HdValue is_large = ir_binary_const(b, IR_SLT, x, 0);
    HdValue half =
        ir_binary(b, IR_OR, ir_binary_const(b, IR_LSHR, x, 1), ir_binary_const(b, IR_AND, x, 1));
    HdValue result = ir_convert(b, IR_SITOF, type, ir_select(b, is_large, half, x));
    return ir_select(b, is_large, ir_binary(b, IR_FADD, result, result), result);
}

static HdValue to_float(HdLegalizer *l, HdBuilder *b, HdInst *inst)
{
    HdValue x = ir_arg(inst, 0);
    HdIrScalar to = ir_scalar_of(inst->type);
    bool is_signed = inst->op == IR_SITOF, is_vector = ir_lanes_of(x->type) != 0;
    if (ir_scalar_of(x->type) == IR_I64 && is_vector)
        return to == IR_F64 ? double_from_halves(b, x, is_signed) : in_each_lane(l, b, inst);
    if (is_signed)
        return inst;
    if (!is_vector)
        return x->type == IR_I64 ? float_from_unsigned(b, to, x)
                                 : ir_convert(b, IR_SITOF, to, ir_convert(b, IR_ZEXT, IR_I64, x));
    if (to == IR_F64)
        return with_float(b, IR_FADD,
                          ir_convert(b, IR_SITOF, to, ir_binary_const(b, IR_XOR, x, INT32_MIN)),
                          0x1p31);
    HdValue high = ir_convert(b, IR_SITOF, to, ir_binary_const(b, IR_LSHR, x, 16));
    HdValue low = ir_convert(b, IR_SITOF, to, ir_binary_const(b, IR_AND, x, UINT16_MAX));
    return ir_build(b, IR_FMA, inst->type, high, ir_const_float(b->fn, inst->type, 0x1p16), low);
}

/* The low 32 bits of a whole number below 2^51. */
static HdValue low_bits(HdBuilder *b, HdValue x)
{
    if (ir_scalar_of(x->type) == IR_F32)
        x = ir_convert(b, IR_FWIDEN, IR_F64, x);
    x = with_float(b, IR_FADD, ir_unary(b, IR_FTRUNC, x), 0x1.8p52);
    return ir_convert(b, IR_TRUNC, IR_I32, ir_convert(b, IR_BITCAST, IR_I64, x));
}

static HdValue to_integer(HdLegalizer *l, HdBuilder *b, HdInst *inst)
{
    HdValue x = ir_arg(inst, 0);
    bool is_vector = ir_lanes_of(x->type) != 0;
    if (is_vector && ir_scalar_of(inst->type) == IR_I64)
        return in_each_lane(l, b, inst);
    if (inst->op == IR_FTOSI)
        return inst;
    if (is_vector)
        return low_bits(b, x);
    HdValue small = ir_convert(b, IR_FTOSI, IR_I64, x);
    if (inst->type == IR_I32)
        return ir_convert(b, IR_TRUNC, IR_I32, small);
    HdValue rest = ir_convert(b, IR_FTOSI, IR_I64, with_float(b, IR_FSUB, x, 0x1p63));
    return ir_select(b, ir_binary(b, IR_FLE, ir_const_float(b->fn, x->type, 0x1p63), x),
                     ir_binary_const(b, IR_XOR, rest, INT64_MIN), small);
}

/* ---- Division ---- */

static HdValue high_product(HdBuilder *b, HdOp op, HdValue x, uint64_t factor)
{
    return ir_binary_const(b, op, x,
                           ir_type_size(x->type) == 4 ? (int32_t)factor : (int64_t)factor);
}

/* By multiplying, after Granlund and Montgomery. The divisor's magnitude is at least 2. */
static HdValue divide_by_constant(HdBuilder *b, HdValue x, int64_t divisor, bool is_signed)
{
    int bits = 8 * (int)ir_type_size(x->type);
    uint64_t size = is_signed && divisor < 0 ? -(uint64_t)divisor
                                             : (uint64_t)divisor & UINT64_MAX >> (64 - bits);
    int log = 64 - __builtin_clzll(size - 1);
    unsigned __int128 one = 1;
    if (!is_signed) {
        HdValue high =
            high_product(b, IR_MUL_HIGH, x, (uint64_t)((((one << log) - size) << bits) / size) + 1);
        HdValue half = ir_binary_const(b, IR_LSHR, ir_binary(b, IR_SUB, x, high), 1);
        return ir_binary_const(b, IR_LSHR, ir_binary(b, IR_ADD, half, high), log - 1);
    }
    HdValue sign = ir_binary_const(b, IR_ASHR, x, bits - 1), quotient;
    if (size & (size - 1)) {
        HdValue high =
            high_product(b, IR_SMUL_HIGH, x, (uint64_t)((one << (bits + log - 1)) / size) + 1);
        quotient = ir_binary(
            b, IR_SUB, ir_binary_const(b, IR_ASHR, ir_binary(b, IR_ADD, high, x), log - 1), sign);
    } else {
        HdValue bias = ir_binary_const(b, IR_LSHR, sign, bits - log);
        quotient = ir_binary_const(b, IR_ASHR, ir_binary(b, IR_ADD, x, bias), log);
    }
    return divisor < 0 ? ir_binary(b, IR_SUB, ir_const(b->fn, x->type, 0), quotient) : quotient;
}

static HdValue divide(HdLegalizer *l, HdBuilder *b, HdInst *inst)
{
    HdValue x = ir_arg(inst, 0), y = ir_arg(inst, 1), quotient;
    bool is_signed = inst->op == IR_SDIV || inst->op == IR_SREM;
    if (ir_lanes_of(inst->type) && ir_scalar_of(inst->type) == IR_I64)
        return in_each_lane(l, b, inst);
    if (y->op == IR_CONST && (y->number < -1 || y->number > 1)) {
        quotient = divide_by_constant(b, x, y->number, is_signed);
    } else if (ir_lanes_of(inst->type)) {
        /* A double's quotient of 32-bit integers never rounds up to the next whole number. */
        HdOp convert = is_signed ? IR_SITOF : IR_UITOF;
        HdValue dividend = legal(l, ir_convert(b, convert, IR_F64, x));
        quotient = ir_binary(b, IR_FDIV, dividend, legal(l, ir_convert(b, convert, IR_F64, y)));
        quotient = is_signed ? ir_convert(b, IR_FTOSI, IR_I32, quotient) : low_bits(b, quotient);
    } else {
        return inst;
    }
    bool is_remainder = inst->op == IR_SREM || inst->op == IR_UREM;
    return is_remainder ? ir_binary(b, IR_SUB, x, ir_binary(b, IR_MUL, quotient, y)) : quotient;
}

static HdValue shift_wide_lanes(HdBuilder *b, const HdInst *inst)
{
    HdValue count = ir_arg(inst, 1);
    HdValue sign =
        count->op == IR_CONST
            ? ir_const(b->fn, inst->type, (int64_t)((uint64_t)INT64_MIN >> (count->number & 63)))
            : ir_binary(b, IR_LSHR, ir_const(b->fn, inst->type, INT64_MIN), count);
    HdValue shifted = ir_binary(b, IR_LSHR, ir_arg(inst, 0), count);
    return ir_binary(b, IR_SUB, ir_binary(b, IR_XOR, shifted, sign), sign);
}

/* ---- Memory ---- */

/* All is read before any is written, since the two may overlap. */
static void copy_in_pieces(HdBuilder *b, const HdInst *inst, int64_t size, int64_t byte)
{
    static const HdIrMemory kinds[] = {MEM_U8, MEM_U16, MEM_I32, MEM_I64};
    int log = size < 8 ? 63 - __builtin_clzll(size) : 3;
    int64_t piece = 1 << log, pattern = (int64_t)((uint8_t)byte * (UINT64_MAX / UINT8_MAX));
    HdBuilder loads = *b;
    for (int64_t at = 0; at < size; at += piece) {
        int64_t offset = at + piece > size ? size - piece : at;
        HdValue value = piece == 8 ? ir_i64(b, pattern) : ir_i32(b, (int32_t)pattern);
        if (inst->op == IR_COPY)
            value = ir_load(&loads, kinds[log], ir_offset(&loads, ir_arg(inst, 1), offset));
        HdInst *store = ir_store(b, kinds[log], ir_offset(b, ir_arg(inst, 0), offset), value);
        loads.before = at ? loads.before : store;
    }
}

static HdValue legalize_copy(HdBuilder *b, HdInst *inst)
{
    const HdInst *source = ir_arg(inst, 1), *size = ir_arg(inst, 2);
    if (size->op != IR_CONST || size->number <= 0 || size->number > MAX_INLINE_COPY ||
        (inst->op == IR_FILL && source->op != IR_CONST))
        return inst;
    copy_in_pieces(b, inst, size->number, inst->op == IR_FILL ? source->number : 0);
    return NULL;
}

/* Returns what stands for the instruction now. If that is another, the instruction is gone. */
static HdValue legal(HdLegalizer *l, HdInst *inst)
{
    HdBuilder b = ir_builder_before(l->fn, inst);
    HdValue value = inst;
    if (inst->op == IR_SITOF || inst->op == IR_UITOF)
        value = to_float(l, &b, inst);
    else if (inst->op == IR_FTOSI || inst->op == IR_FTOUI)
        value = to_integer(l, &b, inst);
    else if (inst->op >= IR_SDIV && inst->op <= IR_UREM)
        value = divide(l, &b, inst);
    else if (inst->op >= IR_CLZ && inst->op <= IR_POPCOUNT && ir_lanes_of(inst->type))
        value = in_each_lane(l, &b, inst);
    else if (inst->op == IR_ASHR && ir_lanes_of(inst->type) && ir_scalar_of(inst->type) == IR_I64)
        value = shift_wide_lanes(&b, inst);
    else if (inst->op == IR_COPY || inst->op == IR_FILL)
        value = legalize_copy(&b, inst);
    else if (inst->op == IR_ATOMIC_UPDATE && inst->combiner != IR_ADD && l->use_counts[inst->id])
        value = reduction_update_by_swapping(&b, inst, ir_arg(inst, 0), ir_arg(inst, 1));
    if (value != inst)
        ir_replace(inst, value);
    return value;
}

bool x86_legalize(HdFunc *fn)
{
    HdLegalizer l = {fn, edit_count_uses(fn, &fn->body), {NULL}};
    bool changed = false;
    IR_WALK(inst, &fn->body) {
        ir_update_args(inst);
        changed |= legal(&l, inst) != inst;
    }
    return changed;
}
