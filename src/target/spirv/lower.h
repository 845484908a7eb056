/* The steps that bring a kernel down to what Vulkan has. Those that leave variables for
 * opt_build_ssa say so. */
#pragma once

#include "opt/edit.h"
#include "opt/specialize.h"
#include "target/gpu/gpu.h"
#include "target/spirv/spirv.h"

/* Vulkan has no addresses in shared or private memory, only arrays. A bank is an array of words
 * that holds some of a kernel's objects. */
typedef struct {
    bool is_shared;
    bool ends_in_dynamic_memory;
    HdIrType word; /* i32 or i64 */
    uint64_t size; /* in bytes */
} HdBank;

/* A kernel on its way. */
typedef struct {
    HdFunc *fn;
    const HdSpirvTarget *target;
    HdSpirvKernel described;
    const char *recipe;
    VEC(HdBank) banks;
    uint32_t push_constant_size;
} HdShader;

/* Ask only where the answer matters: a device that would give another cannot use embedded code. */
static inline bool spirv_has(const HdSpirvTarget *target, HdSpirvFeature feature)
{
    *target->consulted |= feature;
    return target->features & feature;
}

/* ---- calls.c: Vulkan has no stack ---- */

/* A function's address becomes a number, and a call through it a choice among direct calls. */
void spirv_resolve_function_pointers(HdModule *program);
/* Why a kernel's calls cannot all be inlined. */
HdObstacle spirv_find_endless_calls(const HdFunc *kernel);

/* ---- library.c ---- */

/* Calls the device library for what the target cannot do, or not precisely enough. */
void spirv_call_library(HdFunc *fn, const HdSpirvTarget *target);

/* ---- output.c ---- */

/* Builds the value of a PRINTF. */
HdValue spirv_build_printf(HdBuilder *b, const HdInst *inst);
/* There is no trap, so a thread that aborts returns. */
void spirv_return_at_aborts(HdFunc *kernel);

/* ---- lavapipe.c: for SPIRV_LAVAPIPE ---- */

/* If that is the target. Among other things, the kernel then aborts at its end if its loops have
 * been cut short. */
void spirv_suit_lavapipe(HdFunc *kernel, const HdSpirvTarget *target);
const char *spirv_object_to_nesting(const HdInst *inst);

/* ---- forms.c ---- */

/* Why Vulkan cannot do what the instruction of a portable kernel asks; or NULL. */
const char *spirv_object_to_form(HdArena *arena, const HdInst *inst);
/* Expands the other forms, and the ops that serve inline PTX. */
void spirv_expand_forms(HdFunc *kernel);

/* ---- warps.c ---- */

/* Makes the kernel fail if a mask's lanes part at a branch, and then expect to meet. */
void spirv_watch_for_parted_warps(HdFunc *fn);
/* Leaves subgroup ops, or else only SYNC_WARP, WARP_REDUCE, and WARP_SHUFFLE of an i32 from a lane
 * below 32. */
void spirv_lower_warps(HdShader *shader);
HdValue spirv_thread_number(HdBuilder *b);

/* ---- collectives.c: what all threads of a block must reach together ---- */

typedef struct {
    HdValue words, so_far;
} HdTally;

/* What they keep in shared memory, once it is needed. */
typedef struct {
    const HdShader *shader;
    HdValue exchange, partials;
    HdTally votes, tickets;
} HdCollectives;

bool spirv_is_collective(const HdShader *shader, const HdInst *inst);
/* All threads run what is built, but only those take part for which `is_active` holds. Returns the
 * value, if there is one. Both leave variables. */
HdValue spirv_build_collective(HdCollectives *c, HdBuilder *b, const HdInst *inst,
                               HdValue is_active);
/* Whether any thread of the block brings true. It is a barrier too. */
HdValue spirv_build_vote(HdCollectives *c, HdBuilder *b, HdValue vote);

/* ---- converge.c ---- */

/* Puts a BLOCK around the code, which its returns then leave. */
HdInst *spirv_join_returns(HdFunc *kernel);
/* Builds each collective op, where all threads of the block reach it. Leaves variables. */
void spirv_converge(HdShader *shader);

/* ---- data.c ---- */

/* Lays out the variables in global memory. `offsets` maps each symbol to a uint64_t. */
void spirv_lay_out_data(HdModule *module, HdSpirvProgram *program, HdMap *offsets);

/* ---- launch.c ---- */

/* Replaces parameters, the grid's indices and the addresses of variables with what a launch gives.
 */
void spirv_read_launch(HdShader *shader, const HdMap *offsets);

/* ---- banks.c ---- */

enum { NO_BANK = -1 };

typedef struct {
    int32_t bank;
    uint32_t offset;  /* within it */
    uint64_t address; /* as a pointer's bits */
} HdObjectPlace;

typedef struct HdPointers HdPointers;

/* Finds what each pointer can lead to, and fills the shader's banks. */
const HdPointers *spirv_place_objects(HdShader *shader);
/* NULL if the value is not the address of a shared or private object. */
const HdObjectPlace *spirv_place_of(const HdPointers *pointers, const HdInst *value);
/* The one bank that a pointer must lead into, or NO_BANK. */
int32_t spirv_bank_behind(const HdPointers *pointers, const HdInst *pointer);
/* The bank that it may lead into in that space, if it is generic; or NO_BANK. Its address has the
 * offset in its low half. */
int32_t spirv_bank_maybe_behind(const HdPointers *pointers, const HdInst *pointer, bool is_shared);

/* ---- accesses.c ---- */

/* Leaves only accesses that the target has: to global memory, or to whole words of banks. */
void spirv_lower_accesses(HdShader *shader, const HdPointers *pointers);

/* ---- program.c ---- */

/* `recipes` has the text of each kernel's, or NULL. */
void spirv_write_program(HdText *out, const HdSpirvProgram *program, const char *const *recipes);
