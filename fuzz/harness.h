/* What libFuzzer, or replay.c in its place, calls for each input. A finding is a crash. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// NOLINTNEXTLINE(readability-identifier-naming)
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline _Noreturn void fuzz_fail(const char *what, const char *detail)
{
    fprintf(stderr, "finding: %s\n%s\n", what, detail);
    abort();
}
