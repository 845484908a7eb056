// Building, compiling, linking and binaries, with their options and logs. Nothing is left behind.
// RUN: %build-host && rm -rf %t.tmp && mkdir -p "%t.tmp/a b"
// RUN: echo '#define FROM_FILE 300' > "%t.tmp/a b/file.h"
// RUN: mkdir %t.tmp/scratch && %each-device env TMPDIR=%t.tmp/scratch %t "%t.tmp/a b"
// RUN: rmdir %t.tmp/scratch

// RUN: export HEDDLE_CPU_BACKEND=cc && %t "%t.tmp/a b"
// RUN: env HEDDLE_CC=/no/such/cc not %t . 2>&1 | FileCheck %s --check-prefix=NO-CC
// NO-CC: needs a C compiler, and cannot run '/no/such/cc'
// RUN: env TMPDIR=%t.tmp/scratch not %t . 2>&1 | FileCheck %s --check-prefix=NO-FOLDER
// NO-FOLDER: cannot make a temporary folder
#include "Inputs/host.h"

static int run(cl_program program)
{
    cl_kernel kernel = MAKE(clCreateKernel, program, "k");
    cl_mem out = new_buffer(sizeof(int), NULL);
    SET(kernel, 0, cl_mem, out);
    OK(clEnqueueTask(queue, kernel, NO_EVENTS));
    GIVES(INVALID_OPERATION, clBuildProgram(program, 0, NULL, "", NULL, NULL));
    OK(clReleaseKernel(kernel));
    int result = read_int(queue, out, 0);
    OK(clReleaseMemObject(out));
    return result;
}

static cl_program_binary_type type_of(cl_program program)
{
    return ASK(cl_program_binary_type, clGetProgramBuildInfo, program, devices[0],
               CL_PROGRAM_BINARY_TYPE);
}

static int count_loaded(void)
{
    char line[4096];
    int count = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps))
        count += strstr(line, "/kernels.so") != NULL;
    fclose(maps);
    return count;
}

static void count_call(cl_program program, void *calls)
{
    ++*(int *)calls;
}

static void check_builds(const char *folder)
{
    cl_program program = build("#ifdef A\n#include <file.h>\n#else\n#define A 1\n#endif\n"
                               "#ifndef FROM_FILE\n#define FROM_FILE 0\n#endif\n"
                               "kernel void k(global int *p) { *p = A + FROM_FILE; }",
                               NULL);
    EQUAL(run(program), 1);
    char options[4096];
    snprintf(options, sizeof options, " -D \"A=20 + 1\" -I\"%s\" -cl-mad-enable -cl-opt-disable",
             folder);
    int calls = 0;
    OK(clBuildProgram(program, 0, NULL, options, count_call, &calls));
    EQUAL(run(program), 321);

    GIVES(INVALID_BUILD_OPTIONS, clBuildProgram(program, 0, NULL, "-cl-std=CL2.0", NULL, NULL));
    EXPECT(strstr(log_of(program), "'-cl-std=CL2.0'"));
    GIVES(INVALID_BUILD_OPTIONS, clBuildProgram(program, 0, NULL, "-D", NULL, NULL));
    GIVES(BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, NULL, "-DA", count_call, &calls));
    EXPECT(strstr(log_of(program), "<source>:2:") && calls == 2);
    NOT_MADE(INVALID_PROGRAM_EXECUTABLE, clCreateKernel, program, "k");
    OK(clReleaseProgram(program));

    program = from_source("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
                          "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
    GIVES(COMPILE_PROGRAM_FAILURE, clCompileProgram(program, 0, NULL, "-Werror", 0, 0, 0, 0, 0));
    OK(clCompileProgram(program, 0, NULL, "", 0, 0, 0, 0, 0));
    EXPECT(!strncmp(log_of(program), "<source>:2:16: warning: the extension 'cl_khr_fp16'", 50));

    program = from_source("int absent(void);\nkernel void k(global int *p) { *p = absent(); }");
    GIVES(BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, NULL, "", NULL, NULL));
    EXPECT(strstr(log_of(program), "<source>:2:") && strstr(log_of(program), "'absent'"));
    OK(clReleaseProgram(program));
}

/* A binary that is cut short, or has a byte changed, is refused. */
static cl_program reload(cl_program program)
{
    size_t size = ASK(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    unsigned char *bytes = malloc(size);
    const unsigned char *given = bytes;
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
    for (size_t i = 1; i < size; i++) {
        cl_int status;
        NOT_MADE(INVALID_BINARY, clCreateProgramWithBinary, context, 1, devices, &i, &given, NULL);
        bytes[i] += 1;
        NOT_MADE(INVALID_BINARY, clCreateProgramWithBinary, context, 1, devices, &size, &given,
                 &status);
        GIVES(INVALID_BINARY, status);
        bytes[i] -= 1;
    }
    cl_program copy = MAKE(clCreateProgramWithBinary, context, 1, devices, &size, &given, NULL);
    EQUAL(type_of(copy), type_of(program));
    OK(clReleaseProgram(program));
    free(bytes);
    return copy;
}

static cl_program compile(const char *source)
{
    cl_program header = from_source("int twice(int);"), program = from_source(source);
    OK(clCompileProgram(program, 0, NULL, "", 1, &header, (const char *[]){"my/api.h"}, NULL,
                        NULL));
    EQUAL(type_of(program), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    OK(clReleaseProgram(header));
    return program;
}

#define LINK(error, options, ...) \
    MAKE_GIVES(error, clLinkProgram, context, 0, NULL, options, \
               sizeof((cl_program[]){__VA_ARGS__}) / sizeof(cl_program), \
               (cl_program[]){__VA_ARGS__}, NULL, NULL)

static void check_links(void)
{
    cl_program user = compile("#include \"my/api.h\"\nstatic int own(void) { return 20; }\n"
                              "kernel void k(global int *p) { *p = twice(own()); }");
    cl_program helper = reload(compile("static int own(void) { return 2; }\n"
                                       "int twice(int x) { return own() * x; }\n"
                                       "kernel void other(void) {}"));
    cl_program library = reload(LINK(SUCCESS, "-create-library", helper));
    EQUAL(type_of(library), CL_PROGRAM_BINARY_TYPE_LIBRARY);
    cl_program whole = reload(LINK(SUCCESS, "", user, library));
    GIVES(INVALID_BUILD_OPTIONS, clBuildProgram(whole, 0, NULL, "-nonsense", NULL, NULL));
    OK(clBuildProgram(whole, 0, NULL, "", NULL, NULL));
    EQUAL(run(whole), 40);
    char names[16];
    OK(clGetProgramInfo(whole, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL));
    EXPECT(!strcmp(names, "k;other"));

    EXPECT(strstr(log_of(LINK(LINK_PROGRAM_FAILURE, "", user)), "'twice'"));
    EXPECT(strstr(log_of(LINK(LINK_PROGRAM_FAILURE, "-create-library", helper, library)), "twice"));
    EXPECT(!LINK(INVALID_LINKER_OPTIONS, "-DX", user));
    EXPECT(!LINK(INVALID_OPERATION, "", user, whole));
    OK(clReleaseProgram(whole));
}

int main(int argc, char **argv)
{
    start();
    check_builds(argv[1]);
    check_links();
    EQUAL(count_loaded(), 0);
}
