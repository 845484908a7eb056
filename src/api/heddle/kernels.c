/* Kernels, and what their metadata says. */
#include "api/heddle/api.h"
#include "ir/binary.h"

/* ---- Listing ---- */

static hd_arg_kind kind_of(const HdKernelArg *arg, HdValue parameter)
{
    if (arg->space == ARG_SPACE_LOCAL)
        return HD_ARG_LOCAL;
    return parameter->type == IR_PTR && !arg->is_by_value ? HD_ARG_BUFFER : HD_ARG_VALUE;
}

static void describe_parameters(HdArena *arena, hd_kernel *kernel)
{
    const HdFunc *fn = kernel->symbol->func;
    kernel->parameters = ARENA_ARRAY(arena, hd_parameter, fn->kernel->args.count);
    for (uint32_t i = 0; i < fn->kernel->args.count; i++) {
        const HdKernelArg *arg = &fn->kernel->args.items[i];
        if (arg->space != ARG_SPACE_HIDDEN)
            kernel->parameters[kernel->info.parameter_count++] =
                (hd_parameter){arg->name, arg->type_name, kind_of(arg, fn->params.items[i]),
                               arg->size, arg->align};
    }
}

static void read_facts(hd_kernel_info *info, const HdKernelInfo *metadata)
{
    const HdKernelFact *bounds = ir_find_fact(metadata, FACT_LAUNCH_BOUNDS);
    if (bounds) {
        info->max_threads = (uint32_t)ir_fact_number(bounds, 0);
        info->min_blocks = (uint32_t)ir_fact_number(bounds, 1);
    }
    const HdKernelFact *required = ir_find_fact(metadata, FACT_REQUIRED_SIZE);
    for (uint32_t axis = 0; required && axis < 3; axis++)
        info->required_threads[axis] = (uint32_t)ir_fact_number(required, axis);
    info->shared_size = ir_shared_variables_size(metadata);
}

static const char *name_of(const HdCompileJob *job, const HdSymbol *symbol)
{
    const HdCudaText *text = &job->text;
    for (uint32_t i = 0; i < text->name_expressions.count; i++)
        if (!strcmp(text->lowered_names[i], symbol->func->kernel->mangled_name))
            return arena_strdup(&job->program->arena, text->name_expressions.items[i]);
    return symbol->source_name;
}

static HdCompileStatus add_kernel(HdCompileJob *job, const HdSymbol *symbol)
{
    hd_program *program = job->program;
    hd_device *device = program->device;
    const HdKernelInfo *metadata = symbol->func->kernel;
    VEC_PUSH(&program->arena, &program->kernels,
             (hd_kernel){device,
                         {name_of(job, symbol), .symbol = metadata->mangled_name},
                         .symbol = symbol});
    hd_kernel *kernel = &VEC_LAST(&program->kernels);
    describe_parameters(&program->arena, kernel);
    read_facts(&kernel->info, metadata);
    if (!device)
        return COMPILE_OK;
    HdCompileStatus status =
        channel_load_kernel(device->channel.device, &device->profile, &job->diags, program->image,
                            symbol, &kernel->loaded);
    kernel->info.device_max_threads = (uint32_t)kernel->loaded.max_group;
    return status;
}

HdCompileStatus capi_add_kernels(HdCompileJob *job, HdBytes module)
{
    const HdModule *symbols = ir_read_symbols(&job->program->arena, &job->diags, module);
    HdCompileStatus status = symbols ? COMPILE_OK : COMPILE_FAILED;
    for (uint32_t i = 0; status == COMPILE_OK && i < symbols->symbols.count; i++) {
        const HdSymbol *symbol = symbols->symbols.items[i];
        if (symbol->func && symbol->func->kernel && symbol->linkage != SYMBOL_UNDEFINED)
            status = add_kernel(job, symbol);
    }
    return status;
}

/* ---- Reading ---- */

const hd_kernel *hd_program_kernel(const hd_program *program, size_t index)
{
    return program && index < program->kernels.count ? &program->kernels.items[index] : NULL;
}

hd_status hd_program_find_kernel(const hd_program *program, const char *name,
                                 const hd_kernel **kernel)
{
    NEED_POINTER(kernel);
    *kernel = NULL;
    NEED_POINTER(program);
    NEED_POINTER(name);
    const hd_kernel *named = NULL;
    size_t count = 0;
    VEC_FOR_EACH(it, &program->kernels) {
        if (!strcmp(it->info.symbol, name)) {
            *kernel = it;
            return HD_OK;
        }
        if (!strcmp(it->info.name, name) && !count++)
            named = it;
    }
    NEED(named, NOT_FOUND, "the program has no kernel '%s'", name);
    NEED(count == 1, NOT_FOUND,
         "%zu kernels are named '%s'; give a symbol such as '%s', or list one in "
         "hd_options.instances",
         count, name, named->info.symbol);
    *kernel = named;
    return HD_OK;
}

const hd_kernel_info *hd_kernel_describe(const hd_kernel *kernel)
{
    return kernel ? &kernel->info : NULL;
}

const hd_parameter *hd_kernel_parameter(const hd_kernel *kernel, size_t index)
{
    return kernel && index < kernel->info.parameter_count ? &kernel->parameters[index] : NULL;
}
