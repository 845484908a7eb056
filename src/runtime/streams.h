/* A device as CUDA's runtime API sees it: work goes into streams, and nothing ends the program.
 *
 * Handles, flags, ordering and results are those of CUDA. All but the first three operations come
 * after `enter` on the same thread. The caller has checked what does not depend on the device, and
 * counts launches and bytes. The device traces its work. */
#pragma once

#include "runtime/device.h"
#include "runtime/trace.h"

#include <heddle/cuda/driver_types.h>

typedef enum {
    MEMORY_DEVICE,
    MEMORY_MANAGED,
    MEMORY_PINNED,
    MEMORY_REGISTERED, /* the program's own, so `allocate` is given its address */
    MEMORY_VARIABLE,   /* of an image; released when that goes, if it shares the host's memory */
    MEMORY_ALIAS       /* where kernels reach pinned or registered memory; never asked for */
} HdMemoryKind;

typedef struct {
    enum cudaMemoryType type;
    int device;       /* that it was allocated for */
    bool may_be_host; /* it is device memory, but the host has other memory at that address */
} HdPlace;

/* Memory that is laid out as slices of rows. */
typedef struct {
    uint64_t address;
    size_t pitch, rows; /* bytes to the next row, and rows to the next slice */
    enum cudaMemoryType type;
} HdBox;

typedef struct {
    cudaStream_t stream;
    bool is_async; /* else it returns when cudaMemcpy or cudaMemset would */
} HdOrder;

/* No extent is 0, and no address overflows. */
typedef struct {
    HdBox to, from;
    struct cudaExtent extent;
    HdDirection direction; /* COPY_ON_DEVICE also within the host */
} HdBoxCopy;

/* The numbers are those of NVIDIA's driver. */
typedef enum {
    KERNEL_MAX_THREADS,
    KERNEL_SHARED_SIZE,
    KERNEL_CONSTANT_SIZE,
    KERNEL_LOCAL_SIZE,
    KERNEL_REGISTERS,
    KERNEL_PTX_ARCH,
    KERNEL_BINARY_ARCH,
    KERNEL_CACHES_IN_L1,
    KERNEL_MAX_DYNAMIC_SHARED,
    KERNEL_CARVEOUT,
    KERNEL_ATTRIBUTE_COUNT
} HdKernelAttribute;

typedef struct HdStreamKernel HdStreamKernel;

/* Its grid and block are within CUDA's limits. */
typedef struct {
    const HdSite *site; /* its file lasts as long as the kernel */
    dim3 grid, block;
    uint32_t shared_size;
    void **arguments;
    cudaStream_t stream;
    bool is_cooperative;
} HdStreamLaunch;

/* clang-format off */
struct HdStreamOps {
    /* Fills the name, the UUID and the size of memory. */
    cudaError_t (*identify)(HdDevice *, cudaDeviceProp *, int *driver_version);
    cudaError_t (*attribute)(HdDevice *, enum cudaDeviceAttr, int *value);
    /* Destroys all that was made through these operations, and clears a fault. */
    cudaError_t (*reset)(HdDevice *);

    cudaError_t (*enter)(HdDevice *);
    cudaError_t (*synchronize)(HdDevice *);
    /* Prints what finished kernels have printed. A host function may call it too. */
    void (*flush_output)(HdDevice *);
    cudaError_t (*set_flags)(HdDevice *, unsigned flags); /* NULL if they mean nothing to it */
    cudaError_t (*get_limit)(HdDevice *, enum cudaLimit, size_t *value);
    cudaError_t (*set_limit)(HdDevice *, enum cudaLimit, size_t value);
    /* NULL for a kind of which the API offers only the first device. */
    cudaError_t (*can_reach)(HdDevice *, HdDevice *peer, int *can);
    cudaError_t (*set_reach)(HdDevice *, HdDevice *peer, bool is_enabled);

    cudaError_t (*allocate)(HdDevice *, HdMemoryKind, size_t size, unsigned flags, void **pointer);
    /* Waits for the device first. MEMORY_DEVICE stands for MEMORY_MANAGED too. */
    cudaError_t (*release)(HdDevice *, HdMemoryKind, void *pointer);
    cudaError_t (*allocate_async)(HdDevice *, size_t size, cudaStream_t, void **pointer);
    cudaError_t (*release_async)(HdDevice *, void *pointer, cudaStream_t);
    cudaError_t (*keep_released)(HdDevice *, uint64_t size); /* a hint for those two, or NULL */
    cudaError_t (*available)(HdDevice *, size_t *available, size_t *total);
    HdPlace (*locate)(HdDevice *, const void *pointer);
    /* Gives NULL if kernels cannot reach it. */
    cudaError_t (*map_host)(HdDevice *, void *on_host, void **on_device);
    cudaError_t (*copy)(HdDevice *, const HdBoxCopy *, HdOrder);
    cudaError_t (*fill)(HdDevice *, HdBox, size_t width, size_t height, uint8_t value, HdOrder);
    /* For managed memory. NULL if it never moves. A `where` of NULL is the host. */
    cudaError_t (*prefetch)(HdDevice *, const void *, size_t size, HdDevice *where, cudaStream_t);
    cudaError_t (*advise)(HdDevice *, const void *, size_t size, enum cudaMemoryAdvise,
                          HdDevice *where);
    cudaError_t (*attach)(HdDevice *, void *, size_t size, unsigned flags, cudaStream_t);

    cudaError_t (*priority_range)(HdDevice *, int *least, int *greatest);
    cudaError_t (*create_stream)(HdDevice *, unsigned flags, int priority, cudaStream_t *);
    cudaError_t (*destroy_stream)(HdDevice *, cudaStream_t);
    cudaError_t (*describe_stream)(HdDevice *, cudaStream_t, unsigned *flags, int *priority);
    cudaError_t (*await_stream)(HdDevice *, cudaStream_t, bool only_asks);
    cudaError_t (*follow_event)(HdDevice *, cudaStream_t, cudaEvent_t);
    /* Once it has succeeded, the call is made even after a fault. */
    cudaError_t (*call_host)(HdDevice *, cudaStream_t, cudaStreamCallback_t, void *data);
    /* What the other operations would make of the status that such a call gets. NULL if the same. */
    cudaError_t (*explain_status)(HdDevice *, cudaError_t);
    cudaError_t (*create_event)(HdDevice *, unsigned flags, cudaEvent_t *);
    cudaError_t (*destroy_event)(HdDevice *, cudaEvent_t);
    cudaError_t (*record_event)(HdDevice *, cudaEvent_t, cudaStream_t);
    cudaError_t (*await_event)(HdDevice *, cudaEvent_t, bool only_asks);
    cudaError_t (*elapsed)(HdDevice *, cudaEvent_t start, cudaEvent_t end, float *milliseconds);

    /* The address is 0 if the image does not define it. It is asked before any kernel of the image
     * runs, and again if the variable turns out to be managed. */
    cudaError_t (*find_variable)(HdDevice *, HdImage *, const char *symbol, size_t size,
                                 bool is_managed, uint64_t *address);
    /* The result comes from malloc, and is valid until a reset. */
    cudaError_t (*find_kernel)(HdDevice *, HdSite *, HdStreamKernel **);
    cudaError_t (*get_kernel_attribute)(HdDevice *, HdStreamKernel *, HdKernelAttribute, int *);
    cudaError_t (*set_kernel_attribute)(HdDevice *, HdStreamKernel *, HdKernelAttribute, int);
    cudaError_t (*occupancy)(HdDevice *, HdStreamKernel *, int threads, size_t shared_size,
                             int *blocks);
    cudaError_t (*launch)(HdDevice *, HdStreamKernel *, const HdStreamLaunch *);
};
/* clang-format on */

/* Returns from the calling function, unless the result is success. */
#define TRY(call) \
    do { \
        cudaError_t tried_ = (call); \
        if (tried_ != cudaSuccess) \
            return tried_; \
    } while (0)

#define REQUIRE(condition, error) \
    do { \
        if (!(condition)) \
            return cudaError##error; \
    } while (0)

/* A kernel has gone wrong, and the device does nothing more until it is reset. */
static inline bool error_is_fault(cudaError_t error)
{
    return error == cudaErrorIllegalAddress || error == cudaErrorLaunchTimeout ||
           error == cudaErrorAssert || error == cudaErrorECCUncorrectable ||
           (error >= cudaErrorHardwareStackError && error <= cudaErrorLaunchFailure);
}

static inline cudaError_t grid_error(HdGridStatus status)
{
    static const cudaError_t errors[] = {
        [GRID_NO_CODE] = cudaErrorInvalidDeviceFunction,
        [GRID_ASSERTED] = cudaErrorAssert,
        [GRID_TRAPPED] = cudaErrorLaunchFailure,
        [GRID_BAD_ADDRESS] = cudaErrorIllegalAddress,
        [GRID_OUT_OF_MEMORY] = cudaErrorMemoryAllocation,
    };
    return errors[status];
}

static inline size_t box_size(struct cudaExtent extent)
{
    return extent.width * extent.height * extent.depth;
}

static inline uint64_t box_row(HdBox box, size_t y, size_t z)
{
    return box.address + (z * box.rows + y) * box.pitch;
}

static inline HdDirection box_direction(bool is_to_device, bool is_from_device)
{
    return is_to_device == is_from_device ? COPY_ON_DEVICE
           : is_to_device                 ? COPY_TO_DEVICE
                                          : COPY_FROM_DEVICE;
}

static inline HdTraceKind box_trace_kind(const HdBoxCopy *copy)
{
    return copy->direction == COPY_TO_DEVICE     ? TRACE_TO_DEVICE
           : copy->direction == COPY_FROM_DEVICE ? TRACE_FROM_DEVICE
                                                 : TRACE_ON_DEVICE;
}
