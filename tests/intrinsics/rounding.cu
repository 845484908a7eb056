// Arithmetic and conversions that name their rounding agree with the host in that mode.
// lavapipe would compile this kernel for minutes; opencl_library has it run the same conversions.
// RUN: %heddle -O2 -frounding-math %s -o %t && env HEDDLE_TEST_GPUS="${HEDDLE_TEST_GPUS/vulkan}" %each-device %t
#include <limits>

// As a GPU converts.
template <typename Integer> static Integer saturated(long double whole)
{
    typedef std::numeric_limits<Integer> Limits;
    return whole <= Limits::min() ? Limits::min() : whole >= Limits::max() ? Limits::max() : (Integer)whole;
}

// clang-format off
#define IN_MODE(X, r, mode, to_whole) \
    X(__fadd_##r(x, y), ROUNDED(mode, float, x + y)) X(__dadd_##r(u, v), ROUNDED(mode, double, u + v)) \
    X(__fsub_##r(x, y), ROUNDED(mode, float, x - y)) X(__dsub_##r(u, v), ROUNDED(mode, double, u - v)) \
    X(__fmul_##r(x, y), ROUNDED(mode, float, x * y)) X(__dmul_##r(u, v), ROUNDED(mode, double, u * v)) \
    X(__fdiv_##r(x, y), ROUNDED(mode, float, x / y)) X(__ddiv_##r(u, v), ROUNDED(mode, double, u / v)) \
    X(__frcp_##r(x), ROUNDED(mode, float, 1 / x)) X(__drcp_##r(u), ROUNDED(mode, double, 1 / u)) \
    X(__fsqrt_##r(x), ROUNDED(mode, float, sqrtf(x))) X(__dsqrt_##r(u), ROUNDED(mode, double, sqrt(u))) \
    X(__fmaf_##r(x, y, z), ROUNDED(mode, float, fmaf(x, y, z))) X(__fma_##r(u, v, w), ROUNDED(mode, double, fma(u, v, w))) \
    X(__double2float_##r(u), ROUNDED(mode, float, u)) X(__int2float_##r(a), ROUNDED(mode, float, (int)a)) \
    X(__uint2float_##r(a), ROUNDED(mode, float, (long)a)) X(__ll2float_##r(p), ROUNDED(mode, float, (long)p)) \
    X(__ull2float_##r(p), ROUNDED(mode, float, (long double)p)) X(__ll2double_##r(p), ROUNDED(mode, double, (long)p)) \
    X(__ull2double_##r(p), ROUNDED(mode, double, (long double)p)) \
    X(__float2int_##r(x), saturated<int>(to_whole(x))) X(__float2uint_##r(x), saturated<unsigned>(to_whole(x))) \
    X(__float2ll_##r(x), saturated<long>(to_whole(x))) X(__double2int_##r(u), saturated<int>(to_whole(u))) \
    X(__double2ull_##r(u), saturated<unsigned long>(to_whole(u)))
#define CASES(X) \
    IN_MODE(X, rn, FE_TONEAREST, rint) IN_MODE(X, rz, FE_TOWARDZERO, trunc) \
    IN_MODE(X, ru, FE_UPWARD, ceil) IN_MODE(X, rd, FE_DOWNWARD, floor) \
    X(__saturatef(x), x > 0 ? fminf(x, 1) : 0.0f)
// clang-format on
#include "Inputs/cases.h"
