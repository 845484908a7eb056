/* C's types as the IR's, their sizes, and the conversions between them. */
#include "lower/internal.h"

static HdIrMemory memory_or_none(const HdType *type)
{
    switch (type->kind) {
    case TYPE_BOOL:
    case TYPE_UCHAR: return MEM_U8;
    case TYPE_CHAR: return type_is_signed(type) ? MEM_S8 : MEM_U8;
    case TYPE_SCHAR: return MEM_S8;
    case TYPE_SHORT: return MEM_S16;
    case TYPE_USHORT: return MEM_U16;
    case TYPE_INT:
    case TYPE_UINT: return MEM_I32;
    case TYPE_LONG:
    case TYPE_ULONG:
    case TYPE_LLONG:
    case TYPE_ULLONG: return MEM_I64;
    case TYPE_FLOAT: return MEM_F32;
    case TYPE_DOUBLE: return MEM_F64;
    case TYPE_ENUM: return type->tag->underlying ? memory_or_none(type->tag->underlying) : MEM_NONE;
    case TYPE_POINTER: return MEM_PTR;
    default: return MEM_NONE;
    }
}

bool lower_is_aggregate(const HdType *type)
{
    enum { LONGEST_VECTOR = 64 };
    if (type->kind == TYPE_VECTOR)
        return type->length <= LONGEST_VECTOR && lower_is_supported(type->base);
    if (type->kind == TYPE_COMPLEX)
        return type->base->kind == TYPE_FLOAT || type->base->kind == TYPE_DOUBLE;
    return type->kind == TYPE_ARRAY || type_is_record(type);
}

bool lower_is_supported(const HdType *type)
{
    return memory_or_none(type) != MEM_NONE || lower_is_aggregate(type) ||
           type->kind == TYPE_VOID || type->kind == TYPE_FUNCTION;
}

HdIrMemory lower_memory(HdLowering *l, const HdType *scalar)
{
    HdIrMemory memory = memory_or_none(scalar);
    if (memory != MEM_NONE)
        return memory;
    HdType plain = *scalar;
    plain.qualifiers = 0;
    plain.typedef_name = NULL;
    const char *what = arena_printf(l->arena, "type '%s'", type_spelling(l->arena, &plain));
    lower_unsupported(
        l, l->b.loc, scalar->kind == TYPE_FLOAT16 && l->is_opencl ? "computing with 'half'" : what);
    return type_is_floating(scalar) ? MEM_F64 : MEM_I64;
}

HdIrType lower_type(HdLowering *l, const HdType *type)
{
    if (type->kind == TYPE_VOID)
        return IR_VOID;
    if (lower_is_aggregate(type) || type->kind == TYPE_FUNCTION)
        return IR_PTR;
    return ir_memory_type(lower_memory(l, type));
}

HdValue lower_placeholder(HdLowering *l, const HdType *type)
{
    return type->kind == TYPE_VOID ? NULL : ir_undef(l->b.fn, lower_type(l, type));
}

HdIrMemory lower_unsigned_memory(uint64_t size)
{
    return size == 1 ? MEM_U8 : size == 2 ? MEM_U16 : size == 4 ? MEM_I32 : MEM_I64;
}

uint8_t lower_qualifiers(const HdType *type)
{
    return type_innermost_element(type)->qualifiers;
}

uint32_t lower_alignment(const HdDecl *variable)
{
    uint32_t natural = lower_object_at(NULL, variable->type).align;
    return variable->align > natural ? variable->align : natural;
}

HdValue lower_size(HdLowering *l, const HdType *type)
{
    if (!type_is_variably_sized(type))
        return ir_i64(&l->b, (int64_t)type_size(type));
    if (type->kind != TYPE_ARRAY) {
        lower_unsupported(l, l->b.loc, "a struct or union of variable size");
        return ir_i64(&l->b, 1);
    }
    HdValue length = type->vla_length
                         ? ir_load(&l->b, MEM_I64, lower_variable_address(l, type->vla_length))
                         : ir_i64(&l->b, type->length);
    return ir_binary(&l->b, IR_MUL, length, lower_size(l, type->base));
}

HdValue lower_truth(HdLowering *l, HdValue value)
{
    if (value->type == IR_BOOL)
        return value;
    if (value->op == IR_ZEXT && ir_arg(value, 0)->type == IR_BOOL)
        return ir_arg(value, 0);
    return ir_binary_const(&l->b, ir_type_in(value->type, TYS_FLOAT) ? IR_FNE : IR_NE, value, 0);
}

HdValue lower_from_truth(HdLowering *l, HdValue truth, const HdType *type)
{
    return ir_convert(&l->b, IR_ZEXT, lower_type(l, type), truth);
}

HdValue lower_resize(HdLowering *l, HdValue value, HdIrType type, bool is_signed)
{
    if (value->type == type)
        return value;
    if (value->op == IR_CONST)
        return ir_const(l->b.fn, type, is_signed ? value->number : (uint32_t)value->number);
    HdOp op = type == IR_I32 ? IR_TRUNC : is_signed ? IR_SEXT : IR_ZEXT;
    return ir_convert(&l->b, op, type, value);
}

/* Whether every value of one integer type is also one of another. */
static bool always_fits(const HdType *from, const HdType *to)
{
    if (from->kind == TYPE_BOOL)
        return true;
    if (type_is_signed(from) == type_is_signed(to))
        return type_size(from) <= type_size(to);
    return type_is_signed(to) && type_size(from) < type_size(to);
}

static HdValue convert_integer(HdLowering *l, HdValue value, const HdType *from, const HdType *to)
{
    /* Programs take `(short)(a * b)` to wrap, though it is computed as an int. */
    if (type_size(to) < sizeof(int32_t))
        value->flags &= (uint16_t)~IR_NO_WRAP;
    value = lower_resize(l, value, lower_type(l, to), type_is_signed(from));
    return always_fits(from, to) ? value : ir_wrap_to(&l->b, lower_memory(l, to), value);
}

/* Narrow unsigned values are non-negative i32s, and signed conversions are the cheaper ones. */
static bool converts_as_signed(const HdType *integer)
{
    return type_is_signed(integer) || type_size(integer) < sizeof(int32_t);
}

static HdValue convert_real(HdLowering *l, HdValue value, const HdType *from, const HdType *to)
{
    HdIrType type = lower_type(l, to);
    if (!type_is_floating(from))
        return ir_convert(&l->b, converts_as_signed(from) ? IR_SITOF : IR_UITOF, type, value);
    if (!type_is_floating(to)) {
        value = ir_convert(&l->b, converts_as_signed(to) ? IR_FTOSI : IR_FTOUI, type, value);
        return ir_wrap_to(&l->b, lower_memory(l, to), value);
    }
    if (value->type == type)
        return value;
    return ir_convert(&l->b, type == IR_F64 ? IR_FWIDEN : IR_FNARROW, type, value);
}

static HdValue reinterpret(HdLowering *l, HdValue value, HdIrType type)
{
    return value->op == IR_CONST ? ir_const(l->b.fn, type, value->number)
                                 : ir_convert(&l->b, IR_BITCAST, type, value);
}

HdValue lower_convert(HdLowering *l, HdValue value, const HdType *from, const HdType *to)
{
    if (to->kind == TYPE_VOID)
        return NULL;
    HdIrType source = lower_type(l, from), result = lower_type(l, to);
    if (!lower_is_supported(from) || !lower_is_supported(to))
        return lower_placeholder(l, to);
    if (from->kind == TYPE_COMPLEX || to->kind == TYPE_COMPLEX)
        return lower_complex_convert(l, value, from, to);
    if (source == IR_PTR && result == IR_PTR)
        return value;
    if (to->kind == TYPE_BOOL && from->kind != TYPE_BOOL)
        return lower_from_truth(l, lower_truth(l, value), to);
    if (type_is_floating(from) || type_is_floating(to))
        return convert_real(l, value, from, to);

    const HdType *address = type_basic(TYPE_ULONG);
    if (result == IR_PTR)
        return reinterpret(l, convert_integer(l, value, from, address), IR_PTR);
    if (source == IR_PTR)
        return convert_integer(l, reinterpret(l, value, IR_I64), address, to);
    return convert_integer(l, value, from, to);
}
