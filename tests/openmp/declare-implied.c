// What `declare target` reaches through initialisers and in functions, and what hides it.
// RUN: %heddle -O2 -Wall -Wextra -Werror %s -o %t && %each-device %t
#include "Inputs/expect.h"

int value = 1, *pointer = &value, **outermost = &pointer;
#pragma omp declare target(outermost)

#pragma omp declare target
int only_for_the_host(int number)
{
#pragma omp target map(number)
    number++;
    return number;
}
#pragma omp end declare target

int main(void)
{
    EXPECT(only_for_the_host(1), 2);
    static int launches;
#pragma omp declare target(launches)
    int seen = 0;
    for (int i = 0; i < 2; i++) {
#pragma omp target map(from : seen)
        seen = ++**outermost + 10 * ++launches;
    }
    EXPECT(seen, 23);
    EXPECT(value, 1);
#pragma omp target update from(value)
    EXPECT(value, 3);

#pragma omp parallel private(value) num_threads(1)
    {
        value = 50;
#pragma omp target map(from : seen)
        seen = value++;
    }
#pragma omp target update from(value)
    EXPECT(seen + value, 53);
    return finish();
}
