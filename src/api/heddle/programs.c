/* Compiling, and what comes of it. */
#include "api/heddle/api.h"
#include "runtime/jit.h"

#include <stdlib.h>

/* ---- Compiling ---- */

static HdCompileStatus make_module(HdCompileJob *job, HdBytes *module)
{
    if (job->given.language == HD_LANGUAGE_OPENCL)
        return compile_opencl(&job->compiler, &job->opencl, job->text.source, UNIT_IR_BINARY,
                              module);
    HdDevice *device = job->given.device ? job->given.device->channel.device : NULL;
    return compile_cuda_text(&job->compiler, &job->text,
                             device ? device->ops->arch(device) : ARCH_VULKAN, module);
}

/* CUDA's PTX is as NVRTC's, so that it needs only NVIDIA's driver. */
static HdCompileStatus make_code(HdCompileJob *job, HdBytes *module)
{
    hd_program *program = job->program;
    HdCompiler *compiler = &job->compiler;
    if (job->ptx_target && job->given.language == HD_LANGUAGE_CUDA) {
        job->text.lowered_module = module;
        return compile_cuda_text_to_ptx(compiler, &job->text, job->ptx_target, &program->code);
    }
    HdCompileStatus status = make_module(job, module);
    if (status != COMPILE_OK)
        return status;
    if (program->device)
        return jit_load(compiler, program->device->channel.device, *module, &program->image);
    return job->ptx_target ? compile_ptx(compiler, *module, job->ptx_target, &program->code)
                           : compile_spirv(compiler, *module, &spirv_usual_target, SPIRV_MODULE,
                                           &program->code);
}

static void take_diagnostics(hd_program *program, const HdDiags *diags)
{
    static const hd_severity severities[] = {[DIAG_ERROR] = HD_SEVERITY_ERROR,
                                             [DIAG_WARNING] = HD_SEVERITY_WARNING,
                                             [DIAG_NOTE] = HD_SEVERITY_NOTE,
                                             [DIAG_REMARK] = HD_SEVERITY_REMARK};
    program->log = text_string(&diags->log);
    VEC_FOR_EACH(it, &diags->messages)
        VEC_PUSH(&program->arena, &program->diagnostics,
                 (hd_diagnostic){severities[it->kind], it->text, it->loc.file, it->loc.line,
                                 it->loc.column});
}

static HdCompileStatus build(HdCompiler *compiler, void *context)
{
    HdCompileJob *job = context;
    if ((job->option_status = capi_apply_options(job)))
        return COMPILE_FAILED;
    HdBytes module;
    HdCompileStatus status = make_code(job, &module);
    if (status == COMPILE_OK)
        status = capi_add_kernels(job, module);
    take_diagnostics(job->program, compiler->diags);
    return status;
}

static void drop_code(hd_program *program)
{
    if (program->image) {
        channel_finish(&program->device->channel);
        VEC_FOR_EACH(kernel, &program->kernels)
            channel_release_kernel(&kernel->loaded);
        jit_unload(program->image);
    }
    program->image = NULL;
    program->code = (HdBytes){0};
    program->kernels.count = 0;
}

hd_status hd_compile(const char *source, const hd_options *options, hd_program **program)
{
    NEED_POINTER(program);
    *program = NULL;
    NEED_POINTER(source);
    NEED_POINTER(options);
    HdCompileJob job = {0};
    STEP(capi_take_options(options, &job.given));
    hd_program *made = job.program = calloc(1, sizeof *made);
    if (!made)
        return capi_out_of_memory();
    made->device = capi_hold_device(job.given.device);
    job.diags = (HdDiags){.log = {.arena = &made->arena}, .keeps_messages = true};
    job.compiler = (HdCompiler){&made->arena, .diags = &job.diags};
    job.text.source =
        (HdNamedText){job.given.name ? job.given.name : "<source>", {source, strlen(source)}};

    HdCompileStatus status = jit_run(&job.compiler, build, &job);
    if (job.option_status || status == COMPILE_OUT_OF_MEMORY) {
        hd_program_free(made);
        return job.option_status ? job.option_status : capi_out_of_memory();
    }
    *program = made;
    if (status == COMPILE_OK)
        return HD_OK;
    drop_code(made);
    size_t length = strlen(made->log);
    return capi_fail(HD_ERROR_COMPILATION, "%.*s", (int)(length - (length > 0)), made->log);
}

void hd_program_free(hd_program *program)
{
    if (!program)
        return;
    drop_code(program);
    hd_device_close(program->device);
    arena_free(&program->arena);
    free(program);
}

/* ---- Reading ---- */

hd_status hd_program_code(const hd_program *program, const void **code, size_t *size)
{
    NEED_POINTER(program);
    NEED_POINTER(code);
    NEED_POINTER(size);
    *code = program->code.data;
    *size = program->code.size;
    NEED(*code, NOT_FOUND, "only a program that has been compiled for an arch has code to take");
    return HD_OK;
}

const char *hd_program_log(const hd_program *program)
{
    return program ? program->log : "";
}

const hd_diagnostic *hd_program_diagnostic(const hd_program *program, size_t index)
{
    return program && index < program->diagnostics.count ? &program->diagnostics.items[index]
                                                         : NULL;
}
