/* The typing of members, pointers, subscripts, calls and sizeof (C17 6.5.2, 6.5.3). */
#include "front/check.h"
#include "front/opencl/opencl.h"

/* ---- Members ---- */

static bool search_fields(HdArena *arena, const HdTag *tag, const char *name, HdFieldPath *path)
{
    VEC_FOR_EACH(field, &tag->fields) {
        if (field->name == name || (!field->name && type_is_record(field->type) &&
                                    search_fields(arena, field->type->tag, name, path))) {
            VEC_PUSH(arena, path, field);
            return true;
        }
    }
    /* For offsetof in C++, where a base is a field with an empty name. */
    VEC_FOR_EACH(field, &tag->fields) {
        if (field->name && !*field->name && search_fields(arena, field->type->tag, name, path)) {
            VEC_PUSH(arena, path, field);
            return true;
        }
    }
    return false;
}

HdFieldPath check_find_field(HdParser *p, const HdType *record, const HdToken *name)
{
    HdFieldPath path = {0};
    const char *text = name->name->text;
    if (record->kind == TYPE_ERROR ||
        (type_is_record(record) && search_fields(p->arena, record->tag, text, &path)))
        return path;
    if (type_is_record(record) && !type_is_complete(record))
        parser_error(p, name->loc, "'%s' is incomplete, so it has no member '%s'",
                     parser_spell(p, record), text);
    else
        parser_error(p, name->loc, "'%s' has no member named '%s'", parser_spell(p, record), text);
    return path;
}

HdExpr *check_member(HdParser *p, HdLoc loc, HdExpr *object, const HdToken *name)
{
    if (opencl_is_vector(p, object))
        return opencl_check_swizzle(p, loc, object, name);
    HdFieldPath path = check_find_field(p, object->type, name);
    for (uint32_t i = path.count; i-- > 0;) {
        const HdField *field = path.items[i];
        unsigned inherited = object->type->qualifiers & (QUAL_CONST | QUAL_VOLATILE | QUAL_SPACES);
        HdExpr *member = check_node(
            p, EXPR_MEMBER, type_qualified(p->arena, field->type, inherited), loc, object, NULL);
        member->field = field;
        member->is_lvalue = object->is_lvalue;
        object = member;
    }
    return path.count ? object : check_error(p, loc);
}

HdExpr *check_arrow(HdParser *p, HdLoc loc, HdExpr *pointer, const HdToken *name)
{
    return check_member(p, loc, check_deref(p, loc, pointer), name);
}

/* ---- Pointers ---- */

HdExpr *check_deref(HdParser *p, HdLoc loc, HdExpr *pointer)
{
    pointer = check_value(p, pointer);
    if (check_failed(pointer))
        return pointer;
    if (pointer->type->kind != TYPE_POINTER)
        return check_fail(p, loc, "'%s' is not a pointer", parser_spell(p, pointer->type));
    HdExpr *expr = check_node(p, EXPR_DEREF, pointer->type->base, loc, pointer, NULL);
    expr->is_lvalue = expr->type->kind != TYPE_FUNCTION;
    return expr;
}

static bool is_bit_field(const HdExpr *expr)
{
    return expr->kind == EXPR_MEMBER && expr->field->is_bit_field;
}

HdExpr *check_address(HdParser *p, HdLoc loc, HdExpr *operand)
{
    if (check_failed(operand))
        return operand;
    if (!operand->is_lvalue && operand->type->kind != TYPE_FUNCTION)
        return check_fail(p, loc, "only an lvalue or a function has an address");
    if (is_bit_field(operand))
        return check_fail(p, loc, "a bit-field has no address");
    if (operand->kind == EXPR_SWIZZLE)
        return check_fail(p, loc, "a vector's components have no address");
    return check_node(p, EXPR_ADDRESS, type_pointer_to(p->arena, operand->type), loc, operand,
                      NULL);
}

/* ---- Subscripts ---- */

/* NULL, and reported, if the type has no elements to select. */
static const HdType *element_type(HdParser *p, HdLoc loc, const HdType *type)
{
    if (type->kind != TYPE_POINTER && type->kind != TYPE_ARRAY && type->kind != TYPE_VECTOR)
        parser_error(p, loc, "'%s' is neither an array nor a pointer", parser_spell(p, type));
    else if (!type_is_complete(type->base) && type->base->kind != TYPE_VOID)
        parser_error(p, loc, "the elements have the incomplete type '%s'",
                     parser_spell(p, type->base));
    else
        return type->base;
    return NULL;
}

HdExpr *check_section(HdParser *p, HdLoc loc, HdExpr *base, HdExpr *lower, HdExpr *length)
{
    if (base->type->kind != TYPE_ARRAY && base->kind != EXPR_SECTION)
        base = check_value(p, base);
    lower = lower ? check_offset(p, lower, "the start of a section") : NULL;
    length = length ? check_offset(p, length, "the length of a section") : NULL;
    const HdType *element = check_failed(base) ? NULL : element_type(p, loc, base->type);
    if (!element || (lower && check_failed(lower)) || (length && check_failed(length)))
        return check_error(p, loc);
    HdExpr *expr = check_node(p, EXPR_SECTION, element, loc, base, lower);
    expr->length = length;
    expr->is_lvalue = true;
    return expr;
}

HdExpr *check_shape(HdParser *p, HdLoc loc, HdExpr *pointer, HdExprList lengths)
{
    pointer = check_value(p, pointer);
    if (check_failed(pointer))
        return pointer;
    if (pointer->type->kind != TYPE_POINTER || !type_is_complete(pointer->type->base) ||
        lengths.count > AST_MAX_NESTING)
        return check_fail(p, loc, "only a pointer to a complete type can be given a shape");
    const HdType *type = pointer->type->base;
    for (uint32_t i = lengths.count; i-- > 0;) {
        lengths.items[i] = check_offset(p, lengths.items[i], "the length of an array");
        if (check_failed(lengths.items[i]))
            return lengths.items[i];
        HdType *array = type_copy(p->arena, type_array_of(p->arena, type, -1));
        array->vla_length = scope_new_decl(p, DECL_VARIABLE, NULL, type_basic(TYPE_ULONG), loc);
        type = array;
    }
    HdExpr *cast = check_node(p, EXPR_CAST, type_pointer_to(p->arena, type), loc, pointer, NULL);
    cast->cast = CAST_VALUE;
    cast->args = lengths;
    return check_deref(p, loc, cast);
}

HdExpr *check_stride(HdParser *p, HdExpr *section, HdExpr *stride)
{
    stride = check_offset(p, stride, "the stride of a section");
    if (check_failed(section) || check_failed(stride))
        return check_error(p, section->loc);
    VEC_PUSH(p->arena, &section->args, stride);
    return section;
}

HdExpr *check_index(HdParser *p, HdLoc loc, HdExpr *left, HdExpr *right)
{
    if (type_is_integer(left->type) &&
        (right->type->kind == TYPE_POINTER || right->type->kind == TYPE_ARRAY))
        return check_index(p, loc, right, left);
    if (left->kind == EXPR_SECTION)
        return check_section(p, loc, left, right,
                             check_integer(p, p->token, type_basic(TYPE_LONG), 1));
    if (left->type->kind != TYPE_VECTOR || left->kind == EXPR_SWIZZLE)
        left = check_value(p, left);
    right = check_offset(p, right, "a subscript");
    const HdType *element =
        check_failed(left) || check_failed(right) ? NULL : element_type(p, loc, left->type);
    if (!element)
        return check_error(p, loc);
    bool is_vector = left->type->kind == TYPE_VECTOR;
    element = is_vector ? type_qualified(p->arena, element, left->type->qualifiers) : element;
    HdExpr *expr = check_node(p, EXPR_INDEX, element, loc, left, right);
    expr->is_lvalue = !is_vector || left->is_lvalue;
    return expr;
}

/* ---- Calls ---- */

HdExpr *check_call(HdParser *p, HdExpr *callee, HdExprList args)
{
    HdExpr *builtin = callee->kind == EXPR_DECL ? overload_prefer_builtin(p, callee, args) : NULL;
    if (builtin)
        return builtin;
    if (callee->kind == EXPR_DECL && callee->decl->previous_overload)
        callee = overload_resolve(p, callee, args);
    const char *name = callee->kind == EXPR_DECL && callee->decl->name
                           ? arena_printf(p->arena, "'%s'", callee->decl->name)
                           : "this function";
    callee = check_value(p, callee);
    if (check_failed(callee))
        return callee;
    const HdType *type = callee->type->base;
    if (callee->type->kind != TYPE_POINTER || type->kind != TYPE_FUNCTION)
        return check_fail(p, callee->loc, "'%s' cannot be called", parser_spell(p, callee->type));
    uint32_t wanted = type->params.count;
    if (type->has_prototype && (args.count < wanted || (args.count > wanted && !type->is_variadic)))
        return check_fail(p, callee->loc, "%s takes %s%u argument%s, not %u", name,
                          type->is_variadic ? "at least " : "", wanted, wanted == 1 ? "" : "s",
                          args.count);
    if (type->base->kind != TYPE_VOID && !type_is_complete(type->base))
        return check_fail(p, callee->loc, "%s returns the incomplete type '%s'", name,
                          parser_spell(p, type->base));

    HdExpr *call = check_node(p, EXPR_CALL, type->base, callee->loc, callee, NULL);
    call->args = args;
    for (uint32_t i = 0; i < args.count; i++) {
        args.items[i] = check_argument(p, args.items[i], i < wanted ? type->params.items[i] : NULL);
        check_height(p, call, args.items[i]->height);
    }
    return call;
}

/* ---- Sizes ---- */

static bool has_size(HdParser *p, const HdToken *at, const HdType *type, const HdExpr *operand)
{
    if (operand && is_bit_field(operand))
        parser_error(p, at->loc, "'%s' cannot be applied to a bit-field", at->name->text);
    else if (!type_is_complete(type) && type->kind != TYPE_VOID && type->kind != TYPE_FUNCTION)
        parser_error(p, at->loc, "'%s' cannot be applied to the incomplete type '%s'",
                     at->name->text, parser_spell(p, type));
    else
        return type->kind != TYPE_ERROR;
    return false;
}

HdExpr *check_sizeof(HdParser *p, const HdToken *at, const HdType *type, HdExpr *operand)
{
    if (!has_size(p, at, type, operand))
        return check_error(p, at->loc);
    if (!type_is_variably_sized(type))
        return check_integer(p, at, type_basic(TYPE_ULONG), type_size(type));
    HdExpr *expr = check_node(p, EXPR_SIZEOF_VLA, type_basic(TYPE_ULONG), at->loc, operand, NULL);
    expr->operand_type = type;
    return expr;
}

HdExpr *check_alignof(HdParser *p, const HdToken *at, const HdType *type, const HdExpr *operand)
{
    if (!has_size(p, at, type_innermost_element(type), operand))
        return check_error(p, at->loc);
    uint64_t align = type_align(type);
    if (operand && operand->kind == EXPR_DECL && operand->decl->align)
        align = operand->decl->align;
    else if (operand && operand->kind == EXPR_MEMBER)
        align = operand->field->align;
    return check_integer(p, at, type_basic(TYPE_ULONG), align);
}
