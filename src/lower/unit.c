/* Lowers what the device needs of a unit: it starts from the kernels and the declared definitions,
 * and follows every reference that they make. */
#include "lower/cuda/hooks.h"
#include "lower/internal.h"
#include "lower/opencl/hooks.h"
#include "lower/openmp/hooks.h"

#include <string.h>

static void explain_reach(HdLowering *l)
{
    for (const HdReach *reach = l->reach; reach; reach = reach->from) {
        const HdDecl *decl = reach->decl;
        if (!decl)
            diag_note(l->diags, reach->loc, "in this target region");
        else if (decl->kernel)
            diag_note(l->diags, decl->loc, "in the kernel '%s'", decl->kernel->source_name);
        else if (decl->name && reach->from)
            diag_note(l->diags, reach->loc, "in '%s', which is %s here", decl->name,
                      decl->kind == DECL_FUNCTION ? "called" : "used");
        else if (decl->name)
            diag_note(l->diags, reach->loc, "in '%s', which is declared for the device",
                      decl->name);
    }
}

void lower_error(HdLowering *l, HdLoc loc, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *message = arena_vprintf(l->arena, format, args);
    va_end(args);

    /* Once a function is enough: one variable of a missing type would fail at every use. */
    if (map_get_string(&l->reported, message))
        return;
    map_put_string(l->arena, &l->reported, message, message);
    diag_error(l->diags, loc, "%s", message);
    explain_reach(l);
}

bool lower_is_within(HdLowering *l, uint64_t amount, const char *what, uint32_t limit)
{
    if (amount > limit && !l->has_passed_limit)
        lower_error(l, l->b.loc, "%s exceeds the limit of %u", what, limit);
    l->has_passed_limit |= amount > limit;
    return !l->has_passed_limit;
}

bool lower_has_room(HdLowering *l)
{
    enum { MOST_VALUES = 1 << 21 };
    return lower_is_within(l, l->b.fn->value_count, "the number of operations in this function",
                           MOST_VALUES);
}

void lower_unsupported(HdLowering *l, HdLoc loc, const char *what)
{
    lower_error(l, loc, "%s is not supported in device code", what);
}

bool lower_is_reached_from_kernel(const HdLowering *l)
{
    const HdReach *root = l->reach;
    while (root->from)
        root = root->from;
    return !root->decl;
}

static void begin_definition(HdLowering *l, HdReach *reach, HdLoc loc)
{
    HdFunc *fn = reach->symbol->func;
    l->b = ir_builder_at_end(fn, fn ? &fn->body : NULL, loc);
    l->reach = reach;
    l->function = fn ? reach->decl : NULL;
    l->bindings = l->reported = (HdMap){0};
    l->binding_stack.count = 0;
    l->flow = NULL;
    l->result_address = l->variadic_slots = NULL;
}

void lower_begin_kernel(HdLowering *l, HdFunc *fn, HdLoc loc)
{
    HdReach *reach = ARENA_NEW(l->arena, HdReach);
    *reach = (HdReach){.symbol = fn->symbol, .loc = loc};
    begin_definition(l, reach, loc);
}

void lower_finish_function(HdLowering *l)
{
    if (lower_is_reachable(l))
        lower_return_nothing(l);
}

/* It is blamed on the first call. */
static void lower_missing_overload(HdLowering *l, const HdReach *reach)
{
    const char *message = arena_printf(l->arena, "'%s' has no overload for it", reach->decl->name);
    HdSymbol *text = lower_string(l, (HdBytes){message, strlen(message) + 1}, 1);
    l->b.loc = reach->loc;
    ir_build(&l->b, IR_UNSUPPORTED, IR_VOID, ir_address_of(l->b.fn, text), NULL, NULL);
    lower_finish_function(l);
}

static void lower_definition(HdLowering *l, HdReach *reach)
{
    HdDecl *decl = reach->decl;
    begin_definition(l, reach, decl->loc);
    if (decl->kind == DECL_VARIABLE) {
        lower_static_data(l, reach->symbol->global, decl->type, decl->init);
        return;
    }
    if (!decl->body) {
        lower_missing_overload(l, reach);
        return;
    }
    if (ast_attribute(decl, "noinline"))
        l->b.fn->inlining = INLINE_NEVER;
    else if (ast_attribute(decl, "always_inline"))
        l->b.fn->inlining = INLINE_ALWAYS;
    if (decl->kernel)
        lower_cuda_enter_kernel(l);
    else
        lower_parameters(l);
    lower_function_body(l);
    lower_finish_function(l);
    if (l->is_opencl && ast_attribute(decl, "kernel"))
        lower_opencl_entry(l, decl);
}

/* Whether another unit or the host may ask for it, even if nothing here does. */
static bool is_root(const HdLowering *l, const HdDecl *decl)
{
    if (l->is_cuda)
        return true;
    if (l->is_opencl && decl->body && ast_attribute(decl, "kernel"))
        return true;
    bool is_declared = decl->on_device == ON_DEVICE_ENTER || decl->on_device == ON_DEVICE_LINK;
    bool is_external = decl->linkage == LINKAGE_EXTERNAL;
    if (decl->kind == DECL_FUNCTION)
        return (is_declared || l->options->whole_unit) && is_external &&
               (decl->body || decl->arch_overloads.count) && !decl->is_inline_only;
    return decl->is_defined && (is_declared || (l->options->whole_unit && is_external));
}

/* What has been reached comes first, so that its errors show the way from a kernel. */
static void lower_roots(HdLowering *l)
{
    const HdDeclList *decls = &l->unit->decls;
    uint32_t lowered = 0;
    for (uint32_t next = 0; next <= decls->count; next++) {
        while (lowered < l->reached.count)
            lower_definition(l, l->reached.items[lowered++]);
        if (next < decls->count && is_root(l, decls->items[next])) {
            l->reach = NULL;
            l->b.loc = decls->items[next]->loc;
            lower_symbol(l, decls->items[next]);
        }
    }
}

static HdLowering new_lowering(HdArena *arena, HdDiags *diags, const HdLowerOptions *options,
                               HdUnit *unit)
{
    return (HdLowering){.arena = arena,
                        .diags = diags,
                        .options = options,
                        .unit = unit,
                        .module = ir_module_new(arena)};
}

HdModule *lower_unit(HdArena *arena, HdDiags *diags, const HdLowerOptions *options, HdUnit *unit)
{
    HdLowering l = new_lowering(arena, diags, options, unit);
    lower_omp_kernels(&l);
    lower_roots(&l);
    return l.module;
}

HdModule *lower_cuda_unit(HdArena *arena, HdDiags *diags, const HdLowerOptions *options,
                          HdUnit *unit)
{
    HdLowering l = new_lowering(arena, diags, options, unit);
    l.is_cuda = true;
    lower_roots(&l);
    return l.module;
}

HdModule *lower_opencl_unit(HdArena *arena, HdDiags *diags, const HdLowerOptions *options,
                            HdUnit *unit)
{
    HdLowering l = new_lowering(arena, diags, options, unit);
    l.is_opencl = true;
    lower_roots(&l);
    return l.module;
}
