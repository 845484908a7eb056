/* Macro expansion (C17 6.10.3).
 *
 * An expansion is a context on a stack, and its macro is active until a read goes past its end. A
 * name that is read while its macro is active is painted for good. Only arguments are expanded
 * by recursion. Buffers are reused, so memory follows the largest expansion rather than their sum.
 */
#include "front/preprocess/internal.h"

enum { DEEPEST_ARGUMENT = 400, LONGEST_EXPANSION = 1 << 21 };

typedef struct {
    PpToken name;
    PpMacro *macro;
    PpTokens *written, *expanded; /* all arguments, one after another */
    uint32_t first_argument;      /* in the preprocessor's stack of them */
    bool omits_variadic;
} Invocation;

/* ---- Buffers and contexts ---- */

static PpTokens *take_buffer(Preprocessor *pp)
{
    if (!pp->spare_buffers.count)
        return ARENA_NEW(pp->arena, PpTokens);
    return pp->spare_buffers.items[--pp->spare_buffers.count];
}

static void return_buffer(Preprocessor *pp, PpTokens *buffer)
{
    buffer->count = 0;
    VEC_PUSH(pp->arena, &pp->spare_buffers, buffer);
}

static void append(Preprocessor *pp, PpTokens *buffer, const PpToken *token)
{
    /* New memory costs more than its reuse. */
    if (buffer->count == buffer->capacity)
        pp_spend(pp, 4 * (size_t)buffer->count);
    if (buffer->count == LONGEST_EXPANSION)
        pp_give_up(pp, pp->origin, "the number of tokens in this expansion", LONGEST_EXPANSION);
    else
        VEC_PUSH(pp->arena, buffer, *token);
}

static PpRange whole(const PpTokens *buffer)
{
    return pp_range(buffer, 0, buffer->count);
}

static void pop_context(Preprocessor *pp)
{
    PpContext *context = &pp->contexts.items[--pp->contexts.count];
    if (context->macro)
        context->macro->is_active = false;
    if (context->buffer)
        return_buffer(pp, context->buffer);
}

void pp_begin_line(Preprocessor *pp, PpScanner *scanner)
{
    PpTokens *line = take_buffer(pp);
    PpToken token;
    do {
        token = pp_scan(pp, scanner);
        append(pp, line, &token);
    } while (token.kind != PP_END);
    VEC_PUSH(pp->arena, &pp->contexts, (PpContext){whole(line), NULL, line});
}

void pp_end_line(Preprocessor *pp)
{
    while (VEC_LAST(&pp->contexts).macro)
        pop_context(pp);
    pop_context(pp);
    pp->has_pending_space = false;
}

/* ---- Reading ---- */

/* The context that has the next token, or NULL if the file has. */
static PpContext *current_context(Preprocessor *pp)
{
    while (pp->contexts.count) {
        PpContext *context = &VEC_LAST(&pp->contexts);
        PpRange *rest = &context->rest;
        for (; rest->at != rest->end && rest->at->kind == PP_PLACEMARKER; rest->at++)
            pp->has_pending_space |= rest->at->has_space;
        if (rest->at != rest->end || !context->macro)
            return context;
        pop_context(pp);
    }
    return NULL;
}

PpToken pp_read(Preprocessor *pp)
{
    PpContext *context = current_context(pp);
    if (!context && !pp->has_pending_space)
        return pp_read_file(pp);
    if (pp->has_stopped || (context && context->rest.at == context->rest.end))
        return (PpToken){.text = ""};
    bool has_space = pp->has_pending_space;
    PpToken token = context ? *context->rest.at : pp_read_file(pp);
    if (context && token.kind != PP_END)
        context->rest.at++;
    if (has_space)
        token.has_space = true;
    pp->has_pending_space = false;
    if (token.kind == PP_NAME && token.name->macro && token.name->macro->is_active)
        token.is_painted = true;
    return token;
}

/* A directive or a file's end also ends the search. */
static bool is_before_parenthesis(Preprocessor *pp)
{
    const PpContext *context = current_context(pp);
    if (context)
        return context->rest.at != context->rest.end && pp_is(context->rest.at, "(");
    if (!pp->has_ahead)
        pp->ahead = pp_scan(pp, pp_scanner(pp));
    pp->has_ahead = true;
    return pp_is(&pp->ahead, "(");
}

/* ---- Arguments ---- */

static bool check_argument_count(Preprocessor *pp, Invocation *call)
{
    const PpMacro *macro = call->macro;
    uint32_t given = pp->arguments.count - call->first_argument, wanted = macro->parameters.count;
    bool is_empty = given == 1 && !call->written->count;
    call->omits_variadic = macro->is_variadic && (given + 1 == wanted || is_empty);
    if (macro->is_variadic && given + 1 == wanted)
        VEC_PUSH(pp->arena, &pp->arguments, (PpArgument){0});
    else if (given != wanted && (wanted || !is_empty)) {
        wanted -= macro->is_variadic;
        pp_error(pp, &call->name, "macro '%s' takes %s%u argument%s, but is given %u",
                 call->name.name->text, macro->is_variadic ? "at least " : "", wanted,
                 wanted == 1 ? "" : "s", given);
        return false;
    }
    return true;
}

static bool read_arguments(Preprocessor *pp, Invocation *call)
{
    const PpMacro *macro = call->macro;
    pp_read(pp);
    for (uint32_t depth = 0, begin = 0;;) {
        PpToken token = pp_read(pp);
        if (token.kind == PP_END) {
            pp_error(pp, &call->name, "the arguments of macro '%s' are never closed",
                     call->name.name->text);
            return false;
        }
        char c = (char)(token.kind == PP_PUNCTUATOR ? *token.text : 0);
        bool is_in_variadic = macro->is_variadic && pp->arguments.count - call->first_argument ==
                                                        macro->parameters.count - 1;
        if (depth == 0 && (c == ')' || (c == ',' && !is_in_variadic))) {
            VEC_PUSH(pp->arena, &pp->arguments,
                     (PpArgument){.begin = begin, .end = call->written->count});
            begin = call->written->count;
            if (c == ')')
                return pp_spend(pp, begin) && check_argument_count(pp, call);
        } else {
            depth += (c == '(') - (c == ')');
            append(pp, call->written, &token);
        }
    }
}

static PpRange written_argument(Preprocessor *pp, const Invocation *call, uint32_t index)
{
    const PpArgument *argument = &pp->arguments.items[call->first_argument + index];
    return pp_range(call->written, argument->begin, argument->end);
}

static PpRange expanded_argument(Preprocessor *pp, const Invocation *call, uint32_t index)
{
    PpArgument argument = pp->arguments.items[call->first_argument + index];
    if (!argument.is_expanded) {
        if (++pp->depth > DEEPEST_ARGUMENT)
            pp_give_up(pp, pp->origin, "the depth of macro calls in arguments", DEEPEST_ARGUMENT);
        argument.expanded_begin = call->expanded->count;
        VEC_PUSH(pp->arena, &pp->contexts, (PpContext){.rest = written_argument(pp, call, index)});
        for (PpToken token; (token = pp_next(pp)).kind != PP_END;)
            append(pp, call->expanded, &token);
        if (pp->has_pending_space && call->expanded->count > argument.expanded_begin)
            append(pp, call->expanded,
                   &(PpToken){.text = "", .kind = PP_PLACEMARKER, .has_space = true});
        pp_end_line(pp);
        pp->depth--;
        argument.expanded_end = call->expanded->count;
        argument.is_expanded = true;
        pp->arguments.items[call->first_argument + index] = argument;
    }
    return pp_range(call->expanded, argument.expanded_begin, argument.expanded_end);
}

/* ---- # and ## ---- */

static PpToken stringify(Preprocessor *pp, PpRange tokens, PpToken result)
{
    HdText text = {.arena = pp->arena};
    text_putc(&text, '"');
    bool has_space = false;
    for (const PpToken *token = tokens.at; token != tokens.end; token++) {
        has_space |= token->has_space;
        if (token->kind == PP_PLACEMARKER)
            continue;
        if (!pp_spend(pp, token->length))
            break;
        if (has_space && text.size > 1)
            text_putc(&text, ' ');
        has_space = false;
        bool is_literal = token->kind == PP_STRING || token->kind == PP_CHARACTER;
        for (const char *at = token->text; at < token->text + token->length; at++) {
            if (is_literal && (*at == '"' || *at == '\\' || *at == '\n'))
                text_putc(&text, '\\');
            text_putc(&text, (char)(*at == '\n' ? 'n' : *at));
        }
    }
    text_putc(&text, '"');
    pp_spend(pp, text.capacity / 8);
    result.kind = PP_STRING;
    result.text = text.data;
    result.length = (uint32_t)text.size;
    return result;
}

static void paste(Preprocessor *pp, const Invocation *call, PpTokens *out, PpToken right)
{
    PpToken *left = &VEC_LAST(out);
    if (right.kind == PP_PLACEMARKER || !pp_spend(pp, 8 + (left->length + right.length) / 2))
        return;
    if (left->kind != PP_PLACEMARKER) {
        size_t length = left->length + right.length;
        char *text = arena_alloc(pp->arena, length + 2);
        memcpy(mempcpy(text, left->text, left->length), right.text, right.length);
        text[length] = '\n';
        PpScanner scanner = {.at = text, .end = text + length, .is_one_line = true};
        bool is_comment = text[0] == '/' && (text[1] == '*' || text[1] == '/');
        PpToken joined = is_comment ? (PpToken){0} : pp_scan(pp, &scanner);
        if (joined.length != length) {
            pp_error(pp, &call->name, "pasting '%.*s' and '%.*s' does not give a token",
                     (int)left->length, left->text, (int)right.length, right.text);
            append(pp, out, &right);
            return;
        }
        right = joined;
        right.line = left->line;
        right.column = left->column;
    }
    right.has_space = left->has_space;
    *left = right;
}

/* ---- Substitution ---- */

static void substitute(Preprocessor *pp, const Invocation *call, PpRange body, PpTokens *out);

/* The tokens that one item of a body stands for, which may be put into `spare`. */
static PpRange operand_tokens(Preprocessor *pp, const Invocation *call, const PpToken *item,
                              bool is_pasted, PpTokens *spare)
{
    if (item->kind == PP_PARAMETER)
        return is_pasted || item->pastes || item->stringifies
                   ? written_argument(pp, call, item->parameter)
                   : expanded_argument(pp, call, item->parameter);
    PpRange variadic = expanded_argument(pp, call, call->macro->parameters.count - 1);
    spare->count = 0;
    if (variadic.at != variadic.end)
        substitute(pp, call, (PpRange){item + 1, item + 1 + item->enclosed}, spare);
    return whole(spare);
}

/* GNU's `, ## __VA_ARGS__`, which pastes nothing, but drops the comma with the argument. */
static bool is_variadic_after_comma(const Invocation *call, const PpToken *item,
                                    const PpTokens *out)
{
    return item->kind == PP_PARAMETER && call->macro->is_variadic && !item->stringifies &&
           item->parameter == call->macro->parameters.count - 1 && pp_is(&VEC_LAST(out), ",");
}

static void substitute(Preprocessor *pp, const Invocation *call, PpRange body, PpTokens *out)
{
    PpTokens *spare = take_buffer(pp);
    bool is_pasted = false;
    for (const PpToken *item = body.at; item != body.end && pp_spend(pp, 1); item++) {
        PpToken first = *item;
        first.line = call->name.line;
        first.column = call->name.column;
        PpRange rest = {0};
        bool has_space = item->has_space;
        if (item->kind == PP_PARAMETER || item->kind == PP_VA_OPT) {
            PpRange tokens = operand_tokens(pp, call, item, is_pasted, spare);
            if (item->stringifies) {
                first = stringify(pp, tokens, first);
            } else if (tokens.at == tokens.end) {
                first = (PpToken){.text = "", .kind = PP_PLACEMARKER};
            } else {
                first = *tokens.at;
                rest = (PpRange){tokens.at + 1, tokens.end};
                pp_spend(pp, (size_t)(rest.end - rest.at));
            }
        }
        if (is_pasted && is_variadic_after_comma(call, item, out)) {
            out->count -= call->omits_variadic;
            has_space = first.has_space;
            is_pasted = false;
        }
        first.has_space = has_space;
        if (is_pasted)
            paste(pp, call, out, first);
        else
            append(pp, out, &first);
        for (; rest.at != rest.end; rest.at++)
            append(pp, out, rest.at);
        is_pasted = item->pastes;
        item += item->kind == PP_VA_OPT ? item->enclosed : 0;
    }
    return_buffer(pp, spare);
}

static void expand(Preprocessor *pp, const PpToken *name, PpMacro *macro)
{
    Invocation call = {*name, macro, take_buffer(pp), take_buffer(pp), pp->arguments.count, false};
    if (pp_spend(pp, 2) && (!macro->is_function || read_arguments(pp, &call))) {
        PpTokens *out = take_buffer(pp);
        substitute(pp, &call, whole(&macro->body), out);
        VEC_PUSH(pp->arena, &pp->contexts, (PpContext){whole(out), macro, out});
        macro->is_active = true;
        pp->has_pending_space = name->has_space;
    }
    pp->arguments.count = call.first_argument;
    return_buffer(pp, call.expanded);
    return_buffer(pp, call.written);
}

PpToken pp_next(Preprocessor *pp)
{
    for (;;) {
        PpToken token = pp_read(pp);
        if (!pp->contexts.count)
            pp->origin = (HdLoc){pp_scanner(pp)->file, token.line, token.column};
        PpMacro *macro =
            token.kind == PP_NAME && !token.is_painted ? pp_macro(pp, token.name) : NULL;
        if (!macro || (macro->is_function && !is_before_parenthesis(pp)))
            return token;
        if (macro->builtin)
            return pp_expand_builtin(pp, macro->builtin, token);
        expand(pp, &token, macro);
    }
}
