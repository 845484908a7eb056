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
