/* Finds the encoded device code in objects, archives and linked programs. */
#include "ir/binary.h"
#include "tools/heddle/driver.h"
#include "tools/sections.h"

#include <stdlib.h>
#include <unistd.h>

/* The linker reports files that cannot be read. */
static void append_file(HdText *modules, const char *path, unsigned kinds)
{
    sections_append(modules, path, IR_SECTION, kinds);
}

void modules_of_file(HdText *modules, const char *path)
{
    append_file(modules, path, FILE_OBJECT | FILE_LINKED);
}

/* Later steps see all modules together, and could not say which file is at fault. */
static void append_checked(HdDriver *driver, HdText *modules, const char *path, unsigned kinds)
{
    HdText own = {.arena = driver->arena};
    append_file(&own, path, kinds);
    HdDiags damage = {.log = {.arena = driver->arena}};
    for (HdBytes rest = text_bytes(&own); ir_take_module(&damage, &rest).size;) {
    }
    if (damage.errors)
        diag_error(driver->diags, (HdLoc){0}, "cannot use the device code in %s", path);
    text_append(modules, own.data, own.size);
}

HdBytes modules_of_inputs(HdDriver *driver)
{
    HdText modules = {.arena = driver->arena};
    /* A link does not take device code from a shared library. */
    unsigned kinds = FILE_OBJECT | (driver->command.mode == MODE_EMIT ? FILE_LINKED : 0);
    const HdSource *source = driver->sources.items;
    VEC_FOR_EACH(arg, &driver->command.args) {
        if (arg->kind == ARG_LINK_INPUT) {
            append_checked(driver, &modules, arg->text, kinds);
        } else if (arg->kind == ARG_SOURCE) {
            text_append(&modules, source->module.data, source->module.size);
            source++;
        }
    }
    return text_bytes(&modules);
}

/* ---- Archives ---- */

/* The inputs and flags that the linker gets, with those of -Wl taken apart. */
static HdWords linker_words(HdDriver *driver)
{
    HdWords words = {0};
    VEC_FOR_EACH(arg, &driver->command.args) {
        if (flag_matches(arg->text, "-Wl,*")) {
            char *rest = arena_strdup(driver->arena, arg->text + strlen("-Wl,"));
            for (const char *word; (word = strsep(&rest, ","));)
                VEC_PUSH(driver->arena, &words, word);
        } else if (arg->kind & (ARG_LINK | ARG_LINK_INPUT)) {
            VEC_PUSH(driver->arena, &words, arg->value ? arg->value : arg->text);
        }
    }
    return words;
}

/* `name` is as after -l. NULL if there is none. */
static const char *find_archive(HdDriver *driver, HdWords words, const char *name)
{
    const char *file = name[0] == ':' ? name + 1 : arena_printf(driver->arena, "lib%s.a", name);
    VEC_FOR_EACH(word, &words) {
        if (!flag_matches(*word, "-L*"))
            continue;
        const char *path = arena_printf(driver->arena, "%s/%s", *word + 2, file);
        if (access(path, R_OK) == 0)
            return path;
    }
    const char *variable = getenv("LIBRARY_PATH");
    char *rest = arena_printf(driver->arena, "%s%s/usr/local/lib", variable ? variable : "",
                              variable ? ":" : "");
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        const char *path = arena_printf(driver->arena, "%s/%s", *folder ? folder : ".", file);
        if (access(path, R_OK) == 0)
            return path;
    }
    return host_compiler_find_file(driver, file);
}

HdBytes modules_of_archives(HdDriver *driver)
{
    HdText modules = {.arena = driver->arena};
    HdWords words = linker_words(driver);
    VEC_FOR_EACH(word, &words) {
        const char *path =
            flag_matches(*word, "-l*") ? find_archive(driver, words, *word + 2) : *word;
        if (path)
            append_file(&modules, path, FILE_ARCHIVE);
    }
    return text_bytes(&modules);
}

/* ---- The flags that objects were compiled with: a digit for -O, then `g` for -g ---- */

#define FLAGS_SECTION ".heddle.flags"

static const char *spell_flags(HdDriver *driver)
{
    const HdCompileOptions *options = &driver->command.options;
    return arena_printf(driver->arena, "%d%s", options->level, options->line_markers ? "g" : "");
}

const char *modules_flag_note(HdDriver *driver)
{
    return arena_printf(driver->arena,
                        "\t.pushsection " FLAGS_SECTION ",\"\",%%progbits\n"
                        "\t.ascii \"%s\"\n\t.popsection\n",
                        spell_flags(driver));
}

bool modules_adopt_flags(HdDriver *driver, const char *program)
{
    const HdCommand *command = &driver->command;
    HdText notes = {.arena = driver->arena};
    if (program) {
        sections_append(&notes, program, FLAGS_SECTION, FILE_LINKED);
    } else {
        VEC_FOR_EACH(arg, &command->args)
            if (arg->kind == ARG_LINK_INPUT)
                sections_append(&notes, arg->text, FLAGS_SECTION, FILE_OBJECT);
        VEC_FOR_EACH(source, &driver->sources)
            text_puts(&notes, source->module.size ? spell_flags(driver) : "");
    }
    HdCompileOptions *options = &driver->compiler.options, old = *options;
    for (int level = 0; level <= 3 && !command->has_level; level++)
        if (strchr(text_string(&notes), '0' + level))
            options->level = level;
    options->line_markers |= !command->has_debug_choice && strchr(text_string(&notes), 'g');
    return options->level != old.level || options->line_markers != old.line_markers;
}

/* ---- Comparing ---- */

static bool is_subset(HdArena *arena, HdBytes part, HdBytes whole)
{
    HdDiags damage = {.log = {.arena = arena}};
    HdMap known = {0};
    for (HdBytes module; (module = ir_take_module(&damage, &whole)).size;)
        *map_slot(arena, &known, module.data, module.size) = &known;
    for (HdBytes module; (module = ir_take_module(&damage, &part)).size;)
        if (!map_get(&known, module.data, module.size))
            return false;
    return !damage.errors;
}

bool modules_equal(HdArena *arena, HdBytes left, HdBytes right)
{
    return is_subset(arena, left, right) && is_subset(arena, right, left);
}
