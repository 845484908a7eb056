#include "compile/hosted.h"

#include "compile/stack.h"

#include <fenv.h>
#include <locale.h>

typedef struct {
    HdCompiler *compiler;
    HdCompileStep *step;
    void *context;
} HdHostedCall;

static HdCompileStatus run_guarded(void *context)
{
    const HdHostedCall *call = context;
    if (setjmp(*call->compiler->arena->out_of_memory))
        return COMPILE_OUT_OF_MEMORY;
    return call->step(call->compiler, call->context);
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

    HdCompileStatus status =
        compile_on_deep_stack(run_guarded, &(HdHostedCall){compiler, step, context});

    compiler->arena->out_of_memory = outer;
    fesetenv(&programs_floats);
    uselocale(programs_locale);
    freelocale(plain);
    return status;
}
