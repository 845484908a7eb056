/* The C++ forms of CUDA's runtime API: typed pointers, and variables and kernels by name. */
#ifndef __HEDDLE_CUDA_OVERLOADS_H
#define __HEDDLE_CUDA_OVERLOADS_H

#include "cuda_runtime_api.h"

/* A program may include the API within extern "C". */
extern "C++" {

/* ---- Memory and events ---- */

template <class T> cudaError_t cudaMalloc(T **pointer, size_t size)
{
    return cudaMalloc((void **)pointer, size);
}

template <class T>
cudaError_t cudaMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height)
{
    return cudaMallocPitch((void **)pointer, pitch, width, height);
}

template <class T>
cudaError_t cudaMallocManaged(T **pointer, size_t size, unsigned flags = cudaMemAttachGlobal)
{
    return cudaMallocManaged((void **)pointer, size, flags);
}

template <class T> cudaError_t cudaMallocAsync(T **pointer, size_t size, cudaStream_t stream)
{
    return cudaMallocAsync((void **)pointer, size, stream);
}

template <class T> cudaError_t cudaMallocHost(T **pointer, size_t size, unsigned flags = 0)
{
    return cudaHostAlloc((void **)pointer, size, flags);
}

template <class T> cudaError_t cudaHostAlloc(T **pointer, size_t size, unsigned flags)
{
    return cudaHostAlloc((void **)pointer, size, flags);
}

template <class T>
cudaError_t cudaHostGetDevicePointer(T **on_device, void *on_host, unsigned flags)
{
    return cudaHostGetDevicePointer((void **)on_device, on_host, flags);
}

static inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags)
{
    return cudaEventCreateWithFlags(event, flags);
}

/* Before CUDA 13, a location was a device's number or cudaCpuDeviceId. */
static inline cudaMemLocation __heddle_cuda_location(int device)
{
    cudaMemLocation location = {
        device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
    return location;
}

static inline cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, int device,
                                               cudaStream_t stream = 0)
{
    return cudaMemPrefetchAsync(pointer, size, __heddle_cuda_location(device), 0, stream);
}

static inline cudaError_t cudaMemAdvise(const void *pointer, size_t size, cudaMemoryAdvise advice,
                                        int device)
{
    return cudaMemAdvise(pointer, size, advice, __heddle_cuda_location(device));
}

/* ---- Variables ---- */

#define __HEDDLE_SHADOW(symbol) ((const void *)__builtin_addressof(symbol))

template <class T> cudaError_t cudaGetSymbolAddress(void **pointer, const T &symbol)
{
    return cudaGetSymbolAddress(pointer, __HEDDLE_SHADOW(symbol));
}

template <class T> cudaError_t cudaGetSymbolSize(size_t *size, const T &symbol)
{
    return cudaGetSymbolSize(size, __HEDDLE_SHADOW(symbol));
}

template <class T>
cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *from, size_t size, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice)
{
    return cudaMemcpyToSymbol(__HEDDLE_SHADOW(symbol), from, size, offset, kind);
}

template <class T>
cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t size,
                                    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                    cudaStream_t stream = 0)
{
    return cudaMemcpyToSymbolAsync(__HEDDLE_SHADOW(symbol), from, size, offset, kind, stream);
}

template <class T>
cudaError_t cudaMemcpyFromSymbol(void *to, const T &symbol, size_t size, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost)
{
    return cudaMemcpyFromSymbol(to, __HEDDLE_SHADOW(symbol), size, offset, kind);
}

template <class T>
cudaError_t cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t size, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                      cudaStream_t stream = 0)
{
    return cudaMemcpyFromSymbolAsync(to, __HEDDLE_SHADOW(symbol), size, offset, kind, stream);
}

/* ---- Kernels ---- */

template <class T>
cudaError_t cudaLaunchKernel(T *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_size = 0, cudaStream_t stream = 0)
{
    return cudaLaunchKernel((const void *)kernel, grid, block, arguments, shared_size, stream);
}

template <class T>
cudaError_t cudaLaunchCooperativeKernel(T *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_size = 0, cudaStream_t stream = 0)
{
    return cudaLaunchCooperativeKernel((const void *)kernel, grid, block, arguments, shared_size,
                                       stream);
}

template <class T> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel)
{
    return cudaFuncGetAttributes(attributes, (const void *)kernel);
}

template <class T>
cudaError_t cudaFuncSetAttribute(T *kernel, cudaFuncAttribute attribute, int value)
{
    return cudaFuncSetAttribute((const void *)kernel, attribute, value);
}

template <class T> cudaError_t cudaFuncSetSharedMemConfig(T *kernel, cudaSharedMemConfig)
{
    cudaFuncAttributes attributes; /* Banks have had one width since sm_50. */
    return cudaFuncGetAttributes(&attributes, kernel);
}

template <class T> cudaError_t cudaFuncSetCacheConfig(T *kernel, cudaFuncCache preference)
{
    return cudaFuncSetCacheConfig((const void *)kernel, preference);
}

template <class T>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T kernel, int threads,
                                                          size_t shared_size)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, threads,
                                                         shared_size);
}

template <class T>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, T kernel,
                                                                   int threads, size_t shared_size,
                                                                   unsigned flags)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel,
                                                                  threads, shared_size, flags);
}

template <class T>
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared_size, T kernel, int blocks,
                                                      int threads)
{
    return cudaOccupancyAvailableDynamicSMemPerBlock(shared_size, (const void *)kernel, blocks,
                                                     threads);
}

template <class F> size_t __heddle_cuda_call(void *function, int threads)
{
    return (*(F *)function)(threads);
}

static inline size_t __heddle_cuda_fixed_size(void *size, int)
{
    return *(size_t *)size;
}

template <class F, class T>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *grid, int *threads, T kernel,
                                                           F shared_size, int most_threads = 0)
{
    return __heddle_cuda_choose_block(grid, threads, (const void *)kernel, __heddle_cuda_call<F>,
                                      &shared_size, most_threads);
}

template <class F, class T>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int *grid, int *threads,
                                                                    T kernel, F shared_size,
                                                                    int most_threads = 0,
                                                                    unsigned = 0)
{
    return cudaOccupancyMaxPotentialBlockSizeVariableSMem(grid, threads, kernel, shared_size,
                                                          most_threads);
}

template <class T>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid, int *threads, T kernel,
                                               size_t shared_size = 0, int most_threads = 0)
{
    return __heddle_cuda_choose_block(grid, threads, (const void *)kernel, __heddle_cuda_fixed_size,
                                      &shared_size, most_threads);
}

template <class T>
cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int *grid, int *threads, T kernel,
                                                        size_t shared_size = 0,
                                                        int most_threads = 0, unsigned = 0)
{
    return cudaOccupancyMaxPotentialBlockSize(grid, threads, kernel, shared_size, most_threads);
}
}

#endif
