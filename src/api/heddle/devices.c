/* Devices: those of the process's kind, and then the CPU if that is spare. */
#include "api/heddle/api.h"

#include <stdlib.h>

hd_status hd_device_count(size_t *count)
{
    NEED_POINTER(count);
    *count = 0;
    const HdDevices *found = devices_find();
    NEED(!found->error[0], NO_DEVICE, "%s", found->error);
    *count = (size_t)found->count + (devices_open_spare_cpu() != NULL);
    return HD_OK;
}

static void describe(hd_device *device, const char *kind)
{
    HdDevice *runtime = device->channel.device;
    const HdDeviceProfile *profile = &device->profile;
    int arch = runtime->ops->arch(runtime);
    snprintf(device->arch, sizeof device->arch, "sm_%d", arch / 10);
    device->info =
        (hd_device_info){.kind = kind,
                         .name = profile->name,
                         .arch = arch < ARCH_FIRST_NVIDIA ? kind : device->arch,
                         .memory_size = profile->memory_size,
                         .max_shared_size = profile->padded_local_size > profile->local_size
                                                ? profile->padded_local_size
                                                : profile->local_size,
                         .processors = (uint32_t)profile->units,
                         .max_threads = (uint32_t)profile->max_group};
}

hd_status hd_device_open(size_t index, hd_device **device)
{
    NEED_POINTER(device);
    *device = NULL;
    size_t count;
    STEP(hd_device_count(&count));
    const HdDevices *found = devices_find();
    NEED(found->policy != OFFLOAD_DISABLED, NO_DEVICE, "OMP_TARGET_OFFLOAD disables all devices");
    NEED(index < count, NO_DEVICE, "there is no device %zu; the last is %zu", index, count - 1);

    hd_device *opened = calloc(1, sizeof *opened);
    if (!opened)
        return capi_out_of_memory();
    bool is_spare = index == (size_t)found->count;
    opened->holds = 1;
    opened->channel.device = is_spare ? found->spare_cpu : &found->items[index];
    cudaError_t error = profile_read(opened->channel.device, &opened->profile);
    if (error || (error = channel_open(&opened->channel))) {
        free(opened);
        return capi_status_of(error, "start");
    }
    describe(opened, is_spare ? "cpu" : found->kind);
    *device = opened;
    return HD_OK;
}

const hd_device_info *hd_device_describe(const hd_device *device)
{
    return device ? &device->info : NULL;
}

hd_status hd_device_wait(hd_device *device)
{
    NEED_POINTER(device);
    return capi_status_of(channel_finish(&device->channel), "finish its work");
}

hd_device *capi_hold_device(hd_device *device)
{
    if (device)
        device->holds++;
    return device;
}

void hd_device_close(hd_device *device)
{
    if (!device || --device->holds)
        return;
    channel_close(&device->channel);
    free(device);
}
