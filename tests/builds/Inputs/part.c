/* NAME(n) returns n + ADDED if it was computed on a device. */
#include <omp.h>

#ifndef ADDED
#define ADDED 1
#endif

int NAME(int n)
{
#pragma omp target map(tofrom : n)
    n += omp_is_initial_device() ? -100 : ADDED;
    return n;
}
