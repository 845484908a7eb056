/* The CPU back end's pipeline. */
#include "target/cpu/cpu.h"

#include "opt/specialize.h"
#include "target/cpu/grid/grid.h"
#include "target/cpu/plan/plan.h"
#include "target/cpu/print/print.h"
#include "target/cpu/vectorize/vectorize.h"
#include "target/cpu/x86/x86.h"

#include <stdlib.h>

uint32_t cpu_read_lanes(const char *text, HdDiags *diags)
{
    if (!text || !*text)
        return 0;
    char *end;
    unsigned long count = strtoul(text, &end, 10);
    if (!*end && count <= 64 && !(count & (count - 1)))
        return (uint32_t)count;
    diag_error(diags, (HdLoc){0}, "HEDDLE_CPU_LANES is '%s', not a power of two up to 64", text);
    return 0;
}

const char *cpu_code_symbol(HdCpuVariant variant)
{
    return variant == CPU_AVX2 ? "__heddle_cpu_avx2" : "__heddle_cpu_baseline";
}

/* Where there is an AVX2 version, the baseline is rarely run, but every link waits for it. */
#ifdef __x86_64__
#define BASELINE_LEVEL "-O1"
#else
#define BASELINE_LEVEL "-O2"
#endif

const char *const *cpu_compiler_flags(HdArena *arena, const HdCpuOptions *options, bool is_gcc)
{
    bool is_avx2 = options->variant == CPU_AVX2;
    /* The IR has already made its choices about contraction and aliasing, and may have moved an
     * overflowing operation to where its result is not used. Under
     * -fno-trapping-math, gcc 12 would keep the sign of a zero that passes through an integer. */
    const char *const flags[] = {
        options->opt.level == 0 ? "-O0"
        : is_avx2               ? "-O3"
                                : BASELINE_LEVEL,
        "-std=gnu11",
        "-w",
        "-ffp-contract=off",
        "-fno-math-errno",
        "-fno-strict-aliasing",
        "-fno-delete-null-pointer-checks",
        "-fno-sanitize=signed-integer-overflow,shift,pointer-overflow,object-size",
        is_avx2 ? "-march=x86-64-v3" : NULL,
        /* gcc would move a long sum's arithmetic past all its loads, and spill them. */
        is_gcc ? "-fno-tree-ter" : NULL,
        "-fno-tree-reassoc",
        NULL,
    };
    return arena_copy(arena, flags, sizeof flags);
}

static HdKernelList plan_program(HdModule *program, HdDiags *diags, const HdCpuOptions *options,
                                 bool *suits_c_compiler)
{
    HdUses uses = uses_analyze(program);
    HdKernelList kernels = {0};
    VEC_FOR_EACH(symbol, &program->symbols) {
        HdFunc *fn = (*symbol)->func;
        if (fn && fn->kernel && !ir_is_grid_kernel(fn))
            VEC_PUSH(program->arena, &kernels, (HdKernelEntry){fn, false});
    }
    HdKernelEntry *kernel = kernels.items;
    VEC_FOR_EACH(symbol, &program->symbols) {
        HdFunc *fn = (*symbol)->func;
        if (!fn)
            continue;
        if (!ir_is_grid_kernel(fn))
            services_insert_yields(fn, &uses);
        HdPlanned planned = plan_function(fn, &uses, diags, options);
        *suits_c_compiler |= planned.suits_c_compiler;
        if (fn->kernel && !ir_is_grid_kernel(fn))
            kernel++->reads_extents = planned.reads_extents;
    }
    return kernels;
}

bool cpu_generate(HdText *out, HdModule *program, HdDiags *diags, const HdCpuOptions *options)
{
    opt_specialize(program, (HdTargetFacts){ARCH_CPU, options->variant == CPU_AVX2, 0},
                   &options->opt);
    HdOptOptions whole = options->opt;
    whole.is_whole_program = true;
    grid_prepare(program);
    opt_module(program, &whole);
    opt_refuse_regions(program, "cpu", options->is_named ? diags : NULL);

    HdGridList grids = grid_plan(program, diags, options);
    bool suits_c_compiler = false;
    HdKernelList kernels = plan_program(program, diags, options, &suits_c_compiler);
    /* Outlining adds functions, which get their turn in the same loop. */
    for (uint32_t i = 0; i < program->symbols.count; i++) {
        HdFunc *fn = program->symbols.items[i]->func;
        if (!fn)
            continue;
        outline_forks(fn);
        services_lower(fn);
        opt_finish_pass(fn, &whole, "planning");
        if (whole.level > 0)
            opt_function(fn, &whole);
        bool prefetches = OPT_RUN(fn, &whole, vectorize_prefetch);
        prefetches |= ir_is_grid_kernel(fn) && OPT_RUN(fn, &whole, grid_prefetch);
        if (prefetches)
            opt_clean_up(fn, &whole);
        grid_read_context(fn);
    }
    HdCpuProgram planned = {program, kernels, grids};
    if (options->is_native)
        x86_generate(out, &planned, diags, &whole);
    else
        print_program(out, &planned, options);
    return suits_c_compiler;
}
