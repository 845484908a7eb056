// Lanes that have waited for a critical section's lock are rejoined after it.
// RUN: %heddle -O2 %s -o %t && %each-device %t | FileCheck %s
// RUN: %heddle -O2 --emit=ptx --offload-arch=sm_80 %s -o - | FileCheck %s --check-prefix=PTX
// RUN: env HEDDLE_SKIP_PASSES=reconverge %heddle -O2 --emit=ptx --offload-arch=sm_80 %s -o - | not grep bar.warp.sync

// Not where lanes never part for long, nor where a section could wait for a lane that is held.
// RUN: %heddle -O2 --emit=ptx --offload-arch=sm_60 %s -o - | not grep -e activemask -e vote
// RUN: %heddle -O2 --emit=ptx --offload-arch=sm_80 -DPOLLS %s -o - | not grep bar.warp.sync
#include <stdio.h>

enum { COUNT = 100 };

int main(void)
{
    int sum = 0, is_ready = 1, doubled[COUNT];
#pragma omp target parallel for map(tofrom : sum, is_ready, doubled) num_threads(64)
    for (int i = 0; i < COUNT; i++) {
        // PTX: activemask.b32 [[LANES:%r[0-9]+]]
        // PTX: atom{{.*}}.exch
        // PTX: bar.warp.sync [[LANES]]
        if (i % 3) {
#pragma omp critical
            {
#ifdef POLLS
                while (!__atomic_load_n(&is_ready, __ATOMIC_RELAXED)) {
                }
#endif
                sum += i;
            }
        }
        doubled[i] = 2 * i;
    }
    // CHECK: 3267 198
    printf("%d %d\n", sum, doubled[COUNT - 1]);
}
