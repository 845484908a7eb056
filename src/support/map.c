#include "support/map.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Most keys are addresses or short names, which are kept in the entry itself. */
enum { SHORT_KEY = sizeof(uint64_t) };

typedef struct {
    union {
        uint64_t bits; /* of a short one */
        const void *bytes;
    };
    uint32_t extent; /* one more than its size, and 0 in a free entry */
    uint32_t hash;
} HdMapKey;

struct HdMapEntry {
    HdMapKey key;
    void *value;
};

uint64_t hash_bytes(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

/* Reads that may overlap, but leave out no byte. */
static inline uint64_t pack(const unsigned char *bytes, size_t size)
{
    uint32_t first, last;
    if (size < sizeof first)
        return size ? (uint64_t)(bytes[0] << 16 | bytes[size / 2] << 8 | bytes[size - 1]) : 0;
    memcpy(&first, bytes, sizeof first);
    memcpy(&last, bytes + size - sizeof last, sizeof last);
    return (uint64_t)last << 32 | first;
}

static inline HdMapKey make_key(const void *bytes, size_t size)
{
    uint32_t extent = (uint32_t)size + 1;
    if (size > SHORT_KEY)
        return (HdMapKey){{.bytes = bytes}, extent, (uint32_t)hash_bytes(bytes, size)};
    uint64_t bits = pack(bytes, size);
    return (HdMapKey){{bits}, extent, hash_number(bits)};
}

__attribute__((always_inline)) static inline HdMapEntry *probe(const HdMap *map, HdMapKey key)
{
    size_t size = key.extent - 1;
    for (uint32_t i = key.hash;; i++) {
        HdMapEntry *entry = &map->entries[i & (map->capacity - 1)];
        const HdMapKey *own = &entry->key;
        if (!own->extent ||
            (own->hash == key.hash && own->extent == key.extent &&
             (size > SHORT_KEY ? memcmp(own->bytes, key.bytes, size) == 0 : own->bits == key.bits)))
            return entry;
    }
}

void map_reserve(HdArena *arena, HdMap *map, uint32_t count)
{
    HdMap old = *map;
    uint32_t capacity = old.capacity ? old.capacity : 8;
    while (capacity / 2 < count)
        capacity *= 2;
    if (capacity == old.capacity)
        return;
    map->entries = ARENA_ARRAY(arena, HdMapEntry, capacity);
    map->capacity = capacity;
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (!old.entries[i].key.extent)
            continue;
        uint32_t place = old.entries[i].key.hash;
        while (map->entries[place & (capacity - 1)].key.extent)
            place++;
        map->entries[place & (capacity - 1)] = old.entries[i];
    }
}

static inline void *get(const HdMap *map, const void *key, size_t size)
{
    return map->count ? probe(map, make_key(key, size))->value : NULL;
}

__attribute__((always_inline)) static inline void **slot(HdArena *arena, HdMap *map,
                                                         const void *bytes, size_t size)
{
    if (map->count >= map->capacity / 2)
        map_reserve(arena, map, map->count + 1);
    HdMapKey key = make_key(bytes, size);
    HdMapEntry *entry = probe(map, key);
    if (!entry->key.extent) {
        if (size > SHORT_KEY)
            key.bytes = arena_copy(arena, bytes, size);
        entry->key = key;
        map->count++;
    }
    return &entry->value;
}

void *map_get(const HdMap *map, const void *key, size_t size)
{
    return get(map, key, size);
}

void **map_slot(HdArena *arena, HdMap *map, const void *key, size_t size)
{
    return slot(arena, map, key, size);
}

void *map_get_string(const HdMap *map, const char *key)
{
    return map_get(map, key, strlen(key));
}

void map_put_string(HdArena *arena, HdMap *map, const char *key, void *value)
{
    *map_slot(arena, map, key, strlen(key)) = value;
}

void *map_get_pointer(const HdMap *map, const void *key)
{
    return get(map, &key, sizeof key);
}

void map_put_pointer(HdArena *arena, HdMap *map, const void *key, void *value)
{
    *slot(arena, map, &key, sizeof key) = value;
}
