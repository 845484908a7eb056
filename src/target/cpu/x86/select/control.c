/* A function's blocks and jumps. */
#include "opt/edit.h"
#include "opt/passes.h"
#include "target/cpu/masks.h"
#include "target/cpu/x86/select/selector.h"

#include <assert.h>
#include <heddle/cpu_abi.h>

static bool select_block(HdX86Selector *s, const HdBlock *block);

/* ---- Values ---- */

static bool is_general(HdIrType type)
{
    return !ir_lanes_of(type) && !ir_type_in(type, TYS_FLOAT);
}

static HdX86Reg compare_vectors(HdX86Selector *s, const HdInst *inst, uint32_t part, HdX86Reg *last)
{
    HdX86Size size = x86_size_of(s, inst);
    if (size == x86_size_of(s, ir_arg(inst, 0)))
        return x86_compare_lanes(s, inst, part);
    if (size & X86_WIDE) {
        *last = part % 2 ? *last : x86_compare_lanes(s, inst, part / 2);
        return x86_unary(s, X86_VSEXT, X86_YMM, x86_half(s, *last, part % 2));
    }
    HdX86Reg low = x86_compare_lanes(s, inst, 2 * part);
    return x86_narrow(s, low, x86_compare_lanes(s, inst, 2 * part + 1));
}

static HdX86Reg select_part(HdX86Selector *s, const HdInst *inst, uint32_t part, HdX86Reg *last)
{
    HdX86Reg reg = x86_select_across_lanes(s, inst, part);
    if (reg)
        return reg;
    if (ir_has(inst, OP_CONVERTS))
        return x86_select_conversion(s, inst, part);
    if (ir_op_info[inst->op].result == SLOT_BOOL || inst->op == IR_ANY_LANE)
        return is_general(inst->type) ? x86_select_comparison(s, inst)
                                      : compare_vectors(s, inst, part, last);
    if (is_general(inst->type))
        return x86_select_integer(s, inst);
    return inst->op == IR_SELECT ? x86_select_choice(s, inst, part)
                                 : x86_select_arithmetic(s, inst, part);
}

static void select_pure(HdX86Selector *s, const HdInst *inst)
{
    HdX86Reg *parts = x86_new_parts(s, inst), last = X86_NO_REG;
    for (uint32_t part = 0, count = x86_part_count(s, inst); part < count; part++)
        parts[part] = select_part(s, inst, part, &last);
}

static HdX86Reg block_object(HdX86Selector *s, int64_t offset)
{
    HdX86Reg block =
        X86_DEFINE(s, X86_MOV, X86_WIDE, .b = x86_at(s->context, offsetof(HdCpuContext, block)));
    HdX86Reg memory =
        X86_DEFINE(s, X86_MOV, X86_WIDE, .b = x86_at(block, offsetof(HdCpuBlock, memory)));
    return x86_binary(s, X86_ADD, X86_WIDE, memory, x86_integer(s, offset));
}

static void select_effect(HdX86Selector *s, const HdInst *inst)
{
    switch (inst->op) {
    case IR_CPU_CONTEXT: *x86_new_parts(s, inst) = s->context; break;
    case IR_CPU_BLOCK_OBJECT: *x86_new_parts(s, inst) = block_object(s, inst->number); break;
    case IR_ALLOCA:
        *x86_new_parts(s, inst) = x86_fixed_address(
            s, x86_at(X86_RSP, x86_add_to_frame(s->code, (uint32_t)inst->number, inst->align)));
        break;
    case IR_CALL:
    case IR_COPY:
    case IR_FILL: x86_select_call(s, inst); break;
    default: x86_select_access(s, inst);
    }
}

/* ---- Jumps ---- */

static uint32_t new_label(HdX86Selector *s)
{
    return s->code->label_count++;
}

static void declare(HdX86Selector *s, const HdValueList *values)
{
    VEC_FOR_EACH(value, values) {
        uint32_t size = is_general((*value)->type)    ? X86_GENERAL_SIZE
                        : ir_lanes_of((*value)->type) ? X86_YMM_SIZE
                                                      : X86_XMM_SIZE;
        HdX86Reg *parts = x86_new_parts(s, *value);
        for (uint32_t part = 0; part < x86_part_count(s, *value); part++)
            parts[part] = x86_new_register(s, size);
    }
}

static HdX86Inst jump_with(HdX86Selector *s, uint32_t label, const HdValueList *targets,
                           const HdInst *source)
{
    uint32_t first = s->code->copies.count;
    for (uint32_t i = 0; i < targets->count; i++) {
        const HdInst *target = targets->items[i];
        for (uint32_t part = 0; part < x86_part_count(s, target); part++)
            x86_add_copy(s, x86_part(s, target, part),
                         x86_part_as(s, ir_arg(source, i), part, x86_size_of(s, target)));
    }
    return (HdX86Inst){X86_JUMP, .imm = label, .first_copy = first,
                       .copy_count = s->code->copies.count - first};
}

static HdX86Inst leave(HdX86Selector *s, const HdInst *jump)
{
    uint32_t *label = &s->values[jump->target->id].label;
    *label = *label ? *label : new_label(s);
    return jump_with(s, *label, &jump->target->construct->results, jump);
}

static void branch_unless(HdX86Selector *s, const HdInst *branch, uint32_t arm, HdX86Inst jump)
{
    HdX86Condition condition = x86_test(s, ir_arg(branch, 0));
    jump.op = X86_BRANCH;
    jump.condition = arm ? condition : x86_negate(condition);
    x86_emit(s, jump);
}

/* A cold arm is laid out elsewhere, so it is jumped to. */
static void select_arm(HdX86Selector *s, const HdBlock *arm, uint32_t label)
{
    bool was_cold = s->is_cold;
    if (!label && !was_cold && edit_is_cold(arm))
        X86_EMIT(s, X86_JUMP, .imm = label = new_label(s));
    s->is_cold |= edit_is_cold(arm);
    if (label)
        X86_EMIT(s, X86_LABEL, .imm = label);
    select_block(s, arm);
    s->is_cold = was_cold;
}

static bool is_only_a_jump(const HdBlock *arm)
{
    return arm->first->op == IR_BREAK;
}

static bool is_empty(const HdBlock *arm)
{
    return is_only_a_jump(arm) && arm->first->target == arm->owner && !arm->first->args.count;
}

static void select_if(HdX86Selector *s, const HdInst *branch)
{
    const HdBlock *first = ir_arm(branch, 0), *second = ir_arm(branch, 1);
    uint32_t taken = is_only_a_jump(first) && (!is_only_a_jump(second) || !is_empty(first)) ? 0
                     : is_only_a_jump(second) || !edit_is_cold(first)                       ? 1
                                                                                            : 0;
    const HdBlock *far = ir_arm(branch, taken), *near = ir_arm(branch, !taken);
    uint32_t label = is_only_a_jump(far) ? 0 : new_label(s);
    branch_unless(s, branch, !taken, label ? (HdX86Inst){.imm = label} : leave(s, far->first));
    /* After `if (...) break`, the code simply goes on. */
    if (label || !is_empty(near) || far->first->target == branch)
        select_arm(s, near, 0);
    if (label)
        select_arm(s, far, label);
}

static void select_loop(HdX86Selector *s, const HdInst *loop)
{
    uint32_t before = new_label(s), start = new_label(s);
    const HdValueList *params = &loop->construct->params;
    s->loop_depth++;
    declare(s, params);
    x86_emit(s, jump_with(s, before, params, loop));
    X86_EMIT(s, X86_LABEL, .imm = before);
    X86_EMIT(s, X86_LOOP, .imm = start);
    const HdBlock *body = ir_arm(loop, 0), *outer = s->block;
    if (select_block(s, body)) {
        s->block = body;
        x86_emit(s, jump_with(s, start, params, body->last));
        s->block = outer;
    }
    X86_EMIT(s, X86_LOOP_END, .imm = start);
    s->loop_depth--;
}

/* Whether what follows it can be reached. */
static bool select_construct(HdX86Selector *s, const HdInst *inst)
{
    declare(s, &inst->construct->results);
    if (inst->op == IR_IF)
        select_if(s, inst);
    else if (inst->op == IR_LOOP)
        select_loop(s, inst);
    else
        select_block(s, ir_arm(inst, 0));
    if (s->values[inst->id].label)
        X86_EMIT(s, X86_LABEL, .imm = s->values[inst->id].label);
    return s->values[inst->id].label || VEC_LAST(&s->code->insts).op == X86_BRANCH;
}

/* Whether it reaches a NEXT, which is left to the loop. */
static bool select_block(HdX86Selector *s, const HdBlock *block)
{
    const HdBlock *outer = s->block;
    s->block = block;
    const HdInst *inst = block->first;
    for (; !ir_has(inst, OP_TERMINATOR); inst = inst->next) {
        if (inst->construct && !select_construct(s, inst))
            break;
        if (ir_has(inst, OP_PURE))
            select_pure(s, inst);
        else if (!inst->construct)
            select_effect(s, inst);
    }
    if (inst->op == IR_BREAK)
        x86_emit(s, leave(s, inst));
    else if (inst->op == IR_RETURN)
        x86_select_return(s, inst);
    else if (inst->op == IR_UNREACHABLE)
        X86_EMIT(s, .op = X86_TRAP);
    s->block = outer;
    return inst->op == IR_NEXT;
}

HdX86Code x86_select(HdX86Image *image, HdFunc *fn)
{
    HdX86Code code = {opt_scratch(fn), .label_count = 1};
    HdX86Selector s = {image,
                       fn,
                       &code,
                       OPT_TABLE(fn, HdX86Selected),
                       edit_count_uses(fn, &fn->body),
                       cpu_choose_mask_sizes(fn),
                       .block = &fn->body};
    for (HdX86Reg real = 0; real < X86_FIRST_VIRTUAL; real++)
        x86_new_register(&s, real < X86_YMM0 ? X86_GENERAL_SIZE : X86_YMM_SIZE);
    code.uses_ymm = false;
    x86_receive_arguments(&s);
    select_block(&s, &fn->body);
    return code;
}
