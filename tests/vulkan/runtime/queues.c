// On a discrete GPU, large copies take the transfer queues, and small uploads go with the kernel.
// A lost device is reported at the construct.
// clang-format off
// RUN: %heddle -O1 -fno-transfer-opt %s -o %t && %build-mock
// RUN: %mocked MOCK_LOG=1 HEDDLE_VULKAN_WITHOUT=cache %validated %t | FileCheck %s
// RUN: not %mocked MOCK_LOSE_AT=2 HEDDLE_DEVICE=vulkan %t 2>&1 | FileCheck %s --check-prefix=LOST
// clang-format on
#include "../../cuda/Inputs/expect.h"

enum { COUNT = 20000 };

static int large[COUNT];

int main(void)
{
#pragma omp target
    ;
    // CHECK: upload
    // CHECK: submit transfer 0
    puts("upload");
#pragma omp target enter data map(to : large)
    // CHECK: launch
    // CHECK-NEXT: submit compute 0
    // CHECK-NEXT: submit compute 0
    puts("launch");
    int a[2] = {1, 2}, b[2] = {30, 40}, c[2] = {500, 600};
    // clang-format off
    // LOST: queues.c:[[@LINE+2]]: heddle: error: cannot run the kernel on device 0 (Mock): the device is lost
    // clang-format on
#pragma omp target teams distribute parallel for map(to : a, b, c)
    for (int i = 0; i < COUNT; i++)
        large[i] = a[i % 2] + b[i % 2] + c[i % 2];
    // CHECK-NEXT: download
    // CHECK-NEXT: submit transfer 1
    puts("download");
#pragma omp target exit data map(from : large)
    EXPECT(large[0] == 531 && large[COUNT - 1] == 642);
}
