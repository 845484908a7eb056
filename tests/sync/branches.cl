// `bra.uni` needs a condition that is the same for a warp's lanes in any round of any loop.
// RUN: %heddle -O2 --emit=ptx --offload-arch=sm_80 %s -o - | FileCheck %s --implicit-check-not=bra.uni
// RUN: env HEDDLE_SKIP_PASSES=uniform-branches %heddle -O2 --emit=ptx --offload-arch=sm_80 %s -o - | not grep bra.uni

#define SHAPE(x, y) __attribute__((reqd_work_group_size(x, y, 1)))
#define WHEN(condition) \
    if (condition) \
        while (atomic_inc(p) < 9) {}

// CHECK-LABEL: .entry by_argument(
// CHECK:       bra.uni
kernel void by_argument(global int *p, int n) { WHEN(get_group_id(0) < n) }

// CHECK-LABEL: .entry by_warp(
// CHECK:       bra.uni
kernel SHAPE(128, 1) void by_warp(global int *p, int n) { WHEN(get_local_id(0) / 32 == n) }

// CHECK-LABEL: .entry by_row(
// CHECK:       bra.uni
kernel SHAPE(32, 4) void by_row(global int *p, int n) { WHEN(get_local_id(1) == n) }

// CHECK-LABEL: .entry any_shape(
kernel void any_shape(global int *p) { WHEN(get_local_id(0) < 32) }
kernel SHAPE(48, 2) void ragged_rows(global int *p) { WHEN(get_local_id(0) < 32) }
kernel SHAPE(16, 4) void short_rows(global int *p) { WHEN(get_local_id(1) == 1) }
kernel SHAPE(128, 1) void half_a_warp(global int *p) { WHEN(get_local_id(0) < 48) }

kernel void by_round(global int *p, int n)
{
    for (int i = 0; atomic_inc(p + 1) < 9; i++)
        WHEN(i > n)
}
