"""What the cases of beside_nvcc.py are written with, and how they run on the simulator.

A case is a generator, named after its source file. It makes inputs, launches every kernel of the
file, yields, and then checks the results. Timed runs are too large to check, and stop at the yield.
"""

import json
import random
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from ctypes import c_double, c_float, c_int
from dataclasses import dataclass
from math import prod
from operator import mul
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workloads import WorkloadError, run

if TYPE_CHECKING:
    Buffer = array[Any]
else:
    Buffer = array
Argument = int | c_float | c_double | bytes | Buffer
Shape = int | tuple[int, ...]
Steps = Iterator[None]

# Longer inputs repeat, since Python makes random numbers slowly. It is a prime.
PERIOD = 65521


@dataclass(frozen=True)
class Launch:
    kernel: str
    grid: tuple[int, ...]
    block: tuple[int, ...]
    shared: int
    arguments: Sequence[bytes | Buffer]


class Runner:
    is_large = False

    def size(self, small: int, large: int) -> int:
        return large if self.is_large else small

    def __call__(
        self, kernel: str, grid: Shape, block: Shape, *arguments: Argument, shared: int = 0
    ) -> None:
        """An array is a buffer, and is updated in place."""
        values = [
            a if isinstance(a, array) else bytes(c_int(a) if isinstance(a, int) else a)
            for a in arguments
        ]
        self.launch(Launch(kernel, in_3d(grid), in_3d(block), shared, values))

    def launch(self, launch: Launch) -> None:
        raise NotImplementedError


Case = Callable[[Runner], Steps]


class Simulator(Runner):
    """Runs one module through ptx-run. With `counts`, keeps the counters of each kernel."""

    def __init__(self, ptx_run: Path, ptx: Path, counts: bool) -> None:
        self.ptx_run, self.ptx, self.counts = ptx_run, ptx, counts
        self.kernels: dict[str, dict[str, int]] = {}

    def launch(self, launch: Launch) -> None:
        command: list[str | Path] = [self.ptx_run, self.ptx, launch.kernel]
        command += [f"grid={commas(launch.grid)}", f"block={commas(launch.block)}"]
        command.append(f"shared={launch.shared}")
        buffers = {}
        for index, argument in enumerate(launch.arguments):
            if isinstance(argument, bytes):
                command.append(f"hex={argument.hex()}")
                continue
            path = self.ptx.with_suffix(f".{index}.bin")
            path.write_bytes(argument)
            buffers[path] = argument
            command.append(f"file={path}")
        report = self.ptx.with_suffix(".json")
        run(command, {"HEDDLE_SIM_COUNTS": str(report) if self.counts else ""})
        for path, buffer in buffers.items():
            buffer[:] = array(buffer.typecode, path.read_bytes())
        totals = self.kernels.setdefault(launch.kernel, {})
        totals.update(threads=prod(launch.block), dynamic_shared=launch.shared)
        if self.counts:
            for name, count in json.loads(report.read_text())[launch.kernel].items():
                if name != "lines":
                    totals[name] = totals.get(name, 0) + count


def run_case(case: Case, runner: Runner, checks: bool = True) -> None:
    random.seed(1)
    steps = case(runner)
    next(steps)
    if checks:
        next(steps, None)


def in_3d(shape: Shape) -> tuple[int, ...]:
    return (shape, 1, 1) if isinstance(shape, int) else (*shape, 1, 1)[:3]


def commas(shape: Iterable[int]) -> str:
    return ",".join(map(str, shape))


def blocks(count: int, each: int) -> int:
    return -(-count // each)


def filled(count: int, code: str, make: Callable[[], float]) -> Buffer:
    period: Buffer = array(code, [make() for _ in range(min(count, PERIOD))])
    return (period * blocks(count, PERIOD))[:count]


def noise(count: int, code: str = "f", low: float = -1, high: float = 1) -> Buffer:
    return filled(count, code, lambda: low + (high - low) * random.random())


def integers(count: int, low: int, high: int, code: str = "i") -> Buffer:
    """From `low` up to but not including `high`."""
    return filled(count, code, lambda: low + int((high - low) * random.random()))


def zeros(count: int, code: str = "f") -> Buffer:
    return array(code, [0]) * count


def dot(a: Iterable[float], b: Iterable[float]) -> float:
    return float(sum(map(mul, a, b)))


def expect(actual: Sequence[float], wanted: Iterable[float], tolerance: float = 0) -> None:
    for index, (got, want) in enumerate(zip(actual, wanted, strict=True)):
        if not abs(got - want) <= tolerance * max(1, abs(want)):
            raise WorkloadError(f"element {index} is {got}, not {want}")
