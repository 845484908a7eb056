/* Programs: making, compiling and reading them. */
#include "api/nvrtc/program.h"
#include "compile/hosted.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

typedef nvrtcResult Step(nvrtcProgram program, const void *input);

/* Any step that allocates. */
static nvrtcResult run(nvrtcProgram program, Step *step, const void *input)
{
    jmp_buf out_of_memory;
    if (setjmp(out_of_memory))
        return NVRTC_ERROR_OUT_OF_MEMORY;
    program->arena.out_of_memory = program->build.arena.out_of_memory = &out_of_memory;
    return step(program, input);
}

/* ---- Making ---- */

typedef struct {
    const char *source, *name;
    int header_count;
    const char *const *headers, *const *header_names;
} Sources;

static HdNamedText copy_text(HdArena *arena, const char *name, const char *text)
{
    size_t size = strlen(text);
    return (HdNamedText){arena_strdup(arena, name), {arena_strndup(arena, text, size), size}};
}

static nvrtcResult copy_sources(nvrtcProgram program, const void *input)
{
    const Sources *sources = input;
    HdArena *arena = &program->arena;
    const char *name = sources->name && *sources->name ? sources->name : "default_program";
    program->text.source = copy_text(arena, name, sources->source);
    for (int i = 0; i < sources->header_count; i++) {
        if (!sources->headers[i] || !sources->header_names[i])
            return NVRTC_ERROR_INVALID_INPUT;
        VEC_PUSH(arena, &program->text.preprocess.headers,
                 copy_text(arena, sources->header_names[i], sources->headers[i]));
    }
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int header_count, const char *const *headers,
                               const char *const *header_names)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!source || header_count < 0 || (header_count && (!headers || !header_names)))
        return NVRTC_ERROR_INVALID_INPUT;
    *program = calloc(1, sizeof **program);
    if (!*program)
        return NVRTC_ERROR_OUT_OF_MEMORY;
    nvrtcResult result =
        run(*program, copy_sources, &(Sources){source, name, header_count, headers, header_names});
    if (result != NVRTC_SUCCESS)
        nvrtcDestroyProgram(program);
    return result;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program)
{
    if (!program || !*program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    arena_free(&(*program)->build.arena);
    arena_free(&(*program)->arena);
    free(*program);
    *program = NULL;
    return NVRTC_SUCCESS;
}

static nvrtcResult check(nvrtcProgram program, const void *argument)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    return argument ? NVRTC_SUCCESS : NVRTC_ERROR_INVALID_INPUT;
}

static nvrtcResult add_name_expression(nvrtcProgram program, const void *expression)
{
    if (program->build.ptx.size)
        return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
    const char *copy = arena_strdup(&program->arena, expression);
    VEC_PUSH(&program->arena, &program->text.name_expressions, copy);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression)
{
    nvrtcResult result = check(program, expression);
    return result ? result : run(program, add_name_expression, expression);
}

nvrtcResult nvrtcSetFlowCallback(nvrtcProgram program, int (*cancels)(void *, void *),
                                 void *payload)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!cancels)
        return NVRTC_ERROR_INVALID_INPUT;
    program->cancels = cancels;
    program->payload = payload;
    return NVRTC_SUCCESS;
}

/* ---- Compiling ---- */

typedef struct {
    int count;
    const char *const *words;
} Options;

static bool is_cancelled(nvrtcProgram program)
{
    return program->cancels && program->cancels(program->payload, NULL) == 1;
}

/* Rows are added to a file that exists, and "-" stands for the log. */
static bool write_times(HdRtcBuild *build)
{
    static const char heading[] = "File name, phase name, metric, unit\n";
    HdText rows = {.arena = &build->arena};
    for (HdPhase phase = 0; phase < PHASE_COUNT; phase++) {
        long micros = (long)(1e6 * build->compiler.phases[phase].seconds);
        if (build->compiler.phases[phase].runs)
            text_printf(&rows, "%s, %s, %ld.%03ld, ms\n", build->text.source.name,
                        compile_phase_name(phase), micros / 1000, micros % 1000);
    }
    if (strcmp(build->time_file, "-") == 0) {
        text_printf(&build->diags.log, "%s%s", heading, text_string(&rows));
        return true;
    }
    FILE *file = fopen(build->time_file, "ae");
    bool is_written =
        file && fprintf(file, "%s%s", ftell(file) > 0 ? "" : heading, text_string(&rows)) >= 0;
    if (file && fclose(file) == 0 && is_written)
        return true;
    diag_error(&build->diags, (HdLoc){0}, "cannot write '%s': %s", build->time_file,
               strerror(errno));
    return false;
}

static HdCompileStatus make_ptx(HdCompiler *compiler, void *context)
{
    HdRtcBuild *build = context;
    return compile_cuda_text_to_ptx(compiler, &build->text, build->target, &build->ptx);
}

static nvrtcResult compile(nvrtcProgram program, const void *input)
{
    const Options *options = input;
    HdRtcBuild *build = &program->build;
    build->diags.log.arena = &build->arena;
    build->compiler = (HdCompiler){&build->arena, &build->diags, .options.level = 3};
    build->text = program->text;
    if (!rtc_read_options(build, options->count, options->words))
        return NVRTC_ERROR_INVALID_OPTION;
    if (is_cancelled(program))
        return NVRTC_ERROR_CANCELLED;
    HdCompileStatus status = compile_run_hosted(&build->compiler, make_ptx, build);
    if (status != COMPILE_OK)
        return status == COMPILE_OUT_OF_MEMORY ? NVRTC_ERROR_OUT_OF_MEMORY
                                               : NVRTC_ERROR_COMPILATION;
    if (is_cancelled(program)) {
        build->ptx = (HdBytes){0};
        return NVRTC_ERROR_CANCELLED;
    }
    return !build->time_file || write_times(build) ? NVRTC_SUCCESS
                                                   : NVRTC_ERROR_TIME_FILE_WRITE_FAILED;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (count < 0 || (count && !options))
        return NVRTC_ERROR_INVALID_INPUT;
    for (int i = 0; i < count; i++)
        if (!options[i])
            return NVRTC_ERROR_INVALID_INPUT;
    arena_free(&program->build.arena);
    program->build = (HdRtcBuild){0};
    return run(program, compile, &(Options){count, options});
}

/* ---- Reading ---- */

static nvrtcResult copy_out(char *destination, HdBytes text)
{
    if (text.size)
        memcpy(destination, text.data, text.size);
    destination[text.size] = '\0';
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *size)
{
    nvrtcResult result = check(program, size);
    if (!result)
        *size = program->build.diags.log.size + 1;
    return result;
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log)
{
    nvrtcResult result = check(program, log);
    return result ? result : copy_out(log, text_bytes(&program->build.diags.log));
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *size)
{
    nvrtcResult result = check(program, size);
    if (!result)
        *size = program->build.ptx.size + 1;
    return result;
}

nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *ptx)
{
    nvrtcResult result = check(program, ptx);
    return result ? result : copy_out(ptx, program->build.ptx);
}

/* Not part of compiling, since many clients name a real architecture and take only the PTX. */
static nvrtcResult make_cubin(nvrtcProgram program, const void *unused)
{
    (void)unused;
    HdRtcBuild *build = &program->build;
    bool is_due = build->wants_cubin && build->ptx.size && !build->cubin.size;
    return !is_due || rtc_assemble(build) ? NVRTC_SUCCESS : NVRTC_ERROR_COMPILATION;
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *size)
{
    nvrtcResult result = check(program, size);
    if (result)
        return result;
    result = run(program, make_cubin, NULL);
    *size = program->build.cubin.size;
    return result;
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *cubin)
{
    nvrtcResult result = check(program, cubin);
    result = result ? result : run(program, make_cubin, NULL);
    if (!result && program->build.cubin.size)
        memcpy(cubin, program->build.cubin.data, program->build.cubin.size);
    return result;
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **name)
{
    nvrtcResult result = check(program, name ? expression : NULL);
    if (result)
        return result;
    if (!program->build.ptx.size)
        return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
    const HdCudaText *text = &program->build.text;
    for (uint32_t i = 0; i < text->name_expressions.count; i++) {
        if (strcmp(text->name_expressions.items[i], expression) == 0) {
            *name = text->lowered_names[i];
            return NVRTC_SUCCESS;
        }
    }
    return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
}
