/* Encodes every row of the x86 table with seeded operands, and compares what Zydis reads. */
#include "target/cpu/x86/encode.h"

#include <Zydis/Zydis.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 300, MOST_OPERANDS = 5 };
/* Zydis says which of these a row can have, for the simplest registers. */
enum { HAS_YMM = 1, HAS_EXTRA = 2, HAS_MEMORY = 4, SHAPE_COUNT = 8 };

#define TEXTS(id, form, flags, text, code, wide_text, wide_code) {text, wide_text},
static const char *const mnemonics[X86_OP_COUNT][2] = {X86_OPS(TEXTS)};

static const struct {
    HdX86Condition condition;
    const char *suffix;
} conditions[] = {{X86_BELOW, "b"},      {X86_NOT_BELOW, "nb"},   {X86_EQUAL, "z"},
                  {X86_NOT_EQUAL, "nz"}, {X86_NOT_ABOVE, "be"},   {X86_ABOVE, "nbe"},
                  {X86_LESS, "l"},       {X86_NOT_GREATER, "le"}, {X86_NOT_LESS, "nl"},
                  {X86_GREATER, "nle"}};

static unsigned seed = 1;

static uint32_t below(uint32_t limit)
{
    return (uint32_t)rand_r(&seed) % limit;
}

static HdX86Reg any_register(HdX86Reg other, HdX86Reg another)
{
    HdX86Reg reg = X86_RAX + below(16);
    return reg == other || reg == another ? any_register(other, another) : reg;
}

static int32_t any_number(void)
{
    static const int32_t edges[] = {0, 1, -1, 127, 128, -128, -129, INT32_MAX, INT32_MIN};
    return below(2) ? edges[below(COUNT_OF(edges))] : (int32_t)below(100000) - 50000;
}

static HdX86Operand any_memory(const HdX86Inst *inst)
{
    bool is_gather = x86_has(inst, X86_SPOILS_C);
    if (!is_gather && !below(8))
        return (HdX86Operand){.symbol = 1, .offset = any_number()};
    HdX86Operand memory = x86_at(any_register(0, 0), any_number());
    if (is_gather || below(2)) {
        memory.index = is_gather ? any_register(inst->to, inst->c) - X86_RAX + X86_YMM0
                                 : any_register(X86_RSP, 0);
        memory.shift = (uint8_t)below(4);
    }
    return memory;
}

static HdX86Inst make(HdX86Op op, int variant, int shape, bool is_simple)
{
    HdX86Inst inst = {op, (HdX86Size)(variant | (shape & HAS_YMM ? X86_YMM : 0)),
                      .condition = conditions[below(COUNT_OF(conditions))].condition};
    HdX86Form form = x86_op_info[op].form;
    HdX86Reg first = is_simple ? X86_RCX : any_register(0, 0);
    HdX86Reg extra = !(shape & HAS_EXTRA) ? X86_NO_REG
                     : is_simple          ? X86_RDX
                                          : any_register(first, 0);
    inst.to = form == X86_A_B ? X86_NO_REG : form == X86_ONLY_B ? extra : first;
    inst.a = form == X86_A_B || x86_has(&inst, X86_TIED) ? first
             : form == X86_ONLY_B                        ? X86_NO_REG
                                                         : extra;
    inst.c = op == X86_BLEND ? any_register(0, 0) : inst.a == first ? extra : X86_NO_REG;
    inst.b = !(shape & HAS_MEMORY) ? x86_reg(is_simple ? X86_RBX : any_register(0, 0))
             : is_simple           ? (HdX86Operand){.base = X86_RBX, .index = X86_RSI}
                                   : any_memory(&inst);
    inst.imm = x86_has(&inst, X86_IMM32) ? any_number() : (int64_t)below(128);
    return inst;
}

/* In Intel's order. */
static int list_operands(const HdX86Inst *inst, HdX86Operand *list)
{
    HdX86Form form = x86_op_info[inst->op].form;
    bool is_vex = x86_op_info[inst->op].codes[0] & X86_VEX;
    HdX86Operand none = {0}, to = x86_reg(inst->to), a = x86_reg(inst->a), b = inst->b,
                 c = is_vex ? x86_reg(inst->c) : none;
    HdX86Operand extra = x86_has(inst, X86_TIED) ? c : is_vex ? a : none;
    bool stores = (form == X86_A_B && !x86_has(inst, X86_COMPARES)) || x86_has(inst, X86_EFFECT);
    bool has_extra_last =
        x86_has(inst, X86_SPOILS_C) || (inst->op >= X86_SHL && inst->op <= X86_SAR);
    HdX86Operand all[4] = {to, extra, b, inst->op == X86_BLEND ? c : none};
    if (form == X86_ONLY_TO || form == X86_A_TO)
        all[1] = form == X86_A_TO ? a : none, all[2] = none;
    else if (form == X86_ONLY_B)
        all[0] = is_vex ? to : none, all[1] = none;
    else if (stores)
        all[0] = b, all[1] = c, all[2] = a;
    else if (has_extra_last)
        all[1] = b, all[2] = extra;
    else if (form == X86_A_B)
        all[0] = a, all[1] = none;
    int count = 0;
    for (int i = 0; i < 4 && form != X86_NO_MODRM; i++)
        if (all[i].reg || all[i].base || all[i].symbol)
            list[count++] = all[i];
    return count;
}

static bool is_register(ZydisRegister read, HdX86Reg reg)
{
    ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, read);
    bool is_high_byte = read >= ZYDIS_REGISTER_AH && read <= ZYDIS_REGISTER_BH;
    return reg ? !is_high_byte && ZydisRegisterGetId(whole) == (int)(reg - X86_RAX) % 16 : !read;
}

static bool is_operand(const ZydisDecodedOperand *read, HdX86Operand operand)
{
    if (operand.reg)
        return read->type == ZYDIS_OPERAND_TYPE_REGISTER &&
               is_register(read->reg.value, operand.reg);
    return read->type == ZYDIS_OPERAND_TYPE_MEMORY && read->mem.disp.value == operand.offset &&
           (operand.symbol ? read->mem.base == ZYDIS_REGISTER_RIP
                           : is_register(read->mem.base, operand.base)) &&
           is_register(read->mem.index, operand.index) &&
           (!operand.index || read->mem.scale == 1 << operand.shift);
}

static bool has_mnemonic(const ZydisDisassembledInstruction *read, const HdX86Inst *inst)
{
    const char *suffix = "";
    for (size_t i = 0; i < COUNT_OF(conditions) && x86_has(inst, X86_CONDITIONAL); i++)
        suffix = conditions[i].condition == inst->condition ? conditions[i].suffix : suffix;
    char wanted[32];
    snprintf(wanted, sizeof wanted, "%s%s", mnemonics[inst->op][inst->size & X86_WIDE], suffix);
    return strcmp(ZydisMnemonicGetString(read->info.mnemonic), wanted) == 0;
}

static bool has_size(const ZydisDisassembledInstruction *read, const HdX86Inst *inst)
{
    const uint32_t *codes = x86_op_info[inst->op].codes;
    int wide = inst->size & X86_WIDE;
    if (codes[0] & X86_VEX && !(inst->op >= X86_SHL && inst->op <= X86_SAR))
        return inst->op == X86_ZERO_UPPER ||
               read->info.avx.vector_length == (inst->size & X86_YMM ? 256 : 128);
    if (codes[0] == codes[1])
        return true;
    int last = read->info.operand_count_visible - 1;
    return x86_has(inst, X86_BYTE) ? read->operands[last].size == 8 << wide
                                   : read->info.operand_width == 32 << wide;
}

static bool reads_back(const HdX86Inst *inst, ZydisDisassembledInstruction *read)
{
    HdX86Encoding code = x86_encode(inst);
    HdX86Operand wanted[MOST_OPERANDS];
    int count = list_operands(inst, wanted), has_imm = x86_has(inst, X86_IMM8 | X86_IMM32);
    bool locks = x86_op_info[inst->op].codes[0] & X86_LOCK;
    *read->text = 0;
    bool agrees = ZYAN_SUCCESS(ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, 0, code.bytes,
                                                     code.length, read)) &&
                  read->info.length == code.length && has_mnemonic(read, inst) &&
                  has_size(read, inst) && read->info.operand_count_visible == count + has_imm &&
                  locks == ((read->info.attributes & ZYDIS_ATTRIB_HAS_LOCK) != 0) &&
                  (!inst->b.symbol || !count || !read->info.raw.disp.size ||
                   read->info.raw.disp.offset == code.symbol_at);
    for (int i = 0; agrees && i < count; i++)
        agrees = is_operand(&read->operands[i], wanted[i]);
    return agrees && (!has_imm || (int32_t)read->operands[count].imm.value.s == inst->imm);
}

static int check(HdX86Op op, int variant, int *checked)
{
    ZydisDisassembledInstruction read;
    int before = *checked;
    for (int shape = 0; shape < SHAPE_COUNT; shape++) {
        HdX86Inst inst = make(op, variant, shape, true);
        for (int round = 0; round < ROUNDS && (round || reads_back(&inst, &read)); round++) {
            inst = make(op, variant, shape, false);
            if (!reads_back(&inst, &read))
                return printf("%s, shape %d: read as '%s'\n", mnemonics[op][variant], shape,
                              read.text),
                       1;
            ++*checked;
        }
    }
    if (*checked == before)
        printf("%s: no form of it is read back\n", mnemonics[op][variant]);
    return *checked == before;
}

int main(void)
{
    int failures = 0, checked = 0;
    for (int op = 0; op < X86_OP_COUNT; op++)
        for (int variant = 0; variant < 2 && x86_op_info[op].form != X86_PSEUDO; variant++)
            failures += check((HdX86Op)op, variant, &checked);
    printf("%d encodings checked, %d rows wrong\n", checked, failures);
    return failures != 0;
}
