// Three of the workloads as GLSL, with the algorithms of ../kernels.cu. Arrays are storage buffers, or with
// BY_ADDRESS buffer references, and the launcher chooses the size of a workgroup.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(local_size_x_id = 0, local_size_y_id = 1) in;

#define PARAMETERS(members) layout(push_constant) uniform Parameters { uvec2 addresses[3]; members }

#ifdef BY_ADDRESS
#define ARRAY(slot, access, Type, name) \
    layout(buffer_reference, std430) restrict access buffer name##_array { Type at[]; }; \
    name##_array name = name##_array(addresses[slot])
#else
#define ARRAY(slot, access, Type, name) \
    layout(binding = slot, std430) restrict access buffer name##_array { Type at[]; } name
#endif
