#include "support/arena.h"

#include "support/format.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_SIZE = 64 << 10,
#if defined __SANITIZE_THREAD__ || defined HEDDLE_FUZZ
    LARGE_CHUNK_SIZE = CHUNK_SIZE, /* each byte of a new block costs time there */
#else
    LARGE_CHUNK_SIZE = 4 << 20,
#endif
    ZEROING_STEP = 1024,
    CACHE_LINE = 64
};
/* glibc's malloc keeps twice its largest freed block for reuse, if that has under 32 MiB. */
enum { LARGEST_CHUNK_SIZE = 31 << 20 };

struct HdArenaChunk {
    HdArenaChunk *previous;
    alignas(max_align_t) char bytes[];
};

void arena_run_out(HdArena *arena)
{
    if (arena->out_of_memory)
        longjmp(*arena->out_of_memory, 1);
    abort();
}

static char *add_chunk(HdArena *arena, size_t size, bool is_zeroed)
{
    HdArenaChunk *chunk =
        is_zeroed ? calloc(1, sizeof *chunk + size) : malloc(sizeof *chunk + size);
    if (!chunk)
        arena_run_out(arena);
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    arena->taken += size;
    ASAN_POISON_MEMORY_REGION(chunk->bytes, size);
    return chunk->bytes;
}

/* Of the next chunk. */
static size_t chunk_size(const HdArena *arena)
{
    if (!arena->is_large)
        return CHUNK_SIZE;
    size_t larger = 4 * ((uintptr_t)arena->chunk_end - (uintptr_t)arena->chunk_start);
    return !larger ? LARGE_CHUNK_SIZE : larger < LARGEST_CHUNK_SIZE ? larger : LARGEST_CHUNK_SIZE;
}

/* A chunk is zeroed a step at a time, since a pass's scratch arena seldom needs much of one. */
static void zero_ahead(HdArena *arena, size_t padded)
{
    if (padded > (uintptr_t)arena->chunk_end - (uintptr_t)arena->next) {
        size_t size = chunk_size(arena);
        arena->chunk_start = arena->next = arena->end = add_chunk(arena, size, false);
        arena->chunk_end = arena->next + size;
    }
    size_t left = (size_t)(arena->chunk_end - arena->end);
    size_t step = padded + ZEROING_STEP < left ? padded + ZEROING_STEP : left;
    ASAN_UNPOISON_MEMORY_REGION(arena->end, step);
    memset(arena->end, 0, step);
    ASAN_POISON_MEMORY_REGION(arena->end, step);
    arena->end += step;
    /* Between compilations the caches forget the chunk. */
    for (size_t ahead = 0; arena->is_large && ahead < ZEROING_STEP; ahead += CACHE_LINE)
        __builtin_prefetch(arena->end + ahead, 1);
}

void *arena_alloc_more(HdArena *arena, size_t size)
{
    if (size > PTRDIFF_MAX / 2)
        arena_run_out(arena);
    size_t padded = arena_padded_size(size);
    char *bytes;
    if (size <= chunk_size(arena) / 4) {
        zero_ahead(arena, padded);
        bytes = arena->next;
        arena->next += padded;
    } else {
        bytes = add_chunk(arena, padded, true);
    }
    ASAN_UNPOISON_MEMORY_REGION(bytes, size);
    return bytes;
}

void *arena_copy(HdArena *arena, const void *bytes, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

void arena_reset(HdArena *arena)
{
    if (arena->scratch)
        arena_free(arena->scratch);
    arena->scratch = NULL;
    for (HdArenaChunk **link = &arena->chunks; *link;) {
        HdArenaChunk *chunk = *link;
        if (chunk->bytes == arena->chunk_start) {
            ASAN_POISON_MEMORY_REGION(chunk->bytes, (size_t)(arena->chunk_end - chunk->bytes));
            link = &chunk->previous;
        } else {
            *link = chunk->previous;
            free(chunk);
        }
    }
    arena->next = arena->end = arena->chunk_start;
}

void arena_free(HdArena *arena)
{
    arena->chunk_start = arena->chunk_end = NULL;
    arena_reset(arena);
}

char *arena_strndup(HdArena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_strdup(HdArena *arena, const char *text)
{
    return arena_strndup(arena, text, strlen(text));
}

char *arena_vprintf(HdArena *arena, const char *format, va_list args)
{
    char small[256];
    va_list measured;
    va_copy(measured, args);
    int length = format_into(small, sizeof small, format, measured);
    va_end(measured);
    if (length < 0)
        arena_run_out(arena);
    if ((size_t)length < sizeof small)
        return arena_strndup(arena, small, (size_t)length);
    char *text = arena_alloc(arena, (size_t)length + 1);
    vsnprintf(text, (size_t)length + 1, format, args);
    return text;
}

char *arena_printf(HdArena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}
