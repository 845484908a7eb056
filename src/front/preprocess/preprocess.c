/* The preprocessor's main loop, its errors and its limit on work. */
#include "front/preprocess/internal.h"

/* In tokens. A few lines of macros can ask for any amount, and this much takes under a second. */
#ifdef HEDDLE_FUZZ
enum { MOST_WORK = 1 << 18 }; /* or such inputs would take all of the time */
#else
enum { MOST_WORK = 1 << 25 };
#endif

HdLoc pp_loc(Preprocessor *pp, const PpToken *token)
{
    if (!token->line)
        return (HdLoc){0};
    return (HdLoc){pp_scanner(pp)->file, token->line, token->column};
}

void pp_error(Preprocessor *pp, const PpToken *token, const char *format, ...)
{
    if (pp->has_stopped)
        return;
    va_list args;
    va_start(args, format);
    diag_verror(pp->diags, pp_loc(pp, token), format, args);
    va_end(args);
    pp->has_stopped = pp->diags->errors > DIAG_MAX_ERRORS;
}

void pp_stop(Preprocessor *pp, HdLoc loc, const char *message)
{
    if (!pp->has_stopped)
        diag_error(pp->diags, loc, "%s", message);
    pp->has_stopped = true;
}

void pp_give_up(Preprocessor *pp, HdLoc loc, const char *what, int limit)
{
    if (!pp->has_stopped)
        pp_stop(pp, loc, arena_printf(pp->arena, "%s exceeds the limit of %d", what, limit));
}

bool pp_spend(Preprocessor *pp, size_t work)
{
    pp->work_left -= (int64_t)work;
    if (pp->work_left < 0)
        pp_give_up(pp, pp->origin, "the work of macros and includes, in tokens,", MOST_WORK);
    return !pp->has_stopped;
}

static bool is_pragma_operator(const PpToken *token)
{
    return token->kind == PP_NAME && token->name->macro &&
           token->name->macro->builtin == BUILTIN_PRAGMA;
}

/* Most of a file is neither a directive nor a macro, and goes straight from the scanner. */
static void write_plain_tokens(Preprocessor *pp)
{
    if (pp->contexts.count || pp->has_ahead || pp->has_pending_space)
        return;
    while (!pp->has_stopped) {
        const PpToken token = pp_scan(pp, pp_scanner(pp));
        if (token.kind == PP_END || token.kind == PP_HASH ||
            (token.kind == PP_NAME && pp_macro(pp, token.name))) {
            pp->ahead = token;
            pp->has_ahead = true;
            return;
        }
        pp->origin = (HdLoc){pp_scanner(pp)->file, token.line, token.column};
        pp_write(pp, &token, pp->origin);
    }
}

static void write_file(Preprocessor *pp)
{
    for (;;) {
        write_plain_tokens(pp);
        PpToken token = pp_next(pp);
        if (token.kind == PP_END)
            return;
        HdLoc loc = pp->origin;
        if (is_pragma_operator(&token))
            token = pp_pragma_operator(pp, token);
        if (token.kind != PP_END)
            pp_write(pp, &token, loc);
    }
}

HdBytes preprocess(HdArena *arena, HdDiags *diags, const HdPreprocessOptions *options,
                   HdNamedText source)
{
    Preprocessor pp = {.arena = arena_scratch(arena),
                       .diags = diags,
                       .options = options,
                       .work_left = MOST_WORK + (int64_t)source.text.size,
                       .output.text.arena = arena};
    pp_define_builtins(&pp);
    VEC_FOR_EACH(flag, &options->macros)
        pp_apply_flag(&pp, *flag);

    pp_enter_source(&pp, source);
    while (pp.files.count && !pp.has_stopped) {
        write_file(&pp);
        pp_leave_file(&pp);
    }
    text_putc(&pp.output.text, '\n');
    arena_free(pp.arena);
    return text_bytes(&pp.output.text);
}
