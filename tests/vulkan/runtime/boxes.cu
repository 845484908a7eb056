// Pitched copies and fills touch just their rows, at any alignment and with more rows than one
// batch.
// RUN: %heddle -O1 %s -o %t && %build-mock
// RUN: %validated %t && %mocked %validated %t
#include "../../cuda/Inputs/expect.h"

enum { SIZE = 1 << 16 };

static char pattern[SIZE], expected[SIZE], found[SIZE];

__global__ void start()
{
}

static void copy_rows(char *to, int to_pitch, const char *from, int pitch, int width, int height)
{
    for (int y = 0; y < height; y++)
        memcpy(to + y * to_pitch, from + y * pitch, width);
}

static void check(char *device, int offset, int width, int height)
{
    int pitch = width + 3;
    char *second = device + SIZE / 2;
    cudaMemset(device, 1, SIZE);
    memset(expected, 1, SIZE);
    cudaMemcpy2D(device + offset, pitch, pattern, width + 1, width, height, cudaMemcpyHostToDevice);
    copy_rows(expected + offset, pitch, pattern, width + 1, width, height);
    cudaMemcpy2D(second, width, device + offset, pitch, width, height, cudaMemcpyDeviceToDevice);
    copy_rows(expected + SIZE / 2, width, expected + offset, pitch, width, height);
    cudaMemset2D(device + offset + 1, pitch, 0xAB, width, height);
    for (int y = 0; y < height; y++)
        memset(expected + offset + 1 + y * pitch, 0xAB, width);
    cudaMemcpy(found, device, SIZE, cudaMemcpyDeviceToHost);
    EXPECT(!memcmp(found, expected, SIZE));
    cudaMemcpy2D(found, pitch, second, width, width, height, cudaMemcpyDeviceToHost);
    copy_rows(expected, pitch, expected + SIZE / 2, width, width, height);
    EXPECT(!memcmp(found, expected, SIZE));
}

int main()
{
    char *device;
    cudaMalloc(&device, SIZE);
    start<<<1, 1>>>();
    for (int i = 0; i < SIZE; i++)
        pattern[i] = (char)(i * 31 + i / 256);
    for (int offset = 0; offset < 4; offset++)
        for (int width = 1; width < 10; width++)
            check(device, offset, width, 1 + offset % 2 * 4);
    check(device, 1, 10, 1100);
    EXPECT(cudaGetLastError() == cudaSuccess);
}
