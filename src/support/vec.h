/* Growable arrays in an arena. A zeroed one is empty. */
#pragma once

#include "support/arena.h"

#include <stdint.h>

#define VEC(Type) \
    struct { \
        Type *items; \
        uint32_t count, capacity; \
    }

/* `vec` is evaluated more than once, and `item` before the array grows. */
#define VEC_PUSH(arena, vec, ...) \
    do { \
        __typeof__(*(vec)->items) pushed_ = (__VA_ARGS__); \
        if ((vec)->count == (vec)->capacity) \
            (vec)->items = vec_grow(arena, (vec)->items, &(vec)->capacity, sizeof pushed_); \
        (vec)->items[(vec)->count++] = pushed_; \
    } while (0)

/* The place of a new last element, for a large one that is best built there. */
#define VEC_ADD(arena, vec) \
    ((vec)->count == (vec)->capacity \
         ? (void)((vec)->items = \
                      vec_grow(arena, (vec)->items, &(vec)->capacity, sizeof *(vec)->items)) \
         : (void)0, \
     &(vec)->items[(vec)->count++])

#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])

/* `it` points to each element in turn. The array must not grow meanwhile. */
#define VEC_FOR_EACH(it, vec) \
    for (__typeof__(*(vec)->items) *it = (vec)->items; it && it < (vec)->items + (vec)->count; it++)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

void *vec_grow(HdArena *arena, const void *items, uint32_t *capacity, size_t element_size);
