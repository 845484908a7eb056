// Headers come from memory, from folders and from the library itself.
// RUN: %nvrtc %s -arch=compute_80 -I %S/Inputs 'header=a/memory.h=#include "beside.h"' \
// RUN:   'header=a/beside.h=#define FROM_MEMORY 100' 'header=first.h=#define FIRST 3' \
// RUN:   --pre-include=first.h > %t.ptx
// RUN: %ptx-run %t.ptx k block=32 | FileCheck %s
#include "a/memory.h"
#include <cooperative_groups/reduce.h>
#include <cuda/std/climits>
#include <cuda/std/cstdint>
#include <cuda_runtime.h>
#include <disk.h>
#include <mma.h>

namespace cg = cooperative_groups;

extern "C" __global__ void k()
{
    nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> tile;
    nvcuda::wmma::fill_fragment(tile, __half2float(__hadd(half(1.5f), half(1.0f))));
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    int32_t sum = cg::reduce(warp, (int)threadIdx.x, cg::plus<int>());
    auto [low, high] = std::make_pair(FROM_MEMORY + FROM_DISK + FIRST, SHRT_MAX);
    dim3 size = blockDim;
    // CHECK: 2.5 496 123 32767 32
    if (threadIdx.x == 0)
        printf("%.1f %d %d %d %u\n", tile.x[0], sum, low, high, size.x);
}
