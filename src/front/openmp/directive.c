/* Directives: their names, their statements, and the order in which they are analysed. */
#include "front/openmp/internal.h"

typedef enum {
    FORM_DECLARATIVE,
    FORM_STANDALONE,
    FORM_BLOCK,
} Form;

typedef void PragmaParser(HdParser *p, HdOmpDirective *directive);

typedef struct {
    const char *name;
    uint32_t leaves;
    Form form;
    PragmaParser *parse; /* NULL skips the rest of the pragma */
} Syntax;

static PragmaParser parse_critical, parse_flush, refuse_directive, refuse_metadirective;

/* clang-format off */
#define BLOCK(name, leaves) {name, leaves, FORM_BLOCK, openmp_parse_clauses}
#define STANDALONE(name, leaves) {name, leaves, FORM_STANDALONE, openmp_parse_clauses}
#define AND_SIMD(name, leaves) BLOCK(name, leaves), BLOCK(name " simd", (leaves) | OMP_SIMD)
#define PARALLEL_FORMS(prefix, leaves) \
    BLOCK(prefix "parallel", (leaves) | OMP_PARALLEL), \
    BLOCK(prefix "parallel loop", (leaves) | OMP_PARALLEL | OMP_LOOP), \
    AND_SIMD(prefix "parallel for", (leaves) | OMP_PARALLEL | OMP_FOR), \
    BLOCK(prefix "simd", (leaves) | OMP_SIMD)
#define DISTRIBUTE_FORMS(prefix, leaves) \
    BLOCK(prefix "loop", (leaves) | OMP_LOOP), \
    AND_SIMD(prefix "distribute", (leaves) | OMP_DISTRIBUTE), \
    AND_SIMD(prefix "distribute parallel for", (leaves) | OMP_DISTRIBUTE | OMP_PARALLEL | OMP_FOR)
#define MASKED_FORMS(name, leaves) \
    BLOCK(name, (leaves) | OMP_MASKED), \
    AND_SIMD(name " taskloop", (leaves) | OMP_MASKED | OMP_TASKLOOP)

static const Syntax syntaxes[] = {
    BLOCK("target", OMP_TARGET),
    BLOCK("target teams", OMP_TARGET | OMP_TEAMS),
    BLOCK("teams", OMP_TEAMS),
    PARALLEL_FORMS("", 0),
    PARALLEL_FORMS("target ", OMP_TARGET),
    DISTRIBUTE_FORMS("", 0),
    DISTRIBUTE_FORMS("teams ", OMP_TEAMS),
    DISTRIBUTE_FORMS("target teams ", OMP_TARGET | OMP_TEAMS),
    MASKED_FORMS("master", 0),
    MASKED_FORMS("masked", 0),
    MASKED_FORMS("parallel master", OMP_PARALLEL),
    MASKED_FORMS("parallel masked", OMP_PARALLEL),
    AND_SIMD("for", OMP_FOR),
    AND_SIMD("taskloop", OMP_TASKLOOP),
    BLOCK("target data", OMP_TARGET_DATA),
    STANDALONE("target enter data", OMP_ENTER_DATA),
    STANDALONE("target exit data", OMP_EXIT_DATA),
    STANDALONE("target update", OMP_UPDATE),
    BLOCK("sections", OMP_SECTIONS),
    BLOCK("parallel sections", OMP_PARALLEL | OMP_SECTIONS),
    BLOCK("section", OMP_SECTION),
    BLOCK("single", OMP_SINGLE),
    BLOCK("scope", OMP_SCOPE),
    BLOCK("atomic", OMP_ATOMIC),
    BLOCK("ordered", OMP_ORDERED),
    BLOCK("task", OMP_TASK),
    BLOCK("taskgroup", OMP_TASKGROUP),
    STANDALONE("barrier", OMP_BARRIER),
    STANDALONE("taskwait", OMP_TASKWAIT),
    STANDALONE("scan", OMP_SCAN),
    {"critical",             OMP_CRITICAL,       FORM_BLOCK,       parse_critical},
    {"flush",                OMP_FLUSH,          FORM_STANDALONE,  parse_flush},
    {"taskyield",            OMP_HINT,           FORM_STANDALONE,  NULL},
    {"nothing",              OMP_HINT,           FORM_DECLARATIVE, NULL},
    {"assume",               OMP_HINT,           FORM_BLOCK,       NULL},
    {"unroll",               OMP_HINT,           FORM_BLOCK,       NULL},
    {"tile",                 OMP_HINT,           FORM_BLOCK,       NULL},
    {"declare simd",         OMP_HINT,           FORM_DECLARATIVE, NULL},
    {"declare reduction",    OMP_HINT,           FORM_DECLARATIVE, openmp_parse_declare_reduction},
    {"declare target",       OMP_DECLARATION,    FORM_DECLARATIVE, openmp_parse_declare_target},
    {"begin declare target", OMP_DECLARATION,    FORM_DECLARATIVE, openmp_parse_begin_declare_target},
    {"end declare target",   OMP_DECLARATION,    FORM_DECLARATIVE, openmp_parse_end_declare_target},
    {"requires",             OMP_REQUIRES,       FORM_DECLARATIVE, openmp_parse_requires},
    {"threadprivate",        OMP_HOST_ONLY,      FORM_DECLARATIVE, openmp_parse_threadprivate},
    {"declare variant",      OMP_HINT,           FORM_DECLARATIVE, openmp_parse_declare_variant},
    {"begin declare variant", OMP_HINT,          FORM_DECLARATIVE, openmp_parse_begin_declare_variant},
    {"end declare variant",  OMP_HINT,           FORM_DECLARATIVE, openmp_parse_end_declare_variant},
    {"declare mapper",       OMP_DECLARATION,    FORM_DECLARATIVE, openmp_parse_declare_mapper},
    {"assumes",              OMP_DECLARATION,    FORM_DECLARATIVE, NULL},
    {"begin assumes",        OMP_DECLARATION,    FORM_DECLARATIVE, NULL},
    {"end assumes",          OMP_DECLARATION,    FORM_DECLARATIVE, NULL},
    {"allocate",             OMP_ALLOCATE,       FORM_DECLARATIVE, openmp_parse_allocate},
    {"dispatch",             OMP_DECLARATION,    FORM_DECLARATIVE, refuse_directive},
    {"interop",              OMP_DECLARATION,    FORM_DECLARATIVE, refuse_directive},
    {"metadirective",        OMP_HINT,           FORM_DECLARATIVE, refuse_metadirective},
    {"begin metadirective",  OMP_HINT,           FORM_DECLARATIVE, refuse_metadirective},
    {"end metadirective",    OMP_HINT,           FORM_DECLARATIVE, refuse_metadirective},
    /* An ordered loop runs on one thread, and cancellation is off. */
    {"ordered depend",       OMP_HINT,           FORM_STANDALONE,  NULL},
    {"ordered doacross",     OMP_HINT,           FORM_STANDALONE,  NULL},
    {"cancel",               OMP_HINT,           FORM_STANDALONE,  NULL},
    {"cancellation point",   OMP_HINT,           FORM_STANDALONE,  NULL},
};
/* clang-format on */

bool openmp_is_ours(const HdOmpDirective *directive)
{
    return directive->is_in_target ||
           directive->leaves & (OMP_ANY_OFFLOAD | OMP_DECLARATION | OMP_REQUIRES);
}

void openmp_complain(HdParser *p, HdOmpDirective *directive, HdLoc loc, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *message = arena_vprintf(p->arena, format, args);
    va_end(args);

    if (openmp_is_ours(directive))
        parser_error(p, loc, "%s", message);
    if (!directive->problem) {
        directive->problem = message;
        directive->problem_loc = loc;
    }
}

/* ---- Pragmas ---- */

/* How many tokens spell the name, or 0. Since OpenMP 6.0, underscores may join its words. */
static uint32_t match_name(const HdToken *first, const char *name)
{
    for (uint32_t count = 0;; name++) {
        const HdName *word = first[count++].name;
        if (!word)
            return 0;
        for (const char *c = word->text; *c; c++, name++)
            if (*name != (*c == '_' ? ' ' : *c))
                return 0;
        if (*name != ' ')
            return *name ? 0 : count;
    }
}

/* A directive that is not in the table gets no statement, which suits the host compiler either way.
 */
static Syntax parse_name(HdParser *p)
{
    const char *word = p->token->name ? p->token->name->text : "";
    Syntax best = {word, OMP_HOST_ONLY, FORM_DECLARATIVE, NULL};
    uint32_t best_count = 0;
    for (size_t i = 0; i < COUNT_OF(syntaxes); i++) {
        uint32_t count = match_name(p->token, syntaxes[i].name);
        if (count > best_count) {
            best = syntaxes[i];
            best_count = count;
        }
    }
    while (best_count--)
        parser_advance(p);
    return best;
}

bool openmp_at_directive(const HdParser *p, const char *name)
{
    return parser_at(p, TOKEN_PRAGMA_OMP) && match_name(p->token + 1, name);
}

void openmp_pass_name(HdParser *p)
{
    parser_advance(p);
    parse_name(p);
}

bool openmp_takes_statement(HdParser *p, HdTokenList pragma)
{
    HdParser reader = *p;
    reader.token = pragma.items + 1;
    return parse_name(&reader).form == FORM_BLOCK;
}

/* The host compiler would take it to mean devices of its own, or pass over it. */
static void refuse_directive(HdParser *p, HdOmpDirective *directive)
{
    parser_error(p, directive->loc, "'#pragma omp %s' is not supported", directive->name);
    parser_skip_pragma(p);
}

/* One that stands where it may is not parsed from the table. */
static void refuse_metadirective(HdParser *p, HdOmpDirective *directive)
{
    parser_error(p, directive->loc, "'#pragma omp %s' is not supported here", directive->name);
    parser_skip_pragma(p);
}

static void parse_critical(HdParser *p, HdOmpDirective *directive)
{
    if (parser_at(p, TOKEN_LPAREN) && parser_peek(p, 1)->name) {
        directive->critical_name = parser_peek(p, 1)->name->text;
        parser_skip_balanced(p);
    }
    openmp_parse_clauses(p, directive);
}

/* Flushing everything is right for any list. */
static void parse_flush(HdParser *p, HdOmpDirective *directive)
{
    (void)directive;
    parser_skip_pragma(p);
}

static uint32_t end_of_pragma(const HdToken *token)
{
    while (token->kind != TOKEN_PRAGMA_END && token->kind != TOKEN_END)
        token++;
    return token->span.end;
}

static HdOmpDirective *parse_pragma(HdParser *p, Form *form)
{
    HdOmpDirective *parent = p->openmp->current;
    const HdToken *first = parser_advance(p);
    HdLoc loc = p->token->loc;
    Syntax syntax = parse_name(p);

    HdOmpDirective *directive = ARENA_NEW(p->arena, HdOmpDirective);
    *directive = (HdOmpDirective){
        .name = syntax.name,
        .leaves = syntax.leaves,
        .loc = loc,
        .span = {first->span.begin, end_of_pragma(first)},
        .function = p->function,
        .parent = parent,
        .is_in_target = openmp_is_in_target(p),
    };
    VEC_PUSH(p->arena, &p->unit->directives, directive);

    if (syntax.leaves & OMP_HOST_ONLY)
        openmp_complain(p, directive, loc, "'#pragma omp %s' is not supported in device code",
                        syntax.name);
    if (syntax.leaves & OMP_ANY_OFFLOAD)
        openmp_note_mappers(p, directive);
    if (syntax.parse)
        syntax.parse(p, directive);
    else
        parser_skip_pragma(p);
    *form = syntax.form;
    return directive;
}

/* Reads `pragma` instead of the parser's own, which it passes. */
static HdOmpDirective *parse_substitute(HdParser *p, HdTokenList pragma, Form *form)
{
    parser_skip_pragma(p);
    HdTokenList tokens = p->tokens;
    const HdToken *after = p->token;
    p->tokens = pragma;
    p->token = pragma.items;
    HdOmpDirective *directive = parse_pragma(p, form);
    p->tokens = tokens;
    p->token = after;
    p->stuck_at = NULL;
    return directive;
}

HdStmt *openmp_parse_directive(HdParser *p, HdTokenList pragma, bool is_block_item)
{
    HdStmt *stmt = parser_begin_statement(p, STMT_OMP);
    Form form;
    HdOmpDirective *directive =
        pragma.count ? parse_substitute(p, pragma, &form) : parse_pragma(p, &form);
    if (pragma.count && form == FORM_DECLARATIVE && !(directive->leaves & OMP_HOST_ONLY))
        parser_error(p, directive->loc, "'%s' is not supported as a variant", directive->name);
    directive->stmt = stmt;
    stmt->directive = directive;

    if (form == FORM_STANDALONE && !is_block_item)
        openmp_complain(p, directive, directive->loc,
                        "'#pragma omp %s' may only be used in a compound statement",
                        directive->name);
    /* Where C wants a statement, a pragma that is none must be followed by one. */
    if (form == FORM_BLOCK || (form == FORM_DECLARATIVE && !is_block_item)) {
        p->openmp->current = directive;
        stmt->body = parse_statement(p);
        p->openmp->current = directive->parent;
    }
    return parser_end_statement(p, stmt);
}

/* ---- Hooks ---- */

static void prepare(HdParser *p)
{
    if (!p->openmp)
        p->openmp = ARENA_NEW(p->arena, HdOmpParser);
}

bool openmp_is_in_target(const HdParser *p)
{
    const HdOmpDirective *around = p->openmp ? p->openmp->current : NULL;
    return around && (around->is_in_target || around->leaves & OMP_TARGET);
}

HdStmt *openmp_parse_statement(HdParser *p, bool is_block_item)
{
    prepare(p);
    if (openmp_at_directive(p, "metadirective") || openmp_at_directive(p, "begin metadirective"))
        return openmp_parse_metadirective(p, is_block_item);
    return openmp_parse_directive(p, (HdTokenList){0}, is_block_item);
}

void openmp_parse_declarative(HdParser *p)
{
    prepare(p);
    Form form;
    HdOmpDirective *directive = parse_pragma(p, &form);
    if (form != FORM_DECLARATIVE)
        parser_error(p, directive->loc, "'#pragma omp %s' must be among a function's statements",
                     directive->name);
}

typedef void Analysis(HdParser *p, HdOmpDirective *directive);

/* Outer directives come first. Each analysis may rely on those before it having succeeded. */
static void analyse(HdParser *p, uint32_t leaves, Analysis *analysis)
{
    if (p->diags->errors)
        return;
    VEC_FOR_EACH(it, &p->unit->directives) {
        if ((*it)->leaves & leaves && (*it)->stmt && !(*it)->problem)
            analysis(p, *it);
    }
}

static void check_directive(HdParser *p, HdOmpDirective *directive)
{
    openmp_check_clauses(p, directive);
    openmp_check_nesting(p, directive);
    if (directive->leaves & OMP_ANY_LOOP)
        openmp_analyse_loops(p, directive);
    if (directive->leaves & OMP_ATOMIC)
        openmp_analyse_atomic(p, directive);
}

static void check_all_jumps(HdParser *p)
{
    HdDecl *checked = NULL;
    VEC_FOR_EACH(it, &p->unit->directives) {
        HdDecl *function = (*it)->function;
        if (function && function != checked && !p->diags->errors) {
            openmp_check_jumps(p, function);
            checked = function;
        }
    }
}

void openmp_finish_unit(HdParser *p)
{
    if (!p->openmp)
        return;
    VEC_FOR_EACH(block, &p->openmp->declare_blocks)
        parser_error(p, block->loc, "'declare target' has no matching 'end declare target'");
    openmp_finish_variants(p);
    if (!p->diags->errors)
        openmp_declare_implied(p);
    if (p->unit->shares_memory)
        openmp_share_variables(p);

    analyse(p, UINT32_MAX, check_directive);
    check_all_jumps(p);
    analyse(p, UINT32_MAX, openmp_imply_sharing);
    analyse(p, OMP_TARGET, openmp_analyse_target);
    analyse(p, OMP_ANY_DATA, openmp_analyse_data);
}
