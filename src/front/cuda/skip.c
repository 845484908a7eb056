/* Passing over parts of C++ without knowing what their names mean. */
#include "front/cuda/sketch.h"

#include <string.h>

const HdToken *skip_attributes(const HdToken *token)
{
    for (;;) {
        if (token->kind == TOKEN_LBRACKET && token[1].kind == TOKEN_LBRACKET)
            token = token_after(token);
        else if (token->kind == TOKEN_ATTRIBUTE || token->kind == TOKEN_ALIGNAS ||
                 token->kind == TOKEN_MAXNREG || token->kind == TOKEN_LAUNCH_BOUNDS)
            token = token_after(token + 1);
        else
            return token;
    }
}

static bool may_take_arguments(const HdToken *token)
{
    return token->kind == TOKEN_IDENTIFIER || token->kind == TOKEN_TEMPLATE ||
           (token->kind >= TOKEN_STATIC_CAST && token->kind <= TOKEN_DYNAMIC_CAST);
}

static const HdToken *match_angles(const HdCudaSource *source, const HdToken *open, bool is_wary)
{
    uint32_t depth = 1;
    for (const HdToken *token = open + 1; !token_ends_group(token); token = token_after(token)) {
        if (token->kind == TOKEN_SEMICOLON ||
            (token->kind == TOKEN_LBRACE && token[-1].kind == TOKEN_RPAREN))
            break;
        if (token->kind == TOKEN_GT && --depth == 0)
            return token + 1;
        depth += token->kind == TOKEN_LT && may_take_arguments(token - 1) &&
                 !guess_is_number(source, token - 1) &&
                 (!is_wary || token[-1].kind != TOKEN_IDENTIFIER ||
                  map_get_pointer(&source->templates, token[-1].name));
    }
    return NULL;
}

/* A name before `<` is first taken for a template, and failing that only if one is so named. */
const HdToken *skip_angles(const HdCudaSource *source, const HdToken *open)
{
    const HdToken *end = match_angles(source, open, false);
    return end ? end : match_angles(source, open, true);
}

const HdToken *skip_term(const HdCudaSource *source, const HdToken *token)
{
    const HdToken *end =
        may_take_arguments(token) && token[1].kind == TOKEN_LT && !guess_is_number(source, token)
            ? skip_angles(source, token + 1)
            : NULL;
    /* In `a < b, c = d > e` a value follows. */
    bool is_comparison = end && token->kind == TOKEN_IDENTIFIER &&
                         !map_get_pointer(&source->templates, token->name) &&
                         (end->kind == TOKEN_NUMBER || end->kind == TOKEN_IDENTIFIER);
    return end && !is_comparison ? end : token_after(token);
}

const HdToken *skip_expression(const HdCudaSource *source, const HdToken *token,
                               const HdToken *limit)
{
    while (token != limit && !token_ends_group(token) && token->kind != TOKEN_COMMA &&
           token->kind != TOKEN_SEMICOLON) {
        const HdToken *next = skip_term(source, token);
        token = limit && next > limit ? token_after(token) : next;
    }
    return token;
}

static bool is_requires(const HdToken *token)
{
    return token->kind == TOKEN_IDENTIFIER && strcmp(token->name->text, "requires") == 0;
}

const HdToken *skip_constraints(const HdCudaSource *source, const HdToken *token)
{
    for (bool has_more = is_requires(token); has_more;) {
        token++;
        if (is_requires(token))
            token = token[1].kind == TOKEN_LPAREN ? token_after(token + 1) : token + 1;
        if (token->kind != TOKEN_SCOPE && !token_ends_group(token))
            token = skip_term(source, token);
        has_more = token->kind == TOKEN_SCOPE || token->kind == TOKEN_AMP_AMP ||
                   token->kind == TOKEN_PIPE_PIPE;
    }
    return token;
}

static const HdToken *skip_past(const HdToken *token, HdTokenKind kind)
{
    while (token->kind != kind && !token_ends_group(token))
        token = token_after(token);
    return token + (token->kind == kind);
}

const HdToken *skip_statement(const HdToken *token)
{
    /* What must follow the statement that is being passed: an `if` may have an `else`. */
    for (uint32_t open_ifs = 0;;) {
        token = skip_attributes(token);
        HdTokenKind kind = token->kind;
        if (kind == TOKEN_PRAGMA_UNROLL) {
            token = skip_past(token, TOKEN_PRAGMA_END);
        } else if (kind == TOKEN_IF || kind == TOKEN_FOR || kind == TOKEN_WHILE ||
                   kind == TOKEN_SWITCH) {
            open_ifs += kind == TOKEN_IF;
            token = token_after(token + 1 + (token[1].kind == TOKEN_CONSTEXPR));
        } else {
            token = kind == TOKEN_DO ? token + 1 : token;
            token = token->kind == TOKEN_LBRACE ? token_after(token)
                                                : skip_past(token, TOKEN_SEMICOLON);
            token = kind == TOKEN_DO ? skip_past(token, TOKEN_SEMICOLON) : token;
            if (!open_ifs || token->kind != TOKEN_ELSE)
                return token;
            open_ifs--;
            token++;
        }
    }
}

const HdToken *skip_operator_name(HdCudaSource *source, const HdToken *keyword, HdName **name)
{
    const HdToken *first = keyword + 1, *end = token_after(first);
    bool is_symbol = first->kind >= TOKEN_LPAREN && first->kind <= TOKEN_SHR_ASSIGN;
    if (!is_symbol && first->kind != TOKEN_NEW && first->kind != TOKEN_DELETE &&
        first->kind != TOKEN_STRING) {
        *name = source->conversion;
        return first;
    }
    if (first->kind == TOKEN_END)
        return first;
    if (token_joins(first, TOKEN_GT, TOKEN_GT) || token_joins(first, TOKEN_GT, TOKEN_GE) ||
        token_joins(first, TOKEN_LE, TOKEN_GT) || token_joins(first, TOKEN_ARROW, TOKEN_STAR) ||
        (!is_symbol && (end->kind == TOKEN_LBRACKET || end->kind == TOKEN_IDENTIFIER)))
        end = token_after(end);

    HdText text = {.arena = source->arena};
    text_puts(&text, "operator");
    for (const HdToken *token = first; token < end; token++) {
        const char *quoted = token_kind_description(token->kind);
        text_puts(&text, token->name ? " " : "");
        text_append(&text, quoted + 1, strlen(quoted) - 2);
    }
    *name = names_intern(&source->names, text.data, text.size);
    return end;
}
