/* Settling and its weaker kinds, and the limits on what threads hold. */
#include "runtime/transfer/holders.h"

#include "runtime/transfer/blocks.h"
#include "runtime/transfer/ledger.h"
#include "runtime/transfer/resolve.h"
#include "runtime/transfer/transfer.h"
#include "support/thread_stack.h"

enum { MAX_LINKS = 4096 };

/* ---- All of a thread's links ---- */

/* Downloads and uploads are all started first, since they can run at the same time. */
static void complete_mine(bool even_unread, const char *where)
{
    for (size_t i = 0; i < links_total(); i++) {
        HdLink *link = links_at(i);
        if (link_is_mine(link) &&
            (even_unread || link->state != LINK_HOST_OWED || !link->is_unread))
            link_start(link, where);
    }
    for (size_t i = 0; i < links_total(); i++)
        if (link_is_mine(links_at(i)))
            link_wait(links_at(i), where);
}

static void forget_mine(void)
{
    for (size_t i = links_total(); i-- > 0 && links_holder.link_count;) {
        HdLink *link = links_at(i);
        if (link_is_mine(link)) {
            link_wait(link, NULL);
            link_remove(link);
        }
    }
}

void holder_settle(const char *where)
{
    complete_mine(true, where);
    forget_mine();
}

void ledger_settle(const char *where)
{
    if (!__heddle_held)
        return;
    links_lock();
    holder_settle(where);
    links_unlock();
}

void ledger_complete(const char *where)
{
    if (!__heddle_held)
        return;
    links_lock();
    complete_mine(false, where);
    links_unlock();
}

void ledger_abandon(void)
{
    if (!__heddle_held)
        return;
    links_lock();
    forget_mine();
    links_unlock();
}

/* ---- Threads that end, and forks ---- */

static pthread_key_t exit_key;

/* Only a cancelled thread ends without settling. Its frames are gone, so nothing may be copied to
 * its stack. */
static void end_thread(void *holder)
{
    (void)holder;
    if (!__heddle_held)
        return;
    HdStackBounds bounds = thread_stack();
    HdRange stack = {bounds.low, bounds.high};
    links_lock();
    resolve_on_host(stack, __HEDDLE_OVERWRITE, NULL);
    holder_settle(NULL);
    links_unlock();
}

static void make_exit_key(void)
{
    if (pthread_key_create(&exit_key, end_thread) != 0)
        runtime_fail(NULL, "no key for thread-specific data is left");
}

void holder_begin_construct(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    links_holder.misses = 0;
    links_holder.charged_nanoseconds = 0;
    if (links_holder.link_count)
        return;
    pthread_once(&once, make_exit_key);
    if (pthread_setspecific(exit_key, &links_holder) != 0)
        runtime_fail(NULL, "out of host memory");
}

/* The child has none of the other threads, and cannot use a GPU that their links refer to. */
void transfer_before_fork(void)
{
    links_lock();
    while (links_total())
        resolve_link(links_at(links_total() - 1), NULL);
}

void transfer_after_fork(void)
{
    links_unlock();
}

/* ---- The number of links ---- */

/* The victims are scattered. Taking the oldest would always miss in a loop over too many arrays. */
void holder_unlock(void)
{
    static uint32_t random = 1;
    while (links_total() > MAX_LINKS) {
        random = random * 1664525 + 1013904223;
        resolve_link(links_at((random >> 8) % links_total()), NULL);
    }
    links_unlock();
}
