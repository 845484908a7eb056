/* The C printer's state, shared by its parts.
 *
 * A vector is printed as one variable per 256-bit register, its parts, because gcc falls back to
 * scalar code for some operations on anything wider. */
#pragma once

#include "opt/passes.h"
#include "target/cpu/print/print.h"

enum { REGISTER_SIZE = 32 };

typedef struct {
    HdText *out;
    HdArena *arena; /* for strings; freed after each function */
    const HdCpuOptions *options;
    HdMap symbol_names;
    uint8_t *mask_sizes; /* by value */
    int indent;
    HdLoc loc;
} HdPrinter;

/* operands.c */
void print_line(HdPrinter *p, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *print_symbol_name(const HdPrinter *p, const HdSymbol *symbol);
const char *print_scalar_type(HdIrType type);
const char *print_memory_type(HdIrMemory memory);
/* Of a value's lanes as it is held. */
uint32_t print_lane_size(const HdPrinter *p, const HdInst *value);
/* 1 for a scalar. */
uint32_t print_part_count(const HdPrinter *p, const HdInst *value);
const char *print_part_type(const HdPrinter *p, const HdInst *value);
const char *print_part(HdPrinter *p, const HdInst *value, uint32_t part);
/* Likewise, but a vector of booleans is converted to lanes of `lane_size` bytes. */
const char *print_part_as(HdPrinter *p, const HdInst *value, uint32_t part, uint32_t lane_size);
void print_define(HdPrinter *p, const HdInst *value, uint32_t part, const char *expression);

/* arithmetic.c, memory.c: one instruction that is neither a construct nor a terminator. */
void print_pure(HdPrinter *p, const HdInst *inst);
void print_effect(HdPrinter *p, const HdInst *inst);

/* narrow.c: NULL where the usual form is as good. */
const char *print_narrow_carried_type(const HdInst *loop, uint32_t index);
const char *print_narrow_expression(HdPrinter *p, const HdInst *inst);

/* function.c */
const char *print_signature(HdPrinter *p, const HdFunc *fn);
void print_function(HdPrinter *p, HdFunc *fn);

#define FORMAT(p, ...) arena_printf((p)->arena, __VA_ARGS__)
