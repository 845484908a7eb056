/* Runs a target construct: maps, passes the arguments, launches the kernel and unmaps. */
#include "runtime/construct.h"
#include "runtime/team_limits.h"
#include "runtime/variables.h"

#include <string.h>

static void find_kernel(HdDevice *device, HdSite *site, const HdItem *items, unsigned count,
                        HdKernel *kernel)
{
    image_check(site->__image, site);
    if (!device->ops->find_kernel(device, site, kernel))
        runtime_fail(site, "the program has no device code for this construct (%s)",
                     site->__kernel);
    for (unsigned i = 0; i < count; i++)
        if (items[i].__argument >= (int)kernel->argument_count)
            runtime_fail(site, "the kernel %s has no parameter for '%s'", site->__kernel,
                         item_name(&items[i]));
}

/* Returns the allocation, if it made one. */
static uint64_t pass_by_value(const HdConstruct *construct, const HdItem *item, uint64_t *arguments)
{
    if (item->__kind == __HEDDLE_MAP || item->__kind == __HEDDLE_OVERWRITTEN ||
        item->__argument < 0)
        return 0;
    uint64_t *argument = &arguments[item->__argument];
    memcpy(argument, item->__base.__bytes, sizeof *argument);
    if (item->__kind == __HEDDLE_VALUE)
        return 0;

    HdRange range = item_range(item);
    uint64_t allocation,
        copy = construct_allocate(construct, item, range, range.begin, &allocation);
    device_copy(construct->device, COPY_TO_DEVICE, copy, range.begin, item->__size);
    *argument += copy - range.begin;
    return allocation;
}

static void pass_host_addresses(const HdConstruct *construct, uint64_t *arguments)
{
    environment_unlock(variables_lock_environment(construct->device));
    for (const HdItem *item = construct->items; item < construct->items + construct->count; item++)
        if (item->__kind == __HEDDLE_MAP && item->__argument >= 0)
            arguments[item->__argument] = item_base(item);
}

void construct_run(HdDevice *device, HdSite *site, const HdItem *items, unsigned count, int teams,
                   int threads)
{
    HdKernel kernel;
    HdTeamLimits limits = team_limits_apply(device, site);
    find_kernel(device, site, items, count, &kernel);
    HdConstruct construct = {device, site, items, count, &kernel};

    uint64_t arguments[kernel.argument_count + 1], private_copies[kernel.argument_count + 1];
    HdExtent room_for_extents[kernel.argument_count + 1];
    memset(arguments, 0, sizeof arguments);
    HdExtent *extents =
        kernel.wants_extents ? memset(room_for_extents, 0, sizeof room_for_extents) : NULL;
    bool shares_memory = devices_share_memory();
    if (shares_memory)
        pass_host_addresses(&construct, arguments);
    else
        construct_enter(&construct, arguments, extents);
    unsigned copy_count = 0;
    for (unsigned i = 0; i < count; i++) {
        private_copies[copy_count] = pass_by_value(&construct, &items[i], arguments);
        copy_count += private_copies[copy_count] != 0;
    }

    device_launch(device, &(HdLaunch){site, &kernel, arguments, extents, teams, threads, limits});

    for (unsigned i = 0; i < copy_count; i++)
        device->ops->release(device, private_copies[i]);
    if (!shares_memory)
        construct_exit(&construct);
}
