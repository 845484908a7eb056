/* What the parts of the SPIR-V printer share. */
#pragma once

#include "target/spirv/print/print.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

typedef VEC(uint32_t) HdWords;

/* In the order that the specification gives them. */
typedef enum {
    SECTION_CAPABILITIES,
    SECTION_EXTENSIONS,
    SECTION_PREAMBLE,
    SECTION_ENTRY_POINTS,
    SECTION_MODES,
    SECTION_DECORATIONS,
    SECTION_DECLARATIONS,
    SECTION_FUNCTIONS,
    /* Of the function that is being printed. */
    SECTION_VARIABLES,
    SECTION_CODE,
    SECTION_COUNT
} HdSection;

typedef struct {
    HdArena *arena;
    HdWords sections[SECTION_COUNT];
    uint32_t id_count;
    HdMap declared; /* ids, by what declares them */
    uint32_t glsl, spec_constants[SPEC_COUNT];

    /* The rest is for the function that is being printed. */
    const HdShader *shader;
    uint32_t *ids;       /* by value */
    uint32_t *variables; /* by value, for those that are carried from one place to another */
    uint32_t *banks, push_constants;
    HdWords interface;
    uint32_t float_types; /* TYS_ bits */
} HdPrinter;

typedef struct {
    const uint32_t *items;
    uint32_t count;
} HdOperands;

#define WORDS(...) \
    ((HdOperands){(const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / 4})
#define NO_WORDS ((HdOperands){NULL, 0})

/* ---- words.c ---- */

uint32_t spirv_new_id(HdPrinter *p);
void spirv_put(HdPrinter *p, HdSection section, SpvOp op, HdOperands operands);
/* A string stands between the two lists. */
void spirv_put_named(HdPrinter *p, HdSection section, SpvOp op, HdOperands before, const char *name,
                     HdOperands after);
/* These give the instruction a new id, and return that. A type has a `type` of 0. */
uint32_t spirv_define(HdPrinter *p, HdSection section, SpvOp op, uint32_t type,
                      HdOperands operands);
uint32_t spirv_compute(HdPrinter *p, SpvOp op, uint32_t type, HdOperands operands);
/* Once for the module. */
uint32_t spirv_declare(HdPrinter *p, SpvOp op, uint32_t type, HdOperands operands);
/* `extension` is NULL if Vulkan 1.2 has it. */
void spirv_require(HdPrinter *p, SpvCapability capability, const char *extension);

uint32_t spirv_type(HdPrinter *p, HdIrType type);
uint32_t spirv_pointer_type(HdPrinter *p, SpvStorageClass storage, uint32_t type);
uint32_t spirv_constant(HdPrinter *p, HdIrType type, int64_t bits);
uint32_t spirv_number(HdPrinter *p, uint32_t number);
uint32_t spirv_operand(HdPrinter *p, const HdInst *inst, uint32_t index);
/* Of the function. */
uint32_t spirv_new_variable(HdPrinter *p, uint32_t type);

/* ---- module.c ---- */

/* Loads one, which has 3 lanes or none. */
uint32_t spirv_built_in(HdPrinter *p, SpvBuiltIn built_in, uint32_t lanes);

/* ---- The instructions. Those with a value return its id. ---- */

void spirv_print_body(HdPrinter *p);
uint32_t spirv_print_arithmetic(HdPrinter *p, const HdInst *inst);
uint32_t spirv_print_access(HdPrinter *p, const HdInst *inst);
void spirv_print_fence(HdPrinter *p, SpvScope scope);
/* What concerns the launch, or several threads. */
uint32_t spirv_print_thread_op(HdPrinter *p, const HdInst *inst);

/* For memory of all kinds; and in both directions. */
enum {
    SEMANTICS_ALL_MEMORY =
        SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsWorkgroupMemoryMask,
    SEMANTICS_ACQUIRE_RELEASE = SpvMemorySemanticsAcquireReleaseMask |
                                SpvMemorySemanticsMakeAvailableMask |
                                SpvMemorySemanticsMakeVisibleMask,
};

/* All of a device's kernels run in one family of queues. */
static inline SpvScope spirv_scope_of(const HdInst *inst)
{
    return inst->flags & IR_TEAM_SCOPE ? SpvScopeWorkgroup : SpvScopeQueueFamily;
}
