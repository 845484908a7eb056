/* The device's <math.h> functions, and OpenCL's, for float. */
#define REAL_BITS 32
#include "functions.h"

#include "complex.h"

#include "../opencl/functions.h"
