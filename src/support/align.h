#pragma once

#include <stdint.h>

/* The least multiple of `step` that is not below `value`. */
static inline uint64_t align_up(uint64_t value, uint64_t step)
{
    return (value + step - 1) / step * step;
}
