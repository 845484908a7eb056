/* Names under the Itanium C++ ABI, as nvcc gives them.
 *
 * A signature that holds an expression or a dependent name is mangled with the types that those
 * came to, which differs from nvcc; a kernel that the host launches has the host's name anyway. */
#include "front/constant.h"
#include "front/cuda/cxx.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_NAME = 1 << 22 };

typedef struct {
    HdCxx *x;
    HdText text;
    VEC(const char *) seen; /* what later mentions refer back to, each spelled in full */
    bool abbreviates, is_internal;
} HdMangler;

/* A name in a scope, with template arguments unless `arguments` is NULL. */
typedef struct {
    const HdNameScope *home;
    const char *name; /* mangled */
    const HdEntityList *arguments;
} HdPath;

static void put_type(HdMangler *m, const HdType *type);
static void put_path(HdMangler *m, HdPath path);

static HdMangler start(HdCxx *x, bool abbreviates)
{
    return (HdMangler){x, {.arena = x->arena}, .abbreviates = abbreviates};
}

static const char *source_name(HdCxx *x, const char *name)
{
    return arena_printf(x->arena, "%zu%s", strlen(name), name);
}

/* ---- Substitutions ---- */

static bool put_substitution(HdMangler *m, const char *key)
{
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    enum { BASE = sizeof digits - 1 };
    for (uint32_t i = 0; i < m->seen.count; i++) {
        if (strcmp(m->seen.items[i], key) != 0)
            continue;
        char reversed[8];
        int length = 0;
        for (uint32_t rest = i - 1; i && (rest || !length); rest /= BASE)
            reversed[length++] = digits[rest % BASE];
        text_putc(&m->text, 'S');
        while (length)
            text_putc(&m->text, reversed[--length]);
        text_putc(&m->text, '_');
        return true;
    }
    return false;
}

static const char *key_of_path(const HdMangler *m, HdPath path)
{
    HdMangler plain = start(m->x, false);
    if (m->abbreviates)
        put_path(&plain, path);
    return text_string(&plain.text);
}

static void remember(HdMangler *m, const char *key)
{
    if (m->abbreviates)
        VEC_PUSH(m->x->arena, &m->seen, key);
}

/* ---- Names ---- */

static const HdNameScope *named_scope(const HdNameScope *scope)
{
    while (scope->kind == SCOPE_TEMPLATE)
        scope = scope->parent;
    return scope;
}

static bool is_std(const HdNameScope *scope)
{
    return scope->kind == SCOPE_NAMESPACE && scope->parent && !scope->parent->parent &&
           scope->outline->name && strcmp(scope->outline->name->text, "std") == 0;
}

static bool is_nested(HdPath path)
{
    return named_scope(path.home)->parent && !is_std(named_scope(path.home));
}

static HdPath path_of_class(HdMangler *m, const HdClass *class)
{
    m->is_internal |= class->local_name != NULL;
    if (class->local_name)
        return (HdPath){m->x->global, source_name(m->x, class->local_name), NULL};
    return (HdPath){class->home, source_name(m->x, class->name->text),
                    class->instance ? &class->instance->arguments : NULL};
}

static void put_remembered_path(HdMangler *m, HdPath path, bool is_whole)
{
    const char *key = key_of_path(m, path);
    if (put_substitution(m, key))
        return;
    text_puts(&m->text, is_whole && is_nested(path) ? "N" : "");
    put_path(m, path);
    text_puts(&m->text, is_whole && is_nested(path) ? "E" : "");
    remember(m, key);
}

static void put_prefix(HdMangler *m, const HdNameScope *scope)
{
    scope = named_scope(scope);
    if (is_std(scope)) {
        text_puts(&m->text, "St");
    } else if (scope->kind == SCOPE_CLASS) {
        put_remembered_path(m, path_of_class(m, scope->class), false);
    } else if (scope->parent && scope->outline) {
        const HdName *name = scope->outline->name;
        m->is_internal |= !name;
        put_remembered_path(
            m, (HdPath){scope->parent, source_name(m->x, name ? name->text : "_GLOBAL__N_1"), NULL},
            false);
    }
}

static void put_placeholder(HdMangler *m, const HdEntity *placeholder)
{
    text_printf(&m->text, placeholder->index ? "T%u_" : "T_", placeholder->index - 1);
}

static void put_value(HdMangler *m, HdExpr *value)
{
    HdConstant constant = {0};
    constant_evaluate(value, &constant);
    text_putc(&m->text, 'L');
    if (constant.base && constant.base->kind == EXPR_DECL) {
        m->is_internal |= constant.base->decl->linkage != LINKAGE_EXTERNAL;
        text_puts(&m->text, constant.base->decl->symbol);
    } else if (constant.kind == CONSTANT_FLOAT) {
        uint64_t bits = 0;
        bool is_single = value->type->kind == TYPE_FLOAT;
        memcpy(&bits,
               is_single ? (void *)&(float){(float)constant.real}
                         : &(double){(double)constant.real},
               is_single ? sizeof(float) : sizeof(double));
        put_type(m, value->type);
        text_printf(&m->text, "%0*" PRIx64, is_single ? 8 : 16, bits);
    } else {
        bool is_negative = type_is_signed(value->type) && (int64_t)constant.integer < 0;
        put_type(m, value->type);
        text_printf(&m->text, "%s%" PRIu64, is_negative ? "n" : "",
                    is_negative ? -constant.integer : constant.integer);
    }
    text_putc(&m->text, 'E');
}

static void put_arguments(HdMangler *m, HdEntityList arguments, const char *opening)
{
    text_puts(&m->text, opening);
    VEC_FOR_EACH(it, &arguments) {
        const HdEntity *argument = *it;
        if (argument->kind == ENTITY_TYPE) {
            put_type(m, argument->type);
        } else if (argument->kind == ENTITY_PACK) {
            put_arguments(m, argument->items, "J");
        } else if (argument->kind == ENTITY_VALUE) {
            put_value(m, argument->value);
        } else if (argument->is_placeholder) {
            text_putc(&m->text, 'X');
            put_placeholder(m, argument);
            text_putc(&m->text, 'E');
        } else if (argument->kind == ENTITY_TEMPLATE) {
            put_remembered_path(
                m, (HdPath){argument->scope, source_name(m->x, argument->name->text), NULL}, true);
        }
    }
    text_putc(&m->text, 'E');
}

static void put_path(HdMangler *m, HdPath path)
{
    if (path.arguments) {
        put_remembered_path(m, (HdPath){path.home, path.name, NULL}, false);
        put_arguments(m, *path.arguments, "I");
        return;
    }
    put_prefix(m, path.home);
    text_puts(&m->text, path.name);
}

/* ---- Types ---- */

static void put_parameters(HdMangler *m, const HdType *function, const HdPrototype *prototype)
{
    for (uint32_t i = 0; i < function->params.count; i++) {
        bool is_expansion = prototype && prototype->parameters.items[i].is_expansion;
        text_puts(&m->text, is_expansion ? "Dp" : "");
        put_type(m, function->params.items[i]);
        if (is_expansion)
            remember(m, "an expansion");
    }
    text_puts(&m->text, function->is_variadic ? "z" : function->params.count ? "" : "v");
}

static void put_derived(HdMangler *m, const HdType *type)
{
    unsigned qualifiers = type->qualifiers;
    if (qualifiers) {
        text_printf(&m->text, "%s%s%s", qualifiers & QUAL_RESTRICT ? "r" : "",
                    qualifiers & QUAL_VOLATILE ? "V" : "", qualifiers & QUAL_CONST ? "K" : "");
        put_type(m, type_unqualified(m->x->arena, type));
        return;
    }
    if (type->kind == TYPE_ERROR) {
        put_placeholder(m, type->pattern);
        return;
    }
    if (type->kind == TYPE_POINTER)
        text_puts(&m->text, !type->variant ? "P" : type->variant == VARIANT_REFERENCE ? "R" : "O");
    else if (type->kind == TYPE_FUNCTION || type->kind == TYPE_COMPLEX)
        text_putc(&m->text, type->kind == TYPE_FUNCTION ? 'F' : 'C');
    else
        text_puts(&m->text, type->kind == TYPE_ARRAY ? "A" : "Dv");
    if (type->pattern)
        put_placeholder(m, type->pattern);
    else if (type->length > 0)
        text_printf(&m->text, "%" PRId64, type->length);
    text_puts(&m->text, type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR ? "_" : "");
    put_type(m, type->base);
    if (type->kind == TYPE_FUNCTION) {
        put_parameters(m, type, NULL);
        text_putc(&m->text, 'E');
    }
}

static void put_type(HdMangler *m, const HdType *type)
{
    static const char *const basics[] = {"Da", "v", "b", "c", "a", "h",     "s", "t", "i", "j", "l",
                                         "m",  "x", "y", "n", "o", "DF16_", "f", "d", "e", "g"};
    const HdEntity *pattern = type->kind == TYPE_ERROR ? type->pattern : NULL;
    bool is_plain = !type->qualifiers;
    if (m->text.size > LONGEST_NAME)
        cxx_give_up(m->x, m->x->p.token->loc, "the length of a name with its template arguments",
                    LONGEST_NAME);
    if (m->x->has_given_up)
        return;
    if (is_plain && type->tag && type->tag->cxx) {
        put_remembered_path(m, path_of_class(m, type->tag->cxx), true);
    } else if (is_plain && pattern && pattern->primary) {
        const HdEntity *primary = pattern->primary;
        put_remembered_path(
            m,
            (HdPath){primary->scope, source_name(m->x, primary->name->text), &pattern->arguments},
            true);
    } else if (is_plain && type->variant == VARIANT_CHARACTER) {
        text_puts(&m->text, type->kind == TYPE_INT ? "w" : type->kind == TYPE_UINT ? "Di" : "Ds");
    } else if (is_plain && (type->variant == VARIANT_NULLPTR ||
                            (type->kind <= TYPE_FLOAT128 && !(pattern && pattern->header)))) {
        text_puts(&m->text, type->variant == VARIANT_NULLPTR ? "Dn" : basics[type->kind]);
    } else {
        const char *key = m->abbreviates ? cxx_mangle_type(m->x, type) : "";
        if (!put_substitution(m, key)) {
            put_derived(m, type);
            remember(m, key);
        }
    }
}

const char *cxx_mangle_type(HdCxx *x, const HdType *type)
{
    HdMangler plain = start(x, false);
    put_type(&plain, type);
    return text_string(&plain.text);
}

/* ---- Functions and variables ---- */

static bool is_expressible(const HdType *type);

static bool is_expressible_pattern(const HdEntity *pattern)
{
    if (!pattern || pattern->is_placeholder || pattern->kind == ENTITY_VALUE ||
        pattern->kind == ENTITY_TEMPLATE)
        return true;
    if (pattern->kind == ENTITY_TYPE)
        return is_expressible(pattern->type);
    VEC_FOR_EACH(argument, &pattern->arguments)
        if (!is_expressible_pattern(*argument))
            return false;
    return pattern->primary && !pattern->primary->is_placeholder;
}

static bool is_expressible(const HdType *type)
{
    VEC_FOR_EACH(parameter, &type->params)
        if (!is_expressible(*parameter))
            return false;
    return is_expressible_pattern(type->pattern) && (!type->base || is_expressible(type->base));
}

static const char *function_name(HdCxx *x, const HdFunction *function)
{
    static const char operators[] =
        " +pl -mi *ml /dv %rm &an |or ^eo =aS +=pL -=mI *=mL /=dV %=rM &=aN |=oR ^=eO <<ls >>rs"
        " <<=lS >>=rS ==eq !=ne <lt >gt <=le >=ge !nt &&aa ||oo ++pp --mm ,cm ->pt ()cl []ix ~co ";
    const HdName *name = function->sketch->name;
    if (name == x->source->constructor)
        return "C1";
    if (name == x->source->destructor)
        return "D1";
    if (name == x->source->conversion)
        return arena_printf(x->arena, "cv%s", cxx_mangle_type(x, function->type->base));
    const char *symbol = function->sketch->name_token->kind == TOKEN_IDENTIFIER ||
                                 !text_starts_with(name->text, "operator")
                             ? NULL
                             : name->text + strlen("operator");
    for (const char *at = operators; symbol && (at = strchr(at, ' ')) && *++at;)
        if (strcspn(at, " ") == strlen(symbol) + 2 && text_starts_with(at, symbol))
            return arena_strndup(x->arena, at + strlen(symbol), 2);
    return source_name(x, name->text);
}

static bool is_static(const HdNameScope *home, const HdSketch *sketch)
{
    return sketch->flags & SAYS_STATIC && home->kind == SCOPE_NAMESPACE;
}

HdMangled cxx_mangle_function(HdCxx *x, const HdFunction *function)
{
    const HdSketch *sketch = function->sketch;
    const HdNameScope *home = function->owner;
    if (sketch->flags & SAYS_EXTERN_C && home->kind == SCOPE_NAMESPACE && !function->primary)
        return (HdMangled){sketch->name->text, is_static(home, sketch)};
    while (sketch->flags & SAYS_FRIEND && !function->primary && home->kind != SCOPE_NAMESPACE)
        home = home->parent;
    HdMangler m = start(x, true);
    HdPath path = {home, function_name(x, function),
                   function->primary ? &function->arguments : NULL};
    const HdPrototype *prototype = &function->prototype;
    text_printf(&m.text, "_Z%s%s%s%s", is_nested(path) ? "N" : "",
                prototype->qualifiers & QUAL_VOLATILE ? "V" : "",
                prototype->qualifiers & QUAL_CONST ? "K" : "",
                !prototype->reference                       ? ""
                : prototype->reference == VARIANT_REFERENCE ? "R"
                                                            : "O");
    put_path(&m, path);
    text_puts(&m.text, is_nested(path) ? "E" : "");

    const HdFunction *written =
        function->primary && is_expressible(function->primary->type) ? function->primary : function;
    if (function->primary && sketch->name != x->source->constructor &&
        sketch->name != x->source->conversion)
        put_type(&m, written->type->base);
    put_parameters(&m, written->type, &written->prototype);
    return (HdMangled){text_string(&m.text), m.is_internal || is_static(home, sketch)};
}

HdMangled cxx_mangle_variable(HdCxx *x, const HdNameScope *home, const HdSketch *sketch,
                              const HdEntityList *arguments)
{
    if ((!home->parent && !arguments) || sketch->flags & SAYS_EXTERN_C)
        return (HdMangled){sketch->name->text, is_static(home, sketch)};
    HdMangler m = start(x, true);
    HdPath path = {home, source_name(x, sketch->name->text), arguments};
    text_puts(&m.text, is_nested(path) ? "_ZN" : "_Z");
    put_path(&m, path);
    text_puts(&m.text, is_nested(path) ? "E" : "");
    return (HdMangled){text_string(&m.text), m.is_internal || is_static(home, sketch)};
}

const char *cxx_symbol(HdCxx *x, HdMangled mangled)
{
    return mangled.is_internal ? arena_printf(x->arena, "%s.%s", mangled.name, x->options->unit_id)
                               : mangled.name;
}
