// Whichever allocation fails, the call says so, leaks nothing, and works when it is tried again.
// This program replaces malloc, so it sees what libc allocates for heddle too.
// UNSUPPORTED: sanitized
// RUN: %heddle -D_GNU_SOURCE -I%root/src %s %build/lib/heddle/nvrtc/libnvrtc.so -Wl,-rpath,%build/lib/heddle/nvrtc -o %t
// RUN: %t compile %S/Inputs
// RUN: %each-device %t run
#include "Inputs/check.h"
#include "api/nvrtc/nvrtc.h"

#include <dlfcn.h>
#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

/* ---- The allocator ---- */

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t);
void __libc_free(void *);

static _Thread_local long allocations_left = -1, refusals, live_blocks;
static bool keeps_failing; /* until the call returns */
static bool spares_others; /* a driver's allocations are not heddle's to survive */

static bool is_refused(void *caller)
{
    struct dl_find_object found, own;
    if (allocations_left < 0 ||
        (spares_others && (_dl_find_object(caller, &found) || _dl_find_object(hd_compile, &own) ||
                           found.dlfo_link_map != own.dlfo_link_map)))
        return false;
    if (allocations_left) {
        allocations_left--;
        return false;
    }
    allocations_left = keeps_failing ? 0 : -1;
    refusals++;
    errno = ENOMEM;
    return true;
}

#define ALLOCATE(is_new, call) \
    (is_refused(__builtin_return_address(0)) ? NULL : (live_blocks += (is_new), call))

void *malloc(size_t size)
{
    return ALLOCATE(1, __libc_malloc(size));
}

void *calloc(size_t count, size_t size)
{
    return ALLOCATE(1, __libc_calloc(count, size));
}

void *realloc(void *block, size_t size)
{
    return ALLOCATE(!block, __libc_realloc(block, size));
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return ALLOCATE(1, __libc_memalign(alignment, size));
}

int posix_memalign(void **block, size_t alignment, size_t size)
{
    return (*block = ALLOCATE(1, __libc_memalign(alignment, size))) ? 0 : ENOMEM;
}

void free(void *block)
{
    live_blocks -= block != NULL;
    __libc_free(block);
}

/* A call may also do without the memory. */
#define RETRIED(out_of_memory, expected, ...) \
    do { \
        long before = refusals; \
        int status = (__VA_ARGS__); \
        if (refusals != before) { \
            allocations_left = -1; \
            status = status == (out_of_memory) ? (int)(__VA_ARGS__) : status; \
        } \
        expect_at(__FILE__, __LINE__, status == (int)(expected), #__VA_ARGS__); \
    } while (0)
#define HD(...) RETRIED(HD_ERROR_OUT_OF_MEMORY, HD_OK, __VA_ARGS__)
#define NVRTC(...) RETRIED(NVRTC_ERROR_OUT_OF_MEMORY, NVRTC_SUCCESS, __VA_ARGS__)

/* ---- What is tried ---- */

static const char *const sources[] = {
    "#include <factor.h>\n"
    "template <class T> __global__ void k(T *p) { *p = FACTOR * expf(*p); }",
    "template <class T> __global__ void k(T *p) { *p = missing; }",
    "#include <factor.h>\nkernel void k(global float *p) { *p = FACTOR * fabs(*p); }",
    "kernel void k(global float *p) { *p = missing; }",
};
static const char *folder, *arch;
static int chosen;
static char output[1 << 18];

static void compile_for_arch(void)
{
    hd_program *program;
    bool is_cuda = chosen < 2, is_bad = chosen % 2;
    RETRIED(
        HD_ERROR_OUT_OF_MEMORY, is_bad ? HD_ERROR_COMPILATION : HD_OK,
        hd_compile(sources[chosen],
                   HD_OPTIONS(.language = is_cuda ? HD_LANGUAGE_CUDA : HD_LANGUAGE_OPENCL,
                              .arch = arch, FLAGS("-I", folder),
                              .instances = (const char *[]){"k<float>"}, .instance_count = is_cuda),
                   &program));
    const void *code = hd_program_log(program);
    size_t size = strlen(code);
    if (!is_bad)
        OK(hd_program_code(program, &code, &size));
    EXPECT(size < sizeof output);
    memcpy(output, code, size);
    hd_program_free(program);
}

static void compile_with_nvrtc(void)
{
    nvrtcProgram program;
    NVRTC(nvrtcCreateProgram(&program, sources[chosen], NULL, 0, NULL, NULL));
    NVRTC(nvrtcAddNameExpression(program, "k<float>"));
    RETRIED(NVRTC_ERROR_OUT_OF_MEMORY, chosen ? NVRTC_ERROR_COMPILATION : NVRTC_SUCCESS,
            nvrtcCompileProgram(program, 2, (const char *[]){"-I", folder}));
    NVRTC((chosen ? nvrtcGetProgramLog : nvrtcGetPTX)(program, output));
    NVRTC(nvrtcDestroyProgram(&program));
}

static void run_on_device(void)
{
    hd_device *device;
    hd_program *program;
    hd_buffer *buffer;
    int values[] = {1, 2};
    HD(hd_device_open(0, &device));
    HD(hd_compile("__device__ int add = 4;\n"
                  "__global__ void k(int *p) {\n"
                  "    if (!*p) printf(\"zero\");\n"
                  "    p[threadIdx.x] += add; }",
                  HD_OPTIONS(.device = device, FLAGS("-O1")), &program));
    HD(hd_buffer_allocate(device, sizeof values, &buffer));
    HD(hd_buffer_write(buffer, 0, values, sizeof values));
    HD(hd_launch(find(program, "k"), X(1), X(2), 0, ARGS(hd_arg_buffer(buffer, 0))));
    HD(hd_buffer_read(buffer, 0, values, sizeof values));
    EXPECT(values[0] == 5 && values[1] == 6);
    hd_buffer_free(buffer);
    hd_program_free(program);
    hd_device_close(device);
}

/* ---- Trying it ---- */

/* False if there were not that many allocations. */
static bool try_failing(void (*work)(void), long index)
{
    memset(output, 0, sizeof output);
    refusals = 0;
    allocations_left = index;
    work();
    allocations_left = -1;
    return refusals;
}

/* The thread then holds one text, as its last error. */
static long count_blocks(void)
{
    hd_device_wait(NULL);
    return live_blocks;
}

static void refuse_each(void (*work)(void))
{
    static char expected[sizeof output];
    try_failing(work, -1);
    memcpy(expected, output, sizeof output);
    long blocks = count_blocks(), index = 0;
    for (bool has_more = true; has_more; index++) {
        for (int lasting = 0; lasting < 2; lasting++) {
            keeps_failing = lasting;
            has_more = try_failing(work, index);
            EXPECT(!memcmp(output, expected, sizeof output) && count_blocks() == blocks);
        }
    }
    EXPECT(index > 3);
    fprintf(stderr, "survived %ld failures\n", index - 1);
}

/* Each time in a new process, since a device starts only once. */
static void refuse_each_from_the_start(void (*work)(void))
{
    enum { NO_MORE = 77 };
    spares_others = keeps_failing = true;
    for (long index = 0;; index++) {
        int status;
        if (fork() == 0)
            _exit(try_failing(work, index) ? 0 : NO_MORE);
        EXPECT(wait(&status) > 0 && WIFEXITED(status));
        if (WEXITSTATUS(status) == NO_MORE && index > 3) {
            fprintf(stderr, "survived %ld failures\n", index);
            break;
        }
        EXPECT(WEXITSTATUS(status) == 0);
    }
    work();
}

int main(int argc, char **argv)
{
    if (argc == 2) {
        refuse_each_from_the_start(run_on_device);
        return 0;
    }
    folder = argv[2];
    for (chosen = 0; chosen < 4; chosen++) {
        arch = "sm_80";
        refuse_each(compile_for_arch);
        arch = "vulkan";
        refuse_each(compile_for_arch);
        if (chosen < 2)
            refuse_each(compile_with_nvrtc);
    }
}
