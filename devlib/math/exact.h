/* LongDivision and square roots, correctly rounded, for a GPU whose own are only close.
 *
 * Both find the result a digit of up to 19 bits at a time. Float arithmetic guesses each digit, and
 * the remainder is exact, in integers that may wrap on the way, so the next digit makes up for a
 * bad guess. That bears estimates that are off by 4 ULP. No float is ever subnormal or infinite,
 * and there is no arithmetic on doubles. */
#pragma once

#include "real.h"

float op_fast_divide(float, float) HD_OP("fast.div");
float op_fast_rsqrt(float) HD_OP("fast.rsqrt");

/* Of a significand with a rounding bit, less the leading bit. */
enum { RESULT_BITS = FRACTION_BITS + 1, MAX_BIASED = 2 * BIAS };

static inline _Bool is_normal_magnitude(Bits bits)
{
    return bits - IMPLICIT_BIT < INFINITY_BITS - IMPLICIT_BIT;
}

/* Gives a subnormal number a leading bit, and an exponent field that is 0 or negative. */
static inline Bits with_leading_bit(Bits bits)
{
    int shift = (int)BY_FORMAT(op_clz32, op_clz64)(bits) - (REAL_BITS - 1 - FRACTION_BITS);
    return shift > 0 ? (bits << shift) - ((Bits)shift << FRACTION_BITS) : bits;
}

static inline int exponent_field(Bits bits)
{
    return (int)((SignedBits)bits >> FRACTION_BITS);
}

static inline Bits significand_of(Bits bits)
{
    return (bits & FRACTION_MASK) | IMPLICIT_BIT;
}

/* About value * 2^scale, for a signed value below 2^size. */
static inline float estimate_of(Bits value, int size, int scale)
{
    int dropped = size > 31 ? size - 31 : 0;
    union {
        unsigned bits;
        float real;
    } factor = {(unsigned)(127 + dropped + scale) << 23};
    return (float)(int)((SignedBits)value >> dropped) * factor.real;
}

static inline Bits nearest_digit(float guess)
{
    return (Bits)(SignedBits)(int)op_rintf(guess);
}

typedef struct {
    Bits quotient, remainder;
} LongDivision;

static inline LongDivision divide_further(LongDivision so_far, Bits divisor, float reciprocal,
                                          int bits)
{
    Bits digit = nearest_digit(estimate_of(so_far.remainder, FRACTION_BITS + 2, bits) * reciprocal);
    return (LongDivision){(so_far.quotient << bits) + digit,
                          (so_far.remainder << bits) - digit * divisor};
}

/* The only quotients that can be ties. */
static inline Bits round_subnormal(Bits quotient, _Bool is_inexact, int exponent)
{
    int shift = 1 - exponent < RESULT_BITS + 1 ? 1 - exponent : RESULT_BITS + 1;
    Bits kept = quotient >> shift;
    _Bool goes_up = is_inexact || kept << shift != quotient || (kept & 2);
    return (kept + goes_up) >> 1;
}

Real NAME(__heddle_exact_div)(Real x, Real y)
{
    Bits sign = (to_bits(x) ^ to_bits(y)) & SIGN_BIT;
    Bits a = to_bits(x) & ~SIGN_BIT, b = to_bits(y) & ~SIGN_BIT;
    if (RARELY(!is_normal_magnitude(a) || !is_normal_magnitude(b))) {
        if (a - 1 >= INFINITY_BITS - 1 || b - 1 >= INFINITY_BITS - 1) {
            if (a == b || a > INFINITY_BITS || b > INFINITY_BITS)
                return NOT_A_NUMBER;
            return from_bits(sign | (a > b ? INFINITY_BITS : 0));
        }
        a = with_leading_bit(a);
        b = with_leading_bit(b);
    }
    Bits dividend = significand_of(a), divisor = significand_of(b);
    int is_less = dividend < divisor;
    int exponent = exponent_field(a) - exponent_field(b) + BIAS - is_less;

    float reciprocal = op_fast_divide(1, estimate_of(divisor, FRACTION_BITS + 1, 0));
    LongDivision result = {0, dividend << is_less};
    result = divide_further(result, divisor, reciprocal, BY_FORMAT(12, 17));
    result = divide_further(result, divisor, reciprocal, BY_FORMAT(12, 18));
    if (REAL_BITS == 64)
        result = divide_further(result, divisor, reciprocal, 18);
    Bits quotient = result.quotient - (result.remainder >> (REAL_BITS - 1));

    Bits bits = ((Bits)(exponent - 1) << FRACTION_BITS) + ((quotient + 1) >> 1);
    if (RARELY((unsigned)(exponent - 1) >= MAX_BIASED))
        bits = exponent > 0 ? INFINITY_BITS : round_subnormal(quotient, result.remainder, exponent);
    return from_bits(sign | bits);
}

/* square - root^2, where `root` has `bits` after its point. The result has as many as the finer of
 * the two terms. */
static inline Bits root_remainder(Bits square, Bits root, int bits)
{
    int excess = 2 * bits - FRACTION_BITS;
    return excess < 0 ? square - (root * root << -excess) : (square << excess) - root * root;
}

/* A step of Newton's, from `bits` after the point to `more` more. */
static inline Bits root_further(Bits square, Bits root, float reciprocal, int bits, int more)
{
    int point = 2 * bits > FRACTION_BITS ? 2 * bits : FRACTION_BITS;
    float remainder =
        estimate_of(root_remainder(square, root, bits), point - bits + 3, bits + more - point - 1);
    return (root << more) + nearest_digit(remainder * reciprocal);
}

Real NAME(__heddle_exact_sqrt)(Real x)
{
    Bits a = to_bits(x);
    if (RARELY(!is_normal_magnitude(a))) {
        if (a - 1 >= IMPLICIT_BIT)
            return a << 1 == 0 || a == INFINITY_BITS ? x : NOT_A_NUMBER;
        a = with_leading_bit(a);
    }
    int twice_exponent = exponent_field(a) + BIAS;
    Bits square = significand_of(a) << (twice_exponent & 1); /* from 1 to 4 */

    enum { FIRST = BY_FORMAT(16, 19), NEXT = BY_FORMAT(8, 17) };
    float estimate = estimate_of(square, FRACTION_BITS + 2, -FRACTION_BITS);
    float reciprocal = op_fast_rsqrt(estimate);
    Bits root = nearest_digit(estimate * reciprocal * (1 << FIRST));
    root = root_further(square, root, reciprocal, FIRST, NEXT);
    if (REAL_BITS == 64)
        root = root_further(square, root, reciprocal, FIRST + NEXT, NEXT);
    root -= root_remainder(square, root, RESULT_BITS) >> (REAL_BITS - 1);
    return from_bits(((Bits)((twice_exponent >> 1) - 1) << FRACTION_BITS) + ((root + 1) >> 1));
}
