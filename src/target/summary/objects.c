#include "target/summary/objects.h"

/* Past these, a pointer is unknown, a local object escapes, or a store may be anywhere. */
enum { MAX_DEPTH = 4, MAX_LOADED = 256, MAX_CELLS = 64, MAX_ADDRESS_STORES = 16 };

enum { POINTER_SIZE = 8 };

HdPlaces objects_add(HdObjects *o, HdObjectKind kind)
{
    HdPlace start = {.object = ARENA_NEW(o->arena, HdObject)};
    start.object->kind = kind;
    o->changed = true;
    return (HdPlaces){arena_copy(o->arena, &start, sizeof start), 1, 1};
}

HdObjects objects_begin(HdArena *arena)
{
    HdObjects o = {.arena = arena};
    o.unknown = objects_add(&o, OBJECT_UNKNOWN);
    return o;
}

static void add_place(HdObjects *o, HdPlaces *places, HdPlace place)
{
    VEC_FOR_EACH(known, places) {
        if (known->object != place.object)
            continue;
        HdOffsets joined = offsets_join(known->at, place.at);
        o->changed |= !offsets_equal(joined, known->at);
        known->at = joined;
        return;
    }
    VEC_PUSH(o->arena, places, place);
    o->changed = true;
}

void objects_flow(HdObjects *o, HdPlaces *to, HdPlaces from, HdOffsets distance)
{
    VEC_FOR_EACH(place, &from)
        add_place(o, to, (HdPlace){place->object, offsets_add(place->at, distance)});
}

/* ---- Uses ---- */

static bool is_followed(const HdObject *object)
{
    return object->kind == OBJECT_LOCAL && !(object->uses & HD_USE_ESCAPES);
}

static void reveal_contents(HdObjects *o, const HdObject *object, HdOffsets bytes)
{
    VEC_FOR_EACH(cell, &object->cells)
        if (!(*cell)->is_copy && offsets_overlap((*cell)->at, bytes))
            objects_use(o, (*cell)->places, HD_USE_ESCAPES);
}

static void use_object(HdObjects *o, HdObject *object, unsigned uses)
{
    unsigned added = uses & ~object->uses;
    object->uses |= added;
    o->changed |= added != 0;
    o->reveals_loaded |= object->kind == OBJECT_LOADED && (uses & HD_USE_ESCAPES);
    if (added & HD_USE_ESCAPES)
        reveal_contents(o, object, OFFSETS_ANY);
}

void objects_use(HdObjects *o, HdPlaces places, unsigned uses)
{
    VEC_FOR_EACH(place, &places)
        use_object(o, place->object, uses);
}

/* ---- Loads ---- */

static HdObject *loaded_from(HdObjects *o, HdObject *holder, HdOffsets slot)
{
    VEC_FOR_EACH(loaded, &holder->loaded)
        if (offsets_equal((*loaded)->slot, slot))
            return *loaded;
    bool is_known_to_runtime = holder->kind == OBJECT_ARGUMENT || holder->kind == OBJECT_LOADED ||
                               (holder->kind == OBJECT_GLOBAL && holder->symbol->global->is_mapped);
    if (!is_known_to_runtime || holder->depth == MAX_DEPTH || o->loaded_count == MAX_LOADED)
        return o->unknown.items->object;
    HdObject *loaded = objects_add(o, OBJECT_LOADED).items->object;
    loaded->slot = slot;
    loaded->depth = holder->depth + 1;
    VEC_PUSH(o->arena, &holder->loaded, loaded);
    o->loaded_count++;
    return loaded;
}

static HdOffsets distance_between(HdOffsets from, HdOffsets to)
{
    return offsets_add(to, offsets_scale(from, -1));
}

static void load_from_cell(HdObjects *o, HdPlaces *result, const HdCell *cell, HdOffsets slot)
{
    if (!cell->is_copy) {
        objects_flow(o, result, cell->places, (HdOffsets){0});
        return;
    }
    VEC_FOR_EACH(source, &cell->places) {
        HdOffsets there = offsets_add(distance_between(cell->at, slot), source->at);
        add_place(o, result, (HdPlace){.object = loaded_from(o, source->object, there)});
    }
}

void objects_load_pointer(HdObjects *o, HdPlaces *result, HdPlaces address)
{
    objects_use(o, address, HD_USE_READS);
    VEC_FOR_EACH(place, &address) {
        HdOffsets slot = offsets_with_size(place->at, POINTER_SIZE);
        if (!is_followed(place->object)) {
            add_place(o, result, (HdPlace){.object = loaded_from(o, place->object, slot)});
            continue;
        }
        VEC_FOR_EACH(cell, &place->object->cells)
            if (offsets_overlap((*cell)->at, slot))
                load_from_cell(o, result, *cell, slot);
    }
}

/* An address in other than local memory has escaped already. */
void objects_load_bytes(HdObjects *o, HdPlaces address, int64_t size)
{
    objects_use(o, address, HD_USE_READS);
    VEC_FOR_EACH(place, &address)
        reveal_contents(o, place->object, offsets_with_size(place->at, size));
}

/* ---- Stores ---- */

static void note_address_store(HdObjects *o, HdObject *object, HdOffsets bytes)
{
    use_object(o, object, HD_USE_STORES_ADDRESSES);
    VEC_FOR_EACH(known, &object->address_stores)
        if (offsets_equal(*known, bytes) || offsets_equal(*known, OFFSETS_ANY))
            return;
    if (object->address_stores.count == MAX_ADDRESS_STORES) {
        object->address_stores.count = 0;
        bytes = OFFSETS_ANY;
    }
    VEC_PUSH(o->arena, &object->address_stores, bytes);
}

/* NULL if the object's contents are not followed. */
static HdCell *find_cell(HdObjects *o, HdObject *object, HdOffsets at, bool is_copy)
{
    if (object->cells.count == MAX_CELLS)
        use_object(o, object, HD_USE_ESCAPES);
    if (!is_followed(object))
        return NULL;
    VEC_FOR_EACH(cell, &object->cells)
        if (offsets_equal((*cell)->at, at) && (*cell)->is_copy == is_copy)
            return *cell;
    HdCell cell = {.at = at, .is_copy = is_copy};
    VEC_PUSH(o->arena, &object->cells, arena_copy(o->arena, &cell, sizeof cell));
    return VEC_LAST(&object->cells);
}

static void put(HdObjects *o, HdObject *object, HdCell contents)
{
    HdCell *cell = find_cell(o, object, contents.at, contents.is_copy);
    if (cell) {
        objects_flow(o, &cell->places, contents.places, (HdOffsets){0});
        return;
    }
    note_address_store(o, object, contents.at);
    if (!contents.is_copy)
        objects_use(o, contents.places, HD_USE_ESCAPES);
}

void objects_store(HdObjects *o, HdPlaces address, int64_t size, HdPlaces value)
{
    objects_use(o, address, HD_USE_WRITES);
    if (!value.count)
        return;
    VEC_FOR_EACH(place, &address)
        put(o, place->object, (HdCell){offsets_with_size(place->at, size), false, value});
}

static void copy_place(HdObjects *o, HdPlace to, HdPlace from, int64_t size)
{
    HdOffsets written = offsets_with_size(to.at, size), read = offsets_with_size(from.at, size);
    if (!is_followed(from.object)) {
        put(o, to.object, (HdCell){written, true, {&from, 1, 1}});
    } else if (is_followed(to.object) && to.object != from.object) {
        HdOffsets distance = distance_between(from.at, to.at);
        VEC_FOR_EACH(it, &from.object->cells) {
            const HdCell *cell = *it;
            if (offsets_overlap(cell->at, read))
                put(o, to.object,
                    (HdCell){offsets_add(cell->at, distance), cell->is_copy, cell->places});
        }
    } else {
        reveal_contents(o, from.object, read);
        put(o, to.object, (HdCell){written, false, o->unknown});
    }
}

void objects_copy(HdObjects *o, HdPlaces to, HdPlaces from, int64_t size)
{
    objects_use(o, to, HD_USE_WRITES);
    objects_use(o, from, HD_USE_READS);
    VEC_FOR_EACH(destination, &to)
        VEC_FOR_EACH(source, &from)
            copy_place(o, *destination, *source, size);
}
