/* Writes tokens on their source's lines. A macro's expansion goes on the line of its name. */
#include "front/preprocess/internal.h"

enum { MOST_BLANK_LINES = 8, WIDEST_INDENT = 200 };

static bool never_joins(const PpToken *token)
{
    return token->kind == PP_PUNCTUATOR && strchr("()[]{},;", *token->text);
}

void pp_spell(HdText *text, const PpToken *previous, const PpToken *token)
{
    if (previous->kind != PP_END) {
        bool were_adjacent = previous->text + previous->length == token->text;
        if (token->has_space || !(were_adjacent || never_joins(previous) || never_joins(token)))
            text_putc(text, ' ');
    }
    text_append(text, token->text, token->length);
}

static void end_line(PpOutput *out)
{
    text_putc(&out->text, '\n');
    out->line++;
    out->last.kind = PP_END;
}

void pp_write_marker(Preprocessor *pp, const char *file, uint32_t line)
{
    PpOutput *out = &pp->output;
    if (out->last.kind != PP_END)
        end_line(out);
    text_printf(&out->text, "# %u ", line);
    text_put_quoted(&out->text, file, strlen(file));
    text_puts(&out->text, map_get_string(&pp->system_headers, file) ? " 3\n" : "\n");
    pp_spend(pp, strlen(file) / 2);
    out->file = file;
    out->line = line;
}

static void move_to(Preprocessor *pp, HdLoc loc)
{
    PpOutput *out = &pp->output;
    if (loc.file != out->file || loc.line - out->line > MOST_BLANK_LINES)
        pp_write_marker(pp, loc.file, loc.line);
    while (out->line != loc.line)
        end_line(out);
    if (out->last.kind == PP_END && loc.column <= WIDEST_INDENT)
        for (uint32_t column = 1; column < loc.column; column++)
            text_putc(&out->text, ' ');
}

void pp_write(Preprocessor *pp, const PpToken *token, HdLoc loc)
{
    PpOutput *out = &pp->output;
    if (token->kind == PP_PRAGMA && out->last.kind != PP_END)
        end_line(out);
    move_to(pp, loc);
    if (token->kind == PP_PRAGMA)
        text_puts(&out->text, "#pragma ");
    else if (*token->text == '#' && out->last.kind == PP_END)
        pp_error(pp, token, "stray '#' in program"); /* it would pass for a directive */
    pp_spell(&out->text, &out->last, token);
    pp_spend(pp, token->length / 2);
    out->last = *token;
    if (token->kind == PP_NAME && !token->name->is_written && pp->options->note_name) {
        token->name->is_written = true;
        pp->options->note_name(pp->options->listener, token->name->text);
    }
    if (token->kind == PP_STRING)
        for (uint32_t i = 0; i < token->length; i++)
            out->line += token->text[i] == '\n';
    /* An unclosed quote must not take in what follows it. */
    if (token->kind == PP_PRAGMA || (token->kind == PP_OTHER && token->length > 1))
        end_line(out);
}
