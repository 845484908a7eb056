#include "runtime/device/staging.h"

#include "runtime/device/cpu/cpu.h"

/* Nothing overlaps a copy's first and last chunks, so it is cut into several if it can be. */
enum { SMALLEST_CHUNK = 256 << 10, WANTED_CHUNKS = 8 };

typedef struct {
    HdStaging *staging;
    char *host;
    size_t size, chunk_size, chunk_count;
} HdChunks;

size_t staging_chunk_size(size_t size)
{
    size_t chunk_size = SMALLEST_CHUNK;
    while (chunk_size < STAGING_LARGEST_CHUNK && size / chunk_size > WANTED_CHUNKS)
        chunk_size *= 2;
    return chunk_size;
}

static size_t length_of(const HdChunks *copy, size_t chunk)
{
    size_t rest = copy->size - chunk * copy->chunk_size;
    return rest < copy->chunk_size ? rest : copy->chunk_size;
}

static bool start_moving(const HdChunks *copy, size_t chunk)
{
    return copy->staging->start_moving(copy->staging, chunk % 2, chunk * copy->chunk_size,
                                       length_of(copy, chunk));
}

static bool wait_until_moved(const HdChunks *copy, size_t chunk)
{
    return copy->staging->wait(copy->staging, chunk % 2);
}

static void upload(const HdChunks *copy)
{
    for (size_t chunk = 0; chunk < copy->chunk_count; chunk++) {
        if (chunk >= 2 && !wait_until_moved(copy, chunk - 2))
            return;
        cpu_copy(copy->staging->buffers[chunk % 2], copy->host + chunk * copy->chunk_size,
                 length_of(copy, chunk));
        if (!start_moving(copy, chunk))
            return;
    }
    wait_until_moved(copy, copy->chunk_count - 1);
}

static void download(const HdChunks *copy)
{
    if (!start_moving(copy, 0))
        return;
    for (size_t chunk = 0; chunk < copy->chunk_count; chunk++) {
        if ((chunk + 1 < copy->chunk_count && !start_moving(copy, chunk + 1)) ||
            !wait_until_moved(copy, chunk))
            return;
        cpu_copy(copy->host + chunk * copy->chunk_size, copy->staging->buffers[chunk % 2],
                 length_of(copy, chunk));
    }
}

void staging_copy(HdStaging *staging, char *host, size_t size)
{
    size_t chunk_size = staging_chunk_size(size);
    HdChunks copy = {staging, host, size, chunk_size, (size + chunk_size - 1) / chunk_size};
    (staging->direction == COPY_TO_DEVICE ? upload : download)(&copy);
}
