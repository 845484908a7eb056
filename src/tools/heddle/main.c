/* The `heddle` command: a C compiler with gcc's command line, for programs that offload. */
#include "target/cpu/x86/native.h"
#include "tools/heddle/driver.h"
#include "tools/sections.h"

#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char help[] =
    "Usage: heddle [options] file...\n"
    "Compiles CUDA, and C with OpenMP target constructs. It takes gcc's options and nvcc's,\n"
    "implies -fopenmp, and passes what it does not know on to the host compiler.\n"
    "\n"
    "  -run FILE [-- ARGS]    Compile and run\n"
    "  --emit=ir|host|cpu|ptx|spirv|effects\n"
    "                         Write that stage's output ('-o -' for standard output)\n"
    "  --offload-arch=cpu,sm_80,vulkan,...\n"
    "                         Generate code for these devices ahead of time\n"
    "  --ptx-version=7.1      Use no newer version of PTX for NVIDIA's\n"
    "  --list-devices         List the devices found, and why a kind of device was not\n"
    "  -fno-transfer-opt      Copy exactly as the source says\n"
    "  -Rpass=vectorize|transfer\n"
    "                         Say what was vectorised, or which copies move, at source lines\n"
    "  -Rpass-missed=vectorize|transfer\n"
    "                         Say what was not, and why\n"
    "  -fcpu-backend=cc|native\n"
    "                         Who makes the CPU's code: the host compiler, or heddle\n"
    "  -static-libheddle      Put the runtime into the program\n"
    "  -ftime-report          Show the time that each phase took\n"
    "  -v                     Show the commands that are run\n"
    "  --version, --help\n"
    "\n"
    "When compiling:\n"
    "  HEDDLE_CC              The host compiler (default: cc)\n"
    "When running:\n"
    "  HEDDLE_DEVICE          The kind of device to use: cpu, cuda, vulkan or sim\n"
    "  HEDDLE_CPU_THREADS     The number of threads of the CPU device\n"
    "  HEDDLE_STATS           A file for counts of launches and copied bytes, as JSON\n";

/* Asks the runtime itself, so that the answer is what a program would find. */
static bool list_devices(HdDriver *driver)
{
    void *runtime = dlopen(driver_path(driver, "lib/libheddle.so"), RTLD_NOW);
    void *list = runtime ? dlsym(runtime, "__heddle_list_devices") : NULL;
    if (!list)
        return driver_error(driver, "cannot load the runtime: %s", dlerror());
    ((void (*)(void))list)();
    return true;
}

/* The host compiler sees temporary files in their place, so it cannot make these checks. */
static bool check_inputs(HdDriver *driver)
{
    const HdCommand *command = &driver->command;
    struct stat input, output;
    bool is_fine = true;
    bool has_output =
        command->output && stat(command->output, &output) == 0 && S_ISREG(output.st_mode);
    VEC_FOR_EACH(arg, &command->args) {
        if (!(arg->kind & (ARG_SOURCE | ARG_LINK_INPUT)))
            continue;
        if (!strcmp(arg->text, "-")) {
            if (!arg->language && command->mode != MODE_PREPROCESS)
                is_fine =
                    driver_error(driver, "'-x' is required when input is from standard input");
        } else if (stat(arg->text, &input) != 0) {
            is_fine = driver_error(driver, "%s: %s", arg->text, strerror(errno));
        } else if (has_output && input.st_dev == output.st_dev && input.st_ino == output.st_ino) {
            is_fine = driver_error(driver, "input file '%s' is the same as output file", arg->text);
        } else if (arg->kind == ARG_SOURCE && !command_has(command, "-finput-charset=*") &&
                   diag_refuse_utf16(driver->diags, arg->text)) {
            is_fine = driver_report(driver, COMPILE_FAILED);
        } else if (arg->kind == ARG_LINK_INPUT && command->mode == MODE_EMIT &&
                   sections_append(NULL, arg->text, "", 0) == FILE_OTHER) {
            is_fine =
                driver_error(driver, "%s is neither source nor an intact ELF file", arg->text);
        } else if (arg->kind == ARG_LINK_INPUT && command->mode != MODE_LINK &&
                   command->mode != MODE_EMIT && command->mode != MODE_PREPROCESS) {
            fprintf(stderr,
                    "heddle: warning: %s: linker input file unused because linking not done\n",
                    arg->text);
        }
    }
    return is_fine;
}

static const char *first_input(const HdCommand *command)
{
    VEC_FOR_EACH(arg, &command->args)
        if (arg->kind & (ARG_SOURCE | ARG_LINK_INPUT))
            return arg->text;
    return "a";
}

/* The instructions alone, for a disassembler. */
static HdCompileStatus generate_native(HdDriver *driver, HdBytes modules, HdBytes *code)
{
    HdCompileStatus status = compile_native(&driver->compiler, modules, code);
    const HdNativeHeader *header = (const HdNativeHeader *)code->data;
    if (status == COMPILE_OK)
        *code = (HdBytes){native_memory(header), header->code_size};
    return status;
}

static HdCompileStatus generate_cpu(HdDriver *driver, HdBytes modules, HdBytes *code)
{
    const char *isa = getenv("HEDDLE_CPU_ISA");
    if (driver->command.cpu_backend == BACKEND_NATIVE)
        return generate_native(driver, modules, code);
    HdCpuVariant variant = isa && !strcmp(isa, "baseline") ? CPU_BASELINE : link_best_variant();
    return compile_cpu(&driver->compiler, modules, variant, code);
}

static HdCompileStatus generate(HdDriver *driver, HdBytes modules, HdBytes *code)
{
    switch (driver->command.emit) {
    case EMIT_PTX:
        return compile_ptx(&driver->compiler, modules, command_ptx_target(&driver->command), code);
    case EMIT_SPIRV:
        return compile_spirv(&driver->compiler, modules, &spirv_usual_target, SPIRV_MODULE, code);
    case EMIT_EFFECTS: return compile_effects(&driver->compiler, modules, code);
    default: return generate_cpu(driver, modules, code);
    }
}

static bool emit_program(HdDriver *driver)
{
    static const char *const suffixes[] = {[EMIT_CPU] = ".cpu.c",
                                           [EMIT_PTX] = ".ptx",
                                           [EMIT_SPIRV] = ".spv",
                                           [EMIT_EFFECTS] = ".effects"};
    const HdCommand *command = &driver->command;
    HdBytes code, modules = modules_of_inputs(driver);
    HdCompileStatus status = generate(driver, modules, &code);
    if (status == COMPILE_OK)
        driver_remark_occupancy(driver, modules);
    const char *path = command->output ? command->output
                                       : driver_rename(driver, first_input(command),
                                                       suffixes[command->emit], false);
    return driver_report(driver, status) && driver_write(driver, path, code);
}

/* Code generation waits for the link, so without one it is done here only for the sake of remarks.
 */
static void remark_without_linking(HdDriver *driver)
{
    HdDiags *diags = driver->diags;
    if (!diag_wants_remarks(diags, REMARK_VECTORIZE) &&
        !diag_wants_remarks(diags, REMARK_OCCUPANCY))
        return;
    VEC_FOR_EACH(source, &driver->sources) {
        if (!source->module.size)
            continue;
        HdBytes code;
        if ((diag_wants_remarks(diags, REMARK_VECTORIZE) &&
             compile_cpu(&driver->compiler, source->module, link_best_variant(), &code)) ||
            driver_remark_occupancy(driver, source->module)) {
            diags->log = (HdText){.arena = driver->arena};
            fprintf(stderr,
                    "%s: remark: it uses other files' device code; ask again when linking\n",
                    source->arg->text);
        }
        driver_report(driver, COMPILE_OK);
    }
}

static bool has_link_inputs(const HdDriver *driver)
{
    VEC_FOR_EACH(source, &driver->sources)
        if (source->output)
            return true;
    return driver->command.link_input_count || !driver->sources.count;
}

static bool build(HdDriver *driver, const char *program)
{
    const HdCommand *command = &driver->command;
    if (!check_inputs(driver))
        return false;
    if (command->links_device_only)
        return link_device_only(driver);
    if (!sources_start(driver)) {
        sources_finish(driver);
        return false;
    }
    if (command->mode == MODE_LINK && has_link_inputs(driver))
        return link_program(driver, program);
    if (command->mode == MODE_EMIT)
        return !command_emits_program(command) || emit_program(driver);
    remark_without_linking(driver);
    return sources_finish(driver);
}

static void print_time(const char *name, HdPhaseTime time)
{
    fprintf(stderr, "%-24s %10.2f %6u\n", name, 1e3 * time.seconds, time.runs);
}

static void report_times(const HdDriver *driver)
{
    static const char *const tools[TOOL_COUNT] = {"cc: preprocess", "cc: host code", "cc: cpu code",
                                                  "cc: link"};
    fprintf(stderr, "%-24s %10s %6s\n", "phase", "ms", "runs");
    for (HdPhase phase = 0; phase < PHASE_COUNT; phase++)
        print_time(compile_phase_name(phase), driver->compiler.phases[phase]);
    for (HdTool tool = 0; tool < TOOL_COUNT; tool++)
        print_time(tools[tool], driver->tools[tool]);
}

/* Returns its wait status. */
static int run_program(HdDriver *driver, const char *program)
{
    HdWords words = {0};
    WORDS_ADD(driver, &words,
              strchr(program, '/') ? program : arena_printf(driver->arena, "./%s", program));
    VEC_FOR_EACH(word, &driver->command.run_args)
        VEC_PUSH(driver->arena, &words, *word);
    VEC_PUSH(driver->arena, &words, NULL);
    HdJob job = {.argv = words.items, .is_users = true};
    job_start(&job);
    job_wait(&job);
    return job.status;
}

/* Build systems look for the host compiler's name in it, and ccache can tell versions by it. */
static void print_version(HdDriver *driver)
{
    puts("heddle " HEDDLE_VERSION);
    if (!host_compiler_is_caller() && jobs_begin(driver->arena) && host_compiler_find(driver) &&
        host_compiler_version(driver))
        printf("Host compiler: %s", host_compiler_version(driver));
}

/* Returns a wait status. */
static int perform(HdDriver *driver)
{
    enum { FAILURE = W_EXITCODE(1, 0) };
    const HdCommand *command = &driver->command;
    if (command->mode == MODE_HELP || command->mode == MODE_VERSION) {
        if (command->mode == MODE_HELP)
            fputs(help, stdout);
        else
            print_version(driver);
        return 0;
    }
    if (!jobs_begin(driver->arena) || !driver_find_prefix(driver) || !host_compiler_find(driver))
        return FAILURE;
    if (command->mode == MODE_LIST_DEVICES)
        return list_devices(driver) ? 0 : FAILURE;

    bool has_inputs = command->source_count || command->link_input_count ||
                      command_has(command, "-l*") || command_has(command, "-Wl,-*");
    if (!has_inputs && (!command->args.count || command->run || command->mode == MODE_EMIT))
        return driver_error(driver, "no input files") ? 0 : FAILURE;
    if (!has_inputs || command_has(command, "-###") || command_has(command, "-print-*") ||
        command_has(command, "--print-*") || command_has(command, "-dumpversion") ||
        command_has(command, "-dumpfullversion") || command_has(command, "-dumpmachine"))
        return preprocess_by_host(driver) ? 0 : FAILURE;
    if (command->mode == MODE_PREPROCESS)
        return check_inputs(driver) && preprocess_only(driver) ? 0 : FAILURE;

    const char *program = command->output ? command->output : "a.out";
    if (command->run && !command->output)
        program =
            jobs_temporary(driver->arena, driver_rename(driver, first_input(command), "", false));
    bool is_built = build(driver, program);
    if (command->time_report)
        report_times(driver);
    if (!is_built) {
        sources_remove_partial_rules(driver);
        return FAILURE;
    }
    return command->run ? run_program(driver, program) : 0;
}

int main(int argc, char **argv)
{
    HdArena arena = {0};
    HdDiags diags = {.log = {.arena = &arena}};
    HdDriver driver = {.arena = &arena, .diags = &diags};
    command_parse(&driver.command, &arena, &diags, argc, argv);
    driver.compiler = (HdCompiler){&arena, &diags, .options = driver.command.options};

    bool is_valid = driver_report(&driver, diags.errors ? COMPILE_FAILED : COMPILE_OK);
    int status = is_valid ? perform(&driver) : W_EXITCODE(1, 0);
    jobs_end();
    arena_free(&arena);
    if (WIFSIGNALED(status)) {
        /* End as the user's program did, but without a core file of heddle's. */
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
        return 128 + WTERMSIG(status);
    }
    return WEXITSTATUS(status);
}
