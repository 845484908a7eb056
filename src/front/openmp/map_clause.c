/* The syntax of `map`, `to`, `from` and `defaultmap`. */
#include "front/openmp/clause.h"

#include "heddle/abi.h"

#include <string.h>

enum { TO = __HEDDLE_TO, FROM = __HEDDLE_FROM, TOFROM = TO | FROM };

static const HdClauseWord map_types[] = {
    {"to", TO},   {"from", FROM}, {"tofrom", TOFROM},
    {"alloc", 0}, {"release", 0}, {"delete", __HEDDLE_DELETE},
};

static void check_map_type(HdClauseReader *r, const char *type, HdLoc loc)
{
    uint32_t leaves = r->clause.leaves;
    bool unmaps = !strcmp(type, "release") || !strcmp(type, "delete");
    if ((unmaps && leaves != OMP_EXIT_DATA) ||
        (leaves == OMP_ENTER_DATA && !strcmp(type, "from")) ||
        (leaves == OMP_EXIT_DATA && (!strcmp(type, "to") || !strcmp(type, "alloc"))))
        openmp_complain(r->p, r->directive, loc, "the map type '%s' is not allowed on '%s'", type,
                        r->directive->name);
}

/* `[type] name = begin : end [: step]`, whose name is in scope for the rest of the clause. */
static void parse_iterator(HdClauseReader *r)
{
    HdParser *p = r->p;
    const HdType *type = type_basic(TYPE_INT);
    if (parser_peek(p, 1)->kind != TOKEN_ASSIGN)
        type = parse_specifiers(p).type;
    const HdToken *name = parser_expect_identifier(p);
    if (!name || !parser_expect(p, TOKEN_ASSIGN))
        return;
    if (!type || !type_is_integer(type)) {
        parser_error(p, name->loc, "an iterator that is not an integer is not supported");
        type = type_basic(TYPE_INT);
    }
    HdOmpIterator iterator = {.begin = clause_parse_integer(r, TYPE_LONG)};
    parser_expect(p, TOKEN_COLON);
    iterator.end = clause_parse_integer(r, TYPE_LONG);
    if (parser_accept(p, TOKEN_COLON))
        iterator.step = clause_parse_integer(r, TYPE_LONG);
    int64_t step;
    if (iterator.step && constant_integer(iterator.step, &step) && !step)
        parser_error(p, iterator.step->loc, "the step of an iterator cannot be 0");
    iterator.variable = parser_declare_variable(p, name->name, type, name->loc);
    VEC_PUSH(p->arena, &r->clause.iterators, iterator);
}

/* Those that maps and updates share. */
static bool accept_modifier(HdClauseReader *r)
{
    HdParser *p = r->p;
    if (parser_accept_word(p, "present")) {
        r->clause.map_flags |= __HEDDLE_PRESENT;
    } else if (parser_accept_word(p, "mapper")) {
        parser_expect(p, TOKEN_LPAREN);
        const HdToken *name = parser_accept_word(p, "default") ? NULL : parser_expect_identifier(p);
        r->clause.mapper = name ? name->name->text : NULL;
        parser_expect(p, TOKEN_RPAREN);
    } else if (parser_accept_word(p, "iterator")) {
        parser_expect(p, TOKEN_LPAREN);
        do
            parse_iterator(r);
        while (parser_accept(p, TOKEN_COMMA));
        parser_expect(p, TOKEN_RPAREN);
    } else {
        return false;
    }
    return true;
}

void clause_parse_map(HdClauseReader *r)
{
    static const HdClauseWord modifiers[] = {
        {"always", __HEDDLE_ALWAYS},
        {"close", 0},
    };
    HdParser *p = r->p;
    const HdClauseWord *type = NULL;
    bool more = clause_has_modifiers(p);
    while (more) {
        HdLoc loc = p->token->loc;
        const HdClauseWord *word = ACCEPT_ONE_OF(p, modifiers);
        if (word) {
            r->clause.map_flags |= (uint32_t)word->value;
        } else if (!type && (type = ACCEPT_ONE_OF(p, map_types))) {
            check_map_type(r, type->word, loc);
        } else if (!accept_modifier(r)) {
            parser_expected(p, "a map type or modifier");
            return;
        }
        parser_accept(p, TOKEN_COMMA);
        more = !parser_accept(p, TOKEN_COLON);
    }
    r->clause.map_flags |= type ? (uint32_t)type->value : TOFROM;
    if (r->clause.leaves == OMP_ENTER_DATA)
        r->clause.map_flags &= ~(uint32_t)FROM;
    if (r->clause.leaves == OMP_EXIT_DATA)
        r->clause.map_flags &= ~(uint32_t)TO;
    clause_parse_items(r);
}

void clause_parse_motion(HdClauseReader *r)
{
    r->clause.map_flags = strcmp(r->clause.name, "to") ? FROM : TO;
    for (bool more = clause_has_modifiers(r->p); more; more = !parser_accept(r->p, TOKEN_COLON)) {
        if (!accept_modifier(r)) {
            parser_expected(r->p, "'present', 'mapper' or 'iterator'");
            return;
        }
        parser_accept(r->p, TOKEN_COMMA);
    }
    clause_parse_items(r);
}

void clause_parse_defaultmap(HdClauseReader *r)
{
    enum { ALL = CATEGORY_SCALAR | CATEGORY_POINTER | CATEGORY_AGGREGATE };
    static const HdClauseWord mapped[] = {
        {"to", TO}, {"from", FROM}, {"tofrom", TOFROM}, {"alloc", 0}, {"present", __HEDDLE_PRESENT},
    };
    static const HdClauseWord others[] = {
        {"default", DEFAULT_USUAL},
        {"none", DEFAULT_NONE},
        {"firstprivate", DEFAULT_FIRSTPRIVATE},
    };
    static const HdClauseWord categories[] = {
        {"scalar", CATEGORY_SCALAR},
        {"pointer", CATEGORY_POINTER},
        {"aggregate", CATEGORY_AGGREGATE},
        {"all", ALL},
    };
    const HdClauseWord *type = ACCEPT_ONE_OF(r->p, mapped);
    r->clause.map_flags = type ? (uint32_t)type->value : 0;
    r->clause.choice = type ? DEFAULT_MAPPED : EXPECT_ONE_OF(r->p, others, "an implicit behaviour");
    r->clause.categories = ALL;
    if (parser_accept(r->p, TOKEN_COLON))
        r->clause.categories = (uint32_t)EXPECT_ONE_OF(r->p, categories, "a category of variable");
}
