"""Times five workloads on a GPU, as OpenMP built by heddle and as plain CUDA built by nvcc.

From sm_80 on it also times both compilers' builds of one GEMM for tensor cores.
"""

import argparse
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from ports import SOURCES, WORKLOADS, Workload, agreeing_rates, run_on_device, verdict
from workloads import WorkloadError, run

SPEED_GOAL, DOT_GOAL = 0.95, 0.9
TENSOR_GEMM = Workload("tensor_gemm", "GFLOP/s", 0)


def find_gpu(heddle: Path, is_simulated: bool) -> tuple[str, str]:
    """Its description and architecture."""
    listing = run([heddle, "--list-devices"])
    found = re.search(r"^cuda +device 0: (.*?, (sm_\d+), .*)", listing, re.MULTILINE)
    if not found or ("simulat" in found[1].lower() and not is_simulated):
        raise WorkloadError(f"there is no GPU:\n{listing}")
    return found[1], found[2]


def workloads_for(architecture: str) -> list[Workload]:
    return [*WORKLOADS, TENSOR_GEMM] if int(architecture.removeprefix("sm_")) >= 80 else WORKLOADS


def build_both(build: Path, architecture: str, is_simulated: bool, scratch: Path) -> None:
    nvcc = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")
    if not nvcc:
        raise WorkloadError("nvcc is not on PATH")
    harness, port = scratch / "main.o", scratch / "cuda.o"
    run(["cc", "-O2", "-c", SOURCES / "main.c", "-o", harness])
    heddle = build / "bin/heddle"
    run([heddle, "-O3", SOURCES / "openmp.c", harness, "-o", scratch / "heddle"])
    by_nvcc: list[str] = [
        nvcc,
        "-O3",
        f"-arch={architecture}",
        "-ptx" if is_simulated else "-cubin",
    ]
    run([*by_nvcc, SOURCES / "kernels.cu", "-o", scratch / "kernels"])
    if TENSOR_GEMM in workloads_for(architecture):
        source, flags = SOURCES / "tensor_gemm.cu", ["--emit=ptx", f"--offload-arch={architecture}"]
        run([heddle, "-O3", *flags, source, "-o", scratch / "tensor_gemm.heddle"])
        run([*by_nvcc, source, "-o", scratch / "tensor_gemm.nvcc"])
    run(
        [
            nvcc,
            "-O2",
            "-Xcompiler=-fno-threadsafe-statics,-fno-exceptions",
            "-c",
            SOURCES / "launches.cpp",
            "-o",
            port,
        ]
    )
    # Any library of that name will do for linking, and this one is sure to be there.
    driver = build / "lib/heddle/sim/libcuda.so.1"
    run(
        [
            "cc",
            "-O2",
            "-DWITH_TENSOR_CORES",
            SOURCES / "main.c",
            port,
            driver,
            "-o",
            scratch / "cuda",
        ]
    )


def run_both(workload: Workload, is_simulated: bool, scratch: Path) -> list[str]:
    """What heddle's version and the port print."""
    arguments = [workload.name, *(["small"] if is_simulated else [])]
    if workload == TENSOR_GEMM:
        modules = [scratch / "tensor_gemm.heddle", scratch / "tensor_gemm.nvcc"]
        return [run([scratch / "cuda", *arguments], {"CUDA_KERNELS": str(m)}) for m in modules]
    return [
        run_on_device("cuda", scratch / "heddle", arguments),
        run([scratch / "cuda", *arguments], {"CUDA_KERNELS": str(scratch / "kernels")}),
    ]


def measure(workload: Workload, rounds: int, is_simulated: bool, scratch: Path) -> list[float]:
    """The best rates of heddle's version and of the port, which take turns."""
    best = [0.0, 0.0]
    for _ in range(rounds):
        outputs = run_both(workload, is_simulated, scratch)
        best = list(map(max, best, agreeing_rates(workload, outputs)))
    return best


def compare(workloads: list[Workload], rounds: int, scratch: Path) -> None:
    print(f"{'':22}{'heddle':>10}{'CUDA':>10}  ratio")
    rates = {}
    for workload in workloads:
        ours, theirs = rates[workload.name] = measure(workload, rounds, False, scratch)
        print(f"{workload.name:12}{workload.unit:10}{ours:10.1f}{theirs:10.1f}  ", end="")
        print(verdict(ours / theirs, SPEED_GOAL), flush=True)
    print(f"{'dot over triad':44}{verdict(rates['dot'][0] / rates['triad'][0], DOT_GOAL)}")


def rehearse(workloads: list[Workload], scratch: Path) -> None:
    for workload in workloads:
        measure(workload, 1, True, scratch)
        print(f"{workload.name:12}the results agree; simulated, so there are no times", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--rounds", type=int, default=3, help="timed runs; the best one counts")
    parser.add_argument(
        "--simulated", action="store_true", help="only check results, on small sizes"
    )
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    build = args.build.resolve()
    os.environ["HEDDLE_DEVICE"] = "cuda"
    if args.simulated:
        os.environ["LD_LIBRARY_PATH"] = str(build / "lib/heddle/sim")
    try:
        description, architecture = find_gpu(build / "bin/heddle", args.simulated)
        print(f"\nBeside CUDA on {description}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            build_both(build, architecture, args.simulated, Path(folder))
            if args.simulated:
                rehearse(workloads_for(architecture), Path(folder))
            else:
                compare(workloads_for(architecture), args.rounds, Path(folder))
    except WorkloadError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
