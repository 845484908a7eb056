// Lookup, overloads, references, casts and deduced types mean what they do to the host compiler.
// RUN: %heddle -w %s -o %t && %each-device --vulkan-limit recursion %t
#include "Inputs/agree.h"

namespace namespaces {
namespace a { constexpr int n = 1; namespace b { constexpr int n = 2; HD int f() { return n + a::n; } } }
namespace a::b::c { HD int g(); struct S; }
HD int a::b::c::g() { return n * 10; }
struct a::b::c::S { int v = n; };
namespace alias = a::b;
namespace { HD int hidden() { return 4; } }
namespace lib { inline namespace v2 { HD int f(int) { return 2; } } HD int f(char) { return 1; } }
namespace p { HD int h(int) { return 1; } enum E { A = 5, B }; }
namespace q { HD int h(float) { return 2; } using p::h; using namespace a; }
namespace r { using p::h, p::B; }
CASE(checks) {
    HOLDS(alias::f() == 3 && alias::c::g() == 20 && ::namespaces::hidden() == 4);
    HOLDS(a::b::c::S().v == 2);
    HOLDS(lib::f(1) == 2 && lib::f('a') == 1 && lib::v2::f('a') == 2);
    HOLDS(q::h(1) == 1 && q::h(1.f) == 2 && q::n == 1 && r::B == 6);
    { using namespace p; HOLDS(h(1.f) == 1 && B == 6 && E::A == 5); }
    { using p::h; using q::h; HOLDS(h(1) == 1 && h(1.f) == 2); }
    { namespace z = a::b::c; HOLDS(z::g() == 20); }
    { int a = 7; HOLDS(a::n + a == 8); }
}
}

namespace by_arguments {
namespace geo { struct V { int x; }; enum K { K0 }; template <class T> struct Box { T t; };
    HD int len(V v) { return v.x; } HD int len(K) { return -1; }
    template <class T> HD int boxed(T) { return 3; } HD void swap(V &a, V &) { a.x = 99; }
    inline namespace v1 { struct W {}; HD int inner(V) { return 5; } } HD int outer(W) { return 6; } }
template <class T> struct Other {};
struct D : geo::V {};
template <class T> HD int late(T t) { return found_later(t); }
HD int found_later(D) { return 8; }
struct F { int v; friend HD int peek(F f) { return f.v; } friend HD int poke(F); };
HD int poke(F f) { return -f.v; }
CASE(checks) {
    HOLDS(len(geo::V{3}) == 3 && len(geo::K0) == -1 && len(D{{4}}) == 4);
    HOLDS(boxed(Other<geo::V>{}) == 3 && boxed(Other<Other<geo::V *>>{}) == 3);
    HOLDS(inner(geo::V{}) == 5);
    HOLDS(outer(geo::W{}) == 6);
    HOLDS(late(D{}) == 8 && peek(F{2}) == 2 && poke(F{2}) == -2);
    geo::V a{1}, b{2};
    using std::swap;
    swap(a, b);
    HOLDS(a.x == 99);
}
}

namespace order_of_declarations {
struct B {}; struct D : B {};
HD int f(B) { return 1; } HD int f(long) { return 1; }
HD int early() { return f(D{}) + f(0); }
template <class T> HD int generic(T t) { return f(t); }
HD int f(D) { return 2; } HD int f(int) { return 2; }
HD int which() { return 1; }
template <class T> struct Base { HD int which() { return 2; } };
template <class T> struct Derived : Base<T> { HD int get() { return which() * 10 + this->which(); } };
struct stat { int v; }; HD int stat(int) { return 3; }
CASE(checks) {
    HOLDS(early() == 2);
    HOLDS(generic(D{}) == 2);
    HOLDS(generic(0) == 1);
    HOLDS(Derived<int>().get() == 12);
    struct stat s = {stat(0)};
    HOLDS(s.v == 3);
}
}

namespace ranks {
enum Plain { P }; enum Small : unsigned char { S };
struct A {}; struct B : A {}; struct C : B {};
struct From { HD From(int) {} }; struct To { HD operator short() const { return 1; } };
HD int n(int) { return 1; } HD int n(unsigned) { return 2; } HD int n(long) { return 3; }
HD int n(double) { return 4; } HD int n(long long) { return 5; } HD int n(unsigned long) { return 6; }
HD int c(char) { return 1; } HD int c(signed char) { return 2; } HD int c(unsigned char) { return 3; } HD int c(int) { return 4; } HD int c(bool) { return 5; }
HD int p(void *) { return 1; } HD int p(const A *) { return 2; } HD int p(B *) { return 3; } HD int p(bool) { return 4; }
HD int z(int) { return 1; } HD int z(char *) { return 2; }
HD int k(int *) { return 1; } HD int k(const int *) { return 2; } HD int k(const volatile int *) { return 3; }
HD int u(From) { return 1; } HD int u(double) { return 2; }
HD int e(...) { return 1; } HD int e(From) { return 2; }
HD int s(const char *) { return 1; } HD int s(bool) { return 2; }
HD int o(const A &) { return 1; } HD int o(const B &) { return 2; }
HD int w(int) { return 1; } HD int w(wchar_t) { return 2; } HD int w(char16_t) { return 3; } HD int w(char32_t) { return 4; } HD int w(unsigned) { return 5; }
HD int d(int) { return 1; } HD int d(float) = delete;
HD int l(int (&)[2]) { return 2; } HD int l(int (&)[3]) { return 3; }
CASE(checks) {
    short h = 0; int i = 0; const int ci = 0; volatile int vi = 0; C obj; A a; int two[2], three[3];
    HOLDS(n(h) == 1 && n('a') == 1 && n(true) == 1 && n(1u) == 2 && n(1L) == 3 && n(1.f) == 4 && n(1LL) == 5 && n(sizeof i) == 6);
    HOLDS(n(P) == 1 && n(S) == 1 && c(S) == 3 && n(To()) == 1);
    HOLDS(c('a') == 1 && c((signed char)1) == 2 && c((unsigned char)1) == 3 && c(h) == 4 && c(+'a') == 4 && c(i < 1) == 5 && c(!i) == 5 && c(i ? 'a' : 'b') == 1);
    HOLDS(p(&i) == 1 && p(&a) == 2 && p(&obj) == 3 && p(&ci) == 4);
    HOLDS(z(0) == 1 && z(nullptr) == 2 && k(&i) == 1 && k(&ci) == 2 && k(&vi) == 3 && k(two) == 1);
    HOLDS(u(1) == 2 && u({1}) == 2 && e(1) == 2 && e(&i) == 1 && s("x") == 1 && o(obj) == 2 && d(h) == 1);
    HOLDS(l(two) == 2 && l(three) == 3);
    HOLDS(w(1) == 1 && w(wchar_t(1)) == 2 && w(char16_t(1)) == 3 && w(char32_t(1)) == 4 && w(1u) == 5);
}
}

namespace references {
HD int r(int &) { return 1; } HD int r(const int &) { return 2; } HD int r(int &&) { return 3; }
HD int &at(int *p, int i) { return p[i]; }
HD void advance(const int *&p) { p++; }
HD int twice(int x) { return 2 * x; }
HD float twice(float x) { return 3 * x; }
HD int call(int (&f)(int), float (*g)(float)) { return f(1) + (int)g(1); }
HD int (*chooser(int))(int) { return twice; }
HD auto row(int (&m)[2][3]) -> int (&)[3] { return m[1]; }
struct Q { HD int f() & { return 1; } HD int f() const & { return 2; } HD int f() && { return 3; } };
typedef int &Ref;
CASE(checks) {
    int i = 1, a[3] = {1, 2, 3}, m[2][3] = {}; const int c = 2; long l = 0;
    int &&t = i + 1;
    HOLDS(r(i) == 1 && r(c) == 2 && r(1) == 3 && r(std::move(i)) == 3 && r(t) == 1 && r(l) == 3 && r(std::move(c)) == 2);
    HOLDS(r(i++) == 3 && r(++i) == 1 && r(i = 1) == 1 && r(i ? i : t) == 1 && r(i ? i : c) == 2 && r((0, i)) == 1 && r((int)i) == 3 && r(+i) == 3);
    at(a, 1) += 5; const int *p = a; advance(p);
    HOLDS(*p == 7 && call(twice, twice) == 5 && chooser(0)(4) == 8 && static_cast<float (*)(float)>(&twice)(2) == 6);
    row(m)[2] = 4; const double &copy = i; Ref &&again = i; again = 9;
    HOLDS(m[1][2] == 4 && copy == 1 && i == 9);
    Q q; const Q cq{};
    HOLDS(q.f() == 1 && cq.f() == 2 && Q().f() == 3 && std::move(q).f() == 3);
}
}

namespace default_arguments {
constexpr int base = 10;
HD int f(int a, int b, int c = base);
HD int f(int a, int b = 2, int c);
HD int f(int a, int b, int c) { return a + b + c; }
template <class T, class U> struct Two { static constexpr int n = sizeof(T) + sizeof(U); };
template <class T> HD T g(T a, T b = T(3), int n = Two<T, char>::n, bool = 1 < 2) { return a + b + n; }
struct P { int x, y; };
HD int h(P p = {1, 2}, const P &q = P(), const int *z = nullptr, float = .5f) { return p.y + q.x + !z; }
struct M { HD int f(int x = k) const; static constexpr int k = 6; };
HD int M::f(int x) const { return x; }
template <class T = short> HD int size(T = 0) { return sizeof(T); }
CASE(checks) {
    int base = 0;
    HOLDS(f(1) == 13 + base && f(1, 1) == 12 && f(1, 1, 1) == 3);
    HOLDS(g(1) == 9 && h() == 3 && M().f() == 6 && size() == 2 && size(1.) == 8 && size<>() == 2);
}
}

namespace casts {
struct A { int a = 1; }; struct B { int b = 2; }; struct C : A, B {};
enum class E : short { X = 3 };
typedef unsigned long long u64;
CASE(checks) {
    C c; B *b = &c; const int k = 1; float f = 1; int m[2][2] = {{1, 2}, {3, 4}}; void *v = m;
    HOLDS(static_cast<C *>(b) == &c && &static_cast<C &>(*b) == &c && ((B &)c).b == 2 && reinterpret_cast<B *>(&c)->b == 1);
    HOLDS(static_cast<int>(E::X) == 3 && static_cast<E>(3) == E::X && E(3) == E::X && int(E::X) == 3);
    HOLDS(*const_cast<int *>(&k) == 1 && const_cast<int &>(k) == 1 && reinterpret_cast<unsigned &>(f) == 0x3f800000);
    HOLDS(reinterpret_cast<int (*)[2]>(v)[1][0] == 3 && static_cast<int *>(v)[1] == 2 && (*(int (*)[4])v)[3] == 4);
    HOLDS(reinterpret_cast<u64>(v) == (u64)m && unsigned(-1) > 0 && u64(1) << 40 && float(k) / 2 == .5f && (int(f)) == 1 && (u64(f) + 1) == 2);
    HOLDS(int(*&f) == 1 && int{} == 0 && double() == 0 && bool(v) && static_cast<bool>(2) == 1 && (float(*m[0])) == 1);
    HOLDS(static_cast<unsigned char>(300) == 44 && static_cast<const long &>(f) == 1 && int(*m[1]) * 2 == 6);
    int (*row)[2] = m;
    HOLDS(row[1][1] == 4);
    static_cast<void>(f);
}
}

namespace deduced_types {
struct S { int x; const float y; int &r; };
HD auto plain(int &x) { return x; }
HD auto &same(int &x) { return x; }
HD decltype(auto) exact(int &x) { return x; }
HD decltype(auto) wrapped(S &s) { return (s.x); }
HD auto sum(int n) { if (!n) return 0L; return n + sum(n - 1); }
HD auto later(); HD auto later() { return 'c'; }
template <class A, class B> HD auto add(A a, B b) -> decltype(a + b) { return a + b; }
CASE(checks) {
    int i = 1, a[2] = {}; const int c = 2; S s{1, 2, i}; const S *p = &s;
    auto v = c; auto &r = c; auto &&l = i; auto &&t = 1; const auto *q = &i; auto d = a; auto &whole = a; auto u{1u}, w = 2u;
    SAME(decltype(v), int); SAME(decltype(r), const int &); SAME(decltype(l), int &); SAME(decltype(t), int &&);
    SAME(decltype(q), const int *); SAME(decltype(d), int *); SAME(decltype(whole), int (&)[2]); SAME(decltype(u), unsigned);
    SAME(decltype((i)), int &); SAME(decltype(p->x), int); SAME(decltype((p->x)), const int &); SAME(decltype(s.r), int &); SAME(decltype(S::y), const float);
    SAME(decltype(a[0]), int &); SAME(decltype(*q), const int &); SAME(decltype(i + 1.f), float); SAME(decltype(i = 1), int &); SAME(decltype(++i), int &); SAME(decltype(i++), int);
    SAME(decltype(i, c), const int &); SAME(decltype((*p).x), int); SAME(decltype(i < 1), bool); SAME(decltype(&i), int *); SAME(decltype(-c), int); SAME(decltype("ab"), const char (&)[3]);
    SAME(decltype(plain(i)), int); SAME(decltype(same(i)), int &); SAME(decltype(exact(i)), int &); SAME(decltype(wrapped(s)), int &);
    SAME(decltype(std::move(i)), int &&); SAME(decltype(add(1, 2.)), double); SAME(decltype(add('a', 'b')), int); SAME(decltype(nullptr), std::nullptr_t);
    SAME(decltype(plain), int(int &)); SAME(decltype(&same), int &(*)(int &)); SAME(decltype(a + 1 - a), long); SAME(decltype(i ? c : c), const int &);
    decltype(auto) bound = (i); bound = 5; auto f = plain;
    HOLDS(i == 5 && sum(3) == 6 && later() == 'c' && f(i) == 5);
}
}

namespace initialisers_in_parentheses {
namespace sizes { constexpr int row = 8; enum { rows = 2 }; }
typedef int count;
constexpr int half((sizes::row - 2) / 2), area(sizes::rows * half), same(area), bytes(sizeof(count));
const float scale(static_cast<float>(half)), offset(half + 0.5f);
HD int twice(count), thrice(count *);
HD int twice(count n) { return 2 * n; }
CASE(checks) {
    extern HD int later(int);
    HOLDS(half == 3 && area == 6 && same == 6 && bytes == 4 && scale == 3 && offset == 3.5f);
    HOLDS(twice(2) == 4 && later(1) == 2);
}
HD int later(int n) { return n + 1; }
}
