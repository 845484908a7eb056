/* What the SPIR-V back end and the Vulkan device agree on.
 *
 * There are no descriptors. A pointer into global memory is a buffer's device address, and all that
 * a kernel is told comes in push constants. */
#pragma once

#include "target/gpu/launch.h"

/* Beyond Vulkan 1.2 with bufferDeviceAddress, vulkanMemoryModel and shaderInt64. The device must be
 * made with those three enabled, and each of these that it claims, extensions included. */
typedef enum {
    SPIRV_FLOAT64 = 1 << 0,              /* shaderFloat64 */
    SPIRV_BUFFER_8BIT = 1 << 1,          /* storageBuffer8BitAccess */
    SPIRV_BUFFER_16BIT = 1 << 2,         /* storageBuffer16BitAccess */
    SPIRV_BUFFER_INT64_ATOMICS = 1 << 3, /* shaderBufferInt64Atomics */
    SPIRV_SHARED_INT64_ATOMICS = 1 << 4, /* shaderSharedInt64Atomics */
    SPIRV_FLOAT32_ATOMIC_ADD = 1 << 5,   /* shaderBufferFloat32AtomicAdd */
    SPIRV_FLOAT64_ATOMIC_ADD = 1 << 6,   /* shaderBufferFloat64AtomicAdd */
    /* VK_SUBGROUP_FEATURE_ARITHMETIC_BIT in compute shaders, shaderSubgroupExtendedTypes, and
     * subgroups of at least 4 lanes */
    SPIRV_SUBGROUP_ARITHMETIC = 1 << 7,
    /* Ballots and shuffles, in subgroups that are full and have 32 lanes, or a multiple, whenever a
     * kernel has `uses_subgroups_as_warps`. */
    SPIRV_WARPS = 1 << 8,
    SPIRV_CLOCK = 1 << 9, /* shaderSubgroupClock */
    /* Float controls, for each width: shaderDenormPreserve, shaderSignedZeroInfNanPreserve and
     * shaderRoundingModeRTE. One width may be claimed alone only if the device's independence is
     * ALL. */
    SPIRV_DENORMALS_32 = 1 << 10,
    SPIRV_DENORMALS_64 = 1 << 11,
    SPIRV_SPECIAL_VALUES_32 = 1 << 12,
    SPIRV_SPECIAL_VALUES_64 = 1 << 13,
    SPIRV_ROUNDS_TO_EVEN_32 = 1 << 14,
    SPIRV_ROUNDS_TO_EVEN_64 = 1 << 15,
    /* Known of a driver, since Vulkan cannot say: division and square roots are correctly rounded;
     * it has the faults that lavapipe.c lists. */
    SPIRV_EXACT_DIVISION = 1 << 16,
    SPIRV_LAVAPIPE = 1 << 17,
    SPIRV_FUSED_FMA = 1 << 18, /* likewise: GLSL's Fma rounds once, for floats and for doubles */
} HdSpirvFeature;

typedef struct {
    uint32_t features;
    uint32_t shared_size;        /* maxComputeSharedMemorySize */
    uint32_t push_constant_size; /* maxPushConstantsSize */
    uint32_t *consulted;         /* the back end's own: collects the features that it asks about */
} HdSpirvTarget;

/* What is assumed where no device is at hand. */
extern const HdSpirvTarget spirv_usual_target;

/* The abort message of a kernel whose loops have been cut short. It is short, since lavapipe runs
 * the code that would store it in any case. */
#define SPIRV_LOOPS_WERE_CUT "\1\2\3"

/* The upper halves of pointers into shared and private memory. No buffer may lie there. */
enum { SPIRV_SHARED_TAG = 0x48440001, SPIRV_PRIVATE_TAG = 0x48440002 };

/* The ids of specialisation constants, each a uint32_t. A block's size is always given as the
 * launch has it. With `uses_subgroups_as_warps` the workgroup then has one dimension, and that many
 * invocations rounded up to a multiple of SPEC_SUBGROUP_SIZE. */
enum {
    SPEC_BLOCK_X,
    SPEC_BLOCK_Y,
    SPEC_BLOCK_Z,
    SPEC_DYNAMIC_SHARED, /* at least the bytes that the launch asks for */
    SPEC_SUBGROUP_SIZE,  /* the one that the pipeline will have */
    SPEC_COUNT
};

/* The push constants start with this. The block of arguments follows; or, if the kernel
 * `has_arguments_in_memory`, the device address of a copy of it, aligned to 16. */
typedef struct {
    uint64_t data;           /* the device address of the program's data */
    uint32_t first_block[3]; /* is added to WorkgroupId, where a launch is split */
    uint32_t grid[3];        /* of the whole launch */
} HdSpirvLaunchHeader;

typedef struct {
    uint32_t offset, size; /* in the block of arguments */
} HdSpirvArgument;

typedef struct {
    const char *symbol;
    /* If set, it must not be launched: "FILE:LINE: kernel 'k' cannot run on vulkan: ...". */
    const char *refusal;
    HdBytes code; /* a module of its own, aligned to 4, whose entry point is "main" */
    uint32_t needs;
    const HdGpuRecipe *recipe; /* NULL for a grid kernel, whose caller chooses the grid */
    uint32_t argument_count;   /* the source's */
    /* Those, and then the recipe's extra ones. A narrow one is the start of OpenMP's slot. */
    VEC(HdSpirvArgument) arguments;
    uint32_t arguments_size;
    bool has_arguments_in_memory, uses_subgroups_as_warps;
    uint32_t max_threads; /* its launch bounds, or 0 */
    /* Bytes for each block, to which the dynamic ones add; for each thread. */
    uint32_t shared_size, private_size;
} HdSpirvKernel;

typedef struct {
    const char *symbol;
    uint64_t offset; /* in the data */
    bool is_managed;
} HdSpirvVariable;

/* The runtime fills two of the variables if they exist: HD_GPU_STATE and HD_GPU_HEAP. */
typedef struct {
    VEC(HdSpirvKernel) kernels;
    VEC(HdSpirvVariable) variables;
    /* All variables are in one buffer, aligned to SPIRV_DATA_ALIGN. Zeros follow `data`. */
    HdBytes data;
    uint64_t data_size;
    VEC(uint64_t) relocations; /* offsets of 8 bytes, to which the buffer's address is added */
    /* The features that had a say in the code, and those of them that its target had. */
    uint32_t consulted, features;
    uint32_t shared_size, push_constant_size; /* its target's */
    bool wants_more_shared;                   /* something went to global memory instead */
} HdSpirvProgram;

enum { SPIRV_DATA_ALIGN = 4096 };

typedef enum {
    SPIRV_PROGRAM, /* for spirv_read_program */
    SPIRV_MODULE,  /* one module with all the kernels, under their own names */
} HdSpirvOutput;

/* The result needs only the arena. False if the bytes are damaged, or of another version. */
bool spirv_read_program(HdArena *arena, HdBytes bytes, HdSpirvProgram *program);
/* Whether it runs on that target, and compiling for that target would do no better. */
bool spirv_program_suits(const HdSpirvProgram *program, const HdSpirvTarget *target);
