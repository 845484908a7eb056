/* What the host compiler knows without a header: some types, and the C library's prototypes. */
#include "front/grammar.h"

#include <string.h>
#include <strings.h>

/* ---- Types ---- */

typedef struct {
    const char *name, *suffix; /* either may be NULL */
    HdTypeKind kind;
    HdTypeVariant variant;
} HdKnownType;

static const HdKnownType known_types[] = {
    {NULL, "", TYPE_DOUBLE, VARIANT_NONE},
    {NULL, "f", TYPE_FLOAT, VARIANT_NONE},
    {NULL, "l", TYPE_LONG_DOUBLE, VARIANT_NONE},
    {NULL, "d", TYPE_DOUBLE, VARIANT_NONE},
    {"_Float16", "f16", TYPE_FLOAT16, VARIANT_NONE},
    {"__fp16", NULL, TYPE_FLOAT16, VARIANT_NONE},
    {"_Float32", "f32", TYPE_FLOAT, VARIANT_INTERCHANGE},
    {"_Float64", "f64", TYPE_DOUBLE, VARIANT_INTERCHANGE},
    {"_Float128", "f128", TYPE_FLOAT128, VARIANT_NONE},
    {"_Float32x", "f32x", TYPE_DOUBLE, VARIANT_EXTENDED},
    {"_Float64x", "f64x", TYPE_LONG_DOUBLE, VARIANT_EXTENDED},
    {"__float80", "w", TYPE_LONG_DOUBLE, VARIANT_NONE},
    {"__float128", "q", TYPE_FLOAT128, VARIANT_NONE},
    {"__bf16", "bf16", TYPE_FLOAT128, VARIANT_BFLOAT16},
    {"_Decimal32", "df", TYPE_FLOAT128, VARIANT_DECIMAL32},
    {"_Decimal64", "dd", TYPE_FLOAT128, VARIANT_DECIMAL64},
    {"_Decimal128", "dl", TYPE_FLOAT128, VARIANT_DECIMAL128},
    {"__int128_t", NULL, TYPE_INT128, VARIANT_NONE},
    {"__uint128_t", NULL, TYPE_UINT128, VARIANT_NONE},
};

static const HdType *with_variant(HdParser *p, HdTypeKind kind, HdTypeVariant variant)
{
    if (variant == VARIANT_NONE)
        return type_basic(kind);
    HdType *type = type_copy(p->arena, type_basic(kind));
    type->variant = variant;
    return type;
}

const HdType *library_suffix_type(HdParser *p, const char *suffix)
{
    for (size_t i = 0; i < COUNT_OF(known_types); i++)
        if (known_types[i].suffix && strcasecmp(known_types[i].suffix, suffix) == 0)
            return with_variant(p, known_types[i].kind, known_types[i].variant);
    return NULL;
}

static void declare_type(HdParser *p, const char *text, const HdType *type)
{
    HdName *name = names_intern(&p->names, text, strlen(text));
    scope_declare(p, name, scope_new_decl(p, DECL_TYPEDEF, name, type, (HdLoc){0}));
}

/* They are names that may be declared again, since gcc 12 lacks these keywords under -std=c2x. */
static void declare_truths(HdParser *p)
{
    static const char *const words[] = {"false", "true"};
    const HdType *type = type_basic(TYPE_BOOL);
    declare_type(p, "bool", type);
    for (int value = 0; value < 2; value++) {
        HdName *name = names_intern(&p->names, words[value], strlen(words[value]));
        HdDecl *decl = scope_new_decl(p, DECL_ENUMERATOR, name, type, (HdLoc){0});
        decl->value = value;
        scope_declare(p, name, decl);
    }
}

static const HdType *va_list_type(HdParser *p)
{
    static const char *const names[] = {"gp_offset", "fp_offset", "overflow_arg_area",
                                        "reg_save_area"};
    const HdType *pointer = type_pointer_to(p->arena, type_basic(TYPE_VOID));
    HdRecordPlan plan = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        HdField field = {.name = names_intern(&p->names, names[i], strlen(names[i]))->text,
                         .type = i < 2 ? type_basic(TYPE_UINT) : pointer};
        VEC_PUSH(p->arena, &plan.members, (HdMember){.field = field});
    }
    HdType *state = ARENA_NEW(p->arena, HdType);
    state->kind = TYPE_STRUCT;
    state->tag = ARENA_NEW(p->arena, HdTag);
    state->tag->name = "__va_list_tag";
    layout_record(p->arena, &plan, state->tag);
    return type_array_of(p->arena, state, 1);
}

void library_declare_types(HdParser *p)
{
    p->char_type =
        with_variant(p, TYPE_CHAR, p->options->unsigned_char ? VARIANT_UNSIGNED : VARIANT_NONE);
    for (size_t i = 0; i < COUNT_OF(known_types); i++)
        if (known_types[i].name)
            declare_type(p, known_types[i].name,
                         with_variant(p, known_types[i].kind, known_types[i].variant));
    if (p->options->standard >= 2023)
        declare_truths(p);

    const HdType *list = va_list_type(p);
    declare_type(p, "__builtin_va_list", list);
    declare_type(p, "__builtin_sysv_va_list", list);
    declare_type(p, "__builtin_ms_va_list", type_pointer_to(p->arena, p->char_type));
}

/* ---- Functions ---- */

/* A signature has a letter for the result and one for each parameter: see type_of_letter. One with
 * R, r or C stands for a family, whose members add a floating type's suffix to the name. An & is a
 * pointer to the type before it. */
typedef struct {
    const char *signature, *names;
} HdPrototypes;

static const HdPrototypes library_functions[] = {
    {"RR",
     "acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fabs floor "
     "lgamma log log10 log1p log2 logb nearbyint rint round roundeven sin sinh sqrt tan tanh "
     "tgamma trunc"},
    {"RRR", "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder"},
    {"RRRR", "fma"},
    {"RRi", "ldexp scalbn powi"},
    {"RRl", "scalbln"},
    {"RRI", "frexp"},
    {"RRr", "modf"},
    {"RRRI", "remquo"},
    {"vRrr", "sincos"},
    {"iR", "ilogb finite"},
    {"lR", "lrint lround"},
    {"LR", "llrint llround"},
    {"RC", "cabs carg cimag creal"},
    {"CC", "cacos cacosh casin casinh catan catanh ccos ccosh cexp clog conj cproj csin csinh "
           "csqrt ctan ctanh"},
    {"CCC", "cpow"},
    {"ii", "abs ffs putchar isalnum isalpha isblank iscntrl isdigit isgraph islower isprint "
           "ispunct isspace isupper isxdigit tolower toupper"},
    {"ll", "labs"},
    {"LL", "llabs"},
    {"il", "ffsl"},
    {"iL", "ffsll"},
    {"v", "abort"},
    {"vi", "exit _exit _Exit"},
    {"vp", "free"},
    {"pz", "malloc alloca"},
    {"pzz", "calloc aligned_alloc"},
    {"ppz", "realloc"},
    {"ppPz", "memcpy memmove mempcpy"},
    {"ppiz", "memset"},
    {"iPPz", "memcmp bcmp"},
    {"pPiz", "memchr"},
    {"vpz", "bzero"},
    {"zS", "strlen"},
    {"zSz", "strnlen"},
    {"zSS", "strspn strcspn"},
    {"iSS", "strcmp strcasecmp"},
    {"iSSz", "strncmp strncasecmp"},
    {"ssS", "strcpy strcat stpcpy"},
    {"ssSz", "strncpy strncat stpncpy"},
    {"sSi", "strchr strrchr index rindex"},
    {"sSS", "strstr strpbrk"},
    {"sS", "strdup"},
    {"sSz", "strndup"},
    {"iS", "puts"},
    {"iS.", "printf"},
    {"isS.", "sprintf"},
    {"iszS.", "snprintf"},
};

/* These exist only with the prefix. */
static const HdPrototypes builtin_functions[] = {
    {"iu", "clz ctz popcount parity"},
    {"iz", "clzl ctzl popcountl parityl"},
    {"iU", "clzll ctzll popcountll parityll"},
    {"ii", "clrsb"},
    {"il", "clrsbl"},
    {"iL", "clrsbll"},
    {"hh", "bswap16"},
    {"uu", "bswap32"},
    {"zz", "bswap64"},
    {"WW", "bswap128"},
    {"ppPzz", "__memcpy_chk __memmove_chk __mempcpy_chk"},
    {"ppizz", "__memset_chk"},
    {"ssSz", "__strcpy_chk __strcat_chk __stpcpy_chk"},
    {"ssSzz", "__strncpy_chk __strncat_chk __stpncpy_chk"},
    {"U", "ia32_rdtsc"},
    {"bii&", "sadd_overflow ssub_overflow smul_overflow"},
    {"bll&", "saddl_overflow ssubl_overflow smull_overflow"},
    {"bLL&", "saddll_overflow ssubll_overflow smulll_overflow"},
    {"buu&", "uadd_overflow usub_overflow umul_overflow"},
    {"bzz&", "uaddl_overflow usubl_overflow umull_overflow"},
    {"bUU&", "uaddll_overflow usubll_overflow umulll_overflow"},
    {"lll", "expect"},
    {"llld", "expect_with_probability"},
    {"v", "trap unreachable cpu_init"},
    {"vP.", "prefetch"},
    {"pPz.", "assume_aligned"},
    {"zPi", "object_size dynamic_object_size"},
    {"pu", "frame_address return_address"},
    {"pp", "extract_return_addr"},
    {"p", "thread_pointer"},
    {"pzz", "alloca_with_align"},
};

static const HdType *type_of_letter(HdParser *p, char letter, const HdType *real)
{
    static const char plain_letters[] = "vbhiulzLUdW";
    static const HdTypeKind plain_kinds[] = {TYPE_VOID,   TYPE_BOOL,   TYPE_USHORT, TYPE_INT,
                                             TYPE_UINT,   TYPE_LONG,   TYPE_ULONG,  TYPE_LLONG,
                                             TYPE_ULLONG, TYPE_DOUBLE, TYPE_UINT128};
    HdArena *arena = p->arena;
    switch (letter) {
    case 'R': return real;
    case 'r': return type_pointer_to(arena, real);
    case 'C': return type_complex_of(arena, real);
    case 'I': return type_pointer_to(arena, type_basic(TYPE_INT));
    case 'p': return type_pointer_to(arena, type_basic(TYPE_VOID));
    case 'P':
        return type_pointer_to(arena, type_qualified(arena, type_basic(TYPE_VOID), QUAL_CONST));
    case 's': return type_pointer_to(arena, p->char_type);
    case 'S': return type_pointer_to(arena, type_qualified(arena, p->char_type, QUAL_CONST));
    default: return type_basic(plain_kinds[strchr(plain_letters, letter) - plain_letters]);
    }
}

static const HdType *type_of_signature(HdParser *p, const char *signature, const HdType *real)
{
    HdType *type = type_derive(p->arena, TYPE_FUNCTION, type_of_letter(p, *signature++, real));
    type->has_prototype = true;
    for (; *signature && *signature != '.'; signature++) {
        const HdType *param = *signature == '&' ? type_pointer_to(p->arena, VEC_LAST(&type->params))
                                                : type_of_letter(p, *signature, real);
        VEC_PUSH(p->arena, &type->params, param);
    }
    type->is_variadic = *signature == '.';
    return type;
}

static const HdType *find_prototype(HdParser *p, const HdPrototypes *table, size_t count,
                                    const char *name)
{
    for (const HdPrototypes *row = table; row < table + count; row++) {
        bool is_family = strpbrk(row->signature, "RC") != NULL;
        for (const char *at = row->names; *at; at += strspn(at, " ")) {
            size_t length = strcspn(at, " ");
            bool starts = strncmp(name, at, length) == 0;
            const HdType *real = starts && is_family ? library_suffix_type(p, name + length) : NULL;
            if (real || (starts && !name[length]))
                return type_of_signature(p, row->signature, real);
            at += length;
        }
    }
    return NULL;
}

const HdType *library_function_type(HdParser *p, const char *name)
{
    static const char prefix[] = "__builtin_";
    const HdType *type = NULL;
    if (text_starts_with(name, prefix)) {
        name += strlen(prefix);
        type = find_prototype(p, builtin_functions, COUNT_OF(builtin_functions), name);
    }
    return type ? type : find_prototype(p, library_functions, COUNT_OF(library_functions), name);
}
