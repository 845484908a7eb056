/* Part of a second build of the runtime, which prints the effects that it finds for each launch.
 * A mapping is named by its size in bytes. */
#include "runtime/effects.h"

#include <stdio.h>

void __real_effects_find(const HdConstruct *, HdMapping *const *, HdEffects *);

void __wrap_effects_find(const HdConstruct *construct, HdMapping *const *mappings,
                         HdEffects *effects)
{
    /* The CPU device may ask twice for one launch. */
    static uint64_t printed;
    __real_effects_find(construct, mappings, effects);
    if (printed == construct->device->data->serial)
        return;
    printed = construct->device->data->serial;
    printf("launch:");
    for (unsigned i = 0; i < effects->count; i++) {
        const HdAccessPath *path = &effects->items[i];
        if (path->mapping)
            printf(" %zu", (size_t)(path->mapping->host.end - path->mapping->host.begin));
        else
            printf(" pointer");
        printf("=%s%s%s", path->reads ? "r" : "", path->writes ? "w" : "",
               path->overwritten ? "!" : "");
    }
    if (effects->reads_exposed || effects->writes_exposed)
        printf(" exposed=%s%s", effects->reads_exposed ? "r" : "",
               effects->writes_exposed ? "w" : "");
    putchar('\n');
}
