/* Arithmetic, comparisons and conversions. */
#include "opt/expand.h"
#include "target/spirv/print/printer.h"

/* clang-format off */
static const SpvOp core_ops[IR_OP_COUNT] = {
    [IR_ADD] = SpvOpIAdd, [IR_PTRADD] = SpvOpIAdd, [IR_SUB] = SpvOpISub, [IR_MUL] = SpvOpIMul,
    [IR_SDIV] = SpvOpSDiv, [IR_UDIV] = SpvOpUDiv, [IR_UREM] = SpvOpUMod,
    [IR_AND] = SpvOpBitwiseAnd, [IR_OR] = SpvOpBitwiseOr, [IR_XOR] = SpvOpBitwiseXor,
    [IR_SHL] = SpvOpShiftLeftLogical, [IR_LSHR] = SpvOpShiftRightLogical,
    [IR_ASHR] = SpvOpShiftRightArithmetic,
    [IR_FADD] = SpvOpFAdd, [IR_FSUB] = SpvOpFSub, [IR_FMUL] = SpvOpFMul, [IR_FDIV] = SpvOpFDiv,
    [IR_FAST_DIV] = SpvOpFDiv, [IR_FNEG] = SpvOpFNegate,
    [IR_EQ] = SpvOpIEqual, [IR_NE] = SpvOpINotEqual,
    [IR_SLT] = SpvOpSLessThan, [IR_SLE] = SpvOpSLessThanEqual,
    [IR_ULT] = SpvOpULessThan, [IR_ULE] = SpvOpULessThanEqual,
    [IR_FEQ] = SpvOpFOrdEqual, [IR_FNE] = SpvOpFUnordNotEqual,
    [IR_FLT] = SpvOpFOrdLessThan, [IR_FLE] = SpvOpFOrdLessThanEqual,
    [IR_SELECT] = SpvOpSelect, [IR_BITCAST] = SpvOpBitcast,
    [IR_SEXT] = SpvOpSConvert, [IR_ZEXT] = SpvOpUConvert, [IR_TRUNC] = SpvOpUConvert,
    [IR_FWIDEN] = SpvOpFConvert, [IR_FNARROW] = SpvOpFConvert,
    [IR_SITOF] = SpvOpConvertSToF, [IR_UITOF] = SpvOpConvertUToF,
    [IR_FTOSI] = SpvOpConvertFToS, [IR_FTOUI] = SpvOpConvertFToU,
};

static const SpvOp logical_ops[IR_OP_COUNT] = {
    [IR_AND] = SpvOpLogicalAnd, [IR_OR] = SpvOpLogicalOr, [IR_XOR] = SpvOpLogicalNotEqual,
};

static const enum GLSLstd450 glsl_ops[IR_OP_COUNT] = {
    [IR_SMIN] = GLSLstd450SMin, [IR_SMAX] = GLSLstd450SMax,
    [IR_UMIN] = GLSLstd450UMin, [IR_UMAX] = GLSLstd450UMax,
    [IR_FMA] = GLSLstd450Fma, [IR_FMAD] = GLSLstd450Fma,
    [IR_FMIN] = GLSLstd450NMin, [IR_FMAX] = GLSLstd450NMax, [IR_FABS] = GLSLstd450FAbs,
    [IR_FSQRT] = GLSLstd450Sqrt, [IR_FAST_SQRT] = GLSLstd450Sqrt,
    [IR_FAST_RSQRT] = GLSLstd450InverseSqrt,
    [IR_FAST_EXP2] = GLSLstd450Exp2, [IR_FAST_LOG2] = GLSLstd450Log2,
    [IR_FFLOOR] = GLSLstd450Floor, [IR_FCEIL] = GLSLstd450Ceil,
    [IR_FTRUNC] = GLSLstd450Trunc, [IR_FRINT] = GLSLstd450RoundEven,
};
/* clang-format on */

/* ---- Counting bits, which Vulkan does only in 32 of them ---- */

static uint32_t on_words(HdPrinter *p, SpvOp op, HdOperands operands)
{
    return spirv_compute(p, op, spirv_type(p, IR_I32), operands);
}

/* For zero, both searches give -1. */
static uint32_t count_in_word(HdPrinter *p, HdOp op, uint32_t word)
{
    if (op == IR_POPCOUNT)
        return on_words(p, SpvOpBitCount, WORDS(word));
    uint32_t place =
        on_words(p, SpvOpExtInst,
                 WORDS(p->glsl, op == IR_CLZ ? GLSLstd450FindUMsb : GLSLstd450FindILsb, word));
    return op == IR_CLZ ? on_words(p, SpvOpISub, WORDS(spirv_number(p, 31), place))
                        : on_words(p, SpvOpExtInst,
                                   WORDS(p->glsl, GLSLstd450UMin, place, spirv_number(p, 32)));
}

static uint32_t count_bits(HdPrinter *p, const HdInst *inst)
{
    uint32_t value = spirv_operand(p, inst, 0);
    if (inst->type == IR_I32)
        return count_in_word(p, inst->op, value);
    uint32_t wide = spirv_type(p, IR_I64), all = spirv_number(p, 32);
    uint32_t high = spirv_compute(p, SpvOpShiftRightLogical, wide, WORDS(value, all));
    uint32_t counts[2];
    for (uint32_t i = 0; i < 2; i++)
        counts[i] = count_in_word(p, inst->op, on_words(p, SpvOpUConvert, WORDS(i ? high : value)));
    uint32_t total = on_words(p, SpvOpIAdd, WORDS(counts[0], counts[1]));
    if (inst->op != IR_POPCOUNT) {
        uint32_t first = counts[inst->op == IR_CLZ];
        uint32_t goes_on = spirv_compute(p, SpvOpIEqual, spirv_type(p, IR_BOOL), WORDS(first, all));
        total = on_words(p, SpvOpSelect, WORDS(goes_on, total, first));
    }
    return spirv_compute(p, SpvOpUConvert, wide, WORDS(total));
}

/* ---- The rest ---- */

/* Vulkan leaves OpSRem undefined for negative operands. */
static uint32_t signed_remainder(HdPrinter *p, const HdInst *inst)
{
    uint32_t type = spirv_type(p, inst->type), x = spirv_operand(p, inst, 0),
             y = spirv_operand(p, inst, 1);
    uint32_t quotient = spirv_compute(p, SpvOpSDiv, type, WORDS(x, y));
    uint32_t taken = spirv_compute(p, SpvOpIMul, type, WORDS(quotient, y));
    return spirv_compute(p, SpvOpISub, type, WORDS(x, taken));
}

/* Mesa 22.3 gets a signed comparison wrong once it finds a widened int on one side and a constant
 * on the other. With their sign bits flipped, unsigned numbers are in the same order. */
static uint32_t compare_signed_longs(HdPrinter *p, const HdInst *inst)
{
    uint32_t type = spirv_type(p, IR_I64), sign = spirv_constant(p, IR_I64, INT64_MIN), flipped[2];
    for (uint32_t i = 0; i < 2; i++)
        flipped[i] =
            spirv_compute(p, SpvOpBitwiseXor, type, WORDS(spirv_operand(p, inst, i), sign));
    return spirv_compute(p, core_ops[inst->op == IR_SLT ? IR_ULT : IR_ULE], spirv_type(p, IR_BOOL),
                         (HdOperands){flipped, 2});
}

static uint32_t print_from_table(HdPrinter *p, const HdInst *inst)
{
    uint32_t words[5] = {p->glsl, glsl_ops[inst->op]}, *operands = words + 2;
    uint32_t count = expand_has_fallback(inst->op) ? 1 : inst->args.count;
    for (uint32_t i = 0; i < count; i++)
        operands[i] = spirv_operand(p, inst, i);
    uint32_t type = spirv_type(p, inst->type);
    if (glsl_ops[inst->op])
        return spirv_compute(p, SpvOpExtInst, type, (HdOperands){words, 2 + count});
    SpvOp op =
        inst->type == IR_BOOL && logical_ops[inst->op] ? logical_ops[inst->op] : core_ops[inst->op];
    return spirv_compute(p, op, type, (HdOperands){operands, count});
}

uint32_t spirv_print_arithmetic(HdPrinter *p, const HdInst *inst)
{
    HdIrType from = inst->args.count ? ir_arg(inst, 0)->type : IR_VOID;
    if (inst->op == IR_CLZ || inst->op == IR_CTZ || inst->op == IR_POPCOUNT)
        return count_bits(p, inst);
    if (inst->op == IR_SREM)
        return signed_remainder(p, inst);
    if ((inst->op == IR_SLT || inst->op == IR_SLE) && from == IR_I64)
        return compare_signed_longs(p, inst);
    if (inst->op == IR_ELEMENT)
        return spirv_compute(p, SpvOpCompositeExtract, spirv_type(p, inst->type),
                             WORDS(spirv_operand(p, inst, 0), (uint32_t)inst->number));
    if (inst->op == IR_BITCAST && spirv_type(p, from) == spirv_type(p, inst->type))
        return spirv_operand(p, inst, 0);
    if (inst->op == IR_ZEXT && from == IR_BOOL) {
        uint32_t one = spirv_constant(p, inst->type, 1), zero = spirv_constant(p, inst->type, 0);
        return spirv_compute(p, SpvOpSelect, spirv_type(p, inst->type),
                             WORDS(spirv_operand(p, inst, 0), one, zero));
    }
    if (!core_ops[inst->op] && !glsl_ops[inst->op])
        return 0;

    uint32_t id = print_from_table(p, inst);
    /* Otherwise a driver may reassociate, and use identities that do not hold for every number. */
    if ((inst->op >= IR_FADD && inst->op <= IR_FSQRT) || (inst->op >= IR_FEQ && inst->op <= IR_FLE))
        spirv_put(p, SECTION_DECORATIONS, SpvOpDecorate, WORDS(id, SpvDecorationNoContraction));
    return id;
}
