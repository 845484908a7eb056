/* The interface of NVRTC 13. Clients compile against the toolkit's header. */
#pragma once

#include <stddef.h>

/* clang-format off */
#define NVRTC_RESULTS(X) \
    X(SUCCESS) X(ERROR_OUT_OF_MEMORY) X(ERROR_PROGRAM_CREATION_FAILURE) X(ERROR_INVALID_INPUT) \
    X(ERROR_INVALID_PROGRAM) X(ERROR_INVALID_OPTION) X(ERROR_COMPILATION) \
    X(ERROR_BUILTIN_OPERATION_FAILURE) X(ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION) \
    X(ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION) X(ERROR_NAME_EXPRESSION_NOT_VALID) \
    X(ERROR_INTERNAL_ERROR) X(ERROR_TIME_FILE_WRITE_FAILED) X(ERROR_NO_PCH_CREATE_ATTEMPTED) \
    X(ERROR_PCH_CREATE_HEAP_EXHAUSTED) X(ERROR_PCH_CREATE) X(ERROR_CANCELLED) \
    X(ERROR_TIME_TRACE_FILE_WRITE_FAILED)

#define NVRTC_RESULT_ENUM(id) NVRTC_##id,
typedef enum { NVRTC_RESULTS(NVRTC_RESULT_ENUM) } nvrtcResult;
/* clang-format on */

typedef struct HdRtcProgram *nvrtcProgram;

const char *nvrtcGetErrorString(nvrtcResult result);
nvrtcResult nvrtcVersion(int *major, int *minor);
nvrtcResult nvrtcGetNumSupportedArchs(int *count);
nvrtcResult nvrtcGetSupportedArchs(int *archs);

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int header_count, const char *const *headers,
                               const char *const *header_names);
nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program);
nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression);
nvrtcResult nvrtcSetFlowCallback(nvrtcProgram program, int (*cancels)(void *, void *),
                                 void *payload);
nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options);

/* The size of a text counts its NUL. */
nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log);
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *ptx);
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *cubin);
nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetLTOIR(nvrtcProgram program, char *ir);
nvrtcResult nvrtcGetOptiXIRSize(nvrtcProgram program, size_t *size);
nvrtcResult nvrtcGetOptiXIR(nvrtcProgram program, char *ir);
nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **name);

nvrtcResult nvrtcGetPCHHeapSize(size_t *size);
nvrtcResult nvrtcSetPCHHeapSize(size_t size);
nvrtcResult nvrtcGetPCHCreateStatus(nvrtcProgram program);
nvrtcResult nvrtcGetPCHHeapSizeRequired(nvrtcProgram program, size_t *size);
