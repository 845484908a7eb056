/* One row per op feeds the enum, the text and binary forms, the verifier and the passes.
 * The binary form stores a row's position, so new rows go at the end of IR_PORTABLE_OPS. */
#pragma once

#include <stdint.h>

/* Values are never narrower than 32 bits, apart from booleans: see HdIrMemory. */
typedef enum {
    IR_VOID,
    IR_BOOL,
    IR_I32,
    IR_I64,
    IR_F32,
    IR_F64,
    IR_PTR,
    IR_SCALAR_COUNT
} HdIrScalar;

enum {
    TYS_VOID = 1 << IR_VOID,
    TYS_BOOL = 1 << IR_BOOL,
    TYS_I32 = 1 << IR_I32,
    TYS_I64 = 1 << IR_I64,
    TYS_F32 = 1 << IR_F32,
    TYS_F64 = 1 << IR_F64,
    TYS_PTR = 1 << IR_PTR,
    TYS_INT = TYS_I32 | TYS_I64,
    TYS_FLOAT = TYS_F32 | TYS_F64,
    TYS_BITS = TYS_BOOL | TYS_INT,
    TYS_ORDERED = TYS_INT | TYS_PTR,
    TYS_NUMBER = TYS_INT | TYS_FLOAT,
    TYS_STORABLE = TYS_NUMBER | TYS_PTR,
    TYS_VALUE = TYS_BOOL | TYS_STORABLE,
    TYS_ANY = TYS_VOID | TYS_VALUE,
};

typedef enum {
    OP_PURE = 1 << 0,         /* a function of its operands alone */
    OP_MAY_TRAP = 1 << 1,     /* pure, but not safe to run where the source would not */
    OP_COMMUTES = 1 << 2,     /* in its first two operands */
    OP_READS = 1 << 3,        /* memory */
    OP_WRITES = 1 << 4,       /* memory, or the world outside */
    OP_SYNCHRONISES = 1 << 5, /* makes other threads' writes visible */
    OP_CONVERGENT = 1 << 6,   /* no pass may change which threads reach it together */
    OP_CONTEXT = 1 << 7,      /* its value depends on the enclosing teams and parallel constructs */
    OP_CONSTRUCT = 1 << 8,    /* has arms */
    OP_FORKS = 1 << 9,        /* a construct whose arm runs many times at once */
    OP_TERMINATOR = 1 << 10,
    OP_FLOATING = 1 << 11, /* a value that is in no block */
    OP_CONVERTS = 1 << 12,
} HdOpFlag;

enum {
    OP_PURE_COMMUTES = OP_PURE | OP_COMMUTES,
    OP_CONVERSION = OP_PURE | OP_CONVERTS,
    OP_UPDATES = OP_READS | OP_WRITES,
    OP_ATOMIC = OP_UPDATES | OP_SYNCHRONISES,
    OP_BARRIER = OP_ATOMIC | OP_CONVERGENT,
};

/* T is the type that an op is used at, drawn from its "types" set. ANY is checked by a rule of the
 * op's own, and MANY stands for any number of such operands. A vector op has the same lanes in
 * every slot. "imm" is the meaning of the instruction's immediate. */
/* clang-format off */
#define IR_PORTABLE_OPS(X) \
    /* id            text              types         result a     b     c     imm     flags */ \
    X(CONST,         "const",          TYS_VALUE,    T,     NONE, NONE, NONE, NUMBER, OP_FLOATING) \
    X(UNDEF,         "undef",          TYS_VALUE,    T,     NONE, NONE, NONE, NONE,   OP_FLOATING) \
    X(GLOBAL,        "global",         TYS_PTR,      T,     NONE, NONE, NONE, SYMBOL, OP_FLOATING) \
    X(FUNC,          "func",           TYS_PTR,      T,     NONE, NONE, NONE, SYMBOL, OP_FLOATING) \
    X(PARAM,         "param",          TYS_VALUE,    T,     NONE, NONE, NONE, OWNER,  OP_FLOATING) \
    X(RESULT,        "result",         TYS_VALUE,    T,     NONE, NONE, NONE, OWNER,  OP_FLOATING) \
    /* Integers wrap, unless IR_NO_WRAP. A shift by the width or more gives an arbitrary value. */ \
    X(ADD,           "add",            TYS_INT,      T,     T,    T,    NONE, NONE,   OP_PURE_COMMUTES) \
    X(SUB,           "sub",            TYS_INT,      T,     T,    T,    NONE, NONE,   OP_PURE) \
    X(MUL,           "mul",            TYS_INT,      T,     T,    T,    NONE, NONE,   OP_PURE_COMMUTES) \
    X(SDIV,          "sdiv",           TYS_INT,      T,     T,    T,    NONE, NONE,   OP_PURE | OP_MAY_TRAP) \
    X(UDIV,          "udiv",           TYS_INT,      T,     T,    T,    NONE, NONE,   OP_PURE | OP_MAY_TRAP) \
    X(SREM,          "srem",           TYS_INT,      T,     T,    T,    NONE, NONE,   OP_PURE | OP_MAY_TRAP) \
    X(UREM,          "urem",           TYS_INT,      T,     T,    T,    NONE, NONE,   OP_PURE | OP_MAY_TRAP) \
    X(AND,           "and",            TYS_BITS,     T,     T,    T,    NONE, NONE,   OP_PURE_COMMUTES) \
    X(OR,            "or",             TYS_BITS,     T,     T,    T,    NONE, NONE,   OP_PURE_COMMUTES) \
    X(XOR,           "xor",            TYS_BITS,     T,     T,    T,    NONE, NONE,   OP_PURE_COMMUTES) \
    X(SHL,           "shl",            TYS_INT,      T,     T,    T,    NONE, NONE,   OP_PURE) \
    X(LSHR,          "lshr",           TYS_INT,      T,     T,    T,    NONE, NONE,   OP_PURE) \
    X(ASHR,          "ashr",           TYS_INT,      T,     T,    T,    NONE, NONE,   OP_PURE) \
    X(SMIN,          "smin",           TYS_INT,      T,     T,    T,    NONE, NONE,   OP_PURE_COMMUTES) \
    X(SMAX,          "smax",           TYS_INT,      T,     T,    T,    NONE, NONE,   OP_PURE_COMMUTES) \
    X(UMIN,          "umin",           TYS_INT,      T,     T,    T,    NONE, NONE,   OP_PURE_COMMUTES) \
    X(UMAX,          "umax",           TYS_INT,      T,     T,    T,    NONE, NONE,   OP_PURE_COMMUTES) \
    /* Zero has as many leading and trailing zeros as it has bits. */ \
    X(CLZ,           "clz",            TYS_INT,      T,     T,    NONE, NONE, NONE,   OP_PURE) \
    X(CTZ,           "ctz",            TYS_INT,      T,     T,    NONE, NONE, NONE,   OP_PURE) \
    X(POPCOUNT,      "popcount",       TYS_INT,      T,     T,    NONE, NONE, NONE,   OP_PURE) \
    /* IEEE, to nearest. FMA rounds once; FMAD is a * b + c, fused only if the target can. */ \
    X(FADD,          "fadd",           TYS_FLOAT,    T,     T,    T,    NONE, NONE,   OP_PURE_COMMUTES) \
    X(FSUB,          "fsub",           TYS_FLOAT,    T,     T,    T,    NONE, NONE,   OP_PURE) \
    X(FMUL,          "fmul",           TYS_FLOAT,    T,     T,    T,    NONE, NONE,   OP_PURE_COMMUTES) \
    X(FDIV,          "fdiv",           TYS_FLOAT,    T,     T,    T,    NONE, NONE,   OP_PURE) \
    X(FMA,           "fma",            TYS_FLOAT,    T,     T,    T,    T,    NONE,   OP_PURE_COMMUTES) \
    X(FMAD,          "fmad",           TYS_FLOAT,    T,     T,    T,    T,    NONE,   OP_PURE_COMMUTES) \
    X(FMIN,          "fmin",           TYS_FLOAT,    T,     T,    T,    NONE, NONE,   OP_PURE_COMMUTES) \
    X(FMAX,          "fmax",           TYS_FLOAT,    T,     T,    T,    NONE, NONE,   OP_PURE_COMMUTES) \
    X(FNEG,          "fneg",           TYS_FLOAT,    T,     T,    NONE, NONE, NONE,   OP_PURE) \
    X(FABS,          "fabs",           TYS_FLOAT,    T,     T,    NONE, NONE, NONE,   OP_PURE) \
    X(FSQRT,         "fsqrt",          TYS_FLOAT,    T,     T,    NONE, NONE, NONE,   OP_PURE) \
    X(FFLOOR,        "ffloor",         TYS_FLOAT,    T,     T,    NONE, NONE, NONE,   OP_PURE) \
    X(FCEIL,         "fceil",          TYS_FLOAT,    T,     T,    NONE, NONE, NONE,   OP_PURE) \
    X(FTRUNC,        "ftrunc",         TYS_FLOAT,    T,     T,    NONE, NONE, NONE,   OP_PURE) \
    X(FRINT,         "frint",          TYS_FLOAT,    T,     T,    NONE, NONE, NONE,   OP_PURE) \
    /* Only FNE holds for a NaN. */ \
    X(EQ,            "eq",             TYS_ORDERED,  BOOL,  T,    T,    NONE, NONE,   OP_PURE_COMMUTES) \
    X(NE,            "ne",             TYS_ORDERED,  BOOL,  T,    T,    NONE, NONE,   OP_PURE_COMMUTES) \
    X(SLT,           "slt",            TYS_INT,      BOOL,  T,    T,    NONE, NONE,   OP_PURE) \
    X(SLE,           "sle",            TYS_INT,      BOOL,  T,    T,    NONE, NONE,   OP_PURE) \
    X(ULT,           "ult",            TYS_ORDERED,  BOOL,  T,    T,    NONE, NONE,   OP_PURE) \
    X(ULE,           "ule",            TYS_ORDERED,  BOOL,  T,    T,    NONE, NONE,   OP_PURE) \
    X(FEQ,           "feq",            TYS_FLOAT,    BOOL,  T,    T,    NONE, NONE,   OP_PURE_COMMUTES) \
    X(FNE,           "fne",            TYS_FLOAT,    BOOL,  T,    T,    NONE, NONE,   OP_PURE_COMMUTES) \
    X(FLT,           "flt",            TYS_FLOAT,    BOOL,  T,    T,    NONE, NONE,   OP_PURE) \
    X(FLE,           "fle",            TYS_FLOAT,    BOOL,  T,    T,    NONE, NONE,   OP_PURE) \
    X(SELECT,        "select",         TYS_VALUE,    T,     BOOL, T,    T,    NONE,   OP_PURE) \
    /* ZEXT takes a bool or an i32, and BITCAST a type of the same size. A float that is out of */ \
    /* an integer's range gives an arbitrary value. */ \
    X(SEXT,          "sext",           TYS_I64,      T,     I32,  NONE, NONE, NONE,   OP_CONVERSION) \
    X(ZEXT,          "zext",           TYS_INT,      T,     ANY,  NONE, NONE, NONE,   OP_CONVERSION) \
    X(TRUNC,         "trunc",          TYS_I32,      T,     I64,  NONE, NONE, NONE,   OP_CONVERSION) \
    X(FWIDEN,        "fwiden",         TYS_F64,      T,     F32,  NONE, NONE, NONE,   OP_CONVERSION) \
    X(FNARROW,       "fnarrow",        TYS_F32,      T,     F64,  NONE, NONE, NONE,   OP_CONVERSION) \
    X(SITOF,         "sitof",          TYS_FLOAT,    T,     ANY,  NONE, NONE, NONE,   OP_CONVERSION) \
    X(UITOF,         "uitof",          TYS_FLOAT,    T,     ANY,  NONE, NONE, NONE,   OP_CONVERSION) \
    X(FTOSI,         "ftosi",          TYS_INT,      T,     ANY,  NONE, NONE, NONE,   OP_CONVERSION) \
    X(FTOUI,         "ftoui",          TYS_INT,      T,     ANY,  NONE, NONE, NONE,   OP_CONVERSION) \
    X(BITCAST,       "bitcast",        TYS_STORABLE, T,     ANY,  NONE, NONE, NONE,   OP_CONVERSION) \
    X(PTRADD,        "ptradd",         TYS_PTR,      T,     T,    I64,  NONE, NONE,   OP_PURE) \
    /* ALLOCA (imm: bytes) stands directly in a function's body or in the arm of a construct that */ \
    /* forks, and is private to whoever runs that. ALLOCA_DYNAMIC (bytes) stands anywhere, and */ \
    /* lives until it runs again or its function or forked arm ends. */ \
    X(ALLOCA,        "alloca",         TYS_PTR,      T,     NONE, NONE, NONE, NUMBER, 0) \
    X(ALLOCA_DYNAMIC, "alloca.dynamic", TYS_PTR,     T,     I64,  NONE, NONE, NONE,   0) \
    X(LOAD,          "load",           TYS_STORABLE, T,     PTR,  NONE, NONE, NONE,   OP_READS) \
    X(STORE,         "store",          TYS_STORABLE, NONE,  PTR,  T,    NONE, NONE,   OP_WRITES) \
    /* As memmove (to, from, bytes) and memset (to, byte, bytes). */ \
    X(COPY,          "copy",           TYS_VOID,     NONE,  PTR,  PTR,  I64,  NONE,   OP_UPDATES) \
    X(FILL,          "fill",           TYS_VOID,     NONE,  PTR,  I32,  I64,  NONE,   OP_WRITES) \
    /* Relaxed unless IR_ORDERED. Updates give the old value; CAS (address, expected, desired) */ \
    /* compares bits. A "combiner" is ADD, MUL, AND, OR, XOR, FADD, FMUL, a minimum or a maximum. */ \
    X(ATOMIC_LOAD,   "atomic.load",    TYS_STORABLE, T,     PTR,  NONE, NONE, NONE,   OP_ATOMIC) \
    X(ATOMIC_STORE,  "atomic.store",   TYS_STORABLE, NONE,  PTR,  T,    NONE, NONE,   OP_ATOMIC) \
    X(ATOMIC_SWAP,   "atomic.swap",    TYS_STORABLE, T,     PTR,  T,    NONE, NONE,   OP_ATOMIC) \
    X(ATOMIC_UPDATE, "atomic.update",  TYS_NUMBER,   T,     PTR,  T,    NONE, COMBINER, OP_ATOMIC) \
    X(ATOMIC_CAS,    "atomic.cas",     TYS_INT,      T,     PTR,  T,    T,    NONE,   OP_ATOMIC) \
    X(FENCE,         "fence",          TYS_VOID,     NONE,  NONE, NONE, NONE, NONE,   OP_ATOMIC) \
    /* REDUCE is an atomic update that all threads of the enclosing fork make to one address. */ \
    /* REDUCTION_COPY (elements) is an ALLOCA_DYNAMIC filled with the combiner's identity, which */ \
    /* REDUCE_ARRAY (original, copy, elements) then combines into the original. */ \
    X(REDUCE,        "reduce",         TYS_NUMBER,   NONE,  PTR,  T,    NONE, COMBINER, OP_UPDATES | OP_CONVERGENT) \
    X(REDUCTION_COPY, "reduction.copy", TYS_PTR,     T,     I64,  NONE, NONE, COMBINER, 0) \
    X(REDUCE_ARRAY,  "reduce.array",   TYS_VOID,     NONE,  PTR,  PTR,  I64,  COMBINER, OP_UPDATES | OP_CONVERGENT) \
    /* The callee, then the arguments. */ \
    X(CALL,          "call",           TYS_ANY,      T,     PTR,  MANY, NONE, NONE,   OP_ATOMIC) \
    /* Control flow: see ir.h. */ \
    X(BLOCK,         "block",          TYS_VOID,     NONE,  NONE, NONE, NONE, NONE,   OP_CONSTRUCT) \
    X(IF,            "if",             TYS_VOID,     NONE,  BOOL, NONE, NONE, NONE,   OP_CONSTRUCT) \
    X(LOOP,          "loop",           TYS_VOID,     NONE,  MANY, NONE, NONE, NUMBER, OP_CONSTRUCT) \
    X(BREAK,         "break",          TYS_VOID,     NONE,  MANY, NONE, NONE, TARGET, OP_TERMINATOR) \
    X(NEXT,          "next",           TYS_VOID,     NONE,  MANY, NONE, NONE, NONE,   OP_TERMINATOR) \
    X(RETURN,        "return",         TYS_VOID,     NONE,  MANY, NONE, NONE, NONE,   OP_TERMINATOR) \
    X(UNREACHABLE,   "unreachable",    TYS_VOID,     NONE,  NONE, NONE, NONE, NONE,   OP_TERMINATOR) \
    /* Parallelism: see ir.h. */ \
    X(TEAMS,         "teams",          TYS_VOID,     NONE,  I32,  I32,  NONE, NONE,   OP_CONSTRUCT | OP_FORKS | OP_SYNCHRONISES) \
    X(PARALLEL,      "parallel",       TYS_VOID,     NONE,  I32,  NONE, NONE, NONE,   OP_CONSTRUCT | OP_FORKS | OP_SYNCHRONISES) \
    X(SIMD,          "simd",           TYS_VOID,     NONE,  NONE, NONE, NONE, NUMBER, OP_CONSTRUCT | OP_FORKS | OP_SYNCHRONISES) \
    X(WORKSHARE,     "workshare",      TYS_VOID,     NONE,  I64,  I64,  MANY, NUMBER, OP_CONSTRUCT | OP_CONVERGENT) \
    X(CRITICAL,      "critical",       TYS_VOID,     NONE,  NONE, NONE, NONE, NUMBER, OP_CONSTRUCT | OP_ATOMIC) \
    X(BARRIER,       "barrier",        TYS_VOID,     NONE,  NONE, NONE, NONE, NONE,   OP_BARRIER) \
    X(TEAM_ID,       "team.id",        TYS_I32,      T,     NONE, NONE, NONE, NONE,   OP_CONTEXT) \
    X(TEAM_COUNT,    "team.count",     TYS_I32,      T,     NONE, NONE, NONE, NONE,   OP_CONTEXT) \
    X(THREAD_ID,     "thread.id",      TYS_I32,      T,     NONE, NONE, NONE, NONE,   OP_CONTEXT) \
    X(THREAD_COUNT,  "thread.count",   TYS_I32,      T,     NONE, NONE, NONE, NONE,   OP_CONTEXT) \
    X(THREAD_LIMIT,  "thread.limit",   TYS_I32,      T,     NONE, NONE, NONE, NONE,   OP_CONTEXT) \
    X(PARALLEL_LEVEL, "parallel.level", TYS_I32,     T,     NONE, NONE, NONE, NONE,   OP_CONTEXT) \
    /* Whether this is thread 0, without asking which iterations it is given. */ \
    X(IS_LEADER,     "is.leader",      TYS_BOOL,     T,     NONE, NONE, NONE, NONE,   OP_CONTEXT) \
    /* The device. HAS_FMA is folded to 0 or 1 for each target. */ \
    X(DEVICE_NUMBER, "device.number",  TYS_I32,      T,     NONE, NONE, NONE, NONE,   OP_CONTEXT) \
    X(HAS_FMA,       "has.fma",        TYS_I32,      T,     NONE, NONE, NONE, NONE,   OP_PURE) \
    X(SECONDS,       "seconds",        TYS_F64,      T,     NONE, NONE, NONE, NONE,   OP_UPDATES) \
    /* PRINTF (format, arguments in 8-byte slots). ABORT (message) stops the program. */ \
    X(PRINTF,        "printf",         TYS_I32,      T,     PTR,  PTR,  NONE, NONE,   OP_UPDATES) \
    X(ABORT,         "abort",          TYS_VOID,     NONE,  PTR,  NONE, NONE, NONE,   OP_UPDATES) \
    /* ARCH is folded for each target: see arch_range.h. A kernel that then still holds an UNSUPPORTED */ \
    /* (the address of a constant message) cannot run there. */ \
    X(ARCH,          "arch",           TYS_I32,      T,     NONE, NONE, NONE, NONE,   OP_PURE) \
    X(UNSUPPORTED,   "unsupported",    TYS_VOID,     NONE,  PTR,  NONE, NONE, NONE,   OP_UPDATES) \
    /* A rising count of cycles. SLEEP (nanoseconds) may return at once. */ \
    X(CLOCK,         "clock",          TYS_I64,      T,     NONE, NONE, NONE, NONE,   OP_UPDATES) \
    X(SLEEP,         "sleep",          TYS_VOID,     NONE,  I32,  NONE, NONE, NONE,   OP_UPDATES) \
    /* Grid kernels: see ir.h. The immediate is an axis. */ \
    X(THREAD_INDEX,  "thread.index",   TYS_I32,      T,     NONE, NONE, NONE, NUMBER, OP_PURE) \
    X(BLOCK_SIZE,    "block.size",     TYS_I32,      T,     NONE, NONE, NONE, NUMBER, OP_PURE) \
    X(BLOCK_INDEX,   "block.index",    TYS_I32,      T,     NONE, NONE, NONE, NUMBER, OP_PURE) \
    X(GRID_SIZE,     "grid.size",      TYS_I32,      T,     NONE, NONE, NONE, NUMBER, OP_PURE) \
    /* (most threads in a block, fewest blocks on a multiprocessor or 0), constant once ARCH is. */ \
    X(LAUNCH_BOUNDS, "launch.bounds",  TYS_VOID,     NONE,  I32,  I32,  NONE, NONE,   OP_WRITES) \
    /* Barriers for a block. They tell how many threads brought true, or whether any or all did. */ \
    X(SYNC_BLOCK,    "sync.block",     TYS_VOID,     NONE,  NONE, NONE, NONE, NONE,   OP_BARRIER) \
    X(SYNC_COUNT,    "sync.count",     TYS_I32,      T,     BOOL, NONE, NONE, NONE,   OP_BARRIER) \
    X(SYNC_ANY,      "sync.any",       TYS_BOOL,     T,     T,    NONE, NONE, NONE,   OP_BARRIER) \
    X(SYNC_ALL,      "sync.all",       TYS_BOOL,     T,     T,    NONE, NONE, NONE,   OP_BARRIER) \
    /* A warp. WARP_ACTIVE gives the lanes that happen to run it together; the ops after it wait */ \
    /* for the lanes of their first operand, a mask. Only SYNC_WARP orders memory. */ \
    X(WARP_LANE,     "warp.lane",      TYS_I32,      T,     NONE, NONE, NONE, NONE,   OP_PURE) \
    X(WARP_ACTIVE,   "warp.active",    TYS_I32,      T,     NONE, NONE, NONE, NONE,   OP_CONVERGENT) \
    X(SYNC_WARP,     "sync.warp",      TYS_VOID,     NONE,  I32,  NONE, NONE, NONE,   OP_BARRIER) \
    X(WARP_BALLOT,   "warp.ballot",    TYS_I32,      T,     I32,  BOOL, NONE, NONE,   OP_CONVERGENT) \
    X(WARP_ANY,      "warp.any",       TYS_BOOL,     T,     I32,  T,    NONE, NONE,   OP_CONVERGENT) \
    X(WARP_ALL,      "warp.all",       TYS_BOOL,     T,     I32,  T,    NONE, NONE,   OP_CONVERGENT) \
    X(WARP_REDUCE,   "warp.reduce",    TYS_I32,      T,     I32,  T,    NONE, COMBINER, OP_CONVERGENT) \
    /* (mask, value, i32 n, i32 width), in segments of `width` lanes, a power of two. They read */ \
    /* the segment's lane n % width, or lane - n, lane + n or lane ^ n with n % 32. A lane keeps */ \
    /* its own value if that is outside its segment, except that XOR reaches earlier segments. */ \
    X(WARP_SHUFFLE,  "warp.shuffle",   TYS_NUMBER,   T,     I32,  T,    MANY, NONE,   OP_CONVERGENT) \
    X(WARP_UP,       "warp.up",        TYS_NUMBER,   T,     I32,  T,    MANY, NONE,   OP_CONVERGENT) \
    X(WARP_DOWN,     "warp.down",      TYS_NUMBER,   T,     I32,  T,    MANY, NONE,   OP_CONVERGENT) \
    X(WARP_XOR,      "warp.xor",       TYS_NUMBER,   T,     I32,  T,    MANY, NONE,   OP_CONVERGENT) \
    /* From here to FAST_RSQRT, opt_specialize expands what a target has no instruction for. */ \
    X(MUL_HIGH,      "mul.high",       TYS_INT,      T,     T,    T,    NONE, NONE,   OP_PURE) /* unsigned */ \
    X(SMUL_HIGH,     "smul.high",      TYS_INT,      T,     T,    T,    NONE, NONE,   OP_PURE) \
    X(BIT_REVERSE,   "bit.reverse",    TYS_INT,      T,     T,    NONE, NONE, NONE,   OP_PURE) \
    /* (low, high, selector): byte i is the one of those 8 that bits 4i to 4i + 2 number. */ \
    X(BYTE_PERMUTE,  "byte.permute",   TYS_I32,      T,     T,    T,    T,    NONE,   OP_PURE) \
    /* (address, limit): count up or down within 0 to the limit, wrapping around. */ \
    X(ATOMIC_INC,    "atomic.inc",     TYS_I32,      T,     PTR,  T,    NONE, NONE,   OP_ATOMIC) \
    X(ATOMIC_DEC,    "atomic.dec",     TYS_I32,      T,     PTR,  T,    NONE, NONE,   OP_ATOMIC) \
    /* (x, the accurate function), which a target without an approximation calls. */ \
    X(FAST_EXP2,     "fast.exp2",      TYS_F32,      T,     T,    PTR,  NONE, NONE,   OP_PURE) \
    X(FAST_LOG2,     "fast.log2",      TYS_F32,      T,     T,    PTR,  NONE, NONE,   OP_PURE) \
    X(FAST_SIN,      "fast.sin",       TYS_F32,      T,     T,    PTR,  NONE, NONE,   OP_PURE) \
    X(FAST_COS,      "fast.cos",       TYS_F32,      T,     T,    PTR,  NONE, NONE,   OP_PURE) \
    X(FAST_TANH,     "fast.tanh",      TYS_F32,      T,     T,    PTR,  NONE, NONE,   OP_PURE) \
    /* Within 2 ulp; FAST_DIV only for divisors up to 2^126. */ \
    X(FAST_DIV,      "fast.div",       TYS_F32,      T,     T,    T,    NONE, NONE,   OP_PURE) \
    X(FAST_SQRT,     "fast.sqrt",      TYS_F32,      T,     T,    NONE, NONE, NONE,   OP_PURE) \
    X(FAST_RSQRT,    "fast.rsqrt",     TYS_F32,      T,     T,    NONE, NONE, NONE,   OP_PURE) \
    /* As malloc and free. */ \
    X(HEAP_ALLOCATE, "heap.allocate",  TYS_PTR,      T,     I64,  NONE, NONE, NONE,   OP_UPDATES) \
    X(HEAP_RELEASE,  "heap.release",   TYS_VOID,     NONE,  PTR,  NONE, NONE, NONE,   OP_UPDATES) \
    /* A pointer into the block's shared memory as a 32-bit address, and the reverse. */ \
    X(TO_SHARED,     "to.shared",      TYS_I32,      T,     PTR,  NONE, NONE, NONE,   OP_PURE) \
    X(FROM_SHARED,   "from.shared",    TYS_PTR,      T,     I32,  NONE, NONE, NONE,   OP_PURE) \
    /* The address of an i32 that is the thread's own: PTX's carry flag, where that is emulated. */ \
    X(CARRY,         "carry",          TYS_PTR,      T,     NONE, NONE, NONE, NONE,   OP_PURE) \
    /* A row of forms.h, by its effects. Its value is its first result. A pure one has no other, */ \
    /* and at most three operands. A warp's lanes all run those that are convergent. */ \
    X(FORM,          "form",           TYS_VALUE,    T,     MANY, NONE, NONE, NUMBER, OP_PURE) \
    X(FORM_WARP,     "form.warp",      TYS_ANY,      T,     MANY, NONE, NONE, NUMBER, OP_CONVERGENT) \
    X(FORM_MEMORY,   "form.memory",    TYS_ANY,      T,     MANY, NONE, NONE, NUMBER, OP_ATOMIC) \
    X(FORM_SYNC,     "form.sync",      TYS_ANY,      T,     MANY, NONE, NONE, NUMBER, OP_BARRIER) \
    /* (text, operands): PTX that is passed through, with results like a form's. The text's first */ \
    /* line has two characters for each of %0, %1 and so on: `=` for a result, `<` for an operand, */ \
    /* `+` for both or `-` for neither, and then its constraint. A plain one only gives results. */ \
    X(ASM,           "asm",            TYS_ANY,      T,     PTR,  MANY, NONE, NONE,   OP_BARRIER) \
    X(ASM_PLAIN,     "asm.plain",      TYS_VALUE,    T,     PTR,  MANY, NONE, NONE,   0) \
    /* Result imm of a form or ASM. Only other OUTPUTs of that stand between the two. */ \
    X(OUTPUT,        "output",         TYS_VALUE,    T,     ANY,  NONE, NONE, NUMBER, 0) \
    /* Where a pointer leads. On a target without address spaces, either may give false instead. */ \
    X(IS_SHARED,     "is.shared",      TYS_BOOL,     T,     PTR,  NONE, NONE, NONE,   OP_PURE) \
    X(IS_GLOBAL,     "is.global",      TYS_BOOL,     T,     PTR,  NONE, NONE, NONE,   OP_PURE)

/* What passes and back ends add. These are never stored, and have typing rules of their own. */
#define IR_VECTOR_OPS(X) \
    X(SPLAT,         "splat",          TYS_VALUE,    T,     ANY,  NONE, NONE, NONE,   OP_PURE) \
    /* A variable, undefined each time that it is declared, until opt_build_ssa removes it. */ \
    X(VARIABLE,      "variable",       TYS_VALUE,    T,     NONE, NONE, NONE, NONE,   0) \
    X(GET,           "get",            TYS_VALUE,    T,     T,    NONE, NONE, NONE,   OP_READS) \
    X(SET,           "set",            TYS_VALUE,    NONE,  T,    T,    NONE, NONE,   OP_WRITES) \
    /* The number of this lane of the enclosing SIMD, and the running gang's HdCpuContext. */ \
    X(LANE_ID,       "lane.id",        TYS_I32,      T,     NONE, NONE, NONE, NONE,   OP_CONTEXT) \
    X(CPU_CONTEXT,   "cpu.context",    TYS_PTR,      T,     NONE, NONE, NONE, NONE,   OP_CONTEXT) \
    /* A kernel's object in the running block's memory, at offset imm. */ \
    X(CPU_BLOCK_OBJECT, "cpu.block.object", TYS_PTR, T,     NONE, NONE, NONE, NUMBER, 0) \
    /* (HdCpuMatrixOp, a warp's part of the exchange): see cpu_matrix_abi.h. */ \
    X(CPU_MATRIX,    "cpu.matrix",     TYS_VOID,     NONE,  PTR,  PTR,  NONE, NONE,   OP_UPDATES) \
    /* Lane l holds l * imm. */ \
    X(LANE_STEPS,    "lane.steps",     TYS_INT,      T,     NONE, NONE, NONE, NUMBER, OP_PURE) \
    /* The first lanes of a wider vector; a wide vector with its first lanes replaced. */ \
    X(FIRST_LANES,   "first.lanes",    TYS_VALUE,    T,     ANY,  NONE, NONE, NONE,   OP_PURE) \
    X(SET_FIRST_LANES, "set.first.lanes", TYS_VALUE, T,     T,    ANY,  NONE, NONE,   OP_PURE) \
    /* Bit l is lane l of a vector of booleans. */ \
    X(MASK_BITS,     "mask.bits",      TYS_I32,      T,     ANY,  NONE, NONE, NONE,   OP_PURE) \
    X(ANY_LANE,      "any.lane",       TYS_BOOL,     T,     ANY,  NONE, NONE, NONE,   OP_PURE) \
    X(COMBINE_LANES, "combine.lanes",  TYS_NUMBER,   T,     ANY,  NONE, NONE, COMBINER, OP_PURE) \
    /* (address, mask [, value]): lane l is at address + l * imm. */ \
    X(LOAD_STRIDED,  "load.strided",   TYS_STORABLE, T,     ANY,  ANY,  NONE, NUMBER, OP_READS) \
    X(STORE_STRIDED, "store.strided",  TYS_STORABLE, NONE,  ANY,  ANY,  T,    NUMBER, OP_WRITES) \
    /* (base, signed indices, mask): lane l is at base + indices[l] * imm. */ \
    X(GATHER,        "gather",         TYS_STORABLE, T,     ANY,  ANY,  ANY,  NUMBER, OP_READS) \
    /* Asks for a cache line, at any address. It counts as a write only so that it is kept. */ \
    X(PREFETCH,      "prefetch",       TYS_VOID,     NONE,  PTR,  NONE, NONE, NONE,   OP_WRITES) \
    /* A GPU's launch. There BARRIER is among a block's threads, and ABORT has no message. */ \
    X(GPU_THREAD,    "gpu.thread",     TYS_I32,      T,     NONE, NONE, NONE, NONE,   OP_PURE) \
    X(GPU_THREADS,   "gpu.threads",    TYS_I32,      T,     NONE, NONE, NONE, NONE,   OP_PURE) \
    X(GPU_BLOCK,     "gpu.block",      TYS_I32,      T,     NONE, NONE, NONE, NONE,   OP_PURE) \
    X(GPU_BLOCKS,    "gpu.blocks",     TYS_I32,      T,     NONE, NONE, NONE, NONE,   OP_PURE) \
    /* Like ALLOCA, but one object for the whole block. */ \
    X(SHARED,        "shared",         TYS_PTR,      T,     NONE, NONE, NONE, NUMBER, 0) \
    /* Whether a pointer is into an ALLOCA, where a GPU has no atomics. */ \
    X(IS_PRIVATE,    "is.private",     TYS_BOOL,     T,     PTR,  NONE, NONE, NONE,   OP_PURE) \
    /* A barrier that tells whether any thread brought true. They may come from different places. */ \
    X(BARRIER_ANY,   "barrier.any",    TYS_BOOL,     T,     T,    NONE, NONE, NONE,   OP_BARRIER) \
    /* In a whole warp: the value of the lane whose number differs in the bits of imm. */ \
    X(SHUFFLE_XOR,   "shuffle.xor",    TYS_NUMBER,   T,     T,    NONE, NONE, NUMBER, OP_CONVERGENT) \
    /* One aligned access to 2 or 4 elements. ELEMENT takes number imm of those loaded. */ \
    X(LOAD_WIDE,     "load.wide",      TYS_STORABLE, T,     PTR,  NONE, NONE, NONE,   OP_READS) \
    X(ELEMENT,       "element",        TYS_STORABLE, T,     ANY,  NONE, NONE, NUMBER, OP_PURE) \
    X(STORE_WIDE,    "store.wide",     TYS_VOID,     NONE,  PTR,  MANY, NONE, NONE,   OP_WRITES) \
    /* Combines the values of the block's threads that reach it. Only thread 0 gets the result. */ \
    X(BLOCK_REDUCE,  "block.reduce",   TYS_NUMBER,   T,     T,    NONE, NONE, COMBINER, OP_CONVERGENT) \
    /* Vulkan's subgroups, which have any size. The ballot is that of the thread's own 32 lanes. */ \
    X(SUBGROUP_LANE, "subgroup.lane",  TYS_I32,      T,     NONE, NONE, NONE, NONE,   OP_PURE) \
    X(SUBGROUP_SIZE, "subgroup.size",  TYS_I32,      T,     NONE, NONE, NONE, NONE,   OP_PURE) \
    X(SUBGROUP_INDEX, "subgroup.index", TYS_I32,     T,     NONE, NONE, NONE, NONE,   OP_PURE) \
    X(SUBGROUP_ELECT, "subgroup.elect", TYS_BOOL,    T,     NONE, NONE, NONE, NONE,   OP_CONVERGENT) \
    X(SUBGROUP_REDUCE, "subgroup.reduce", TYS_NUMBER, T,    T,    NONE, NONE, COMBINER, OP_CONVERGENT) \
    X(SUBGROUP_SCAN, "subgroup.scan",  TYS_NUMBER,   T,     T,    NONE, NONE, COMBINER, OP_CONVERGENT) /* exclusive */ \
    X(SUBGROUP_SHUFFLE, "subgroup.shuffle", TYS_I32, T,     T,    T,    NONE, NONE,   OP_CONVERGENT) \
    X(SUBGROUP_BALLOT, "subgroup.ballot", TYS_I32,   T,     BOOL, NONE, NONE, NONE,   OP_CONVERGENT) \
    /* Vulkan's launch: the push constant at offset imm, the specialisation constant imm, and the */ \
    /* block's index within one dispatch, on axis imm. */ \
    X(PUSH_CONSTANT, "push.constant",  TYS_I32,      T,     NONE, NONE, NONE, NUMBER, OP_PURE) \
    X(SPEC_CONSTANT, "spec.constant",  TYS_I32,      T,     NONE, NONE, NONE, NUMBER, OP_PURE) \
    X(DISPATCH_INDEX, "dispatch.index", TYS_I32,     T,     NONE, NONE, NONE, NUMBER, OP_PURE) \
    /* An element of the array imm, in shared or private memory. It can only be accessed. */ \
    X(BANK_ELEMENT,  "bank.element",   TYS_PTR,      T,     I32,  NONE, NONE, NUMBER, OP_PURE)

#define IR_OPS(X) IR_PORTABLE_OPS(X) IR_VECTOR_OPS(X)

#define IR_OP_ENUM(id, ...) IR_##id,
typedef enum { IR_OPS(IR_OP_ENUM) IR_OP_COUNT, IR_FIRST_VECTOR_OP = IR_SPLAT } HdOp;
/* clang-format on */

typedef enum {
    SLOT_NONE,
    SLOT_T,
    SLOT_BOOL,
    SLOT_I32,
    SLOT_I64,
    SLOT_F32,
    SLOT_F64,
    SLOT_PTR,
    SLOT_ANY,
    SLOT_MANY,
} HdSlot;

typedef enum { IMM_NONE, IMM_NUMBER, IMM_COMBINER, IMM_SYMBOL, IMM_OWNER, IMM_TARGET } HdImmediate;

typedef struct {
    const char *text;
    uint32_t types;
    HdSlot result, args[3];
    HdImmediate immediate;
    uint32_t flags;
} HdOpInfo;

extern const HdOpInfo ir_op_info[IR_OP_COUNT];

/* IR_OP_COUNT if there is none. */
HdOp ir_op_named(const char *text);
