// Each device takes the highest overload that it can run, and the host one for its CPU's features.
// RUN: %heddle -O2 -Wall -Wextra -Werror %s -o %t
// RUN: %each-device --vulkan-limit recursion --may-differ %t
// RUN: %heddle -O0 %s -o %t.O0
// RUN: HEDDLE_DEVICE=cpu %t.O0 | FileCheck %s -DARCH=1
// RUN: HEDDLE_DEVICE=sim HEDDLE_SIM_ARCH=sm_60 %t.O0 | FileCheck %s -DARCH=600
// RUN: HEDDLE_DEVICE=sim HEDDLE_SIM_ARCH=sm_86 %t.O0 | FileCheck %s -DARCH=860
// RUN: HEDDLE_DEVICE=sim HEDDLE_SIM_ARCH=sm_100 %t.O0 | FileCheck %s -DARCH=1000
// RUN: OMP_TARGET_OFFLOAD=disabled %t.O0 | FileCheck %s -DARCH=0
// CHECK: right on [[ARCH]]{{$}}
#include <stdio.h>

#define FOR(name) __attribute__((target(name)))

static int flavour(void);
static int twice(void)
{
    return 2 * flavour();
}

static int only_for_ampere(void)
{
    return 80;
}

// clang-format off
FOR("device:arch=sm_80") static int flavour(void) { return only_for_ampere(); }
static int flavour(void) { return 0; }
FOR("device:default") static int flavour(void) { return 1; }
FOR("device:arch=sm_90a") static int flavour(void) { return 90; }
FOR("device:arch=sm_70") static int flavour(void) { return 70; }
FOR("device:arch=cpu") static int flavour(void) { return 2; }

// The plain definition serves every target without one of its own, and recursion stays in the set.
int steps(int n) { return n ? 1 + steps(n - 1) : 0; }
FOR("device:arch=sm_80") int steps(int n) { return n ? 10 + steps(n - 1) : 0; }

FOR("host:arch=haswell") static inline int level(int n) { return n ? level(n - 1) : 3; }
FOR("host:arch=x86-64-v2") static inline int level(int n) { return n - n + 2; }
static inline int level(int n) { return n - n + 1; }
// clang-format on

int main(void)
{
    int arch, got[4], depth = 3;
#pragma omp target map(from : arch, got)
    {
        int (*volatile pointer)(void) = flavour;
        arch = __builtin_current_arch();
        got[0] = twice();
        got[1] = pointer();
        got[2] = steps(depth);
        got[3] = level(depth);
    }
    int best = __builtin_cpu_supports("avx2") ? 3 : __builtin_cpu_supports("sse4.2") ? 2 : 1;
    int wanted = arch == 900 ? 90 : arch >= 800 ? 80 : arch >= 700 ? 70 : arch == 1 ? 2 : arch > 0;
    if (got[0] != 2 * wanted || got[1] != wanted || got[2] != (arch >= 800 ? 30 : 3) ||
        got[3] != (arch ? 1 : best) || level(depth) != best || twice() != 0 ||
        __builtin_current_arch() != 0)
        return printf("on %d: %d %d %d %d\n", arch, got[0], got[1], got[2], got[3]) > 0;
    printf("right on %d\n", arch);
}
