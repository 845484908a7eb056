/* Vulkan has no variables with static storage, so a program's all go into one buffer. */
#include "target/spirv/lower.h"

#include <string.h>

enum { MIN_ALIGN = 16 };

static bool has_place(const HdSymbol *symbol, bool with_data)
{
    return symbol->global && !ir_is_shared(symbol->global) &&
           (symbol->global->data != NULL) == with_data;
}

static void place_variables(HdModule *module, HdSpirvProgram *program, HdMap *offsets,
                            bool with_data)
{
    VEC_FOR_EACH(symbol, &module->symbols) {
        if (!has_place(*symbol, with_data))
            continue;
        const HdGlobal *global = (*symbol)->global;
        uint64_t offset =
            align_up(program->data_size, global->align > MIN_ALIGN ? global->align : MIN_ALIGN);
        program->data_size = offset + align_up(global->size ? global->size : 1, MIN_ALIGN);
        map_put_pointer(module->arena, offsets, *symbol,
                        arena_copy(module->arena, &offset, sizeof offset));
        if (global->is_mapped)
            VEC_PUSH(module->arena, &program->variables,
                     (HdSpirvVariable){(*symbol)->name, offset, global->space == GLOBAL_MANAGED});
    }
}

static uint64_t offset_of(const HdMap *offsets, const HdSymbol *symbol)
{
    const uint64_t *offset = map_get_pointer(offsets, symbol);
    return offset ? *offset : 0;
}

void spirv_lay_out_data(HdModule *module, HdSpirvProgram *program, HdMap *offsets)
{
    place_variables(module, program, offsets, true);
    char *data = arena_alloc(module->arena, program->data_size);
    program->data = (HdBytes){data, program->data_size};
    place_variables(module, program, offsets, false);

    VEC_FOR_EACH(symbol, &module->symbols) {
        if (!has_place(*symbol, true))
            continue;
        const HdGlobal *global = (*symbol)->global;
        uint64_t start = offset_of(offsets, *symbol);
        memcpy(data + start, global->data, global->size);
        VEC_FOR_EACH(relocation, &global->relocations) {
            uint64_t target = offset_of(offsets, relocation->symbol) + (uint64_t)relocation->addend;
            memcpy(data + start + relocation->offset, &target, sizeof target);
            VEC_PUSH(module->arena, &program->relocations, start + relocation->offset);
        }
    }
}
