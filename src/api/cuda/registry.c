/* The kernels and variables that units have registered, and what they are on each device.
 *
 * Registering only links the unit into a list. Its symbols are entered at the first search. */
#include "api/cuda/api.h"

#include "runtime/variables.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

typedef struct HdUnit HdUnit;

typedef union {
    HdStreamKernel *kernel;
    uint64_t address;
} HdOnDevice;

typedef struct {
    const void *key; /* the stub or the shadow; first, since it is the tree's key */
    HdUnit *unit;
    HdSite site; /* has the symbol, for a variable too */
    size_t size;
    bool is_kernel, is_managed;
    HdOnDevice *on; /* for each device; zero until it is found */
} HdEntry;

struct HdUnit {
    const struct __heddle_cuda_unit *tables;
    HdUnit *next;
    HdEntry *entries; /* the variables, then the kernels; NULL before the first search */
    size_t entry_count;
    uint64_t loaded; /* a bit for each device */
};

static struct {
    pthread_mutex_t lock;
    HdUnit *units;
    void *tree; /* of entries, for tsearch */
    bool is_tree_complete, is_exiting;
    int device_count;
} registry = {.lock = PTHREAD_MUTEX_INITIALIZER};

#define FOR_EACH_ENTRY(entry, unit) \
    for (HdEntry *entry = (unit)->entries; \
         (entry) && (entry) < (unit)->entries + (unit)->entry_count; (entry)++)

static void lock_registry(void)
{
    pthread_mutex_lock(&registry.lock);
}

static void unlock_registry(void)
{
    pthread_mutex_unlock(&registry.lock);
}

static uint64_t bit_of(const HdDevice *device)
{
    return 1ULL << device->number;
}

/* ---- The tree: with the lock ---- */

static int compare_keys(const void *left, const void *right)
{
    uintptr_t a = *(const uintptr_t *)left, b = *(const uintptr_t *)right;
    return (a > b) - (a < b);
}

static void note_exit(void)
{
    registry.is_exiting = true;
}

static void make_entries(HdUnit *unit)
{
    const struct __heddle_cuda_unit *tables = unit->tables;
    unit->entry_count = tables->__variable_count + tables->__kernel_count;
    size_t per_entry = sizeof(HdEntry) + (size_t)registry.device_count * sizeof(HdOnDevice);
    HdEntry *next = unit->entries = runtime_allocate(unit->entry_count * per_entry + 1);
    for (size_t i = 0; i < tables->__variable_count; i++) {
        const struct __heddle_cuda_variable *variable = &tables->__variables[i];
        *next++ = (HdEntry){.key = variable->__shadow,
                            .site = {.__kernel = variable->__symbol},
                            .size = variable->__size};
    }
    for (size_t i = 0; i < tables->__kernel_count; i++) {
        const struct __heddle_cuda_kernel *kernel = &tables->__kernels[i];
        *next++ = (HdEntry){.key = kernel->__stub,
                            .site = {.__file = kernel->__file,
                                     .__line = (unsigned)kernel->__line,
                                     .__kernel = kernel->__symbol},
                            .is_kernel = true};
    }
    HdOnDevice *on = (HdOnDevice *)next;
    FOR_EACH_ENTRY(entry, unit) {
        entry->unit = unit;
        entry->site.__image = tables->__image;
        entry->on = on;
        on += registry.device_count;
    }
}

/* Of several units that name one key, the oldest has it. */
static void complete_tree(void)
{
    if (!registry.device_count) {
        registry.device_count = devices_find()->count;
        atexit(note_exit);
        pthread_atfork(lock_registry, unlock_registry, unlock_registry);
    }
    for (HdUnit *unit = registry.units; unit; unit = unit->next) {
        if (!unit->entries)
            make_entries(unit);
        FOR_EACH_ENTRY(entry, unit)
            if (!tsearch(entry, &registry.tree, compare_keys))
                runtime_fail(NULL, "out of host memory");
    }
    registry.is_tree_complete = true;
}

static HdEntry *find_entry(const void *key)
{
    if (!registry.is_tree_complete)
        complete_tree();
    HdEntry **node = (HdEntry **)tfind(&key, &registry.tree, compare_keys);
    return node ? *node : NULL;
}

/* ---- On a device: with the lock ---- */

static cudaError_t resolve_variable(const HdCall *call, HdEntry *entry)
{
    /* Each GPU has a module of its own, and so a copy of the variable. */
    if (entry->is_managed && call->device->number)
        runtime_warn(runtime_current_site,
                     "device %d does not share the __managed__ variable '%s' with the host and "
                     "device 0; use cudaMallocManaged",
                     call->device->number, entry->site.__kernel);
    return call->ops->find_variable(call->device, entry->site.__image, entry->site.__kernel,
                                    entry->size, entry->is_managed,
                                    &entry->on[call->device->number].address);
}

/* A kernel may use the variables of any unit of its image. */
static cudaError_t load_image(const HdCall *call, const HdUnit *wanted)
{
    if (wanted->loaded & bit_of(call->device))
        return cudaSuccess;
    image_check(wanted->tables->__image, NULL);
    for (HdUnit *unit = registry.units; unit; unit = unit->next) {
        if (unit->tables->__image != wanted->tables->__image)
            continue;
        FOR_EACH_ENTRY(entry, unit)
            if (!entry->is_kernel)
                TRY(resolve_variable(call, entry));
    }
    for (HdUnit *unit = registry.units; unit; unit = unit->next)
        if (unit->tables->__image == wanted->tables->__image)
            unit->loaded |= bit_of(call->device);
    return cudaSuccess;
}

static cudaError_t resolve_kernel(const HdCall *call, HdEntry *entry, const HdSite *where)
{
    const HdSite *outer = runtime_current_site;
    runtime_current_site = where ? where : &entry->site;
    cudaError_t error = load_image(call, entry->unit);
    if (!error) {
        /* A device keeps what it likes in a site, and here each has a kernel of its own. */
        HdSite site = entry->site;
        site.__file = runtime_current_site->__file;
        site.__line = runtime_current_site->__line;
        error =
            call->ops->find_kernel(call->device, &site, &entry->on[call->device->number].kernel);
    }
    if (error == cudaErrorInvalidDeviceFunction)
        runtime_error(runtime_current_site, "the program has no device code for the kernel '%s'",
                      entry->site.__kernel);
    runtime_current_site = outer;
    return error;
}

/* The program knows a managed variable by its real address. */
static HdEntry *find_managed(const HdDevice *device, const void *pointer)
{
    for (HdUnit *unit = registry.units; unit; unit = unit->next)
        FOR_EACH_ENTRY(entry, unit)
            if (entry->is_managed && entry->on[device->number].address == (uintptr_t)pointer)
                return entry;
    return NULL;
}

static void forget_on_device(HdUnit *unit, const HdDevice *device)
{
    FOR_EACH_ENTRY(entry, unit) {
        if (entry->is_kernel)
            free(entry->on[device->number].kernel);
        entry->on[device->number] = (HdOnDevice){0};
    }
    unit->loaded &= ~bit_of(device);
}

/* ---- Searching ---- */

cudaError_t registry_find_kernel(const HdCall *call, const void *stub, const HdSite *where,
                                 HdStreamKernel **kernel, const HdSite **site)
{
    lock_registry();
    HdEntry *entry = find_entry(stub);
    cudaError_t error = cudaErrorInvalidDeviceFunction;
    if (entry && entry->is_kernel) {
        const HdOnDevice *on = &entry->on[call->device->number];
        error = on->kernel ? cudaSuccess : resolve_kernel(call, entry, where);
        *kernel = on->kernel;
        *site = &entry->site;
    }
    unlock_registry();
    return error;
}

cudaError_t registry_find_variable(const HdCall *call, const void *symbol, uint64_t *address,
                                   size_t *size)
{
    lock_registry();
    HdEntry *entry = find_entry(symbol);
    if (!entry && symbol)
        entry = find_managed(call->device, symbol);
    cudaError_t error = cudaSuccess;
    *address = 0;
    if (entry && !entry->is_kernel && !(error = load_image(call, entry->unit))) {
        *address = entry->on[call->device->number].address;
        *size = entry->size;
    }
    unlock_registry();
    return error ? error : *address ? cudaSuccess : cudaErrorInvalidSymbol;
}

void registry_forget_device(const HdDevice *device)
{
    lock_registry();
    for (HdUnit *unit = registry.units; unit; unit = unit->next)
        forget_on_device(unit, device);
    unlock_registry();
}

/* ---- Managed variables ---- */

static cudaError_t resolve_managed(const HdCall *call, const void *shadow, uint64_t *address)
{
    HdEntry *entry = find_entry(shadow);
    REQUIRE(entry && !entry->is_kernel, InvalidSymbol);
    TRY(load_image(call, entry->unit));
    entry->is_managed = true;
    TRY(resolve_variable(call, entry));
    *address = entry->on[call->device->number].address;
    return *address ? cudaSuccess : cudaErrorInvalidSymbol;
}

void *__heddle_cuda_managed(const volatile void *shadow)
{
    HdCall call;
    uint64_t address = 0;
    devices_get();
    cudaError_t error = api_enter(0, &call);
    if (!error) {
        lock_registry();
        error = resolve_managed(&call, (const void *)shadow, &address);
        unlock_registry();
    }
    if (error)
        runtime_fail(NULL, "cannot reach a __managed__ variable: %s", cudaGetErrorString(error));
    return (void *)address;
}

/* ---- Registering ---- */

void __heddle_cuda_register(const struct __heddle_cuda_unit *tables)
{
    HdUnit *unit = runtime_allocate(sizeof *unit);
    unit->tables = tables;
    lock_registry();
    HdUnit **link = &registry.units;
    while (*link)
        link = &(*link)->next;
    *link = unit;
    registry.is_tree_complete = false;
    unlock_registry();
}

static void keep_entry(void *entry)
{
    (void)entry;
}

static HdUnit *take_unit(const struct __heddle_cuda_unit *tables)
{
    HdUnit **link = &registry.units;
    while (*link && (*link)->tables != tables)
        link = &(*link)->next;
    /* At exit the code stays, and a kernel that never ends must not hold the program up. */
    HdUnit *unit = registry.is_exiting ? NULL : *link;
    if (unit) {
        *link = unit->next;
        tdestroy(registry.tree, keep_entry);
        registry.tree = NULL;
        registry.is_tree_complete = false;
    }
    return unit;
}

/* The CPU device runs the library's own code, which is about to go. Others must not be waited for,
 * since a driver's threads may want the lock that dlclose holds. */
static void unload(HdUnit *unit, int number)
{
    HdCall call;
    if (api_find_device(number, &call) != cudaSuccess)
        return;
    if (call.device->ops->shares_host_memory) {
        call.ops->synchronize(call.device);
        FOR_EACH_ENTRY(entry, unit)
            if (!entry->is_kernel)
                call.ops->release(call.device, MEMORY_VARIABLE, (void *)entry->on[number].address);
    }
    forget_on_device(unit, call.device);
}

void __heddle_cuda_unregister(const struct __heddle_cuda_unit *tables)
{
    lock_registry();
    HdUnit *unit = take_unit(tables);
    unlock_registry();
    if (!unit)
        return;
    for (uint64_t rest = unit->loaded; rest; rest &= rest - 1)
        unload(unit, __builtin_ctzll(rest));
    free(unit->entries);
    free(unit);
}
