/* What back ends ask of the device library: see <heddle/gpu_abi.h>. */
#include "target/gpu/gpu.h"

#include <heddle/gpu_abi.h>
#include <inttypes.h>

HdValue gpu_call_library(HdBuilder *b, const char *name, HdIrType result, const HdValueList *args)
{
    HdSymbol *symbol = ir_find_symbol(b->fn->module, name);
    if (!symbol) {
        symbol = ir_add_func(b->fn->module, name, result)->symbol;
        VEC_FOR_EACH(arg, args)
            ir_add_func_param(symbol->func, (*arg)->type);
    }
    HdInst *call = ir_call(b, result, ir_address_of(b->fn, symbol));
    VEC_FOR_EACH(arg, args)
        ir_add_arg(b->fn, call, *arg);
    return call;
}

HdValue gpu_message(HdBuilder *b, const char *message)
{
    HdModule *module = b->fn->module;
    const char *text = arena_printf(module->arena, "%s:%u: %s", b->loc.file ? b->loc.file : "",
                                    b->loc.line, message);
    const char *name =
        arena_printf(module->arena, "heddle.message.%" PRIx64, hash_bytes(text, strlen(text)));
    HdSymbol *symbol = ir_find_symbol(module, name);
    symbol = symbol ? symbol : ir_add_global(module, name);
    symbol->linkage = SYMBOL_INTERNAL;
    *symbol->global =
        (HdGlobal){.size = strlen(text) + 1, .align = 1, .is_constant = true, .data = text};
    return ir_address_of(b->fn, symbol);
}

HdValue gpu_state_member(HdBuilder *b, size_t offset)
{
    HdSymbol *state = ir_find_symbol(b->fn->module, HD_GPU_STATE);
    state = state ? state : ir_add_global(b->fn->module, HD_GPU_STATE);
    return ir_offset(b, ir_address_of(b->fn, state), (int64_t)offset);
}
