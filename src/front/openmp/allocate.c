/* The `allocate` clause and directive, and `uses_allocators`.
 *
 * A device puts each variable in the memory that suits its use, so of an allocator only the
 * alignment matters. */
#include "front/openmp/clause.h"

/* An enumerator in gcc's header, and a constant object in clang's. */
static bool is_predefined(const HdToken *token)
{
    const HdDecl *decl = token->kind == TOKEN_IDENTIFIER ? parser_lookup(token->name) : NULL;
    return decl && text_starts_with(decl->name, "omp_") &&
           (decl->kind == DECL_ENUMERATOR || decl->in_system_header);
}

static void parse_allocator(HdClauseReader *r)
{
    if (is_predefined(r->p->token))
        parser_advance(r->p);
    else
        r->clause.expr = clause_parse_integer(r, TYPE_ULONG);
}

/* `allocator(...)` or `align(...)`. */
static bool accept_modifier(HdClauseReader *r)
{
    HdParser *p = r->p;
    bool aligns = parser_at_word(p, "align");
    if (parser_peek(p, 1)->kind != TOKEN_LPAREN || !(aligns || parser_at_word(p, "allocator")))
        return false;
    parser_advance(p);
    parser_advance(p);
    if (aligns)
        r->clause.choice = (int)attribute_check_alignment(p, parse_conditional(p));
    else
        parse_allocator(r);
    parser_expect(p, TOKEN_RPAREN);
    parser_accept(p, TOKEN_COMMA);
    return true;
}

void clause_parse_allocate(HdClauseReader *r)
{
    if (clause_has_modifiers(r->p)) {
        if (accept_modifier(r))
            accept_modifier(r);
        else
            parse_allocator(r);
        parser_expect(r->p, TOKEN_COLON);
    }
    clause_parse_items(r);
}

void openmp_parse_allocate(HdParser *p, HdOmpDirective *directive)
{
    HdClauseReader r = {p, directive, {.kind = CLAUSE_ALLOCATE, .name = "allocate"}};
    r.clause.loc = directive->loc;
    parser_expect(p, TOKEN_LPAREN);
    clause_parse_items(&r);
    parser_expect(p, TOKEN_RPAREN);
    while (accept_modifier(&r))
        continue;
    if (!parser_at(p, TOKEN_PRAGMA_END))
        parser_expected(p, "'allocator' or 'align'");
    parser_skip_pragma(p);

    VEC_FOR_EACH(item, &r.clause.items) {
        HdDecl *variable = (*item)->kind == EXPR_DECL ? (*item)->decl : NULL;
        if (!variable || variable->kind != DECL_VARIABLE || variable->is_parameter) {
            parser_error(p, (*item)->loc, "'allocate' needs a variable that is no parameter");
            return;
        }
        if (variable->align < (uint32_t)r.clause.choice)
            variable->align = (uint32_t)r.clause.choice;
        variable->allocator = r.clause.expr;
    }
    VEC_PUSH(p->arena, &directive->clauses, r.clause);
}

/* ---- uses_allocators ---- */

static void parse_traits(HdClauseReader *r, HdOmpClause *use)
{
    HdParser *p = r->p;
    parser_expect(p, TOKEN_LPAREN);
    HdExpr *traits = parse_assignment(p);
    parser_expect(p, TOKEN_RPAREN);
    if (traits->type->kind == TYPE_ARRAY && traits->type->length >= 0 &&
        traits->type->length <= INT32_MAX) {
        use->choice = (int)traits->type->length;
        use->expr = check_value(p, traits);
    } else if (traits->type->kind != TYPE_ERROR) {
        parser_error(p, traits->loc, "an allocator's traits must be an array of constant length");
    }
}

/* The clause itself is only a hint. It adds another for each allocator that must be made. */
void clause_parse_uses_allocators(HdClauseReader *r)
{
    HdParser *p = r->p;
    HdOmpClause common = {.kind = CLAUSE_USES_ALLOCATOR, .name = r->clause.name};
    common.loc = r->clause.loc;
    common.leaves = OMP_TARGET;
    for (bool more = clause_has_modifiers(p); more; more = !parser_accept(p, TOKEN_COLON)) {
        if (parser_accept_word(p, "traits")) {
            parse_traits(r, &common);
        } else if (parser_accept_word(p, "memspace")) {
            parser_skip_balanced(p);
        } else {
            parser_expected(p, "'traits' or 'memspace'");
            return;
        }
        parser_accept(p, TOKEN_COMMA);
    }
    do {
        if (is_predefined(p->token)) {
            parser_advance(p);
            continue;
        }
        HdOmpClause use = common;
        const HdToken *name = parser_expect_identifier(p);
        HdDecl *variable = name ? parser_lookup(name->name) : NULL;
        if (variable && variable->kind == DECL_VARIABLE && type_is_integer(variable->type))
            VEC_PUSH(p->arena, &use.items, check_decl_reference(p, name, variable));
        else if (name)
            parser_error(p, name->loc, "'%s' is not an allocator", name->name->text);
        if (parser_at(p, TOKEN_LPAREN))
            parse_traits(r, &use);
        VEC_PUSH(p->arena, &r->directive->clauses, use);
    } while (parser_accept(p, TOKEN_COMMA));
}
