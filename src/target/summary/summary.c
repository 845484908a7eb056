/* Turns the objects that a kernel reaches into paths. */
#include "target/summary/summary.h"

#include "target/summary/trace.h"

typedef VEC(HdPath) HdPathList;

/* Returns the uses of it and of its descendants. It is left out if there are none. */
static uint8_t add_path(HdArena *arena, HdPathList *paths, const HdObject *object, HdPath path)
{
    path.slot = object->slot;
    path.uses = object->kind == OBJECT_ARGUMENT ? object->uses : object->uses & ~HD_USE_ESCAPES;
    path.address_store_count = object->address_stores.count;
    if (path.address_store_count)
        path.address_stores = arena_copy(arena, object->address_stores.items,
                                         path.address_store_count * sizeof(HdOffsets));
    uint32_t index = paths->count;
    VEC_PUSH(arena, paths, path);
    VEC_FOR_EACH(loaded, &object->loaded)
        path.uses_below |= add_path(arena, paths, *loaded, (HdPath){.argument = -1});
    path.descendants = paths->count - index - 1;
    paths->items[index] = path;
    if (!path.uses && !path.uses_below)
        paths->count = index;
    return path.uses | path.uses_below;
}

HdSummary summary_of_kernel(HdArena *arena, const HdFunc *kernel)
{
    HdTracedKernel traced = trace_kernel(arena_scratch(arena), kernel);
    HdPathList paths = {0};
    uint8_t *argument_uses = ARENA_ARRAY(arena, uint8_t, kernel->params.count + 1);
    for (uint32_t i = 0; i < kernel->params.count; i++) {
        if (!traced.arguments[i])
            continue;
        argument_uses[i] = traced.arguments[i]->uses & (HD_USE_WRITES | HD_USE_ESCAPES);
        add_path(arena, &paths, traced.arguments[i], (HdPath){.argument = (int32_t)i});
    }
    VEC_FOR_EACH(it, &traced.globals) {
        const HdSymbol *symbol = (*it)->symbol;
        if (symbol->global->is_mapped)
            add_path(arena, &paths, *it, (HdPath){.argument = -1, .variable = symbol->name});
    }
    HdSummary summary = {kernel->symbol->name, paths.items,
                         paths.count,          traced.unknown->uses & ~HD_USE_ESCAPES,
                         argument_uses,        traced.reveals_loaded};
    arena_free(arena_scratch(arena));
    return summary;
}
