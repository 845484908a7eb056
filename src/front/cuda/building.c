/* The items of an initialiser, and assigning to a class member by member. */
#include "front/cuda/building.h"

HdBuilding building_start(HdCxx *x, HdExpr *object, HdLoc loc)
{
    HdBuilding b = {x, object, ARENA_NEW(x->arena, HdInit), loc};
    b.init->leaves_rest = true;
    return b;
}

HdExpr *building_object_at(const HdBuilding *b, HdPlace place)
{
    return cxx_part(b->x, b->object, place.offset, type_unqualified(b->x->arena, place.type));
}

HdPlace place_of_field(HdPlace place, const HdField *field)
{
    return (HdPlace){place.offset + field->offset, field->type, field->is_bit_field ? field : NULL};
}

HdPlace place_of_element(HdPlace place, uint64_t index)
{
    return (HdPlace){place.offset + index * type_size(place.type->base), place.type->base, NULL};
}

void building_add_value(HdBuilding *b, HdPlace place, HdExpr *value)
{
    const HdType *type = type_unqualified(b->x->arena, place.type);
    VEC_PUSH(b->x->arena, &b->init->items,
             (HdInitItem){place.offset, type, place.bit_field, value, NULL});
}

void building_add_effect(HdBuilding *b, HdExpr *effect)
{
    const HdType *nothing = type_basic(TYPE_VOID);
    building_add_value(b, (HdPlace){.type = nothing}, cxx_reinterpret(b->x, effect, nothing));
}

void building_add_bytes(HdBuilding *b, HdPlace place, HdExpr *source)
{
    const HdType *bytes = cxx_bytes_type(b->x, type_size(place.type), type_align(place.type));
    building_add_value(b, (HdPlace){place.offset, bytes, NULL},
                       cxx_value(b->x, cxx_part(b->x, cxx_object(b->x, source), 0, bytes)));
}

HdExpr *building_evaluate_once(HdBuilding *b, HdExpr *source)
{
    HdExpr *definition, *address = cxx_save(b->x, cxx_address(b->x, source), &definition);
    building_add_effect(b, definition);
    HdExpr *object = cxx_follow(b->x, address);
    object->is_rvalue = !cxx_is_lvalue(source);
    return object;
}

HdExpr *place_in(HdCxx *x, HdExpr *object, HdPlace place)
{
    HdExpr *part = cxx_part(x, object, place.offset,
                            cxx_qualified(x, place.type, cxx_qualifiers(object->type)));
    if (place.bit_field) {
        HdField *field = arena_copy(x->arena, place.bit_field, sizeof *field);
        field->offset = place.offset;
        part->field = field;
    }
    return part;
}

/* ---- Assignments ---- */

static HdExpr *store(HdCxx *x, HdExpr *object, HdPlace place, HdExpr *value)
{
    return check_node(&x->p, EXPR_ASSIGN, place.type, value->loc, place_in(x, object, place),
                      value);
}

HdExpr *building_as_assignments(HdBuilding *b, HdPlace place)
{
    HdCxx *x = b->x;
    const HdClass *class = cxx_class(place.type);
    HdExprList effects = {0};
    if (!b->init->leaves_rest && !(class && class->is_empty)) {
        if (!place.bit_field)
            place.type = cxx_bytes_type(x, type_size(place.type), type_align(place.type));
        HdExpr *zeros = cxx_temporary(x, place.type, (HdInitializer){INIT_DIRECT, .loc = b->loc});
        VEC_PUSH(x->arena, &effects, store(x, b->object, place, cxx_value(x, zeros)));
    }
    VEC_FOR_EACH(item, &b->init->items)
        VEC_PUSH(x->arena, &effects,
                 item->type->kind == TYPE_VOID
                     ? item->value
                     : store(x, b->object, (HdPlace){item->offset, item->type, item->bit_field},
                             item->value));
    return cxx_effects(x, effects, b->loc);
}

static void assign_parts(HdBuilding *b, HdExpr *to, HdExpr *from, HdPlace place)
{
    HdCxx *x = b->x;
    const HdClass *class = cxx_class(type_innermost_element(place.type));
    if (place.type->kind != TYPE_ARRAY) {
        building_add_effect(b, cxx_binary(x, TOKEN_ASSIGN, place_in(x, to, place),
                                          place_in(x, from, place), b->loc));
    } else if (class && class->assigns_itself) {
        for (int64_t i = 0; i < place.type->length && cxx_has_room(x, b->loc); i++)
            assign_parts(b, to, from, place_of_element(place, (uint64_t)i));
    } else {
        place.type = cxx_bytes_type(x, type_size(place.type), type_align(place.type));
        building_add_effect(b, store(x, to, place, cxx_value(x, place_in(x, from, place))));
    }
}

HdExpr *cxx_assign_members(HdCxx *x, HdExpr *to, HdExpr *from)
{
    HdClass *class = cxx_class(to->type);
    if (!class->assigns_itself)
        cxx_check_byte_copy(x, from, class->assignment_limits);
    if (!class->assigns_itself && class->data_size == type_size(to->type))
        return check_assign(
            &x->p, to->loc, to,
            cxx_value(x, cxx_class(from->type) == class ? from : cxx_as_base(x, from, class)));
    HdBuilding b = building_start(x, to, to->loc);
    from = building_evaluate_once(&b, cxx_as_base(x, from, class));
    to = building_evaluate_once(&b, to);
    /* A derived class may keep its own members in this one's padding. */
    HdPlace data = {.type = cxx_bytes_type(x, class->data_size, type_align(to->type))};
    if (!class->assigns_itself && !class->is_empty)
        building_add_effect(&b, store(x, to, data, cxx_value(x, place_in(x, from, data))));
    VEC_FOR_EACH(field, &class->type->tag->fields)
        if (class->assigns_itself && !field_is_padding(field))
            assign_parts(&b, to, from, place_of_field((HdPlace){0}, field));
    to->is_rvalue = false;
    return cxx_sequence(x, building_as_assignments(&b, data), to);
}
