/* Formatting for code generators, which spend much of their time on it. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

/* As vsnprintf, but several times as fast where the format has only plain strings, characters and
 * integers. */
int format_into(char *buffer, size_t capacity, const char *format, va_list args)
    __attribute__((format(printf, 3, 0)));
