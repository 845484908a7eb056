/* OpenMP on a GPU, for any back end: a team is a block, and all its threads run the whole kernel.
 *
 * After gpu_plan there are no forks, workshares or reductions, only the ops of a launch. After
 * gpu_legalize there are also no copies, and only the atomics that the hardware has. */
#pragma once

#include "ir/builder.h"
#include "opt/passes.h"
#include "opt/specialize.h"
#include "target/gpu/launch.h"

enum { GPU_WARP = 32, GPU_MAX_THREADS = 1024 };

typedef struct {
    HdOptOptions opt;
    uint32_t sm;                  /* 80 for sm_80; 0 for a GPU that is not NVIDIA's */
    uint32_t shared_size;         /* that a block may have */
    bool has_independent_threads; /* a lane can wait for another of its warp */
    bool has_double_atomic_add, has_warp_reduce;
    /* Vulkan's: lanes come in subgroups of any size, and the back end itself brings idle threads to
     * barriers. */
    bool has_subgroups;
    HdPass *suit_addresses;  /* NULL, or the back end's own way of computing them */
    bool *wants_more_shared; /* unless NULL, is set if `shared_size` may have been in the way */
} HdGpuOptions;

/* Unoptimised, every variable of a team would be in shared memory, and every loop in one block. */
static inline HdOptOptions gpu_opt_options(HdOptOptions asked)
{
    asked.level = asked.level > 2 ? asked.level : 2;
    asked.is_whole_program = true;
    return asked;
}

/* How many blocks are worth launching where no clause says. */
typedef enum {
    GRID_ONE,
    GRID_PROCESSORS, /* one on each */
    GRID_RESIDENT,   /* as many as run at once, since each has something to set up or combine */
    GRID_FULL,       /* as many as the loop can use */
} HdGridFill;

/* The strings are formulas (see formula.h), or NULL where the host cannot know. */
struct HdGpuLaunch {
    HdFunc *kernel;
    uint32_t argument_count; /* the source's */
    HdGridFill fill;
    bool shares_by_thread; /* an iteration is one thread's work, not a whole block's */
    bool is_block_free;    /* no clause gives its size, and no thread asks for it */
    const char *blocks;    /* 0 leaves the choice to `fill` */
    const char *threads, *iterations;
    /* For each, the kernel has two more parameters: see gpu_reciprocal. */
    VEC(const char *) divisors;
};

typedef VEC(HdGpuLaunch) HdGpuLaunches;

/* The undefined functions that the plan calls for memory of variable or great size. */
#define GPU_ALLOCATE "heddle.malloc"
#define GPU_RELEASE "heddle.free"

/* Grid kernels are in that form already, and get no launch. */
HdGpuLaunches gpu_plan(HdModule *program, const HdGpuOptions *options);
void gpu_legalize(HdFunc *fn, const HdGpuOptions *options);
/* See docs/gpu-optimiser.md. The simplifier would undo some of it. Returns the highest
 * pressure that it leaves. */
uint32_t gpu_tune(HdFunc *fn, const HdGpuOptions *options, HdLaunchBounds bounds);

/* What ptxas is likely to give a thread. It leaves data in the function's scratch arena. */
uint32_t gpu_estimate_registers(const HdFunc *fn);

/* A step in occupancy that the kernel fits under, but that ptxas might pass if left alone; or 0. It
 * takes a limit as an invitation, so one with room to spare would do harm. */
uint32_t gpu_choose_register_limit(const HdFunc *kernel, uint32_t pressure, uint32_t sm,
                                   HdLaunchBounds bounds);

/* A SHARED, at the start of the function. */
HdValue gpu_shared_object(HdFunc *fn, uint64_t size, uint32_t align);

/* The steps of gpu_legalize, for a back end that takes them itself. */
HdPass gpu_expand_copies, gpu_widen_accesses;
/* For grid kernels. */
HdPass gpu_copy_escaping_arguments, gpu_mark_restricted_loads;

/* ---- library.c ---- */

/* Calls a function of the device library, which is declared if it is new. */
HdValue gpu_call_library(HdBuilder *b, const char *name, HdIrType result, const HdValueList *args);
/* The address of a message for an ABORT, with the source line before it. */
HdValue gpu_message(HdBuilder *b, const char *message);
/* The address of a member of the module's HdGpuState. */
HdValue gpu_state_member(HdBuilder *b, size_t offset);

/* ---- atomics.c ---- */

static inline bool gpu_is_atomic_access(const HdInst *inst)
{
    return inst->op >= IR_ATOMIC_LOAD && inst->op <= IR_ATOMIC_CAS;
}

/* Where an access lies in a larger word, or in one of its own size. */
typedef struct {
    HdValue address;
    HdIrType type; /* of the word: i32 or i64 */
    HdValue shift; /* an i32, in bits */
} HdWordPart;

/* The aligned 4 bytes around an address. */
HdWordPart gpu_word_around(HdBuilder *b, HdValue address);
/* What `access` would load from the word; and the word once it has stored `value`. */
HdValue gpu_take_part(HdBuilder *b, const HdInst *access, HdWordPart part, HdValue word);
HdValue gpu_put_part(HdBuilder *b, const HdInst *access, HdWordPart part, HdValue word,
                     HdValue value);
/* What an atomic leaves in memory, given what it finds. */
HdValue gpu_atomic_result(HdBuilder *b, const HdInst *atomic, HdValue old);
/* Does the atomic by compare-and-swap on the word, and returns the old value. */
HdValue gpu_update_part(HdBuilder *b, const HdInst *atomic, HdWordPart part);

/* For any n below 2^63, n / divisor is the high half of 2n * multiplier, shifted right. */
typedef struct {
    uint64_t multiplier, shift;
} HdReciprocal;

HdReciprocal gpu_reciprocal(uint64_t divisor);

/* ---- spaces.c ---- */

typedef enum {
    SPACE_UNKNOWN,
    SPACE_GLOBAL,
    SPACE_SHARED,
    SPACE_PRIVATE,
    SPACE_CONSTANT_BANK,
    SPACE_ARGUMENT, /* of a kernel, passed by value: it has no generic address */
    SPACE_GENERIC
} HdSpace;

typedef struct {
    uint8_t *by_id;
    /* Where a generic pointer leads: SPACE_GLOBAL, unless it could have come from another space. */
    HdSpace behind_generic;
} HdSpaces;

/* The pointer that an operand becomes, unchanged but for an offset, or NULL. */
const HdInst *gpu_pointer_destination(const HdInst *inst, uint32_t index);

/* Whether any operand can have such a destination. */
static inline bool gpu_may_pass_pointers(const HdInst *inst)
{
    return inst->type == IR_PTR || inst->op == IR_BREAK || inst->op == IR_LOOP ||
           inst->op == IR_NEXT;
}
HdSpace gpu_space_of_variable(const HdGlobal *global);
HdSpaces gpu_infer_spaces(HdArena *arena, const HdFunc *fn);
/* That of the pointer's value, which is never SPACE_UNKNOWN; and that of what it points to. */
HdSpace gpu_space_of(const HdSpaces *spaces, const HdInst *pointer);
HdSpace gpu_space_behind(const HdSpaces *spaces, const HdInst *pointer);
