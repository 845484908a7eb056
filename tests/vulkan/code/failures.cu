// What Vulkan or lavapipe would get wrong in silence stops the kernel.
// RUN: %heddle -O2 %s -o %t
// RUN: %validated --fails-with 'failures.cu:[0-9]+: lanes of one mask meet in different branches' %t parted
// RUN: %validated --fails-with 'cut the loops of a thread short' %t long
// RUN: %validated --fails-with 'failures.cu:[0-9]+: a call through a pointer that leads to no function' %t null
// RUN: %validated %t
#include <string.h>

__global__ void branches(int *out, int period)
{
    int t = threadIdx.x;
    if (t / period % 2)
        out[t] = __shfl_xor_sync(~0u, t, 1);
    else
        out[t] = 100 + __shfl_xor_sync(~0u, -t, 1);
}

__global__ void rounds(int *out, int count)
{
    for (int i = 0; i < count; i++)
        *out = *out * 3 + i;
}

__device__ int twice(int x) { return 2 * x; }
__device__ int (*table[2])(int) = {twice};
__global__ void call(int *out, int which) { *out = table[which](*out); }

int main(int argc, char **argv)
{
    int *out;
    cudaMalloc(&out, 64 * sizeof *out);
    branches<<<1, 64>>>(out, strcmp(argv[argc - 1], "parted") ? 32 : 1);
    rounds<<<1, 1>>>(out, strcmp(argv[argc - 1], "long") ? 60000 : 1 << 20);
    call<<<1, 1>>>(out, !strcmp(argv[argc - 1], "null"));
    return cudaDeviceSynchronize() != cudaSuccess;
}
