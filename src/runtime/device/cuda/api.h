/* The part of NVIDIA's driver API that heddle uses, so that it builds without the CUDA toolkit.
 * tests/cuda/declarations.test holds it against <cuda.h>. */
#pragma once

#include <stddef.h>

#ifndef CUDA_VERSION
typedef unsigned CUresult, CUdevice_attribute, CUfunction_attribute, CUjit_option, CUlimit;
typedef unsigned CUpointer_attribute;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;
typedef struct CUmemPoolHandle_st *CUmemoryPool;
typedef struct CUuuid_st CUuuid;
typedef unsigned CUmemorytype, CUmem_advise, CUmemPool_attribute;
typedef void (*CUstreamCallback)(CUstream, CUresult, void *);

typedef struct {
    size_t srcXInBytes, srcY, srcZ, srcLOD;
    CUmemorytype srcMemoryType;
    const void *srcHost;
    CUdeviceptr srcDevice;
    void *srcArray, *reserved0;
    size_t srcPitch, srcHeight;
    size_t dstXInBytes, dstY, dstZ, dstLOD;
    CUmemorytype dstMemoryType;
    void *dstHost;
    CUdeviceptr dstDevice;
    void *dstArray, *reserved1;
    size_t dstPitch, dstHeight;
    size_t WidthInBytes, Height, Depth;
} CUDA_MEMCPY3D;
#endif

/* clang-format off */
#define CUDA_CONSTANTS(X) \
    X(CUDA_SUCCESS,                                 0) \
    X(CUDA_ERROR_INVALID_VALUE,                     1) \
    X(CUDA_ERROR_OUT_OF_MEMORY,                     2) \
    X(CUDA_ERROR_DEINITIALIZED,                     4) \
    X(CUDA_ERROR_NOT_FOUND,                         500) \
    X(CU_COMPUTEMODE_PROHIBITED,                    2) \
    X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,     16) \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE,             20) \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75) \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76) \
    X(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS,   88) \
    X(CU_DEVICE_CPU,                                -1) \
    X(CU_EVENT_DISABLE_TIMING,                      2) \
    X(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,      0) \
    X(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,          1) \
    X(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES,           3) \
    X(CU_FUNC_ATTRIBUTE_NUM_REGS,                   4) \
    X(CU_JIT_ERROR_LOG_BUFFER,                      5) \
    X(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,           6) \
    X(CU_JIT_GENERATE_LINE_INFO,                    13) \
    X(CU_LIMIT_STACK_SIZE,                          0) \
    X(CU_LIMIT_MALLOC_HEAP_SIZE,                    2) \
    X(CU_MEMHOSTALLOC_DEVICEMAP,                    2) \
    X(CU_MEMORYTYPE_HOST,                           1) \
    X(CU_MEMORYTYPE_DEVICE,                         2) \
    X(CU_MEMPOOL_ATTR_RELEASE_THRESHOLD,            4) \
    X(CU_POINTER_ATTRIBUTE_MEMORY_TYPE,             2) \
    X(CU_POINTER_ATTRIBUTE_IS_MANAGED,              8) \
    X(CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,          9) \
    X(CU_STREAM_DEFAULT,                            0)

/* Each returns a CUresult. Its symbol is its name between "cu" and its version. */
#define CUDA_FUNCTIONS(X) \
    X(DriverGetVersion,        , (int *)) \
    X(GetErrorName,            , (CUresult, const char **)) \
    X(GetErrorString,          , (CUresult, const char **)) \
    X(Init,                    , (unsigned)) \
    X(DeviceGetCount,          , (int *)) \
    X(DeviceGet,               , (CUdevice *, int)) \
    X(DeviceGetName,           , (char *, int, CUdevice)) \
    X(DeviceGetAttribute,      , (int *, CUdevice_attribute, CUdevice)) \
    X(DeviceTotalMem,          _v2, (size_t *, CUdevice)) \
    X(DevicePrimaryCtxRetain,  , (CUcontext *, CUdevice)) \
    X(CtxPushCurrent,          _v2, (CUcontext)) \
    X(CtxPopCurrent,           _v2, (CUcontext *)) \
    X(CtxGetLimit,             , (size_t *, CUlimit)) \
    X(CtxSetLimit,             , (CUlimit, size_t)) \
    X(StreamCreate,            , (CUstream *, unsigned)) \
    X(StreamSynchronize,       , (CUstream)) \
    X(StreamWaitEvent,         , (CUstream, CUevent, unsigned)) \
    X(EventCreate,             , (CUevent *, unsigned)) \
    X(EventRecord,             , (CUevent, CUstream)) \
    X(EventSynchronize,        , (CUevent)) \
    X(MemAlloc,                _v2, (CUdeviceptr *, size_t)) \
    X(MemFree,                 _v2, (CUdeviceptr)) \
    X(MemHostAlloc,            , (void **, size_t, unsigned)) \
    X(MemHostGetDevicePointer, _v2, (CUdeviceptr *, void *, unsigned)) \
    X(PointerGetAttribute,     , (void *, CUpointer_attribute, CUdeviceptr)) \
    X(MemcpyHtoDAsync,         _v2, (CUdeviceptr, const void *, size_t, CUstream)) \
    X(MemcpyDtoHAsync,         _v2, (void *, CUdeviceptr, size_t, CUstream)) \
    X(MemcpyDtoDAsync,         _v2, (CUdeviceptr, CUdeviceptr, size_t, CUstream)) \
    X(MemcpyPeerAsync,         , (CUdeviceptr, CUcontext, CUdeviceptr, CUcontext, size_t, \
                                  CUstream)) \
    X(ModuleLoadDataEx,        , (CUmodule *, const void *, unsigned, CUjit_option *, void **)) \
    X(ModuleGetFunction,       , (CUfunction *, CUmodule, const char *)) \
    X(ModuleGetGlobal,         _v2, (CUdeviceptr *, size_t *, CUmodule, const char *)) \
    X(FuncGetAttribute,        , (int *, CUfunction_attribute, CUfunction)) \
    X(OccupancyMaxActiveBlocksPerMultiprocessor, , (int *, CUfunction, int, size_t)) \
    X(LaunchKernel,            , (CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, \
                                  unsigned, unsigned, CUstream, void **, void **))

/* Only CUDA's runtime API and OpenCL need these, so an old driver may lack some. */
#define CUDA_OPTIONAL_FUNCTIONS(X) \
    X(DeviceCanAccessPeer,     , (int *, CUdevice, CUdevice)) \
    X(DeviceGetDefaultMemPool, , (CUmemoryPool *, CUdevice)) \
    X(DevicePrimaryCtxRelease, _v2, (CUdevice)) \
    X(DevicePrimaryCtxReset,   _v2, (CUdevice)) \
    X(DevicePrimaryCtxSetFlags, _v2, (CUdevice, unsigned)) \
    X(CtxGetCurrent,           , (CUcontext *)) \
    X(CtxSetCurrent,           , (CUcontext)) \
    X(CtxSynchronize,          , (void)) \
    X(CtxEnablePeerAccess,     , (CUcontext, unsigned)) \
    X(CtxDisablePeerAccess,    , (CUcontext)) \
    X(CtxGetStreamPriorityRange, , (int *, int *)) \
    X(StreamCreateWithPriority, , (CUstream *, unsigned, int)) \
    X(StreamDestroy,           _v2, (CUstream)) \
    X(StreamGetFlags,          , (CUstream, unsigned *)) \
    X(StreamGetPriority,       , (CUstream, int *)) \
    X(StreamQuery,             , (CUstream)) \
    X(StreamAddCallback,       , (CUstream, CUstreamCallback, void *, unsigned)) \
    X(StreamAttachMemAsync,    , (CUstream, CUdeviceptr, size_t, unsigned)) \
    X(EventDestroy,            _v2, (CUevent)) \
    X(EventQuery,              , (CUevent)) \
    X(MemGetInfo,              _v2, (size_t *, size_t *)) \
    X(MemAllocManaged,         , (CUdeviceptr *, size_t, unsigned)) \
    X(MemAllocAsync,           , (CUdeviceptr *, size_t, CUstream)) \
    X(MemFreeAsync,            , (CUdeviceptr, CUstream)) \
    X(MemFreeHost,             , (void *)) \
    X(MemHostRegister,         _v2, (void *, size_t, unsigned)) \
    X(MemHostUnregister,       , (void *)) \
    X(MemPoolSetAttribute,     , (CUmemoryPool, CUmemPool_attribute, void *)) \
    X(PointerGetAttributes,    , (unsigned, CUpointer_attribute *, void **, CUdeviceptr)) \
    X(Memcpy,                  , (CUdeviceptr, CUdeviceptr, size_t)) \
    X(MemcpyAsync,             , (CUdeviceptr, CUdeviceptr, size_t, CUstream)) \
    X(Memcpy3D,                _v2, (const CUDA_MEMCPY3D *)) \
    X(Memcpy3DAsync,           _v2, (const CUDA_MEMCPY3D *, CUstream)) \
    X(MemsetD8Async,           , (CUdeviceptr, unsigned char, size_t, CUstream)) \
    X(MemsetD2D8Async,         , (CUdeviceptr, size_t, unsigned char, size_t, size_t, CUstream)) \
    X(ModuleUnload,            , (CUmodule)) \
    X(FuncSetAttribute,        , (CUfunction, CUfunction_attribute, int)) \
    X(LaunchCooperativeKernel, , (CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, \
                                  unsigned, unsigned, CUstream, void **))

/* Likewise, but CUDA 13 has newer forms, which older drivers lack. */
#define CUDA_SUPERSEDED_FUNCTIONS(X) \
    X(DeviceGetUuid,           , (CUuuid *, CUdevice)) \
    X(EventElapsedTime,        , (float *, CUevent, CUevent)) \
    X(MemAdvise,               , (CUdeviceptr, size_t, CUmem_advise, CUdevice)) \
    X(MemPrefetchAsync,        , (CUdeviceptr, size_t, CUdevice, CUstream))

#define CUDA_ALL_FUNCTIONS(X) \
    CUDA_FUNCTIONS(X) CUDA_OPTIONAL_FUNCTIONS(X) CUDA_SUPERSEDED_FUNCTIONS(X)

#ifndef CUDA_VERSION
#define CUDA_CONSTANT(name, value) name = (value),
enum { CUDA_CONSTANTS(CUDA_CONSTANT) };
#endif

#define CUDA_FUNCTION_POINTER(name, version, parameters) CUresult(*name) parameters;
typedef struct { CUDA_ALL_FUNCTIONS(CUDA_FUNCTION_POINTER) } HdCudaApi;
/* clang-format on */
