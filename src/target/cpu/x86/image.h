/* A program's memory while it is being put together. A symbol is a number from 1 that stands for a
 * place in it. */
#pragma once

#include "target/cpu/program.h"
#include "target/cpu/x86/code.h"
#include "target/cpu/x86/native.h"

typedef enum {
    SEGMENT_CODE,
    SEGMENT_CONSTANTS,
    SEGMENT_VARIABLES,
    SEGMENT_ZEROS,
    SEGMENT_COUNT
} HdX86Segment;

typedef struct {
    HdX86Segment segment;
    uint64_t offset;
} HdX86Place;

/* Something is added to the bytes at a place: the symbol's distance, or its address. */
typedef struct {
    HdX86Place place;
    uint32_t symbol;
    HdNativeAddress address;
} HdX86Reference;

typedef struct {
    HdArena *arena;
    HdText segments[SEGMENT_COUNT]; /* of the last, only the size */
    uint64_t align;
    VEC(HdX86Place) symbols;
    VEC(HdX86Reference) distances, addresses;
    HdMap of_ir_symbol, of_constant;
    uint32_t imports[NATIVE_ADDRESS_COUNT];
} HdX86Image;

/* With the program's variables in it. */
HdX86Image x86_start_image(HdModule *program);
uint32_t x86_symbol_of(const HdX86Image *image, const HdSymbol *symbol);
/* `size` is a power of two, and the constant is aligned to it. Equal ones are shared. */
uint32_t x86_add_constant(HdX86Image *image, const void *bytes, uint32_t size);
/* A constant that holds the address of a function of the C library. */
uint32_t x86_import(HdX86Image *image, HdNativeAddress function);

/* layout.c: appends allocated code. */
void x86_add_function(HdX86Image *image, uint32_t symbol, const HdX86Code *code);

/* `entries` maps each kernel's function to its HdCpuBody's. False if the program is too large for
 * its code to reach all of it. */
bool x86_finish_image(HdText *out, HdX86Image *image, const HdCpuProgram *program,
                      const HdMap *entries);
