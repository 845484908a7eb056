// More values than registers: through calls, on the stack, and changing places round a loop.
// REQUIRES: avx2
// RUN: %heddle -O2 %s -o %t
// RUN: for lanes in 1 8 32; do \
// RUN:   env HEDDLE_CPU_BACKEND=native HEDDLE_CPU_LANES=$lanes %t | FileCheck %s || exit; done
// CHECK: 0 wrong
#include <stdint.h>
#include <stdio.h>

enum { COUNT = 100, RING = 20 };

#pragma omp declare target
__attribute__((noinline)) static double weigh(int a, double b, long c, float d, int e, int f, int g,
                                              long h, int i, double j, double k, double l, double m,
                                              double n, double o, float p, double q)
{
    return a + 2 * b + 3.0 * (double)c + 4 * d + 5 * e + 6 * f + 7 * g + 8.0 * (double)h + 9 * i +
           10 * j + 11 * k + 12 * l + 13 * m + 14 * n + 15 * o + 16 * p + 17 * q;
}

/* Every value is a whole number, so no rounding can differ. */
__attribute__((always_inline)) static inline double work(int seed)
{
    uint32_t numbers[RING];
    double reals[RING], total = 0;
#pragma unroll
    for (int i = 0; i < RING; i++) {
        numbers[i] = (uint32_t)(seed * i);
        reals[i] = seed + i;
    }
    for (int round = 0; round < seed % 7 + 30; round++) {
        uint32_t number = numbers[0];
        double real = reals[0];
#pragma unroll
        for (int i = 0; i + 1 < RING; i++) {
            numbers[i] = numbers[i + 1];
            reals[i] = reals[i + 1];
        }
        numbers[RING - 1] = number;
        reals[RING - 1] = real;
        if ((seed + round) % 5 == 0)
            total += weigh(round, reals[3], numbers[4], (float)round, seed, (int)numbers[1], round,
                           numbers[2], seed, reals[0], reals[1], reals[2], reals[9], reals[8], real,
                           (float)seed, reals[4]);
    }
#pragma unroll
    for (int i = 0; i < RING; i++)
        total += (i + 1) * (numbers[i] + reals[i]);
    return total;
}
#pragma omp end declare target

int main(void)
{
    double results[COUNT];
#pragma omp target teams distribute parallel for map(from : results)
    for (int i = 0; i < COUNT; i++)
        results[i] = work(i);
    int wrong = 0;
    for (int i = 0; i < COUNT; i++)
        wrong += results[i] != work(i);
    printf("%d wrong\n", wrong);
}
