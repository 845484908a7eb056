// Each option has its effect, or says why not.
// RUN: %nvrtc %s | FileCheck %s --check-prefix=PLAIN
// PLAIN: .target sm_75
// PLAIN: version[4] = {17}
// PLAIN: fma.rn.f32

// RUN: %nvrtc %s --gpu-architecture compute_90a -std=c++20 --fmad=false -lineinfo -DA -D B=2 -UA \
// RUN:   --maxrregcount=40 | FileCheck %s --check-prefix=MANY --implicit-check-not=fma.
// MANY: .target sm_90a
// MANY-DAG: version[4] = {20}
// MANY-DAG: flagged[4] = {92}
// MANY: .maxnreg 40
// MANY: .loc 1

// RUN: %nvrtc %s --use_fast_math -DSINE | FileCheck %s --check-prefix=FAST
// FAST: sin.approx

// RUN: %nvrtc %s -rdc=true -DLINKED 2>&1 | FileCheck %s --check-prefix=RDC
// RDC-DAG: warning: 'copy' takes or returns a class by value
// RDC-DAG: .extern .func {{.*}} _Z5otherv(
// RDC-DAG: .extern .global {{.*}} elsewhere[
// RDC-DAG: .visible .func {{.*}} _Z4mineb(
// RDC-DAG: .visible .global {{.*}} version[

// RUN: %nvrtc %s --ftz=true --time=- 2>&1 | FileCheck %s --check-prefix=LOG
// LOG: warning: despite --ftz, subnormal numbers are kept
// LOG: options.cu, generate PTX, {{[0-9.]+}}, ms
// RUN: %nvrtc %s --ftz=true -w --prec-div=false -restrict 2>&1 | not grep warning

// RUN: not %nvrtc %s -O3 -arch=sm_10 -rdc -dlto --optix-ir -I 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: unrecognized option '-O3'
// BAD: error: invalid value 'sm_10' for --gpu-architecture
// BAD: error: invalid value '' for --relocatable-device-code
// BAD: error: --dlink-time-opt is not supported
// BAD: error: --optix-ir is not supported
// BAD: error: invalid value '' for --include-path
// BAD: NVRTC_ERROR_INVALID_OPTION
__device__ int version = __cplusplus / 100 % 100;
#if defined B && !defined A && defined __CUDA_ARCH_FEAT_SM90_ALL
__device__ int flagged = __CUDA_ARCH__ / 10 + B;
#endif

#ifdef LINKED
extern __device__ int elsewhere;
__device__ int other();
__device__ int mine(bool is_far)
{
    return is_far ? other() : elsewhere;
}
__device__ int2 copy(int2 pair)
{
    return pair;
}
#endif

__global__ void k(float *p)
{
    p[0] = p[1] * p[2] + p[3];
#ifdef SINE
    p[4] = sinf(p[4]);
#endif
}
