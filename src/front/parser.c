/* The parser's footing: the token stream, errors and recovery from them, and the translation unit.
 */
#include "front/grammar.h"
#include "front/opencl/opencl.h"
#include "front/openmp/hooks.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_QUOTED_TOKEN = 40 };

/* ---- Tokens ---- */

static const HdToken *last_token(const HdParser *p)
{
    return &VEC_LAST(&p->tokens);
}

const HdToken *parser_peek(const HdParser *p, uint32_t ahead)
{
    return ahead < last_token(p) - p->token ? p->token + ahead : last_token(p);
}

const HdToken *parser_advance(HdParser *p)
{
    return parser_at(p, TOKEN_END) ? p->token : p->token++;
}

bool parser_accept(HdParser *p, HdTokenKind kind)
{
    if (!parser_at(p, kind))
        return false;
    parser_advance(p);
    return true;
}

bool parser_expect(HdParser *p, HdTokenKind kind)
{
    if (parser_accept(p, kind))
        return true;
    parser_expected(p, token_kind_description(kind));
    return false;
}

bool parser_at_word(const HdParser *p, const char *word)
{
    return p->token->name && strcmp(p->token->name->text, word) == 0;
}

bool parser_accept_word(HdParser *p, const char *word)
{
    return parser_at_word(p, word) && parser_advance(p);
}

const HdToken *parser_expect_identifier(HdParser *p)
{
    const HdToken *token = p->token;
    return parser_expect(p, TOKEN_IDENTIFIER) ? token : NULL;
}

HdSpan parser_span_from(const HdParser *p, const HdToken *first)
{
    return (HdSpan){first->span.begin,
                    p->token > first ? p->token[-1].span.end : first->span.begin};
}

const char *parser_token_text(const HdParser *p, const HdToken *token)
{
    if (token->name)
        return token->name->text;
    return arena_strndup(p->arena, p->unit->text.data + token->span.begin,
                         token->span.end - token->span.begin);
}

void parser_skip_balanced(HdParser *p)
{
    int depth = 0;
    while (!parser_at(p, TOKEN_END) && !parser_at(p, TOKEN_PRAGMA_END)) {
        HdTokenKind kind = parser_advance(p)->kind;
        depth += kind == TOKEN_LPAREN || kind == TOKEN_LBRACKET || kind == TOKEN_LBRACE;
        depth -= kind == TOKEN_RPAREN || kind == TOKEN_RBRACKET || kind == TOKEN_RBRACE;
        if (depth <= 0)
            return;
    }
}

/* ---- Errors ---- */

void parser_error(HdParser *p, HdLoc loc, const char *format, ...)
{
    if (p->stuck_at)
        return;
    va_list args;
    va_start(args, format);
    diag_verror(p->diags, loc, format, args);
    va_end(args);
}

void parser_note_previous(HdParser *p, HdLoc loc)
{
    if (!p->stuck_at && loc.file)
        diag_note(p->diags, loc, "the previous one is here");
}

const char *parser_spell(const HdParser *p, const HdType *type)
{
    return type_spelling(p->arena, type);
}

static void get_stuck(HdParser *p, const HdToken *at)
{
    p->stuck_at = at;
    p->token = last_token(p);
}

/* Just past the previous token, or on it if it came from a macro. */
static HdLoc after_previous(const HdParser *p)
{
    if (p->token == p->tokens.items)
        return p->token->loc;
    const HdToken *previous = p->token - 1;
    HdLoc loc = previous->loc;
    if (previous == p->tokens.items || previous[-1].loc.column != loc.column ||
        previous[-1].loc.line != loc.line)
        loc.column += previous->span.end - previous->span.begin;
    return loc;
}

void parser_expected(HdParser *p, const char *what)
{
    if (p->stuck_at)
        return;
    const HdToken *token = p->token;
    if (token->kind == TOKEN_END || token->kind == TOKEN_PRAGMA_END)
        parser_error(p, after_previous(p), "expected %s at %s", what,
                     token_kind_description(token->kind));
    else if (token->kind != TOKEN_INVALID)
        parser_error(p, token->loc, "expected %s before '%.*s'", what, LONGEST_QUOTED_TOKEN,
                     parser_token_text(p, token));
    get_stuck(p, token);
}

void parser_expect_semicolon(HdParser *p)
{
    if (parser_accept(p, TOKEN_SEMICOLON))
        return;
    if (parser_at(p, TOKEN_END) || parser_at(p, TOKEN_INVALID) || parser_at(p, TOKEN_LBRACE) ||
        (p->token->loc.line == p->token[-1].loc.line && !parser_at(p, TOKEN_RBRACE)))
        parser_expected(p, "';'");
    else
        parser_error(p, after_previous(p), "expected ';' before '%.*s'", LONGEST_QUOTED_TOKEN,
                     parser_token_text(p, p->token));
}

void parser_give_up(HdParser *p, HdLoc loc, const char *what, int limit)
{
    if (p->grammar && !p->stuck_at)
        p->grammar->give_up(p, loc, what, limit);
    else
        parser_error(p, loc, "%s exceeds the limit of %d", what, limit);
    get_stuck(p, last_token(p));
}

void parser_enter(HdParser *p)
{
    if (++p->nesting > AST_MAX_NESTING)
        parser_give_up(p, p->token->loc, "the depth of nesting", AST_MAX_NESTING);
}

void parser_leave(HdParser *p)
{
    p->nesting--;
}

/* ---- Recovery ---- */

/* At the end of the file the parser stays stuck, so that each open construct does not complain. */
static bool get_unstuck(HdParser *p)
{
    if (!p->stuck_at || p->stuck_at->kind == TOKEN_END)
        return false;
    p->token = p->stuck_at;
    p->stuck_at = NULL;
    return true;
}

void parser_skip_pragma(HdParser *p)
{
    get_unstuck(p);
    while (!parser_at(p, TOKEN_END) && parser_advance(p)->kind != TOKEN_PRAGMA_END)
        continue;
}

/* Whether a statement or declaration could end with `token`, outside all brackets. */
static bool could_end_at(const HdToken *token)
{
    HdTokenKind next = token[1].kind;
    if (token->kind == TOKEN_RBRACE)
        return next != TOKEN_SEMICOLON && next != TOKEN_COMMA && next != TOKEN_RPAREN &&
               next != TOKEN_ELSE;
    /* An unterminated literal has swallowed the rest of its line. */
    if (token->kind == TOKEN_INVALID)
        return token[1].loc.line != token->loc.line;
    return token->kind == TOKEN_SEMICOLON && next != TOKEN_ELSE;
}

/* Reads the construct again from its start, counting brackets, and stops at the first place past
 * the error where it could end. */
void parser_recover(HdParser *p, const HdToken *first)
{
    if (p->diags->errors > DIAG_MAX_ERRORS)
        get_stuck(p, last_token(p));
    if (!get_unstuck(p))
        return;
    const HdToken *error = p->token;
    int braces = 0;
    int header_parentheses = 0; /* of a `for`, whose semicolons end nothing */
    for (p->token = first; !parser_at(p, TOKEN_END);) {
        bool is_past = p->token >= error;
        if (is_past && braces == 0 && p->token > first &&
            (parser_at(p, TOKEN_RBRACE) || parser_at(p, TOKEN_PRAGMA_OMP)))
            return;
        const HdToken *token = parser_advance(p);
        if (token->kind == TOKEN_LPAREN)
            header_parentheses +=
                header_parentheses || (token > first && token[-1].kind == TOKEN_FOR);
        else if (token->kind == TOKEN_RPAREN && header_parentheses)
            header_parentheses--;
        else if (token->kind == TOKEN_LBRACE)
            braces++;
        else if (token->kind == TOKEN_RBRACE && braces)
            braces--;
        if (is_past && braces == 0 && could_end_at(token) &&
            (!header_parentheses || token->kind == TOKEN_RBRACE))
            return;
    }
    get_stuck(p, p->token);
}

/* ---- The translation unit ---- */

static void parse_external_declaration(HdParser *p)
{
    while (parser_accept(p, TOKEN_EXTENSION))
        continue;
    if (parser_at(p, TOKEN_PRAGMA_OMP)) {
        openmp_parse_declarative(p);
    } else if (parser_accept(p, TOKEN_ASM)) {
        parser_expect(p, TOKEN_LPAREN);
        parse_string(p);
        parser_expect(p, TOKEN_RPAREN);
        parser_expect_semicolon(p);
    } else if (!parser_accept(p, TOKEN_SEMICOLON)) {
        parse_declaration(p, NULL);
    }
}

const char *front_unit_id(HdArena *arena, const char *path, HdBytes text)
{
    uint64_t hashes[] = {hash_bytes(text.data, text.size), hash_bytes(path, strlen(path))};
    return arena_printf(arena, "%016" PRIx64, hash_bytes(hashes, sizeof hashes));
}

static HdUnit *new_unit(HdArena *arena, const char *path, HdBytes text)
{
    HdUnit *unit = ARENA_NEW(arena, HdUnit);
    unit->arena = arena;
    unit->text = text;
    unit->path = path;
    unit->id = front_unit_id(arena, path, text);
    return unit;
}

HdUnit *front_parse(HdArena *arena, HdDiags *diags, const HdFrontOptions *options, const char *path,
                    HdBytes text)
{
    HdParser *p = ARENA_NEW(arena, HdParser);
    *p = (HdParser){
        .arena = arena, .diags = diags, .options = options, .unit = new_unit(arena, path, text)};
    p->unit->arch = (HdArchView){.current = options->arch, .range = ARCH_ANY};
    p->unit->shares_memory = options->shares_memory;
    names_init(&p->names, arena, options);
    p->tokens = lexer_run(&p->names, diags, options, path, text);
    p->token = p->tokens.items;

    parser_push_scope(p);
    library_declare_types(p);
    if (opencl_is_dialect(p))
        opencl_declare_types(p);
    parser_push_scope(p);
    p->scope->is_file = true;
    while (!parser_at(p, TOKEN_END)) {
        const HdToken *first = p->token;
        parse_external_declaration(p);
        parser_recover(p, first);
        p->temporaries.count = 0;
    }
    declare_finish_unit(p);
    openmp_finish_unit(p);
    p->unit->arch.current = ARCH_UNKNOWN;
    return p->unit;
}
