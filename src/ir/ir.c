#include "ir/ir.h"

#include <assert.h>
#include <math.h>
#include <string.h>

HdModule *ir_module_new(HdArena *arena)
{
    HdModule *module = ARENA_NEW(arena, HdModule);
    module->arena = arena;
    return module;
}

HdSymbol *ir_find_symbol(const HdModule *module, const char *name)
{
    return map_get_string(&module->symbols_by_name, name);
}

static HdSymbol *add_symbol(HdModule *module, const char *name)
{
    assert(!ir_find_symbol(module, name));
    HdSymbol *symbol = ARENA_NEW(module->arena, HdSymbol);
    symbol->name = symbol->source_name = name;
    VEC_PUSH(module->arena, &module->symbols, symbol);
    map_put_string(module->arena, &module->symbols_by_name, name, symbol);
    return symbol;
}

HdFunc *ir_add_func(HdModule *module, const char *name, HdIrType result)
{
    HdFunc *fn = ARENA_NEW(module->arena, HdFunc);
    *fn = (HdFunc){.module = module, .symbol = add_symbol(module, name), .result = result};
    fn->symbol->func = fn;
    return fn;
}

HdSymbol *ir_add_global(HdModule *module, const char *name)
{
    HdSymbol *symbol = add_symbol(module, name);
    symbol->global = ARENA_NEW(module->arena, HdGlobal);
    return symbol;
}

HdInst *ir_new_inst(HdFunc *fn, HdOp op, HdIrType type)
{
    enum { USUAL_ARGS = 3 };
    HdInst *inst = arena_alloc(fn->module->arena, sizeof(HdInst) + USUAL_ARGS * sizeof(HdValue));
    inst->op = op;
    inst->type = type;
    inst->id = fn->value_count++;
    inst->args.items = (HdValue *)(inst + 1);
    inst->args.capacity = USUAL_ARGS;
    fn->may_hold[op] = true;
    if (ir_has(inst, OP_CONSTRUCT)) {
        inst->construct = ARENA_NEW(fn->module->arena, HdConstruct);
        ir_arm(inst, 0)->owner = ir_arm(inst, 1)->owner = inst;
    }
    return inst;
}

static HdValue add_owned(HdFunc *fn, HdOp op, HdIrType type, HdInst *owner, HdValueList *list)
{
    HdValue value = ir_new_inst(fn, op, type);
    value->owner = owner;
    VEC_PUSH(fn->module->arena, list, value);
    return value;
}

HdValue ir_add_func_param(HdFunc *fn, HdIrType type)
{
    return add_owned(fn, IR_PARAM, type, NULL, &fn->params);
}

HdValue ir_add_param(HdFunc *fn, HdInst *construct, HdIrType type)
{
    return add_owned(fn, IR_PARAM, type, construct, &construct->construct->params);
}

HdValue ir_add_result(HdFunc *fn, HdInst *construct, HdIrType type)
{
    return add_owned(fn, IR_RESULT, type, construct, &construct->construct->results);
}

static inline HdValue *find_constant(const HdConstants *table, HdOp op, HdIrType type, int64_t bits)
{
    for (uint32_t i = hash_number((uint64_t)bits + type);; i++) {
        HdValue *slot = &table->slots[i & (table->capacity - 1)], value = *slot;
        if (!value || (value->number == bits && value->type == type && value->op == op))
            return slot;
    }
}

static void grow_constants(HdFunc *fn)
{
    HdConstants old = fn->constants, *table = &fn->constants;
    table->capacity = old.capacity ? 4 * old.capacity : 16;
    table->slots = ARENA_ARRAY(fn->module->arena, HdValue, table->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        HdValue value = old.slots[i];
        if (value)
            *find_constant(table, value->op, value->type, value->number) = value;
    }
}

static HdValue intern(HdFunc *fn, HdOp op, HdIrType type, int64_t bits)
{
    if (fn->constants.count >= fn->constants.capacity / 2)
        grow_constants(fn);
    HdValue *slot = find_constant(&fn->constants, op, type, bits);
    if (!*slot) {
        *slot = ir_new_inst(fn, op, type);
        (*slot)->number = bits;
        if (fn->has_focus)
            (*slot)->id = 0;
        fn->constants.count++;
    }
    return *slot;
}

HdValue ir_const(HdFunc *fn, HdIrType type, int64_t bits)
{
    switch (ir_scalar_of(type)) {
    case IR_BOOL: bits &= 1; break;
    case IR_I32: bits = (int32_t)bits; break;
    case IR_F32: bits = (uint32_t)bits; break;
    default: break;
    }
    return intern(fn, IR_CONST, type, bits);
}

typedef union {
    float f32;
    double f64;
    uint32_t bits32;
    int64_t bits64;
} HdFloatBits;

HdValue ir_const_float(HdFunc *fn, HdIrType type, double value)
{
    if (ir_scalar_of(type) == IR_F32)
        return ir_const(fn, type, (HdFloatBits){.f32 = (float)value}.bits32);
    return ir_const(fn, type, (HdFloatBits){.f64 = value}.bits64);
}

double ir_float_value(const HdInst *constant)
{
    if (ir_scalar_of(constant->type) == IR_F32)
        return (HdFloatBits){.bits32 = (uint32_t)constant->number}.f32;
    return (HdFloatBits){.bits64 = constant->number}.f64;
}

HdValue ir_undef(HdFunc *fn, HdIrType type)
{
    return intern(fn, IR_UNDEF, type, 0);
}

HdValue ir_address_of(HdFunc *fn, HdSymbol *symbol)
{
    HdValue address = intern(fn, symbol->func ? IR_FUNC : IR_GLOBAL, IR_PTR, (intptr_t)symbol);
    address->symbol = symbol;
    return address;
}

HdValue ir_identity(HdFunc *fn, HdOp combiner, HdIrMemory memory)
{
    HdIrType type = ir_memory_type(memory);
    uint64_t all_ones = UINT64_MAX >> (64 - 8 * ir_memory_size(memory));
    bool is_signed = memory != MEM_U8 && memory != MEM_U16;
    int64_t largest = (int64_t)(is_signed ? all_ones >> 1 : all_ones);
    switch (combiner) {
    case IR_MUL: return ir_const(fn, type, 1);
    case IR_AND: return ir_const(fn, type, is_signed ? -1 : largest);
    case IR_UMIN: return ir_const(fn, type, (int64_t)all_ones);
    case IR_SMIN: return ir_const(fn, type, largest);
    case IR_SMAX: return ir_const(fn, type, is_signed ? -largest - 1 : 0);
    case IR_FADD: return ir_const_float(fn, type, -0.0);
    case IR_FMUL: return ir_const_float(fn, type, 1.0);
    case IR_FMIN: return ir_const_float(fn, type, INFINITY);
    case IR_FMAX: return ir_const_float(fn, type, -INFINITY);
    default: return ir_const(fn, type, 0);
    }
}

void ir_replace(HdValue old, HdValue replacement)
{
    assert(old != replacement && old->type == (replacement ? replacement->type : IR_VOID));
    old->replacement = replacement;
    if (old->block)
        ir_remove(old);
}

void ir_update_all_args(HdFunc *fn)
{
    IR_WALK(inst, &fn->body)
        ir_update_args(inst);
}

uint32_t ir_first_carried_param(const HdInst *loop)
{
    return loop->op == IR_WORKSHARE ? (uint32_t)loop->number : 0;
}

uint32_t ir_first_carried_arg(const HdInst *loop)
{
    return loop->op == IR_WORKSHARE ? IR_WORKSHARE_COUNTS + (uint32_t)loop->number : 0;
}

bool ir_is_inside(const HdInst *value, const HdInst *construct)
{
    if (value->op == IR_PARAM && value->owner == construct)
        return true;
    if (value->op == IR_PARAM || value->op == IR_RESULT)
        value = value->owner;
    while (value && value->block) {
        value = ir_parent(value);
        if (value == construct)
            return true;
    }
    return false;
}

HdFunc *ir_callee(const HdInst *call)
{
    return ir_arg(call, 0)->op == IR_FUNC ? ir_arg(call, 0)->symbol->func : NULL;
}

HdInst *ir_walk_in_or_out(const HdInst *inst, const HdBlock *root)
{
    IR_FOR_EACH_ARM(arm, inst)
        if (arm->first)
            return arm->first;
    while (!inst->next) {
        const HdBlock *block = inst->block;
        if (block == root)
            return NULL;
        inst = block->owner;
        if (inst->op == IR_IF && block == ir_arm(inst, 0) && ir_arm(inst, 1)->first)
            return ir_arm(inst, 1)->first;
    }
    return inst->next;
}

static const struct {
    HdIrScalar type;
    uint32_t size;
} memory_info[MEM_COUNT] = {
    [MEM_S8] = {IR_I32, 1},  [MEM_U8] = {IR_I32, 1},  [MEM_S16] = {IR_I32, 2},
    [MEM_U16] = {IR_I32, 2}, [MEM_I32] = {IR_I32, 4}, [MEM_I64] = {IR_I64, 8},
    [MEM_F32] = {IR_F32, 4}, [MEM_F64] = {IR_F64, 8}, [MEM_PTR] = {IR_PTR, 8},
};

uint32_t ir_memory_size(HdIrMemory memory)
{
    return memory_info[memory].size;
}

HdIrScalar ir_memory_type(HdIrMemory memory)
{
    return memory_info[memory].type;
}

HdIrMemory ir_memory_of(HdIrType type)
{
    static const HdIrMemory memories[IR_SCALAR_COUNT] = {[IR_I32] = MEM_I32,
                                                         [IR_I64] = MEM_I64,
                                                         [IR_F32] = MEM_F32,
                                                         [IR_F64] = MEM_F64,
                                                         [IR_PTR] = MEM_PTR};
    return memories[ir_scalar_of(type)];
}

bool ir_is_by_value(const HdFunc *fn, const HdInst *value)
{
    for (uint32_t i = 0; fn->kernel && i < fn->kernel->args.count; i++)
        if (fn->params.items[i] == value)
            return fn->kernel->args.items[i].is_by_value;
    return false;
}
