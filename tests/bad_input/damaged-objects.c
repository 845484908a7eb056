// An object or archive whose device code is damaged is an error, and never other code.
// RUN: %heddle -c %s -o %t.o && at=$(grep -abo HDIR %t.o | head -1 | cut -d: -f1)
// RUN: printf '\377' | dd of=%t.o bs=1 seek=$((at + 40)) conv=notrunc status=none
// RUN: rm -f %t.a && ar rc %t.a %t.o
// RUN: (not %heddle %t.o -o %t && not %heddle %t.a -o %t) 2>&1 | FileCheck %s
// CHECK: error: cannot use the device code in {{.*}}.o
// CHECK-COUNT-2: error: device code is damaged: its checksum is wrong
// RUN: truncate -s -10 %t.o && not %heddle --emit=ptx %t.o -o - 2>&1 | grep 'nor an intact ELF file'
int main(void)
{
    int status = 1;
#pragma omp target map(from : status)
    status = 0;
    return status;
}
