/* Registers, constants, and the parts of values. */
#include "target/cpu/x86/select/selector.h"

enum { MAX_FOLDING_DISTANCE = 64 };

HdX86Reg x86_new_register(HdX86Selector *s, uint32_t size)
{
    VEC_PUSH(s->code->arena, &s->code->virtuals, (HdX86Virtual){.size = (uint8_t)size});
    VEC_PUSH(s->code->arena, &s->definitions, 0);
    s->code->uses_ymm |= size == X86_YMM_SIZE;
    return s->code->virtuals.count - 1;
}

void x86_emit(HdX86Selector *s, HdX86Inst inst)
{
    inst.is_cold = s->is_cold;
    VEC_PUSH(s->code->arena, &s->code->insts, inst);
    if ((x86_has(&inst, X86_EFFECT) && inst.op != X86_PREFETCH) || inst.is_volatile)
        s->loads_valid_from = s->code->insts.count;
}

HdX86Reg x86_define(HdX86Selector *s, HdX86Inst inst)
{
    inst.to = x86_new_register(s, !x86_has(&inst, X86_VECTOR) ? X86_GENERAL_SIZE
                                  : inst.size & X86_YMM       ? X86_YMM_SIZE
                                                              : X86_XMM_SIZE);
    s->definitions.items[inst.to] = s->code->insts.count;
    x86_emit(s, inst);
    return inst.to;
}

const HdX86Inst *x86_definition_of(const HdX86Selector *s, HdX86Reg reg)
{
    uint32_t index = s->definitions.items[reg];
    return index ? &s->code->insts.items[index] : NULL;
}

/* ---- Constants ---- */

static HdX86Reg constant(HdX86Selector *s, uint32_t size, HdX86Inst recipe, HdX86Operand memory)
{
    int64_t key[] = {recipe.op, recipe.size, recipe.imm, size, recipe.b.symbol, recipe.b.offset};
    void **known = map_slot(s->code->arena, &s->constants, key, sizeof key);
    if (!*known) {
        *known = (void *)(uintptr_t)x86_new_register(s, size);
        VEC_LAST(&s->code->virtuals).recipe = arena_copy(s->code->arena, &recipe, sizeof recipe);
        VEC_LAST(&s->code->virtuals).memory = memory;
    }
    return (HdX86Reg)(uintptr_t)*known;
}

HdX86Reg x86_integer(HdX86Selector *s, int64_t value)
{
    if (value >= INT32_MIN && value <= UINT32_MAX)
        return constant(s, X86_GENERAL_SIZE,
                        (HdX86Inst){X86_MOV_IMM, value < 0 ? X86_WIDE : 0, .imm = value},
                        (HdX86Operand){0});
    HdX86Operand memory = {.symbol = x86_add_constant(s->image, &value, sizeof value)};
    return constant(s, X86_GENERAL_SIZE, (HdX86Inst){X86_MOV, X86_WIDE, .b = memory}, memory);
}

HdX86Reg x86_vector(HdX86Selector *s, const void *bytes, uint32_t size)
{
    HdX86Operand memory = {.symbol = x86_add_constant(s->image, bytes, size)};
    HdX86Inst recipe = {X86_VMOV, size == X86_YMM_SIZE ? X86_YMM : 0, .b = memory};
    const uint8_t *first = bytes;
    if ((*first == 0 || *first == UINT8_MAX) && memcmp(first, first + 1, size - 1) == 0)
        recipe = (HdX86Inst){*first ? X86_VEQUAL : X86_VXOR, recipe.size, .imm = 0};
    return constant(s, size, recipe, memory);
}

HdX86Reg x86_splat(HdX86Selector *s, HdX86Size size, int64_t bits)
{
    uint64_t word = size & X86_WIDE ? (uint64_t)bits : (uint32_t)bits * 0x100000001ULL;
    return x86_vector(s, (uint64_t[]){word, word, word, word},
                      size & X86_YMM ? X86_YMM_SIZE : X86_XMM_SIZE);
}

HdX86Reg x86_fixed_address(HdX86Selector *s, HdX86Operand place)
{
    return constant(s, X86_GENERAL_SIZE, (HdX86Inst){X86_LEA, X86_WIDE, .b = place},
                    (HdX86Operand){0});
}

bool x86_is_immediate(const HdInst *value)
{
    return value->op == IR_CONST && value->number == (int32_t)value->number;
}

/* ---- Values ---- */

static bool is_mask(const HdInst *value)
{
    return ir_scalar_of(value->type) == IR_BOOL && ir_lanes_of(value->type);
}

HdX86Size x86_size_of(const HdX86Selector *s, const HdInst *value)
{
    uint32_t lane = is_mask(value) ? s->mask_sizes[value->id] : ir_type_size(value->type);
    return (lane == 8 ? X86_WIDE : 0) | (ir_lanes_of(value->type) ? X86_YMM : 0);
}

static uint32_t count_parts(const HdInst *value, HdX86Size size)
{
    return size & X86_YMM ? ir_lanes_of(value->type) * x86_lane_size(size) / X86_YMM_SIZE : 1;
}

uint32_t x86_part_count(const HdX86Selector *s, const HdInst *value)
{
    return count_parts(value, x86_size_of(s, value));
}

HdX86Reg *x86_new_parts(HdX86Selector *s, const HdInst *value)
{
    s->values[value->id].loop_depth = s->loop_depth;
    return s->values[value->id].parts =
               ARENA_ARRAY(s->code->arena, HdX86Reg, x86_part_count(s, value));
}

static HdX86Reg floating_value(HdX86Selector *s, const HdInst *value, HdX86Size size)
{
    if (value->op == IR_GLOBAL || value->op == IR_FUNC)
        return x86_fixed_address(s,
                                 (HdX86Operand){.symbol = x86_symbol_of(s->image, value->symbol)});
    int64_t bits = value->op == IR_CONST ? value->number : 0;
    if (size & X86_YMM || ir_type_in(value->type, TYS_FLOAT))
        return x86_splat(s, size, is_mask(value) ? -bits : bits);
    return x86_integer(s, bits);
}

HdX86Reg x86_part(HdX86Selector *s, const HdInst *value, uint32_t part)
{
    if (value->op >= IR_PARAM)
        return s->values[value->id].parts[part];
    if (!s->values[value->id].parts)
        *x86_new_parts(s, value) = floating_value(s, value, x86_size_of(s, value));
    return *s->values[value->id].parts;
}

static bool encloses(const HdBlock *outer, const HdBlock *block)
{
    while (block != outer && block->owner)
        block = block->owner->block;
    return block == outer;
}

HdX86Reg x86_part_as(HdX86Selector *s, const HdInst *value, uint32_t part, HdX86Size size)
{
    if (!is_mask(value) || value->op < IR_PARAM || size == x86_size_of(s, value))
        return x86_part(s, value, part);
    HdX86OtherMask *other = &s->values[value->id].other_mask;
    if (!encloses(other->block, s->block))
        *other = (HdX86OtherMask){s->block,
                                  ARENA_ARRAY(s->code->arena, HdX86Reg, count_parts(value, size))};
    else if (other->parts[part])
        return other->parts[part];
    const HdX86Reg *own = s->values[value->id].parts;
    HdX86Reg converted =
        size & X86_WIDE ? x86_unary(s, X86_VSEXT, X86_YMM, x86_half(s, own[part / 2], part % 2))
                        : x86_narrow(s, own[2 * (size_t)part], own[2 * (size_t)part + 1]);
    if (other->block == s->block)
        other->parts[part] = converted;
    return converted;
}

HdX86Operand x86_operand(HdX86Selector *s, const HdInst *value, uint32_t part)
{
    HdX86Reg reg = x86_part(s, value, part);
    uint32_t index = s->definitions.items[reg];
    if ((value->op != IR_LOAD && value->op != IR_LOAD_STRIDED) || s->use_counts[value->id] != 1 ||
        index < s->loads_valid_from || s->code->insts.count - index > MAX_FOLDING_DISTANCE)
        return x86_reg(reg);
    const HdX86Inst *load = x86_definition_of(s, reg);
    bool is_plain = load->op == X86_MOV || load->op == X86_VMOV || load->op == X86_TO_LANE;
    return is_plain ? load->b : x86_reg(reg);
}

HdX86Pair x86_pair(HdX86Selector *s, const HdInst *inst, uint32_t part)
{
    const HdInst *x = ir_arg(inst, 0), *y = ir_arg(inst, 1);
    HdX86Operand second = x86_operand(s, y, part);
    bool commutes = ir_has(inst, OP_COMMUTES) && inst->op != IR_FMIN && inst->op != IR_FMAX;
    if (commutes && second.reg && !x86_operand(s, x, part).reg)
        return (HdX86Pair){second.reg, x86_operand(s, x, part)};
    return (HdX86Pair){x86_part(s, x, part), second};
}
