/* A module of PTX, decoded for execution. */
#pragma once

#include "gpu/memory.h"
#include "gpu/status.h"
#include "ptx/suffixes.h"
#include "support/diag.h"
#include "support/vec.h"

typedef uint32_t LaneMask;

/* One register of a whole warp. Bits above a value's width mean nothing, so readers cut them off.
 * A predicate is a LaneMask in the first element. */
typedef struct {
    uint64_t lane[WARP_SIZE];
} Row;

/* Twice the index of a row: among the module's constants if odd, else in the current frame. */
typedef uint32_t Slot;

enum {
    SLOT_NONE = 0,       /* an absent operand, and where unwanted results go */
    SLOT_FRAME_BASE = 2, /* the local address of the frame's variables */
    SLOT_CARRY = 4,
    RESERVED_ROWS = 3,
};

/* Addresses within the small state spaces. They fit in 32 bits and never coincide, so that one used
 * in the wrong space faults. Shared variable N starts window N + 1; number 0 is dynamic memory. */
enum {
    SHARED_WINDOW_SHIFT = 19,
    MAX_SHARED_VARIABLES = 4000,
    PARAM_ORIGIN = 0x7d800000,
    CONST_ORIGIN = 0x7e000000,
    LOCAL_ORIGIN = 0x7f000000,
};

/* Where those spaces, and functions, lie among generic addresses. */
#define GENERIC_WINDOWS UINT64_C(0xf00000000000)
#define FUNCTION_ADDRESSES UINT64_C(0xe00000000000)
enum { FUNCTION_ADDRESS_STEP = 16 };

typedef struct Inst Inst;
typedef struct Function Function;
typedef struct Module Module;
typedef struct Warp Warp;

typedef void Handler(Warp *warp, const Inst *inst, LaneMask lanes);

typedef enum {
    FLOW_NEXT,
    FLOW_BRANCH,
    /* The handlers of the others decide where their lanes go. */
    FLOW_RESUMES, /* at the next instruction, in the end */
    FLOW_TABLE,   /* at one of the targets */
    FLOW_LEAVES,  /* nowhere in this function */
} Flow;

typedef struct {
    uint32_t file, line, column;
} SourcePlace;

/* A parameter, an argument or a result. */
typedef struct {
    bool in_memory;
    uint32_t where; /* an offset in the frame's memory, or a Slot */
    uint32_t size;
} Parameter;

typedef VEC(Parameter) Parameters;

typedef struct {
    Function *callee; /* NULL if operand 0 holds its address */
    Parameters arguments, results;
} Call;

struct Inst {
    Handler *run;
    Slot *operands;      /* in the order written, with vectors flattened; at least MIN_OPERANDS */
    uint64_t mask, sign; /* the type's bits, and its sign bit if it is a signed integer */
    uint64_t offset;     /* of the address operand */
    uint32_t *targets;   /* indices of instructions */
    Slot guard;
    LaneMask guard_flip;
    uint32_t written, negated; /* a bit for each operand */
    uint32_t target_count;
    uint8_t operand_count, flow, elements;
    uint8_t type, source_type, space, rounding, mode; /* each a Suffix */
    uint8_t later_types[2], layouts[2], shape;        /* likewise, of a matrix instruction */
    bool short_address;
    bool is_implied; /* added by the simulator, and not in the text */
    uint64_t suffixes[(SUFFIX_COUNT + 63) / 64];
    const struct Form *form;
    Call *call;
    const char *text; /* within the module's text */
    uint32_t ptx_line;
    SourcePlace source, inlined_at;
};

enum { MIN_OPERANDS = 5, MAX_OPERANDS = 32 };

typedef struct {
    uint32_t offset, size;
} Extent;

typedef struct {
    const char *name;
    uint32_t size;
} SharedVariable;

struct Function {
    const char *name;
    Module *module;
    uint32_t index;
    bool is_kernel, is_defined, is_address_taken;
    uint32_t used_at; /* a line of PTX, or 0 */
    const struct SystemCall *system_call;
    Parameters parameters, results;

    VEC(Inst) code;
    uint32_t row_count;
    uint32_t frame_bytes; /* variables and parameters */
    uint32_t local_bytes, locals_end;
    VEC(uint32_t) shared_used;

    /* A kernel's. Those up to the flags cover the functions that it can reach. */
    Extent *shared_layout;                 /* by variable; empty for those out of reach */
    uint32_t shared_storage, shared_bytes; /* with and without padding */
    bool reads_noncoherently, uses_printf, uses_heap;
    uint32_t parameter_bytes, max_threads, required_block[3], max_dynamic_shared;
};

struct Module {
    HdArena arena;
    unsigned version, target;
    HdMap functions_by_name, variables, files;
    VEC(Function *) functions;
    VEC(SharedVariable) shared;
    VEC(Row) constants;
    VEC(Allocation *) allocations;
    Allocation *constant_bank;
    uint32_t constant_bytes;
    Module *next; /* in its context */
};

/* What the host can know of a .global or .const variable. */
typedef struct {
    uint64_t address, size;
} Variable;

enum { MODULE_ERROR_SIZE = 512 };

/* On failure `error` says why. */
CUresult module_load(const char *text, const Model *model, Memory *memory, int device,
                     Module **loaded, char error[MODULE_ERROR_SIZE]);
void module_free(Module *module, Memory *memory);

/* Its file is NULL if the module does not say. */
HdLoc module_locate(const Module *module, SourcePlace place);
/* What to add to an address in the space to make it generic. */
uint64_t module_generic_base(const Module *module, Suffix space);
bool parameters_match(const Parameters *a, const Parameters *b);

static inline bool inst_has(const Inst *inst, Suffix suffix)
{
    return inst->suffixes[suffix / 64] >> suffix % 64 & 1;
}

static inline uint64_t align_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) / alignment * alignment;
}
