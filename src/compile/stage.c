#include "compile/stage.h"

#include "compile/stack.h"

typedef struct {
    HdStage *stage;
    HdStageBody *body;
    const void *input;
    HdBytes *output;
} HdStageCall;

const char *compile_phase_name(HdPhase phase)
{
    static const char *const names[PHASE_COUNT] = {
        [PHASE_PREPROCESS] = "preprocess",
        [PHASE_PARSE] = "parse",
        [PHASE_INSTANTIATE] = "instantiate",
        [PHASE_LOWER] = "lower",
        [PHASE_OPTIMISE] = "optimise",
        [PHASE_ENCODE] = "encode IR",
        [PHASE_PLAN_TRANSFERS] = "plan transfers",
        [PHASE_REWRITE_HOST] = "rewrite host code",
        [PHASE_LINK_DEVICE] = "link device code",
        [PHASE_SUMMARISE] = "summarise kernels",
        [PHASE_GENERATE_CPU] = "generate CPU code",
        [PHASE_GENERATE_PTX] = "generate PTX",
        [PHASE_GENERATE_SPIRV] = "generate SPIR-V",
    };
    return names[phase];
}

bool compile_end_phase(HdStage *stage, HdPhase phase)
{
    struct timespec start = stage->phase_start, *now = &stage->phase_start;
    clock_gettime(CLOCK_MONOTONIC, now);
    stage->compiler->phases[phase].seconds +=
        (double)(now->tv_sec - start.tv_sec) + 1e-9 * (double)(now->tv_nsec - start.tv_nsec);
    stage->compiler->phases[phase].runs++;
    return stage->diags->errors == stage->errors_before;
}

HdBytes compile_keep(HdStage *stage, HdBytes bytes)
{
    return (HdBytes){arena_strndup(stage->compiler->arena, bytes.data, bytes.size), bytes.size};
}

static HdCompileStatus run_guarded(void *context)
{
    const HdStageCall *call = context;
    HdStage *stage = call->stage;
    if (setjmp(*stage->arena->out_of_memory))
        return COMPILE_OUT_OF_MEMORY;
    HdCompileStatus status = call->body(stage, call->input);
    if (status == COMPILE_OK)
        *call->output = compile_keep(stage, stage->output);
    return status;
}

HdCompileStatus compile_run_stage(HdCompiler *compiler, HdStageBody *body, const void *input,
                                  HdBytes *output)
{
    jmp_buf out_of_memory, *outer = compiler->arena->out_of_memory;
    HdArena scratch = {.out_of_memory = &out_of_memory, .is_large = true};
    HdStage stage = {.compiler = compiler,
                     .arena = &scratch,
                     .diags = compiler->diags,
                     .options = &compiler->options,
                     .errors_before = compiler->diags->errors,
                     .output = {"", 0}};
    clock_gettime(CLOCK_MONOTONIC, &stage.phase_start);
    *output = (HdBytes){"", 0};

    compiler->arena->out_of_memory = &out_of_memory;
    HdCompileStatus status =
        compile_on_deep_stack(run_guarded, &(HdStageCall){&stage, body, input, output});
    compiler->arena->out_of_memory = outer;
    arena_free(&scratch);
    return status;
}
