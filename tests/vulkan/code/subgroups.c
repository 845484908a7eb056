// Reductions and critical sections are right for any size of subgroup and block, and without any.
// RUN: %heddle -O2 %s -o %t && %each-device %t
// RUN: env LP_NATIVE_VECTOR_WIDTH=128 %validated %t && env HEDDLE_VULKAN_WITHOUT=subgroups %validated %t
// RUN: %heddle -O2 --emit=spirv %s -o - | spirv-dis | FileCheck %s
// CHECK-DAG: OpGroupNonUniformFAdd %double
// CHECK-DAG: OpGroupNonUniformSMax %ulong
#include "../../openmp/Inputs/expect.h"

static void reduce(int threads)
{
    double sum = 0;
    long most = -1;
    int turns = 0;
#pragma omp target teams num_teams(1) thread_limit(threads) map(sum, most, turns)
#pragma omp parallel num_threads(threads) reduction(+ : sum) reduction(max : most)
    {
        sum += omp_get_thread_num() + 0.5;
        most = (long)omp_get_thread_num() << 32;
#pragma omp critical
        turns++;
    }
    EXPECT(turns, threads);
    EXPECT(sum, threads * threads / 2.0);
    EXPECT(most >> 32, threads - 1);
}

int main(void)
{
    reduce(1);
    reduce(13);
    reduce(64);
    return finish();
}
