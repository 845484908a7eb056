/* Region allocation: everything that a compilation makes is freed at once.
 *
 * Allocation never returns NULL. When memory runs out it jumps to `out_of_memory`, which the
 * library's entry points set; since all memory belongs to arenas, the jump leaks nothing. */
#pragma once

#include <sanitizer/asan_interface.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct HdArenaChunk HdArenaChunk;

/* Zero-initialise it. */
typedef struct HdArena {
    HdArenaChunk *chunks;
    char *next, *end;       /* of what is free and zeroed */
    jmp_buf *out_of_memory; /* NULL aborts instead, which suits only commands and tests */
    struct HdArena *scratch;
    char *chunk_start, *chunk_end; /* of the chunk that those are in */
    size_t taken;                  /* the bytes of all the chunks that it has ever had */
    /* It takes megabytes at a time. glibc's malloc keeps such a block for the next compilation, but
     * returns many small ones to the system, and a third of the time then goes to page faults. */
    bool is_large;
} HdArena;

enum { ARENA_ALIGNMENT = _Alignof(max_align_t) };

/* The slow path of arena_alloc. */
__attribute__((malloc, returns_nonnull)) void *arena_alloc_more(HdArena *arena, size_t size);

static inline size_t arena_padded_size(size_t size)
{
    return size ? (size + ARENA_ALIGNMENT - 1) & -(size_t)ARENA_ALIGNMENT : ARENA_ALIGNMENT;
}

/* Zeroed, and aligned for any scalar. */
static inline void *arena_alloc(HdArena *arena, size_t size)
{
    /* What is left is a multiple of the alignment, so it also has room for the padding. */
    char *bytes = arena->next;
    if (size >= (uintptr_t)arena->end - (uintptr_t)bytes)
        return arena_alloc_more(arena, size);
    arena->next = bytes + arena_padded_size(size);
    ASAN_UNPOISON_MEMORY_REGION(bytes, size);
    return bytes;
}

static inline void *arena_array(HdArena *arena, size_t count, size_t element_size)
{
    size_t size;
    return arena_alloc(arena, __builtin_mul_overflow(count, element_size, &size) ? SIZE_MAX : size);
}

void *arena_copy(HdArena *arena, const void *bytes, size_t size);
void arena_free(HdArena *arena);
/* Does what a failed allocation does. */
_Noreturn void arena_run_out(HdArena *arena);
/* Ends the life of all that it holds, but keeps a chunk for what comes next. */
void arena_reset(HdArena *arena);

/* A second arena for short-lived data. It can be freed early, and at the latest goes with this one.
 */
static inline HdArena *arena_scratch(HdArena *arena)
{
    if (!arena->scratch)
        arena->scratch = arena_alloc(arena, sizeof(HdArena));
    arena->scratch->out_of_memory = arena->out_of_memory;
    return arena->scratch;
}

char *arena_strdup(HdArena *arena, const char *text);
char *arena_strndup(HdArena *arena, const char *text, size_t length);
char *arena_printf(HdArena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_vprintf(HdArena *arena, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_array(arena, count, sizeof(Type)))
