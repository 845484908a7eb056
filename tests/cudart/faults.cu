// A kernel's fault is reported, sticks to every later call, and ends at a reset.
// RUN: %heddle -O2 %s -o %t
// RUN: %each-device %t assert 2>&1 | FileCheck %s --check-prefix=ASSERT
// RUN: %each-device %t trap
// Vulkan does not check addresses, so lavapipe crashes.
// RUN: %each-device --vulkan-limit 'exited with -11' %t address 2>&1 | FileCheck %s --check-prefix=ADDRESS
// RUN: %each-device --vulkan-limit 'exited with -11' %t waiting
// RUN: %each-device --vulkan-limit 'no recursion' %t stack
// RUN: not --crash %t host
// UNSUPPORTED: sanitized
#include "Inputs/expect.h"

#include <assert.h>

__global__ void asserts(int limit)
{
    // ASSERT-COUNT-2: faults.cu:[[@LINE+1]]: {{.*}}Assertion `threadIdx.x < limit' failed
    assert(threadIdx.x < limit);
}

__global__ void traps()
{
    __trap();
}

__global__ void writes(int *pointer)
{
    pointer[threadIdx.x] = 1;
}

// Its threads wait for one another in a way that takes a stack for each on the CPU device.
__global__ void waits_and_writes(volatile int *flag, int *pointer)
{
    if (threadIdx.x == 63)
        *flag = 1;
    while (!*flag)
        continue;
    __syncthreads();
    pointer[threadIdx.x] = 1;
}

__device__ __noinline__ int descend(volatile int *above)
{
    volatile int here[64];
    here[0] = *above;
    return here[0] ? descend(here) + here[0] : 0;
}

__global__ void overflows(int *flag)
{
    volatile int start = 1;
    *flag = descend(&start);
}

static void note_status(cudaStream_t, cudaError_t status, void *seen)
{
    *(cudaError_t *)seen = status;
}

static cudaError_t cause(const char *kind, int *memory)
{
    if (!strcmp(kind, "assert")) {
        asserts<<<2, 8>>>(7);
        return cudaErrorAssert;
    }
    if (!strcmp(kind, "trap")) {
        traps<<<1, 1>>>();
        return cudaErrorLaunchFailure;
    }
    if (!strcmp(kind, "address"))
        // ADDRESS: faults.cu:[[@LINE+2]]: heddle: error: the kernel stopped: {{.*}} address 0x
        // ADDRESS: heddle-sim: {{.*}}faults.cu:28:
        writes<<<4, 32>>>((int *)64);
    else if (!strcmp(kind, "waiting"))
        waits_and_writes<<<1, 64>>>(memory, NULL);
    else
        overflows<<<1, 1>>>(memory);
    return cudaErrorIllegalAddress;
}

static void work(int **memory)
{
    OK(cudaMalloc(memory, 128));
    writes<<<1, 32>>>(*memory);
    OK(cudaMemset(*memory, 0, 4));
    OK(cudaDeviceSynchronize());
    OK(cudaGetLastError());
}

int main(int, char **argv)
{
    int *memory, count;
    work(&memory);
    if (!strcmp(argv[1], "host"))
        *(volatile int *)64 = 0;

    for (int round = 0; round < 2; round++) {
        int gate = 0;
        cudaError_t seen = cudaSuccess;
        OK(cudaLaunchHostFunc(0, wait_at_gate, &gate));
        cudaError_t fault = cause(argv[1], memory);
        OK(cudaGetLastError());
        OK(cudaStreamAddCallback(0, note_status, &seen, 0));
        open_gate(&gate);
        EXPECT(cudaDeviceSynchronize() == fault && seen == fault);
        EXPECT(cudaGetLastError() == fault && cudaGetLastError() == fault);
        EXPECT(cudaMalloc(&memory, 4) == fault);
        EXPECT(cudaLaunchKernel(traps, 1, 1, NULL) == fault);
        OK(cudaGetDeviceCount(&count));
        OK(cudaDeviceReset());
        work(&memory);
    }
}
