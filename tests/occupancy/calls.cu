// The cudaOccupancy calls agree with one another on every device.
// RUN: %heddle %s -o %t && %each-device %t
#include <assert.h>

__global__ void __launch_bounds__(512) kernel(int *out)
{
    __shared__ int fixed[512];
    fixed[threadIdx.x] = 1;
    __syncthreads();
    if (threadIdx.x == 0)
        *out = fixed[*out];
}

static int blocks_with(int threads, size_t shared_size)
{
    int blocks;
    assert(!cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_size));
    return blocks;
}

static size_t for_each_thread(int threads)
{
    return 40 * (size_t)threads;
}

int main()
{
    int most = blocks_with(128, 0);
    size_t size;
    assert(most > 0);
    for (int blocks = 1; blocks <= most; blocks++) {
        assert(!cudaOccupancyAvailableDynamicSMemPerBlock(&size, kernel, blocks, 128));
        assert(blocks_with(128, size) >= blocks && blocks_with(128, size + 1) < blocks);
    }
    assert(cudaOccupancyAvailableDynamicSMemPerBlock(&size, kernel, most + 1, 128) ==
           cudaErrorInvalidValue);
    assert(cudaGetLastError() == cudaErrorInvalidValue);

    int grid, threads;
    assert(!cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(&grid, &threads, kernel,
                                                                    for_each_thread));
    int best = threads * blocks_with(threads, for_each_thread(threads));
    for (int other = 32; other <= 512; other += 32)
        assert(other * blocks_with(other, for_each_thread(other)) <= best);

    int *out;
    assert(!cudaMalloc(&out, sizeof *out) && !cudaMemset(out, 0, sizeof *out));
    kernel<<<1, threads, for_each_thread(threads)>>>(out);
    assert(!cudaGetLastError() && !cudaDeviceSynchronize());
}
