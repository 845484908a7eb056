/* Grid kernels as a target sees them: their names and limits, and whether it can run them. */
#include "target/ptx/grid.h"

#include "ir/builder.h"
#include "ir/forms.h"
#include "opt/passes.h"
#include "target/ptx/printer.h"

#include <string.h>

enum { MAX_ARGUMENT_BYTES = 4096, CONSTANT_BANK = 64 << 10 };

/* ---- What the target lacks ---- */

typedef struct {
    HdArena *arena;
    const HdPtxTarget *target;
    uint32_t last_version;
    HdMap shared_variables;
    uint64_t shared_bytes;
} HdGridCheck;

static const char *unless_it_has(const HdGridCheck *check, HdPtxFeature feature, const char *what)
{
    if (ptx_has(check->target, feature))
        return NULL;
    return arena_printf(check->arena, "%s needs sm_%u or later", what, ptx_first_sm(feature));
}

static const char *object_to_form(const HdGridCheck *check, HdForm form)
{
    if (form.sm <= check->target->sm && form.version <= check->last_version)
        return NULL;
    const char *limit = form.version <= check->last_version
                            ? ""
                            : arena_printf(check->arena, ", and PTX %u.%u is the newest allowed",
                                           check->last_version / 10, check->last_version % 10);
    return arena_printf(check->arena, "'%.*s' needs sm_%u and PTX %u.%u or later%s",
                        (int)strcspn(form.name, "+"), form.name, form.sm, form.version / 10,
                        form.version % 10, limit);
}

static const char *object_to(void *context, const HdInst *inst)
{
    HdGridCheck *check = context;
    VEC_FOR_EACH(arg, &inst->args) {
        const HdGlobal *global = (*arg)->op == IR_GLOBAL ? (*arg)->symbol->global : NULL;
        if (global && global->space == GLOBAL_SHARED &&
            !map_get_pointer(&check->shared_variables, global)) {
            map_put_pointer(check->arena, &check->shared_variables, global, check);
            check->shared_bytes += global->size;
        }
    }
    if (check->shared_bytes > PTX_MAX_STATIC_SHARED)
        return "its shared variables take more than 48 KiB";
    if (ir_is_form(inst))
        return object_to_form(check, ir_form_of(inst));
    if (inst->op == IR_WARP_REDUCE)
        return unless_it_has(check, PTX_WARP_REDUCE, "a reduction across a warp (redux.sync)");
    if ((inst->flags & IR_SYSTEM_SCOPE) && inst->op != IR_FENCE)
        return unless_it_has(check, PTX_SCOPED_ATOMICS, "an atomic for the whole system");
    return NULL;
}

static uint64_t argument_bytes(const HdFunc *kernel)
{
    uint64_t end = 0;
    VEC_FOR_EACH(arg, &kernel->kernel->args)
        end = align_up(end, arg->align) + arg->size;
    return end;
}

static HdObstacle find_obstacle(const HdFunc *kernel, const HdPtxOptions *options)
{
    if (argument_bytes(kernel) > MAX_ARGUMENT_BYTES)
        return (HdObstacle){"its arguments take more than 4096 bytes", kernel->symbol->loc};
    HdGridCheck check = {kernel->module->arena, options->target,
                         .last_version = options->last_version};
    return opt_find_obstacle(kernel, object_to, &check);
}

/* ---- Names ---- */

static bool is_identifier(const char *name)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    return *name > '9' && !name[strspn(name, letters)] && strcmp(name, "_") != 0 &&
           strcmp(name, "WARP_SZ") != 0;
}

/* Two files' internal kernels may have one mangled name, which the first keeps. */
static const char *entry_name(const HdFunc *kernel, HdMap *taken)
{
    HdArena *arena = kernel->module->arena;
    const char *name = kernel->kernel->mangled_name;
    if (!is_identifier(name) || map_get_string(taken, name))
        return ptx_symbol_name(arena, kernel->symbol->name);
    map_put_string(arena, taken, name, taken);
    return name;
}

/* ---- The module ---- */

/* Each file may fill the bank, but a program's files make one module. */
static void fit_constant_bank(HdModule *program)
{
    uint64_t used = 0;
    VEC_FOR_EACH(symbol, &program->symbols) {
        HdGlobal *global = (*symbol)->global;
        if (!global || global->space != GLOBAL_CONSTANT)
            continue;
        uint64_t end = used + ptx_object_footprint(global->size, global->align);
        if (end <= CONSTANT_BANK)
            used = end;
        else
            global->space = GLOBAL_DEVICE;
    }
}

HdPtxGridKernels ptx_settle_grid_kernels(HdModule *program, HdDiags *diags,
                                         const HdPtxOptions *options)
{
    HdPtxGridKernels kernels = {0};
    HdMap names = {0};
    bool has_refused = false;
    VEC_FOR_EACH(symbol, &program->symbols) {
        HdFunc *fn = (*symbol)->func;
        if (!fn || !ir_is_grid_kernel(fn))
            continue;
        HdPtxGridKernel grid = {fn, entry_name(fn, &names), opt_take_launch_bounds(fn), NULL};
        HdObstacle obstacle = find_obstacle(fn, options);
        /* The module must still assemble, for the sake of its other kernels. */
        if (obstacle.reason)
            grid.refusal = opt_refuse_kernel(fn, options->target->name, obstacle,
                                             options->defers_refusals ? NULL : diags);
        has_refused |= obstacle.reason != NULL;
        VEC_PUSH(program->arena, &kernels, grid);
    }
    if (has_refused)
        opt_remove_dead_symbols(program, true);
    fit_constant_bank(program);
    return kernels;
}
