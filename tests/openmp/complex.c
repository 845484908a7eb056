// Complex arithmetic and <complex.h> agree with the host's.
// RUN: %heddle -O2 -Wall -Wextra -Werror %s -o %t && %each-device %t
#include "Inputs/expect.h"

#include <complex.h>
#include <float.h>
#include <math.h>

#pragma omp declare target
double complex table[] = {1 + 2 * I, -I / 4, CMPLX(-0.0, 3), (1 + I) * (1 - 2.0f * I)};
#pragma omp end declare target

typedef struct {
    char tag;
    float complex z;
} Cell;

enum { RESULTS = 16 };

static double complex halve(double complex z)
{
    return z / 2;
}

static void compute(double complex *out, double complex a, float complex b, double infinite)
{
    Cell cell = {1, b};
    double real = 3;
    int whole = 2;
    *out++ = a * b + table[0] - ~a;
    *out++ = a / b - -table[1] + table[3];
    *out++ = halve(2 - a) * 3 + 4 / b;
    *out++ = (a == b) + 2 * (a != b) + 4 * !a + 8 * (b && a) + 16 * (_Bool)(a - creal(a));
    __imag__ cell.z += 1;
    *out++ = cell.z++;
    *out++ = cell.z *= a;
    real += a;
    whole *= b;
    *out++ = CMPLX(real, whole);
    *out++ = (whole ? a : b) + (0 * a ?: b) + (int)a;
    *out++ = signbit(creal(table[2])) && signbit(cimag(conj(1 + 0 * I)));
    double complex huge = CMPLX(infinite, infinite);
    *out++ = isinf(cabs(huge * CMPLX(1, 0))) != 0;
    *out++ = cimag(CMPLX(infinite, 1) * 2);
    *out++ = a / huge;
    *out++ = isinf(cabs(a / (0 * b))) != 0;
    *out++ = CMPLX(1e300, 1e300) / CMPLX(1e300 * creal(a), 1e300);
    *out++ = isinf(creal(cproj(CMPLX(1, infinite)))) != 0;
    *out = cpow(0 * a, 2) + 1;
}

static void expect_close(double complex actual, double complex wanted, double error, int index)
{
    if (!(cabs(actual - wanted) <= error * cabs(wanted)) && ++failures <= 20)
        printf("%d: %a%+ai, not %a%+ai\n", index, creal(actual), cimag(actual), creal(wanted),
               cimag(wanted));
}

enum { FUNCTION_COUNT = 18 };

__attribute__((noinline)) static void call_all(double complex *out, double complex z)
{
    const double complex results[FUNCTION_COUNT] = {
        csqrt(z),  cexp(z),   clog(z),   csin(z),  ccos(z),  ctan(z),
        csinh(z),  ccosh(z),  ctanh(z),  casin(z), cacos(z), catan(z),
        casinh(z), cacosh(z), catanh(z), cabs(z),  carg(z),  cpow(z, 0.5 - 0.25 * I),
    };
    for (int i = 0; i < FUNCTION_COUNT; i++)
        out[i] = results[i];
}

static void functions(void)
{
    static const double parts[] = {-30, -2.5, -0.75, -0.0, 0, 1e-9, 0.6, 1.001};
    enum { PARTS = sizeof parts / sizeof *parts, COUNT = PARTS * PARTS };
    static double complex found[COUNT][FUNCTION_COUNT];
    static float complex singles[COUNT];
#pragma omp target teams distribute parallel for map(from : found, singles)
    for (int i = 0; i < COUNT; i++) {
        double complex z = CMPLX(parts[i / PARTS], parts[i % PARTS]);
        call_all(found[i], z);
        singles[i] = cexpf(csqrtf((float complex)z));
    }
    for (int i = 0; i < COUNT; i++) {
        double complex z = CMPLX(parts[i / PARTS], parts[i % PARTS]), wanted[FUNCTION_COUNT];
        call_all(wanted, z);
        for (int k = 0; k < FUNCTION_COUNT && z != 0; k++)
            expect_close(found[i][k], wanted[k], 16 * DBL_EPSILON, 100 * i + k);
        expect_close(singles[i], cexpf(csqrtf((float complex)z)), 16 * FLT_EPSILON, i);
    }
}

int main(void)
{
    double complex found[RESULTS], wanted[RESULTS], a = 1.5 - 2 * I;
    float complex b = 3 + 0.25f * I;
    double infinite = INFINITY;
#pragma omp target map(from : found)
    compute(found, a, b, infinite);
    compute(wanted, a, b, infinite);
    for (int i = 0; i < RESULTS; i++)
        expect_close(found[i], wanted[i], 4 * FLT_EPSILON, i);
    EXPECT(found[3], 26);
    functions();
    return finish();
}
