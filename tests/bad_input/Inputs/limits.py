"""limits.py COMPILER FILE [NAME...]: each limit's source compiles within it, and fails beyond it.

COMPILER takes a file of CUDA. Without names it tries all that are quick."""

import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path


def each(pattern: str, count: int) -> str:
    """Repeats the pattern, with `@` counting from 0 and `$` from 1."""
    return "".join(pattern.replace("@", str(i)).replace("$", str(i + 1)) for i in range(count))


def kernel(body: str, before: str = "") -> str:
    return f"{before}\n__global__ void k(int *p) {{ {body} }}\n"


def constant(call: str, function: str) -> str:
    return kernel(f"constexpr long v = {call}; *p = v;", f"constexpr long {function}")


CHAIN = """template <int N> struct T { static const int v = T<N - 1>::v + 1; };
template <> struct T<0> { static const int v = 0; };"""
PAIRS = """template <class, class> struct P {};
template <int N, class T> __device__ int f(T) {
    if constexpr (N) return f<N - 1>(P<T, T>()); else return 1;
}"""
TREE = """template <int N, long M> struct T {
    static const int v = T<N - 1, 2 * M>::v | T<N - 1, 2 * M + 1>::v;
};
template <long M> struct T<0, M> { static const int v = 0; };"""
SILENT = """template <class T> __device__ auto f(T t) -> decltype(%s) { return 1; }
__device__ int f(...) { return 2; }"""

# The source for a size; a size within the limit; one beyond it; and the end of the message.
Case = tuple[Callable[[int], str], int, int, str]
QUICK: dict[str, Case] = {
    "brackets": (lambda n: kernel(f"*p = {'(' * n}1{')' * n};"), 1000, 1030, "nesting.* 1024"),
    "branches": (lambda n: kernel(each("if (p[@]++)", n) + ";"), 1000, 1030, "nesting.* 1024"),
    "sum": (lambda n: kernel(f"*p = {'*p + ' * n}1;"), 4000, 4100, "expression.* 4096"),
    "overload": (
        lambda n: kernel("*p = f(1);", SILENT % ("~" * n + "t")),
        1000,
        1030,
        "nesting.* 1024",
    ),
    "namespaces": (lambda n: f"namespace {'a::' * n}a {{}}", 1000, 1030, "nesting.* 1024"),
    "directives": (
        lambda n: kernel(
            f"*p = n{n}::x;",
            "namespace n0 { const int x = 1; }" + each("namespace n$ { using namespace n@; }", n),
        ),
        1000,
        1030,
        "namespaces.* 1024",
    ),
    "loops": (
        lambda n: kernel(each("for (int i@ = 0; i@ < p[1]; ++i@)", n) + "++*p;"),
        64,
        257,
        "loops.* 256",
    ),
    "cases": (
        lambda n: kernel("switch (*p) {" + each("case @: p[@]++;", n) + "}"),
        3990,
        4001,
        "cases and labels.* 4000",
    ),
    "typedefs": (
        lambda n: kernel(f"t{n} x;", "typedef int t0;" + each("typedef void (*t$)(t@, t@);", n)),
        12,
        60,
        "parts of this type.* 65536",
    ),
    "members": (
        lambda n: kernel(f"s{n} x;", "struct s0 {};" + each("struct s$ { s@ x, y; };", n)),
        16,
        60,
        "bases and members.* 1048576",
    ),
    "templates": (lambda n: kernel(f"*p = T<{n}>::v;", CHAIN), 500, 520, "instantiation.* 512"),
    "names": (lambda n: kernel(f"*p = f<{n}>(1);", PAIRS), 10, 60, "name.* 4194304"),
    "calls": (
        lambda n: constant(f"f({n})", "f(int n) { return n ? f(n - 1) + 1 : 0; }"),
        511,
        512,
        "512 nested calls",
    ),
    "blocks": (
        lambda n: constant(f"f({n})", f"f(int n) {'{' * 900} return n ? f(n - 1) : 0; {'}' * 900}"),
        10,
        500,
        "12288 nested",
    ),
    "steps": (
        lambda n: constant(f"f({n})", "f(long n) { while (n) n--; return n; }"),
        100_000,
        1 << 40,
        "4000000 steps",
    ),
    "object": (
        lambda n: constant("f()", f"f() {{ char a[{n}] = {{}}; return a[1]; }}"),
        1 << 24,
        (1 << 24) + 1,
        "16777216 bytes",
    ),
    "local": (
        lambda n: kernel(f"char a[{n}]; *p = a[*p];"),
        1 << 30,
        (1 << 30) + 1,
        "local object.* 1073741824",
    ),
    "data": (
        lambda n: kernel("*p = a[*p];", f"__device__ char a[{n}] = {{1}};"),
        1 << 20,
        (1 << 28) + 1,
        "initialised object.* 268435456",
    ),
}
LARGE: dict[str, Case] = {
    "instances": (lambda n: kernel(f"*p = T<{n}, 0>::v;", TREE), 12, 40, "in MiB.* 1024"),
}


def compile_text(text: str) -> subprocess.CompletedProcess[str]:
    Path(path).write_text(text)
    return subprocess.run([compiler, path], capture_output=True, text=True, check=False)


compiler, path, *names = sys.argv[1:]
for name in names or QUICK:
    make, within, beyond, message = (QUICK | LARGE)[name]
    result = compile_text(make(within))
    assert result.returncode == 0, (name, result.returncode, result.stderr[:500])
    result = compile_text(make(beyond))
    errors = re.findall(r":\d+:\d+: error: (.*)", result.stderr)
    assert result.returncode == 1 and len(errors) == 1, (name, result.returncode, errors[:3])
    assert "exceeds the limit of" in errors[0] and re.search(message, errors[0]), (name, errors)
