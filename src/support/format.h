/* Formatting for code generators, which spend much of their time on it. */
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

enum { FORMAT_MOST_DIGITS = 20 };

/* Writes the digits alone, and returns where they end. */
char *format_decimal(char *at, uint64_t number);

/* As vsnprintf, but several times as fast where the format has only plain strings, characters and
 * integers. */
int format_into(char *buffer, size_t capacity, const char *format, va_list args)
    __attribute__((format(printf, 3, 0)));
