/* Images as the driver's modules, loaded on each GPU at first use, and what is in them. */
#include "runtime/device/cuda/cuda.h"
#include "target/ptx/ptx.h"

#include <heddle/gpu_abi.h>

typedef struct {
    CUmodule handle; /* NULL until it is loaded */
    unsigned resets; /* the GPU's count of them, when it was loaded */
    const HdPtxTarget *target;
    HdCudaCode code;
    HdCudaOutput *output;
    HdMap variables; /* from symbol to a CUdeviceptr, which is 0 if the module lacks it */
    HdArena arena;   /* of its code, kernels and variables */
} HdCudaModule;

/* An image's `__state` is an HdCudaModule per GPU, and a site's a pointer per GPU to its
 * HdCudaKernel. They are in this arena, and stay even if their shared library goes; but an image
 * that was compiled at run time holds its own. */
static struct {
    pthread_mutex_t lock;
    HdArena arena;
    jmp_buf out_of_memory;
} modules = {.lock = PTHREAD_MUTEX_INITIALIZER, .arena = {.out_of_memory = &modules.out_of_memory}};

void cuda_lock_modules(void)
{
    pthread_mutex_lock(&modules.lock);
}

void cuda_unlock_modules(void)
{
    pthread_mutex_unlock(&modules.lock);
}

/* ---- Modules. These need the lock and the context. ---- */

enum { LOG_SIZE = 4096 };

static CUresult try_load(const HdGpu *gpu, const HdCudaCode *code, CUmodule *handle, char *log)
{
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                              CU_JIT_GENERATE_LINE_INFO};
    void *values[] = {log, (void *)LOG_SIZE, (void *)(uintptr_t)code->has_line_info};
    return gpu->api->ModuleLoadDataEx(handle, code->ptx, COUNT_OF(options), options, values);
}

static CUmodule load(HdGpu *gpu, const HdCudaCode *code)
{
    char log[LOG_SIZE + 1] = "";
    CUmodule handle;
    CUresult result = CUDA_WITH_ALL_ROOM(gpu, try_load(gpu, code, &handle, log));
    if (result != CUDA_SUCCESS)
        cuda_fail(gpu, result, "load the device code", log);
    return handle;
}

static CUdeviceptr find_global(const HdGpu *gpu, HdCudaModule *module, const char *symbol)
{
    CUdeviceptr address;
    size_t size;
    CUresult result = gpu->api->ModuleGetGlobal(&address, &size, module->handle,
                                                ptx_symbol_name(&module->arena, symbol));
    if (result == CUDA_ERROR_NOT_FOUND)
        return 0;
    cuda_check(gpu, result, "find a variable");
    return address;
}

static HdCudaCode code_for(const HdGpu *gpu, const HdImage *image, const HdPtxTarget *target,
                           HdArena *arena)
{
    const HdCudaModule *per_gpu = image->__state;
    for (int i = 0; i < gpu->driver->gpu_count; i++)
        if (per_gpu[i].target == target)
            return per_gpu[i].code;
    return cuda_make_code(arena, image, target, gpu);
}

static void load_module(HdGpu *gpu, const HdImage *image, HdCudaModule *module)
{
    const HdPtxTarget *target = cuda_choose_target(image, gpu);
    module->arena.out_of_memory = &modules.out_of_memory;
    HdCudaCode code = code_for(gpu, image, target, &module->arena);
    *module = (HdCudaModule){.target = target, .code = code, .arena = module->arena};
    if (module->code.needs & GPU_NEEDS_HEAP)
        cuda_raise_heap_limit(gpu);
    module->handle = load(gpu, &module->code);
    module->resets = gpu->resets;
    CUdeviceptr state = find_global(gpu, module, HD_GPU_STATE);
    if (state)
        module->output = cuda_output_connect(gpu, state, module->code.needs & GPU_NEEDS_OUTPUT);
}

static uint32_t read_attribute(const HdGpu *gpu, CUfunction function, int attribute)
{
    int value;
    cuda_check(gpu, gpu->api->FuncGetAttribute(&value, attribute, function),
               "read the kernel's limits");
    return (uint32_t)value;
}

static HdGpuLimits read_limits(const HdGpu *gpu, CUfunction function)
{
    return (HdGpuLimits){
        .processors = gpu->processors,
        .max_block = read_attribute(gpu, function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
        .sm = gpu->sm,
        .registers = read_attribute(gpu, function, CU_FUNC_ATTRIBUTE_NUM_REGS),
        .shared_size = read_attribute(gpu, function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES),
    };
}

static HdCudaKernel *prepare_kernel(HdGpu *gpu, HdCudaModule *module, const char *symbol)
{
    const HdPtxKernel *ptx = map_get_string(&module->code.kernels, symbol);
    if (!ptx)
        return NULL;
    HdCudaKernel *kernel = ARENA_NEW(&module->arena, HdCudaKernel);
    CUresult result = CUDA_WITH_ALL_ROOM(
        gpu, gpu->api->ModuleGetFunction(&kernel->function, module->handle, ptx->name));
    cuda_check(gpu, result, "load the kernel");
    if (ptx->needs & GPU_NEEDS_STACK)
        cuda_raise_stack_limit(gpu, kernel->function);
    kernel->ptx = ptx;
    kernel->limits = read_limits(gpu, kernel->function);
    kernel->output = ptx->needs & GPU_NEEDS_OUTPUT ? module->output : NULL;
    return kernel;
}

/* ---- Looking up. These need the lock. ---- */

static HdCudaModule *module_of(HdGpu *gpu, HdImage *image)
{
    if (!image->__state)
        image->__state = ARENA_ARRAY(&modules.arena, HdCudaModule, gpu->driver->gpu_count);
    HdCudaModule *module = (HdCudaModule *)image->__state + gpu->number;
    if (!module->handle || module->resets != gpu->resets) {
        cuda_enter(gpu);
        load_module(gpu, image, module);
        cuda_leave(gpu);
    }
    return module;
}

static const HdCudaKernel *kernel_of(HdGpu *gpu, HdSite *site)
{
    if (!site->__state)
        __atomic_store_n(&site->__state,
                         ARENA_ARRAY(&modules.arena, HdCudaKernel *, gpu->driver->gpu_count),
                         __ATOMIC_RELEASE);
    HdCudaKernel **kernel = (HdCudaKernel **)site->__state + gpu->number;
    if (!*kernel) {
        HdCudaModule *module = module_of(gpu, site->__image);
        cuda_enter(gpu);
        __atomic_store_n(kernel, prepare_kernel(gpu, module, site->__kernel), __ATOMIC_RELEASE);
        cuda_leave(gpu);
    }
    return *kernel;
}

static uint64_t variable_of(HdGpu *gpu, HdImage *image, const char *symbol)
{
    HdCudaModule *module = module_of(gpu, image);
    CUdeviceptr *address = map_get_string(&module->variables, symbol);
    if (!address) {
        address = ARENA_NEW(&module->arena, CUdeviceptr);
        cuda_enter(gpu);
        *address = find_global(gpu, module, symbol);
        cuda_leave(gpu);
        map_put_string(&module->arena, &module->variables, symbol, address);
    }
    return *address;
}

/* ---- Entry points ---- */

static const HdCudaKernel *find_kernel_locked(HdGpu *gpu, HdSite *site)
{
    cuda_lock_modules();
    if (setjmp(modules.out_of_memory))
        runtime_fail(site, "out of host memory");
    const HdCudaKernel *kernel = kernel_of(gpu, site);
    cuda_unlock_modules();
    return kernel;
}

const HdCudaKernel *cuda_find_kernel(HdGpu *gpu, HdSite *site)
{
    HdCudaKernel **per_gpu = __atomic_load_n(&site->__state, __ATOMIC_ACQUIRE);
    const HdCudaKernel *kernel =
        per_gpu ? __atomic_load_n(&per_gpu[gpu->number], __ATOMIC_ACQUIRE) : NULL;
    return kernel ? kernel : find_kernel_locked(gpu, site);
}

uint64_t cuda_find_variable(HdGpu *gpu, HdImage *image, const char *symbol)
{
    cuda_lock_modules();
    if (setjmp(modules.out_of_memory))
        runtime_fail(runtime_current_site, "out of host memory");
    uint64_t address = variable_of(gpu, image, symbol);
    cuda_unlock_modules();
    return address;
}

/* ---- Images that do not last ---- */

void cuda_adopt_image(const HdGpu *gpu, HdArena *arena, HdImage *image)
{
    image->__state = ARENA_ARRAY(arena, HdCudaModule, gpu->driver->gpu_count);
}

/* After a fault, or while the program exits, the driver refuses, and nothing is lost by that. */
void cuda_unload_image(HdGpu *gpu, HdImage *image)
{
    HdCudaModule *module = (HdCudaModule *)image->__state + gpu->number;
    cuda_lock_modules();
    if (module->handle && module->resets == gpu->resets && !gpu->driver->is_forked &&
        gpu->api->ModuleUnload && cuda_try_enter(gpu)) {
        gpu->api->CtxSynchronize();
        if (module->output)
            cuda_output_disconnect(module->output);
        gpu->api->ModuleUnload(module->handle);
        cuda_leave(gpu);
    }
    cuda_unlock_modules();
    arena_free(&module->arena);
}

/* ---- Entry points that return their errors ---- */

typedef struct {
    HdImage *image;
    const char *symbol;
    const HdCudaKernel **kernel; /* or else */
    uint64_t *address;
} HdLookup;

static void look_up(HdGpu *gpu, const HdLookup *lookup)
{
    if (lookup->address) {
        *lookup->address = variable_of(gpu, lookup->image, lookup->symbol);
        return;
    }
    HdCudaModule *module = module_of(gpu, lookup->image);
    cuda_enter(gpu);
    *lookup->kernel = prepare_kernel(gpu, module, lookup->symbol);
    cuda_leave(gpu);
}

static void look_up_caught(HdGpu *gpu, const HdLookup *lookup, HdCudaCatcher *catcher)
{
    if (setjmp(modules.out_of_memory))
        catcher->result = CUDA_ERROR_OUT_OF_MEMORY;
    else if (!setjmp(catcher->place))
        look_up(gpu, lookup);
}

static CUresult try_look_up(HdGpu *gpu, HdLookup lookup)
{
    HdCudaCatcher catcher = {.result = CUDA_SUCCESS};
    cuda_lock_modules();
    cuda_catcher = &catcher;
    look_up_caught(gpu, &lookup, &catcher);
    cuda_catcher = NULL;
    cuda_unlock_modules();
    for (CUcontext context; catcher.entries > 0; catcher.entries--)
        gpu->api->CtxPopCurrent(&context);
    return catcher.result;
}

CUresult cuda_try_find_kernel(HdGpu *gpu, const HdSite *site, const HdCudaKernel **kernel)
{
    return try_look_up(gpu, (HdLookup){site->__image, site->__kernel, kernel, NULL});
}

CUresult cuda_try_find_variable(HdGpu *gpu, HdImage *image, const char *symbol, uint64_t *address)
{
    return try_look_up(gpu, (HdLookup){image, symbol, NULL, address});
}
