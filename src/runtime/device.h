/* Devices: what a kind of device implements, and the ones that this process uses.
 *
 * A process uses one kind, so the `__state` of sites and images belongs to that kind. Device
 * addresses are integers, since the host may not be able to follow them. */
#pragma once

#include "runtime/base.h"
#include "support/arch_range.h"

#include <heddle/summary_abi.h>
#include <stdatomic.h>
#include <stdio.h>

typedef struct HdDevice HdDevice;
typedef struct HdDataEnvironment HdDataEnvironment;
typedef struct HdStreamOps HdStreamOps;
typedef struct HdStreamBasis HdStreamBasis;
typedef struct HdJitOps HdJitOps;

/* What a kernel may do with a pointer argument. */
enum { USE_WRITES = HD_USE_WRITES, USE_ESCAPES = HD_USE_ESCAPES };

typedef struct {
    const void *handle;
    uint32_t argument_count;
    const uint8_t *argument_uses; /* NULL if it may do anything */
    bool wants_extents;
} HdKernel;

/* Memory that the kernel can reach through one argument and in no other way; or empty. */
typedef struct {
    uint64_t begin, size;
} HdExtent;

/* The most teams, and threads in each, that the environment allows. */
typedef struct {
    int32_t teams, threads;
} HdTeamLimits;

typedef struct {
    const HdSite *site;
    const HdKernel *kernel;
    const uint64_t *arguments;
    const HdExtent *extents; /* per argument, if the kernel wants them */
    int teams, threads;      /* as the clauses ask, or 0 */
    HdTeamLimits limits;
} HdLaunch;

/* A kernel that is launched over a grid of blocks, as compiled for one device. */
typedef struct {
    const void *handle;
    uint32_t argument_count;
    const uint32_t *argument_sizes;
    uint32_t max_threads; /* in a block: its launch bounds, or else the device's limit */
    uint32_t shared_size; /* of its static shared variables */
    uint32_t local_size;  /* per thread; 0 if that is not known */
    const char *refusal;  /* why it must not be launched, or NULL */
} HdGridKernel;

/* The caller has checked the sizes against the device's and the kernel's limits. */
typedef struct {
    const HdSite *site; /* of the launch, for messages */
    const HdGridKernel *kernel;
    uint32_t grid[3], block[3];
    uint32_t shared_size;   /* dynamic */
    void *const *arguments; /* a pointer to the bytes of each */
    FILE *output;           /* for its printf */
} HdGridLaunch;

/* None of these ends the program. For all but GRID_OK and GRID_NO_CODE, the device has said what
 * happened on standard error, with the source line. */
typedef enum {
    GRID_OK,
    GRID_NO_CODE, /* the image has no such kernel */
    GRID_ASSERTED,
    GRID_TRAPPED,
    GRID_BAD_ADDRESS,
    GRID_OUT_OF_MEMORY
} HdGridStatus;

typedef enum { COPY_TO_DEVICE, COPY_FROM_DEVICE, COPY_ON_DEVICE } HdDirection;

/* Any thread may call these at any time. Each is complete when it returns, as far as the
 * program can tell. */
typedef struct {
    bool reaches_host_memory; /* so a kernel may be given host addresses */
    bool shares_host_memory;  /* its memory is taken from the host's */
    bool copies_in_turn; /* `copy` is called for one copy at a time in each direction of its link */
    /* The number of devices. If none, `why_not` says why. */
    int (*count)(const char **why_not);
    /* If later ones may be far slower than the first: how many are of its class. */
    int (*count_best)(void);
    /* Why it cannot run some OpenMP kernel of the images that are loaded, for free(); or NULL. It
     * is asked, if it exists, before the kind is chosen by default. */
    char *(*find_refusal)(void);
    /* Prepares the kind's devices to use all of the host's memory. False if they cannot. */
    bool (*share_memory)(const HdDevice *);
    void (*describe)(const HdDevice *, char *text, size_t size);
    int (*arch)(const HdDevice *); /* as __builtin_current_arch() numbers them */
    /* 0 if memory is short. The alignment is a power of two from 64 to 4096. */
    uint64_t (*allocate)(HdDevice *, size_t size, size_t alignment);
    void (*release)(HdDevice *, uint64_t address);
    /* Gives back what it keeps only for speed. */
    void (*trim)(HdDevice *);
    void (*copy)(HdDevice *, HdDirection, uint64_t to, uint64_t from, size_t size);
    /* Between two devices of the kind. Without it, such a copy goes through the host. */
    void (*copy_between)(HdDevice *, uint64_t to, HdDevice *source, uint64_t from, size_t size);
    /* 0 if the image does not define it. */
    uint64_t (*find_variable)(HdDevice *, HdImage *, const char *symbol);
    /* The thread goes on to launch the kernel that it finds. */
    bool (*find_kernel)(HdDevice *, HdSite *, HdKernel *kernel);
    void (*launch)(HdDevice *, const HdLaunch *);
    /* For a device without streams of its own, which the runtime then builds on these. The site
     * gives the image, the symbol and the kernel's line. What `kernel` points to lasts as long as
     * the image, and the caller keeps it. */
    HdGridStatus (*find_grid_kernel)(HdDevice *, HdSite *, HdGridKernel *kernel);
    HdGridStatus (*launch_grid)(HdDevice *, const HdGridLaunch *);
    const HdStreamBasis *basis;
    const HdStreamOps *streams;
    const HdJitOps *jit;
} HdDeviceOps;

struct HdDevice {
    const HdDeviceOps *ops;
    int number; /* OpenMP's */
    HdDataEnvironment *data;
    struct HdEngine *engines[2]; /* for COPY_TO_DEVICE and COPY_FROM_DEVICE */
    atomic_uint_fast64_t launches, bytes_to_device, bytes_from_device;
};

typedef enum { OFFLOAD_DEFAULT, OFFLOAD_MANDATORY, OFFLOAD_DISABLED } HdOffloadPolicy;

typedef struct {
    const char *kind; /* "host" if offloading is disabled */
    HdOffloadPolicy policy;
    HdDevice *items;
    int count;
    HdDevice *spare_cpu; /* once it is open; it is not counted */
    char error[512];     /* empty unless the environment asks for what cannot be had */
} HdDevices;

/* Finds them on the first call, and ends the program if that fails. */
const HdDevices *devices_get(void);
/* The same, but leaves `error` to the caller. */
const HdDevices *devices_find(void);
/* The number of the device that falls to this process, among the ranks on its machine. */
int devices_for_rank(void);
/* For OpenCL, whose programs choose among kinds, and whose images each belong to one device: the
 * CPU device, if the process uses GPUs and has not been told to. Else NULL. */
HdDevice *devices_open_spare_cpu(void);

/* Whether the program has `requires unified_shared_memory`. Nothing is mapped then. */
bool devices_share_memory(void);

/* Runs a kernel to its end, and counts it. */
void device_launch(HdDevice *device, const HdLaunch *launch);

/* ---- copy.c ---- */

typedef struct HdTransfer HdTransfer;

/* Starts a copy between host and device, and counts its bytes. Until device_wait, nothing may write
 * its source or touch its destination. It is not ordered with other copies or with kernels.
 * `where` is "file:line" for errors and the trace, or NULL for this thread's current construct. */
HdTransfer *device_issue(HdDevice *device, HdDirection direction, uint64_t to, uint64_t from,
                         size_t size, const char *where);
/* Ends the handle's life. Any one thread may call it; after a fork, one in each process. */
void device_wait(HdTransfer *transfer, const char *where);
/* The two together, also within a device. */
void device_copy(HdDevice *device, HdDirection direction, uint64_t to, uint64_t from, size_t size);
/* For a copy that is made in another way. */
void device_count_bytes(HdDevice *device, HdDirection direction, size_t size);

/* Prints them, for `heddle --list-devices`. */
void __heddle_list_devices(void);
