// What a device cannot run is named, with the way that device code gets there.
// RUN: not %heddle -c -w %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:
// clang-format off
int counter;
extern const int elsewhere[];
_Thread_local int per_thread;
typedef int Long __attribute__((vector_size(1024)));
void release(int *);

static double precise(double x) { return x * 1.1L; }
static double outer(double x) { return precise(x); }
static double never_reached(double x) { return x * 1.1L; }

int main(int argc, char **argv)
{
    double x = never_reached(argc);
#pragma omp target map(x)
    {
        // CHECK: errors.c:[[@LINE+1]]:{{.*}} error: type '__int128' is not supported in device code
        x += (__int128)argc << 70 >> 70;
        // CHECK: errors.c:[[@LINE+1]]:{{.*}} error: type '{{.*}}_Complex{{.*}}' is not supported
        x += __real__(_Complex int)x;
        // CHECK: errors.c:[[@LINE+1]]:{{.*}} error: type '{{.*}}vector_size(1024){{.*}}' is not supported
        x += (-(Long){argc})[0];
        // CHECK: errors.c:[[@LINE+1]]:{{.*}} error: inline assembly is not supported
        __asm__("nop");
        // CHECK: errors.c:[[@LINE+1]]:{{.*}} error: 'alloca' is not supported
        x += *(char *)__builtin_alloca(argc);
        // CHECK: errors.c:[[@LINE+1]]:{{.*}} error: the 'cleanup' attribute is not supported
        int guarded __attribute__((cleanup(release)));
        if (sizeof(int) == 2)
            x *= 1.1L;
    }

    // CHECK: errors.c:10:{{.*}} error: type 'long double' is not supported in device code
    // CHECK: errors.c:11:{{.*}} note: in 'precise', which is called here
    // CHECK: errors.c:[[@LINE+3]]:{{.*}} note: in 'outer', which is called here
    // CHECK: errors.c:[[@LINE+1]]:{{.*}} note: in this target region
#pragma omp target map(x)
    x = outer(x);
}

int count(void)
{
    // CHECK: errors.c:[[@LINE+3]]:{{.*}} error: 'counter' is used in device code but is not 'declare target'
    // CHECK: note: in 'count', which is declared for the device
    // CHECK: errors.c:[[@LINE+1]]:{{.*}} error: 'elsewhere' is used in device code
    return counter + elsewhere[0] +
    // CHECK: errors.c:[[@LINE+1]]:{{.*}} error: thread-local variable 'per_thread' is not supported
           per_thread;
}

void dispatch(void)
{
    // CHECK: errors.c:[[@LINE+1]]:{{.*}} error: the address of a label is not supported
    void *next = &&end;
    // CHECK: errors.c:[[@LINE+1]]:{{.*}} error: a computed goto is not supported
    goto *next;
end:
    // CHECK: errors.c:[[@LINE+1]]:{{.*}} error: this call does not match the type of 'count'
    ((int (*)(double))count)(1);
}
#pragma omp declare target to(count, dispatch)
