// A collapsed nest runs along memory, whichever way it is written, unless its order could show. A
// `loop` directly in `target` is spread too.
// RUN: %heddle -O3 -Rpass=vectorize %s -o %t 2>&1 | FileCheck %s && %each-device %t
// RUN: %heddle -O3 -Rpass-missed=occupancy --offload-arch=sm_80 %s -o %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=GPU --implicit-check-not=uncoalesced
#include "Inputs/expect.h"

enum { ROWS = 37, COLUMNS = 50, SIZE = ROWS * COLUMNS };

int main(void)
{
    static float from[SIZE], to[SIZE];
    int width = COLUMNS, last = 0, steps[2] = {0};
    long sum = 0;
    for (int i = 0; i < SIZE; i++)
        from[i] = (float)i;

#pragma omp target map(last, sum)
// CHECK: :[[@LINE+1]]:{{.*}} vectorised with
#pragma omp loop collapse(2) reduction(+ : sum)
    for (int column = 0; column < width; column++) {
        for (int row = 0; row < ROWS; row++) {
            to[column + row * width] = from[column + row * width] + (float)row;
            sum += row;
        }
    }
#pragma omp target teams distribute parallel for collapse(2) lastprivate(last)
    for (int column = 0; column < width; column++) {
        for (int row = 0; row < ROWS; row++) {
            to[column + row * width] *= 2;
            last = 100 * column + row;
        }
    }
    for (int i = 0; i < SIZE; i++)
        EXPECT(to[i], 2 * (i + i / COLUMNS));
    EXPECT(sum, COLUMNS * ROWS * (ROWS - 1) / 2);
    EXPECT(last, 100 * (COLUMNS - 1) + ROWS - 1);

    /* Each element needs the one that the source's order puts before it. */
#pragma omp target parallel for collapse(2) num_threads(1)
    for (int column = 0; column < COLUMNS; column++)
        for (int row = 0; row < ROWS; row++)
            to[column + row * COLUMNS] = (float)steps[0]++;
    EXPECT(to[1], ROWS);

#pragma omp target teams distribute parallel for collapse(2) schedule(static, 1)
    for (int column = 0; column < COLUMNS; column++)
        for (int row = 0; row < ROWS; row++)
            // GPU: :[[@LINE+1]]:{{.*}} uncoalesced
            to[column + row * COLUMNS] = 0;

            /* This one's scratch array is the thread's. */
#pragma omp target
    {
        float scratch[4];
#pragma omp loop
        for (int i = 0; i < SIZE; i++) {
            for (int k = 0; k < steps[1] + 4; k++)
                scratch[k] = from[i] + (float)k;
            to[i] = scratch[i % 4];
        }
    }
    for (int i = 0; i < SIZE; i++)
        EXPECT(to[i], i + i % 4);
    return finish();
}
