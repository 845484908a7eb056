/* Universal character names and UTF-8. */
#include "front/characters.h"

enum { LAST_CODE_POINT = 0x10FFFF };

/* clang-format off */
const bool char_in_words[UINT8_MAX + 1] = {
    ['a' ... 'z'] = true, ['A' ... 'Z'] = true, ['0' ... '9'] = true, ['_'] = true, ['$'] = true,
    [0x80 ... 0xFF] = true};
/* clang-format on */

size_t char_read_universal(const char *text, uint32_t *code_point)
{
    if (text[0] != '\\' || (text[1] != 'u' && text[1] != 'U'))
        return 0;
    size_t length = text[1] == 'u' ? 6 : 10;
    *code_point = 0;
    for (size_t i = 2; i < length; i++) {
        unsigned digit = char_digit_value(text[i]);
        if (digit == 16)
            return 0;
        *code_point = *code_point << 4 | digit;
    }
    bool is_surrogate = *code_point >= 0xD800 && *code_point <= 0xDFFF;
    return *code_point <= LAST_CODE_POINT && !is_surrogate ? length : 0;
}

size_t char_read_utf8(const char *text, uint32_t *code_point)
{
    uint8_t first = (uint8_t)text[0];
    *code_point = first;
    if (first < 0xC2 || first > 0xF4)
        return 1;
    size_t length = 2 + (first >= 0xE0) + (first >= 0xF0);
    uint32_t value = first & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 1;
        value = value << 6 | (text[i] & 0x3F);
    }
    *code_point = value;
    return length;
}

void char_put_utf8(HdText *text, uint32_t code_point)
{
    static const uint8_t lead[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    text_putc(text, (char)(lead[more] | code_point >> 6 * more));
    while (more--)
        text_putc(text, (char)(0x80 | (code_point >> 6 * more & 0x3F)));
}
