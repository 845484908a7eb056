/* The bytes and relocations of an object with static storage. Every device is little-endian. */
#include "front/constant.h"
#include "lower/internal.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_INITIALISED = 1 << 28 };

typedef struct {
    HdLowering *l;
    HdGlobal *global;
    char *bytes;
    uint64_t written_end; /* nothing past it has been written */
} HdDataWriter;

static void write_init(HdDataWriter *writer, uint64_t base, const HdInit *init);

/* A designator may initialise the same bytes again. */
static void erase(HdDataWriter *writer, uint64_t offset, uint64_t size)
{
    if (offset < writer->written_end) {
        memset(writer->bytes + offset, 0, size);
        HdGlobal *global = writer->global;
        uint32_t kept = 0;
        VEC_FOR_EACH(old, &global->relocations)
            if (old->offset + ir_type_size(IR_PTR) <= offset || old->offset >= offset + size)
                global->relocations.items[kept++] = *old;
        global->relocations.count = kept;
    }
    if (writer->written_end < offset + size)
        writer->written_end = offset + size;
}

static void write_bits(char *bytes, uint32_t first, uint32_t width, uint64_t value)
{
    for (uint32_t bit = first; bit < first + width; bit++, value >>= 1) {
        unsigned others = (unsigned char)bytes[bit / 8] & ~(1u << bit % 8);
        bytes[bit / 8] = (char)(others | (value & 1) << bit % 8);
    }
}

static void reject_value(HdDataWriter *writer, const HdExpr *value)
{
    lower_error(writer->l, value->loc, "this initialiser is not a constant on the device");
}

static void write_address(HdDataWriter *writer, uint64_t offset, const HdConstant *address)
{
    HdLowering *l = writer->l;
    const HdExpr *base = address->base;
    HdSymbol *symbol = NULL;
    if (base->kind == EXPR_STRING)
        symbol = lower_string(l, base->string, (uint32_t)type_align(base->type));
    else if (base->kind != EXPR_LABEL_ADDRESS && base->decl->on_device != ON_DEVICE_LINK)
        symbol = lower_symbol(l, base->decl);
    if (symbol)
        VEC_PUSH(l->arena, &writer->global->relocations,
                 (HdRelocation){offset, symbol, (int64_t)address->integer});
    else
        reject_value(writer, base);
}

static void write_scalar(HdDataWriter *writer, uint64_t offset, const HdInitItem *item)
{
    HdIrMemory memory = lower_memory(writer->l, item->type);
    char *bytes = writer->bytes + offset;
    HdConstant constant;
    if (!lower_is_supported(item->type))
        return;
    if (!constant_evaluate(item->value, &constant) ||
        (constant.kind == CONSTANT_ADDRESS && ir_memory_size(memory) != ir_type_size(IR_PTR))) {
        reject_value(writer, item->value);
    } else if (constant.kind == CONSTANT_ADDRESS) {
        write_address(writer, offset, &constant);
    } else if (memory == MEM_F32) {
        memcpy(bytes, &(float){(float)constant.real}, sizeof(float));
    } else if (memory == MEM_F64) {
        memcpy(bytes, &(double){(double)constant.real}, sizeof(double));
    } else if (item->bit_field) {
        write_bits(bytes, item->bit_field->bit_offset, item->bit_field->bit_width,
                   constant.integer);
    } else {
        memcpy(bytes, &constant.integer, ir_memory_size(memory));
    }
}

static uint64_t item_size(const HdInitItem *item)
{
    if (item->bit_field)
        return (item->bit_field->bit_offset + item->bit_field->bit_width + 7u) / 8;
    /* A string may initialise a flexible array member. */
    return type_is_complete(item->type) ? type_size(item->type) : item->value->string.size;
}

static void write_vector(HdDataWriter *writer, uint64_t offset, const HdInitItem *item)
{
    const HdType *type = item->type->base;
    for (uint32_t i = 0; i < item->type->length; i++) {
        HdExpr *element = lower_element_expression(writer->l, item->value, i);
        if (element)
            write_scalar(writer, offset + i * type_size(type),
                         &(HdInitItem){.type = type, .value = element});
        else
            reject_value(writer, item->value);
    }
}

static void write_complex(HdDataWriter *writer, uint64_t offset, const HdInitItem *item)
{
    long double parts[2];
    if (!constant_complex(item->value, parts)) {
        reject_value(writer, item->value);
        return;
    }
    const HdType *type = item->type->base;
    for (uint32_t i = 0; i < 2; i++) {
        HdExpr part = {.kind = EXPR_FLOAT, .type = type, .real = parts[i]};
        write_scalar(writer, offset + i * type_size(type),
                     &(HdInitItem){.type = type, .value = &part});
    }
}

static void write_item(HdDataWriter *writer, uint64_t base, const HdInitItem *item)
{
    uint64_t offset = base + item->offset, size = item_size(item);
    HdExpr *value = item->value;
    writer->l->b.loc = value->loc;
    if (!item->bit_field)
        erase(writer, offset, size);
    else if (writer->written_end < offset + size)
        writer->written_end = offset + size;
    if (!lower_is_aggregate(item->type)) {
        write_scalar(writer, offset, item);
        return;
    }

    if (item->type->kind == TYPE_COMPLEX) {
        write_complex(writer, offset, item);
        return;
    }
    if (item->type->kind == TYPE_VECTOR &&
        (value->kind != EXPR_CAST || value->left->kind != EXPR_COMPOUND_LITERAL)) {
        write_vector(writer, offset, item);
        return;
    }

    while (value->kind == EXPR_CAST && value->cast != CAST_TO_UNION)
        value = value->left;
    if (value->kind == EXPR_STRING)
        memcpy(writer->bytes + offset, value->string.data,
               size < value->string.size ? size : value->string.size);
    else if (value->kind == EXPR_CAST)
        write_item(writer, offset, &(HdInitItem){.type = value->left->type, .value = value->left});
    else if ((value->kind == EXPR_COMPOUND_LITERAL || value->kind == EXPR_DECL) &&
             value->decl->init && value->decl->span.begin < value->span.end)
        write_init(writer, offset, value->decl->init);
    else
        reject_value(writer, value);
}

static void write_init(HdDataWriter *writer, uint64_t base, const HdInit *init)
{
    VEC_FOR_EACH(item, &init->items)
        if (base + item->offset + item_size(item) <= writer->global->size)
            write_item(writer, base, item);
}

static int compare_relocations(const void *left, const void *right)
{
    const HdRelocation *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static bool is_all_zeros(const HdInit *init)
{
    VEC_FOR_EACH(item, &init->items) {
        int64_t value;
        if (!type_is_integer(item->type) || !constant_integer(item->value, &value) || value != 0)
            return false;
    }
    return true;
}

void lower_static_data(HdLowering *l, HdGlobal *global, const HdType *type, const HdInit *init)
{
    global->size = type_is_complete(type) ? type_size(type) : 0;
    if (!init)
        return;
    if (global->size < init->extent)
        global->size = init->extent;
    if (is_all_zeros(init) ||
        !lower_is_within(l, global->size, "the size of this initialised object, in bytes,",
                         LARGEST_INITIALISED))
        return;

    HdDataWriter writer = {.l = l, .global = global, .bytes = arena_alloc(l->arena, global->size)};
    write_init(&writer, 0, init);
    if (global->relocations.count)
        qsort(global->relocations.items, global->relocations.count, sizeof(HdRelocation),
              compare_relocations);
    bool is_zero = !global->size || (!writer.bytes[0] &&
                                     memcmp(writer.bytes, writer.bytes + 1, global->size - 1) == 0);
    global->data = is_zero && !global->relocations.count ? NULL : writer.bytes;
}
