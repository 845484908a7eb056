/* Links a program, and generates the code of all its kernels together.
 *
 * Which modules a program has is the linker's decision, since it picks members of archives. The
 * driver guesses that they are those of the command's sources and objects, so that CPU code
 * compiles while host code does, and checks the guess against the output. Where it was wrong or
 * could not be made, that first link has told it the modules, and it links again. */
#include "compile/targets_section.h"
#include "tools/heddle/driver.h"

#include <stdio.h>
#include <string.h>

/* The objects that define an image, which may still be compiling. */
typedef struct {
    VEC(HdJob *) jobs;
} HdImageBuild;

HdCpuVariant link_best_variant(void)
{
#ifdef __x86_64__
    return CPU_AVX2;
#else
    return CPU_BASELINE;
#endif
}

/* ---- The image ---- */

/* The user's flags that generated code must share. Others, above all -march, would break it. */
static void add_shared_flags(HdDriver *driver, HdWords *words)
{
    static const char *const shared[] = {"-fsanitize*",
                                         "-fno-sanitize*",
                                         "-fno-omit-frame-pointer",
                                         "-ffile-prefix-map=*",
                                         "-fdebug-prefix-map=*",
                                         "-fcf-protection*",
                                         "--sysroot*",
                                         "-B*",
                                         "-pipe",
                                         NULL};
    VEC_FOR_EACH(arg, &driver->command.args)
        if ((arg->kind == ARG_DEBUG && strcmp(arg->text, "-gsplit-dwarf") != 0) ||
            flag_matches_any(arg->text, shared))
            WORDS_ADD(driver, words, arg->text, arg->value);
}

static bool start_generated(HdDriver *driver, HdImageBuild *build, const char *name, HdBytes code,
                            const char *const *flags)
{
    const HdCommand *command = &driver->command;
    const char *temporary = jobs_temporary(driver->arena, name);
    const char *path =
        command_has_kind(command, ARG_KEEP) ? driver_beside_program(driver, name) : temporary;
    if (!driver_write(driver, path, code))
        return false;
    HdWords words = host_compiler_words(driver);
    words_add(driver->arena, &words, flags);
    add_shared_flags(driver, &words);
    /* Temporary names would make the debug information differ from build to build. */
    bool has_lines = driver->compiler.options.line_markers;
    if (has_lines && path == temporary)
        WORDS_ADD(driver, &words,
                  arena_printf(driver->arena, "-fdebug-prefix-map=%s=%s", path, name));
    if (has_lines && !command->has_debug_choice)
        WORDS_ADD(driver, &words, "-g");
    if (strcmp(driver->prefix, "/usr") != 0)
        WORDS_ADD(driver, &words, "-isystem", driver_path(driver, "include"));
    const char *object = driver_rename(driver, temporary, ".o", true);
    WORDS_ADD(driver, &words, "-fPIC", "-c", "-x", "c", path, "-o", object);
    HdJob job = {.product = object, .time = &driver->tools[TOOL_CPU]};
    VEC_PUSH(driver->arena, &build->jobs, driver_start(driver, words, job));
    return true;
}

/* Leaves its diagnostics in the log. Only the best variant makes remarks. */
static HdCompileStatus print_variant(HdDriver *driver, HdBytes modules, HdCpuVariant variant,
                                     HdBytes *code)
{
    HdCompiler *compiler = &driver->compiler;
    HdDiags quiet = {.log = {.arena = driver->arena}, .no_warnings = true};
    compiler->diags = variant == link_best_variant() ? driver->diags : &quiet;
    HdCompileStatus status = compile_cpu(compiler, modules, variant, code);
    compiler->diags = driver->diags;
    text_puts(&driver->diags->log, text_string(&quiet.log));
    return status;
}

static HdCompileStatus start_variant(HdDriver *driver, HdImageBuild *build, HdCpuVariant variant,
                                     HdBytes code)
{
    HdCpuOptions options = compile_cpu_options(&driver->compiler.options, variant);
    const char *name = variant == CPU_AVX2 ? "heddle-avx2.c" : "heddle-baseline.c";
    return start_generated(driver, build, name, code,
                           cpu_compiler_flags(driver->arena, &options, driver->host_is_gcc))
               ? COMPILE_OK
               : COMPILE_FAILED;
}

/* Native code is made in a hundredth of the time and is about as fast where it is vectorised. But
 * tools cannot see into it, and the host compiler does more with scalar code. */
static bool prefers_native(const HdDriver *driver)
{
    const HdCompiler *compiler = &driver->compiler;
    const HdCommand *command = &driver->command;
    return !command->cpu_backend && !compiler->suits_c_compiler && compiler->options.level > 0 &&
           !compiler->options.line_markers && !compiler->options.forced_lanes &&
           !command_has(command, "-fsanitize=*") && !command_has_kind(command, ARG_KEEP);
}

/* Says nothing: the C printer has made the remarks, and stands in where this fails. */
static bool try_native(HdDriver *driver, HdBytes modules, HdBytes *code)
{
    HdDiags unheard = {.log = {.arena = driver->arena}};
    driver->compiler.diags = &unheard;
    HdCompileStatus status = compile_native(&driver->compiler, modules, code);
    driver->compiler.diags = driver->diags;
    return status == COMPILE_OK;
}

/* Either starts the host compiler, or adds native code to `targets`. */
static HdCompileStatus start_avx2(HdDriver *driver, HdImageBuild *build, HdImageOptions *image,
                                  HdText *targets)
{
    HdBytes printed, native;
    bool is_native = driver->command.cpu_backend == BACKEND_NATIVE;
    HdCompileStatus status = is_native ? compile_native(&driver->compiler, image->modules, &native)
                                       : print_variant(driver, image->modules, CPU_AVX2, &printed);
    if (status != COMPILE_OK)
        return status;
    if (is_native || (prefers_native(driver) && try_native(driver, image->modules, &native))) {
        compile_put_binary_target(targets, NATIVE_TARGET, native);
        return COMPILE_OK;
    }
    image->has_variant[CPU_AVX2] = true;
    return start_variant(driver, build, CPU_AVX2, printed);
}

static HdCompileStatus generate_gpu_code(HdDriver *driver, HdBytes modules, HdText *section)
{
    VEC_FOR_EACH(target, &driver->command.gpu_targets) {
        HdBytes ptx;
        HdCompileStatus status = compile_ptx(&driver->compiler, modules, *target, &ptx);
        if (status != COMPILE_OK)
            return status;
        compile_put_target(section, (*target)->name, ptx.data);
    }
    if (driver->command.names_vulkan) {
        HdBytes program;
        HdCompileStatus status =
            compile_spirv(&driver->compiler, modules, &spirv_usual_target, SPIRV_PROGRAM, &program);
        if (status != COMPILE_OK)
            return status;
        compile_put_binary_target(section, VULKAN_TARGET, program);
    }
    return COMPILE_OK;
}

static HdCompileStatus start_image(HdDriver *driver, HdImageBuild *build, HdBytes linked,
                                   HdBytes extra)
{
    HdText modules = {.arena = driver->arena};
    text_append(&modules, linked.data, linked.size);
    text_append(&modules, extra.data, extra.size);
    HdImageOptions image = {.modules = text_bytes(&modules), .extra_modules = extra};
    *build = (HdImageBuild){0};

    image.has_variant[CPU_BASELINE] = true;
    HdText targets = {.arena = driver->arena};
    HdBytes tables, baseline;
    HdCompileStatus status =
        link_best_variant() == CPU_AVX2 ? start_avx2(driver, build, &image, &targets) : COMPILE_OK;
    if (status == COMPILE_OK)
        status = generate_gpu_code(driver, image.modules, &targets);
    if (status == COMPILE_OK)
        driver_remark_occupancy(driver, image.modules);
    image.target_code = text_bytes(&targets);
    if (status == COMPILE_OK)
        status = compile_image(&driver->compiler, &image, &tables);
    if (status == COMPILE_OK)
        status = print_variant(driver, image.modules, CPU_BASELINE, &baseline);
    if (status != COMPILE_OK)
        return status;
    /* One file for both saves a run of the host compiler. */
    HdText both = {.arena = driver->arena};
    text_append(&both, tables.data, tables.size);
    text_append(&both, baseline.data, baseline.size);
    return start_variant(driver, build, CPU_BASELINE, text_bytes(&both));
}

static bool finish_image(HdDriver *driver, HdImageBuild *build)
{
    bool is_fine = true;
    VEC_FOR_EACH(job, &build->jobs)
        is_fine &= job_wait(*job);
    if (is_fine)
        return true;
    driver_report(driver, COMPILE_OK);
    return driver_error(driver,
                        "the host compiler failed on generated code; '--emit=cpu' shows it");
}

static void forget_diagnostics(HdDriver *driver)
{
    driver->diags->log = (HdText){.arena = driver->arena};
    driver->diags->errors = 0;
}

/* ---- The linker ---- */

static bool is_static(const HdCommand *command)
{
    return command_has(command, "-static") || command_has(command, "-static-pie");
}

static bool has_library(HdDriver *driver, const char *name)
{
    return command_finds_library(&driver->command, driver->arena, name) ||
           host_compiler_find_file(driver, arena_printf(driver->arena, "lib%s.so", name));
}

/* Objects and archives may be of any language, but a system for C alone lacks the library. */
static void add_cxx_library(HdDriver *driver, HdWords *words)
{
    const HdCommand *command = &driver->command;
    const char *name = command_has(command, "-stdlib=libc++") ? "c++" : "stdc++";
    bool has_cxx = command->has_cuda;
    VEC_FOR_EACH(source, &driver->sources)
        has_cxx |= flag_matches(source->arg->language, "c++*");
    bool may_have_cxx = command->link_input_count || command_has(command, "-L*");
    if (has_cxx || (may_have_cxx && has_library(driver, name)))
        WORDS_ADD(driver, words,
                  command_has(command, "-static-libstdc++") ? "-Wl,--push-state,-Bstatic"
                                                            : "-Wl,--push-state,--as-needed",
                  arena_printf(driver->arena, "-l%s", name), "-Wl,--pop-state");
}

static void add_inputs(HdDriver *driver, HdWords *words)
{
    const HdSource *source = driver->sources.items;
    VEC_FOR_EACH(arg, &driver->command.args) {
        if (arg->kind == ARG_SOURCE)
            WORDS_ADD(driver, words, (source++)->output);
        else if (!strcmp(arg->text, "-lcuda") && !has_library(driver, "cuda"))
            continue; /* Makefiles name it out of habit, and it comes only with a GPU's driver */
        else if (arg->kind & (ARG_GENERAL | ARG_DEBUG | ARG_LINK | ARG_LINK_INPUT))
            WORDS_ADD(driver, words, arg->text, arg->value);
    }
}

static void add_runtime(HdDriver *driver, HdWords *words)
{
    const HdCommand *command = &driver->command;
    /* No file with offload constructs is compiled for these, and the runtime would not fit. */
    if (command_has(command, "-m32") || command_has(command, "-mx32"))
        return;
    /* This one stands in for the image while the modules are not known. Given its path, CMake
     * would pass it on to other linkers, whose programs would then fail only when they run. */
    WORDS_ADD(driver, words, "-L", driver_path(driver, "lib/heddle"),
              "-Wl,--library=:libno_image.a");
    if (!is_static(command) && !command->static_runtime) {
        WORDS_ADD(driver, words, "-Wl,--push-state,--as-needed,-Bdynamic",
                  driver_path(driver, "lib/libheddle.so"), "-Wl,--pop-state", "-Xlinker", "-rpath",
                  "-Xlinker", driver_path(driver, "lib"));
        return;
    }
    WORDS_ADD(driver, words, driver_path(driver, "lib/libheddle.a"));
    /* Its threads outlive the last dlclose. */
    if (command_has(command, "-shared"))
        WORDS_ADD(driver, words, "-Wl,-z,nodelete");
    else if (!is_static(command)) /* so that libraries which are loaded later use it too */
        WORDS_ADD(driver, words, "-Xlinker",
                  arena_printf(driver->arena, "--dynamic-list=%s",
                               driver_path(driver, "lib/heddle/runtime.list")));
}

/* The runtime replaces some of libgomp's routines, which two archives allow only if those are
 * weak. It refers weakly to others, so a program that offloads takes all members. */
static void add_static_libgomp(HdDriver *driver, HdWords *words, bool offloads)
{
    const char *library = host_compiler_find_file(driver, "libgomp.a");
    if (!library)
        return;
    const char *copy = jobs_temporary(driver->arena, "libgomp.a");
    HdWords weaken = {0};
    WORDS_ADD(driver, &weaken, "objcopy", "--wildcard", "--weaken-symbol=omp_*", library, copy);
    if (job_wait(driver_start(driver, weaken, (HdJob){.product = copy})))
        WORDS_ADD(driver, words, offloads ? "-Wl,--push-state,--whole-archive" : "-Wl,--push-state",
                  copy, "-Wl,--pop-state");
}

/* A Makefile for clang or Intel's compiler may name a library that gcc's code does not need. */
static void add_openmp_libraries(HdDriver *driver, HdWords *words)
{
    VEC_FOR_EACH(arg, &driver->command.args) {
        bool is_foreign = flag_matches(arg->text, "-l*") && strcmp(arg->text, "-lgomp") != 0;
        if (arg->kind == ARG_OPENMP_LIBRARY && (!is_foreign || has_library(driver, arg->text + 2)))
            WORDS_ADD(driver, words, arg->text);
    }
}

static void add_libraries(HdDriver *driver, HdWords *words, bool offloads)
{
    const HdCommand *command = &driver->command;
    add_runtime(driver, words);
    if (is_static(command) && driver->host_is_gcc && !command->no_openmp)
        add_static_libgomp(driver, words, offloads);
    add_openmp_libraries(driver, words);
    if (command_has(command, "-nostdlib") || command_has(command, "-nodefaultlibs"))
        return;
    add_cxx_library(driver, words);
    WORDS_ADD(driver, words, "-Wl,--push-state,--as-needed", "-lm", "-Wl,--pop-state");
}

/* Its messages are kept in its log, so that a second link does not repeat them. The output is no
 * usable program until its image is known to be the right one. */
static HdJob *run_linker(HdDriver *driver, const HdImageBuild *image, const char *output)
{
    HdWords words = driver_host_command(driver, 0);
    add_inputs(driver, &words);
    VEC_FOR_EACH(job, &image->jobs)
        WORDS_ADD(driver, &words, (*job)->product);
    if (!command_has(&driver->command, "-r"))
        add_libraries(driver, &words, image->jobs.count > 0);
    WORDS_ADD(driver, &words, "-o", output);
    HdJob *job = driver_start(driver, words,
                              (HdJob){.log = jobs_temporary(driver->arena, "log"),
                                      .product = output,
                                      .is_provisional = true,
                                      .time = &driver->tools[TOOL_LINK]});
    job_wait(job);
    return job;
}

static bool conclude(HdDriver *driver, HdJob *linker)
{
    driver_report(driver, COMPILE_OK);
    driver_show_log(driver, linker);
    if (!job_wait(linker))
        return false;
    jobs_settle_output(true);
    return true;
}

static bool link_again(HdDriver *driver, HdBytes modules, const char *output)
{
    HdImageBuild image;
    HdCompileStatus status = start_image(driver, &image, modules, (HdBytes){0});
    /* Only device code may need a member of an archive, and then the linker did not take it. */
    HdBytes members =
        status == COMPILE_UNDEFINED_SYMBOLS ? modules_of_archives(driver) : (HdBytes){0};
    if (members.size) {
        forget_diagnostics(driver);
        HdBytes chosen;
        status = compile_choose_members(&driver->compiler, modules, members, &chosen);
        if (status == COMPILE_OK)
            status = start_image(driver, &image, modules, chosen);
    }
    return driver_report(driver, status) && finish_image(driver, &image) &&
           conclude(driver, run_linker(driver, &image, output));
}

bool link_device_only(HdDriver *driver)
{
    const char *output = driver->command.output ? driver->command.output : "a_dlink.o";
    HdWords words = driver_host_command(driver, 0);
    WORDS_ADD(driver, &words, "-c", "-o", output, "-x", "c", "/dev/null");
    return job_wait(driver_start(driver, words, (HdJob){.product = output}));
}

bool link_program(HdDriver *driver, const char *output)
{
    HdImageBuild image = {0};
    if (command_has(&driver->command, "-r"))
        return sources_finish(driver) && conclude(driver, run_linker(driver, &image, output));

    HdBytes guess = modules_of_inputs(driver);
    modules_adopt_flags(driver, NULL);
    HdCompileStatus status =
        guess.size ? start_image(driver, &image, guess, (HdBytes){0}) : COMPILE_OK;
    if (!sources_finish(driver))
        return false;
    if (status != COMPILE_OK && status != COMPILE_UNDEFINED_SYMBOLS)
        return driver_report(driver, status);
    if (!finish_image(driver, &image))
        return false;

    HdJob *linker = run_linker(driver, &image, output);
    if (!job_wait(linker)) {
        forget_diagnostics(driver); /* an archive may have had what seemed to be missing */
        return conclude(driver, linker);
    }
    HdText linked = {.arena = driver->arena};
    modules_of_file(&linked, output);
    /* It has none if it is /dev/null, say, or if no construct survived the linker. */
    if (!linked.size)
        return driver_report(driver, status) && conclude(driver, linker);
    bool has_new_flags = modules_adopt_flags(driver, output);
    if (status == COMPILE_OK && !has_new_flags &&
        modules_equal(driver->arena, guess, text_bytes(&linked)))
        return conclude(driver, linker);
    forget_diagnostics(driver);
    return link_again(driver, text_bytes(&linked), output);
}
