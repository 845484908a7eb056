#include "compile/reach.h"

enum { MAX_CHAIN_NOTES = 16 };

typedef struct {
    HdArena *arena;
    HdReach reach;
    VEC(HdUse *) queue;
    HdMap noted_lines;
} HdReachSearch;

static bool is_new_line(HdReachSearch *s, const HdUse *use)
{
    const char *key = arena_printf(s->arena, "%s %u %s", use->symbol->name, use->loc.line,
                                   use->loc.file ? use->loc.file : "");
    bool is_new = !map_get_string(&s->noted_lines, key);
    map_put_string(s->arena, &s->noted_lines, key, s);
    return is_new;
}

static void add_use(HdReachSearch *s, HdUse use)
{
    if (use.symbol->linkage == SYMBOL_UNDEFINED && is_new_line(s, &use))
        VEC_PUSH(s->arena, &s->reach.undefined, arena_copy(s->arena, &use, sizeof use));
    if (map_get_pointer(&s->reach.first_uses, use.symbol))
        return;
    VEC_PUSH(s->arena, &s->queue, arena_copy(s->arena, &use, sizeof use));
    map_put_pointer(s->arena, &s->reach.first_uses, use.symbol, VEC_LAST(&s->queue));
}

static void add_uses_by(HdReachSearch *s, const HdUse *user)
{
    const HdSymbol *symbol = user->symbol;
    if (symbol->global) {
        VEC_FOR_EACH(relocation, &symbol->global->relocations)
            add_use(s, (HdUse){relocation->symbol, user, symbol->loc, false});
        return;
    }
    IR_WALK(inst, &symbol->func->body) {
        for (uint32_t i = 0; i < inst->args.count; i++) {
            const HdInst *arg = ir_arg(inst, i);
            if (arg->op == IR_FUNC || arg->op == IR_GLOBAL)
                add_use(s, (HdUse){arg->symbol, user, inst->loc, inst->op == IR_CALL && i == 0});
        }
    }
}

static bool is_root(const HdSymbol *symbol)
{
    return symbol->linkage != SYMBOL_UNDEFINED &&
           (symbol->func ? symbol->func->kernel != NULL : symbol->global->is_mapped);
}

HdReach compile_find_reach(const HdModule *module)
{
    HdReachSearch search = {.arena = module->arena};
    VEC_FOR_EACH(symbol, &module->symbols)
        if (is_root(*symbol))
            add_use(&search, (HdUse){.symbol = *symbol, .loc = (*symbol)->loc});
    for (uint32_t i = 0; i < search.queue.count; i++)
        add_uses_by(&search, search.queue.items[i]);
    return search.reach;
}

static bool is_grid_kernel(const HdSymbol *symbol)
{
    return symbol->func && symbol->func->kernel && symbol->func->kernel->kind == KERNEL_GRID;
}

static void note_user(HdDiags *diags, const HdUse *use)
{
    const char *name = use->symbol->source_name;
    if (use->user)
        diag_note(diags, use->loc, "in '%s', which is %s here", name,
                  use->is_call ? "called" : "used");
    else if (is_grid_kernel(use->symbol))
        diag_note(diags, use->loc, "in the kernel '%s'", name);
    else if (use->symbol->func)
        diag_note(diags, use->loc, "in this target region");
    else
        diag_note(diags, use->loc, "in the value of the device variable '%s'", name);
}

void compile_report_undefined(HdDiags *diags, const HdUse *use)
{
    const HdSymbol *symbol = use->symbol;
    if (symbol->from_system_header)
        diag_error(diags, use->loc, "'%s' is not available on a device", symbol->source_name);
    else
        diag_error(diags, use->loc, "'%s' is not defined for the device", symbol->source_name);

    uint32_t notes = 0;
    const HdUse *root = use;
    while (root->user) {
        root = root->user;
        if (++notes < MAX_CHAIN_NOTES || !root->user)
            note_user(diags, root);
    }
    if (!symbol->from_system_header && !is_grid_kernel(root->symbol))
        diag_note(diags, (HdLoc){0},
                  "the file that defines '%s' must be compiled by heddle, and must name it in "
                  "'#pragma omp declare target'",
                  symbol->source_name);
}

bool compile_provides(const HdModule *module, const HdSymbol *wanted)
{
    const HdSymbol *found = ir_find_symbol(module, wanted->name);
    return found && found->linkage != SYMBOL_UNDEFINED && !found->func == !wanted->func;
}
