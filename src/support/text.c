#include "support/text.h"

#include "support/format.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void text_grow(HdText *text, size_t more)
{
    size_t capacity = 2 * (text->size + more) + 64;
    char *data = arena_alloc(text->arena, capacity);
    text->capacity = capacity;
    text->data = text->size ? memcpy(data, text->data, text->size) : data;
}

void text_vprintf(HdText *text, const char *format, va_list args)
{
    enum { USUAL_ROOM = 32 };
    text_reserve(text, USUAL_ROOM);
    va_list again;
    va_copy(again, args);
    size_t room = text->capacity - text->size;
    int length = format_into(text->data + text->size, room, format, args);
    if (length >= 0 && (size_t)length < room)
        text->size += (size_t)length;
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

/* False if the arena has run out of memory, which leaves the caller a file to close. */
static bool append_file(HdText *text, int file, int *error)
{
    if (setjmp(*text->arena->out_of_memory))
        return false;
    char block[16384];
    for (ssize_t size; !*error && (size = read(file, block, sizeof block));) {
        if (size > 0)
            text_append(text, block, (size_t)size);
        else if (errno != EINTR)
            *error = errno;
    }
    return true;
}

/* Without stdio, whose lack of memory would pass for a file that cannot be read. */
HdBytes text_read_file(HdArena *arena, const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC), error = 0;
    if (file < 0)
        return (HdBytes){0};
    HdText text = {.arena = arena};
    jmp_buf out_of_memory, *outer = arena->out_of_memory;
    arena->out_of_memory = &out_of_memory;
    bool has_room = append_file(&text, file, &error);
    arena->out_of_memory = outer;
    close(file);
    if (!has_room)
        arena_run_out(arena);
    errno = error;
    return error ? (HdBytes){0} : text_bytes(&text);
}

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

const char *text_find_word(HdBytes text, const char *from, const char *word)
{
    const char *end = text.data + text.size;
    size_t length = strlen(word);
    for (const char *at = from; (at = memmem(at, (size_t)(end - at), word, length)); at++)
        if ((at == text.data || !is_in_word(at[-1])) && !is_in_word(at[length]))
            return at;
    return NULL;
}
