#include "support/text.h"

#include "support/format.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static void reserve(HdText *text, size_t more)
{
    if (text->size + more < text->capacity)
        return;
    size_t capacity = 2 * (text->size + more) + 64;
    char *data = arena_alloc(text->arena, capacity);
    text->capacity = capacity;
    text->data = text->size ? memcpy(data, text->data, text->size) : data;
}

void text_append(HdText *text, const void *bytes, size_t size)
{
    reserve(text, size);
    if (size)
        memcpy(text->data + text->size, bytes, size);
    text->size += size;
    text->data[text->size] = '\0';
}

void text_puts(HdText *text, const char *string)
{
    text_append(text, string, strlen(string));
}

void text_putc(HdText *text, char c)
{
    reserve(text, 1);
    text->data[text->size++] = c;
    text->data[text->size] = '\0';
}

void text_vprintf(HdText *text, const char *format, va_list args)
{
    char small[256];
    va_list again;
    va_copy(again, args);
    int length = format_into(small, sizeof small, format, args);
    if (length >= 0 && (size_t)length < sizeof small)
        text_append(text, small, (size_t)length);
    else
        text_puts(text, arena_vprintf(text->arena, format, again));
    va_end(again);
}

void text_printf(HdText *text, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    text_vprintf(text, format, args);
    va_end(args);
}

void text_put_quoted(HdText *text, const void *bytes, size_t size)
{
    text_putc(text, '"');
    for (size_t i = 0; i < size; i++) {
        unsigned char c = ((const unsigned char *)bytes)[i];
        if (c >= ' ' && c <= '~' && !strchr("\"\\?", c)) {
            text_putc(text, (char)c);
        } else {
            const unsigned char octal[] = {'\\', '0' + (c >> 6), '0' + (c >> 3 & 7), '0' + (c & 7)};
            text_append(text, octal, sizeof octal);
        }
    }
    text_putc(text, '"');
}

const char *text_string(const HdText *text)
{
    return text->data ? text->data : "";
}

HdBytes text_bytes(const HdText *text)
{
    return (HdBytes){text_string(text), text->size};
}

HdBytes text_read_file(HdArena *arena, const char *path)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return (HdBytes){0};
    HdText text = {.arena = arena};
    char block[16384];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        text_append(&text, block, size);
    int error = ferror(file) ? errno : 0;
    fclose(file);
    errno = error;
    return error ? (HdBytes){0} : text_bytes(&text);
}
