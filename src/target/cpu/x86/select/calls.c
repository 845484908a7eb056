/* The System V calling convention. Every device function takes the context first. */
#include "target/cpu/x86/select/selector.h"

enum { VECTOR_ARGUMENTS = 8, STACK_ALIGN = 16 };

typedef struct {
    uint32_t general, vectors, on_stack;
} HdArgumentCounts;

/* A register, or else an offset among the arguments on the stack. */
static HdX86Operand next_place(HdArgumentCounts *taken, HdIrType type)
{
    static const HdX86Reg general[] = {X86_RDI, X86_RSI, X86_RDX, X86_RCX, X86_R8, X86_R9};
    bool is_float = ir_type_in(type, TYS_FLOAT);
    if (is_float && taken->vectors < VECTOR_ARGUMENTS)
        return x86_reg(X86_YMM0 + taken->vectors++);
    if (!is_float && taken->general < COUNT_OF(general))
        return x86_reg(general[taken->general++]);
    return x86_at(X86_RSP, (int32_t)(X86_GENERAL_SIZE * taken->on_stack++));
}

static HdX86Reg result_register(HdIrType type)
{
    return ir_type_in(type, TYS_FLOAT) ? X86_YMM0 : X86_RAX;
}

void x86_add_copy(HdX86Selector *s, HdX86Reg to, HdX86Reg from)
{
    VEC_PUSH(s->code->arena, &s->code->copies, (HdX86Copy){to, from});
}

void x86_give(HdX86Selector *s, uint32_t first_copy, HdX86Set freed)
{
    X86_EMIT(s, X86_GIVE, .imm = (int64_t)freed, .first_copy = first_copy,
             .copy_count = s->code->copies.count - first_copy);
}

HdX86Reg x86_take(HdX86Selector *s, HdX86Reg real)
{
    HdX86Reg reg = x86_new_register(s, real < X86_YMM0 ? X86_GENERAL_SIZE : X86_XMM_SIZE);
    X86_EMIT(s, X86_TAKE, .to = reg, .a = real);
    return reg;
}

/* The arguments of its own calls come first in the frame. */
static void start_frame(HdX86Selector *s)
{
    uint32_t most = 0;
    IR_WALK(inst, &s->fn->body)
        most = inst->op == IR_CALL && inst->args.count > most ? inst->args.count : most;
    x86_add_to_frame(s->code, most * X86_GENERAL_SIZE, STACK_ALIGN);
    s->callers_stack = x86_add_to_frame(s->code, X86_GENERAL_SIZE, X86_GENERAL_SIZE);
}

void x86_receive_arguments(HdX86Selector *s)
{
    start_frame(s);
    const HdValueList *params = &s->fn->params;
    HdX86Operand *places = ARENA_ARRAY(s->code->arena, HdX86Operand, params->count);
    HdArgumentCounts taken = {0};
    HdX86Reg callers_stack = x86_take(s, X86_RAX);
    s->context = x86_take(s, next_place(&taken, IR_PTR).reg);
    for (uint32_t i = 0; i < params->count; i++)
        if ((places[i] = next_place(&taken, params->items[i]->type)).reg)
            *x86_new_parts(s, params->items[i]) = x86_take(s, places[i].reg);
    X86_EMIT(s, X86_STORE, X86_WIDE, .a = callers_stack, .b = x86_at(X86_RSP, s->callers_stack));
    for (uint32_t i = 0; i < params->count; i++)
        if (!places[i].reg)
            *x86_new_parts(s, params->items[i]) = X86_DEFINE(
                s, ir_type_in(params->items[i]->type, TYS_FLOAT) ? X86_TO_LANE : X86_MOV, X86_WIDE,
                .b = x86_at(callers_stack, X86_GENERAL_SIZE + places[i].offset));
}

static void pass(HdX86Selector *s, HdArgumentCounts *taken, HdIrType type, HdX86Reg value)
{
    HdX86Operand place = next_place(taken, type);
    if (place.reg)
        x86_add_copy(s, place.reg, value);
    else
        X86_EMIT(s, ir_type_in(type, TYS_FLOAT) ? X86_STORE_LANE : X86_STORE, X86_WIDE, .a = value,
                 .b = place);
}

void x86_select_call(HdX86Selector *s, const HdInst *inst)
{
    uint32_t first = s->code->copies.count;
    HdArgumentCounts taken = {0};
    HdX86Operand callee = x86_reg(X86_RAX);
    if (inst->op == IR_CALL) {
        x86_add_copy(s, callee.reg, x86_part(s, ir_arg(inst, 0), 0));
        pass(s, &taken, IR_PTR, s->context);
    } else {
        HdNativeAddress function = inst->op == IR_COPY ? NATIVE_MEMMOVE : NATIVE_MEMSET;
        callee = (HdX86Operand){.symbol = x86_import(s->image, function)};
    }
    for (uint32_t i = inst->op == IR_CALL; i < inst->args.count; i++)
        pass(s, &taken, ir_arg(inst, i)->type, x86_part(s, ir_arg(inst, i), 0));
    x86_give(s, first, (X86_GENERAL & ~X86_PRESERVED) | X86_VECTORS);
    X86_EMIT(s, .op = X86_ZERO_UPPER);
    X86_EMIT(s, X86_CALL, .b = callee);
    if (inst->type != IR_VOID)
        *x86_new_parts(s, inst) = x86_take(s, result_register(inst->type));
}

void x86_select_return(HdX86Selector *s, const HdInst *inst)
{
    if (inst->args.count) {
        HdX86Reg reg = result_register(ir_arg(inst, 0)->type);
        x86_add_copy(s, reg, x86_part(s, ir_arg(inst, 0), 0));
        x86_give(s, s->code->copies.count - 1, 0);
    }
    X86_EMIT(s, X86_RETURN, .imm = s->callers_stack);
}
