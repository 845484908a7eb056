#include <stdio.h>
#include <stdlib.h>

__global__ void square(int *out)
{
    out[threadIdx.x] = threadIdx.x * threadIdx.x;
}

int main()
{
    int *there, here[4];
    cudaMalloc(&there, sizeof here);
    square<<<1, 4>>>(there);
    cudaMemcpy(here, there, sizeof here, cudaMemcpyDeviceToHost);
    printf("%d %d %d %d\n", here[0], here[1], here[2], here[3]);
}
