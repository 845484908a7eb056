// Programs lean on where wmma keeps an accumulator's elements, so every device does as sm_80 does.
// RUN: %heddle -O2 %s -o %t && env HEDDLE_TEST_GPUS="${HEDDLE_TEST_GPUS/vulkan}" %each-device %t | FileCheck %s --match-full-lines
#include <stdio.h>

// Of lane 13, as 100 times the row plus the column.
// CHECK:      302 303 1102 1103 310 311 1110 1111
// CHECK-NEXT: 302 303 1102 1103 1902 1903 2702 2703
// CHECK-NEXT: 203 303 211 311 219 319 227 327

enum { SIDE = 32, SHAPES = 3 };

#define LOAD(shape, x) \
    asm volatile("wmma.load.c.sync.aligned.row." shape ".f32 " \
                 "{%0, %1, %2, %3, %4, %5, %6, %7}, [%8], %9;" \
                 : "=f"(x[0]), "=f"(x[1]), "=f"(x[2]), "=f"(x[3]), "=f"(x[4]), "=f"(x[5]), \
                   "=f"(x[6]), "=f"(x[7]) \
                 : "l"(places), "r"((int)SIDE) \
                 : "memory")

__global__ void show()
{
    __shared__ __align__(32) float places[SIDE * SIDE];
    for (int row = 0; row < SIDE; row++)
        places[row * SIDE + threadIdx.x] = 100 * row + threadIdx.x;
    __syncwarp();
    float held[SHAPES][8];
    LOAD("m16n16k16", held[0]);
    LOAD("m32n8k16", held[1]);
    LOAD("m8n32k16", held[2]);
    for (int shape = 0; threadIdx.x == 13 && shape < SHAPES; shape++) {
        const float *x = held[shape];
        printf("%g %g %g %g %g %g %g %g\n", x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7]);
    }
}

int main()
{
    show<<<1, 32>>>();
    return cudaDeviceSynchronize();
}
