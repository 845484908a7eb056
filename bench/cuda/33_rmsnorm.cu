// Root-mean-square normalisation with a residual: a block for each row, a thread for each column.
extern "C" __global__ void rmsnorm(float *__restrict__ out, const float *__restrict__ in,
                                   const float *__restrict__ gain,
                                   const float *__restrict__ residual)
{
    __shared__ float of_warp[32];
    size_t at = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    float x = in[at], squares = x * x;
    for (int distance = 16; distance; distance /= 2)
        squares += __shfl_xor_sync(~0u, squares, distance);
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = squares;
    __syncthreads();
    squares = threadIdx.x % 32 < blockDim.x / 32 ? of_warp[threadIdx.x % 32] : 0;
    for (int distance = 16; distance; distance /= 2)
        squares += __shfl_xor_sync(~0u, squares, distance);
    out[at] = x * rsqrtf(squares / blockDim.x + 1e-6f) * gain[threadIdx.x] + residual[at];
}
