/* What the files of the stand-in for NVRTC share. */
#pragma once

#include "api/nvrtc/nvrtc.h"
#include "compile/cuda_source.h"

/* One call of nvrtcCompileProgram: what its options ask for, and what came of it. */
typedef struct {
    HdArena arena;
    HdDiags diags;
    HdCompiler compiler;
    HdCudaText text;
    const HdPtxTarget *target;
    bool wants_cubin; /* the architecture is a real one, such as sm_90 */
    VEC(const char *) ptxas_options;
    const char *time_file;
    HdBytes ptx, cubin; /* the second is made when it is first asked for */
} HdRtcBuild;

struct HdRtcProgram {
    HdArena arena;   /* holds what the client has given */
    HdCudaText text; /* the source, its headers and the name expressions */
    int (*cancels)(void *payload, void *unused);
    void *payload;
    HdRtcBuild build;
};

/* These return false after saying why in the log. */
bool rtc_read_options(HdRtcBuild *build, int count, const char *const *words);
bool rtc_assemble(HdRtcBuild *build);
