/* List items as C. */
#include "host/construct.h"

#include "front/constant.h"
#include "heddle/abi.h"

const char *host_spell_integer(HdHostConstruct *c, HdExpr *expr)
{
    int64_t value = 0;
    if (!expr || constant_integer(expr, &value))
        return arena_printf(c->arena, "%lldL", (long long)value);

    char *name = map_get_pointer(&c->temporaries, expr);
    if (!name) {
        name = arena_printf(c->arena, "__heddle_bound_%u_%u", c->id, c->temporary_count++);
        editor_line(c->editor, "const long %s = (%s);", name, editor_source(c->editor, expr->span));
        map_put_pointer(c->arena, &c->temporaries, expr, name);
    }
    return name;
}

static const char *spell_shaped(HdHostConstruct *c, const HdExpr *cast, const char *pointer)
{
    HdText lengths = {.arena = c->arena};
    VEC_FOR_EACH(length, &cast->args)
        text_printf(&lengths, "[%s]", host_spell_integer(c, *length));
    return arena_printf(c->arena, "((__typeof__(*%s) (*)%s)%s)", pointer, text_string(&lengths),
                        pointer);
}

const char *host_spell(HdHostConstruct *c, HdExpr *expr)
{
    if (expr->kind == EXPR_DECL)
        return c->mapper && expr->decl == c->mapper->variable ? "(*__heddle_element)"
                                                              : expr->decl->name;
    const char *left = host_spell(c, expr->left);
    switch (expr->kind) {
    case EXPR_MEMBER:
        return expr->field->name ? arena_printf(c->arena, "%s.%s", left, expr->field->name) : left;
    case EXPR_INDEX:
    case EXPR_SECTION:
        return arena_printf(c->arena, "%s[%s]", left, host_spell_integer(c, expr->right));
    case EXPR_DEREF: return arena_printf(c->arena, "(*%s)", left);
    case EXPR_ADDRESS: return arena_printf(c->arena, "(&%s)", left);
    case EXPR_BINARY:
        return arena_printf(c->arena, "(%s %c %s)", left, expr->op == OPERATOR_ADD ? '+' : '-',
                            host_spell_integer(c, expr->right));
    default:
        if (expr->is_implicit)
            return left;
        if (expr->args.count)
            return spell_shaped(c, expr, left);
        return arena_printf(c->arena, "((__typeof__(%s))%s)", editor_source(c->editor, expr->span),
                            left);
    }
}

const char *host_spell_array_length(HdHostConstruct *c, const char *array)
{
    return arena_printf(c->arena, "(sizeof %s[0] ? sizeof %s / sizeof %s[0] : 0)", array, array,
                        array);
}

const char *host_spell_section_length(HdHostConstruct *c, HdExpr *section)
{
    if (section->length)
        return host_spell_integer(c, section->length);
    const char *rest = arena_printf(c->arena, "(%s - %s)",
                                    host_spell_array_length(c, host_spell(c, section->left)),
                                    host_spell_integer(c, section->right));
    if (!openmp_stride(section))
        return rest;
    const char *stride = host_spell_integer(c, openmp_stride(section));
    return arena_printf(c->arena, "(%s > 0 ? (%s + %s - 1) / %s : 1)", stride, rest, stride,
                        stride);
}

const char *host_spell_size(HdHostConstruct *c, HdExpr *item, const char *name)
{
    const char *size = arena_printf(c->arena, "sizeof %s", host_spell(c, item)), *extent = size;
    bool may_have_gaps = false;
    for (HdExpr *part = item; part; part = openmp_subscripted_array(part)) {
        if (part->kind != EXPR_SECTION)
            continue;
        const char *length = host_spell_section_length(c, part);
        size = arena_printf(c->arena, "%s * %s", size, length);
        extent = arena_printf(c->arena, "%s + (%s - 1) * sizeof %s", extent, length,
                              host_spell(c, part));
        may_have_gaps |= part != item;
    }
    if (may_have_gaps)
        editor_line(c->editor, "if (%s && %s != %s) __heddle_refuse_gaps(&__heddle_site_%u, %s);",
                    size, size, extent, c->id, name);
    return size;
}

const char *host_spell_flags(HdHostConstruct *c, uint32_t flags)
{
#define FLAG(name) \
    { \
        name, #name \
    }
    static const struct {
        uint32_t bit;
        const char *name;
    } names[] = {
        FLAG(__HEDDLE_TO),     FLAG(__HEDDLE_FROM),    FLAG(__HEDDLE_ALWAYS),
        FLAG(__HEDDLE_DELETE), FLAG(__HEDDLE_PRESENT), FLAG(__HEDDLE_IMPLICIT),
        FLAG(__HEDDLE_UNREAD), FLAG(__HEDDLE_COUNTS),
    };
#undef FLAG
    HdText text = {.arena = c->arena};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (flags & names[i].bit)
            text_printf(&text, "%s%s", text.size ? " | " : "", names[i].name);
    return text.size ? text_string(&text) : "0";
}
