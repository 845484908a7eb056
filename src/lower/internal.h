/* What the files that lower C share, beyond what they offer to dialects. */
#pragma once

#include "lower/context.h"

/* Why the device needs something: `from` names `decl` at `loc`. */
struct HdReach {
    HdDecl *decl; /* NULL for a kernel */
    HdSymbol *symbol;
    HdLoc loc;
    const HdReach *from; /* NULL if the source asks for it outright */
};

/* ---- symbol.c, data.c ---- */

/* Has the body or the value of `decl` lowered into `symbol`, after the current function. */
void lower_request_definition(HdLowering *l, HdDecl *decl, HdSymbol *symbol);
/* An internal variable that the source does not name. */
HdSymbol *lower_unnamed_global(HdLowering *l, const char *kind);

/* The size and contents of `global`. All of `init` must be constant. */
void lower_static_data(HdLowering *l, HdGlobal *global, const HdType *type, const HdInit *init);

/* ---- type.c ---- */

bool lower_is_aggregate(const HdType *type);
/* False for a scalar or vector type that devices lack. */
bool lower_is_supported(const HdType *type);
/* Those of an array are its elements'. */
uint8_t lower_qualifiers(const HdType *type);
uint32_t lower_alignment(const HdDecl *variable);
HdIrMemory lower_unsigned_memory(uint64_t size);
/* Between i32 and i64. */
HdValue lower_resize(HdLowering *l, HdValue value, HdIrType type, bool is_signed);
/* An IR_BOOL as a value of an integer type. */
HdValue lower_from_truth(HdLowering *l, HdValue truth, const HdType *type);
/* What stands for a value after an error. */
HdValue lower_placeholder(HdLowering *l, const HdType *type);

/* ---- lvalue.c, bit_field.c ---- */

/* The part of an object at `offset`. */
HdLvalue lower_subobject(HdLowering *l, HdLvalue object, uint64_t offset, const HdType *type);
/* Plain accesses, as volatile and as aligned as `object` is. */
HdValue lower_load_as(HdLowering *l, HdLvalue object, HdIrMemory memory);
void lower_store_as(HdLowering *l, HdLvalue object, HdIrMemory memory, HdValue value);
void lower_copy(HdLowering *l, HdLvalue to, HdLvalue from, HdValue bytes);
/* A new object that holds `value`. */
HdLvalue lower_temporary(HdLowering *l, const HdType *type, HdValue value);

HdValue lower_load_bit_field(HdLowering *l, HdLvalue object);
HdValue lower_store_bit_field(HdLowering *l, HdLvalue object, HdValue value);
/* Bits `first` to `first + width` of an integer. */
HdValue lower_extract_bits(HdLowering *l, HdValue word, uint32_t first, uint32_t width,
                           bool is_signed);
HdValue lower_insert_bits(HdLowering *l, HdValue word, uint32_t first, uint32_t width,
                          HdValue bits);

/* ---- complex.c: for the complex types that are supported ---- */

HdLvalue lower_complex_part(HdLowering *l, HdLvalue object, bool is_imaginary);
HdValue lower_complex_truth(HdLowering *l, const HdType *type, HdValue value);
/* As lower_convert and lower_operator. */
HdValue lower_complex_convert(HdLowering *l, HdValue value, const HdType *from, const HdType *to);
HdValue lower_complex_operator(HdLowering *l, HdOperator op, const HdType *type, HdValue left,
                               HdValue right);
/* NULL unless the expression computes with their parts. */
HdValue lower_complex(HdLowering *l, HdExpr *expr);

/* ---- variable.c, expr.c, vector.c, call.c, builtin.c, atomic.c, atomic_builtin.c ---- */

void lower_define_all(HdLowering *l, const HdDeclList *variables);

/* An IF, marked with what __builtin_expect says of `source`. */
HdInst *lower_branch(HdLowering *l, HdValue condition, const HdExpr *source);
/* The value of an expression, converted. */
HdValue lower_value_as(HdLowering *l, HdExpr *expr, const HdType *type);

/* As lower_operator, for the operator of `expr`. It may fuse a product that is an operand. */
HdValue lower_combine(HdLowering *l, HdExpr *expr, const HdType *type, HdValue left, HdValue right);
HdValue lower_negate(HdLowering *l, const HdType *type, HdValue value);

/* Whether it is a vector that lower_elements computes, and not one that it loads. */
bool lower_works_on_elements(const HdExpr *expr);
/* A scalar expression for an element of a constant vector, or NULL if it is not one. */
HdExpr *lower_element_expression(HdLowering *l, HdExpr *expr, uint32_t index);

/* The function that a call names, or NULL. */
HdDecl *lower_direct_callee(const HdExpr *call);
/* The name of the built-in or function that an expression calls, or "". */
const char *lower_called_name(const HdExpr *expr);
/* A new, undefined function with the IR signature of `decl`. */
HdFunc *lower_add_function(HdLowering *l, const char *name, const HdDecl *decl);
/* Binds the parameters of the current function. */
void lower_parameters(HdLowering *l);
HdValue lower_call(HdLowering *l, HdExpr *call);
HdValue lower_va_arg(HdLowering *l, HdExpr *expr);

/* These take an EXPR_BUILTIN or EXPR_CALL, and return false if they do not know its name. */
bool lower_builtin(HdLowering *l, HdExpr *call, HdValue *result);
bool lower_atomic_builtin(HdLowering *l, HdExpr *call, HdValue *result);
/* An IR_BOOL or an integer of any width as a value of `type`. Others, and NULL, are unchanged. */
HdValue lower_builtin_result(HdLowering *l, HdValue value, const HdType *type);

/* In the order of __builtin_fpclassify's arguments. */
typedef enum {
    CLASS_NAN,
    CLASS_INFINITE,
    CLASS_NORMAL,
    CLASS_SUBNORMAL,
    CLASS_ZERO,
    CLASS_FINITE,
    CLASS_NEGATIVE,
} HdRealClass;

enum { COMPARE_LESS_OR_GREATER = -1, COMPARE_UNORDERED = -2 };

/* These give an IR_BOOL. `comparison` is one of the two above, or an HdOperator. */
HdValue lower_is_in_class(HdLowering *l, HdValue x, HdRealClass class);
HdValue lower_compare_reals(HdLowering *l, int comparison, const HdType *type, HdValue x,
                            HdValue y);

typedef struct {
    HdValue before, succeeded;
} HdExchange;

HdExchange lower_compare_exchange(HdLowering *l, HdLvalue object, HdValue expected, HdValue desired,
                                  uint16_t flags);

/* ---- stmt.c ---- */

/* The body of the current function, which may return. */
void lower_function_body(HdLowering *l);
HdValue lower_statement_expression(HdLowering *l, HdExpr *expr);
/* A RETURN with no value that matters. */
void lower_return_nothing(HdLowering *l);
