/* An image's PTX: what the link embedded, or else what its IR compiles to now. */
#include "compile/targets_section.h"
#include "ir/binary.h"
#include "runtime/device/cuda/cuda.h"
#include "runtime/jit.h"
#include "target/ptx/ptx.h"

#include <string.h>

static HdBytes targets_of(const HdImage *image)
{
    return (HdBytes){image->__targets, image->__targets_size};
}

const HdPtxTarget *cuda_choose_target(const HdImage *image, const HdGpu *gpu)
{
    const HdPtxTarget *best = NULL;
    HdBytes rest = targets_of(image);
    for (HdTargetCode entry; compile_take_target(&rest, &entry);) {
        const HdPtxTarget *target = ptx_target_named(entry.name);
        if (target && ptx_runs_on(target, gpu->sm, gpu->driver->version) &&
            (!best || target->sm > best->sm || (target->sm == best->sm && target->suffix)))
            best = target;
    }
    return best ? best : ptx_target_for(gpu->sm, gpu->driver->version);
}

static const char *find_embedded(const HdImage *image, const HdPtxTarget *target,
                                 uint32_t last_version)
{
    HdBytes rest = targets_of(image);
    for (HdTargetCode entry; compile_take_target(&rest, &entry);)
        if (!strcmp(entry.name, target->name) && ptx_version_of(entry.code.data) <= last_version)
            return entry.code.data;
    return NULL;
}

typedef struct {
    const HdImage *image;
    const HdPtxTarget *target;
    HdBytes ptx;
} HdPtxJob;

static HdCompileStatus run_job(HdCompiler *compiler, void *context)
{
    HdPtxJob *job = context;
    return compile_ptx(compiler, jit_modules_of(job->image), job->target, &job->ptx);
}

static const char *compile(HdArena *arena, const HdImage *image, const HdPtxTarget *target,
                           uint32_t last_version, bool has_line_info)
{
    HdDiags diags = {.log = {.arena = arena}, .no_warnings = true};
    HdCompiler compiler = {arena, &diags,
                           .options = {.level = image->__level,
                                       .line_markers = has_line_info,
                                       .defers_refusals = true,
                                       .last_ptx_version = last_version}};
    HdPtxJob job = {.image = image, .target = target};
    HdCompileStatus status = jit_run(&compiler, run_job, &job);
    if (status != COMPILE_OK)
        runtime_fail(
            runtime_current_site, "cannot compile the device code for %s:\n%s", target->name,
            status == COMPILE_OUT_OF_MEMORY ? "out of host memory" : text_string(&diags.log));
    return job.ptx.data;
}

static void read_kernels(HdArena *arena, const HdImage *image, HdCudaCode *code)
{
    HdArena *scratch = arena_scratch(arena);
    HdDiags diags = {.log = {.arena = scratch}};
    HdBytes rest = jit_modules_of(image);
    for (HdBytes encoded; (encoded = ir_take_module(&diags, &rest)).size;) {
        const HdModule *module = ir_read_symbols(scratch, &diags, encoded);
        for (uint32_t i = 0; module && i < module->symbols.count; i++) {
            const HdSymbol *symbol = module->symbols.items[i];
            HdPtxKernel kernel;
            if (!symbol->func || !symbol->func->kernel ||
                !ptx_read_kernel(arena, code->ptx, arena_strdup(arena, symbol->name), &kernel))
                continue;
            map_put_string(arena, &code->kernels, symbol->name,
                           arena_copy(arena, &kernel, sizeof kernel));
            code->needs |= kernel.needs;
        }
    }
    if (diags.errors)
        runtime_fail(runtime_current_site, "cannot read the device code:\n%s",
                     text_string(&diags.log));
    arena_free(scratch);
}

HdCudaCode cuda_make_code(HdArena *arena, const HdImage *image, const HdPtxTarget *target,
                          const HdGpu *gpu)
{
    bool needs_line_info = gpu->driver->is_simulator;
    uint32_t last_version = ptx_newest_version(gpu->driver->version);
    HdCudaCode code = {.has_line_info = image->__has_line_info || needs_line_info};
    if (image->__has_line_info || !needs_line_info)
        code.ptx = find_embedded(image, target, last_version);
    if (!code.ptx)
        code.ptx = compile(arena, image, target, last_version, code.has_line_info);
    const char *folder = runtime_setting("HEDDLE_CUDA_SAVE_PTX");
    if (folder)
        runtime_save_code(folder, target->name, "ptx", code.ptx, strlen(code.ptx));
    read_kernels(arena, image, &code);
    return code;
}

/* ---- Images that are made at run time. Their PTX is embedded now, so that errors are heard. ----
 */

static HdCompileStatus generate(HdDevice *device, HdCompiler *compiler, HdArena *arena,
                                HdImage *image)
{
    const HdGpu *gpu = cuda_gpu_of(device);
    HdPtxJob job = {.image = image, .target = cuda_choose_target(image, gpu)};
    HdCompileOptions given = compiler->options;
    image->__has_line_info |= gpu->driver->is_simulator;
    compiler->options.line_markers = image->__has_line_info;
    compiler->options.last_ptx_version = ptx_newest_version(gpu->driver->version);
    HdCompileStatus status = run_job(compiler, &job);
    compiler->options = given;
    if (status != COMPILE_OK)
        return status;
    HdText section = {.arena = arena};
    compile_put_target(&section, job.target->name, job.ptx.data);
    image->__targets = section.data;
    image->__targets_size = section.size;
    cuda_adopt_image(gpu, arena, image);
    return COMPILE_OK;
}

static void discard(HdDevice *device, HdImage *image)
{
    cuda_unload_image(cuda_gpu_of(device), image);
}

const HdJitOps cuda_jit_ops = {generate, discard};
