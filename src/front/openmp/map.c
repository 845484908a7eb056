/* The storage that a construct maps: its items, the pointers that lead to them, and their groups.
 */
#include "front/openmp/internal.h"

#include "heddle/abi.h"

static bool is_read_only(const HdType *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->base;
    return type->qualifiers & QUAL_CONST;
}

HdOmpMap *openmp_add_map(HdParser *p, HdOmpDirective *directive, HdExpr *item, uint32_t flags)
{
    /* A const object cannot have changed, and may be in memory that cannot be written. */
    HdOmpPath path = openmp_path(item);
    if (!path.pointer && is_read_only(path.variable->type))
        flags &= ~(uint32_t)__HEDDLE_FROM;

    VEC_FOR_EACH(map, &directive->offload.maps) {
        if (directive->leaves != OMP_UPDATE && openmp_same_expr(map->item, item)) {
            map->flags |= flags;
            return map;
        }
    }
    HdOmpMap map = {.item = item, .flags = flags, .argument = -1};
    VEC_PUSH(p->arena, &directive->offload.maps, map);
    return &VEC_LAST(&directive->offload.maps);
}

void openmp_add_named_maps(HdParser *p, HdOmpDirective *directive)
{
    VEC_FOR_EACH(clause, &directive->clauses) {
        if (clause->kind != CLAUSE_MAP)
            continue;
        VEC_FOR_EACH(item, &clause->items)
            openmp_add_map(p, directive, *item, clause->map_flags)->clause = clause;
    }
}

/* Whether both lie in one variable, or behind one pointer. */
static bool same_object(HdOmpPath a, HdOmpPath b)
{
    return a.variable == b.variable && openmp_same_expr(a.pointer, b.pointer);
}

/* Whether an item maps the pointer, or the whole of something that holds it. */
static bool is_mapped(const HdOmpDirective *directive, HdExpr *pointer)
{
    HdOmpPath path = openmp_path(pointer);
    VEC_FOR_EACH(map, &directive->offload.maps) {
        HdOmpPath other = openmp_path(map->item);
        if (same_object(path, other) && (!other.is_member || openmp_contains(pointer, map->item)))
            return true;
    }
    return false;
}

void openmp_map_pointer_chains(HdParser *p, HdOmpDirective *directive)
{
    /* The list grows as it is read. */
    for (uint32_t i = 0; i < directive->offload.maps.count; i++) {
        HdOmpMap map = directive->offload.maps.items[i];
        HdExpr *pointer = openmp_path(map.item).pointer;
        if (pointer && pointer->kind != EXPR_DECL && !is_mapped(directive, pointer))
            openmp_add_map(p, directive, pointer, __HEDDLE_TO | __HEDDLE_IMPLICIT)->clause =
                map.clause;
    }
}

/* A kernel has one address for an object, so all its parts must keep their distances. A data
 * construct only needs that for the members of a struct. The runtime groups what is iterated. */
void openmp_group_maps(HdOmpDirective *directive)
{
    int group_count = 0;
    VEC_FOR_EACH(map, &directive->offload.maps) {
        HdOmpPath path = openmp_path(map->item);
        for (HdOmpMap *earlier = directive->offload.maps.items; earlier < map; earlier++) {
            HdOmpPath other = openmp_path(earlier->item);
            bool belong_together =
                directive->leaves & OMP_TARGET || path.is_member || other.is_member;
            if (belong_together && same_object(path, other) && !openmp_is_iterated(map) &&
                !openmp_is_iterated(earlier)) {
                earlier->group = earlier->group ? earlier->group : ++group_count;
                map->group = earlier->group;
                break;
            }
        }
    }
}
