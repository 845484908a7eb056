// Warp ops follow their masks: in branches, in loops that warps leave apart, and in recursion.
// RUN: %heddle -O2 %s -o %t && %each-device %t && env HEDDLE_CPU_ISA=baseline %t
// RUN: %heddle -O0 %s -o %t && %t
#include "Inputs/check.h"

__global__ void rounds_by_warp(int *out)
{
    int value = threadIdx.x % 32;
    for (int round = 0; round < threadIdx.x / 32; round++)
        value = __shfl_sync(~0u, value, threadIdx.x + 1);
    out[threadIdx.x] = value;
}

__global__ void halves(int *out)
{
    unsigned mask = threadIdx.x % 32 < 16 ? 0xffff : 0xffff0000;
    double far = __shfl_xor_sync(mask, 0.5 * threadIdx.x, 8, 16);
    out[threadIdx.x] = 2 * far + 1000 * __popc(__ballot_sync(mask, threadIdx.x % 32 < 20));
}

// A warp is a run of threads, not a row.
__global__ void across_rows(int *out)
{
    int t = thread_number();
    out[t] = __shfl_up_sync(t < 32 ? ~0u : 7, t, 2);
}

__global__ void active(int *out)
{
    if (threadIdx.x % 4 == 1)
        out[threadIdx.x] = __activemask();
}

__device__ int butterfly(int value, int bit)
{
    if (!bit)
        return value;
    value = butterfly(value, bit / 2);
    return value + __shfl_xor_sync(~0u, value, bit);
}

__global__ void in_recursion(int *out)
{
    out[threadIdx.x] = butterfly(threadIdx.x, 16);
}

__global__ void from_two_branches(int *out)
{
    int t = threadIdx.x;
    if (t % 2)
        out[t] = __shfl_xor_sync(~0u, t, 1);
    else
        out[t] = 100 + __shfl_xor_sync(~0u, -t, 1);
}

int main()
{
    CHECK_BLOCK(rounds_by_warp, 128, (t + t / 32) % 32);
    CHECK_BLOCK(halves, 64, (t ^ 8) + (t % 32 < 16 ? 16000 : 4000));
    check("across_rows", 35, [](int *out) { across_rows<<<1, dim3(5, 7)>>>(out); },
          [](int t) { return t % 32 < 2 ? t : t - 2; });
    CHECK_BLOCK(active, 40, t % 4 != 1 ? 0 : t < 32 ? 0x22222222 : 0x22);
    if (is_vulkan())
        return 0;
    CHECK_BLOCK(in_recursion, 64, t < 32 ? 496 : 496 + 1024);
    CHECK_BLOCK(from_two_branches, 64, t % 2 ? 1 - t : 101 + t);
}
