// CUDA's runtime API starts at device 0 on every rank, as NVIDIA's does. A program that chooses
// another leaves no context there.
// UNSUPPORTED: sanitized
// RUN: %heddle -O1 %s -o %t
// RUN: export HEDDLE_DEVICE=sim HEDDLE_SIM_DEVICES=4 HEDDLE_SIM_STATS=%t.json
// RUN: env OMPI_COMM_WORLD_LOCAL_RANK=2 %t | grep -x 'started at 0 of 4, found 7'
// RUN: tr -d ' \n' < %t.json | grep -F '"contexts":[2]'
#include <stdio.h>
#include <stdlib.h>

__device__ int seven = 7;

__global__ void fetch(int *out)
{
    *out = seven;
}

int main()
{
    int first, count, found, *out;
    cudaDeviceProp properties;
    cudaGetDevice(&first);
    cudaGetDeviceCount(&count);
    for (int i = 0; i < count; i++)
        cudaGetDeviceProperties(&properties, i);
    cudaSetDevice(atoi(getenv("OMPI_COMM_WORLD_LOCAL_RANK")) % count);
    cudaMalloc(&out, sizeof *out);
    fetch<<<1, 1>>>(out);
    cudaMemcpy(&found, out, sizeof found, cudaMemcpyDeviceToHost);
    printf("started at %d of %d, found %d\n", first, count, found);
}
