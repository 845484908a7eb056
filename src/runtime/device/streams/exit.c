/* A driver's exit handlers destroy what its compiler uses, so no other thread may be in the driver
 * when they run. */
#include "runtime/device/streams/streams.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

/* The C library's support for C++'s thread_local. */
int __cxa_thread_atexit_impl(void (*destroy)(void *), void *object, void *library);

static pid_t owner;

static void settle(void)
{
    if (getpid() != owner) /* a child has none of the threads */
        return;
    schedule_lock();
    schedule_settle();
    schedule_unlock();
}

static void settle_for_thread(void *unused)
{
    (void)unused;
    settle();
}

static void add_handler(void)
{
    owner = getpid();
    atexit(settle);
}

/* A driver adds handlers as late as in its first compilation, and those would run before ours. But
 * the main thread's destructors run before all of them, and only at exit. */
void streams_settle_at_exit(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static _Thread_local bool is_arranged;
    if (is_arranged)
        return;
    is_arranged = true;
    pthread_once(&once, add_handler);
    if (gettid() == owner)
        __cxa_thread_atexit_impl(settle_for_thread, NULL, &owner);
}
