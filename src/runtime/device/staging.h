/* Large copies to and from pageable memory, through two buffers that a GPU can reach: the GPU moves
 * one chunk while the host copies the other. */
#pragma once

#include "runtime/device.h"

enum { STAGING_LARGEST_CHUNK = 4 << 20 };

/* Extend it by making it the first member of a larger structure. Its functions return false to
 * abandon the copy. */
typedef struct HdStaging {
    HdDirection direction;
    char *buffers[2];
    /* Between a buffer and the device's memory, at an offset from the start of the copy. */
    bool (*start_moving)(struct HdStaging *, size_t buffer, size_t offset, size_t size);
    bool (*wait)(struct HdStaging *, size_t buffer);
} HdStaging;

/* What each buffer must hold for a copy of that size. One chunk needs only the first. */
size_t staging_chunk_size(size_t size);
/* An upload ends with a wait for its last chunk alone. */
void staging_copy(HdStaging *staging, char *host, size_t size);
