// Where Vulkan's device addresses are not the host's, mapped memory works through its device
// pointer, and what needs one address on both sides is refused.
// REQUIRES: vulkan
// RUN: mkdir -p %t.mock && %cc -shared -fPIC %S/Inputs/separate_addresses.c -o %t.mock/libvulkan.so.1 -DLOADER="\"$(%cc -print-file-name=libvulkan.so.1)\"" -ldl
// RUN: export HEDDLE_DEVICE=vulkan HEDDLE_VULKAN_WITHOUT=host-access LD_LIBRARY_PATH=%t.mock
// RUN: %heddle %s -o %t && %t 2>&1 | FileCheck %s
// RUN: %heddle -DVARIABLE %s -o %t && not %t 2>&1 | FileCheck %s --check-prefix=VARIABLE
#include "Inputs/expect.h"

#ifdef VARIABLE
// VARIABLE: managed memory needs one address
// VARIABLE: cannot reach a __managed__ variable
__managed__ int counter;
#endif

enum { COUNT = 1 << 16, SIZE = COUNT * sizeof(int) };

__global__ void add(int *values, int amount)
{
    values[threadIdx.x] += amount;
}

static void pinned_memory(int *on_device)
{
    int *pinned, *mapped, value;
    OK(cudaMallocHost(&pinned, SIZE));
    OK(cudaHostGetDevicePointer(&mapped, pinned + 8, 0));
    EXPECT(mapped != pinned + 8);
    for (int i = 0; i < COUNT; i++)
        pinned[i] = i;
    add<<<1, 2>>>(mapped, 100);
    OK(cudaMemcpy(&value, mapped + 1, sizeof value, cudaMemcpyDeviceToHost));
    EXPECT(value == 109 && pinned[7] == 7 && pinned[8] == 108);
    // CHECK: addresses.cu:[[@LINE+1]]: heddle: error: argument 1 is the host's address
    add<<<1, 2>>>(pinned, 100);
    FAILS(InvalidValue, cudaPeekAtLastError());

    OK(cudaMemcpyAsync(on_device, pinned + 1, SIZE - sizeof(int), cudaMemcpyHostToDevice));
    OK(cudaMemsetAsync(pinned, 0, SIZE));
    OK(cudaMemcpyAsync(pinned + 2, on_device, SIZE - 2 * sizeof(int), cudaMemcpyDeviceToHost));
    OK(cudaDeviceSynchronize());
    EXPECT(pinned[1] == 0 && pinned[2] == 1 && pinned[COUNT - 1] == COUNT - 2);
    FAILS(InvalidValue, cudaFree(mapped - 8));
    OK(cudaFreeHost(pinned));
    FAILS(InvalidValue, cudaMemcpy(&value, mapped, sizeof value, cudaMemcpyDeviceToHost));
}

static void registered_memory(int *on_device)
{
    static int own[4] = {1, 2, 3, 4};
    int *mapped;
    // CHECK: cannot reach this registered memory: its Vulkan driver refuses to import it
    FAILS(NotSupported, cudaHostRegister(own, sizeof own, cudaHostRegisterMapped));
    OK(cudaHostRegister(own, sizeof own, 0));
    FAILS(InvalidValue, cudaHostGetDevicePointer(&mapped, own, 0));
    OK(cudaMemcpyAsync(on_device, own, sizeof own, cudaMemcpyHostToDevice));
    add<<<1, 4>>>(on_device, 10);
    OK(cudaMemcpy(own, on_device, sizeof own, cudaMemcpyDeviceToHost));
    EXPECT(own[0] == 11 && own[3] == 14);
    OK(cudaHostUnregister(own));
}

int main()
{
    cudaDeviceProp properties;
    int *on_device, *managed, value;
    OK(cudaGetDeviceProperties(&properties, 0));
    EXPECT(!properties.unifiedAddressing && !properties.managedMemory);
    EXPECT(properties.canMapHostMemory && !properties.canUseHostPointerForRegisteredMem);
    OK(cudaMalloc(&on_device, SIZE));
    pinned_memory(on_device);
    registered_memory(on_device);
    // CHECK: managed memory needs one address
    FAILS(NotSupported, cudaMallocManaged(&managed, 4));
    // The host has memory at each of lavapipe's device addresses.
    // CHECK: is an address of both the host and the device
    FAILS(InvalidMemcpyDirection, cudaMemcpy(&value, on_device, sizeof value, cudaMemcpyDefault));
    // CHECK: done
    fputs("done\n", stderr);
}
