/* CUDA's intrinsics. cuda_device.h declares each overload without a body, so one row here serves
 * all of a name's types, and the arguments arrive converted. */
#include "front/constant.h"
#include "ir/typing.h"
#include "lower/cuda/hooks.h"
#include "lower/internal.h"

#include <string.h>

typedef struct HdIntrinsic HdIntrinsic;

enum { MAX_ARGUMENTS = 4 };

typedef struct {
    const HdIntrinsic *row;
    const HdExpr *call;
    HdValue args[MAX_ARGUMENTS];
    uint16_t scope; /* what the name's suffix says */
} HdIntrinsicCall;

/* An IR_BOOL or an integer of any width will do for a result. */
typedef HdValue HdIntrinsicLowering(HdLowering *l, const HdIntrinsicCall *c);

struct HdIntrinsic {
    const char *name;
    uint32_t arg_count;
    HdIntrinsicLowering *lower;
    HdOp op;
    /* The op for an unsigned type and for a floating one, where that differs. */
    HdOp unsigned_op, float_op;
};

static HdOp op_for(const HdIntrinsicCall *c, const HdType *type)
{
    HdOp special = !type_is_integer(type) ? c->row->float_op
                   : type_is_signed(type) ? IR_CONST
                                          : c->row->unsigned_op;
    return special != IR_CONST ? special : c->row->op;
}

/* The row's op on the arguments. Those that it takes as booleans are compared with zero. */
static HdValue plain(HdLowering *l, const HdIntrinsicCall *c)
{
    HdOp op = op_for(c, c->call->type);
    const HdOpInfo *info = &ir_op_info[op];
    HdValueList args = {0};
    for (uint32_t i = 0; i < c->row->arg_count; i++) {
        HdSlot slot = i < COUNT_OF(info->args) ? info->args[i] : SLOT_MANY;
        bool is_truth = slot == SLOT_BOOL || (slot == SLOT_T && info->types == TYS_BOOL);
        VEC_PUSH(l->arena, &args, is_truth ? lower_truth(l, c->args[i]) : c->args[i]);
    }
    HdIrType only = ir_only_type(op);
    HdInst *inst =
        ir_nullary(&l->b, op, only == IR_SCALAR_COUNT ? lower_type(l, c->call->type) : only);
    inst->args = args;
    inst->flags = c->scope;
    return inst->type == IR_VOID ? NULL : inst;
}

static HdValue on_axis(HdLowering *l, const HdIntrinsicCall *c)
{
    int64_t axis;
    if (!constant_integer(c->call->args.items[0], &axis) || axis < 0 || axis >= IR_AXES) {
        lower_error(l, c->call->loc, "the axis of '%s' must be 0, 1 or 2", c->row->name);
        axis = 0;
    }
    return ir_on_axis(&l->b, c->row->op, axis);
}

static HdValue reinterpret(HdLowering *l, const HdIntrinsicCall *c)
{
    return ir_convert(&l->b, IR_BITCAST, lower_type(l, c->call->type), c->args[0]);
}

/* The op counts in its operand's type. */
static HdValue count_bits(HdLowering *l, const HdIntrinsicCall *c)
{
    return ir_unary(&l->b, c->row->op, c->args[0]);
}

static HdValue trap(HdLowering *l, const HdIntrinsicCall *c)
{
    lower_abort(l, c->call->loc, "trap");
    return NULL;
}

/* ---- Warps ---- */

static HdValue reduce(HdLowering *l, const HdIntrinsicCall *c, HdValue mask, HdValue value)
{
    HdValue total = ir_build(&l->b, IR_WARP_REDUCE, IR_I32, mask, value, NULL);
    total->combiner = op_for(c, c->call->type);
    return total;
}

static HdValue reduce_mask_first(HdLowering *l, const HdIntrinsicCall *c)
{
    return reduce(l, c, c->args[0], c->args[1]);
}

static HdValue reduce_mask_last(HdLowering *l, const HdIntrinsicCall *c)
{
    return reduce(l, c, c->args[1], c->args[0]);
}

/* ---- Memory ---- */

static HdValue atomic(HdLowering *l, const HdIntrinsicCall *c)
{
    HdValue old = plain(l, c);
    old->memory = lower_memory(l, c->call->type);
    return old;
}

static HdValue atomic_update(HdLowering *l, const HdIntrinsicCall *c)
{
    HdOp combiner = op_for(c, c->call->type);
    HdValue operand = c->args[1];
    if (combiner == IR_SUB)
        operand = ir_binary(&l->b, IR_SUB, ir_const(l->b.fn, operand->type, 0), operand);
    HdValue old = ir_build(&l->b, IR_ATOMIC_UPDATE, operand->type, c->args[0], operand, NULL);
    old->combiner = combiner == IR_SUB ? IR_ADD : combiner;
    old->memory = lower_memory(l, c->call->type);
    old->flags = c->scope;
    return old;
}

/* The scalar that a vector type is made of. Anything less regular is taken in bytes. */
static HdIrMemory piece_of(HdLowering *l, const HdType *type)
{
    const HdType *first = type;
    while (first->kind == TYPE_ARRAY || (first->kind == TYPE_STRUCT && first->tag->fields.count))
        first = first->kind == TYPE_ARRAY ? first->base : first->tag->fields.items[0].type;
    return type_is_scalar(first) && type_size(first) <= type_align(type) ? lower_memory(l, first)
                                                                         : MEM_U8;
}

static HdValue load_with(HdLowering *l, const HdIntrinsicCall *c, uint16_t flags)
{
    const HdType *pointer = c->call->args.items[0]->type;
    if (pointer->kind != TYPE_POINTER || c->args[1]->type != IR_PTR) {
        lower_error(l, c->call->loc, "'%s' takes two pointers", c->row->name);
        return NULL;
    }
    const HdType *type = pointer->base;
    HdLvalue to = lower_object_at(c->args[0], type), from = lower_object_at(c->args[1], type);
    HdIrMemory piece = piece_of(l, type);
    for (uint64_t at = 0; at < type_size(type); at += ir_memory_size(piece)) {
        HdValue value = lower_load_as(l, lower_subobject(l, from, at, type), piece);
        value->flags = flags;
        lower_store_as(l, lower_subobject(l, to, at, type), piece, value);
    }
    return NULL;
}

static HdValue load_read_only(HdLowering *l, const HdIntrinsicCall *c)
{
    return load_with(l, c, IR_INVARIANT);
}

static HdValue load_volatile(HdLowering *l, const HdIntrinsicCall *c)
{
    return load_with(l, c, IR_VOLATILE);
}

/* ---- Math ---- */

HdValue lower_cuda_approximation(HdLowering *l, HdOp op, HdValue x)
{
    static const char *const accurate[] = {"exp2f", "log2f", "sinf", "cosf", "tanhf"};
    HdValue fallback =
        lower_library_function(l, accurate[op - IR_FAST_EXP2], IR_F32, (HdValueList){&x, 1, 1});
    return ir_build(&l->b, op, IR_F32, x, fallback, NULL);
}

static HdValue approximate(HdLowering *l, const HdIntrinsicCall *c)
{
    return lower_cuda_approximation(l, c->row->op, c->args[0]);
}

/* ---- The table ---- */

/* clang-format off */
#define ROW(text, count, lowering, ...) {.name = text, .arg_count = count, .lower = lowering, .op = __VA_ARGS__}
#define OWN(name, ...) ROW("__builtin_heddle_" name, __VA_ARGS__)
#define REAL(name, count, op) ROW(name, count, plain, op), ROW(name "f", count, plain, op)

static const HdIntrinsic intrinsics[] = {
    OWN("thread_index", 1, on_axis, IR_THREAD_INDEX),
    OWN("block_index", 1, on_axis, IR_BLOCK_INDEX),
    OWN("block_size", 1, on_axis, IR_BLOCK_SIZE),
    OWN("grid_size", 1, on_axis, IR_GRID_SIZE),
    OWN("lane", 0, plain, IR_WARP_LANE),
    OWN("unsupported", 1, plain, IR_UNSUPPORTED),
    OWN("load_read_only", 2, load_read_only, IR_LOAD),
    OWN("load_volatile", 2, load_volatile, IR_LOAD),
    OWN("from_shared", 1, plain, IR_FROM_SHARED),
    OWN("is_shared", 1, plain, IR_IS_SHARED),
    OWN("is_global", 1, plain, IR_IS_GLOBAL),
    ROW("__nvvm_get_smem_pointer", 1, plain, IR_TO_SHARED),
    ROW("__builtin_current_arch", 0, plain, IR_ARCH),
    ROW("clock64", 0, plain, IR_CLOCK),
    ROW("__nanosleep", 1, plain, IR_SLEEP),
    ROW("malloc", 1, plain, IR_HEAP_ALLOCATE),
    ROW("free", 1, plain, IR_HEAP_RELEASE),
    ROW("__trap", 0, trap, IR_ABORT),

    ROW("__syncthreads", 0, plain, IR_SYNC_BLOCK),
    ROW("__syncthreads_count", 1, plain, IR_SYNC_COUNT),
    ROW("__syncthreads_and", 1, plain, IR_SYNC_ALL),
    ROW("__syncthreads_or", 1, plain, IR_SYNC_ANY),
    ROW("__syncwarp", 1, plain, IR_SYNC_WARP),
    ROW("__activemask", 0, plain, IR_WARP_ACTIVE),
    ROW("__ballot_sync", 2, plain, IR_WARP_BALLOT),
    ROW("__any_sync", 2, plain, IR_WARP_ANY),
    ROW("__all_sync", 2, plain, IR_WARP_ALL),
    ROW("__shfl_sync", 4, plain, IR_WARP_SHUFFLE),
    ROW("__shfl_up_sync", 4, plain, IR_WARP_UP),
    ROW("__shfl_down_sync", 4, plain, IR_WARP_DOWN),
    ROW("__shfl_xor_sync", 4, plain, IR_WARP_XOR),
    ROW("__reduce_add_sync", 2, reduce_mask_first, IR_ADD),
    ROW("__reduce_min_sync", 2, reduce_mask_first, IR_SMIN, .unsigned_op = IR_UMIN),
    ROW("__reduce_max_sync", 2, reduce_mask_first, IR_SMAX, .unsigned_op = IR_UMAX),
    ROW("__reduce_and_sync", 2, reduce_mask_first, IR_AND),
    ROW("__reduce_or_sync", 2, reduce_mask_first, IR_OR),
    ROW("__reduce_xor_sync", 2, reduce_mask_first, IR_XOR),
    ROW("__nvvm_redux_sync_add", 2, reduce_mask_last, IR_ADD),
    ROW("__nvvm_redux_sync_min", 2, reduce_mask_last, IR_SMIN),
    ROW("__nvvm_redux_sync_max", 2, reduce_mask_last, IR_SMAX),
    ROW("__nvvm_redux_sync_umin", 2, reduce_mask_last, IR_UMIN),
    ROW("__nvvm_redux_sync_umax", 2, reduce_mask_last, IR_UMAX),
    ROW("__nvvm_redux_sync_and", 2, reduce_mask_last, IR_AND),
    ROW("__nvvm_redux_sync_or", 2, reduce_mask_last, IR_OR),
    ROW("__nvvm_redux_sync_xor", 2, reduce_mask_last, IR_XOR),

    ROW("__threadfence", 0, plain, IR_FENCE),
    ROW("atomicAdd", 2, atomic_update, IR_ADD, .float_op = IR_FADD),
    ROW("atomicSub", 2, atomic_update, IR_SUB),
    ROW("atomicMin", 2, atomic_update, IR_SMIN, .unsigned_op = IR_UMIN),
    ROW("atomicMax", 2, atomic_update, IR_SMAX, .unsigned_op = IR_UMAX),
    ROW("atomicAnd", 2, atomic_update, IR_AND),
    ROW("atomicOr", 2, atomic_update, IR_OR),
    ROW("atomicXor", 2, atomic_update, IR_XOR),
    ROW("atomicExch", 2, atomic, IR_ATOMIC_SWAP),
    ROW("atomicInc", 2, atomic, IR_ATOMIC_INC),
    ROW("atomicDec", 2, atomic, IR_ATOMIC_DEC),
    ROW("atomicCAS", 3, atomic, IR_ATOMIC_CAS),

    ROW("__popc", 1, count_bits, IR_POPCOUNT),
    ROW("__popcll", 1, count_bits, IR_POPCOUNT),
    ROW("__clz", 1, count_bits, IR_CLZ),
    ROW("__clzll", 1, count_bits, IR_CLZ),
    ROW("__brev", 1, plain, IR_BIT_REVERSE),
    ROW("__brevll", 1, plain, IR_BIT_REVERSE),
    ROW("__byte_perm", 3, plain, IR_BYTE_PERMUTE),
    ROW("__mulhi", 2, plain, IR_SMUL_HIGH),
    ROW("__mul64hi", 2, plain, IR_SMUL_HIGH),
    ROW("__umulhi", 2, plain, IR_MUL_HIGH),
    ROW("__umul64hi", 2, plain, IR_MUL_HIGH),

    ROW("__float_as_int", 1, reinterpret, IR_BITCAST),
    ROW("__float_as_uint", 1, reinterpret, IR_BITCAST),
    ROW("__int_as_float", 1, reinterpret, IR_BITCAST),
    ROW("__uint_as_float", 1, reinterpret, IR_BITCAST),
    ROW("__double_as_longlong", 1, reinterpret, IR_BITCAST),
    ROW("__longlong_as_double", 1, reinterpret, IR_BITCAST),

    OWN("exp2", 1, approximate, IR_FAST_EXP2),
    ROW("__log2f", 1, approximate, IR_FAST_LOG2),
    ROW("__sinf", 1, approximate, IR_FAST_SIN),
    ROW("__cosf", 1, approximate, IR_FAST_COS),
    ROW("__tanhf", 1, approximate, IR_FAST_TANH),
    ROW("__fdividef", 2, plain, IR_FAST_DIV),
    ROW("rsqrtf", 1, plain, IR_FAST_RSQRT),
    /* The library has these too, but is linked only after a unit has been optimised. */
    REAL("sqrt", 1, IR_FSQRT),
    REAL("fabs", 1, IR_FABS),
    REAL("floor", 1, IR_FFLOOR),
    REAL("ceil", 1, IR_FCEIL),
    REAL("trunc", 1, IR_FTRUNC),
    REAL("rint", 1, IR_FRINT),
    REAL("fmin", 2, IR_FMIN),
    REAL("fmax", 2, IR_FMAX),
};
/* clang-format on */

/* Removes `_block` or `_system` from the end of a name of that length. */
static uint16_t take_scope(const char *name, size_t *length)
{
    const char *suffix = strrchr(name, '_');
    uint16_t scope = !suffix                          ? 0
                     : strcmp(suffix, "_block") == 0  ? IR_TEAM_SCOPE
                     : strcmp(suffix, "_system") == 0 ? IR_SYSTEM_SCOPE
                                                      : 0;
    *length = scope ? (size_t)(suffix - name) : strlen(name);
    return scope;
}

static const HdIntrinsic *find_intrinsic(const HdExpr *call, uint16_t *scope)
{
    const char *name = lower_called_name(call);
    size_t length;
    *scope = take_scope(name, &length);
    for (const HdIntrinsic *row = intrinsics; row < intrinsics + COUNT_OF(intrinsics); row++)
        if (strncmp(row->name, name, length) == 0 && !row->name[length])
            return row->arg_count == call->args.count ? row : NULL;
    return NULL;
}

bool lower_cuda_intrinsic(HdLowering *l, HdExpr *call, HdValue *result)
{
    const HdDecl *callee = call->kind == EXPR_CALL ? lower_direct_callee(call) : NULL;
    if (!lower_called_name(call) ||
        (callee && (callee->body || !(callee->in_system_header || callee->is_implicit))))
        return false;
    HdIntrinsicCall c = {.call = call};
    c.row = find_intrinsic(call, &c.scope);
    if (!c.row)
        return callee && !callee->is_implicit && lower_cuda_form_builtin(l, call, result);
    for (uint32_t i = 0; i < call->args.count; i++)
        c.args[i] = lower_value(l, call->args.items[i]);
    *result = lower_builtin_result(l, c.row->lower(l, &c), call->type);
    return true;
}
