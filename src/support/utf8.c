#include "support/utf8.h"

size_t utf8_read(const char *text, uint32_t *code_point)
{
    static const uint32_t least[] = {[2] = 0x80, 0x800, 0x10000};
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
    if (value < least[length] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
        return 1;
    *code_point = value;
    return length;
}

void utf8_put(HdText *text, uint32_t code_point)
{
    static const uint8_t lead[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    text_putc(text, (char)(lead[more] | code_point >> 6 * more));
    while (more--)
        text_putc(text, (char)(0x80 | (code_point >> 6 * more & 0x3F)));
}

size_t utf8_put_visible(HdText *text, const char *at)
{
    uint32_t c;
    size_t length = utf8_read(at, &c);
    if (length > 1 || (c >= ' ' && c <= '~') || c == '\t' || c == '\n')
        text_append(text, at, length);
    else
        text_printf(text, "<%02x>", c);
    return length;
}

bool utf8_is_really_utf16(HdBytes text)
{
    const char *at = text.data;
    if (text.size >= 2 && (!memcmp(at, "\xFF\xFE", 2) || !memcmp(at, "\xFE\xFF", 2)))
        return true;
    return text.size >= 4 && ((!at[0] && !at[2] && at[3]) || (at[0] && !at[1] && !at[3]));
}
