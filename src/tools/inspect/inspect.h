/* heddle-inspect: a file's device code is described as JSON, which is printed as it is or as text.
 * docs/usage.md gives the fields. */
#pragma once

#include "ir/ir.h"
#include "target/ptx/targets.h"

#include <jansson.h>

/* `modules` and `targets` are the sections heddle_ir and heddle_targets. Damage goes to `diags`. */
json_t *inspect_describe(HdArena *arena, HdDiags *diags, const char *path, const char *kind,
                         HdBytes modules, HdBytes targets);

json_t *inspect_string(HdArena *arena, const char *text);

typedef struct {
    VEC(const HdPtxTarget *) targets; /* if empty: those of the images, or else the default */
    uint32_t block[IR_AXES];          /* or zeros */
} HdOccupancyRequest;

/* Gives each kernel of the description its list `occupancy`. */
void inspect_add_occupancy(HdArena *arena, HdDiags *diags, json_t *description, HdBytes modules,
                           HdOccupancyRequest request);

void inspect_print(const json_t *description);
