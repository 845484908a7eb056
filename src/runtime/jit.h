/* Device code that is compiled while the program runs, and can be unloaded again. */
#pragma once

#include "compile/hosted.h"
#include "runtime/device.h"

/* What a kind of device does for it. The image has its IR, and keeps what `generate` adds to it in
 * the arena. After a failure there is nothing to discard. */
struct HdJitOps {
    HdCompileStatus (*generate)(HdDevice *, HdCompiler *, HdArena *, HdImage *);
    void (*discard)(HdDevice *, HdImage *);
};

/* Every use of the compiler by the runtime goes through this: compile_run_hosted, with the
 * environment's settings. */
HdCompileStatus jit_run(HdCompiler *compiler, HdCompileStep *step, void *context);

/* Makes an image of the modules, whose kernels that one device can find. The log
 * says what went wrong. The image needs neither the compiler nor `modules` afterwards. */
HdCompileStatus jit_load(HdCompiler *compiler, HdDevice *device, HdBytes modules, HdImage **image);
/* No launch of its kernels may follow. */
void jit_unload(HdImage *image);

static inline HdBytes jit_modules_of(const HdImage *image)
{
    return (HdBytes){image->__ir_begin, (size_t)(image->__ir_end - image->__ir_begin)};
}
