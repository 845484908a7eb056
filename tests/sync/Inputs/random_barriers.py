"""Prints random kernels with a barrier after every access, of which many order nothing.

usage: random_barriers.py SEED COUNT
"""

import random
import sys

PLACES = ["a", "b", "c", "p", "either"]
MAIN = """
int main() {
    int *p, values[64];
    cudaMalloc(&p, sizeof values);
    for (auto kernel : kernels)
        for (int n = 1; n < 4; n++) {
            kernel<<<1, 64>>>(p, n);
            if (cudaMemcpy(values, p, sizeof values, cudaMemcpyDeviceToHost))
                return 1;
            unsigned sum = 0;
            for (int value : values)
                sum = 31 * sum + value;
            printf("%u\\n", sum);
        }
}"""


def statement(rng: random.Random, depth: int, in_loop: bool) -> str:
    place, choice = rng.choice(PLACES), rng.randrange(10 if depth < 3 else 7)
    condition = f"(n + {'i' if in_loop else 0} + {rng.randrange(3)}) % {rng.randrange(2, 4)}"
    if choice < 2:
        return f"{place}[t] = x += 0x9e3779b9; __syncthreads();"
    if choice < 6:
        return f"x = 5 * x + {place}[63 - t]; __syncthreads();"
    if choice == 6:
        return f"if ({condition}) {rng.choice(['break', 'continue'])};" if in_loop else ";"
    if choice == 7:
        return f"if ({condition}) {block(rng, depth, in_loop)} else {block(rng, depth, in_loop)}"
    return f"for (int i = 0; i < n; i++) {block(rng, depth, True)}"


def block(rng: random.Random, depth: int, in_loop: bool) -> str:
    count = rng.randrange(1, 5)
    return "{\n" + "\n".join(statement(rng, depth + 1, in_loop) for _ in range(count)) + "\n}"


def main() -> None:
    rng, count = random.Random(int(sys.argv[1])), int(sys.argv[2])
    print("#include <stdio.h>\n__shared__ int a[64], b[64], c[64];")
    for number in range(count):
        print(f"__global__ void k{number}(int *p, int n) {{")
        print("unsigned t = threadIdx.x, x = t; int *either = n % 2 ? a : b;")
        print("a[t] = b[t] = c[t] = p[t] = t; __syncthreads();")
        print(block(rng, 0, False), block(rng, 0, False), "p[t] = x; }")
    names = ", ".join(f"k{number}" for number in range(count))
    print(f"void (*const kernels[])(int *, int) = {{{names}}};", MAIN)


if __name__ == "__main__":
    main()
