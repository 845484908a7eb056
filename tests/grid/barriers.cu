// Barriers work after threads have returned, in loops and in called functions.
// RUN: %heddle -O2 %s -o %t && %each-device %t && env HEDDLE_CPU_ISA=baseline %t
// RUN: %heddle -O0 %s -o %t && %t
#include "Inputs/check.h"

__global__ void after_returns(int *out)
{
    __shared__ int tile[100];
    int t = threadIdx.x;
    if (t >= 45)
        return;
    tile[t] = t * t;
    __syncthreads();
    out[t] = tile[44 - t] + __syncthreads_count(t % 2);
}

// Each round, the upper half of the threads that are left returns.
__global__ void tree(int *out)
{
    __shared__ int tile[256];
    int t = threadIdx.x;
    tile[t] = t;
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t >= half)
            return;
        tile[t] += tile[t + half];
    }
    out[t] = tile[t];
}

__shared__ int ring[1024];

__device__ __noinline__ int from_next_thread(int value)
{
    ring[threadIdx.x] = value;
    __syncthreads();
    value = ring[(threadIdx.x + 1) % blockDim.x];
    __syncthreads();
    return value;
}

__global__ void in_a_call(int *out)
{
    out[threadIdx.x] = from_next_thread(from_next_thread(threadIdx.x));
}

__device__ int pass_around(int value, int times)
{
    return times ? 1 + from_next_thread(pass_around(value, times - 1)) : value;
}

__global__ void in_recursion(int *out)
{
    out[threadIdx.x] = pass_around(threadIdx.x, 3);
}

__device__ int (*passes[])(int) = {from_next_thread};

__global__ void through_a_pointer(int *out)
{
    out[threadIdx.x] = passes[blockIdx.x](threadIdx.x);
}

__global__ void private_arrays(int *out)
{
    int t = threadIdx.x, words[40];
    struct {
        char small;
        long large;
    } records[3];
    for (int i = 0; i < 40; i++)
        words[(i + t) % 40] = i;
    records[t % 3] = {(char)t, 1000L * t};
    __syncthreads();
    out[t] = words[0] + records[t % 3].small + records[t % 3].large;
}

// Static and dynamic shared memory do not overlap, and each block has its own.
__global__ void both_kinds(int *out)
{
    extern __shared__ int dynamic[];
    extern __shared__ unsigned same[];
    __shared__ int fixed[64];
    int t = threadIdx.x;
    dynamic[t] = blockIdx.x;
    fixed[t] = 100 * t;
    __syncthreads();
    out[blockIdx.x * 64 + t] = same[63 - t] + fixed[63 - t] + from_next_thread(0);
}

int main()
{
    CHECK_BLOCK(after_returns, 100, t < 45 ? (44 - t) * (44 - t) + 22 : 0);
    CHECK_BLOCK(tree, 256, t ? 0 : 255 * 128);
    CHECK_BLOCK(in_a_call, 1024, (t + 2) % 1024);
    if (!is_vulkan())
        CHECK_BLOCK(in_recursion, 1024, (t + 3) % 1024 + 3);
    CHECK_BLOCK(through_a_pointer, 70, (t + 1) % 70);
    CHECK_BLOCK(private_arrays, 70, (80 - t) % 40 + 1001 * t);
    check("both_kinds", 50 * 64, [](int *out) { both_kinds<<<50, 64, 64 * sizeof(int)>>>(out); },
          [](int i) { return i / 64 + 100 * (63 - i % 64); });
}
