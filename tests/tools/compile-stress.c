/* Compiles small kernels and damaged copies of them on 8 threads. Each result must be what one
 * thread got at the start, and the heap must not grow after the first tenth of the run.
 *
 *     compile-stress heddle|nvrtc|device COUNT SEED
 *
 * The first makes PTX and SPIR-V through <heddle/heddle.h>. The last loads each program on the
 * default device, and runs those that are not damaged. glibc counts its threads' caches as in use,
 * so set GLIBC_TUNABLES=glibc.malloc.tcache_count=0. */
#include "api/nvrtc/nvrtc.h"
#include "support/map.h"
#include "support/vec.h"

#include <fenv.h>
#include <heddle/heddle.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum {
    THREADS = 8,
    ROUNDS = 10,
    MOST_CASES = 2000,
    WIDTH = 32,
    TOLERANCE = 32 << 10, /* each thread keeps the text of its last error */
};

/* Each has a kernel `k` or `k<float>`, of a float pointer and an int. */
static const char *const cuda_kernels[] = {
    "__global__ void k(float *p, int n) { p[threadIdx.x] = N * 0.1f + 1.0f / 3 * n; }",
    "#include \"step.h\"\n"
    "template <class T> __global__ void k(T *p, int n) {\n"
    "    T sum = 0;\n"
    "    for (int i = 0; i < n; i += STEP) sum += expf(i) / N;\n"
    "    p[threadIdx.x] = sum;\n}",
    "__global__ void __launch_bounds__(64) k(float *p, int n) {\n"
    "    __shared__ float tile[32];\n"
    "    tile[threadIdx.x] = threadIdx.x * N;\n"
    "    __syncthreads();\n"
    "    p[threadIdx.x] = __shfl_xor_sync(~0u, tile[31 - threadIdx.x], n);\n}",
    "struct V { float x, y; __device__ V operator+(V o) const { return {x + o.x, y + o.y}; } };\n"
    "__global__ void k(float *p, int n) {\n"
    "    auto twice = [&](V v) { return v + v; };\n"
    "    switch (n) { case 3: p[threadIdx.x] = twice({N, 0.7f}).y; break; default: *p = 0; }\n}",
};
static const char *const opencl_kernels[] = {
    "kernel void k(global float *p, int n) { p[get_global_id(0)] = N * 0.1f + 1.0f / 3 * n; }",
    "#include \"step.h\"\n"
    "kernel void k(global float *p, int n) {\n"
    "    local float4 tile[32];\n"
    "    size_t i = get_local_id(0);\n"
    "    tile[i] = (float4)(i, N, STEP, n);\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    p[i] = dot(tile[31 - i], tile[i].wzyx);\n}",
};
static const hd_header header = {"step.h", "#define STEP 2\n"};

typedef struct {
    char source[512], flag[32];
    const char *arch, *instance;
    bool is_opencl, is_damaged, compiles;
    uint64_t hash; /* of all that came of it */
} Case;

static Case cases[MOST_CASES];
static size_t case_count, per_round;
static void (*compile)(Case *);
static hd_device *device;
/* It is kept, since the simulator remembers freed ones. */
static _Thread_local hd_buffer *buffer;
static pthread_barrier_t barrier;

static void require(bool holds, const char *what, const Case *it)
{
    if (holds)
        return;
    fflush(stdout);
    fprintf(stderr, "%s\n%s\n%s\n", what, it ? it->source : "", hd_last_error());
    _Exit(1);
}

static size_t draw(uint64_t *state, size_t limit)
{
    *state = *state * 6364136223846793005 + 1442695040888963407;
    return (*state >> 33) % limit;
}

/* ---- One compilation ---- */

static void note(Case *it, const void *bytes, size_t size)
{
    it->hash = 31 * it->hash + hash_bytes(bytes, size);
}

static void run(Case *it, const hd_kernel *kernel)
{
    float results[WIDTH] = {0};
    int n = 3;
    require(!hd_buffer_write(buffer, 0, results, sizeof results) &&
                !hd_launch(kernel, (hd_dim){1, 1, 1}, (hd_dim){WIDTH, 1, 1}, 0,
                           (hd_arg[]){hd_arg_buffer(buffer, 0), HD_VALUE(n)}, 2) &&
                !hd_buffer_read(buffer, 0, results, sizeof results),
            "it does not run", it);
    note(it, results, sizeof results);
}

static void compile_with_heddle(Case *it)
{
    hd_program *program;
    hd_status status = hd_compile(
        it->source,
        HD_OPTIONS(.language = it->is_opencl ? HD_LANGUAGE_OPENCL : HD_LANGUAGE_CUDA,
                   .device = device, .arch = device ? NULL : it->arch,
                   .flags = (const char *[]){it->flag}, .flag_count = 1, .headers = &header,
                   .header_count = 1, .instances = &it->instance, .instance_count = !!it->instance),
        &program);
    it->compiles = status == HD_OK;
    require(it->compiles || (status == HD_ERROR_COMPILATION && hd_program_diagnostic(program, 0)),
            "it fails without a diagnostic", it);
    note(it, hd_program_log(program), strlen(hd_program_log(program)));
    const void *code;
    size_t size;
    if (it->compiles && !device && !hd_program_code(program, &code, &size))
        note(it, code, size);
    if (device && !it->is_damaged)
        run(it, hd_program_kernel(program, 0));
    hd_program_free(program);
}

static void compile_with_nvrtc(Case *it)
{
    nvrtcProgram program;
    require(!nvrtcCreateProgram(&program, it->source, NULL, 1, &header.text, &header.name) &&
                (!it->instance || !nvrtcAddNameExpression(program, it->instance)),
            "there is no program", it);
    nvrtcResult result =
        nvrtcCompileProgram(program, 3, (const char *[]){it->flag, "-arch", it->arch});
    it->compiles = result == NVRTC_SUCCESS;
    require(it->compiles || result == NVRTC_ERROR_COMPILATION, "it fails in another way", it);
    size_t size;
    (it->compiles ? nvrtcGetPTXSize : nvrtcGetProgramLogSize)(program, &size);
    char *text = malloc(size);
    (it->compiles ? nvrtcGetPTX : nvrtcGetProgramLog)(program, text);
    note(it, text, size);
    free(text);
    nvrtcDestroyProgram(&program);
}

/* ---- The cases ---- */

static void damage(char *source, uint64_t *state)
{
    static const char strays[] = "(){}[]<>;,*&#\"'\\0x\n";
    size_t length = strlen(source), at = draw(state, length), lost = 1 + draw(state, 12);
    if (draw(state, 2))
        source[at] = strays[draw(state, sizeof strays - 1)];
    else if (at + lost < length)
        memmove(source + at, source + at + lost, length - at - lost + 1);
    else
        source[at] = '\0';
}

static void make_case(Case *it, uint64_t *state)
{
    static const char *const archs[] = {"sm_60", "sm_80", "sm_90a", "vulkan"};
    bool is_nvrtc = compile == compile_with_nvrtc;
    it->is_opencl = !is_nvrtc && !draw(state, 3);
    const char *source = it->is_opencl ? opencl_kernels[draw(state, COUNT_OF(opencl_kernels))]
                                       : cuda_kernels[draw(state, COUNT_OF(cuda_kernels))];
    snprintf(it->source, sizeof it->source, "%s", source);
    snprintf(it->flag, sizeof it->flag, "-DN=%zu", 1 + draw(state, 1000));
    it->instance = strstr(source, "template") ? "k<float>" : NULL;
    it->arch = archs[draw(state, COUNT_OF(archs) - is_nvrtc)];
    if ((it->is_damaged = draw(state, 2)))
        damage(it->source, state);
    compile(it);
    require(it->compiles || it->is_damaged, "it does not compile", it);
}

/* ---- The run ---- */

/* A thread's first launch sets up what it keeps for later ones. */
static void start_thread(void)
{
    if (!device)
        return;
    require(!hd_buffer_allocate(device, WIDTH * sizeof(float), &buffer), "there is no room", NULL);
    Case first = {.flag = "-DN=1"};
    snprintf(first.source, sizeof first.source, "%s", cuda_kernels[0]);
    compile(&first);
}

/* The program's floating-point environment must not show in the code. */
static void *work(void *seed)
{
    uint64_t state = (uintptr_t)seed;
    fesetround(state % 2 ? FE_DOWNWARD : FE_TONEAREST);
    start_thread();
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < per_round; i++) {
            const Case *first = &cases[draw(&state, case_count)];
            Case again = *first;
            again.hash = 0;
            compile(&again);
            require(again.hash == first->hash, "the result differs", first);
        }
        pthread_barrier_wait(&barrier); /* the heap is measured between the two */
        pthread_barrier_wait(&barrier);
    }
    hd_buffer_free(buffer);
    return NULL;
}

/* 0 under a sanitizer, which has its own allocator. */
static size_t heap_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void run_rounds(uint64_t seed)
{
    pthread_t threads[THREADS];
    pthread_barrier_init(&barrier, NULL, THREADS + 1);
    for (size_t i = 0; i < THREADS; i++)
        require(!pthread_create(&threads[i], NULL, work, (void *)(seed * THREADS + i)),
                "cannot start a thread", NULL);
    size_t first = 0, last = 0;
    for (size_t round = 1; round <= ROUNDS; round++) {
        pthread_barrier_wait(&barrier);
        struct rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        last = heap_in_use();
        first = round == 1 ? last : first;
        printf("%7zu compilations: %zu KiB of heap in use, at most %ld KiB resident\n",
               round * per_round * THREADS, last >> 10, usage.ru_maxrss);
        fflush(stdout);
        pthread_barrier_wait(&barrier);
    }
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    require(last <= first + TOLERANCE, "the heap has grown", NULL);
}

int main(int argc, char **argv)
{
    const char *way = argc == 4 ? argv[1] : "";
    require(!strcmp(way, "heddle") || !strcmp(way, "nvrtc") || !strcmp(way, "device"),
            "usage: compile-stress heddle|nvrtc|device COUNT SEED", NULL);
    compile = strcmp(way, "nvrtc") ? compile_with_heddle : compile_with_nvrtc;
    if (!strcmp(way, "device"))
        require(!hd_device_open(0, &device), "there is no device", NULL);
    start_thread();
    size_t count = strtoul(argv[2], NULL, 10), good = 0;
    uint64_t seed = strtoul(argv[3], NULL, 10), state = seed;
    per_round = count / ROUNDS / THREADS;
    case_count = count / ROUNDS < MOST_CASES ? count / ROUNDS : MOST_CASES;
    for (size_t i = 0; i < case_count; i++) {
        make_case(&cases[i], &state);
        good += cases[i].compiles;
    }
    printf("%s: %zu sources, of which %zu compile\n", way, case_count, good);
    require(per_round && good && good < case_count, "the count is too small", NULL);
    run_rounds(seed);
    hd_buffer_free(buffer);
    hd_device_close(device);
}
