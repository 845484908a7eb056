// A kernel's summary, for each architecture that is named, whether or not it is linked.
// RUN: %heddle --offload-arch=sm_75,sm_90 -Rpass=occupancy -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %heddle -Rpass-missed=occupancy --emit=ptx %s -o %t.ptx 2>&1 | FileCheck %s --check-prefix=MISSED
// RUN: %heddle -c %s -o %t.o 2>&1 | count 0
// RUN: %heddle-inspect --json %s -- -arch sm_86 | tr -d ' \n' | FileCheck %s --check-prefix=JSON
// RUN: %heddle -dc -DELSEWHERE %s -o %t.o && %heddle-inspect %t.o 2>&1 | FileCheck %s --check-prefix=PART

// CHECK: :[[@LINE+10]]:{{.*}} remark: 'tiled' on sm_75: an estimated {{[0-9]+}} registers, 40000 bytes of shared memory; occupancy 13% (4 of 32 warps) in blocks of 128 threads (assumed from the launch bounds), limited by shared memory
// CHECK: remark: 'small' on sm_75: {{.*}} 0 bytes of shared memory besides the launch's; occupancy 50% {{.*}} limited by blocks
// CHECK: remark: 'tiled' on sm_90: {{.*}} occupancy 31% (20 of 64 warps)
// MISSED: 'tiled' {{.*}}; another block would fit with at most 32768 bytes of shared memory
// MISSED: 'small' {{.*}}; a multiprocessor holds no more blocks
// JSON: "occupancy":[{"target":"sm_86","estimated_registers":{{[0-9]+}},"shared_bytes":40000,
// JSON-SAME: "block":[128,1,1],"block_origin":"launch_bounds","blocks":2,"warps":8,"max_warps":48,
// JSON-SAME: "limited_by":["sharedmemory"]
// PART: warning: no occupancy is reported, since the kernels use other files' device code

__global__ void __launch_bounds__(128) tiled(int *out)
{
    __shared__ int tile[10000];
    tile[threadIdx.x] = out[threadIdx.x];
    __syncthreads();
    *out = tile[*out];
}

__device__ int elsewhere();

__global__ void __launch_bounds__(32) small(int *out)
{
    extern __shared__ int given[];
    *out = given[0];
#ifdef ELSEWHERE
    *out = elsewhere();
#endif
}
