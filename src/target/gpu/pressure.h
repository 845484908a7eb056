/* How many registers a thread needs, and how many it may use without losing occupancy. */
#pragma once

#include "opt/liveness.h"
#include "target/gpu/gpu.h"

typedef struct {
    HdLiveness liveness;
    bool *is_free;      /* by id */
    uint8_t *widths;    /* by id: the registers that a value takes */
    uint16_t *by_place; /* by position: how many are live */
    uint32_t peak;
} HdPressure;

/* In the function's scratch arena. */
HdPressure gpu_measure_pressure(const HdFunc *fn);
/* The most within a span. */
uint32_t gpu_pressure_in(const HdPressure *pressure, HdSpan span);
void gpu_add_pressure(HdPressure *pressure, HdSpan span, uint32_t registers);

/* The most pressure that the passes may leave. It is below the present one if that is only just
 * above a step in occupancy. */
uint32_t gpu_choose_budget(uint32_t peak, const HdGpuOptions *options, HdLaunchBounds bounds);
