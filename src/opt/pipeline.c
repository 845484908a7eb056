/* The order of the passes. */
#include "ir/text.h"
#include "ir/verify.h"
#include "opt/convergence.h"
#include "opt/motion.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CLEAN_UP_ROUNDS = 6, MAX_LOOP_ROUNDS = 12 };

static void stop_at_fault(HdFunc *fn, const char *name, const char *fault)
{
    if (!fault)
        return;
    HdText dump = {.arena = fn->module->arena};
    ir_print_func(&dump, fn);
    fprintf(stderr, "%s\nheddle: internal error after %s: %s\n", text_string(&dump), name, fault);
    abort();
}

void opt_finish_pass(HdFunc *fn, const HdOptOptions *options, const char *name)
{
    arena_reset(opt_scratch(fn));
    if (options->verify)
        stop_at_fault(fn, name, ir_verify_func(fn));
}

bool opt_run(HdFunc *fn, const HdOptOptions *options, HdPass *pass, const char *name)
{
    const HdControlMap *control = options->verify ? convergence_record(fn) : NULL;
    bool changed = pass(fn);
    if (control && changed)
        stop_at_fault(fn, name, convergence_check(fn, control));
    opt_finish_pass(fn, options, name);
    return changed;
}

/* One walk of the simplifier leaves the next nothing to fold, unless control flow changes. */
void opt_clean_up(HdFunc *fn, const HdOptOptions *options)
{
    OPT_RUN(fn, options, opt_remove_dead_code);
    bool changed = OPT_RUN(fn, options, opt_simplify);
    for (int round = 0; changed && round < MAX_CLEAN_UP_ROUNDS; round++) {
        OPT_RUN(fn, options, opt_remove_dead_code);
        changed = OPT_RUN(fn, options, opt_simplify_flow);
        if (changed)
            OPT_RUN(fn, options, opt_simplify);
    }
}

/* Promoting a pointer variable can reveal constant accesses to what it pointed at. */
void opt_promote_memory(HdFunc *fn, const HdOptOptions *options)
{
    OPT_RUN(fn, options, opt_split_allocas);
    for (bool changed = true; changed;) {
        opt_clean_up(fn, options);
        changed = OPT_RUN(fn, options, opt_privatize);
        changed |= OPT_RUN(fn, options, opt_split_allocas);
    }
}

void opt_function(HdFunc *fn, const HdOptOptions *options)
{
    OPT_RUN(fn, options, opt_read_arguments_in_place);
    OPT_RUN(fn, options, opt_fold_block_size);
    opt_promote_memory(fn, options);
    for (int round = 0; round < MAX_LOOP_ROUNDS; round++) {
        if (options->level > 1 && OPT_RUN(fn, options, opt_unroll))
            opt_promote_memory(fn, options);
        else if (OPT_RUN(fn, options, opt_hoist_invariants))
            opt_clean_up(fn, options);
        else
            return;
    }
    if (OPT_RUN(fn, options, opt_hoist_invariants))
        opt_clean_up(fn, options);
}

void opt_module(HdModule *module, const HdOptOptions *options)
{
    opt_remove_dead_symbols(module, options->is_whole_program);
    if (options->level == 0)
        return;
    opt_inline(module, options, opt_function);
    opt_remove_dead_symbols(module, options->is_whole_program);
    /* Until now, inlining might have made a loop's count constant. */
    VEC_FOR_EACH(symbol, &module->symbols) {
        HdFunc *fn = (*symbol)->func;
        if (options->is_whole_program && fn && fn->body.first &&
            OPT_RUN(fn, options, opt_unroll_by_factors))
            opt_function(fn, options);
    }
}

#define PASS_NAME(id, name) name,
static const char *const names[] = {OPT_OPTIONAL_PASSES(PASS_NAME)};

const char *opt_pass_name(HdOptionalPass pass)
{
    return names[pass];
}

const char *opt_read_pass_names(const char *list, uint32_t *passes)
{
    while (list && *(list += strspn(list, ", "))) {
        size_t length = strcspn(list, ", "), pass = 0;
        while (pass < PASS_COUNT &&
               (strlen(names[pass]) != length || strncmp(names[pass], list, length) != 0))
            pass++;
        if (pass == PASS_COUNT)
            return list;
        *passes |= 1U << pass;
        list += length;
    }
    return NULL;
}

static void leave_as_it_is(HdFunc *fn, const HdOptOptions *options)
{
    opt_finish_pass(fn, options, "opt_inline");
}

bool opt_run_named_pass(HdModule *module, const char *name)
{
    static const struct {
        const char *name;
        HdPass *pass;
    } passes[] = {
        {"sroa", opt_split_allocas},
        {"privatize", opt_privatize},
        {"simplify", opt_simplify},
        {"dce", opt_remove_dead_code},
        {"licm", opt_hoist_invariants},
        {"unroll", opt_unroll},
        {"factors", opt_unroll_by_factors},
        {"hoist", opt_hoist_common},
        {"sink", opt_sink},
        {"arms", opt_merge_arms},
        {"chain", opt_chain_addresses},
    };
    const HdOptOptions options = {.level = 2, .verify = true};
    if (strcmp(name, "inline") == 0) {
        opt_inline(module, &options, leave_as_it_is);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        if (strcmp(name, passes[i].name) != 0)
            continue;
        VEC_FOR_EACH(symbol, &module->symbols)
            if ((*symbol)->func && (*symbol)->func->body.first)
                opt_run((*symbol)->func, &options, passes[i].pass, name);
        return true;
    }
    return false;
}
