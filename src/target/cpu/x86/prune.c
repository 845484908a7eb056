/* Selection emits every value, even one that all its users have folded in. Those go here. */
#include "target/cpu/x86/code.h"

static bool is_needed(const HdX86Inst *inst, const bool *is_used, bool flags_are_used)
{
    return x86_has(inst, X86_EFFECT) || inst->is_volatile ||
           (x86_has(inst, X86_COMPARES) ? flags_are_used
                                        : !x86_is_virtual(inst->to) || is_used[inst->to]);
}

void x86_prune(HdX86Code *code)
{
    bool *is_used = ARENA_ARRAY(code->arena, bool, code->virtuals.count), flags_are_used = false;
    VEC_FOR_EACH(copy, &code->copies)
        is_used[copy->from] = true;
    HdX86Inst *end = code->insts.items + code->insts.count, *kept = end;
    for (HdX86Inst *inst = end; inst-- > code->insts.items;) {
        if (!is_needed(inst, is_used, flags_are_used))
            continue;
        flags_are_used =
            x86_has(inst, X86_CONDITIONAL) || (flags_are_used && !x86_has(inst, X86_COMPARES));
        const HdX86Reg *inputs[] = X86_INPUTS(inst);
        for (int i = 0; i < X86_INPUT_COUNT; i++)
            is_used[*inputs[i]] = true;
        *--kept = *inst;
    }
    code->insts = (HdX86InstList){kept, (uint32_t)(end - kept), (uint32_t)(end - kept)};
}
