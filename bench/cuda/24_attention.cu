// Attention with a running softmax. A thread holds one query, and the block shares tiles of keys
// and values, whose number is a multiple of TILE.
constexpr int HEAD = 32, TILE = 16;

extern "C" __global__ void __launch_bounds__(64)
attention(float *__restrict__ out, const float *__restrict__ queries,
          const float *__restrict__ keys, const float *__restrict__ values, int length, float scale)
{
    __shared__ float key[TILE][HEAD], value[TILE][HEAD];
    size_t row = (size_t)(blockIdx.x * blockDim.x + threadIdx.x) * HEAD;
    float query[HEAD], mixed[HEAD], peak = -1e30f, total = 0;
#pragma unroll
    for (int d = 0; d < HEAD; d++) {
        query[d] = queries[row + d] * scale;
        mixed[d] = 0;
    }
    for (int start = 0; start < length; start += TILE) {
        for (int i = threadIdx.x; i < TILE * HEAD; i += blockDim.x) {
            key[i / HEAD][i % HEAD] = keys[start * HEAD + i];
            value[i / HEAD][i % HEAD] = values[start * HEAD + i];
        }
        __syncthreads();
        for (int j = 0; j < TILE; j++) {
            float score = 0;
#pragma unroll
            for (int d = 0; d < HEAD; d++)
                score += query[d] * key[j][d];
            float higher = fmaxf(peak, score);
            float fade = __expf(peak - higher), weight = __expf(score - higher);
            total = total * fade + weight;
#pragma unroll
            for (int d = 0; d < HEAD; d++)
                mixed[d] = mixed[d] * fade + weight * value[j][d];
            peak = higher;
        }
        __syncthreads();
    }
    float share = 1 / total;
#pragma unroll
    for (int d = 0; d < HEAD; d++)
        out[row + d] = mixed[d] * share;
}
