/* Compiles a C file without offload constructs at the cost of the host compiler alone.
 *
 * Preprocessing it first, only to find none, would add a tenth. So if neither the file nor the
 * headers that a quick search finds mention any, it is compiled at once. The host compiler's list
 * of what it really read then confirms that, or the result is dropped. */
#include "tools/heddle/driver.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    HdDriver *driver;
    HdMap seen;
    HdWords folders, pending;
} HdPlainSearch;

/* In source text, where macros may put a directive together. glibc's headers have `declare simd`.
 */
static bool may_offload(HdBytes text)
{
    for (const char *at = text.data; (at = text_find_word(text, at, "omp")); at++)
        if (!text_starts_with(at, "omp declare simd"))
            return true;
    static const char *const others[] = {"__builtin_current_arch", "device:", "host:"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (memmem(text.data, text.size, others[i], strlen(others[i])))
            return true;
    return false;
}

/* A pipe must be left for the host compiler to read. */
static HdBytes read_regular(HdArena *arena, const char *path)
{
    return driver_is_regular(path) ? text_read_file(arena, path) : (HdBytes){0};
}

static bool is_new(HdPlainSearch *search, const char *path)
{
    void **slot = map_slot(search->driver->arena, &search->seen, path, strlen(path));
    bool was_unknown = !*slot;
    *slot = search;
    return was_unknown;
}

/* ---- The guess ---- */

static void queue_header(HdPlainSearch *search, const char *includer, const char *name)
{
    HdArena *arena = search->driver->arena;
    int folder_length = *name == '/' ? 0 : (int)(basename(includer) - includer);
    const char *path = arena_printf(arena, "%.*s%s", folder_length, includer, name);
    for (uint32_t i = 0; !driver_is_regular(path); i++) {
        if (i == search->folders.count)
            return;
        path = arena_printf(arena, "%s/%s", search->folders.items[i], name);
    }
    /* By name, since paths through `..` could grow without end. */
    if (is_new(search, arena_printf(arena, "<%s>", name)))
        VEC_PUSH(arena, &search->pending, path);
}

static void queue_includes(HdPlainSearch *search, const char *path, const char *text)
{
    for (const char *at = text; (at = strchr(at, '#'));) {
        at += 1 + strspn(at + 1, " \t");
        if (!text_starts_with(at, "include"))
            continue;
        at += strcspn(at, "\"<\n");
        if (*at == '"' || *at == '<')
            queue_header(search, path,
                         arena_strndup(search->driver->arena, at + 1, strcspn(at + 1, "\">\n")));
    }
}

static bool read_flags(HdPlainSearch *search)
{
    const HdCommand *command = &search->driver->command;
    VEC_FOR_EACH(arg, &command->args) {
        const char *value = arg->value ? arg->value : arg->text + 2;
        if (arg->kind == ARG_PREPROCESS && may_offload((HdBytes){value, strlen(value)}))
            return false;
        if (flag_matches(arg->text, "-I*") || !strcmp(arg->text, "-isystem") ||
            !strcmp(arg->text, "-iquote"))
            VEC_PUSH(search->driver->arena, &search->folders, value);
    }
    VEC_FOR_EACH(arg, &command->args)
        if (!strcmp(arg->text, "-include"))
            queue_header(search, "", arg->value);
    return true;
}

static bool seems_plain(HdPlainSearch *search, const char *source)
{
    VEC_PUSH(search->driver->arena, &search->pending, source);
    if (!read_flags(search))
        return false;
    while (search->pending.count) {
        const char *path = search->pending.items[--search->pending.count];
        HdBytes text = read_regular(search->driver->arena, path);
        if (!text.data || may_offload(text))
            return false;
        is_new(search, path);
        queue_includes(search, path, text.data);
    }
    return true;
}

/* ---- The check ---- */

/* A name that is misread here cannot be opened, which only costs time. */
static const char *read_rule_word(HdText *word, const char *at)
{
    for (; *at && !isspace((unsigned char)*at); at++) {
        if ((*at == '\\' && (at[1] == ' ' || at[1] == '#')) || (*at == '$' && at[1] == '$'))
            at++;
        text_putc(word, *at);
    }
    return at;
}

static bool prerequisites_are_plain(HdPlainSearch *search, const char *rule_file)
{
    HdArena *arena = search->driver->arena;
    const char *rule = read_regular(arena, rule_file).data, *at = rule ? strstr(rule, ": ") : NULL;
    if (!at)
        return false;
    for (at++; *(at += strspn(at, " \t")) && *at != '\n';) {
        if (text_starts_with(at, "\\\n")) {
            at += 2;
            continue;
        }
        HdText path = {.arena = arena};
        at = read_rule_word(&path, at);
        if (!path.size)
            return false;
        if (!is_new(search, path.data))
            continue;
        HdBytes text = read_regular(arena, path.data);
        if (!text.data || may_offload(text))
            return false;
    }
    return true;
}

/* Even the word `omp` can be pasted together, or come from a precompiled header. */
static bool object_is_plain(HdArena *arena, const char *path)
{
    static const char *const traces[] = {"GOMP_target", "__omp_offloading"};
    HdBytes object = read_regular(arena, path);
    for (size_t i = 0; object.data && i < COUNT_OF(traces); i++)
        if (memmem(object.data, object.size, traces[i], strlen(traces[i])))
            return false;
    return object.data != NULL;
}

/* ---- The compilation ---- */

/* The list of headers must be whole, and the command can ask for only one. */
static bool suits(const HdCommand *command, const HdSource *source)
{
    static const char *const obstacles[] = {"-MMD", "-Wp,*", "-Xpreprocessor", NULL};
    VEC_FOR_EACH(arg, &command->args)
        if ((flag_matches_any(arg->text, obstacles) && !flag_matches(arg->text, "-Wp,-D*") &&
             !flag_matches(arg->text, "-Wp,-U*")) ||
            (arg->kind == ARG_DEPEND && !command_has(command, "-MD")))
            return false;
    return command->mode == MODE_COMPILE && command->source_count == 1 && !source->standard_input &&
           (driver_is_regular(source->output) || access(source->output, F_OK) != 0);
}

bool plain_compile(HdDriver *driver, HdSource *source)
{
    HdPlainSearch search = {.driver = driver};
    if (!suits(&driver->command, source) || !seems_plain(&search, source->arg->text))
        return false;

    HdWords words = sources_command(driver, source, ARGS_COMPILE | ARG_PREPROCESS);
    driver_keep_colours(driver, &words);
    const char *rule_file = sources_add_dependency_flags(driver, source, &words);
    if (!rule_file) {
        rule_file = jobs_temporary(driver->arena, "rule");
        WORDS_ADD(driver, &words, "-MD", "-MF", rule_file);
    }
    WORDS_ADD(driver, &words, "-c", "-o", source->output, "-x", "c", source->arg->text);
    HdJob *job = driver_start(driver, words,
                              (HdJob){.log = jobs_temporary(driver->arena, "log"),
                                      .product = source->output,
                                      .is_provisional = true,
                                      .time = &driver->tools[TOOL_HOST]});
    bool is_plain = job_wait(job) && prerequisites_are_plain(&search, rule_file) &&
                    object_is_plain(driver->arena, source->output);
    if (is_plain)
        driver_show_log(driver, job);
    jobs_settle_output(is_plain);
    return is_plain;
}
