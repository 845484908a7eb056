/* Finds where the tokens of a preprocessed line stand in the user's own line.
 *
 * The preprocessor keeps line numbers and the indentation, but squeezes blanks, drops comments,
 * joins continued pragmas and expands macros. So the tokens' spellings are matched along the real
 * line. Where they differ there is a macro: tokens stay on its name until the two agree again. */
#include "front/lexer.h"

#include "front/characters.h"

#include <string.h>

/* These bound the work for each macro. */
enum {
    MAX_CANDIDATES = 16,
    CONVINCING_RUN = 12,
    MAX_ADJACENT_MACROS = 8,
    LONGEST_INVOCATION = 4096
};

typedef struct {
    const char *at, *line_start;
    uint32_t line;
} Cursor;

typedef struct {
    HdToken *end;
    const char *text;
} Line;

/* A guess at where an expansion ends: from `token` on, the line matches the source at `cursor`. */
typedef struct {
    HdToken *token;
    Cursor cursor;
    const char *reach; /* how far it then matches; NULL if there is no guess */
    uint32_t run;      /* in tokens */
} Resumption;

static void step(Cursor *cursor)
{
    if (*cursor->at++ == '\n') {
        cursor->line++;
        cursor->line_start = cursor->at;
    }
}

/* Blanks, comments and continuations. */
static void skip_space(Cursor *cursor)
{
    for (;;) {
        const char *at = cursor->at;
        const char *end = at;
        if (char_is_blank(*at))
            end = at + 1;
        else if (at[0] == '\\' && at[1 + (at[1] == '\r')] == '\n')
            end = strchr(at, '\n') + 1;
        else if (at[0] == '/' && at[1] == '/')
            end = at + strcspn(at, "\n");
        else if (at[0] == '/' && at[1] == '*' && strstr(at + 2, "*/"))
            end = strstr(at + 2, "*/") + 2;
        if (end == at)
            return;
        while (cursor->at < end)
            step(cursor);
    }
}

static bool accept(Cursor *cursor, const char *spelling, size_t length)
{
    size_t same = 0;
    while (same < length && spelling[same] && spelling[same] == cursor->at[same])
        same++;
    if (!length || same < length ||
        (char_is_word(spelling[length - 1]) && char_is_word(cursor->at[length])))
        return false;
    cursor->at += length;
    skip_space(cursor);
    return true;
}

static bool accept_token(Cursor *cursor, const Line *line, const HdToken *token)
{
    if (token->kind == TOKEN_PRAGMA_OMP)
        return accept(cursor, "#", 1) && accept(cursor, "pragma", 6) && accept(cursor, "omp", 3);
    if (token->kind == TOKEN_PRAGMA_END)
        return *cursor->at == '\n' || *cursor->at == '\0';
    /* gcc respells an identifier's UTF-8 with universal character names. */
    return accept(cursor, line->text + token->span.begin, token->span.end - token->span.begin) ||
           (token->name && accept(cursor, token->name->text, strlen(token->name->text)));
}

static void skip_word(Cursor *cursor)
{
    while (char_is_word(*cursor->at))
        cursor->at++;
    skip_space(cursor);
}

static void skip_arguments(Cursor *cursor)
{
    const char *start = cursor->at;
    for (int depth = 0; *cursor->at && cursor->at - start < LONGEST_INVOCATION;) {
        char c = *cursor->at;
        step(cursor);
        if (c == '"' || c == '\'') {
            while (*cursor->at && *cursor->at != c && *cursor->at != '\n')
                cursor->at += cursor->at[0] == '\\' && cursor->at[1] > ' ' ? 2 : 1;
            cursor->at += *cursor->at == c;
        }
        skip_space(cursor);
        depth += (c == '(') - (c == ')');
        if (depth == 0)
            return;
    }
}

static int bracket_change(HdTokenKind kind)
{
    return (kind == TOKEN_LPAREN || kind == TOKEN_LBRACKET) -
           (kind == TOKEN_RPAREN || kind == TOKEN_RBRACKET);
}

/* Tries the tokens from `first` on, outside any brackets that the expansion opens, and keeps the
 * one from which the line matches furthest. A match can only break off at the name of another
 * macro. */
static void find_resumption(const Line *line, HdToken *first, Cursor cursor, Resumption *best)
{
    int depth = 0;
    int candidates = 0;
    for (HdToken *token = first; token < line->end && depth >= 0; token++) {
        Cursor end = cursor;
        uint32_t run = 0;
        while (depth == 0 && run < CONVINCING_RUN && token + run < line->end &&
               accept_token(&end, line, token + run))
            run++;
        bool is_convincing = run == CONVINCING_RUN || token + run == line->end;
        if (run && (is_convincing || char_is_word(*end.at)) &&
            (!best->reach || end.at > best->reach))
            *best = (Resumption){token, cursor, end.at, run};
        if (run && (is_convincing || ++candidates == MAX_CANDIDATES))
            return;
        depth += bracket_change(token->kind);
    }
}

static Resumption skip_expansion(const Line *line, HdToken *first, Cursor cursor)
{
    Resumption best = {.token = line->end};
    for (int i = 0; i < MAX_ADJACENT_MACROS && !best.reach; i++) {
        skip_word(&cursor);
        find_resumption(line, first, cursor, &best);
        /* The parentheses after a name may or may not belong to the macro. */
        if (*cursor.at == '(' && best.run < CONVINCING_RUN) {
            skip_arguments(&cursor);
            find_resumption(line, first, cursor, &best);
        }
        if (!char_is_word(*cursor.at))
            break;
    }
    return best;
}

/* The first token is indented to its column, or by gcc to one short of it. That matters on a line
 * that starts in a comment or in a macro's arguments. */
static Cursor find_start(const Line *line, const HdToken *first, const char *source)
{
    Cursor cursor = {source, source, first->loc.line};
    for (uint32_t i = 1; i < first->loc.column && *cursor.at && *cursor.at != '\n'; i++)
        cursor.at++;
    Cursor trial = cursor;
    if (*cursor.at == ')' && !accept_token(&trial, line, first))
        cursor.at++;
    while (cursor.at > source && char_is_word(cursor.at[0]) && char_is_word(cursor.at[-1]))
        cursor.at--;
    skip_space(&cursor);
    return cursor;
}

static void place(HdToken *token, Cursor cursor)
{
    token->loc.line = cursor.line;
    token->loc.column = (uint32_t)(cursor.at - cursor.line_start) + 1;
}

void columns_restore(HdToken *tokens, uint32_t count, const char *text, const char *source)
{
    /* Most lines come out of the preprocessor as they went in. */
    const char *start_of_line = text + tokens->span.begin - (tokens->loc.column - 1);
    const char *end = text + tokens[count - 1].span.end;
    if (!*source || strncmp(start_of_line, source, (size_t)(end - start_of_line)) == 0)
        return;
    Line line = {tokens + count, text};
    Cursor cursor = find_start(&line, tokens, source);
    for (HdToken *token = tokens; token < line.end;) {
        Cursor start = cursor;
        if (accept_token(&cursor, &line, token)) {
            place(token++, start);
            continue;
        }
        Resumption resumption = skip_expansion(&line, token, start);
        while (token < resumption.token)
            place(token++, start);
        cursor = resumption.cursor;
    }
}
