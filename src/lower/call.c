/* The calling convention, on both sides: see HdFunc. */
#include "lower/internal.h"

#include <string.h>

enum { SLOT_BYTES = 8 };

static const char op_prefix[] = "heddle.op.";

HdDecl *lower_direct_callee(const HdExpr *call)
{
    const HdExpr *callee = call->left;
    while (callee->kind == EXPR_DEREF || callee->kind == EXPR_ADDRESS ||
           (callee->kind == EXPR_CAST && callee->cast == CAST_DECAY))
        callee = callee->left;
    return callee->kind == EXPR_DECL && callee->decl->kind == DECL_FUNCTION ? callee->decl : NULL;
}

const char *lower_called_name(const HdExpr *expr)
{
    if (expr->kind == EXPR_BUILTIN)
        return expr->builtin;
    const HdDecl *callee = expr->kind == EXPR_CALL ? lower_direct_callee(expr) : NULL;
    return callee ? callee->name : "";
}

static uint64_t slot_bytes(const HdType *type)
{
    return align_up(type_size(type), SLOT_BYTES);
}

static HdIrType result_type(HdLowering *l, const HdType *returned)
{
    return lower_is_aggregate(returned) ? IR_VOID : lower_type(l, returned);
}

/* `function` is NULL for a call through a pointer. See lower/opencl/hooks.h. */
static bool takes_range(const HdLowering *l, const HdDecl *function)
{
    return l->is_opencl && !(function && function->is_implicit);
}

/* ---- The callee ---- */

/* Where nothing has called the function, its definition is left to report an unsupported type. */
static const HdType *in_signature(const HdLowering *l, const HdType *type)
{
    return l->reach || lower_is_supported(type)
               ? type
               : type_basic(type_is_floating(type) ? TYPE_DOUBLE : TYPE_LONG);
}

static void add_parameters(HdLowering *l, HdFunc *fn, const HdDecl *function)
{
    if (lower_is_aggregate(function->type->base))
        ir_add_func_param(fn, IR_PTR);
    if (function->body) {
        VEC_FOR_EACH(parameter, &function->params)
            ir_add_func_param(fn, lower_type(l, in_signature(l, (*parameter)->type)));
    } else {
        VEC_FOR_EACH(type, &function->type->params)
            ir_add_func_param(fn, lower_type(l, *type));
    }
    if (function->type->is_variadic || takes_range(l, function))
        ir_add_func_param(fn, IR_PTR);
}

HdFunc *lower_add_function(HdLowering *l, const char *name, const HdDecl *decl)
{
    HdFunc *fn = ir_add_func(l->module, name, result_type(l, in_signature(l, decl->type->base)));
    add_parameters(l, fn, decl);
    return fn;
}

static bool matches(const HdFunc *fn, HdIrType result, const HdValueList *values)
{
    bool same = fn->result == result && fn->params.count == values->count;
    for (uint32_t i = 0; same && i < values->count; i++)
        same = fn->params.items[i]->type == values->items[i]->type;
    return same;
}

static void bind_parameter(HdLowering *l, HdDecl *parameter, HdValue value)
{
    if (lower_is_aggregate(parameter->type))
        lower_bind(l, parameter, value);
    else
        lower_store(l, lower_object_at(lower_declare(l, parameter), parameter->type), value);
}

void lower_parameters(HdLowering *l)
{
    const HdDecl *function = l->function;
    HdFunc *fn = l->b.fn;

    /* Another declaration of the same symbol may have given the function its signature. */
    HdFunc own = {.module = l->module};
    add_parameters(l, &own, function);
    if (!matches(fn, result_type(l, function->type->base), &own.params)) {
        lower_error(l, function->loc, "'%s' is declared elsewhere with another type",
                    function->name);
        fn->params = own.params;
    }

    uint32_t next = 0;
    if (lower_is_aggregate(function->type->base))
        l->result_address = fn->params.items[next++];
    VEC_FOR_EACH(parameter, &function->params)
        bind_parameter(l, *parameter, fn->params.items[next++]);
    if (function->type->is_variadic)
        l->variadic_slots = VEC_LAST(&fn->params);
    if (takes_range(l, function))
        l->range = VEC_LAST(&fn->params);
}

/* A va_list starts with a pointer to the next slot. */
HdValue lower_va_arg(HdLowering *l, HdExpr *expr)
{
    HdValue list = lower_value(l, expr->left);
    HdLvalue slot = {ir_load(&l->b, MEM_PTR, list), expr->type, NULL, SLOT_BYTES};
    ir_store(&l->b, MEM_PTR, list, ir_offset(&l->b, slot.address, (int64_t)slot_bytes(expr->type)));
    return lower_load(l, slot);
}

/* ---- The caller ---- */

static HdValue lower_variadic_arguments(HdLowering *l, const HdExpr *call, uint32_t first)
{
    uint64_t size = 0;
    for (uint32_t i = first; i < call->args.count; i++)
        size += slot_bytes(call->args.items[i]->type);
    if (size == 0)
        return ir_const(l->b.fn, IR_PTR, 0);

    HdLvalue slots = {.address = ir_alloca(&l->b, size, SLOT_BYTES), .align = SLOT_BYTES};
    const HdDecl *callee = lower_direct_callee(call);
    bool packs = l->options->is_standalone && callee && strcmp(callee->symbol, "printf") == 0;
    uint64_t offset = 0;
    for (uint32_t i = first; i < call->args.count; i++) {
        HdExpr *arg = call->args.items[i];
        bool is_narrow = type_is_integer(arg->type) && type_size(arg->type) < SLOT_BYTES;
        const HdType *type = !is_narrow ? arg->type : type_basic(packs ? TYPE_INT : TYPE_LONG);
        uint64_t step = is_narrow && packs ? type_size(type) : SLOT_BYTES;
        offset = align_up(offset, step);
        HdValue value = lower_value_as(l, arg, type);
        lower_store(l, lower_subobject(l, slots, offset, type), value);
        offset += type_size(type);
    }
    return slots.address;
}

static void lower_arguments(HdLowering *l, const HdExpr *call, HdValueList *values)
{
    const HdType *type = call->left->type->base;
    uint32_t fixed = type->is_variadic ? type->params.count : call->args.count;
    for (uint32_t i = 0; i < fixed; i++) {
        HdExpr *arg = call->args.items[i];
        HdValue value = lower_value(l, arg);
        if (lower_is_aggregate(arg->type) && arg->kind != EXPR_CALL)
            value = lower_temporary(l, arg->type, value).address;
        VEC_PUSH(l->arena, values, value);
    }
    if (type->is_variadic)
        VEC_PUSH(l->arena, values, lower_variadic_arguments(l, call, fixed));
}

static HdValue lower_op_call(HdLowering *l, const HdExpr *call, const char *name)
{
    HdOp op = ir_op_named(name);
    if (op >= IR_FIRST_VECTOR_OP || ir_op_info[op].immediate != IMM_NONE ||
        (ir_op_info[op].flags & (OP_CONSTRUCT | OP_TERMINATOR | OP_FLOATING))) {
        lower_error(l, call->loc, "'%s' is not an op that can be called", name);
        return lower_placeholder(l, call->type);
    }
    HdValueList args = {0};
    lower_arguments(l, call, &args);
    bool gives_truth = ir_op_info[op].result == SLOT_BOOL || ir_op_info[op].types == TYS_BOOL;
    HdInst *inst = ir_nullary(&l->b, op, gives_truth ? IR_BOOL : lower_type(l, call->type));
    inst->args = args;
    if (op == IR_COPY || op == IR_FILL)
        inst->align = 1;
    if (gives_truth)
        return lower_from_truth(l, inst, call->type);
    return inst->type == IR_VOID ? NULL : inst;
}

/* A cast or a missing prototype lets a call disagree with its function, which is undefined. */
static void check_direct_call(HdLowering *l, const HdExpr *call, HdFunc *fn, HdIrType result,
                              const HdValueList *args)
{
    const HdDecl *callee = lower_direct_callee(call);
    bool learns_parameters = callee && !callee->type->has_prototype && fn->params.count == 0 &&
                             fn->symbol->linkage == SYMBOL_UNDEFINED;
    if (learns_parameters)
        VEC_FOR_EACH(arg, args)
            ir_add_func_param(fn, (*arg)->type);
    if (!matches(fn, result, args))
        lower_error(l, call->loc, "this call does not match the type of '%s'",
                    fn->symbol->source_name);
}

HdValue lower_call(HdLowering *l, HdExpr *call)
{
    const HdDecl *direct = lower_direct_callee(call);
    if (direct && text_starts_with(direct->symbol, op_prefix))
        return lower_op_call(l, call, direct->symbol + strlen(op_prefix));

    HdValue callee = lower_value(l, call->left);
    HdValueList args = {0};
    HdValue returned = lower_is_aggregate(call->type) ? lower_allocate(l, call->type) : NULL;
    if (returned)
        VEC_PUSH(l->arena, &args, returned);
    lower_arguments(l, call, &args);
    if (takes_range(l, direct))
        VEC_PUSH(l->arena, &args, l->range);

    HdIrType result = result_type(l, call->type);
    if (callee->op == IR_FUNC)
        check_direct_call(l, call, callee->symbol->func, result, &args);
    HdInst *inst = ir_call(&l->b, result, callee);
    VEC_FOR_EACH(arg, &args)
        ir_add_arg(l->b.fn, inst, *arg);
    return result == IR_VOID ? returned : inst;
}

/* ---- The device library ---- */

HdValue lower_library_function(HdLowering *l, const char *name, HdIrType result, HdValueList args)
{
    HdSymbol *symbol = ir_find_symbol(l->module, name);
    if (!symbol) {
        symbol = ir_add_func(l->module, name, result)->symbol;
        symbol->from_system_header = true;
        VEC_FOR_EACH(arg, &args)
            ir_add_func_param(symbol->func, (*arg)->type);
    }
    return ir_address_of(l->b.fn, symbol);
}

HdValue lower_call_library(HdLowering *l, const char *name, HdIrType result, HdValueList args)
{
    HdInst *call = ir_call(&l->b, result, lower_library_function(l, name, result, args));
    VEC_FOR_EACH(arg, &args)
        ir_add_arg(l->b.fn, call, *arg);
    return call;
}
