/* Attributes in either syntax, `alignas`, launch bounds, and the values of annotations. */
#include "front/constant.h"
#include "front/cuda/cxx.h"

#include <string.h>

enum { DEFAULT_ALIGNMENT = 16, MAX_THREADS = 1024 };

/* ---- Annotations ---- */

static HdAnnotationValue annotation_value(HdCxx *x, HdExpr *expr)
{
    HdAnnotationValue value = {.kind = ANNOTATION_LIST};
    if (expr->kind == EXPR_BRACES) {
        VEC_FOR_EACH(item, &expr->args)
            VEC_PUSH(x->arena, &value.items, annotation_value(x, *item));
        return value;
    }
    HdConstant constant;
    expr = cxx_constant(x, expr, NULL);
    if (check_failed(expr) || !constant_evaluate(expr, &constant))
        return value;
    const HdExpr *base = constant.base;
    if (base && base->kind == EXPR_STRING && type_size(base->type->base) == 1 &&
        constant.integer < base->string.size) {
        value.kind = ANNOTATION_STRING;
        value.string = (HdBytes){base->string.data + constant.integer,
                                 base->string.size - constant.integer - 1};
    } else if (expr->type->kind == TYPE_POINTER) {
        cxx_error(x, expr->loc, "an annotation's argument must be a number, a string or a list");
    } else {
        value.kind = constant.kind == CONSTANT_FLOAT ? ANNOTATION_REAL
                     : expr->type->kind == TYPE_BOOL ? ANNOTATION_BOOL
                     : type_is_signed(expr->type)    ? ANNOTATION_SIGNED
                                                     : ANNOTATION_UNSIGNED;
        value.integer = constant.integer;
        value.real = (double)constant.real;
    }
    return value;
}

static void parse_annotation(HdCxx *x, HdCxxAttributes *attributes, HdLoc loc)
{
    HdExprList args = cxx_at(x, TOKEN_LPAREN) ? cxx_parse_list(x) : (HdExprList){0};
    HdAnnotation annotation = {.arguments.kind = ANNOTATION_LIST};
    for (uint32_t i = 0; i < args.count; i++) {
        HdAnnotationValue value = annotation_value(x, args.items[i]);
        if (i > 0)
            VEC_PUSH(x->arena, &annotation.arguments.items, value);
        else if (value.kind == ANNOTATION_STRING)
            annotation.name = arena_strndup(x->arena, value.string.data, value.string.size);
    }
    if (annotation.name)
        VEC_PUSH(x->arena, &attributes->annotations, annotation);
    else
        cxx_error(x, loc, "an annotation must start with a string");
}

/* ---- Others ---- */

static void raise_alignment(HdCxx *x, HdCxxAttributes *attributes, HdExpr *value)
{
    uint32_t align = attribute_check_alignment(&x->p, cxx_constant(x, value, NULL));
    attributes->align = align > attributes->align ? align : attributes->align;
}

static HdExpr *parse_alignment(HdCxx *x)
{
    HdLoc loc = x->p.token->loc;
    if (!cxx_at_type(x))
        return cxx_parse_conditional(x);
    const HdType *type = cxx_referent(cxx_parse_type(x));
    return cxx_integer(x, type_basic(TYPE_ULONG),
                       cxx_require_complete(x, type, loc) ? type_align(type) : 1, loc);
}

static void parse_alignas(HdCxx *x, HdCxxAttributes *attributes)
{
    cxx_expect(x, TOKEN_LPAREN);
    HdExpansion e = cxx_start_element(x);
    HdExpr *value = parse_alignment(x);
    if (!cxx_expands(x, &e, cxx_accept(x, TOKEN_ELLIPSIS)))
        raise_alignment(x, attributes, value);
    while (cxx_next_element(x, &e))
        raise_alignment(x, attributes, parse_alignment(x));
    cxx_expect(x, TOKEN_RPAREN);
}

static void parse_launch_bounds(HdCxx *x, HdCxxAttributes *attributes, HdLoc loc)
{
    HdExprList args = cxx_parse_list(x);
    if (args.count < 1 || args.count > 3)
        cxx_error(x, loc, "'__launch_bounds__' takes one to three arguments");
    for (uint32_t i = 0; i < args.count && i < COUNT_OF(attributes->launch_bounds); i++) {
        HdExpr *value = cxx_constant(x, args.items[i], type_basic(TYPE_LONG));
        if (!check_failed(value) && value->integer > (i == 0 ? MAX_THREADS : INT32_MAX))
            cxx_error(x, args.items[i]->loc, "this launch bound is out of range");
        attributes->launch_bounds[i] = check_failed(value) ? 0 : (uint32_t)value->integer;
    }
}

static void parse_register_limit(HdCxx *x, HdCxxAttributes *attributes, HdLoc loc)
{
    HdExprList args = cxx_parse_list(x);
    if (args.count != 1) {
        cxx_error(x, loc, "'__maxnreg__' takes one argument");
        return;
    }
    HdExpr *value = cxx_constant(x, args.items[0], type_basic(TYPE_LONG));
    if (check_failed(value))
        return;
    if (value->integer == 0 || value->integer > INT32_MAX)
        cxx_error(x, args.items[0]->loc, "'__maxnreg__' needs a positive number of registers");
    attributes->max_registers = (uint32_t)value->integer;
}

static bool is_word(const HdToken *token, const char *word)
{
    const char *text = token->name->text;
    size_t length = strlen(word);
    return strcmp(text, word) == 0 ||
           (strncmp(text, "__", 2) == 0 && strncmp(text + 2, word, length) == 0 &&
            strcmp(text + 2 + length, "__") == 0);
}

/* Whether a pack is expanded directly in its arguments, or after them. */
static bool expands_pack(const HdToken *name)
{
    const HdToken *end = name[1].kind == TOKEN_LPAREN ? token_after(name + 1) : name + 1;
    for (const HdToken *token = name + 2; token < end; token = token_after(token))
        if (token->kind == TOKEN_ELLIPSIS &&
            (token[1].kind == TOKEN_COMMA || token[1].kind == TOKEN_RPAREN))
            return true;
    return end->kind == TOKEN_ELLIPSIS;
}

static void parse_one(HdCxx *x, HdCxxAttributes *attributes)
{
    if (x->p.token[1].kind == TOKEN_SCOPE)
        cxx_go_to(x, x->p.token + 2);
    const HdToken *name = x->p.token;
    if (!name->name) {
        parser_expected(&x->p, "an attribute");
    } else if (is_word(name, "annotate")) {
        parser_advance(&x->p);
        parse_annotation(x, attributes, name->loc);
    } else if (expands_pack(name)) {
        cxx_stop(x, name->loc, "the attribute '%s' does not take a pack", name->name->text);
    } else if (is_word(name, "aligned")) {
        parser_advance(&x->p);
        HdExprList args = cxx_at(x, TOKEN_LPAREN) ? cxx_parse_list(x) : (HdExprList){0};
        raise_alignment(x, attributes,
                        args.count
                            ? args.items[0]
                            : cxx_integer(x, type_basic(TYPE_INT), DEFAULT_ALIGNMENT, name->loc));
    } else {
        VEC_PUSH(x->arena, &attributes->list, parse_attribute(&x->p));
    }
    if (x->c.packs.count && !x->c.indices.count && name->name && cxx_at(x, TOKEN_ELLIPSIS))
        cxx_stop(x, name->loc, "the attribute '%s' cannot be repeated for a pack",
                 name->name->text);
}

/* `open` is the inner of its two brackets. */
static void parse_group(HdCxx *x, HdCxxAttributes *attributes, const HdToken *open)
{
    uint32_t packs = x->c.packs.count;
    cxx_go_to(x, open + 1);
    if (cxx_accept(x, TOKEN_USING))
        cxx_go_to(x, x->p.token + 2);
    while (x->p.token < open + open->reach)
        if (!cxx_accept(x, TOKEN_COMMA))
            parse_one(x, attributes);
    if (x->c.packs.count > packs && !x->c.indices.count && !x->c.is_in_parameter)
        cxx_stop(x, open->loc, "a parameter pack is used in this attribute without '...'");
}

void cxx_parse_attributes(HdCxx *x, HdCxxAttributes *attributes)
{
    const HdToken *end = skip_attributes(x->p.token);
    bool was_in_angles = x->c.is_in_angles;
    x->c.is_in_angles = false;
    while (x->p.token < end && !x->c.is_pattern) {
        const HdToken *first = parser_advance(&x->p);
        const HdToken *after = token_after(first->kind == TOKEN_LBRACKET ? first : first + 1);
        if (first->kind == TOKEN_ALIGNAS)
            parse_alignas(x, attributes);
        else if (first->kind != TOKEN_LAUNCH_BOUNDS && first->kind != TOKEN_MAXNREG)
            parse_group(x, attributes, first + 1 + (first->kind == TOKEN_ATTRIBUTE));
        else if (expands_pack(first))
            cxx_stop(x, first->loc, "the attribute '%s' does not take a pack", first->name->text);
        else if (x->options->arch != ARCH_HOST && first->kind == TOKEN_MAXNREG)
            parse_register_limit(x, attributes, first->loc);
        else if (x->options->arch != ARCH_HOST)
            parse_launch_bounds(x, attributes, first->loc);
        cxx_go_to(x, after);
    }
    x->c.is_in_angles = was_in_angles;
    cxx_go_to(x, end);
}
