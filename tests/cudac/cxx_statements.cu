// Values, statements, lambdas and constants are as the host compiler has them.
// RUN: %heddle -w %s -o %t && %each-device --vulkan-limit recursion %t
#include "Inputs/agree.h"

struct Pair { int first; float second; };
struct Flag { unsigned low : 4, high : 4; };
HD int kind(int &) { return 1; }
HD int kind(const int &) { return 2; }
HD int kind(int &&) { return 3; }
HD int kind(char) { return 4; }
HD int kind(bool) { return 5; }
HD int kind(const char *) { return 6; }
HD int &larger(int &a, int &b) { return a > b ? a : b; }
HD int next(int &n) { return n++; }
HD int twice(int n) { return 2 * n; }
HD int thrice(int n) { return 3 * n; }

CASE(values)
{
    int a = 1, b = 2, list[4] = {};
    const int c = 3;
    SEE(kind(a), kind(c), kind(a + 1), kind(a ? a : b), kind(a ? a : c), kind(a ? a : 1));
    SEE(kind((b, a)), kind(+a), kind('x'), kind(a < b), kind(!a), kind("s"), kind(Pair().first));
    SEE(kind(++a));
    SEE(kind(a++));
    SEE(kind(a = 1));
    larger(a, b) = 7, (a ? a : b) += 2, ++++a, (b += 1) *= 2;
    SEE(a, b);
    const int &temporary = a + 1;
    const double &converted = a;
    int &&moved = 5, (&row)[4] = list, *const &pointer = list;
    const float &member = Pair{1, 2}.second;
    a = 0, moved++, row[1] = 4;
    SEE(temporary, converted, moved, pointer[1], member, sizeof row, sizeof(a < b), sizeof 'a');
    int n = 0;
    list[n] = next(n) + 10;
    list[next(n)] = n;
    list[n] += next(n);
    n += next(n);
    SEE(list[0], list[1], list[2], list[3], n);
    Pair ordered{next(n), (float)next(n)};
    Flag flag{};
    for (int i = 0; i < 2; i++, flag.low += 3)
        ++++flag.high;
    SEE(ordered.second, flag.low, flag.high, a ? flag.low : flag.high, a ?: 9);
    int (*chosen)(int) = a ? twice : thrice, (*table[])(int) = {twice, &thrice};
    SEE(chosen(2), table[0](2), (*table[1])(1), reinterpret_cast<const int &>(member));
    SEE(1'000, 0b101, 0x1p-2f, '\xff', L'a', u8"ab"[1], R"(a\n)"[1], not a and (b or a), a xor 3);
    SEE(({ int square = b * b; square + 1; }), unsigned(-1), (bool)0.5, nullptr == pointer);
}

namespace ranges {
struct Steps {
    int from, to;
    struct Iterator {
        int at;
        HD int operator*() const { return at; }
        HD void operator++() { at += 2; }
        HD bool operator!=(int end) const { return at < end; }
    };
    HD Iterator begin() const { return {from}; }
    HD int end() const { return to; }
};
struct Span { int *data, size; };
HD int *begin(Span s) { return s.data; }
HD int *end(Span s) { return s.data + s.size; }
}
struct Inherits : Pair {};
enum class Op { add, negate, other };
template <int N, class T> HD auto pick(T t)
{
    if constexpr (N == 0)
        return t.first;
    else if constexpr (constexpr int half = N / 2; half == 1)
        return t.second;
    else
        return t.missing;
}
#define FACTOR 2
template <int N> HD int unrolled()
{
    int total = 0;
#pragma unroll N / 2
    for (int i = 0; i < N; i++)
#pragma unroll FACTOR
        for (int j = 0; j < i; j++)
            _Pragma("unroll") for (int k : {1, 2}) total += j * k;
    return total;
}

CASE(statements)
{
    int list[] = {1, 2, 3}, grid[2][2] = {{1, 2}, {3, 4}}, total = 0;
    for (int &item : list)
        item *= 2;
    for (const auto &row : grid)
        for (auto item : row)
            total = 10 * total + item;
    for (int step : ranges::Steps{1, 6})
        SEE(step);
    for (int item : ranges::Span{list, 2})
        SEE(item);
    Pair pairs[] = {{1, 2}, {3, 4}};
    for (auto &[number, real] : pairs)
        real += number;
    auto [x, y] = pairs[1];
    auto [p, q, r] = list;
    const auto &[inherited, other] = Inherits{{5, 6}};
    list[0] = 0;
    SEE(total, x, y, p, r, other, pick<0>(pairs[0]), pick<2>(pairs[0]), unrolled<4>());
    if (int zero = list[0])
        SEE(1);
    else if (int more = zero + 1; more > 0)
        SEE(more);
    int n = -3;
    while (int left = next(n)) {
        if (left == -2)
            continue;
        SEE(left);
    }
    for (n = 2; const int left = n; n--)
        SEE(left);
    for (Op op : {Op::add, Op::negate, Op::other}) {
        switch (int base = 10; op) {
        case Op::add: base++; [[fallthrough]];
        case Op::negate: { SEE(base); break; }
        default: SEE(-base);
        }
    }
    switch (int value = q) case 4: SEE(value);
again:
    if (++n < 3)
        goto again;
    do SEE(n); while (n-- > 2);
    using Row = int[2];
    typedef struct { Row row; } Local;
    enum { LOW = 2, HIGH = LOW * 2 };
    struct Adder { int by; HD int operator()(int v) const { return v + by + HIGH; } };
    static int calls = 5;
    [[maybe_unused]] alignas(16) Local local{{1, 2}};
    SEE(Adder{1}(local.row[1]), ++calls, (size_t)&local % 16);
}

template <class F> HD auto apply(F &&f, int n) { return f(n); }
template <class... T> HD auto bind(T... parts) { return [=] { return (parts + ... + 0); }; }
struct Scaler {
    int by;
    HD int scale(int n) const { return n * by; }
    HD int run()
    {
        auto live = [this](int n) { return scale(n); };
        auto frozen = [*this](int n) { return [&] { return scale(n) + this->by; }(); };
        auto own = [*this]() mutable { return ++by; };
        [&] { by++; }();
        return own() + 10 * live(2) + 1000 * frozen(2) + by;
    }
};
struct Noisy { int *copies; HD Noisy(int *c) : copies(c) {} HD Noisy(const Noisy &o) : copies(o.copies) { ++*copies; } };

CASE(lambdas)
{
    int a = 1, b = 2, list[2] = {3, 4};
    constexpr int fixed = 5;
    const float scale = 1.5f;
    auto by_copy = [=] { return a + list[1] * scale; };
    auto mixed = [&, b](int n) -> int & { return a += b + n; };
    auto counter = [n = 0, &alias = b]() mutable { return alias += ++n; };
    mixed(1)++, list[1] = 0, counter();
    auto copy = counter;
    counter(), copy();
    SEE(by_copy(), a, b, [] { int sized[fixed]; return sizeof sized + fixed; }());
    auto generic = [](auto v, const auto &...more) { return (v + ... + more) / 2; };
    auto factorial = [](auto self, int n) -> int { return n ? n * self(self, n - 1) : 1; };
    auto adder = [](int n) { return [n](int m) { return n + m; }; };
    auto sum = [&](int n) { int sum = n + a; return sum; };
    SEE(generic(3), generic(1.0, 2, 4), factorial(factorial, 5), adder(1)(2), sum(1), bind(1, 2.5)());
    SEE(apply([&](int n) { return [=] { return n + b; }(); }, 3), apply(generic, 9), Scaler{3}.run());
    constexpr auto square = [](int n, int extra = 1) constexpr noexcept { return n * n + extra; };
    static_assert(square(3) == 10);
    int (*pointer)(int) = [](int n) { return n + 1; };
    int copies = 0;
    Noisy noisy(&copies);
    [=](int noisy) { return noisy; }(1);
    [noisy] {}();
    SEE(square(a), pointer(1), copies, [&scale] { return *&scale; }());
}

template <class T, int N> struct Table {
    T items[N] = {};
    HD constexpr T &operator[](int i) { return items[i]; }
    HD constexpr const T &operator[](int i) const { return items[i]; }
};
HD constexpr Table<int, 8> primes()
{
    Table<int, 8> table;
    for (int n = 2, found = 0; found < 8; n++) {
        bool is_prime = true;
        for (int known : table.items)
            if (known && n % known == 0) { is_prime = false; break; }
        if (is_prime)
            table[found++] = n;
    }
    return table;
}
HD constexpr long fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
HD constexpr double root(double v) { double r = v; for (int i = 0; i < 20; i++) r = (r + v / r) / 2; return r; }
HD constexpr int length(const char *s) { const char *p = s; while (*p) ++p; return p - s; }
HD constexpr void exchange(Pair &a, Pair &b) { Pair t = a; a = b; b = t; }
HD constexpr float swapped() { Pair a{1, 2}, b{3, 4}; exchange(a, b); auto [i, f] = a; return i + f; }
HD constexpr Flag flags(int n) { Flag f{1, 2}; f.high += n; return f; }
HD constexpr int choose(int n) { switch (n) { case 1: n++; case 2: return n * 2; default: break; } return -1; }
HD constexpr int narrow() { unsigned char c = 250; c += 10; short s = -1; return c + (s >> 1) + (1u << 31 >> 30); }
constexpr Table<int, 8> global = primes();
constexpr const char *names[] = {"zero", "one"};
const double third = 1.0 / 3;
struct Limits {
    static const int most = 7;
    static constexpr float steps[] = {0.5f, 1.5f};
    static const long late;
    enum { COUNT = most + 1 };
};
const long Limits::late = 9;

CASE(constants)
{
    constexpr auto table = primes();
    constexpr double two = root(2);
    constexpr Flag flag = flags(15);
    static_assert(table[7] == 19 && fibonacci(15) == 610 && length(names[0]) == 4 && swapped() == 7);
    static_assert(choose(1) == 4 && choose(3) == -1 && narrow() == 5 && flag.high == 1);
    static_assert(&global[1] != &global[2]);
    const int size = length("four");
    int sized[size + Limits::COUNT], i = log.count % 2;
    SEE(table[i + 3], global[i], two, flag.low, flag.high, sizeof sized, names[i][1]);
    SEE(i * 0.5L, 2.5L < i, (float)(0.25L * 2));
    SEE(third, Limits::steps[i], Limits::late, kind(Limits::most + 0), fibonacci(i + 5));
}
