// A quantised layer: a warp takes the dot product of each row of bytes with one input, then scales
// and saturates it. A row is `packs` times 16 bytes long.
extern "C" __global__ void int8_dot(signed char *out, const int4 *__restrict__ weights,
                                    const int4 *__restrict__ input, int rows, int packs, float scale)
{
    int row = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32, lane = threadIdx.x % 32;
    if (row >= rows)
        return;
    int sum = 0;
    for (int i = lane; i < packs; i += 32) {
        int4 w = weights[(size_t)row * packs + i], x = input[i];
        sum = __dp4a(w.x, x.x, sum);
        sum = __dp4a(w.y, x.y, sum);
        sum = __dp4a(w.z, x.z, sum);
        sum = __dp4a(w.w, x.w, sum);
    }
    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down_sync(~0u, sum, offset);
    if (lane == 0)
        out[row] = (signed char)max(-128, min(127, __float2int_rn(sum * scale)));
}
