// A kernel's parameter of an unsupported type gets one error.
// RUN: not %nvrtc %s 2>&1 | FileCheck %s --implicit-check-not=error:
// CHECK: error: type '__int128' is not supported in device code
// CHECK: note: in the kernel 'k'
__global__ void k(__int128 unused) {}
