// Division and square roots in software round as the CPU does, however wrong the estimates are.
// RUN: %cc -O2 -DREAL_BITS=32 -I%root/devlib %s -lm -o %t.float && %t.float
// RUN: %cc -O2 -DREAL_BITS=64 -I%root/devlib %s -lm -o %t.double && %t.double
// UNSUPPORTED: sanitized
#include "math/exact.h"
#include "samples.h"

#include <stdio.h>
#include <stdlib.h>

static int ulps_off, failures;

static float perturbed(float exact)
{
    if (!isnormal(exact))
        abort();
    int32_t bits;
    memcpy(&bits, &exact, sizeof bits);
    bits += ulps_off;
    memcpy(&exact, &bits, sizeof bits);
    return exact;
}

float op_fast_divide(float x, float y)
{
    return perturbed(x / y);
}

float op_fast_rsqrt(float x)
{
    return perturbed(1 / sqrt(x));
}

float op_rintf(float x)
{
    return rintf(x);
}

unsigned op_clz32(unsigned x)
{
    return __builtin_clz(x);
}

unsigned long op_clz64(unsigned long x)
{
    return __builtin_clzl(x);
}

static void check(Real x, Real y)
{
    for (ulps_off = -4; ulps_off <= 4; ulps_off += 4) {
        Real quotient = F(__heddle_exact_div)(x, y), root = F(__heddle_exact_sqrt)(x);
        if (!identical(quotient, x / y) && failures++ < 10)
            printf("%a / %a is %a, not %a\n", x, y, x / y, quotient);
        if (!identical(root, F(sqrt)(x)) && failures++ < 10)
            printf("sqrt(%a) is %a, not %a\n", x, F(sqrt)(x), root);
    }
}

static void check_around(Real x, Real y)
{
    for (int step = -1; step <= 1; step++)
        check(from_bits(to_bits(x) + step), y);
}

/* The inverse of an odd number, modulo 2^64. */
static uint64_t inverse(uint64_t odd)
{
    uint64_t result = odd;
    for (int i = 0; i < 5; i++)
        result *= 2 - odd * result;
    return result;
}

/* As close to a tie as can be: midpoint * divisor is a multiple of 2^RESULT_BITS, give or take 1.
 */
static void check_hard_quotient(int miss)
{
    uint64_t divisor = significand_of(random_bits()) | 1, one = 2 * (uint64_t)IMPLICIT_BIT;
    uint64_t midpoint = miss * inverse(divisor) % one + one;
    check((Real)(uint64_t)(((__int128)midpoint * divisor - miss) >> RESULT_BITS), divisor);
}

/* Likewise, midpoint^2 is a multiple of 2^(RESULT_BITS + 1), plus `miss`, which is 1 modulo 8. */
static void check_hard_root(int miss)
{
    uint64_t root = 1, one = 2 * (uint64_t)IMPLICIT_BIT;
    for (int bit = 3; bit <= RESULT_BITS + 1; bit++)
        root += ((root * root - miss) >> bit & 1) << (bit - 1);
    uint64_t midpoints[] = {one + root % one, 2 * one - root % one};
    for (int i = 0; i < 2; i++)
        check((Real)((__int128)midpoints[i] * midpoints[i] - miss), 1);
}

int main(int argc, char **argv)
{
    for (int i = 0; i < UNARY_SPECIALS; i++)
        for (int j = 0; j < UNARY_SPECIALS; j++)
            check(special_value(i), special_value(j));
    for (int i = 0, count = argc > 1 ? atoi(argv[1]) : 50000; i < count; i++) {
        Real x = random_value(i % KINDS, 1e6), y = random_value(i / KINDS % KINDS, 1e6);
        check(x, y);
        check(any_number(), any_number());
        /* Exact results, and ties among the subnormal numbers. */
        Real few = with_few_bits(uniform(1, 2)), other = with_few_bits(uniform(1, 2));
        check_around(few * few, few);
        check_around(few * other * LIMIT(MIN), F(ldexp)(other, i % (RESULT_BITS + 3)));
        check_around(LIMIT(MAX) / few, 1 / few);
        check_hard_quotient(i % 2 ? 1 : -1);
        check_hard_root(1 + 8 * (i / 2) * (i % 2 ? 1 : -1));
    }
    return failures != 0;
}
