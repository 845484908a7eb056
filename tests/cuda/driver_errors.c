// Whichever of the driver's functions fails, the program stops at the construct that needed it.
// clang-format off
// RUN: %heddle -O1 %s -o %t && %build-mock && %mocked %t
// RUN: for name in DevicePrimaryCtxRetain CtxPushCurrent CtxPopCurrent StreamCreate MemHostAlloc \
// RUN:     MemAlloc MemcpyHtoDAsync StreamSynchronize ModuleLoadDataEx ModuleGetGlobal \
// RUN:     MemHostGetDevicePointer ModuleGetFunction CtxGetLimit CtxSetLimit FuncGetAttribute \
// RUN:     EventCreate EventRecord LaunchKernel \
// RUN:     MemcpyDtoHAsync; do \
// RUN:   not %mocked MOCK_FAIL=$name:999 %t 2>&1 || exit 1; \
// RUN: done | FileCheck %s
// RUN: not %mocked MOCK_FAIL=MemAlloc:2 %t 2>&1 | FileCheck %s --check-prefix=FULL
// clang-format on
#include <assert.h>

static int fibonacci(int n)
{
    assert(n >= 0);
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

int main(void)
{
    int data[4] = {7}, result = 0;
    // clang-format off
    // CHECK-COUNT-8: driver_errors.c:[[@LINE+2]]: heddle: error: cannot {{.*}} on device 0 ({{.*}}): {{.*}} (CUDA_ERROR_UNKNOWN)
    // FULL: driver_errors.c:[[@LINE+1]]: heddle: error: the device has no room for 'data' (16 bytes)
#pragma omp target enter data map(to : data)
    // CHECK-COUNT-10: driver_errors.c:[[@LINE+1]]: heddle: error: cannot {{.*}} (CUDA_ERROR_UNKNOWN)
#pragma omp target map(to : result)
    data[1] = fibonacci(data[0]) + result;
    // CHECK: driver_errors.c:[[@LINE+1]]: heddle: error: cannot copy to the host {{.*}} (CUDA_ERROR_UNKNOWN)
#pragma omp target update from(data)
    // clang-format on
    return data[1] != 13;
}
