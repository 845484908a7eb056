/* Numbers, characters and strings (C17 6.4.4, 6.4.5). */
#include "front/characters.h"
#include "front/check.h"
#include "front/constant.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

/* ---- Numbers ---- */

/* Removes one of `letters` from anywhere in a suffix, and tells whether there was one. */
static bool take_letter(char *suffix, const char *letters)
{
    char *at = strpbrk(suffix, letters);
    if (at)
        memmove(at, at + 1, strlen(at));
    return at != NULL;
}

static HdExpr *make_real(HdParser *p, const HdToken *token, const HdType *type, long double value,
                         bool is_imaginary)
{
    HdExpr *expr =
        check_leaf(p, EXPR_FLOAT, is_imaginary ? type_complex_of(p->arena, type) : type, token);
    expr->real = value;
    return expr;
}

static HdExpr *parse_real(HdParser *p, const HdToken *token, char *text)
{
    /* The program that calls the compiler may have set a locale with another decimal point. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    char *suffix;
    long double value = strtold_l(text, &suffix, plain);
    bool is_imaginary = take_letter(suffix, "iIjJ");
    const HdType *type =
        library_suffix_type(p, !*suffix && p->options->has_single_constants ? "f" : suffix);
    /* Rounding twice could miss the nearest value. */
    if (type && type->kind == TYPE_FLOAT)
        value = strtof_l(text, NULL, plain);
    else if (type && type->kind == TYPE_DOUBLE)
        value = strtod_l(text, NULL, plain);
    freelocale(plain);
    if (!type)
        return check_fail(p, token->loc, "invalid suffix '%s' on a floating constant", suffix);
    return make_real(p, token, type, value, is_imaginary);
}

/* The first of the types from `kind` on that holds the value (C17 6.4.4.1p5). */
static const HdType *integer_type(HdTypeKind kind, uint64_t value, bool is_unsigned,
                                  bool is_decimal)
{
    for (; kind < TYPE_ULLONG; kind++) {
        const HdType *type = type_basic(kind);
        bool is_signed = type_is_signed(type);
        bool is_allowed = is_signed ? !is_unsigned : is_unsigned || !is_decimal;
        if (is_allowed && value <= UINT64_MAX >> (64 - 8 * type_size(type) + is_signed))
            return type;
    }
    return type_basic(TYPE_ULLONG);
}

static HdExpr *parse_integer(HdParser *p, const HdToken *token, char *digits, unsigned base)
{
    uint64_t value = 0;
    bool overflows = false;
    char *suffix = digits;
    for (; char_digit_value(*suffix) < base; suffix++)
        overflows |= __builtin_mul_overflow(value, base, &value) ||
                     __builtin_add_overflow(value, char_digit_value(*suffix), &value);
    if (overflows)
        return check_fail(p, token->loc, "this integer constant is too large");

    bool is_imaginary = take_letter(suffix, "iIjJ"), is_unsigned = take_letter(suffix, "uU");
    bool is_long = strcmp(suffix, "l") == 0 || strcmp(suffix, "L") == 0;
    bool is_long_long = strcmp(suffix, "ll") == 0 || strcmp(suffix, "LL") == 0;
    if (suffix == digits || (*suffix && !is_long && !is_long_long))
        return check_fail(p, token->loc, "invalid integer constant '%s'",
                          parser_token_text(p, token));
    const HdType *type = integer_type(is_long_long ? TYPE_LLONG
                                      : is_long    ? TYPE_LONG
                                                   : TYPE_INT,
                                      value, is_unsigned, base == 10);
    return is_imaginary ? make_real(p, token, type, (long double)value, true)
                        : check_integer(p, token, type, value);
}

HdExpr *parse_number(HdParser *p)
{
    const HdToken *token = parser_advance(p);
    char *text = arena_strndup(p->arena, p->unit->text.data + token->span.begin,
                               token->span.end - token->span.begin);
    while (take_letter(text, "'"))
        continue;
    char prefix = (char)(text[0] == '0' ? text[1] | 0x20 : 0);
    if (strpbrk(text, prefix == 'x' ? ".pP" : ".eE"))
        return parse_real(p, token, text);
    if (prefix == 'x' || prefix == 'b')
        return parse_integer(p, token, text + 2, prefix == 'x' ? 16 : 2);
    return parse_integer(p, token, text, text[0] == '0' ? 8 : 10);
}

/* ---- Characters and strings ---- */

typedef struct {
    HdText bytes;
    size_t unit_size; /* 1 for UTF-8, 2 for UTF-16, 4 for UTF-32 */
} HdEncoder;

static void put_unit(HdEncoder *encoder, uint32_t unit)
{
    for (size_t i = 0; i < encoder->unit_size; i++)
        text_putc(&encoder->bytes, (char)(unit >> 8 * i));
}

static void put_code_point(HdEncoder *encoder, uint32_t code_point)
{
    if (encoder->unit_size == 1) {
        utf8_put(&encoder->bytes, code_point);
    } else if (encoder->unit_size == 2 && code_point > 0xFFFF) {
        put_unit(encoder, 0xD800 | (code_point - 0x10000) >> 10);
        put_unit(encoder, 0xDC00 | (code_point & 0x3FF));
    } else {
        put_unit(encoder, code_point);
    }
}

static const char *put_source_character(HdEncoder *encoder, const char *at)
{
    if (encoder->unit_size == 1) {
        text_putc(&encoder->bytes, *at);
        return at + 1;
    }
    uint32_t code_point;
    at += utf8_read(at, &code_point);
    put_code_point(encoder, code_point);
    return at;
}

/* `at` is at the backslash. Like gcc, it takes an unknown escape for the character itself. */
static const char *put_escape(HdEncoder *encoder, const char *at)
{
    static const char letters[] = "abeEfnrtv", values[] = "\a\b\033\033\f\n\r\t\v";
    uint32_t value = 0;
    size_t length = char_read_universal(at++, &value);
    if (length) {
        put_code_point(encoder, value);
        return at - 1 + length;
    }
    value = 0;
    if (*at == 'x') {
        for (at++; char_digit_value(*at) < 16; at++)
            value = value << 4 | char_digit_value(*at);
    } else if (char_digit_value(*at) < 8) {
        for (int i = 0; i < 3 && char_digit_value(*at) < 8; i++)
            value = value << 3 | char_digit_value(*at++);
    } else if (*at && strchr(letters, *at)) {
        value = (uint32_t)values[strchr(letters, *at++) - letters];
    } else {
        return put_source_character(encoder, at);
    }
    put_unit(encoder, value);
    return at;
}

static void put_token(const HdParser *p, HdEncoder *encoder, const HdToken *token)
{
    const char *start = p->unit->text.data + token->span.begin;
    const char *end = p->unit->text.data + token->span.end - 1;
    const char *at = strchr(start, *end) + 1;
    bool is_raw = at - start > 1 && at[-2] == 'R';
    if (is_raw) {
        size_t delimiter = strcspn(at, "(") + 1;
        at += delimiter;
        end -= delimiter;
    }
    while (at < end)
        at = *at == '\\' && !is_raw ? put_escape(encoder, at) : put_source_character(encoder, at);
}

/* NULL without a prefix that asks for wide characters. */
static const HdType *wide_type(const HdParser *p, const HdToken *token)
{
    const char *text = p->unit->text.data + token->span.begin;
    switch (text[0]) {
    case 'L': return type_basic(TYPE_INT);
    case 'U': return type_basic(TYPE_UINT);
    case 'u': return text[1] == '8' ? NULL : type_basic(TYPE_USHORT);
    default: return NULL;
    }
}

HdExpr *parse_character(HdParser *p)
{
    const HdToken *token = parser_advance(p);
    const HdType *wide = wide_type(p, token);
    HdEncoder encoder = {{.arena = p->arena}, wide ? type_size(wide) : 1};
    put_token(p, &encoder, token);
    size_t size = encoder.bytes.size;
    if (size == 0)
        return check_fail(p, token->loc, "empty character constant");

    uint64_t value = 0;
    const uint8_t *bytes = (const uint8_t *)encoder.bytes.data;
    if (wide) {
        for (size_t i = 1; i <= encoder.unit_size; i++)
            value = value << 8 | bytes[size - i];
        return check_integer(p, token, wide, value);
    }
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[i];
    if (p->unit->text.data[token->span.begin] == 'u')
        return check_integer(p, token, type_basic(TYPE_UCHAR), value);
    return check_integer(p, token, type_basic(TYPE_INT),
                         size == 1 ? constant_wrap(value, p->char_type) : value);
}

static HdExpr *make_string(HdParser *p, const HdToken *at, const HdType *element, HdBytes bytes)
{
    HdExpr *expr = check_leaf(
        p, EXPR_STRING,
        type_array_of(p->arena, element, (int64_t)(bytes.size / type_size(element))), at);
    expr->string = bytes;
    expr->is_lvalue = true;
    return expr;
}

HdExpr *literal_string(HdParser *p, const HdToken *at, const char *text)
{
    return make_string(p, at, type_qualified(p->arena, p->char_type, QUAL_CONST),
                       (HdBytes){text, strlen(text) + 1});
}

HdExpr *parse_string(HdParser *p)
{
    const HdToken *first = p->token;
    if (!parser_at(p, TOKEN_STRING)) {
        parser_expected(p, "a string");
        return check_error(p, first->loc);
    }
    const HdType *element = p->char_type;
    for (const HdToken *token = first; token->kind == TOKEN_STRING; token++)
        element = wide_type(p, token) ? wide_type(p, token) : element;
    HdEncoder encoder = {{.arena = p->arena}, type_size(element)};
    while (parser_at(p, TOKEN_STRING))
        put_token(p, &encoder, parser_advance(p));
    put_unit(&encoder, 0);
    HdExpr *expr = make_string(p, first, element, text_bytes(&encoder.bytes));
    expr->span = parser_span_from(p, first);
    return expr;
}
