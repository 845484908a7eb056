#include "host/cuda/syntax.h"

#include <string.h>

bool syntax_is_word(const HdToken *token, const char *word)
{
    return token->name && !strcmp(token->name->text, word);
}

bool syntax_is_cuda_keyword(const HdToken *token)
{
    return token->kind >= TOKEN_GLOBAL && token->kind <= TOKEN_LAUNCH_BOUNDS;
}

/* ---- Brackets ---- */

const HdToken *syntax_after_attribute(const HdToken *token)
{
    switch (token->kind) {
    case TOKEN_LBRACKET: return token[1].kind == TOKEN_LBRACKET ? token_after(token) : token;
    case TOKEN_ATTRIBUTE:
    case TOKEN_ALIGNAS:
    case TOKEN_MAXNREG:
    case TOKEN_LAUNCH_BOUNDS:
        return token[1].kind == TOKEN_LPAREN ? token_after(token + 1) : token + 1;
    case TOKEN_DEVICE:
    case TOKEN_HOST:
        if (token[1].kind == TOKEN_LPAREN && token[2].kind == TOKEN_STRING)
            return token_after(token + 1);
        return token + 1;
    default: return token + syntax_is_cuda_keyword(token);
    }
}

const HdToken *syntax_opener(const HdToken *closer)
{
    const HdToken *token = closer - 1;
    while (token + token->reach != closer)
        token--;
    return token;
}

const HdToken *syntax_find(const HdToken *first, const HdToken *end, HdTokenKind kind)
{
    for (const HdToken *t = first; t < end; t = token_after(t))
        if (t->kind == kind)
            return t;
    return NULL;
}

/* ---- Parameters ---- */

/* The token after this one, and after its template arguments if it has any before `end`. */
static const HdToken *after_name(const HdCudaSource *source, const HdToken *token,
                                 const HdToken *end)
{
    const HdToken *after =
        token->name && token[1].kind == TOKEN_LT ? skip_angles(source, token + 1) : NULL;
    return after && after <= end ? after : token_after(token);
}

static bool opens_declarator(const HdToken *paren)
{
    HdTokenKind kind = paren[1].kind;
    if (kind == TOKEN_IDENTIFIER)
        return paren[2].kind == TOKEN_SCOPE && paren[3].kind == TOKEN_STAR;
    return kind == TOKEN_STAR || kind == TOKEN_AMP || kind == TOKEN_AMP_AMP;
}

/* In a template's parameters, `class` is the whole type unless a qualified name follows. */
static bool introduces_type_parameter(const HdCudaSource *source, const HdToken *token,
                                      const HdToken *end)
{
    return (token->kind == TOKEN_CLASS || token->kind == TOKEN_TYPENAME) &&
           token[1].kind != TOKEN_SCOPE && token[1].kind != TOKEN_DECLTYPE &&
           (token + 1 == end || after_name(source, token + 1, end)->kind != TOKEN_SCOPE);
}

/* The name is the first plain identifier after the type. */
static void find_name(const HdCudaSource *source, HdParameter *p, bool has_type,
                      bool is_of_template)
{
    const HdToken *t = p->first, *end = p->end;
    while (t < end) {
        const HdToken *next = syntax_after_attribute(t);
        if (next != t) {
            t = next;
            continue;
        }
        next = after_name(source, t, end);
        if (t->kind == TOKEN_IDENTIFIER && next->kind != TOKEN_SCOPE) {
            if ((p->is_named = has_type))
                break;
            has_type = true;
        } else if (t->kind == TOKEN_DECLTYPE || t->kind == TOKEN_TYPEOF) {
            next = token_after(next);
            has_type = next->kind != TOKEN_SCOPE;
        } else if (t->kind == TOKEN_LPAREN && opens_declarator(t)) {
            end = t + t->reach;
            next = t + 1;
        } else if (t->kind == TOKEN_LBRACE) { /* of a struct that is defined here */
            has_type = true;
        } else if (t->reach) {
            break;
        } else {
            p->is_pack |= t->kind == TOKEN_ELLIPSIS;
            has_type |= (t->kind >= TOKEN_VOID && t->kind <= TOKEN_INT128) ||
                        (t->kind >= TOKEN_WCHAR && t->kind <= TOKEN_CHAR32) ||
                        t->kind == TOKEN_AUTO ||
                        (is_of_template && introduces_type_parameter(source, t, end));
        }
        t = next;
    }
    p->name = t < end ? t : end;
}

static HdParameters split(const HdCudaSource *source, const HdToken *first, const HdToken *end)
{
    HdParameters list = {0};
    for (const HdToken *t = first; t < end; t++) {
        HdParameter p = {.first = t};
        for (; t < end && t->kind != TOKEN_COMMA; t = after_name(source, t, end))
            if (t->kind == TOKEN_ASSIGN && !p.end)
                p.end = t;
        p.after = t;
        p.end = p.end ? p.end : t;
        VEC_PUSH(source->arena, &list, p);
    }
    return list;
}

HdParameters syntax_parameters(const HdCudaSource *source, const HdToken *open)
{
    if (!open || (open[1].kind == TOKEN_VOID && open->reach == 2))
        return (HdParameters){0};
    bool is_of_template = open->kind == TOKEN_LT;
    const HdToken *after = is_of_template ? skip_angles(source, open) : token_after(open);
    HdParameters list = split(source, open + 1, after ? after - 1 : open);
    VEC_FOR_EACH(p, &list)
        find_name(source, p, false, is_of_template);
    return list;
}

HdParameters syntax_variables(const HdCudaSource *source, const HdToken *first, const HdToken *end)
{
    HdParameters list = split(source, first, end);
    VEC_FOR_EACH(p, &list)
        find_name(source, p, p != list.items, false);
    return list;
}
