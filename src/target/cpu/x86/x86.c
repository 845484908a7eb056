#include "target/cpu/x86/x86.h"

#include "opt/motion.h"
#include "target/cpu/x86/legalize.h"
#include "target/cpu/x86/select/select.h"

static void add_function(HdX86Image *image, HdFunc *fn, const HdOptOptions *options)
{
    OPT_RUN(fn, options, x86_lower_dynamic_allocas);
    if (options->level > 0) {
        x86_tune_loops(fn, options);
        OPT_RUN(fn, options, opt_sink);
    }
    OPT_RUN(fn, options, x86_legalize);
    HdX86Code code = x86_select(image, fn);
    x86_prune(&code);
    x86_schedule(&code);
    x86_allocate(&code);
    x86_add_function(image, x86_symbol_of(image, fn->symbol), &code);
    arena_free(code.arena);
}

void x86_generate(HdText *out, const HdCpuProgram *program, HdDiags *diags,
                  const HdOptOptions *options)
{
    HdModule *module = program->module;
    HdMap entries = {0};
    for (uint32_t i = 0, count = module->symbols.count; i < count; i++) {
        HdFunc *fn = module->symbols.items[i]->func;
        if (fn && fn->kernel)
            map_put_pointer(module->arena, &entries, fn, x86_add_entry(fn));
    }
    HdX86Image image = x86_start_image(module);
    VEC_FOR_EACH(symbol, &module->symbols)
        if ((*symbol)->func)
            add_function(&image, (*symbol)->func, options);
    if (!x86_finish_image(out, &image, program, &entries))
        diag_error(diags, (HdLoc){0}, "the device's code and variables take more than 2 GiB");
}
