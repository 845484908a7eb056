/* The features of a device, as they are both asked about and enabled. */
#pragma once

#include "runtime/device/vulkan/api.h"

#include <string.h>

typedef struct {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDeviceVulkan11Features v11;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomic_float;
    VkPhysicalDeviceShaderClockFeaturesKHR clock;
    VkPhysicalDeviceSubgroupSizeControlFeaturesEXT size_control;
} HdVulkanFeatures;

/* Puts a structure into the chain that `first` begins. */
static inline void vulkan_chain(void *first, void *added, VkStructureType type)
{
    VkBaseOutStructure link = {.sType = type};
    char *next = (char *)first + offsetof(VkBaseOutStructure, pNext);
    memcpy(&link.pNext, next, sizeof link.pNext);
    memcpy(added, &link, sizeof link);
    memcpy(next, &added, sizeof added);
}

/* All false, with those of Vulkan 1.2 in the chain. */
static inline void vulkan_features_init(HdVulkanFeatures *features)
{
    *features = (HdVulkanFeatures){.core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    vulkan_chain(features, &features->v11, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
    vulkan_chain(features, &features->v12, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
}

static inline void vulkan_chain_atomic_float(HdVulkanFeatures *features)
{
    vulkan_chain(features, &features->atomic_float,
                 VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT);
}

static inline void vulkan_chain_clock(HdVulkanFeatures *features)
{
    vulkan_chain(features, &features->clock,
                 VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR);
}

static inline void vulkan_chain_size_control(HdVulkanFeatures *features)
{
    vulkan_chain(features, &features->size_control,
                 VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES_EXT);
}
