/* An instruction that would take a register and free none waits until its value is needed.
 *
 * Nothing is moved for latency: the processor reorders more instructions than a block has, and the
 * parts of a vector alternate as they are. An instruction passes no label, and a branch only if
 * the branch's target does not need it. */
#include "target/cpu/x86/code.h"

enum { LEAST_DISTANCE = 8, MANY_USES = 3, MOST_ACROSS_A_BRANCH = 256 };

typedef struct {
    uint32_t definition, first_use, last_use, count;
    bool is_waiting;
} HdUses;

typedef VEC(HdX86Reg) HdRegList;

typedef struct {
    const HdX86Code *code;
    HdUses *uses; /* by register */
    uint32_t *label_positions;
    HdX86InstList out;
    HdRegList loads, others; /* that may still be waiting */
    uint32_t block_start;
} HdScheduler;

static void note_use(HdUses *uses, uint32_t at)
{
    uses->first_use = uses->first_use ? uses->first_use : at;
    uses->last_use = at;
    uses->count++;
}

static void find_uses(HdScheduler *s)
{
    for (uint32_t at = 0; at < s->code->insts.count; at++) {
        const HdX86Inst *inst = &s->code->insts.items[at];
        const HdX86Reg *inputs[] = X86_INPUTS(inst);
        for (int i = 0; i < X86_INPUT_COUNT; i++)
            note_use(&s->uses[*inputs[i]], at);
        for (uint32_t i = 0; i < inst->copy_count; i++)
            note_use(&s->uses[s->code->copies.items[inst->first_copy + i].from], at);
        s->uses[inst->to].definition = at;
        if (inst->op == X86_LABEL)
            s->label_positions[inst->imm] = at;
    }
}

static bool is_slow(HdX86Op op)
{
    return op == X86_FDIVS || op == X86_FDIVP || op == X86_FSQRTS || op == X86_FSQRTP ||
           op == X86_GATHER_BY_4 || op == X86_GATHER_BY_8;
}

/* An operand from before the block is mostly live anyway, and one with many uses stands for many.
 */
static bool had_better_wait(const HdScheduler *s, const HdX86Inst *inst, uint32_t at)
{
    uint32_t needed = s->uses[inst->to].first_use;
    if (!x86_is_virtual(inst->to) || x86_has(inst, X86_EFFECT | X86_CONDITIONAL) ||
        inst->op == X86_TAKE || inst->is_volatile || is_slow(inst->op) ||
        needed < at + LEAST_DISTANCE)
        return false;
    const HdX86Reg *inputs[] = X86_INPUTS(inst);
    for (int i = 0; i < X86_INPUT_COUNT; i++) {
        const HdUses *input = &s->uses[*inputs[i]];
        if (x86_is_virtual(*inputs[i]) && input->definition >= s->block_start &&
            input->last_use < needed && input->count < MANY_USES && !input->is_waiting)
            return false;
    }
    return true;
}

static void issue(HdScheduler *s, HdX86Reg reg);

static void issue_inputs(HdScheduler *s, const HdX86Inst *inst)
{
    const HdX86Reg *inputs[] = X86_INPUTS(inst);
    for (int i = 0; i < X86_INPUT_COUNT; i++)
        issue(s, *inputs[i]);
}

static void issue(HdScheduler *s, HdX86Reg reg)
{
    if (!s->uses[reg].is_waiting)
        return;
    s->uses[reg].is_waiting = false;
    const HdX86Inst *inst = &s->code->insts.items[s->uses[reg].definition];
    issue_inputs(s, inst);
    VEC_PUSH(s->code->arena, &s->out, *inst);
}

/* Those that are used at that position or later. */
static void issue_from(HdScheduler *s, HdRegList *regs, uint32_t position)
{
    uint32_t count = 0;
    VEC_FOR_EACH(reg, regs) {
        if (s->uses[*reg].last_use >= position || regs->count > MOST_ACROSS_A_BRANCH)
            issue(s, *reg);
        else if (s->uses[*reg].is_waiting)
            regs->items[count++] = *reg;
    }
    regs->count = count;
}

static void issue_before(HdScheduler *s, const HdX86Inst *inst)
{
    uint32_t position = inst->op == X86_BRANCH ? s->label_positions[inst->imm] : 0;
    if (x86_has(inst, X86_EFFECT) && inst->op != X86_PREFETCH)
        issue_from(s, &s->loads, position);
    if (x86_op_info[inst->op].form == X86_PSEUDO || inst->op == X86_TRAP)
        issue_from(s, &s->others, position);
    for (uint32_t i = 0; i < inst->copy_count; i++)
        issue(s, s->code->copies.items[inst->first_copy + i].from);
    issue_inputs(s, inst);
}

void x86_schedule(HdX86Code *code)
{
    HdScheduler s = {code, ARENA_ARRAY(code->arena, HdUses, code->virtuals.count),
                     ARENA_ARRAY(code->arena, uint32_t, code->label_count), .block_start = 1};
    find_uses(&s);
    for (uint32_t at = 0; at < code->insts.count; at++) {
        const HdX86Inst *inst = &code->insts.items[at];
        if (had_better_wait(&s, inst, at)) {
            bool is_load = inst->op != X86_LEA && (inst->b.base || inst->b.symbol);
            VEC_PUSH(code->arena, is_load ? &s.loads : &s.others, inst->to);
            s.uses[inst->to].is_waiting = true;
            continue;
        }
        /* Nothing may come between a comparison and the instruction that reads its flags. */
        if (x86_has(inst, X86_COMPARES))
            issue_before(&s, inst + 1);
        issue_before(&s, inst);
        s.block_start = inst->op == X86_LABEL ? at : s.block_start;
        VEC_PUSH(code->arena, &s.out, *inst);
    }
    code->insts = s.out;
}
