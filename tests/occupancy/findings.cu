// Each slow line is found, and no other. The simulator counts what is predicted for certain.
// RUN: %heddle -g -arch=sm_80 -Rpass-missed=occupancy %s -o %t 2>&1 | grep 'remark: [^'\'] > %t.remarks
// RUN: FileCheck %s < %t.remarks && count 12 < %t.remarks
// RUN: env HEDDLE_DEVICE=sim HEDDLE_SIM_COUNTS=%t.counts HEDDLE_SIM_COUNT_LINES=1 %t
// RUN: %heddle-inspect --json %t > %t.json
// RUN: %python %S/Inputs/compare_counts.py %t.json %t.counts | FileCheck %s --check-prefix=COUNTED
// COUNTED: 6 predictions hold

template <int PADDING> __global__ void transpose(float *out, const float *in)
{
    __shared__ float tile[32][32 + PADDING];
    for (int y = threadIdx.y; y < 32; y += 8)
        tile[y][threadIdx.x] = in[32 * y + threadIdx.x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8)
        // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: 32-way bank conflict in a shared load, with a stride of 128 bytes, in 'transpose<0>' on sm_80 with blocks of 32x8 threads (assumed)
        out[32 * y + threadIdx.x] = tile[threadIdx.x][y];
}

__global__ void banks(double *out)
{
    __shared__ double wide[512];
    __shared__ float swizzled[32][32];
    int t = threadIdx.x, row = t % 32;
    wide[t] = t;
    __syncthreads();
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: 2-way bank conflict in a shared store
    wide[2 * t] = t;
    swizzled[row][(t / 32) ^ row] = t;
    __syncthreads();
    out[t] = wide[t / 32] + swizzled[t / 32][row];
}

__device__ __noinline__ void put_third(float *out, int i)
{
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: uncoalesced store: 12 sectors for each request instead of 4, with a stride of 12 bytes
    out[3 * i] = 1;
}

__global__ void sectors(float *out, const int *in, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = in[i + 1] + in[n - i] + in[i / 3] + in[i ^ 1] + in[(i + 1) % n] + in[n];
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: uncoalesced load: 32 sectors for each request instead of 4, with a stride of 64 bytes
    sum += in[16 * i];
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: possibly uncoalesced load: up to 32 sectors {{.*}} stride is known only at run time
    sum += in[i * (n / 128)];
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: possibly uncoalesced store: {{.*}} depends on each thread's data
    out[in[i]] = sum;
    put_third(out, i);
}

__global__ void branches(int *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x < 64)
        atomicExch(out + i, 1);
    if (i / 32 > n)
        atomicExch(out + i, 2);
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: divergent branch: the threads' indices
    if (i % 2)
        atomicExch(out + i, 3);
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: divergent branch
    if (threadIdx.x == 200)
        atomicExch(out + i * n, 4);
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: possibly divergent branch: it tests the thread's index
    if (i < n)
        atomicExch(out + i, 5);
    // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: possibly divergent branch: it depends on each thread's data
    if (out[i] > 4)
        atomicExch(out + i, 6);
}

// The conflict grows from round to round, until fewer lanes take part.
__global__ void tree(int *out)
{
    __shared__ int sums[256];
    sums[threadIdx.x] = out[threadIdx.x];
#pragma unroll 1
    for (int step = 1; step < 256; step *= 2) {
        __syncthreads();
        int at = 2 * step * threadIdx.x;
        // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: divergent branch
        if (at < 256)
            // CHECK-DAG: :[[@LINE+1]]:{{.*}} remark: 8-way bank conflict in a shared atomic
            atomicExch(&sums[at], step);
    }
    __syncthreads();
    out[threadIdx.x] = sums[threadIdx.x];
}

int main()
{
    float *a, *b;
    cudaMalloc(&a, 1 << 16);
    cudaMalloc(&b, 1 << 16);
    cudaMemset(b, 0, 1 << 16);
    transpose<0><<<1, dim3(32, 8)>>>(a, b);
    transpose<1><<<1, dim3(32, 8)>>>(a, b);
    banks<<<1, 256>>>((double *)a);
    sectors<<<1, 256>>>(a, (int *)b, 256);
    branches<<<1, 256>>>((int *)b, 40);
    return cudaDeviceSynchronize();
}
