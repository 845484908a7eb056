/* The device's <utility>, <array>, <functional> and <algorithm>: a part of device_std.h.
 * The classes have libstdc++'s layout and template parameters, so they can be kernels' arguments.
 */
/* clang-format off */

template <class _T> constexpr remove_reference_t<_T> &&move(_T &&__x) { return static_cast<remove_reference_t<_T> &&>(__x); }
template <class _T> constexpr _T &&forward(remove_reference_t<_T> &__x) { return static_cast<_T &&>(__x); }
template <class _T> constexpr _T &&forward(remove_reference_t<_T> &&__x) { return static_cast<_T &&>(__x); }

template <class _T> constexpr const _T &as_const(_T &__x) { return __x; }
template <class _T> constexpr _T *addressof(_T &__x) { return __builtin_addressof(__x); }
template <class _T, class _U> constexpr _T bit_cast(const _U &__x) { return __builtin_bit_cast(_T, __x); }

template <class _T> constexpr void swap(_T &__a, _T &__b)
{
    _T __old = static_cast<_T &&>(__a);
    __a = static_cast<_T &&>(__b);
    __b = static_cast<_T &&>(__old);
}

template <class _T, class _U> constexpr _T exchange(_T &__x, _U &&__value)
{
    _T __old = static_cast<_T &&>(__x);
    __x = static_cast<_U &&>(__value);
    return __old;
}

/* The compiler fills in its two members. */
template <class _T> struct initializer_list {
    typedef _T value_type;
    const _T *__first;
    size_t __size;
    constexpr const _T *begin() const { return __first; }
    constexpr const _T *end() const { return __first + __size; }
    constexpr size_t size() const { return __size; }
};

template <class _T> constexpr const _T &min(const _T &__a, const _T &__b) { return __b < __a ? __b : __a; }
template <class _T> constexpr const _T &max(const _T &__a, const _T &__b) { return __a < __b ? __b : __a; }
template <class _T, class _L> constexpr const _T &min(const _T &__a, const _T &__b, _L __less) { return __less(__b, __a) ? __b : __a; }
template <class _T, class _L> constexpr const _T &max(const _T &__a, const _T &__b, _L __less) { return __less(__a, __b) ? __b : __a; }
template <class _T> constexpr _T min(initializer_list<_T> __l) { _T __x = *__l.begin(); for (const _T &__y : __l) __x = __y < __x ? __y : __x; return __x; }
template <class _T> constexpr _T max(initializer_list<_T> __l) { _T __x = *__l.begin(); for (const _T &__y : __l) __x = __x < __y ? __y : __x; return __x; }
template <class _T> constexpr const _T &clamp(const _T &__x, const _T &__low, const _T &__high) { return __x < __low ? __low : __high < __x ? __high : __x; }
template <class _T, class _U> constexpr common_type_t<_T, _U> gcd(_T __a, _U __b) { common_type_t<_T, _U> __x = __a < 0 ? -(common_type_t<_T, _U>)__a : __a, __y = __b < 0 ? -(common_type_t<_T, _U>)__b : __b; while (__y) { auto __rest = __x % __y; __x = __y; __y = __rest; } return __x; }
template <class _T, class _U> constexpr common_type_t<_T, _U> lcm(_T __a, _U __b) { return __a && __b ? gcd(__a / gcd(__a, __b) * __b, 0) : 0; }

/* ---- Sequences ---- */

template <class _T, _T... _I> struct integer_sequence {
    typedef _T value_type;
    static constexpr size_t size() { return sizeof...(_I); }
};
template <size_t... _I> using index_sequence = integer_sequence<size_t, _I...>;

/* By doubling, so that instantiations nest only logarithmically. */
template <class _S, bool _Odd> struct __doubled;
template <class _T, _T... _I> struct __doubled<integer_sequence<_T, _I...>, false> {
    typedef integer_sequence<_T, _I..., _T(sizeof...(_I) + _I)...> type;
};
template <class _T, _T... _I> struct __doubled<integer_sequence<_T, _I...>, true> {
    typedef integer_sequence<_T, _I..., _T(sizeof...(_I) + _I)..., _T(2 * sizeof...(_I))> type;
};
template <class _T, size_t _N> struct __counted : __doubled<typename __counted<_T, _N / 2>::type, _N % 2 == 1> {};
template <class _T> struct __counted<_T, 0> { typedef integer_sequence<_T> type; };
template <class _T, _T _N> using make_integer_sequence = typename __counted<_T, _N>::type;
template <size_t _N> using make_index_sequence = make_integer_sequence<size_t, _N>;
template <class... _T> using index_sequence_for = make_index_sequence<sizeof...(_T)>;

/* ---- pair and array ---- */

template <class _T, class _U> struct pair {
    typedef _T first_type;
    typedef _U second_type;
    _T first;
    _U second;
    constexpr pair() : first(), second() {}
    constexpr pair(const _T &__a, const _U &__b) : first(__a), second(__b) {}
    template <class _V, class _W> constexpr pair(const pair<_V, _W> &__p) : first(__p.first), second(__p.second) {}
    constexpr bool operator==(const pair &__p) const { return first == __p.first && second == __p.second; }
    constexpr bool operator!=(const pair &__p) const { return !(*this == __p); }
    constexpr bool operator<(const pair &__p) const { return first < __p.first || (!(__p.first < first) && second < __p.second); }
    constexpr bool operator>(const pair &__p) const { return __p < *this; }
    constexpr bool operator<=(const pair &__p) const { return !(__p < *this); }
    constexpr bool operator>=(const pair &__p) const { return !(*this < __p); }
};
template <class _T, class _U> constexpr pair<_T, _U> make_pair(_T __a, _U __b) { return pair<_T, _U>(__a, __b); }

#define __HEDDLE_ACCESSORS(cv) \
    constexpr cv _T &operator[](size_t __i) cv { return __items[__i]; } \
    constexpr cv _T &at(size_t __i) cv { if (__i >= _N) __trap(); return __items[__i]; } \
    constexpr cv _T &front() cv { return __items[0]; } \
    constexpr cv _T &back() cv { return __items[_N - 1]; } \
    constexpr cv _T *data() cv { return __items; } \
    constexpr cv _T *begin() cv { return __items; } \
    constexpr cv _T *end() cv { return __items + _N; }

template <class _T, size_t _N> struct array {
    static_assert(_N > 0, "an empty std::array is not supported in device code");
    typedef _T value_type;
    typedef size_t size_type;
    _T __items[_N];
    __HEDDLE_ACCESSORS()
    __HEDDLE_ACCESSORS(const)
    constexpr size_t size() const { return _N; }
    constexpr bool empty() const { return false; }
    constexpr bool operator==(const array &__a) const { for (size_t __i = 0; __i < _N; __i++) if (!(__items[__i] == __a[__i])) return false; return true; }
    constexpr bool operator!=(const array &__a) const { return !(*this == __a); }
    constexpr void fill(const _T &__x) { for (size_t __i = 0; __i < _N; __i++) __items[__i] = __x; }
};
template <size_t _I, class _T, size_t _N> constexpr _T &get(array<_T, _N> &__a) { return __a.__items[_I]; }
template <size_t _I, class _T, size_t _N> constexpr const _T &get(const array<_T, _N> &__a) { return __a.__items[_I]; }
template <class _T, size_t _N> constexpr size_t size(const _T (&)[_N]) { return _N; }
template <class _T, size_t _N> constexpr size_t size(const array<_T, _N> &) { return _N; }
template <class _T, size_t _N> constexpr _T *begin(_T (&__a)[_N]) { return __a; }
template <class _T, size_t _N> constexpr _T *end(_T (&__a)[_N]) { return __a + _N; }
template <class _T> constexpr auto begin(_T &__a) -> decltype(__a.begin()) { return __a.begin(); }
template <class _T> constexpr auto end(_T &__a) -> decltype(__a.end()) { return __a.end(); }

/* ---- Function objects ---- */

#define __HEDDLE_FUNCTOR(name, result, op) \
    template <class _T = void> struct name { \
        constexpr result operator()(const _T &__a, const _T &__b) const { return __a op __b; } \
    }; \
    template <> struct name<void> { \
        template <class _T, class _U> constexpr auto operator()(_T __a, _U __b) const { return __a op __b; } \
    };

__HEDDLE_FUNCTOR(plus, _T, +)
__HEDDLE_FUNCTOR(minus, _T, -)
__HEDDLE_FUNCTOR(multiplies, _T, *)
__HEDDLE_FUNCTOR(divides, _T, /)
__HEDDLE_FUNCTOR(bit_and, _T, &)
__HEDDLE_FUNCTOR(bit_or, _T, |)
__HEDDLE_FUNCTOR(bit_xor, _T, ^)
__HEDDLE_FUNCTOR(logical_and, bool, &&)
__HEDDLE_FUNCTOR(logical_or, bool, ||)
__HEDDLE_FUNCTOR(equal_to, bool, ==)
__HEDDLE_FUNCTOR(not_equal_to, bool, !=)
__HEDDLE_FUNCTOR(less, bool, <)
__HEDDLE_FUNCTOR(less_equal, bool, <=)
__HEDDLE_FUNCTOR(greater, bool, >)
__HEDDLE_FUNCTOR(greater_equal, bool, >=)

#undef __HEDDLE_ACCESSORS
#undef __HEDDLE_FUNCTOR
