/* Complex multiplication and division, and <complex.h>.
 *
 * The inverse functions take Kahan's forms from "Branch Cuts for Complex Elementary Functions",
 * which keep the sign of a zero on a cut. */
#pragma once

#include "exp.h"
#include "hyperbolic.h"
#include "inverse_trig.h"
#include "log.h"
#include "parts.h"
#include "power.h"
#include "trig.h"

#if REAL_BITS == 32
typedef float _Complex Complex;
#else
typedef double _Complex Complex;
#endif

static inline Complex from_parts(Real x, Real y)
{
    return __builtin_complex(x, y);
}

static inline _Bool is_infinite(Real x)
{
    return magnitude(x) == INFINITE;
}

/* ---- Operators. By C17 G.5.1, a number with one infinite part is infinite. ---- */

/* The direction of an infinite number, a part at a time. */
static inline Real direction_of(Real x)
{
    return times_sign(is_infinite(x) ? 1 : 0, x);
}

static inline Real nan_to_zero(Real x)
{
    return is_nan(x) ? 0 : x;
}

/* A part of a product whose usual form gave two NaNs. */
OUT_OF_LINE static Real mend_product(Real a, Real b, Real c, Real d, _Bool is_imaginary)
{
    _Bool is_first_huge = is_infinite(a) || is_infinite(b);
    _Bool is_second_huge = is_infinite(c) || is_infinite(d);
    if (!is_first_huge && !is_second_huge && !is_infinite(a * c) && !is_infinite(a * d) &&
        !is_infinite(b * c) && !is_infinite(b * d))
        return NOT_A_NUMBER;
    a = is_first_huge ? direction_of(a) : nan_to_zero(a);
    b = is_first_huge ? direction_of(b) : nan_to_zero(b);
    c = is_second_huge ? direction_of(c) : nan_to_zero(c);
    d = is_second_huge ? direction_of(d) : nan_to_zero(d);
    return INFINITE * (is_imaginary ? a * d + b * c : a * c - b * d);
}

static inline Complex checked_product(Real x, Real y, Real a, Real b, Real c, Real d)
{
    if (RARELY(is_nan(x) && is_nan(y))) {
        x = mend_product(a, b, c, d, 0);
        y = mend_product(a, b, c, d, 1);
    }
    return from_parts(x, y);
}

HD_ALWAYS_INLINE Complex NAME(__heddle_complex_product)(Real a, Real b, Real c, Real d)
{
    return checked_product(a * c - b * d, a * d + b * c, a, b, c, d);
}

HD_ALWAYS_INLINE Complex NAME(__heddle_complex_fused_product)(Real a, Real b, Real c, Real d)
{
    return checked_product(mad(a, c, -(b * d)), mad(a, d, b * c), a, b, c, d);
}

OUT_OF_LINE static Real mend_quotient(Real a, Real b, Real c, Real d, _Bool is_imaginary)
{
    if (c == 0 && d == 0)
        return times_sign(INFINITE, c) * (is_imaginary ? b : a);
    Real size = NOT_A_NUMBER;
    if ((is_infinite(a) || is_infinite(b)) && is_finite(c) && is_finite(d)) {
        size = INFINITE;
        a = direction_of(a);
        b = direction_of(b);
    } else if ((is_infinite(c) || is_infinite(d)) && is_finite(a) && is_finite(b)) {
        size = 0;
        c = direction_of(c);
        d = direction_of(d);
    }
    return size * (is_imaginary ? b * c - a * d : a * c + b * d);
}

/* Smith's method: dividing through by the divisor's larger part avoids squaring it. */
HD_ALWAYS_INLINE Complex NAME(__heddle_complex_quotient)(Real a, Real b, Real c, Real d)
{
    _Bool is_steep = magnitude(c) < magnitude(d);
    Real larger = is_steep ? d : c, smaller = is_steep ? c : d;
    Real ratio = smaller / larger, divisor = smaller * ratio + larger;
    Real x = (is_steep ? a * ratio + b : b * ratio + a) / divisor;
    Real y = (is_steep ? b * ratio - a : b - a * ratio) / divisor;
    if (RARELY(is_nan(x) && is_nan(y))) {
        x = mend_quotient(a, b, c, d, 0);
        y = mend_quotient(a, b, c, d, 1);
    }
    return from_parts(x, y);
}

/* ---- Parts ---- */

HD_ALWAYS_INLINE Real NAME(creal)(Complex z)
{
    return __real__ z;
}

HD_ALWAYS_INLINE Real NAME(cimag)(Complex z)
{
    return __imag__ z;
}

HD_ALWAYS_INLINE Complex NAME(conj)(Complex z)
{
    return ~z;
}

Complex NAME(cproj)(Complex z)
{
    _Bool is_huge = is_infinite(__real__ z) || is_infinite(__imag__ z);
    return is_huge ? from_parts(INFINITE, times_sign(0, __imag__ z)) : z;
}

Real NAME(cabs)(Complex z)
{
    return NAME(hypot)(__real__ z, __imag__ z);
}

Real NAME(carg)(Complex z)
{
    return NAME(atan2)(__imag__ z, __real__ z);
}

static inline Complex times_i(Complex z)
{
    return from_parts(-__imag__ z, __real__ z);
}

static inline Complex over_i(Complex z)
{
    return from_parts(__imag__ z, -__real__ z);
}

/* ---- Powers ---- */

/* A zero stays one, though the factor be infinite. */
static inline Real times(Real x, Real factor)
{
    return x == 0 ? times_sign(x, factor) : x * factor;
}

Complex NAME(csqrt)(Complex z)
{
    Real x = __real__ z, y = __imag__ z;
    if (RARELY(is_infinite(y)))
        return from_parts(INFINITE, y);
    Real larger = NAME(op_max)(magnitude(x), magnitude(y));
    Real root_scale = larger > 1 ? 0.5f : larger < MIN_NORMAL * ALL_WHOLE ? ALL_WHOLE : 1;
    Real a = magnitude(x) * root_scale * root_scale, b = y * root_scale * root_scale;
    Real root = square_root(0.5f * (a + NAME(hypot)(a, b))) / root_scale;
    Real other = root == 0 ? y : y / (2 * root);
    return x < 0 ? from_parts(magnitude(other), times_sign(root, y)) : from_parts(root, other);
}

Complex NAME(cexp)(Complex z)
{
    Real size = NAME(exp)(__real__ z), sine, cosine;
    NAME(sincos)(__imag__ z, &sine, &cosine);
    return from_parts(size * cosine, times(sine, size));
}

Complex NAME(clog)(Complex z)
{
    Real x = magnitude(__real__ z), y = magnitude(__imag__ z), size = NAME(hypot)(x, y);
    Real larger = x < y ? y : x, smaller = x < y ? x : y;
    Real real = size > 0.75f && size < 1.5f
                    ? 0.5f * NAME(log1p)(mad(larger - 1, larger + 1, smaller * smaller))
                    : NAME(log)(size);
    return from_parts(real, NAME(carg)(z));
}

Complex NAME(cpow)(Complex base, Complex exponent)
{
    if (RARELY(base == 0 && (__real__ exponent > 0 || exponent == 0)))
        return exponent == 0;
    return NAME(cexp)(exponent * NAME(clog)(base));
}

/* ---- Hyperbolic and circular functions ---- */

Complex NAME(csinh)(Complex z)
{
    Real x = __real__ z, sine, cosine;
    NAME(sincos)(__imag__ z, &sine, &cosine);
    return from_parts(NAME(sinh)(x) * cosine, times(sine, NAME(cosh)(x)));
}

Complex NAME(ccosh)(Complex z)
{
    Real x = __real__ z, sine, cosine;
    NAME(sincos)(__imag__ z, &sine, &cosine);
    return from_parts(NAME(cosh)(x) * cosine, times(sine, NAME(sinh)(x)));
}

Complex NAME(ctanh)(Complex z)
{
    Real x = __real__ z, sine, cosine;
    NAME(sincos)(__imag__ z, &sine, &cosine);
    if (magnitude(x) > BY_FORMAT(10, 20))
        return from_parts(times_sign(1, x), 4 * sine * cosine * NAME(exp)(-2 * magnitude(x)));
    Real growth = NAME(sinh)(x), divisor = growth * growth + cosine * cosine;
    return from_parts(growth * NAME(cosh)(x) / divisor, sine * cosine / divisor);
}

Complex NAME(csin)(Complex z)
{
    return over_i(NAME(csinh)(times_i(z)));
}

Complex NAME(ccos)(Complex z)
{
    return NAME(ccosh)(times_i(z));
}

Complex NAME(ctan)(Complex z)
{
    return over_i(NAME(ctanh)(times_i(z)));
}

/* ---- Their inverses ---- */

Complex NAME(casin)(Complex z)
{
    Complex a = NAME(csqrt)(1 - z), b = NAME(csqrt)(1 + z);
    return from_parts(NAME(atan2)(__real__ z, __real__ a * __real__ b - __imag__ a * __imag__ b),
                      NAME(asinh)(__real__ a * __imag__ b - __imag__ a * __real__ b));
}

Complex NAME(cacos)(Complex z)
{
    Complex a = NAME(csqrt)(1 - z), b = NAME(csqrt)(1 + z);
    return from_parts(2 * NAME(atan2)(__real__ a, __real__ b),
                      NAME(asinh)(__real__ b * __imag__ a - __imag__ b * __real__ a));
}

Complex NAME(cacosh)(Complex z)
{
    Complex a = NAME(csqrt)(z - 1), b = NAME(csqrt)(z + 1);
    return from_parts(NAME(asinh)(__real__ a * __real__ b + __imag__ a * __imag__ b),
                      2 * NAME(atan2)(__imag__ a, __real__ b));
}

Complex NAME(catanh)(Complex z)
{
    Real x = magnitude(__real__ z), y = __imag__ z;
    Real distance = NAME(hypot)(1 - x, y);
    Real real = 0.25f * NAME(log1p)(x / distance * 4 / distance);
    return from_parts(times_sign(real, __real__ z),
                      0.5f * NAME(atan2)(2 * y, (1 - x) * (1 + x) - y * y));
}

Complex NAME(casinh)(Complex z)
{
    return over_i(NAME(casin)(times_i(z)));
}

Complex NAME(catan)(Complex z)
{
    return over_i(NAME(catanh)(times_i(z)));
}
