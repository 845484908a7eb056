/* The vulkan device under the runtime's streams, for CUDA's API and OpenCL. */
#pragma once

#include "runtime/device/streams/basis.h"
#include "runtime/device/vulkan/vulkan.h"

/* ---- streams.c ---- */

extern const HdStreamBasis vulkan_stream_basis;

/* ---- stream_memory.c ---- */

extern const HdSeparateMemoryOps vulkan_separate_memory;

/* Whether memory that both sides reach has one address on both. Vulkan has no way to ask for that,
 * and a renderer that runs on the host gives it unasked. */
bool vulkan_has_host_addresses(HdVulkanGpu *gpu);

/* ---- stream_import.c ---- */

/* A buffer over pages of the program's own. */
typedef struct {
    VkBuffer buffer;
    VkDeviceMemory memory;
    uint64_t address; /* of the first byte that was asked for */
} HdVulkanImport;

/* A driver may refuse any memory, such as a mapped file or pages that it already has. */
VkResult vulkan_import(HdVulkanGpu *gpu, void *pointer, size_t size, HdVulkanImport *import);
void vulkan_end_import(HdVulkanGpu *gpu, const HdVulkanImport *import);
