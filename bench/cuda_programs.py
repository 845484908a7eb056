"""The CUDA files that are compared with nvcc's builds, and how each compiler makes PTX of them."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cuda_cases
import cuda_more_cases
from cuda_runs import Case, Simulator, run_case
from workloads import Command, WorkloadError, run

BENCH = Path(__file__).resolve().parent
SETS = {
    "first": (BENCH.parent / "tests/sim/Inputs/kernels", cuda_cases.CASES),
    "second": (BENCH / "cuda", cuda_more_cases.CASES),
}


@dataclass(frozen=True)
class Program:
    group: str
    source: Path
    case: Case


def find_programs(filters: Sequence[str]) -> list[Program]:
    """Those of a named set or with one of the words in their file's name; all if there are none."""
    programs = []
    for group, (folder, cases) in SETS.items():
        by_name = {case.__name__: case for case in cases}
        for source in sorted(folder.glob("*.cu")):
            programs.append(Program(group, source, by_name[source.stem.partition("_")[2]]))

    def matches(program: Program, word: str) -> bool:
        return word == program.group or word in program.source.name

    for word in filters:
        if not any(matches(program, word) for program in programs):
            names = " ".join([*SETS, *(program.source.stem for program in programs)])
            raise WorkloadError(f"nothing matches '{word}'; there are: {names}")
    return [p for p in programs if not filters or any(matches(p, word) for word in filters)]


def find_tool(name: str) -> str | None:
    return shutil.which(name) or shutil.which(f"/usr/local/cuda/bin/{name}")


def heddle_command(heddle: Path, architecture: str) -> Command:
    return [heddle, "-O3", "--emit=ptx", f"--offload-arch={architecture}"]


def nvcc_command(nvcc: str, architecture: str) -> Command:
    return [nvcc, "-O3", "-ptx", f"-arch={architecture}"]


def compile_to_ptx(compiler: Command, program: Program, ptx: Path, skip: str = "") -> Path:
    run([*compiler, program.source, "-o", ptx], {"HEDDLE_SKIP_PASSES": skip} if skip else None)
    return ptx


def simulate(ptx_run: Path, program: Program, ptx: Path, counts: bool) -> dict[str, dict[str, int]]:
    """Checks the results of every kernel, and returns what the simulator knows of each."""
    simulator = Simulator(ptx_run, ptx, counts)
    try:
        run_case(program.case, simulator)
    except WorkloadError as error:
        raise WorkloadError(f"{ptx.name}: {error}") from error
    if missed := set(re.findall(r"\.entry (\w+)", ptx.read_text())) - set(simulator.kernels):
        raise WorkloadError(f"{ptx.name}: no case runs {min(missed)}")
    return simulator.kernels
