// A software renderer is used only on request, and a device that will not do is named with its
// lack.
// clang-format off
// RUN: %heddle -O1 %s -o %t && %build-mock
// RUN: %validated %t | FileCheck %s --check-prefix=VULKAN
// RUN: env -u HEDDLE_DEVICE %t | FileCheck %s --check-prefix=OTHER
// VULKAN: arch 2
// OTHER-NOT: arch 2

// RUN: (env HEDDLE_DEVICE=vulkan %heddle --list-devices; %heddle --list-devices; \
// RUN:  env HEDDLE_DEVICE=vulkan HEDDLE_VULKAN_WITHOUT=float64,large-memory %heddle --list-devices; \
// RUN:  not env HEDDLE_DEVICE=vulkan HEDDLE_VULKAN_WITHOUT=float64,wings %t; \
// RUN:  not env HEDDLE_DEVICE=vulkan VK_ICD_FILENAMES=%t.absent %t; \
// RUN:  for lack in version addresses int64; do not %mocked HEDDLE_DEVICE=vulkan MOCK_LACKS=$lack %t; done) 2>&1 | FileCheck %s
// CHECK: vulkan device 0: llvmpipe{{.*}} MiB, subgroups of {{[0-9]+}}, Vulkan 1.{{.*}} (in use)
// CHECK: vulkan not found: {{.*}}software renderer
// CHECK: vulkan device 0: llvmpipe{{.*}}, 128 MiB, {{.*}}, no doubles
// CHECK: error: HEDDLE_VULKAN_WITHOUT has 'wings', which is none of: float64
// CHECK: error: cannot use HEDDLE_DEVICE=vulkan: vkCreateInstance failed: no Vulkan driver is installed
// CHECK-NEXT: error: cannot use HEDDLE_DEVICE=vulkan: Mock lacks Vulkan 1.2
// CHECK-NEXT: Mock lacks buffer device addresses
// CHECK-NEXT: Mock lacks 64-bit integers
// clang-format on
#include <stdio.h>

int main(void)
{
    int arch = 0;
#pragma omp target map(from : arch)
    arch = __builtin_current_arch();
    printf("arch %d\n", arch);
}
