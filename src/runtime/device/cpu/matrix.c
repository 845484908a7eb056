/* A warp's matrix instructions.
 *
 * Every product of two inputs below f64 is exact in a float, and so is every sum of integer ones.
 * PTX leaves the order and rounding of the other sums open. */
#include "runtime/device/cpu/grid.h"

#include <fenv.h>
#include <heddle/cpu_matrix_abi.h>
#include <math.h>
#include <string.h>

enum { MAX_SUMS = 256, MAX_DOUBLES = 256, VECTOR = 8 };

typedef float HdFloats __attribute__((vector_size(VECTOR * sizeof(float)), aligned(4), may_alias));

/* One row of the exchange, from the warp's first lane. */
typedef uint32_t HdRow[HD_CPU_EXCHANGE_PITCH];

typedef union {
    uint32_t bits;
    float real;
} HdWord;

typedef union {
    uint64_t bits;
    double real;
    char *address;
} HdPair;

static HdPair pair_at(HdRow *rows, int lane)
{
    return (HdPair){rows[0][lane] | (uint64_t)rows[1][lane] << 32};
}

/* ---- Numbers ---- */

/* Without branches, or arithmetic on subnormal numbers. */
static inline float widen_half(uint32_t half)
{
    uint32_t rest = half & 0x7FFF, is_special = -(uint32_t)(rest >= 0x7C00),
             is_tiny = -(uint32_t)(rest < 0x400);
    uint32_t normal = ((rest << 13) + ((127 - 15) << 23)) | (is_special & 0x7F800000);
    uint32_t tiny = (HdWord){.real = (float)(int32_t)rest * 0x1p-24F}.bits;
    return (HdWord){(tiny & is_tiny) | (normal & ~is_tiny) | (half & 0x8000) << 16}.real;
}

static uint32_t narrow_to_half(float real)
{
    uint32_t bits = (HdWord){.real = real}.bits, sign = bits >> 16 & 0x8000,
             rest = bits & INT32_MAX;
    if (isnan(real))
        return 0x7FFF;
    /* Adding a half leaves the last place at 2^-24. */
    if (fabsf(real) < 0x1p-14F)
        return sign | ((HdWord){.real = fabsf(real) + 0.5F}.bits & 0x7FF);
    uint32_t rounded = (rest - ((127 - 15) << 23) + 0xFFF + (rest >> 13 & 1)) >> 13;
    return sign | (rounded < 0x7C00 ? rounded : 0x7C00);
}

#define EACH_LANE(statement) \
    for (int lane = 0; lane < WARP_SIZE; lane++) \
    statement

/* Element i of each lane. */
static inline void decode(const HdCpuFragment *f, HdRow *rows, uint32_t i, float *restrict values)
{
    const uint32_t *restrict words = rows[i * f->bits / 32];
    uint32_t low = i * f->bits % 32, up = 32 - f->bits - low, down = 32U - f->bits;
    switch (f->number) {
    case HD_CPU_UNSIGNED:
        EACH_LANE(values[lane] = (float)(int32_t)(words[lane] << up >> down));
        break;
    case HD_CPU_SIGNED:
        EACH_LANE(values[lane] = (float)((int32_t)(words[lane] << up) >> down));
        break;
    case HD_CPU_F16: EACH_LANE(values[lane] = widen_half(words[lane] >> low)); break;
    case HD_CPU_BF16: EACH_LANE(values[lane] = (HdWord){words[lane] >> low << 16}.real); break;
    case HD_CPU_TF32: EACH_LANE(values[lane] = (HdWord){words[lane] & ~0x1FFFU}.real); break;
    default: memcpy(values, words, WARP_SIZE * sizeof *values);
    }
}

/* ---- Products ---- */

static inline void gather(const HdCpuFragment *f, HdRow *rows, float *matrix)
{
    for (uint32_t i = 0; i < f->element_count; i++) {
        float values[WARP_SIZE], *first = matrix + f->of_element[i];
        decode(f, rows, i, values);
#pragma GCC unroll 8
        EACH_LANE(first[f->of_lane[lane]] = values[lane]);
    }
}

/* Eight rows at a time, whose sums stay in registers. */
static inline void multiply_floats(const HdCpuMatrixOp *op, const float *a, const float *b,
                                   float *d)
{
    size_t depth = op->a.columns, width = op->d.columns;
    for (size_t row = 0; row < op->d.rows; row += VECTOR) {
        const float *right = b + (op->product_count > 1 ? row / VECTOR * depth * width : 0);
        for (size_t column = 0; column < width; column += VECTOR) {
            HdFloats sums[VECTOR] = {{0}};
            for (size_t k = 0; k < depth; k++) {
                HdFloats line = *(const HdFloats *)&right[k * width + column];
#pragma GCC unroll 8
                for (size_t i = 0; i < VECTOR; i++)
                    sums[i] += a[(row + i) * depth + k] * line;
            }
            for (size_t i = 0; i < VECTOR; i++)
                *(HdFloats *)&d[(row + i) * width + column] = sums[i];
        }
    }
}

static void add_integers(const HdCpuMatrixOp *op, const float *products, HdRow *c, HdRow *d)
{
    for (uint32_t i = 0; i < op->d.element_count; i++) {
        for (int lane = 0; lane < WARP_SIZE; lane++) {
            int64_t sum = (int64_t)products[op->d.of_lane[lane] + op->d.of_element[i]];
            sum = (op->counts_differences ? (op->a.columns - sum) / 2 : sum) + (int32_t)c[i][lane];
            if (op->saturates)
                sum = sum < INT32_MIN ? INT32_MIN : sum > INT32_MAX ? INT32_MAX : sum;
            d[i][lane] = (uint32_t)sum;
        }
    }
}

static inline void add_floats(const HdCpuMatrixOp *op, const float *products, HdRow *c, HdRow *d)
{
    float addends[MAX_SUMS];
    gather(&op->c, c, addends);
    for (uint32_t i = 0; i < op->d.element_count; i++) {
        for (int lane = 0; lane < WARP_SIZE; lane++) {
            size_t place = op->d.of_lane[lane] + op->d.of_element[i];
            HdWord sum = {.real = products[place] + addends[place]};
            if (op->d.number == HD_CPU_F32)
                d[i][lane] = sum.bits;
            else
                d[i / 2][lane] = i % 2 ? d[i / 2][lane] | narrow_to_half(sum.real) << 16
                                       : narrow_to_half(sum.real);
        }
    }
}

/* The product of two signs is 1 where their bits agree, and -1 where they differ. */
static void turn_into_signs(const HdCpuFragment *f, float *matrix)
{
    for (int i = 0; i < f->rows * f->columns; i++)
        matrix[i] = 1 - 2 * matrix[i];
}

static inline void multiply(const HdCpuMatrixOp *op, HdRow *rows)
{
    float a[HD_CPU_MAX_MATRIX_ELEMENTS], b[HD_CPU_MAX_MATRIX_ELEMENTS / 2], products[MAX_SUMS];
    gather(&op->a, rows, a);
    gather(&op->b, rows + op->a.word_count, b);
    if (op->counts_differences) {
        turn_into_signs(&op->a, a);
        turn_into_signs(&op->b, b);
    }
    multiply_floats(op, a, b, products);
    HdRow *c = rows + op->a.word_count + op->b.word_count;
    if (op->d.number == HD_CPU_SIGNED)
        add_integers(op, products, c, rows);
    else
        add_floats(op, products, c, rows);
}

static HdRow *gather_doubles(const HdCpuFragment *f, HdRow *rows, double *matrix)
{
    for (size_t i = 0; i < f->element_count; i++)
        EACH_LANE(matrix[f->of_lane[lane] + f->of_element[i]] = pair_at(rows + 2 * i, lane).real);
    return rows + f->word_count;
}

static inline void multiply_doubles(const HdCpuMatrixOp *op, HdRow *rows)
{
    static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    double a[MAX_DOUBLES], b[MAX_DOUBLES], c[MAX_DOUBLES];
    gather_doubles(&op->c, gather_doubles(&op->b, gather_doubles(&op->a, rows, a), b), c);
    if (op->rounding)
        fesetround(modes[op->rounding]);
    size_t depth = op->a.columns, width = op->d.columns;
    for (size_t i = 0; i < op->d.element_count; i++) {
        for (int lane = 0; lane < WARP_SIZE; lane++) {
            size_t place = op->d.of_lane[lane] + op->d.of_element[i];
            HdPair sum = {.real = c[place]};
            for (size_t k = 0; k < depth; k++)
                sum.real =
                    fma(a[place / width * depth + k], b[k * width + place % width], sum.real);
            rows[2 * i][lane] = (uint32_t)sum.bits;
            rows[2 * i + 1][lane] = (uint32_t)(sum.bits >> 32);
        }
    }
    if (op->rounding)
        fesetround(FE_TONEAREST);
}

/* ---- Loads and stores ---- */

static inline void move_bytes(bool loads, void *held, char *memory, size_t size)
{
    void *to = loads ? held : memory;
    const void *from = loads ? memory : held;
    if (size == 4)
        memcpy(to, from, 4);
    else if (size == 2)
        memcpy(to, from, 2);
    else
        memcpy(to, from, 1);
}

/* In bytes. `place` counts row by row. */
static inline size_t offset_of(const HdCpuMatrixOp *op, size_t place, size_t stride)
{
    size_t row = place >> __builtin_ctz(op->d.columns), column = place & (op->d.columns - 1U);
    return (op->is_by_columns ? column * stride + row : row * stride + column) * op->d.bits / 8;
}

/* Whole words are moved where their elements are neighbours in memory too. */
static inline void move_matrix(const HdCpuMatrixOp *op, HdRow *rows, bool loads)
{
    const HdCpuFragment *f = &op->d;
    char *memory = pair_at(rows, 0).address;
    size_t stride = rows[loads ? 2 : 2 + f->word_count][0], of_lane[WARP_SIZE];
    EACH_LANE(of_lane[lane] = offset_of(op, f->of_lane[lane], stride));
    bool is_whole = f->bits >= 32 || f->of_element[1] == (op->is_by_columns ? f->columns : 1);
    size_t size = is_whole ? 4 : f->bits / 8;
    rows += loads ? 0 : 2;
    for (size_t byte = 0; byte < 4 * (size_t)f->word_count; byte += size) {
        size_t i = byte * 8 / f->bits % f->element_count;
        char *first =
            memory + offset_of(op, f->of_element[i], stride) + (f->bits == 64 ? byte % 8 : 0);
        EACH_LANE(move_bytes(loads, (char *)&rows[byte / 4][lane] + byte % 4, first + of_lane[lane],
                             size));
    }
}

/* Four lanes share each row of 16 bytes, or each column if the matrix is to be transposed. */
static inline void move_rows(const HdCpuMatrixOp *op, HdRow *rows, bool loads)
{
    enum { SIDE = 8 };
    char *addresses[WARP_SIZE];
    EACH_LANE(addresses[lane] = pair_at(rows, lane).address);
    rows += loads ? 0 : 2;
    for (size_t row = 0; row < op->d.rows; row++) {
        char *held = (char *)rows[row / SIDE], *memory = addresses[row];
        if (op->is_by_columns)
            for (size_t i = 0; i < SIDE; i++)
                move_bytes(loads, held + 2 * (i * SIDE + row % SIDE), memory + 2 * i, 2);
        else if (loads)
            memcpy(held + row % SIDE * 16, memory, 16);
        else
            memcpy(memory, held + row % SIDE * 16, 16);
    }
}

#if defined __x86_64__ && !defined __SANITIZE_THREAD__ /* whose hooks would run before it starts \
                                                        */
__attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
#endif
void warp_run_matrix_op(HdCpuContext *context, const void *description, uint32_t *exchange)
{
    (void)context;
    const HdCpuMatrixOp *op = description;
    HdRow *rows = (HdRow *)exchange;
    switch (op->verb) {
    case HD_CPU_LOAD_MATRIX: move_matrix(op, rows, true); break;
    case HD_CPU_STORE_MATRIX: move_matrix(op, rows, false); break;
    case HD_CPU_LOAD_ROWS: move_rows(op, rows, true); break;
    case HD_CPU_STORE_ROWS: move_rows(op, rows, false); break;
    default:
        if (op->d.number == HD_CPU_F64)
            multiply_doubles(op, rows);
        else
            multiply(op, rows);
    }
}
