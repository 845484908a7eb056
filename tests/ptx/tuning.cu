// What each of the GPU optimiser's passes does, and that it can be switched off.
// RUN: %heddle --emit=ptx --offload-arch=sm_90 %s -o - | FileCheck %s
// RUN: env HEDDLE_SKIP_PASSES=selects,hoist,addresses,unroll-loads,sink,early-loads,unroll-nests \
// RUN:   %heddle --emit=ptx --offload-arch=sm_90 %s -o - | FileCheck %s --check-prefix=OFF

// CHECK-LABEL: .entry two_loads(
// CHECK:     selp
// CHECK:     ld.global
// CHECK-NOT: ld.global
// OFF-LABEL: .entry two_loads(
// OFF-COUNT-2: ld.global
extern "C" __global__ void two_loads(float *out, const float *a, int n)
{
    int i = threadIdx.x;
    out[i] = i < n ? a[i] : a[n];
}

// A load that may fault stays under its condition.
// CHECK-LABEL: .entry guarded_load(
// CHECK:     bra
// CHECK:     ld.global
extern "C" __global__ void guarded_load(float *out, const float *a, int n)
{
    int i = threadIdx.x;
    out[i] = i < n ? a[i] : 0;
}

// CHECK-LABEL: .entry common(
// CHECK:     xor.b32
// CHECK-NOT: xor.b32
// OFF-LABEL: .entry common(
// OFF-COUNT-2: xor.b32
extern "C" __global__ void common(int *out, int n)
{
    if (threadIdx.x < n)
        atomicAdd(out + threadIdx.x, threadIdx.y ^ n);
    else
        out[threadIdx.x] = threadIdx.y ^ n;
}

// CHECK-LABEL: .entry needed_once(
// CHECK:     @
// CHECK:     xor.b32
// OFF-LABEL: .entry needed_once(
// OFF:       xor.b32
// OFF:       @
extern "C" __global__ void needed_once(int *out, int n)
{
    int value = threadIdx.y ^ n;
    if (threadIdx.x < n)
        out[threadIdx.x] = value;
}

// CHECK-LABEL: .entry sum(
// CHECK-COUNT-4: ld.global
// OFF-LABEL: .entry sum(
// OFF:       ld.global
// OFF-NOT:   ld.global
extern "C" __global__ void sum(float *out, const float *a, int n)
{
    float total = 0;
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        total += a[i];
    out[threadIdx.x] = total;
}

// Only the load that no other thread can change passes the barrier.
// CHECK-LABEL: .entry after_barrier(
// CHECK:     ld.global.nc
// CHECK:     {{bar|barrier}}.sync
// CHECK:     ld.global.f32
// OFF-LABEL: .entry after_barrier(
// OFF:       {{bar|barrier}}.sync
// OFF:       ld.global.nc
extern "C" __global__ void after_barrier(float *__restrict__ out, const float *__restrict__ gain)
{
    out[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x + 1024] = out[threadIdx.x ^ 33] * gain[threadIdx.x];
}

// CHECK-LABEL: .entry rows(
// CHECK:     ld.global
// CHECK:     ld.global
// CHECK-NOT: {{mul|mad}}
// CHECK:     st.global
// OFF-LABEL: .entry rows(
// OFF:       ld.global
// OFF:       ld.global
// OFF:       {{mul|mad}}
// OFF:       ld.global
extern "C" __global__ void rows(float *out, const float *a, size_t width)
{
    size_t x = threadIdx.x, y = threadIdx.y;
    *out = a[y * width + x] + a[(y + 1) * width + x] + a[(y + 2) * width + x] +
           a[(y + 3) * width + x];
}

// CHECK-LABEL: .entry network(
// CHECK-NOT: $loop
// CHECK-COUNT-6: shfl
// OFF-LABEL: .entry network(
// OFF:       $loop
extern "C" __global__ void network(int *out)
{
    int x = out[threadIdx.x];
    for (int size = 2; size <= 8; size *= 2)
        for (int distance = size / 2; distance > 0; distance /= 2)
            x = max(x, __shfl_xor_sync(~0u, x, distance)) + size;
    out[threadIdx.x] = x;
}
