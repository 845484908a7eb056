#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

PARAMETERS(int n; float dt;);
ARRAY(0, readonly, vec4, body);
ARRAY(1, , float, vel);

void main()
{
    const float softening = 0.01;
    uint i = gl_GlobalInvocationID.x;
    if (i >= n)
        return;
    vec3 own = body.at[i].xyz, acceleration = vec3(0);
    for (int j = 0; j < n; j++) {
        vec4 other = body.at[j];
        vec3 d = other.xyz - own;
        float inv_r = inversesqrt(dot(d, d) + softening);
        acceleration += other.w * inv_r * inv_r * inv_r * d;
    }
    vel.at[3 * i] += dt * acceleration.x;
    vel.at[3 * i + 1] += dt * acceleration.y;
    vel.at[3 * i + 2] += dt * acceleration.z;
}
