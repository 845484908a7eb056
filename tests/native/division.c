// Division by a constant is a multiplication, which must agree with the host's division.
// REQUIRES: avx2
// RUN: %heddle -O2 %s -o %t && env HEDDLE_CPU_BACKEND=native %t | FileCheck %s
// RUN: env HEDDLE_CPU_BACKEND=native HEDDLE_CPU_LANES=1 %t | FileCheck %s
// CHECK: 0 wrong
#include <stdint.h>
#include <stdio.h>

enum { COUNT = 256, MOST_DIVISORS = 24 };

/* clang-format off */
#define DIVISORS(X, T) \
    X(T, 1) X(T, 2) X(T, 3) X(T, 7) X(T, 10) X(T, 64) X(T, 641) X(T, 1000000007) X(T, INT32_MAX) \
    X(T, -2) X(T, -3) X(T, -7) X(T, -4096) X(T, INT32_MIN) X(T, 0x80000001) X(T, 0x1234567890ABCDEF) \
    X(T, INT64_MIN + 5)
/* clang-format on */

#define DIVIDE(T, divisor) \
    quotients[k][i] = x[i] / (T)(divisor); \
    remainders[k++][i] = x[i] % (T)(divisor);
#define LIST(T, divisor) (T)(divisor),

#define DEFINE_CHECK(T) \
    static int check_##T(const uint64_t *bits) \
    { \
        static const volatile T divisors[] = {DIVISORS(LIST, T)}; \
        static T x[COUNT], quotients[MOST_DIVISORS][COUNT], remainders[MOST_DIVISORS][COUNT]; \
        for (int i = 0; i < COUNT; i++) \
            x[i] = (T)bits[i]; \
        _Pragma("omp target teams distribute parallel for simd") for (int i = 0; i < COUNT; i++) \
        { \
            int k = 0; \
            DIVISORS(DIVIDE, T) \
        } \
        int wrong = 0; \
        for (size_t k = 0; k < sizeof divisors / sizeof *divisors; k++) \
            for (int i = 0; i < COUNT; i++) \
                wrong += quotients[k][i] != x[i] / divisors[k] || \
                         remainders[k][i] != x[i] % divisors[k]; \
        return wrong; \
    }

DEFINE_CHECK(int32_t)
DEFINE_CHECK(uint32_t)
DEFINE_CHECK(int64_t)
DEFINE_CHECK(uint64_t)

int main(void)
{
    uint64_t bits[COUNT] = {0,        1,          6,         7,          INT32_MAX,
                            1U << 31, UINT32_MAX, INT64_MAX, 1ULL << 63, UINT64_MAX};
    for (int i = 10; i < COUNT; i++)
        bits[i] = (bits[i - 1] * 6364136223846793005U + (uint64_t)i) >> (i % 3 ? 0 : i % 61);
    printf("%d wrong\n",
           check_int32_t(bits) + check_uint32_t(bits) + check_int64_t(bits) + check_uint64_t(bits));
}
