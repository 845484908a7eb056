#include "support/diag.h"

#include "support/utf8.h"

#include <string.h>
#include <sys/stat.h>

enum { LONGEST_QUOTED_LINE = 400 };

const char *diag_remark_name(HdRemark remark)
{
    static const char *const names[REMARK_COUNT] = {"vectorize", "transfer", "occupancy"};
    return names[remark];
}

/* `text` is a copy that ends in a NUL, and lives as long as the log. */
static HdBytes remember_source(HdDiags *diags, const char *file, HdBytes text)
{
    HdArena *arena = diags->log.arena;
    if (strncmp(text.data, "\xEF\xBB\xBF", 3) == 0)
        text = (HdBytes){text.data + 3, text.size - 3};
    /* A carriage return alone ends a line too. */
    const char *end = text.data + text.size;
    for (char *at = (char *)text.data; (at = memchr(at, '\r', (size_t)(end - at))); at++)
        *at = at[1] == '\n' ? '\r' : '\n';
    map_put_string(arena, &diags->sources, file, arena_copy(arena, &text, sizeof text));
    return text;
}

HdBytes diag_source(HdDiags *diags, const char *file)
{
    const HdBytes *known = map_get_string(&diags->sources, file);
    if (known)
        return *known;

    HdBytes text = {0};
    struct stat status;
    if (stat(file, &status) == 0 && S_ISREG(status.st_mode))
        text = text_read_file(diags->log.arena, file);
    return remember_source(diags, file, text.data ? text : (HdBytes){"", 0});
}

void diag_set_source(HdDiags *diags, const char *file, HdBytes text)
{
    char *copy = arena_alloc(diags->log.arena, text.size + 1);
    if (text.size)
        memcpy(copy, text.data, text.size);
    remember_source(diags, file, (HdBytes){copy, text.size});
}

bool diag_refuse_utf16(HdDiags *diags, const char *file)
{
    if (!utf8_is_really_utf16(diag_source(diags, file)))
        return false;
    diag_set_source(diags, file, (HdBytes){"", 0});
    diag_error(diags, (HdLoc){file, 1, 0}, DIAG_UTF16);
    return true;
}

static HdBytes find_line(HdBytes text, uint32_t number)
{
    const char *at = text.data, *end = at + text.size;
    for (const char *next;; at = next + 1) {
        next = memchr(at, '\n', (size_t)(end - at));
        if (number-- <= 1)
            return (HdBytes){at,
                             (size_t)((next ? next - (next > at && next[-1] == '\r') : end) - at)};
        if (!next)
            return (HdBytes){0};
    }
}

static void quote_line(HdDiags *diags, HdLoc loc)
{
    HdText *log = &diags->log, indent = {.arena = log->arena};
    HdBytes line = find_line(diag_source(diags, loc.file), loc.line);
    if (line.size == 0 || line.size > LONGEST_QUOTED_LINE)
        return;
    text_printf(log, "%5u | ", loc.line);
    /* Tabs are repeated, and a UTF-8 sequence counts once, so that the caret lines up. */
    for (size_t i = 0, length; i < line.size; i += length) {
        size_t start = log->size;
        length = utf8_put_visible(log, line.data + i);
        for (size_t width = length > 1 ? 1 : log->size - start; i + 1 < loc.column && width;
             width--)
            text_putc(&indent, line.data[i] == '\t' ? '\t' : ' ');
    }
    text_putc(log, '\n');
    if (loc.column && loc.column <= line.size + 1)
        text_printf(log, "      | %s^\n", text_string(&indent));
}

static void keep_message(HdDiags *diags, HdMessageKind kind, HdLoc loc, const char *text)
{
    HdArena *arena = diags->log.arena;
    loc = loc.file ? (HdLoc){arena_strdup(arena, loc.file), loc.line, loc.column} : (HdLoc){0};
    VEC_PUSH(arena, &diags->messages, (HdMessage){kind, loc, arena_strdup(arena, text)});
}

__attribute__((format(printf, 5, 0))) static void report(HdDiags *diags, HdLoc loc,
                                                         HdMessageKind kind, const char *flag,
                                                         const char *format, va_list args)
{
    static const char *const kinds[] = {"error", "warning", "note", "remark"};
    if (diags->muted)
        return;
    if (!loc.file)
        text_puts(&diags->log, "heddle");
    else if (loc.column)
        text_printf(&diags->log, "%s:%u:%u", loc.file, loc.line, loc.column);
    else
        text_printf(&diags->log, "%s:%u", loc.file, loc.line);
    text_printf(&diags->log, ": %s: ", kinds[kind]);
    size_t start = diags->log.size;
    for (const char *at = arena_vprintf(diags->log.arena, format, args); *at;)
        at += utf8_put_visible(&diags->log, at);
    if (diags->keeps_messages)
        keep_message(diags, kind, loc, diags->log.data + start);
    text_printf(&diags->log, "%s\n", flag);
    if (loc.file)
        quote_line(diags, loc);
}

void diag_verror(HdDiags *diags, HdLoc loc, const char *format, va_list args)
{
    diags->muted = ++diags->errors > DIAG_MAX_ERRORS;
    if (diags->errors == DIAG_MAX_ERRORS + 1)
        text_puts(&diags->log, "heddle: note: further errors are not shown\n");
    report(diags, loc, DIAG_ERROR, "", format, args);
}

void diag_error(HdDiags *diags, HdLoc loc, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    diag_verror(diags, loc, format, args);
    va_end(args);
}

void diag_warning(HdDiags *diags, HdLoc loc, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    diags->muted = diags->no_warnings;
    if (diags->warnings_are_errors && !diags->no_warnings)
        diag_verror(diags, loc, format, args);
    else
        report(diags, loc, DIAG_WARNING, "", format, args);
    va_end(args);
}

void diag_note(HdDiags *diags, HdLoc loc, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report(diags, loc, DIAG_NOTE, "", format, args);
    va_end(args);
}

void diag_remark(HdDiags *diags, HdRemark remark, bool passed, HdLoc loc, const char *format, ...)
{
    diags->muted = !(passed ? diags->remark_passed : diags->remark_missed)[remark];
    if (diags->muted)
        return;
    const char *flag = arena_printf(diags->log.arena, " [-Rpass%s=%s]", passed ? "" : "-missed",
                                    diag_remark_name(remark));
    va_list args;
    va_start(args, format);
    report(diags, loc, DIAG_REMARK, flag, format, args);
    va_end(args);
}
