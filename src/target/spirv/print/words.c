/* SPIR-V's instructions as words, and the types and constants that a module declares once. */
#include "target/spirv/print/printer.h"

#include <assert.h>
#include <string.h>

enum { MAX_DECLARED_OPERANDS = 6 };

uint32_t spirv_new_id(HdPrinter *p)
{
    return ++p->id_count;
}

static void put_words(HdPrinter *p, HdSection section, HdOperands words)
{
    for (uint32_t i = 0; i < words.count; i++)
        VEC_PUSH(p->arena, &p->sections[section], words.items[i]);
}

static void put_opcode(HdPrinter *p, HdSection section, SpvOp op, uint32_t operand_count)
{
    VEC_PUSH(p->arena, &p->sections[section], (operand_count + 1) << SpvWordCountShift | op);
}

void spirv_put(HdPrinter *p, HdSection section, SpvOp op, HdOperands operands)
{
    put_opcode(p, section, op, operands.count);
    put_words(p, section, operands);
}

void spirv_put_named(HdPrinter *p, HdSection section, SpvOp op, HdOperands before, const char *name,
                     HdOperands after)
{
    size_t length = strlen(name);
    uint32_t count = (uint32_t)(length / sizeof(uint32_t) + 1);
    const uint32_t *words = memcpy(ARENA_ARRAY(p->arena, uint32_t, count), name, length);
    put_opcode(p, section, op, before.count + count + after.count);
    put_words(p, section, before);
    put_words(p, section, (HdOperands){words, count});
    put_words(p, section, after);
}

uint32_t spirv_define(HdPrinter *p, HdSection section, SpvOp op, uint32_t type, HdOperands operands)
{
    uint32_t id = spirv_new_id(p);
    HdOperands result = type ? WORDS(type, id) : WORDS(id);
    put_opcode(p, section, op, result.count + operands.count);
    put_words(p, section, result);
    put_words(p, section, operands);
    return id;
}

uint32_t spirv_compute(HdPrinter *p, SpvOp op, uint32_t type, HdOperands operands)
{
    return spirv_define(p, SECTION_CODE, op, type, operands);
}

uint32_t spirv_declare(HdPrinter *p, SpvOp op, uint32_t type, HdOperands operands)
{
    uint32_t key[2 + MAX_DECLARED_OPERANDS] = {op, type};
    assert(operands.count <= MAX_DECLARED_OPERANDS);
    for (uint32_t i = 0; i < operands.count; i++)
        key[2 + i] = operands.items[i];
    void **id = map_slot(p->arena, &p->declared, key, (2 + operands.count) * sizeof *key);
    if (!*id)
        *id = (void *)(uintptr_t)spirv_define(p, SECTION_DECLARATIONS, op, type, operands);
    return (uint32_t)(uintptr_t)*id;
}

void spirv_require(HdPrinter *p, SpvCapability capability, const char *extension)
{
    const HdWords *required = &p->sections[SECTION_CAPABILITIES];
    for (uint32_t i = 1; i < required->count; i += 2)
        if (required->items[i] == capability)
            return;
    spirv_put(p, SECTION_CAPABILITIES, SpvOpCapability, WORDS(capability));
    if (extension)
        spirv_put_named(p, SECTION_EXTENSIONS, SpvOpExtension, NO_WORDS, extension, NO_WORDS);
}

/* Integers are all unsigned, since the instruction says how it reads them. */
uint32_t spirv_type(HdPrinter *p, HdIrType type)
{
    if (ir_lanes_of(type))
        return spirv_declare(p, SpvOpTypeVector, 0,
                             WORDS(spirv_type(p, ir_scalar_of(type)), ir_lanes_of(type)));
    if (type == IR_VOID || type == IR_BOOL)
        return spirv_declare(p, type == IR_VOID ? SpvOpTypeVoid : SpvOpTypeBool, 0, NO_WORDS);
    if (!ir_type_in(type, TYS_FLOAT))
        return spirv_declare(p, SpvOpTypeInt, 0, WORDS(8 * ir_type_size(type), 0));
    p->float_types |= 1U << type;
    if (type == IR_F64)
        spirv_require(p, SpvCapabilityFloat64, NULL);
    return spirv_declare(p, SpvOpTypeFloat, 0, WORDS(8 * ir_type_size(type)));
}

uint32_t spirv_pointer_type(HdPrinter *p, SpvStorageClass storage, uint32_t type)
{
    return spirv_declare(p, SpvOpTypePointer, 0, WORDS(storage, type));
}

uint32_t spirv_constant(HdPrinter *p, HdIrType type, int64_t bits)
{
    uint32_t words[] = {(uint32_t)bits, (uint32_t)((uint64_t)bits >> 32)};
    if (type == IR_BOOL)
        return spirv_declare(p, bits ? SpvOpConstantTrue : SpvOpConstantFalse, spirv_type(p, type),
                             NO_WORDS);
    return spirv_declare(p, SpvOpConstant, spirv_type(p, type),
                         (HdOperands){words, ir_type_size(type) / sizeof *words});
}

uint32_t spirv_number(HdPrinter *p, uint32_t number)
{
    return spirv_constant(p, IR_I32, number);
}

uint32_t spirv_operand(HdPrinter *p, const HdInst *inst, uint32_t index)
{
    const HdInst *value = ir_arg(inst, index);
    if (value->op == IR_CONST || value->op == IR_UNDEF)
        return spirv_constant(p, value->type, value->op == IR_CONST ? value->number : 0);
    if (p->ids[value->id])
        return p->ids[value->id];
    assert(p->variables[value->id]);
    return spirv_compute(p, SpvOpLoad, spirv_type(p, value->type), WORDS(p->variables[value->id]));
}

uint32_t spirv_new_variable(HdPrinter *p, uint32_t type)
{
    return spirv_define(p, SECTION_VARIABLES, SpvOpVariable,
                        spirv_pointer_type(p, SpvStorageClassFunction, type),
                        WORDS(SpvStorageClassFunction));
}
