// Jumps out of several constructs, and so many in a row that testing after each would nest too
// deeply.
// RUN: %heddle -O2 %s -o %t && %each-device %t
#include "../../openmp/Inputs/expect.h"

#define TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define HUNDRED(X) \
    TEN(X, 1) \
    TEN(X, 2) TEN(X, 3) TEN(X, 4) TEN(X, 5) TEN(X, 6) TEN(X, 7) TEN(X, 8) TEN(X, 9) TEN(X, 10)
#define CASE(n) \
    case n: \
        *out += n; \
        if (i % 3) \
            break; \
        continue;
#define LEAVE(n) \
    if (key + i == n) { \
        *out *= n; \
        goto left; \
    }

enum { N = 128 };

static void wander(int key, unsigned *out)
{
    for (int i = 0; i < key % 4; i++) {
        switch (key + i) {
            HUNDRED(CASE)
        }
        for (int j = 0; j < key; j++) {
            if (j * i == 70)
                return;
            if (j == 90)
                goto left;
        }
        HUNDRED(LEAVE)
        *out ^= 5;
    left:
        *out += 1;
    }
}

int main(void)
{
    unsigned found[N] = {0};
#pragma omp target teams distribute parallel for
    for (int key = 0; key < N; key++)
        wander(key, &found[key]);
    for (int key = 0; key < N; key++) {
        unsigned wanted = 0;
        wander(key, &wanted);
        EXPECT(found[key], wanted);
    }
    return finish();
}
