#include "runtime/team_limits.h"

#include <heddle/devlib_abi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* By device, with 0 for unset; NULL if all are. */
static HdTeamSettings *settings;

static int read_setting(const char *name, int device)
{
    char own_suffix[32], variable[64];
    snprintf(own_suffix, sizeof own_suffix, "_DEV_%d", device);
    const char *const suffixes[] = {own_suffix, "_DEV", "_ALL", ""};
    for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++) {
        snprintf(variable, sizeof variable, "%s%s", name, suffixes[i]);
        const char *text = runtime_setting(variable);
        if (!text)
            continue;
        char *end;
        long value = strtol(text, &end, 10);
        if (value > 0 && value <= INT32_MAX && !end[strspn(end, " \t")])
            return (int)value;
        runtime_warn(NULL, "%s is '%s', not a positive number, so it is ignored", variable, text);
    }
    return 0;
}

static void read_settings(void)
{
    int count = devices_get()->count;
    HdTeamSettings *all = runtime_allocate((size_t)count * sizeof *all);
    for (int i = 0; i < count; i++) {
        all[i] = (HdTeamSettings){read_setting("OMP_NUM_TEAMS", i),
                                  read_setting("OMP_TEAMS_THREAD_LIMIT", i)};
        if (all[i].teams || all[i].threads)
            settings = all;
    }
    if (!settings)
        free(all);
}

HdTeamLimits team_limits_apply(HdDevice *device, const HdSite *site)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    HdTeamLimits limits = {INT32_MAX, INT32_MAX};
    if (!settings)
        return limits;
    const HdTeamSettings *own = &settings[device->number];
    uint64_t address = device->ops->find_variable(device, site->__image, HD_TEAM_SETTINGS);
    if (address)
        device_copy(device, COPY_TO_DEVICE, address, (uintptr_t)own, sizeof *own);
    if (own->teams && site->__flags & __HEDDLE_FREE_TEAMS)
        limits.teams = own->teams;
    if (own->threads && site->__flags & __HEDDLE_FREE_THREADS)
        limits.threads = own->threads;
    return limits;
}
