/* The memory that a kernel reaches, as objects, and what it does to each.
 *
 * All that is known only grows, and `changed` says that it has. The order of accesses is ignored.
 * The contents of local objects are followed here. Those of others are only named, by where they
 * are loaded from: the runtime knows what is there, and whether a store may have changed it. */
#pragma once

#include "ir/ir.h"
#include "target/summary/offsets.h"

typedef struct HdObject HdObject;

typedef struct {
    HdObject *object;
    HdOffsets at;
} HdPlace;

/* Where a pointer may point. An object occurs once. */
typedef VEC(HdPlace) HdPlaces;

/* Bytes of a local object that may hold an address. */
typedef struct {
    HdOffsets at;
    bool is_copy; /* then `places` are where the bytes come from, and not the addresses in them */
    HdPlaces places;
} HdCell;

typedef enum {
    OBJECT_UNKNOWN, /* anything whose address has escaped */
    OBJECT_ARGUMENT,
    OBJECT_GLOBAL,
    OBJECT_LOADED,
    OBJECT_LOCAL
} HdObjectKind;

struct HdObject {
    HdObjectKind kind;
    uint8_t uses; /* HD_USE_ bits */
    const HdSymbol *symbol;
    HdOffsets slot; /* in its parent */
    uint32_t depth;
    VEC(HdObject *) loaded;
    VEC(HdOffsets) address_stores;
    VEC(HdCell *) cells;
};

typedef struct {
    HdArena *arena;
    HdPlaces unknown; /* the one place in the unknown object */
    uint32_t loaded_count;
    bool changed, reveals_loaded;
} HdObjects;

HdObjects objects_begin(HdArena *arena);
/* The start of a new one. */
HdPlaces objects_add(HdObjects *o, HdObjectKind kind);

/* Adds `from`, moved by a distance. */
void objects_flow(HdObjects *o, HdPlaces *to, HdPlaces from, HdOffsets distance);
void objects_use(HdObjects *o, HdPlaces places, unsigned uses);

/* Sizes are negative where they are not known. */
void objects_load_pointer(HdObjects *o, HdPlaces *result, HdPlaces address);
void objects_load_bytes(HdObjects *o, HdPlaces address, int64_t size);
/* `value` is where the address that is stored may point, and empty for what is no address. */
void objects_store(HdObjects *o, HdPlaces address, int64_t size, HdPlaces value);
void objects_copy(HdObjects *o, HdPlaces to, HdPlaces from, int64_t size);
