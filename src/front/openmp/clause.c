/* The syntax of clauses, and the leaves that each applies to (OpenMP 5.2, section 17.2). */
#include "front/openmp/clause.h"

#include <string.h>

/* Reads what is between the parentheses. */
typedef void ArgumentParser(HdClauseReader *r);

/* ---- Expressions ---- */

static void parse_int(HdClauseReader *r)
{
    r->clause.expr = clause_parse_integer(r, TYPE_INT);
}

static void parse_positive(HdClauseReader *r, HdTypeKind kind)
{
    int64_t value;
    HdExpr *expr = r->clause.expr = clause_parse_integer(r, kind);
    if (expr && constant_integer(expr, &value) && value <= 0)
        openmp_complain(r->p, r->directive, expr->loc, "the '%s' clause needs a positive value",
                        r->clause.name);
}

static void parse_count(HdClauseReader *r)
{
    parse_positive(r, TYPE_INT);
}

static void parse_constant(HdClauseReader *r)
{
    int64_t value;
    parse_count(r);
    HdExpr *expr = r->clause.expr;
    if (expr && constant_integer(expr, &value))
        r->clause.choice = (int)value;
    else if (expr && expr->type->kind != TYPE_ERROR)
        openmp_complain(r->p, r->directive, expr->loc, "the '%s' clause needs a constant",
                        r->clause.name);
}

static void parse_condition(HdClauseReader *r)
{
    r->clause.expr = check_condition(r->p, parse_expression(r->p));
}

static uint32_t parse_if_modifier(HdParser *p)
{
    static const HdClauseWord first_words[] = {
        {"target", OMP_TARGET}, {"teams", OMP_TEAMS}, {"parallel", OMP_PARALLEL},
        {"simd", OMP_SIMD},     {"task", OMP_TASK},   {"taskloop", OMP_TASKLOOP},
    };
    static const HdClauseWord second_words[] = {
        {"data", OMP_TARGET_DATA},
        {"enter", OMP_ENTER_DATA},
        {"exit", OMP_EXIT_DATA},
        {"update", OMP_UPDATE},
    };
    int leaf = EXPECT_ONE_OF(p, first_words, "the name of a directive");
    if (leaf == OMP_TARGET && !parser_at(p, TOKEN_COLON)) {
        leaf = EXPECT_ONE_OF(p, second_words, "':'");
        parser_accept_word(p, "data");
    }
    parser_expect(p, TOKEN_COLON);
    return (uint32_t)leaf;
}

static void parse_if(HdClauseReader *r)
{
    if (clause_has_modifiers(r->p)) {
        HdLoc loc = r->p->token->loc;
        r->clause.leaves &= parse_if_modifier(r->p);
        if (!r->clause.leaves)
            openmp_complain(r->p, r->directive, loc,
                            "the modifier of the 'if' clause names no part of '%s'",
                            r->directive->name);
    } else {
        r->clause.leaves &= ~(uint32_t)OMP_TEAMS; /* as before OpenMP 5.2, in all compilers */
    }
    parse_condition(r);
}

static void parse_device(HdClauseReader *r)
{
    if (clause_has_modifiers(r->p)) {
        if (!parser_accept_word(r->p, "device_num")) {
            clause_refuse_word(r, "modifier");
            return;
        }
        parser_expect(r->p, TOKEN_COLON);
    }
    parse_int(r);
}

/* Of `lower : upper`, the upper bound serves. */
static void parse_num_teams(HdClauseReader *r)
{
    parse_count(r);
    if (parser_accept(r->p, TOKEN_COLON))
        parse_count(r);
}

static void parse_num_threads(HdClauseReader *r)
{
    if (clause_has_modifiers(r->p))
        clause_refuse_word(r, "modifier");
    else
        parse_count(r);
}

static void parse_schedule(HdClauseReader *r)
{
    static const HdClauseWord modifiers[] = {{"monotonic", 0}, {"nonmonotonic", 0}, {"simd", 0}};
    static const HdClauseWord kinds[] = {
        {"static", true}, {"dynamic", false}, {"guided", false},
        {"auto", false},  {"runtime", false},
    };
    if (clause_has_modifiers(r->p)) {
        do
            EXPECT_ONE_OF(r->p, modifiers, "a schedule modifier");
        while (parser_accept(r->p, TOKEN_COMMA));
        parser_expect(r->p, TOKEN_COLON);
    }
    if (r->clause.kind == CLAUSE_DIST_SCHEDULE && !parser_at_word(r->p, "static"))
        parser_expected(r->p, "'static'");
    r->clause.choice = EXPECT_ONE_OF(r->p, kinds, "a kind of schedule");
    if (parser_accept(r->p, TOKEN_COMMA))
        parse_positive(r, TYPE_LONG);
}

/* ---- Lists ---- */

static void parse_plain_items(HdClauseReader *r)
{
    if (clause_has_modifiers(r->p))
        clause_refuse_word(r, "modifier");
    else
        clause_parse_items(r);
}

static void parse_lastprivate(HdClauseReader *r)
{
    r->clause.choice = clause_has_modifiers(r->p) && parser_accept_word(r->p, "conditional");
    if (r->clause.choice)
        parser_expect(r->p, TOKEN_COLON);
    parse_plain_items(r);
}

/* A device runs each task at once, and the host compiler reads the rest. */
static void parse_depend(HdClauseReader *r)
{
    const HdToken *first = r->p->token;
    clause_skip_arguments(r);
    for (const HdToken *token = first; !r->p->stuck_at && token < r->p->token; token++)
        r->clause.choice |= token->name && !strcmp(token->name->text, "omp_all_memory");
}

static void parse_linear(HdClauseReader *r)
{
    HdParser *p = r->p;
    bool is_wrapped = parser_peek(p, 1)->kind == TOKEN_LPAREN && parser_accept_word(p, "val");
    if (is_wrapped)
        parser_advance(p);
    clause_parse_items(r);
    if (is_wrapped)
        parser_expect(p, TOKEN_RPAREN);
    if (!parser_accept(p, TOKEN_COLON))
        return;
    if (parser_peek(p, 1)->kind == TOKEN_LPAREN)
        parser_accept_word(p, "step");
    r->clause.expr = clause_parse_integer(r, TYPE_LONG);
}

/* ---- Keywords ---- */

static void parse_default(HdClauseReader *r)
{
    static const HdClauseWord words[] = {
        {"none", DEFAULT_NONE},
        {"shared", DEFAULT_SHARED},
        {"private", DEFAULT_PRIVATE},
        {"firstprivate", DEFAULT_FIRSTPRIVATE},
    };
    r->clause.choice = EXPECT_ONE_OF(r->p, words, "'shared', 'none', 'private' or 'firstprivate'");
}

static void parse_bind(HdClauseReader *r)
{
    static const HdClauseWord words[] = {
        {"teams", OMP_TEAMS}, {"parallel", OMP_PARALLEL}, {"thread", 0}};
    r->clause.choice = EXPECT_ONE_OF(r->p, words, "'teams', 'parallel' or 'thread'");
}

/* ---- The table ---- */

typedef struct {
    const char *name;
    HdOmpClauseKind kind;
    ArgumentParser *parse; /* NULL if it has no parentheses */
    uint32_t leaves;
    bool is_unique;
    int choice;
} Syntax;

enum {
    FORKS = OMP_TEAMS | OMP_PARALLEL,
    TASKS = OMP_TASK | OMP_TASKLOOP,
    WORKSHARES = OMP_FOR | OMP_SECTIONS | OMP_SINGLE | OMP_SCOPE,
    TARGET_TASKS = OMP_ANY_OFFLOAD & ~OMP_TARGET_DATA,
    COPIERS = OMP_TARGET | FORKS | TASKS | WORKSHARES | OMP_DISTRIBUTE,
    REDUCERS = FORKS | OMP_SECTIONS | OMP_SCOPE | (OMP_ANY_LOOP & ~OMP_DISTRIBUTE),
};

/* clang-format off */
static const Syntax syntaxes[] = {
    {"private",         CLAUSE_PRIVATE,         parse_plain_items,            COPIERS | OMP_ANY_LOOP, false, 0},
    {"firstprivate",    CLAUSE_FIRSTPRIVATE,    parse_plain_items,            COPIERS, false, 0},
    {"lastprivate",     CLAUSE_LASTPRIVATE,     parse_lastprivate,            OMP_ANY_LOOP | OMP_SECTIONS, false, 0},
    {"shared",          CLAUSE_SHARED,          parse_plain_items,            FORKS | TASKS, false, 0},
    {"linear",          CLAUSE_LINEAR,          parse_linear,                 OMP_FOR | OMP_SIMD, false, 0},
    {"reduction",       CLAUSE_REDUCTION,       clause_parse_reduction,       REDUCERS, false, 0},
    {"in_reduction",    CLAUSE_REDUCTION,       clause_parse_reduction,       TASKS, false, 0},
    {"in_reduction",    CLAUSE_TASK_REDUCTION,  clause_parse_reduction,       OMP_TARGET, false, 0},
    {"inclusive",       CLAUSE_SCAN,            parse_plain_items,            OMP_SCAN, true, true},
    {"exclusive",       CLAUSE_SCAN,            parse_plain_items,            OMP_SCAN, true, false},
    {"copyprivate",     CLAUSE_COPYPRIVATE,     parse_plain_items,            OMP_SINGLE, false, 0},
    {"allocate",        CLAUSE_ALLOCATE,        clause_parse_allocate,        COPIERS | OMP_ANY_LOOP | OMP_TASKGROUP, false, 0},
    {"uses_allocators", CLAUSE_HINT,            clause_parse_uses_allocators, OMP_TARGET, false, 0},
    {"default",         CLAUSE_DEFAULT,         parse_default,                FORKS | TASKS, true, 0},

    {"map",             CLAUSE_MAP,             clause_parse_map,             (OMP_ANY_OFFLOAD & ~OMP_UPDATE) | OMP_DECLARATION, false, 0},
    {"to",              CLAUSE_MAP,             clause_parse_motion,          OMP_UPDATE, false, 0},
    {"from",            CLAUSE_MAP,             clause_parse_motion,          OMP_UPDATE, false, 0},
    {"defaultmap",      CLAUSE_DEFAULTMAP,      clause_parse_defaultmap,      OMP_TARGET, false, 0},
    {"is_device_ptr",   CLAUSE_IS_DEVICE_PTR,   parse_plain_items,            OMP_TARGET, false, 0},
    {"has_device_addr", CLAUSE_HAS_DEVICE_ADDR, parse_plain_items,            OMP_TARGET, false, 0},
    {"use_device_ptr",  CLAUSE_USE_DEVICE_PTR,  parse_plain_items,            OMP_TARGET_DATA, false, 0},
    {"use_device_addr", CLAUSE_USE_DEVICE_PTR,  parse_plain_items,            OMP_TARGET_DATA, false, true},
    {"device",          CLAUSE_DEVICE,          parse_device,                 OMP_ANY_OFFLOAD, true, 0},
    {"depend",          CLAUSE_DEPEND,          parse_depend,                 TARGET_TASKS | OMP_TASK | OMP_TASKWAIT, false, 0},
    {"nowait",          CLAUSE_NOWAIT,          NULL,                         TARGET_TASKS | WORKSHARES | OMP_TASKWAIT, true, 0},
    {"if",              CLAUSE_IF,              parse_if,                     OMP_ANY_OFFLOAD | FORKS | TASKS | OMP_SIMD, false, 0},

    {"num_teams",       CLAUSE_NUM_TEAMS,       parse_num_teams,              OMP_TEAMS, true, 0},
    {"thread_limit",    CLAUSE_THREAD_LIMIT,    parse_count,                  OMP_TARGET | OMP_TEAMS, true, 0},
    {"num_threads",     CLAUSE_NUM_THREADS,     parse_num_threads,            OMP_PARALLEL, true, 0},
    {"filter",          CLAUSE_FILTER,          parse_int,                    OMP_MASKED, true, 0},
    {"collapse",        CLAUSE_COLLAPSE,        parse_constant,               OMP_ANY_LOOP, true, 0},
    {"schedule",        CLAUSE_SCHEDULE,        parse_schedule,               OMP_FOR, true, 0},
    {"dist_schedule",   CLAUSE_DIST_SCHEDULE,   parse_schedule,               OMP_DISTRIBUTE, true, 0},
    {"safelen",         CLAUSE_SAFELEN,         parse_constant,               OMP_SIMD, true, 0},
    {"bind",            CLAUSE_BIND,            parse_bind,                   OMP_LOOP, true, 0},
    {"ordered",         CLAUSE_ORDERED,         NULL,                         OMP_FOR, true, 0},
    {"threads",         CLAUSE_HINT,            NULL,                         OMP_ORDERED, false, 0},
    {"simd",            CLAUSE_SIMD,            NULL,                         OMP_ORDERED, true, 0},

    {"read",            CLAUSE_ATOMIC_FORM,     NULL,                         OMP_ATOMIC, true, ATOMIC_READ},
    {"write",           CLAUSE_ATOMIC_FORM,     NULL,                         OMP_ATOMIC, true, ATOMIC_WRITE},
    {"update",          CLAUSE_ATOMIC_FORM,     NULL,                         OMP_ATOMIC, true, ATOMIC_UPDATE},
    {"capture",         CLAUSE_CAPTURE,         NULL,                         OMP_ATOMIC, true, 0},
    {"compare",         CLAUSE_COMPARE,         NULL,                         OMP_ATOMIC, true, 0},
    {"relaxed",         CLAUSE_MEMORY_ORDER,    NULL,                         OMP_ATOMIC, true, false},
    {"acquire",         CLAUSE_MEMORY_ORDER,    NULL,                         OMP_ATOMIC, true, true},
    {"release",         CLAUSE_MEMORY_ORDER,    NULL,                         OMP_ATOMIC, true, true},
    {"acq_rel",         CLAUSE_MEMORY_ORDER,    NULL,                         OMP_ATOMIC, true, true},
    {"seq_cst",         CLAUSE_MEMORY_ORDER,    NULL,                         OMP_ATOMIC, true, true},
    {"fail",            CLAUSE_MEMORY_ORDER,    clause_skip_arguments,        OMP_ATOMIC, false, true},

    /* A device runs each task at once, and its in_reduction goes straight to the original. */
    {"weak",            CLAUSE_HINT,            NULL,                         OMP_ATOMIC, false, 0},
    {"hint",            CLAUSE_HINT,            clause_skip_arguments,        OMP_ATOMIC | OMP_CRITICAL, false, 0},
    {"simdlen",         CLAUSE_HINT,            parse_constant,               OMP_SIMD, false, 0},
    {"aligned",         CLAUSE_HINT,            clause_skip_arguments,        OMP_SIMD, false, 0},
    {"nontemporal",     CLAUSE_HINT,            clause_skip_arguments,        OMP_SIMD, false, 0},
    {"order",           CLAUSE_HINT,            clause_skip_arguments,        OMP_ANY_LOOP, false, 0},
    {"proc_bind",       CLAUSE_HINT,            clause_skip_arguments,        OMP_PARALLEL, false, 0},
    {"final",           CLAUSE_HINT,            parse_condition,              TASKS, false, 0},
    {"priority",        CLAUSE_HINT,            parse_int,                    TASKS, false, 0},
    {"untied",          CLAUSE_HINT,            NULL,                         TASKS, false, 0},
    {"mergeable",       CLAUSE_HINT,            NULL,                         TASKS, false, 0},
    {"affinity",        CLAUSE_HINT,            clause_skip_arguments,        OMP_TASK, false, 0},
    {"grainsize",       CLAUSE_HINT,            clause_skip_arguments,        OMP_TASKLOOP, false, 0},
    {"num_tasks",       CLAUSE_HINT,            clause_skip_arguments,        OMP_TASKLOOP, false, 0},
    {"nogroup",         CLAUSE_HINT,            NULL,                         OMP_TASKLOOP, false, 0},
    {"task_reduction",  CLAUSE_HINT,            clause_skip_arguments,        OMP_TASKGROUP, false, 0},
};
/* clang-format on */

/* Of several with that name, one that suits the leaves. */
static const Syntax *find_syntax(const char *name, uint32_t leaves)
{
    const Syntax *found = NULL;
    for (size_t i = 0; i < COUNT_OF(syntaxes); i++)
        if (!strcmp(syntaxes[i].name, name) && (!found || syntaxes[i].leaves & leaves))
            found = &syntaxes[i];
    return found;
}

static bool repeats(const HdOmpDirective *directive, const HdOmpClause *clause, bool is_unique)
{
    VEC_FOR_EACH(earlier, &directive->clauses) {
        if (earlier->kind == clause->kind &&
            (is_unique || earlier->categories & clause->categories ||
             (clause->kind == CLAUSE_IF && earlier->leaves & clause->leaves)))
            return true;
    }
    return false;
}

static void refuse_clause(HdParser *p, HdOmpDirective *directive, const HdToken *name,
                          bool is_known)
{
    openmp_complain(p, directive, name->loc, "the '%s' clause is not %s on '%s'%s",
                    name->name->text, is_known ? "allowed" : "supported", directive->name,
                    is_known || directive->leaves & OMP_ANY_OFFLOAD ? "" : " in device code");
    if (parser_at(p, TOKEN_LPAREN))
        parser_skip_balanced(p);
}

static void parse_clause(HdParser *p, HdOmpDirective *directive)
{
    const HdToken *first = parser_advance(p);
    const Syntax *syntax = find_syntax(first->name->text, directive->leaves);
    if (!syntax || !(syntax->leaves & directive->leaves)) {
        refuse_clause(p, directive, first, syntax != NULL);
        return;
    }

    HdClauseReader r = {
        p, directive, {.kind = syntax->kind, .name = syntax->name, .loc = first->loc}};
    r.clause.leaves = syntax->leaves & directive->leaves;
    r.clause.choice = syntax->choice;
    if (syntax->parse && parser_expect(p, TOKEN_LPAREN)) {
        parser_push_scope(p);
        syntax->parse(&r);
        parser_pop_scope(p);
        parser_expect(p, TOKEN_RPAREN);
    } else if (syntax->kind == CLAUSE_ORDERED && parser_at(p, TOKEN_LPAREN)) {
        parser_skip_balanced(p);
    }
    if (p->stuck_at)
        return;
    r.clause.span = parser_span_from(p, first);
    if (repeats(directive, &r.clause, syntax->is_unique))
        openmp_complain(p, directive, first->loc, "the '%s' clause conflicts with an earlier one",
                        syntax->name);
    VEC_PUSH(p->arena, &directive->clauses, r.clause);
}

void openmp_parse_clauses(HdParser *p, HdOmpDirective *directive)
{
    HdDiags held_back;
    HdDiags *diags = clause_hold_back_errors(p, directive, &held_back);
    while (!parser_at(p, TOKEN_PRAGMA_END) && !parser_at(p, TOKEN_END)) {
        const HdToken *first = p->token;
        if (first->name)
            parse_clause(p, directive);
        else
            parser_expected(p, "an OpenMP clause");
        if (held_back.errors)
            openmp_complain(p, directive, first->loc, "invalid '%s' clause on '%s'",
                            parser_token_text(p, first), directive->name);
        parser_accept(p, TOKEN_COMMA);
    }
    parser_skip_pragma(p);
    p->diags = diags;
}
