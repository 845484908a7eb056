/* The objects of a constant evaluation: bytes, and beside them what their pointers point to. */
#include "front/cuda/machine.h"

#include <string.h>

enum { LARGEST_OBJECT = 1 << 24 };

HdObject *machine_new_object(HdMachine *m, uint64_t size)
{
    HdObject *object = ARENA_NEW(m->x->arena, HdObject);
    m->steps += size <= LARGEST_OBJECT ? (uint32_t)size / 16 : 0;
    *object = (HdObject){.size = size, .is_writable = true};
    object->bytes = size <= LARGEST_OBJECT ? arena_alloc(m->x->arena, size + 1) : NULL;
    return object;
}

static bool can_reach(HdMachine *m, HdDatum place, uint64_t size)
{
    const HdObject *object = place.object;
    if (object && object->size > LARGEST_OBJECT)
        return machine_pass_limit(m, "bytes in one object", LARGEST_OBJECT);
    if (object && !object->bytes && object->base && object->base->kind == EXPR_DECL)
        return machine_fail(m, "the value of '%s' is not known", object->base->decl->name);
    return (object && object->bytes && place.integer <= object->size &&
            size <= object->size - place.integer) ||
           machine_fail(m, "it reaches outside %s", "an object");
}

static bool can_change(HdMachine *m, HdDatum place, uint64_t size)
{
    return can_reach(m, place, size) &&
           (place.object->is_writable || machine_fail(m, "it changes %s", "a constant"));
}

static HdObject **pointee_at(HdMachine *m, HdDatum place)
{
    HdObject *object = place.object;
    if (!object->pointees)
        object->pointees = ARENA_ARRAY(m->x->arena, HdObject *, object->size / sizeof(void *) + 1);
    return &object->pointees[place.integer / sizeof(void *)];
}

bool machine_load(HdMachine *m, HdDatum place, const HdType *type, HdDatum *value)
{
    *value = machine_is_aggregate(type) ? place : (HdDatum){0};
    if (!can_reach(m, place, type_size(type)))
        return false;
    const char *bytes = place.object->bytes + place.integer;
    float single;
    double twice;
    if (type->kind == TYPE_FLOAT)
        value->real = *(float *)memcpy(&single, bytes, sizeof single);
    else if (type->kind == TYPE_DOUBLE)
        value->real = *(double *)memcpy(&twice, bytes, sizeof twice);
    else if (type->kind == TYPE_LONG_DOUBLE)
        memcpy(&value->real, bytes, sizeof value->real);
    else if (!machine_is_aggregate(type) && type_size(type) <= sizeof value->integer)
        value->integer =
            constant_wrap(*(uint64_t *)memcpy(&value->integer, bytes, type_size(type)), type);
    else if (!machine_is_aggregate(type))
        return machine_fail(m, "'%s' is not evaluated", cxx_spell(m->x, type));
    if (type->kind == TYPE_POINTER && place.object->pointees)
        value->object = *pointee_at(m, place);
    return true;
}

bool machine_store(HdMachine *m, HdDatum place, const HdType *type, HdDatum value)
{
    uint64_t size = type_size(type);
    if (!can_change(m, place, size) || (machine_is_aggregate(type) && !can_reach(m, value, size)))
        return false;
    char *bytes = place.object->bytes + place.integer;
    if (machine_is_aggregate(type))
        memmove(bytes, value.object->bytes + value.integer, size);
    else if (type->kind == TYPE_FLOAT)
        memcpy(bytes, &(float){(float)value.real}, size);
    else if (type->kind == TYPE_DOUBLE)
        memcpy(bytes, &(double){(double)value.real}, size);
    else if (type->kind == TYPE_LONG_DOUBLE || size <= sizeof value.integer)
        memcpy(bytes, type->kind == TYPE_LONG_DOUBLE ? (void *)&value.real : &value.integer, size);
    if (type->kind == TYPE_POINTER)
        *pointee_at(m, place) = value.object;
    for (uint64_t at = 0;
         machine_is_aggregate(type) && (value.object->pointees || place.object->pointees) &&
         at + sizeof(void *) <= size;
         at += sizeof(void *))
        *pointee_at(m, (HdDatum){place.object, place.integer + at, 0}) =
            *pointee_at(m, (HdDatum){value.object, value.integer + at, 0});
    m->steps += (uint32_t)size / 64;
    return true;
}

/* ---- Bit-fields ---- */

static uint64_t bytes_spanned(const HdField *bit_field)
{
    return (bit_field->bit_offset + bit_field->bit_width + 7u) / 8;
}

bool machine_load_field(HdMachine *m, HdDatum place, const HdType *type, const HdField *bit_field,
                        HdDatum *value)
{
    if (!bit_field)
        return machine_load(m, place, type, value);
    if (!can_reach(m, place, bytes_spanned(bit_field)))
        return false;
    HdWide bits = 0;
    memcpy(&bits, place.object->bytes + place.integer, bytes_spanned(bit_field));
    unsigned unused = 8 * sizeof bits - bit_field->bit_width;
    bits <<= unused - bit_field->bit_offset;
    *value = (HdDatum){.integer = type_is_signed(type) ? (uint64_t)((__int128)bits >> unused)
                                                       : (uint64_t)(bits >> unused)};
    return true;
}

bool machine_store_field(HdMachine *m, HdDatum place, const HdType *type, const HdField *bit_field,
                         HdDatum *value)
{
    if (!bit_field)
        return machine_store(m, place, type, *value);
    if (!can_change(m, place, bytes_spanned(bit_field)))
        return false;
    HdWide bits = 0, mask = (((HdWide)1 << bit_field->bit_width) - 1) << bit_field->bit_offset;
    memcpy(&bits, place.object->bytes + place.integer, bytes_spanned(bit_field));
    bits = (bits & ~mask) | ((HdWide)value->integer << bit_field->bit_offset & mask);
    memcpy(place.object->bytes + place.integer, &bits, bytes_spanned(bit_field));
    return machine_load_field(m, place, type, bit_field, value);
}

/* ---- Variables ---- */

static bool fill(HdMachine *m, HdObject *object, const HdInit *init)
{
    for (uint32_t i = 0; init && i < init->items.count; i++) {
        const HdInitItem *item = &init->items.items[i];
        HdDatum value;
        if (!machine_evaluate(m, item->value, &value) ||
            (item->type->kind != TYPE_VOID &&
             !machine_store_field(m, (HdDatum){object, item->offset, 0}, item->type,
                                  item->bit_field, &value)))
            return false;
    }
    return true;
}

bool machine_define(HdMachine *m, HdDecl *variable)
{
    HdObject *object = map_get_pointer(m->frame, variable);
    if (object && object->bytes) {
        memset(object->bytes, 0, object->size);
        m->steps += (uint32_t)object->size / 64;
        object->pointees = NULL;
    } else {
        object = machine_new_object(m, type_size(variable->type));
        map_put_pointer(m->x->arena, m->frame, variable, object);
    }
    return fill(m, object, variable->init);
}

/* A variable from outside. Its value is known if it is const and has been folded. */
static HdObject *outer_object(HdMachine *m, HdExpr *base)
{
    const HdDecl *variable = base->kind == EXPR_DECL ? base->decl : NULL;
    const void *key = variable ? (const void *)variable : base->string.data;
    HdObject *object = map_get_pointer(&m->statics, key);
    if (object)
        return object;
    const HdInit *init = variable ? variable->init : NULL;
    bool is_known = init && cxx_qualifiers(variable->type) == QUAL_CONST &&
                    (init->items.count ? init->items.items[0].constant != NULL
                                       : variable->storage == STORAGE_STATIC);
    object = is_known || !variable ? machine_new_object(m, type_size(base->type))
                                   : ARENA_NEW(m->x->arena, HdObject);
    object->base = base;
    map_put_pointer(m->x->arena, &m->statics, key, object);
    if (!variable && object->bytes)
        memcpy(object->bytes, base->string.data, object->size);
    else if (is_known)
        fill(m, object, init);
    object->is_writable = false;
    return object;
}

bool machine_locate(HdMachine *m, HdExpr *expr, HdDatum *place)
{
    HdDatum index;
    *place = (HdDatum){0};
    switch (expr->kind) {
    case EXPR_COMPOUND_LITERAL:
        if (!machine_define(m, expr->decl))
            return false;
        place->object = map_get_pointer(m->frame, expr->decl);
        return true;
    case EXPR_DECL:
    case EXPR_STRING:
        place->object = expr->kind == EXPR_DECL ? map_get_pointer(m->frame, expr->decl) : NULL;
        place->object = place->object ? place->object : outer_object(m, expr);
        return true;
    case EXPR_DEREF: return machine_evaluate(m, expr->left, place);
    case EXPR_MEMBER:
        if (!machine_locate(m, expr->left, place))
            return false;
        place->integer += expr->field->offset;
        return true;
    case EXPR_INDEX:
        if (!machine_evaluate(m, expr->left, place) || !machine_evaluate(m, expr->right, &index))
            return false;
        place->integer += index.integer * type_size(expr->type);
        return true;
    default: return machine_evaluate(m, expr, place);
    }
}
