/* Writes the index that follows a library: see format.h. */
#include "ir/format.h"

#include <assert.h>

static void put_entry(HdText *out, size_t number)
{
    text_append(out, &(uint32_t){(uint32_t)number}, sizeof(uint32_t));
}

HdBytes ir_encode_library(HdArena *arena, const HdModule *module)
{
    HdBytes bytes = ir_encode(arena, module);
    HdEncodedModule table;
    bool is_valid = ir_decode_table(&table, arena, &(HdDiags){.log = {.arena = arena}}, bytes);
    assert(is_valid);
    (void)is_valid;

    HdIndexFooter footer = {table.strings.count, table.symbols.count, 1, IR_INDEX_MAGIC};
    while (footer.slot_count < 2 * footer.symbol_count)
        footer.slot_count *= 2;
    uint32_t *slots = ARENA_ARRAY(arena, uint32_t, footer.slot_count);
    for (uint32_t i = 0; i < footer.symbol_count; i++) {
        const char *name = table.symbols.items[i].symbol->name;
        uint64_t slot = hash_bytes(name, strlen(name));
        while (slots[slot & (footer.slot_count - 1)])
            slot++;
        slots[slot & (footer.slot_count - 1)] = i + 1;
    }

    HdText out = {.arena = arena};
    text_append(&out, bytes.data, bytes.size);
    VEC_FOR_EACH(offset, &table.string_offsets)
        put_entry(&out, *offset);
    VEC_FOR_EACH(symbol, &table.symbols)
        put_entry(&out, symbol->offset);
    VEC_FOR_EACH(symbol, &table.symbols)
        put_entry(&out, (size_t)(symbol->body.data - bytes.data));
    text_append(&out, slots, footer.slot_count * sizeof *slots);
    text_append(&out, &footer, sizeof footer);
    return text_bytes(&out);
}
