/* What a call does: the program's own functions, and those of the C and OpenMP libraries. */
#include "host/transfer/program.h"

#include "front/constant.h"
#include "heddle/abi.h"

#include <string.h>
#include <sys/mman.h>

/* A signature has a letter for the result and one for each parameter:
 *
 *   v  void           i  int-sized      l  long-sized       f  floating or complex
 *   p  a pointer that is not followed into the program's memory
 *   n  a long-sized count; their product is the number of bytes for the next three
 *   r  read           w  written        o  overwritten
 *   *  one object, written, or null     u  written, to an extent that is not known
 *   s  a string       x  freed          X  reallocated
 *   F  printf's format, and what follows it        S  scanf's
 */
typedef struct {
    const char *signature, *names;
    HdCallKind kind;
    unsigned flags;
} HdLibraryRow;

enum {
    FAMILY = 1,   /* also with the suffixes f and l */
    STREAM = 2,   /* it uses a FILE */
    RESERVED = 4, /* by ISO C, OpenMP or MPI; others are only trusted in a system header */
    VARARGS = 8,  /* it follows the pointers in a va_list */
    MATH = FAMILY | RESERVED,
    STDIO = STREAM | RESERVED,
};

static const HdLibraryRow rows[] = {
    {"ff",
     "sqrt fabs exp log sin cos tan floor ceil round trunc acos acosh asin asinh atan atanh cbrt "
     "cosh erf erfc exp2 expm1 log10 log1p log2 logb nearbyint rint sinh tanh tgamma cabs carg "
     "cexp cimag clog conj creal csqrt",
     CALL_LIBRARY, MATH},
    {"fff", "pow fmax fmin atan2 copysign fdim fmod hypot nextafter remainder cpow", CALL_LIBRARY,
     MATH},
    {"ffff", "fma", CALL_LIBRARY, MATH},
    {"ffi", "ldexp scalbn", CALL_LIBRARY, MATH},
    {"ff*", "frexp modf", CALL_LIBRARY, MATH},
    {"lf", "lrint lround llrint llround", CALL_LIBRARY, MATH},
    {"ii",
     "abs isalnum isalpha isdigit islower isprint ispunct isspace isupper isxdigit tolower toupper",
     CALL_LIBRARY, RESERVED},
    {"ll", "labs llabs", CALL_LIBRARY, RESERVED},
    {"i", "rand", CALL_LIBRARY, RESERVED},
    {"vi", "srand", CALL_LIBRARY, RESERVED},
    {"l", "random lrand48", CALL_LIBRARY, 0},
    {"f", "drand48", CALL_LIBRARY, 0},
    {"vi", "srandom", CALL_LIBRARY, 0},
    {"vl", "srand48", CALL_LIBRARY, 0},
    {"i*", "rand_r", CALL_LIBRARY, 0},
    {"p", "__errno_location __ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc", CALL_LIBRARY,
     0},

    {"pl", "malloc", CALL_LIBRARY, RESERVED},
    {"pll", "calloc aligned_alloc", CALL_LIBRARY, RESERVED},
    {"i*ll", "posix_memalign", CALL_LIBRARY, 0},
    {"pXl", "realloc", CALL_LIBRARY, RESERVED},
    {"vx", "free", CALL_LIBRARY, RESERVED},

    {"porn", "memcpy memmove", CALL_LIBRARY, RESERVED},
    {"poin", "memset", CALL_LIBRARY, RESERVED},
    {"irrn", "memcmp", CALL_LIBRARY, RESERVED},
    {"ls", "strlen atol atoll", CALL_LIBRARY, RESERVED},
    {"is", "atoi", CALL_LIBRARY, RESERVED},
    {"fs", "atof", CALL_LIBRARY, RESERVED},
    {"ls*i", "strtol strtoll strtoul strtoull", CALL_LIBRARY, RESERVED},
    {"fs*", "strtod strtof", CALL_LIBRARY, RESERVED},
    {"iss", "strcmp", CALL_LIBRARY, RESERVED},
    {"irrn", "strncmp", CALL_LIBRARY, RESERVED},
    {"pus", "strcpy strcat", CALL_LIBRARY, RESERVED},
    {"psi", "strchr strrchr", CALL_LIBRARY, RESERVED},
    {"pss", "strstr", CALL_LIBRARY, RESERVED},
    {"ps", "getenv", CALL_LIBRARY, RESERVED},
    {"iuF", "sprintf", CALL_LIBRARY, RESERVED},
    {"iwnF", "snprintf", CALL_LIBRARY, RESERVED},
    {"isS", "sscanf", CALL_LIBRARY, RESERVED},

    {"iF", "printf", CALL_LIBRARY, STDIO},
    {"ipF", "fprintf", CALL_LIBRARY, STDIO},
    {"isp", "vprintf", CALL_LIBRARY, STDIO | VARARGS},
    {"ipsp", "vfprintf", CALL_LIBRARY, STDIO | VARARGS},
    {"iwnsp", "vsnprintf", CALL_LIBRARY, RESERVED | VARARGS},
    {"i", "getchar", CALL_LIBRARY, STDIO},
    {"is", "puts", CALL_LIBRARY, STDIO},
    {"vs", "perror", CALL_LIBRARY, STDIO},
    {"isp", "fputs", CALL_LIBRARY, STDIO},
    {"ii", "putchar", CALL_LIBRARY, STDIO},
    {"iip", "fputc putc", CALL_LIBRARY, STDIO},
    {"ip", "fflush fclose feof ferror fgetc getc", CALL_LIBRARY, STDIO},
    {"ipS", "fscanf", CALL_LIBRARY, STDIO},
    {"iS", "scanf", CALL_LIBRARY, STDIO},
    {"puip", "fgets", CALL_LIBRARY, STDIO},
    {"pss", "fopen", CALL_LIBRARY, STDIO},
    {"p", "tmpfile", CALL_LIBRARY, STDIO},
    {"vp", "rewind", CALL_LIBRARY, STDIO},
    {"lp", "ftell", CALL_LIBRARY, STDIO},
    {"ipli", "fseek", CALL_LIBRARY, STDIO},
    {"lrnnp", "fwrite", CALL_SLOW, STDIO},
    {"lwnnp", "fread", CALL_SLOW, STDIO},
    {"ii", "sleep usleep", CALL_SLOW, 0},
    {"i**", "nanosleep", CALL_SLOW, 0},

    {"f", "omp_get_wtime MPI_Wtime", CALL_TIMER, RESERVED},
    {"l", "clock", CALL_TIMER, RESERVED},
    {"l*", "time", CALL_TIMER, RESERVED},
    {"ii*", "clock_gettime", CALL_TIMER, 0},
    {"i*u", "gettimeofday", CALL_TIMER, 0},
    {"vi", "exit", CALL_EXIT, RESERVED},
    {"v", "abort", CALL_ABORT, RESERVED},
    {"vssis", "__assert_fail", CALL_ABORT, 0},

    {"i",
     "omp_get_default_device omp_get_initial_device omp_get_num_devices omp_get_device_num "
     "omp_is_initial_device omp_get_thread_num omp_get_num_threads omp_get_max_threads "
     "omp_get_num_procs omp_in_parallel",
     CALL_LIBRARY, RESERVED},
    {"vi", "omp_set_num_threads", CALL_LIBRARY, RESERVED},
    {"f", "omp_get_wtick", CALL_LIBRARY, RESERVED},
    {"pli", "omp_target_alloc", CALL_LIBRARY, RESERVED},
    {"vpi", "omp_target_free", CALL_LIBRARY, RESERVED},
    {"ipi", "omp_target_is_present", CALL_LIBRARY, RESERVED},
    {"ipplllii", "omp_target_memcpy", CALL_TARGET_MEMCPY, RESERVED},
};

/* These exist only as built-ins, and touch no memory. */
static const char pure_builtins[] =
    "expect expect_with_probability clz clzl clzll ctz ctzl ctzll popcount popcountl popcountll "
    "parity parityl parityll ffs ffsl ffsll bswap16 bswap32 bswap64 prefetch assume_aligned "
    "object_size powi powif inf inff infl huge_val huge_valf huge_vall nan nanf nanl unreachable";

/* `names` has spaces between them. */
static bool is_listed(const char *names, const char *name, bool has_family)
{
    for (const char *at = names; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        const char *suffix = strncmp(name, at, length) == 0 ? name + length : NULL;
        if (suffix && (!*suffix || (has_family && strchr("fl", *suffix) && !suffix[1])))
            return true;
        at += length;
    }
    return false;
}

/* ---- Declarations ---- */

static bool suits_letter(const HdType *type, char letter)
{
    switch (letter) {
    case 'v': return type->kind == TYPE_VOID;
    case 'i': return type_is_integer(type) && type_size(type) == sizeof(int);
    case 'l':
    case 'n': return type_is_integer(type) && type_size(type) == sizeof(long);
    case 'f': return type_is_floating(type) || type->kind == TYPE_COMPLEX;
    default: return type->kind == TYPE_POINTER;
    }
}

static bool has_signature(const HdType *type, const char *signature)
{
    if (!type->has_prototype || type->params.count != strlen(signature) - 1 ||
        type->is_variadic != (strpbrk(signature, "FS") != NULL))
        return false;
    for (uint32_t i = 0; i < type->params.count; i++)
        if (!suits_letter(type->params.items[i], signature[i + 1]))
            return false;
    return suits_letter(type->base, signature[0]);
}

static const HdLibraryRow *find_row(const HdDecl *function)
{
    static const HdLibraryRow pure = {"", NULL, CALL_LIBRARY, 0};
    static const char prefix[] = "__builtin_";
    bool is_builtin = text_starts_with(function->name, prefix);
    const char *name = function->name + (is_builtin ? strlen(prefix) : 0);
    if (is_builtin && is_listed(pure_builtins, name, false))
        return &pure;
    if (function->linkage != LINKAGE_EXTERNAL ||
        (!function->in_system_header && function->symbol != function->name))
        return NULL;
    for (const HdLibraryRow *row = rows; row < rows + COUNT_OF(rows); row++)
        if (is_listed(row->names, name, row->flags & FAMILY))
            return (row->flags & RESERVED || function->in_system_header) &&
                           has_signature(function->type, row->signature)
                       ? row
                       : NULL;
    return NULL;
}

HdDecl *library_named_callee(const HdExpr *call)
{
    const HdExpr *target = call->left;
    if (target->kind == EXPR_CAST && target->cast == CAST_DECAY)
        target = target->left;
    return target->kind == EXPR_DECL && target->decl->kind == DECL_FUNCTION ? target->decl : NULL;
}

bool library_has_inline(const HdDecl *function)
{
    return function->is_inline_only && function->in_system_header && find_row(function);
}

HdCallee library_resolve(const HdHostProgram *program, HdDecl *function)
{
    HdCallee callee = {.kind = CALL_UNSEEN, .decl = function};
    if (!function && program->any_pointer && !program->any_pointer->obstacle)
        return (HdCallee){.kind = CALL_SEEN, .function = program->any_pointer};
    if (!function)
        return callee;
    callee.function = map_get_pointer(&program->by_decl, function);
    if (!callee.function && function->linkage == LINKAGE_EXTERNAL)
        callee.function = map_get_string(&program->by_symbol, function->symbol);
    if (callee.function) {
        callee.kind = callee.function->obstacle ? CALL_UNSEEN : CALL_SEEN;
        return callee;
    }
    const HdLibraryRow *row = find_row(function);
    if (row && !(row->flags & STREAM && program->has_odd_streams) &&
        !(row->flags & VARARGS && program->has_held_varargs)) {
        callee.kind = row->kind;
        callee.signature = row->signature;
        callee.follows_varargs = row->flags & VARARGS;
    }
    return callee;
}

HdCallee library_callee(const HdHostProgram *program, const HdExpr *call)
{
    return library_resolve(program, library_named_callee(call));
}

bool library_makes_odd_streams(const char *name)
{
    return is_listed("fmemopen open_memstream fopencookie fdopen popen dup2 mkfifo mmap "
                     "register_printf_specifier register_printf_function",
                     name, false);
}

bool library_shares_memory(const HdDecl *function, const HdExpr *call)
{
    enum { MMAP_FLAGS = 3 };
    int64_t flags;
    if (!is_listed("mmap mmap64", function->name, false))
        return is_listed("shmat remap_file_pages", function->name, false);
    return !call || call->args.count <= MMAP_FLAGS ||
           !constant_integer(call->args.items[MMAP_FLAGS], &flags) || flags & MAP_SHARED;
}

bool library_is_silent_at_exit(const HdHostProgram *program, HdDecl *function)
{
    return library_resolve(program, function).signature ||
           (function->in_system_header &&
            is_listed(
                "vprintf vfprintf vsnprintf qsort bsearch strdup strerror strncpy strtok memchr "
                "getopt getopt_long setbuf setvbuf _exit omp_set_default_device "
                "omp_target_memcpy_rect",
                function->name, false));
}

/* ---- Arguments ---- */

static const HdExpr *string_literal(const HdExpr *expr)
{
    while (expr->kind == EXPR_CAST && expr->cast != CAST_LOAD)
        expr = expr->left;
    return expr->kind == EXPR_STRING ? expr : NULL;
}

/* What printf does with every pointer among its arguments. */
static HdUseKind printed_pointers(const HdExpr *format)
{
    const HdExpr *literal = string_literal(format);
    if (!literal)
        return USE_UNKNOWN;
    bool has_strings = false, has_addresses = false;
    for (const char *at = literal->string.data; (at = strchr(at, '%'));) {
        size_t length = strspn(++at, "0123456789$#-+ '.*hlLqjzt");
        bool is_plain = !memchr(at, '.', length) && !memchr(at, 'l', length);
        at += length;
        if (*at == 'n' || *at == 'S' || (*at == 's' && !is_plain))
            return USE_UNKNOWN;
        has_strings |= *at == 's';
        has_addresses |= *at == 'p';
        at += *at != '\0';
    }
    return !has_strings ? USE_NOTHING : has_addresses ? USE_UNKNOWN : USE_STRING;
}

static bool may_scan_wide_text(const HdExpr *format)
{
    const HdExpr *literal = string_literal(format);
    const char *text = literal ? literal->string.data : NULL;
    return !text || strstr(text, "ls") || strstr(text, "lc") || strstr(text, "l[");
}

static HdArgumentUse counted_use(const char *letters, const HdExpr *call, int access)
{
    HdArgumentUse use = {USE_BYTES, access, {0}};
    for (const char *count = letters; (count = strchr(count, 'n')); count++)
        use.factors[use.factors[0] != NULL] = call->args.items[count - letters];
    return use;
}

static HdArgumentUse one_object(const HdExpr *pointer)
{
    const HdType *type = pointer->type->base;
    bool is_sized = type_is_complete(type) && !type_is_variably_sized(type) && type_size(type) > 1;
    return (HdArgumentUse){is_sized ? USE_BYTES : USE_UNKNOWN, __HEDDLE_WRITE, {0}};
}

HdArgumentUse library_use(HdCallee callee, const HdExpr *call, uint32_t index)
{
    const HdExpr *argument = call->args.items[index];
    if (!callee.signature || !*callee.signature || argument->type->kind != TYPE_POINTER)
        return (HdArgumentUse){.kind = USE_NOTHING};
    const char *letters = callee.signature + 1;
    uint32_t last = (uint32_t)strlen(letters) - 1;
    if (index > last && letters[last] == 'S')
        return may_scan_wide_text(call->args.items[last])
                   ? (HdArgumentUse){USE_UNKNOWN, __HEDDLE_WRITE, {0}}
                   : one_object(argument);
    if (index > last) {
        HdUseKind kind = printed_pointers(call->args.items[last]);
        return (HdArgumentUse){kind, kind == USE_STRING ? __HEDDLE_READ : __HEDDLE_WRITE, {0}};
    }
    switch (letters[index]) {
    case 'r': return counted_use(letters, call, __HEDDLE_READ);
    case 'w': return counted_use(letters, call, __HEDDLE_WRITE);
    case 'o': return counted_use(letters, call, __HEDDLE_OVERWRITE);
    case '*': return one_object(argument);
    case 'u': return (HdArgumentUse){USE_UNKNOWN, __HEDDLE_WRITE, {0}};
    case 'x': return (HdArgumentUse){USE_BLOCK, __HEDDLE_OVERWRITE, {0}};
    case 'X': return (HdArgumentUse){USE_BLOCK, __HEDDLE_WRITE, {0}};
    case 'p': return (HdArgumentUse){.kind = USE_NOTHING};
    default: return (HdArgumentUse){USE_STRING, __HEDDLE_READ, {0}};
    }
}
