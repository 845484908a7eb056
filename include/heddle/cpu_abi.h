/* What generated CPU kernels and the runtime's CPU device agree on. Programs do not use it
 * directly. It is versioned together with abi.h.
 *
 * A team runs on one operating-system thread. Its threads are the SIMD lanes of one or more gangs,
 * which take turns on that thread. So does a block of a grid. */
#pragma once

#include <stdint.h>

typedef struct HdCpuServices HdCpuServices;

/* The device memory that a kernel's pointer argument points into. The size is 0 where it is not
 * known, or where another argument points into it too. */
typedef struct {
    char *begin;
    uint64_t size;
} HdCpuExtent;

/* A running block of a grid. */
typedef struct {
    uint32_t index[3], size[3], grid_size[3];
    /* Dynamic shared memory starts here, aligned to HD_CPU_BLOCK_ALIGN. What the kernel lays out
     * itself ends here. */
    char *memory;
} HdCpuBlock;

enum { HD_CPU_BLOCK_ALIGN = 4096 };

/* Every device function takes one first. Each team and each gang has its own, and may write it. */
typedef struct {
    const HdCpuServices *services;
    const HdCpuExtent *extents; /* per kernel argument, if the kernel asks for them */
    void *state;                /* the runtime's */
    int64_t cached_bytes;       /* an output that is larger would not stay in the caches */
    int32_t device_number, cores, max_teams;
    int32_t team, team_count;
    int32_t thread, thread_count; /* `thread` is that of the gang's first lane */
    int32_t thread_limit, parallel_level;
    const HdCpuBlock *block;  /* in a grid kernel */
    uint32_t thread_index[3]; /* if its threads are fibers */
} HdCpuContext;

/* A kernel takes its arguments in 8-byte slots, and a forked arm takes what it captured. */
typedef void HdCpuBody(HdCpuContext *context, const void *slots);

enum { HD_CPU_MAX_THREADS = 1024 }; /* in a team; the thread limit where no clause sets one */

enum {
    /* The bodies wait for one another, at barriers or by polling. */
    HD_CPU_FORK_WAITS = 1,
    /* Gangs share nothing that needs them on one core. */
    HD_CPU_FORK_SPREAD = 2,
};

/* What a warp's lanes make of their values. A ballot is an OR. */
typedef enum {
    HD_CPU_WARP_ADD,
    HD_CPU_WARP_AND,
    HD_CPU_WARP_OR,
    HD_CPU_WARP_XOR,
    HD_CPU_WARP_SMIN,
    HD_CPU_WARP_SMAX,
    HD_CPU_WARP_UMIN,
    HD_CPU_WARP_UMAX,
    HD_CPU_WARP_SHUFFLE,
    HD_CPU_WARP_SYNC,
} HdCpuWarpOp;

struct HdCpuServices {
    /* Runs `count` teams on all cores, in any order, and returns when they are done. With
     * HD_CPU_FORK_WAITS they all run at once instead, and there may be fewer than `count`. */
    void (*fork_teams)(HdCpuContext *, HdCpuBody *, const void *slots, int32_t count,
                       int32_t thread_limit, int32_t flags);
    /* Runs `count` threads, at most the thread limit, as gangs of `width`. A nested region has one
     * thread. With HD_CPU_FORK_WAITS each gang is a fiber. */
    void (*fork_threads)(HdCpuContext *, HdCpuBody *, const void *slots, int32_t count,
                         int32_t width, int32_t flags);
    void (*team_barrier)(HdCpuContext *);   /* among the unfinished gangs of a region, if any */
    void (*league_barrier)(HdCpuContext *); /* among teams forked with HD_CPU_FORK_WAITS */
    void (*yield)(HdCpuContext *);          /* in a loop that polls memory */
    void (*lock)(HdCpuContext *, int64_t name);
    void (*unlock)(HdCpuContext *, int64_t name);
    /* Scratch memory, aligned to 64 bytes. Running out stops the program. */
    void *(*allocate)(HdCpuContext *, uint64_t size);
    void *(*try_allocate)(HdCpuContext *, uint64_t size); /* gives null instead */
    void (*release)(HdCpuContext *, void *memory);
    int32_t (*print)(HdCpuContext *, const char *format, const void *slots);
    void (*abort)(HdCpuContext *, const char *message);
    double (*seconds)(HdCpuContext *);

    /* For a whole block, with an element per thread: each thread with a mask gets the combination
     * of the values of that mask's lanes. The masks are left 0. */
    void (*reduce_warps)(HdCpuContext *, int32_t op, uint32_t *masks, const uint32_t *values,
                         uint32_t *results);
    /* For one warp: see cpu_matrix_abi.h. */
    void (*run_matrix_op)(HdCpuContext *, const void *op, uint32_t *exchange);
    /* The rest is for a thread that is a fiber. This gives the sum of the votes. */
    int32_t (*sync_block)(HdCpuContext *, int32_t vote);
    /* Waits for the lanes of the mask. Only a shuffle has a source lane. */
    uint64_t (*sync_warp)(HdCpuContext *, int32_t op, uint32_t mask, uint64_t value,
                          int32_t source);
    /* Waits for the warp's lanes at lower places, and gives the mask of those at this one. */
    uint32_t (*converge)(HdCpuContext *, int32_t place);
};

typedef struct {
    const char *symbol;
    HdCpuBody *entry;
    uint32_t argument_count;
    uint32_t wants_extents;
} HdCpuKernel;

typedef struct {
    const char *symbol;
    HdCpuBody *entry;        /* its slots point to the arguments */
    const char *unsupported; /* why it cannot run, or null */
    const uint32_t *argument_sizes;
    uint32_t argument_count;
    uint32_t has_fibers; /* the entry runs one thread, which may wait, and not a whole block */
    uint32_t max_threads, shared_size;
    uint64_t memory_size; /* before HdCpuBlock's `memory` */
} HdCpuGridKernel;

typedef struct {
    const char *symbol;
    void *address;
    uint64_t size;
} HdCpuVariable;

typedef struct __heddle_cpu_code {
    const HdCpuKernel *kernels;
    uint32_t kernel_count;
    const HdCpuVariable *variables; /* those that the host can map */
    uint32_t variable_count;
    const HdCpuGridKernel *grid_kernels;
    uint32_t grid_kernel_count;
} HdCpuCode;
