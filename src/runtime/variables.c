/* The registered `declare target` variables, and their mappings on each device. */
#include "runtime/variables.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint64_t serial; /* from 1; a device has loaded all up to its `registrations_loaded` */
    HdImage *image;
    const HdVariable *variables;
    unsigned count;
} HdRegistration;

/* Its lock is taken after an environment's. */
static struct {
    pthread_mutex_t lock;
    HdRegistration *items; /* oldest first */
    size_t count, capacity;
    atomic_uint_fast64_t serial;
    bool is_on_a_device;
} registry = {.lock = PTHREAD_MUTEX_INITIALIZER};

void image_check(const HdImage *image, const HdSite *site)
{
    if (image->__abi_version == 0)
        runtime_fail(site, "the program was linked without its device code");
    if (image->__abi_version != __HEDDLE_ABI_VERSION)
        runtime_fail(site, "the program needs version %u of the runtime, and this is version %d",
                     image->__abi_version, __HEDDLE_ABI_VERSION);
}

static HdRange range_of(const HdVariable *variable)
{
    return (HdRange){(uintptr_t)variable->__host, (uintptr_t)variable->__host + variable->__size};
}

static void load_link(HdDataEnvironment *data, HdLinkVariable link)
{
    data->links = runtime_grow(data->links, data->link_count, &data->link_capacity, sizeof link);
    data->links[data->link_count++] = link;
    HdMapping *mapping = environment_find(data, link.host);
    if (mapping) {
        mapping->is_exposed = true;
        environment_set_links(data, mapping, true);
    }
}

static void load_variable(HdDataEnvironment *data, const HdVariable *variable, uint64_t address)
{
    if (variable->__is_link && devices_share_memory()) {
        device_copy(data->device, COPY_TO_DEVICE, address, (uintptr_t)&variable->__host,
                    sizeof variable->__host);
        return;
    }
    if (variable->__is_link) {
        load_link(data, (HdLinkVariable){range_of(variable), address});
        return;
    }
    HdMapping *mapping = environment_find(data, range_of(variable));
    if (!mapping) {
        mapping = environment_add(data, range_of(variable), STORAGE_VARIABLE);
        mapping->device = address;
    } else if (mapping->storage != STORAGE_VARIABLE) {
        runtime_fail(NULL, "'%s' was mapped before it was declared for the device",
                     variable->__symbol);
    } else if (mapping->device != address) {
        runtime_fail(NULL,
                     "'%s' is one variable on the host, but the device code of two "
                     "executables or shared libraries defines it",
                     variable->__symbol);
    }
    mapping->references++;
}

static void unload_variable(HdDataEnvironment *data, const HdVariable *variable, uint64_t address)
{
    if (!variable->__is_link) {
        HdMapping *mapping = environment_find(data, range_of(variable));
        if (--mapping->references == 0)
            environment_remove(data, mapping);
        return;
    }
    for (size_t i = 0; i < data->link_count; i++) {
        if (data->links[i].pointer == address) {
            data->links[i] = data->links[--data->link_count];
            return;
        }
    }
}

/* Skips those that the image only declares: the one that defines them registers them too. */
static void for_each_defined(HdDataEnvironment *data, const HdRegistration *registration,
                             void (*action)(HdDataEnvironment *, const HdVariable *, uint64_t))
{
    HdDevice *device = data->device;
    image_check(registration->image, NULL);
    for (unsigned i = 0; i < registration->count; i++) {
        const HdVariable *variable = &registration->variables[i];
        uint64_t address =
            device->ops->find_variable(device, registration->image, variable->__symbol);
        if (address && variable->__size)
            action(data, variable, address);
    }
}

HdDataEnvironment *variables_lock_environment(HdDevice *device)
{
    HdDataEnvironment *data = device->data;
    environment_lock(data);
    if (data->registrations_loaded == registry.serial)
        return data;
    pthread_mutex_lock(&registry.lock);
    registry.is_on_a_device = true;
    for (size_t i = 0; i < registry.count; i++)
        if (registry.items[i].serial > data->registrations_loaded)
            for_each_defined(data, &registry.items[i], load_variable);
    data->registrations_loaded = registry.serial;
    pthread_mutex_unlock(&registry.lock);
    return data;
}

void variables_register(HdImage *image, const HdVariable *variables, unsigned count)
{
    pthread_mutex_lock(&registry.lock);
    registry.items =
        runtime_grow(registry.items, registry.count, &registry.capacity, sizeof *registry.items);
    registry.items[registry.count++] = (HdRegistration){++registry.serial, image, variables, count};
    pthread_mutex_unlock(&registry.lock);
}

const HdVariable *variables_find(const HdImage *image, const char *symbol)
{
    const HdVariable *found = NULL;
    pthread_mutex_lock(&registry.lock);
    for (size_t i = 0; i < registry.count; i++) {
        const HdRegistration *registration = &registry.items[i];
        for (unsigned k = 0; registration->image == image && k < registration->count; k++) {
            const HdVariable *variable = &registration->variables[k];
            if (variable->__size && !strcmp(variable->__symbol, symbol))
                found = variable;
        }
    }
    pthread_mutex_unlock(&registry.lock);
    return found;
}

/* The result's serial is 0 if it was not there. */
static HdRegistration take_registration(const HdVariable *variables)
{
    for (size_t i = registry.count; i-- > 0;) {
        HdRegistration registration = registry.items[i];
        if (registration.variables == variables) {
            memmove(registry.items + i, registry.items + i + 1,
                    (--registry.count - i) * sizeof registration);
            return registration;
        }
    }
    return (HdRegistration){0};
}

void variables_unregister(const HdVariable *variables)
{
    pthread_mutex_lock(&registry.lock);
    bool is_on_a_device = registry.is_on_a_device;
    if (!is_on_a_device)
        take_registration(variables);
    pthread_mutex_unlock(&registry.lock);
    if (!is_on_a_device)
        return;

    /* With every environment locked, no device can pass over it without having loaded it. */
    const HdDevices *devices = devices_get();
    for (int i = 0; i < devices->count; i++)
        environment_lock(devices->items[i].data);
    pthread_mutex_lock(&registry.lock);
    HdRegistration registration = take_registration(variables);
    pthread_mutex_unlock(&registry.lock);
    for (int i = 0; i < devices->count; i++) {
        HdDataEnvironment *data = devices->items[i].data;
        if (registration.serial && registration.serial <= data->registrations_loaded)
            for_each_defined(data, &registration, unload_variable);
        environment_unlock(data);
    }
}
