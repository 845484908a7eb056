/* The calls that concern the library, and the outputs that heddle never makes. */
#include "api/nvrtc/program.h"

enum { MAJOR_VERSION = 13, MINOR_VERSION = 0 };

const char *nvrtcGetErrorString(nvrtcResult result)
{
#define RESULT_NAME(id) "NVRTC_" #id,
    static const char *const names[] = {NVRTC_RESULTS(RESULT_NAME)};
    return (size_t)result < COUNT_OF(names) ? names[result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int *major, int *minor)
{
    if (!major || !minor)
        return NVRTC_ERROR_INVALID_INPUT;
    *major = MAJOR_VERSION;
    *minor = MINOR_VERSION;
    return NVRTC_SUCCESS;
}

/* `archs` may be NULL. */
static int list_archs(int *archs)
{
    int count = 0;
    for (const HdPtxTarget *target = ptx_targets; target->name; target++) {
        if (archs && !target->suffix)
            archs[count] = (int)target->sm;
        count += !target->suffix;
    }
    return count;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count)
{
    if (!count)
        return NVRTC_ERROR_INVALID_INPUT;
    *count = list_archs(NULL);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *archs)
{
    if (!archs)
        return NVRTC_ERROR_INVALID_INPUT;
    list_archs(archs);
    return NVRTC_SUCCESS;
}

/* ---- LTO IR and OptiX IR are empty, since the options that ask for them are refused ---- */

static nvrtcResult get_nothing(nvrtcProgram program, const void *destination)
{
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    return destination ? NVRTC_SUCCESS : NVRTC_ERROR_INVALID_INPUT;
}

static nvrtcResult get_zero(nvrtcProgram program, size_t *size)
{
    if (program && size)
        *size = 0;
    return get_nothing(program, size);
}

nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram program, size_t *size)
{
    return get_zero(program, size);
}

nvrtcResult nvrtcGetLTOIR(nvrtcProgram program, char *ir)
{
    return get_nothing(program, ir);
}

nvrtcResult nvrtcGetOptiXIRSize(nvrtcProgram program, size_t *size)
{
    return get_zero(program, size);
}

nvrtcResult nvrtcGetOptiXIR(nvrtcProgram program, char *ir)
{
    return get_nothing(program, ir);
}

/* ---- No header is precompiled, so there is no heap for that ---- */

nvrtcResult nvrtcGetPCHHeapSize(size_t *size)
{
    if (!size)
        return NVRTC_ERROR_INVALID_INPUT;
    *size = 0;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcSetPCHHeapSize(size_t size)
{
    (void)size;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetPCHCreateStatus(nvrtcProgram program)
{
    return program ? NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED : NVRTC_ERROR_INVALID_PROGRAM;
}

nvrtcResult nvrtcGetPCHHeapSizeRequired(nvrtcProgram program, size_t *size)
{
    return get_zero(program, size);
}
