/* The pieces that clauses are made of. */
#include "front/openmp/clause.h"

const HdClauseWord *clause_accept_one_of(HdParser *p, const HdClauseWord *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (parser_accept_word(p, words[i].word))
            return &words[i];
    return NULL;
}

int clause_expect_one_of(HdParser *p, const HdClauseWord *words, size_t count, const char *what)
{
    const HdClauseWord *word = clause_accept_one_of(p, words, count);
    if (!word)
        parser_expected(p, what);
    return word ? word->value : 0;
}

bool clause_has_modifiers(const HdParser *p)
{
    int depth = 0;
    for (uint32_t ahead = 0; depth >= 0; ahead++) {
        HdTokenKind kind = parser_peek(p, ahead)->kind;
        if (kind == TOKEN_END || kind == TOKEN_PRAGMA_END || (kind == TOKEN_QUESTION && !depth))
            return false;
        if (kind == TOKEN_COLON && !depth)
            return true;
        depth += kind == TOKEN_LPAREN || kind == TOKEN_LBRACKET;
        depth -= kind == TOKEN_RPAREN || kind == TOKEN_RBRACKET;
    }
    return false;
}

void clause_skip_arguments(HdClauseReader *r)
{
    while (!parser_at(r->p, TOKEN_RPAREN) && !parser_at(r->p, TOKEN_PRAGMA_END) &&
           !parser_at(r->p, TOKEN_END))
        parser_skip_balanced(r->p);
}

void clause_refuse_word(HdClauseReader *r, const char *role)
{
    openmp_complain(r->p, r->directive, r->p->token->loc,
                    "the %s '%s' of the '%s' clause is not supported on devices", role,
                    parser_token_text(r->p, r->p->token), r->clause.name);
    clause_skip_arguments(r);
}

HdExpr *clause_parse_integer(HdClauseReader *r, HdTypeKind kind)
{
    HdExpr *expr = check_value(r->p, parse_assignment(r->p));
    if (expr->type->kind == TYPE_ERROR)
        return expr;
    if (type_is_integer(expr->type))
        return check_convert(r->p, expr, type_basic(kind));
    openmp_complain(r->p, r->directive, expr->loc, "the '%s' clause needs an integer",
                    r->clause.name);
    return NULL;
}

void clause_parse_items(HdClauseReader *r)
{
    HdParser *p = r->p;
    do {
        p->allow_sections = true;
        HdExpr *item = parse_conditional(p);
        p->allow_sections = false;
        if (item->type->kind != TYPE_ERROR)
            VEC_PUSH(p->arena, &r->clause.items, item);
    } while (parser_accept(p, TOKEN_COMMA));
}

HdDiags *clause_hold_back_errors(HdParser *p, const HdOmpDirective *directive, HdDiags *held_back)
{
    HdDiags *diags = p->diags;
    *held_back = (HdDiags){.log = {.arena = p->arena}};
    if (!openmp_is_ours(directive))
        p->diags = held_back;
    return diags;
}
