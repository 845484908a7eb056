/* Streams for a device whose operations all block. It names scheduled_stream_ops as its `streams`,
 * and adds a basis to its HdDeviceOps. A process has one such device in use. */
#pragma once

#include "runtime/streams.h"

extern const HdStreamOps scheduled_stream_ops;

/* The host's memory, as kernels reach it. */
typedef struct {
    void *on_host;
    uint64_t on_device; /* 0 if they cannot */
    void *handle;       /* the device's; NULL if there is nothing to undo */
} HdHostMapping;

/* What a device needs whose addresses are not the host's. Each says why it returns
 * cudaErrorNotSupported. */
typedef struct {
    /* Makes pinned or managed memory, or takes registered memory at `on_host`. Managed memory has
     * one address on both sides. */
    cudaError_t (*map)(HdDevice *, HdMemoryKind, size_t size, unsigned flags, HdHostMapping *);
    void (*unmap)(HdDevice *, const HdHostMapping *);
    /* Succeeds if the host reaches the image's variables at their device addresses. */
    cudaError_t (*share_variables)(HdDevice *, HdImage *);
    /* Whether the host has other memory at this address of the device's. */
    bool (*collides)(HdDevice *, uint64_t address);
    /* Like `copy`, for a box of several rows. */
    void (*copy_rows)(HdDevice *, const HdBoxCopy *);
    void (*fill)(HdDevice *, HdBox, size_t width, size_t height, uint8_t value);
} HdSeparateMemoryOps;

struct HdStreamBasis {
    /* Fills the name and the UUID. */
    void (*identify)(HdDevice *, cudaDeviceProp *);
    /* It leaves to streams_usual_attribute what it has nothing to say about. */
    int (*attribute)(HdDevice *, enum cudaDeviceAttr);
    /* All its memory, and how much of it programs are told that they may take. */
    size_t (*memory_size)(HdDevice *, size_t *offered);
    const HdSeparateMemoryOps *separate; /* NULL if its addresses are the host's */
};

/* What follows from the scheduler and from CUDA; 0 for the rest. */
int streams_usual_attribute(enum cudaDeviceAttr attribute);
