// A collapsed nest whose rows may be short has a second version for them, chosen at run time.
// REQUIRES: avx2
// RUN: %heddle -O3 %s -o %t -Rpass=vectorize -Rpass-missed=vectorize 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %t
// RUN: %heddle -O3 --emit=cpu %s -o - | FileCheck %s

// REMARK:        remark: vectorised with
// REMARK-NOT:    remark:
// CHECK:         < 8L
// CHECK-COUNT-2: &check_teams
// CHECK-NOT:     &check_teams

#include <assert.h>

enum { PLANES = 3, ROWS = 37, MOST = 10 };

static void check(int n)
{
    int cells[PLANES * ROWS * MOST] = {0}, sum = 0, last = -1;
#pragma omp target teams distribute parallel for collapse(3) reduction(+ : sum) lastprivate(last)
    for (int h = 0; h < PLANES; h++) {
        for (int i = 0; i < ROWS; i++) {
            for (int j = 0; j < n; j++) {
                last = (h * ROWS + i) * n + j;
                sum += cells[last] += last + 1;
            }
        }
    }
    int count = PLANES * ROWS * n;
    assert(sum == count * (count + 1) / 2 && (!n || last == count - 1));
    for (int i = 0; i < PLANES * ROWS * MOST; i++)
        assert(cells[i] == (i < count ? i + 1 : 0));
}

int main(void)
{
    for (int n = 0; n <= MOST; n++)
        check(n);
}

// It reads what the C printer makes.
// UNSUPPORTED: native-throughout
