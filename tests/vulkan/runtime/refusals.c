// A kernel that the GPU cannot run is an error if the device was asked for. Otherwise the whole
// program runs on the CPU, unless the kernel's library comes after the choice.
// clang-format off
// RUN: %heddle -O1 -shared -fPIC -DLIBRARY %s -o %t.so
// RUN: %heddle -O1 %s -ldl -o %t && %heddle -O1 %s -Wl,--no-as-needed %t.so -ldl -o %t.linked
// RUN: export HEDDLE_VULKAN_SOFTWARE=1 CUDA_VISIBLE_DEVICES=-1 HEDDLE_STATS=%t.json; unset HEDDLE_DEVICE
// RUN: (%t.linked %t.so && cat %t.json) 2>&1 | FileCheck %s --check-prefix=ABLE
// ABLE-NOT: heddle
// ABLE: 7 3.5
// ABLE: "device": "vulkan"

// RUN: export HEDDLE_VULKAN_WITHOUT=float64
// RUN: (%t.linked %t.so && cat %t.json && %t %t.so early && cat %t.json) 2>&1 | FileCheck %s --check-prefixes=CPU,AGAIN
// RUN: not env HEDDLE_DEVICE=vulkan %t.linked %t.so 2>&1 | FileCheck %s --check-prefix=ASKED --implicit-check-not=cpu
// RUN: not %t %t.so 2>&1 | FileCheck %s --check-prefix=LATE
// CPU: heddle: warning: {{.*}}refusals.c:[[#]]: a region in 'halve' cannot run on vulkan: it uses doubles
// CPU-NEXT: The program runs on the cpu device instead.
// CPU-NEXT: 7 3.5
// CPU: "device": "cpu"
// CPU-NEXT: "launches": 2
// AGAIN: The program runs on the cpu device instead.
// AGAIN-NEXT: 7 3.5
// AGAIN: "device": "cpu"
// ASKED: heddle: error: {{.*}}refusals.c:[[#]]: a region in 'halve' cannot run on vulkan: it uses doubles
// LATE: heddle: error: {{.*}}refusals.c:[[#]]: a region in 'halve' cannot run on vulkan: it uses doubles
// LATE-NEXT: Its library was loaded after the device had been chosen; set HEDDLE_DEVICE=cpu.
// clang-format on
#include <dlfcn.h>
#include <stdio.h>

#ifdef LIBRARY
double halve(int *mapped)
{
    double half;
#pragma omp target map(from : half) map(present, alloc : mapped [0:1])
    half = *mapped / 2.0;
    return half;
}
#else
int main(int argc, char **argv)
{
    if (argc > 2)
        dlopen(argv[1], RTLD_NOW);
    int value = 6;
    double half;
#pragma omp target data map(tofrom : value)
    {
#pragma omp target map(tofrom : value)
        value++;
        half = ((double (*)(int *))dlsym(dlopen(argv[1], RTLD_NOW), "halve"))(&value);
    }
    printf("%d %g\n", value, half);
}
#endif
