// The block's shape comes from the source, then from the command, and is otherwise assumed.
// RUN: %heddle-inspect %s | FileCheck %s --check-prefixes=CHECK,ASSUMED
// RUN: %heddle-inspect --block=4x16 %s | FileCheck %s --check-prefixes=CHECK,GIVEN
// RUN: not %heddle-inspect --block=64x64 %s 2>&1 | FileCheck %s --check-prefix=BLOCK
// RUN: not %heddle-inspect --arch=sm_13 %s 2>&1 | FileCheck %s --check-prefix=ARCH
// BLOCK: error: '64x64' is not a block of at most 1024 threads
// ARCH: error: 'sm_13' is not an NVIDIA architecture

// CHECK: 1024 bytes of shared memory; {{.*}} in blocks of 16x16 threads (as declared)
__attribute__((reqd_work_group_size(16, 16, 1))) kernel void turn(global float *out)
{
    local float tile[16][16];
    int x = get_local_id(0), y = get_local_id(1);
    tile[y][x] = out[16 * y + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    // CHECK-NEXT: shapes.cl:[[@LINE+1]]: 8-way bank conflict in a shared load
    out[16 * y + x] = tile[x][y];
}

// ASSUMED: in blocks of 32x8 threads (assumed)
// ASSUMED-NOT: uncoalesced
// GIVEN: in blocks of 4x16 threads (as given)
kernel void fill(global float *out, int width)
{
    // GIVEN: shapes.cl:[[@LINE+1]]: possibly uncoalesced store: up to 8 sectors for each request instead of 4
    out[get_global_id(1) * width + get_global_id(0)] = 0;
}
