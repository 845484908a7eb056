/* The loops of five of the workloads in ../kernels, for one harness to time as OpenMP, as CUDA
 * and as GLSL. Their arrays stay on the GPU, and each call has finished when it returns. */
#pragma once

#include <stddef.h>

typedef struct {
    float x, y, z, mass;
} Body;

typedef struct {
    float x, y, z;
} Velocity;

#ifdef __cplusplus
extern "C" {
#endif

/* Copies an array to the GPU, and returns the pointer by which the functions below know it. */
void *array_enter(void *host, size_t size);
/* Copies it back. */
void array_leave(void *array, void *host, size_t size);

void triad(double *a, const double *b, const double *c, double scalar, int n);
double dot(const double *x, const double *y, int n);
void gemm(int m, int n, int k, float alpha, const float *a, const float *b, float beta, float *c);
/* Returns the largest change. */
double jacobi_sweep(double *u, double *next, int rows, int cols);
void nbody_step(Body *body, Velocity *vel, int n, float dt);
/* Has no OpenMP version. A and B hold the bits of halves; m and n are multiples of 128, k of 32. */
void tensor_gemm(int m, int n, int k, const unsigned short *a, const unsigned short *b, float *c);

#ifdef __cplusplus
}
#endif
