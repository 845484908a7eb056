// printf, malloc and assert are the driver's, and need nothing of heddle's runtime.
// RUN: %nvrtc %s > %t.ptx
// RUN: FileCheck %s --check-prefix=PTX --implicit-check-not=__heddle < %t.ptx
// RUN: %ptx-run %t.ptx k int=1 | FileCheck %s
// RUN: not %ptx-run %t.ptx k int=0 2>&1 | FileCheck %s --check-prefix=FAILS
// RUN: %nvrtc %s -DNDEBUG > %t.ptx
// RUN: %ptx-run %t.ptx k int=0

// PTX-DAG: .extern .func {{.*}} vprintf(
// PTX-DAG: .extern .func __assertfail(
extern "C" __global__ void k(int n)
{
    // CHECK: -1 2 3.5 x 5000000000 text 7
    printf("%d %u %.1f %c %lld %s %hd\n", -n, 2u, 3.5f, 'x', 5000000000LL, "text", (short)7);
    int *block = (int *)malloc(sizeof *block), *array = new int[2]{8, 9};
    *block = array[n];
    // CHECK: 9
    printf("%d\n", *block);
    free(block);
    delete[] array;
    // FAILS: driver_calls.cu:[[@LINE+1]]{{.*}}n > 0
    assert(n > 0);
}
