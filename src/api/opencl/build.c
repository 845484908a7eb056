/* Building, compiling and linking. Each is done before its call returns.
 *
 * Source becomes portable modules, and linking only puts those together. Code for a device is made
 * when the result is an executable, which is also when undefined functions show. */
#include "api/opencl/program.h"
#include "ir/binary.h"
#include "runtime/jit.h"

#define SOURCE_NAME "<source>"

typedef void HdBuildNotify(cl_program, void *data);

/* What a call asks for. */
typedef struct {
    cl_program program;
    const char *options;
    bool only_compiles;
    cl_uint header_count, input_count;
    const cl_program *headers, *inputs;
    const char **header_names;
    cl_int failure, bad_options; /* the call's names for these */
} HdBuildRequest;

/* One device's part of that. */
typedef struct {
    const HdBuildRequest *request;
    cl_device_id device;
    const HdBuild *earlier; /* of this program on this device, or NULL */
    HdBuild *build;
    bool has_bad_options;
} HdBuildJob;

static HdBytes keep(HdBuild *build, HdBytes bytes)
{
    return (HdBytes){arena_copy(&build->arena, bytes.data, bytes.size), bytes.size};
}

/* ---- Modules ---- */

static HdCompileStatus compile_source(HdCompiler *compiler, const HdBuildJob *job,
                                      HdOpenclOptions *options, HdBytes *modules)
{
    const HdBuildRequest *request = job->request;
    profile_configure_opencl(&job->device->profile, options);
    for (cl_uint i = 0; i < request->header_count; i++) {
        cl_program header = request->headers[i];
        VEC_PUSH(compiler->arena, &options->preprocess.headers,
                 (HdNamedText){request->header_names[i], {header->source, header->source_size}});
    }
    /* As on other platforms, the current folder is searched. */
    VEC_PUSH(compiler->arena, &options->preprocess.include_folders, ".");
    HdNamedText source = {SOURCE_NAME, {request->program->source, request->program->source_size}};
    return compile_opencl(compiler, options, source, UNIT_IR_BINARY, modules);
}

/* NULL unless it is an object or a library for that device. */
static const HdBuild *find_linkable(cl_program program, cl_device_id device)
{
    int place = program_place_of(program, device);
    const HdBuild *build = place < 0 ? NULL : program->builds[place];
    return build && (build->type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT ||
                     build->type == CL_PROGRAM_BINARY_TYPE_LIBRARY)
               ? build
               : NULL;
}

static HdBytes join_inputs(HdArena *arena, const HdBuildJob *job)
{
    HdText joined = {.arena = arena};
    for (cl_uint i = 0; i < job->request->input_count; i++) {
        HdBytes modules = find_linkable(job->request->inputs[i], job->device)->modules;
        text_append(&joined, modules.data, modules.size);
    }
    return text_bytes(&joined);
}

/* A library may lack definitions, but not have two. */
static bool can_link(HdCompiler *compiler, HdBytes modules)
{
    HdModule *library = ir_module_new(compiler->arena);
    for (HdBytes module; (module = ir_take_module(compiler->diags, &modules)).size;)
        if (!ir_link(library, compiler->diags, module))
            return false;
    return true;
}

/* ---- Executables ---- */

static bool is_opencl_kernel(const HdKernelInfo *info)
{
    return info->kind == KERNEL_GRID && info->args.count &&
           VEC_LAST(&info->args).space == ARG_SPACE_HIDDEN;
}

static HdCompileStatus add_kernel(HdCompiler *compiler, const HdBuildJob *job,
                                  const HdSymbol *symbol)
{
    HdBuild *build = job->build;
    if (!is_opencl_kernel(symbol->func->kernel)) {
        diag_error(compiler->diags, symbol->loc, "the device cannot load the kernel '%s'",
                   symbol->source_name);
        return COMPILE_FAILED;
    }
    VEC_PUSH(&build->arena, &build->kernels,
             (HdProgramKernel){symbol->source_name, .info = symbol->func->kernel});
    return channel_load_kernel(job->device->runtime, &job->device->profile, compiler->diags,
                               build->image, symbol, &VEC_LAST(&build->kernels).loaded);
}

static HdCompileStatus load(HdCompiler *compiler, const HdBuildJob *job)
{
    HdBuild *build = job->build;
    HdCompileStatus status =
        jit_load(compiler, job->device->runtime, build->modules, &build->image);
    HdBytes rest = build->modules;
    for (HdBytes encoded; !status && (encoded = ir_take_module(compiler->diags, &rest)).size;) {
        const HdModule *module = ir_read_symbols(&build->arena, compiler->diags, encoded);
        if (!module)
            return COMPILE_FAILED;
        VEC_FOR_EACH(symbol, &module->symbols)
            if (!status && (*symbol)->func && (*symbol)->func->kernel &&
                (*symbol)->linkage != SYMBOL_UNDEFINED)
                status = add_kernel(compiler, job, *symbol);
    }
    return status;
}

/* ---- One device ---- */

static HdCompileStatus make(HdCompiler *compiler, HdBuildJob *job)
{
    const HdBuildRequest *request = job->request;
    HdBuild *build = job->build;
    bool is_link = request->input_count, is_binary = !is_link && !request->program->source;
    if (is_binary) {
        /* It stays whatever becomes of this build. */
        build->modules = keep(build, job->earlier->modules);
        build->type = job->earlier->type;
    }
    HdBuildOptions options;
    job->has_bad_options = !options_parse(compiler, request->options, is_link, &options);
    if (job->has_bad_options)
        return COMPILE_FAILED;

    if (!is_binary) {
        HdBytes modules;
        HdCompileStatus status = COMPILE_OK;
        if (is_link)
            modules = join_inputs(compiler->arena, job);
        else
            status = compile_source(compiler, job, &options.source, &modules);
        if (status != COMPILE_OK)
            return status;
        build->modules = keep(build, modules);
    }
    HdCompileStatus status = COMPILE_OK;
    if (options.makes_library)
        status = can_link(compiler, build->modules) ? COMPILE_OK : COMPILE_FAILED;
    else if (!request->only_compiles)
        status = load(compiler, job);
    if (status == COMPILE_OK)
        build->type = options.makes_library    ? CL_PROGRAM_BINARY_TYPE_LIBRARY
                      : request->only_compiles ? CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT
                                               : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    return status;
}

static HdCompileStatus make_and_log(HdCompiler *compiler, void *context)
{
    HdBuildJob *job = context;
    HdBuild *build = job->build;
    build->arena.out_of_memory = compiler->arena->out_of_memory;
    build->options = arena_strdup(&build->arena, job->request->options);
    HdCompileStatus status = make(compiler, job);
    build->log = arena_strdup(&build->arena, text_string(&compiler->diags->log));
    return status;
}

static cl_int build_for(const HdBuildRequest *request, int place)
{
    cl_program program = request->program;
    HdBuild *earlier = program->builds[place], *build = calloc(1, sizeof *build);
    NEED(build, OUT_OF_HOST_MEMORY);
    HdBuildJob job = {request, program->devices[place], earlier, .build = build};
    HdArena arena = {0};
    HdDiags diags = {.log = {.arena = &arena}};
    HdCompileStatus status = jit_run(&(HdCompiler){&arena, .diags = &diags}, make_and_log, &job);
    arena_free(&arena);
    if (status == COMPILE_OUT_OF_MEMORY) {
        program_free_build(build);
        return CL_OUT_OF_HOST_MEMORY;
    }
    build->status = status ? CL_BUILD_ERROR : CL_BUILD_SUCCESS;
    if (status && build->image) {
        jit_unload(build->image);
        build->image = NULL;
    }
    opencl_lock();
    program->builds[place] = build;
    opencl_unlock();
    program_free_build(earlier);
    return !status ? CL_SUCCESS : job.has_bad_options ? request->bad_options : request->failure;
}

/* ---- The calls ---- */

/* A null list stands for all of `known`. */
static cl_int choose_places(const cl_device_id *known, cl_uint known_count, cl_uint count,
                            const cl_device_id *devices, uint64_t *places)
{
    NEED(!count == !devices, INVALID_VALUE);
    *places = count ? 0 : UINT64_MAX >> (MAX_DEVICES - known_count);
    for (cl_uint i = 0; i < count; i++) {
        int place = opencl_find_device(known, known_count, devices[i]);
        NEED(place >= 0, INVALID_DEVICE);
        *places |= (uint64_t)1 << place;
    }
    return CL_SUCCESS;
}

static cl_int carry_out(HdBuildRequest request, uint64_t places, HdBuildNotify *notify, void *data)
{
    cl_program program = request.program;
    request.options = request.options ? request.options : "";
    opencl_lock();
    bool is_free = !program->building && !program->users;
    if (is_free)
        program->building = places;
    opencl_unlock();
    NEED(is_free, INVALID_OPERATION);

    cl_int worst = CL_SUCCESS;
    for (; places; places &= places - 1) {
        cl_int status = build_for(&request, __builtin_ctzll(places));
        worst = worst ? worst : status;
    }
    opencl_lock();
    program->building = 0;
    opencl_unlock();
    if (notify)
        notify(program, data);
    return worst;
}

cl_int opencl_build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                            const char *options, HdBuildNotify *notify, void *data)
{
    NEED(object_is(program, OBJECT_PROGRAM), INVALID_PROGRAM);
    NEED(notify || !data, INVALID_VALUE);
    uint64_t places;
    STEP(choose_places(program->devices, program->device_count, count, devices, &places));
    NEED(!program->is_linked, INVALID_OPERATION);
    HdBuildRequest request = {program, options, .failure = CL_BUILD_PROGRAM_FAILURE,
                              .bad_options = CL_INVALID_BUILD_OPTIONS};
    return carry_out(request, places, notify, data);
}

/* NOLINTNEXTLINE(readability-function-size) */
cl_int opencl_compile_program(cl_program program, cl_uint count, const cl_device_id *devices,
                              const char *options, cl_uint header_count, const cl_program *headers,
                              const char **names, HdBuildNotify *notify, void *data)
{
    NEED(object_is(program, OBJECT_PROGRAM), INVALID_PROGRAM);
    NEED(notify || !data, INVALID_VALUE);
    NEED(!header_count == !headers && !header_count == !names, INVALID_VALUE);
    uint64_t places;
    STEP(choose_places(program->devices, program->device_count, count, devices, &places));
    NEED(program->source, INVALID_OPERATION);
    for (cl_uint i = 0; i < header_count; i++) {
        NEED(object_is(headers[i], OBJECT_PROGRAM), INVALID_PROGRAM);
        NEED(names[i], INVALID_VALUE);
        NEED(headers[i]->source, INVALID_OPERATION);
    }
    HdBuildRequest request = {program,
                              options,
                              .only_compiles = true,
                              .header_count = header_count,
                              .headers = headers,
                              .header_names = names,
                              .failure = CL_COMPILE_PROGRAM_FAILURE,
                              .bad_options = CL_INVALID_COMPILER_OPTIONS};
    return carry_out(request, places, notify, data);
}

/* A device for which no input has code is left out. The inputs are in use. */
static cl_int find_linked_places(const HdBuildRequest *request, uint64_t *places)
{
    cl_program program = request->program;
    *places = 0;
    for (cl_uint place = 0; place < program->device_count; place++) {
        cl_uint count = 0;
        for (cl_uint i = 0; i < request->input_count; i++)
            count += find_linkable(request->inputs[i], program->devices[place]) != NULL;
        NEED(!count || count == request->input_count, INVALID_OPERATION);
        *places |= (uint64_t)(count != 0) << place;
    }
    return *places ? CL_SUCCESS : CL_INVALID_OPERATION;
}

static cl_int link_inputs(HdBuildRequest *request, cl_context context, cl_uint count,
                          const cl_device_id *devices)
{
    NEED(object_is(context, OBJECT_CONTEXT), INVALID_CONTEXT);
    NEED(request->input_count && request->inputs, INVALID_VALUE);
    uint64_t places;
    STEP(choose_places(context->devices, context->device_count, count, devices, &places));
    for (cl_uint i = 0; i < request->input_count; i++)
        NEED(object_is(request->inputs[i], OBJECT_PROGRAM), INVALID_PROGRAM);
    request->program = count ? program_new(context, count, devices)
                             : program_new(context, context->device_count, context->devices);
    NEED(request->program, OUT_OF_HOST_MEMORY);
    request->program->is_linked = true;

    cl_uint used = 0;
    while (used < request->input_count && program_use(request->inputs[used]))
        used++;
    cl_int status =
        used < request->input_count ? CL_INVALID_OPERATION : find_linked_places(request, &places);
    if (!status)
        status = carry_out(*request, places, NULL, NULL);
    while (used)
        program_stop_using(request->inputs[--used]);
    return status;
}

/* A link that fails still gives a program, for the sake of its log. */
/* NOLINTNEXTLINE(readability-function-size) */
cl_program opencl_link_program(cl_context context, cl_uint count, const cl_device_id *devices,
                               const char *options, cl_uint input_count, const cl_program *inputs,
                               HdBuildNotify *notify, void *data, cl_int *error)
{
    HdBuildRequest request = {.options = options,
                              .input_count = input_count,
                              .inputs = inputs,
                              .failure = CL_LINK_PROGRAM_FAILURE,
                              .bad_options = CL_INVALID_LINKER_OPTIONS};
    cl_int status =
        notify || !data ? link_inputs(&request, context, count, devices) : CL_INVALID_VALUE;
    if (status && status != CL_LINK_PROGRAM_FAILURE)
        return opencl_made(request.program, status, error);
    if (error)
        *error = status;
    if (notify)
        notify(request.program, data);
    return request.program;
}
