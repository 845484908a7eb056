/* What the source said about a kernel. It is part of the function, the verifier checks it against
 * the parameters, and the binary form keeps it readable without decoding any code. */
#pragma once

#include "support/annotation.h"
#include "support/arch_range.h"

typedef enum {
    KERNEL_ARG_CONST = 1,
    KERNEL_ARG_VOLATILE = 2,
    KERNEL_ARG_RESTRICT = 4
} HdKernelArgQualifier;

/* Where a pointer leads. Only OpenCL says. */
typedef enum {
    ARG_SPACE_UNSAID,
    ARG_SPACE_GLOBAL,
    ARG_SPACE_CONSTANT,
    ARG_SPACE_LOCAL,
    ARG_SPACE_HIDDEN, /* no pointer: an argument that the source does not have */
    ARG_SPACE_COUNT
} HdArgSpace;

extern const char *const ir_arg_space_names[ARG_SPACE_COUNT];

typedef struct {
    const char *name;
    const char *type_name; /* as written, typedef names kept */
    uint32_t qualifiers;   /* HdKernelArgQualifier bits; of a pointer, const is its pointee's */
    uint64_t size;
    uint32_t align;
    bool is_by_value; /* an aggregate: the parameter points at its bytes, which are read-only */
    HdArgSpace space;
} HdKernelArg;

typedef enum {
    KERNEL_REGION, /* OpenMP's: it starts as one thread, and forks */
    KERNEL_GRID,   /* see ir.h */
} HdKernelKind;

/* What else is known of a kernel is a list of facts. One row for each kind feeds the text and
 * binary forms, the verifier and heddle-inspect. The binary form stores a row's position. */
/* clang-format off */
#define KERNEL_FACTS(X) \
    /* id; its word in the text form; the name of all such; its values */ \
    X(LAUNCH_BOUNDS, "bounds", "launch_bounds", \
      FIELD(SIGNED, "max_threads"), FIELD(SIGNED, "min_blocks")) \
    /* The variables that it reaches, through calls too. */ \
    X(SHARED, "shared", "shared_variables", \
      FIELD(STRING, "name"), FIELD(STRING, "type"), FIELD(SIGNED, "size"), FIELD(SIGNED, "align")) \
    X(DYNAMIC_SHARED, "shared.dynamic", "dynamic_shared_variables", \
      FIELD(STRING, "name"), FIELD(STRING, "type"), FIELD(SIGNED, "align")) \
    X(ANNOTATION, "annotation", "annotations", FIELD(STRING, "name"), FIELD(LIST, "values")) \
    X(ARG_ANNOTATION, "annotation.arg", "argument_annotations", \
      FIELD(SIGNED, "index"), FIELD(STRING, "argument"), FIELD(STRING, "name"), FIELD(LIST, "values")) \
    X(VARIABLE_ANNOTATION, "annotation.variable", "variable_annotations", \
      FIELD(STRING, "variable"), FIELD(STRING, "name"), FIELD(LIST, "values")) \
    /* OpenCL's attributes. */ \
    X(REQUIRED_SIZE, "size.required", "reqd_work_group_size", \
      FIELD(SIGNED, "x"), FIELD(SIGNED, "y"), FIELD(SIGNED, "z")) \
    X(SIZE_HINT, "size.hint", "work_group_size_hint", \
      FIELD(SIGNED, "x"), FIELD(SIGNED, "y"), FIELD(SIGNED, "z")) \
    X(VECTOR_HINT, "vector.hint", "vec_type_hint", FIELD(STRING, "type")) \
    /* For each thread, from __maxnreg__ or -maxrregcount. */ \
    X(MAX_REGISTERS, "registers.max", "register_limits", FIELD(SIGNED, "max_registers"))

#define KERNEL_FACT_ENUM(id, ...) FACT_##id,
typedef enum { KERNEL_FACTS(KERNEL_FACT_ENUM) FACT_COUNT } HdFactKind;
/* clang-format on */

typedef struct {
    HdAnnotationKind kind;
    const char *name;
} HdFactField;

typedef struct {
    const char *text, *list_name;
    HdFactField fields[5]; /* ended by one without a name */
} HdFactInfo;

extern const HdFactInfo ir_fact_info[FACT_COUNT];

typedef struct {
    HdFactKind kind;
    HdArchRange archs;        /* where it holds */
    HdAnnotationValue values; /* a list, of one value for each field */
} HdKernelFact;

/* The name as the source spells it is the symbol's `source_name`. */
typedef struct {
    HdKernelKind kind;
    /* Of a grid kernel: the name that nvcc would give it. Unlike the symbol's, it may recur in a
     * program, if the kernel has internal linkage. */
    const char *mangled_name;
    VEC(HdKernelArg) args; /* one per parameter */
    VEC(HdKernelFact) facts;
} HdKernelInfo;

bool ir_fact_is_valid(const HdKernelFact *fact);
/* The first of that kind, or NULL. */
const HdKernelFact *ir_find_fact(const HdKernelInfo *kernel, HdFactKind kind);
static inline uint64_t ir_fact_number(const HdKernelFact *fact, uint32_t field)
{
    return fact->values.items.items[field].integer;
}
/* Sets a size for each of the three axes. False if any will do, or none could be launched. */
bool ir_required_block_size(const HdKernelInfo *kernel, int64_t *sizes);
/* Of the static ones, without padding. */
uint64_t ir_shared_variables_size(const HdKernelInfo *kernel);
/* Whether one launch suits both. */
bool ir_kernels_take_same_args(const HdKernelInfo *a, const HdKernelInfo *b);
/* Adds the facts of `from` as far as they hold for `archs`. One that `into` has for the
 * architectures just below is extended instead. */
void ir_append_facts(HdArena *arena, HdKernelInfo *into, const HdKernelInfo *from,
                     HdArchRange archs);
