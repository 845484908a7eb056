// Bitonic sorting: whole tiles in shared memory, and one step across tiles in global memory.
constexpr unsigned TILE = 512;

__device__ void order(unsigned &a, unsigned &b, bool ascending)
{
    if ((a > b) == ascending) {
        unsigned kept = a;
        a = b;
        b = kept;
    }
}

// Blocks have TILE / 2 threads. Even tiles ascend, and odd ones descend.
extern "C" __global__ void bitonic_tiles(unsigned *keys)
{
    __shared__ unsigned tile[TILE];
    unsigned t = threadIdx.x, first = blockIdx.x * TILE;
    tile[t] = keys[first + t];
    tile[t + TILE / 2] = keys[first + t + TILE / 2];
    for (unsigned size = 2; size <= TILE; size *= 2) {
        for (unsigned stride = size / 2; stride > 0; stride /= 2) {
            __syncthreads();
            unsigned i = 2 * t - (t & (stride - 1));
            order(tile[i], tile[i + stride], ((first + i) & size) == 0);
        }
    }
    __syncthreads();
    keys[first + t] = tile[t];
    keys[first + t + TILE / 2] = tile[t + TILE / 2];
}

extern "C" __global__ void bitonic_step(unsigned *keys, unsigned size, unsigned stride)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, partner = i ^ stride;
    if (partner > i)
        order(keys[i], keys[partner], (i & size) == 0);
}
