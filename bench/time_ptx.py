"""Times heddle's PTX beside nvcc's on a GPU, for the kernels of beside_nvcc.py.

Both are first checked against the host's references there, on the small inputs.
"""

import argparse
import ctypes
import os
import sys
import tempfile
from array import array
from collections.abc import Sequence
from ctypes import byref, c_char_p, c_float, c_size_t, c_uint64, c_void_p
from pathlib import Path
from statistics import geometric_mean, median

from beside_cuda import find_gpu
from cuda_programs import (
    Program,
    compile_to_ptx,
    find_programs,
    find_tool,
    heddle_command,
    nvcc_command,
)
from cuda_runs import Launch, Runner, run_case
from ports import verdict
from workloads import WorkloadError

MEAN_GOAL, KERNEL_GOAL = 1.0, 0.9
WARM_UP, TIMED = 3, 15


class Driver:
    def __init__(self, library: str) -> None:
        self.library = ctypes.CDLL(library)
        self.call("cuInit", 0)
        self.call("cuCtxSetCurrent", self.make("cuDevicePrimaryCtxRetain", 0))
        self.start, self.end = self.make("cuEventCreate", 0), self.make("cuEventCreate", 0)

    def call(self, function: str, *arguments: object) -> None:
        if status := self.library[function](*arguments):
            name = c_char_p()
            self.library.cuGetErrorName(status, byref(name))
            raise WorkloadError(
                f"{function} failed with {(name.value or b'?').decode()} ({status})"
            )

    def make(self, function: str, *arguments: object) -> c_uint64:
        """Calls a function whose first parameter receives a handle or an address."""
        made = c_uint64()
        self.call(function, byref(made), *arguments)
        return made

    def milliseconds(self, kernel: c_uint64, launch: Launch, values: Sequence[bytes]) -> float:
        parameters = (c_char_p * len(values))(*values)
        shape = (*launch.grid, *launch.block, launch.shared)
        self.call("cuEventRecord", self.start, None)
        self.call("cuLaunchKernel", kernel, *shape, None, parameters, None)
        self.call("cuEventRecord", self.end, None)
        self.call("cuEventSynchronize", self.end)
        elapsed = c_float()
        self.call("cuEventElapsedTime", byref(elapsed), self.start, self.end)
        return elapsed.value


class DeviceBuffer:
    """Keeps the input beside the copy that kernels change, so that every launch does the same."""

    def __init__(self, driver: Driver, address: int, size: int) -> None:
        self.driver, self.host, self.size = driver, c_void_p(address), c_size_t(size)
        self.input, self.copy = (driver.make("cuMemAlloc_v2", self.size) for _ in range(2))
        driver.call("cuMemcpyHtoD_v2", self.input, self.host, self.size)

    def restore(self) -> None:
        self.driver.call("cuMemcpyDtoD_v2", self.copy, self.input, self.size)

    def finish(self) -> None:
        self.driver.call("cuMemcpyDtoH_v2", self.host, self.copy, self.size)
        self.driver.call("cuMemFree_v2", self.input)
        self.driver.call("cuMemFree_v2", self.copy)


class Timer(Runner):
    """The modules take turns at each launch, and the last one's results go back to the host."""

    def __init__(self, driver: Driver, modules: list[c_uint64], rounds: int, large: bool) -> None:
        self.driver, self.modules, self.rounds, self.is_large = driver, modules, rounds, large
        self.times: dict[str, list[float]] = {}

    def launch(self, launch: Launch) -> None:
        buffers, values = [], []
        for argument in launch.arguments:
            if isinstance(argument, array):
                address, count = argument.buffer_info()
                buffers.append(DeviceBuffer(self.driver, address, count * argument.itemsize))
            values.append(argument if isinstance(argument, bytes) else bytes(buffers[-1].copy))
        name = launch.kernel.encode()
        kernels = [self.driver.make("cuModuleGetFunction", m, name) for m in self.modules]
        samples: list[list[float]] = [[] for _ in kernels]
        for _ in range(self.rounds):
            for kernel, own in zip(kernels, samples, strict=True):
                for buffer in buffers:
                    buffer.restore()
                own.append(self.driver.milliseconds(kernel, launch, values))
        self.times[launch.kernel] = [median(own[-TIMED:]) for own in samples]
        for buffer in buffers:
            buffer.finish()


def load_checked(driver: Driver, program: Program, ptx: Path) -> c_uint64:
    try:
        module = driver.make("cuModuleLoadData", ptx.read_bytes())
        run_case(program.case, Timer(driver, [module], rounds=1, large=False))
    except WorkloadError as error:
        raise WorkloadError(f"{ptx.name}: {error}") from error
    return module


def compare(build: Path, programs: list[Program], is_simulated: bool, scratch: Path) -> None:
    description, architecture = find_gpu(build / "bin/heddle", is_simulated)
    nvcc = find_tool("nvcc")
    if not nvcc:
        raise WorkloadError("nvcc is not on PATH")
    compilers = {
        "heddle": heddle_command(build / "bin/heddle", architecture),
        "nvcc": nvcc_command(nvcc, architecture),
    }
    driver = Driver(str(build / "lib/heddle/sim/libcuda.so.1") if is_simulated else "libcuda.so.1")
    print(f"\nBeside nvcc's PTX on {description}", flush=True)
    if not is_simulated:
        print(f"{'milliseconds':18}{'heddle':>10}{'nvcc':>10}  speed")
    speeds: dict[str, list[float]] = {}
    for program in programs:
        modules = []
        for name, command in compilers.items():
            ptx = compile_to_ptx(command, program, scratch / f"{program.source.stem}.{name}.ptx")
            modules.append(load_checked(driver, program, ptx))
        timer = Timer(driver, modules, 2 if is_simulated else WARM_UP + TIMED, not is_simulated)
        run_case(program.case, timer, checks=is_simulated)
        for kernel, (ours, theirs) in timer.times.items():
            if is_simulated:
                print(f"{kernel:18}the results are right; simulated, so there are no times")
                continue
            speeds.setdefault(program.group, []).append(theirs / ours)
            outcome = verdict(theirs / ours, KERNEL_GOAL)
            print(f"{kernel:18}{ours:10.3f}{theirs:10.3f}  {outcome}", flush=True)
    for group, own in speeds.items():
        print(f"{f'geometric mean of the {group} set':40}{verdict(geometric_mean(own), MEAN_GOAL)}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filters", nargs="*", help="a set, or part of a file's name")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument(
        "--simulated", action="store_true", help="only check results, on small sizes"
    )
    args = parser.parse_args()
    build = args.build.resolve()
    os.environ["HEDDLE_DEVICE"] = "cuda"
    if args.simulated:
        os.environ["LD_LIBRARY_PATH"] = str(build / "lib/heddle/sim")
    try:
        with tempfile.TemporaryDirectory() as folder:
            compare(build, find_programs(args.filters), args.simulated, Path(folder))
    except (WorkloadError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
