/* Kernels: their arguments, and what their metadata says. */
#include "api/opencl/program.h"

#include <inttypes.h>

static const HdProgramKernel *find_kernel(const HdBuild *build, const char *name)
{
    VEC_FOR_EACH(kernel, &build->kernels)
        if (!strcmp(kernel->name, name))
            return kernel;
    return NULL;
}

const HdDeviceKernel *kernel_on(cl_kernel kernel, cl_device_id device)
{
    int place = program_place_of(kernel->program, device);
    return place < 0 ? NULL : kernel->loaded[place];
}

/* ---- Making them ---- */

static void destroy_kernel(void *object)
{
    cl_kernel kernel = object;
    free(kernel->arguments);
    free(kernel->values);
    if (kernel->program)
        program_stop_using(kernel->program);
}

static void read_facts(cl_kernel kernel)
{
    kernel->variables_size = ir_shared_variables_size(kernel->info);
    VEC_FOR_EACH(fact, &kernel->info->facts) {
        const HdAnnotationValue *values = fact->values.items.items;
        for (int axis = 0; axis < 3 && fact->kind == FACT_REQUIRED_SIZE; axis++)
            kernel->required_size[axis] = values[axis].integer;
    }
}

static cl_int lay_out_arguments(cl_kernel kernel)
{
    uint32_t count = kernel->info->args.count;
    kernel->argument_count = count - 1;
    NEED(kernel->arguments = calloc(count, sizeof *kernel->arguments), OUT_OF_HOST_MEMORY);
    size_t end = 0;
    for (uint32_t i = 0; i < count; i++) {
        const HdKernelArg *arg = &kernel->info->args.items[i];
        kernel->arguments[i].offset = end = align_up(end, arg->align);
        NEED(!__builtin_add_overflow(end, arg->size, &end) && end < INT32_MAX, OUT_OF_RESOURCES);
    }
    kernel->values_size = end;
    NEED(kernel->values = calloc(1, end + 1), OUT_OF_HOST_MEMORY);
    return CL_SUCCESS;
}

/* The program is in use. Its devices may have different binaries, which must agree on the kernel.
 */
static cl_int make_kernel(cl_kernel *made, cl_program program, const char *name)
{
    cl_kernel kernel = *made = object_new(OBJECT_KERNEL, sizeof **made, destroy_kernel);
    NEED(kernel, OUT_OF_HOST_MEMORY);
    program_use(kernel->program = program);
    bool is_missing = false;
    for (cl_uint place = 0; place < program->device_count; place++) {
        const HdBuild *build = program->builds[place];
        if (!build || !build->image)
            continue;
        const HdProgramKernel *found = find_kernel(build, name);
        is_missing |= !found;
        if (!found)
            continue;
        NEED(!kernel->info || ir_kernels_take_same_args(kernel->info, found->info),
             INVALID_KERNEL_DEFINITION);
        kernel->name = found->name;
        kernel->info = found->info;
        kernel->loaded[place] = &found->loaded;
    }
    NEED(kernel->info, INVALID_KERNEL_NAME);
    NEED(!is_missing, INVALID_KERNEL_DEFINITION);
    read_facts(kernel);
    return lay_out_arguments(kernel);
}

static cl_int use_executable(cl_program program, const HdBuild **build)
{
    NEED(object_is(program, OBJECT_PROGRAM), INVALID_PROGRAM);
    NEED(program_use(program), INVALID_PROGRAM_EXECUTABLE);
    if ((*build = program_find_executable(program)))
        return CL_SUCCESS;
    program_stop_using(program);
    return CL_INVALID_PROGRAM_EXECUTABLE;
}

cl_kernel opencl_create_kernel(cl_program program, const char *name, cl_int *error)
{
    cl_kernel kernel = NULL;
    cl_int status = use_executable(program, &(const HdBuild *){NULL});
    if (!status) {
        status = name ? make_kernel(&kernel, program, name) : CL_INVALID_VALUE;
        program_stop_using(program);
    }
    return opencl_made(kernel, status, error);
}

/* Those on which the devices disagree are left out. After a failure, `count` were made. */
static cl_int make_all(cl_program program, const HdBuild *build, cl_uint room, cl_kernel *kernels,
                       cl_uint *count)
{
    VEC_FOR_EACH(found, &build->kernels) {
        cl_kernel kernel = NULL;
        cl_int status = make_kernel(&kernel, program, found->name);
        if (!status && kernels && *count == room)
            status = CL_INVALID_VALUE;
        if (!status && kernels)
            kernels[*count] = kernel;
        else
            object_drop(kernel);
        if (status && status != CL_INVALID_KERNEL_DEFINITION)
            return status;
        *count += !status;
    }
    return CL_SUCCESS;
}

cl_int opencl_create_kernels_in_program(cl_program program, cl_uint room, cl_kernel *kernels,
                                        cl_uint *count)
{
    const HdBuild *build;
    STEP(use_executable(program, &build));
    cl_uint made = 0;
    cl_int status = make_all(program, build, room, kernels, &made);
    while (status && kernels && made)
        object_drop(kernels[--made]);
    program_stop_using(program);
    if (count && !status)
        *count = made;
    return status;
}

cl_int opencl_retain_kernel(cl_kernel kernel)
{
    return object_retain(kernel, OBJECT_KERNEL) ? CL_SUCCESS : CL_INVALID_KERNEL;
}

cl_int opencl_release_kernel(cl_kernel kernel)
{
    return object_release(kernel, OBJECT_KERNEL) ? CL_SUCCESS : CL_INVALID_KERNEL;
}

/* ---- Arguments: with the lock ---- */

static cl_mem read_handle(const void *value)
{
    cl_mem buffer = NULL;
    if (value)
        memcpy(&buffer, value, sizeof buffer);
    return buffer;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    const HdKernelArg *arg = &kernel->info->args.items[index];
    HdArgument *argument = &kernel->arguments[index];
    if (arg->space == ARG_SPACE_LOCAL) {
        NEED(!value, INVALID_ARG_VALUE);
        NEED(size, INVALID_ARG_SIZE);
        argument->local_size = size;
    } else if (argument_is_buffer(arg)) {
        NEED(size == sizeof(cl_mem), INVALID_ARG_SIZE);
        cl_mem buffer = read_handle(value);
        NEED(!buffer ||
                 (object_is(buffer, OBJECT_BUFFER) && buffer->context == kernel->program->context),
             INVALID_MEM_OBJECT);
        argument->buffer = buffer;
    } else {
        NEED(value, INVALID_ARG_VALUE);
        NEED(size == arg->size, INVALID_ARG_SIZE);
        /* A buffer's handle has the size of a long, and means nothing to a kernel. */
        NEED(size != sizeof(cl_mem) || !object_is(read_handle(value), OBJECT_BUFFER),
             INVALID_ARG_VALUE);
        memcpy(kernel->values + argument->offset, value, size);
    }
    argument->is_set = true;
    return CL_SUCCESS;
}

cl_ulong kernel_local_size(cl_kernel kernel)
{
    cl_ulong size = kernel->variables_size;
    for (cl_uint i = 0; i < kernel->argument_count; i++)
        if (__builtin_add_overflow(size, kernel->arguments[i].local_size, &size))
            return CL_ULONG_MAX;
    return size;
}

cl_int opencl_set_kernel_arg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    NEED(object_is(kernel, OBJECT_KERNEL), INVALID_KERNEL);
    NEED(index < kernel->argument_count, INVALID_ARG_INDEX);
    opencl_lock();
    cl_int status = set_argument(kernel, index, size, value);
    opencl_unlock();
    return status;
}

/* ---- Queries ---- */

/* As the source has them, without spaces. The table of facts has their names. */
static void print_attributes(FILE *out, const HdKernelInfo *info)
{
    const char *separator = "";
    VEC_FOR_EACH(fact, &info->facts) {
        const HdAnnotationValue *values = fact->values.items.items;
        const char *name = ir_fact_info[fact->kind].list_name;
        if (fact->kind == FACT_VECTOR_HINT)
            fprintf(out, "%s%s(%.*s)", separator, name, (int)values->string.size,
                    values->string.data);
        else if (fact->kind == FACT_REQUIRED_SIZE || fact->kind == FACT_SIZE_HINT)
            fprintf(out, "%s%s(%" PRIu64 ",%" PRIu64 ",%" PRIu64 ")", separator, name,
                    values[0].integer, values[1].integer, values[2].integer);
        else
            continue;
        separator = " ";
    }
}

static cl_int answer_attributes(const HdKernelInfo *info, HdAnswer answer)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    NEED(out, OUT_OF_HOST_MEMORY);
    print_attributes(out, info);
    cl_int status = fclose(out) ? CL_OUT_OF_HOST_MEMORY : opencl_answer_text(answer, text);
    free(text);
    return status;
}

cl_int opencl_get_kernel_info(cl_kernel kernel, cl_kernel_info query, size_t room, void *value,
                              size_t *size)
{
    HdAnswer answer = {room, value, size};
    NEED(object_is(kernel, OBJECT_KERNEL), INVALID_KERNEL);
    switch (query) {
    case CL_KERNEL_FUNCTION_NAME: return opencl_answer_text(answer, kernel->name);
    case CL_KERNEL_NUM_ARGS: return ANSWER(cl_uint, kernel->argument_count);
    case CL_KERNEL_REFERENCE_COUNT: return ANSWER(cl_uint, kernel->object.references);
    case CL_KERNEL_CONTEXT: return ANSWER(cl_context, kernel->program->context);
    case CL_KERNEL_PROGRAM: return ANSWER(cl_program, kernel->program);
    case CL_KERNEL_ATTRIBUTES: return answer_attributes(kernel->info, answer);
    default: return CL_INVALID_VALUE;
    }
}

/* OpenCL reports only those of a pointer. */
static cl_kernel_arg_type_qualifier qualifiers_of(const HdKernelArg *arg)
{
    if (arg->space == ARG_SPACE_UNSAID)
        return CL_KERNEL_ARG_TYPE_NONE;
    bool is_const = arg->qualifiers & KERNEL_ARG_CONST || arg->space == ARG_SPACE_CONSTANT;
    return (is_const ? CL_KERNEL_ARG_TYPE_CONST : 0) |
           (arg->qualifiers & KERNEL_ARG_VOLATILE ? CL_KERNEL_ARG_TYPE_VOLATILE : 0) |
           (arg->qualifiers & KERNEL_ARG_RESTRICT ? CL_KERNEL_ARG_TYPE_RESTRICT : 0);
}

cl_int opencl_get_kernel_arg_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info query,
                                  size_t room, void *value, size_t *size)
{
    static const cl_kernel_arg_address_qualifier spaces[ARG_SPACE_COUNT] = {
        [ARG_SPACE_UNSAID] = CL_KERNEL_ARG_ADDRESS_PRIVATE,
        [ARG_SPACE_GLOBAL] = CL_KERNEL_ARG_ADDRESS_GLOBAL,
        [ARG_SPACE_CONSTANT] = CL_KERNEL_ARG_ADDRESS_CONSTANT,
        [ARG_SPACE_LOCAL] = CL_KERNEL_ARG_ADDRESS_LOCAL,
    };
    HdAnswer answer = {room, value, size};
    NEED(object_is(kernel, OBJECT_KERNEL), INVALID_KERNEL);
    NEED(index < kernel->argument_count, INVALID_ARG_INDEX);
    const HdKernelArg *arg = &kernel->info->args.items[index];
    switch (query) {
    case CL_KERNEL_ARG_NAME: return opencl_answer_text(answer, arg->name);
    case CL_KERNEL_ARG_TYPE_NAME: return opencl_answer_text(answer, arg->type_name);
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return ANSWER(cl_kernel_arg_address_qualifier, spaces[arg->space]);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return ANSWER(cl_kernel_arg_access_qualifier, CL_KERNEL_ARG_ACCESS_NONE);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return ANSWER(cl_kernel_arg_type_qualifier, qualifiers_of(arg));
    default: return CL_INVALID_VALUE;
    }
}

static cl_ulong local_size_now(cl_kernel kernel)
{
    opencl_lock();
    cl_ulong size = kernel_local_size(kernel);
    opencl_unlock();
    return size;
}

cl_int opencl_get_kernel_work_group_info(cl_kernel kernel, cl_device_id device,
                                         cl_kernel_work_group_info query, size_t room, void *value,
                                         size_t *size)
{
    HdAnswer answer = {room, value, size};
    NEED(object_is(kernel, OBJECT_KERNEL), INVALID_KERNEL);
    if (!device && kernel->program->device_count == 1)
        device = kernel->program->devices[0];
    const HdDeviceKernel *loaded = kernel_on(kernel, device);
    NEED(loaded, INVALID_DEVICE);
    switch (query) {
    case CL_KERNEL_WORK_GROUP_SIZE: return ANSWER(size_t, loaded->max_group);
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return opencl_answer(answer, kernel->required_size, sizeof kernel->required_size);
    case CL_KERNEL_LOCAL_MEM_SIZE: return ANSWER(cl_ulong, local_size_now(kernel));
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return ANSWER(size_t, GROUP_MULTIPLE);
    case CL_KERNEL_PRIVATE_MEM_SIZE: return ANSWER(cl_ulong, loaded->private_size);
    default: return CL_INVALID_VALUE;
    }
}
