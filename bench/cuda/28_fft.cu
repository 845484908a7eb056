// A radix-2 transform of POINTS complex numbers for each block of POINTS / 2 threads.
constexpr int BITS = 8, POINTS = 1 << BITS;

__device__ float2 times(float2 a, float2 b)
{
    return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

extern "C" __global__ void fft(float2 *out, const float2 *in, const float2 *__restrict__ twiddles)
{
    __shared__ float2 line[POINTS];
    int t = threadIdx.x;
    size_t first = (size_t)blockIdx.x * POINTS;
    for (int i = t; i < POINTS; i += POINTS / 2)
        line[__brev(i) >> (32 - BITS)] = in[first + i];
    __syncthreads();
    for (int span = 1; span < POINTS; span *= 2) {
        int k = t % span, i = (t - k) * 2 + k;
        float2 a = line[i], b = times(line[i + span], twiddles[k * (POINTS / 2 / span)]);
        line[i] = make_float2(a.x + b.x, a.y + b.y);
        line[i + span] = make_float2(a.x - b.x, a.y - b.y);
        __syncthreads();
    }
    out[first + t] = line[t];
    out[first + t + POINTS / 2] = line[t + POINTS / 2];
}
