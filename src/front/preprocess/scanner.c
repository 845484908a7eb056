/* From bytes to preprocessing tokens: phases 1 to 3 of C17 5.1.1.2. */
#include "front/characters.h"
#include "front/preprocess/internal.h"

enum { LONGEST_RAW_DELIMITER = 16 };

/* ---- Line ends, splices and trigraphs ---- */

static size_t line_end_length(const char *at, const char *end)
{
    if (at == end || (*at != '\n' && *at != '\r'))
        return 0;
    return *at == '\r' && at + 1 < end && at[1] == '\n' ? 2 : 1;
}

static char trigraph_at(const char *at, const char *end)
{
    static const char from[] = "=(/)'<!>-", to[] = "#[\\]^{|}~";
    const char *found = end - at > 2 && at[1] == '?' && at[2] ? strchr(from, at[2]) : NULL;
    return (char)(found ? to[found - from] : 0);
}

/* What follows the splice whose backslash is before `at`, or NULL. As in gcc, blanks may come
 * between the backslash and the line's end. */
static const char *after_splice(const char *at, const char *end)
{
    while (at < end && *at != '\r' && char_is_blank(*at))
        at++;
    size_t length = line_end_length(at, end);
    return length ? at + length : NULL;
}

PpSource *pp_splice(Preprocessor *pp, HdBytes text)
{
    PpSource *source = ARENA_NEW(pp->arena, PpSource);
    char *start = arena_alloc(pp->arena, text.size + 2), *out = start;
    const char *at = text.data, *end = at + text.size;
    if (text.size && !pp->options->has_trigraphs && !memchr(at, '\r', text.size) &&
        !memchr(at, '\\', text.size)) {
        out = mempcpy(out, at, text.size);
        at = end;
    }
    for (const char *next; at < end;) {
        char c = *at++;
        if (c == '?' && pp->options->has_trigraphs && trigraph_at(at - 1, end)) {
            c = trigraph_at(at - 1, end);
            at += 2;
        }
        if (c == '\r') {
            at += line_end_length(at - 1, end) - 1;
            *out++ = '\n';
        } else if (c == '\\' && (next = after_splice(at, end))) {
            VEC_PUSH(pp->arena, &source->splices, (uint32_t)(out - start));
            at = next;
        } else {
            *out++ = c;
        }
    }
    *out++ = '\n';
    source->text = (HdBytes){start, (size_t)(out - start)};
    return source;
}

PpScanner pp_scan_source(const PpSource *source, const char *file)
{
    const char *text = source->text.data;
    return (PpScanner){.file = file,
                       .source = source,
                       .at = text,
                       .end = text + source->text.size - 1,
                       .line_start = text,
                       .line = 1,
                       .starts_line = true};
}

PpScanner pp_scan_line(Preprocessor *pp, HdBytes text, HdLoc loc)
{
    char *copy = arena_alloc(pp->arena, text.size + 2);
    memcpy(copy, text.data, text.size);
    copy[text.size] = '\n';
    return (PpScanner){.file = loc.file,
                       .at = copy,
                       .end = copy + text.size,
                       .line = loc.line,
                       .is_one_line = true};
}

/* The place of the next splice that has not been counted as a line, or NULL. */
static const char *next_splice(const PpScanner *scanner)
{
    const PpSource *source = scanner->source;
    if (!source || scanner->next_splice == source->splices.count)
        return NULL;
    return source->text.data + source->splices.items[scanner->next_splice];
}

/* An empty token at the scanner's place. */
static inline PpToken start_token(PpScanner *scanner)
{
    for (const char *splice; (splice = next_splice(scanner)) && splice <= scanner->at;) {
        scanner->next_splice++;
        scanner->line++;
        if (splice > scanner->line_start)
            scanner->line_start = splice;
    }
    uint32_t column = scanner->source ? (uint32_t)(scanner->at - scanner->line_start) + 1 : 0;
    return (PpToken){.text = scanner->at, .line = scanner->line, .column = column};
}

/* Moves on to `end`, over any line ends. */
static void move_to(PpScanner *scanner, const char *end)
{
    for (const char *at; (at = memchr(scanner->at, '\n', (size_t)(end - scanner->at)));) {
        scanner->line += scanner->source != NULL;
        scanner->at = scanner->line_start = at + 1;
    }
    scanner->at = end;
}

static const char *line_end(const PpScanner *scanner)
{
    return memchr(scanner->at, '\n', (size_t)(scanner->end - scanner->at) + 1);
}

/* ---- Space ---- */

static void skip_block_comment(Preprocessor *pp, PpScanner *scanner)
{
    const char *body = scanner->at + 2;
    const char *close = memmem(body, (size_t)(scanner->end - body), "*/", 2);
    if (!close) {
        PpToken start = start_token(scanner);
        pp_error(pp, &start, "unterminated comment");
    }
    move_to(scanner, close ? close + 2 : scanner->end);
}

/* Whether there was any. */
static inline bool skip_space(Preprocessor *pp, PpScanner *scanner)
{
    for (const char *start = scanner->at;;) {
        const char *at = scanner->at;
        if (char_is_blank(*at) || !*at) {
            scanner->at++;
        } else if (*at == '\n' && !scanner->is_one_line && at < scanner->end) {
            scanner->at = scanner->line_start = at + 1;
            scanner->line++;
            scanner->starts_line = true;
        } else if (*at == '/' && at[1] == '*') {
            skip_block_comment(pp, scanner);
        } else if (*at == '/' && at[1] == '/') {
            scanner->at = line_end(scanner);
        } else {
            return at != start;
        }
    }
}

/* ---- Tokens ---- */

PpName *pp_intern(Preprocessor *pp, const char *text, size_t length)
{
    void **slot = map_slot(pp->arena, &pp->names, text, length);
    if (!*slot) {
        PpName *name = ARENA_NEW(pp->arena, PpName);
        name->text = arena_strndup(pp->arena, text, length);
        *slot = name;
    }
    return *slot;
}

static inline const char *word_end(const char *at)
{
    for (uint32_t code_point;;) {
        while (char_is_word(*at))
            at++;
        size_t length = *at == '\\' ? char_read_universal(at, &code_point) : 0;
        if (!length)
            return at;
        at += length;
    }
}

/* A universal character name and its UTF-8 are the same letter. */
static PpName *intern_word(Preprocessor *pp, const char *at, size_t length)
{
    if (!memchr(at, '\\', length))
        return pp_intern(pp, at, length);
    HdText word = {.arena = pp->arena};
    for (const char *end = at + length; at < end;) {
        uint32_t code_point;
        size_t escape = char_read_universal(at, &code_point);
        if (escape)
            utf8_put(&word, code_point);
        else
            text_putc(&word, *at);
        at += escape ? escape : 1;
    }
    return pp_intern(pp, word.data, word.size);
}

static const char *number_end(const Preprocessor *pp, const char *at)
{
    for (;; at++) {
        at = word_end(at);
        bool is_sign = (*at == '+' || *at == '-') && strchr("eEpP", at[-1]);
        bool is_separator = *at == '\'' && pp->options->is_cxx && char_is_word(at[1]);
        if (*at != '.' && !is_sign && !is_separator)
            return at;
    }
}

/* Without its closing quote, the rest of the line is one token, which the lexer reports. */
static PpKind scan_quoted(const Preprocessor *pp, PpScanner *scanner, const char *quote)
{
    const char *at = quote + 1;
    for (; *at != *quote && *at != '\n'; at++)
        at += *at == '\\' && at[1] != '\n';
    scanner->at = at;
    if (*at == '\n')
        return PP_OTHER;
    scanner->at = pp->options->is_cxx && at[1] == '_' ? word_end(at + 1) : at + 1;
    return *quote == '"' ? PP_STRING : PP_CHARACTER;
}

static PpKind scan_raw_string(Preprocessor *pp, PpScanner *scanner, const char *quote)
{
    size_t length = strcspn(quote + 1, "() \\\t\n");
    const char *close = NULL;
    if (length <= LONGEST_RAW_DELIMITER && quote[1 + length] == '(')
        close = memmem(quote, (size_t)(scanner->end - quote),
                       arena_printf(pp->arena, ")%.*s\"", (int)length, quote + 1), length + 2);
    if (!close) {
        PpToken start = start_token(scanner);
        pp_stop(pp, pp_loc(pp, &start), "malformed or unterminated raw string");
    }
    move_to(scanner, close ? close + length + 2 : scanner->end);
    return PP_STRING;
}

/* A name, or a literal with a prefix. */
static PpKind scan_word(Preprocessor *pp, PpScanner *scanner, const char *end)
{
    const char *word = scanner->at;
    if (*end == '"' || *end == '\'') {
        bool is_raw = pp->options->is_cxx && *end == '"' && end[-1] == 'R';
        size_t length = (size_t)(end - word) - is_raw;
        bool is_utf8 = length == 2 && word[0] == 'u' && word[1] == '8';
        if (length == 0 || (length == 1 && strchr("LuU", *word)) ||
            (is_utf8 && (*end == '"' || pp->options->is_cxx)))
            return is_raw ? scan_raw_string(pp, scanner, end) : scan_quoted(pp, scanner, end);
    }
    scanner->at = end;
    return PP_NAME;
}

/* 0 if there is none at `at`. */
static size_t punctuator_length(const char *at, bool is_cxx)
{
    char c = at[0], next = at[1];
    switch (c) {
    case '(':
    case ')':
    case '[':
    case ']':
    case '{':
    case '}':
    case ',':
    case ';':
    case '?':
    case '~': return 1;
    case '.': return next == '.' && at[2] == '.' ? 3 : 1 + (is_cxx && next == '*');
    case ':': return 1 + (next == '>' || (is_cxx && next == ':'));
    case '#': return 1 + (next == '#');
    case '*':
    case '/':
    case '^':
    case '!':
    case '=': return 1 + (next == '=');
    case '+':
    case '&':
    case '|': return 1 + (next == '=' || next == c);
    case '-': return next == '>' ? 2 + (is_cxx && at[2] == '*') : 1 + (next == '=' || next == '-');
    case '>': return next == '>' ? 2 + (at[2] == '=') : 1 + (next == '=');
    case '<':
        if (is_cxx && next == ':' && at[2] == ':' && at[3] != ':' && at[3] != '>')
            return 1;
        return next == '<' ? 2 + (at[2] == '=') : 1 + (next == '=' || next == ':' || next == '%');
    case '%':
        if (next == ':')
            return at[2] == '%' && at[3] == ':' ? 4 : 2;
        return 1 + (next == '=' || next == '>');
    default: return 0;
    }
}

static PpKind scan_token(Preprocessor *pp, PpScanner *scanner)
{
    const char *at = scanner->at;
    if (*at == '\n')
        return PP_END;
    if (char_is_digit(*at) || (*at == '.' && char_is_digit(at[1]))) {
        scanner->at = number_end(pp, at + 1);
        return PP_NUMBER;
    }
    const char *end = word_end(at);
    if (end != at)
        return scan_word(pp, scanner, end);
    if (*at == '"' || *at == '\'')
        return scan_quoted(pp, scanner, at);

    size_t length = punctuator_length(at, pp->options->is_cxx);
    scanner->at += length ? length : 1;
    if (*at == '#' || (*at == '%' && at[1] == ':'))
        return length == (*at == '#' ? 1 : 2) ? PP_HASH : PP_PASTE;
    return length ? PP_PUNCTUATOR : PP_OTHER;
}

/* A raw string keeps the splices that were removed from it. */
static HdBytes with_splices(Preprocessor *pp, PpScanner scanner, HdBytes string)
{
    const char *at = string.data, *quote = strchr(at, '"');
    if (quote == at || quote[-1] != 'R')
        return string;
    HdText text = {.arena = pp->arena};
    for (const char *splice; (splice = next_splice(&scanner)) && splice < scanner.at;
         scanner.next_splice++) {
        if (splice > quote) {
            text_append(&text, at, (size_t)(splice - at));
            text_puts(&text, "\\\n");
            at = splice;
        }
    }
    text_append(&text, at, (size_t)(scanner.at - at));
    return text_bytes(&text);
}

/* The token is put together last: a processor stalls on copying one whose fields are still on
 * their way to memory. */
PpToken pp_scan(Preprocessor *pp, PpScanner *scanner)
{
    bool has_space = skip_space(pp, scanner), starts_line = scanner->starts_line;
    const PpToken start = start_token(scanner);
    scanner->starts_line = false;
    PpKind kind = scan_token(pp, scanner);
    HdBytes text = {start.text, (size_t)(scanner->at - start.text)};
    if (kind == PP_STRING)
        text = with_splices(pp, *scanner, text);
    return (PpToken){.text = text.data,
                     .name = kind == PP_NAME ? intern_word(pp, text.data, text.size) : NULL,
                     .length = (uint32_t)text.size,
                     .line = start.line,
                     .column = start.column,
                     .kind = (uint8_t)kind,
                     .has_space = has_space,
                     .starts_line = starts_line};
}

bool pp_scan_header_name(Preprocessor *pp, PpScanner *scanner, PpToken *token)
{
    skip_space(pp, scanner);
    const char *close = scanner->at + strcspn(scanner->at, ">\n");
    if (*scanner->at != '<' || *close != '>')
        return false;
    *token = start_token(scanner);
    token->kind = PP_STRING;
    token->length = (uint32_t)(close + 1 - scanner->at);
    scanner->at = close + 1;
    return true;
}

void pp_skip_line(Preprocessor *pp, PpScanner *scanner)
{
    /* Only a comment or a raw string can go on past the line's end. */
    bool was_one_line = scanner->is_one_line;
    scanner->is_one_line = true;
    const char *stop = scanner->at + strcspn(scanner->at, "/\"\n");
    if (*stop == '\n')
        scanner->at = stop;
    do
        skip_space(pp, scanner);
    while (scan_token(pp, scanner) != PP_END);
    start_token(scanner);
    scanner->is_one_line = was_one_line;
}
