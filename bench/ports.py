"""What the comparisons with the ports in gpu/ have in common."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

from workloads import WorkloadError, figure, rows, run

SOURCES = Path(__file__).resolve().parent / "gpu"


@dataclass(frozen=True)
class Workload:
    name: str
    unit: str  # of 1e9 times what the program prints as `work`, per second
    tolerance: float  # between the two versions' results


WORKLOADS = [
    Workload("triad", "GB/s", 1e-10),
    Workload("dot", "GB/s", 1e-10),
    Workload("gemm", "GFLOP/s", 1e-5),
    Workload("jacobi2d", "GB/s", 1e-10),
    Workload("nbody", "Gpairs/s", 1e-4),
]


def run_on_device(kind: str, program: Path, arguments: list[str]) -> str:
    stats_file = program.with_suffix(".json")
    output = run([program, *arguments], {"HEDDLE_DEVICE": kind, "HEDDLE_STATS": str(stats_file)})
    stats = json.loads(stats_file.read_text())
    stats_file.unlink()
    if stats["device"] != kind or not stats["launches"]:
        raise WorkloadError(f"{arguments[0]} did not run on the GPU: {stats}")
    return output


def rate_of(output: str) -> float:
    return 1e-9 * figure(output, "work") / figure(output, "seconds")


def agreeing_rates(workload: Workload, outputs: list[str]) -> list[float]:
    """From what heddle's version and the port print, if their results agree."""
    ours, theirs = ([float(row[0]) for row in rows(text, "result")] for text in outputs)
    pairs = zip(ours, theirs, strict=True)
    if not ours or not all(math.isclose(*pair, rel_tol=workload.tolerance) for pair in pairs):
        raise WorkloadError(f"{workload.name}: heddle gives {ours}, and the port {theirs}")
    return list(map(rate_of, outputs))


def verdict(ratio: float, goal: float) -> str:
    return f"{ratio:.3f}  {'meets' if ratio >= goal else 'MISSES'} the goal of {goal}"
