/* Constant evaluation. It folds what gcc accepts in a static initialiser, reports nothing,
 * and declines whatever has a side effect or no result. As in gcc, signed overflow wraps. */
#pragma once

#include "front/ast.h"

typedef enum { CONSTANT_INTEGER, CONSTANT_FLOAT, CONSTANT_ADDRESS } HdConstantKind;

struct HdConstant {
    HdConstantKind kind;
    uint64_t integer; /* extended as its type asks; of an address, the offset in bytes */
    long double real; /* already rounded to its type, after every operation */
    /* Of an address: an EXPR_DECL, EXPR_COMPOUND_LITERAL or EXPR_STRING with static storage.
     * A pointer made from an integer is a CONSTANT_INTEGER. */
    HdExpr *base;
};

bool constant_evaluate(HdExpr *expr, HdConstant *result);
bool constant_integer(HdExpr *expr, int64_t *result);

/* constant_wide.c: of any integer type, extended to 128 bits as that type asks. */
typedef unsigned __int128 HdWide;
bool constant_wide(HdExpr *expr, HdWide *result);
bool constant_is_wide(const HdType *type);

/* constant_complex.c: of any arithmetic type, as the real and the imaginary part. */
bool constant_complex(HdExpr *expr, long double parts[2]);

/* constant_call.c: of an EXPR_CALL or EXPR_BUILTIN. */
bool constant_call(HdExpr *call, HdConstant *result);
/* If it compares __builtin_current_arch() with a constant, which many architectures answer alike.
 */
bool constant_compare_arch(HdExpr *comparison, HdConstant *result);
bool constant_arch_compares(HdArchQuery query, HdOperator op, int limit);

/* Cut to an integer type, and extended as that type asks. */
uint64_t constant_wrap(uint64_t value, const HdType *type);
