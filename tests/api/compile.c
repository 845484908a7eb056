// Compiling for an arch gives code, diagnostics and metadata, and needs no device.
// REQUIRES: ptxas, vulkan
// RUN: %heddle -Wall -Werror -D_GNU_SOURCE %s -o %t
// RUN: env HEDDLE_DEVICE=none %t %t.ptx %t.cl.ptx %t.spv %t.cl.spv
// RUN: ptxas -arch=sm_80 %t.ptx -o %t.cubin && ptxas -arch=sm_90 %t.cl.ptx -o %t.cubin
// RUN: spirv-val --target-env vulkan1.2 %t.spv && spirv-val --target-env vulkan1.2 %t.cl.spv
#include "Inputs/check.h"

static void check_calls(void)
{
    hd_program *program = (hd_program *)1;
    hd_device *device;
    SAME(hd_last_error(), "");
    SAME(hd_status_name(HD_ERROR_DEVICE), "HD_ERROR_DEVICE");
    SAME(hd_status_name((hd_status)-1), "an unknown status");
    FAILS(NO_DEVICE, "HEDDLE_DEVICE=none", hd_device_open(0, &device));
    FAILS(INVALID_CALL, "'source' is null",
          hd_compile(NULL, HD_OPTIONS(.arch = "sm_80"), &program));
    EXPECT(!program && !device);
    FAILS(INVALID_CALL, "'options'", hd_compile("", NULL, &program));
    FAILS(INVALID_CALL, "struct_size", hd_compile("", &(hd_options){.arch = "sm_80"}, &program));
    FAILS(INVALID_CALL, "a device or an arch", hd_compile("", HD_OPTIONS(OPENCL), &program));
#define REFUSES(error, text, ...) \
    FAILS(error, text, hd_compile("", HD_OPTIONS(.arch = "sm_80", __VA_ARGS__), &program))
    REFUSES(INVALID_CALL, "flags[0]", .flag_count = 1);
    REFUSES(INVALID_CALL, "headers[0]", HEADERS({"a.h", NULL}));
    REFUSES(INVALID_OPTION, "hd_language", .language = (hd_language)7);
    REFUSES(INVALID_OPTION, "'-O4'", FLAGS("-O4"));
    REFUSES(INVALID_OPTION, "''", FLAGS(""));
    REFUSES(INVALID_OPTION, "needs a value", FLAGS("-D"));
    REFUSES(INVALID_OPTION, "for CUDA", FLAGS("-cl-std=CL1.2"));
    REFUSES(INVALID_OPTION, "for OpenCL C", OPENCL, FLAGS("-std=c++17"));
    REFUSES(INVALID_OPTION, "templates", OPENCL, INSTANCES("k<int>"));
    FAILS(INVALID_OPTION, "'sm_1'", hd_compile("", HD_OPTIONS(.arch = "sm_1"), &program));
    EXPECT(!program && !hd_program_kernel(NULL, 0) && !hd_program_diagnostic(NULL, 0));
    hd_program_free(NULL);
    hd_buffer_free(NULL);
    hd_device_close(NULL);

    /* As a program that was built against a later header would pass them. */
    struct {
        hd_options known;
        long added;
    } later = {{sizeof later, .arch = "sm_80"}, 0};
    hd_program_free(compile("", &later.known));
    later.added = 1;
    FAILS(INVALID_OPTION, "a later heddle", hd_compile("", &later.known, &program));
}

static void expect_message(const hd_program *program, size_t index, hd_severity severity,
                           const char *place, const char *text)
{
    const hd_diagnostic *found = hd_program_diagnostic(program, index);
    EXPECT(found && found->severity == severity && strstr(found->message, text));
    char where[64];
    snprintf(where, sizeof where, "%s:%u:%u", found->file, found->line, found->column);
    SAME(where, place);
    EXPECT(strstr(hd_program_log(program), found->message) && !strchr(found->message, '\n'));
}

static void check_diagnostics(void)
{
    hd_program *program;
    char name[] = "k.cl";
    FAILS(COMPILATION, "k.cl:3:",
          hd_compile("#include \"a.h\"\nkernel void k(global int *p) {\n  *p = two; }",
                     HD_OPTIONS(.arch = "vulkan", OPENCL, .name = name,
                                HEADERS({"a.h", "\n#warning careful\n"})),
                     &program));
    name[0] = '?';
    expect_message(program, 0, HD_SEVERITY_WARNING, "a.h:2:2", "careful");
    expect_message(program, 1, HD_SEVERITY_ERROR, "k.cl:3:8", "two");
    EXPECT(!hd_program_diagnostic(program, 2) && !hd_program_kernel(program, 0));
    EXPECT(strstr(hd_program_log(program), "    3 |   *p = two; }\n      |        ^\n") != NULL);
    FAILS(NOT_FOUND, "code", hd_program_code(program, &(const void *){0}, &(size_t){0}));
    hd_program_free(program);

    program = compile("#warning careful", HD_OPTIONS(.arch = "sm_80", FLAGS("-w")));
    SAME(hd_program_log(program), "");
    hd_program_free(program);
    FAILS(COMPILATION, "error: ",
          hd_compile("#warning careful", HD_OPTIONS(.arch = "sm_80", FLAGS("-Werror")), &program));
    expect_message(program, 0, HD_SEVERITY_ERROR, "<source>:1:2", "careful");
    hd_program_free(program);

    FAILS(COMPILATION, "'g' is not defined",
          hd_compile("void g(void); kernel void k() { g(); }", HD_OPTIONS(.arch = "sm_80", OPENCL),
                     &program));
    expect_message(program, 1, HD_SEVERITY_NOTE, "<source>:1:27", "in the kernel 'k'");
    EXPECT(!hd_program_diagnostic(program, 2));
    hd_program_free(program);

    /* From the last step, after the metadata has been made. */
    FAILS(COMPILATION, "'f'",
          hd_compile("__device__ void f(); __global__ void k() { f(); }",
                     HD_OPTIONS(.arch = "sm_80"), &program));
    EXPECT(!hd_program_kernel(program, 0));
    hd_program_free(program);
}

static void expect_parameter(const hd_kernel *kernel, size_t index, hd_parameter expected)
{
    const hd_parameter *found = hd_kernel_parameter(kernel, index);
    SAME(found->name, expected.name);
    SAME(found->type, expected.type);
    EXPECT(found->kind == expected.kind && found->size == expected.size &&
           found->alignment == expected.alignment);
}

/* Every kernel's symbol must be in it. */
static void save_code(const hd_program *program, const char *path)
{
    const void *code;
    size_t size;
    OK(hd_program_code(program, &code, &size));
    const hd_kernel *kernel;
    for (size_t i = 0; (kernel = hd_program_kernel(program, i)); i++) {
        const char *symbol = hd_kernel_describe(kernel)->symbol;
        EXPECT(memmem(code, size, symbol, strlen(symbol)) != NULL);
    }
    FILE *file = fopen(path, "w");
    EXPECT(file && fwrite(code, size, 1, file) && !fclose(file));
}

static void check_cuda(const char *arch, const char *path)
{
    hd_program *program = compile(
        "struct Pair { double a; int b; };\n"
        "template <class T> __global__ void __launch_bounds__(THREADS, __CUDA_ARCH__ / 200)\n"
        "fill(T *out, Pair pair, char) {\n"
        "    __shared__ T tile[10];\n"
        "    tile[threadIdx.x] = pair.b; __syncthreads(); *out = tile[1]; }\n"
        "__global__ void twice(int *) {}\n"
        "__global__ void twice(float *) {}\n",
        HD_OPTIONS(.arch = arch, FLAGS("-D", "THREADS=96", "-std=c++14", "-O2"),
                   INSTANCES("fill<float>", "fill<short>")));
    EXPECT(hd_program_kernel(program, 3) && !hd_program_kernel(program, 4));
    const hd_kernel *kernel = find(program, "fill<short>");
    const hd_kernel_info *info = hd_kernel_describe(kernel);
    SAME(info->symbol, "_Z4fillIsEvPT_4Pairc");
    EXPECT(info->max_threads == 96 && info->min_blocks == (*arch == 's' ? 4 : 3));
    EXPECT(info->shared_size == 20 && info->parameter_count == 3 && !info->device_max_threads);
    expect_parameter(kernel, 0, (hd_parameter){"out", "short *", HD_ARG_BUFFER, 8, 8});
    expect_parameter(kernel, 1, (hd_parameter){"pair", "Pair", HD_ARG_VALUE, 16, 8});
    expect_parameter(kernel, 2, (hd_parameter){"", "char", HD_ARG_VALUE, 1, 1});
    EXPECT(!hd_kernel_parameter(kernel, 3));

    FAILS(NOT_FOUND, "no kernel 'full'", hd_program_find_kernel(program, "full", &kernel));
    FAILS(NOT_FOUND, "2 kernels", hd_program_find_kernel(program, "twice", &kernel));
    FAILS(INVALID_CALL, "for an arch",
          hd_launch(find(program, "_Z5twicePf"), X(1), X(1), 0, ARGS(hd_arg_buffer(NULL, 0))));
    save_code(program, path);
    hd_program_free(program);
}

static void check_opencl(const char *arch, const char *path)
{
    hd_program *program =
        compile("__attribute__((reqd_work_group_size(8, 4, 1)))\n"
                "kernel void sum(global float *out, local float *tile, float4 v) {\n"
                "    tile[get_local_id(0)] = v.y; barrier(CLK_LOCAL_MEM_FENCE); *out = tile[N]; }",
                HD_OPTIONS(.arch = arch, OPENCL, FLAGS("-DN=2", "-cl-std=CL1.1")));
    const hd_kernel *kernel = find(program, "sum");
    const hd_kernel_info *info = hd_kernel_describe(kernel);
    EXPECT(info->parameter_count == 3 && !hd_kernel_parameter(kernel, 3));
    EXPECT(!memcmp(info->required_threads, (uint32_t[]){8, 4, 1}, sizeof info->required_threads));
    expect_parameter(kernel, 0, (hd_parameter){"out", "float*", HD_ARG_BUFFER, 8, 8});
    expect_parameter(kernel, 1, (hd_parameter){"tile", "float*", HD_ARG_LOCAL, 4, 4});
    expect_parameter(kernel, 2, (hd_parameter){"v", "float4", HD_ARG_VALUE, 16, 16});
    save_code(program, path);
    hd_program_free(program);
}

int main(int argc, char **argv)
{
    EXPECT(argc == 5);
    check_calls();
    check_diagnostics();
    check_cuda("sm_80", argv[1]);
    check_opencl("sm_90", argv[2]);
    check_cuda("vulkan", argv[3]);
    check_opencl("vulkan", argv[4]);
}
