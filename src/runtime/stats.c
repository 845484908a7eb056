/* HEDDLE_STATS: what the devices did, as JSON. */
#include "runtime/device.h"
#include "runtime/rank.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* Whatever uses the library is finalised before it, so this sees their exit handlers' work too. */
__attribute__((destructor)) static void write_stats(void)
{
    const char *setting = runtime_setting("HEDDLE_STATS");
    const HdDevices *devices = setting && !runtime_is_shadowed() ? devices_find() : NULL;
    if (!devices || devices->error[0])
        return;
    json_int_t launches = 0, to_device = 0, from_device = 0;
    for (int i = 0; i < devices->count + !!devices->spare_cpu; i++) {
        const HdDevice *device = i < devices->count ? &devices->items[i] : devices->spare_cpu;
        launches += (json_int_t)device->launches;
        to_device += (json_int_t)device->bytes_to_device;
        from_device += (json_int_t)device->bytes_from_device;
    }
    json_t *stats = json_pack("{ss sI sI sI}", "device", devices->kind, "launches", launches,
                              "bytes_to_device", to_device, "bytes_from_device", from_device);
    char *path = rank_own_path(setting);
    if (json_dump_file(stats, path, JSON_INDENT(2)) != 0)
        runtime_warn(NULL, "cannot write HEDDLE_STATS to '%s': %s", path, strerror(errno));
    free(path);
    json_decref(stats);
}
