#include "target/gpu/lanes.h"

#include <string.h>

HdLanes lanes_constant(int64_t number)
{
    HdLanes value = {.zeros = LANES_EXACT};
    FOR_EACH_LANE(lane, ~0u)
        value.offsets[lane] = number;
    return value;
}

HdLanes lanes_scattered(HdSpread why)
{
    HdLanes value = {.spread = why};
    FOR_EACH_LANE(lane, ~0u)
        value.groups[lane] = (uint8_t)lane;
    return value;
}

uint32_t lanes_count_values(const HdLanes *value, uint32_t mask)
{
    uint32_t count = 0;
    FOR_EACH_LANE(lane, mask) {
        count++;
        FOR_EACH_LANE(other, mask)
            if (lanes_agree(value, lane, other))
                mask &= ~(1u << other);
    }
    return count;
}

static bool is_uniform(const HdLanes *value)
{
    FOR_EACH_LANE(lane, ~0u)
        if (!lanes_agree(value, lane, 0))
            return false;
    return true;
}

static bool is_constant(const HdLanes *value)
{
    return lanes_are_exact(value) && is_uniform(value);
}

static uint8_t fewer(uint32_t a, uint32_t b)
{
    return (uint8_t)(a < b ? a : b);
}

static uint32_t trailing_zeros(int64_t number)
{
    return number ? (uint32_t)__builtin_ctzll((uint64_t)number) : LANES_EXACT;
}

static HdSpread weightier(HdSpread a, HdSpread b)
{
    return a > b ? a : b;
}

/* ---- Groups ---- */

/* Lanes stay together only if they share a group in `by`, and an offset too if `by_offset`. */
static void split_groups(HdLanes *value, const HdLanes *by, bool by_offset, HdSpread why)
{
    uint8_t before[GPU_WARP];
    memcpy(before, value->groups, sizeof before);
    FOR_EACH_LANE(lane, ~0u) {
        uint32_t first = before[lane];
        while (before[first] != before[lane] || by->groups[first] != by->groups[lane] ||
               (by_offset && by->offsets[first] != by->offsets[lane]))
            first++;
        value->groups[lane] = (uint8_t)first;
        if (first != before[lane])
            value->spread = weightier(value->spread, why);
    }
    value->spread = weightier(value->spread, by->spread);
}

HdLanes lanes_unknown_function(const HdLanes *const *operands, uint32_t count, HdSpread why)
{
    HdLanes value = {0};
    for (uint32_t i = 0; i < count; i++)
        split_groups(&value, operands[i], true, why);
    return value;
}

HdLanes lanes_blend(const HdLanes *a, const HdLanes *b, uint32_t mask)
{
    if (!mask || !~mask)
        return mask ? *a : *b;
    HdLanes value = {.zeros = fewer(a->zeros, b->zeros), .space = a->space};
    HdLanes parts = {.spread = weightier(a->spread, b->spread)};
    FOR_EACH_LANE(lane, ~0u) {
        const HdLanes *from = mask >> lane & 1 ? a : b;
        value.offsets[lane] = from->offsets[lane];
        /* Offsets that are known in part most often have the same base. */
        parts.groups[lane] = from->groups[lane];
    }
    split_groups(&value, &parts, false, SPREAD_NONE);
    return value;
}

HdLanes lanes_either(const HdLanes *a, const HdLanes *b)
{
    HdLanes value = lanes_count_values(b, ~0u) > lanes_count_values(a, ~0u) ? *b : *a;
    value.zeros = fewer(a->zeros, b->zeros);
    FOR_EACH_LANE(lane, ~0u)
        value.zeros = fewer(value.zeros, trailing_zeros(a->offsets[lane] ^ b->offsets[lane]));
    return value;
}

/* ---- Arithmetic ---- */

static uint64_t as_unsigned(int64_t number, HdIrType type)
{
    return type == IR_I32 ? (uint32_t)number : (uint64_t)number;
}

/* False if the op is not one of those on integers. `type` is the operands'. */
static bool evaluate(HdOp op, HdIrType type, int64_t a, int64_t b, int64_t *result)
{
    uint64_t x = as_unsigned(a, type), y = as_unsigned(b, type), bits;
    uint32_t width = type == IR_I32 ? 32 : 64, shift = y & (width - 1);
    switch (op) {
    case IR_PTRADD:
    case IR_ADD: bits = x + y; break;
    case IR_SUB: bits = x - y; break;
    case IR_MUL: bits = x * y; break;
    case IR_MUL_HIGH: bits = (uint64_t)((unsigned __int128)x * y >> width); break;
    case IR_SMUL_HIGH: bits = (uint64_t)((__int128)a * b >> width); break;
    case IR_SDIV: bits = b ? (uint64_t)((__int128)a / b) : 0; break;
    case IR_SREM: bits = b ? (uint64_t)((__int128)a % b) : 0; break;
    case IR_UDIV: bits = y ? x / y : 0; break;
    case IR_UREM: bits = y ? x % y : 0; break;
    case IR_AND: bits = x & y; break;
    case IR_OR: bits = x | y; break;
    case IR_XOR: bits = x ^ y; break;
    case IR_SHL: bits = x << shift; break;
    case IR_LSHR: bits = x >> shift; break;
    case IR_ASHR: bits = (uint64_t)(a >> shift); break;
    case IR_SMIN: bits = a < b ? x : y; break;
    case IR_SMAX: bits = a > b ? x : y; break;
    case IR_UMIN: bits = x < y ? x : y; break;
    case IR_UMAX: bits = x > y ? x : y; break;
    case IR_EQ: bits = x == y; break;
    case IR_NE: bits = x != y; break;
    case IR_SLT: bits = a < b; break;
    case IR_SLE: bits = a <= b; break;
    case IR_ULT: bits = x < y; break;
    case IR_ULE: bits = x <= y; break;
    default: return false;
    }
    *result = type == IR_I32 ? (int32_t)bits : (int64_t)bits;
    return true;
}

static HdLanes on_offsets(HdOp op, HdIrType type, const HdLanes *a, const HdLanes *b)
{
    HdLanes value = *a;
    split_groups(&value, b, false, SPREAD_NONE);
    value.zeros = fewer(a->zeros, b->zeros);
    FOR_EACH_LANE(lane, ~0u)
        evaluate(op, type, a->offsets[lane], b->offsets[lane], &value.offsets[lane]);
    return value;
}

/* Of the whole value, in every lane. */
static uint32_t low_zeros(const HdLanes *value)
{
    uint32_t zeros = value->zeros;
    FOR_EACH_LANE(lane, ~0u)
        zeros = fewer(zeros, trailing_zeros(value->offsets[lane]));
    return zeros;
}

static HdLanes multiply(HdIrType type, const HdLanes *a, const HdLanes *b)
{
    if (is_constant(a) && !is_constant(b))
        return multiply(type, b, a);
    HdLanes value = is_constant(b)
                        ? on_offsets(IR_MUL, type, a, b)
                        : lanes_unknown_function((const HdLanes *[]){a, b}, 2, SPREAD_STRIDE);
    value.zeros = fewer((is_constant(b) ? a->zeros : low_zeros(a)) + low_zeros(b), LANES_EXACT - 1);
    return value;
}

/* A quotient or remainder by a constant. An offset such as that of i - 1 has not wrapped. */
static HdLanes divide(HdOp op, HdIrType type, const HdLanes *a, const HdLanes *by)
{
    enum { FAR_FROM_ZERO = 720 << 16 };
    HdLanes raised = *a;
    bool is_negative = false;
    FOR_EACH_LANE(lane, ~0u)
        is_negative |= a->offsets[lane] < 0;
    FOR_EACH_LANE(lane, is_negative ? ~0u : 0)
        evaluate(IR_ADD, type, a->offsets[lane], FAR_FROM_ZERO, &raised.offsets[lane]);
    HdLanes value = on_offsets(op, type, &raised, by);
    value.zeros = 0;
    return value;
}

/* Whether the unknown part of `a` has no bit under the mask. */
static bool masks_unknown(const HdLanes *a, uint64_t mask)
{
    return a->zeros == LANES_EXACT || mask >> a->zeros == 0;
}

static HdLanes as_exact(HdLanes value)
{
    memset(value.groups, 0, sizeof value.groups);
    value.zeros = LANES_EXACT;
    value.spread = SPREAD_NONE;
    return value;
}

static HdLanes mask_bits(HdIrType type, const HdLanes *a, const HdLanes *b)
{
    if (is_uniform(a) && (!is_uniform(b) || (is_constant(a) && !is_constant(b))))
        return mask_bits(type, b, a);
    if (!is_uniform(b))
        return lanes_unknown_function((const HdLanes *[]){a, b}, 2, SPREAD_IRREGULAR);
    if (!lanes_are_exact(b)) {
        HdLanes wrapped = *a; /* as in i & (n - 1) */
        wrapped.zeros = 0;
        return wrapped;
    }
    HdLanes value = on_offsets(IR_AND, type, a, b);
    return masks_unknown(a, (uint64_t)b->offsets[0]) ? as_exact(value) : value;
}

static HdLanes compute_integer(HdOp op, HdIrType type, const HdLanes *a, const HdLanes *b)
{
    switch (op) {
    case IR_PTRADD:
    case IR_ADD:
    case IR_SUB:
    case IR_OR:
    case IR_XOR: return on_offsets(op, type, a, b);
    case IR_AND: return mask_bits(type, a, b);
    case IR_MUL: return multiply(type, a, b);
    case IR_SHL: {
        HdLanes one = lanes_constant(1);
        HdLanes factor = lanes_are_exact(b) ? on_offsets(IR_SHL, type, &one, b)
                                            : lanes_unknown_function(&b, 1, SPREAD_IRREGULAR);
        return multiply(type, a, &factor);
    }
    case IR_SMIN:
    case IR_SMAX:
    case IR_UMIN:
    case IR_UMAX: return lanes_either(a, b);
    default: break;
    }
    if (!is_uniform(b))
        return lanes_unknown_function((const HdLanes *[]){a, b}, 2, SPREAD_IRREGULAR);
    bool is_remainder = op == IR_SREM || op == IR_UREM;
    if (!lanes_are_exact(b)) {
        HdLanes value = *a;
        value.zeros = 0;
        if (!is_remainder)
            memset(value.offsets, 0, sizeof value.offsets);
        return value;
    }
    uint64_t mask = (uint64_t)b->offsets[0] - 1;
    HdLanes value = divide(op, type, a, b);
    return is_remainder && !(mask & (mask + 1)) && masks_unknown(a, mask) ? as_exact(value) : value;
}

/* ---- Conditions ---- */

/* An unknown boolean has the offset 1 or -1 in the lanes where it is known after all. */
static int truth_in(const HdLanes *value, uint32_t lane)
{
    return lanes_are_exact(value) && !value->offsets[lane] ? -1 : (int)value->offsets[lane];
}

uint32_t lanes_where(const HdLanes *condition, bool is_true)
{
    uint32_t mask = 0;
    FOR_EACH_LANE(lane, ~0u)
        mask |= (uint32_t)(truth_in(condition, lane) == (is_true ? 1 : -1)) << lane;
    return mask;
}

/* An unknown condition is taken to hold or fail for most warps as a whole, as a bound does. */
static HdLanes choose(const HdLanes *const *operands)
{
    const HdLanes *condition = operands[0];
    uint32_t holds = lanes_where(condition, true);
    if (!~(holds | lanes_where(condition, false)))
        return lanes_blend(operands[1], operands[2], holds);
    return condition->spread == SPREAD_DATA ? lanes_unknown_function(operands, 3, SPREAD_DATA)
                                            : lanes_either(operands[1], operands[2]);
}

static HdLanes compute_boolean(HdOp op, const HdLanes *const *operands)
{
    HdLanes value = lanes_unknown_function(operands, 2, SPREAD_NONE);
    FOR_EACH_LANE(lane, ~0u) {
        int64_t a = truth_in(operands[0], lane), b = truth_in(operands[1], lane);
        value.offsets[lane] = op == IR_XOR ? -a * b : (op == IR_AND) == (a < b) ? a : b;
    }
    return value;
}

static HdLanes choose_boolean(const HdLanes *const *operands)
{
    HdLanes value = lanes_unknown_function(operands, 3, SPREAD_NONE);
    FOR_EACH_LANE(lane, ~0u) {
        int condition = truth_in(operands[0], lane);
        int a = truth_in(operands[1], lane), b = truth_in(operands[2], lane);
        value.offsets[lane] = condition < 0 ? b : condition > 0 || a == b ? a : 0;
    }
    return value;
}

HdLanes lanes_compute(const HdInst *inst, const HdLanes *const *operands)
{
    uint32_t count = inst->args.count;
    HdIrType type = count ? ir_arg(inst, 0)->type : IR_VOID;
    switch (inst->op) {
    case IR_SELECT: return inst->type == IR_BOOL ? choose_boolean(operands) : choose(operands);
    case IR_ZEXT:
    case IR_SEXT:
    case IR_TRUNC:
    case IR_BITCAST:
    case IR_TO_SHARED:
    case IR_FROM_SHARED: {
        HdLanes value = *operands[0];
        if (type == IR_BOOL && !lanes_are_exact(&value))
            break;
        FOR_EACH_LANE(lane, lanes_are_exact(&value) ? ~0u : 0) {
            if (inst->op == IR_ZEXT)
                value.offsets[lane] = (uint32_t)value.offsets[lane];
            else if (inst->op == IR_TRUNC)
                value.offsets[lane] = (int32_t)value.offsets[lane];
        }
        return value;
    }
    default: break;
    }
    if (count != 2 || !evaluate(inst->op, type, 0, 0, &(int64_t){0}))
        return lanes_unknown_function(operands, count, SPREAD_IRREGULAR);
    if (lanes_are_exact(operands[0]) && lanes_are_exact(operands[1]))
        return on_offsets(inst->op, type, operands[0], operands[1]);
    if (type == IR_BOOL)
        return compute_boolean(inst->op, operands);
    if (inst->type == IR_BOOL)
        return lanes_unknown_function(operands, count, SPREAD_NONE);
    return compute_integer(inst->op, type, operands[0], operands[1]);
}
