/* Region allocation: everything that a compilation makes is freed at once.
 *
 * Allocation never returns NULL. When memory runs out it jumps to `out_of_memory`, which the
 * library's entry points set; since all memory belongs to arenas, the jump leaks nothing. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct HdArenaChunk HdArenaChunk;

/* Zero-initialise it. */
typedef struct HdArena {
    HdArenaChunk *chunks;
    char *next, *end;       /* of what is free and zeroed */
    jmp_buf *out_of_memory; /* NULL aborts instead, which suits only commands and tests */
    struct HdArena *scratch;
    char *chunk_end;
    /* It takes megabytes at a time. glibc's malloc keeps such a block for the next compilation, but
     * returns many small ones to the system, and a third of the time then goes to page faults. */
    bool is_large;
} HdArena;

/* Zeroed, and aligned for any scalar. */
void *arena_alloc(HdArena *arena, size_t size);
void *arena_array(HdArena *arena, size_t count, size_t element_size);
void *arena_copy(HdArena *arena, const void *bytes, size_t size);
void arena_free(HdArena *arena);
/* Does what a failed allocation does. */
_Noreturn void arena_run_out(HdArena *arena);
/* A second arena for short-lived data. It can be freed early, and at the latest goes with this one.
 */
HdArena *arena_scratch(HdArena *arena);

char *arena_strdup(HdArena *arena, const char *text);
char *arena_strndup(HdArena *arena, const char *text, size_t length);
char *arena_printf(HdArena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_vprintf(HdArena *arena, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_array(arena, count, sizeof(Type)))
