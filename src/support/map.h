/* Hash maps in an arena, from byte strings or addresses to pointers. A zeroed one is empty.
 * There is no iteration, so that no output can depend on an address. */
#pragma once

#include "support/arena.h"

#include <stdint.h>

typedef struct HdMapEntry HdMapEntry;

typedef struct {
    HdMapEntry *entries;
    uint32_t count, capacity;
} HdMap;

uint64_t hash_bytes(const void *bytes, size_t size);

static inline uint32_t hash_number(uint64_t bits)
{
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    return (uint32_t)((bits ^ bits >> 32) * golden_ratio >> 32);
}

/* Makes room for that many keys in all, which saves growing step by step. */
void map_reserve(HdArena *arena, HdMap *map, uint32_t count);
/* NULL for a missing key. */
void *map_get(const HdMap *map, const void *key, size_t size);
/* The place of the key's value, NULL at first, and valid until the next insertion.
 * The map keeps a copy of a new key. */
void **map_slot(HdArena *arena, HdMap *map, const void *key, size_t size);

void *map_get_string(const HdMap *map, const char *key);
void map_put_string(HdArena *arena, HdMap *map, const char *key, void *value);
void *map_get_pointer(const HdMap *map, const void *key);
void map_put_pointer(HdArena *arena, HdMap *map, const void *key, void *value);
