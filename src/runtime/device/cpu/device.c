/* The CPU device behind the interface of all devices, and its choice of instruction set. */
#include "runtime/device/cpu/cpu.h"
#include "runtime/device/cpu/pool.h"
#include "runtime/device/streams/basis.h"
#include "runtime/effects.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

static bool uses_avx2;
static HdCpuBackend backend;
static double link_rate; /* 0 without a modelled link */
static const char *bad_setting;

/* The AVX2 code is compiled for x86-64-v3, so it may use any of that level's instructions. */
static bool has_x86_64_v3(void)
{
#ifdef __x86_64__
    const unsigned basic = bit_SSE3 | bit_SSSE3 | bit_FMA | bit_CMPXCHG16B | bit_SSE4_1 |
                           bit_SSE4_2 | bit_MOVBE | bit_POPCNT | bit_XSAVE | bit_OSXSAVE | bit_AVX |
                           bit_F16C;
    const unsigned structured = bit_BMI | bit_AVX2 | bit_BMI2, extended = bit_LAHF_LM | bit_LZCNT;
    const unsigned xmm_and_ymm_state = 6;
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & basic) != basic ||
        !__get_cpuid_count(7, 0, &a, &b, &c, &d) || (b & structured) != structured ||
        !__get_cpuid(0x80000001, &a, &b, &c, &d) || (c & extended) != extended)
        return false;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0)); /* what the system saves */
    return (a & xmm_and_ymm_state) == xmm_and_ymm_state;
#else
    return false;
#endif
}

static void read_link(void)
{
    const char *rate = runtime_setting("HEDDLE_CPU_LINK_GBS");
    if (!rate)
        return;
    link_rate = cpu_link_parse_rate(rate);
    if (link_rate == 0)
        bad_setting =
            "HEDDLE_CPU_LINK_GBS is not a rate in GB/s from 1e-6 to 1e6, such as 12 or 0.5";
    cpu_device_ops.reaches_host_memory = false;
    cpu_device_ops.copies_in_turn = true;
}

static void read_backend(void)
{
    const char *name = runtime_setting("HEDDLE_CPU_BACKEND");
    if (!name)
        backend = uses_avx2 ? CPU_BACKEND_NATIVE : CPU_BACKEND_CC;
    else if (!strcmp(name, "native") && uses_avx2)
        backend = CPU_BACKEND_ALWAYS_NATIVE;
    else if (!strcmp(name, "native"))
        bad_setting = "HEDDLE_CPU_BACKEND is native, which needs AVX2 and FMA";
    else if (strcmp(name, "cc") != 0)
        bad_setting = "HEDDLE_CPU_BACKEND is neither cc nor native";
}

static void initialise(void)
{
    const char *isa = runtime_setting("HEDDLE_CPU_ISA");
    uses_avx2 = (!isa || !strcmp(isa, "avx2")) && has_x86_64_v3();
    read_backend();
    if (isa && !uses_avx2 && strcmp(isa, "baseline") != 0)
        bad_setting = strcmp(isa, "avx2") ? "HEDDLE_CPU_ISA is neither baseline nor avx2"
                                          : "HEDDLE_CPU_ISA is avx2, which this CPU lacks";
    if (!pool_init())
        bad_setting = "HEDDLE_CPU_THREADS is not a number from 1 to 1024";
    read_link();
    /* In place, an access beyond a mapped section could land in the rest of its array. */
    if (cpu_is_checked_by_asan())
        cpu_device_ops.reaches_host_memory = false;
    cpu_memory_init();
}

static int count(const char **why_not)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, initialise);
    *why_not = bad_setting;
    return !bad_setting;
}

bool cpu_uses_avx2(void)
{
    return uses_avx2;
}

HdCpuBackend cpu_backend(void)
{
    return backend;
}

static bool share_memory(const HdDevice *device)
{
    (void)device;
    return true;
}

static void describe(const HdDevice *device, char *text, size_t size)
{
    (void)device;
    char link[64] = "";
    if (link_rate > 0)
        snprintf(link, sizeof link, ", behind a modelled link of %g GB/s", link_rate);
    snprintf(text, size, "%d thread%s, %s code%s", pool_size(), pool_size() == 1 ? "" : "s",
             uses_avx2 ? "avx2" : "baseline", link);
}

static int arch(const HdDevice *device)
{
    (void)device;
    return ARCH_CPU;
}

static uint64_t allocate(HdDevice *device, size_t size, size_t alignment)
{
    (void)device;
    return (uintptr_t)cpu_allocate(size, alignment);
}

static void release(HdDevice *device, uint64_t address)
{
    (void)device;
    cpu_release((void *)address);
}

static void trim(HdDevice *device)
{
    (void)device;
    cpu_trim();
}

static void copy(HdDevice *device, HdDirection direction, uint64_t to, uint64_t from, size_t size)
{
    (void)device;
    if (link_rate > 0 && direction != COPY_ON_DEVICE)
        cpu_link_copy((void *)to, (const void *)from, size, link_rate);
    else
        cpu_copy((void *)to, (const void *)from, size);
}

static const HdCpuCode *code_of(HdImage *image)
{
    static const HdCpuCode none;
    cpu_complete_image(image);
    if (uses_avx2 && image->__cpu_avx2)
        return image->__cpu_avx2;
    return image->__cpu_baseline ? image->__cpu_baseline : &none;
}

static uint64_t find_variable(HdDevice *device, HdImage *image, const char *symbol)
{
    (void)device;
    const HdCpuCode *code = code_of(image);
    for (uint32_t i = 0; i < code->variable_count; i++)
        if (!strcmp(code->variables[i].symbol, symbol))
            return (uintptr_t)code->variables[i].address;
    return 0;
}

static bool find_kernel(HdDevice *device, HdSite *site, HdKernel *kernel)
{
    (void)device;
    const HdCpuKernel *found = __atomic_load_n(&site->__state, __ATOMIC_RELAXED);
    const HdCpuCode *code = found ? NULL : code_of(site->__image);
    for (uint32_t i = 0; !found && i < code->kernel_count; i++) {
        if (!strcmp(code->kernels[i].symbol, site->__kernel)) {
            found = &code->kernels[i];
            __atomic_store_n(&site->__state, (void *)found, __ATOMIC_RELAXED);
        }
    }
    if (found)
        *kernel = (HdKernel){found, found->argument_count, effects_of_arguments(site),
                             found->wants_extents};
    return found != NULL;
}

static void launch(HdDevice *device, const HdLaunch *what)
{
    cpu_run_kernel(what, device->number);
}

static HdGridStatus find_grid_kernel(HdDevice *device, HdSite *site, HdGridKernel *kernel)
{
    (void)device;
    const HdCpuCode *code = code_of(site->__image);
    for (uint32_t i = 0; i < code->grid_kernel_count; i++) {
        const HdCpuGridKernel *found = &code->grid_kernels[i];
        if (strcmp(found->symbol, site->__kernel) != 0)
            continue;
        *kernel = (HdGridKernel){.handle = found,
                                 .argument_count = found->argument_count,
                                 .argument_sizes = found->argument_sizes,
                                 .max_threads = found->max_threads,
                                 .shared_size = found->shared_size,
                                 .refusal = found->unsupported};
        return GRID_OK;
    }
    return GRID_NO_CODE;
}

static HdGridStatus launch_grid(HdDevice *device, const HdGridLaunch *what)
{
    return cpu_run_grid(what, device->number);
}

HdDeviceOps cpu_device_ops = {
    .reaches_host_memory = true,
    .share_memory = share_memory,
    .shares_host_memory = true,
    .streams = &scheduled_stream_ops,
    .basis = &cpu_stream_basis,
    .jit = &cpu_jit_ops,
    .count = count,
    .describe = describe,
    .arch = arch,
    .allocate = allocate,
    .release = release,
    .trim = trim,
    .copy = copy,
    .find_variable = find_variable,
    .find_kernel = find_kernel,
    .launch = launch,
    .find_grid_kernel = find_grid_kernel,
    .launch_grid = launch_grid,
};
