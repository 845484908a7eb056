/* References, patterns, the identity of types and template arguments, and their spelling. */
#include "front/constant.h"
#include "front/cuda/cxx.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_SPELLING = 2000 };

/* ---- Making ---- */

const HdType *cxx_reference_to(HdCxx *x, const HdType *type, HdTypeVariant kind)
{
    HdType *reference = type_derive(x->arena, TYPE_POINTER, cxx_referent(type));
    reference->variant = type->variant == VARIANT_REFERENCE ? VARIANT_REFERENCE : kind;
    return reference;
}

const HdType *cxx_qualified(HdCxx *x, const HdType *type, unsigned qualifiers)
{
    return type_qualified(x->arena, type,
                          cxx_is_reference(type) ? qualifiers & QUAL_RESTRICT : qualifiers);
}

unsigned cxx_qualifiers(const HdType *type)
{
    return type_innermost_element(type)->qualifiers & (QUAL_CONST | QUAL_VOLATILE);
}

const HdType *cxx_decayed(HdCxx *x, const HdType *type)
{
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION)
        return type_pointer_to(x->arena, type->kind == TYPE_ARRAY ? type->base : type);
    return type_unqualified(x->arena, type);
}

const HdType *cxx_pattern_type(HdCxx *x, const HdEntity *pattern)
{
    HdType *type = type_copy(x->arena, type_basic(TYPE_ERROR));
    type->pattern = pattern;
    return type;
}

const HdType *cxx_nullptr_type(HdCxx *x)
{
    HdType *type = type_derive(x->arena, TYPE_POINTER, type_basic(TYPE_VOID));
    type->variant = VARIANT_NULLPTR;
    type->typedef_name = "std::nullptr_t";
    return type;
}

const HdType *cxx_character_type(HdCxx *x, HdTypeKind kind)
{
    HdType *type = type_copy(x->arena, type_basic(kind));
    type->variant = VARIANT_CHARACTER;
    return type;
}

const HdType *cxx_bytes_type(HdCxx *x, uint64_t size, uint64_t align)
{
    HdType *type = ARENA_NEW(x->arena, HdType);
    type->kind = TYPE_STRUCT;
    type->tag = ARENA_NEW(x->arena, HdTag);
    *type->tag = (HdTag){.is_complete = true, .size = size, .align = align};
    return type;
}

/* ---- Patterns ---- */

bool cxx_is_dependent(const HdType *type)
{
    for (; type; type = type->base) {
        VEC_FOR_EACH(parameter, &type->params)
            if (cxx_is_dependent(*parameter))
                return true;
        if (type->kind == TYPE_ERROR || type->pattern)
            return true;
    }
    return false;
}

bool cxx_has_auto(const HdType *type)
{
    while (type->base)
        type = type->base;
    return type->pattern && type->pattern->is_placeholder && !type->pattern->header;
}

const HdType *cxx_list_element(const HdType *type)
{
    const HdEntity *instance = cxx_class(type) ? cxx_class(type)->instance : type->pattern;
    const HdEntity *primary = instance && !type->base ? instance->primary : NULL;
    bool is_list = primary && primary->name && instance->arguments.count == 1 &&
                   strcmp(primary->name->text, "initializer_list") == 0 &&
                   primary->sketches.items[0]->first->in_system_header;
    return is_list ? instance->arguments.items[0]->type : NULL;
}

bool cxx_entity_is_dependent(const HdEntity *entity)
{
    if (entity->kind == ENTITY_PACK)
        VEC_FOR_EACH(item, &entity->items)
            if (cxx_entity_is_dependent(*item))
                return true;
    return entity->kind == ENTITY_UNKNOWN || entity->is_placeholder ||
           (entity->kind == ENTITY_TYPE && cxx_is_dependent(entity->type)) ||
           (entity->kind == ENTITY_VARIABLE && cxx_is_dependent(entity->variable->type));
}

/* ---- Identity ---- */

static bool same_pattern(const HdEntity *a, const HdEntity *b)
{
    if (a == b || !a || !b)
        return a == b;
    if (a->is_placeholder || b->is_placeholder)
        return a->is_placeholder == b->is_placeholder && a->header == b->header &&
               a->index == b->index;
    return a->primary && b->primary && cxx_same_argument(a->primary, b->primary) &&
           cxx_same_arguments(a->arguments, b->arguments);
}

bool cxx_same_parameters(const HdType *a, const HdType *b)
{
    if (a->params.count != b->params.count || a->is_variadic != b->is_variadic)
        return false;
    for (uint32_t i = 0; i < a->params.count; i++)
        if (!cxx_same_unqualified(a->params.items[i], b->params.items[i]))
            return false;
    return true;
}

bool cxx_same_unqualified(const HdType *a, const HdType *b)
{
    if (a->kind != b->kind || a->variant != b->variant || a->tag != b->tag ||
        !same_pattern(a->pattern, b->pattern))
        return false;
    if (a->kind == TYPE_ARRAY || a->kind == TYPE_VECTOR)
        return a->length == b->length && cxx_same_unqualified(a->base, b->base);
    return !a->base || (cxx_same_type(a->base, b->base) && cxx_same_parameters(a, b));
}

bool cxx_same_type(const HdType *a, const HdType *b)
{
    return cxx_qualifiers(a) == cxx_qualifiers(b) && cxx_same_unqualified(a, b);
}

static bool same_value(HdExpr *a, HdExpr *b)
{
    HdConstant x, y;
    if (!constant_evaluate(a, &x) || !constant_evaluate(b, &y) || x.kind != y.kind)
        return false;
    return x.integer == y.integer && x.real == y.real &&
           (x.base == y.base || (x.base && y.base && x.base->decl == y.base->decl));
}

bool cxx_same_argument(const HdEntity *a, const HdEntity *b)
{
    if (a->kind != b->kind)
        return false;
    switch (a->kind) {
    case ENTITY_TYPE: return cxx_same_type(a->type, b->type);
    case ENTITY_VALUE: return same_value(a->value, b->value);
    case ENTITY_PACK: return cxx_same_arguments(a->items, b->items);
    case ENTITY_TEMPLATE:
        return a->is_placeholder ? same_pattern(a, b)
                                 : a->sketches.items == b->sketches.items && a->scope == b->scope;
    default: return same_pattern(a, b);
    }
}

bool cxx_same_arguments(HdEntityList a, HdEntityList b)
{
    for (uint32_t i = 0; a.count == b.count && i < a.count; i++)
        if (!cxx_same_argument(a.items[i], b.items[i]) ||
            (a.items[i]->kind == ENTITY_VALUE &&
             !cxx_same_unqualified(a.items[i]->value->type, b.items[i]->value->type)))
            return false;
    return a.count == b.count;
}

/* Equal for arguments that are the same. */
static uint64_t hash_arguments(HdEntityList arguments)
{
    uint64_t hash = 0;
    VEC_FOR_EACH(it, &arguments) {
        const HdEntity *argument = *it;
        HdConstant value;
        if (argument->kind == ENTITY_PACK)
            hash += hash_arguments(argument->items);
        else if (argument->kind == ENTITY_VALUE && constant_evaluate(argument->value, &value))
            hash += value.integer;
        for (const HdType *type = argument->kind == ENTITY_TYPE ? argument->type : NULL; type;
             type = type->base)
            hash = 31 * hash + type->kind + (uintptr_t)type->tag +
                   (type->kind == TYPE_ARRAY ? (uint64_t)type->length : 0);
        hash = (hash + 1) * 0x9E3779B97F4A7C15;
    }
    return hash;
}

HdInstances *cxx_instances_like(HdCxx *x, const void *primary, HdEntityList arguments)
{
    const uint64_t key[] = {(uintptr_t)primary, hash_arguments(arguments)};
    void **slot = map_slot(x->arena, &x->instances, key, sizeof key);
    *slot = *slot ? *slot : ARENA_NEW(x->arena, HdInstances);
    return *slot;
}

HdEntityList cxx_flatten(HdCxx *x, HdEntityList arguments)
{
    HdEntityList flat = {0};
    VEC_FOR_EACH(argument, &arguments) {
        if ((*argument)->kind != ENTITY_PACK)
            VEC_PUSH(x->arena, &flat, *argument);
        else
            VEC_FOR_EACH(item, &(*argument)->items)
                VEC_PUSH(x->arena, &flat, *item);
    }
    return flat;
}

/* ---- Spelling ---- */

const char *cxx_spell(HdCxx *x, const HdType *type)
{
    static const char c_name[] = "_Bool";
    HdText text = {.arena = x->arena};
    const char *rest = type_spelling(x->arena, type);
    for (const char *found; (found = strstr(rest, c_name)); rest = found + strlen(c_name))
        text_printf(&text, "%.*sbool", (int)(found - rest), rest);
    text_puts(&text, rest);
    return text_string(&text);
}

/* Instances are one type whatever names their arguments were written with. */
static const HdType *without_aliases(HdCxx *x, const HdType *type)
{
    HdType *copy = type_copy(x->arena, type);
    copy->typedef_qualifiers = 0;
    if (type->variant != VARIANT_NULLPTR)
        copy->typedef_name = type->tag && type->tag->cxx ? type->tag->name : NULL;
    copy->base = type->base ? without_aliases(x, type->base) : NULL;
    return copy;
}

static void put_argument(HdCxx *x, HdText *text, const HdEntity *argument)
{
    HdConstant value;
    if (argument->kind == ENTITY_TYPE)
        text_puts(text, cxx_spell(x, without_aliases(x, argument->type)));
    else if (argument->kind == ENTITY_TEMPLATE && argument->name)
        text_puts(text, cxx_spell_name(x, argument->scope, argument->name, NULL));
    else if (argument->kind != ENTITY_VALUE || !constant_evaluate(argument->value, &value))
        text_puts(text, "?");
    else if (value.base && value.base->kind == EXPR_DECL)
        text_printf(text, "&%s", value.base->decl->name);
    else if (value.kind == CONSTANT_FLOAT)
        text_printf(text, "%Lg", value.real);
    else if (argument->value->type->kind == TYPE_BOOL)
        text_puts(text, value.integer ? "true" : "false");
    else
        text_printf(text, type_is_signed(argument->value->type) ? "%" PRId64 : "%" PRIu64,
                    value.integer);
}

const char *cxx_spell_name(HdCxx *x, const HdNameScope *home, const HdName *name,
                           const HdEntityList *arguments)
{
    HdText text = {.arena = x->arena};
    while (home->kind == SCOPE_TEMPLATE ||
           (home->kind == SCOPE_NAMESPACE && home->parent && home->outline->is_inline))
        home = home->parent;
    if (home->kind == SCOPE_CLASS)
        text_printf(&text, "%s::", home->class->type->tag->name);
    else if (home->kind == SCOPE_NAMESPACE && home->parent)
        text_printf(&text, "%s::", cxx_spell_name(x, home->parent, home->outline->name, NULL));
    text_puts(&text, name ? name->text : "<unnamed>");
    if (!arguments)
        return text_string(&text);

    HdEntityList flat = cxx_flatten(x, *arguments);
    text_putc(&text, '<');
    for (uint32_t i = 0; i < flat.count && text.size < LONGEST_SPELLING; i++) {
        text_puts(&text, i ? ", " : "");
        put_argument(x, &text, flat.items[i]);
    }
    return arena_printf(x->arena, "%.*s>", LONGEST_SPELLING, text_string(&text));
}
