/* Instructions: guards, mnemonics, and the operands of those that transfer control. */
#include "isa/forms.h"
#include "ptx/parser.h"

#include <string.h>

/* Matching a mnemonic against the table is slow, so each is matched once. */
static const Inst *decode_mnemonic(Parser *p, Token mnemonic)
{
    void **known = map_slot(p->scratch, &p->mnemonics, mnemonic.text, mnemonic.length);
    if (*known)
        return *known;
    Inst *inst = ARENA_NEW(p->scratch, Inst);
    Gate gate;
    if (!form_decode(mnemonic.text, mnemonic.length, inst, &gate))
        parser_fail_at(p, mnemonic.line, "unknown instruction '%.*s'", mnemonic.length,
                       mnemonic.text);
    parser_require(p, mnemonic, gate.sm, gate.ptx);
    /* Eight-bit floats came to sm_89 later than to sm_90. */
    if (p->module->target == 89 && (inst_has(inst, S_E4M3X2) || inst_has(inst, S_E5M2X2)))
        parser_require(p, mnemonic, 89, 81);
    if (inst->form->needs_lockstep && p->module->target >= 70 && p->module->version >= 64)
        parser_fail_at(p, mnemonic.line, "'%.*s' needs .sync from sm_70 on", mnemonic.length,
                       mnemonic.text);
    return *known = inst;
}

static Inst new_instruction(Parser *p, Token mnemonic)
{
    Inst inst = *decode_mnemonic(p, mnemonic);
    inst.operands = ARENA_ARRAY(p->arena, Slot, MIN_OPERANDS);
    inst.text = mnemonic.text;
    inst.ptx_line = mnemonic.line;
    inst.source = p->source;
    inst.inlined_at = p->inlined_at;
    return inst;
}

Inst *instruction_imply(Parser *p, const char *mnemonic)
{
    Token token = {TOKEN_WORD, mnemonic, (int)strlen(mnemonic), p->token.line};
    VEC_PUSH(p->scratch, &p->function->code, new_instruction(p, token));
    Inst *inst = &VEC_LAST(&p->function->code);
    inst->is_implied = true;
    return inst;
}

static void set_targets(Parser *p, Inst *inst, const Token *labels, uint32_t count)
{
    inst->targets = ARENA_ARRAY(p->arena, uint32_t, count);
    inst->target_count = count;
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(p->scratch, &p->label_uses, (LabelUse){labels[i], &inst->targets[i]});
}

static void parse_table_branch(Parser *p, Inst *inst)
{
    parse_operands(p, inst, "u");
    parser_expect(p, ",");
    const Symbol *table = symbol_find(p, parser_name(p));
    if (!table || table->kind != SYMBOL_BRANCH_TARGETS)
        parser_fail(p, "brx needs a list of .branchtargets");
    set_targets(p, inst, table->labels.items, table->labels.count);
}

/* A number has no size of its own, and takes that of `formal`. */
static Parameter parse_argument(Parser *p, const Parameter *formal)
{
    if (p->token.kind != TOKEN_WORD && formal) {
        Slot slot = parse_source(p, formal->size == 8 ? S_B64 : S_B32, false);
        return (Parameter){false, slot, formal->size <= 8 ? formal->size : 8};
    }
    Token name = parser_name(p);
    Suffix type;
    Slot slot = symbol_find_register(p, name, &type);
    if (slot)
        return (Parameter){false, slot, type_bits(type) / 8};
    const Symbol *symbol = symbol_find(p, name);
    if (!symbol || symbol->space != S_PARAM || !symbol->in_frame)
        parser_fail(p, "'%.*s' is not a register or a .param variable", name.length, name.text);
    return (Parameter){true, (uint32_t)symbol->address, (uint32_t)symbol->size};
}

static Parameters parse_arguments(Parser *p, const Function *callee)
{
    Parameters list = {0};
    parser_expect(p, "(");
    while (!parser_accept(p, ")")) {
        if (list.count)
            parser_expect(p, ",");
        bool is_known = callee && list.count < callee->parameters.count;
        const Parameter *formal = is_known ? &callee->parameters.items[list.count] : NULL;
        VEC_PUSH(p->arena, &list, parse_argument(p, formal));
    }
    return list;
}

static void parse_call(Parser *p, Inst *inst)
{
    Call *call = inst->call = ARENA_NEW(p->arena, Call);
    if (token_is(p->token, "(")) {
        call->results = parse_arguments(p, NULL);
        parser_expect(p, ",");
    }
    const Symbol *callee = symbol_find(p, p->token);
    if (callee && callee->kind == SYMBOL_FUNCTION) {
        call->callee = callee->function;
        call->callee->used_at = parser_take(p).line;
        if (call->callee->is_kernel)
            parser_fail(p, "kernel '%s' cannot be called", call->callee->name);
    } else {
        parse_operands(p, inst, "l");
    }
    if (token_is(token_after(p->token), "(") && parser_accept(p, ","))
        call->arguments = parse_arguments(p, call->callee);

    const Function *signature = call->callee;
    if (!signature) {
        parser_expect(p, ",");
        const Symbol *list = symbol_find(p, parser_name(p));
        if (!list || (list->kind != SYMBOL_PROTOTYPE && list->kind != SYMBOL_CALL_TARGETS &&
                      list->kind != SYMBOL_VARIABLE))
            parser_fail(p, "an indirect call needs a prototype or a list of targets");
        signature = list->function;
    }
    if (signature && (!parameters_match(&call->arguments, &signature->parameters) ||
                      !parameters_match(&call->results, &signature->results)))
        parser_fail(p, "the call's arguments or results differ from those declared");
}

/* `mov` packs or unpacks if one side has braces, which the mnemonic does not show. */
static void parse_move(Parser *p, Inst *inst)
{
    Token token = p->token;
    bool unpacks = token_is(token, "{");
    if (!unpacks)
        token = token_after(token_after(token));
    if (!token_is(token, "{")) {
        parse_operands(p, inst, inst->form->operands);
        return;
    }
    unsigned count = 1;
    for (; token.kind != TOKEN_END && !token_is(token, "}"); token = token_after(token))
        count += token_is(token, ",");
    unsigned bits = type_bits(inst->type) / count;
    if ((count != 2 && count != 4) || bits < 8 || suffix_info[inst->type].class != CLASS_BITS)
        parser_fail(p, "a .%s cannot be split into %u parts", suffix_info[inst->type].text, count);
    inst->elements = (uint8_t)count;
    inst->source_type = bits == 8 ? S_B8 : bits == 16 ? S_B16 : S_B32;
    inst->run = unpacks ? move_unpack : move_pack;
    parse_operands(p, inst, unpacks ? "Et" : "Te");
}

void parse_instruction(Parser *p)
{
    Slot guard = SLOT_NONE;
    bool is_negated = false;
    if (parser_accept(p, "@")) {
        is_negated = parser_accept(p, "!");
        guard = parse_source(p, S_PRED, false);
    }
    if (p->token.kind != TOKEN_WORD)
        parser_expected(p, "an instruction");
    Token mnemonic = parser_take(p);
    Inst inst = new_instruction(p, mnemonic);
    inst.guard = guard;
    inst.guard_flip = is_negated ? ~0U : 0;
    if (inst.flow == FLOW_BRANCH) {
        Token label = parser_name(p);
        set_targets(p, &inst, &label, 1);
    } else if (inst.flow == FLOW_TABLE) {
        parse_table_branch(p, &inst);
    } else if (strncmp(mnemonic.text, "call", 4) == 0) {
        parse_call(p, &inst);
    } else if (strncmp(mnemonic.text, "mov.", 4) == 0) {
        parse_move(p, &inst);
    } else {
        parse_operands(p, &inst, inst.form->operands);
    }
    parser_expect(p, ";");
    VEC_PUSH(p->scratch, &p->function->code, inst);
}
