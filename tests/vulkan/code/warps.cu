// Subgroups serve as warps, in blocks of any shape. lavapipe's have 8 lanes, so no op here has more.
// RUN: %heddle -O2 %s -o %t && %each-device %t
// RUN: rm -rf %t.saved && mkdir %t.saved && export HEDDLE_VULKAN_WITHOUT=emulated-warps
// RUN: %validated %t && env HEDDLE_DEVICE=vulkan HEDDLE_VULKAN_SAVE_SPIRV=%t.saved %t
// RUN: spirv-dis %t.saved/*exchange*.spv | FileCheck %s --implicit-check-not=Workgroup_
// CHECK: OpGroupNonUniformShuffle
// CHECK: OpGroupNonUniformBallot
#include "../../grid/Inputs/check.h"

__global__ void exchange(int *out, unsigned mask)
{
    int t = thread_number();
    long other = __shfl_xor_sync(mask, (long)t << 32, 1) >> 32;
    out[t] = other + 10 * __ballot_sync(mask, t % 2) + 10000 * __reduce_add_sync(mask, t);
}

// The workgroup has invocations to spare, which must reach the barrier and do nothing else.
__global__ void numbered(int *out)
{
    __shared__ int tile[30];
    int t = thread_number();
    tile[t] = threadIdx.x + 10 * threadIdx.y + 100 * threadIdx.z;
    __syncwarp();
    __syncthreads();
    atomicAdd(out + t, tile[29 - t]);
}

int main()
{
    check("whole", 8, [](int *out) { exchange<<<1, dim3(4, 2)>>>(out, 0xFF); },
          [](int t) { return (t ^ 1) + 10 * 0xAA + 280000; });
    check("partial", 8, [](int *out) { exchange<<<1, dim3(3, 2)>>>(out, 0x3F); },
          [](int t) { return t < 6 ? (t ^ 1) + 10 * 0x2A + 150000 : 0; });
    check("numbered", 32, [](int *out) { numbered<<<1, dim3(5, 3, 2)>>>(out); }, [](int t) {
        return t < 30 ? (29 - t) % 5 + 10 * ((29 - t) / 5 % 3) + 100 * ((29 - t) / 15) : 0;
    });
}
