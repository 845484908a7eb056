/* A queue of jobs, and the thread that works through it.
 *
 * A thread that waits takes the engine's turn whenever nobody has it. So a job that is waited for
 * at once costs no switch of threads, and all still works if the system refuses a thread. */
#include "runtime/device/engine.h"

#include "runtime/base.h"
#include "runtime/device/threads.h"

#include <pthread.h>
#include <stdlib.h>

struct HdEngine {
    pthread_mutex_t lock;
    pthread_cond_t has_work, has_finished;
    HdJob *first, *last; /* the first stays in the queue while it runs */
    bool is_running, has_thread;
    atomic_int waiters;
    HdEngine *next;
};

static HdEngine *engines;
static _Thread_local const HdEngine *own_engine;
/* Held to add a job, and taken before an engine's lock. Whoever keeps it sees the queues empty. */
static pthread_mutex_t entrance = PTHREAD_MUTEX_INITIALIZER;

/* ---- With the engine's lock ---- */

static void run_first(HdEngine *engine)
{
    HdJob *job = engine->first;
    engine->is_running = true;
    pthread_mutex_unlock(&engine->lock);
    job->run(job);
    pthread_mutex_lock(&engine->lock);
    engine->is_running = false;
    engine->first = job->next;
    job->is_done = true; /* its owner may free it from here on */
    pthread_cond_broadcast(&engine->has_finished);
}

static void make_progress(HdEngine *engine)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    engine->waiters++;
    if (engine->is_running)
        pthread_cond_wait(&engine->has_finished, &engine->lock);
    else
        run_first(engine);
    engine->waiters--;
    pthread_setcancelstate(cancel_state, NULL);
}

/* ---- Fork and exit ---- */

static void drain_and_lock(void)
{
    pthread_mutex_lock(&entrance);
    for (HdEngine *engine = engines; engine; engine = engine->next) {
        pthread_mutex_lock(&engine->lock);
        while (engine->first)
            make_progress(engine);
    }
}

static void unlock_all(void)
{
    for (HdEngine *engine = engines; engine; engine = engine->next)
        pthread_mutex_unlock(&engine->lock);
    pthread_mutex_unlock(&entrance);
}

static void forget_waiters(HdEngine *engine)
{
    pthread_cond_init(&engine->has_work, NULL);
    pthread_cond_init(&engine->has_finished, NULL);
    engine->has_thread = false;
    engine->waiters = 0;
}

static void enter_child(void)
{
    for (HdEngine *engine = engines; engine; engine = engine->next)
        forget_waiters(engine);
    unlock_all();
}

static void drain(void)
{
    drain_and_lock();
    unlock_all();
}

/* A GPU's driver has started by the first job, so this handler runs before the driver's own. */
static void drain_at_exit(void)
{
    atexit(drain);
}

HdEngine *engine_new(void)
{
    if (!engines)
        pthread_atfork(drain_and_lock, unlock_all, enter_child);
    HdEngine *engine = runtime_allocate_lasting(sizeof *engine);
    pthread_mutex_init(&engine->lock, NULL);
    forget_waiters(engine);
    engine->next = engines;
    return engines = engine;
}

/* ---- Jobs ---- */

static _Noreturn void *engine_main(void *argument)
{
    HdEngine *engine = argument;
    own_engine = engine;
    pthread_setname_np(pthread_self(), "heddle-copy");
    pthread_mutex_lock(&engine->lock);
    for (;;) {
        if (engine->first && !engine->is_running)
            run_first(engine);
        else
            pthread_cond_wait(&engine->has_work, &engine->lock);
    }
}

bool engine_is_in_background(void)
{
    return own_engine && !own_engine->waiters;
}

static void append_and_lock(HdEngine *engine, HdJob *job)
{
    pthread_mutex_lock(&entrance);
    pthread_mutex_lock(&engine->lock);
    pthread_mutex_unlock(&entrance);
    job->next = NULL;
    *(engine->first ? &engine->last->next : &engine->first) = job;
    engine->last = job;
}

static void hand_over_and_unlock(HdEngine *engine)
{
    bool needs_thread = engine->first && !engine->is_running;
    pthread_mutex_unlock(&engine->lock);
    if (needs_thread)
        pthread_cond_signal(&engine->has_work);
}

static void finish_and_unlock(HdEngine *engine, const HdJob *job)
{
    while (!job->is_done)
        make_progress(engine);
    hand_over_and_unlock(engine);
}

void engine_submit(HdEngine *engine, HdJob *job)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, drain_at_exit);
    append_and_lock(engine, job);
    if (!engine->has_thread) {
        cpu_set_t places;
        threads_find_places(&places);
        engine->has_thread = threads_start(engine_main, engine, &places);
    }
    hand_over_and_unlock(engine);
}

/* It takes the lock even for a finished job, since ThreadSanitizer does not see our atomics. */
void engine_wait(HdEngine *engine, HdJob *job)
{
    pthread_mutex_lock(&engine->lock);
    finish_and_unlock(engine, job);
}

void engine_run(HdEngine *engine, HdJob *job)
{
    append_and_lock(engine, job);
    finish_and_unlock(engine, job);
}
