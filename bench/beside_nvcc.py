"""Compares heddle's PTX with nvcc's for sm_90, by the simulator's counters and by ptxas.

Every result is checked against a reference on the host. These are counts, not times.
"""

import argparse
import hashlib
import json
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from assembled import ARCHITECTURE, add_resources
from cuda_programs import (
    BENCH,
    Program,
    compile_to_ptx,
    find_programs,
    find_tool,
    heddle_command,
    nvcc_command,
    simulate,
)
from workloads import WorkloadError, run

Figures = dict[str, int]
Kernels = dict[str, Figures]

# Headings, and the figures that each adds up.
COLUMNS = {
    "warp instructions": ["warp_instructions"],
    "without moves": ["work"],
    "transactions": ["global_transactions", "local_transactions"],
    "wavefronts": ["shared_wavefronts"],
    "bank conflicts": ["bank_conflicts"],
    "load batches": ["load_batches"],
    "atomics": ["global_atomics", "shared_atomics"],
    "barriers": ["barriers"],
    "registers": ["registers"],
    "spilled bytes": ["spills"],
    "resident warps": ["occupancy"],
    "SASS": ["sass"],
}
TABLES = {
    "Counted on the simulator": list(COLUMNS)[:5],
    f"From ptxas, for {ARCHITECTURE}": list(COLUMNS)[8:],
}
MEAN_GOALS = {"warp instructions": 1.05, "transactions": 1.0, "registers": 1.0}
NAME_WIDTH = 18
STAND_IN = "tests/nvrtc-compile"


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.heddle: Path = options.heddle or options.build / "bin/heddle"
        self.stand_in: Path | None = options.build / STAND_IN if options.stand_in else None
        self.ptx_run: Path = options.build / "tests/ptx-run"
        self.cache: Path = options.cache or options.build / "beside_nvcc"
        self.keep: Path | None = options.keep
        self.nvcc = None if options.without_nvcc else find_tool("nvcc")
        self.ptxas = find_tool("ptxas")
        tools = [self.ptx_run, options.build / "lib/heddle/sim/libcuda.so.1", *BENCH.glob("*.py")]
        versions = [run([tool, "--version"]) for tool in (self.nvcc, self.ptxas) if tool]
        self.toolkit = "".join(versions).encode()
        self.method = hashlib.sha256(b"".join(map(Path.read_bytes, sorted(tools)))).digest()

    def cached(self, key: bytes, make: Callable[[], str]) -> str:
        path = self.cache / hashlib.sha256(self.toolkit + key).hexdigest()
        if not path.exists():
            self.cache.mkdir(parents=True, exist_ok=True)
            unfinished = path.with_suffix(f".{os.getpid()}")
            unfinished.write_text(make())
            unfinished.replace(path)
        return path.read_text()

    def compile(self, program: Program, variant: str, ptx: Path) -> None:
        """A variant is a compiler, or a pass for heddle to skip."""
        skip = "" if variant in ("heddle", "nvcc") else variant
        if variant == "nvcc" and self.nvcc:
            command = nvcc_command(self.nvcc, ARCHITECTURE)
            key = repr(command).encode() + program.source.read_bytes()
            ptx.write_text(
                self.cached(key, lambda: compile_to_ptx(command, program, ptx).read_text())
            )
        elif self.stand_in:
            target = ARCHITECTURE.replace("sm", "compute")
            command = [self.stand_in, program.source, f"-arch={target}"]
            ptx.write_text(run(command, {"HEDDLE_SKIP_PASSES": skip}))
        else:
            compile_to_ptx(heddle_command(self.heddle, ARCHITECTURE), program, ptx, skip)
        if self.keep:
            self.keep.mkdir(parents=True, exist_ok=True)
            (self.keep / ptx.name).write_bytes(ptx.read_bytes())

    def examine(self, program: Program, ptx: Path) -> str:
        kernels = simulate(self.ptx_run, program, ptx, counts=True)
        for figures in kernels.values():
            figures["work"] = figures["warp_instructions"] - figures["moves"]
        if self.ptxas:
            add_resources(self.ptxas, ptx, kernels)
        return json.dumps(kernels)

    def measure_one(self, variant: str, program: Program) -> Kernels:
        with tempfile.TemporaryDirectory() as folder:
            ptx = Path(folder, f"{program.source.stem}.{variant}.ptx")
            self.compile(program, variant, ptx)
            text = self.cached(self.method + ptx.read_bytes(), lambda: self.examine(program, ptx))
        kernels: Kernels = json.loads(text)
        return kernels

    def measure(self, variant: str, programs: Iterable[Program]) -> Kernels:
        with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            parts = pool.map(partial(self.measure_one, variant), programs)
            return {name: figures for part in parts for name, figures in part.items()}


def column(kernels: Kernels, heading: str) -> dict[str, int]:
    """Empty if it was not measured."""
    keys = COLUMNS[heading]
    return {name: sum(f[key] for key in keys) for name, f in kernels.items() if keys[0] in f}


def ratios(ours: Kernels, theirs: Kernels, heading: str) -> dict[str, float]:
    """Of the kernels in which neither figure is zero."""
    mine, other = column(ours, heading), column(theirs, heading)
    return {name: mine[name] / other[name] for name in other if mine[name] and other[name]}


def mean_ratio(ours: Kernels, theirs: Kernels, heading: str) -> float | None:
    found = ratios(ours, theirs, heading)
    return geometric_mean(found.values()) if found else None


def shown(ratio: float | None, digits: int) -> str:
    return "-" if ratio is None else f"{ratio:.{digits}f}"


def print_table(title: str, headings: list[str], ours: Kernels, theirs: Kernels) -> None:
    print(f"\n{title}: heddle, nvcc, ratio")
    print(" " * NAME_WIDTH + "".join(f"{heading:>22}" for heading in headings))
    for name in ours:
        cells = (
            f"{column(ours, h)[name]:8} {column(theirs, h).get(name, '-'):>7} "
            f"{shown(ratios(ours, theirs, h).get(name), 2):>5}"
            for h in headings
        )
        print(f"{name:{NAME_WIDTH}}{''.join(cells)}")
    means = (f"{shown(mean_ratio(ours, theirs, heading), 3):>22}" for heading in headings)
    print(f"{'geometric mean':{NAME_WIDTH}}{''.join(means)}")


def print_goals(ours: Kernels, theirs: Kernels) -> None:
    print()
    for heading, goal in MEAN_GOALS.items():
        if mean := mean_ratio(ours, theirs, heading):
            outcome = "met" if round(mean, 9) <= goal else "MISSED"
            print(f"Goal: {heading} at most {goal:.2f} in the mean: {outcome} ({mean:.3f})")
    for goal_text, heading, sign in (
        ("no kernel with more transactions", "transactions", 1),
        ("no new spills", "spilled bytes", 1),
        ("no kernel at lower occupancy", "resident warps", -1),
    ):
        mine, other = column(ours, heading), column(theirs, heading)
        worse = [name for name in other if sign * (mine[name] - other[name]) > 0]
        if other:
            print(f"Goal: {goal_text}: " + (f"MISSED by {' '.join(worse)}" if worse else "met"))


def compare(bench: Bench, programs: list[Program]) -> None:
    ours = bench.measure("heddle", programs)
    theirs = bench.measure("nvcc", programs) if bench.nvcc else {}
    print(f"The results of {len(ours)} kernels are right")
    for title, headings in TABLES.items():
        if column(ours, headings[0]):
            print_table(title, headings, ours, theirs)
    if theirs:
        print_goals(ours, theirs)


def optional_passes() -> list[str]:
    return re.findall(r'X\(\w+, "([\w-]+)"\)', (BENCH.parent / "src/opt/opt.h").read_text())


def compare_passes(bench: Bench, programs: list[Program], passes: list[str]) -> None:
    with_all = bench.measure("heddle", programs)
    print("With each pass over without it: the geometric mean, then the kernels that change")
    for name in passes:
        without = bench.measure(name, programs)
        print(f"\n{name}" + (": no figure changes" if without == with_all else ""), flush=True)
        for heading in COLUMNS:
            after, before = column(with_all, heading), column(without, heading)
            changes = [f"{k} {before[k]}>{after[k]}" for k in after if after[k] != before[k]]
            if changes:
                mean = shown(mean_ratio(with_all, without, heading), 3)
                print(f"  {heading:{NAME_WIDTH}}{mean:>6}  {', '.join(changes)}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filters", nargs="*", help="a set, or part of a file's name")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--heddle", type=Path, help="another compiler than the build's")
    parser.add_argument("--stand-in", action="store_true", help="compile with that for NVRTC")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for the PTX")
    parser.add_argument("--cache", type=Path, metavar="FOLDER", help="BUILD/beside_nvcc by default")
    parser.add_argument("--without-nvcc", action="store_true", help="only heddle's side")
    parser.add_argument("--passes", action="store_true", help="what each optional pass gains")
    parser.add_argument("--pass", dest="chosen", action="append", choices=optional_passes())
    options = parser.parse_args()
    try:
        programs, bench = find_programs(options.filters), Bench(options)
        if options.passes or options.chosen:
            compare_passes(bench, programs, options.chosen or optional_passes())
            return 0
        for group in dict.fromkeys(program.group for program in programs):
            print(f"\n== The {group} set of CUDA kernels", flush=True)
            compare(bench, [program for program in programs if program.group == group])
    except (WorkloadError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
