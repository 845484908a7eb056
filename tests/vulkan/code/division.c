// Division, square roots and fma are correctly rounded without trusting the driver.
// RUN: %heddle -O2 %s -lm -o %t && env HEDDLE_VULKAN_WITHOUT=exact-division %validated %t
#include "../../openmp/Inputs/expect.h"

#include <math.h>
#include <stdlib.h>

enum { N = 20000 };

typedef struct {
    double quotient, root, fused;
    float small_quotient, small_root;
} Results;

static Results compute(double x, double y)
{
    return (Results){x / y, sqrt(fabs(x)), fma(x, y, -x), (float)x / (float)y,
                     sqrtf(fabsf((float)y))};
}

int main(void)
{
    static double in[N + 1];
    static Results found[N];
    for (int i = 0; i <= N; i++)
        in[i] = ldexp(drand48() - 0.5, (int)(lrand48() % 100) - 50);
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++)
        found[i] = compute(in[i], in[i + 1]);
    for (int i = 0; i < N; i++) {
        Results wanted = compute(in[i], in[i + 1]);
        EXPECT(found[i].quotient, wanted.quotient);
        EXPECT(found[i].root, wanted.root);
        EXPECT(found[i].fused, wanted.fused);
        EXPECT(found[i].small_quotient, wanted.small_quotient);
        EXPECT(found[i].small_root, wanted.small_root);
    }
    return finish();
}
