/* Writes the C file that ties an executable's IR and generated code into a `struct __heddle_image`.
 */
#include "compile/stage.h"
#include "compile/targets_section.h"
#include "target/summary/summary.h"

static void put_declarations(HdText *out, const HdImageOptions *image)
{
    text_puts(out, "#include <heddle/abi.h>\n#include <heddle/summary_abi.h>\n\n"
                   "#pragma GCC visibility push(hidden)\n"
                   "/* The linker defines these if any object has the section. */\n"
                   "extern const char __start_heddle_ir[] __attribute__((__weak__));\n"
                   "extern const char __stop_heddle_ir[] __attribute__((__weak__));\n");
    for (HdCpuVariant variant = 0; variant < CPU_VARIANT_COUNT; variant++)
        if (image->has_variant[variant])
            text_printf(out, "extern const struct __heddle_cpu_code %s;\n",
                        cpu_code_symbol(variant));
    text_puts(out, "#pragma GCC visibility pop\n\n");

    if (image->extra_modules.size) {
        text_puts(out, "static const char extra_modules[]\n"
                       "    __attribute__((__section__(\"heddle_ir\"), __used__)) = ");
        text_put_quoted(out, image->extra_modules.data, image->extra_modules.size);
        text_puts(out, ";\n\n");
    }
}

static void put_targets(HdText *out, const HdImageOptions *image)
{
    static const char *const names[] = {[CPU_BASELINE] = "cpu-baseline", [CPU_AVX2] = "cpu-avx2"};
    HdText section = {.arena = out->arena};
    for (HdCpuVariant variant = 0; variant < CPU_VARIANT_COUNT; variant++)
        if (image->has_variant[variant])
            compile_put_target(&section, names[variant], "");
    text_append(&section, image->target_code.data, image->target_code.size);
    text_puts(out, "static const char targets[] __attribute__((__section__(\"" TARGETS_SECTION
                   "\"))) = ");
    text_put_quoted(out, section.data, section.size);
    text_puts(out, ";\n\n");
}

/* Weakly, since a program that never offloads need not be linked to the runtime. */
static void put_registration(HdText *out, const char *when, const char *action)
{
    text_printf(out,
                "\n#pragma weak __heddle_%s_image\n"
                "__attribute__((__%s__(101))) static void %s_image(void)\n"
                "{\n"
                "    if (__heddle_%s_image)\n"
                "        __heddle_%s_image(&__heddle_image_made_by_linking_with_heddle);\n"
                "}\n",
                action, when, action, action, action);
}

static HdCompileStatus run_image(HdStage *stage, const void *context)
{
    const HdImageOptions *image = context;
    HdModule *program;
    HdCompileStatus status = compile_link_program(stage, image->modules, &program);
    if (status != COMPILE_OK)
        return status;

    HdText out = {.arena = stage->arena};
    put_declarations(&out, image);
    put_targets(&out, image);
    uint32_t summary_count = summary_print_tables(&out, program);
    text_puts(&out, "struct __heddle_image __heddle_image_made_by_linking_with_heddle = {\n"
                    "    __HEDDLE_ABI_VERSION, __start_heddle_ir, __stop_heddle_ir,\n");
    for (HdCpuVariant variant = 0; variant < CPU_VARIANT_COUNT; variant++) {
        if (image->has_variant[variant])
            text_printf(&out, "    &%s,\n", cpu_code_symbol(variant));
        else
            text_puts(&out, "    0,\n");
    }
    text_printf(&out, "    targets, sizeof targets - 1, %d, %d, 0, summaries, %u};\n",
                stage->options->level, stage->options->line_markers, summary_count);
    put_registration(&out, "constructor", "register");
    put_registration(&out, "destructor", "unregister");
    stage->output = text_bytes(&out);
    return compile_end_phase(stage, PHASE_SUMMARISE) ? COMPILE_OK : COMPILE_FAILED;
}

HdCompileStatus compile_image(HdCompiler *compiler, const HdImageOptions *image, HdBytes *output)
{
    return compile_run_stage(compiler, run_image, image, output);
}
