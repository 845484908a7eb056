/* Follows a kernel's pointers through its code and through all that it calls. */
#pragma once

#include "target/summary/objects.h"

typedef struct {
    HdObject **arguments; /* per parameter; NULL unless it is a pointer */
    VEC(HdObject *) globals;
    const HdObject *unknown;
    bool reveals_loaded;
} HdTracedKernel;

HdTracedKernel trace_kernel(HdArena *arena, const HdFunc *kernel);

/* What a PRINTF does with its format and through its arguments. */
void trace_printf(HdObjects *o, HdPlaces format, HdPlaces slots);
