/* What each kernel may do to memory, as the link step finds it and the runtime reads it. Programs
 * do not use it directly. It is versioned together with abi.h. */
#pragma once

#include <stdint.h>

/* `size` bytes at `first + k * stride`, for every integer k. */
typedef struct {
    int64_t first, stride, size;
} HdOffsets;

/* What a kernel may do with a pointer. */
enum {
    HD_USE_READS = 1,
    HD_USE_WRITES = 2,
    /* Some of what it writes may be an address, or part of one. */
    HD_USE_STORES_ADDRESSES = 4,
    /* Of a parameter: its value is stored, printed, turned into an integer, or compared with a
     * pointer to something else. */
    HD_USE_ESCAPES = 8,
};

/* One pointer: a parameter, a variable's address, or one that is loaded through an earlier path. */
typedef struct {
    int32_t argument;     /* or -1 */
    const char *variable; /* the symbol, or null */
    HdOffsets slot;       /* where it is loaded from, relative to its parent's value */
    uint32_t descendants; /* they come next, each followed by its own */
    uint8_t uses, uses_below;
    const HdOffsets *address_stores;
    uint32_t address_store_count;
    const void *state; /* the runtime's */
} HdPath;

typedef struct __heddle_summary {
    const char *kernel;
    HdPath *paths;
    uint32_t path_count;
    uint8_t other_uses;           /* of pointers that no path describes */
    const uint8_t *argument_uses; /* per parameter: HD_USE_WRITES and HD_USE_ESCAPES alone */
    uint8_t reveals_loaded;       /* as HD_USE_ESCAPES, of some pointer that it loads */
} HdSummary;
