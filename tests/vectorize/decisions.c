// The cost model's choices, as -Rpass=vectorize reports them.
// REQUIRES: avx2
// RUN: %heddle -O3 --emit=cpu %s -o %t.c -Rpass=vectorize -Rpass-missed=vectorize 2>&1 | FileCheck %s

void contiguous(int n, float *y, const float *x)
{
// CHECK: decisions.c:[[#@LINE+1]]:{{.*}} remark: vectorised with {{[0-9]+}} lanes
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
        y[i] += 2 * x[i];
}

void ragged_gathers(int n, const int *start, const int *column, const double *x, double *y)
{
// CHECK: decisions.c:[[#@LINE+1]]:{{.*}} not vectorised: scattered accesses
#pragma omp target teams distribute parallel for
    for (int row = 0; row < n; row++) {
        double sum = 0;
        for (int k = start[row]; k < start[row + 1]; k++)
            sum += x[k] * x[column[k]];
        y[row] = sum;
    }
}

void short_dependence(int n, float *x)
{
// CHECK: decisions.c:[[#@LINE+1]]:{{.*}} not vectorised: safelen
#pragma omp target simd safelen(4)
    for (int i = 4; i < n; i++)
        x[i] = x[i - 4] + 1;
}

void pixels(int n, unsigned char *grey, const unsigned char *rgb)
{
// CHECK: decisions.c:[[#@LINE+1]]:{{.*}} left for the C compiler to vectorise
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
        grey[i] = (unsigned char)((rgb[3 * i] + 2 * rgb[3 * i + 1] + rgb[3 * i + 2]) >> 2);
}

void rows(int m, int n, float *y, const float *x)
{
// CHECK: decisions.c:[[#@LINE+1]]:{{.*}} not vectorised: scattered accesses
#pragma omp target teams distribute parallel for
    for (int i = 0; i < m; i++) {
        for (int j = 0; j < n; j++) {
            float v = x[i * n + j];
            y[i * n + j] = (((((v * 3 + 1) * v + 2) * v + 5) * v + 7) * v + 1) / (v * v + 1);
        }
    }
}

// The C compiler cannot vectorise a recurrence, so the rows stay lanes.
void hashed_rows(int m, int n, unsigned *y, const unsigned *x)
{
// CHECK: decisions.c:[[#@LINE+1]]:{{.*}} remark: vectorised with {{[0-9]+}} lanes
#pragma omp target teams distribute parallel for
    for (int i = 0; i < m; i++) {
        unsigned hash = 0;
        for (int j = 0; j < n; j++)
            hash = (hash ^ hash >> 15) * 31 + x[i * n + j];
        y[i] = hash;
    }
}

// Lanes read consecutive elements here, however few taps there are.
void filter(int n, int taps, int *y, const int *x, const int *weight)
{
// CHECK: decisions.c:[[#@LINE+1]]:{{.*}} remark: vectorised with {{[0-9]+}} lanes
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++) {
        int sum = 0;
        for (int k = 0; k < taps; k++)
            sum += weight[k] * x[i + k];
        y[i] = sum;
    }
}

// It reads what the C printer makes.
// UNSUPPORTED: native-throughout
