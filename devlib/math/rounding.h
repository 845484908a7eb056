/* Rounding to whole numbers. Devices always round to nearest. */
#pragma once

#include "real.h"

/* Adding a full half would carry the number just below 1/2 up to 1. */
static inline Real round_half_away(Real x)
{
    return NAME(op_trunc)(x + times_sign(from_bits(to_bits(0.5f) - 1), x));
}

Real NAME(ceil)(Real x)
{
    return NAME(op_ceil)(x);
}

Real NAME(floor)(Real x)
{
    return NAME(op_floor)(x);
}

Real NAME(trunc)(Real x)
{
    return NAME(op_trunc)(x);
}

Real NAME(round)(Real x)
{
    return round_half_away(x);
}

long NAME(lround)(Real x)
{
    return (long)round_half_away(x);
}

long long NAME(llround)(Real x)
{
    return (long long)round_half_away(x);
}

Real NAME(rint)(Real x)
{
    return NAME(op_rint)(x);
}

Real NAME(nearbyint)(Real x)
{
    return NAME(op_rint)(x);
}

long NAME(lrint)(Real x)
{
    return (long)NAME(op_rint)(x);
}

long long NAME(llrint)(Real x)
{
    return (long long)NAME(op_rint)(x);
}

Real NAME(modf)(Real x, Real *whole)
{
    Real truncated = NAME(op_trunc)(x);
    *whole = truncated;
    return times_sign(truncated == x ? 0 : magnitude(x - truncated), x);
}

#if REAL_BITS == 64
/* For a GPU whose driver may get these wrong for doubles. */
Real __heddle_exact_trunc(Real x)
{
    int exponent = (int)((to_bits(x) & ~SIGN_BIT) >> FRACTION_BITS) - BIAS;
    Bits fraction =
        FRACTION_MASK >> ((unsigned)exponent < FRACTION_BITS ? exponent : FRACTION_BITS);
    return from_bits(to_bits(x) & (exponent < 0 ? SIGN_BIT : ~fraction));
}

Real __heddle_exact_floor(Real x)
{
    Real whole = __heddle_exact_trunc(x);
    return x < whole ? whole - 1 : whole;
}

Real __heddle_exact_ceil(Real x)
{
    Real whole = __heddle_exact_trunc(x);
    return x > whole ? whole + 1 : whole;
}

Real __heddle_exact_rint(Real x)
{
    return magnitude(x) < ALL_WHOLE ? times_sign((magnitude(x) + ALL_WHOLE) - ALL_WHOLE, x) : x;
}
#endif
