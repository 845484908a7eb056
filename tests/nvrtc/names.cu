// Kernels and variables have nvcc's names, and name expressions instantiate templates.
// RUN: %nvrtc %s 'name=fill<WIDE>' 'name=(void (*)(char *))fill' 'name=&ns::table' name=hidden \
// RUN:   'name=&unit<int>' 'name=&result' > %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %ptx-run %t.ptx _Z4fillIiEvPT_ words=1 | FileCheck %s --check-prefix=VALUE
// RUN: not %nvrtc %s name=result 'name=&get' name=absent 2>&1 | FileCheck %s --check-prefix=BAD

// CHECK: fill<WIDE> is _Z4fillIiEvPT_
// CHECK: fill is _Z4fillIcEvPT_
// CHECK: &ns::table is _ZN2ns5tableE
// CHECK: hidden is _Z6hiddenv
// CHECK: &unit<int> is _Z4unitIiE
// CHECK: &result is result
// CHECK-DAG: .const {{.*}} _ZN2ns5tableE[
// CHECK-DAG: .global {{.*}} _Z4unitIiE[
// CHECK-DAG: .global {{.*}} result[
// CHECK-DAG: .entry _Z6hiddenv(
// CHECK-DAG: .entry _Z4fillIcEvPT_(
// VALUE: {{^0*123$|^0*7b$}}

// BAD: <name expressions>:1:{{.*}} must be the address of a kernel
// BAD: <name expressions>:2:{{.*}} must be the address of a kernel
// BAD: <name expressions>:3:{{.*}} 'absent' is not declared
// BAD: NVRTC_ERROR_COMPILATION
#define WIDE int

namespace ns
{
__constant__ int table[2] = {100};
}
template <class T> __device__ T unit = 1;
// A function's own names in PTX must not hide these.
__device__ int result = 20, param0 = 3;

__device__ __noinline__ int get(int i)
{
    return result + param0 + ns::table[i];
}

template <class T> __global__ void fill(T *p)
{
    *p = get(threadIdx.x);
}

static __global__ void hidden()
{
}
