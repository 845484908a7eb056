/* The __builtin_ functions that are not simply those of the library under another name. */
#include "lower/internal.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* `variant` comes from the table. An IR_BOOL or an integer of any width will do for a result. */
typedef HdValue HdBuiltinLowering(HdLowering *l, HdExpr *call, int variant);

static HdValue argument(HdLowering *l, const HdExpr *call, uint32_t index)
{
    return lower_value(l, call->args.items[index]);
}

/* ---- Hints and control ---- */

static HdValue first_argument(HdLowering *l, HdExpr *call, int variant)
{
    (void)variant;
    HdValue value = lower_value_as(l, call->args.items[0], call->type);
    for (uint32_t i = 1; i < call->args.count; i++)
        lower_effects(l, call->args.items[i]);
    return value;
}

/* What the front end could not fold is unknown. */
static HdValue not_constant(HdLowering *l, HdExpr *call, int variant)
{
    (void)call, (void)variant;
    return ir_i32(&l->b, 0);
}

static HdValue current_arch(HdLowering *l, HdExpr *call, int variant)
{
    (void)call, (void)variant;
    return ir_nullary(&l->b, IR_ARCH, IR_I32);
}

static HdValue unknown_object_size(HdLowering *l, HdExpr *call, int variant)
{
    (void)variant;
    HdValue wants_maximum = ir_binary_const(&l->b, IR_ULT, argument(l, call, 1), 2);
    return ir_select(&l->b, wants_maximum, ir_i64(&l->b, -1), ir_i64(&l->b, 0));
}

void lower_abort(HdLowering *l, HdLoc loc, const char *message)
{
    const char *text = arena_printf(l->arena, "%s:%u: %s", loc.file, loc.line, message);
    HdSymbol *string = lower_string(l, (HdBytes){text, strlen(text) + 1}, 1);
    ir_build(&l->b, IR_ABORT, IR_VOID, ir_address_of(l->b.fn, string), NULL, NULL);
}

static HdValue stop(HdLowering *l, HdExpr *call, int traps)
{
    if (traps) {
        lower_abort(l, call->loc, "trap");
        return NULL;
    }
    HdBuilder inside = ir_builder_in(&l->b, ir_nullary(&l->b, IR_BLOCK, IR_VOID), 0);
    ir_nullary(&inside, IR_UNREACHABLE, IR_VOID);
    return NULL;
}

static HdValue unavailable(HdLowering *l, HdExpr *call, int variant)
{
    (void)variant;
    const char *name = lower_called_name(call) + strlen("__builtin_");
    lower_unsupported(l, call->loc, arena_printf(l->arena, "'%s'", name));
    return lower_placeholder(l, call->type);
}

static HdValue set_va_list(HdLowering *l, HdExpr *call, int copies)
{
    HdValue list = argument(l, call, 0);
    HdValue slots = copies ? ir_load(&l->b, MEM_PTR, argument(l, call, 1)) : l->variadic_slots;
    if (slots)
        ir_store(&l->b, MEM_PTR, list, slots);
    else
        lower_error(l, call->loc, "'va_start' needs a variadic function that runs on the device");
    return NULL;
}

/* ---- Bits ---- */

static HdValue count_bits(HdLowering *l, HdExpr *call, int op)
{
    return ir_unary(&l->b, (HdOp)op, argument(l, call, 0));
}

static HdValue parity(HdLowering *l, HdExpr *call, int variant)
{
    (void)variant;
    return ir_binary_const(&l->b, IR_AND, count_bits(l, call, IR_POPCOUNT), 1);
}

static HdValue find_first_set(HdLowering *l, HdExpr *call, int variant)
{
    (void)variant;
    HdValue x = argument(l, call, 0);
    HdValue position = ir_binary_const(&l->b, IR_ADD, ir_unary(&l->b, IR_CTZ, x), 1);
    return ir_select(&l->b, lower_truth(l, x), position, x);
}

static HdValue spread_sign(HdLowering *l, HdValue x)
{
    return ir_binary_const(&l->b, IR_ASHR, x, 8 * (int64_t)ir_type_size(x->type) - 1);
}

static HdValue redundant_sign_bits(HdLowering *l, HdExpr *call, int variant)
{
    (void)variant;
    HdValue x = argument(l, call, 0);
    HdValue positive = ir_binary(&l->b, IR_XOR, x, spread_sign(l, x));
    return ir_binary_const(&l->b, IR_SUB, ir_unary(&l->b, IR_CLZ, positive), 1);
}

static HdValue swap_bytes(HdLowering *l, HdExpr *call, int bytes)
{
    HdValue x = argument(l, call, 0), swapped = ir_const(l->b.fn, x->type, 0);
    for (int i = 0; i < bytes; i++) {
        HdValue byte = lower_extract_bits(l, x, 8 * (uint32_t)i, 8, false);
        swapped = ir_binary(&l->b, IR_OR, ir_binary_const(&l->b, IR_SHL, swapped, 8), byte);
    }
    return swapped;
}

/* ---- Checked arithmetic ---- */

/* An exact integer: its low 64 bits, its sign, and whether those two fail to determine it. */
typedef struct {
    HdValue low, is_negative, is_huge;
} HdExact;

static HdExact exact_argument(HdLowering *l, HdExpr *arg)
{
    HdValue low = lower_value_as(l, arg, type_basic(TYPE_LONG)), no = ir_bool(&l->b, false);
    return (HdExact){low, type_is_signed(arg->type) ? ir_binary_const(&l->b, IR_SLT, low, 0) : no,
                     no};
}

static HdValue count_of(HdLowering *l, HdValue truth)
{
    return ir_convert(&l->b, IR_ZEXT, IR_I32, truth);
}

static HdExact exact_sum(HdLowering *l, HdOp op, HdExact x, HdExact y)
{
    HdValue low = ir_binary(&l->b, op, x.low, y.low);
    HdValue carry = op == IR_ADD ? ir_binary(&l->b, IR_ULT, low, x.low)
                                 : ir_binary(&l->b, IR_ULT, x.low, y.low);
    /* The high word of the result, negated: that of an operand is 1 if it is negative. */
    HdValue high = count_of(l, x.is_negative);
    high = ir_binary(&l->b, op, high, count_of(l, y.is_negative));
    high = ir_binary(&l->b, op == IR_ADD ? IR_SUB : IR_ADD, high, count_of(l, carry));
    HdValue is_negative = lower_truth(l, high);
    return (HdExact){low, is_negative, ir_binary(&l->b, IR_ULT, ir_i32(&l->b, 1), high)};
}

static HdValue magnitude(HdLowering *l, HdExact x)
{
    HdValue negated = ir_binary(&l->b, IR_SUB, ir_i64(&l->b, 0), x.low);
    return ir_select(&l->b, x.is_negative, negated, x.low);
}

static HdExact exact_product(HdLowering *l, HdExact x, HdExact y, bool may_be_huge)
{
    HdExact product = {ir_binary(&l->b, IR_MUL, x.low, y.low), NULL, ir_bool(&l->b, false)};
    HdValue signs_differ = ir_binary(&l->b, IR_XOR, x.is_negative, y.is_negative);
    product.is_negative = ir_binary(&l->b, IR_AND, signs_differ, lower_truth(l, product.low));
    if (may_be_huge) {
        HdValue divisor = ir_binary_const(&l->b, IR_UMAX, magnitude(l, x), 1);
        HdValue limit = ir_binary(&l->b, IR_UDIV, ir_i64(&l->b, -1), divisor);
        product.is_huge = ir_binary(&l->b, IR_ULT, limit, magnitude(l, y));
    }
    return product;
}

/* The third argument points to the result, or only has its type. */
static HdValue checked_arithmetic(HdLowering *l, HdExpr *call, int op)
{
    HdExpr *const *args = call->args.items;
    HdExact x = exact_argument(l, args[0]), y = exact_argument(l, args[1]);
    bool is_wide = type_size(args[0]->type) > 4 || type_size(args[1]->type) > 4;
    HdExact exact = op == IR_MUL ? exact_product(l, x, y, is_wide) : exact_sum(l, (HdOp)op, x, y);

    bool stores = args[2]->type->kind == TYPE_POINTER;
    const HdType *type = stores ? args[2]->type->base : args[2]->type;
    const HdType *wide = type_basic(TYPE_LONG);
    HdValue result = lower_convert(l, exact.low, wide, type), third = argument(l, call, 2);
    if (stores)
        lower_store(l, lower_object_at(third, type), result);

    HdValue kept = lower_convert(l, result, type, wide);
    HdValue is_negative =
        type_is_signed(type) ? ir_binary_const(&l->b, IR_SLT, kept, 0) : ir_bool(&l->b, false);
    HdValue differs = ir_binary(&l->b, IR_XOR, is_negative, exact.is_negative);
    differs = ir_binary(&l->b, IR_OR, differs, ir_binary(&l->b, IR_NE, kept, exact.low));
    return ir_binary(&l->b, IR_OR, differs, exact.is_huge);
}

/* ---- Floating point ---- */

static HdValue real_argument(HdLowering *l, const HdExpr *call, uint32_t index)
{
    HdExpr *arg = call->args.items[index];
    return lower_value_as(l, arg,
                          type_basic(arg->type->kind == TYPE_FLOAT ? TYPE_FLOAT : TYPE_DOUBLE));
}

HdValue lower_is_in_class(HdLowering *l, HdValue x, HdRealClass class)
{
    bool is_single = x->type == IR_F32;
    if (class == CLASS_NAN)
        return ir_binary(&l->b, IR_FNE, x, x);
    if (class == CLASS_NEGATIVE) {
        HdValue bits = ir_convert(&l->b, IR_BITCAST, is_single ? IR_I32 : IR_I64, x);
        return ir_binary_const(&l->b, IR_SLT, bits, 0);
    }
    HdValue size = ir_unary(&l->b, IR_FABS, x);
    HdValue infinity = ir_const_float(l->b.fn, x->type, INFINITY);
    if (class == CLASS_INFINITE)
        return ir_binary(&l->b, IR_FEQ, size, infinity);
    HdValue is_finite = ir_binary(&l->b, IR_FLT, size, infinity);
    if (class == CLASS_FINITE)
        return is_finite;
    HdValue least = ir_const_float(l->b.fn, x->type, is_single ? FLT_MIN : DBL_MIN);
    return ir_binary(&l->b, IR_AND, is_finite, ir_binary(&l->b, IR_FLE, least, size));
}

static HdValue test_class(HdLowering *l, HdExpr *call, int class)
{
    return lower_is_in_class(l, real_argument(l, call, 0), (HdRealClass) class);
}

static HdValue sign_of_infinity(HdLowering *l, HdExpr *call, int variant)
{
    (void)variant;
    HdValue x = real_argument(l, call, 0);
    HdValue sign = ir_select(&l->b, lower_is_in_class(l, x, CLASS_NEGATIVE), ir_i32(&l->b, -1),
                             ir_i32(&l->b, 1));
    return ir_select(&l->b, lower_is_in_class(l, x, CLASS_INFINITE), sign, ir_i32(&l->b, 0));
}

static HdValue classify(HdLowering *l, HdExpr *call, int variant)
{
    (void)variant;
    HdValue answers[CLASS_ZERO + 1];
    for (uint32_t i = 0; i < COUNT_OF(answers); i++)
        answers[i] = lower_value_as(l, call->args.items[i], call->type);
    HdValue x = real_argument(l, call, COUNT_OF(answers));
    HdValue answer =
        ir_select(&l->b, lower_truth(l, x), answers[CLASS_SUBNORMAL], answers[CLASS_ZERO]);
    for (HdRealClass class = CLASS_NAN; class <= CLASS_NORMAL; class ++)
        answer = ir_select(&l->b, lower_is_in_class(l, x, class), answers[class], answer);
    return answer;
}

HdValue lower_compare_reals(HdLowering *l, int comparison, const HdType *type, HdValue x, HdValue y)
{
    if (comparison >= 0)
        return lower_operator(l, (HdOperator)comparison, type, x, y);
    bool unordered = comparison == COMPARE_UNORDERED;
    HdValue first = unordered ? lower_is_in_class(l, x, CLASS_NAN) : ir_binary(&l->b, IR_FLT, x, y);
    HdValue second =
        unordered ? lower_is_in_class(l, y, CLASS_NAN) : ir_binary(&l->b, IR_FLT, y, x);
    return ir_binary(&l->b, IR_OR, first, second);
}

static HdValue compare_quietly(HdLowering *l, HdExpr *call, int comparison)
{
    HdExpr *const *args = call->args.items;
    bool is_single = args[0]->type->kind == TYPE_FLOAT && args[1]->type->kind == TYPE_FLOAT;
    const HdType *type = type_basic(is_single ? TYPE_FLOAT : TYPE_DOUBLE);
    HdValue x = lower_value_as(l, args[0], type), y = lower_value_as(l, args[1], type);
    return lower_compare_reals(l, comparison, type, x, y);
}

/* ---- The table ---- */

typedef struct {
    const char *name; /* without its prefix */
    uint32_t least_args;
    HdBuiltinLowering *lower;
    int variant;
} HdBuiltin;

/* clang-format off */
#define EACH_WIDTH(name, suffix, ...) \
    {name suffix, __VA_ARGS__}, {name "l" suffix, __VA_ARGS__}, {name "ll" suffix, __VA_ARGS__}
#define CHECKED(name, op) \
    {name "_overflow", 3, checked_arithmetic, op}, \
    {name "_overflow_p", 3, checked_arithmetic, op}, \
    EACH_WIDTH("s" name, "_overflow", 3, checked_arithmetic, op), \
    EACH_WIDTH("u" name, "_overflow", 3, checked_arithmetic, op)
/* clang-format on */

static const HdBuiltin builtins[] = {
    {"expect", 1, first_argument, 0},
    {"expect_with_probability", 1, first_argument, 0},
    {"assume_aligned", 1, first_argument, 0},
    {"prefetch", 1, first_argument, 0},
    {"constant_p", 1, not_constant, 0},
    {"current_arch", 0, current_arch, 0},
    {"object_size", 2, unknown_object_size, 0},
    {"dynamic_object_size", 2, unknown_object_size, 0},
    {"unreachable", 0, stop, false},
    {"trap", 0, stop, true},
    {"alloca", 0, unavailable, 0},
    {"alloca_with_align", 0, unavailable, 0},
    {"va_start", 1, set_va_list, false},
    {"va_copy", 2, set_va_list, true},
    {"va_end", 1, first_argument, 0},
    EACH_WIDTH("clz", "", 1, count_bits, IR_CLZ),
    EACH_WIDTH("ctz", "", 1, count_bits, IR_CTZ),
    EACH_WIDTH("popcount", "", 1, count_bits, IR_POPCOUNT),
    EACH_WIDTH("parity", "", 1, parity, 0),
    EACH_WIDTH("ffs", "", 1, find_first_set, 0),
    EACH_WIDTH("clrsb", "", 1, redundant_sign_bits, 0),
    {"bswap16", 1, swap_bytes, 2},
    {"bswap32", 1, swap_bytes, 4},
    {"bswap64", 1, swap_bytes, 8},
    CHECKED("add", IR_ADD),
    CHECKED("sub", IR_SUB),
    CHECKED("mul", IR_MUL),
    {"isnan", 1, test_class, CLASS_NAN},
    {"isnanf", 1, test_class, CLASS_NAN},
    {"isinf", 1, test_class, CLASS_INFINITE},
    {"isinff", 1, test_class, CLASS_INFINITE},
    {"isnormal", 1, test_class, CLASS_NORMAL},
    {"isfinite", 1, test_class, CLASS_FINITE},
    {"finite", 1, test_class, CLASS_FINITE},
    {"finitef", 1, test_class, CLASS_FINITE},
    {"signbit", 1, test_class, CLASS_NEGATIVE},
    {"signbitf", 1, test_class, CLASS_NEGATIVE},
    {"isinf_sign", 1, sign_of_infinity, 0},
    {"fpclassify", 6, classify, 0},
    {"isless", 2, compare_quietly, OPERATOR_LT},
    {"islessequal", 2, compare_quietly, OPERATOR_LE},
    {"isgreater", 2, compare_quietly, OPERATOR_GT},
    {"isgreaterequal", 2, compare_quietly, OPERATOR_GE},
    {"islessgreater", 2, compare_quietly, COMPARE_LESS_OR_GREATER},
    {"isunordered", 2, compare_quietly, COMPARE_UNORDERED},
};

static const HdBuiltin *find_builtin(const char *name)
{
    static const char prefix[] = "__builtin_";
    if (!text_starts_with(name, prefix))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (strcmp(builtins[i].name, name + strlen(prefix)) == 0)
            return &builtins[i];
    return NULL;
}

HdValue lower_builtin_result(HdLowering *l, HdValue value, const HdType *type)
{
    if (value && value->type == IR_BOOL)
        return lower_from_truth(l, value, type);
    if (value && type_is_integer(type))
        return lower_resize(l, value, lower_type(l, type), true);
    return value;
}

bool lower_builtin(HdLowering *l, HdExpr *call, HdValue *result)
{
    const HdBuiltin *builtin = find_builtin(lower_called_name(call));
    if (!builtin || call->args.count < builtin->least_args)
        return false;
    *result = lower_builtin_result(l, builtin->lower(l, call, builtin->variant), call->type);
    return true;
}
