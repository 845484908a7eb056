/* The device memory that one launch may read and write. */
#pragma once

#include "runtime/construct.h"

/* What the kernel may do through one pointer: a parameter, or one that it loads. */
typedef struct {
    uint64_t address; /* its value, which may lie outside the memory that it serves to reach */
    /* What it reaches. If NULL, `address` is a device pointer that the program has passed. */
    HdMapping *mapping;
    bool reads, writes;
    const HdItem *overwritten; /* the __HEDDLE_OVERWRITTEN item that is about it, or NULL */
} HdAccessPath;

typedef struct {
    HdAccessPath *items; /* in the caller's storage, of EFFECTS_MAX */
    unsigned count;
    /* Besides, through pointers that could not be followed: any exposed mapping, and any memory
     * from omp_target_alloc. */
    bool reads_exposed, writes_exposed;
} HdEffects;

enum { EFFECTS_MAX = 256 };

/* Needs the environment's lock. `mappings` has each item's or NULL. They need have neither memory
 * nor the construct's attachments yet, and `address` is then only set where there is no mapping.
 * The environment's serial number must be this construct's. It must be called for every launch
 * while any pointer is attached, since it notes which of those the kernel may change. */
void effects_find(const HdConstruct *construct, HdMapping *const *mappings, HdEffects *effects);

/* Needs the lock. Device memory is being written by its address, as by omp_target_memcpy. */
void effects_note_copy(HdDataEnvironment *data);

/* For HdKernel.argument_uses. */
const uint8_t *effects_of_arguments(HdSite *site);
/* Whether the kernel could tell where a pointer that it loads leads. Only after that call. */
bool effects_reveal_loaded(const HdSite *site);
