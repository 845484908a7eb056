/* Classes of source characters. None depends on the locale. */
#pragma once

#include "support/utf8.h"

#include <stdbool.h>
#include <stdint.h>

static inline bool char_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool char_is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r' && c != '\n');
}

extern const bool char_in_words[UINT8_MAX + 1];

static inline bool char_is_word(char c)
{
    return char_in_words[(uint8_t)c];
}

/* 16 if it is no hexadecimal digit. */
static inline unsigned char_digit_value(char c)
{
    if (char_is_digit(c))
        return (unsigned)(c - '0');
    return (unsigned)((c | 0x20) - 'a') < 6 ? (unsigned)((c | 0x20) - 'a' + 10) : 16;
}

/* The length of the universal character name at `text`, or 0 if there is no valid one. */
size_t char_read_universal(const char *text, uint32_t *code_point);
/* The first character beyond ASCII that no identifier may have, or NULL. */
const char *char_find_stray(const char *word);
