// Looks 64-bit keys up in a table with linear probing. Its size is a power of two, and 0 is no key.
typedef unsigned long long Key;

__device__ unsigned scatter(Key key)
{
    key *= 0x9e3779b97f4a7c15ull;
    return (unsigned)(key ^ key >> 32);
}

extern "C" __global__ void hash_lookup(int *slots, const Key *wanted, int n, const Key *table,
                                       unsigned size)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    Key key = wanted[i];
    for (unsigned slot = scatter(key) & (size - 1);; slot = (slot + 1) & (size - 1)) {
        Key found = table[slot];
        if (found == key || found == 0) {
            slots[i] = found ? (int)slot : -1;
            return;
        }
    }
}
