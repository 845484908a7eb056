/* The reader of binary IR, with the verifier and the linker. An input is what follows a module's
 * header, so the checksum is always right. What is accepted must survive a round trip. */
#include "harness.h"
#include "ir/format.h"
#include "ir/text.h"
#include "ir/verify.h"

#include <string.h>

static HdBytes with_header(HdArena *arena, const uint8_t *data, size_t size)
{
    HdEncodedHeader header = {IR_MAGIC, IR_BINARY_VERSION, size, hash_bytes(data, size)};
    char *bytes = arena_alloc(arena, sizeof header + size);
    memcpy(bytes, &header, sizeof header);
    memcpy(bytes + sizeof header, data, size);
    return (HdBytes){bytes, sizeof header + size};
}

static void check_accepted(HdModule *module, HdDiags *diags, HdBytes encoded)
{
    const char *fault = ir_verify(module);
    if (fault)
        fuzz_fail("an invalid module is accepted", fault);
    ir_print(&(HdText){.arena = module->arena}, module);
    if (!ir_link(ir_module_new(module->arena), diags, ir_encode(module->arena, module)))
        fuzz_fail("its encoding is refused", text_string(&diags->log));
    /* Every name is now taken, so these go through the linker's cases. */
    if (ir_link_needed(module, diags, encoded))
        ir_link(module, diags, encoded);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    HdArena arena = {0};
    HdDiags diags = {.log = {.arena = &arena}};
    HdBytes encoded = with_header(&arena, data, size);
    HdModule *module = ir_module_new(&arena);
    if (ir_link(module, &diags, encoded))
        check_accepted(module, &diags, encoded);
    else if (!diags.errors)
        fuzz_fail("a refusal has no message", "");
    arena_free(&arena);
    return 0;
}
