/* The address space that all devices share.
 *
 * Each device allocation starts a window of its own, far from any other and from every address
 * that the host can follow. So an address leads to its allocation by a shift, even when it is well
 * out of bounds. Host memory that devices can reach keeps its host address. */
#pragma once

#include "gpu/model.h"

/* Fills fresh memory. It is a NaN as a float and as a double, and no valid address. */
#define POISON UINT64_C(0x7ff7dead7ff7dead)

enum { WINDOW_SHIFT = 35, FIRST_WINDOW = 1 << 13 };

typedef enum {
    ALLOCATION_DEVICE,   /* cuMemAlloc */
    ALLOCATION_VARIABLE, /* a module's .global variable */
    ALLOCATION_CONSTANT, /* all of a module's .const variables */
    ALLOCATION_HEAP,     /* malloc in a kernel */
    ALLOCATION_PINNED,
    ALLOCATION_MANAGED,
    ALLOCATION_REGISTERED,
} AllocationKind;

typedef struct {
    uint64_t address;
    size_t size;
    char *bytes; /* NULL once freed */
    AllocationKind kind;
    int device;
    const char *name;       /* of a variable */
    struct CacheUse *usage; /* belongs to the running launch */
    bool is_being_freed;    /* by work in a stream */
} Allocation;

typedef struct {
    Allocation **items;
    size_t count, capacity;
} AllocationList;

typedef struct {
    AllocationList windows, host;
    size_t next_reused; /* where the search for a freed window resumes */
    size_t capacity;    /* of each device */
    size_t used[MAX_DEVICES], heap_used[MAX_DEVICES];
    bool reaches_pageable; /* so any address below the windows is the host's */
} Memory;

/* These return NULL when memory runs out. */
Allocation *memory_allocate(Memory *memory, AllocationKind kind, int device, size_t size);
Allocation *memory_register(Memory *memory, int device, void *host, size_t size);
void memory_free(Memory *memory, Allocation *allocation);
void memory_free_device(Memory *memory, int device);

/* The live allocation that holds the address, or NULL. */
Allocation *memory_find(const Memory *memory, uint64_t address);
/* Some host allocation that shares a byte with the range, or NULL. */
Allocation *memory_overlapping_host(const Memory *memory, uint64_t address, size_t size);
/* The allocation, live or freed, that a stray address was most likely derived from, or NULL. */
Allocation *memory_nearest(const Memory *memory, uint64_t address);

void memory_poison(void *bytes, size_t size);

static inline bool is_device_address(uint64_t address)
{
    return address >> WINDOW_SHIFT >= FIRST_WINDOW;
}

static inline bool allocation_is_on_host(const Allocation *allocation)
{
    return allocation->kind >= ALLOCATION_PINNED;
}

static inline bool range_holds(uint64_t start, uint64_t length, uint64_t address, uint64_t size)
{
    return address - start < length && size <= length - (address - start);
}
