/* The syntax of reduction clauses, and of `declare reduction`. */
#include "front/openmp/clause.h"

#include <string.h>

/* Returns its text, or NULL after an error. */
static const char *parse_identifier(HdParser *p, HdOmpReducer *reducer)
{
    static const HdClauseWord built_in[] = {
        {"+", REDUCER_SUM},   {"-", REDUCER_SUM},          {"*", REDUCER_PRODUCT},
        {"&", REDUCER_AND},   {"|", REDUCER_OR},           {"^", REDUCER_XOR},
        {"min", REDUCER_MIN}, {"&&", REDUCER_LOGICAL_AND}, {"||", REDUCER_LOGICAL_OR},
        {"max", REDUCER_MAX},
    };
    const char *text = parser_token_text(p, p->token);
    *reducer = REDUCER_DECLARED;
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        if (!strcmp(built_in[i].word, text))
            *reducer = (HdOmpReducer)built_in[i].value;
    if (*reducer == REDUCER_DECLARED && !p->token->name) {
        parser_expected(p, "a reduction operator");
        return NULL;
    }
    parser_advance(p);
    return parser_expect(p, TOKEN_COLON) ? text : NULL;
}

/* ---- Clauses ---- */

static const HdOmpDeclaredReduction *find_declared(const HdParser *p, const char *name,
                                                   const HdType *type)
{
    for (uint32_t i = p->openmp->scoped.count; i-- > 0;) {
        const HdOmpScoped *scoped = &p->openmp->scoped.items[i];
        const HdOmpDeclaredReduction *declared = scoped->reduction;
        if (declared && !strcmp(declared->name, name) &&
            type_compatible_unqualified(declared->type, type) && openmp_is_visible(p, scoped))
            return declared;
    }
    return NULL;
}

void clause_parse_reduction(HdClauseReader *r)
{
    /* A device runs each task at once, so it adds to its thread's copy like any other code. */
    static const HdClauseWord modifiers[] = {{"default", false}, {"task", false}, {"inscan", true}};
    HdParser *p = r->p;
    if (parser_peek(p, 1)->kind == TOKEN_COMMA && clause_has_modifiers(p)) {
        r->clause.is_scanned = EXPECT_ONE_OF(p, modifiers, "'default', 'task' or 'inscan'");
        parser_advance(p);
    }
    if (r->clause.is_scanned && !(r->clause.leaves & (OMP_FOR | OMP_SIMD)))
        openmp_complain(p, r->directive, r->clause.loc, "'inscan' needs a 'for' or 'simd' loop");
    HdOmpReducer reducer;
    const char *name = parse_identifier(p, &reducer);
    if (!name)
        return;
    r->clause.choice = reducer;
    clause_parse_items(r);
    VEC_FOR_EACH(item, &r->clause.items)
        VEC_PUSH(p->arena, &r->clause.declared,
                 find_declared(p, name, type_innermost_element((*item)->type)));
}

/* ---- The directive ---- */

/* A name that the rest of the pragma does not spell needs no binding. */
static HdDecl *declare_special(HdParser *p, const char *name, const HdType *type)
{
    for (const HdToken *token = p->token;
         token->kind != TOKEN_PRAGMA_END && token->kind != TOKEN_END; token++)
        if (token->kind == TOKEN_IDENTIFIER && !strcmp(token->name->text, name))
            return parser_declare_variable(p, token->name, type, token->loc);
    return openmp_new_variable(p->arena, name, type, p->token->loc);
}

static void parse_initializer_clause(HdParser *p, HdOmpDeclaredReduction *declared)
{
    parser_expect(p, TOKEN_LPAREN);
    if (parser_peek(p, 1)->kind == TOKEN_ASSIGN && parser_accept_word(p, "omp_priv")) {
        parser_advance(p);
        parse_initializer(p, declared->copy);
    } else {
        declared->initializer = parse_expression(p);
    }
    parser_expect(p, TOKEN_RPAREN);
}

/* From the combiner to the end of the pragma. */
static void parse_for_type(HdParser *p, const char *name, const HdType *type)
{
    HdOmpDeclaredReduction *declared = ARENA_NEW(p->arena, HdOmpDeclaredReduction);
    uint32_t errors = p->diags->errors;
    *declared = (HdOmpDeclaredReduction){.name = name, .type = type};

    parser_push_scope(p);
    declared->in = declare_special(p, "omp_in", type);
    declared->out = declare_special(p, "omp_out", type);
    declared->combiner = parse_expression(p);
    parser_pop_scope(p);
    parser_expect(p, TOKEN_RPAREN);

    parser_push_scope(p);
    declared->copy = declare_special(p, "omp_priv", type);
    declared->original = declare_special(p, "omp_orig", type);
    if (parser_accept_word(p, "initializer"))
        parse_initializer_clause(p, declared);
    parser_pop_scope(p);

    declared->is_valid = errors == p->diags->errors && type_is_complete(type);
    VEC_PUSH(p->arena, &p->openmp->scoped, (HdOmpScoped){.scope = p->scope, .reduction = declared});
}

void openmp_parse_declare_reduction(HdParser *p, HdOmpDirective *directive)
{
    HdDiags held_back;
    HdDiags *diags = clause_hold_back_errors(p, directive, &held_back);
    parser_expect(p, TOKEN_LPAREN);
    const char *name = parse_identifier(p, &(HdOmpReducer){0});
    VEC(const HdType *) types = {0};
    do
        VEC_PUSH(p->arena, &types, parse_type_name(p));
    while (parser_accept(p, TOKEN_COMMA));
    parser_expect(p, TOKEN_COLON);

    const HdToken *combiner = p->token;
    for (uint32_t i = 0; i < types.count && name && !p->stuck_at; i++) {
        p->token = combiner;
        parse_for_type(p, name, types.items[i]);
    }
    parser_skip_pragma(p);
    p->diags = diags;
}
