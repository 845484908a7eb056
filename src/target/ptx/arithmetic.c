/* Pure instructions. Floating-point ones name their rounding, which keeps ptxas from fusing them.
 */
#include "opt/expand.h"
#include "target/ptx/printer.h"

/* `kind` is that of an integer operand: signed, unsigned or plain bits. */
typedef struct {
    const char *name;
    char kind;
} HdPtxForm;

static const HdPtxForm forms[IR_OP_COUNT] = {
    [IR_SUB] = {"sub", 's'},
    [IR_MUL_HIGH] = {"mul.hi", 'u'},
    [IR_SDIV] = {"div", 's'},
    [IR_UDIV] = {"div", 'u'},
    [IR_SREM] = {"rem", 's'},
    [IR_UREM] = {"rem", 'u'},
    [IR_AND] = {"and", 'b'},
    [IR_OR] = {"or", 'b'},
    [IR_XOR] = {"xor", 'b'},
    [IR_SHL] = {"shl", 'b'},
    [IR_LSHR] = {"shr", 'u'},
    [IR_ASHR] = {"shr", 's'},
    [IR_SMIN] = {"min", 's'},
    [IR_SMAX] = {"max", 's'},
    [IR_UMIN] = {"min", 'u'},
    [IR_UMAX] = {"max", 'u'},
    [IR_FADD] = {"add.rn", 0},
    [IR_FSUB] = {"sub.rn", 0},
    [IR_FMUL] = {"mul.rn", 0},
    [IR_FDIV] = {"div.rn", 0},
    [IR_FMA] = {"fma.rn", 0},
    [IR_FMAD] = {"fma.rn", 0},
    [IR_FMIN] = {"min", 0},
    [IR_FMAX] = {"max", 0},
    [IR_FNEG] = {"neg", 0},
    [IR_FABS] = {"abs", 0},
    [IR_FSQRT] = {"sqrt.rn", 0},
    [IR_EQ] = {"setp.eq", 's'},
    [IR_NE] = {"setp.ne", 's'},
    [IR_SLT] = {"setp.lt", 's'},
    [IR_SLE] = {"setp.le", 's'},
    [IR_ULT] = {"setp.lt", 'u'},
    [IR_ULE] = {"setp.le", 'u'},
    [IR_FEQ] = {"setp.eq", 0},
    [IR_FNE] = {"setp.neu", 0},
    [IR_FLT] = {"setp.lt", 0},
    [IR_FLE] = {"setp.le", 0},
    [IR_SEXT] = {"cvt", 's'},
    [IR_ZEXT] = {"cvt", 'u'},
    [IR_TRUNC] = {"cvt", 'u'},
    [IR_FWIDEN] = {"cvt", 0},
    [IR_FNARROW] = {"cvt.rn", 0},
    [IR_SITOF] = {"cvt.rn", 's'},
    [IR_UITOF] = {"cvt.rn", 'u'},
    [IR_FTOSI] = {"cvt.rzi", 's'},
    [IR_FTOUI] = {"cvt.rzi", 'u'},
    [IR_FFLOOR] = {"cvt.rmi", 0},
    [IR_FCEIL] = {"cvt.rpi", 0},
    [IR_FTRUNC] = {"cvt.rzi", 0},
    [IR_FRINT] = {"cvt.rni", 0},
    [IR_GPU_THREAD] = {"%tid.x", 0},
    [IR_GPU_THREADS] = {"%ntid.x", 0},
    [IR_GPU_BLOCK] = {"%ctaid.x", 0},
    [IR_GPU_BLOCKS] = {"%nctaid.x", 0},
    [IR_THREAD_INDEX] = {"%tid", 0},
    [IR_BLOCK_SIZE] = {"%ntid", 0},
    [IR_BLOCK_INDEX] = {"%ctaid", 0},
    [IR_GRID_SIZE] = {"%nctaid", 0},
    [IR_WARP_LANE] = {"%laneid", 0},
    [IR_SMUL_HIGH] = {"mul.hi", 's'},
    [IR_BIT_REVERSE] = {"brev", 'b'},
    [IR_FAST_EXP2] = {"ex2.approx", 0},
    [IR_FAST_LOG2] = {"lg2.approx", 0},
    [IR_FAST_SIN] = {"sin.approx", 0},
    [IR_FAST_COS] = {"cos.approx", 0},
    [IR_FAST_TANH] = {"tanh.approx", 0},
    [IR_FAST_DIV] = {"div.approx", 0},
    [IR_FAST_SQRT] = {"sqrt.approx", 0},
    [IR_FAST_RSQRT] = {"rsqrt.approx", 0},
};

static void print_plain(HdPtxPrinter *p, const HdInst *inst)
{
    static const char *const formats[] = {"%s.%s %s, %s", "%s.%s %s, %s, %s",
                                          "%s.%s %s, %s, %s, %s"};
    const char *operands[COUNT_OF(formats)] = {0};
    uint32_t count = expand_has_fallback(inst->op) ? 1 : inst->args.count;
    for (uint32_t i = 0; i < count; i++)
        operands[i] = ptx_operand(p, ir_arg(inst, i));
    const HdPtxForm *form = &forms[inst->op];
    ptx_emit(p, formats[count - 1], form->name, ptx_type(p, ir_arg(inst, 0)->type, form->kind),
             ptx_register(p, inst), operands[0], operands[1], operands[2]);
}

static void print_conversion(HdPtxPrinter *p, const HdInst *inst)
{
    const HdInst *source = ir_arg(inst, 0);
    const char *result = ptx_register(p, inst), *operand = ptx_in_register(p, source);
    const HdPtxForm *form = &forms[inst->op];
    if (inst->op == IR_BITCAST)
        ptx_emit(p, "mov.b%u %s, %s", 8 * ir_type_size(inst->type), result, operand);
    else if (source->type == IR_BOOL)
        ptx_emit(p, "selp.%s %s, 1, 0, %s", ptx_type(p, inst->type, 'u'), result, operand);
    else
        ptx_emit(p, "%s.%s.%s %s, %s", form->name, ptx_type(p, inst->type, form->kind),
                 ptx_type(p, source->type, form->kind), result, operand);
}

/* The count has 32 bits, whatever is shifted. */
static void print_shift(HdPtxPrinter *p, const HdInst *inst)
{
    const HdInst *by = ir_arg(inst, 1);
    const char *count =
        by->op == IR_CONST ? PTX_FORMAT(p, "%d", (int)(by->number & 63)) : ptx_operand(p, by);
    if (inst->type == IR_I64 && *count == '%') {
        const char *wide = count;
        count = ptx_temporary(p, IR_I32);
        ptx_emit(p, "cvt.u32.u64 %s, %s", count, wide);
    }
    ptx_emit(p, "%s.%s %s, %s, %s", forms[inst->op].name,
             ptx_type(p, inst->type, forms[inst->op].kind), ptx_register(p, inst),
             ptx_operand(p, ir_arg(inst, 0)), count);
}

/* The result has 32 bits, whatever is counted. */
static void print_bit_count(HdPtxPrinter *p, const HdInst *inst)
{
    const char *type = ptx_type(p, inst->type, 'b'), *operand = ptx_in_register(p, ir_arg(inst, 0));
    if (inst->op == IR_CTZ) {
        const char *reversed = ptx_temporary(p, inst->type);
        ptx_emit(p, "brev.%s %s, %s", type, reversed, operand);
        operand = reversed;
    }
    const char *count = inst->type == IR_I32 ? ptx_register(p, inst) : ptx_temporary(p, IR_I32);
    ptx_emit(p, "%s.%s %s, %s", inst->op == IR_POPCOUNT ? "popc" : "clz", type, count, operand);
    if (inst->type == IR_I64)
        ptx_emit(p, "cvt.u64.u32 %s, %s", ptx_register(p, inst), count);
}

static void print_select(HdPtxPrinter *p, const HdInst *inst)
{
    const char *test = ptx_operand(p, ir_arg(inst, 0)), *result = ptx_register(p, inst);
    const char *x = ptx_operand_for(p, ir_arg(inst, 1), inst),
               *y = ptx_operand_for(p, ir_arg(inst, 2), inst);
    if (inst->type != IR_BOOL) {
        ptx_emit(p, "selp.%s %s, %s, %s, %s", ptx_type(p, ptx_register_type(p, inst), 'b'), result,
                 x, y, test);
        return;
    }
    ptx_emit(p, "mov.pred %s, %s", result, y);
    ptx_emit(p, "@%s mov.pred %s, %s", test, result, x);
}

/* The top bit of a selector's digit would spread a byte's sign. */
static void print_permutation(HdPtxPrinter *p, const HdInst *inst)
{
    const char *selector = ptx_temporary(p, IR_I32);
    ptx_emit(p, "and.b32 %s, %s, 0x7777", selector, ptx_operand(p, ir_arg(inst, 2)));
    ptx_emit(p, "prmt.b32 %s, %s, %s, %s", ptx_register(p, inst), ptx_operand(p, ir_arg(inst, 0)),
             ptx_operand(p, ir_arg(inst, 1)), selector);
}

static void print_special_register(HdPtxPrinter *p, const HdInst *inst)
{
    bool has_axis = ir_op_info[inst->op].immediate == IMM_NUMBER;
    ptx_emit(p, "mov.u32 %s, %s%s", ptx_register(p, inst), forms[inst->op].name,
             has_axis ? PTX_FORMAT(p, ".%c", "xyz"[inst->number]) : "");
}

static void print_sum(HdPtxPrinter *p, const HdInst *inst)
{
    HdPtxSum sum = ptx_sum_of(p, inst);
    const char *x = ptx_operand(p, sum.x), *result = ptx_register(p, inst);
    const char *addend = sum.addend ? ptx_operand_for(p, sum.addend, inst) : NULL;
    if (ptx_is_short_pointer(p, inst) && sum.x->type == IR_I64 && *x == '%') {
        const char *wide = x;
        x = ptx_temporary(p, IR_I32);
        ptx_emit(p, "cvt.u32.u64 %s, %s", x, wide);
    }
    if (!sum.y)
        ptx_emit(p, "add.%s %s, %s, %s", ptx_type(p, ptx_register_type(p, inst), 's'), result,
                 addend, x);
    else if (!addend)
        ptx_emit(p, "mul.%s %s, %s, %s", sum.mode, result, x, ptx_operand(p, sum.y));
    else
        ptx_emit(p, "mad.%s %s, %s, %s, %s", sum.mode, result, x, ptx_operand(p, sum.y), addend);
}

/* The forms that are shorter for certain operands. */
static bool print_special_case(HdPtxPrinter *p, const HdInst *inst)
{
    const HdInst *x = ir_arg(inst, 0), *y = VEC_LAST(&inst->args);
    if (inst->op == IR_XOR && inst->type == IR_BOOL && ir_is_const(y, true))
        ptx_emit(p, "not.pred %s, %s", ptx_register(p, inst), ptx_operand(p, x));
    else if (inst->op == IR_FDIV && x->op == IR_CONST && ir_float_value(x) == 1)
        ptx_emit(p, "rcp.rn.%s %s, %s", ptx_type(p, inst->type, 0), ptx_register(p, inst),
                 ptx_operand(p, y));
    else
        return false;
    return true;
}

static void print_space_test(HdPtxPrinter *p, const HdInst *inst, HdSpace space)
{
    HdSpace known = gpu_space_of(&p->spaces, ir_arg(inst, 0));
    if (known != SPACE_GENERIC)
        ptx_emit(p, "mov.pred %s, %d", ptx_register(p, inst), known == space);
    else
        ptx_emit(p, "isspacep%s %s, %s", ptx_space_suffix(space), ptx_register(p, inst),
                 ptx_in_register(p, ir_arg(inst, 0)));
}

void ptx_print_pure(HdPtxPrinter *p, const HdInst *inst)
{
    if (inst->args.count == 0)
        print_special_register(p, inst);
    else if (inst->op == IR_BYTE_PERMUTE)
        print_permutation(p, inst);
    else if (ir_has(inst, OP_CONVERTS) || (inst->op >= IR_FFLOOR && inst->op <= IR_FRINT))
        print_conversion(p, inst);
    else if (inst->op >= IR_SHL && inst->op <= IR_ASHR)
        print_shift(p, inst);
    else if (inst->op >= IR_CLZ && inst->op <= IR_POPCOUNT)
        print_bit_count(p, inst);
    else if (inst->op == IR_SELECT)
        print_select(p, inst);
    else if (ptx_is_sum(inst))
        print_sum(p, inst);
    else if (inst->op == IR_IS_PRIVATE)
        ptx_emit(p, "isspacep.local %s, %s", ptx_register(p, inst),
                 ptx_in_register(p, ir_arg(inst, 0)));
    else if (inst->op == IR_IS_SHARED || inst->op == IR_IS_GLOBAL)
        print_space_test(p, inst, inst->op == IR_IS_SHARED ? SPACE_SHARED : SPACE_GLOBAL);
    else if (inst->op != IR_ELEMENT && !print_special_case(p, inst))
        print_plain(p, inst);
}
