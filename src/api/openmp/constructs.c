/* The entry points that rewritten host code calls: see <heddle/abi.h>. */
#include "api/openmp/numbers.h"
#include "runtime/construct.h"
#include "runtime/host_openmp.h"
#include "runtime/transfer/ledger.h"
#include "runtime/variables.h"

/* NULL for the host. */
static HdDevice *choose_device(const HdSite *site, int number)
{
    if (number == __HEDDLE_DEFAULT_DEVICE)
        number = host_openmp_default_device();
    HdDevice *device;
    if (openmp_find_device(number, &device))
        return device;

    const HdDevices *devices = devices_get();
    if (number < 0 || devices->policy == OFFLOAD_MANDATORY)
        runtime_fail(site, "there is no device %d; the host is %d", number, devices->count);
    static atomic_bool has_warned;
    if (devices->policy == OFFLOAD_DEFAULT && !atomic_exchange(&has_warned, true))
        runtime_warn(site, "there is no device %d, so the host (%d) stands in", number,
                     devices->count);
    return NULL;
}

/* NULL if the construct has nothing to do. */
static HdDevice *choose_memory(const HdSite *site, int number)
{
    HdDevice *device = choose_device(site, number);
    return devices_share_memory() ? NULL : device;
}

void __heddle_register_variables(HdImage *image, const HdVariable *variables, unsigned count)
{
    variables_register(image, variables, count);
}

void __heddle_unregister_variables(HdImage *image, const HdVariable *variables, unsigned count)
{
    (void)image, (void)count;
    variables_unregister(variables);
}

int __heddle_target(HdSite *site, int device_number, HdItem *items, unsigned count, int teams,
                    int threads)
{
    HdDevice *device = choose_device(site, device_number);
    runtime_current_site = site;
    if (device)
        construct_run(device, site, items, count, teams, threads);
    else
        ledger_settle(NULL); /* the host's version of the region has no guards */
    runtime_current_site = NULL;
    return device != NULL;
}

int __heddle_enter_data(HdSite *site, int device_number, HdItem *items, unsigned count)
{
    HdDevice *device = choose_memory(site, device_number);
    if (!device)
        return __HEDDLE_HOST_DEVICE;
    runtime_current_site = site;
    construct_enter(&(HdConstruct){device, site, items, count, NULL}, NULL, NULL);
    runtime_current_site = NULL;
    return device->number;
}

void __heddle_exit_data(HdSite *site, int device_number, HdItem *items, unsigned count)
{
    HdDevice *device = choose_memory(site, device_number);
    if (!device)
        return;
    runtime_current_site = site;
    construct_exit(&(HdConstruct){device, site, items, count, NULL});
    runtime_current_site = NULL;
}

void __heddle_update(HdSite *site, int device_number, HdItem *items, unsigned count)
{
    HdDevice *device = choose_memory(site, device_number);
    if (!device)
        return;
    runtime_current_site = site;
    construct_update(&(HdConstruct){device, site, items, count, NULL});
    runtime_current_site = NULL;
}

void __heddle_refuse_gaps(HdSite *site, const char *name)
{
    runtime_fail(
        site, "the array section '%s' is not contiguous, which only 'target update' allows", name);
}

int __heddle_device_is(int device_number, int low, int high)
{
    HdDevice *device = NULL;
    if (device_number == __HEDDLE_DEFAULT_DEVICE)
        device = choose_device(NULL, device_number);
    else if (!openmp_find_device(device_number, &device))
        return false;
    return arch_in_range((HdArchRange){low, high}, device ? device->ops->arch(device) : ARCH_HOST);
}

void *__heddle_device_address(int device_number, const void *host)
{
    uintptr_t address = (uintptr_t)host;
    HdDevice *device = choose_memory(NULL, device_number);
    if (!device)
        return (void *)address;
    HdDataEnvironment *data = construct_lock_address(device, address);
    HdMapping *mapping = environment_match(data, address);
    if (mapping) {
        mapping->is_exposed = true;
        address = mapping_translate(mapping, address);
    }
    environment_unlock(data);
    return (void *)address;
}
