/* Streams for a device whose operations all block. It names scheduled_stream_ops as its `streams`,
 * and adds a basis to its HdDeviceOps. A process runs the streams of one such device. */
#pragma once

#include "runtime/streams.h"

extern const HdStreamOps scheduled_stream_ops;

/* The host's memory, as kernels reach it. */
typedef struct {
    void *on_host;
    uint64_t on_device; /* 0 if they cannot */
    void *handle;       /* the device's own */
} HdHostMapping;

/* What a device needs whose addresses are not the host's. Each says why it returns
 * cudaErrorNotSupported. */
typedef struct {
    /* Makes pinned or managed memory, or takes registered memory at `on_host`. Managed memory has
     * one address on both sides. */
    cudaError_t (*map)(HdDevice *, HdMemoryKind, size_t size, unsigned flags, HdHostMapping *);
    void (*unmap)(HdDevice *, HdMemoryKind, const HdHostMapping *);
    /* Succeeds if the host reaches a managed variable at its device address. */
    cudaError_t (*share_variable)(HdDevice *, uint64_t address);
    /* Whether the host has other memory at this address of the device's. */
    bool (*collides)(HdDevice *, uint64_t address);
    /* The direction says which addresses are the host's. These two fail with a fault. */
    cudaError_t (*copy)(HdDevice *, const HdBoxCopy *);
    cudaError_t (*fill)(HdDevice *, HdBox, size_t width, size_t height, uint8_t value);
} HdSeparateMemoryOps;

/* What NVIDIA's GPUs and the CPU all have. */
typedef enum {
    LACKS_FLOAT64 = 1 << 0,
    LACKS_INT64_ATOMICS = 1 << 1,
    LACKS_FUSED_MULTIPLY_ADD = 1 << 2,
    LACKS_DENORMALS_32 = 1 << 3,
    LACKS_DENORMALS_64 = 1 << 4,
    LACKS_SPECIAL_VALUES_32 = 1 << 5, /* infinities and NaNs */
    LACKS_SPECIAL_VALUES_64 = 1 << 6,
    LACKS_ROUNDING_TO_EVEN_32 = 1 << 7,
    LACKS_ROUNDING_TO_EVEN_64 = 1 << 8,
} HdLack;

/* What CUDA has no attribute for. */
typedef struct {
    uint32_t vendor; /* its PCI or Khronos id, or 0 */
    uint32_t lacks;
    size_t max_allocation;
} HdDeviceTraits;

struct HdStreamBasis {
    /* Fills the name and the UUID. */
    void (*identify)(HdDevice *, cudaDeviceProp *);
    /* It leaves to streams_usual_attribute what it has nothing to say about. */
    int (*attribute)(HdDevice *, enum cudaDeviceAttr);
    /* All its memory, and how much of it programs are told that they may take. */
    size_t (*memory_size)(HdDevice *, size_t *offered);
    HdDeviceTraits (*traits)(HdDevice *);
    /* Of the heap for kernels' malloc; NULL if it has no limit. Setting it may fail. */
    size_t (*heap_size)(HdDevice *);
    bool (*set_heap_size)(HdDevice *, size_t size);
    const HdSeparateMemoryOps *separate; /* NULL if its addresses are the host's */
};

/* What follows from the scheduler and from CUDA; 0 for the rest. */
int streams_usual_attribute(enum cudaDeviceAttr attribute);
