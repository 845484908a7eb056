/* Initialisation, the lock, and contexts. */
#include "driver/driver.h"

#include <pthread.h>

enum { MAX_CONTEXT_DEPTH = 64, STACK_GRANULE = 16 };

Driver driver;

static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static _Thread_local Context *context_stack[MAX_CONTEXT_DEPTH];
static _Thread_local unsigned context_depth;

static Context *current_context(void)
{
    return context_depth ? context_stack[context_depth - 1] : NULL;
}

Entry driver_enter(Needs needs)
{
    if (is_in_host_function || pthread_mutex_lock(&lock))
        return (Entry){CUDA_ERROR_NOT_PERMITTED, NULL, false};
    Entry entry = {CUDA_SUCCESS, current_context(), true};
    if (needs != NEEDS_NOTHING && !driver.is_initialized)
        entry.status = CUDA_ERROR_NOT_INITIALIZED;
    else if (needs == NEEDS_CONTEXT)
        entry.status = !entry.context            ? CUDA_ERROR_INVALID_CONTEXT
                       : !entry.context->retains ? CUDA_ERROR_CONTEXT_IS_DESTROYED
                                                 : entry.context->fault;
    return entry;
}

void driver_leave(const Entry *entry)
{
    if (entry->holds_lock)
        pthread_mutex_unlock(&lock);
}

bool device_exists(int device)
{
    return device >= 0 && device < driver.model.device_count;
}

bool context_is_active(const Context *context)
{
    for (int device = 0; device < driver.model.device_count; device++)
        if (context == &driver.contexts[device])
            return context->retains;
    return false;
}

static void start_context(Context *context, int device)
{
    *context = (Context){
        .device = device,
        .retains = context->retains,
        .limits = {[LIMIT_STACK] = 1024, [LIMIT_PRINTF] = 1 << 20, [LIMIT_HEAP] = 8 << 20},
        .default_stream = {.context = context, .id = ++driver.serials},
    };
}

/* Other contexts may have copies pending to or from this one. */
static void reset_context(Context *context)
{
    finish_everything();
    streams_free(context);
    events_free(context);
    while (context->modules) {
        Module *module = context->modules;
        context->modules = module->next;
        module_free(module, &driver.memory);
    }
    memory_free_device(&driver.memory, context->device);
    start_context(context, context->device);
}

EXPORT cuInit(unsigned flags)
{
    ENTER(NEEDS_NOTHING);
    REQUIRE(!flags, INVALID_VALUE);
    if (driver.is_initialized)
        return CUDA_SUCCESS;
    REQUIRE(model_from_environment(&driver.model), INVALID_VALUE);
    REQUIRE(driver.model.device_count, NO_DEVICE);
    driver.memory.capacity = driver.model.memory_bytes;
    for (int device = 0; device < driver.model.device_count; device++)
        start_context(&driver.contexts[device], device);
    driver.is_initialized = true;
    return CUDA_SUCCESS;
}

EXPORT cuDriverGetVersion(int *version)
{
    ENTER(NEEDS_NOTHING);
    REQUIRE(version, INVALID_VALUE);
    *version = driver.is_initialized ? driver.model.driver_version : model_driver_version();
    return CUDA_SUCCESS;
}

EXPORT cuDevicePrimaryCtxRetain(Context **context, int device)
{
    ENTER(NEEDS_INIT);
    REQUIRE(context, INVALID_VALUE);
    REQUIRE(device_exists(device), INVALID_DEVICE);
    *context = &driver.contexts[device];
    (*context)->retains++;
    driver.had_context[device] = true;
    return CUDA_SUCCESS;
}

EXPORT cuDevicePrimaryCtxRelease_v2(int device)
{
    ENTER(NEEDS_INIT);
    REQUIRE(device_exists(device), INVALID_DEVICE);
    Context *context = &driver.contexts[device];
    REQUIRE(context->retains, INVALID_CONTEXT);
    if (!--context->retains)
        reset_context(context);
    return CUDA_SUCCESS;
}

EXPORT cuDevicePrimaryCtxReset_v2(int device)
{
    ENTER(NEEDS_INIT);
    REQUIRE(device_exists(device), INVALID_DEVICE);
    reset_context(&driver.contexts[device]);
    return CUDA_SUCCESS;
}

EXPORT cuDevicePrimaryCtxSetFlags_v2(int device, unsigned flags)
{
    ENTER(NEEDS_INIT);
    REQUIRE(device_exists(device), INVALID_DEVICE);
    driver.contexts[device].flags = flags;
    return CUDA_SUCCESS;
}

EXPORT cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *is_active)
{
    ENTER(NEEDS_INIT);
    REQUIRE(device_exists(device), INVALID_DEVICE);
    REQUIRE(flags && is_active, INVALID_VALUE);
    *flags = driver.contexts[device].flags;
    *is_active = driver.contexts[device].retains != 0;
    return CUDA_SUCCESS;
}

EXPORT cuCtxGetCurrent(Context **context)
{
    ENTER(NEEDS_INIT);
    REQUIRE(context, INVALID_VALUE);
    *context = entry.context;
    return CUDA_SUCCESS;
}

EXPORT cuCtxSetCurrent(Context *context)
{
    ENTER(NEEDS_INIT);
    REQUIRE(!context || context_is_active(context), INVALID_CONTEXT);
    context_depth -= context_depth > 0;
    if (context)
        context_stack[context_depth++] = context;
    return CUDA_SUCCESS;
}

EXPORT cuCtxPushCurrent_v2(Context *context)
{
    ENTER(NEEDS_INIT);
    REQUIRE(context_is_active(context), INVALID_CONTEXT);
    REQUIRE(context_depth < MAX_CONTEXT_DEPTH, OUT_OF_MEMORY);
    context_stack[context_depth++] = context;
    return CUDA_SUCCESS;
}

EXPORT cuCtxPopCurrent_v2(Context **context)
{
    ENTER(NEEDS_INIT);
    REQUIRE(context_depth, INVALID_CONTEXT);
    context_depth--;
    if (context)
        *context = entry.context;
    return CUDA_SUCCESS;
}

EXPORT cuCtxGetDevice(int *device)
{
    ENTER(NEEDS_INIT);
    REQUIRE(entry.context, INVALID_CONTEXT);
    REQUIRE(device, INVALID_VALUE);
    *device = entry.context->device;
    return CUDA_SUCCESS;
}

EXPORT cuCtxSynchronize(void)
{
    ENTER(NEEDS_CONTEXT);
    return context_finish(entry.context);
}

EXPORT cuCtxGetLimit(size_t *value, unsigned limit)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(value, INVALID_VALUE);
    REQUIRE(limit < LIMIT_COUNT, UNSUPPORTED_LIMIT);
    *value = entry.context->limits[limit];
    return CUDA_SUCCESS;
}

EXPORT cuCtxSetLimit(unsigned limit, size_t value)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(limit < LIMIT_COUNT, UNSUPPORTED_LIMIT);
    REQUIRE(!entry.context->has_fixed_limit[limit], INVALID_VALUE);
    REQUIRE(limit != LIMIT_STACK || value <= MAX_STACK_BYTES, INVALID_VALUE);
    REQUIRE(limit == LIMIT_STACK || value <= driver.memory.capacity, OUT_OF_MEMORY);
    entry.context->limits[limit] = limit == LIMIT_STACK ? align_up(value, STACK_GRANULE) : value;
    return CUDA_SUCCESS;
}

EXPORT cuCtxEnablePeerAccess(Context *peer, unsigned flags)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(!flags, INVALID_VALUE);
    REQUIRE(context_is_active(peer) && peer != entry.context, INVALID_CONTEXT);
    REQUIRE(!(entry.context->peers >> peer->device & 1), PEER_ACCESS_ALREADY_ENABLED);
    entry.context->peers |= 1U << peer->device;
    return CUDA_SUCCESS;
}

EXPORT cuCtxDisablePeerAccess(Context *peer)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(context_is_active(peer), INVALID_CONTEXT);
    REQUIRE(entry.context->peers >> peer->device & 1, PEER_ACCESS_NOT_ENABLED);
    entry.context->peers &= ~(1U << peer->device);
    return CUDA_SUCCESS;
}
