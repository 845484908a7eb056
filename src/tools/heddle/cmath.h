/* Every CUDA file gets <cmath>, as with nvcc. In libstdc++, its special functions and the headers
 * that they include take half of a small file's compilation. All of that is in namespace std, so a
 * file that never names std can do without. */
#pragma once

#include "support/text.h"

/* The guard of that part. */
#define CMATH_LEAN_FLAG "-D_GLIBCXX_BITS_SPECFUN_H"

/* A guess, from source text. */
bool cmath_names_std(HdBytes source);
/* The answer, from the text that was preprocessed with the flag. */
bool cmath_lean_will_do(HdBytes preprocessed);
