/* The OpenMP flags of other compilers, as the words of gcc's and heddle's that come nearest.
 *
 * A program runs on whichever device it finds, so most flags that choose one are dropped. */
#include "tools/heddle/command.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    HdCommand *command;
    HdArena *arena;
    HdDiags *diags;
    HdWords out;
} HdVendors;

typedef struct HdVendorFlag HdVendorFlag;
/* `value` is the next word, or else what the pattern's `*` stood for. */
typedef void HdVendorAction(HdVendors *v, const HdVendorFlag *flag, const char *word,
                            const char *value);

struct HdVendorFlag {
    const char *patterns; /* with spaces between them */
    bool takes_next;
    HdVendorAction *action; /* NULL if it changes nothing that a correct program can tell */
    const char *text;       /* for the action */
};

static void add(HdVendors *v, const char *word)
{
    VEC_PUSH(v->arena, &v->out, word);
}

/* ---- Actions ---- */

static void become(HdVendors *v, const HdVendorFlag *flag, const char *word, const char *value)
{
    (void)word, (void)value;
    add(v, flag->text);
}

static void keep(HdVendors *v, const HdVendorFlag *flag, const char *word, const char *value)
{
    add(v, flag->takes_next ? value : word);
}

static void prefix_value(HdVendors *v, const HdVendorFlag *flag, const char *word,
                         const char *value)
{
    (void)word;
    add(v, arena_printf(v->arena, "%s%s", flag->text, value));
}

static void warn(HdVendors *v, const HdVendorFlag *flag, const char *word, const char *value)
{
    (void)value;
    diag_warning(v->diags, (HdLoc){0}, "'%s' %s", word, flag->text);
}

static void warn_and_keep(HdVendors *v, const HdVendorFlag *flag, const char *word,
                          const char *value)
{
    warn(v, flag, word, value);
    add(v, word);
}

/* Each number after the flag's text, as in `-march=sm_80`. GPUs that heddle has no code for, such
 * as gcc's default sm_30, are passed over like those of other makers. */
static void name_gpus(HdVendors *v, const HdVendorFlag *flag, const char *word, const char *value)
{
    (void)word;
    for (const char *at = value; (at = strstr(at, flag->text));) {
        at += strlen(flag->text);
        int length = 0;
        while (isalnum((unsigned char)at[length]))
            length++;
        const char *name = arena_printf(v->arena, "sm_%.*s", length, at);
        if (ptx_target_named(name))
            add(v, arena_printf(v->arena, "--offload-arch=%s", name));
    }
}

static void choose_version(HdVendors *v, const HdVendorFlag *flag, const char *word,
                           const char *value)
{
    (void)flag;
    static const char *const dates[][2] = {{"31", "201107"}, {"40", "201307"}, {"45", "201511"},
                                           {"50", "201811"}, {"51", "202011"}, {"52", "202111"},
                                           {"60", "202411"}};
    for (size_t i = 0; i < COUNT_OF(dates); i++) {
        if (!strcmp(value, dates[i][0])) {
            v->command->openmp_date = dates[i][1];
            return;
        }
    }
    diag_error(v->diags, (HdLoc){0}, "'%s' names no version of OpenMP", word);
}

static void read_gpu_options(HdVendors *v, const HdVendorFlag *flag, const char *word,
                             const char *value);

/* ---- The flags. The first row that matches counts. ---- */

#define NO_OPENACC "is ignored: there is no OpenACC, so code under its directives runs in serial"
#define STILL_OFFLOADS "is ignored; OMP_TARGET_OFFLOAD=disabled keeps a program on the host"

/* clang-format off */
static const HdVendorFlag flags[] = {
    /* gcc */
    {"-foffload=disable", false, warn, STILL_OFFLOADS},
    {"-foffload*", false, name_gpus, "sm_"},
    {"-fopenacc", false, warn_and_keep, "offloads nothing: OpenACC regions run on the host"},

    /* clang, and the compilers of AMD, Cray and Intel that are built on it */
    {"-fopenmp=*", false, become, "-fopenmp"},
    {"-fopenmp-version=*", false, choose_version, NULL},
    {"-fopenmp-targets=* --cuda-gpu-arch=*", false, name_gpus, "sm_"},
    {"-Xopenmp-target* -Xarch_device", true, name_gpus, "sm_"},
    {"-Xarch_host", true, keep, NULL},
    {"-Xoffload-linker* -Xoffload-compiler* -Xcuda-ptxas -Xcuda-fatbinary", true, NULL, NULL},
    {"-fopenmp-cuda-* -fno-openmp-cuda-* -fopenmp-assume-* -fno-openmp-assume-*", false, NULL, NULL},
    {"-fopenmp-target-* -fno-openmp-target-* -fopenmp-offload-mandatory -fopenmp-extensions", false, NULL, NULL},
    {"-fopenmp-new-driver -fno-openmp-new-driver -fopenmp-implicit-rpath -fno-openmp-implicit-rpath", false, NULL, NULL},
    {"-fno-offload-lto -fgpu-rdc -fno-gpu-rdc -munsafe-fp-atomics -mcode-object-version=*", false, NULL, NULL},
    {"--offload-new-driver --no-offload-new-driver --offload-compress --no-offload-arch=* --offload-link", false, NULL, NULL},
    {"--cuda-path* --ptxas-path=* --no-cuda-version-check --cuda-noopt-device-debug --rocm-* --libomptarget-*", false, NULL, NULL},
    {"-nogpulib -nogpuinc -nocudalib -nocudainc -lomptarget* -static-openmp", false, NULL, NULL},
    {"-Wopenmp-target -Wopenmp-mapping -Wunknown-cuda-version", false, NULL, NULL},
    {"-Rpass=openmp* -Rpass-missed=openmp* -Rpass-analysis=*", false, NULL, NULL},
    {"-Rpass=loop-vectorize", false, become, "-Rpass=vectorize"},
    {"-Rpass-missed=loop-vectorize", false, become, "-Rpass-missed=vectorize"},

    /* NVIDIA's nvc */
    {"-mp -mp=*", false, become, "-fopenmp"},
    {"-nomp", false, become, "-fno-openmp"},
    {"-gpu=*", false, read_gpu_options, NULL},
    {"-acc -acc=* -ta=*", false, warn, NO_OPENACC},
    {"-stdpar -stdpar=*", false, warn, "is ignored: only target constructs are offloaded"},
    {"-cudalib* -Mcudalib*", false, warn, "is ignored: name the libraries with -L and -l"},
    {"-fast -fastsse", false, become, "-O3"},
    {"-gopt", false, become, "-g"},
    {"-tp=native -tp=host", false, become, "-march=native"},
    {"-tp --diag_suppress", true, NULL, NULL},
    {"-tp=* -target=gpu -target=multicore -noacc -Kieee -Knoieee -traceback -noswitcherror", false, NULL, NULL},
    {"--diag_suppress=* --display_error_number", false, NULL, NULL},
    {"-c89", false, become, "-std=gnu89"},
    {"-c99", false, become, "-std=gnu99"},
    {"-c11", false, become, "-std=gnu11"},
    {"-Minfo -Minfo=*", false, become, "-Rpass=vectorize"},
    {"-Mneginfo*", false, become, "-Rpass-missed=vectorize"},
    {"-Mnofma", false, become, "-ffp-contract=off"},
    {"-Muchar", false, become, "-funsigned-char"},
    {"-Mschar", false, become, "-fsigned-char"},
    {"-Mfcon", false, become, "-fsingle-precision-constant"},
    {"-Mframe", false, become, "-fno-omit-frame-pointer"},
    {"-Mnobuiltin", false, become, "-fno-builtin"},
    {"-Mnostdinc", false, become, "-nostdinc"},
    {"-Mnostdlib", false, become, "-nostdlib"},
    {"-Mnoopenmp", false, become, "-fno-openmp"},
    {"-Mvect* -Munroll* -Minline* -Mautoinline* -Mipa* -Msafeptr* -Mprefetch* -Mlre* -Mpre -Mconcur*", false, NULL, NULL},
    {"-Mnovect -Mnounroll -Mnoinline -Mnoautoinline -Mnoipa -Mnoprefetch -Mnolre -Mnopre -Mnoframe", false, NULL, NULL},
    {"-Mfma -Mfprelaxed* -Mfpapprox* -Mnofprelaxed -Mnofpapprox -Mnoflushz -Mnodaz -Mbuiltin", false, NULL, NULL},
    {"-Mcache_align -Mlarge_arrays -Minform=* -Mm128 -Mdwarf* -Mpreprocess -Mcuda*", false, NULL, NULL},
    {"-Mflushz -Mdaz", false, warn, "is ignored: subnormal numbers are kept"},
    {"-M -MM -MD -MMD -MP -MG -MV -MF* -MT* -MQ* -MJ* -Mmodules -Mno-modules", false, keep, NULL},
    {"-M*", false, warn, "is not known, and is ignored"},

    /* Intel */
    {"-qopenmp -qopenmp=parallel -fiopenmp -openmp", false, become, "-fopenmp"},
    {"-qno-openmp -fno-iopenmp", false, become, "-fno-openmp"},
    {"-qopenmp-simd -fiopenmp-simd", false, become, "-fopenmp-simd"},
    {"-qno-openmp-offload", false, warn, STILL_OFFLOADS},
    {"-qopenmp-offload* -qopenmp-link* -qnextgen -qopt-* -ipo -ip -ax* -diag-disable=*", false, NULL, NULL},
    {"-no-prec-div -no-prec-sqrt -ansi-alias -fno-alias -fimf-* -fp-model=*", false, NULL, NULL},
    {"-fp-model -diag-disable -Xs", true, NULL, NULL},
    {"-xHost -xHOST -xhost", false, become, "-march=native"},
    {"-xAVX", false, become, "-mavx"},
    {"-xCORE-AVX2", false, become, "-march=x86-64-v3"},
    {"-xCORE-AVX512 -xCOMMON-AVX512", false, become, "-march=x86-64-v4"},

    /* IBM's xlc */
    {"-qsmp -qsmp=*", false, become, "-fopenmp"},
    {"-qnosmp", false, become, "-fno-openmp"},
    {"-qnooffload", false, warn, STILL_OFFLOADS},
    {"-qtgtarch=*", false, name_gpus, "sm_"},
    {"-qchars=unsigned", false, become, "-funsigned-char"},
    {"-qchars=signed", false, become, "-fsigned-char"},
    {"-qpic*", false, become, "-fPIC"},
    {"-qoffload -qarch=* -qtune=* -qhot* -qstrict* -qnostrict -qipa* -qsimd* -qmaxmem=* -qthreaded -q64", false, NULL, NULL},

    /* Cray's own */
    {"-homp", false, become, "-fopenmp"},
    {"-hnoomp", false, become, "-fno-openmp"},
    {"-hacc", false, warn, NO_OPENACC},
    {"-hnoacc", false, NULL, NULL},
    {0},
};

/* The items of nvc's -gpu=. */
static const HdVendorFlag gpu_options[] = {
    {"cc*", false, name_gpus, "cc"},
    {"sm_*", false, name_gpus, "sm_"},
    {"managed unified mem:managed* mem:unified*", false, become, "-fopenmp-force-usm"},
    {"lineinfo debug", false, become, "-lineinfo"},
    {"maxregcount:*", false, prefix_value, "-maxrregcount="},
    {"nofma", false, become, "-fmad=false"},
    {"cuda* fma fastmath rdc nordc pinned mem:separate* nomanaged nounified nodebug nolineinfo", false, NULL, NULL},
    {"ptxinfo keep* lto nolto unroll nounroll loadcache:* autocollapse noautocollapse noflushz", false, NULL, NULL},
    {"*", false, warn, "in '-gpu=' is ignored"},
    {0},
};
/* clang-format on */

/* ---- Words ---- */

/* Sets `rest` to what a final `*` stood for. */
static const HdVendorFlag *find_row(const HdVendorFlag *rows, const char *word, const char **rest)
{
    for (; rows->patterns; rows++) {
        for (const char *pattern = rows->patterns; *pattern;) {
            size_t length = strcspn(pattern, "* ");
            if (!strncmp(word, pattern, length) && (pattern[length] == '*' || !word[length])) {
                *rest = word + length;
                return rows;
            }
            pattern += length + strspn(pattern + length, "* ");
        }
    }
    return NULL;
}

static void read_gpu_options(HdVendors *v, const HdVendorFlag *flag, const char *word,
                             const char *value)
{
    (void)flag, (void)word;
    char *list = arena_strdup(v->arena, value);
    for (const char *item, *rest = NULL; (item = strtok_r(list, ",", &list));) {
        const HdVendorFlag *option = find_row(gpu_options, item, &rest);
        if (option && option->action)
            option->action(v, option, item, option->action == name_gpus ? item : rest);
    }
}

/* nvc's -cuda links CUDA's runtime, which heddle always does. nvcc's is another flag. */
static bool is_for_nvc(HdWords words)
{
    VEC_FOR_EACH(word, &words)
        if (flag_matches_any(*word, (const char *const[]){"-mp", "-mp=*", "-gpu=*", NULL}))
            return true;
    return false;
}

HdWords vendors_translate(HdCommand *command, HdArena *arena, HdDiags *diags, HdWords words)
{
    HdVendors v = {.command = command, .arena = arena, .diags = diags};
    for (uint32_t i = 0; i < words.count; i++) {
        const char *word = words.items[i], *value = NULL;
        bool has_next = i + 1 < words.count;
        if (flag_takes_value(word) || nvcc_takes_value(word)) {
            add(&v, word);
            if (has_next)
                add(&v, words.items[++i]);
            continue;
        }
        const HdVendorFlag *flag = word[0] == '-' ? find_row(flags, word, &value) : NULL;
        if (!flag) {
            if (strcmp(word, "-cuda") != 0 || !is_for_nvc(words))
                add(&v, word);
        } else if (flag->takes_next && !has_next) {
            diag_error(diags, (HdLoc){0}, "missing argument to '%s'", word);
        } else {
            value = flag->takes_next ? words.items[++i] : value;
            if (flag->action)
                flag->action(&v, flag, word, value);
        }
    }
    return v.out;
}
