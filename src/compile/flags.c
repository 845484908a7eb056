#include "compile/flags.h"

bool compile_remark_flag(HdDiags *diags, const char *flag)
{
    bool *wanted = text_starts_with(flag, "-Rpass=")          ? diags->remark_passed
                   : text_starts_with(flag, "-Rpass-missed=") ? diags->remark_missed
                                                              : NULL;
    for (HdRemark remark = 0; wanted && remark < REMARK_COUNT; remark++)
        if (!strcmp(strchr(flag, '=') + 1, diag_remark_name(remark)))
            return wanted[remark] = true;
    return false;
}

bool compile_common_flag(HdCompiler *compiler, const char *flag)
{
    if (!strcmp(flag, "-g"))
        return compiler->options.line_markers = true;
    if (!strcmp(flag, "-w"))
        return compiler->diags->no_warnings = true;
    if (!strcmp(flag, "-Wno-divergent-barrier"))
        return compiler->diags->allows_divergent_barriers = true;
    if (!strcmp(flag, "-Werror"))
        return compiler->diags->warnings_are_errors = true;
    return false;
}

bool compile_preprocessor_flag(HdArena *arena, HdPreprocessOptions *options, const char *flag,
                               const char *value)
{
    if (flag[0] != '-' || !flag[1] || !strchr("DUI", flag[1]))
        return false;
    value = value ? value : flag + 2;
    if (flag[1] == 'I')
        VEC_PUSH(arena, &options->include_folders, value);
    else
        VEC_PUSH(arena, &options->macros, (HdMacroFlag){value, flag[1] == 'U'});
    return true;
}

bool compile_flag_needs_value(const char *flag)
{
    return !strcmp(flag, "-D") || !strcmp(flag, "-U") || !strcmp(flag, "-I");
}
