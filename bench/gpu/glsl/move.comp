#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

PARAMETERS(int n; float dt;);
ARRAY(0, , vec4, body);
ARRAY(1, readonly, float, vel);

void main()
{
    uint i = gl_GlobalInvocationID.x;
    if (i < n)
        body.at[i].xyz += dt * vec3(vel.at[3 * i], vel.at[3 * i + 1], vel.at[3 * i + 2]);
}
