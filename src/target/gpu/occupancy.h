/* How many blocks of a kernel a multiprocessor of NVIDIA's holds at once. */
#pragma once

#include <stdint.h>

typedef struct {
    uint32_t threads;     /* in a block */
    uint32_t registers;   /* for each thread */
    uint32_t shared_size; /* for each block, static and dynamic */
} HdKernelDemand;

typedef enum { LIMIT_WARPS, LIMIT_BLOCKS, LIMIT_REGISTERS, LIMIT_SHARED } HdOccupancyLimit;

typedef struct {
    uint32_t blocks; /* 0 if not even one fits */
    uint32_t warps, max_warps;
    uint32_t limits; /* a bit for each HdOccupancyLimit that allows no more */
} HdOccupancy;

/* `sm` is 80 for sm_80. */
HdOccupancy gpu_occupancy(uint32_t sm, HdKernelDemand demand);
/* The most registers that a thread may have while so many such blocks fit; 0 if they never do. */
uint32_t gpu_most_registers(uint32_t sm, HdKernelDemand demand, uint32_t blocks);
/* The same for a block's shared memory. */
uint32_t gpu_most_shared(uint32_t sm, HdKernelDemand demand, uint32_t blocks);

/* What a multiprocessor has, with as much of its cache given to shared memory as can be. */
typedef struct {
    uint32_t sm;
    uint32_t warps, blocks;
    uint32_t block_registers;       /* the most that one block may take */
    uint32_t shared, block_shared;  /* bytes: in all, and the most that one block may ask for */
    uint32_t reserved, shared_step; /* a block takes `reserved` more, rounded up to a step */
} HdMultiprocessor;

/* An architecture that is not known gets the nearest one before it. */
const HdMultiprocessor *gpu_multiprocessor(uint32_t sm);
