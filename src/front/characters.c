/* Universal character names, and the characters of identifiers. */
#include "front/characters.h"

#include "support/vec.h"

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

/* C17 D.1 */
static bool is_for_identifiers(uint32_t c)
{
    static const uint16_t ranges[][2] = {
        {0xA8, 0xA8},     {0xAA, 0xAA},     {0xAD, 0xAD},     {0xAF, 0xAF},     {0xB2, 0xB5},
        {0xB7, 0xBA},     {0xBC, 0xBE},     {0xC0, 0xD6},     {0xD8, 0xF6},     {0xF8, 0x167F},
        {0x1681, 0x180D}, {0x180F, 0x1FFF}, {0x200B, 0x200D}, {0x202A, 0x202E}, {0x203F, 0x2040},
        {0x2054, 0x2054}, {0x2060, 0x218F}, {0x2460, 0x24FF}, {0x2776, 0x2793}, {0x2C00, 0x2DFF},
        {0x2E80, 0x2FFF}, {0x3004, 0x3007}, {0x3021, 0x302F}, {0x3031, 0xD7FF}, {0xF900, 0xFD3D},
        {0xFD40, 0xFDCF}, {0xFDF0, 0xFE44}, {0xFE47, 0xFFFD}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (c >= ranges[i][0] && c <= ranges[i][1])
            return true;
    return c >= 0x10000 && c < 0xF0000 && (c & 0xFFFF) <= 0xFFFD;
}

const char *char_find_stray(const char *word)
{
    for (;;) {
        while ((int8_t)*word > 0)
            word++;
        if (!*word)
            return NULL;
        uint32_t c;
        size_t length = utf8_read(word, &c);
        if (length == 1 || !is_for_identifiers(c))
            return word;
        word += length;
    }
}
