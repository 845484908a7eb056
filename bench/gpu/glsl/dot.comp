#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

PARAMETERS(int n;);
ARRAY(0, readonly, double, x);
ARRAY(1, readonly, double, y);
ARRAY(2, writeonly, double, results);

shared double partial[gl_WorkGroupSize.x];

void main()
{
    double sum = 0;
    for (uint i = gl_GlobalInvocationID.x; i < n; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x)
        sum += x.at[i] * y.at[i];
    sum = subgroupAdd(sum);
    if (subgroupElect())
        partial[gl_SubgroupID] = sum;
    barrier();
    if (gl_LocalInvocationIndex == 0) {
        for (uint other = 1; other < gl_NumSubgroups; other++)
            sum += partial[other];
        results.at[gl_WorkGroupID.x] = sum; // the host adds these up
    }
}
