"""Times gemm, nbody and dot on one Vulkan device, as OpenMP built by heddle and as GLSL.

The GLSL is tuned first: it competes with the fastest of its ways to bind arrays and to launch.
"""

import argparse
import os
import re
import shutil
import sys
import tempfile
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from ports import SOURCES, WORKLOADS, Workload, agreeing_rates, rate_of, run_on_device, verdict
from workloads import WorkloadError, run

GOAL = 0.9
PORTED = ["gemm", "nbody", "dot"]
BINDINGS = {"descriptors": [], "addresses": ["-DBY_ADDRESS"]}
GROUP_SIZES = [64, 256]
REDUCING_GROUPS = [128, 2048]


@dataclass(frozen=True)
class Tuning:
    binding: str
    group_size: int
    groups: int  # that share a reduction; otherwise 0

    def __str__(self) -> str:
        return f"{self.binding}, {self.groups or ''} groups of {self.group_size}".replace("  ", " ")


@dataclass(frozen=True)
class Setup:
    device: str
    size: str
    scratch: Path

    def run_glsl(self, workload: Workload, tuning: Tuning) -> str:
        settings = {
            "GLSL_DEVICE": self.device,
            "GLSL_SHADERS": str(self.scratch / tuning.binding),
            "GLSL_GROUP_SIZE": str(tuning.group_size),
            "GLSL_GROUPS": str(tuning.groups),
        }
        return run([self.scratch / "glsl", workload.name, self.size], settings)


def build_both(heddle: Path, scratch: Path) -> None:
    harness, shaders = scratch / "main.o", SOURCES / "glsl"
    run(["cc", "-O2", "-DFOR_GLSL", "-c", SOURCES / "main.c", "-o", harness])
    run([heddle, "-O3", SOURCES / "openmp.c", harness, "-o", scratch / "heddle"])
    run(["cc", "-O2", shaders / "launches.c", harness, "-lvulkan", "-o", scratch / "glsl"])
    for (binding, flags), shader in product(BINDINGS.items(), shaders.glob("*.comp")):
        (scratch / binding).mkdir(exist_ok=True)
        module = scratch / binding / f"{shader.stem}.spv"
        run(["glslangValidator", "--target-env", "vulkan1.2", *flags, shader, "-o", module])


def tune(setup: Setup, workload: Workload) -> Tuning:
    groups = REDUCING_GROUPS if workload.name == "dot" else [0]
    tunings = [Tuning(*choice) for choice in product(BINDINGS, GROUP_SIZES, groups)]
    return max(tunings, key=lambda tuning: rate_of(setup.run_glsl(workload, tuning)))


def compare(setup: Setup, workload: Workload, rounds: int) -> None:
    tuning, best = tune(setup, workload), [0.0, 0.0]
    for _ in range(rounds):
        outputs = [
            run_on_device("vulkan", setup.scratch / "heddle", [workload.name, setup.size]),
            setup.run_glsl(workload, tuning),
        ]
        best = list(map(max, best, agreeing_rates(workload, outputs)))
    print(f"{workload.name:8}{workload.unit:10}{best[0]:10.3f}{best[1]:10.3f}  ", end="")
    print(f"{verdict(best[0] / best[1], GOAL)}  (GLSL: {tuning})", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--rounds", type=int, default=3, help="timed runs; the best one counts")
    parser.add_argument("--small", action="store_true", help="use the sizes meant for tests")
    parser.add_argument("--only", action="append", choices=PORTED)
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    heddle = args.build.resolve() / "bin/heddle"
    os.environ["HEDDLE_DEVICE"] = "vulkan"
    try:
        found = re.search(r"^vulkan +device 0: (.*)", run([heddle, "--list-devices"]), re.MULTILINE)
        if not found or not shutil.which("glslangValidator"):
            print(f"\nNot beside GLSL: there is no {'glslangValidator' if found else 'device'}")
            return 0
        is_software = "software" in found[1]
        size = "small" if args.small else "medium" if is_software else "full"
        print(f"\nBeside GLSL on {found[1].removesuffix(' (in use)')}")
        print(f"{'':18}{'heddle':>10}{'GLSL':>10}  ratio", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            build_both(heddle, Path(folder))
            for workload in WORKLOADS:
                if workload.name in (args.only or PORTED):
                    compare(Setup(found[1], size, Path(folder)), workload, args.rounds)
    except WorkloadError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
