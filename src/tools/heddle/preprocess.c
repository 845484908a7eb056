/* -E, and the commands that the host compiler answers alone.
 *
 * ccache takes two files with the same preprocessed text for the same, so that text must hold all
 * that heddle would read: macros in the directives that gcc does not know, and CUDA's device side.
 */
#include "tools/heddle/driver.h"
#include "tools/heddle/pragmas.h"

#include <errno.h>
#include <string.h>

static bool is_c(const char *language)
{
    return !strcmp(language, "c") || !strcmp(language, "c-header");
}

static const HdArg *first_source(const HdCommand *command)
{
    VEC_FOR_EACH(arg, &command->args)
        if (arg->kind == ARG_SOURCE)
            return arg;
    return NULL;
}

/* The user's whole command, but for -o. */
static HdWords whole_command(HdDriver *driver)
{
    const HdCommand *command = &driver->command;
    const HdArg *source = first_source(command);
    HdWords words = driver_host_command(driver, 0);
    if (command->mode == MODE_PREPROCESS) {
        if (command->has_cuda)
            cuda_add_dialect(driver, &words);
        else if (!source || is_c(source->language) || command->source_count > 1)
            driver_add_dialect(driver, &words);
        else if (flag_matches(source->language, "c++*"))
            driver_add_headers(driver, &words);
        WORDS_ADD(driver, &words, "-E");
    } else if (command->mode == MODE_COMPILE || command->mode == MODE_ASSEMBLY) {
        WORDS_ADD(driver, &words, command->mode == MODE_COMPILE ? "-c" : "-S");
    }
    VEC_FOR_EACH(arg, &command->args) {
        if (arg->kind == ARG_SOURCE)
            WORDS_ADD(driver, &words, "-x", strcmp(arg->language, "cuda") ? arg->language : "c++");
        else if (arg->kind == ARG_LINK_INPUT && command->source_count)
            WORDS_ADD(driver, &words, "-x", "none");
        WORDS_ADD(driver, &words, arg->text, arg->value);
    }
    return words;
}

bool preprocess_by_host(HdDriver *driver)
{
    const HdCommand *command = &driver->command;
    VEC_FOR_EACH(arg, &command->args)
        if (arg->kind == ARG_SOURCE && !strcmp(arg->language, "cl"))
            return driver_error(driver, "%s: '-E' is not supported for OpenCL C", arg->text);
    HdWords words = whole_command(driver);
    if (command->output)
        WORDS_ADD(driver, &words, "-o", command->output);
    VEC_PUSH(driver->arena, &words, NULL);
    jobs_become(words.items);
    return driver_error(driver, "cannot run '%s': %s", words.items[0], strerror(errno));
}

static bool run(HdDriver *driver, HdSource *source, const char *const *more_flags, HdBytes *text)
{
    HdWords words = whole_command(driver);
    const char *output = driver->command.output;
    if (more_flags)
        words_add(driver->arena, &words, more_flags);
    /* The host compiler would take the make rule's name from -o. */
    if (output && (command_has(&driver->command, "-MD") || command_has(&driver->command, "-MMD")) &&
        !command_has(&driver->command, "-MF*"))
        WORDS_ADD(driver, &words, "-MF", driver_rename(driver, output, ".d", true));
    if (more_flags)
        WORDS_ADD(driver, &words, "-w");
    HdJob *job = driver_start(driver, words,
                              (HdJob){.input = source->standard_input,
                                      .output = jobs_temporary(driver->arena, "preprocessed"),
                                      .time = &driver->tools[TOOL_PREPROCESS]});
    bool is_fine = job_wait(job);
    *text = text_read_file(driver->arena, job->output);
    return is_fine && (text->data || driver_error(driver, "cannot read the preprocessed text: %s",
                                                  strerror(errno)));
}

bool preprocess_only(HdDriver *driver)
{
    static const char *const listings[] = {"-M", "-MM", "-dM", "-fdirectives-only", "-###", NULL};
    const HdCommand *command = &driver->command;
    HdSource source = {.arg = first_source(command)};
    bool needs_more = command->source_count == 1 && !command->link_input_count &&
                      (command->has_cuda ||
                       (is_c(source.arg->language) && driver->host_is_gcc && !command->no_openmp));
    VEC_FOR_EACH(arg, &command->args)
        needs_more &= !flag_matches_any(arg->text, listings);
    if (!needs_more)
        return preprocess_by_host(driver);

    if (!sources_save_standard_input(driver, &source))
        return false;
    HdBytes text;
    bool is_fine = run(driver, &source, NULL, &text);
    const char *const *disguises = is_fine ? pragmas_disguises(driver->arena, text) : NULL;
    if (disguises) {
        is_fine = run(driver, &source, disguises, &text);
        text = pragmas_unmask(driver->arena, text);
    }
    if (is_fine && command->has_cuda && !command_has(command, "-P"))
        is_fine = cuda_append_device_side(driver, &source, &text);
    /* As with gcc, the text before an error still goes to standard output. */
    if (is_fine || (!command->output && text.data))
        is_fine &= driver_write(driver, command->output ? command->output : "-", text);
    return is_fine;
}
