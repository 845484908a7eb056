// Barriers and pipelines deliver their copies: by cp.async and mbarrier where the device has them,
// and else at once. In the simulator a copy lands only when it is waited for.
// RUN: %heddle -O2 -Wall -Werror %s -o %t
// RUN: %each-device --vulkan-limit 'cut the loops of a thread short' %t
// RUN: %heddle --emit=ptx --offload-arch=sm_80 %s -o - | FileCheck %s
#include "Inputs/device_expect.h"

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/pipeline>
#include <cuda_pipeline.h>
#include <thread>

namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

const int THREADS = 64, ROUNDS = 7, STAGES = 3;
// Each thread checks what another has copied.
#define OTHER (THREADS - 1 - (int)threadIdx.x)

// CHECK-LABEL: .entry primitives(
// CHECK: cp.async.cg.shared.global {{.*}}, 16;
// CHECK: cp.async.wait_group 1;
extern "C" __global__ void primitives(const int *in)
{
    __shared__ int4 wide[THREADS];
    __shared__ int2 padded[THREADS];
    __shared__ int late[THREADS];
    __shared__ __mbarrier_t barrier;
    int t = threadIdx.x;
    __pipeline_memcpy_async(wide + t, in + 4 * t, 16);
    __pipeline_commit();
    __pipeline_memcpy_async(padded + t, in + 2 * t, 8, 4);
    __pipeline_commit();
    __pipeline_wait_prior(1);
    EXPECT(wide[t].w == 4 * t + 3);
    __pipeline_wait_prior(in[0]);
    EXPECT(padded[t].x == 2 * t && padded[t].y == 0);

    if (t == 0)
        __mbarrier_init(&barrier, THREADS);
    __syncthreads();
    __pipeline_memcpy_async(late + t, in + t, 4);
    __pipeline_arrive_on(&barrier);
    __mbarrier_token_t token =
        t % 2 ? __mbarrier_arrive(&barrier) : __mbarrier_arrive_and_drop(&barrier);
    if (t % 2 == 0)
        return;
    while (!__mbarrier_test_wait(&barrier, token)) {
    }
    EXPECT(late[OTHER] == OTHER);
    __mbarrier_arrive(&barrier);
    while (!__mbarrier_try_wait_parity(&barrier, true, 100)) {
    }
}

// CHECK-LABEL: .entry barriers(
// CHECK: mbarrier.init
// CHECK: cp.async.ca.shared.global
// CHECK: cp.async.mbarrier.arrive
extern "C" __global__ void barriers(const int *in, int *out)
{
    __shared__ Barrier barrier;
    __shared__ int tile[THREADS];
    __shared__ char bytes[8];
    auto block = cg::this_thread_block();
    if (block.thread_rank() % 16 == 0) // programs do this from each row of a block
        init(&barrier, THREADS);
    block.sync();
    for (int round = 0; round < ROUNDS; round++) {
        cuda::memcpy_async(block, tile, in + round * THREADS, sizeof tile, barrier);
        barrier.arrive_and_wait();
        EXPECT(tile[OTHER] == round * THREADS + OTHER);
        barrier.wait(barrier.arrive());
    }
    // None of these can be asynchronous.
    int own = -1;
    cuda::memcpy_async(&own, in + 5, cuda::aligned_size_t<4>(4), barrier);
    cuda::memcpy_async(out + threadIdx.x, tile + OTHER, sizeof(int), barrier);
    cuda::memcpy_async(block, bytes + 1, (const char *)in + 4, 5, barrier);
    barrier.arrive_and_wait();
    EXPECT(own == 5 && out[OTHER] == tile[threadIdx.x] && bytes[1] == 1 && bytes[5] == 2);
}

struct CountPhases {
    int *count;
    __host__ __device__ void operator()() const
    {
        ++*count;
    }
};

__global__ void other_barriers(cuda::barrier<cuda::thread_scope_device> *in_global, int *phases)
{
    __shared__ cuda::barrier<cuda::thread_scope_block, CountPhases> counting;
    __shared__ Barrier weighted;
    if (threadIdx.x == 0) {
        *phases = 0;
        init(in_global, THREADS), init(&counting, THREADS, CountPhases{phases}),
            init(&weighted, 3 * THREADS);
    }
    __syncthreads();
    for (int round = 1; round < 4; round++) {
        counting.arrive_and_wait();
        EXPECT(*(volatile int *)phases == round);
        in_global->arrive_and_wait();
        weighted.wait(weighted.arrive(3));
    }
}

// CHECK-LABEL: .entry own_pipeline(
// CHECK: cp.async.commit_group
extern "C" __global__ void own_pipeline(const int *in)
{
    __shared__ int tiles[STAGES][THREADS];
    cuda::pipeline<cuda::thread_scope_thread> pipe = cuda::make_pipeline();
    for (int used = 0, fetched = 0, t = threadIdx.x; used < ROUNDS; used++) {
        for (; fetched < ROUNDS && fetched < used + STAGES; fetched++) {
            pipe.producer_acquire();
            cuda::memcpy_async(&tiles[fetched % STAGES][t], in + fetched * THREADS + t, sizeof(int),
                               pipe);
            pipe.producer_commit();
        }
        pipe.consumer_wait();
        EXPECT(tiles[used % STAGES][t] == used * THREADS + t);
        pipe.consumer_release();
    }
    cuda::memcpy_async(&tiles[0][threadIdx.x], in + 9, sizeof(int), pipe);
    pipe.producer_commit();
    cuda::pipeline_consumer_wait_prior<0>(pipe);
    EXPECT(tiles[0][threadIdx.x] == 9);

    __syncthreads();
    auto block = cg::this_thread_block();
    cg::memcpy_async(block, tiles[0], in, sizeof tiles[0]);
    cg::memcpy_async(block, tiles[1], THREADS, in + THREADS, 1000);
    cg::wait_prior<1>(block);
    EXPECT(tiles[0][OTHER] == OTHER);
    cg::wait(block);
    EXPECT(tiles[1][OTHER] == THREADS + OTHER);
}

template <bool IsPartitioned> __global__ void shared_pipeline(const int *in)
{
    __shared__ int tiles[STAGES][THREADS];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, STAGES> state;
    auto block = cg::this_thread_block();
    const int producers = IsPartitioned ? 16 : THREADS, t = threadIdx.x;
    auto role = t < producers ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer;
    auto pipe = IsPartitioned ? cuda::make_pipeline(block, &state, role)
                              : cuda::make_pipeline(block, &state);
    for (int used = 0, fetched = 0; used < ROUNDS; used++) {
        for (; t < producers && fetched < ROUNDS && fetched < used + STAGES; fetched++) {
            const int share = THREADS / producers;
            pipe.producer_acquire();
            cuda::memcpy_async(&tiles[fetched % STAGES][t * share],
                               in + fetched * THREADS + t * share, share * sizeof(int), pipe);
            pipe.producer_commit();
        }
        if (!IsPartitioned || t >= producers) {
            pipe.consumer_wait();
            EXPECT(tiles[used % STAGES][OTHER] == used * THREADS + OTHER);
            pipe.consumer_release();
        }
    }
    EXPECT(__syncthreads_count(pipe.quit()) == 1);
}

static bool works_on_host()
{
    int phases = 0, from = 7, to = 0, seen = 0;
    cuda::barrier<cuda::thread_scope_system, CountPhases> barrier(2, CountPhases{&phases});
    std::thread other([&] { barrier.arrive_and_wait(), seen = to, barrier.arrive_and_drop(); });
    cuda::memcpy_async(&to, &from, sizeof to, barrier);
    for (int round = 0; round < 3; round++)
        barrier.arrive_and_wait();
    other.join();
    return phases == 3 && seen == 7;
}

int main()
{
    int *in, *out;
    cudaMallocManaged(&in, ROUNDS * THREADS * sizeof(int));
    cudaMalloc(&out, THREADS * sizeof(int));
    for (int i = 0; i < ROUNDS * THREADS; i++)
        in[i] = i;
    primitives<<<2, THREADS>>>(in);
    barriers<<<1, THREADS>>>(in, out);
    other_barriers<<<1, THREADS>>>((cuda::barrier<cuda::thread_scope_device> *)out, out + 2);
    own_pipeline<<<2, THREADS>>>(in);
    shared_pipeline<false><<<2, THREADS>>>(in);
    shared_pipeline<true><<<2, THREADS>>>(in);
    return failed_line() || !works_on_host();
}
