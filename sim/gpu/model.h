/* The GPUs that the simulator can present, and the choice among them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    WARP_SIZE = 32,
    MAX_DEVICES = 16,
    MULTIPROCESSORS = 2,
    MAX_BLOCK_THREADS = 1024,
    MAX_BLOCK_DEPTH = 64,
    MAX_STATIC_SHARED = 48 << 10,
    MAX_CONSTANT_BYTES = 64 << 10,
    MAX_STACK_BYTES = 512 << 10,
};

/* Architectures and PTX versions are numbers without the point: sm_75 is 75, and 6.3 is 63. */
typedef struct {
    uint16_t sm, first_ptx;
    uint16_t threads, blocks; /* that one multiprocessor holds */
    uint16_t shared_kib, block_shared_kib;
} Architecture;

typedef struct {
    const Architecture *architecture;
    int device_count, driver_version;
    size_t memory_bytes; /* of each device */
    bool finds_races, counts, counts_lines;
} Model;

/* NULL if there is none. Those before sm_50 can be a module's target, but cannot be presented. */
const Architecture *architecture_find(unsigned sm);

/* Reads the HEDDLE_SIM_ variables. On a bad one, says why on standard error and returns false. */
bool model_from_environment(Model *model);
/* The one setting that can be asked for before initialisation. */
int model_driver_version(void);
/* Where the counts go, or NULL if none are wanted. */
const char *model_counts_file(void);
unsigned model_newest_ptx(const Model *model);
unsigned model_reserved_shared(const Model *model);
unsigned model_blocks_per_multiprocessor(const Model *model, unsigned threads, size_t shared_bytes);
