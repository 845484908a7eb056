// Where the program leaves it open, a block gets the size that lets the most warps run.
// RUN: %build-mock && %heddle -O2 %s -o %t
// RUN: %mocked MOCK_GRIDS=1 %t | FileCheck %s -DFLAT=256 -DTEAM=256
// With 72 registers 28 warps fit, which blocks of 8 warps do not divide.
// RUN: %mocked MOCK_GRIDS=1 MOCK_REGISTERS=72 %t | FileCheck %s -DFLAT=128 -DTEAM=128
// RUN: %heddle-inspect --arch=sm_90 %t | FileCheck %s --check-prefix=REPORT
#include <assert.h>

enum { N = 10000, TEAMS = 2 };
static int a[N], b[TEAMS][N];

int main(void)
{
    // CHECK: blocks of [[FLAT]]
    // REPORT: [occupancy] sm_90: {{.*}} in blocks of 256 threads (as launched)
    // REPORT-NOT: uncoalesced
#pragma omp target teams distribute parallel for map(from : a)
    for (int i = 0; i < N; i++)
        a[i] = i;

        // CHECK: blocks of 192
        // REPORT: in blocks of 192 threads (as launched)
        // REPORT: launch.c:[[@LINE+3]]: uncoalesced store: 8 sectors {{.*}} stride of 8 bytes
#pragma omp target teams distribute parallel for num_threads(192) map(tofrom : a)
    for (int i = 0; i < N / 2; i++)
        a[2 * i] = -i;

        // Only five teams fit, whatever their size.
        // CHECK: blocks of [[TEAM]]
        // REPORT: 40000 bytes of shared memory
#pragma omp target teams distribute map(to : a) map(from : b)
    for (int team = 0; team < TEAMS; team++) {
        int copy[N];
#pragma omp parallel for
        for (int i = 0; i < N; i++)
            copy[i] = a[i] + team;
#pragma omp parallel for
        for (int i = 0; i < N; i++)
            b[team][i] = copy[N - 1 - i];
    }
    for (int i = 0; i < N; i++)
        assert(b[1][N - 1 - i] == (i % 2 ? i : -i / 2) + 1);
}
