/* Compiles the device library while heddle is being built:
 *
 *     heddle-bootstrap OUTPUT.c PREPROCESSED.i...
 *
 * The output defines what compile/device_library.h declares. */
#include "front/front.h"
#include "ir/binary.h"
#include "lower/lower.h"
#include "opt/opt.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static void add_unit(HdModule *library, HdDiags *diags, const char *path)
{
    HdArena *arena = library->arena;
    HdBytes text = text_read_file(arena, path);
    if (!text.data) {
        diag_error(diags, (HdLoc){0}, "cannot read %s: %s", path, strerror(errno));
        return;
    }
    uint32_t errors_before = diags->errors;
    const HdFrontOptions language = {.dialect = DIALECT_OPENMP_C, .standard = 2017};
    HdUnit *unit = front_parse(arena, diags, &language, path, text);
    if (diags->errors != errors_before)
        return;
    HdModule *module = lower_unit(arena, diags, &(HdLowerOptions){.whole_unit = true}, unit);
    if (diags->errors == errors_before)
        ir_link(library, diags, ir_encode(arena, module));
}

static void check_complete(const HdModule *library, HdDiags *diags)
{
    VEC_FOR_EACH(symbol, &library->symbols)
        if ((*symbol)->linkage == SYMBOL_UNDEFINED)
            diag_error(diags, (*symbol)->loc, "the device library does not define '%s'",
                       (*symbol)->name);
}

static void write_library(const HdModule *library, HdDiags *diags, const char *path)
{
    HdBytes encoded = ir_encode_library(library->arena, library);
    HdText text = {.arena = library->arena};
    text_puts(&text, "#include \"compile/device_library.h\"\n\n"
                     "const HdBytes compile_device_library = {");
    text_put_quoted(&text, encoded.data, encoded.size);
    text_printf(&text, ", %zu};\n", encoded.size);

    FILE *file = fopen(path, "we");
    bool written = file && fputs(text_string(&text), file) >= 0;
    if (!file || fclose(file) != 0 || !written)
        diag_error(diags, (HdLoc){0}, "cannot write %s: %s", path, strerror(errno));
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: heddle-bootstrap OUTPUT.c PREPROCESSED.i...\n", stderr);
        return 2;
    }
    HdArena arena = {0};
    HdDiags diags = {.log = {.arena = &arena}};
    HdModule *library = ir_module_new(&arena);
    for (int i = 2; i < argc; i++)
        add_unit(library, &diags, argv[i]);
    check_complete(library, &diags);
    if (!diags.errors) {
        opt_module(library, &(HdOptOptions){.level = 2, .verify = true});
        write_library(library, &diags, argv[1]);
    }
    fputs(text_string(&diags.log), stderr);
    arena_free(&arena);
    return diags.errors != 0;
}
