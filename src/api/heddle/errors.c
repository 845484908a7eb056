/* Statuses, and each thread's account of its latest failure. */
#include "api/heddle/api.h"

#include <heddle/cuda/cuda_runtime_api.h>
#include <pthread.h>
#include <stdlib.h>

/* The text is on the heap, since dlopen has little room for this library's thread-local variables.
 * Without it, the status has to do. */
static _Thread_local hd_status last_status;
static pthread_key_t text_key;
static bool has_key;

static void make_key(void)
{
    has_key = pthread_key_create(&text_key, free) == 0;
}

/* Takes the text, which may be NULL. */
static hd_status remember(hd_status status, char *text)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_key);
    last_status = status;
    char *old = has_key ? pthread_getspecific(text_key) : NULL;
    free(has_key && pthread_setspecific(text_key, text) == 0 ? old : text);
    return status;
}

hd_status capi_fail(hd_status status, const char *format, ...)
{
    char *text;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    return remember(status, length < 0 ? NULL : text);
}

hd_status capi_out_of_memory(void)
{
    return remember(HD_ERROR_OUT_OF_MEMORY, NULL);
}

hd_status capi_status_of(cudaError_t error, const char *action)
{
    if (error == cudaSuccess)
        return HD_OK;
    return capi_fail(error == cudaErrorMemoryAllocation       ? HD_ERROR_OUT_OF_MEMORY
                     : error == cudaErrorLaunchOutOfResources ? HD_ERROR_LAUNCH_SIZE
                                                              : HD_ERROR_DEVICE,
                     "the device cannot %s: %s", action, cudaGetErrorString(error));
}

const char *hd_last_error(void)
{
    if (last_status == HD_OK)
        return "";
    const char *text = has_key ? pthread_getspecific(text_key) : NULL;
    if (text)
        return text;
    return last_status == HD_ERROR_OUT_OF_MEMORY ? "out of host memory"
                                                 : hd_status_name(last_status);
}

const char *hd_status_name(hd_status status)
{
#define NAME(status) [status] = #status
    static const char *const names[] = {
        NAME(HD_OK),
        NAME(HD_ERROR_INVALID_CALL),
        NAME(HD_ERROR_OUT_OF_MEMORY),
        NAME(HD_ERROR_NO_DEVICE),
        NAME(HD_ERROR_INVALID_OPTION),
        NAME(HD_ERROR_COMPILATION),
        NAME(HD_ERROR_NOT_FOUND),
        NAME(HD_ERROR_KERNEL_ARGUMENTS),
        NAME(HD_ERROR_LAUNCH_SIZE),
        NAME(HD_ERROR_DEVICE),
    };
    return (size_t)status < COUNT_OF(names) ? names[status] : "an unknown status";
}

const char *hd_version(void)
{
    return HEDDLE_VERSION;
}
