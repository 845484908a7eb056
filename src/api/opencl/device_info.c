/* What a device says about itself. */
#include "api/opencl/api.h"

#include <heddle/opencl_abi.h>

enum {
    /* A GPU takes 4,096 bytes, with the range; and padding can double what the source has. */
    MAX_PARAMETER_SIZE = 1920,
    PRINTF_BUFFER_SIZE = 1 << 20,
};

static cl_int answer_extensions(HdAnswer answer, cl_device_id device)
{
    char text[2 * sizeof HD_OPENCL_EXTENSIONS] = HD_OPENCL_EXTENSIONS;
    profile_append_extensions(&device->profile, text);
    return opencl_answer_text(answer, text);
}

static cl_device_fp_config float_features(cl_device_id device, bool is_double)
{
    uint32_t lacks = device->profile.traits.lacks;
    if (is_double && lacks & LACKS_FLOAT64)
        return 0;
    cl_device_fp_config features = CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;
    if (!(lacks & (is_double ? LACKS_DENORMALS_64 : LACKS_DENORMALS_32)))
        features |= CL_FP_DENORM;
    if (!(lacks & (is_double ? LACKS_SPECIAL_VALUES_64 : LACKS_SPECIAL_VALUES_32)))
        features |= CL_FP_INF_NAN;
    if (!(lacks & (is_double ? LACKS_ROUNDING_TO_EVEN_64 : LACKS_ROUNDING_TO_EVEN_32)))
        features |= CL_FP_ROUND_TO_NEAREST;
    if (!(lacks & LACKS_FUSED_MULTIPLY_ADD))
        features |= CL_FP_FMA;
    return is_double ? features : features | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
}

static const char *text_of(cl_device_id device, cl_device_info query)
{
    switch (query) {
    case CL_DEVICE_NAME: return device->profile.name;
    case CL_DEVICE_VENDOR: return "heddle";
    case CL_DRIVER_VERSION: return HEDDLE_VERSION;
    case CL_DEVICE_PROFILE: return "FULL_PROFILE";
    case CL_DEVICE_VERSION: return "OpenCL 1.2 heddle";
    case CL_DEVICE_OPENCL_C_VERSION: return "OpenCL C 1.2 heddle";
    case CL_DEVICE_BUILT_IN_KERNELS: return "";
    default: return NULL;
    }
}

/* The queries whose type is cl_uint, cl_bool or an enumeration. */
static bool find_number(cl_device_id device, cl_device_info query, cl_uint *number)
{
    bool is_cpu = device->type == CL_DEVICE_TYPE_CPU;
    switch (query) {
    case CL_DEVICE_VENDOR_ID: *number = device->profile.traits.vendor; break;
    case CL_DEVICE_MAX_COMPUTE_UNITS: *number = (cl_uint)device->profile.units; break;
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: *number = 3; break;
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
        *number = (cl_uint)profile_attribute(device->runtime, cudaDevAttrClockRate) / 1000;
        break;
    case CL_DEVICE_ADDRESS_BITS: *number = 64; break;
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN: *number = 8 * BUFFER_ALIGN; break;
    case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE: *number = BUFFER_ALIGN; break;
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE: *number = CL_READ_WRITE_CACHE; break;
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE: *number = is_cpu ? 64 : 128; break;
    case CL_DEVICE_MAX_CONSTANT_ARGS: *number = MAX_PARAMETER_SIZE / sizeof(cl_mem); break;
    case CL_DEVICE_LOCAL_MEM_TYPE: *number = is_cpu ? CL_GLOBAL : CL_LOCAL; break;
    case CL_DEVICE_HOST_UNIFIED_MEMORY: *number = device->is_in_place; break;
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT:
        *number = profile_attribute(device->runtime, cudaDevAttrEccEnabled) != 0;
        break;
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
        *number = !(device->profile.traits.lacks & LACKS_FLOAT64);
        break;
    /* Work-items are the lanes on every device, so vectors in the source gain nothing. */
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR ... CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR ... CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_ENDIAN_LITTLE:
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE:
    case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC:
    case CL_DEVICE_REFERENCE_COUNT: *number = 1; break;
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
    case CL_DEVICE_IMAGE_SUPPORT:
    case CL_DEVICE_MAX_READ_IMAGE_ARGS:
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
    case CL_DEVICE_MAX_SAMPLERS:
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES: *number = 0; break;
    default: return false;
    }
    return true;
}

cl_int opencl_get_device_info(cl_device_id device, cl_device_info query, size_t room, void *value,
                              size_t *size)
{
    HdAnswer answer = {room, value, size};
    NEED(opencl_is_device(device), INVALID_DEVICE);
    const char *text = text_of(device, query);
    if (text)
        return opencl_answer_text(answer, text);
    cl_uint number;
    if (find_number(device, query, &number))
        return ANSWER(cl_uint, number);

    switch (query) {
    case CL_DEVICE_EXTENSIONS: return answer_extensions(answer, device);
    case CL_DEVICE_TYPE: return ANSWER(cl_device_type, device->type);
    case CL_DEVICE_PLATFORM: return ANSWER(cl_platform_id, &opencl_platform);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return ANSWER(size_t, device->profile.max_group);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return opencl_answer(answer, device->profile.max_items, sizeof device->profile.max_items);
    case CL_DEVICE_GLOBAL_MEM_SIZE: return ANSWER(cl_ulong, device->profile.memory_size);
    /* A constant argument is an ordinary buffer. */
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return ANSWER(cl_ulong, device->profile.traits.max_allocation);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
        return ANSWER(cl_ulong, profile_attribute(device->runtime, cudaDevAttrL2CacheSize));
    case CL_DEVICE_LOCAL_MEM_SIZE: return ANSWER(cl_ulong, device->profile.local_size);
    case CL_DEVICE_MAX_PARAMETER_SIZE: return ANSWER(size_t, MAX_PARAMETER_SIZE);
    case CL_DEVICE_PRINTF_BUFFER_SIZE: return ANSWER(size_t, PRINTF_BUFFER_SIZE);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION: return ANSWER(size_t, 1);
    case CL_DEVICE_SINGLE_FP_CONFIG:
        return ANSWER(cl_device_fp_config, float_features(device, false));
    case CL_DEVICE_DOUBLE_FP_CONFIG:
        return ANSWER(cl_device_fp_config, float_features(device, true));
    case CL_DEVICE_HALF_FP_CONFIG:
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN: return ANSWER(cl_bitfield, 0);
    case CL_DEVICE_EXECUTION_CAPABILITIES:
        return ANSWER(cl_device_exec_capabilities, CL_EXEC_KERNEL);
    case CL_DEVICE_QUEUE_PROPERTIES: return ANSWER(cl_command_queue_properties, QUEUE_PROPERTIES);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH:
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: return ANSWER(size_t, 0);
    case CL_DEVICE_PARENT_DEVICE: return ANSWER(cl_device_id, NULL);
    case CL_DEVICE_PARTITION_PROPERTIES:
    case CL_DEVICE_PARTITION_TYPE: return ANSWER(cl_device_partition_property, 0);
    default: return CL_INVALID_VALUE;
    }
}
