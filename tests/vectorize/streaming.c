// Large outputs bypass the caches, whatever their alignment; arrays that are also read do not.
// REQUIRES: avx2
// RUN: %heddle -O2 --emit=cpu %s -o - | FileCheck %s
// RUN: %heddle -O2 %s -o %t && env HEDDLE_DEVICE=cpu HEDDLE_CPU_THREADS=2 %t

#include <assert.h>
#include <stdlib.h>

enum { ROWS = 2100, COLUMNS = 2051 };

// CHECK-LABEL: {{^static void fill_teams.*[{]$}}
// CHECK: hd_stream
static void fill(float *narrow, double *wide)
{
#pragma omp target teams distribute parallel for collapse(2) is_device_ptr(narrow, wide)
    for (int i = 0; i < ROWS; i++) {
        for (int j = 1; j < COLUMNS - 1; j++) {
            narrow[i * COLUMNS + j] = (float)(i + j);
            wide[i * COLUMNS + j] = i - j;
        }
    }
}

// CHECK-LABEL: {{^static void scale_teams.*[{]$}}
// CHECK-NOT: hd_stream
static void scale(double *wide)
{
#pragma omp target teams distribute parallel for is_device_ptr(wide)
    for (int i = 0; i < ROWS * COLUMNS; i++)
        wide[i] *= 2;
}

int main(void)
{
    float *narrow = calloc((size_t)ROWS * COLUMNS, sizeof *narrow);
    double *wide = calloc((size_t)ROWS * COLUMNS, sizeof *wide);
    fill(narrow, wide);
    scale(wide);
    for (int i = 0; i < ROWS; i++) {
        for (int j = 0; j < COLUMNS; j++) {
            int is_inside = j > 0 && j < COLUMNS - 1;
            assert(narrow[i * COLUMNS + j] == (float)(is_inside * (i + j)));
            assert(wide[i * COLUMNS + j] == is_inside * 2 * (i - j));
        }
    }
    free(narrow);
    free(wide);
}

// It reads what the C printer makes.
// UNSUPPORTED: native-throughout
