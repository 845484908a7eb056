// Assigns each point to its nearest centre. Points are stored feature by feature, and the centres
// are copied to dynamic shared memory.
extern "C" __global__ void kmeans(int *owners, int *changes, const float *points,
                                  const float *centres, int n, int clusters, int features)
{
    extern __shared__ float near[];
    for (int i = threadIdx.x; i < clusters * features; i += blockDim.x)
        near[i] = centres[i];
    __syncthreads();

    int point = blockIdx.x * blockDim.x + threadIdx.x;
    if (point >= n)
        return;
    int best = 0;
    float least = 3e38f;
    for (int c = 0; c < clusters; c++) {
        float distance = 0;
        for (int f = 0; f < features; f++) {
            float d = points[f * n + point] - near[c * features + f];
            distance += d * d;
        }
        if (distance < least) {
            least = distance;
            best = c;
        }
    }
    if (owners[point] != best) {
        owners[point] = best;
        atomicAdd(changes, 1);
    }
}
