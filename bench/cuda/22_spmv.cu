// A sparse matrix in compressed rows times a vector, with a thread for each row.
extern "C" __global__ void spmv(float *y, const int *starts, const int *columns,
                                const float *values, const float *x, int rows)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    float sum = 0;
    for (int i = starts[row]; i < starts[row + 1]; i++)
        sum += values[i] * x[columns[i]];
    y[row] = sum;
}
