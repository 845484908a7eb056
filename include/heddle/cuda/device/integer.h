/* Integer intrinsics, and the bits of floating-point numbers. */
/* clang-format off */
extern "C" {
__device__ int __popc(unsigned);
__device__ int __popcll(unsigned long long);
__device__ int __clz(int);
__device__ int __clzll(long long);
__device__ unsigned __brev(unsigned);
__device__ unsigned long long __brevll(unsigned long long);
__device__ unsigned __byte_perm(unsigned, unsigned, unsigned);
__device__ int __mulhi(int, int);
__device__ unsigned __umulhi(unsigned, unsigned);
__device__ long long __mul64hi(long long, long long);
__device__ unsigned long long __umul64hi(unsigned long long, unsigned long long);
__device__ int __float_as_int(float);
__device__ unsigned __float_as_uint(float);
__device__ float __int_as_float(int);
__device__ float __uint_as_float(unsigned);
__device__ long long __double_as_longlong(double);
__device__ double __longlong_as_double(long long);
}

__HEDDLE_INLINE unsigned long long __heddle_join(unsigned __high, unsigned __low) { return (unsigned long long)__high << 32 | __low; }
__HEDDLE_INLINE int __double2hiint(double __x) { return (int)(__double_as_longlong(__x) >> 32); }
__HEDDLE_INLINE int __double2loint(double __x) { return (int)__double_as_longlong(__x); }
__HEDDLE_INLINE double __hiloint2double(int __high, int __low) { return __longlong_as_double(__heddle_join(__high, __low)); }

__HEDDLE_INLINE int __ffs(int __x) { return __builtin_ffs(__x); }
__HEDDLE_INLINE int __ffsll(long long __x) { return __builtin_ffsll(__x); }
__HEDDLE_INLINE unsigned __umul24(unsigned __x, unsigned __y) { return (__x & 0xffffff) * (__y & 0xffffff); }
__HEDDLE_INLINE int __mul24(int __x, int __y) { return (unsigned)((int)((unsigned)__x << 8) >> 8) * ((int)((unsigned)__y << 8) >> 8); }
__HEDDLE_INLINE unsigned __sad(int __x, int __y, unsigned __z) { return (__x < __y ? (unsigned)__y - __x : (unsigned)__x - __y) + __z; }
__HEDDLE_INLINE unsigned __usad(unsigned __x, unsigned __y, unsigned __z) { return (__x < __y ? __y - __x : __x - __y) + __z; }
__HEDDLE_INLINE int __hadd(int __x, int __y) { return (__x & __y) + ((__x ^ __y) >> 1); }
__HEDDLE_INLINE int __rhadd(int __x, int __y) { return (__x | __y) - ((__x ^ __y) >> 1); }
__HEDDLE_INLINE unsigned __uhadd(unsigned __x, unsigned __y) { return (__x & __y) + ((__x ^ __y) >> 1); }
__HEDDLE_INLINE unsigned __urhadd(unsigned __x, unsigned __y) { return (__x | __y) - ((__x ^ __y) >> 1); }
__HEDDLE_INLINE unsigned __funnelshift_lc(unsigned __low, unsigned __high, unsigned __n) { return __heddle_join(__high, __low) << (__n < 32 ? __n : 32) >> 32; }
__HEDDLE_INLINE unsigned __funnelshift_rc(unsigned __low, unsigned __high, unsigned __n) { return __heddle_join(__high, __low) >> (__n < 32 ? __n : 32); }
__HEDDLE_INLINE unsigned __funnelshift_l(unsigned __low, unsigned __high, unsigned __n) { return __heddle_join(__high, __low) << (__n & 31) >> 32; }
__HEDDLE_INLINE unsigned __funnelshift_r(unsigned __low, unsigned __high, unsigned __n) { return __heddle_join(__high, __low) >> (__n & 31); }

/* The place of the mask's n-th set bit, counting up from `__base`, or down for a negative n. */
__HEDDLE_INLINE unsigned __fns(unsigned __mask, unsigned __base, int __n)
{
    if (!__n)
        return __mask >> __base & 1 ? __base : ~0u;
    for (int __step = __n > 0 ? 1 : -1; __base < 32; __base += __step)
        if (__mask >> __base & 1 && !(__n -= __step))
            return __base;
    return ~0u;
}

/* ---- Several numbers in one word ---- */

template <class __T> __HEDDLE_INLINE int __heddle_part(unsigned __word, int __i) { return (__T)(__word >> 8 * sizeof(__T) * __i); }

#define __HEDDLE_DOTS(T, kinds, Bytes, Halves) \
    __HEDDLE_INLINE T __dp4a(T __x, T __y, T __z) { __asm__("dp4a" kinds " %0, %1, %2, %0;" : "+r"(__z) : "r"(__x), "r"(__y)); return __z; } \
    __HEDDLE_INLINE T __dp2a_lo(T __x, T __y, T __z) { __asm__("dp2a.lo" kinds " %0, %1, %2, %0;" : "+r"(__z) : "r"(__x), "r"(__y)); return __z; } \
    __HEDDLE_INLINE T __dp2a_hi(T __x, T __y, T __z) { __asm__("dp2a.hi" kinds " %0, %1, %2, %0;" : "+r"(__z) : "r"(__x), "r"(__y)); return __z; } \
    __HEDDLE_INLINE T __dp4a(Bytes __x, Bytes __y, T __z) { return (unsigned)__z + __x.x * __y.x + __x.y * __y.y + __x.z * __y.z + __x.w * __y.w; } \
    __HEDDLE_INLINE T __dp2a_lo(Halves __x, Bytes __y, T __z) { return (unsigned)__z + __x.x * __y.x + __x.y * __y.y; } \
    __HEDDLE_INLINE T __dp2a_hi(Halves __x, Bytes __y, T __z) { return (unsigned)__z + __x.x * __y.z + __x.y * __y.w; }
__HEDDLE_DOTS(int, ".s32.s32", char4, short2)
__HEDDLE_DOTS(unsigned, ".u32.u32", uchar4, ushort2)

template <class __T> __HEDDLE_INLINE int __heddle_saturate(int __x)
{
    const int __span = 1 << 8 * sizeof(__T), __least = (__T)-1 < 0 ? -__span / 2 : 0;
    return __x < __least ? __least : __x >= __least + __span ? __least + __span - 1 : __x;
}

enum class __heddle_rule {
    __add, __add_saturated, __sub, __sub_saturated, __distance, __distance_saturated, __total_distance,
    __half_sum, __average, __min, __max, __eq, __ne, __lt, __le, __gt, __ge
};

template <class __T> __HEDDLE_INLINE int __heddle_apply(__heddle_rule __rule, int __a, int __b)
{
    int __gap = __a < __b ? __b - __a : __a - __b;
    switch (__rule) {
    case __heddle_rule::__add: return __a + __b;
    case __heddle_rule::__add_saturated: return __heddle_saturate<__T>(__a + __b);
    case __heddle_rule::__sub: return __a - __b;
    case __heddle_rule::__sub_saturated: return __heddle_saturate<__T>(__a - __b);
    case __heddle_rule::__distance_saturated: return __heddle_saturate<__T>(__gap);
    case __heddle_rule::__half_sum: return (__a + __b) >> 1;
    case __heddle_rule::__average: return (__a + __b + (__a + __b >= 0)) >> 1;
    case __heddle_rule::__min: return __a < __b ? __a : __b;
    case __heddle_rule::__max: return __a < __b ? __b : __a;
    case __heddle_rule::__eq: return -(__a == __b);
    case __heddle_rule::__ne: return -(__a != __b);
    case __heddle_rule::__lt: return -(__a < __b);
    case __heddle_rule::__le: return -(__a <= __b);
    case __heddle_rule::__gt: return -(__a > __b);
    case __heddle_rule::__ge: return -(__a >= __b);
    default: return __gap;
    }
}

template <class __T, __heddle_rule __R> __HEDDLE_INLINE unsigned __heddle_simd(unsigned __x, unsigned __y)
{
    const int __bits = 8 * sizeof(__T);
    unsigned __word = 0;
    for (int __i = 0; __i < 32 / __bits; __i++) {
        unsigned __part = __heddle_apply<__T>(__R, __heddle_part<__T>(__x, __i), __heddle_part<__T>(__y, __i));
        __word += __R == __heddle_rule::__total_distance ? __part : (__part & ~0u >> (32 - __bits)) << __bits * __i;
    }
    return __word;
}

#define __HEDDLE_SIMD(name, sign, rule, mask2, mask4) \
    __HEDDLE_INLINE unsigned name##2(unsigned __x, unsigned __y) { return __heddle_simd<sign short, __heddle_rule::rule>(__x, __y) mask2; } \
    __HEDDLE_INLINE unsigned name##4(unsigned __x, unsigned __y) { return __heddle_simd<sign char, __heddle_rule::rule>(__x, __y) mask4; }
#define __HEDDLE_SIMD_SIGNS(name, rule) __HEDDLE_SIMD(name##s, signed, rule, , ) __HEDDLE_SIMD(name##u, unsigned, rule, , )
#define __HEDDLE_SIMD_TEST(name, sign, rule) \
    __HEDDLE_SIMD(__vcmp##name, sign, rule, , ) __HEDDLE_SIMD(__vset##name, sign, rule, & 0x10001, & 0x1010101)
#define __HEDDLE_SIMD_ORDER(name, rule) __HEDDLE_SIMD_TEST(name##s, signed, rule) __HEDDLE_SIMD_TEST(name##u, unsigned, rule)
#define __HEDDLE_SIMD_UNARY(name, rule) \
    __HEDDLE_INLINE unsigned name##2(unsigned __x) { return __heddle_simd<short, __heddle_rule::rule>(0, __x); } \
    __HEDDLE_INLINE unsigned name##4(unsigned __x) { return __heddle_simd<signed char, __heddle_rule::rule>(0, __x); }

__HEDDLE_SIMD(__vadd, signed, __add, , ) __HEDDLE_SIMD(__vaddss, signed, __add_saturated, , ) __HEDDLE_SIMD(__vaddus, unsigned, __add_saturated, , )
__HEDDLE_SIMD(__vsub, signed, __sub, , ) __HEDDLE_SIMD(__vsubss, signed, __sub_saturated, , ) __HEDDLE_SIMD(__vsubus, unsigned, __sub_saturated, , )
__HEDDLE_SIMD(__vhaddu, unsigned, __half_sum, , ) __HEDDLE_SIMD_SIGNS(__vavg, __average)
__HEDDLE_SIMD_SIGNS(__vmin, __min) __HEDDLE_SIMD_SIGNS(__vmax, __max)
__HEDDLE_SIMD_SIGNS(__vabsdiff, __distance) __HEDDLE_SIMD_SIGNS(__vsad, __total_distance)
__HEDDLE_SIMD_TEST(eq, signed, __eq) __HEDDLE_SIMD_TEST(ne, signed, __ne)
__HEDDLE_SIMD_ORDER(lt, __lt) __HEDDLE_SIMD_ORDER(le, __le) __HEDDLE_SIMD_ORDER(gt, __gt) __HEDDLE_SIMD_ORDER(ge, __ge)
__HEDDLE_SIMD_UNARY(__vneg, __sub) __HEDDLE_SIMD_UNARY(__vnegss, __sub_saturated) __HEDDLE_SIMD_UNARY(__vabs, __distance) __HEDDLE_SIMD_UNARY(__vabsss, __distance_saturated)

/* ---- Minima and maxima for dynamic programming ---- */

#define __HEDDLE_EXTREMES(T, name, type, pick, add) \
    __HEDDLE_INLINE T __vi##name##3_##type(T __x, T __y, T __z) { return pick(pick(__x, __y), __z); } \
    __HEDDLE_INLINE T __viadd##name##_##type(T __x, T __y, T __z) { return pick((T)add(__x, __y), __z); }
#define __HEDDLE_RECTIFIED(T, name, type, pick, larger) \
    __HEDDLE_INLINE T __vi##name##_##type##_relu(T __x, T __y) { return larger(pick(__x, __y), 0); } \
    __HEDDLE_INLINE T __vi##name##3_##type##_relu(T __x, T __y, T __z) { return larger(__vi##name##3_##type(__x, __y, __z), 0); } \
    __HEDDLE_INLINE T __viadd##name##_##type##_relu(T __x, T __y, T __z) { return larger(__viadd##name##_##type(__x, __y, __z), 0); }
#define __HEDDLE_FIRST_WINS(name, type, T) \
    __HEDDLE_INLINE T __vib##name##_##type##32(T __x, T __y, bool *__first) { *__first = __heddle_##name(__x, __y) == __x; return *__first ? __x : __y; } \
    __HEDDLE_INLINE unsigned __vib##name##_##type##16x2(unsigned __x, unsigned __y, bool *__high, bool *__low) \
    { unsigned __z = __v##name##type##2(__x, __y); *__high = !((__z ^ __x) >> 16); *__low = !((__z ^ __x) << 16); return __z; }
#define __HEDDLE_WRAPPING_SUM(x, y) ((unsigned)x + y)
#define __HEDDLE_DYNAMIC(name) \
    __HEDDLE_EXTREMES(int, name, s32, __heddle_##name, __HEDDLE_WRAPPING_SUM) __HEDDLE_EXTREMES(unsigned, name, u32, __heddle_##name, __HEDDLE_WRAPPING_SUM) \
    __HEDDLE_EXTREMES(unsigned, name, s16x2, __v##name##s2, __vadd2) __HEDDLE_EXTREMES(unsigned, name, u16x2, __v##name##u2, __vadd2) \
    __HEDDLE_RECTIFIED(int, name, s32, __heddle_##name, __heddle_max) __HEDDLE_RECTIFIED(unsigned, name, s16x2, __v##name##s2, __vmaxs2) \
    __HEDDLE_FIRST_WINS(name, s, int) __HEDDLE_FIRST_WINS(name, u, unsigned)

template <class __T> __HEDDLE_INLINE __T __heddle_min(__T __x, __T __y) { return __x < __y ? __x : __y; }
template <class __T> __HEDDLE_INLINE __T __heddle_max(__T __x, __T __y) { return __x < __y ? __y : __x; }
__HEDDLE_DYNAMIC(min) __HEDDLE_DYNAMIC(max)
    /* clang-format on */
