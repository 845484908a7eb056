/* hd_options, and the flags in them: see docs/api.md. */
#include "api/heddle/api.h"
#include "compile/flags.h"

/* What every version of the struct has. */
enum { FIRST_OPTIONS_SIZE = offsetof(hd_options, instance_count) + sizeof(size_t) };

static hd_status check_words(const char *const *words, size_t count, const char *member)
{
    for (size_t i = 0; i < count; i++)
        NEED(words && words[i], INVALID_CALL, "hd_options.%s[%zu] is null", member, i);
    return HD_OK;
}

hd_status capi_take_options(const hd_options *from, hd_options *to)
{
    NEED(from->struct_size >= FIRST_OPTIONS_SIZE, INVALID_CALL,
         "hd_options.struct_size must be sizeof(hd_options)");
    for (size_t i = sizeof *to; i < from->struct_size; i++)
        NEED(!((const char *)from)[i], INVALID_OPTION,
             "hd_options has a member set that needs a later heddle than " HEDDLE_VERSION);
    *to = (hd_options){0};
    memcpy(to, from, from->struct_size < sizeof *to ? from->struct_size : sizeof *to);

    NEED(!to->device != !to->arch, INVALID_CALL, "hd_options needs either a device or an arch");
    STEP(check_words(to->flags, to->flag_count, "flags"));
    STEP(check_words(to->instances, to->instance_count, "instances"));
    for (size_t i = 0; i < to->header_count; i++)
        NEED(to->headers && to->headers[i].name && to->headers[i].text, INVALID_CALL,
             "hd_options.headers[%zu] needs a name and a text", i);
    NEED(to->language == HD_LANGUAGE_CUDA || to->language == HD_LANGUAGE_OPENCL, INVALID_OPTION,
         "%d is not an hd_language", (int)to->language);
    NEED(to->language == HD_LANGUAGE_CUDA || !to->instance_count, INVALID_OPTION,
         "OpenCL C has no templates to make instances of");
    return HD_OK;
}

/* ---- Flags ---- */

static bool read_level(HdCompileOptions *options, const char *flag)
{
    if (!text_starts_with(flag, "-O") || flag[2] < '0' || flag[2] > '3' || flag[3])
        return false;
    options->level = flag[2] - '0';
    return true;
}

static bool read_cuda_flag(HdCompileJob *job, const char *flag, const char *value)
{
    static const char standard[] = "-std=";
    HdCompileOptions *options = &job->compiler.options;
    if (text_starts_with(flag, standard))
        return (job->text.standard = compile_cuda_standard(flag + strlen(standard))) != 0;
    if (!strcmp(flag, "-use_fast_math"))
        return job->text.has_fast_math = true;
    if (!strcmp(flag, "-default-device"))
        return options->front.defaults_to_device = true;
    if (!strcmp(flag, "-fmad=true") || !strcmp(flag, "-fmad=false")) {
        options->lower.contract = !strcmp(flag, "-fmad=true");
        return true;
    }
    return compile_preprocessor_flag(job->compiler.arena, &job->text.preprocess, flag, value);
}

static hd_status read_flags(HdCompileJob *job)
{
    const hd_options *given = &job->given;
    HdCompiler *compiler = &job->compiler;
    bool is_cuda = given->language == HD_LANGUAGE_CUDA;
    for (size_t i = 0; i < given->flag_count; i++) {
        const char *flag = given->flags[i], *value = NULL;
        if (compile_flag_needs_value(flag)) {
            NEED(++i < given->flag_count, INVALID_OPTION, "'%s' needs a value", flag);
            value = given->flags[i];
        }
        NEED(read_level(&compiler->options, flag) || compile_common_flag(compiler, flag) ||
                 compile_remark_flag(compiler->diags, flag) ||
                 (is_cuda ? read_cuda_flag(job, flag, value)
                          : compile_opencl_option(compiler, &job->opencl, flag, value)),
             INVALID_OPTION, "'%s' is not a flag for %s", flag, is_cuda ? "CUDA" : "OpenCL C");
    }
    return HD_OK;
}

hd_status capi_apply_options(HdCompileJob *job)
{
    const hd_options *given = &job->given;
    HdArena *arena = job->compiler.arena;
    if (given->arch && strcmp(given->arch, "vulkan") != 0)
        NEED(job->ptx_target = ptx_target_named(given->arch), INVALID_OPTION,
             "the arch '%s' is neither vulkan nor one like sm_80 that heddle knows", given->arch);
    job->compiler.options.level = 3;
    job->compiler.options.lower.contract = true;
    job->opencl.version = 120;
    STEP(read_flags(job));

    HdPreprocessOptions *preprocess =
        given->language == HD_LANGUAGE_CUDA ? &job->text.preprocess : &job->opencl.preprocess;
    for (size_t i = 0; i < given->header_count; i++) {
        hd_header header = given->headers[i];
        VEC_PUSH(arena, &preprocess->headers,
                 (HdNamedText){header.name, {header.text, strlen(header.text)}});
    }
    for (size_t i = 0; i < given->instance_count; i++)
        VEC_PUSH(arena, &job->text.name_expressions, given->instances[i]);
    if (given->device)
        profile_configure_opencl(&given->device->profile, &job->opencl);
    return HD_OK;
}
