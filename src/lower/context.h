/* What the parts of lowering share, and what a dialect's lowering is written with.
 *
 * A scalar is an IR value of lower_type(): _Bool, char and short are i32s kept extended. The value
 * of a struct, union or vector is the address of an aligned object that holds it, good until the
 * next side effect, and that of a void expression is NULL. After an error, values are arbitrary but
 * usable.
 */
#pragma once

#include "ir/builder.h"
#include "lower/lower.h"

typedef struct HdFlow HdFlow;
typedef struct HdReach HdReach;

/* Where a variable is. */
typedef struct {
    const HdDecl *decl;
    HdValue address;
    bool is_indirect; /* `address` holds a pointer to it */
    void *hidden;     /* the binding that it hides */
} HdBinding;

typedef struct {
    HdArena *arena;
    HdDiags *diags;
    const HdLowerOptions *options;
    HdUnit *unit;
    HdModule *module;
    bool is_cuda, is_opencl;
    const void *dialect; /* for the use of lower/openmp: the innermost loop's HdOmpSharing */

    HdMap symbols; /* by declaration */
    HdMap strings; /* their symbols, by contents */
    /* By array: its mentions other than reads of an element. Bodies that were counted are keys too.
     */
    HdMap exposures;
    VEC(HdReach *) reached; /* the definitions that the device needs, in the order found */
    uint32_t unnamed_count;

    /* The function being lowered. Move `b` freely, so long as it stays at the end of a block. */
    HdBuilder b;
    HdReach *reach;
    const HdDecl *function; /* NULL in a kernel */
    HdMap bindings;         /* by declaration */
    VEC(HdBinding *) binding_stack;
    HdFlow *flow;
    HdValue result_address, variadic_slots;
    HdValue range; /* in OpenCL, its hidden parameter */
    bool has_passed_limit;
    HdMap reported; /* the messages of its errors */
} HdLowering;

/* ---- Functions and symbols: unit.c, symbol.c, facts.c ---- */

/* Start the body of a kernel, for the construct at `loc`. Functions do not nest: those that it
 * reaches are lowered later. */
void lower_begin_kernel(HdLowering *l, HdFunc *fn, HdLoc loc);
/* Returns, if the end is reachable. */
void lower_finish_function(HdLowering *l);

/* Of a function or a variable with static storage. Its definition, if here, joins the module. */
HdSymbol *lower_symbol(HdLowering *l, HdDecl *decl);
/* The address of a function of the device library that takes such arguments, and a call of it. */
HdValue lower_library_function(HdLowering *l, const char *name, HdIrType result, HdValueList args);
HdValue lower_call_library(HdLowering *l, const char *name, HdIrType result, HdValueList args);
/* A constant with these bytes. */
HdSymbol *lower_string(HdLowering *l, HdBytes bytes, uint32_t align);

HdKernelArg lower_describe_argument(HdLowering *l, const HdDecl *parameter);
/* Adds a grid kernel's attributes, shared variables and annotations to its metadata. */
/* 0 sets no limit. */
void lower_limit_registers(HdLowering *l, HdKernelInfo *kernel, uint32_t count);
void lower_kernel_facts(HdLowering *l, HdKernelInfo *kernel, HdDecl *decl);

/* An error, with notes on how device code gets there. */
void lower_error(HdLowering *l, HdLoc loc, const char *format, ...) DIAG_FORMAT(3);
/* False, with one error, once the unit has passed this limit or another. */
bool lower_is_within(HdLowering *l, uint64_t amount, const char *what, uint32_t limit);
/* The same for the size of the function. */
bool lower_has_room(HdLowering *l);
/* "WHAT is not supported in device code". */
void lower_unsupported(HdLowering *l, HdLoc loc, const char *what);

/* Stops the program when it gets here, with this line and the message. */
void lower_abort(HdLowering *l, HdLoc loc, const char *message);
/* Otherwise the current function is lowered only since another unit may call it. */
bool lower_is_reached_from_kernel(const HdLowering *l);

/* ---- Types: type.c ---- */

/* IR_VOID for void, IR_PTR for an aggregate. Both report a type that devices lack, at l->b.loc. */
HdIrType lower_type(HdLowering *l, const HdType *type);
HdIrMemory lower_memory(HdLowering *l, const HdType *scalar);
/* An i64 of bytes. A variable length is read from its variable, which must be bound. */
HdValue lower_size(HdLowering *l, const HdType *type);
/* Between scalar types, or to void. */
HdValue lower_convert(HdLowering *l, HdValue value, const HdType *from, const HdType *to);
/* An IR_BOOL: whether a scalar is not zero. */
HdValue lower_truth(HdLowering *l, HdValue value);

/* ---- Objects: lvalue.c, variable.c ---- */

typedef struct {
    HdValue address;
    const HdType *type;
    const HdField *bit_field; /* if it is one; `address` is that of its first byte */
    uint32_t align;
} HdLvalue;

/* An object that is aligned as its type asks. */
HdLvalue lower_object_at(HdValue address, const HdType *type);
HdLvalue lower_lvalue(HdLowering *l, HdExpr *expr);
/* These honour volatile and _Atomic, and take whole arrays too, as they do structs. A store gives
 * the value that the object then has. */
HdValue lower_load(HdLowering *l, HdLvalue object);
HdValue lower_store(HdLowering *l, HdLvalue object, HdValue value);

/* Uninitialised, and private to whoever runs the current point. The type may be variably sized. */
HdValue lower_allocate(HdLowering *l, const HdType *type);
/* Allocates and binds an automatic variable, without initialising it. Returns its address. */
HdValue lower_declare(HdLowering *l, HdDecl *variable);
/* The same, with the type, alignment and allocator of another. */
HdValue lower_declare_as(HdLowering *l, HdDecl *variable, const HdDecl *model);
/* The same, then its initialiser: what a STMT_DECL does. */
void lower_define(HdLowering *l, HdDecl *variable);
void lower_initialise(HdLowering *l, HdLvalue object, const HdInit *init);
/* By its innermost binding, else its symbol. */
HdValue lower_variable_address(HdLowering *l, HdDecl *variable);

/* Any variable can be bound, globals and the lengths of VLAs too, until its scope is left. */
void lower_bind(HdLowering *l, const HdDecl *variable, HdValue address);
bool lower_is_bound(const HdLowering *l, const HdDecl *variable);
uint32_t lower_enter_scope(const HdLowering *l);
void lower_leave_scope(HdLowering *l, uint32_t scope);

/* ---- Expressions: expr.c, operator.c ---- */

/* Each needs a reachable point, and leaves one. */
HdValue lower_value(HdLowering *l, HdExpr *expr);
/* An IR_BOOL, from any scalar. */
HdValue lower_condition(HdLowering *l, HdExpr *expr);
void lower_effects(HdLowering *l, HdExpr *expr);

/* `left op right`, for OPERATOR_ADD to OPERATOR_LOGICAL_OR. Both are values of `type`, except that
 * a shift's count is any integer, and that an i64 is added to or subtracted from a pointer. So is
 * the result, which is wrapped to a narrow type; but comparisons, && and || give an IR_BOOL. */
HdValue lower_operator(HdLowering *l, HdOperator op, const HdType *type, HdValue left,
                       HdValue right);

/* ---- Vectors: vector.c ---- */

/* A new array with the value of each element of a vector. */
HdValue *lower_elements(HdLowering *l, HdExpr *expr);
/* The vector that has them. */
HdValue lower_vector_from(HdLowering *l, const HdType *type, HdValue *elements);
/* The bits of a value as another type of the same size, one of them a vector. */
HdValue lower_reinterpreted(HdLowering *l, HdExpr *expr, const HdType *type);

/* ---- Atomics: atomic.c ---- */

/* `flags` are IR_ORDERED and IR_TEAM_SCOPE. Objects are scalars, bit-fields included. */
HdValue lower_atomic_load(HdLowering *l, HdLvalue object, uint16_t flags);
void lower_atomic_store(HdLowering *l, HdLvalue object, HdValue value, uint16_t flags);
/* Returns the old value. */
HdValue lower_atomic_swap(HdLowering *l, HdLvalue object, HdValue value, uint16_t flags);

/* One ATOMIC_UPDATE, of an object that is no bit-field. Returns the old value. */
HdValue lower_atomic_combine(HdLowering *l, HdLvalue object, HdOp combiner, HdValue operand,
                             uint16_t flags);

typedef struct {
    HdValue before, after;
} HdUpdate;

/* The new value from the old, both of the object's type. It may run many times. */
typedef HdValue HdUpdater(HdLowering *l, void *context, HdValue old);

/* By a compare-and-swap loop. */
HdUpdate lower_atomic_loop(HdLowering *l, HdLvalue object, HdUpdater *updater, void *context,
                           uint16_t flags);
/* `object op= right`, computed in `operation_type` as for EXPR_COMPOUND_ASSIGN: one ATOMIC_UPDATE
 * where that is the same, else a loop. */
HdUpdate lower_atomic_operator(HdLowering *l, HdLvalue object, HdOperator op,
                               const HdType *operation_type, HdValue right, uint16_t flags);

/* ---- Statements: stmt.c ---- */

/* Whether the current block still lacks its terminator. Nothing may be built if not. */
bool lower_is_reachable(const HdLowering *l);
/* A statement that no jump may enter or leave, as the body of an OpenMP construct. If it declares
 * variables they stay bound. */
void lower_structured_block(HdLowering *l, HdStmt *stmt);
/* Likewise the body of a loop, in a BLOCK that its `continue` leaves. It ends reachable. */
void lower_loop_body(HdLowering *l, HdStmt *loop);

/* Move into an arm of a construct. */
void lower_enter_arm(HdLowering *l, HdInst *construct, uint32_t arm);
/* End the current arm, if reachable, with a BREAK of `construct`, which carries `value` unless that
 * is NULL. Then move to the end of the block that holds the construct. */
void lower_leave_arm(HdLowering *l, HdInst *construct, HdValue value);
