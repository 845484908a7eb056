/* Declarators and type names (C17 6.7.6, 6.7.7).
 *
 * A declarator reads inside out, so its steps are collected first and applied afterwards. */
#include "front/check.h"
#include "front/constant.h"
#include "front/opencl/opencl.h"

#include <string.h>

typedef struct {
    HdTypeKind kind; /* pointer, array or function */
    HdLoc loc;
    unsigned qualifiers;
    uint32_t align; /* of a pointer */
    int64_t length;
    HdDecl *vla_length;
    HdParameters *parameters;
} HdStep;

/* From the name outwards, which is the reverse of the order in which they apply. */
typedef VEC(HdStep) HdSteps;

/* ---- Arrays ---- */

static void parse_length(HdParser *p, HdStep *step)
{
    HdExpr *length = check_offset(p, parse_assignment(p), "the length of an array");
    if (check_failed(length)) {
        step->length = 1;
    } else if (constant_integer(length, &step->length)) {
        if (step->length < 0) {
            parser_error(p, length->loc, "the length of this array is negative or too large");
            step->length = 1;
        }
    } else if (p->scope->is_file) {
        parser_error(p, length->loc, "the length of an array at file scope must be constant");
        step->length = 1;
    } else {
        step->length = -1;
        step->vla_length =
            scope_new_temporary(p, check_implicit_cast(p, length, type_basic(TYPE_ULONG)));
    }
}

static HdStep parse_array_step(HdParser *p, HdDeclarator *declarator)
{
    HdStep step = {.kind = TYPE_ARRAY, .loc = parser_advance(p)->loc, .length = -1};
    parser_accept(p, TOKEN_STATIC);
    step.qualifiers = parse_qualifiers(p, &declarator->attributes);
    parser_accept(p, TOKEN_STATIC);
    if (parser_at(p, TOKEN_STAR) && parser_peek(p, 1)->kind == TOKEN_RBRACKET) {
        if (!p->scope->is_prototype)
            parser_error(p, step.loc, "'[*]' may only be used in a prototype");
        step.vla_length =
            scope_new_temporary(p, check_integer(p, parser_advance(p), type_basic(TYPE_ULONG), 0));
    } else if (!parser_at(p, TOKEN_RBRACKET)) {
        parse_length(p, &step);
    }
    parser_expect(p, TOKEN_RBRACKET);
    return step;
}

static const HdType *apply_array(HdParser *p, const HdStep *step, const HdType *element)
{
    if (!type_is_complete(element)) {
        parser_error(p, step->loc, "an array cannot have elements of the incomplete type '%s'",
                     parser_spell(p, element));
        return type_basic(TYPE_ERROR);
    }
    if (step->length > 0 && type_size(element) > (uint64_t)(INT64_MAX / step->length)) {
        parser_error(p, step->loc, "this array is too large");
        return type_basic(TYPE_ERROR);
    }
    HdType *array = type_derive(p->arena, TYPE_ARRAY, element);
    array->length = step->length;
    array->vla_length = step->vla_length;
    return array;
}

/* ---- Functions ---- */

const HdType *declarator_adjust_parameter(HdParser *p, const HdType *type)
{
    if (type->kind == TYPE_ARRAY)
        return type_pointer_to(p->arena, type->base);
    return type->kind == TYPE_FUNCTION ? type_pointer_to(p->arena, type) : type;
}

static HdDecl *add_parameter(HdParser *p, HdParameters *parameters, const HdToken *name,
                             const HdType *type, HdLoc loc)
{
    VEC_FOR_EACH(ahead, &parameters->declared_ahead) {
        if (name && (*ahead)->name == name->name->text) {
            VEC_PUSH(p->arena, &parameters->decls, *ahead);
            return *ahead;
        }
    }
    HdDecl *decl = scope_new_decl(p, DECL_VARIABLE, name ? name->name : NULL, type, loc);
    decl->is_parameter = true;
    if (name) {
        decl->span = name->span;
        scope_declare(p, name->name, decl);
    }
    VEC_PUSH(p->arena, &parameters->decls, decl);
    return decl;
}

static void parse_parameter(HdParser *p, HdParameters *parameters)
{
    if (!parser_at_declaration(p)) {
        parser_expected(p, "a parameter's type");
        return;
    }
    HdSpecifiers specifiers = parse_specifiers(p);
    HdDeclarator declarator = parse_declarator(p, &specifiers, DECLARATOR_PARAMETER);
    if (declarator.type->kind == TYPE_VOID) {
        if (declarator.name || parameters->decls.count || !parser_at(p, TOKEN_RPAREN))
            parser_error(p, declarator.loc, "'void' must be the only parameter, and have no name");
        return;
    }
    HdDecl *decl = add_parameter(p, parameters, declarator.name, declarator.type, declarator.loc);
    decl->is_register = specifiers.storage == TOKEN_REGISTER;
    decl->attributes = declarator.attributes;
}

static void parse_parameter_list(HdParser *p, HdParameters *parameters)
{
    do {
        parameters->is_variadic = parser_accept(p, TOKEN_ELLIPSIS);
        if (!parameters->is_variadic)
            parse_parameter(p, parameters);
    } while (!parameters->is_variadic && parser_accept(p, TOKEN_COMMA));
}

static HdParameters *parse_parameters(HdParser *p)
{
    HdParameters *parameters = ARENA_NEW(p->arena, HdParameters);
    uint32_t mark = p->temporaries.count;
    parser_advance(p);
    parser_push_scope(p);
    p->scope->is_prototype = true;
    parameters->scope = p->scope;

    /* Even under -std=c2x, gcc 12 takes `()` for unknown parameters. */
    parameters->has_prototype = opencl_is_dialect(p);
    if (parser_at(p, TOKEN_IDENTIFIER) && !parser_at_declaration(p) && !parameters->has_prototype) {
        do {
            const HdToken *name = parser_expect_identifier(p);
            if (name)
                add_parameter(p, parameters, name, type_basic(TYPE_INT), name->loc);
        } while (parser_accept(p, TOKEN_COMMA));
    } else if (!parser_at(p, TOKEN_RPAREN)) {
        parameters->has_prototype = true;
        parse_parameter_list(p, parameters);
        while (parser_accept(p, TOKEN_SEMICOLON)) {
            parameters->declared_ahead = parameters->decls;
            parameters->decls = (HdDeclList){0};
            parse_parameter_list(p, parameters);
        }
    }
    parser_pop_scope(p);
    scope_take_temporaries(p, mark, &parameters->temporaries);
    parser_expect(p, TOKEN_RPAREN);
    return parameters;
}

void declarator_add_parameter(HdParser *p, HdType *function, const HdType *type)
{
    VEC_PUSH(p->arena, &function->params, type);
    if (function->weight <= AST_MAX_TYPE_WEIGHT)
        function->weight += type->weight;
    if (type->depth >= function->depth)
        function->depth = (uint16_t)(type->depth + 1);
}

static const HdType *apply_function(HdParser *p, const HdStep *step, const HdType *result)
{
    if (result->kind == TYPE_ARRAY || result->kind == TYPE_FUNCTION) {
        parser_error(p, step->loc, "a function cannot return '%s'", parser_spell(p, result));
        result = type_basic(TYPE_ERROR);
    }
    HdType *function = type_derive(p->arena, TYPE_FUNCTION, type_unqualified(p->arena, result));
    function->is_variadic = step->parameters->is_variadic;
    function->has_prototype = step->parameters->has_prototype;
    if (!function->has_prototype)
        return function;
    VEC_FOR_EACH(parameter, &step->parameters->decls)
        declarator_add_parameter(p, function, (*parameter)->type);
    return function;
}

/* ---- Declarators ---- */

/* At '(': whether a declarator follows, rather than the parameters of an unnamed function. */
static bool at_nested_declarator(const HdParser *p, HdDeclaratorKind kind)
{
    if (kind == DECLARATOR_NAMED || kind == DECLARATOR_MEMBER)
        return true;
    const HdToken *next = parser_peek(p, 1 + attribute_tokens(p, 1));
    return next->kind == TOKEN_STAR || next->kind == TOKEN_LPAREN || next->kind == TOKEN_LBRACKET ||
           (kind == DECLARATOR_PARAMETER && next->kind == TOKEN_IDENTIFIER &&
            !scope_is_typedef(next));
}

/* After a star, `aligned` belongs to that pointer type; other attributes to what is declared. */
static HdStep parse_pointer_step(HdParser *p, HdDeclarator *declarator)
{
    HdStep step = {.kind = TYPE_POINTER, .loc = parser_advance(p)->loc};
    HdAttributeList attributes = {0};
    step.qualifiers = parse_qualifiers(p, &attributes);
    step.align = attribute_alignment(p, &attributes);
    VEC_FOR_EACH(attribute, &attributes)
        if (strcmp(attribute->name, "aligned") != 0)
            VEC_PUSH(p->arena, &declarator->attributes, *attribute);
    return step;
}

static const HdType *apply_pointer(HdParser *p, const HdStep *step, const HdType *pointee)
{
    HdType *pointer = type_derive(p->arena, TYPE_POINTER, pointee);
    pointer->qualifiers = (uint8_t)step->qualifiers;
    pointer->align = step->align;
    return pointer;
}

static void parse_steps(HdParser *p, HdDeclarator *declarator, HdDeclaratorKind kind,
                        HdSteps *steps);

static void parse_direct_steps(HdParser *p, HdDeclarator *declarator, HdDeclaratorKind kind,
                               HdSteps *steps)
{
    if (parser_at(p, TOKEN_LPAREN) && at_nested_declarator(p, kind)) {
        parser_advance(p);
        parse_steps(p, declarator, kind, steps);
        parser_expect(p, TOKEN_RPAREN);
    } else if (parser_at(p, TOKEN_IDENTIFIER) && kind != DECLARATOR_ABSTRACT) {
        declarator->name = parser_advance(p);
        declarator->loc = declarator->name->loc;
    } else if (kind == DECLARATOR_NAMED ||
               (kind == DECLARATOR_MEMBER && !parser_at(p, TOKEN_COLON))) {
        parser_expected(p, "a name");
    }
    for (;;) {
        HdLoc loc = p->token->loc;
        if (parser_at(p, TOKEN_LBRACKET) && parser_at_attribute(p))
            parse_attributes(p, &declarator->attributes);
        else if (parser_at(p, TOKEN_LBRACKET))
            VEC_PUSH(p->arena, steps, parse_array_step(p, declarator));
        else if (parser_at(p, TOKEN_LPAREN))
            VEC_PUSH(p->arena, steps,
                     (HdStep){TYPE_FUNCTION, loc, .parameters = parse_parameters(p)});
        else
            return;
    }
}

static void parse_steps(HdParser *p, HdDeclarator *declarator, HdDeclaratorKind kind,
                        HdSteps *steps)
{
    parser_enter(p);
    parse_attributes(p, &declarator->attributes);
    if (parser_at(p, TOKEN_STAR)) {
        HdStep step = parse_pointer_step(p, declarator);
        parse_steps(p, declarator, kind, steps);
        VEC_PUSH(p->arena, steps, step);
    } else {
        parse_direct_steps(p, declarator, kind, steps);
    }
    parser_leave(p);
}

bool declarator_check_size(HdParser *p, const HdType *type, HdLoc loc)
{
    if (type->depth > AST_MAX_NESTING)
        parser_give_up(p, loc, "the depth of this type", AST_MAX_NESTING);
    else if (type->weight > AST_MAX_TYPE_WEIGHT)
        parser_give_up(p, loc, "the number of parts of this type", AST_MAX_TYPE_WEIGHT);
    else
        return true;
    return false;
}

static const HdType *apply_steps(HdParser *p, const HdSteps *steps, const HdType *type)
{
    for (uint32_t i = steps->count; i-- > 0;) {
        const HdStep *step = &steps->items[i];
        if (step->kind == TYPE_FUNCTION)
            type = apply_function(p, step, type);
        else if (type->kind == TYPE_ERROR)
            continue;
        else if (step->kind == TYPE_ARRAY)
            type = apply_array(p, step, type);
        else
            type = apply_pointer(p, step, type);
        if (!declarator_check_size(p, type, step->loc))
            return type_basic(TYPE_ERROR);
    }
    return type;
}

static void parse_asm_label(HdParser *p, HdDeclarator *declarator)
{
    parser_expect(p, TOKEN_LPAREN);
    HdExpr *label = parse_string(p);
    if (label->kind == EXPR_STRING)
        declarator->asm_label = label->string.data;
    parser_expect(p, TOKEN_RPAREN);
}

HdDeclarator parse_declarator(HdParser *p, const HdSpecifiers *specifiers, HdDeclaratorKind kind)
{
    HdDeclarator declarator = {.loc = p->token->loc};
    VEC_FOR_EACH(attribute, &specifiers->attributes)
        VEC_PUSH(p->arena, &declarator.attributes, *attribute);
    HdSteps steps = {0};
    parse_steps(p, &declarator, kind, &steps);
    if (kind == DECLARATOR_NAMED && parser_accept(p, TOKEN_ASM))
        parse_asm_label(p, &declarator);
    parse_attributes(p, &declarator.attributes);

    if (!specifiers->type &&
        (kind != DECLARATOR_NAMED || steps.count || !parser_at(p, TOKEN_ASSIGN)))
        parser_error(p, declarator.loc, "an inferred type needs a plain name and an initialiser");
    const HdType *base = specifiers->type ? specifiers->type : type_basic(TYPE_ERROR);
    declarator.type = apply_steps(p, &steps, attribute_apply(p, &declarator.attributes, base));
    if (steps.count)
        declarator.parameters = steps.items[0].parameters;
    if (kind == DECLARATOR_PARAMETER)
        declarator.type = type_qualified(p->arena, declarator_adjust_parameter(p, declarator.type),
                                         steps.count ? steps.items[0].qualifiers : 0);
    return declarator;
}

/* ---- Type names ---- */

const HdType *declarator_named_type(HdParser *p, const HdDeclarator *declarator)
{
    uint32_t align = attribute_alignment(p, &declarator->attributes);
    if (declarator->type->kind == TYPE_UNION &&
        attribute_find(&declarator->attributes, "transparent_union"))
        declarator->type->tag->is_transparent = true;
    if (!align)
        return declarator->type;
    HdType *aligned = type_copy(p->arena, declarator->type);
    aligned->align = align;
    return aligned;
}

const HdType *parse_evaluated_type_name(HdParser *p)
{
    if (!parser_at_type_name(p)) {
        parser_expected(p, "a type");
        return type_basic(TYPE_ERROR);
    }
    HdSpecifiers specifiers = parse_specifiers(p);
    if (specifiers.storage != TOKEN_END)
        parser_error(p, specifiers.first->loc, "a type name cannot have a storage class");
    HdDeclarator declarator = parse_declarator(p, &specifiers, DECLARATOR_ABSTRACT);
    return declarator_named_type(p, &declarator);
}

const HdType *parse_type_name(HdParser *p)
{
    if (p->grammar)
        return p->grammar->type_name(p);
    uint32_t mark = p->temporaries.count;
    const HdType *type = parse_evaluated_type_name(p);
    p->temporaries.count = mark;
    return type;
}
