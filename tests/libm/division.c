// Each device divides and takes square roots as the host does; vulkan also by heddle's own code.
// RUN: %heddle -O1 -DREAL_BITS=32 %s -lm -o %t.float
// RUN: %heddle -O1 -DREAL_BITS=64 %s -lm -o %t.double
// RUN: env HEDDLE_VULKAN_WITHOUT=exact-division %each-device %t.float
// RUN: env HEDDLE_VULKAN_WITHOUT=exact-division %each-device %t.double
#include "samples.h"

#include <stdio.h>

enum { SAMPLES = 8000 };

int main(void)
{
    static Arguments in[SAMPLES];
    static Real quotients[SAMPLES], roots[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        in[i] = i < special_count(2) ? special_arguments(2, i) : random_arguments(2, i, 1e6);
#pragma omp target teams distribute parallel for
    for (int i = 0; i < SAMPLES; i++) {
        quotients[i] = in[i].x / in[i].y;
        roots[i] = F(sqrt)(in[i].x);
    }
    for (int i = 0; i < SAMPLES; i++) {
        Real x = in[i].x, y = in[i].y;
        if (!identical(quotients[i], x / y) || !identical(roots[i], F(sqrt)(x))) {
            printf("%a and %a gave %a and %a\n", x, y, quotients[i], roots[i]);
            return 1;
        }
    }
}
