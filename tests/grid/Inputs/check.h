// Runs kernels that give each thread one int, and compares those with what they should be.
#pragma once

#include <stdio.h>
#include <stdlib.h>

__device__ inline int thread_number()
{
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

// Vulkan counts as sm_60: lanes cannot wait for one another. Nor has it recursion.
inline bool is_vulkan()
{
    int major;
    return !cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0) && major == 6;
}

// `launch` is given zeroed memory. `expected` maps an element's number to its value.
template <typename Launch, typename Expected>
void check(const char *name, int count, Launch launch, Expected expected)
{
    int *device, *got = (int *)malloc(count * sizeof(int));
    cudaMalloc(&device, count * sizeof(int));
    cudaMemset(device, 0, count * sizeof(int));
    launch(device);
    cudaError_t status = cudaMemcpy(got, device, count * sizeof(int), cudaMemcpyDeviceToHost);
    if (status || (status = cudaGetLastError())) {
        printf("%s: %s\n", name, cudaGetErrorString(status));
        exit(1);
    }
    for (int i = 0; i < count; i++) {
        if (got[i] != (int)expected(i)) {
            printf("%s: element %d is %d, not %d\n", name, i, got[i], (int)expected(i));
            exit(1);
        }
    }
    cudaFree(device);
    free(got);
}

#define CHECK_BLOCK(kernel, threads, expected) \
    check( \
        #kernel, threads, [=](int *out) { kernel<<<1, threads>>>(out); }, \
        [=](int t) { return expected; })
