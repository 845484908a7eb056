// A launch takes its arguments at once, and one that the kernel or the device cannot take is an
// error that does not stick.
// RUN: %heddle %s -o %t && %each-device %t
#include "Inputs/expect.h"

struct alignas(32) Wide {
    double values[5];
};

__global__ void mix(char a, Wide wide, short b, double *sum)
{
    *sum = a + wide.values[4] + b;
}

__global__ void __launch_bounds__(96) bounded(double *sum)
{
    __shared__ double fixed[128];
    extern __shared__ double dynamic[];
    fixed[threadIdx.x] = dynamic[threadIdx.x] = threadIdx.x;
    __syncthreads();
    if (threadIdx.x == 0)
        *sum = fixed[1] + dynamic[2];
}

__global__ void nothing()
{
}

static double *sum;

static double take_sum()
{
    OK(cudaGetLastError());
    OK(cudaDeviceSynchronize());
    return *sum;
}

static char launch_another()
{
    nothing<<<3, 1024>>>();
    return 1;
}

static void arguments()
{
    int gate = 0;
    char a = 1;
    short b = 300;
    Wide wide = {{0, 0, 0, 0, 20}};
    mix<<<1, 1>>>(launch_another(), wide, b, sum);
    EXPECT(take_sum() == 321);

    OK(cudaLaunchHostFunc(0, wait_at_gate, &gate));
    void *pointers[] = {&a, &wide, &b, &sum};
    b = 400;
    OK(cudaLaunchKernel(mix, 1, 1, pointers));
    a = b = wide.values[4] = 0;
    open_gate(&gate);
    EXPECT(take_sum() == 421);

    OK(cudaLaunchKernel(nothing, 1, 1, NULL));
    FAILS(InvalidValue, cudaLaunchKernel(mix, 1, 1, NULL));
    FAILS(InvalidDeviceFunction, cudaLaunchKernel(take_sum, 1, 1, NULL));
}

static void shapes()
{
    const dim3 bad_grids[] = {0, {1, 0}, {1, 65536}, {1, 1, 65536}, 1u << 31};
    const dim3 bad_blocks[] = {0, 1025, {32, 33}, {1, 1, 65}, {1u << 16, 1u << 16}};
    for (dim3 grid : bad_grids) {
        nothing<<<grid, 1>>>();
        FAILS(InvalidConfiguration, cudaPeekAtLastError());
    }
    for (dim3 block : bad_blocks) {
        nothing<<<1, block>>>();
        OK(cudaDeviceSynchronize());
        FAILS(InvalidConfiguration, cudaPeekAtLastError());
    }
    bounded<<<1, 97, 1024>>>(sum);
    FAILS(InvalidValue, cudaPeekAtLastError());
}

static void shared_memory()
{
    cudaFuncAttributes attributes;
    OK(cudaFuncGetAttributes(&attributes, bounded));
    EXPECT(attributes.maxThreadsPerBlock == 96 && attributes.sharedSizeBytes == 1024);
    int usual;
    OK(cudaDeviceGetAttribute(&usual, cudaDevAttrMaxSharedMemoryPerBlock, 0));
    usual -= 1024;
    EXPECT(attributes.maxDynamicSharedSizeBytes == usual);
    bounded<<<1, 96, usual>>>(sum);
    EXPECT(take_sum() == 3);
    bounded<<<1, 96, usual + 1>>>(sum);
    FAILS(InvalidValue, cudaPeekAtLastError());
    bounded<<<1, 96, (size_t)1 << 32>>>(sum);
    FAILS(InvalidValue, cudaPeekAtLastError());

    int most;
    OK(cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
    most -= 1024;
    FAILS(InvalidValue,
          cudaFuncSetAttribute(bounded, cudaFuncAttributeMaxDynamicSharedMemorySize, most + 1));
    OK(cudaFuncSetAttribute(bounded, cudaFuncAttributeMaxDynamicSharedMemorySize, most));
    OK(cudaFuncSetCacheConfig(bounded, cudaFuncCachePreferShared));
    *sum = 0;
    bounded<<<1, 96, most>>>(sum);
    EXPECT(take_sum() == 3);
}

static void occupancy()
{
    int blocks, grid, threads, processors;
    OK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 97, 0));
    EXPECT(blocks == 0);
    OK(cudaOccupancyMaxPotentialBlockSize(&grid, &threads, nothing));
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, threads, 0));
    EXPECT(threads == 1024 && blocks > 0 && grid == blocks * processors);
    OK(cudaOccupancyMaxPotentialBlockSize(&grid, &threads, bounded, 0, 70));
    EXPECT(threads > 0 && threads <= 70);
    OK(cudaOccupancyMaxPotentialBlockSizeVariableSMem(&grid, &threads, nothing,
                                                      [](int size) { return size * 1024; }));
    EXPECT(threads == 32);
}

int main()
{
    OK(cudaMallocHost(&sum, sizeof *sum));
    arguments();
    shapes();
    shared_memory();
    occupancy();
}
