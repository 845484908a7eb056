/* The expressions of #if and #elif, in 64 bits (C17 6.10.1). */
#include "front/characters.h"
#include "front/preprocess/internal.h"

enum { DEEPEST_EXPRESSION = 500 };

typedef struct {
    uint64_t bits;
    bool is_unsigned;
} Value;

typedef struct {
    Preprocessor *pp;
    PpToken token;
    uint32_t depth;
    bool is_skipped; /* in an operand that is not evaluated */
    bool has_failed;
} Evaluator;

static void advance(Evaluator *e)
{
    if (!e->has_failed)
        e->token = pp_next(e->pp);
}

/* Only the first fault is reported, and then the line seems to end. */
static Value fail(Evaluator *e, const char *message)
{
    if (!e->has_failed)
        pp_error(e->pp, &e->token, "%s in #if", message);
    e->has_failed = true;
    e->token = (PpToken){.text = ""};
    return (Value){0};
}

static bool accept(Evaluator *e, const char *text)
{
    if (!pp_is(&e->token, text))
        return false;
    advance(e);
    return true;
}

static void expect(Evaluator *e, const char *text)
{
    if (!accept(e, text))
        fail(e, arena_printf(e->pp->arena, "expected '%s'", text));
}

/* ---- Operands ---- */

static Value number_value(Evaluator *e)
{
    const char *at = e->token.text, *end = at + e->token.length;
    unsigned base = *at == '0' ? 8 : 10;
    if (base == 8 && end - at > 2 && strchr("xXbB", at[1]) && char_digit_value(at[2]) < 16) {
        base = (at[1] | 0x20) == 'x' ? 16 : 2;
        at += 2;
    }
    uint64_t bits = 0;
    for (; at < end && (char_digit_value(*at) < base || *at == '\''); at++)
        if (*at != '\'' && (__builtin_mul_overflow(bits, base, &bits) ||
                            __builtin_add_overflow(bits, char_digit_value(*at), &bits)))
            return fail(e, "too large an integer");
    bool is_unsigned = at < end && ((*at | 0x20) == 'u' || (end[-1] | 0x20) == 'u');
    if (is_unsigned && (*at | 0x20) == 'u')
        at++;
    else if (is_unsigned)
        end--;
    if (at < end && ((*at | 0x20) != 'l' || end - at > 2 || end[-1] != *at))
        return fail(e, "expected an integer");
    return (Value){bits, is_unsigned || bits > INT64_MAX};
}

/* The character or escape at `*at`, which it passes. */
static uint32_t read_character(const char **at, bool is_wide)
{
    static const char letters[] = "abefnrtv", meanings[] = "\a\b\033\f\n\r\t\v";
    const char *text = *at;
    uint32_t value = (uint8_t)*text;
    size_t length = char_read_universal(text, &value);
    if (length || *text != '\\') {
        *at += length ? length : is_wide ? utf8_read(text, &value) : 1;
        return value;
    }
    unsigned base = text[1] == 'x' ? 16 : 8;
    const char *digits = text + 1 + (base == 16);
    value = 0;
    for (*at = digits; char_digit_value(**at) < base && (base == 16 || *at < digits + 3); ++*at)
        value = value * base + char_digit_value(**at);
    if (*at != digits)
        return value;
    *at = text + 2;
    const char *letter = strchr(letters, text[1]);
    return (uint8_t)(letter ? meanings[letter - letters] : text[1]);
}

static Value character_value(Evaluator *e)
{
    char prefix = *e->token.text;
    const char *at = strchr(e->token.text, '\'') + 1;
    uint32_t value = 0, count = 0;
    for (; *at != '\''; count++) {
        uint32_t character = read_character(&at, prefix != '\'');
        value = prefix == '\'' ? value << 8 | (character & 0xFF) : character;
    }
    if (!count)
        return fail(e, "an empty character constant");
    if (prefix == 'u' || prefix == 'U')
        return (Value){value, true};
    return (Value){(uint64_t)(prefix == '\'' && count == 1 ? (int8_t)value : (int32_t)value),
                   false};
}

/* These leave their last token as the current one. */
static Value defined_value(Evaluator *e)
{
    e->token = pp_read(e->pp);
    bool has_parentheses = pp_is(&e->token, "(");
    if (has_parentheses)
        e->token = pp_read(e->pp);
    if (e->token.kind != PP_NAME)
        return fail(e, "expected a name after 'defined'");
    Value value = {pp_macro(e->pp, e->token.name) != NULL, false};
    if (has_parentheses)
        e->token = pp_read(e->pp);
    return !has_parentheses || pp_is(&e->token, ")") ? value : fail(e, "expected ')'");
}

static Value has_include_value(Evaluator *e, bool is_next)
{
    advance(e);
    if (!pp_is(&e->token, "("))
        return fail(e, "expected '('");
    Value value = {pp_has_include(e->pp, is_next), false};
    advance(e);
    return pp_is(&e->token, ")") ? value : fail(e, "expected ')'");
}

static Value name_value(Evaluator *e)
{
    const PpMacro *macro = e->token.name->macro;
    if (pp_is(&e->token, "defined"))
        return defined_value(e);
    if (macro && macro->builtin >= BUILTIN_HAS_INCLUDE)
        return has_include_value(e, macro->builtin == BUILTIN_HAS_INCLUDE_NEXT);
    return (Value){e->pp->options->is_cxx && pp_is(&e->token, "true"), false};
}

/* ---- Operators ---- */

static Value expression(Evaluator *e);

static Value primary(Evaluator *e)
{
    Value value;
    switch (e->token.kind) {
    case PP_NUMBER: value = number_value(e); break;
    case PP_CHARACTER: value = character_value(e); break;
    case PP_NAME: value = name_value(e); break;
    default: return fail(e, "expected a value");
    }
    advance(e);
    return value;
}

static Value nested(Evaluator *e, Value (*rule)(Evaluator *), bool is_skipped)
{
    if (e->depth == DEEPEST_EXPRESSION)
        return fail(e, arena_printf(e->pp->arena, "the depth of nesting exceeds the limit of %d",
                                    DEEPEST_EXPRESSION));
    bool was_skipped = e->is_skipped;
    e->is_skipped |= is_skipped;
    e->depth++;
    Value value = rule(e);
    e->depth--;
    e->is_skipped = was_skipped;
    return value;
}

static Value unary(Evaluator *e)
{
    if (accept(e, "(")) {
        Value value = nested(e, expression, false);
        expect(e, ")");
        return value;
    }
    char op = *e->token.text;
    if (!accept(e, "+") && !accept(e, "-") && !accept(e, "~") && !accept(e, "!"))
        return primary(e);
    Value value = nested(e, unary, false);
    if (op == '!')
        return (Value){!value.bits, false};
    value.bits = op == '-' ? -value.bits : op == '~' ? ~value.bits : value.bits;
    return value;
}

/* 0 if the token is no binary operator. */
static int precedence(const PpToken *token)
{
    static const struct {
        char text[3], level;
    } operators[] = {{"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
                     {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
                     {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (pp_is(token, operators[i].text))
            return operators[i].level;
    return 0;
}

static bool is_negative(Value value)
{
    return !value.is_unsigned && (int64_t)value.bits < 0;
}

/* As in gcc, a negative count shifts the other way, and a large one shifts everything out. */
static Value shift(Value value, Value count, bool is_left)
{
    uint64_t distance = is_negative(count) ? -count.bits : count.bits;
    uint64_t sign = is_negative(value) ? UINT64_MAX : 0;
    if (is_left != is_negative(count))
        value.bits = distance < 64 ? value.bits << distance : 0;
    else
        value.bits = distance < 64 ? ((value.bits ^ sign) >> distance) ^ sign : sign;
    return value;
}

static uint64_t quotient(uint64_t a, uint64_t b, bool is_unsigned)
{
    if (is_unsigned)
        return a / b;
    return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

static Value apply(Evaluator *e, const PpToken *op, Value left, Value right)
{
    uint64_t a = left.bits, b = right.bits;
    bool is_unsigned = left.is_unsigned || right.is_unsigned;
    bool is_less = is_unsigned ? a < b : (int64_t)a < (int64_t)b;
    char c = op->text[0];
    bool is_long = op->length == 2, is_doubled = is_long && op->text[1] == c;
    switch (c) {
    case '|': return is_doubled ? (Value){a || b, false} : (Value){a | b, is_unsigned};
    case '&': return is_doubled ? (Value){a && b, false} : (Value){a & b, is_unsigned};
    case '^': return (Value){a ^ b, is_unsigned};
    case '=': return (Value){a == b, false};
    case '!': return (Value){a != b, false};
    case '<':
    case '>':
        if (is_doubled)
            return shift(left, right, c == '<');
        return (Value){a == b ? is_long : is_less == (c == '<'), false};
    case '+': return (Value){a + b, is_unsigned};
    case '-': return (Value){a - b, is_unsigned};
    case '*': return (Value){a * b, is_unsigned};
    default: break;
    }
    if (!b && !e->is_skipped) {
        e->token = *op;
        return fail(e, "division by zero");
    }
    uint64_t whole = b ? quotient(a, b, is_unsigned) : 0;
    return (Value){c == '/' ? whole : a - whole * b, is_unsigned};
}

static Value binary(Evaluator *e, int lowest)
{
    Value left = unary(e);
    for (int level; (level = precedence(&e->token)) >= lowest;) {
        PpToken op = e->token;
        bool was_skipped = e->is_skipped;
        e->is_skipped |= pp_is(&op, left.bits ? "||" : "&&");
        advance(e);
        Value right = binary(e, level + 1);
        e->is_skipped = was_skipped;
        left = apply(e, &op, left, right);
    }
    return left;
}

static Value conditional(Evaluator *e)
{
    Value condition = binary(e, 1);
    if (!accept(e, "?"))
        return condition;
    Value yes = nested(e, expression, !condition.bits);
    expect(e, ":");
    Value no = nested(e, conditional, condition.bits);
    return (Value){condition.bits ? yes.bits : no.bits, yes.is_unsigned || no.is_unsigned};
}

static Value expression(Evaluator *e)
{
    Value value = conditional(e);
    while (accept(e, ","))
        value = conditional(e);
    return value;
}

bool pp_evaluate(Preprocessor *pp)
{
    Evaluator e = {.pp = pp};
    pp_begin_line(pp, pp_scanner(pp));
    advance(&e);
    Value value = expression(&e);
    if (e.token.kind != PP_END)
        fail(&e, "expected an operator");
    pp_end_line(pp);
    return value.bits && !e.has_failed;
}
