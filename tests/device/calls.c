// Calls: aggregates, recursion, pointers to functions, variable arguments, old-style definitions.
// RUN: %heddle -O0 -w %s -lm -o %t && %each-device --vulkan-limit recursion %t
// RUN: %heddle -O3 -w %s -lm -o %t && %each-device --vulkan-limit recursion %t
#include "Inputs/expect.h"

#include <stdarg.h>

typedef struct {
    long values[3];
    char tag;
} Triple;

static Triple rotate(Triple triple)
{
    long first = triple.values[0];
    triple.values[0] = triple.values[1];
    triple.values[1] = triple.values[2];
    triple.values[2] = first;
    return triple;
}

static int is_odd(unsigned n);

static int is_even(unsigned n)
{
    return n == 0 || is_odd(n - 1);
}

static int is_odd(unsigned n)
{
    return n != 0 && is_even(n - 1);
}

/* Each call has its own locals. */
static int depth_sum(int depth, const int *outer)
{
    int own = depth;
    return depth ? depth_sum(depth - 1, &own) + *outer : *outer;
}

static double sum_list(const char *kinds, va_list list)
{
    double sum = 0;
    for (; *kinds; kinds++)
        sum += *kinds == 'i'   ? va_arg(list, int)
               : *kinds == 'u' ? va_arg(list, unsigned)
               : *kinds == 'd' ? va_arg(list, double)
               : *kinds == 'p' ? *va_arg(list, char *)
                               : va_arg(list, Triple).tag;
    return sum;
}

static double sum_twice(const char *kinds, ...)
{
    va_list list, copy;
    va_start(list, kinds);
    va_copy(copy, list);
    double sum = sum_list(kinds, list) + sum_list(kinds, copy);
    va_end(copy);
    va_end(list);
    return sum;
}

static int old_style();

static int (*const parities[])(unsigned) = {is_even, is_odd};

inline int inline_only(int x)
{
    return x + 1;
}

extern int inline_only(int x);

static void run(void)
{
    Triple triple = {{1, 2, OPAQUE(3)}, 10};
    EXPECT(rotate(rotate(triple)).values[0], 3);
    EXPECT(triple.values[0], 1);
    triple = rotate(triple);
    EXPECT(triple.values[2], 1);

    EXPECT(is_even(OPAQUE(101)), 0);
    EXPECT(depth_sum(OPAQUE(4), &(int){100}), 110);
    EXPECT(parities[OPAQUE(1)](7) + (**parities[zero])(8), 2);
    EXPECT(parities[zero] == is_even, 1);
    double (*variadic)(const char *, ...) = zero ? 0 : &sum_twice;
    EXPECT(variadic("itdup", (char)-1, triple, 0.5f, 3000000000u, "a"), 6000000213);
    EXPECT(sum_twice(""), 0);
    EXPECT(old_style(OPAQUE(258), 1.5f), 3);
    EXPECT(inline_only(zero), 1);
}

static int old_style(narrow, real)
char narrow;
float real;
{
    return narrow * real;
}
