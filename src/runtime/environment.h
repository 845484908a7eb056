/* A device's data environment: the ranges of host memory that have a counterpart on the device.
 *
 * Everything here but environment_new needs the environment's lock. */
#pragma once

#include "runtime/device.h"

#include <pthread.h>

/* Addresses, of which `end` is the first that is outside. */
typedef struct {
    uintptr_t begin, end;
} HdRange;

/* A pointer whose device copy was set to device memory. Copies in both directions skip it. */
typedef struct {
    uintptr_t pointer; /* its host address */
    uint64_t value;
    /* The host's value, and where the mapping that it was translated by begins, or else 0. */
    uintptr_t host_value, target;
    uint64_t set_by; /* the serial number of a construct */
} HdAttachment;

typedef enum {
    STORAGE_UNDECIDED,  /* while the construct that makes it is being mapped */
    STORAGE_OWN,        /* allocated for it */
    STORAGE_IN_PLACE,   /* the host's memory itself, for a kernel or a borrowing region */
    STORAGE_VARIABLE,   /* a `declare target` variable; it stays whatever the count */
    STORAGE_ASSOCIATED, /* by omp_target_associate_ptr; likewise */
} HdStorage;

typedef struct HdMapping HdMapping;
typedef struct HdBlock HdBlock;

struct HdMapping {
    HdRange host; /* first, since the tree's keys are ranges */
    uint64_t device, allocation;
    HdBlock *block; /* once the ledger knows its memory; that then answers for the allocation */
    HdStorage storage;
    uint64_t references;               /* of a variable: the units that registered it */
    uint64_t made_by, last_counted_by; /* serial numbers of constructs */
    /* An address that stays as aligned on the device as on the host. */
    uintptr_t anchor;
    /* The host range, extended to the base addresses of the sections that made it. */
    HdRange extended;
    HdMapping *next_extended, **link_extended;

    HdAttachment *attachments; /* sorted */
    size_t attachment_count, attachment_capacity;
    uint64_t pointers_changed_by; /* the latest kernel that may have stored over one of them */

    bool is_exposed; /* a kernel may reach it other than through its arguments */
    /* It is exposed only by pointers that end with it, and whose use by its one kernel is known. */
    bool is_followed;
    /* It is in place for a `target data` region, until a kernel needs it to have its own memory. */
    bool is_borrowed;
    /* What has been done with it, and what the construct that makes it does. */
    bool is_written, is_copied_back, holds_pointers;
    /* The running construct that has let go of bytes that the host was owed. It copies back even
     * if another thread has taken a reference meanwhile. */
    const void *must_be_copied_back_by;
};

/* Where a copy begins within an allocation of that alignment. */
typedef struct {
    size_t alignment, skew;
} HdPlacement;

/* A `declare target link` variable. */
typedef struct {
    HdRange host;
    uint64_t pointer; /* on the device */
} HdLinkVariable;

struct HdDataEnvironment {
    HdDevice *device;
    pthread_mutex_t lock;
    pthread_cond_t left_place; /* a mapping in place has ended */
    void *tree;                /* of mappings, for tsearch */
    HdMapping *extended;       /* those whose extended range is larger, latest first */
    size_t in_place_count, borrowed_count;
    size_t attachment_count; /* in all of them */
    pthread_t borrower; /* one thread at a time, so that two never wait for each other's regions */
    uint64_t serial;    /* of the latest construct */
    uint64_t pointers_changed_by; /* as a mapping's, for all that are exposed */

    HdLinkVariable *links;
    size_t link_count, link_capacity;
    uint64_t registrations_loaded;
};

HdDataEnvironment *environment_new(HdDevice *device);
void environment_lock(HdDataEnvironment *data);
void environment_unlock(HdDataEnvironment *data);

/* Any one that overlaps the range, or NULL. */
HdMapping *environment_find(HdDataEnvironment *data, HdRange range);
HdMapping *environment_find_byte(HdDataEnvironment *data, uintptr_t address);
/* The one that OpenMP's pointer initialisation takes: it holds the address, or failing that its
 * extended range does. */
HdMapping *environment_match(HdDataEnvironment *data, uintptr_t address);

/* The range must overlap no mapping. */
HdMapping *environment_add(HdDataEnvironment *data, HdRange range, HdStorage storage);
void environment_extend(HdDataEnvironment *data, HdMapping *mapping, uintptr_t base);
/* Accounts for a mapping that is no longer in place, and wakes those who wait for that. */
void environment_leave_place(HdDataEnvironment *data, HdMapping *mapping);
/* Releases its device memory too, if that is its own. */
void environment_remove(HdDataEnvironment *data, HdMapping *mapping);

bool environment_has_link(const HdDataEnvironment *data, const HdMapping *mapping);
/* Points the link variables that the mapping holds at it, or at nothing. */
void environment_set_links(HdDataEnvironment *data, const HdMapping *mapping, bool is_mapped);

/* Places a copy of the range so that `anchor` is as aligned as on the host, and at least to 64. */
HdPlacement mapping_placement(HdRange range, uintptr_t anchor);
/* NULL if the pointer is not attached. */
const HdAttachment *mapping_attachment(const HdMapping *mapping, uintptr_t pointer);
/* The first run of bytes in `rest` that holds no attached pointer, or an empty one if there is
 * none. `rest` then begins after it. */
HdRange mapping_next_run(const HdMapping *mapping, HdRange *rest);
bool mapping_is_attached(const HdMapping *mapping, uintptr_t pointer);
/* Sets the device's copy of the pointer to the host's value, translated by `target` unless that is
 * NULL. Does nothing if it was last set to the same. */
void mapping_attach(HdDevice *device, HdMapping *mapping, uintptr_t pointer, uintptr_t host_value,
                    const HdMapping *target);

/* The address may lie outside the mapping. */
static inline uint64_t mapping_translate(const HdMapping *mapping, uintptr_t host)
{
    return mapping->device + (host - mapping->host.begin);
}

static inline bool mapping_is_counted(const HdMapping *mapping)
{
    return mapping->storage < STORAGE_VARIABLE;
}

static inline HdRange range_at(uintptr_t begin, size_t size)
{
    return (HdRange){begin, begin + size};
}

static inline size_t range_size(HdRange range)
{
    return range.end - range.begin;
}

static inline HdRange mapping_device_range(const HdMapping *mapping, HdRange host)
{
    return range_at(mapping_translate(mapping, host.begin), range_size(host));
}

static inline bool range_contains(HdRange outer, HdRange inner)
{
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

static inline bool range_overlaps(HdRange a, HdRange b)
{
    return a.begin < b.end && b.begin < a.end;
}

static inline HdRange range_intersection(HdRange a, HdRange b)
{
    HdRange both = {a.begin > b.begin ? a.begin : b.begin, a.end < b.end ? a.end : b.end};
    return both.begin < both.end ? both : (HdRange){0};
}

static inline HdRange range_union(HdRange a, HdRange b)
{
    return (HdRange){a.begin < b.begin ? a.begin : b.begin, a.end > b.end ? a.end : b.end};
}
