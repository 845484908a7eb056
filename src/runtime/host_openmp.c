/* Control variables, with or without the host's OpenMP runtime. */
#include "runtime/host_openmp.h"

#include "runtime/device.h"
#include "runtime/rank.h"

#include <limits.h>
#include <stdlib.h>

/* The host's runtime keeps the default device for each task. Its C names for these are taken by
 * heddle's own routines, so it is reached by those for Fortran. */
__attribute__((weak)) int get_kept(void) __asm__("omp_get_default_device_");
__attribute__((weak)) void set_kept(const int *number) __asm__("omp_set_default_device_");

/* That runtime starts at 0, which here stands for the rank's device. So a 0 that the program
 * chooses is kept as another number, and so is the host's -1, which older runtimes turn into 0. */
enum { KEPT_ZERO = INT_MAX, KEPT_HOST = INT_MAX - 1 };

/* Without that runtime. */
static _Thread_local int kept_here;

static bool follows_rank(void)
{
    return rank_local() && !runtime_setting("OMP_DEFAULT_DEVICE");
}

static int initial_default_device(void)
{
    if (follows_rank())
        return devices_for_rank();
    const char *setting = get_kept ? NULL : runtime_setting("OMP_DEFAULT_DEVICE");
    long number = setting ? strtol(setting, NULL, 10) : 0;
    return number >= __HEDDLE_HOST_DEVICE && number <= INT_MAX ? (int)number : 0;
}

int host_openmp_default_device(void)
{
    int kept = get_kept ? get_kept() : kept_here;
    switch (kept) {
    case 0: return initial_default_device();
    case KEPT_ZERO: return 0;
    case KEPT_HOST: return __HEDDLE_HOST_DEVICE;
    default: return kept;
    }
}

void host_openmp_set_default_device(int number)
{
    if (number == __HEDDLE_HOST_DEVICE)
        number = KEPT_HOST;
    else if (!number && (follows_rank() || !set_kept))
        number = KEPT_ZERO;
    if (set_kept)
        set_kept(&number);
    else
        kept_here = number;
}
