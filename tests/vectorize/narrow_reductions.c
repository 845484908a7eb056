// Reductions over bytes and shorts are exact, and reach the C compiler in narrow types.
// REQUIRES: avx2
// RUN: %heddle -O3 %s -o %t && %t
// RUN: %heddle -O3 --emit=cpu %s -o - | FileCheck %s

// CHECK:      u8 {{[a-z0-9_]+}};
// CHECK:      HD_INDEPENDENT_LOOP
// CHECK:      (u8){{.*}} > (u8){{.*}} ?
// CHECK:      HD_INDEPENDENT_LOOP
// CHECK:      __builtin_abs(

#include <assert.h>
#include <stdlib.h>

enum { MOST = 200 };

#define PRAGMA(text) _Pragma(#text)
#define COMPARE(Type, combiner, first, update) \
    do { \
        Type total = first, expected = first; \
        PRAGMA(omp target teams distribute parallel for reduction(combiner : total)) \
        for (int i = 0; i < n; i++) \
            total = (Type)(update); \
        Type found = total; \
        total = expected; \
        for (int i = 0; i < n; i++) \
            total = (Type)(update); \
        assert(found == total); \
    } while (0)

static unsigned char a[MOST], b[MOST];
static signed char c[MOST];
static short d[MOST];

static void check(int n)
{
    COMPARE(unsigned char, max, 3, a[i] > total ? a[i] : total);
    COMPARE(int, +, 5, total + abs(a[i] - b[i]));
    COMPARE(unsigned char, +, 250, total + a[i]);
    COMPARE(unsigned char, ^, 1, total ^ a[i]);
    COMPARE(signed char, min, 100, c[i] < total ? c[i] : total);
    COMPARE(signed char, +, -7, total + c[i]);
    COMPARE(short, max, -30000, d[i] > total ? d[i] : total);
    COMPARE(unsigned, max, 0, (unsigned)c[i] > total ? (unsigned)c[i] : total);
    COMPARE(int, +, 0, total + d[i] * c[i]);
}

int main(void)
{
    for (int i = 0; i < MOST; i++) {
        a[i] = (unsigned char)(i * 37);
        b[i] = (unsigned char)(i * i);
        c[i] = (signed char)(i * 53);
        d[i] = (short)(i * 977);
    }
    for (int n = 0; n <= MOST; n += n < 70 ? 1 : 13)
        check(n);
}

// It reads what the C printer makes.
// UNSUPPORTED: native-throughout
