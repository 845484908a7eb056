// A dense matrix times a vector in double precision: a block for each row, and a tree in shared
// memory. The block's size is a power of two, 256 at most.
extern "C" __global__ void matvec(double *y, const double *matrix, const double *x, int columns)
{
    __shared__ double partial[256];
    unsigned t = threadIdx.x;
    double sum = 0;
    for (int j = t; j < columns; j += blockDim.x)
        sum += matrix[(size_t)blockIdx.x * columns + j] * x[j];
    partial[t] = sum;
    __syncthreads();
    for (unsigned half = blockDim.x / 2; half > 0; half >>= 1) {
        if (t < half)
            partial[t] += partial[t + half];
        __syncthreads();
    }
    if (t == 0)
        y[blockIdx.x] = partial[0];
}
