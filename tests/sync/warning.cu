// A barrier that only some threads reach is reported once, where that is certain.
// RUN: %heddle -O2 --emit=ir %s -o %t 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: %heddle -O2 --emit=ir %s -o %t -w -Werror
// RUN: %heddle -O2 --emit=ir %s -o %t -Wno-divergent-barrier -Werror
// RUN: not %heddle -O2 --emit=ir %s -o %t -Werror

__global__ void in_a_branch(int *p)
{
    if (threadIdx.x < 16) {
        p[threadIdx.x] = 1;
        // CHECK: :[[#@LINE+2]]:{{.*}} warning: only some of a block's threads reach this barrier [-Wdivergent-barrier]
        // CHECK: :[[#@LINE-3]]:{{.*}} note: this condition depends on the thread's index
        __syncthreads();
    }
    p[threadIdx.x + 16] = p[0];
}

__global__ void in_a_reduction(int *p)
{
    for (unsigned s = blockDim.x / 2; s > 0; s /= 2) {
        if (threadIdx.x < s) {
            p[threadIdx.x] += p[threadIdx.x + s];
            // CHECK: :[[#@LINE+1]]:{{.*}} warning:
            __syncthreads();
        }
    }
}

__global__ void after_continue(int *p, int n)
{
    for (int i = 0; i < 4; i++) {
        if (threadIdx.x % 2 || n < 0)
            continue;
        p[threadIdx.x] += p[i];
        // CHECK: :[[#@LINE+1]]:{{.*}} warning:
        __syncthreads();
    }
    p[threadIdx.x]++;
}

__global__ void after_return(int *p, int n)
{
    if (blockIdx.x * blockDim.x + threadIdx.x >= n)
        return;
    __syncthreads();
    if (threadIdx.x >= 16) {
        p[threadIdx.x] = 0;
        return;
    }
    __syncthreads();
    p[threadIdx.x] = p[0];
}

__global__ void not_known(int *p, int n)
{
    if (p[threadIdx.x])
        __syncthreads();
    if (threadIdx.x < n)
        __syncthreads();
    if (threadIdx.x < 256)
        __syncthreads();
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        __syncthreads();
    p[threadIdx.x] = 0;
}

__global__ void __launch_bounds__(32) bounded(int *p)
{
    if (threadIdx.x < 32)
        __syncthreads();
    p[threadIdx.x] = 0;
}
