#include "runtime/jit.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    HdImage image;
    HdDevice *device;
    HdArena arena;
} HdJitImage;

HdCompileStatus jit_run(HdCompiler *compiler, HdCompileStep *step, void *context)
{
    const char *verify = runtime_setting("HEDDLE_VERIFY");
    compiler->options.verify |= verify && strcmp(verify, "0") != 0;
    const char *unknown = opt_read_pass_names(runtime_setting("HEDDLE_SKIP_PASSES"),
                                              &compiler->options.skipped_passes);
    if (unknown)
        runtime_warn(NULL, "HEDDLE_SKIP_PASSES names no pass at '%s'", unknown);
    return compile_run_hosted(compiler, step, context);
}

typedef struct {
    HdJitImage *jit;
    HdBytes modules;
} HdLoad;

static HdCompileStatus generate(HdCompiler *compiler, void *context)
{
    const HdLoad *load = context;
    HdJitImage *jit = load->jit;
    jit->arena.out_of_memory = compiler->arena->out_of_memory;
    const char *ir = arena_copy(&jit->arena, load->modules.data, load->modules.size);
    jit->image = (HdImage){.__abi_version = __HEDDLE_ABI_VERSION,
                           .__ir_begin = ir,
                           .__ir_end = ir + load->modules.size,
                           .__level = compiler->options.level,
                           .__has_line_info = compiler->options.line_markers};
    return jit->device->ops->jit->generate(jit->device, compiler, &jit->arena, &jit->image);
}

static void free_image(HdJitImage *jit)
{
    arena_free(&jit->arena);
    free(jit);
}

HdCompileStatus jit_load(HdCompiler *compiler, HdDevice *device, HdBytes modules, HdImage **image)
{
    HdJitImage *jit = calloc(1, sizeof *jit);
    if (!jit)
        return COMPILE_OUT_OF_MEMORY;
    jit->device = device;
    HdCompileStatus status = jit_run(compiler, generate, &(HdLoad){jit, modules});
    if (status == COMPILE_OK)
        *image = &jit->image;
    else
        free_image(jit);
    return status;
}

void jit_unload(HdImage *image)
{
    HdJitImage *jit = (HdJitImage *)image;
    jit->device->ops->jit->discard(jit->device, image);
    free_image(jit);
}
