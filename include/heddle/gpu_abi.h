/* What generated GPU code and the runtime agree on. Programs do not use it directly. It is
 * versioned together with abi.h. */
#pragma once

/* One call of printf, in a multiple of 8 bytes: this header, the arguments' 8-byte slots, the
 * format, and a copy of each string argument. The slot of a string holds its copy's offset from the
 * header, or 0 for a null pointer. */
typedef struct {
    /* HD_GPU_RECORD_MARK, written last: a fault may leave whole records behind a partial one. */
    unsigned long mark;
    unsigned size, slot_count;
} HdGpuRecord;

#define HD_GPU_RECORD_MARK 0xF7A1C4E9B28D63FBul

/* printf and assert write to host memory that the device can reach, so that what they say survives
 * a fault. The runtime formats it when the kernel has ended, and zeroes it again. */
typedef struct {
    int has_records, has_lost_records;
    char abort_message[1024]; /* has room of its own, however much has been printed */
    unsigned long records[];
} HdGpuOutput;

/* A module that needs it has one, named HD_GPU_STATE. The runtime fills it before any launch. */
typedef struct {
    int device_number;
    int is_aborting, has_abort_message;
    /* Bytes of `records`. The first goes on counting when they are full. */
    unsigned long output_used, output_size;
    HdGpuOutput *output;
} HdGpuState;

#define HD_GPU_STATE "__heddle_gpu_state"

/* The device library's stand-ins for the IR's PRINTF and ABORT. A system-wide fence and a trap
 * follow the second. */
#define HD_GPU_PRINTF "__heddle_gpu_printf" /* int (const char *format, const void *slots) */
#define HD_GPU_ABORT "__heddle_gpu_abort"   /* void (const char *message) */
/* Parts of those: HdGpuRecord *(unsigned long size, unsigned slot_count), and void (const char *).
 */
#define HD_GPU_OPEN_RECORD "__heddle_gpu_open_record"
#define HD_GPU_LEAVE_MESSAGE "__heddle_gpu_leave_message"

/* For a GPU whose driver has no malloc. A module that needs it has a variable of this name, which
 * the runtime fills before any launch. A device has one heap, zeroed at first and aligned to 16. */
typedef struct {
    char *memory;
    unsigned long size;
} HdGpuHeap;

#define HD_GPU_HEAP "__heddle_gpu_heap"
#define HD_GPU_ALLOCATE "__heddle_gpu_allocate" /* void *(unsigned long size) */
#define HD_GPU_RELEASE "__heddle_gpu_release"   /* void (void *memory) */
