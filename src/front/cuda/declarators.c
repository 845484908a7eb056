/* Specifiers, declarators and parameters. */
#include "front/cuda/cxx.h"

#include <string.h>

enum { AUTO_PLAIN, AUTO_DECLTYPE };

static const HdType *placeholder_type(HdCxx *x, uint32_t kind)
{
    return cxx_pattern_type(
        x,
        cxx_new_entity(x, (HdEntity){.kind = ENTITY_TYPE, .is_placeholder = true, .index = kind}));
}

const HdType *cxx_auto_type(HdCxx *x)
{
    return placeholder_type(x, AUTO_PLAIN);
}

bool cxx_is_decltype_auto(const HdType *type)
{
    return !type->base && cxx_has_auto(type) && type->pattern->index == AUTO_DECLTYPE;
}

static const HdType *opaque_type(HdCxx *x)
{
    x->c.dependence++;
    return cxx_pattern_type(x, cxx_new_entity(x, (HdEntity){0}));
}

/* ---- Types that are named ---- */

/* The variable or field that an expression names, which is behind a pointer if it is a reference.
 */
static const HdType *type_of_named(const HdExpr *expr)
{
    if (expr->kind == EXPR_DEREF && expr->left->kind == EXPR_CAST &&
        cxx_is_reference(expr->left->type))
        expr = expr->left->left;
    if (expr->kind == EXPR_MEMBER)
        return expr->field->type;
    return expr->kind == EXPR_DECL ? expr->type : NULL;
}

static bool is_temporary(const HdExpr *expr)
{
    const HdExpr *pointer = expr->kind == EXPR_DEREF ? expr->left : NULL;
    if (pointer && pointer->kind == EXPR_BINARY && pointer->op == OPERATOR_COMMA &&
        pointer->right->kind == EXPR_ADDRESS)
        return is_temporary(pointer->right->left);
    return expr->kind == EXPR_COMPOUND_LITERAL;
}

const HdType *cxx_declared_type(HdCxx *x, HdExpr *expr, const HdToken *first)
{
    if (expr->kind == EXPR_OVERLOADS)
        expr = cxx_function_value(x, expr, NULL);
    bool is_name = first->kind != TOKEN_STAR && x->p.token[-1].kind != TOKEN_RPAREN &&
                   x->p.token[-1].kind != TOKEN_RBRACKET;
    const HdType *named = is_name ? type_of_named(expr) : NULL;
    if (named || check_failed(expr))
        return named ? named : expr->type;
    if (cxx_is_lvalue(expr))
        return cxx_reference_to(x, expr->type, VARIANT_REFERENCE);
    return expr->is_rvalue && !is_temporary(expr)
               ? cxx_reference_to(x, expr->type, VARIANT_RVALUE_REFERENCE)
               : expr->type;
}

static const HdType *parse_decltype(HdCxx *x)
{
    bool is_typeof = parser_advance(&x->p)->kind == TOKEN_TYPEOF;
    const HdToken *open = x->p.token;
    cxx_expect(x, TOKEN_LPAREN);
    const HdType *type;
    if (cxx_accept(x, TOKEN_AUTO)) {
        type = placeholder_type(x, AUTO_DECLTYPE);
    } else if (is_typeof && cxx_at_type(x)) {
        type = cxx_parse_type(x);
    } else {
        uint32_t dependence = x->c.dependence;
        HdExpr *expr = cxx_parse_unevaluated(x, cxx_parse_expression);
        type = x->c.dependence != dependence ? opaque_type(x)
               : is_typeof                   ? expr->type
                                             : cxx_declared_type(x, expr, open + 1);
    }
    cxx_expect(x, TOKEN_RPAREN);
    return type;
}

static const HdType *parse_underlying_type(HdCxx *x)
{
    HdLoc loc = parser_advance(&x->p)->loc;
    cxx_expect(x, TOKEN_LPAREN);
    const HdType *type = cxx_parse_type(x);
    cxx_expect(x, TOKEN_RPAREN);
    if (type->kind == TYPE_ENUM && cxx_complete(x, type))
        return type->tag->underlying;
    if (!cxx_is_dependent(type))
        cxx_error(x, loc, "'%s' is not an enum", cxx_spell(x, type));
    return opaque_type(x);
}

static const HdType *parse_type_by_name(HdCxx *x)
{
    if (parser_at_word(&x->p, "__underlying_type"))
        return parse_underlying_type(x);
    if (x->c.ahead_start != x->p.token)
        cxx_accept(x, TOKEN_TYPENAME);
    HdUsedName name = cxx_parse_name(x, FIND_ANY);
    const HdEntity *entity = name.entity;
    if (entity && entity->kind == ENTITY_TYPE)
        return entity->type;
    if (!entity)
        cxx_report_undeclared(x, &name);
    else if (entity->kind == ENTITY_TEMPLATE)
        cxx_stop(x, name.token->loc,
                 "'%s' needs its template arguments: class template argument deduction is not "
                 "supported in device code",
                 name.name->text);
    else if (entity->kind != ENTITY_UNKNOWN)
        cxx_stop(x, name.token->loc, "'%s' is not a type", name.name->text);
    return opaque_type(x);
}

/* A generic lambda's parameter is bound under its `auto`. */
static const HdType *parse_auto(HdCxx *x)
{
    const HdToken *token = parser_advance(&x->p);
    for (const HdNameScope *scope = x->c.scope; scope->kind >= SCOPE_TEMPLATE;
         scope = scope->parent) {
        const HdEntity *bound = cxx_element(x, map_get_pointer(&scope->names, token));
        if (bound)
            return bound->kind == ENTITY_TYPE ? bound->type : opaque_type(x);
    }
    return cxx_auto_type(x);
}

/* In a block, its name and its enumerators are declared here and now. */
static const HdType *define_tag(HdCxx *x, HdSketch *sketch)
{
    HdNameScope *scope = x->c.scope;
    while (scope->kind == SCOPE_TEMPLATE)
        scope = scope->parent;
    HdEntity *entity = cxx_sketched_tag(x, scope, sketch);
    HdClass *class = entity->type->tag->cxx;
    if (scope->kind == SCOPE_BLOCK && sketch->name)
        cxx_declare(x, sketch->name_token, entity);
    if (scope->kind == SCOPE_BLOCK && sketch->kind == SKETCH_ENUM)
        cxx_open_enum(x, class);
    cxx_go_to(x, sketch->end);
    return entity->type;
}

static const HdType *parse_tag(HdCxx *x)
{
    const HdToken *keyword = x->p.token;
    HdSketch *sketch = sketch_tag_at(x->source, keyword);
    if (sketch)
        return define_tag(x, sketch);
    cxx_go_to(x, skip_attributes(keyword + 1));
    HdUsedName name = cxx_parse_name(x, FIND_TYPES);
    if (name.entity)
        return name.entity->kind == ENTITY_TYPE ? name.entity->type : opaque_type(x);
    /* Such as `struct Opaque *`, which nothing else declares. */
    const void *key = &name.name->reported_undeclared;
    HdClass *class = map_get_pointer(&x->global->by_sketch, key);
    class = class ? class : cxx_new_class(x, x->global, name.name, TYPE_STRUCT, keyword->loc);
    map_put_pointer(x->arena, &x->global->by_sketch, key, class);
    return class->type;
}

/* NULL if no such specifier is next. */
static const HdType *parse_named_type(HdCxx *x)
{
    static const HdTypeKind wide_characters[] = {TYPE_INT, TYPE_USHORT, TYPE_UINT};
    const HdToken *token = x->p.token;
    switch (token->kind) {
    case TOKEN_STRUCT:
    case TOKEN_CLASS:
    case TOKEN_UNION:
    case TOKEN_ENUM: return parse_tag(x);
    case TOKEN_AUTO: return parse_auto(x);
    case TOKEN_WCHAR:
    case TOKEN_CHAR16:
    case TOKEN_CHAR32:
        return cxx_character_type(x, wide_characters[parser_advance(&x->p)->kind - TOKEN_WCHAR]);
    case TOKEN_TYPEOF:
    case TOKEN_DECLTYPE:
        return token_after(token + 1)->kind == TOKEN_SCOPE ? parse_type_by_name(x)
                                                           : parse_decltype(x);
    case TOKEN_IDENTIFIER:
    case TOKEN_SCOPE:
    case TOKEN_TYPENAME: return parse_type_by_name(x);
    default: return NULL;
    }
}

const HdType *cxx_parse_simple_type(HdCxx *x)
{
    HdTokenKind kind = x->p.token->kind;
    if (kind == TOKEN_DECLTYPE)
        return parse_decltype(x);
    const HdType *type = parse_named_type(x);
    if (!type && kind >= TOKEN_VOID && kind <= TOKEN_INT128 && parser_advance(&x->p))
        type = specifiers_basic_type(&x->p, specifiers_keyword_bit(kind));
    if (!type)
        parser_expected(&x->p, "a type");
    return type ? type : type_basic(TYPE_ERROR);
}

/* ---- Specifiers ---- */

/* Passes qualifiers, attributes and the keywords that are flags, and returns the qualifiers. */
static unsigned parse_modifiers(HdCxx *x, uint32_t *flags, HdCxxAttributes *attributes)
{
    for (unsigned qualifiers = 0;; parser_advance(&x->p)) {
        cxx_parse_attributes(x, attributes);
        const HdToken *token = x->p.token;
        *flags |= sketch_flag_of(token->kind);
        if (token->kind >= TOKEN_CONST && token->kind <= TOKEN_RESTRICT)
            qualifiers |= 1u << (token->kind - TOKEN_CONST);
        else if (sketch_flag_of(token->kind) & (SAYS_DEVICE | SAYS_HOST) &&
                 token[1].kind == TOKEN_LPAREN && token[2].kind == TOKEN_STRING)
            cxx_go_to(x, token_after(token + 1) - 1);
        else if (!sketch_flag_of(token->kind) && token->kind != TOKEN_EXTENSION &&
                 token->kind != TOKEN_REGISTER)
            return qualifiers;
    }
}

HdCxxSpecifiers cxx_parse_specifiers(HdCxx *x, const HdToken *stop)
{
    HdCxxSpecifiers specifiers = {.first = x->p.token};
    unsigned qualifiers = 0, keywords = 0;
    parser_enter(&x->p);
    for (;;) {
        qualifiers |= parse_modifiers(x, &specifiers.flags, &specifiers.attributes);
        HdTokenKind kind = x->p.token->kind;
        if (kind >= TOKEN_VOID && kind <= TOKEN_INT128)
            keywords += specifiers_keyword_bit(parser_advance(&x->p)->kind);
        else if ((stop && x->p.token >= stop) || keywords || specifiers.type ||
                 !(specifiers.type = parse_named_type(x)))
            break;
    }
    parser_leave(&x->p);
    if (keywords &&
        (specifiers.type || !(specifiers.type = specifiers_basic_type(&x->p, keywords))))
        cxx_stop(x, specifiers.first->loc, "this combination of type specifiers is not supported");
    if (specifiers.type)
        specifiers.type = cxx_qualified(x, specifiers.type, qualifiers);
    return specifiers;
}

/* ---- Parameters ---- */

static HdCxxDeclarator parse_parameter(HdCxx *x)
{
    HdCxxSpecifiers specifiers = cxx_parse_specifiers(x, NULL);
    HdCxxDeclarator declarator = {.is_parameter = true};
    cxx_parse_declarator(x, &specifiers, &declarator);
    return declarator;
}

static HdEntity *add_parameter(HdCxx *x, HdPrototype *prototype, const HdCxxDeclarator *declarator,
                               bool is_expansion)
{
    const HdType *type = declarator->type;
    HdLoc loc = declarator->name ? declarator->name->loc : x->p.token->loc;
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION)
        type = cxx_decayed(x, type);
    if (type->kind == TYPE_VOID)
        cxx_error(x, loc, "a parameter cannot have type 'void'");
    HdDecl *variable = scope_new_decl(&x->p, DECL_VARIABLE,
                                      declarator->name ? declarator->name->name : NULL, type, loc);
    variable->is_parameter = true;
    VEC_FOR_EACH(annotation, &declarator->attributes.annotations)
        VEC_PUSH(x->arena, &variable->annotations, *annotation);
    VEC_PUSH(x->arena, &prototype->parameters, (HdParameter){variable, type, NULL, is_expansion});
    return cxx_new_entity(
        x, (HdEntity){.kind = ENTITY_VARIABLE, .variable = variable, .is_expansion = is_expansion});
}

static void parse_parameter_or_pack(HdCxx *x, HdPrototype *prototype, const HdToken *close)
{
    HdExpansion e = cxx_start_element(x);
    bool was_in_parameter = x->c.is_in_parameter;
    x->c.is_in_parameter = true;
    HdCxxDeclarator declarator = parse_parameter(x);
    x->c.is_in_parameter = was_in_parameter;
    if (!declarator.is_pack && declarator.attributes.annotations.count)
        cxx_check_expanded(x, e.start->loc);
    HdEntity *entity = cxx_expands(x, &e, declarator.is_pack)
                           ? cxx_new_entity(x, (HdEntity){.kind = ENTITY_PACK})
                           : add_parameter(x, prototype, &declarator, false);
    while (cxx_next_element(x, &e)) {
        HdCxxDeclarator element = parse_parameter(x);
        VEC_PUSH(x->arena, &entity->items, add_parameter(x, prototype, &element, e.is_pattern));
    }
    if (declarator.name)
        cxx_declare(x, declarator.name, entity);
    if (!declarator.is_pack && cxx_accept(x, TOKEN_ASSIGN)) {
        VEC_LAST(&prototype->parameters).default_argument = x->p.token;
        cxx_go_to(x, skip_expression(x->source, x->p.token, close));
    }
}

static void parse_function_qualifiers(HdCxx *x, HdCxxDeclarator *declarator, HdPrototype *prototype)
{
    uint32_t flags = 0;
    for (const HdToken *last = NULL; last != x->p.token;) {
        last = x->p.token;
        prototype->qualifiers |= parse_modifiers(x, &flags, &declarator->attributes);
        if (cxx_at(x, TOKEN_AMP) || cxx_at(x, TOKEN_AMP_AMP))
            prototype->reference = parser_advance(&x->p)->kind == TOKEN_AMP
                                       ? VARIANT_REFERENCE
                                       : VARIANT_RVALUE_REFERENCE;
        else if ((cxx_accept(x, TOKEN_NOEXCEPT) || cxx_accept(x, TOKEN_THROW)) &&
                 cxx_at(x, TOKEN_LPAREN))
            cxx_go_to(x, token_after(x->p.token));
    }
    HdFunction *function = declarator->function;
    if (function && function->class && function->sketch->name == cxx_name(x, "operator()") &&
        function->class->is_closure && !(flags & SAYS_MUTABLE))
        prototype->qualifiers |= QUAL_CONST;
}

static void declare_self(HdCxx *x, HdFunction *function, const HdPrototype *prototype)
{
    const HdType *type =
        cxx_qualified(x, function->class->type, prototype->qualifiers & ~QUAL_RESTRICT);
    function->self =
        scope_new_decl(&x->p, DECL_VARIABLE, cxx_name(x, "this"), type_pointer_to(x->arena, type),
                       function->sketch->name_token->loc);
    function->self->is_parameter = true;
    x->c.self = cxx_value(x, cxx_variable(x, function->self, function->self->loc));
}

/* A lambda may leave its parentheses out. */
static const HdType *parse_function(HdCxx *x, const HdType *result, HdCxxDeclarator *declarator)
{
    HdNameScope *outer = x->c.scope;
    HdPrototype prototype = {.scope = x->c.scope = cxx_new_scope(x, SCOPE_BLOCK, outer)};
    const HdToken *close = x->p.token + x->p.token->reach;
    bool is_variadic = false, was_in_angles = x->c.is_in_angles;
    x->c.is_in_angles = false;
    if (cxx_accept(x, TOKEN_LPAREN)) {
        if (cxx_at(x, TOKEN_VOID) && x->p.token + 1 == close)
            parser_advance(&x->p);
        for (bool has_more = x->p.token != close; has_more; has_more = cxx_accept(x, TOKEN_COMMA))
            if (!(is_variadic = cxx_accept(x, TOKEN_ELLIPSIS)))
                parse_parameter_or_pack(x, &prototype, close);
        cxx_expect(x, TOKEN_RPAREN);
    }
    x->c.is_in_angles = was_in_angles;
    parse_function_qualifiers(x, declarator, &prototype);
    if (declarator->function && declarator->function->class)
        declare_self(x, declarator->function, &prototype);
    if (cxx_accept(x, TOKEN_ARROW))
        result = cxx_parse_type(x);
    x->c.scope = outer;

    if (result->kind == TYPE_ARRAY || result->kind == TYPE_FUNCTION)
        cxx_error(x, close->loc, "a function cannot return '%s'", cxx_spell(x, result));
    HdType *type = type_derive(x->arena, TYPE_FUNCTION, result);
    type->has_prototype = true;
    type->is_variadic = is_variadic;
    VEC_FOR_EACH(parameter, &prototype.parameters)
        declarator_add_parameter(&x->p, type, type_unqualified(x->arena, parameter->type));
    declarator_check_size(&x->p, type, close->loc);
    declarator->prototype = prototype;
    return type;
}

/* ---- Declarators ---- */

static const HdType *parse_suffixes(HdCxx *x, const HdType *type, HdCxxDeclarator *declarator,
                                    bool allows_function);

static const HdType *parse_array(HdCxx *x, const HdType *element, HdCxxDeclarator *declarator)
{
    HdLoc loc = parser_advance(&x->p)->loc;
    int64_t length = -1;
    const HdEntity *pattern = NULL;
    bool was_in_angles = x->c.is_in_angles;
    x->c.is_in_angles = false;
    if (!cxx_at(x, TOKEN_RBRACKET)) {
        const HdToken *first = x->p.token;
        uint32_t dependence = x->c.dependence;
        HdExpr *value = cxx_parse_conditional(x);
        if (x->c.dependence != dependence)
            pattern = x->p.token == first + 1 ? cxx_element(x, cxx_lookup(x, first->name, FIND_ANY))
                                              : opaque_type(x)->pattern;
        else if (!check_failed(value = cxx_constant(x, value, type_basic(TYPE_LONG))) &&
                 (length = (int64_t)value->integer) < 0)
            cxx_error(x, loc, "the length of this array is negative");
        length = pattern || length < 0 ? 1 : length;
    }
    x->c.is_in_angles = was_in_angles;
    cxx_expect(x, TOKEN_RBRACKET);
    element = parse_suffixes(x, element, declarator, false);
    if (cxx_is_reference(element) || element->kind == TYPE_VOID || element->kind == TYPE_FUNCTION)
        cxx_error(x, loc, "there are no arrays of '%s'", cxx_spell(x, element));
    HdType *array = type_derive(x->arena, TYPE_ARRAY, element);
    array->length = length;
    array->pattern = pattern;
    declarator_check_size(&x->p, array, loc);
    return array;
}

static const HdType *parse_suffixes(HdCxx *x, const HdType *type, HdCxxDeclarator *declarator,
                                    bool allows_function)
{
    parser_enter(&x->p);
    cxx_parse_attributes(x, &declarator->attributes);
    if (cxx_at(x, TOKEN_LBRACKET))
        type = parse_array(x, type, declarator);
    else if (cxx_at(x, TOKEN_LPAREN) && allows_function)
        type = parse_function(x, type, declarator);
    parser_leave(&x->p);
    return type;
}

static const HdType *parse_pointers(HdCxx *x, const HdType *type, HdCxxDeclarator *declarator)
{
    while (cxx_at(x, TOKEN_STAR) || cxx_at(x, TOKEN_AMP) || cxx_at(x, TOKEN_AMP_AMP)) {
        const HdToken *token = parser_advance(&x->p);
        if (token->kind == TOKEN_STAR ? cxx_is_reference(type) : type->kind == TYPE_VOID)
            cxx_error(x, token->loc, "'%s' cannot be pointed or referred to", cxx_spell(x, type));
        type = token->kind == TOKEN_STAR
                   ? type_pointer_to(x->arena, type)
                   : cxx_reference_to(x, type,
                                      token->kind == TOKEN_AMP ? VARIANT_REFERENCE
                                                               : VARIANT_RVALUE_REFERENCE);
        type = cxx_qualified(x, type, parse_modifiers(x, &(uint32_t){0}, &declarator->attributes));
        if (!declarator_check_size(&x->p, type, token->loc))
            break;
    }
    return type;
}

static bool at_nested_declarator(const HdCxx *x, const HdCxxDeclarator *declarator)
{
    const HdToken *open = x->p.token;
    if (open->kind != TOKEN_LPAREN)
        return false;
    if (declarator->sketch)
        return open < declarator->sketch->name_start;
    HdTokenKind inner = open[1].kind;
    return inner == TOKEN_STAR || inner == TOKEN_AMP || inner == TOKEN_AMP_AMP;
}

static const HdType *derive(HdCxx *x, const HdType *type, HdCxxDeclarator *declarator)
{
    const HdSketch *sketch = declarator->sketch;
    type = parse_pointers(x, type, declarator);
    if (at_nested_declarator(x, declarator)) {
        const HdToken *open = x->p.token;
        cxx_go_to(x, token_after(open));
        type = parse_suffixes(x, type, declarator, true);
        const HdToken *end = x->p.token;
        cxx_go_to(x, open + 1);
        parser_enter(&x->p);
        type = derive(x, type, declarator);
        parser_leave(&x->p);
        cxx_expect(x, TOKEN_RPAREN);
        cxx_go_to(x, end);
        return type;
    }
    declarator->is_pack |= declarator->is_parameter && cxx_accept(x, TOKEN_ELLIPSIS);
    if (sketch && x->p.token == sketch->name_start) {
        declarator->name = sketch->name ? sketch->name_token : NULL;
        cxx_go_to(x, sketch->name_end);
    } else if (!declarator->is_abstract && cxx_at(x, TOKEN_IDENTIFIER)) {
        declarator->name = parser_advance(&x->p);
    }
    if (cxx_at(x, TOKEN_SCOPE) || (!sketch && declarator->name &&
                                   skip_term(x->source, declarator->name)->kind == TOKEN_SCOPE))
        cxx_refuse(x, x->p.token->loc, "pointers to members are");
    return parse_suffixes(x, type, declarator, !declarator->may_have_initializer);
}

void cxx_parse_declarator(HdCxx *x, const HdCxxSpecifiers *specifiers, HdCxxDeclarator *declarator)
{
    if (!specifiers->type)
        parser_expected(&x->p, "a type");
    declarator->attributes = specifiers->attributes;
    declarator->attributes.list.capacity = declarator->attributes.list.count;
    declarator->attributes.annotations.capacity = declarator->attributes.annotations.count;
    const HdType *type =
        derive(x, specifiers->type ? specifiers->type : type_basic(TYPE_ERROR), declarator);
    if (cxx_accept(x, TOKEN_ASM))
        cxx_go_to(x, token_after(x->p.token));
    cxx_parse_attributes(x, &declarator->attributes);
    if (specifiers->flags & SAYS_CONSTEXPR && type->kind != TYPE_FUNCTION)
        type = cxx_qualified(x, type, QUAL_CONST);
    declarator->type = attribute_apply(&x->p, &declarator->attributes.list, type);
}

HdCxxDeclarator cxx_parse_sketched(HdCxx *x, const HdSketch *sketch, HdFunction *function)
{
    HdCxxDeclarator declarator = {.sketch = sketch, .function = function};
    declarator.may_have_initializer = sketch->kind == SKETCH_VARIABLE;
    if (!sketch->declarator) {
        cxx_go_to(x, sketch->first);
        declarator.type = parse_function(x, cxx_auto_type(x), &declarator); /* a lambda's */
        return declarator;
    }
    cxx_go_to(x, sketch->first);
    HdCxxSpecifiers specifiers = cxx_parse_specifiers(x, sketch->declarator);
    if (sketch->name == x->source->conversion) {
        cxx_go_to(x, sketch->name_token + 1);
        specifiers.type = parse_pointers(x, cxx_parse_specifiers(x, NULL).type, &declarator);
    } else if (!specifiers.type && sketch->kind == SKETCH_FUNCTION) {
        specifiers.type = type_basic(TYPE_VOID);
    }
    cxx_go_to(x, sketch->declarator);
    parse_modifiers(x, &specifiers.flags, &specifiers.attributes);
    cxx_parse_declarator(x, &specifiers, &declarator);
    return declarator;
}

const HdType *cxx_parse_type(HdCxx *x)
{
    HdCxxSpecifiers specifiers = cxx_parse_specifiers(x, NULL);
    HdCxxDeclarator declarator = {.is_abstract = true};
    cxx_parse_declarator(x, &specifiers, &declarator);
    return declarator.type;
}

const HdType *cxx_parse_allocated_type(HdCxx *x, HdExpr **length)
{
    HdCxxDeclarator declarator = {0};
    const HdType *type = cxx_parse_specifiers(x, NULL).type;
    if (!type)
        parser_expected(&x->p, "a type");
    type = parse_pointers(x, type ? type : type_basic(TYPE_ERROR), &declarator);
    if (!cxx_accept(x, TOKEN_LBRACKET))
        return type;
    *length = cxx_convert(x, cxx_parse_expression(x), type_basic(TYPE_LONG), false);
    cxx_expect(x, TOKEN_RBRACKET);
    return parse_suffixes(x, type, &declarator, false);
}
