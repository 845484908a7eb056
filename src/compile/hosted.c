#include "compile/hosted.h"

#include <fenv.h>
#include <locale.h>

/* Apart from its caller, whose variables would be indeterminate after the jump. */
static HdCompileStatus run_guarded(HdCompiler *compiler, HdCompileStep *step, void *context)
{
    if (setjmp(*compiler->arena->out_of_memory))
        return COMPILE_OUT_OF_MEMORY;
    return step(compiler, context);
}

/* Numbers must be read, folded and printed as at build time, whatever the program has chosen; and
 * its exception flags must not change. */
HdCompileStatus compile_run_hosted(HdCompiler *compiler, HdCompileStep *step, void *context)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain)
        return COMPILE_OUT_OF_MEMORY;
    locale_t programs_locale = uselocale(plain);
    fenv_t programs_floats;
    fegetenv(&programs_floats);
    fesetenv(FE_DFL_ENV);
    jmp_buf out_of_memory, *outer = compiler->arena->out_of_memory;
    compiler->arena->out_of_memory = &out_of_memory;

    HdCompileStatus status = run_guarded(compiler, step, context);

    compiler->arena->out_of_memory = outer;
    fesetenv(&programs_floats);
    uselocale(programs_locale);
    freelocale(plain);
    return status;
}
