// The vulkan device has its own limits, and a kernel that it cannot run fails only its launch.
// REQUIRES: vulkan
// RUN: %heddle %s -o %t
// RUN: env HEDDLE_DEVICE=vulkan HEDDLE_VULKAN_WITHOUT=float64,imports %t 2>&1 | FileCheck %s
//
// Copies keep their order and their bytes when they are staged, as on a GPU with memory of its own.
// RUN: export HEDDLE_DEVICE=vulkan HEDDLE_VULKAN_WITHOUT=host-access
// RUN: %heddle -O1 %S/order.c -o %t.order && %t.order
// RUN: %heddle %S/copies.cu -o %t.copies && %t.copies
#include "Inputs/expect.h"

__global__ void wide(double *p)
{
    // CHECK: heddle: error: {{.*}}vulkan.cu:[[@LINE+1]]: kernel 'wide' {{.*}}shaderFloat64
    p[0] *= p[1];
}

__global__ void large(int *p)
{
    // CHECK: heddle: error: {{.*}}kernel 'large' {{.*}}shared memory
    __shared__ int values[10 << 10];
    values[p[0]] = 1;
    __syncthreads();
    p[0] = values[p[1]];
}

__global__ void allocate(int *fits)
{
    void *small = malloc(1 << 10), *big = malloc(4 << 20);
    *fits = !!small + 2 * !!big;
}

__global__ void count(int *launches)
{
    ++*launches;
}

static int *result;

int main()
{
    cudaDeviceProp p;
    OK(cudaGetDeviceProperties(&p, 0));
    EXPECT(p.major == 6 && p.minor == 0 && p.warpSize == 32 && p.sharedMemPerBlock == 32 << 10);
    EXPECT(!p.cooperativeLaunch && !p.hostRegisterSupported && p.managedMemory);

    OK(cudaMallocManaged(&result, 16));
    wide<<<1, 1>>>((double *)result);
    GIVES(NoKernelImageForDevice, cudaGetLastError());
    large<<<1, 1>>>(result);
    GIVES(NoKernelImageForDevice, cudaGetLastError());
    void *arguments[] = {&result};
    FAILS(NotSupported, cudaLaunchCooperativeKernel(allocate, 1, 1, arguments));
    // CHECK: lacks VK_EXT_external_memory_host
    FAILS(NotSupported, cudaHostRegister(&p, sizeof p, cudaHostRegisterMapped));

    OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 20));
    allocate<<<1, 1>>>(result);
    OK(cudaDeviceSynchronize());
    EXPECT(*result == 1);
    FAILS(InvalidValue, cudaDeviceSetLimit(cudaLimitMallocHeapSize, 2 << 20));

    // Work is over before any exit handler runs, since the driver's are among them.
    // CHECK: 51 at exit
    for (int i = 0; i < 50; i++)
        count<<<1, 1>>>(result);
    atexit([] { fprintf(stderr, "%d at exit\n", *result); });
}
