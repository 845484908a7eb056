/* The memory that CUDA's API has given out. This table is what tells the kinds apart, and makes a
 * bad pointer an error as it is on NVIDIA's GPUs. */
#include "runtime/device/streams/streams.h"
#include "runtime/transfer/transfer.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 256 };

/* One number may be an address in both. Where a device's addresses are the host's, it has only the
 * first. */
typedef enum { SPACE_OF_DEVICE, SPACE_OF_HOST, SPACE_COUNT } HdAddressSpace;

typedef struct HdAllocation {
    HdRange range; /* first, since the tree's keys are ranges */
    HdMemoryKind kind;
    HdAddressSpace space;
    bool is_managed;
    HdHostMapping mapping;
    struct HdAllocation *alias;
    void *first_value; /* of a variable, unless that is all zeros */
    struct HdAllocation *next, **link;
} HdAllocation;

static struct {
    pthread_mutex_t lock;
    void *trees[SPACE_COUNT]; /* for tsearch */
    HdAllocation *all;        /* but the aliases */
    size_t used;              /* by device and managed memory */
} table = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool is_host_kind(HdMemoryKind kind)
{
    return kind == MEMORY_PINNED || kind == MEMORY_REGISTERED;
}

static HdAddressSpace space_of(const HdDevice *device, bool is_hosts)
{
    return is_hosts && separate_memory_of(device) ? SPACE_OF_HOST : SPACE_OF_DEVICE;
}

/* ---- The table: with its lock ---- */

static int compare_ranges(const void *left, const void *right)
{
    const HdRange *a = left, *b = right;
    return (a->begin >= b->end) - (b->begin >= a->end);
}

/* Any one that overlaps. */
static HdAllocation *find(HdAddressSpace space, uintptr_t address, size_t size)
{
    HdRange range = range_at(address, size);
    HdAllocation **node = range.end > range.begin
                              ? (HdAllocation **)tfind(&range, &table.trees[space], compare_ranges)
                              : NULL;
    return node ? *node : NULL;
}

static size_t charge_of(const HdAllocation *allocation)
{
    return allocation->kind <= MEMORY_MANAGED ? range_size(allocation->range) : 0;
}

static HdAllocation *insert(HdAddressSpace space, HdMemoryKind kind, uint64_t address, size_t size)
{
    HdAllocation *allocation = runtime_allocate(sizeof *allocation);
    *allocation =
        (HdAllocation){range_at(address, size), kind, space, .is_managed = kind == MEMORY_MANAGED};
    if (!tsearch(allocation, &table.trees[space], compare_ranges))
        runtime_fail(NULL, "out of host memory");
    return allocation;
}

static HdAllocation *add(HdAddressSpace space, HdMemoryKind kind, uint64_t address, size_t size)
{
    HdAllocation *allocation = insert(space, kind, address, size);
    allocation->link = &table.all;
    if ((allocation->next = table.all))
        table.all->link = &allocation->next;
    table.used += charge_of(allocation);
    return table.all = allocation;
}

static void add_mapping(const HdDevice *device, HdMemoryKind kind, HdHostMapping mapping,
                        size_t size)
{
    uintptr_t address = (uintptr_t)mapping.on_host;
    HdAllocation *allocation = add(space_of(device, is_host_kind(kind)), kind, address, size);
    allocation->mapping = mapping;
    if (mapping.on_device && mapping.on_device != address)
        allocation->alias = insert(SPACE_OF_DEVICE, MEMORY_ALIAS, mapping.on_device, size);
}

/* The caller goes on to destroy it. */
static HdAllocation *take(HdAllocation *allocation)
{
    tdelete(allocation, &table.trees[allocation->space], compare_ranges);
    if (allocation->alias)
        tdelete(allocation->alias, &table.trees[SPACE_OF_DEVICE], compare_ranges);
    if ((*allocation->link = allocation->next))
        allocation->next->link = allocation->link;
    table.used -= charge_of(allocation);
    return allocation;
}

/* ---- Allocating and releasing ---- */

static bool is_from_allocate(const HdDevice *device, HdMemoryKind kind)
{
    return separate_memory_of(device) ? kind == MEMORY_DEVICE : kind <= MEMORY_PINNED;
}

static void destroy(HdDevice *device, HdAllocation *allocation)
{
    if (is_from_allocate(device, allocation->kind))
        device->ops->release(device, allocation->range.begin);
    else if (separate_memory_of(device) && allocation->kind != MEMORY_VARIABLE)
        separate_memory_of(device)->unmap(device, allocation->kind, &allocation->mapping);
    free(allocation->alias);
    free(allocation->first_value);
    free(allocation);
}

cudaError_t streams_available(HdDevice *device, size_t *available, size_t *total)
{
    size_t offered;
    *total = device->ops->basis->memory_size(device, &offered);
    pthread_mutex_lock(&table.lock);
    *available = table.used < offered ? offered - table.used : 0;
    pthread_mutex_unlock(&table.lock);
    return cudaSuccess;
}

static cudaError_t register_memory(HdDevice *device, void *pointer, size_t size, unsigned flags)
{
    HdHostMapping mapping = {pointer, (uintptr_t)pointer, NULL};
    pthread_mutex_lock(&table.lock);
    const HdAllocation *other = find(space_of(device, true), (uintptr_t)pointer, size);
    cudaError_t error = !other                             ? cudaSuccess
                        : other->kind == MEMORY_REGISTERED ? cudaErrorHostMemoryAlreadyRegistered
                                                           : cudaErrorInvalidValue;
    if (!error && separate_memory_of(device))
        error = separate_memory_of(device)->map(device, MEMORY_REGISTERED, size, flags, &mapping);
    if (!error)
        add_mapping(device, MEMORY_REGISTERED, mapping, size);
    pthread_mutex_unlock(&table.lock);
    return error;
}

/* The system would promise more than it has, and end the program when that is used. */
static bool has_room(HdDevice *device, size_t size)
{
    size_t total = device->ops->basis->memory_size(device, &(size_t){0});
    pthread_mutex_lock(&table.lock);
    bool fits = size <= total && table.used <= total - size;
    pthread_mutex_unlock(&table.lock);
    return fits;
}

cudaError_t streams_allocate(HdDevice *device, HdMemoryKind kind, size_t size, unsigned flags,
                             void **pointer)
{
    if (kind == MEMORY_REGISTERED)
        return register_memory(device, *pointer, size, flags);
    HdHostMapping mapping = {0};
    if (is_from_allocate(device, kind)) {
        REQUIRE(has_room(device, size), MemoryAllocation);
        REQUIRE(mapping.on_device = transfer_allocate(device, size, ALIGNMENT), MemoryAllocation);
        mapping.on_host = (void *)mapping.on_device;
    } else {
        TRY(separate_memory_of(device)->map(device, kind, size, flags, &mapping));
    }
    pthread_mutex_lock(&table.lock);
    /* The program may have freed registered memory without saying so. */
    HdAddressSpace space = space_of(device, is_host_kind(kind));
    for (HdAllocation *stale; (stale = find(space, (uintptr_t)mapping.on_host, size));)
        destroy(device, take(stale));
    add_mapping(device, kind, mapping, size);
    pthread_mutex_unlock(&table.lock);
    *pointer = mapping.on_host;
    return cudaSuccess;
}

/* NULL unless an allocation of that kind begins there. */
static HdAllocation *take_at(const HdDevice *device, HdMemoryKind kind, const void *pointer)
{
    pthread_mutex_lock(&table.lock);
    HdAllocation *allocation = find(space_of(device, is_host_kind(kind)), (uintptr_t)pointer, 1);
    bool matches = allocation && allocation->range.begin == (uintptr_t)pointer &&
                   kind == (allocation->kind == MEMORY_MANAGED ? MEMORY_DEVICE : allocation->kind);
    allocation = matches ? take(allocation) : NULL;
    pthread_mutex_unlock(&table.lock);
    return allocation;
}

cudaError_t streams_release(HdDevice *device, HdMemoryKind kind, void *pointer)
{
    HdAllocation *allocation = take_at(device, kind, pointer);
    if (!allocation)
        return kind == MEMORY_REGISTERED ? cudaErrorHostMemoryNotRegistered : cudaErrorInvalidValue;
    cudaError_t fault = streams_synchronize(device);
    destroy(device, allocation);
    return fault;
}

static cudaError_t check_stream(cudaStream_t stream)
{
    schedule_lock();
    bool is_valid = schedule_find_stream(stream);
    schedule_unlock();
    return is_valid ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

cudaError_t streams_allocate_async(HdDevice *device, size_t size, cudaStream_t stream,
                                   void **pointer)
{
    TRY(check_stream(stream));
    return streams_allocate(device, MEMORY_DEVICE, size, 0, pointer);
}

typedef struct {
    HdWork work;
    HdDevice *device;
    HdAllocation *allocation;
} HdRelease;

static cudaError_t run_release(HdWork *work, cudaError_t fault)
{
    const HdRelease *release = (HdRelease *)work;
    destroy(release->device, release->allocation);
    return fault;
}

cudaError_t streams_release_async(HdDevice *device, void *pointer, cudaStream_t stream)
{
    TRY(check_stream(stream));
    HdAllocation *allocation = take_at(device, MEMORY_DEVICE, pointer);
    REQUIRE(allocation, InvalidValue);
    HdRelease *release = runtime_allocate(sizeof *release);
    *release = (HdRelease){{.run = run_release, .unit = UNIT_NONE}, device, allocation};
    return streams_submit(device, &release->work, (HdOrder){stream, true});
}

/* ---- Variables ---- */

static bool is_zero(const char *bytes, size_t size)
{
    return !bytes[0] && !memcmp(bytes, bytes + 1, size - 1);
}

static HdBox box_of(uint64_t address, size_t size)
{
    return (HdBox){.address = address, .pitch = size, .rows = 1};
}

static cudaError_t copy_bytes(HdDevice *device, HdDirection direction, uint64_t to, uint64_t from,
                              size_t size)
{
    HdBoxCopy copy = {box_of(to, size), box_of(from, size), {size, 1, 1}, direction};
    return separate_memory_of(device)->copy(device, &copy);
}

static cudaError_t keep_first_value(HdDevice *device, HdAllocation *variable)
{
    const char *bytes = (const char *)variable->range.begin;
    size_t size = range_size(variable->range);
    if (!separate_memory_of(device)) {
        if (!is_zero(bytes, size))
            variable->first_value = memcpy(runtime_allocate(size), bytes, size);
        return cudaSuccess;
    }
    char *value = runtime_allocate(size);
    cudaError_t fault =
        copy_bytes(device, COPY_FROM_DEVICE, (uintptr_t)value, variable->range.begin, size);
    if (is_zero(value, size))
        free(value);
    else
        variable->first_value = value;
    return fault;
}

cudaError_t streams_find_variable(HdDevice *device, HdImage *image, const char *symbol, size_t size,
                                  bool is_managed, uint64_t *address)
{
    *address = device->ops->find_variable(device, image, symbol);
    if (!*address || !size)
        return cudaSuccess;
    if (is_managed && separate_memory_of(device))
        TRY(separate_memory_of(device)->share_variable(device, *address));
    pthread_mutex_lock(&table.lock);
    HdAllocation *variable = find(SPACE_OF_DEVICE, *address, size);
    cudaError_t fault = cudaSuccess;
    if (!variable) {
        variable = add(SPACE_OF_DEVICE, MEMORY_VARIABLE, *address, size);
        fault = keep_first_value(device, variable);
    }
    variable->is_managed |= is_managed;
    pthread_mutex_unlock(&table.lock);
    return fault;
}

/* A fault here is the loss of the device, which its next work reports too. */
static void restore(HdDevice *device, const HdAllocation *variable)
{
    const HdSeparateMemoryOps *separate = separate_memory_of(device);
    const void *first = variable->first_value;
    uint64_t address = variable->range.begin;
    size_t size = range_size(variable->range);
    if (separate && first)
        copy_bytes(device, COPY_TO_DEVICE, address, (uintptr_t)first, size);
    else if (separate)
        separate->fill(device, box_of(address, size), size, 1, 0);
    /* A constant may be in read-only memory, and then has not changed. */
    else if (first && memcmp((char *)address, first, size) != 0)
        memcpy((char *)address, first, size);
    else if (!first && !is_zero((char *)address, size))
        memset((char *)address, 0, size);
}

void streams_reset_memory(HdDevice *device)
{
    pthread_mutex_lock(&table.lock);
    for (HdAllocation *allocation = table.all, *next; allocation; allocation = next) {
        next = allocation->next;
        if (allocation->kind == MEMORY_VARIABLE)
            restore(device, allocation);
        else
            destroy(device, take(allocation));
    }
    pthread_mutex_unlock(&table.lock);
}

/* ---- Questions ---- */

static enum cudaMemoryType type_of(const HdAllocation *allocation)
{
    if (is_host_kind(allocation->kind))
        return cudaMemoryTypeHost;
    return allocation->is_managed ? cudaMemoryTypeManaged : cudaMemoryTypeDevice;
}

HdPlace streams_locate(HdDevice *device, const void *pointer)
{
    uintptr_t address = (uintptr_t)pointer;
    pthread_mutex_lock(&table.lock);
    const HdAllocation *allocation = find(SPACE_OF_DEVICE, address, 1);
    if (!allocation && separate_memory_of(device))
        allocation = find(SPACE_OF_HOST, address, 1);
    HdPlace place = {allocation ? type_of(allocation) : cudaMemoryTypeUnregistered, device->number,
                     false};
    pthread_mutex_unlock(&table.lock);
    if (!allocation && transfer_is_known_to_program(device, address))
        place.type = cudaMemoryTypeDevice;
    if (place.type == cudaMemoryTypeDevice && separate_memory_of(device))
        place.may_be_host = separate_memory_of(device)->collides(device, address);
    return place;
}

cudaError_t streams_map_host(HdDevice *device, void *on_host, void **on_device)
{
    pthread_mutex_lock(&table.lock);
    const HdAllocation *allocation = find(space_of(device, true), (uintptr_t)on_host, 1);
    uint64_t begin = allocation ? allocation->mapping.on_device : 0;
    *on_device = begin ? (void *)(begin + ((uintptr_t)on_host - allocation->range.begin)) : NULL;
    pthread_mutex_unlock(&table.lock);
    return cudaSuccess;
}

bool streams_is_only_for_host(const HdDevice *device, uint64_t address)
{
    pthread_mutex_lock(&table.lock);
    const HdAllocation *allocation = find(space_of(device, true), address, 1);
    bool is_elsewhere = allocation && allocation->mapping.on_device != allocation->range.begin &&
                        !find(SPACE_OF_DEVICE, address, 1);
    pthread_mutex_unlock(&table.lock);
    return is_elsewhere;
}

bool streams_is_in_bounds(const HdDevice *device, HdBox box, struct cudaExtent extent)
{
    uint64_t size = box_row(box, extent.height - 1, extent.depth - 1) + extent.width - box.address;
    pthread_mutex_lock(&table.lock);
    const HdAllocation *allocation =
        find(space_of(device, box.type <= cudaMemoryTypeHost), box.address, 1);
    bool fits = !allocation || size <= allocation->range.end - box.address;
    pthread_mutex_unlock(&table.lock);
    return fits;
}
