// Every shape and type of nvcuda::wmma multiplies as a plain loop does. Operands are small
// integers, so that each result is exact.
// UNSUPPORTED: sanitized
// RUN: %heddle -O1 -Wall -Werror %s -o %t && %each-device --vulkan-limit "tensor instruction" %t
#include <cstdio>
#include <mma.h>
#include <type_traits>

using namespace nvcuda::wmma;
using namespace experimental::precision;

const int STRIDE = 128, SIZE = STRIDE * STRIDE;

template <class T> constexpr int bits_of = 0;
template <> constexpr int bits_of<s4> = 4;
template <> constexpr int bits_of<u4> = 4;
template <> constexpr int bits_of<b1> = 1;

template <int M, int N, int K, class T, class LayoutA, class LayoutB, class C, class D,
          bool variant, class Stored>
__global__ void multiply(const Stored *a, const Stored *b, const C *c, D *d)
{
    fragment<matrix_a, M, N, K, T, LayoutA> fa;
    fragment<matrix_b, M, N, K, T, LayoutB> fb;
    fragment<accumulator, M, N, K, C> fc;
    fragment<accumulator, M, N, K, D> fd;
    load_matrix_sync(fa, a, STRIDE);
    load_matrix_sync(fb, b, STRIDE);
    load_matrix_sync(fc, c, STRIDE, variant ? mem_col_major : mem_row_major);
    if constexpr (std::is_same_v<T, precision::tf32>)
        for (int i = 0; i < fa.num_elements; i++)
            fa.x[i] = __float_to_tf32(fa.x[i] * 1.0001f);
    if constexpr (bits_of<T> == 1)
        bmma_sync(fd, fa, fb, fc,
                  variant ? experimental::bmmaBitOpAND : experimental::bmmaBitOpXOR);
    else
        mma_sync(fd, fa, fb, fc, variant);
    store_matrix_sync(d, fd, STRIDE, variant ? mem_col_major : mem_row_major);
}

static int value_at(int matrix, int index, int least, int count)
{
    return least + (int)((index * 2654435761u + matrix * 40503u) >> 13) % count;
}

template <class Layout> static int index_of(int row, int column)
{
    return std::is_same_v<Layout, row_major> ? row * STRIDE + column : column * STRIDE + row;
}

template <class T, class Stored> static Stored *make_matrix(int matrix, int least, int count)
{
    Stored *x;
    cudaMallocManaged(&x, SIZE * sizeof *x);
    memset((void *)x, 0, SIZE * sizeof *x);
    for (int i = 0; i < SIZE; i++) {
        if constexpr (constexpr int bits = bits_of<T>; bits != 0)
            x[i * bits / 32] |= (unsigned)(value_at(matrix, i, least, count) & ((1 << bits) - 1))
                                << i * bits % 32;
        else
            x[i] = value_at(matrix, i, least, count);
    }
    return x;
}

static int faults;
static bool is_sm_80; // or later

// The variant has accumulators by columns, saturates, and takes the AND of bits.
template <bool variant, int M, int N, int K, class T, class C, class D = C, class A = row_major,
          class B = col_major>
static void check()
{
    using Stored = typename fragment<matrix_a, M, N, K, T, A>::storage_element_type;
    const int least = std::is_unsigned_v<Stored> ? 0 : -7;
    const int count = bits_of<T> == 1 ? 2 : std::is_same_v<T, unsigned char> ? 256 : 15;
    Stored *a = make_matrix<T, Stored>(0, least, count),
           *b = make_matrix<T, Stored>(1, least, count);
    C *c = make_matrix<C, C>(2, -50, 100);
    D *d = make_matrix<D, D>(3, 0, 1);
    multiply<M, N, K, T, A, B, C, D, variant><<<1, 32>>>(a, b, c, d);
    int wrong = cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
    for (int row = 0; row < M; row++) {
        for (int column = 0; column < N; column++) {
            int at = variant ? index_of<col_major>(row, column) : index_of<row_major>(row, column);
            int want = (int)c[at];
            for (int k = 0; k < K; k++) {
                int x = value_at(0, index_of<A>(row, k), least, count);
                int y = value_at(1, index_of<B>(k, column), least, count);
                want += bits_of<T> == 1 && !variant ? x ^ y : x * y;
            }
            wrong += (double)d[at] != want;
        }
    }
    if (wrong && ++faults)
        printf("%d wrong in %s\n", wrong, __PRETTY_FUNCTION__);
    cudaFree(a), cudaFree(b), cudaFree(c), cudaFree(d);
}

// fill_fragment reaches every element, and `satf` keeps results finite.
__global__ void fill_and_saturate(float *floats, int *integers)
{
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, row_major> b;
    fragment<accumulator, 16, 16, 16, float> c;
    fill_fragment(a, CUDART_INF_FP16), fill_fragment(b, -1), fill_fragment(c, 0);
    mma_sync(c, a, b, c, true);
    store_matrix_sync(floats, c, 16, mem_row_major);

    fragment<matrix_a, 8, 8, 32, s4, row_major> small_a;
    fragment<matrix_b, 8, 8, 32, s4, col_major> small_b;
    fragment<accumulator, 8, 8, 32, int> sum;
    fill_fragment(small_a, -3), fill_fragment(small_b, 2), fill_fragment(sum, 1);
    mma_sync(sum, small_a, small_b, sum);
    store_matrix_sync(integers, sum, 8, mem_row_major);
}

template <int M, int N> static void check_shape()
{
    check<false, M, N, 16, half, half, half, col_major, row_major>();
    check<true, M, N, 16, half, float, float, row_major, row_major>();
    if (is_sm_80)
        check<false, M, N, 16, nv_bfloat16, float, float, col_major, col_major>();
    check<true, M, N, 16, signed char, int>();
    check<false, M, N, 16, unsigned char, int, int, col_major, row_major>();
}

int main()
{
    cudaDeviceProp device;
    is_sm_80 = cudaGetDeviceProperties(&device, 0) != cudaSuccess || device.major >= 8;
    check_shape<16, 16>(), check_shape<32, 8>(), check_shape<8, 32>();
    check<false, 16, 16, 16, half, half, float>(), check<true, 16, 16, 16, half, float, half>();
    check<false, 8, 8, 32, s4, int>(), check<true, 8, 8, 32, u4, int>();
    if (is_sm_80) {
        check<false, 16, 16, 8, precision::tf32, float>(), check<true, 8, 8, 4, double, double>();
        check<false, 8, 8, 128, b1, int>(), check<true, 8, 8, 128, b1, int>();
    }

    float *floats = make_matrix<float, float>(0, 0, 1);
    int *integers = make_matrix<int, int>(0, 0, 1);
    fill_and_saturate<<<1, 32>>>(floats, integers);
    cudaDeviceSynchronize();
    for (int i = 0; i < 256; i++)
        faults += floats[i] != -__FLT_MAX__ || integers[i % 64] != 1 - 6 * 32;
    return faults != 0;
}
