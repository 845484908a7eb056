/* Takes a CUDA file to its output, with the host compiler at work while device code is made. */
#include "compile/cuda.h"
#include "front/lexer.h"
#include "tools/heddle/cmath.h"
#include "tools/heddle/driver.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/wait.h>

struct HdCudaBuild {
    HdCudaFile file;
    HdJob **pass_jobs;
    const char *rule_file; /* of -MD, or NULL */
    HdJob *compiler;       /* to assembly; NULL if it is not needed, or once that has been read */
    bool is_lean;          /* see cmath.h */
    bool is_complete;
};

static bool read_file(HdDriver *driver, const char *path, HdBytes *text)
{
    *text = text_read_file(driver->arena, path);
    return text->data || driver_error(driver, "cannot read '%s': %s", path, strerror(errno));
}

/* ---- Preprocessing ---- */

void cuda_add_dialect(HdDriver *driver, HdWords *words)
{
    WORDS_ADD(driver, words, "-D__HEDDLE__", "-D__CUDACC__", "-D__NVCC__",
              "-D__CUDACC_VER_MAJOR__=13", "-D__CUDACC_VER_MINOR__=0", "-D__CUDACC_VER_BUILD__=0",
              "-D__CUDA_API_VER_MAJOR__=13", "-D__CUDA_API_VER_MINOR__=0");
    driver_add_headers(driver, words);
    WORDS_ADD(driver, words, "-include", "heddle/cuda/cuda_runtime.h");
    VEC_FOR_EACH(macro, &driver->command.cuda_macros)
        WORDS_ADD(driver, words, *macro);
}

static HdWords cxx_command(HdDriver *driver, unsigned kinds)
{
    HdWords words = driver_host_command(driver, 0);
    WORDS_ADD(driver, &words, "-std=gnu++17");
    if (kinds & ARG_PREPROCESS)
        cuda_add_dialect(driver, &words);
    command_select(&driver->command, kinds | ARG_CXX, driver->arena, &words);
    return words;
}

static HdJob *start_preprocessor(HdDriver *driver, const HdSource *source, HdWords words,
                                 bool is_for_device)
{
    const char *output = jobs_temporary(driver->arena, "preprocessed.ii");
    if (is_for_device && source->cuda->rule_file) {
        sources_add_dependency_flags(driver, source, &words);
        WORDS_ADD(driver, &words, "-MF", driver_rename(driver, output, ".d", true));
    }
    if (source->cuda->is_lean)
        WORDS_ADD(driver, &words, CMATH_LEAN_FLAG);
    WORDS_ADD(driver, &words, "-E", "-o", output, "-x", "c++", source->arg->text);
    return driver_start(driver, words,
                        (HdJob){.input = source->standard_input,
                                .log = jobs_temporary(driver->arena, "log"),
                                .product = output,
                                .time = &driver->tools[TOOL_PREPROCESS]});
}

static void start_host_pass(HdDriver *driver, HdSource *source)
{
    HdWords words = cxx_command(driver, ARG_GENERAL | ARG_PREPROCESS);
    driver_keep_colours(driver, &words);
    source->cuda->rule_file = sources_add_dependency_flags(driver, source, &words);
    source->preprocessor = start_preprocessor(driver, source, words, false);
}

void cuda_start(HdDriver *driver, HdSource *source)
{
    const char *path = source->standard_input ? source->standard_input : source->arg->text;
    source->cuda = ARENA_NEW(driver->arena, HdCudaBuild);
    source->cuda->is_lean = !cmath_names_std(diag_source(driver->diags, path)) &&
                            !command_has(&driver->command, "-D__STDCPP_WANT_*");
    start_host_pass(driver, source);
}

static bool finish_host_pass(HdDriver *driver, HdSource *source)
{
    HdCudaBuild *build = source->cuda;
    bool is_fine = job_wait(source->preprocessor);
    if (is_fine && !read_file(driver, source->preprocessor->product, &build->file.preprocessed))
        return false;
    if (is_fine && build->is_lean && !cmath_lean_will_do(build->file.preprocessed)) {
        build->is_lean = false;
        start_host_pass(driver, source);
        return finish_host_pass(driver, source);
    }
    driver_show_log(driver, source->preprocessor);
    return is_fine;
}

static bool start_passes(HdDriver *driver, HdSource *source)
{
    HdCudaFile *file = &source->cuda->file;
    HdText more = {.arena = driver->arena};
    if (source->standard_input)
        text_puts(&more, diag_source(driver->diags, source->standard_input).data);
    VEC_FOR_EACH(arg, &driver->command.args)
        if (arg->kind == ARG_PREPROCESS)
            text_printf(&more, "\n%s %s", arg->text, arg->value ? arg->value : "");
    if (!driver_report(driver,
                       compile_cuda_plan_passes(&driver->compiler, file, text_bytes(&more))))
        return false;

    HdJob **job = source->cuda->pass_jobs = ARENA_ARRAY(driver->arena, HdJob *, file->passes.count);
    VEC_FOR_EACH(pass, &file->passes) {
        HdWords words = cxx_command(driver, ARG_GENERAL | ARG_PREPROCESS);
        WORDS_ADD(driver, &words, "-w", "-fdiagnostics-color=never",
                  arena_printf(driver->arena, "-D__CUDA_ARCH__=%d", pass->cuda_arch));
        *job++ = start_preprocessor(driver, source, words, true);
    }
    return true;
}

/* The headers that this pass reads and the host's does not. */
static HdFileNames files_of_device_alone(HdArena *arena, const HdCudaFile *file, HdBytes pass_text)
{
    HdFileNames of_host = lexer_files(arena, file->preprocessed, true),
                of_pass = lexer_files(arena, pass_text, true), others = {0};
    HdMap known = {0};
    VEC_FOR_EACH(name, &of_host)
        map_put_string(arena, &known, *name, &known);
    VEC_FOR_EACH(name, &of_pass)
        if (!map_get_string(&known, *name))
            VEC_PUSH(arena, &others, *name);
    return others;
}

static bool extend_rule(HdDriver *driver, const HdCudaBuild *build, const HdJob *job, HdBytes text)
{
    if (!build->rule_file || !driver_is_regular(build->rule_file) ||
        !files_of_device_alone(driver->arena, &build->file, text).count)
        return true;
    HdBytes old, more;
    if (!read_file(driver, build->rule_file, &old) ||
        !read_file(driver, driver_rename(driver, job->product, ".d", true), &more))
        return false;
    const char *both = arena_printf(driver->arena, "%s%s", old.data, more.data);
    return driver_write(driver, build->rule_file, (HdBytes){both, strlen(both)});
}

static bool finish_passes(HdDriver *driver, HdCudaBuild *build)
{
    HdJob **job = build->pass_jobs;
    VEC_FOR_EACH(pass, &build->file.passes) {
        bool is_fine = job_wait(*job);
        if (!WIFEXITED((*job)->status) ||
            !read_file(driver, is_fine ? (*job)->product : (*job)->log, &pass->text))
            return false;
        pass->failure = is_fine ? NULL : pass->text.data;
        if (is_fine && !extend_rule(driver, build, *job, pass->text))
            return false;
        job++;
    }
    return true;
}

bool cuda_append_device_side(HdDriver *driver, HdSource *source, HdBytes *text)
{
    source->cuda = ARENA_NEW(driver->arena, HdCudaBuild);
    HdCudaFile *file = &source->cuda->file;
    *file = (HdCudaFile){.path = source->arg->text, .preprocessed = *text};
    if (!start_passes(driver, source) || !finish_passes(driver, source->cuda))
        return false;
    HdText whole = {.arena = driver->arena};
    text_append(&whole, text->data, text->size);
    VEC_FOR_EACH(pass, &file->passes) {
        HdFileNames files = files_of_device_alone(driver->arena, file, pass->text);
        VEC_FOR_EACH(name, &files) {
            text_puts(&whole, "# 1 ");
            text_put_quoted(&whole, *name, strlen(*name));
            text_putc(&whole, '\n');
        }
        text_printf(&whole, "#pragma heddle digest(%d, 0x%" PRIx64 ")\n", pass->cuda_arch,
                    hash_bytes(pass->text.data, pass->text.size));
    }
    *text = text_bytes(&whole);
    return true;
}

/* ---- Host code ---- */

static bool start_host_compiler(HdDriver *driver, HdSource *source)
{
    const HdCudaFile *file = &source->cuda->file;
    const char *path =
        jobs_temporary(driver->arena, driver_rename(driver, file->path, ".ii", false));
    if (!driver_write(driver, path, file->host.text))
        return false;
    HdWords words = cxx_command(driver, ARG_GENERAL | ARG_DEBUG);
    sources_add_quiet_flags(driver, file->preprocessed, &words);
    if (driver->host_is_gcc) {
        /* Coverage notes and the like go beside the object, and not beside the assembly. */
        if (driver->command.mode == MODE_COMPILE && !command_has(&driver->command, "-dump*"))
            WORDS_ADD(driver, &words, "-dumpbase", driver_rename(driver, source->output, "", true));
        sources_add_auxiliary_names(driver, source, &words);
    } else { /* Their uses may have gone with the device code. */
        WORDS_ADD(driver, &words, "-Wno-unused-const-variable", "-Wno-unused-private-field",
                  "-Wno-unneeded-internal-declaration");
        /* Later ones mangle some templates differently from nvcc, and c++filt may not read them. */
        if (host_compiler_clang_version(driver) > 17)
            WORDS_ADD(driver, &words, "-fclang-abi-compat=17");
    }
    const char *assembly = driver_rename(driver, path, ".s", true);
    WORDS_ADD(driver, &words, "-fno-lto", "-S", "-o", assembly, "-x", "c++-cpp-output", path);
    source->cuda->compiler = driver_start(
        driver, words, (HdJob){.product = assembly, .time = &driver->tools[TOOL_HOST]});
    return true;
}

bool cuda_start_host(HdDriver *driver, HdSource *source)
{
    const HdCommand *command = &driver->command;
    HdCudaFile *file = &source->cuda->file;
    *file = (HdCudaFile){.path = source->arg->text, .host_is_gcc = driver->host_is_gcc};
    bool emits = command->mode == MODE_EMIT;
    if (emits && command->emit == EMIT_PTX)
        file->only_arch = 10 * (int)command_ptx_target(command)->sm;
    else if (emits && command->emit == EMIT_SPIRV)
        file->only_arch = ARCH_VULKAN;
    if (!finish_host_pass(driver, source) || !sources_check_flags(driver, source) ||
        !sources_warn_of_cxx_regions(driver, source) ||
        !driver_report(driver, compile_cuda_host(&driver->compiler, file)))
        return false;
    if (emits && command->emit == EMIT_HOST)
        return driver_write(driver, source->output, file->host.text);
    if ((!emits || file->host.uses_kernel_templates) && !start_host_compiler(driver, source))
        return false;
    return !file->host.has_device_code || start_passes(driver, source);
}

static bool read_assembly(HdDriver *driver, HdCudaBuild *build)
{
    HdJob *compiler = build->compiler;
    HdBytes text;
    build->compiler = NULL;
    return job_wait(compiler) && read_file(driver, compiler->product, &text) &&
           driver_report(driver, compile_cuda_read_assembly(&driver->compiler, &build->file, text));
}

/* ---- Device code ---- */

static bool demangle_stubs(HdDriver *driver, HdCudaFile *file)
{
    HdText symbols = {.arena = driver->arena};
    VEC_FOR_EACH(stub, &file->assembly.stubs)
        text_printf(&symbols, "\"%s\"\n", stub->symbol);
    if (!symbols.size)
        return true;
    const char *list = jobs_temporary(driver->arena, "symbols");
    if (!driver_write(driver, list, text_bytes(&symbols)))
        return false;
    HdWords words = {0};
    WORDS_ADD(driver, &words, "c++filt", "--no-params", "--no-strip-underscore",
              arena_printf(driver->arena, "@%s", list));
    HdJob *job =
        driver_start(driver, words, (HdJob){.output = jobs_temporary(driver->arena, "names")});
    HdBytes names;
    if (!job_wait(job))
        return driver_error(driver, "kernel templates need c++filt, from binutils");
    if (!read_file(driver, job->output, &names))
        return false;
    char *rest = arena_strdup(driver->arena, names.data);
    file->stub_spellings = ARENA_ARRAY(driver->arena, const char *, file->assembly.stubs.count);
    for (uint32_t i = 0; i < file->assembly.stubs.count; i++)
        file->stub_spellings[i] = rest ? strsep(&rest, "\n") : file->assembly.stubs.items[i].symbol;
    return true;
}

bool cuda_make_module(HdDriver *driver, HdSource *source)
{
    const HdCommand *command = &driver->command;
    HdCudaBuild *build = source->cuda;
    HdCudaFile *file = &build->file;
    bool emits = command->mode == MODE_EMIT, emits_ir = emits && command->emit == EMIT_IR;
    if (emits && command->emit == EMIT_HOST)
        return true;
    if (build->compiler && file->host.has_kernel_templates &&
        !(read_assembly(driver, build) && demangle_stubs(driver, file)))
        return false;
    HdBytes output = {"", 0};
    if (file->host.has_device_code &&
        !(finish_passes(driver, build) &&
          driver_report(driver,
                        compile_cuda_device(&driver->compiler, file,
                                            emits_ir ? UNIT_IR_TEXT : UNIT_IR_BINARY, &output))))
        return false;
    if (emits_ir)
        return driver_write(driver, source->output, output);
    source->module = output;
    build->is_complete = !emits;
    return true;
}

/* ---- The object ---- */

bool cuda_finish(HdDriver *driver, HdSource *source)
{
    const HdCommand *command = &driver->command;
    HdCudaBuild *build = source->cuda;
    HdCudaFile *file = &build->file;
    if ((build->compiler && !read_assembly(driver, build)) || !build->is_complete)
        return false;
    if (file->host.has_device_code &&
        !driver_report(driver, compile_cuda_finish(&driver->compiler, file, source->module)))
        return false;
    if (command->mode == MODE_CHECK)
        return true;
    if (file->host.has_device_code)
        text_puts(&file->assembly.text, modules_flag_note(driver));
    const char *path =
        command->mode == MODE_ASSEMBLY ? source->output : jobs_temporary(driver->arena, "whole.s");
    if (!driver_write(driver, path, text_bytes(&file->assembly.text)))
        return false;
    if (command->mode == MODE_ASSEMBLY)
        return true;

    /* With -g, clang would describe the assembly itself. */
    HdWords words =
        driver_host_command(driver, ARG_GENERAL | (driver->host_is_gcc ? ARG_DEBUG : 0));
    WORDS_ADD(driver, &words, "-c", "-o", source->output, "-x", "assembler", path);
    if (!driver->host_is_gcc)
        WORDS_ADD(driver, &words, "-Wno-unused-command-line-argument", "-Wa,--no-warn");
    source->compiler = driver_start(
        driver, words, (HdJob){.product = source->output, .time = &driver->tools[TOOL_HOST]});
    return true;
}
