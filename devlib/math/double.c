/* The device's <math.h> functions, and OpenCL's, for double. */
#define REAL_BITS 64
#include "functions.h"

#include "complex.h"

#include "../opencl/functions.h"
