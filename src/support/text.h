/* A growing buffer of text or bytes in an arena. */
#pragma once

#include "support/arena.h"

#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t size;
} HdBytes;

/* Initialise it as `{.arena = arena}`. */
typedef struct {
    HdArena *arena;
    char *data; /* ends in a NUL that `size` does not count; NULL until something is appended */
    size_t size, capacity;
} HdText;

/* The slow path of text_reserve. */
void text_grow(HdText *text, size_t more);

/* Makes room for `more` bytes and the NUL. */
static inline void text_reserve(HdText *text, size_t more)
{
    if (text->size + more >= text->capacity)
        text_grow(text, more);
}

static inline void text_append(HdText *text, const void *bytes, size_t size)
{
    text_reserve(text, size);
    if (size)
        memcpy(text->data + text->size, bytes, size);
    text->size += size;
    text->data[text->size] = '\0';
}

static inline void text_puts(HdText *text, const char *string)
{
    text_append(text, string, strlen(string));
}

static inline void text_putc(HdText *text, char c)
{
    text_reserve(text, 1);
    text->data[text->size++] = c;
    text->data[text->size] = '\0';
}

/* No argument may point into the text itself. */
void text_printf(HdText *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_vprintf(HdText *text, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));
/* Any bytes as a C string literal, quotes included, in printable ASCII and without trigraphs. */
void text_put_quoted(HdText *text, const void *bytes, size_t size);

const char *text_string(const HdText *text);
HdBytes text_bytes(const HdText *text);

/* The first place from `from` on where `word` has no letter, digit or `_` beside it; or NULL. A
 * byte must follow the text. */
const char *text_find_word(HdBytes text, const char *from, const char *word);

static inline bool text_starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

/* The whole file, followed by a NUL. On failure `data` is NULL and errno says why. */
HdBytes text_read_file(HdArena *arena, const char *path);
