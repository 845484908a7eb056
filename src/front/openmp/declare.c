/* Declarative directives: `declare target`, `requires`, and those that only limit device code. */
#include "front/openmp/internal.h"

#include <string.h>

static bool at_pragma_end(const HdParser *p)
{
    return parser_at(p, TOKEN_PRAGMA_END) || parser_at(p, TOKEN_END);
}

/* ---- declare target ---- */

typedef struct {
    HdDecl *decl;
    HdLoc loc;
    bool is_link;
} Named;

typedef struct {
    VEC(Named) named;
    bool is_host_only;
} DeclareClauses;

static void parse_names(HdParser *p, DeclareClauses *clauses, bool is_link)
{
    parser_expect(p, TOKEN_LPAREN);
    do {
        const HdToken *token = parser_expect_identifier(p);
        if (!token)
            return;
        HdDecl *decl = parser_lookup(token->name);
        if (decl && (decl->kind == DECL_VARIABLE || (decl->kind == DECL_FUNCTION && !is_link)))
            VEC_PUSH(p->arena, &clauses->named, (Named){decl, token->loc, is_link});
        else
            parser_error(p, token->loc, "'%s' is not a declared variable%s", token->name->text,
                         is_link ? "" : " or function");
        while (parser_at(p, TOKEN_LBRACKET)) /* a section stands for its whole array */
            parser_skip_balanced(p);
    } while (parser_accept(p, TOKEN_COMMA));
    parser_expect(p, TOKEN_RPAREN);
}

static void parse_device_type(HdParser *p, DeclareClauses *clauses)
{
    parser_expect(p, TOKEN_LPAREN);
    clauses->is_host_only = parser_accept_word(p, "host");
    if (!clauses->is_host_only && !parser_accept_word(p, "nohost") && !parser_accept_word(p, "any"))
        parser_expected(p, "'host', 'nohost' or 'any'");
    parser_expect(p, TOKEN_RPAREN);
}

static DeclareClauses parse_declare_clauses(HdParser *p, bool takes_lists)
{
    DeclareClauses clauses = {0};
    if (takes_lists && parser_at(p, TOKEN_LPAREN))
        parse_names(p, &clauses, false);
    while (!at_pragma_end(p)) {
        if (parser_accept_word(p, "device_type")) {
            parse_device_type(p, &clauses);
        } else if (takes_lists && (parser_accept_word(p, "to") || parser_accept_word(p, "enter"))) {
            parse_names(p, &clauses, false);
        } else if (takes_lists && parser_accept_word(p, "link")) {
            parse_names(p, &clauses, true);
        } else {
            parser_error(p, p->token->loc, "the '%s' clause is not supported on 'declare target'",
                         parser_token_text(p, p->token));
            break;
        }
        parser_accept(p, TOKEN_COMMA);
    }
    parser_skip_pragma(p);
    return clauses;
}

static void declare_named(HdParser *p, const Named *named, bool is_host_only)
{
    HdDecl *decl = named->decl;
    HdOnDevice wanted = is_host_only     ? ON_DEVICE_NEVER
                        : named->is_link ? ON_DEVICE_LINK
                                         : ON_DEVICE_ENTER;
    if (decl->kind == DECL_VARIABLE && decl->storage != STORAGE_STATIC)
        parser_error(p, named->loc, "'%s' needs static storage to be in 'declare target'",
                     decl->name);
    else if (named->is_link && decl->linkage == LINKAGE_NONE)
        parser_error(p, named->loc,
                     "'link' is not supported for the local variable '%s'; move it to file scope",
                     decl->name);
    else if (decl->on_device != ON_DEVICE_UNDECLARED && decl->on_device != wanted)
        parser_error(p, named->loc, "'%s' is in conflicting 'declare target' directives",
                     decl->name);
    else
        decl->on_device = wanted;
}

static void open_block(HdParser *p, const HdOmpDirective *directive, bool is_host_only)
{
    HdOmpDeclareBlock block = {is_host_only ? ON_DEVICE_NEVER : ON_DEVICE_ENTER, directive->loc};
    VEC_PUSH(p->arena, &p->openmp->declare_blocks, block);
}

void openmp_parse_declare_target(HdParser *p, HdOmpDirective *directive)
{
    uint32_t errors = p->diags->errors;
    bool opens_block = at_pragma_end(p);
    DeclareClauses clauses = parse_declare_clauses(p, true);
    if (opens_block)
        open_block(p, directive, false);
    else if (!clauses.named.count && errors == p->diags->errors)
        parser_error(p, directive->loc, "'declare target' with clauses needs 'enter' or 'link'");
    VEC_FOR_EACH(named, &clauses.named)
        declare_named(p, named, clauses.is_host_only);
}

void openmp_parse_begin_declare_target(HdParser *p, HdOmpDirective *directive)
{
    open_block(p, directive, parse_declare_clauses(p, false).is_host_only);
}

void openmp_parse_end_declare_target(HdParser *p, HdOmpDirective *directive)
{
    if (p->openmp->declare_blocks.count)
        p->openmp->declare_blocks.count--;
    else
        parser_error(p, directive->loc, "'end declare target' has no matching 'declare target'");
    parser_skip_pragma(p);
}

void openmp_note_declaration(HdParser *p, HdDecl *decl)
{
    HdOmpParser *state = p->openmp;
    if (!state)
        return;
    openmp_attach_variants(p, decl);
    if (state->declare_blocks.count && !p->function && decl->storage != STORAGE_THREAD &&
        decl->on_device == ON_DEVICE_UNDECLARED)
        decl->on_device = VEC_LAST(&state->declare_blocks).on_device;
}

static bool is_mutable_global(const HdDecl *decl)
{
    return decl->kind == DECL_VARIABLE && decl->linkage != LINKAGE_NONE &&
           !(type_innermost_element(decl->type)->qualifiers & QUAL_CONST);
}

typedef struct {
    HdArena *arena;
    HdDeclList waiting;
} Closure;

static bool declare_referenced(void *context, HdExpr *expr)
{
    Closure *closure = context;
    HdDecl *decl = expr->kind == EXPR_DECL ? expr->decl : NULL;
    if (decl && is_mutable_global(decl) && decl->storage == STORAGE_STATIC &&
        decl->on_device == ON_DEVICE_UNDECLARED) {
        decl->on_device = ON_DEVICE_ENTER;
        VEC_PUSH(closure->arena, &closure->waiting, decl);
    }
    return true;
}

void openmp_declare_implied(HdParser *p)
{
    Closure closure = {.arena = p->arena};
    VEC_FOR_EACH(it, &p->unit->decls)
        if ((*it)->kind == DECL_VARIABLE && (*it)->on_device == ON_DEVICE_ENTER)
            VEC_PUSH(p->arena, &closure.waiting, *it);
    while (closure.waiting.count) {
        const HdInit *init = closure.waiting.items[--closure.waiting.count]->init;
        for (uint32_t i = 0; init && i < init->items.count; i++)
            ast_visit_expr(&(HdVisitor){.expr = declare_referenced, .context = &closure},
                           init->items.items[i].value);
    }
}

/* ---- requires ---- */

/* The directive keeps the clauses that are also the host compiler's business. */
void openmp_parse_requires(HdParser *p, HdOmpDirective *directive)
{
    while (!at_pragma_end(p)) {
        const HdToken *first = p->token;
        HdOmpClause clause = {.kind = CLAUSE_HINT, .loc = first->loc};
        if (parser_accept_word(p, "atomic_default_mem_order")) {
            const HdName *order = parser_peek(p, 1)->name;
            p->openmp->atomics_are_ordered = order && strcmp(order->text, "relaxed") != 0;
            parser_skip_balanced(p);
        } else if (parser_accept_word(p, "unified_address") || parser_accept(p, TOKEN_COMMA)) {
            continue;
        } else if (parser_accept_word(p, "unified_shared_memory")) {
            p->unit->shares_memory = true;
            continue;
        } else if (!parser_accept_word(p, "dynamic_allocators")) {
            parser_error(p, first->loc, "'requires %s' is not supported",
                         parser_token_text(p, first));
            break;
        }
        clause.name = first->name->text;
        clause.span = parser_span_from(p, first);
        VEC_PUSH(p->arena, &directive->clauses, clause);
    }
    parser_skip_pragma(p);
}

/* A constant keeps its copy, which is faster and can stand in initialisers. */
void openmp_share_variables(HdParser *p)
{
    VEC_FOR_EACH(it, &p->unit->decls) {
        HdDecl *decl = *it;
        if (decl->on_device == ON_DEVICE_ENTER && is_mutable_global(decl))
            decl->on_device = ON_DEVICE_LINK;
    }
}

/* ---- Declarations in a scope ---- */

bool openmp_is_visible(const HdParser *p, const HdOmpScoped *scoped)
{
    const HdScope *scope = p->scope;
    while (scope && scope != scoped->scope)
        scope = scope->parent;
    return scope != NULL;
}

/* ---- Directives that device code must not ignore ---- */

void openmp_parse_threadprivate(HdParser *p, HdOmpDirective *directive)
{
    (void)directive;
    for (; !at_pragma_end(p); parser_advance(p)) {
        HdDecl *decl = parser_at(p, TOKEN_IDENTIFIER) ? parser_lookup(p->token->name) : NULL;
        if (decl && decl->kind == DECL_VARIABLE && decl->storage == STORAGE_STATIC) {
            decl->storage = STORAGE_THREAD;
            decl->on_device = ON_DEVICE_UNDECLARED;
        }
    }
    parser_skip_pragma(p);
}
