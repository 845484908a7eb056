#!/usr/bin/env python3
"""Times each workload with the native back end and with the C printer, from one executable."""

import argparse
import sys
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from workloads import WorkloadError, build, figure, find_sources, run_checked

BACKENDS = ["cc", "native"]


def race(program: Path, source: Path, rounds: int) -> list[float]:
    """The best time of each back end, in turns."""
    times: dict[str, list[float]] = {backend: [] for backend in BACKENDS}
    for _ in range(rounds):
        for backend in BACKENDS:
            settings = {"HEDDLE_DEVICE": "cpu", "HEDDLE_CPU_BACKEND": backend}
            times[backend].append(figure(run_checked(program, source, False, settings), "seconds"))
    return [min(times[backend]) for backend in BACKENDS]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="workloads; all by default")
    parser.add_argument("--heddle", type=Path, default=Path("build/bin/heddle"))
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    compiler = [options.heddle, "-O3", "-fcpu-backend=cc"]
    ratios = []
    print(f"{'':16}{'cc, ms':>10}{'native':>10}{'speed':>8}")
    try:
        with TemporaryDirectory() as folder:
            for source in find_sources(options.names):
                program = build(compiler, source, Path(folder, source.stem))
                cc, native = race(program, source, options.rounds)
                ratios.append(cc / native)
                print(f"{source.stem:16}{cc * 1e3:10.1f}{native * 1e3:10.1f}{cc / native:8.2f}")
    except WorkloadError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    print(f"{'geometric mean':36}{geometric_mean(ratios):8.2f}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
