/* How a call begins and ends: the current device, the last error, and faults. */
#include "api/cuda/api.h"

#include <pthread.h>

_Thread_local int api_current_device;
_Thread_local bool api_is_in_host_function;

static _Thread_local cudaError_t last_error;

static struct {
    const HdDevices *devices;
    int device_count;
    HdDeviceState *states;
    bool is_forked; /* the child has none of the threads that run streams */
} api;

static void enter_child(void)
{
    api.is_forked = true;
}

static void start(void)
{
    const HdDevices *devices = devices_find();
    if (devices->error[0])
        runtime_error(NULL, "%s", devices->error);
    /* The API needs its devices to share one space of addresses. */
    api.device_count =
        devices->count && !devices->items->ops->streams->can_reach ? 1 : devices->count;
    api.states = runtime_allocate(((size_t)devices->count + 1) * sizeof *api.states);
    pthread_atfork(NULL, NULL, enter_child);
    __atomic_store_n(&api.devices, devices, __ATOMIC_RELEASE);
}

cudaError_t api_count_devices(int *count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!__atomic_load_n(&api.devices, __ATOMIC_ACQUIRE))
        pthread_once(&once, start);
    *count = 0;
    REQUIRE(!api.is_forked, InitializationError);
    REQUIRE(!api_is_in_host_function, NotPermitted);
    *count = api.device_count;
    return *count ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t api_find_device(int number, HdCall *call)
{
    int count;
    TRY(api_count_devices(&count));
    REQUIRE(number >= 0 && number < count, InvalidDevice);
    HdDevice *device = &api.devices->items[number];
    *call = (HdCall){device, device->ops->streams};
    return cudaSuccess;
}

HdDeviceState *api_state_of(const HdDevice *device)
{
    return &api.states[device->number];
}

cudaError_t api_enter(int number, HdCall *call)
{
    TRY(api_find_device(number, call));
    TRY(api_state_of(call->device)->fault);
    return call->ops->enter(call->device);
}

cudaError_t api_finish(const HdCall *call, cudaError_t error)
{
    if (error == cudaSuccess || error == cudaErrorNotReady)
        return error;
    if (call && call->device && error_is_fault(error)) {
        api_state_of(call->device)->fault = error;
        call->ops->flush_output(call->device);
    }
    return last_error = error;
}

cudaError_t api_finish_wait(const HdCall *call, const HdTraceSpan *wait, cudaError_t error)
{
    trace_end(wait, NULL, 0);
    call->ops->flush_output(call->device);
    return api_finish(call, error);
}

cudaError_t cudaPeekAtLastError(void)
{
    const HdDevices *devices = __atomic_load_n(&api.devices, __ATOMIC_ACQUIRE);
    return last_error || !devices ? last_error : api.states[api_current_device].fault;
}

cudaError_t cudaGetLastError(void)
{
    cudaError_t error = cudaPeekAtLastError();
    last_error = cudaSuccess;
    return error;
}
