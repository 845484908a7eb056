/* The device's <math.h>, written once for a type Real. float.c and double.c each compile it.
 *
 * These functions are inlined into kernels and vectorised across work-items, so their common paths
 * are straight-line code without tables. docs/math.md gives the methods and the errors. */
#pragma once

#include "directed.h"
#include "erf.h"
#include "erf_inverse.h"
#include "exact.h"
#include "exp.h"
#include "fma.h"
#include "gamma.h"
#include "hyperbolic.h"
#include "inverse_trig.h"
#include "log.h"
#include "parts.h"
#include "power.h"
#include "remainder.h"
#include "rounding.h"
#include "trig.h"
