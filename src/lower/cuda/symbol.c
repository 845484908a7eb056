/* CUDA's kernels, functions and variables as symbols. The front end has chosen their names. */
#include "lower/cuda/hooks.h"
#include "lower/internal.h"

#include <string.h>

/* ---- Kernels ---- */

static HdKernelInfo *describe_kernel(HdLowering *l, HdDecl *decl)
{
    HdKernelInfo *kernel = ARENA_NEW(l->arena, HdKernelInfo);
    kernel->kind = KERNEL_GRID;
    kernel->mangled_name = decl->kernel->mangled_name;
    VEC_FOR_EACH(parameter, &decl->params)
        VEC_PUSH(l->arena, &kernel->args, lower_describe_argument(l, *parameter));
    lower_kernel_facts(l, kernel, decl);
    return kernel;
}

/* The kernel may assign to its parameters, so each is copied. That also extends a narrow one, of
 * which a launch gives only the low bytes. */
void lower_cuda_enter_kernel(HdLowering *l)
{
    const HdDecl *decl = l->function;
    if (decl->kernel->max_threads)
        ir_build(&l->b, IR_LAUNCH_BOUNDS, IR_VOID, ir_i32(&l->b, decl->kernel->max_threads),
                 ir_i32(&l->b, decl->kernel->min_blocks), NULL);
    for (uint32_t i = 0; i < decl->params.count; i++) {
        HdDecl *parameter = decl->params.items[i];
        lower_store(l, lower_object_at(lower_declare(l, parameter), parameter->type),
                    l->b.fn->params.items[i]);
    }
}

/* ---- Symbols ---- */

static HdSymbolLinkage linkage_of(const HdDecl *decl)
{
    if (decl->linkage != LINKAGE_EXTERNAL)
        return SYMBOL_INTERNAL;
    if (!decl->is_inline_only)
        return SYMBOL_EXPORTED;
    /* Every unit that calls an inline function defines it alike, so it may be inlined at once. */
    return decl->kind == DECL_FUNCTION && !decl->kernel ? SYMBOL_INTERNAL : SYMBOL_WEAK;
}

/* A class is passed by its address, where nvcc passes its bytes. */
static void check_convention(HdLowering *l, const HdDecl *decl)
{
    bool differs = lower_is_aggregate(decl->type->base);
    VEC_FOR_EACH(type, &decl->type->params)
        differs |= lower_is_aggregate(*type);
    if (differs && !decl->kernel && !decl->in_system_header && linkage_of(decl) == SYMBOL_EXPORTED)
        diag_warning(l->diags, decl->loc,
                     "'%s' takes or returns a class by value, so it cannot be linked with code "
                     "from NVIDIA's compilers",
                     decl->name);
}

static void define_function(HdLowering *l, HdDecl *decl, HdSymbol *symbol)
{
    if (!decl->body)
        return;
    symbol->linkage = linkage_of(decl);
    if (decl->kernel) {
        symbol->source_name = decl->kernel->source_name;
        symbol->func->kernel = describe_kernel(l, decl);
    }
    lower_request_definition(l, decl, symbol);
}

static void define_variable(HdLowering *l, HdDecl *decl, HdSymbol *symbol)
{
    static const HdGlobalSpace spaces[] = {
        [SPACE_NONE] = GLOBAL_DEVICE,       [SPACE_DEVICE] = GLOBAL_DEVICE,
        [SPACE_CONSTANT] = GLOBAL_CONSTANT, [SPACE_MANAGED] = GLOBAL_MANAGED,
        [SPACE_SHARED] = GLOBAL_SHARED,     [SPACE_DYNAMIC_SHARED] = GLOBAL_DYNAMIC_SHARED};
    HdGlobal *global = symbol->global;
    global->space = spaces[decl->space];
    if (global->align < lower_alignment(decl))
        global->align = lower_alignment(decl);
    if (decl->space == SPACE_DYNAMIC_SHARED) {
        symbol->linkage = SYMBOL_INTERNAL;
        return;
    }
    if (!decl->is_defined && decl->linkage != LINKAGE_NONE)
        return;
    symbol->linkage = linkage_of(decl);
    if (decl->space == SPACE_SHARED) {
        global->size = type_size(decl->type);
        return;
    }
    global->is_mapped = decl->on_device == ON_DEVICE_ENTER;
    /* The host may fill a const variable that has no initialiser. */
    global->is_constant =
        (lower_qualifiers(decl->type) & (QUAL_CONST | QUAL_VOLATILE)) == QUAL_CONST &&
        (decl->init || !global->is_mapped);
    lower_request_definition(l, decl, symbol);
}

HdSymbol *lower_cuda_symbol(HdLowering *l, HdDecl *decl)
{
    bool is_function = decl->kind == DECL_FUNCTION;
    HdSymbol *symbol = ir_find_symbol(l->module, decl->symbol);
    if (symbol && is_function != (symbol->func != NULL)) {
        lower_error(l, decl->loc, "'%s' shares its symbol with something else", decl->name);
        return lower_unnamed_global(l, "error");
    }
    if (symbol && symbol->linkage != SYMBOL_UNDEFINED && decl->space != SPACE_DYNAMIC_SHARED)
        return symbol;
    if (!symbol && is_function && l->options->is_standalone)
        check_convention(l, decl);
    if (!symbol)
        symbol = is_function ? lower_add_function(l, decl->symbol, decl)->symbol
                             : ir_add_global(l->module, decl->symbol);
    symbol->source_name = decl->name ? decl->name : decl->symbol;
    symbol->from_system_header = decl->in_system_header;
    symbol->loc = decl->loc;
    if (is_function)
        define_function(l, decl, symbol);
    else
        define_variable(l, decl, symbol);
    return symbol;
}
