// printf, a full buffer, and a failed assertion.
// clang-format off
// RUN: %heddle -O1 %s -o %t
// RUN: env HEDDLE_VULKAN_WITHOUT=host-access %validated %t | FileCheck %s
// RUN: env HEDDLE_VULKAN_OUTPUT=1K %validated --fails-with 'output is lost: it needed \d+ bytes, and HEDDLE_VULKAN_OUTPUT is 1024[\s\S]*output.c:\d+: heddle: error: the kernel stopped: .*Assertion .i != failing' %t fail
// clang-format on
#include <assert.h>
#include <stdio.h>

static const char *const words[] = {"zero", "one"};
#pragma omp declare target to(words)

static void flood(int failing)
{
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 100; i++) {
        puts("from a thread");
        assert(i != failing);
    }
}

int main(int argc, char **argv)
{
    // CHECK: round 0 is zero
    // CHECK-NEXT: round 1 is one
    for (int round = 0; round < 2; round++) {
#pragma omp target
        printf("round %d is %s\n", round, words[round]);
    }
    // CHECK-COUNT-100: from a thread
    flood(-1);
    if (argc > 1)
        flood(99);
}
