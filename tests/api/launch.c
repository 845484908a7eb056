// Kernels of both languages give the right answers on each device, and bad launches are refused.
// RUN: %heddle -Wall -Werror %s -o %t && %each-device %t | FileCheck %s
// CHECK:      before
// CHECK-NEXT: kernel 7
// CHECK-NEXT: after
#include "Inputs/check.h"

enum { COUNT = 96 };

static hd_device *device;
static hd_buffer *buffer;
static int results[COUNT];

static const char cuda[] =
    "#include <step.h>\n"
    "struct Far { int *p; char tag; };\n"
    "template <int N> __global__ void __launch_bounds__(64) turn(int *out, char add, float4 v) {\n"
    "    extern __shared__ int tile[];\n"
    "    int i = threadIdx.y * blockDim.x + threadIdx.x;\n"
    "    tile[i] = i * N + add + v.w + STEP * blockIdx.z;\n"
    "    __syncthreads();\n"
    "    out[32 * blockIdx.z + i] = tile[31 - i];\n"
    "}\n"
    "__global__ void follow(Far far, int *none) {\n"
    "    far.p[0] = far.tag + !none; far.p[1] = __builtin_current_arch(); far.p[2] = "
    "__CUDA_ARCH__;\n"
    "}\n"
    "__global__ void say() { printf(\"kernel %d\\n\", 7); }\n";

static const char opencl[] =
    "__attribute__((reqd_work_group_size(8, 2, 1)))\n"
    "kernel void mix_up(global int *out, local int *a, local int *b, long add) {\n"
    "    int i = get_local_id(1) * 8 + get_local_id(0);\n"
    "    a[i] = get_global_id(0) + 100 * get_global_id(1);\n"
    "    b[i] = 1000 * get_work_dim() + 10000 * get_num_groups(1) + (add >> 32);\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    out[16 * get_group_id(1) + i] = a[15 - i] + b[15 - i];\n"
    "}\n";

static void fetch(void)
{
    OK(hd_buffer_read(buffer, 0, results, sizeof results));
}

static void check_buffers(void)
{
    for (int i = 0; i < COUNT; i++)
        results[i] = i;
    OK(hd_buffer_write(buffer, 0, results, sizeof results));
    OK(hd_buffer_write(buffer, 8, &(int){-5}, 4));
    OK(hd_buffer_copy(buffer, 12, buffer, 4, 8));
    OK(hd_buffer_read(buffer, sizeof results, NULL, 0));
    fetch();
    EXPECT(!memcmp(results, (int[]){0, 1, -5, 1, -5, 5}, 6 * sizeof(int)));
    EXPECT(hd_buffer_address(buffer) % 128 == 0);

    hd_buffer *other;
    FAILS(INVALID_CALL, "do not fit", hd_buffer_read(buffer, 1, results, sizeof results));
    FAILS(INVALID_CALL, "do not fit", hd_buffer_write(buffer, SIZE_MAX, results, 2));
    FAILS(INVALID_CALL, "'from' is null", hd_buffer_write(buffer, 0, NULL, 2));
    FAILS(INVALID_CALL, "overlap", hd_buffer_copy(buffer, 11, buffer, 4, 8));
    FAILS(INVALID_CALL, "empty", hd_buffer_allocate(device, 0, &other));
    FAILS(OUT_OF_MEMORY, "more than", hd_buffer_allocate(device, SIZE_MAX, &other));
    EXPECT(!other);
}

static void check_refusals(const hd_kernel *turn)
{
    char add = 0;
    float v[4] = {0};
    hd_arg out = hd_arg_buffer(buffer, 0), second = HD_VALUE(add), third = HD_VALUE(v);
#define REFUSES(text, ...) \
    FAILS(KERNEL_ARGUMENTS, text, hd_launch(turn, X(1), X(32), 128, ARGS(__VA_ARGS__)))
    REFUSES("'turn<3>' takes 3 arguments, not 2", out, second);
    REFUSES("argument 1 ('add', of type char) of 'turn<3>' has 1 bytes, not 4", out, HD_VALUE(v[0]),
            third);
    REFUSES("must be a buffer, not a value", HD_VALUE(buffer), second, third);
    REFUSES("must be a buffer, not local memory", hd_arg_local(8), second, third);
    REFUSES("must be a value, not a buffer", out, second, out);
    REFUSES("no value", out, hd_arg_value(NULL, 1), third);
    REFUSES("offset 385", hd_arg_buffer(buffer, sizeof results + 1), second, third);

    hd_device *again;
    hd_buffer *foreign;
    OK(hd_device_open(0, &again));
    OK(hd_buffer_allocate(again, 4, &foreign));
    hd_device_close(again);
    REFUSES("another device", hd_arg_buffer(foreign, 0), second, third);
    FAILS(INVALID_CALL, "different devices", hd_buffer_copy(buffer, 0, foreign, 0, 4));
    OK(hd_buffer_write(foreign, 0, v, 4));
    hd_buffer_free(foreign);

    hd_arg args[] = {out, second, third};
    uint64_t most = hd_device_describe(device)->max_shared_size;
    FAILS(LAUNCH_SIZE, "at most 64", hd_launch(turn, X(1), (hd_dim){33, 2, 1}, 0, args, 3));
    FAILS(LAUNCH_SIZE, "threads.y is 0", hd_launch(turn, X(1), (hd_dim){1, 0, 1}, 0, args, 3));
    FAILS(LAUNCH_SIZE, "blocks.x is 0", hd_launch(turn, X(0), X(1), 0, args, 3));
    FAILS(LAUNCH_SIZE, "blocks.z", hd_launch(turn, (hd_dim){1, 1, 65536}, X(1), 0, args, 3));
    FAILS(LAUNCH_SIZE, "shared memory", hd_launch(turn, X(1), X(32), most + 1, args, 3));
    FAILS(LAUNCH_SIZE, "shared memory", hd_launch(turn, X(1), X(32), SIZE_MAX, args, 3));
    OK(hd_launch(turn, X(1), X(32), most, args, 3));
}

static void check_cuda(void)
{
    hd_program *program = compile(cuda, HD_OPTIONS(.device = device, INSTANCES("turn<3>"),
                                                   HEADERS({"step.h", "#define STEP 1000"})));
    FAILS(NOT_FOUND, "arch", hd_program_code(program, &(const void *){0}, &(size_t){0}));
    const hd_kernel *turn = find(program, "turn<3>");
    EXPECT(hd_kernel_describe(turn)->device_max_threads == 64);
    char add = -2;
    _Alignas(16) float v[5] = {0, 0, 0, 0, 50};
    OK(hd_launch(turn, (hd_dim){1, 1, 2}, (hd_dim){8, 4, 1}, 128,
                 ARGS(hd_arg_buffer(buffer, 128), HD_VALUE(add), hd_arg_value(v + 1, 16))));
    fetch();
    for (int i = 0; i < 64; i++)
        EXPECT(results[32 + i] == (31 - i % 32) * 3 + 48 + i / 32 * 1000);
    check_refusals(turn);

    struct {
        uint64_t p;
        char tag;
    } far = {hd_buffer_address(buffer), 9};
    OK(hd_launch(find(program, "follow"), X(1), X(1), 0,
                 ARGS(HD_VALUE(far), hd_arg_buffer(NULL, 0))));
    fetch();
    const char *arch = hd_device_describe(device)->arch;
    int sm = *arch == 's' ? 10 * (int)strtol(arch + 3, NULL, 10) : 0;
    EXPECT(results[0] == 10 && results[1] == (sm ? sm : *arch == 'c' ? 1 : 2));
    EXPECT(results[2] == (sm ? sm : *arch == 'c' ? 800 : 600));

    puts("before");
    OK(hd_launch(find(program, "say"), X(1), X(1), 0, NULL, 0));
    OK(hd_device_wait(device));
    puts("after");
    hd_program_free(program);
}

static void check_opencl(void)
{
    hd_program *program = compile(opencl, HD_OPTIONS(.device = device, OPENCL));
    const hd_kernel *kernel = find(program, "mix_up");
    int64_t add = (int64_t)500000 << 32;
    hd_arg args[] = {hd_arg_buffer(buffer, 0), hd_arg_local(65), hd_arg_local(64), HD_VALUE(add)};
    hd_dim threads = {8, 2, 1};
    OK(hd_launch(kernel, (hd_dim){1, 3, 1}, threads, 0, args, 4));
    fetch();
    for (int i = 0; i < 48; i++)
        EXPECT(results[i] == 7 - i % 8 + 100 * (i / 8 ^ 1) + 532000);

    FAILS(LAUNCH_SIZE, "requires 8", hd_launch(kernel, X(1), X(16), 0, args, 4));
    args[2] = hd_arg_local(SIZE_MAX);
    FAILS(LAUNCH_SIZE, "shared memory", hd_launch(kernel, X(1), threads, 0, args, 4));
    args[2] = hd_arg_local(0);
    FAILS(KERNEL_ARGUMENTS, "no bytes", hd_launch(kernel, X(1), threads, 0, args, 4));
    args[2] = args[0];
    FAILS(KERNEL_ARGUMENTS, "must be local memory", hd_launch(kernel, X(1), threads, 0, args, 4));
    hd_program_free(program);
}

int main(void)
{
    size_t count;
    OK(hd_device_count(&count));
    FAILS(NO_DEVICE, "no device", hd_device_open(count, &device));
    OK(hd_device_open(0, &device));
    const hd_device_info *info = hd_device_describe(device);
    SAME(info->kind, getenv("HEDDLE_DEVICE"));
    EXPECT(*info->name && info->memory_size && info->processors && info->max_threads >= 128);
    OK(hd_buffer_allocate(device, sizeof results, &buffer));
    check_buffers();
    check_cuda();
    check_opencl();
    hd_device_close(device);
    hd_buffer_free(buffer);
}
