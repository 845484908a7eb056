/* Host accesses that guards announce. */
#include "runtime/transfer/holders.h"
#include "runtime/transfer/ledger.h"
#include "runtime/transfer/resolve.h"

enum {
    /* A few accesses are probes, and get little more than they ask for. Many are a scan, whose
     * range doubles every other time. */
    LEAST_GRAIN = 64,
    EXACT_MISSES = 32,
    MAX_DOUBLINGS = 32,

    /* Rough costs, to weigh guards against the copies that they might save. */
    TOUCH_NANOSECONDS = 40,
    LINK_NANOSECONDS = 2,
    SETTLE_NANOSECONDS = 50000,
    BYTES_PER_NANOSECOND = 8,
};

static HdRange widen(HdRange range)
{
    unsigned misses = links_holder.misses;
    unsigned doublings = misses > EXACT_MISSES ? (misses - EXACT_MISSES) / 2 : 0;
    uintptr_t grain = (uintptr_t)LEAST_GRAIN
                      << (doublings < MAX_DOUBLINGS ? doublings : MAX_DOUBLINGS);
    if (range_size(range) >= grain)
        return range;
    return range_union(range, (HdRange){range.begin & ~(grain - 1), align_up(range.end, grain)});
}

/* Only the links that the range itself meets are followed beyond it, since the others may well be
 * of other arrays. The bytes beyond keep their values. */
static void resolve_touched(HdRange range, int access, const char *where)
{
    HdRange wide = widen(range), rest = range;
    bool has_missed = false;
    for (HdLink *link; (link = links_next_on_host(&rest));) {
        if (!link_hinders_host(link, access))
            continue;
        bool discards = access == __HEDDLE_OVERWRITE && link->state == LINK_HOST_OWED;
        has_missed |= !discards;
        resolve_for_host(link, discards || !link_is_mine(link) ? range : wide, access, where);
    }
    if (has_missed) {
        links_holder.misses++;
        links_merge(wide);
    }
}

/* The gap around the address between links that hinder the access. */
static HdRange find_window(uintptr_t address, int access)
{
    size_t below = links_index_after(address), above = below, total = links_total();
    while (below > 0 && !link_hinders_host(links_at(below - 1), access))
        below--;
    while (above < total && !link_hinders_host(links_at(above), access))
        above++;
    links_holder.charged_nanoseconds += (above - below) * LINK_NANOSECONDS;
    HdRange window = {below ? links_at(below - 1)->host.end : 0,
                      above < total ? links_at(above)->host.begin : UINTPTR_MAX};
    /* An empty access may lie inside such a link. */
    return window.end < address ? (HdRange){address, address} : window;
}

static void charge(unsigned nanoseconds, const char *where)
{
    links_holder.charged_nanoseconds += nanoseconds;
    if (links_holder.charged_nanoseconds >
        SETTLE_NANOSECONDS + links_holder.bytes / BYTES_PER_NANOSECOND)
        holder_settle(where);
}

HdRange ledger_touch(HdRange range, int access, const char *where)
{
    if (!links_exist()) {
        __heddle_held = 0; /* another thread may have evicted the last of them */
        return (HdRange){0, UINTPTR_MAX};
    }
    links_lock();
    resolve_touched(range, access, where);
    charge(TOUCH_NANOSECONDS, where);
    HdRange window = find_window(range.begin, access);
    holder_unlock();
    return window;
}

bool ledger_hinders(HdRange range, int access)
{
    links_lock();
    HdLink *link = links_next_on_host(&range);
    while (link && !link_hinders_host(link, access))
        link = links_next_on_host(&range);
    links_unlock();
    return link != NULL;
}

void ledger_charge(unsigned nanoseconds, const char *where)
{
    if (!__heddle_held)
        return;
    links_lock();
    charge(nanoseconds, where);
    links_unlock();
}
