// Consecutive addresses become plain vector accesses, also where that holds only away from a
// border; and atomics whose result is unused go to a private copy.
// REQUIRES: avx2
// RUN: %heddle -O3 --emit=cpu %s -o - | FileCheck %s

// CHECK-LABEL: {{^static void collapsed_teams.*[{]$}}
// CHECK-NOT: HD_GATHER
// CHECK: hd_load_f32
// CHECK-NOT: HD_GATHER
void collapsed(int rows, int columns, float *out, const float *in)
{
#pragma omp target teams distribute parallel for collapse(2)
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            out[i * columns + j] += in[i * columns + j] * in[i];
}

// CHECK-LABEL: {{^static void clamped_teams.*[{]$}}
// CHECK-NOT: HD_GATHER
// CHECK: hd_load_f64
void clamped(unsigned n, double *out, const double *in)
{
#pragma omp target teams distribute parallel for
    for (unsigned i = 0; i < n; i++)
        out[i] = in[i > 0 ? i - 1 : 0] + in[(i + 1) % n];
}

// CHECK-LABEL: {{^static void counted_teams.*[{]$}}
// CHECK: hd_reserve
void counted(int n, const unsigned char *sample, int *count)
{
#pragma omp target teams distribute parallel for map(count[:256])
    for (int i = 0; i < n; i++) {
#pragma omp atomic
        count[sample[i]]++;
    }
}

// It reads what the C printer makes.
// UNSUPPORTED: native-throughout
