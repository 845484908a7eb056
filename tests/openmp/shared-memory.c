// Under `requires unified_shared_memory`, kernels use the host's memory and nothing is copied.
// RUN: %heddle -O2 -Wall -Wextra -Werror %s -o %t
// RUN: env HEDDLE_STATS=%t.json %t && FileCheck %s --check-prefix=STATS < %t.json
// RUN: env HEDDLE_DEVICE=sim %t
// RUN: not env HEDDLE_DEVICE=sim HEDDLE_SIM_ARCH=sm_60 %t 2>&1 | FileCheck %s
// RUN: %heddle -DBY_FLAG -fopenmp-force-usm %s -o %t && env HEDDLE_DEVICE=sim %t
// STATS: "bytes_from_device": 0
// CHECK: shared-memory.c requires unified_shared_memory, and this sim device cannot reach all
#include "Inputs/expect.h"

#include <stdlib.h>

#ifndef BY_FLAG
#pragma omp requires unified_shared_memory
#endif

#pragma omp declare target
int scale = 1;
const int offsets[] = {5, 6};

static int scaled(int value)
{
    return scale * value + offsets[value % 2];
}
#pragma omp end declare target

typedef struct Node {
    int value;
    struct Node *next;
} Node;

int main(void)
{
    enum { N = 1000 };
    int device = omp_get_default_device(), is_on_host = 1, copy = 1;
    Node last = {2, NULL}, *first = malloc(sizeof *first);
    int *results = omp_target_alloc(N * sizeof *results, device);
    *first = (Node){1, &last};
    scale = 3;
#pragma omp target data map(to : last)
#pragma omp target teams distribute parallel for map(to : is_on_host)
    for (int i = 0; i < N; i++) {
        results[i] = scaled(i) + first->next->value;
        if (i == 0)
            is_on_host = omp_is_initial_device();
    }
#pragma omp target map(present, to : last)
    copy = first->next->value = 7;
    EXPECT(is_on_host, 0);
    EXPECT(results[N - 1], 3 * (N - 1) + 8);
    EXPECT(last.value + copy, 8);
    EXPECT(omp_target_is_accessible(first, sizeof *first, device), 1);
    EXPECT(omp_get_mapped_ptr(first, device) == first, 1);
    omp_target_free(results, device);
    free(first);
    return finish();
}
