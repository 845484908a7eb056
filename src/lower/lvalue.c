/* Finding objects, and reading and writing them. */
#include "lower/internal.h"

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

HdLvalue lower_object_at(HdValue address, const HdType *type)
{
    const HdType *element = type;
    while (element->kind == TYPE_ARRAY && !element->align)
        element = element->base;
    uint32_t align = type_is_complete(element) ? (uint32_t)type_align(element) : 1;
    return (HdLvalue){.address = address, .type = type, .align = align};
}

HdLvalue lower_subobject(HdLowering *l, HdLvalue object, uint64_t offset, const HdType *type)
{
    uint32_t align = object.align;
    while (offset % align)
        align /= 2;
    return (HdLvalue){
        .address = ir_offset(&l->b, object.address, (int64_t)offset), .type = type, .align = align};
}

static HdLvalue lower_member(HdLowering *l, HdExpr *expr)
{
    if (type_is_variably_sized(expr->left->type))
        lower_unsupported(l, expr->loc, "a struct or union of variable size");
    HdLvalue member =
        lower_subobject(l, lower_lvalue(l, expr->left), expr->field->offset, expr->type);
    if (expr->field->is_bit_field)
        member.bit_field = expr->field;
    return member;
}

/* What `pointer` points to. An array in a packed struct is less aligned than its type says. */
static HdLvalue lower_pointee(HdLowering *l, HdExpr *pointer, const HdType *type)
{
    if (pointer->kind != EXPR_CAST || pointer->cast != CAST_DECAY)
        return lower_object_at(lower_value(l, pointer), type);
    HdLvalue array = lower_lvalue(l, pointer->left);
    HdLvalue element = lower_object_at(array.address, type);
    element.align = smaller(element.align, array.align);
    return element;
}

static HdLvalue lower_index(HdLowering *l, HdExpr *expr)
{
    if (expr->left->type->kind == TYPE_VECTOR) {
        HdLvalue vector = lower_lvalue(l, expr->left);
        HdValue index = lower_value(l, expr->right);
        uint64_t size = type_size(expr->type);
        if (index->op == IR_CONST)
            return lower_subobject(l, vector, (uint64_t)index->number * size, expr->type);
        return (HdLvalue){ir_element(&l->b, vector.address, index, (int64_t)size), expr->type, NULL,
                          smaller(vector.align, (uint32_t)size)};
    }
    HdLvalue element = lower_pointee(l, expr->left, expr->type);
    element.address = lower_operator(l, OPERATOR_ADD, expr->left->type, element.address,
                                     lower_value(l, expr->right));
    return element;
}

static HdLvalue lower_named(HdLowering *l, HdExpr *expr)
{
    if (expr->kind == EXPR_COMPOUND_LITERAL) {
        lower_define_all(l, &expr->vla_lengths);
        lower_define(l, expr->decl);
    }
    return lower_object_at(lower_variable_address(l, expr->decl), expr->type);
}

static HdLvalue find_object(HdLowering *l, HdExpr *expr)
{
    if (expr->kind == EXPR_UNARY && expr->is_lvalue && expr->left->type->kind == TYPE_COMPLEX)
        return lower_complex_part(l, lower_lvalue(l, expr->left), expr->op == OPERATOR_IMAG);
    switch (expr->kind) {
    case EXPR_DECL:
    case EXPR_COMPOUND_LITERAL: return lower_named(l, expr);
    case EXPR_MEMBER: return lower_member(l, expr);
    case EXPR_INDEX: return lower_index(l, expr);
    case EXPR_DEREF: return lower_pointee(l, expr->left, expr->type);
    case EXPR_STRING: {
        HdSymbol *string = lower_string(l, expr->string, (uint32_t)type_align(expr->type));
        return lower_object_at(ir_address_of(l->b.fn, string), expr->type);
    }
    default: {
        HdValue value = lower_value(l, expr);
        return lower_is_aggregate(expr->type) ? lower_object_at(value, expr->type)
                                              : lower_temporary(l, expr->type, value);
    }
    }
}

HdLvalue lower_lvalue(HdLowering *l, HdExpr *expr)
{
    HdLoc outer = l->b.loc;
    l->b.loc = expr->loc;
    HdLvalue object = find_object(l, expr);
    l->b.loc = outer;
    return object;
}

static uint16_t access_flags(HdLvalue object)
{
    return lower_qualifiers(object.type) & QUAL_VOLATILE ? IR_VOLATILE : 0;
}

static HdValue describe_access(const HdLowering *l, HdInst *access, HdLvalue object)
{
    access->flags = access_flags(object);
    /* Kernels count on a float4's members being accessed together. */
    uint32_t size = ir_memory_size(access->memory);
    if (object.align < size || ((l->is_cuda || l->is_opencl) && object.align > size))
        access->align = object.align;
    return access;
}

HdValue lower_load_as(HdLowering *l, HdLvalue object, HdIrMemory memory)
{
    return describe_access(l, ir_load(&l->b, memory, object.address), object);
}

void lower_store_as(HdLowering *l, HdLvalue object, HdIrMemory memory, HdValue value)
{
    describe_access(l, ir_store(&l->b, memory, object.address, value), object);
}

void lower_copy(HdLowering *l, HdLvalue to, HdLvalue from, HdValue bytes)
{
    HdInst *copy = ir_build(&l->b, IR_COPY, IR_VOID, to.address, from.address, bytes);
    copy->align = smaller(to.align, from.align);
    copy->flags = access_flags(to) | access_flags(from);
}

HdLvalue lower_temporary(HdLowering *l, const HdType *type, HdValue value)
{
    HdLvalue object = lower_object_at(lower_allocate(l, type), type_unqualified(l->arena, type));
    lower_store(l, object, value);
    return object;
}

/* The value of an aggregate is any aligned, ordinary object that holds it. */
static HdValue load_aggregate(HdLowering *l, HdLvalue object)
{
    HdLvalue copy = lower_object_at(NULL, object.type);
    if (object.align >= copy.align && !access_flags(object))
        return object.address;
    copy.address = lower_allocate(l, object.type);
    lower_copy(l, copy, object, lower_size(l, object.type));
    return copy.address;
}

HdValue lower_load(HdLowering *l, HdLvalue object)
{
    if (object.type->kind == TYPE_VOID)
        return NULL;
    if (object.type->kind == TYPE_FUNCTION)
        return object.address;
    if (object.type->qualifiers & QUAL_ATOMIC)
        return lower_atomic_load(l, object, IR_ORDERED);
    if (lower_is_aggregate(object.type))
        return load_aggregate(l, object);
    if (object.bit_field)
        return lower_load_bit_field(l, object);
    return lower_load_as(l, object, lower_memory(l, object.type));
}

HdValue lower_store(HdLowering *l, HdLvalue object, HdValue value)
{
    if (object.bit_field)
        return lower_store_bit_field(l, object, value);
    if (object.type->qualifiers & QUAL_ATOMIC) {
        lower_atomic_store(l, object, value, IR_ORDERED);
    } else if (lower_is_aggregate(object.type)) {
        lower_copy(l, object, lower_object_at(value, object.type), lower_size(l, object.type));
        /* The source may have overlapped it. */
        if (!access_flags(object) && object.align >= type_align(object.type))
            return object.address;
    } else {
        lower_store_as(l, object, lower_memory(l, object.type), value);
    }
    return value;
}
