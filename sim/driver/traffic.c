/* HEDDLE_SIM_STATS: the GPUs that were used, and the bytes copied to and from them, as JSON. */
#include "driver/driver.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((destructor)) static void write_traffic(void)
{
    const char *path = getenv("HEDDLE_SIM_STATS");
    if (!path || !*path)
        return;
    json_t *contexts = json_array();
    for (int device = 0; device < MAX_DEVICES; device++)
        if (driver.had_context[device])
            json_array_append_new(contexts, json_integer(device));
    json_t *counts = json_pack("{so sI sI}", "contexts", contexts, "bytes_to_device",
                               (json_int_t)driver.bytes_to_device, "bytes_from_device",
                               (json_int_t)driver.bytes_from_device);
    if (json_dump_file(counts, path, JSON_INDENT(2)) != 0)
        fprintf(stderr, "heddle-sim: warning: cannot write HEDDLE_SIM_STATS to '%s': %s\n", path,
                strerror(errno));
    json_decref(counts);
}
