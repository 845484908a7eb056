#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

PARAMETERS(int m; int n; int k; float alpha; float beta;);
ARRAY(0, readonly, float, a);
ARRAY(1, readonly, float, b);
ARRAY(2, , float, c);

void main()
{
    int i = int(gl_GlobalInvocationID.y), j = int(gl_GlobalInvocationID.x);
    if (i >= m || j >= n)
        return;
    float sum = 0;
    for (int p = 0; p < k; p++)
        sum += a.at[i * k + p] * b.at[p * n + j];
    c.at[i * n + j] = alpha * sum + beta * c.at[i * n + j];
}
