// Arrays behind a struct's pointers are used in place, unless the kernel could tell.
// RUN: %heddle -O2 %s -o %t && %each-device %t
// RUN: env HEDDLE_STATS=%t.json %t only && FileCheck %s < %t.json
// CHECK: "bytes_to_device": {{[0-9][0-9],}}
// CHECK: "bytes_from_device": 0
#include "Inputs/expect.h"

enum { N = 1000 };

static int input[N], output[N];

int main(int argc, char **argv)
{
    (void)argv;
    struct {
        int *in, *out;
    } s = {input, output};
    input[5] = 1;
#pragma omp target teams distribute parallel for map(to : s.in[:N]) map(tofrom : s.out[:N])
    for (int i = 0; i < N; i++)
        s.out[i] += s.in[i] + 1;
    EXPECT(output[5], 2);
    if (argc > 1)
        return finish();

#pragma omp target map(to : s.in[:N]) map(tofrom : s.out[:N])
    s.out[0] = ++s.in[5];
    EXPECT(output[0] + input[5], 3);

#pragma omp target map(to : s, s.in[:N]) map(tofrom : s.out[:N])
    {
        *(int *volatile *)&s.out = s.in;
        (*(int *volatile *)&s.out)[5] = 9;
    }
    EXPECT(input[5], 1);

    unsigned long address = 0;
#pragma omp target map(to : s.in[:N]) map(from : address)
    address = (unsigned long)s.in;
    EXPECT(address != (unsigned long)input, 1);
    return finish();
}
