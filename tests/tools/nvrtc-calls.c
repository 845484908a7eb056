/* Checks the stand-in for NVRTC as a library: nvrtc-calls codes|memory|threads [ROUNDS]
 *
 * It is linked with --wrap, so that it can count the library's blocks and refuse any of them. */
#include "api/nvrtc/nvrtc.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)

enum { THREADS = 8, LARGEST_TEXT = 1 << 16 };

static const char good[] = "#include \"scale.h\"\n"
                           "template <class T> __global__ void k(T *p) { *p = SCALE * expf(*p); }";
static const char with_half[] = "#include <cuda_fp16.h>\n"
                                "template <class T> __global__ void k(T *p) { *p = half(*p); }";
static const char bad[] = "template <class T> __global__ void k(T *p) { *p = missing; }";

static _Thread_local long allocations_left = -1, live_blocks;
static atomic_bool has_failed;

void *__real_calloc(size_t count, size_t size);
void *__real_malloc(size_t size);
void __real_free(void *block);

static bool may_allocate(void)
{
    bool may = allocations_left-- != 0;
    live_blocks += may;
    return may;
}

void *__wrap_calloc(size_t count, size_t size)
{
    return may_allocate() ? __real_calloc(count, size) : NULL;
}

void *__wrap_malloc(size_t size)
{
    return may_allocate() ? __real_malloc(size) : NULL;
}

void __wrap_free(void *block)
{
    live_blocks -= block != NULL;
    __real_free(block);
}

static void expect(bool holds, const char *condition, int line)
{
    if (!holds) {
        fprintf(stderr, "line %d: %s\n", line, condition);
        has_failed = true;
    }
}

static nvrtcResult create(nvrtcProgram *program, const char *source)
{
    return nvrtcCreateProgram(program, source, "k.cu", 1, (const char *[]){"#define SCALE 3"},
                              (const char *[]){"scale.h"});
}

/* `text` receives the PTX, or else the log. */
static nvrtcResult compile(const char *source, char *text)
{
    nvrtcProgram program;
    nvrtcResult result = create(&program, source);
    if (result)
        return result;
    result = nvrtcAddNameExpression(program, "k<float>");
    result =
        result ? result : nvrtcCompileProgram(program, 1, (const char *[]){"-arch=compute_80"});
    (result ? nvrtcGetProgramLog : nvrtcGetPTX)(program, text);
    nvrtcDestroyProgram(&program);
    return result;
}

static int cancel(void *calls, void *unused)
{
    ++*(int *)calls;
    return unused == NULL;
}

static void check_library(void)
{
    int major, minor, count, archs[64];
    EXPECT(!nvrtcVersion(&major, &minor) && major == 13 && minor == 0);
    EXPECT(nvrtcVersion(NULL, &minor) == NVRTC_ERROR_INVALID_INPUT);
    EXPECT(!nvrtcGetNumSupportedArchs(&count) && !nvrtcGetSupportedArchs(archs));
    for (int i = 1; i < count; i++)
        EXPECT(archs[i - 1] < archs[i]);
    EXPECT(archs[0] == 50 && archs[count - 1] >= 121);
    EXPECT(!strcmp(nvrtcGetErrorString((nvrtcResult)6), "NVRTC_ERROR_COMPILATION"));
    EXPECT(!strcmp(nvrtcGetErrorString((nvrtcResult)16), "NVRTC_ERROR_CANCELLED"));
    EXPECT(!strcmp(nvrtcGetErrorString((nvrtcResult)18), "NVRTC_ERROR unknown"));
}

static void check_codes(void)
{
    nvrtcProgram program = NULL;
    size_t size;
    const char *name;
    EXPECT(create(NULL, good) == NVRTC_ERROR_INVALID_PROGRAM);
    EXPECT(create(&program, NULL) == NVRTC_ERROR_INVALID_INPUT);
    EXPECT(nvrtcCreateProgram(&program, "", "", 1, NULL, NULL) == NVRTC_ERROR_INVALID_INPUT);
    EXPECT(nvrtcCompileProgram(NULL, 0, NULL) == NVRTC_ERROR_INVALID_PROGRAM);
    EXPECT(nvrtcDestroyProgram(&program) == NVRTC_ERROR_INVALID_PROGRAM);

    EXPECT(!create(&program, good) && !nvrtcAddNameExpression(program, "k<int>"));
    EXPECT(!nvrtcGetPTXSize(program, &size) && size == 1);
    EXPECT(nvrtcGetLoweredName(program, "k<int>", &name) ==
           NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
    EXPECT(nvrtcCompileProgram(program, 1, NULL) == NVRTC_ERROR_INVALID_INPUT);
    EXPECT(nvrtcCompileProgram(program, 1, (const char *[]){"-x"}) == NVRTC_ERROR_INVALID_OPTION);

    /* A program can be compiled again, and starts with an empty log. */
    EXPECT(!nvrtcCompileProgram(program, 0, NULL));
    EXPECT(!nvrtcGetProgramLogSize(program, &size) && size == 1);
    EXPECT(!nvrtcGetLoweredName(program, "k<int>", &name) && !strcmp(name, "_Z1kIiEvPT_"));
    EXPECT(nvrtcGetLoweredName(program, "k<char>", &name) == NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
    EXPECT(nvrtcAddNameExpression(program, "k<char>") ==
           NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
    EXPECT(nvrtcGetPTX(program, NULL) == NVRTC_ERROR_INVALID_INPUT);
    EXPECT(!nvrtcGetCUBINSize(program, &size) && size == 0);
    EXPECT(!nvrtcGetLTOIRSize(program, &size) && size == 0);
    EXPECT(nvrtcGetPCHCreateStatus(program) == NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED);

    int calls = 0;
    EXPECT(!nvrtcSetFlowCallback(program, cancel, &calls));
    EXPECT(nvrtcCompileProgram(program, 0, NULL) == NVRTC_ERROR_CANCELLED && calls == 1);
    EXPECT(!nvrtcDestroyProgram(&program) && !program && !live_blocks);
}

static void refuse_each_allocation(const char *source)
{
    static char expected[LARGEST_TEXT], text[LARGEST_TEXT];
    nvrtcResult usual = compile(source, expected), result;
    long refused = 0;
    do {
        allocations_left = refused++;
        result = compile(source, text);
        EXPECT(!live_blocks);
        EXPECT((result == NVRTC_ERROR_OUT_OF_MEMORY) == (allocations_left < 0));
    } while (allocations_left < 0);
    allocations_left = -1;
    EXPECT(refused > 3 && result == usual && !strcmp(text, expected));
}

static char expected_ptx[LARGEST_TEXT], expected_log[LARGEST_TEXT];

static void *compile_repeatedly(void *rounds)
{
    char text[LARGEST_TEXT];
    for (long i = 0; i < *(long *)rounds; i++) {
        EXPECT(!compile(good, text) && !strcmp(text, expected_ptx));
        EXPECT(compile(bad, text) == NVRTC_ERROR_COMPILATION && !strcmp(text, expected_log));
    }
    EXPECT(!live_blocks);
    return NULL;
}

static void check_threads(long rounds)
{
    compile(good, expected_ptx);
    compile(bad, expected_log);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        EXPECT(!pthread_create(&threads[i], NULL, compile_repeatedly, &rounds));
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "codes") == 0) {
        check_library();
        check_codes();
    } else if (argc == 2 && strcmp(argv[1], "memory") == 0) {
        refuse_each_allocation(good);
        refuse_each_allocation(with_half);
        refuse_each_allocation(bad);
    } else if (argc == 3 && strcmp(argv[1], "threads") == 0) {
        check_threads(strtol(argv[2], NULL, 10));
    } else {
        return 2;
    }
    return has_failed;
}
