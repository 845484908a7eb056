// What a typical device cannot run is reported with the kernel, the line and the reason.
// RUN: not %heddle --emit=spirv %s -o %t.spv 2>&1 | FileCheck %s --implicit-check-not=error
#include <mma.h>

// CHECK-DAG: refusals.cu:[[#@LINE+1]]:{{.*}} error: kernel 'recurs' cannot run on vulkan: 'depth' may call itself
__device__ int depth(int *node) { return *node ? 1 + depth(node + *node) * depth(node + 1) : 0; }
__global__ void recurs(int *tree) { *tree = depth(tree); }

// CHECK-DAG: refusals.cu:[[#@LINE+1]]:{{.*}} error: kernel 'large' cannot run on vulkan: it needs 40000 bytes of shared memory
__global__ void large(int *out)
{
    __shared__ int tile[10000];
    tile[threadIdx.x] = *out;
    __syncthreads();
    *out = tile[*out];
}

__global__ void tensor(half *in, float *out)
{
    nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> sum;
    nvcuda::wmma::fill_fragment(sum, 0);
    // CHECK-DAG: refusals.cu:[[#@LINE+1]]:{{.*}} error: kernel 'tensor' cannot run on vulkan: 'wmma.store{{.*}}' is a tensor instruction
    nvcuda::wmma::store_matrix_sync(out, sum, 16, nvcuda::wmma::mem_row_major);
}

__global__ void fine(int *out) { *out = 1; }
