// A kernel that goes wrong is a status and a message with its line, and the program goes on.
// RUN: %heddle -Wall -Werror %s -o %t
// RUN: %each-device sh -c 'set -e; "$0" 2> "$0.log"; grep -q "k.cu:2.*n > 0" "$0.log"' %t
#include "Inputs/check.h"

int main(void)
{
    hd_device *device;
    OK(hd_device_open(0, &device));
    hd_program *program = compile("\n__global__ void k(int n) { assert(n > 0); }",
                                  HD_OPTIONS(.device = device, .name = "k.cu"));
    hd_status status = hd_launch(find(program, "k"), X(1), X(1), 0, ARGS(HD_VALUE((int){0})));
    FAILS(DEVICE, "assert", status ? status : hd_device_wait(device));
    hd_program_free(program);
    hd_device_close(device);
}
