/* Code for the CPU device at run time, from the native back end unless HEDDLE_CPU_BACKEND or the
 * processor rule it out. Its memory is never writable and executable at once. */
#include "runtime/jit.h"

#include "compile/targets_section.h"
#include "runtime/device/cpu/cpu.h"
#include "runtime/device/cpu/jit_cc.h"
#include "target/cpu/x86/native.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

typedef struct {
    char *begin;
    size_t size;
} HdMapping;

static void relocate(char *memory, const HdNativeRelocation *relocations, uint64_t count)
{
    const uintptr_t addresses[NATIVE_ADDRESS_COUNT] = {[NATIVE_BASE] = (uintptr_t)memory,
                                                       [NATIVE_MEMMOVE] = (uintptr_t)memmove,
                                                       [NATIVE_MEMSET] = (uintptr_t)memset};
    for (const HdNativeRelocation *r = relocations; r < relocations + count; r++) {
        uintptr_t value;
        memcpy(&value, memory + r->at, sizeof value);
        value += addresses[r->address];
        memcpy(memory + r->at, &value, sizeof value);
    }
}

static HdCompileStatus load(HdCompiler *compiler, const HdNativeHeader *header, HdMapping *mapping,
                            const HdCpuCode **code)
{
    mapping->size = header->size + header->align - NATIVE_PAGE_SIZE;
    mapping->begin =
        mmap(NULL, mapping->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping->begin == MAP_FAILED)
        return COMPILE_OUT_OF_MEMORY;
    char *memory = mapping->begin + -(uintptr_t)mapping->begin % header->align;
    memcpy(memory, native_memory(header), header->stored_size);
    relocate(memory, native_relocations(header), header->relocation_count);
    if (mprotect(memory, header->constants_at, PROT_READ | PROT_EXEC) == 0 &&
        mprotect(memory + header->constants_at, header->variables_at - header->constants_at,
                 PROT_READ) == 0) {
        *code = (const HdCpuCode *)(memory + header->table_at);
        return COMPILE_OK;
    }
    int error = errno;
    munmap(mapping->begin, mapping->size);
    if (error == ENOMEM)
        return COMPILE_OUT_OF_MEMORY;
    diag_error(compiler->diags, (HdLoc){0},
               "the system does not let this program make code: %s; HEDDLE_CPU_BACKEND=cc uses the "
               "C compiler instead",
               strerror(error));
    return COMPILE_FAILED;
}

static HdCompileStatus generate_natively(HdCompiler *compiler, HdImage *image, HdMapping *mapping)
{
    compiler->options.forced_lanes =
        cpu_read_lanes(runtime_setting("HEDDLE_CPU_LANES"), compiler->diags);
    HdBytes native;
    HdCompileStatus status = compile_native(compiler, jit_modules_of(image), &native);
    if (status != COMPILE_OK)
        return status;
    return load(compiler, (const HdNativeHeader *)native.data, mapping, &image->__cpu_avx2);
}

/* Empty unless the link put it there. */
static HdBytes carried_native_code(const HdImage *image)
{
    HdBytes section = {image->__targets, image->__targets_size};
    for (HdTargetCode target; compile_take_target(&section, &target);)
        if (!strcmp(target.name, NATIVE_TARGET))
            return target.code;
    return (HdBytes){0};
}

static HdCompileStatus replace_code(HdCompiler *compiler, void *context)
{
    HdImage *image = context;
    HdBytes carried = carried_native_code(image);
    if (cpu_backend() == CPU_BACKEND_CC)
        return cpu_generate_with_cc(compiler, image);
    if (!carried.size || runtime_setting("HEDDLE_CPU_LANES"))
        return generate_natively(compiler, image, &(HdMapping){0});
    /* The copy is aligned. */
    return load(compiler, arena_copy(compiler->arena, carried.data, carried.size), &(HdMapping){0},
                &image->__cpu_avx2);
}

/* An image without a baseline version has all the code that it is going to use. */
void cpu_complete_image(HdImage *image)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    HdArena arena = {0};
    HdDiags diags = {.log = {.arena = &arena}, .no_warnings = true};
    HdCompiler compiler = {&arena, &diags, .options = {.level = image->__level}};
    pthread_mutex_lock(&mutex);
    bool is_due = jit_modules_of(image).size && image->__cpu_baseline && cpu_uses_avx2() &&
                  (!image->__cpu_avx2 || cpu_backend() == CPU_BACKEND_ALWAYS_NATIVE);
    HdCompileStatus status = is_due ? jit_run(&compiler, replace_code, image) : COMPILE_OK;
    bool falls_back = status == COMPILE_FAILED && cpu_backend() == CPU_BACKEND_NATIVE;
    if (falls_back)
        image->__cpu_avx2 = image->__cpu_baseline;
    if (is_due && (status == COMPILE_OK || falls_back))
        image->__cpu_baseline = NULL;
    pthread_mutex_unlock(&mutex);
    if (falls_back)
        runtime_warn(NULL, "%sThe program runs its scalar version. Link with -fcpu-backend=cc.",
                     text_string(&diags.log));
    else if (status != COMPILE_OK)
        runtime_fail(runtime_current_site, "cannot make code for the CPU:\n%s",
                     status == COMPILE_OUT_OF_MEMORY ? "out of host memory"
                                                     : text_string(&diags.log));
    arena_free(&arena);
}

static HdCompileStatus generate(HdDevice *device, HdCompiler *compiler, HdArena *arena,
                                HdImage *image)
{
    (void)device;
    VEC_PUSH(compiler->arena, &compiler->options.named_archs, ARCH_CPU);
    HdCompileStatus status =
        cpu_backend() == CPU_BACKEND_CC
            ? cpu_generate_with_cc(compiler, image)
            : generate_natively(compiler, image, image->__state = ARENA_NEW(arena, HdMapping));
    compiler->options.named_archs.count--;
    return status;
}

static void discard(HdDevice *device, HdImage *image)
{
    (void)device;
    const HdMapping *mapping = image->__state;
    if (cpu_backend() == CPU_BACKEND_CC)
        cpu_discard_from_cc(image);
    else
        munmap(mapping->begin, mapping->size);
}

const HdJitOps cpu_jit_ops = {generate, discard};
