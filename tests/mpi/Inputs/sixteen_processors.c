/* Preloaded, it gives the process $LAUNCHER 16 processors, and binds all others to 8 of them. */
#define _GNU_SOURCE
#include <sched.h>
#include <stdlib.h>

int sched_getaffinity(pid_t process, size_t size, cpu_set_t *places)
{
    CPU_ZERO_S(size, places);
    for (int i = 0; i < (process == atoi(getenv("LAUNCHER")) ? 16 : 8); i++)
        CPU_SET_S(i, size, places);
    return 0;
}
