/* Times one workload: PROGRAM NAME [small|medium]. It prints results, the work of one call in
 * bytes, operations or pairs, and the median time of a call. Start-up and copying arrays do not
 * count. */
#include "workloads.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WARM_UP_CALLS = 5, TIMED_CALLS = 21 };

static bool small, medium; /* the second suits a software renderer */

/* ---- Timing ---- */

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int compare_times(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The condition of a loop whose body is one call. */
static bool another_call(void)
{
    static double starts[WARM_UP_CALLS + TIMED_CALLS + 1];
    static int calls;
    int warm_up = small ? 1 : WARM_UP_CALLS, timed = small ? 1 : TIMED_CALLS;
    starts[calls] = now();
    if (calls++ < warm_up + timed)
        return true;
    double times[TIMED_CALLS];
    for (int i = 0; i < timed; i++)
        times[i] = starts[warm_up + i + 1] - starts[warm_up + i];
    qsort(times, (size_t)timed, sizeof *times, compare_times);
    printf("seconds %.9f\n", times[timed / 2]);
    return false;
}

/* ---- Arrays ---- */

typedef struct {
    void *host, *device;
    size_t count, width; /* of floats or doubles */
} Array;

static void *allocate(size_t size)
{
    void *host = malloc(size);
    if (!host) {
        fputs("out of memory\n", stderr);
        exit(1);
    }
    return host;
}

/* Uniform in [0, 1). */
static double random_fraction(void)
{
    static uint32_t seed = 4739;
    seed = seed * 1664525u + 1013904223u;
    return (seed >> 8) / 16777216.0;
}

static Array random_array(size_t count, size_t width, double scale)
{
    void *host = allocate(count * width);
    for (size_t i = 0; i < count; i++) {
        double value = scale * random_fraction();
        if (width == sizeof(float))
            ((float *)host)[i] = (float)value;
        else
            ((double *)host)[i] = value;
    }
    return (Array){host, array_enter(host, count * width), count, width};
}

static void print_checksum(Array array)
{
    array_leave(array.device, array.host, array.count * array.width);
    double sum = 0;
    for (size_t i = 0; i < array.count; i++) {
        double value =
            array.width == sizeof(float) ? ((float *)array.host)[i] : ((double *)array.host)[i];
        sum += (double)(1 + i % 1021) * (value < 0 ? -value : value);
    }
    printf("result %.17g\n", sum);
}

/* ---- The workloads, which return the work of one call ---- */

/* It moves as many bytes as triad, so that a call's fixed costs weigh the same in both. */
static double run_dot(void)
{
    int n = small ? 10007 : medium ? 3 << 20 : 3 << 25;
    Array x = random_array(n, sizeof(double), 1), y = random_array(n, sizeof(double), 1);
    double sum = 0;
    while (another_call())
        sum += dot(x.device, y.device, n);
    printf("result %.17g\n", sum);
    return 2.0 * sizeof(double) * n;
}

static double run_gemm(void)
{
    int scale = medium ? 1 : 16;
    int m = small ? 37 : 128 * scale, n = small ? 43 : 150 * scale,
        k = small    ? 29
            : medium ? 500
                     : 2000;
    Array a = random_array(m * k, sizeof(float), 1), b = random_array(k * n, sizeof(float), 1),
          c = random_array(m * n, sizeof(float), 1);
    while (another_call())
        gemm(m, n, k, 0.25f, a.device, b.device, 0.5f, c.device);
    print_checksum(c);
    return 2.0 * m * n * k;
}

/* The steps are short, so that rounding errors do not grow into different orbits. */
static double run_nbody(void)
{
    int n = small ? 131 : medium ? 1 << 11 : 1 << 17;
    Array body = random_array(4 * n, sizeof(float), 1), vel = random_array(3 * n, sizeof(float), 0);
    while (another_call())
        nbody_step(body.device, vel.device, n, 1e-5f);
    print_checksum(body);
    print_checksum(vel);
    return (double)n * n;
}

#ifndef FOR_GLSL
static double run_triad(void)
{
    int n = small ? 10007 : 1 << 26;
    Array a = random_array(n, sizeof(double), 1), b = random_array(n, sizeof(double), 1),
          c = random_array(n, sizeof(double), 1);
    while (another_call())
        triad(a.device, b.device, c.device, 0.03, n);
    print_checksum(a);
    return 3.0 * sizeof(double) * n;
}

static double run_jacobi2d(void)
{
    int rows = small ? 35 : 6000, cols = small ? 45 : 7200;
    Array u = random_array(rows * cols, sizeof(double), 1);
    Array next = random_array(rows * cols, sizeof(double), 0);
    double change = 0;
    while (another_call())
        change += jacobi_sweep(u.device, next.device, rows, cols);
    print_checksum(u);
    printf("result %.17g\n", change);
    return 4.0 * sizeof(double) * rows * cols;
}
#endif

#ifdef WITH_TENSOR_CORES
/* Halves from 1 to 1.875 in steps of 1/8, with either sign, so that sums of products are exact. */
static Array random_halves(size_t count)
{
    unsigned short *host = allocate(count * sizeof *host);
    for (size_t i = 0; i < count; i++) {
        unsigned choice = (unsigned)(16 * random_fraction());
        host[i] = 0x3c00 | (choice & 7) << 7 | choice >> 3 << 15;
    }
    return (Array){host, array_enter(host, count * sizeof *host), count, sizeof *host};
}

static float half_at(Array array, size_t index)
{
    unsigned bits = ((unsigned short *)array.host)[index];
    return (bits >> 15 ? -1.0f : 1.0f) * (1 + (bits >> 7 & 7) / 8.0f);
}

static double run_tensor_gemm(void)
{
    size_t m = small ? 128 : 8192, n = small ? 256 : 8192, k = small ? 160 : 4096;
    Array a = random_halves(m * k), b = random_halves(k * n);
    Array c = random_array(m * n, sizeof(float), 1);
    while (another_call())
        tensor_gemm(m, n, k, a.device, b.device, c.device);
    print_checksum(c);
    for (size_t i = 0; i < m * n; i += small ? 1 : 65521) {
        float sum = 0;
        for (size_t depth = 0; depth < k; depth++)
            sum += half_at(a, i / n * k + depth) * half_at(b, depth * n + i % n);
        if (sum != ((float *)c.host)[i]) {
            fprintf(stderr, "element %zu is %g, not %g\n", i, ((float *)c.host)[i], sum);
            exit(1);
        }
    }
    return 2.0 * m * n * k;
}
#endif

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        double (*run)(void);
    } workloads[] = {
        {"dot", run_dot},
        {"gemm", run_gemm},
        {"nbody", run_nbody},
#ifndef FOR_GLSL
        {"triad", run_triad},
        {"jacobi2d", run_jacobi2d},
#endif
#ifdef WITH_TENSOR_CORES
        {"tensor_gemm", run_tensor_gemm},
#endif
    };
    small = argc > 2 && !strcmp(argv[2], "small");
    medium = argc > 2 && !strcmp(argv[2], "medium");
    for (size_t i = 0; argc > 1 && i < sizeof workloads / sizeof *workloads; i++) {
        if (!strcmp(argv[1], workloads[i].name)) {
            printf("work %.17g\n", workloads[i].run());
            return 0;
        }
    }
    fputs("usage: PROGRAM triad|dot|gemm|jacobi2d|nbody|tensor_gemm [small|medium]\n", stderr);
    return 2;
}
