/* A planned and vectorised program, for either code generator. */
#pragma once

#include "target/cpu/grid/grid.h"

typedef struct {
    const HdFunc *fn;
    bool reads_extents;
} HdKernelEntry;

typedef VEC(HdKernelEntry) HdKernelList;

typedef struct {
    HdModule *module;
    HdKernelList kernels;
    HdGridList grids;
} HdCpuProgram;
