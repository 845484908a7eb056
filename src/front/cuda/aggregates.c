/* Initialising arrays, and classes that take their members from a list. */
#include "front/cuda/building.h"

#include <string.h>

enum { MOST_ELEMENTS_SPELLED_OUT = 16 };

/* The items of a list that are left. */
typedef struct {
    HdExpr **next, **end;
} HdCursor;

/* ---- Arrays ---- */

static bool needs_construction(const HdType *type)
{
    const HdClass *class = cxx_class(type_innermost_element(type));
    return class && class->needs_construction;
}

static void loop_over_elements(HdBuilding *b, HdPlace place, uint64_t first, HdInitStyle style)
{
    HdCxx *x = b->x;
    HdCountedLoop loop = cxx_start_loop(x, first, b->loc);
    HdExpr *element = check_index(&x->p, b->loc, building_object_at(b, place), loop.index);
    HdExpr *body = cxx_initialize_object(x, element, NULL, (HdInitializer){style, .loc = b->loc});
    HdExpr *length = cxx_integer(x, type_basic(TYPE_LONG), (uint64_t)place.type->length, b->loc);
    building_add_effect(b, cxx_finish_loop(x, loop, length, body));
}

static void initialize_rest(HdBuilding *b, HdPlace place, uint64_t first, HdInitStyle style)
{
    int64_t length = place.type->length;
    b->init->leaves_rest &= style == INIT_DEFAULT || (int64_t)first >= length;
    if (needs_construction(place.type) && length - (int64_t)first > MOST_ELEMENTS_SPELLED_OUT)
        loop_over_elements(b, place, first, style);
    else
        for (uint64_t i = first; needs_construction(place.type) && (int64_t)i < length; i++)
            building_initialize(b, place_of_element(place, i), style, (HdExprList){0});
}

static bool is_string_for(const HdType *type, const HdExpr *expr)
{
    return type->kind == TYPE_ARRAY && expr->kind == EXPR_STRING && type_is_integer(type->base) &&
           type_size(type->base) == type_size(expr->type->base);
}

/* Returns how many elements it was given. */
static uint64_t copy_string(HdBuilding *b, HdPlace place, const HdExpr *string)
{
    const HdType *unit = type_unqualified(b->x->arena, place.type->base);
    uint64_t length = (uint64_t)string->type->length;
    if (place.type->length >= 0 && length > (uint64_t)place.type->length)
        cxx_error(b->x, string->loc, "this string is too long for its array");
    for (uint64_t i = 0; i < length; i++) {
        uint64_t value = 0;
        memcpy(&value, string->string.data + i * type_size(unit), type_size(unit));
        building_add_value(b, place_of_element(place, i),
                           cxx_integer(b->x, unit, value, string->loc));
    }
    initialize_rest(b, place, length, INIT_DIRECT);
    return length;
}

static void copy_array(HdBuilding *b, HdPlace place, HdExpr *source)
{
    const HdClass *class = cxx_class(type_innermost_element(place.type));
    if (!class || !class->copies_itself) {
        building_add_bytes(b, place, source);
        return;
    }
    source = building_evaluate_once(b, source);
    for (int64_t i = 0; i < place.type->length && cxx_has_room(b->x, b->loc); i++)
        building_initialize(
            b, place_of_element(place, (uint64_t)i), INIT_DIRECT,
            cxx_list_of(b->x,
                        place_in(b->x, source,
                                 place_of_element((HdPlace){.type = place.type}, (uint64_t)i)),
                        NULL));
}

/* ---- Aggregates ---- */

static uint64_t fill(HdBuilding *b, HdPlace place, HdCursor *items, bool owns_list);

/* An item that cannot initialise all of an aggregate starts its members. */
static void fill_one(HdBuilding *b, HdPlace place, HdCursor *items)
{
    HdExpr *item = *items->next;
    bool is_whole =
        item->kind == EXPR_BRACES || !cxx_is_aggregate(place.type) || check_failed(item) ||
        is_string_for(place.type, item) || !type_size(place.type) ||
        cxx_same_unqualified(item->type, place.type) ||
        (cxx_class(place.type) && (!place.type->tag->fields.count ||
                                   cxx_match(b->x, item, place.type, true).rank != RANK_NONE));
    if (is_whole)
        building_initialize(b, place, INIT_COPY, cxx_list_of(b->x, *items->next++, NULL));
    else
        fill(b, place, items, false);
}

static bool has_plain_item(const HdCursor *items)
{
    return items->next < items->end && (*items->next)->kind != EXPR_DESIGNATOR;
}

static void fill_fields(HdBuilding *b, HdPlace place, HdCursor *items, bool owns_list)
{
    bool is_union = place.type->kind == TYPE_UNION;
    VEC_FOR_EACH(field, &place.type->tag->fields) {
        const HdExpr *item = items->next < items->end ? *items->next : NULL;
        bool is_named =
            item && owns_list && item->kind == EXPR_DESIGNATOR && item->builtin == field->name;
        if (field_is_padding(field))
            continue;
        if (is_named)
            building_initialize(b, place_of_field(place, field), INIT_COPY,
                                cxx_list_of(b->x, (*items->next++)->left, NULL));
        else if (has_plain_item(items))
            fill_one(b, place_of_field(place, field), items);
        else if (!is_union || !item)
            building_initialize_by_default(b, place, field, INIT_DIRECT);
        if (is_union && (is_named || !item || item->kind != EXPR_DESIGNATOR))
            break;
    }
    b->init->leaves_rest &= !is_union;
}

static uint64_t fill(HdBuilding *b, HdPlace place, HdCursor *items, bool owns_list)
{
    uint64_t count = 0;
    if (place.type->kind != TYPE_ARRAY) {
        fill_fields(b, place, items, owns_list);
    } else {
        for (; count < (uint64_t)place.type->length && has_plain_item(items); count++)
            fill_one(b, place_of_element(place, count), items);
        initialize_rest(b, place, count, INIT_DIRECT);
    }
    if (owns_list && items->next < items->end)
        cxx_error(b->x, (*items->next)->loc,
                  has_plain_item(items) ? "there are too many initialisers for '%s'"
                                        : "this names no later member of '%s'",
                  cxx_spell(b->x, place.type));
    return count;
}

uint64_t building_fill(HdBuilding *b, HdPlace place, HdExprList items)
{
    return fill(b, place, &(HdCursor){items.items, items.items + items.count}, true);
}

uint64_t building_initialize_array(HdBuilding *b, HdPlace place, HdInitStyle style, HdExprList args)
{
    HdExpr *only = args.count == 1 ? args.items[0] : NULL;
    if (only && only->kind == EXPR_BRACES && only->args.count == 1 &&
        is_string_for(place.type, only->args.items[0]))
        only = only->args.items[0];
    if (only && is_string_for(place.type, only))
        return copy_string(b, place, only);
    if (only && only->kind == EXPR_BRACES && only->args.count)
        return building_fill(b, place, only->args);
    if (!args.count || (only && only->kind == EXPR_BRACES))
        initialize_rest(b, place, 0, args.count ? INIT_DIRECT : style);
    else if (only && cxx_same_unqualified(only->type, place.type))
        copy_array(b, place, only);
    else
        cxx_error(b->x, b->loc, "an array is initialised by a list in braces");
    return 0;
}
