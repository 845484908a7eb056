// A program may declare what NVRTC lacks, even where heddle has it.
// RUN: %nvrtc %s -default-device > %t.ptx
// RUN: %ptx-run %t.ptx k | FileCheck %s
typedef unsigned long long uint64_t;
constexpr int INT_MAX = 7;
int counter = 2;

namespace std
{
template <class T> T min(T a, T b)
{
    return a < b ? a : b;
}
template <class T> struct numeric_limits {
    static const int digits = 5;
};
} // namespace std

extern "C" __global__ void k()
{
    // CHECK: 3 5
    printf("%d %d\n", std::min(INT_MAX, ++counter), std::numeric_limits<uint64_t>::digits);
}
