/* Device symbol names, from the syntax tree alone. */
#include "front/symbol.h"

const char *symbol_device_name(const HdUnit *unit, const HdDecl *decl)
{
    /* A unit that lacks the requirement would take the device's pointer for the variable. */
    if (decl->linkage == LINKAGE_EXTERNAL && unit->shares_memory &&
        decl->on_device == ON_DEVICE_LINK)
        return arena_printf(unit->arena, "%s.shared", decl->symbol);
    if (decl->linkage == LINKAGE_EXTERNAL)
        return decl->symbol;
    if (decl->linkage == LINKAGE_INTERNAL)
        return arena_printf(unit->arena, "%s.%s", decl->symbol, unit->id);
    /* Static locals may share a name, but not a place in the text. */
    return arena_printf(unit->arena, "%s.%u.%s", decl->symbol, decl->span.begin, unit->id);
}
