// A pipeline's cache is handed to the driver in the next run, unless it has been damaged.
// clang-format off
// RUN: %heddle -O1 %s -o %t && %build-mock && rm -rf %t.cache
// RUN: export XDG_CACHE_HOME=%t.cache/new MOCK_LOG=1 HEDDLE_DEVICE=vulkan; \
// RUN: (%mocked %t && %mocked %validated %t && ls %t.cache/new/heddle/vulkan && entry=$(ls %t.cache/new/heddle/vulkan/*) && \
// RUN:  printf spoilt | dd of=$entry bs=1 seek=30 conv=notrunc status=none && %mocked %t && %mocked %t && \
// RUN:  truncate -s 30 $entry && %mocked %t && %mocked XDG_CACHE_HOME=$entry %t && \
// RUN:  rm $entry && mkdir $entry && %mocked %t && %mocked %t && \
// RUN:  %mocked HEDDLE_VULKAN_WITHOUT=cache %t) | grep -v submit | FileCheck %s
// CHECK: cache of 0 bytes
// CHECK-NEXT: cache of {{[1-9][0-9]*}} bytes
// CHECK-NEXT: {{^[0-9a-f]{3}$}}
// CHECK-NEXT: cache of 0 bytes
// CHECK-NEXT: cache of {{[1-9][0-9]*}} bytes
// CHECK-NEXT: cache of 0 bytes
// CHECK-NEXT: cache of 0 bytes
// CHECK-NEXT: cache of 0 bytes
// CHECK-NEXT: cache of {{[1-9][0-9]*}} bytes
// CHECK-NOT: cache
// clang-format on
int main(void)
{
    int status = 1;
#pragma omp target map(from : status)
    status = 0;
    return status;
}
