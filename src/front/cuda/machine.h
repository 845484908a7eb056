/* The machine that runs constexpr functions and initialisers, over the checked tree. Its functions
 * return false, and set `fault`, where something is not constant. */
#pragma once

#include "front/constant.h"
#include "front/cuda/cxx.h"

typedef struct HdObject HdObject;

/* A number; or an address, which also stands for the aggregate that is there. */
typedef struct {
    HdObject *object;
    uint64_t integer;
    long double real;
} HdDatum;

struct HdObject {
    HdExpr *base; /* if it outlives the evaluation */
    char *bytes;  /* NULL if its value is not known */
    uint64_t size;
    HdObject **pointees; /* by offset, in units of pointers; NULL until one is stored */
    bool is_writable;
};

typedef struct {
    HdCxx *x;
    HdMap *frame, statics; /* objects by variable */
    uint32_t steps, calls;
    bool is_optional; /* the code can run instead */
    HdDatum result;
    const char *fault; /* empty if an error has been reported already */
} HdMachine;

static inline bool machine_is_aggregate(const HdType *type)
{
    return type_is_record(type) || type->kind == TYPE_ARRAY;
}

/* ---- machine_memory.c ---- */

HdObject *machine_new_object(HdMachine *m, uint64_t size);
bool machine_load(HdMachine *m, HdDatum place, const HdType *type, HdDatum *value);
bool machine_store(HdMachine *m, HdDatum place, const HdType *type, HdDatum value);
/* The same, unless `bit_field` is set. A store then cuts the value to what it holds. */
bool machine_load_field(HdMachine *m, HdDatum place, const HdType *type, const HdField *bit_field,
                        HdDatum *value);
bool machine_store_field(HdMachine *m, HdDatum place, const HdType *type, const HdField *bit_field,
                         HdDatum *value);
/* Gives a variable its object in the current frame, and its first value. */
bool machine_define(HdMachine *m, HdDecl *variable);
bool machine_locate(HdMachine *m, HdExpr *expr, HdDatum *place);

/* ---- evaluate.c ---- */

/* `format` takes the one string. Only the first fault is kept. */
bool machine_fail(HdMachine *m, const char *format, const char *name);
bool machine_pass_limit(HdMachine *m, const char *what, int limit);
HdExpr machine_number(const HdType *type, HdDatum value);
bool machine_evaluate(HdMachine *m, HdExpr *expr, HdDatum *value);
