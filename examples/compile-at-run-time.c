/* cc compile-at-run-time.c $(pkg-config --cflags --libs heddle) */
#include <heddle/heddle.h>
#include <stdio.h>
#include <stdlib.h>

static const char source[] = "__global__ void scale(float *v, float by) { v[threadIdx.x] *= by; }";

static void check(hd_status status)
{
    if (status != HD_OK) {
        fprintf(stderr, "%s\n", hd_last_error());
        exit(1);
    }
}

int main(void)
{
    hd_device *device;
    hd_program *program;
    const hd_kernel *kernel;
    check(hd_device_open(0, &device));
    check(hd_compile(source, HD_OPTIONS(.device = device), &program));
    check(hd_program_find_kernel(program, "scale", &kernel));

    float v[] = {1, 2, 3, 4}, by = 10;
    hd_buffer *buffer;
    check(hd_buffer_allocate(device, sizeof v, &buffer));
    check(hd_buffer_write(buffer, 0, v, sizeof v));
    hd_arg args[] = {hd_arg_buffer(buffer, 0), HD_VALUE(by)};
    check(hd_launch(kernel, (hd_dim){1, 1, 1}, (hd_dim){4, 1, 1}, 0, args, 2));
    check(hd_buffer_read(buffer, 0, v, sizeof v));
    printf("%g %g %g %g\n", v[0], v[1], v[2], v[3]);

    hd_buffer_free(buffer);
    hd_program_free(program);
    hd_device_close(device);
}
