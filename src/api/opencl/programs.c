/* Making programs, and asking about them. */
#include "api/opencl/program.h"
#include "runtime/jit.h"

void program_free_build(HdBuild *build)
{
    if (!build)
        return;
    VEC_FOR_EACH(kernel, &build->kernels)
        channel_release_kernel(&kernel->loaded);
    if (build->image)
        jit_unload(build->image);
    arena_free(&build->arena);
    free(build);
}

static void destroy_program(void *object)
{
    cl_program program = object;
    for (cl_uint i = 0; i < program->device_count; i++)
        program_free_build(program->builds[i]);
    free(program->source);
    object_drop(program->context);
}

/* The devices are the context's, and may be named twice. */
cl_program program_new(cl_context context, cl_uint count, const cl_device_id *devices)
{
    cl_program program = object_new(OBJECT_PROGRAM, sizeof *program, destroy_program);
    if (!program)
        return NULL;
    program->context = object_hold(context);
    for (cl_uint i = 0; i < count; i++)
        if (program_place_of(program, devices[i]) < 0)
            program->devices[program->device_count++] = devices[i];
    return program;
}

bool program_use(cl_program program)
{
    opencl_lock();
    bool is_usable = !program->building;
    program->users += is_usable;
    opencl_unlock();
    return is_usable && object_hold(program);
}

void program_stop_using(cl_program program)
{
    opencl_lock();
    program->users--;
    opencl_unlock();
    object_drop(program);
}

const HdBuild *program_find_executable(cl_program program)
{
    for (cl_uint i = 0; i < program->device_count; i++)
        if (program->builds[i] && program->builds[i]->image)
            return program->builds[i];
    return NULL;
}

/* ---- Making them ---- */

/* Programs often count a string's terminator, which would hide the strings after it. */
static size_t length_of(const char **strings, const size_t *lengths, cl_uint index)
{
    return strnlen(strings[index], lengths && lengths[index] ? lengths[index] : PTRDIFF_MAX);
}

static cl_int make_from_source(cl_program *made, cl_context context, cl_uint count,
                               const char **strings, const size_t *lengths)
{
    NEED(object_is(context, OBJECT_CONTEXT), INVALID_CONTEXT);
    NEED(count && strings, INVALID_VALUE);
    size_t size = 0;
    for (cl_uint i = 0; i < count; i++) {
        NEED(strings[i], INVALID_VALUE);
        size += length_of(strings, lengths, i);
    }
    cl_program program = *made = program_new(context, context->device_count, context->devices);
    NEED(program && (program->source = malloc(size + 1)), OUT_OF_HOST_MEMORY);
    char *end = program->source;
    for (cl_uint i = 0; i < count; i++)
        end = mempcpy(end, strings[i], length_of(strings, lengths, i));
    *end = 0;
    program->source_size = size;
    return CL_SUCCESS;
}

cl_program opencl_create_program_with_source(cl_context context, cl_uint count,
                                             const char **strings, const size_t *lengths,
                                             cl_int *error)
{
    cl_program program = NULL;
    cl_int status = make_from_source(&program, context, count, strings, lengths);
    return opencl_made(program, status, error);
}

static cl_int check_devices(cl_context context, cl_uint count, const cl_device_id *devices)
{
    NEED(object_is(context, OBJECT_CONTEXT), INVALID_CONTEXT);
    NEED(count && devices, INVALID_VALUE);
    for (cl_uint i = 0; i < count; i++)
        NEED(opencl_place_of(context, devices[i]) >= 0, INVALID_DEVICE);
    return CL_SUCCESS;
}

static cl_int make_from_binaries(cl_program *made, cl_context context, cl_uint count,
                                 const cl_device_id *devices, const size_t *sizes,
                                 const unsigned char **binaries, cl_int *statuses)
{
    STEP(check_devices(context, count, devices));
    NEED(sizes && binaries, INVALID_VALUE);
    cl_program program = *made = program_new(context, count, devices);
    NEED(program, OUT_OF_HOST_MEMORY);
    cl_int worst = CL_SUCCESS;
    for (cl_uint i = 0; i < count; i++) {
        HdBuild **build = &program->builds[program_place_of(program, devices[i])];
        program_free_build(*build);
        *build = NULL;
        cl_int status =
            sizes[i] && binaries[i] ? binary_read(binaries[i], sizes[i], build) : CL_INVALID_VALUE;
        if (statuses)
            statuses[i] = status;
        worst = worst ? worst : status;
    }
    return worst;
}

cl_program opencl_create_program_with_binary(cl_context context, cl_uint count,
                                             const cl_device_id *devices, const size_t *sizes,
                                             const unsigned char **binaries, cl_int *statuses,
                                             cl_int *error)
{
    cl_program program = NULL;
    cl_int status =
        make_from_binaries(&program, context, count, devices, sizes, binaries, statuses);
    return opencl_made(program, status, error);
}

cl_program opencl_create_program_with_built_in_kernels(cl_context context, cl_uint count,
                                                       const cl_device_id *devices,
                                                       const char *names, cl_int *error)
{
    (void)names; /* there are none */
    cl_int status = check_devices(context, count, devices);
    return opencl_made(NULL, status ? status : CL_INVALID_VALUE, error);
}

cl_int opencl_retain_program(cl_program program)
{
    return object_retain(program, OBJECT_PROGRAM) ? CL_SUCCESS : CL_INVALID_PROGRAM;
}

cl_int opencl_release_program(cl_program program)
{
    return object_release(program, OBJECT_PROGRAM) ? CL_SUCCESS : CL_INVALID_PROGRAM;
}

/* ---- Queries about builds: with the lock ---- */

static cl_int answer_binaries(cl_program program, HdAnswer answer)
{
    unsigned char *const *places = answer.value;
    size_t size = program->device_count * sizeof *places;
    NEED(!places || answer.room >= size, INVALID_VALUE);
    for (cl_uint i = 0; places && i < program->device_count; i++)
        if (places[i] && binary_size(program->builds[i]))
            binary_write(program->builds[i], places[i]);
    return opencl_answer((HdAnswer){.size = answer.size}, NULL, size);
}

static cl_int answer_kernel_names(const HdBuild *build, HdAnswer answer)
{
    size_t size = !build->kernels.count;
    VEC_FOR_EACH(kernel, &build->kernels)
        size += strlen(kernel->name) + 1;
    char *names = answer.value;
    NEED(!names || answer.room >= size, INVALID_VALUE);
    if (names) {
        char *end = names;
        *end = 0;
        VEC_FOR_EACH(kernel, &build->kernels)
            end = stpcpy(end == names ? end : stpcpy(end, ";"), kernel->name);
    }
    return opencl_answer((HdAnswer){.size = answer.size}, NULL, size);
}

static cl_int answer_about_program(cl_program program, cl_program_info query, HdAnswer answer)
{
    const HdBuild *executable = program_find_executable(program);
    size_t sizes[MAX_DEVICES];
    switch (query) {
    case CL_PROGRAM_REFERENCE_COUNT: return ANSWER(cl_uint, program->object.references);
    case CL_PROGRAM_CONTEXT: return ANSWER(cl_context, program->context);
    case CL_PROGRAM_NUM_DEVICES: return ANSWER(cl_uint, program->device_count);
    case CL_PROGRAM_DEVICES:
        return opencl_answer(answer, program->devices,
                             program->device_count * sizeof *program->devices);
    case CL_PROGRAM_SOURCE:
        return opencl_answer_text(answer, program->source ? program->source : "");
    case CL_PROGRAM_BINARY_SIZES:
        for (cl_uint i = 0; i < program->device_count; i++)
            sizes[i] = binary_size(program->builds[i]);
        return opencl_answer(answer, sizes, program->device_count * sizeof *sizes);
    case CL_PROGRAM_BINARIES: return answer_binaries(program, answer);
    case CL_PROGRAM_NUM_KERNELS:
        NEED(executable, INVALID_PROGRAM_EXECUTABLE);
        return ANSWER(size_t, executable->kernels.count);
    case CL_PROGRAM_KERNEL_NAMES:
        NEED(executable, INVALID_PROGRAM_EXECUTABLE);
        return answer_kernel_names(executable, answer);
    default: return CL_INVALID_VALUE;
    }
}

static cl_int answer_about_build(cl_program program, int place, cl_program_build_info query,
                                 HdAnswer answer)
{
    static const HdBuild none = {.status = CL_BUILD_NONE};
    const HdBuild *build = program->builds[place] ? program->builds[place] : &none;
    switch (query) {
    case CL_PROGRAM_BUILD_STATUS:
        return ANSWER(cl_build_status,
                      program->building >> place & 1 ? CL_BUILD_IN_PROGRESS : build->status);
    case CL_PROGRAM_BUILD_OPTIONS:
        return opencl_answer_text(answer, build->options ? build->options : "");
    case CL_PROGRAM_BUILD_LOG: return opencl_answer_text(answer, build->log ? build->log : "");
    case CL_PROGRAM_BINARY_TYPE: return ANSWER(cl_program_binary_type, build->type);
    default: return CL_INVALID_VALUE;
    }
}

cl_int opencl_get_program_info(cl_program program, cl_program_info query, size_t room, void *value,
                               size_t *size)
{
    NEED(object_is(program, OBJECT_PROGRAM), INVALID_PROGRAM);
    opencl_lock();
    cl_int status = answer_about_program(program, query, (HdAnswer){room, value, size});
    opencl_unlock();
    return status;
}

cl_int opencl_get_program_build_info(cl_program program, cl_device_id device,
                                     cl_program_build_info query, size_t room, void *value,
                                     size_t *size)
{
    NEED(object_is(program, OBJECT_PROGRAM), INVALID_PROGRAM);
    int place = program_place_of(program, device);
    NEED(place >= 0, INVALID_DEVICE);
    opencl_lock();
    cl_int status = answer_about_build(program, place, query, (HdAnswer){room, value, size});
    opencl_unlock();
    return status;
}
