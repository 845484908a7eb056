/* The binary form, which objects and executables carry. It is versioned, knows its own length, and
 * has a table of symbols from which each body can be decoded alone. */
#pragma once

#include "ir/ir.h"

enum { IR_BINARY_VERSION = 1 };

/* The module must be valid and portable: without vectors. Equal modules give equal bytes. */
HdBytes ir_encode(HdArena *arena, const HdModule *module);

/* The same, followed by an index, with which ir_link_needed reads only the symbols that it needs.
 * It then skips the checksum, so this is for a library that is part of heddle itself. */
HdBytes ir_encode_library(HdArena *arena, const HdModule *module);

/* Takes the first module off a concatenation of them, as the linker makes it, with any zero padding
 * between. The result is empty at the end, and after reporting damage or a newer version. */
HdBytes ir_take_module(HdDiags *diags, HdBytes *modules);

/* The symbols with their linkage, signatures, sizes and kernel metadata, but without code or data.
 * NULL after reporting damage. */
HdModule *ir_read_symbols(HdArena *arena, HdDiags *diags, HdBytes encoded);

/* Adds an encoded module to `into`, resolving symbols by name. These verify what they read, and
 * return false after reporting damage, a second definition or a mismatch of types. */
bool ir_link(HdModule *into, HdDiags *diags, HdBytes encoded);
/* Adds only what `into` leaves undefined, and what that needs in turn, as weak definitions. */
bool ir_link_needed(HdModule *into, HdDiags *diags, HdBytes library);
