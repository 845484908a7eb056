// A limit on registers reaches the PTX through an object's IR. The source's own bounds override it.
// RUN: %heddle -maxrregcount 48 -c %s -o %t.o
// RUN: %heddle --emit=ptx -arch=sm_80 %t.o -o - | FileCheck %s --implicit-check-not=.maxnreg -DOWN=64
// RUN: %heddle --emit=ptx -Xptxas -v,-maxrregcount=48 %s -o - | FileCheck %s -DOWN=40
// RUN: %heddle --emit=ptx -Xptxas --maxrregcount -Xptxas 48 %s -o - | FileCheck %s -DOWN=40
// RUN: %heddle --emit=ptx -maxrregcount=48 %S/launch.c -o - | FileCheck %s --check-prefix=OTHER
// RUN: %heddle --emit=ptx -maxrregcount=48 %S/shapes.cl -o - | FileCheck %s --check-prefix=OTHER
// RUN: not %heddle -fsyntax-only -DWRONG %s 2>&1 | FileCheck %s --check-prefix=WRONG
// OTHER: .maxnreg 48

// CHECK-LABEL: .entry plain(
// CHECK: .maxnreg 48
extern "C" __global__ void plain() {}

// CHECK-LABEL: .entry bounded(
// CHECK: .maxntid 128
extern "C" __global__ void __launch_bounds__(128) bounded() {}

// CHECK-LABEL: .entry own(
// CHECK: .maxnreg [[OWN]]
extern "C" __global__ void __maxnreg__(__builtin_current_arch() >= 800 ? 64 : 40) own() {}

// CHECK-LABEL: .entry too_many(
// CHECK: .maxnreg 255
extern "C" __global__ void __maxnreg__(400) too_many() {}

#ifdef WRONG
// WRONG-DAG: [[@LINE+1]]:{{.*}} error: a kernel cannot have both '__launch_bounds__' and '__maxnreg__'
__global__ void __maxnreg__(32) __launch_bounds__(64) both() {}
// WRONG-DAG: [[@LINE+1]]:{{.*}} error: '__maxnreg__' needs a positive number of registers
__global__ void __maxnreg__(0) none() {}
#endif
