// A 5 by 5 filter over an image with clamped edges, through a shared tile with a halo.
constexpr int WIDE = 32, HIGH = 8, RADIUS = 2, TAPS = 2 * RADIUS + 1;

extern "C" __global__ void convolution(float *__restrict__ out, const float *__restrict__ image,
                                       const float *__restrict__ filter, int width, int height)
{
    __shared__ float tile[HIGH + 2 * RADIUS][WIDE + 2 * RADIUS];
    __shared__ float taps[TAPS * TAPS];
    int left = blockIdx.x * WIDE, top = blockIdx.y * HIGH;
    int id = threadIdx.y * WIDE + threadIdx.x;
    if (id < TAPS * TAPS)
        taps[id] = filter[id];
    for (int i = id; i < (HIGH + 2 * RADIUS) * (WIDE + 2 * RADIUS); i += WIDE * HIGH) {
        int row = i / (WIDE + 2 * RADIUS), column = i % (WIDE + 2 * RADIUS);
        int y = min(max(top + row - RADIUS, 0), height - 1);
        int x = min(max(left + column - RADIUS, 0), width - 1);
        tile[row][column] = image[y * width + x];
    }
    __syncthreads();

    int x = left + threadIdx.x, y = top + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float sum = 0;
    for (int dy = 0; dy < TAPS; dy++)
        for (int dx = 0; dx < TAPS; dx++)
            sum += taps[dy * TAPS + dx] * tile[threadIdx.y + dy][threadIdx.x + dx];
    out[y * width + x] = sum;
}
