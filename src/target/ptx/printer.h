/* The PTX printer's state, shared by its parts. */
#pragma once

#include "opt/alias.h"
#include "opt/liveness.h"
#include "target/gpu/gpu.h"
#include "target/ptx/grid.h"

typedef struct HdPtxClass HdPtxClass;

typedef struct {
    HdArena *arena; /* emptied after each function */
    HdModule *module;
    HdDiags *diags;
    const HdPtxOptions *options;
    HdText *out;
    HdMap grid_kernels; /* an HdPtxGridKernel by symbol */
    HdMap pressures;    /* by function: what gpu_tune has returned */
    HdMap file_numbers;
    VEC(const char *) files;

    /* Of the current function. Its body is printed first, since that counts the registers. */
    HdFunc *fn;
    HdText prologue, body;
    HdSpaces spaces;
    const uint32_t *use_counts;
    /* These are by id. */
    bool *is_needed, *is_folded; /* in a register; into some user */
    const char **registers;
    HdPtxClass **classes; /* of values that share a register */
    HdLiveness liveness;
    uint32_t register_counts[IR_SCALAR_COUNT], short_register_count, register_limit;
    HdLoc loc; /* the latest that was printed */
} HdPtxPrinter;

#define PTX_FORMAT(p, ...) arena_printf((p)->arena, __VA_ARGS__)

/* What goes before the name of a function's own parameter or object, which must hide no symbol. */
static inline const char *ptx_own(const HdPtxPrinter *p)
{
    return p->options->is_standalone ? "$" : "";
}

/* operands.c */

/* One instruction, without its semicolon. */
void ptx_emit(HdPtxPrinter *p, const char *format, ...) __attribute__((format(printf, 2, 3)));
void ptx_emit_trap(HdPtxPrinter *p);
const char *ptx_temporary(HdPtxPrinter *p, HdIrType type);
/* A pointer into shared memory is held in an i32. */
bool ptx_is_short_pointer(const HdPtxPrinter *p, const HdInst *value);
HdIrType ptx_register_type(const HdPtxPrinter *p, const HdInst *value);
/* A register or an immediate. A pointer is given as an address in `space`, or else generic. */
const char *ptx_operand(HdPtxPrinter *p, const HdInst *value);
const char *ptx_operand_in(HdPtxPrinter *p, const HdInst *value, HdSpace space);
/* For a value that is assigned to `target`, which may be a pointer in some space. */
const char *ptx_operand_for(HdPtxPrinter *p, const HdInst *value, const HdInst *target);
/* An address operand in brackets, with any constant offset split off. */
const char *ptx_address_in(HdPtxPrinter *p, const HdInst *pointer, HdSpace space);
/* Never an immediate. */
const char *ptx_in_register(HdPtxPrinter *p, const HdInst *value);
/* Such as "b32", "f64" or "pred"; with `kind` in place of an integer's 'b'. */
const char *ptx_type(HdPtxPrinter *p, HdIrType type, char kind);
const char *ptx_space_suffix(HdSpace space);
const char *ptx_name_of(HdPtxPrinter *p, const HdSymbol *symbol);
void ptx_declare_registers(HdPtxPrinter *p);

/* shared.c */
HdPass ptx_narrow_shared_offsets;

/* select.c */

/* x * y + addend, of which `y` or `addend` may be NULL. */
typedef struct {
    const HdInst *x, *y, *addend;
    const char *mode; /* of the product: "lo.s32", "wide.u32" */
} HdPtxSum;

static inline bool ptx_is_sum(const HdInst *inst)
{
    return inst->op == IR_ADD || inst->op == IR_PTRADD || inst->op == IR_MUL;
}

void ptx_select(HdPtxPrinter *p);
HdPtxSum ptx_sum_of(const HdPtxPrinter *p, const HdInst *inst);
const HdInst *ptx_predicate_of(const HdInst *condition, bool *is_negated);
HdAddress ptx_split_address(const HdInst *pointer);

/* registers.c */

void ptx_coalesce(HdPtxPrinter *p);
/* The register that an instruction, parameter or result defines. */
const char *ptx_register(HdPtxPrinter *p, const HdInst *value);
/* Whether something in that register is still needed after `place`. */
bool ptx_is_register_in_use(HdPtxPrinter *p, const HdInst *value, const HdInst *place);
bool ptx_needs_move(HdPtxPrinter *p, const HdInst *target, const HdInst *value);
/* Gives them the operands of `source`. */
void ptx_assign(HdPtxPrinter *p, const HdValueList *targets, const HdInst *source);

/* arithmetic.c, effects.c and warp.c */
void ptx_print_pure(HdPtxPrinter *p, const HdInst *inst);
void ptx_print_effect(HdPtxPrinter *p, const HdInst *inst);
void ptx_print_convergent(HdPtxPrinter *p, const HdInst *inst);
/* As atomics spell it, but for the number of bits: "min.s". */
const char *ptx_combiner(HdOp combiner);

/* forms.c */
void ptx_print_form(HdPtxPrinter *p, const HdInst *inst);
void ptx_print_asm(HdPtxPrinter *p, const HdInst *inst);
void ptx_print_shared_address(HdPtxPrinter *p, const HdInst *inst);

/* function.c */
void ptx_print_signature(HdPtxPrinter *p, const HdFunc *fn);
void ptx_print_function(HdPtxPrinter *p, HdFunc *fn);

/* variables.c */
void ptx_print_variables(HdPtxPrinter *p);
/* Every object is aligned for the widest access, and padded for a narrow atomic's word. */
const char *ptx_object(HdPtxPrinter *p, const char *name, uint64_t size, uint32_t align);
/* The most that it adds to its space, padding included. */
uint64_t ptx_object_footprint(uint64_t size, uint32_t align);

/* launch.c: the comment that ptx_read_kernel reads. */
void ptx_put_launch(HdText *out, const HdGpuLaunch *launch, uint32_t needs);
void ptx_put_grid_launch(HdText *out, const HdPtxGridKernel *kernel, uint32_t needs);
