/* The vectoriser's state, shared by its parts.
 *
 * It builds new code beside the SIMD construct and then drops that. Control flow in the new code is
 * uniform; which lanes are active is a mask. Code runs only while some lane is active, unless it is
 * safe to speculate, so uniform loads and divisions need no further care. */
#pragma once

#include "opt/edit.h"
#include "opt/shape.h"
#include "target/cpu/vectorize/vectorize.h"

enum { VECTOR_ALIGN = 32 };

/* What an old value has become. */
typedef struct {
    HdValue base;     /* unless it is varying: its value in lane 0, active or not */
    HdValue guard;    /* if its shape is guarded: whether that holds */
    HdValue vector;   /* if it is varying; else a cache */
    HdValue variable; /* of a parameter or result */
} HdForms;

/* What an old construct has become. */
typedef struct {
    HdInst *copy;
    HdValue arrived; /* variable: the lanes that have reached its end */
} HdJoin;

/* What decides whether the current workshare's stores bypass the caches. */
typedef struct {
    HdValue iterations; /* of all teams */
    HdValue room;       /* the bytes that the caches would keep; NULL rules streaming out */
    bool has_leader;    /* some store sets the gang's alignment, or rows are too short to */
} HdStreaming;

typedef struct {
    HdFunc *fn;
    HdBuilder b;
    uint32_t lanes;
    HdValue mask;       /* NULL while all lanes are known to be active */
    HdInst *when_empty; /* what to break out of once no lane is left */

    HdShapes shapes, careful_shapes, assuming_shapes;
    /* While the full-width body of a workshare is built: where its early values go, and the
     * conjunction of their guards. */
    HdBuilder *early;
    HdValue assumptions;
    HdValue careful_width; /* variable: the lanes of the step that follows a failed assumption */
    bool is_rare;          /* the code being built, so an access gets only its most general form */
    HdStreaming stream;

    uint32_t old_value_count;
    HdForms *forms;
    HdJoin *joins;
    uint32_t *use_counts;
    bool stores_records; /* lane by lane */
} HdVectorizer;

static inline const HdShape *vec_shape(const HdVectorizer *v, const HdInst *value)
{
    return shape_of(&v->shapes, value);
}

static inline HdIrType vec_type(const HdVectorizer *v, HdIrType type)
{
    return ir_with_lanes(type, v->lanes);
}

/* values.c */
HdValue vec_base(const HdVectorizer *v, HdValue value);
HdValue vec_vector(HdVectorizer *v, HdValue value);
HdValue vec_splat(HdVectorizer *v, HdValue scalar);
HdValue vec_lane_steps(HdVectorizer *v, HdIrType type, int64_t stride);
HdValue vec_mask(HdVectorizer *v);
HdValue vec_masked(HdVectorizer *v, HdValue condition);
void vec_emit_value(HdVectorizer *v, HdInst *inst);

/* guards.c: the base of an instruction that has a guard of its own, and that guard. */
HdValue vec_guarded_base(HdVectorizer *v, HdBuilder *b, const HdInst *inst, HdValue *guard);
/* Whether a linear value's lanes stay within the range of signed numbers. */
HdValue vec_does_not_wrap(const HdVectorizer *v, HdBuilder *b, HdValue value);

/* memory.c */
bool vec_is_contiguous(const HdVectorizer *v, const HdInst *access);
/* Whether it has to be done for one lane after another. */
bool vec_needs_each_lane(const HdVectorizer *v, const HdInst *inst);
void vec_emit_effect(HdVectorizer *v, HdInst *inst);

/* stream.c: when a contiguous store is to bypass the caches, or NULL if never. */
HdValue vec_streaming_condition(HdVectorizer *v, const HdInst *store);

/* each_lane.c */
void vec_emit_for_each_lane(HdVectorizer *v, HdInst *inst);
/* Puts a run of instructions into one loop over the lanes, and returns the last; or does nothing
 * and returns NULL, if no run that pays starts here. */
HdInst *vec_emit_run_for_each_lane(HdVectorizer *v, HdInst *first);

/* private.c: gives each lane its own part of the construct's allocas. */
void vec_place_private_memory(HdFunc *fn, HdInst *simd, uint32_t lanes);
