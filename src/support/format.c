#include "support/format.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

char *format_decimal(char *at, uint64_t number)
{
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        at++;
    char *digit = at;
    do
        *digit-- = (char)('0' + number % 10);
    while (number /= 10);
    return at + 1;
}

/* These return where they have stopped writing, or NULL if that would be `end` or beyond. */

static inline char *put_string(char *at, const char *end, const char *string, size_t limit)
{
    if (!string)
        return NULL;
    size_t room = (size_t)(end - at), most = limit < room ? limit : room, length = 0;
    for (char c; length < most && (c = string[length]); length++)
        at[length] = c;
    return length < room ? at + length : NULL;
}

static char *put_decimal(char *at, const char *end, uint64_t number, bool is_signed)
{
    if (end - at <= FORMAT_MOST_DIGITS + 1)
        return NULL;
    if (is_signed && (int64_t)number < 0) {
        *at++ = '-';
        number = -number;
    }
    return format_decimal(at, number);
}

/* As "%08X" or "%016lX", which PTX writes floating-point numbers in. */
static char *put_hexadecimal(char *at, const char *end, uint64_t number, int digits)
{
    if (end - at <= digits)
        return NULL;
    for (int i = digits; i-- > 0; number >>= 4)
        at[i] = "0123456789ABCDEF"[number & 15];
    return at + digits;
}

/* Also NULL for a conversion that is left to the C library. */
static char *put_all(char *at, const char *end, const char *format, va_list args)
{
    for (; at && at < end && *format; format++) {
        if (*format != '%') {
            *at++ = *format;
            continue;
        }
        if (format[1] == 's') {
            at = put_string(at, end, va_arg(args, const char *), SIZE_MAX);
            format++;
            continue;
        }
        bool is_long = format[1] == 'l' || format[1] == 'z';
        format += 1 + is_long;
        if (*format == 'u') {
            at = put_decimal(at, end,
                             is_long ? va_arg(args, unsigned long) : va_arg(args, unsigned), false);
        } else if (*format == 'd') {
            at = put_decimal(at, end, (uint64_t)(is_long ? va_arg(args, long) : va_arg(args, int)),
                             true);
        } else if ((*format == '%' || *format == 'c') && !is_long) {
            *at++ = (char)(*format == 'c' ? va_arg(args, int) : '%');
        } else if (strncmp(format, ".*s", 3) == 0) {
            size_t limit = (size_t)va_arg(args, int);
            at = put_string(at, end, va_arg(args, const char *), limit);
            format += 2;
        } else if (strncmp(format, "08X", 3) == 0) {
            at = put_hexadecimal(at, end, va_arg(args, unsigned), 8);
            format += 2;
        } else if (strncmp(format, "016lX", 5) == 0) {
            at = put_hexadecimal(at, end, va_arg(args, unsigned long), 16);
            format += 4;
        } else {
            return NULL;
        }
    }
    return at && at < end ? at : NULL;
}

int format_into(char *buffer, size_t capacity, const char *format, va_list args)
{
    va_list tried;
    va_copy(tried, args);
    char *end = put_all(buffer, buffer + capacity, format, tried);
    va_end(tried);
    if (!end)
        return vsnprintf(buffer, capacity, format, args);
    *end = '\0';
    return (int)(end - buffer);
}
