/* The layout of the binary form, shared by its encoder and decoder. Any change to it, or to the
 * meaning of a stored enum, needs a new IR_BINARY_VERSION.
 *
 * After the header every number is a LEB128 varint, zigzagged if it is signed.
 *
 *   module    header, count {length, bytes}, count {symbol}, the symbols' bodies in order
 *   symbol    name, source name, SYMBOL_BIT_*, linkage, location, then
 *               a function: result, count {type}, inlining, and a kernel's kind, [mangled name],
 *                 {argument} and count {fact}
 *               a variable: size, align, space
 *             and the size of its body
 *   fact      kind, first and last architecture, value
 *   value     kind, then a number, a real's bits, count {byte} or count {value}
 *   variable  [bytes], count {offset, symbol, addend}
 *   function  a block: instructions up to a terminator
 *   inst      op, type | INST_BIT_*, [flags, memory, align], [file], [line change, column],
 *             [immediate], count {operand}, and for a construct count {parameter's type},
 *             count {result's type} and its arms
 *
 * Strings are indices into the module's table; a file is one more, or 0 for none. Values are
 * numbered as they become visible. A BREAK's immediate is how many constructs it skips. */
#pragma once

#include "ir/binary.h"

#define IR_MAGIC "HDIR"

/* Little-endian. Every version starts with these members. */
typedef struct {
    char magic[4];
    uint32_t version;
    uint64_t size;     /* of what follows */
    uint64_t checksum; /* likewise */
} HdEncodedHeader;

enum {
    SYMBOL_BIT_FUNC = 1,
    SYMBOL_BIT_KERNEL = 2,
    SYMBOL_BIT_SYSTEM = 4,
    SYMBOL_BIT_CONSTANT = 8,
    SYMBOL_BIT_MAPPED = 16,
    SYMBOL_BIT_DATA = 32,
    SYMBOL_BITS = 63,
};

enum {
    INST_TYPE_MASK = 7,
    INST_BIT_DETAILS = 8,
    INST_BIT_NEW_FILE = 16,
    INST_BIT_NEW_PLACE = 32,
    INST_BITS = 63,
};

/* The low bits of an operand. The others hold, in turn: how far back the value is; the type, with
 * the bits following; the type; the symbol's index. */
typedef enum { OPERAND_VALUE, OPERAND_CONST, OPERAND_UNDEF, OPERAND_SYMBOL } HdOperandKind;
enum { OPERAND_KIND_BITS = 2 };

/* ---- A library's index ---- */

#define IR_INDEX_MAGIC "HDIX"

/* After the module come four arrays of uint32_t, and then this. They hold the offsets of each
 * string, of each symbol and of each body; and a hash table, with linear probing, of one more than
 * each symbol's number. */
typedef struct {
    uint32_t string_count, symbol_count, slot_count;
    char magic[4];
} HdIndexFooter;

typedef enum {
    INDEX_STRINGS,
    INDEX_SYMBOLS,
    INDEX_BODIES,
    INDEX_SLOTS,
    INDEX_PART_COUNT
} HdIndexPart;

/* ---- Decoding, for the linker ---- */

typedef struct {
    HdSymbol *symbol; /* in the module's `declarations` */
    HdBytes body;
    bool has_data;
    uint32_t offset;
} HdEncodedSymbol;

typedef struct {
    HdModule *declarations;
    VEC(const char *) strings;
    VEC(HdEncodedSymbol) symbols;
    VEC(uint32_t) string_offsets;
    /* With an index, the strings and symbols are zeroed until they are needed. */
    HdBytes bytes;
    const char *index[INDEX_PART_COUNT];
    uint32_t slot_count; /* 0 without one */
} HdEncodedModule;

/* Reads all but the bodies. False after reporting damage. */
bool ir_decode_table(HdEncodedModule *encoded, HdArena *arena, HdDiags *diags, HdBytes bytes);

/* Likewise, but reads nothing if there is an index. */
bool ir_open_library(HdEncodedModule *encoded, HdArena *arena, HdDiags *diags, HdBytes bytes);
/* NULL after reporting damage. */
const HdSymbol *ir_decode_symbol(const HdEncodedModule *encoded, uint32_t index, HdDiags *diags);
/* By the index, sets the flags of the few symbols that may have that name. */
void ir_mark_candidates(const HdEncodedModule *encoded, const char *name, bool *flags);

/* What a body's reference to the symbol of this index stands for. NULL after reporting an error. */
typedef HdSymbol *HdResolver(void *context, uint32_t index);

/* Gives `into`, which already has the symbol's signature, its code or data; not yet verified.
 * False after reporting an error. */
bool ir_decode_body(const HdEncodedModule *encoded, uint32_t index, HdSymbol *into, HdDiags *diags,
                    HdResolver *resolve, void *context);

void ir_report_damage(HdDiags *diags, const char *detail);
