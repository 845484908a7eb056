/* HEDDLE_SIM_COUNTS: the counts of all launches by name of kernel, written as JSON at exit. */
#include "exec/counters.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

#define COUNTER_NAME(id, name) name,
static const char *const counter_names[] = {COUNTERS(COUNTER_NAME)};

static json_t *kernels; /* guarded by the driver's lock */

static json_t *member(json_t *object, const char *key)
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

static void add(json_t *object, const char *key, uint64_t amount)
{
    json_int_t sum = json_integer_value(json_object_get(object, key)) + (json_int_t)amount;
    json_object_set_new(object, key, json_integer(sum));
}

static void add_to_line(json_t *lines, const Module *module, const Inst *inst, const Counts *counts)
{
    HdLoc place = module_locate(module, inst->source);
    json_t *key = place.file ? json_sprintf("%s:%u", place.file, inst->source.line) : NULL;
    if (!key) /* also if the name is not UTF-8 */
        key = json_sprintf("<ptx>:%u", inst->ptx_line);
    json_t *line = member(lines, json_string_value(key));
    json_decref(key);
    for (int i = 0; i < COUNTER_COUNT; i++)
        if (counts->of[i])
            add(line, counter_names[i], counts->of[i]);
}

void totals_add_launch(const Launch *launch, Counts *const *counts)
{
    if (!kernels)
        kernels = json_object();
    json_t *kernel = member(kernels, launch->kernel->name);
    json_t *lines = launch->model->counts_lines ? member(kernel, "lines") : NULL;
    const Module *module = launch->kernel->module;
    Counts sum = {0};
    VEC_FOR_EACH(function, &module->functions) {
        const Counts *own = counts[(*function)->index];
        for (uint32_t at = 0; own && at < (*function)->code.count; at++) {
            for (int i = 0; i < COUNTER_COUNT; i++)
                sum.of[i] += own[at].of[i];
            if (lines && own[at].of[COUNTER_WARP_INSTRUCTIONS])
                add_to_line(lines, module, &(*function)->code.items[at], &own[at]);
        }
    }
    add(kernel, "launches", 1);
    for (int i = 0; i < COUNTER_COUNT; i++)
        add(kernel, counter_names[i], sum.of[i]);
}

__attribute__((destructor)) static void write_totals(void)
{
    const char *path = model_counts_file();
    if (!path)
        return;
    if (!kernels)
        kernels = json_object();
    if (json_dump_file(kernels, path, JSON_INDENT(2)) != 0)
        fprintf(stderr, "heddle-sim: warning: cannot write HEDDLE_SIM_COUNTS to '%s': %s\n", path,
                strerror(errno));
}
