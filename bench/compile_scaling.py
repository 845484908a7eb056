#!/usr/bin/env python3
"""How the time and memory of run-time compilation grow with a kernel's length.

Compiles generated kernels of several shapes, and ten times as long, to PTX with the stand-in for
NVRTC and to the CPU's native code with the C API. Fails if time or memory grows more than
twelvefold.
"""

import argparse
import ctypes
import os
import re
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context
from pathlib import Path

GROWTH, LIMIT = 10, 12.0

Compiler = Callable[[bytes], bool]

# One statement each, which is repeated with @ as its number.
SHAPES = {
    "arithmetic": "s = s * p[@] + @.5f;",
    "variables": "float v@ = p[@] * s; s += v@ * v@;",
    "stores": "q[t + @ * n] = p[t + @ * n] * s;",
    "branches": "if (p[@] > s) { s += p[t + @]; q[t + @] = s; }",
    "returns": "if (p[t + @] > s) return; s += p[@];",
    "loops": "for (int i = 0; i < n; i++) s += p[i + @];",
    "unrolled": "for (int i = 0; i < 4; i++) s = s * p[t + 4 * @ + i] + 1;",
    "arrays": "{ float a[2] = {p[@], s}; s += a[n & 1]; }",
    "barriers": "tile[t] = s; __syncthreads(); s += tile[(t + @) & 255]; __syncthreads();",
    "calls": "s += blend(s, p[@]);",
}


def kernel(statement: str, length: int) -> bytes:
    body = "\n".join(statement.replace("@", str(i)) for i in range(length))
    return f"""
__device__ float blend(float a, float b) {{ return a < b ? a * b : a - b; }}
extern "C" __global__ void k(float *q, const float *p, int n)
{{
__shared__ float tile[256];
int t = threadIdx.x;
float s = 0;
{body}
q[t] = s;
}}
""".encode()


class Options(ctypes.Structure):
    """The hd_options of heddle.h."""

    _fields_ = (
        ("struct_size", ctypes.c_size_t),
        ("language", ctypes.c_int),
        ("device", ctypes.c_void_p),
        ("unset", ctypes.c_void_p * 8),
    )


def ptx_compiler(build: Path) -> Compiler:
    library = ctypes.CDLL(str(build / "lib/heddle/nvrtc/libnvrtc.so.13"))
    options = (ctypes.c_char_p * 1)(b"-arch=compute_90")

    def compiles(source: bytes) -> bool:
        program = ctypes.c_void_p()
        library.nvrtcCreateProgram(ctypes.byref(program), source, b"k.cu", 0, None, None)
        failure = library.nvrtcCompileProgram(program, 1, options)
        library.nvrtcDestroyProgram(ctypes.byref(program))
        return not failure

    return compiles


def native_compiler(build: Path) -> Compiler:
    os.environ.update(HEDDLE_DEVICE="cpu", HEDDLE_CPU_BACKEND="native")
    library, device = ctypes.CDLL(str(build / "lib/libheddle.so")), ctypes.c_void_p()
    library.hd_device_open(ctypes.c_size_t(0), ctypes.byref(device))
    options = Options(struct_size=ctypes.sizeof(Options), device=device)

    def compiles(source: bytes) -> bool:
        program = ctypes.c_void_p()
        failure = library.hd_compile(source, ctypes.byref(options), ctypes.byref(program))
        library.hd_program_free(program)
        return not failure

    return compiles


TARGETS = {"ptx": ptx_compiler, "native": native_compiler}


def compile_once(compiles: Compiler, source: bytes) -> float:
    start = time.thread_time()
    if not compiles(source):
        raise RuntimeError("a generated kernel does not compile")
    return time.thread_time() - start


def anonymous_kib() -> tuple[int, int]:
    """The process's own memory now, and at its highest."""
    status = dict(re.findall(r"(\w+):\s+(\d+) kB", Path("/proc/self/status").read_text()))
    return int(status["RssAnon"]), int(status["VmHWM"]) - int(status["RssFile"])


def measure(build: Path, target: str, source: bytes, rounds: int) -> tuple[float, int]:
    """The best time in seconds, and the memory that the first compilation adds, in KiB."""
    compiles = TARGETS[target](build)
    before = anonymous_kib()[0]
    compile_once(compiles, source)
    memory = anonymous_kib()[1] - before
    return min(compile_once(compiles, source) for _ in range(rounds)), memory


def in_new_process(build: Path, target: str, source: bytes, rounds: int) -> tuple[float, int]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(measure, build, target, source, rounds).result()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", help=f"any of {', '.join(SHAPES)}")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--target", choices=TARGETS, action="append", help="default: both")
    parser.add_argument("--length", type=int, default=100, help="statements in the shorter kernel")
    parser.add_argument("--rounds", type=int, default=10, help="the best one counts")
    args = parser.parse_args()
    build = args.build.absolute()
    worst = 0.0
    for target, shape in product(args.target or TARGETS, args.shapes or SHAPES):
        (short, small), (long, large) = (
            in_new_process(build, target, kernel(SHAPES[shape], length), args.rounds)
            for length in (args.length, GROWTH * args.length)
        )
        print(
            f"{target:7}{shape:12} {1e3 * short:7.2f} to {1e3 * long:7.2f} ms {long / short:5.1f}x"
            f"   {small:6} to {large:6} KiB {large / small:5.1f}x",
            flush=True,
        )
        worst = max(worst, long / short, large / small)
    return worst > LIMIT


if __name__ == "__main__":
    sys.exit(main())
