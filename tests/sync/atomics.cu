// Lanes that update one address do so with one atomic, and each gets an old value of its own.
// RUN: %heddle -O2 %s -o %t && env HEDDLE_VULKAN_WITHOUT=lavapipe %each-device %t | FileCheck %s
// RUN: %heddle -O2 --emit=ptx --offload-arch=sm_80 %s -o - | FileCheck %s --check-prefix=PTX
// RUN: env HEDDLE_SKIP_PASSES=warp-atomics %heddle -O2 --emit=ptx --offload-arch=sm_80 %s -o - | not grep shfl
#include <stdio.h>

typedef unsigned long long Wide;
enum { BLOCKS = 3, THREADS = 77, COUNT = BLOCKS * THREADS, ROWS = 3 };

struct Totals {
    float sum, old_sum, olds[COUNT];
    double precise;
    int next, least, bits, places[COUNT];
    Wide total, rows[ROWS], wide_next, most, wide_places[COUNT];
};

#define INDEX (int)(blockIdx.x * blockDim.x + threadIdx.x)

// PTX-LABEL:    .entry total(
// PTX:          activemask
// PTX-COUNT-10: shfl.sync.bfly
// PTX:          {{red|atom}}.global.add.u64
// PTX:          bar.warp.sync
extern "C" __global__ void total(Totals *t)
{
    atomicAdd(&t->total, (Wide)INDEX);
}

// Summing a warp's operands first would round as no order of single additions does.
// PTX-LABEL: .entry floats(
// PTX-NOT:   shfl
extern "C" __global__ void floats(Totals *t)
{
    atomicAdd(&t->sum, (float)INDEX);
    if (INDEX % 5 < 3)
        atomicAdd(&t->precise, 0.5 * INDEX);
}

// The address changes from round to round, so the lanes compare it.
// PTX-LABEL: .entry rows(
// PTX:       vote.sync.all
extern "C" __global__ void rows(Totals *t, int count)
{
    for (int row = 0; row < count; row++)
        if (INDEX < 100 * row + 40)
            atomicAdd(&t->rows[row], (Wide)row + 1);
}

// PTX-LABEL: .entry wide(
// PTX:       shfl.sync.up
extern "C" __global__ void wide(Totals *t)
{
    t->wide_places[INDEX] = atomicAdd(&t->wide_next, (Wide)(INDEX % 3 + 1) << 31);
    atomicMax(&t->most, (Wide)(INDEX * 37 % 101) << 33);
}

// ptxas combines 32-bit integers. One lane needs no help.
// PTX-LABEL: .entry left_alone(
// PTX-NOT:   shfl
extern "C" __global__ void left_alone(Totals *t)
{
    if (INDEX % 7 < 5)
        t->places[INDEX] = atomicAdd(&t->next, INDEX % 3 + 1);
    atomicMin(&t->least, 50 - INDEX);
    atomicXor(&t->bits, INDEX * INDEX);
    t->olds[INDEX] = atomicAdd(&t->old_sum, 1.0f);
    if (threadIdx.x == 0)
        atomicAdd(&t->total, (Wide)blockIdx.x);
}

// How many numbers below `end` were given to exactly one thread.
template <class T> static int taken_once(const T *places, int shift, int sevenths, int end)
{
    int takers[3 * COUNT] = {}, once = 0;
    for (int i = 0; i < COUNT; i++)
        for (int k = 0; i % 7 < sevenths && k <= i % 3; k++)
            takers[(places[i] >> shift) + k]++;
    for (int i = 0; i < end; i++)
        once += takers[i] == 1;
    return once;
}

int main()
{
    static Totals t;
    Totals *on_device;
    cudaMalloc(&on_device, sizeof t);
    cudaMemset(on_device, 0, sizeof t);
    total<<<BLOCKS, THREADS>>>(on_device);
    floats<<<BLOCKS, THREADS>>>(on_device);
    rows<<<BLOCKS, THREADS>>>(on_device, ROWS);
    wide<<<BLOCKS, THREADS>>>(on_device);
    left_alone<<<BLOCKS, THREADS>>>(on_device);
    cudaMemcpy(&t, on_device, sizeof t, cudaMemcpyDeviceToHost);

    double precise = 0, olds = 0;
    int bits = 0, wide_next = (int)(t.wide_next >> 31);
    for (int i = 0; i < COUNT; i++) {
        precise += i % 5 < 3 ? 0.5 * i : 0;
        olds += t.olds[i];
        bits ^= i * i;
    }
    // CHECK: 26568 26565 1 26565
    printf("%llu %g %d %g\n", t.total, t.sum, t.precise == precise, olds);
    // CHECK: 40 280 693
    printf("%llu %llu %llu\n", t.rows[0], t.rows[1], t.rows[2]);
    // CHECK: 462 462 100
    printf("%d %d %d\n", wide_next, taken_once(t.wide_places, 31, 7, wide_next),
           (int)(t.most >> 33));
    // CHECK: 330 330 -180 1
    printf("%d %d %d %d\n", t.next, taken_once(t.places, 0, 5, t.next), t.least, t.bits == bits);
}
