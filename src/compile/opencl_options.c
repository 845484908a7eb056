/* The options of OpenCL's compiler (OpenCL 1.2, 5.6.4). */
#include "compile/flags.h"
#include "compile/opencl.h"

#include <string.h>

static bool read_version(HdOpenclOptions *options, const char *name)
{
    static const char *const names[] = {"CL1.0", "CL1.1", "CL1.2"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcasecmp(name, names[i]) == 0) {
            options->version = 100 + 10 * (int)i;
            return true;
        }
    }
    return false;
}

/* These allow or ask for what is so anyway. */
static bool changes_nothing(const char *flag)
{
    static const char *const flags[] = {
        "-cl-denorms-are-zero",
        "-cl-fp32-correctly-rounded-divide-sqrt",
        "-cl-mad-enable",
        "-cl-no-signed-zeros",
        "-cl-unsafe-math-optimizations",
        "-cl-finite-math-only",
        "-cl-strict-aliasing",
        "-cl-kernel-arg-info",
    };
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (strcmp(flag, flags[i]) == 0)
            return true;
    return false;
}

bool compile_opencl_option(HdCompiler *compiler, HdOpenclOptions *options, const char *flag,
                           const char *value)
{
    static const char standard[] = "-cl-std=";
    if (compile_preprocessor_flag(compiler->arena, &options->preprocess, flag, value))
        return true;
    if (text_starts_with(flag, standard))
        return read_version(options, flag + strlen(standard));
    if (strcmp(flag, "-cl-single-precision-constant") == 0)
        options->has_single_constants = true;
    else if (strcmp(flag, "-cl-fast-relaxed-math") == 0)
        options->has_relaxed_math = true;
    else if (strcmp(flag, "-cl-opt-disable") == 0)
        compiler->options.level = 0;
    else
        return changes_nothing(flag);
    return true;
}
