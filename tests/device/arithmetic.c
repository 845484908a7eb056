// Operators and conversions give C's answers at every type.
// RUN: %heddle -O0 -w %s -lm -o %t && %each-device %t
// RUN: %heddle -O3 -w %s -lm -o %t && %each-device %t
#include "Inputs/expect.h"

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

static void narrow_types(void)
{
    signed char c = OPAQUE(127);
    unsigned char u = OPAQUE(200);
    unsigned short w = OPAQUE(65535);
    EXPECT(c++, 127);
    EXPECT(c, -128);
    EXPECT(--c, 127);
    EXPECT(u += 100, 44);
    EXPECT(u <<= 3, 96);
    EXPECT(u /= -1, 160);
    EXPECT(~u, -161);
    EXPECT((signed char)u, -96);
    EXPECT((unsigned short)(signed char)u, 65440);
    EXPECT((unsigned long)(signed char)u, -96);
    EXPECT(w *= w, 1);
    EXPECT((short)OPAQUE(0x123458765L), -30875);
    EXPECT(c *= 0.5, 63);

    bool flag = OPAQUE(256);
    EXPECT(flag, 1);
    EXPECT(++flag, 1);
    EXPECT(flag -= 1, 0);
    EXPECT(--flag, 1);
    EXPECT((bool)OPAQUE(0.25f) + (bool)OPAQUE(1L << 40), 2);
}

static void signs(void)
{
    EXPECT((long)zero < 1024, 1);
    EXPECT((long)~zero >= 1024, 0);
    int minus = OPAQUE(-7);
    unsigned big = OPAQUE(0xFFFFFFF9u);
    EXPECT(minus / 2, -3);
    EXPECT(minus % 4, -3);
    EXPECT(big / 2, 0x7FFFFFFC);
    EXPECT(minus >> 1, -4);
    EXPECT(big >> OPAQUE(28L), 15);
    EXPECT(1L << OPAQUE((char)40), 1L << 40);
    EXPECT(minus < 1u, 0);
    EXPECT(minus < 1L, 1);
    EXPECT(big > minus + 0L, 1);
    EXPECT(-big, 7);
    EXPECT(minus /= 2u, 0x7FFFFFFC);
    enum { LOW = -1, HIGH } level = OPAQUE(-1);
    EXPECT(level < HIGH, 1);
}

static void reals(void)
{
    double nan = OPAQUE(0.0) / OPAQUE(0.0);
    EXPECT((nan < 1) + (nan >= 1) + (nan == nan) + !nan, 0);
    EXPECT((nan != nan) + (nan ? 1 : 0), 2);
    EXPECT(1 / -OPAQUE(0.0) < 0, 1);
    EXPECT((int)OPAQUE(-2.9), -2);
    EXPECT((unsigned)OPAQUE(4e9f), 4000000000);
    EXPECT((unsigned long)OPAQUE(1.8e19) / 1000, 18000000000000000);
    EXPECT((double)OPAQUE(ULONG_MAX) > 1e19, 1);
    EXPECT((float)OPAQUE(UINT_MAX), 1L << 32);
    EXPECT((float)OPAQUE(16777217.0), 16777216);
    float a = OPAQUE(3.0f), b = OPAQUE(5.0f), c = OPAQUE(100.0f);
    EXPECT(a * b - c, -85);
    EXPECT(c - a * b, 85);
    EXPECT(c -= a * b, 85);
    EXPECT(a * b + c * c, 7240);
    EXPECT(c++ + 0.5, 85);
    EXPECT((double)(1.5L * 4) + (1.0L < 2.0L), 7);
}

static void pointers(void)
{
    struct {
        char bytes[12];
    } items[5], *last = &items[OPAQUE(4)];
    EXPECT(items - last, -4);
    EXPECT((char *)(last - OPAQUE(1u)) - (char *)items, 36);
    EXPECT(&OPAQUE(2)[items] - (1 + items), 1);
    EXPECT((void *)last - (void *)items, 48);
    EXPECT((last-- > items) + (last == items + 3) + !last, 2);
    EXPECT((size_t)(int *)OPAQUE(-1), -1);
}

static void sequencing(void)
{
    int n = zero;
    EXPECT(n && n++, 0);
    EXPECT(!n || n++, 1);
    EXPECT((n++, n++, n), 2);
    EXPECT(n++ ?: 9, 2);
    EXPECT(n - 3 ?: 9, 9);
    n > 1 ? (void)n++ : (void)n--;
    EXPECT(n, 4);
    int values[3] = {0}, i = zero;
    values[i++] += 5;
    EXPECT(i * 10 + values[0], 15);
    EXPECT(sizeof n++ + n, 8);
    EXPECT(_Generic(n + 1L, long : 1, default : 2), 1);
}

static void run(void)
{
    narrow_types();
    signs();
    reals();
    pointers();
    sequencing();
}
