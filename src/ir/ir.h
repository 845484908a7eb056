/* The IR: SSA with structured control flow.
 *
 * A function's body is a block: a list of instructions that ends in a terminator. Constructs are
 * instructions that hold further blocks, their arms. A value is visible from its definition to the
 * end of its block, nested arms included, and leaves a construct only as one of its results. So
 * scope is dominance, and one walk in source order meets every definition before its uses.
 *
 *   BLOCK, IF  run one arm. BREAK (values) leaves its target, and gives that its results. The
 *              target is any enclosing BLOCK or LOOP, or the construct whose arm the BREAK ends.
 *   LOOP       takes the first values of its parameters. NEXT (values) starts the next round; it
 *              can only end the loop's own arm. The immediate is how many rounds the source asks
 *              to have unrolled, IR_UNROLL_FULLY, or 0.
 *
 * OpenMP's parallelism stays whole until a target maps it to its own. No jump or RETURN leaves
 * these constructs from within, and those that fork have no results.
 *
 *   TEAMS (teams, thread limit), PARALLEL (threads)
 *              run the arm once per team or thread. Zero lets the target choose.
 *   SIMD       likewise for lanes, which share their thread's number. The immediate is the largest
 *              number of iterations that may run at once, or 0. One lane is always enough.
 *   WORKSHARE (team chunk, thread chunk, a trip count per dimension, first carried values)
 *              runs this team's, thread's or lane's share of a rectangular iteration space, in
 *              order. The immediate is the number of dimensions, the last varying fastest. Its
 *              parameters are an i64 index from 0 per dimension, then the carried values, whose
 *              last values are its results. Its arm ends in NEXT (carried values) or UNREACHABLE.
 *              A chunk of 0 is unspecified. No barrier is implied.
 *   CRITICAL   runs its arm alone among the device's threads with the same immediate.
 *
 * A grid kernel has none of those. It is the code of one thread, in a grid of blocks of threads,
 * both with three axes. A block's threads are numbered with axis 0 varying fastest, and each run of
 * IR_WARP_SIZE is a warp. No barrier or warp op waits for a thread that has returned.
 */
#pragma once

#include "ir/kernel.h"
#include "ir/ops.h"
#include "support/align.h"
#include "support/diag.h"
#include "support/vec.h"

typedef struct HdInst HdInst;
typedef struct HdFunc HdFunc;
typedef struct HdModule HdModule;
typedef struct HdSymbol HdSymbol;

/* An instruction is the value that it defines. */
typedef HdInst *HdValue;
typedef VEC(HdValue) HdValueList;

/* An HdIrScalar, or a vector of one. */
typedef uint16_t HdIrType;

static inline HdIrScalar ir_scalar_of(HdIrType type)
{
    return (HdIrScalar)(type & 0xFF);
}

/* 0 for a scalar. */
static inline uint32_t ir_lanes_of(HdIrType type)
{
    return type >> 8;
}

static inline HdIrType ir_with_lanes(HdIrType type, uint32_t lanes)
{
    return (HdIrType)(ir_scalar_of(type) | lanes << 8);
}

static inline bool ir_type_in(HdIrType type, uint32_t set)
{
    return set >> ir_scalar_of(type) & 1;
}

/* How an access sees memory. The narrow forms are extended to an i32, and truncated from one. */
typedef enum {
    MEM_NONE,
    MEM_S8,
    MEM_U8,
    MEM_S16,
    MEM_U16,
    MEM_I32,
    MEM_I64,
    MEM_F32,
    MEM_F64,
    MEM_PTR,
    MEM_COUNT
} HdIrMemory;

/* clang-format off */
#define IR_INST_FLAGS(X) \
    /* ADD, SUB, MUL, SHL, TRUNC: the signed result fits, or else it is never used. */ \
    /* SEXT: likewise, the operand is nowhere near the ends of its range. */ \
    X(NO_WRAP, "nowrap") \
    X(VOLATILE, "volatile") \
    /* Atomics: sequentially consistent. */ \
    X(ORDERED, "ordered") \
    /* Atomics: no other team or block touches the address. FENCE: only its own see the order. */ \
    /* BARRIER: it orders only shared memory. */ \
    X(TEAM_SCOPE, "team") \
    /* IF: which way it nearly always goes. A likely LOOP has many rounds. */ \
    X(LIKELY, "likely") \
    X(UNLIKELY, "unlikely") \
    /* LOOP: it retries a compare-and-swap, and never waits for another thread. */ \
    X(LOCK_FREE, "lockfree") \
    /* WORKSHARE: who shares it. PARALLEL: like a TEAMS, it has nothing around it but what its */ \
    /* own clauses and loop need. A back end may also make a BARRIER span teams. */ \
    /* A SYNC_WARP is over lanes if they all reach that very instruction, and an IF if */ \
    /* they all go one way. */ \
    X(OVER_TEAMS, "teams") \
    X(OVER_THREADS, "threads") \
    X(OVER_LANES, "lanes") \
    /* WORKSHARE: schedule(static), so without a chunk each thread has one run of iterations. */ \
    X(STATIC, "static") \
    /* STORE_STRIDED: it fills whole cache lines, and bypasses the caches. */ \
    X(STREAMING, "streaming") \
    /* Loads: nothing writes there while the kernel runs. */ \
    X(INVARIANT, "invariant") \
    /* LOOP, and the WORKSHARE that it is made from: its rounds may run at once. */ \
    X(INDEPENDENT, "independent") \
    /* Atomics and FENCE: for the host and other devices too. */ \
    X(SYSTEM_SCOPE, "system")

#define IR_FLAG_INDEX(id, text) IR_FLAG_INDEX_##id,
#define IR_FLAG_BIT(id, text) IR_##id = 1 << IR_FLAG_INDEX_##id,
enum { IR_INST_FLAGS(IR_FLAG_INDEX) IR_FLAG_COUNT };
typedef enum { IR_INST_FLAGS(IR_FLAG_BIT) } HdInstFlag;
/* clang-format on */

enum { IR_UNROLL_FULLY = -1, IR_AXES = 3, IR_WARP_SIZE = 32, IR_MAX_BLOCK_SIZE = 1024 };

typedef struct {
    HdInst *first, *last;
    HdInst *owner; /* NULL for a function's body */
} HdBlock;

typedef struct {
    HdBlock arms[2];
    HdValueList params, results;
} HdConstruct;

struct HdInst {
    HdOp op;
    HdIrType type;
    uint16_t flags; /* HdInstFlag bits */
    /* Of loads, stores, atomics and reductions. Hardware may need scalars aligned to their size, so
     * a LOAD or STORE that is not, and any COPY, FILL or alloca, says what it has in `align`.
     * So may a LOAD or STORE that has more, which lets it merge with its neighbours. */
    HdIrMemory memory;
    uint32_t align;
    uint32_t id;     /* unique in the function and below its `value_count`, to index side tables */
    uint32_t origin; /* what it is or was copied from, for the check in opt/convergence.h */
    HdValueList args;
    union {
        /* Of a CONST: its bits in every lane. An i32 is sign-extended, a bool is 0 or 1, and an f32
         * has its own encoding, zero-extended. */
        int64_t number;
        HdOp combiner;
        HdSymbol *symbol;
        HdInst *owner; /* of a RESULT or PARAM; NULL for a function's parameter */
        HdInst *target;
    };
    HdConstruct *construct;
    HdBlock *block; /* NULL if floating or removed */
    HdInst *previous, *next;
    HdValue replacement; /* see ir_replace */
    HdLoc loc;
};

/* ---- Symbols ---- */

typedef enum {
    SYMBOL_UNDEFINED,
    SYMBOL_EXPORTED,
    SYMBOL_WEAK, /* gives way to another definition */
    /* Seen by its own module alone. Its name is still unique in any program: it ends in the unit's
     * id, or else all that have that name are alike. */
    SYMBOL_INTERNAL,
} HdSymbolLinkage;

/* The address of `symbol` plus `addend`, stored at `offset`. */
typedef struct {
    uint64_t offset;
    HdSymbol *symbol;
    int64_t addend;
} HdRelocation;

typedef enum {
    GLOBAL_DEVICE,
    GLOBAL_MANAGED,  /* the host's code uses the same bytes */
    GLOBAL_CONSTANT, /* no kernel writes it, but unless `is_constant` the host may */
    GLOBAL_SHARED,   /* one per block of a grid kernel, without a first value */
    /* The shared memory whose size a launch gives. All such variables have one address. */
    GLOBAL_DYNAMIC_SHARED,
    GLOBAL_SPACE_COUNT
} HdGlobalSpace;

typedef struct {
    uint64_t size;
    uint32_t align;
    HdGlobalSpace space;
    bool is_constant;
    bool is_mapped;   /* the host can reach it by name, so it may change between kernels */
    const char *data; /* `size` bytes, or NULL for zeros */
    VEC(HdRelocation) relocations; /* by rising offset */
} HdGlobal;

/* A function or a variable: exactly one of `func` and `global` is set, even while undefined. */
struct HdSymbol {
    const char *name;
    const char *source_name; /* for messages */
    HdSymbolLinkage linkage;
    bool from_system_header; /* so if the device library lacks it, no other file will have it */
    HdLoc loc;
    HdFunc *func;
    HdGlobal *global;
};

typedef enum { INLINE_AUTO, INLINE_ALWAYS, INLINE_NEVER } HdInlining;

/* A hash table, at most half full. */
typedef struct {
    HdValue *slots;
    uint32_t count, capacity;
} HdConstants;

/* Aggregates are passed as a pointer to the caller's copy, and returned through a first pointer.
 * Variable arguments are passed as a last pointer, to 8-byte slots. */
struct HdFunc {
    HdModule *module;
    HdSymbol *symbol;
    HdIrType result;
    HdValueList params;
    HdBlock body; /* empty while undefined */
    HdInlining inlining;
    HdKernelInfo *kernel; /* NULL unless the host launches it */
    uint32_t value_count;
    bool has_focus; /* see ir_focus_on_each */
    HdConstants constants;
    /* The ops that were made since dead code was last removed, or that were there then. A pass asks
     * this to save a walk. It misses an op that was changed in place. */
    bool may_hold[IR_OP_COUNT];
};

struct HdModule {
    HdArena *arena;
    VEC(HdSymbol *) symbols;
    HdMap symbols_by_name;
};

HdModule *ir_module_new(HdArena *arena);
HdSymbol *ir_find_symbol(const HdModule *module, const char *name);
/* The name must be new to the module, and must outlive it. The symbol starts undefined. */
HdFunc *ir_add_func(HdModule *module, const char *name, HdIrType result);
HdSymbol *ir_add_global(HdModule *module, const char *name);
HdValue ir_add_func_param(HdFunc *fn, HdIrType type);

static inline bool ir_is_grid_kernel(const HdFunc *fn)
{
    return fn->kernel && fn->kernel->kind == KERNEL_GRID;
}

/* Whether it is a kernel's parameter that points at an argument's bytes. */
bool ir_is_by_value(const HdFunc *fn, const HdInst *value);

static inline bool ir_is_shared(const HdGlobal *global)
{
    return global->space == GLOBAL_SHARED || global->space == GLOBAL_DYNAMIC_SHARED;
}

/* ---- Values and instructions ---- */

/* Constants are interned: equal ones are the same value. */
HdValue ir_const(HdFunc *fn, HdIrType type, int64_t bits);
HdValue ir_const_float(HdFunc *fn, HdIrType type, double value);
HdValue ir_undef(HdFunc *fn, HdIrType type);
HdValue ir_address_of(HdFunc *fn, HdSymbol *symbol);
double ir_float_value(const HdInst *constant);
/* The value that a combiner leaves unchanged, within the range of `memory`. */
HdValue ir_identity(HdFunc *fn, HdOp combiner, HdIrMemory memory);

static inline bool ir_is_const(const HdInst *value, int64_t bits)
{
    return value->op == IR_CONST && value->number == bits;
}

static inline bool ir_has(const HdInst *inst, uint32_t op_flags)
{
    return (ir_op_info[inst->op].flags & op_flags) != 0;
}

static inline HdValue ir_arg(const HdInst *inst, uint32_t index)
{
    return inst->args.items[index];
}

/* In no block yet, and with room for three operands. A construct comes with empty arms. */
HdInst *ir_new_inst(HdFunc *fn, HdOp op, HdIrType type);
HdValue ir_add_param(HdFunc *fn, HdInst *construct, HdIrType type);
HdValue ir_add_result(HdFunc *fn, HdInst *construct, HdIrType type);

static inline void ir_add_arg(HdFunc *fn, HdInst *inst, HdValue arg)
{
    VEC_PUSH(fn->module->arena, &inst->args, arg);
}

/* Before `before`, or at the end of the block if that is NULL. */
static inline void ir_insert(HdBlock *block, HdInst *before, HdInst *inst)
{
    inst->block = block;
    inst->next = before;
    inst->previous = before ? before->previous : block->last;
    *(inst->previous ? &inst->previous->next : &block->first) = inst;
    *(before ? &before->previous : &block->last) = inst;
}

static inline void ir_remove(HdInst *inst)
{
    *(inst->previous ? &inst->previous->next : &inst->block->first) = inst->next;
    *(inst->next ? &inst->next->previous : &inst->block->last) = inst->previous;
    inst->block = NULL;
}

/* There are no use lists. Replacing a value removes it and leaves a forwarding address, which a
 * pass follows with ir_update_args as it walks on; it leaves none behind when it ends. An
 * instruction without a value may be replaced by NULL. */
void ir_replace(HdValue old, HdValue replacement);

static inline HdValue ir_resolve(HdValue value)
{
    while (value->replacement)
        value = value->replacement;
    return value;
}

static inline void ir_update_args(HdInst *inst)
{
    HdValue *args = inst->args.items;
    for (uint32_t i = 0, count = inst->args.count; i < count; i++)
        if (args[i]->replacement)
            args[i] = ir_resolve(args[i]);
}

void ir_update_all_args(HdFunc *fn);
/* Closes the gaps that removed values have left among the ids, and keeps their order. */
void ir_renumber(HdFunc *fn, HdArena *scratch);

/* Calls `work` on each construct's first arm, while all values outside that arm share the id 0. So
 * a side table costs only as much as the arm, which matters where there are many. */
typedef void HdFocusedWork(void *context, HdBlock *arm);
void ir_focus_on_each(HdFunc *fn, const HdValueList *constructs, HdFocusedWork *work,
                      void *context);

/* ---- Structure ---- */

static inline uint32_t ir_arm_count(const HdInst *inst)
{
    return inst->op == IR_IF ? 2 : inst->construct != NULL;
}

static inline HdBlock *ir_arm(const HdInst *construct, uint32_t index)
{
    return &construct->construct->arms[index];
}

static inline HdInst *ir_parent(const HdInst *inst)
{
    return inst->block->owner;
}

static inline bool ir_is_shuffle(const HdInst *inst)
{
    return inst->op >= IR_WARP_SHUFFLE && inst->op <= IR_WARP_XOR;
}

/* Where the trip counts of a WORKSHARE start among its operands. */
enum { IR_WORKSHARE_COUNTS = 2 };

/* Where the carried values of a LOOP or WORKSHARE start, among its operands and its parameters. */
uint32_t ir_first_carried_arg(const HdInst *loop);
uint32_t ir_first_carried_param(const HdInst *loop);

/* Whether a value is defined within a construct: its parameters are, its results are not. */
bool ir_is_inside(const HdInst *value, const HdInst *construct);
/* The function that a CALL names, or NULL if it goes through a pointer. */
HdFunc *ir_callee(const HdInst *call);

/* The slow path of ir_walk_next. */
__attribute__((pure)) HdInst *ir_walk_in_or_out(const HdInst *inst, const HdBlock *root);

/* The instruction after `inst` in source order, arms included, or NULL at the end of `root`. */
static inline HdInst *ir_walk_next(const HdInst *inst, const HdBlock *root)
{
    return inst->next && !inst->construct ? inst->next : ir_walk_in_or_out(inst, root);
}

/* The body may remove or move `inst`. */
#define IR_FOR_EACH_INST(inst, block) \
    for (HdInst *inst = (block)->first, *inst##_next; inst && (inst##_next = inst->next, 1); \
         inst = inst##_next)
#define IR_FOR_EACH_INST_REVERSE(inst, block) \
    for (HdInst *inst = (block)->last, *inst##_next; inst && (inst##_next = inst->previous, 1); \
         inst = inst##_next)
/* Nested arms too. The body may remove `inst` unless it is a construct. */
#define IR_WALK(inst, block) \
    for (HdInst *inst = (block)->first, *inst##_next; \
         inst && (inst##_next = ir_walk_next(inst, block), 1); inst = inst##_next)
#define IR_FOR_EACH_ARM(arm, inst) \
    for (HdBlock *arm = (inst)->construct ? ir_arm(inst, 0) : NULL; \
         arm && arm < ir_arm(inst, 0) + ir_arm_count(inst); arm++)

/* ---- Types ---- */

/* Of one lane, in bytes. */
static inline uint32_t ir_type_size(HdIrType type)
{
    static const uint8_t sizes[IR_SCALAR_COUNT] = {
        [IR_BOOL] = 1, [IR_I32] = 4, [IR_F32] = 4, [IR_I64] = 8, [IR_F64] = 8, [IR_PTR] = 8};
    return sizes[ir_scalar_of(type)];
}

uint32_t ir_memory_size(HdIrMemory memory);
HdIrScalar ir_memory_type(HdIrMemory memory);
HdIrMemory ir_memory_of(HdIrType type);
