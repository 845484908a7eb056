/* Splits preprocessed text into tokens, and follows its line markers and `#pragma pack`. */
#include "front/lexer.h"

#include "front/characters.h"

#include <stdlib.h>
#include <string.h>

enum { BYTES_PER_TOKEN = 3, LONGEST_RAW_DELIMITER = 16, LARGEST_PACK = 16 };

typedef struct {
    const char *name;
    bool is_system;
    VEC(const char *) lines; /* where each starts in the file itself; filled when first needed */
} SourceFile;

typedef struct {
    const HdName *label; /* optional */
    uint8_t value;
} SavedPack;

typedef struct {
    HdArena *arena;
    HdNames *names;
    HdDiags *diags;
    const HdFrontOptions *options;
    const char *text, *end;
    const char *at, *line_start;
    HdTokenList tokens;

    HdMap files;
    SourceFile *file;
    uint32_t line;

    /* The tokens from `unplaced` on are from one line of the source, and lack their columns. */
    uint32_t unplaced;
    SourceFile *unplaced_file;

    uint8_t pack;
    VEC(SavedPack) saved_packs;
} Lexer;

static bool is_cuda(const Lexer *lexer)
{
    return lexer->options->dialect == DIALECT_CUDA;
}

/* ---- Locations ---- */

static HdLoc here(const Lexer *lexer)
{
    return (HdLoc){lexer->file->name, lexer->line, (uint32_t)(lexer->at - lexer->line_start) + 1};
}

/* A file is a system header if its first marker says so. Later ones also say it of the user's own
 * file, around the expansion of a system header's macro. */
static void enter_file(Lexer *lexer, const char *name, bool is_system)
{
    lexer->file = map_get_string(&lexer->files, name);
    if (lexer->file)
        return;
    lexer->file = ARENA_NEW(lexer->arena, SourceFile);
    *lexer->file = (SourceFile){.name = name, .is_system = is_system};
    map_put_string(lexer->arena, &lexer->files, name, lexer->file);
}

static const char *source_line(Lexer *lexer, SourceFile *file, uint32_t line)
{
    if (!file->lines.count) {
        HdBytes text = diag_source(lexer->diags, file->name);
        const char *at = text.data, *end = at + text.size;
        do
            VEC_PUSH(lexer->arena, &file->lines, at);
        while ((at = memchr(at, '\n', (size_t)(end - at))) && ++at < end);
    }
    return line - 1 < file->lines.count ? file->lines.items[line - 1] : "";
}

static void place_tokens(Lexer *lexer)
{
    uint32_t count = lexer->tokens.count - lexer->unplaced;
    HdToken *first = &lexer->tokens.items[lexer->unplaced];
    if (count && !lexer->unplaced_file->is_system)
        columns_restore(first, count, lexer->text,
                        source_line(lexer, lexer->unplaced_file, first->loc.line));
    lexer->unplaced = lexer->tokens.count;
    lexer->unplaced_file = lexer->file;
}

/* Moves on to `end`, over any line ends. */
static void move_to(Lexer *lexer, const char *end)
{
    for (; lexer->at < end; lexer->at++) {
        if (*lexer->at == '\n') {
            lexer->line++;
            lexer->line_start = lexer->at + 1;
        }
    }
}

static const char *line_end(const Lexer *lexer)
{
    const char *end = memchr(lexer->at, '\n', (size_t)(lexer->end - lexer->at));
    return end ? end : lexer->end;
}

/* ---- Tokens ---- */

static void add_token(Lexer *lexer, HdTokenKind kind, const char *end, HdName *name)
{
    if (lexer->unplaced == lexer->tokens.count || lexer->unplaced_file != lexer->file ||
        VEC_LAST(&lexer->tokens).loc.line != lexer->line)
        place_tokens(lexer);
    HdSpan span = {(uint32_t)(lexer->at - lexer->text), (uint32_t)(end - lexer->text)};
    *VEC_ADD(lexer->arena, &lexer->tokens) =
        (HdToken){kind, lexer->file->is_system, lexer->pack, 0, span, name, here(lexer)};
    lexer->at = end;
}

/* It is given its true column before it is reported. */
static void add_invalid_token(Lexer *lexer, const char *end, const char *message)
{
    add_token(lexer, TOKEN_INVALID, end, NULL);
    uint32_t unplaced = lexer->unplaced;
    uint32_t count = lexer->tokens.count - unplaced;
    HdToken *line = &VEC_LAST(&lexer->tokens) - (count - 1);
    if (lexer->diags->errors < DIAG_MAX_ERRORS && !lexer->file->is_system) {
        line = arena_copy(lexer->arena, line, count * sizeof *line);
        columns_restore(line, count, lexer->text, source_line(lexer, lexer->file, lexer->line));
    }
    diag_error(lexer->diags, line[count - 1].loc, "%s", message);
}

/* Blanks and comments, up to the end of the line. */
static void skip_blanks(Lexer *lexer)
{
    for (;;) {
        while (char_is_blank(*lexer->at))
            lexer->at++;
        if (lexer->at[0] != '/')
            return;
        if (lexer->at[1] == '*') {
            const char *end = strstr(lexer->at + 2, "*/");
            if (!end)
                diag_error(lexer->diags, here(lexer), "unterminated comment");
            move_to(lexer, end ? end + 2 : lexer->end);
        } else if (lexer->at[1] == '/') {
            lexer->at = line_end(lexer);
        } else {
            return;
        }
    }
}

/* `quote` is the opening one, after any prefix. */
static void lex_quoted(Lexer *lexer, const char *quote)
{
    const char *end = quote + 1;
    for (; end < lexer->end && *end != *quote && *end != '\n'; end++)
        if (*end == '\\' && end + 1 < lexer->end && end[1] != '\n')
            end++;
    if (*end == *quote)
        add_token(lexer, *quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER, end + 1, NULL);
    else
        add_invalid_token(lexer, end,
                          arena_printf(lexer->arena, "missing terminating %c character", *quote));
}

static void lex_raw_string(Lexer *lexer, const char *quote)
{
    size_t length = strcspn(quote + 1, "() \\\t\n");
    const char *close = NULL;
    if (length <= LONGEST_RAW_DELIMITER && quote[1 + length] == '(')
        close = strstr(quote + 1 + length,
                       arena_printf(lexer->arena, ")%.*s\"", (int)length, quote + 1));
    if (!close) {
        add_invalid_token(lexer, line_end(lexer), "malformed or unterminated raw string");
        return;
    }
    const char *start = lexer->at;
    add_token(lexer, TOKEN_STRING, close + length + 2, NULL);
    lexer->at = start;
    move_to(lexer, close + length + 2);
}

/* Whether the word that ends at `quote` is the prefix of a literal, which it then reads. */
static bool lex_prefixed_literal(Lexer *lexer, const char *quote)
{
    const char *word = lexer->at;
    bool has_raw =
        is_cuda(lexer) || (!lexer->options->is_strict && lexer->options->standard >= 1999);
    bool is_raw = has_raw && *quote == '"' && quote[-1] == 'R';
    size_t length = (size_t)(quote - word) - is_raw;
    if (length > 2 || (length == 1 && !strchr("LuU", *word)) ||
        (length == 2 && strncmp(word, "u8", 2) != 0))
        return false;
    if (is_raw)
        lex_raw_string(lexer, quote);
    else
        lex_quoted(lexer, quote);
    return true;
}

static void add_stray_word(Lexer *lexer, const char *end, const HdName *name)
{
    const char *stray = char_find_stray(name->text);
    uint32_t c;
    add_invalid_token(lexer, end,
                      utf8_is_really_utf16((HdBytes){stray, strlen(stray)}) ? DIAG_UTF16
                      : utf8_read(stray, &c) > 1
                          ? arena_printf(lexer->arena, "stray U+%04X in program", c)
                          : arena_printf(lexer->arena,
                                         "stray '\\%o' in program; only comments and literals may "
                                         "hold text that is not UTF-8",
                                         c));
}

static void lex_word_with_escapes(Lexer *lexer)
{
    HdText word = {.arena = lexer->arena};
    const char *end = lexer->at;
    for (;;) {
        uint32_t code_point;
        size_t length = char_read_universal(end, &code_point);
        if (length) {
            utf8_put(&word, code_point);
            end += length;
        } else if (char_is_word(*end)) {
            text_putc(&word, *end++);
        } else {
            break;
        }
    }
    HdName *name = word.size ? names_intern(lexer->names, word.data, word.size) : NULL;
    if (!name)
        add_invalid_token(lexer, end + 1, "stray '\\' in program");
    else if (name->kind == TOKEN_INVALID)
        add_stray_word(lexer, end, name);
    else
        add_token(lexer, TOKEN_IDENTIFIER, end, name);
}

static void lex_word(Lexer *lexer)
{
    const char *end = lexer->at;
    while (char_is_word(*end))
        end++;
    if (*end == '\\') {
        lex_word_with_escapes(lexer);
    } else if ((*end != '"' && *end != '\'') || !lex_prefixed_literal(lexer, end)) {
        HdName *name = names_intern(lexer->names, lexer->at, (size_t)(end - lexer->at));
        if (name->kind == TOKEN_INVALID)
            add_stray_word(lexer, end, name);
        else
            add_token(lexer, name->kind, end, name);
    }
}

static void lex_number(Lexer *lexer)
{
    const char *end = lexer->at + 1;
    for (;; end++) {
        bool is_sign = (*end == '+' || *end == '-') && strchr("eEpP", end[-1]);
        bool is_separator = *end == '\'' && (is_cuda(lexer) || lexer->options->standard >= 2023) &&
                            char_is_word(end[1]);
        if (!char_is_word(*end) && *end != '.' && !is_sign && !is_separator)
            break;
    }
    add_token(lexer, TOKEN_NUMBER, end, NULL);
}

/* The longest one at `at`, with its length, or TOKEN_INVALID. */
static HdTokenKind match_punctuator(const char *at, size_t *length)
{
    /* By first character: alone, doubled, before '=', and doubled before '='. */
    static const uint8_t forms[128][4] = {
        ['('] = {TOKEN_LPAREN},
        [')'] = {TOKEN_RPAREN},
        ['['] = {TOKEN_LBRACKET},
        [']'] = {TOKEN_RBRACKET},
        ['{'] = {TOKEN_LBRACE},
        ['}'] = {TOKEN_RBRACE},
        ['.'] = {TOKEN_DOT},
        [','] = {TOKEN_COMMA},
        [';'] = {TOKEN_SEMICOLON},
        [':'] = {TOKEN_COLON},
        ['?'] = {TOKEN_QUESTION},
        ['~'] = {TOKEN_TILDE},
        ['!'] = {TOKEN_BANG, 0, TOKEN_NE},
        ['='] = {TOKEN_ASSIGN, 0, TOKEN_EQ},
        ['+'] = {TOKEN_PLUS, TOKEN_INCREMENT, TOKEN_PLUS_ASSIGN},
        ['-'] = {TOKEN_MINUS, TOKEN_DECREMENT, TOKEN_MINUS_ASSIGN},
        ['*'] = {TOKEN_STAR, 0, TOKEN_STAR_ASSIGN},
        ['/'] = {TOKEN_SLASH, 0, TOKEN_SLASH_ASSIGN},
        ['%'] = {TOKEN_PERCENT, 0, TOKEN_PERCENT_ASSIGN},
        ['^'] = {TOKEN_CARET, 0, TOKEN_CARET_ASSIGN},
        ['&'] = {TOKEN_AMP, TOKEN_AMP_AMP, TOKEN_AMP_ASSIGN},
        ['|'] = {TOKEN_PIPE, TOKEN_PIPE_PIPE, TOKEN_PIPE_ASSIGN},
        ['<'] = {TOKEN_LT, TOKEN_SHL, TOKEN_LE, TOKEN_SHL_ASSIGN},
        ['>'] = {TOKEN_GT, TOKEN_SHR, TOKEN_GE, TOKEN_SHR_ASSIGN},
    };
    static const struct {
        char text[4];
        HdTokenKind kind;
    } others[] = {{"->", TOKEN_ARROW},    {"...", TOKEN_ELLIPSIS}, {"<:", TOKEN_LBRACKET},
                  {":>", TOKEN_RBRACKET}, {"<%", TOKEN_LBRACE},    {"%>", TOKEN_RBRACE}};

    bool may_be_other = at[1] == '>' || at[1] == '.' || at[0] == '<';
    for (size_t i = 0; may_be_other && i < COUNT_OF(others); i++) {
        const char *text = others[i].text;
        if (at[0] == text[0] && at[1] == text[1] && (!text[2] || at[2] == text[2])) {
            *length = strlen(text);
            return others[i].kind;
        }
    }
    const uint8_t *form = forms[at[0] & 0x7F];
    bool doubled = form[1] && at[1] == at[0];
    bool assigns = form[2 + doubled] && at[1 + doubled] == '=';
    *length = 1 + (size_t)doubled + assigns;
    return form[0] ? form[2 * assigns + doubled] : TOKEN_INVALID;
}

/* Where C++ differs, so that template arguments can end in `>>` and start with `::`. */
static HdTokenKind match_cuda_punctuator(const char *at, size_t *length)
{
    *length = 1 + (at[0] == ':' && at[1] == ':');
    if (*length == 2)
        return TOKEN_SCOPE;
    if (at[0] == '>' && at[1] == '>')
        return TOKEN_GT;
    return at[0] == '<' && at[1] == ':' && at[2] == ':' ? TOKEN_LT : match_punctuator(at, length);
}

static void lex_token(Lexer *lexer)
{
    char c = *lexer->at;
    if (char_is_digit(c) || (c == '.' && char_is_digit(lexer->at[1]))) {
        lex_number(lexer);
    } else if (char_is_word(c) || c == '\\') {
        lex_word(lexer);
    } else if (c == '"' || c == '\'') {
        lex_quoted(lexer, lexer->at);
    } else {
        size_t length;
        HdTokenKind kind =
            (is_cuda(lexer) ? match_cuda_punctuator : match_punctuator)(lexer->at, &length);
        if (kind != TOKEN_INVALID)
            add_token(lexer, kind, lexer->at + length, NULL);
        else
            add_invalid_token(lexer, lexer->at + 1,
                              arena_printf(lexer->arena,
                                           c > ' ' && c <= '~' ? "stray '%c' in program"
                                                               : "stray '\\%o' in program",
                                           c));
    }
}

static void lex_rest_of_line(Lexer *lexer)
{
    for (skip_blanks(lexer); lexer->at < lexer->end && *lexer->at != '\n'; skip_blanks(lexer))
        lex_token(lexer);
}

/* ---- Directives ---- */

static bool accept_text(Lexer *lexer, const char *text)
{
    skip_blanks(lexer);
    size_t length = strlen(text);
    if (strncmp(lexer->at, text, length) != 0 ||
        (char_is_word(*text) && char_is_word(lexer->at[length])))
        return false;
    lexer->at += length;
    return true;
}

static uint32_t read_number(Lexer *lexer, int base)
{
    char *end;
    unsigned long value = strtoul(lexer->at, &end, base);
    lexer->at = end;
    skip_blanks(lexer);
    return (uint32_t)value;
}

static const char *read_file_name(Lexer *lexer)
{
    HdText name = {.arena = lexer->arena};
    const char *end = line_end(lexer);
    const char *at = lexer->at;
    while (at < end && *at != '"') {
        char c = *at++;
        if (c == '\\' && char_digit_value(*at) < 8) {
            unsigned value = 0;
            for (int i = 0; i < 3 && char_digit_value(*at) < 8; i++)
                value = value * 8 + char_digit_value(*at++);
            c = (char)value;
        } else if (c == '\\' && at < end) {
            c = *at++;
            c = (char)(c == 'n' ? '\n' : c == 't' ? '\t' : c);
        }
        text_putc(&name, c);
    }
    lexer->at = at < end ? at + 1 : end;
    return text_string(&name);
}

static void read_line_marker(Lexer *lexer)
{
    uint32_t line = read_number(lexer, 10);
    if (accept_text(lexer, "\"")) {
        const char *name = read_file_name(lexer);
        bool is_system = false;
        for (skip_blanks(lexer); char_is_digit(*lexer->at);)
            is_system |= read_number(lexer, 10) == 3;
        enter_file(lexer, name, is_system);
    }
    lexer->line = line - 1;
}

HdFileNames lexer_files(HdArena *arena, HdBytes text, bool with_system_headers)
{
    static const char start[] = "# 1 \"";
    Lexer lexer = {.arena = arena, .at = text.data, .end = text.data + text.size};
    HdFileNames names = {0};
    while ((lexer.at = strstr(lexer.at, start))) {
        lexer.at += sizeof start - 1;
        const char *name = read_file_name(&lexer);
        bool is_system = memchr(lexer.at, '3', (size_t)(line_end(&lexer) - lexer.at));
        if ((with_system_headers || !is_system) && !map_get_string(&lexer.files, name))
            VEC_PUSH(arena, &names, name);
        map_put_string(arena, &lexer.files, name, &names);
    }
    return names;
}

static void pop_pack(Lexer *lexer, const HdName *label)
{
    uint32_t count = lexer->saved_packs.count;
    for (uint32_t i = count; label && i > 0; i--) {
        if (lexer->saved_packs.items[i - 1].label == label) {
            count = i;
            break;
        }
    }
    if (count) {
        lexer->pack = lexer->saved_packs.items[count - 1].value;
        lexer->saved_packs.count = count - 1;
    }
}

/* pack(), pack(N), pack(push [, label] [, N]) and pack(pop [, label]). Like the host compiler,
 * which warns of them, it ignores other forms. */
static void read_pragma_pack(Lexer *lexer)
{
    if (!accept_text(lexer, "("))
        return;
    bool is_push = accept_text(lexer, "push");
    bool is_pop = !is_push && accept_text(lexer, "pop");
    uint32_t value = is_push ? lexer->pack : 0;
    const HdName *label = NULL;
    for (bool more = !is_push && !is_pop; more || accept_text(lexer, ","); more = false) {
        skip_blanks(lexer);
        const char *start = lexer->at;
        if (char_is_digit(*start)) {
            value = read_number(lexer, 0);
        } else if (char_is_word(*start)) {
            while (char_is_word(*lexer->at))
                lexer->at++;
            label = names_intern(lexer->names, start, (size_t)(lexer->at - start));
        }
    }
    if (!accept_text(lexer, ")") || value > LARGEST_PACK || (value & (value - 1)) ||
        (label && !is_push && !is_pop))
        return;
    if (is_push)
        VEC_PUSH(lexer->arena, &lexer->saved_packs, (SavedPack){label, lexer->pack});
    if (is_pop)
        pop_pack(lexer, label);
    else
        lexer->pack = (uint8_t)value;
}

static void lex_pragma(Lexer *lexer, HdTokenKind kind, const char *hash)
{
    const char *end = lexer->at;
    lexer->at = hash;
    place_tokens(lexer);
    add_token(lexer, kind, end, NULL);
    lex_rest_of_line(lexer);
    add_token(lexer, TOKEN_PRAGMA_END, lexer->at, NULL);
    place_tokens(lexer);
}

static void lex_directive(Lexer *lexer)
{
    const char *hash = lexer->at++;
    accept_text(lexer, "line");
    skip_blanks(lexer);
    if (char_is_digit(*lexer->at)) {
        read_line_marker(lexer);
    } else if (accept_text(lexer, "pragma")) {
        bool has_openmp = lexer->options->dialect == DIALECT_OPENMP_C;
        if (accept_text(lexer, has_openmp ? "omp" : "unroll"))
            lex_pragma(lexer, has_openmp ? TOKEN_PRAGMA_OMP : TOKEN_PRAGMA_UNROLL, hash);
        else if (accept_text(lexer, "pack"))
            read_pragma_pack(lexer);
        else if (accept_text(lexer, "scalar_storage_order") && accept_text(lexer, "big"))
            diag_error(lexer->diags, here(lexer), "big-endian storage order is not supported");
    }
    lexer->at = line_end(lexer);
}

static void pair_brackets(Lexer *lexer)
{
    VEC(HdToken *) open = {0};
    VEC_FOR_EACH(token, &lexer->tokens) {
        HdTokenKind kind = token->kind;
        if (kind == TOKEN_LPAREN || kind == TOKEN_LBRACKET || kind == TOKEN_LBRACE) {
            VEC_PUSH(lexer->arena, &open, token);
        } else if (kind == TOKEN_RPAREN || kind == TOKEN_RBRACKET || kind == TOKEN_RBRACE) {
            if (!open.count || VEC_LAST(&open)->kind + 1U != kind) {
                diag_error(lexer->diags, token->loc, "this %s closes nothing",
                           token_kind_description(kind));
                return;
            }
            HdToken *opener = open.items[--open.count];
            opener->reach = (uint32_t)(token - opener);
        }
    }
    if (open.count)
        diag_error(lexer->diags, VEC_LAST(&open)->loc, "this %s is never closed",
                   token_kind_description(VEC_LAST(&open)->kind));
}

HdTokenList lexer_run(HdNames *names, HdDiags *diags, const HdFrontOptions *options,
                      const char *path, HdBytes text)
{
    Lexer lexer = {.arena = names->arena,
                   .names = names,
                   .diags = diags,
                   .options = options,
                   .text = text.data,
                   .end = text.data + text.size,
                   .line = 1};
    lexer.at = lexer.line_start = text.data + (strncmp(text.data, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    if (text.size > INT32_MAX) {
        diag_error(diags, (HdLoc){0}, "%s is larger than 2 GiB after preprocessing", path);
        lexer.end = lexer.at;
    }
    lexer.tokens.capacity = (uint32_t)(lexer.end - lexer.text) / BYTES_PER_TOKEN + 1;
    lexer.tokens.items = ARENA_ARRAY(lexer.arena, HdToken, lexer.tokens.capacity);
    enter_file(&lexer, path, false);

    while (lexer.at < lexer.end) {
        skip_blanks(&lexer);
        if (*lexer.at == '#')
            lex_directive(&lexer);
        else
            lex_rest_of_line(&lexer);
        if (lexer.at < lexer.end)
            move_to(&lexer, lexer.at + 1);
    }
    place_tokens(&lexer);
    add_token(&lexer, TOKEN_END, lexer.at, NULL);
    if (is_cuda(&lexer))
        pair_brackets(&lexer);
    return lexer.tokens;
}
