// An exit handler that runs after the driver's can launch a kernel again, but cannot compile one.
// RUN: %heddle -O1 %s -o %t && not env HEDDLE_DEVICE=vulkan %t 2>&1 | FileCheck %s
#include <stdio.h>
#include <stdlib.h>

static int add_one(int value)
{
#pragma omp target map(tofrom : value)
    value++;
    return value;
}

static void finish(void)
{
    // CHECK: 42
    printf("%d\n", add_one(41));
    // CHECK-NEXT: exit.c:[[@LINE+1]]: {{.*}} compiler has shut down before this exit handler
#pragma omp target
    ;
}

int main(void)
{
    atexit(finish);
    return add_one(-1);
}
