/* OpenMP's device information and device memory routines, as the host calls them. They replace the
 * host OpenMP runtime's, which knows nothing of heddle's devices. */
#include "api/openmp/numbers.h"
#include "runtime/construct.h"
#include "runtime/effects.h"
#include "runtime/host_openmp.h"
#include "runtime/transfer/transfer.h"
#include "runtime/variables.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DIMENSIONS = 64 }; /* of omp_target_memcpy_rect */

/* ---- Devices ---- */

int omp_get_num_devices(void)
{
    return devices_get()->count;
}

int omp_get_default_device(void)
{
    return host_openmp_default_device();
}

void omp_set_default_device(int number)
{
    host_openmp_set_default_device(number);
}

int omp_get_initial_device(void)
{
    return devices_get()->count;
}

int omp_get_device_num(void)
{
    return devices_get()->count;
}

int omp_is_initial_device(void)
{
    return 1;
}

int omp_pause_resource(int kind, int number)
{
    HdDevice *device;
    if (!openmp_find_device(number, &device))
        return EINVAL;
    if (!device)
        return omp_pause_resource_all ? omp_pause_resource_all(kind) : 0;
    transfer_evict_all(device);
    device->ops->trim(device);
    return 0;
}

/* ---- Memory ---- */

/* Like openmp_find_device, but gives NULL for any device that uses the host's memory. */
static bool find_memory(int number, HdDevice **device)
{
    bool exists = openmp_find_device(number, device);
    if (devices_share_memory())
        *device = NULL;
    return exists;
}

void *omp_target_alloc(size_t size, int number)
{
    HdDevice *device;
    if (!find_memory(number, &device) || !size || size > PTRDIFF_MAX)
        return NULL;
    return device ? (void *)transfer_allocate_for_program(device, size) : malloc(size);
}

void omp_target_free(void *address, int number)
{
    HdDevice *device;
    if (!address || !find_memory(number, &device))
        return;
    if (device) {
        transfer_free_for_program(device, (uintptr_t)address);
        return;
    }
    /* The compiler guards `free`, but cannot tell that this block is the host's. */
    __heddle_touch_block(address, __HEDDLE_OVERWRITE, NULL);
    free(address);
}

/* One end of a copy. */
typedef struct {
    HdDevice *device;
    uint64_t address;
    const size_t *offsets, *dimensions; /* of a rectangle, in elements */
} HdCopyEnd;

static void make_ready(HdCopyEnd end, size_t size, int access)
{
    if (end.device)
        transfer_ready_device(end.device, range_at(end.address, size), access);
    else
        transfer_ready_host(range_at(end.address, size), access);
}

/* Both ends are on the host, or neither is. */
static void copy_among_peers(HdCopyEnd to, HdCopyEnd from, size_t size)
{
    make_ready(from, size, __HEDDLE_READ);
    make_ready(to, size, __HEDDLE_OVERWRITE);
    if (!to.device) {
        memmove((void *)to.address, (const void *)from.address, size);
    } else if (to.device == from.device) {
        device_copy(to.device, COPY_ON_DEVICE, to.address, from.address, size);
    } else if (to.device->ops->copy_between) {
        to.device->ops->copy_between(to.device, to.address, from.device, from.address, size);
    } else {
        void *staged = runtime_allocate(size);
        device_copy(from.device, COPY_FROM_DEVICE, (uintptr_t)staged, from.address, size);
        device_copy(to.device, COPY_TO_DEVICE, to.address, (uintptr_t)staged, size);
        free(staged);
    }
}

static void copy_bytes(HdCopyEnd to, HdCopyEnd from, size_t size, bool is_guarded)
{
    if (!size)
        return;
    if (to.device) {
        environment_lock(to.device->data);
        effects_note_copy(to.device->data);
        environment_unlock(to.device->data);
    }
    if (!to.device == !from.device) {
        copy_among_peers(to, from, size);
        return;
    }
    HdCopyEnd here = to.device ? from : to, there = to.device ? to : from;
    transfer_copy(&(HdCopy){there.device, to.device ? COPY_TO_DEVICE : COPY_FROM_DEVICE,
                            range_at(here.address, size), there.address, .is_guarded = is_guarded});
}

/* `site` is NULL for the routine itself. */
int __heddle_target_memcpy(HdSite *site, void *destination, const void *source, size_t size,
                           size_t destination_offset, size_t source_offset, int destination_number,
                           int source_number)
{
    HdCopyEnd to = {.address = (uintptr_t)destination + destination_offset};
    HdCopyEnd from = {.address = (uintptr_t)source + source_offset};
    if (!find_memory(destination_number, &to.device) || !find_memory(source_number, &from.device) ||
        (size && (!destination || !source)))
        return EINVAL;
    runtime_current_site = site;
    copy_bytes(to, from, size, site && (site->__flags & __HEDDLE_GUARDED));
    runtime_current_site = NULL;
    return 0;
}

int omp_target_memcpy(void *destination, const void *source, size_t size, size_t destination_offset,
                      size_t source_offset, int destination_number, int source_number)
{
    return __heddle_target_memcpy(NULL, destination, source, size, destination_offset,
                                  source_offset, destination_number, source_number);
}

static bool holds_rectangle(HdCopyEnd end, size_t bytes, int dimensions, const size_t *volume)
{
    for (int d = 0; d < dimensions; d++)
        if (volume[d] > end.dimensions[d] || end.offsets[d] > end.dimensions[d] - volume[d] ||
            __builtin_mul_overflow(bytes, end.dimensions[d], &bytes))
            return false;
    return true;
}

/* The array of one dimension less that is at `index` in the rectangle. */
static HdCopyEnd slice(HdCopyEnd end, size_t element_size, int dimensions, size_t index)
{
    size_t stride = element_size;
    for (int d = 1; d < dimensions; d++)
        stride *= end.dimensions[d];
    return (HdCopyEnd){end.device, end.address + (end.offsets[0] + index) * stride, end.offsets + 1,
                       end.dimensions + 1};
}

static void copy_rectangle(HdCopyEnd to, HdCopyEnd from, size_t element_size, int dimensions,
                           const size_t *volume)
{
    if (dimensions == 1) {
        copy_bytes(slice(to, element_size, 1, 0), slice(from, element_size, 1, 0),
                   volume[0] * element_size, false);
        return;
    }
    for (size_t i = 0; i < volume[0]; i++)
        copy_rectangle(slice(to, element_size, dimensions, i),
                       slice(from, element_size, dimensions, i), element_size, dimensions - 1,
                       volume + 1);
}

/* NOLINTNEXTLINE(readability-function-size): OpenMP gives it eleven parameters */
int omp_target_memcpy_rect(void *destination, const void *source, size_t element_size,
                           int dimensions, const size_t *volume, const size_t *destination_offsets,
                           const size_t *source_offsets, const size_t *destination_dimensions,
                           const size_t *source_dimensions, int destination_number,
                           int source_number)
{
    if (!destination && !source)
        return MAX_DIMENSIONS;
    HdCopyEnd to = {NULL, (uintptr_t)destination, destination_offsets, destination_dimensions};
    HdCopyEnd from = {NULL, (uintptr_t)source, source_offsets, source_dimensions};
    if (!destination || !source || dimensions < 1 || dimensions > MAX_DIMENSIONS ||
        !find_memory(destination_number, &to.device) || !find_memory(source_number, &from.device) ||
        !holds_rectangle(to, element_size, dimensions, volume) ||
        !holds_rectangle(from, element_size, dimensions, volume))
        return EINVAL;
    copy_rectangle(to, from, element_size, dimensions, volume);
    return 0;
}

/* ---- The data environment ---- */

int omp_target_is_present(const void *host, int number)
{
    HdDevice *device;
    if (!find_memory(number, &device))
        return 0;
    if (!device)
        return 1;
    HdDataEnvironment *data = variables_lock_environment(device);
    bool is_present = environment_find_byte(data, (uintptr_t)host) != NULL;
    environment_unlock(data);
    return is_present;
}

const void *__heddle_unless_present(const void *address)
{
    return omp_target_is_present(address, host_openmp_default_device()) ? NULL : address;
}

/* Without unified shared memory every device has memory of its own, as far as a program can tell.
 */
int omp_target_is_accessible(const void *host, size_t size, int number)
{
    (void)host, (void)size;
    HdDevice *device;
    return find_memory(number, &device) && !device;
}

void *omp_get_mapped_ptr(const void *host, int number)
{
    HdDevice *device;
    uintptr_t address = (uintptr_t)host;
    if (!find_memory(number, &device))
        return NULL;
    if (!device)
        return (void *)address;
    HdDataEnvironment *data = construct_lock_address(device, address);
    HdMapping *mapping = environment_find_byte(data, address);
    if (mapping)
        mapping->is_exposed = true;
    address = mapping ? mapping_translate(mapping, address) : 0;
    environment_unlock(data);
    return (void *)address;
}

int omp_target_associate_ptr(const void *host, const void *address, size_t size, size_t offset,
                             int number)
{
    HdDevice *device;
    HdRange range = {(uintptr_t)host, (uintptr_t)host + size};
    if (!find_memory(number, &device) || !device || !host || !address || range.end <= range.begin)
        return EINVAL;
    HdDataEnvironment *data = construct_lock_address(device, range.begin);
    HdMapping *mapping = environment_find(data, range);
    if (!mapping) {
        mapping = environment_add(data, range, STORAGE_ASSOCIATED);
        mapping->device = (uintptr_t)address + offset;
        environment_set_links(data, mapping, true);
    }
    /* Making the same association again has no effect. */
    bool is_associated = mapping->storage == STORAGE_ASSOCIATED &&
                         range_contains(mapping->host, range) &&
                         mapping_translate(mapping, range.begin) == (uintptr_t)address + offset;
    environment_unlock(data);
    return is_associated ? 0 : EINVAL;
}

int omp_target_disassociate_ptr(const void *host, int number)
{
    HdDevice *device;
    if (!find_memory(number, &device) || !device)
        return EINVAL;
    HdDataEnvironment *data = variables_lock_environment(device);
    HdMapping *mapping = environment_find_byte(data, (uintptr_t)host);
    bool is_associated =
        mapping && mapping->storage == STORAGE_ASSOCIATED && mapping->host.begin == (uintptr_t)host;
    if (is_associated)
        environment_remove(data, mapping);
    environment_unlock(data);
    return is_associated ? 0 : EINVAL;
}
