// Casts, unions and generic pointers work in every kind of memory, whatever the device can access.
// RUN: %heddle -O2 %s -o %t && %each-device %t
// RUN: env HEDDLE_VULKAN_WITHOUT=8-bit,16-bit,float-atomics %validated %t
#include "../../grid/Inputs/check.h"

union Mixed {
    double real;
    long whole;
    short halves[4];
    signed char bytes[8];
};

// Neighbouring threads store to the bytes of one word.
__global__ void bytes_of_words(int *out)
{
    __shared__ Mixed shared[8];
    int t = threadIdx.x;
    shared[t / 8].bytes[t % 8] = -t;
    __syncthreads();
    Mixed own[3];
    own[t % 3].real = shared[t / 8].real;
    own[t % 3].halves[(t / 2 + 1) % 4] = 0;
    ((signed char *)(out + t))[0] = own[t % 3].bytes[t % 8];
    ((short *)(out + t))[1] = own[t % 3].whole != 0;
}

struct Link {
    int *to;
};

__global__ void any_space(int *out, Link *links)
{
    __shared__ int shared[30], unrelated[30];
    int t = threadIdx.x, own[2] = {0, 0};
    shared[t] = 0;
    unrelated[t] = 5;
    links[t].to = t % 3 == 0 ? &own[t % 2] : t % 3 == 1 ? shared + t : out + t;
    __syncthreads();
    int *p = links[t].to;
    *p = t;
    if (t % 3)
        atomicAdd(p, 100);
    out[t] += own[t % 2] + shared[t] + unrelated[29 - t] + 1000 * (p == &shared[t]);
}

__global__ void swapped_tiles(int *out, int rounds)
{
    __shared__ int first[40];
    extern __shared__ int second[];
    int t = threadIdx.x, *from = first, *to = second;
    from[t] = t;
    for (int i = 0; i < rounds; i++) {
        __syncthreads();
        to[t] = from[(t + 1) % 40];
        int *kept = from;
        from = to;
        to = kept;
    }
    out[t] = from[t] + 100 * (from == second);
}

// One array of 64-bit words holds all of these.
__global__ void mixed_atomics(int *out)
{
    __shared__ struct {
        unsigned long long wide;
        int narrow;
        float real;
        double precise;
    } totals[2];
    int t = threadIdx.x;
    if (t < 2)
        totals[t] = {};
    __syncthreads();
    auto &own = totals[t % 2];
    atomicAdd(&own.wide, 1ULL << 33);
    atomicMin(&own.narrow, -t);
    atomicAdd(&own.real, 0.5f);
    atomicAdd(&own.precise, 0.25);
    atomicAdd((float *)out + 64, 1);
    __syncthreads();
    out[t] = (int)(own.wide >> 33) + 100 * own.narrow + 10000 * (own.real + own.precise);
}

struct Small {
    char sign;
    short scale;
    int *base;
};

struct Large {
    int values[100];
};

__global__ void small_argument(Small small) { small.base[threadIdx.x] = small.sign * small.scale; }
__global__ void large_argument(char n, Large large, int *out) { out[threadIdx.x] = large.values[threadIdx.x] + n; }

int main()
{
    CHECK_BLOCK(bytes_of_words, 64, (-t & 0xFF) | 1 << 16);
    Link *links;
    cudaMalloc(&links, 30 * sizeof *links);
    check("any_space", 30, [=](int *out) { any_space<<<1, 30>>>(out, links); },
          [](int t) { return t + 5 + (t % 3 ? 100 : 0) + (t % 3 == 1 ? 1000 : 0); });
    check("swapped_tiles", 40, [](int *out) { swapped_tiles<<<1, 40, 160>>>(out, 3); },
          [](int t) { return (t + 3) % 40 + 100; });
    check("mixed_atomics", 65, [](int *out) { mixed_atomics<<<1, 64>>>(out); },
          [](int t) { return t == 64 ? 0x42800000 : 32 - 100 * (62 + t % 2) + 240000; });
    check("small_argument", 3, [](int *out) { small_argument<<<1, 3>>>({-1, 300, out}); },
          [](int) { return -300; });
    Large large;
    for (int i = 0; i < 100; i++)
        large.values[i] = i * i;
    check("large_argument", 100, [&](int *out) { large_argument<<<1, 100>>>(-2, large, out); },
          [](int t) { return t * t - 2; });
}
