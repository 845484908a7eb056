// Threads that wait for others of their warp, of their block or of earlier blocks get their turn.
// RUN: %heddle -O2 %s -o %t && %each-device --vulkan-limit "cut the loops" %t && env HEDDLE_CPU_ISA=baseline %t
// RUN: env HEDDLE_CPU_THREADS=1 %t && env HEDDLE_CPU_THREADS=5 %t
// RUN: %heddle -O0 %s -o %t && %t
#include "Inputs/check.h"

__device__ __noinline__ void acquire(int *lock)
{
    while (atomicCAS(lock, 0, 1)) {}
    __threadfence();
}

__global__ void under_a_lock(int *out)
{
    acquire(out);
    *(volatile int *)(out + 1) = *(volatile int *)(out + 1) + 1;
    __threadfence();
    atomicExch(out, 0);
}

// The last thread goes first.
__global__ void in_reverse(int *out)
{
    __shared__ volatile int turn;
    if (threadIdx.x == 0)
        turn = blockDim.x - 1;
    __syncthreads();
    while (turn != threadIdx.x) {}
    out[threadIdx.x] = turn;
    turn = threadIdx.x - 1;
}

__global__ void chain_of_blocks(volatile int *out)
{
    __shared__ int before;
    if (threadIdx.x == 3) {
        before = 0;
        while (blockIdx.x && !(before = out[blockIdx.x - 1])) {}
    }
    __syncthreads();
    if (threadIdx.x == 0)
        out[blockIdx.x] = before + 2;
}

int main()
{
    check("under_a_lock", 2, [](int *out) { under_a_lock<<<3, 40>>>(out); },
          [](int i) { return i * 120; });
    CHECK_BLOCK(in_reverse, 70, t);
    check("chain_of_blocks", 40, [](int *out) { chain_of_blocks<<<40, 8>>>(out); },
          [](int block) { return 2 * block + 2; });
}
