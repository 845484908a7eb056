/* What OpenCL's kernels and the platform agree on. It is versioned with the binary IR. */
#pragma once

#include <stdint.h>

/* The last argument of every kernel. A range may be launched as several grids, to fit a device.
 * A dimension that is not used has one group of one work-item, and the offset 0. */
typedef struct {
    uint64_t global_offset[3];
    uint64_t first_group[3]; /* that block 0 of this grid stands for */
    uint64_t group_count[3]; /* of the whole range */
    uint32_t dimensions;
} HdOpenclRange;

/* Those of every device. */
#define HD_OPENCL_EXTENSIONS \
    "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics " \
    "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics " \
    "cl_khr_local_int32_extended_atomics"

/* Local memory that is given as an argument starts at a multiple of this. */
enum { HD_OPENCL_LOCAL_ALIGN = 128 };
