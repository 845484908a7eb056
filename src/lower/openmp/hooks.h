/* What the lowering of C asks of OpenMP's. */
#pragma once

#include "lower/context.h"

/* A kernel for each target construct of the unit. */
void lower_omp_kernels(HdLowering *l);
/* A STMT_OMP in device code, at a reachable point. */
void lower_omp_stmt(HdLowering *l, HdStmt *stmt);
/* Storage for a variable, aligned as an allocator asks, and at least to `align`. */
HdValue lower_omp_allocate(HdLowering *l, const HdType *type, uint32_t align, HdExpr *allocator);
/* The address of a `declare target link` variable that is not bound. For such a variable,
 * lower_symbol gives a mapped global that holds a pointer. */
HdValue lower_omp_link_address(HdLowering *l, HdDecl *variable);
