// Grids are split along all three axes; pipelines differ in their blocks and dynamic shared memory;
// and the heap has the size that was asked for.
// RUN: %heddle -O1 %s -o %t
// RUN: env HEDDLE_VULKAN_WITHOUT=large-grids,host-access HEDDLE_VULKAN_HEAP=1M %validated %t
#include "../../cuda/Inputs/expect.h"

__global__ void mark(int *runs)
{
    atomicAdd(&runs[(blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x], 1);
}

__global__ void reverse(int *values, int count)
{
    extern __shared__ int held[];
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        held[i] = i;
    __syncthreads();
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        values[i] = held[count - 1 - i];
}

__global__ void take(int **kept, int *is_limited)
{
    *kept = (int *)malloc(sizeof(int));
    **kept = 42;
    *is_limited = !(kept[1] = (int *)malloc(2 << 20));
}

__global__ void give_back(int **kept, int *value)
{
    *value = **kept;
    free(*kept);
}

int main()
{
    static int found[8192];
    int *values, **kept;
    cudaMalloc(&values, sizeof found);
    cudaMalloc(&kept, 2 * sizeof *kept);

    cudaMemset(values, 0, sizeof found);
    mark<<<dim3(25, 19, 16), dim3(1, 2, 3)>>>(values);
    cudaMemcpy(found, values, sizeof found, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 8192; i++)
        EXPECT(found[i] == (i < 25 * 19 * 16 ? 6 : 0));

    static const int counts[] = {1, 64, 65, 8191};
    for (int count : counts) {
        reverse<<<1, 64, count * sizeof(int)>>>(values, count);
        cudaMemcpy(found, values, sizeof found, cudaMemcpyDeviceToHost);
        for (int i = 0; i < count; i++)
            EXPECT(found[i] == count - 1 - i);
    }

    take<<<1, 1>>>(kept, values);
    give_back<<<1, 1>>>(kept, values + 1);
    EXPECT(cudaMemcpy(found, values, sizeof found, cudaMemcpyDeviceToHost) == cudaSuccess);
    EXPECT(found[0] == 1 && found[1] == 42);
}
