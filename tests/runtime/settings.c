// The environment chooses the device, or the program stops and says why it cannot.
// clang-format off
// RUN: %heddle -O1 %s -o %t
// RUN: (%t; env HEDDLE_DEVICE=cpu HEDDLE_CPU_ISA=baseline OMP_TARGET_OFFLOAD=MANDATORY %t; \
// RUN:  env OMP_TARGET_OFFLOAD=disabled %t; env OMP_DEFAULT_DEVICE=1 %t; env OMP_DEFAULT_DEVICE=5 %t; \
// RUN:  not env OMP_DEFAULT_DEVICE=5 OMP_TARGET_OFFLOAD=mandatory %t; not env OMP_TARGET_OFFLOAD=maybe %t; \
// RUN:  not env HEDDLE_DEVICE=vulkan VK_ICD_FILENAMES=%t.absent %t; not env HEDDLE_DEVICE=gpu %t; not env HEDDLE_CPU_THREADS=0 %t; \
// RUN:  not env HEDDLE_CPU_ISA=sse %t; env HEDDLE_STATS=%t.absent/stats %t) 2>&1 | FileCheck %s
// CHECK-COUNT-2: ran on the device, of 1
// CHECK-NEXT: ran on the host, of 0
// CHECK-NEXT: ran on the host, of 1
// CHECK-NEXT: settings.c:[[#LINE:]]: heddle: warning: there is no device 5, so the host (1) stands in
// CHECK-NEXT: ran on the host, of 1
// CHECK-NEXT: settings.c:[[#LINE]]: heddle: error: there is no device 5
// CHECK: error: OMP_TARGET_OFFLOAD is 'maybe'
// CHECK-NEXT: error: cannot use HEDDLE_DEVICE=vulkan: {{.*}}
// CHECK-NEXT: error: cannot use HEDDLE_DEVICE=gpu: the kinds are
// CHECK-NEXT: error: {{.*}}HEDDLE_CPU_THREADS is not a number from 1 to 1024
// CHECK-NEXT: error: {{.*}}HEDDLE_CPU_ISA is neither
// CHECK: warning: cannot write HEDDLE_STATS
// clang-format on

#include <omp.h>
#include <stdio.h>

int main(void)
{
    int on_host = -1;
#pragma omp target map(from : on_host)
    on_host = omp_is_initial_device();
    printf("ran on the %s, of %d\n", on_host ? "host" : "device", omp_get_num_devices());
}
