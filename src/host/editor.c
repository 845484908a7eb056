/* The copying of text, and the tracking of its line markers. */
#include "host/editor.h"

#include <stdlib.h>
#include <string.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Reads `# 12 "file" 1 3`, which describes the line after it. */
static bool read_marker(const char *line, const char *end, HdMarker *place)
{
    if (*line++ != '#')
        return false;
    if (!strncmp(line, "line", 4))
        line += 4;
    line += strspn(line, " \t");
    if (!is_digit(*line))
        return false;
    place->line = (uint32_t)strtoul(line, NULL, 10);

    const char *quote = memchr(line, '"', (size_t)(end - line));
    if (!quote)
        return true;
    const char *flags = end;
    while (flags[-1] != '"')
        flags--;
    place->file = (HdBytes){quote, (size_t)(flags - quote)};
    place->is_system = memchr(flags, '3', (size_t)(end - flags)) != NULL;
    return true;
}

HdEditor editor_start(HdText *out, const HdUnit *unit)
{
    HdEditor e = {.out = out, .text = unit->text};
    if (unit->arch.is_constant)
        e.text.data = ast_patched_text(out->arena, unit, (HdSpan){0, (uint32_t)unit->text.size});
    const char *file = editor_quote(&e, unit->path);
    e.place = (HdMarker){{file, strlen(file)}, 1, false};
    return e;
}

void editor_skip_to(HdEditor *e, uint32_t offset)
{
    const char *text = e->text.data, *newline;
    while ((newline = memchr(text + e->offset, '\n', offset - e->offset))) {
        if (!read_marker(text + e->line_start, newline, &e->place))
            e->place.line++;
        e->offset = e->line_start = (uint32_t)(newline + 1 - text);
    }
    e->offset = offset;
}

static void put_marker(HdEditor *e, HdMarker place)
{
    text_printf(e->out, "# %u %.*s%s\n", place.line, (int)place.file.size, place.file.data,
                place.is_system || e->is_repeating ? " 3" : "");
}

void editor_copy_to(HdEditor *e, uint32_t offset)
{
    const char *text = e->text.data, *newline;
    while (e->is_repeating && (newline = memchr(text + e->offset, '\n', offset - e->offset))) {
        const char *line = text + e->offset;
        bool is_marker = e->offset == e->line_start && read_marker(line, newline, &(HdMarker){0});
        editor_skip_to(e, (uint32_t)(newline + 1 - text));
        if (is_marker)
            put_marker(e, e->place);
        else
            text_append(e->out, line, (size_t)(newline + 1 - line));
    }
    text_append(e->out, text + e->offset, offset - e->offset);
    editor_skip_to(e, offset);
}

void editor_begin_code(HdEditor *e, HdMarker claimed_place)
{
    e->generated = claimed_place;
    e->generated.is_system = true;
    text_putc(e->out, '\n');
}

void editor_end_code(HdEditor *e)
{
    put_marker(e, e->place);
    /* gcc counts no columns past this, and the spaces would grow with the square of a long line. */
    enum { LAST_COLUMN = 4096 };
    size_t column = e->offset - e->line_start;
    if (e->offset < e->text.size && e->text.data[e->offset] != '\n' && column < LAST_COLUMN)
        text_printf(e->out, "%*s", (int)column, "");
}

void editor_line(HdEditor *e, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *line = arena_vprintf(e->out->arena, format, args);
    va_end(args);
    while (*line) {
        size_t length = strcspn(line, "\n");
        put_marker(e, e->generated);
        text_printf(e->out, "%.*s\n", (int)length, line);
        line += length + (line[length] != '\0');
    }
}

const char *editor_source(const HdEditor *e, HdSpan span)
{
    return arena_strndup(e->out->arena, e->text.data + span.begin, span.end - span.begin);
}

const char *editor_quote(const HdEditor *e, const char *text)
{
    HdText quoted = {.arena = e->out->arena};
    text_put_quoted(&quoted, text, strlen(text));
    return text_string(&quoted);
}
