/* The functions of CUDA's runtime API, for C and C++. */
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__

#include "cuda_unsupported.h"
#include "driver_types.h"

#define CUDART_VERSION 13000

/* The symbols are not NVIDIA's, so a program may also link libcudart, or a library that does. */
#define __HEDDLE_SYMBOL(name) __asm__("__heddle_" #name)
#define __HEDDLE_API(name, ...) cudaError_t name(__VA_ARGS__) __HEDDLE_SYMBOL(name)

#ifdef __cplusplus
#define __HEDDLE_OR(value) = value
extern "C" {
#else
#define __HEDDLE_OR(value)
#endif

/* ---- Errors and versions ---- */

__HEDDLE_API(cudaGetLastError, void);
__HEDDLE_API(cudaPeekAtLastError, void);
const char *cudaGetErrorName(cudaError_t error) __HEDDLE_SYMBOL(cudaGetErrorName);
const char *cudaGetErrorString(cudaError_t error) __HEDDLE_SYMBOL(cudaGetErrorString);
__HEDDLE_API(cudaDriverGetVersion, int *version);
__HEDDLE_API(cudaRuntimeGetVersion, int *version);

/* ---- Devices ---- */

__HEDDLE_API(cudaGetDeviceCount, int *count);
__HEDDLE_API(cudaGetDevice, int *device);
__HEDDLE_API(cudaSetDevice, int device);
__HEDDLE_API(cudaChooseDevice, int *device, const struct cudaDeviceProp *wanted);
__HEDDLE_API(cudaGetDeviceProperties, struct cudaDeviceProp *properties, int device);
__HEDDLE_API(cudaDeviceGetAttribute, int *value, enum cudaDeviceAttr attribute, int device);
__HEDDLE_API(cudaDeviceGetPCIBusId, char *text, int size, int device);
__HEDDLE_API(cudaGetDeviceFlags, unsigned *flags);
__HEDDLE_API(cudaSetDeviceFlags, unsigned flags);
__HEDDLE_API(cudaDeviceGetLimit, size_t *value, enum cudaLimit limit);
__HEDDLE_API(cudaDeviceSetLimit, enum cudaLimit limit, size_t value);
__HEDDLE_API(cudaDeviceGetCacheConfig, enum cudaFuncCache *preference);
__HEDDLE_API(cudaDeviceSetCacheConfig, enum cudaFuncCache preference);
__HEDDLE_API(cudaDeviceGetSharedMemConfig, enum cudaSharedMemConfig *banks);
__HEDDLE_API(cudaDeviceSetSharedMemConfig, enum cudaSharedMemConfig banks);
__HEDDLE_API(cudaDeviceCanAccessPeer, int *can, int device, int peer);
__HEDDLE_API(cudaDeviceGetP2PAttribute, int *value, enum cudaDeviceP2PAttr attribute, int device,
             int peer);
__HEDDLE_API(cudaDeviceEnablePeerAccess, int peer, unsigned flags);
__HEDDLE_API(cudaDeviceDisablePeerAccess, int peer);
__HEDDLE_API(cudaDeviceSynchronize, void);
__HEDDLE_API(cudaDeviceReset, void);
__HEDDLE_API(cudaProfilerStart, void);
__HEDDLE_API(cudaProfilerStop, void);

/* Their names before CUDA 4. */
cudaError_t cudaThreadSynchronize(void) __HEDDLE_SYMBOL(cudaDeviceSynchronize);
cudaError_t cudaThreadExit(void) __HEDDLE_SYMBOL(cudaDeviceReset);

/* ---- Allocation ---- */

__HEDDLE_API(cudaMalloc, void **pointer, size_t size);
__HEDDLE_API(cudaMallocPitch, void **pointer, size_t *pitch, size_t width, size_t height);
__HEDDLE_API(cudaMalloc3D, struct cudaPitchedPtr *pointer, struct cudaExtent extent);
__HEDDLE_API(cudaMallocManaged, void **pointer, size_t size,
             unsigned flags __HEDDLE_OR(cudaMemAttachGlobal));
__HEDDLE_API(cudaFree, void *pointer);
__HEDDLE_API(cudaMallocAsync, void **pointer, size_t size, cudaStream_t stream);
__HEDDLE_API(cudaFreeAsync, void *pointer, cudaStream_t stream);
__HEDDLE_API(cudaDeviceGetDefaultMemPool, cudaMemPool_t *pool, int device);
__HEDDLE_API(cudaMemPoolSetAttribute, cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
             void *value);
__HEDDLE_API(cudaMallocHost, void **pointer, size_t size);
__HEDDLE_API(cudaHostAlloc, void **pointer, size_t size, unsigned flags);
__HEDDLE_API(cudaFreeHost, void *pointer);
__HEDDLE_API(cudaHostRegister, void *pointer, size_t size, unsigned flags);
__HEDDLE_API(cudaHostUnregister, void *pointer);
__HEDDLE_API(cudaHostGetDevicePointer, void **on_device, void *on_host, unsigned flags);
__HEDDLE_API(cudaPointerGetAttributes, struct cudaPointerAttributes *attributes,
             const void *pointer);
__HEDDLE_API(cudaMemGetInfo, size_t *available, size_t *total);
__HEDDLE_API(cudaMemPrefetchAsync, const void *pointer, size_t size, struct cudaMemLocation to,
             unsigned flags, cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_API(cudaMemAdvise, const void *pointer, size_t size, enum cudaMemoryAdvise advice,
             struct cudaMemLocation location);
__HEDDLE_API(cudaStreamAttachMemAsync, cudaStream_t stream, void *pointer,
             size_t size __HEDDLE_OR(0), unsigned flags __HEDDLE_OR(cudaMemAttachSingle));

/* ---- Copies and fills ---- */

__HEDDLE_API(cudaMemcpy, void *to, const void *from, size_t size, enum cudaMemcpyKind kind);
__HEDDLE_API(cudaMemcpyAsync, void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
             cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_API(cudaMemcpy2D, void *to, size_t to_pitch, const void *from, size_t from_pitch,
             size_t width, size_t height, enum cudaMemcpyKind kind);
__HEDDLE_API(cudaMemcpy2DAsync, void *to, size_t to_pitch, const void *from, size_t from_pitch,
             size_t width, size_t height, enum cudaMemcpyKind kind,
             cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_API(cudaMemcpy3D, const struct cudaMemcpy3DParms *copy);
__HEDDLE_API(cudaMemcpy3DAsync, const struct cudaMemcpy3DParms *copy,
             cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_API(cudaMemcpyPeer, void *to, int to_device, const void *from, int from_device,
             size_t size);
__HEDDLE_API(cudaMemcpyPeerAsync, void *to, int to_device, const void *from, int from_device,
             size_t size, cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_API(cudaMemset, void *to, int value, size_t size);
__HEDDLE_API(cudaMemsetAsync, void *to, int value, size_t size, cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_API(cudaMemset2D, void *to, size_t pitch, int value, size_t width, size_t height);
__HEDDLE_API(cudaMemset2DAsync, void *to, size_t pitch, int value, size_t width, size_t height,
             cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_API(cudaMemset3D, struct cudaPitchedPtr to, int value, struct cudaExtent extent);
__HEDDLE_API(cudaMemset3DAsync, struct cudaPitchedPtr to, int value, struct cudaExtent extent,
             cudaStream_t stream __HEDDLE_OR(0));

/* ---- Variables ---- */

__HEDDLE_API(cudaGetSymbolAddress, void **pointer, const void *symbol);
__HEDDLE_API(cudaGetSymbolSize, size_t *size, const void *symbol);
__HEDDLE_API(cudaMemcpyToSymbol, const void *symbol, const void *from, size_t size,
             size_t offset __HEDDLE_OR(0),
             enum cudaMemcpyKind kind __HEDDLE_OR(cudaMemcpyHostToDevice));
__HEDDLE_API(cudaMemcpyToSymbolAsync, const void *symbol, const void *from, size_t size,
             size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_API(cudaMemcpyFromSymbol, void *to, const void *symbol, size_t size,
             size_t offset __HEDDLE_OR(0),
             enum cudaMemcpyKind kind __HEDDLE_OR(cudaMemcpyDeviceToHost));
__HEDDLE_API(cudaMemcpyFromSymbolAsync, void *to, const void *symbol, size_t size, size_t offset,
             enum cudaMemcpyKind kind, cudaStream_t stream __HEDDLE_OR(0));

/* ---- Streams and events ---- */

__HEDDLE_API(cudaDeviceGetStreamPriorityRange, int *least, int *greatest);
__HEDDLE_API(cudaStreamCreate, cudaStream_t *stream);
__HEDDLE_API(cudaStreamCreateWithFlags, cudaStream_t *stream, unsigned flags);
__HEDDLE_API(cudaStreamCreateWithPriority, cudaStream_t *stream, unsigned flags, int priority);
__HEDDLE_API(cudaStreamDestroy, cudaStream_t stream);
__HEDDLE_API(cudaStreamGetFlags, cudaStream_t stream, unsigned *flags);
__HEDDLE_API(cudaStreamGetPriority, cudaStream_t stream, int *priority);
__HEDDLE_API(cudaStreamQuery, cudaStream_t stream);
__HEDDLE_API(cudaStreamSynchronize, cudaStream_t stream);
__HEDDLE_API(cudaStreamWaitEvent, cudaStream_t stream, cudaEvent_t event,
             unsigned flags __HEDDLE_OR(0));
__HEDDLE_API(cudaStreamAddCallback, cudaStream_t stream, cudaStreamCallback_t callback, void *data,
             unsigned flags);
__HEDDLE_API(cudaLaunchHostFunc, cudaStream_t stream, cudaHostFn_t function, void *data);
__HEDDLE_API(cudaEventCreate, cudaEvent_t *event);
__HEDDLE_API(cudaEventCreateWithFlags, cudaEvent_t *event, unsigned flags);
__HEDDLE_API(cudaEventDestroy, cudaEvent_t event);
__HEDDLE_API(cudaEventRecord, cudaEvent_t event, cudaStream_t stream __HEDDLE_OR(0));
__HEDDLE_API(cudaEventRecordWithFlags, cudaEvent_t event, cudaStream_t stream __HEDDLE_OR(0),
             unsigned flags __HEDDLE_OR(0));
__HEDDLE_API(cudaEventQuery, cudaEvent_t event);
__HEDDLE_API(cudaEventSynchronize, cudaEvent_t event);
__HEDDLE_API(cudaEventElapsedTime, float *milliseconds, cudaEvent_t start, cudaEvent_t end);

/* ---- Kernels ---- */

__HEDDLE_API(cudaLaunchKernel, const void *kernel, dim3 grid, dim3 block, void **arguments,
             size_t shared_size, cudaStream_t stream);
__HEDDLE_API(cudaLaunchCooperativeKernel, const void *kernel, dim3 grid, dim3 block,
             void **arguments, size_t shared_size, cudaStream_t stream);
__HEDDLE_API(cudaFuncGetAttributes, struct cudaFuncAttributes *attributes, const void *kernel);
__HEDDLE_API(cudaFuncSetAttribute, const void *kernel, enum cudaFuncAttribute attribute, int value);
__HEDDLE_API(cudaFuncSetCacheConfig, const void *kernel, enum cudaFuncCache preference);
__HEDDLE_API(cudaOccupancyMaxActiveBlocksPerMultiprocessor, int *blocks, const void *kernel,
             int threads, size_t shared_size);
__HEDDLE_API(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int *blocks,
             const void *kernel, int threads, size_t shared_size, unsigned flags);
__HEDDLE_API(cudaOccupancyAvailableDynamicSMemPerBlock, size_t *shared_size, const void *kernel,
             int blocks, int threads);

/* For cudaOccupancyMaxPotentialBlockSize and its variants. */
cudaError_t __heddle_cuda_choose_block(int *grid, int *threads, const void *stub,
                                       size_t (*shared_size)(void *context, int threads),
                                       void *context, int most_threads);

#ifdef __cplusplus
}
#endif

#endif
