/* Macro definitions: #define, #undef, the options, and the macros that are built in. */
#include "front/preprocess/internal.h"

#include <time.h>

typedef struct {
    Preprocessor *pp;
    PpScanner *scanner;
    PpMacro *macro;
    PpToken token;
} Definition;

static void advance(Definition *definition)
{
    definition->token = pp_scan(definition->pp, definition->scanner);
}

static bool refuse(Definition *definition, const char *message)
{
    pp_error(definition->pp, &definition->token, "%s", message);
    return false;
}

static bool read_parameters(Definition *definition)
{
    PpMacro *macro = definition->macro;
    const PpToken *token = &definition->token;
    macro->is_function = true;
    advance(definition);
    for (bool more = !pp_is(token, ")"); more;) {
        macro->is_variadic = pp_is(token, "...");
        if (!macro->is_variadic && token->kind != PP_NAME)
            return refuse(definition, "expected the name of a macro parameter");
        PpName *name = macro->is_variadic
                           ? pp_intern(definition->pp, "__VA_ARGS__", strlen("__VA_ARGS__"))
                           : token->name;
        if (name->parameter)
            return refuse(definition, "this macro parameter is named twice");
        VEC_PUSH(definition->pp->arena, &macro->parameters, name);
        name->parameter = macro->parameters.count;
        advance(definition);
        if (!macro->is_variadic && pp_is(token, "...")) {
            macro->is_variadic = true;
            advance(definition);
        }
        more = !macro->is_variadic && pp_is(token, ",");
        if (more)
            advance(definition);
    }
    if (!pp_is(token, ")"))
        return refuse(definition, "expected ')' after the macro's parameters");
    advance(definition);
    return true;
}

/* The current token as a body holds it: with the # before it, and knowing if it is a parameter. */
static bool read_operand(Definition *definition, PpToken *operand)
{
    const PpToken *token = &definition->token;
    bool has_space = token->has_space;
    bool stringifies = token->kind == PP_HASH && definition->macro->is_function;
    if (stringifies)
        advance(definition);
    *operand = *token;
    operand->has_space = has_space;
    operand->stringifies = stringifies;
    if (token->kind == PP_NAME && token->name->parameter) {
        operand->kind = PP_PARAMETER;
        operand->parameter = token->name->parameter - 1;
    } else if (definition->macro->is_variadic && pp_is(token, "__VA_OPT__")) {
        operand->kind = PP_VA_OPT;
    } else if (stringifies) {
        return refuse(definition, "'#' is not followed by a macro parameter");
    }
    return true;
}

/* To the end of the line, or to the ')' that closes __VA_OPT__. */
static bool read_body(Definition *definition, bool is_optional)
{
    static const char misplaced_paste[] = "'##' needs a token on each side";
    PpTokens *body = &definition->macro->body;
    const PpToken *token = &definition->token;
    PpToken *last = NULL;
    for (int depth = 0; token->kind != PP_END; advance(definition)) {
        depth += pp_is(token, "(") - pp_is(token, ")");
        if (is_optional && depth < 0)
            break;
        if (token->kind == PP_PASTE) {
            if (!last)
                return refuse(definition, misplaced_paste);
            last->pastes = true;
            continue;
        }
        PpToken operand;
        if (!read_operand(definition, &operand))
            return false;
        operand.has_space &= last != NULL;
        uint32_t index = body->count;
        VEC_PUSH(definition->pp->arena, body, operand);
        if (operand.kind == PP_VA_OPT) {
            if (is_optional)
                return refuse(definition, "__VA_OPT__ cannot be nested");
            advance(definition);
            if (!pp_is(token, "("))
                return refuse(definition, "expected '(' after __VA_OPT__");
            advance(definition);
            if (!read_body(definition, true))
                return false;
            body->items[index].enclosed = body->count - index - 1;
        }
        last = &body->items[index];
    }
    if (is_optional && token->kind == PP_END)
        return refuse(definition, "unterminated __VA_OPT__");
    return !last || !last->pastes || refuse(definition, misplaced_paste);
}

/* C17 6.10.3p2 */
static bool are_identical(const PpMacro *a, const PpMacro *b)
{
    if (a->is_function != b->is_function || a->is_variadic != b->is_variadic ||
        a->builtin != b->builtin || a->parameters.count != b->parameters.count ||
        a->body.count != b->body.count)
        return false;
    for (uint32_t i = 0; i < a->parameters.count; i++)
        if (a->parameters.items[i] != b->parameters.items[i])
            return false;
    for (uint32_t i = 0; i < a->body.count; i++) {
        const PpToken *x = &a->body.items[i], *y = &b->body.items[i];
        if (x->length != y->length || memcmp(x->text, y->text, x->length) != 0 ||
            x->has_space != y->has_space || x->pastes != y->pastes ||
            x->stringifies != y->stringifies)
            return false;
    }
    return true;
}

static bool is_macro_name(Preprocessor *pp, const PpToken *token)
{
    if (token->kind != PP_NAME)
        pp_error(pp, token, "expected the name of a macro");
    else if (pp_is(token, "defined"))
        pp_error(pp, token, "'defined' cannot be the name of a macro");
    else
        return true;
    return false;
}

void pp_define(Preprocessor *pp, PpScanner *scanner)
{
    PpToken start = pp_scan(pp, scanner);
    if (!is_macro_name(pp, &start))
        return;
    PpMacro *macro = ARENA_NEW(pp->arena, PpMacro);
    macro->loc = pp_loc(pp, &start);
    const char *after_name = scanner->at;
    Definition definition = {pp, scanner, macro, pp_scan(pp, scanner)};
    bool has_parameters = pp_is(&definition.token, "(") && !definition.token.has_space;
    bool is_valid =
        (!has_parameters || read_parameters(&definition)) && read_body(&definition, false);
    VEC_FOR_EACH(parameter, &macro->parameters)
        (*parameter)->parameter = 0;
    if (!is_valid)
        return;

    PpName *name = start.name;
    if (name->macro && !are_identical(name->macro, macro)) {
        diag_warning(pp->diags, macro->loc, "'%s' is redefined", name->text);
        if (name->macro->loc.file)
            diag_note(pp->diags, name->macro->loc, "the previous definition is here");
    }
    name->macro = macro;
    name->is_settled = true;
    if (pp->options->note_macro)
        pp->options->note_macro(pp->options->listener, name->text,
                                (HdBytes){after_name, (size_t)(scanner->at - after_name)});
}

void pp_undefine(Preprocessor *pp, PpScanner *scanner)
{
    PpToken token = pp_scan(pp, scanner);
    if (is_macro_name(pp, &token)) {
        token.name->macro = NULL;
        token.name->is_settled = true;
        if (pp->options->note_macro)
            pp->options->note_macro(pp->options->listener, token.name->text, (HdBytes){0});
    }
}

void pp_apply_flag(Preprocessor *pp, HdMacroFlag flag)
{
    size_t head = strcspn(flag.text, "=");
    const char *line = arena_printf(pp->arena, "%.*s %s", (int)head, flag.text,
                                    flag.text[head] ? flag.text + head + 1 : "1");
    PpScanner scanner = pp_scan_line(pp, (HdBytes){line, strlen(line)}, (HdLoc){0});
    uint32_t errors = pp->diags->errors;
    (flag.undefines ? pp_undefine : pp_define)(pp, &scanner);
    if (pp->diags->errors != errors)
        diag_note(pp->diags, (HdLoc){0}, "in -%c%s", flag.undefines ? 'U' : 'D', flag.text);
}

PpMacro *pp_macro(Preprocessor *pp, PpName *name)
{
    if (!name->is_settled && pp->options->predefined) {
        name->is_settled = true;
        const char *text = pp->options->predefined(pp->options->context, name->text);
        if (text)
            pp_apply_flag(pp, (HdMacroFlag){.text = text});
    }
    return name->macro;
}

void pp_define_builtins(Preprocessor *pp)
{
    static const char *const names[] = {
        [BUILTIN_LINE] = "__LINE__",
        [BUILTIN_FILE] = "__FILE__",
        [BUILTIN_FILE_NAME] = "__FILE_NAME__",
        [BUILTIN_BASE_FILE] = "__BASE_FILE__",
        [BUILTIN_INCLUDE_LEVEL] = "__INCLUDE_LEVEL__",
        [BUILTIN_COUNTER] = "__COUNTER__",
        [BUILTIN_DATE] = "__DATE__",
        [BUILTIN_TIME] = "__TIME__",
        [BUILTIN_PRAGMA] = "_Pragma",
        [BUILTIN_HAS_INCLUDE] = "__has_include",
        [BUILTIN_HAS_INCLUDE_NEXT] = "__has_include_next",
    };
    for (PpBuiltin builtin = BUILTIN_LINE; builtin < COUNT_OF(names); builtin++) {
        PpName *name = pp_intern(pp, names[builtin], strlen(names[builtin]));
        name->macro = ARENA_NEW(pp->arena, PpMacro);
        name->macro->builtin = builtin;
        name->is_settled = true;
    }
}

/* Not by strftime, whose months depend on the locale. */
static const char *spell_now(HdArena *arena, bool is_date)
{
    static const char months[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
    time_t seconds = time(NULL);
    struct tm now = {0};
    localtime_r(&seconds, &now);
    if (is_date)
        return arena_printf(arena, "%.3s %2d %d", &months[3 * now.tm_mon], now.tm_mday,
                            1900 + now.tm_year);
    return arena_printf(arena, "%02d:%02d:%02d", now.tm_hour, now.tm_min, now.tm_sec);
}

PpToken pp_expand_builtin(Preprocessor *pp, PpBuiltin builtin, PpToken name)
{
    const char *file = pp_scanner(pp)->file, *string = NULL;
    uint32_t number = name.line;
    switch (builtin) {
    case BUILTIN_LINE: break;
    case BUILTIN_INCLUDE_LEVEL: number = pp->files.count - 1; break;
    case BUILTIN_COUNTER: number = pp->counter++; break;
    case BUILTIN_FILE: string = file; break;
    case BUILTIN_FILE_NAME: string = strrchr(file, '/') ? strrchr(file, '/') + 1 : file; break;
    case BUILTIN_BASE_FILE: string = pp->files.items[0].path; break;
    case BUILTIN_DATE:
    case BUILTIN_TIME: string = spell_now(pp->arena, builtin == BUILTIN_DATE); break;
    default: return name;
    }
    HdText text = {.arena = pp->arena};
    if (string)
        text_put_quoted(&text, string, strlen(string));
    else
        text_printf(&text, "%u", number);
    pp_spend(pp, text.capacity / 8);
    name.kind = string ? PP_STRING : PP_NUMBER;
    name.text = text.data;
    name.length = (uint32_t)text.size;
    return name;
}
