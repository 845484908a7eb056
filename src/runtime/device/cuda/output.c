/* Prints what kernels leave in a module's HdGpuOutput. That is host memory, so a launch that prints
 * nothing costs no copy. */
#include "runtime/device/cuda/cuda.h"
#include "runtime/device/gpu_output.h"
#include "runtime/print.h"

#include <stdlib.h>
#include <string.h>

struct HdCudaOutput {
    HdGpu *gpu;
    uint64_t state; /* the device's address of the HdGpuState */
    HdGpuOutput *buffer;
    size_t size; /* of its records */
    /* Running kernels share it, and the thread that empties the buffer has it alone. */
    pthread_rwlock_t lock;
    HdCudaOutput *next;
    size_t printed; /* bytes of records, under `printing` */
    atomic_bool is_used_by_streams, is_gone, has_explained_fault;
    bool is_spare; /* under the modules' lock */
};

static pthread_mutex_t printing = PTHREAD_MUTEX_INITIALIZER;

static HdCudaOutput *all_outputs;

static HdCudaOutput *new_output(HdGpu *gpu, uint64_t state)
{
    for (HdCudaOutput *spare = all_outputs; spare; spare = spare->next) {
        if (spare->is_spare && !spare->is_gone && spare->gpu == gpu) {
            spare->is_spare = false;
            spare->state = state;
            return spare;
        }
    }
    HdCudaOutput *output = cuda_allocate_record(gpu, sizeof *output);
    size_t size = gpu_output_room("HEDDLE_CUDA_OUTPUT"), total = gpu_output_size(size);
    void *buffer;
    cuda_check(gpu, gpu->api->MemHostAlloc(&buffer, total, CU_MEMHOSTALLOC_DEVICEMAP),
               "lock host memory for printf");
    *output = (HdCudaOutput){gpu,
                             state,
                             memset(buffer, 0, total),
                             size,
                             PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP,
                             .next = all_outputs};
    __atomic_store_n(&all_outputs, output, __ATOMIC_RELEASE);
    return output;
}

HdCudaOutput *cuda_output_connect(HdGpu *gpu, uint64_t state, bool needs_output)
{
    HdGpuState contents = {.device_number = gpu->number};
    HdCudaOutput *output = needs_output ? new_output(gpu, state) : NULL;
    if (output) {
        CUdeviceptr buffer;
        cuda_check(gpu, gpu->api->MemHostGetDevicePointer(&buffer, output->buffer, 0),
                   "map host memory for printf");
        contents.output = (HdGpuOutput *)buffer;
        contents.output_size = output->size;
    }
    cuda_copy(gpu, COPY_TO_DEVICE, state, (uintptr_t)&contents, sizeof contents);
    return output;
}

/* The new ones among the first `size` bytes. */
static void print_records(HdCudaOutput *output, size_t size, bool stops_at_gap)
{
    pthread_mutex_lock(&printing);
    output->printed = gpu_output_print(stdout, output->buffer, output->printed, size, stops_at_gap);
    pthread_mutex_unlock(&printing);
}

static bool has_news(const HdCudaOutput *output)
{
    return gpu_output_has_news(output->buffer);
}

static uint64_t counter_of(const HdCudaOutput *output)
{
    return output->state + offsetof(HdGpuState, output_used);
}

static void print_and_clear(HdCudaOutput *output, unsigned long used)
{
    size_t size = used < output->size ? used : output->size;
    print_records(output, size, false);
    gpu_output_report_loss(runtime_current_site, output->buffer, used, output->size,
                           "HEDDLE_CUDA_OUTPUT");
    pthread_mutex_lock(&printing);
    memset(output->buffer, 0, sizeof(HdGpuOutput) + size);
    output->printed = 0;
    pthread_mutex_unlock(&printing);
}

/* Kernels in the program's own streams may be printing too. */
static CUresult empty_behind_streams(HdCudaOutput *output)
{
    const HdCudaApi *api = output->gpu->api;
    unsigned long used, zero = 0;
    CUresult result;
    if ((result = api->CtxSynchronize()) ||
        (result = api->Memcpy((uintptr_t)&used, counter_of(output), sizeof used)))
        return result;
    print_and_clear(output, used);
    result = api->Memcpy(counter_of(output), (uintptr_t)&zero, sizeof zero);
    return result ? result : api->StreamSynchronize(NULL);
}

static void empty(HdCudaOutput *output)
{
    HdGpu *gpu = output->gpu;
    if (output->is_used_by_streams) {
        cuda_enter(gpu);
        cuda_check(gpu, empty_behind_streams(output), "read the kernel's output");
        cuda_leave(gpu);
        return;
    }
    unsigned long used, zero = 0;
    cuda_copy(gpu, COPY_FROM_DEVICE, (uintptr_t)&used, counter_of(output), sizeof used);
    print_and_clear(output, used);
    cuda_copy(gpu, COPY_TO_DEVICE, counter_of(output), (uintptr_t)&zero, sizeof zero);
}

void cuda_output_begin(HdCudaOutput *output)
{
    pthread_rwlock_rdlock(&output->lock);
}

void cuda_output_end(HdCudaOutput *output)
{
    bool must_empty = has_news(output);
    pthread_rwlock_unlock(&output->lock);
    if (!must_empty)
        return;
    pthread_rwlock_wrlock(&output->lock);
    if (has_news(output))
        empty(output);
    pthread_rwlock_unlock(&output->lock);
}

/* ---- Kernels in the program's streams ---- */

#define FOR_EACH_OUTPUT(output, of_gpu) \
    for (HdCudaOutput *output = __atomic_load_n(&all_outputs, __ATOMIC_ACQUIRE); (output); \
         (output) = (output)->next) \
        if (!(output)->is_gone && (!(of_gpu) || (output)->gpu == (of_gpu)))

void cuda_output_end_launch(HdCudaOutput *output)
{
    output->is_used_by_streams = true;
    pthread_rwlock_unlock(&output->lock);
}

void cuda_output_flush(HdGpu *gpu)
{
    FOR_EACH_OUTPUT(output, gpu)
        if (has_news(output))
            print_records(output, output->size, true);
}

CUresult cuda_output_make_room(HdGpu *gpu)
{
    CUresult result = CUDA_SUCCESS;
    FOR_EACH_OUTPUT(output, gpu) {
        if (result || !has_news(output))
            continue;
        print_records(output, output->size, true);
        if (output->printed < output->size / 4 && !output->buffer->has_lost_records)
            continue;
        pthread_rwlock_wrlock(&output->lock);
        if (has_news(output))
            result = empty_behind_streams(output);
        pthread_rwlock_unlock(&output->lock);
    }
    return result;
}

bool cuda_output_explain_fault(HdGpu *gpu)
{
    bool has_asserted = false;
    FOR_EACH_OUTPUT(output, gpu) {
        const char *message = output->buffer->abort_message;
        has_asserted |= print_is_assertion(message);
        if (atomic_exchange(&output->has_explained_fault, true))
            continue;
        if (has_news(output))
            print_records(output, output->size, false);
        if (*message)
            runtime_error(NULL, "the kernel stopped: %s", message);
    }
    return has_asserted;
}

/* The buffer is not freed, since other threads look at it without a lock. */
void cuda_output_disconnect(HdCudaOutput *output)
{
    pthread_rwlock_wrlock(&output->lock);
    if (has_news(output) && empty_behind_streams(output) != CUDA_SUCCESS)
        output->is_gone = true;
    output->is_spare = true;
    pthread_rwlock_unlock(&output->lock);
}

void cuda_output_forget(HdGpu *gpu)
{
    FOR_EACH_OUTPUT(output, gpu)
        output->is_gone = true;
}

/* ---- Ending the program ---- */

/* A fault spoils the whole context, so the thread that hears of it first may not be the one whose
 * kernel has left a message. */
void cuda_output_salvage(void)
{
    static pthread_mutex_t ending = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&ending);
    const char *message = NULL;
    FOR_EACH_OUTPUT(output, (HdGpu *)NULL) {
        if (output->buffer->has_records)
            print_records(output, output->size, false);
        if (output->buffer->has_lost_records)
            runtime_warn(runtime_current_site,
                         "some of the kernel's output is lost: HEDDLE_CUDA_OUTPUT is %zu",
                         output->size);
        if (output->buffer->abort_message[0])
            message = output->buffer->abort_message;
    }
    if (message)
        runtime_abort(runtime_current_site, message);
}
