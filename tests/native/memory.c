// The code that runs is in memory of its own, which cannot be written, and it takes no C compiler.
// REQUIRES: avx2
// RUN: %heddle -O2 %s -o %t
// RUN: env HEDDLE_CPU_BACKEND=native HEDDLE_CC=/absent PATH=/absent %t | FileCheck %s
// RUN: env HEDDLE_CPU_BACKEND=cc %t | FileCheck %s --check-prefix=CARRIED
// RUN: not env HEDDLE_CPU_BACKEND=llvm %t 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// CHECK: 42 1 generated 0 writable
// CARRIED: 42 0 generated 0 writable
// UNKNOWN: HEDDLE_CPU_BACKEND is neither cc nor native
#include <stdio.h>
#include <string.h>

int main(void)
{
    int answer = 6, generated = 0, writable = 0;
#pragma omp target map(answer)
    answer *= 7;
    FILE *maps = fopen("/proc/self/maps", "r");
    char line[4096];
    while (fgets(line, sizeof line, maps)) {
        generated += strstr(line, " r-xp ") && !strpbrk(line, "/[");
        writable += strstr(line, " rwx") != NULL;
    }
    fclose(maps);
    printf("%d %d generated %d writable\n", answer, generated, writable);
}
