// Barriers that order nothing are removed, and the simulator finds no race without them.
// RUN: %heddle -O2 %s -o %t && %each-device %t > %t.with
// RUN: env HEDDLE_SKIP_PASSES=barriers HEDDLE_DEVICE=sim %t | diff - %t.with
// RUN: %heddle -O2 --emit=ptx --offload-arch=sm_80 %s -o - | awk '/\.entry/ { printf "\n%%s", $3 } /bar\.sync/ { printf " bar" }' | FileCheck %s
#include <stdio.h>

enum { THREADS = 64 };
#define KERNEL(name) extern "C" __global__ void name(int *p, int n)
#define OWN threadIdx.x
#define OTHER (THREADS - 1 - threadIdx.x)
__shared__ int a[THREADS], b[THREADS];

// CHECK: ends({{[^ ]*}} bar{{$}}
KERNEL(ends)
{
    __syncthreads();
    a[OWN] = OWN;
    __syncthreads();
    __syncthreads();
    int x = a[OTHER];
    __syncthreads();
    p[OWN] = x;
    __syncthreads();
}

// With two buffers, each barrier does for both.
// CHECK: two_buffers({{[^ ]*}} bar bar{{$}}
KERNEL(two_buffers)
{
    int x = OWN;
#pragma unroll 1
    for (int i = 0; i < n; i++) {
        a[OWN] = x;
        __syncthreads();
        x += a[OTHER] * OWN;
        __syncthreads();
        b[OWN] = x;
        __syncthreads();
        x ^= b[OTHER] >> 1;
        __syncthreads();
    }
    p[OWN] = x;
}

// One of the two at the loop's ends stands between a read and the next round's write.
// CHECK: round_to_round({{[^ ]*}} bar bar{{$}}
KERNEL(round_to_round)
{
    int x = OWN;
#pragma unroll 1
    for (int i = 0; i < n; i++) {
        __syncthreads();
        a[OWN] = x;
        __syncthreads();
        x += a[OTHER] * OWN;
        __syncthreads();
    }
    p[OWN] = x;
}

// CHECK: swapped({{[^ ]*}} bar bar{{$}}
KERNEL(swapped)
{
    int *from = a, *to = b;
    a[OWN] = OWN;
    __syncthreads();
#pragma unroll 1
    for (int i = 0; i < n; i++) {
        int *next = to;
        to[OWN] = from[OTHER] + OWN * i;
        to = from;
        from = next;
        __syncthreads();
    }
    p[OWN] = from[OTHER];
}

// CHECK: through_global({{[^ ]*}} bar{{$}}
KERNEL(through_global)
{
    p[OWN] = OWN * n;
    __syncthreads();
    p[THREADS + OWN] = p[OTHER];
}

// The barrier waits for the threads that write and return.
// CHECK: returning({{[^ ]*}} bar{{$}}
KERNEL(returning)
{
    if (OWN >= THREADS / 2) {
        a[OWN] = OWN;
        return;
    }
    __syncthreads();
    p[OWN] = a[OTHER];
}

int main()
{
    void (*const kernels[])(int *, int) = {ends,    two_buffers,    round_to_round,
                                           swapped, through_global, returning};
    int *p, values[2 * THREADS];
    cudaMalloc(&p, sizeof values);
    for (auto kernel : kernels) {
        cudaMemset(p, 0, sizeof values);
        kernel<<<1, THREADS>>>(p, 3);
        if (cudaMemcpy(values, p, sizeof values, cudaMemcpyDeviceToHost))
            return 1;
        for (int value : values)
            printf("%d ", value);
        printf("\n");
    }
}
