/* Starts threads that stay out of the program's way. */
#include "runtime/device/threads.h"

#include "runtime/base.h"
#include "runtime/host_openmp.h"

#include <ctype.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* Under OMP_PROC_BIND the host runtime has already narrowed the main thread's mask to one place. */
void threads_find_places(cpu_set_t *places)
{
    if (sched_getaffinity(getpid(), sizeof *places, places) != 0)
        CPU_ZERO(places);
    if (!omp_get_proc_bind || !omp_get_proc_bind())
        return;
    for (int place = 0; place < omp_get_num_places(); place++) {
        int count = omp_get_place_num_procs(place), processors[count + 1];
        omp_get_place_proc_ids(place, processors);
        for (int i = 0; i < count; i++)
            CPU_SET(processors[i], places);
    }
}

/* A number of KiB, unless a unit follows. 0 if it is unset or not understood, which the host's
 * OpenMP runtime reports. */
static size_t openmp_stack_size(void)
{
    static const char units[] = "BKMG";
    const char *text = runtime_setting("OMP_STACKSIZE");
    char *end = NULL;
    size_t size = text ? strtoul(text, &end, 10) : 0;
    if (!size || size > UINT32_MAX)
        return 0;
    end += strspn(end, " ");
    const char *unit = strchr(units, *end ? toupper((unsigned char)*end) : 'K');
    return unit ? size << 10 * (unit - units) : 0;
}

/* What the main thread may have, so that a kernel's locals fit wherever it runs. */
static size_t stack_size(void)
{
    enum { LEAST = 8 << 20, MOST = 256 << 20 };
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur < LEAST)
        return LEAST;
    return limit.rlim_cur < MOST ? limit.rlim_cur : MOST;
}

bool threads_start(void *(*run)(void *), void *argument, const cpu_set_t *places)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    size_t usual = stack_size(), asked = openmp_stack_size();
    pthread_attr_setstacksize(&attributes, asked > usual ? asked : usual);
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGPROF};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);

    pthread_t thread;
    bool has_started = pthread_create(&thread, &attributes, run, argument) == 0;
    if (has_started && CPU_COUNT(places))
        pthread_setaffinity_np(thread, sizeof *places, places);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return has_started;
}
