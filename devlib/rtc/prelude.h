/* What CUDA source that is compiled at run time has without including anything. No compilation
 * reads this file: see compile/prelude.h. */
#define __HEDDLE__ 1
#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#define __CUDA_API_VER_MAJOR__ 13
#define __CUDA_API_VER_MINOR__ 0
#define CUDART_VERSION 13000
#define __STDC__ 1
#define __LP64__ 1
#define _LP64 1
#define __FLT_MAX__ 3.40282346638528859812e+38F
#define __FLT_DENORM_MIN__ 1.40129846432481707092e-45F
#define __DBL_DENORM_MIN__ 4.94065645841246544177e-324

/* These have only the host's functions to add. */
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__

#define NULL __null
#define offsetof(type, member) __builtin_offsetof(type, member)

typedef unsigned long size_t;
typedef long ptrdiff_t;
typedef long clock_t;

#include <driver_types.h>
#include <vector_functions.h>

#include <cuda_device.h>
#include <device_std.h>

/* The driver's. The last argument is the size of a character. */
extern "C" __device__ void __assertfail(const char *, const char *, unsigned, const char *, size_t);

/* It is replaced under -DNDEBUG, and for heddle's own runtime: see compile/cuda_source.c. */
#define assert(...) \
    ((__VA_ARGS__) ? (void)0 \
                   : __assertfail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__, 1))
