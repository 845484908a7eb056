/* The passes, for the pipeline and the back ends. Each returns whether it changed anything, and
 * keeps its working data in opt_scratch, which opt_run frees. */
#pragma once

#include "opt/opt.h"

typedef bool HdPass(HdFunc *fn);

HdPass opt_build_ssa, opt_split_allocas, opt_privatize, opt_simplify, opt_remove_dead_code,
    opt_hoist_invariants, opt_unroll, opt_unroll_by_factors, opt_read_arguments_in_place;
/* For variables that are declared in `block`, when nothing outside it has changed. */
bool opt_build_ssa_in(HdFunc *fn, HdBlock *block);
/* The part of opt_simplify that removing dead code gives more to do, at a fraction of its cost. */
bool opt_simplify_flow(HdFunc *fn);
/* The bytes or halves of an aligned word are loaded or stored as one. */
bool opt_pack_narrow_accesses(HdFunc *fn);
/* Where a kernel requires one size of its blocks. */
bool opt_fold_block_size(HdFunc *fn);

/* For code that is one thread's: see docs/synchronisation.md. */
HdPass opt_remove_barriers, opt_combine_atomics_in_warps, opt_combine_atomics_in_subgroups,
    opt_mark_uniform_branches, opt_reconverge;

/* `visit` sees callees before their callers, each after its own calls were inlined. */
void opt_inline(HdModule *module, const HdOptOptions *options,
                void (*visit)(HdFunc *, const HdOptOptions *));
void opt_remove_dead_symbols(HdModule *module, bool is_whole_program);

bool opt_run(HdFunc *fn, const HdOptOptions *options, HdPass *pass, const char *name);
#define OPT_RUN(fn, options, pass) opt_run(fn, options, pass, #pass)
#define OPT_RUN_OPTIONAL(fn, options, id, pass) \
    (opt_is_enabled(options, id) ? OPT_RUN(fn, options, pass) : false)
/* What opt_run does after a pass, for a transformation of another form. */
void opt_finish_pass(HdFunc *fn, const HdOptOptions *options, const char *name);

/* Simplifies and removes dead code until little is left to gain. */
void opt_clean_up(HdFunc *fn, const HdOptOptions *options);
/* Likewise, and turns what allocas it can into values. */
void opt_promote_memory(HdFunc *fn, const HdOptOptions *options);
/* Everything but inlining. */
void opt_function(HdFunc *fn, const HdOptOptions *options);

static inline HdArena *opt_scratch(const HdFunc *fn)
{
    return arena_scratch(fn->module->arena);
}

/* A zeroed side table, indexed by the ids of the values that exist now. */
#define OPT_TABLE(fn, Type) ARENA_ARRAY(opt_scratch(fn), Type, (fn)->value_count)
