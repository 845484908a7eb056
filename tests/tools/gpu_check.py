"""Runs the device tests and then the benchmarks on a real GPU, as cuda and as vulkan, without lit.

The tests are the files whose RUN lines use %each-device, the workloads at their small sizes,
random loops, and the table of forms. Of each file it carries out the steps that build programs and
that run them on each device. FileCheck is left out: the GPU must print what the CPU device does, or
fail as expected.
"""

import argparse
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[2]
EACH_DEVICE = ROOT / "tests/tools/each_device.py"
LOOP_SEEDS = range(8)
TEST_SECONDS = 300
# By device and name: the script in bench/, and its seconds.
BENCHMARKS = {
    "cuda": {
        "benchmark": ("beside_cuda.py", 170),
        "overlap": ("overlap.py", 80),
        "ptx": ("time_ptx.py", 120),
    },
    "vulkan": {"benchmark": ("beside_glsl.py", 170)},
}
# What --simulated takes for a GPU, and how the benchmarks are then run.
STAND_INS = {"cuda": ("SIMULATOR", "--simulated"), "vulkan": ("SOFTWARE RENDERER", "--small")}


@dataclass(frozen=True)
class Test:
    name: str
    script: str  # for bash, with lit's substitutions still to be made
    source: Path = ROOT


def run_lines(text: str) -> list[str]:
    lines = "\n".join(re.findall(r"RUN: *(.*)", text))
    return lines.replace("\\\n", "").splitlines()


def steps_of(text: str) -> Iterator[str]:
    for line in run_lines(text):
        for step in map(str.strip, line.split("&&")):
            if "%each-device" in step:
                yield re.sub(r"( 2>&1)? \| FileCheck.*", "", step)
            elif re.search(r"(-o|>) %t\S*$", step) and not step.startswith("not "):
                yield step.replace("-lmpfr", "-DWITHOUT_MPFR")


def find_tests(kind: str, gpu: str) -> Iterator[Test]:
    if kind == "cuda":
        sm = re.findall(r"sm_(\d+)", gpu)[0]
        forms = "%python %root/tests/forms/Inputs/check.py results --heddle %heddle"
        yield Test("every form", f"{forms} --runner %each-device --gpu {sm}")
    for source in sorted([*(ROOT / "tests").rglob("*.c"), *(ROOT / "tests").rglob("*.cu")]):
        text = source.read_text(errors="replace")
        if any("%each-device" in line for line in run_lines(text)):
            yield Test(str(source.relative_to(ROOT)), "\n".join(steps_of(text)), source)
    for source in sorted((ROOT / "bench/kernels").glob("*.c")):
        check = f"%python %root/bench/check.py --runner %each-device --only {source.stem}"
        yield Test(str(source.relative_to(ROOT)), f"{check} %heddle -O3")
    compare = "%python %root/tests/differential/compare.py loops --heddle %heddle"
    for seed in LOOP_SEEDS:
        yield Test(f"loops, seed {seed}", f"{compare} --runner %each-device --seeds {seed}")


def run_until(command: list[str], deadline: float, quietly: bool) -> tuple[bool, str]:
    """Whether it succeeded in time, and its output if it ran `quietly`."""
    if time.monotonic() >= deadline:
        return False, "there was no time left for it"
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE if quietly else None,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            output = process.communicate(timeout=deadline - time.monotonic())[0] or ""
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            os.killpg(process.pid, signal.SIGKILL)
            return False, f"{process.communicate()[0] or ''}\nit was stopped before it ended"
    return process.returncode == 0, output


def passes(test: Test, build: Path, deadline: float) -> bool:
    with TemporaryDirectory() as folder:
        paths = {
            "%each-device": EACH_DEVICE,
            "%heddle": build / "bin/heddle",
            "%python": sys.executable,
            "%root": ROOT,
            "%build": build,
            "%cc": "cc",
            "%s": test.source,
            "%S": test.source.parent,
            "%t": Path(folder, "test"),
        }
        script = re.sub("|".join(paths), lambda name: shlex.quote(str(paths[name[0]])), test.script)
        is_right, output = run_until(["bash", "-exo", "pipefail", "-c", script], deadline, True)
    print(f"ok      {test.name}" if is_right else f"FAILED  {test.name}\n{output}", flush=True)
    return is_right


class NoGpuError(Exception):
    pass


def find_gpu(kind: str, build: Path, is_simulated: bool) -> str:
    """Its description."""
    listing = subprocess.run(
        [build / "bin/heddle", "--list-devices"], stdout=subprocess.PIPE, text=True, check=False
    )
    found = re.search(rf"^{kind} +(device 0|not found): (.*)", listing.stdout, re.MULTILINE)
    if not found:
        sys.exit(f"gpu-check: {build}/bin/heddle does not work here")
    if found[1] == "not found":
        raise NoGpuError(found[2])
    is_stand_in = bool(re.search("simulat|software", found[2], re.IGNORECASE))
    if is_stand_in and not is_simulated:
        simulator = "libcuda.so.1 is heddle's simulator"
        raise NoGpuError(simulator if kind == "cuda" else "there is only a software renderer")
    if is_simulated and not is_stand_in:
        raise NoGpuError("a real one needs no rehearsal")
    return found[2]


def check_gpu(kind: str, build: Path, options: argparse.Namespace) -> tuple[bool, str]:
    """Whether all is right, and a summary."""
    start = time.monotonic()
    os.environ.update(HEDDLE_TEST_GPUS=kind, HEDDLE_DEVICE=kind)
    stand_in, rehearsal_flag = STAND_INS[kind]
    place = f"the {stand_in}, not a GPU" if options.simulated else f"the GPU, as {kind}"
    gpu = find_gpu(kind, build, options.simulated)
    print(f"On {place}: {gpu}", flush=True)

    tests = [test for test in find_tests(kind, gpu) if re.search(options.only, test.name)]
    # Each process that uses the GPU takes about half a gigabyte of its memory.
    with ThreadPoolExecutor(min(len(os.sched_getaffinity(0)), 8)) as pool:
        results = list(pool.map(lambda test: passes(test, build, start + TEST_SECONDS), tests))
    summary = f"{sum(results)} of {len(tests)} tests passed"
    for name, (script, seconds) in BENCHMARKS[kind].items():
        if not re.search(options.only, name):
            continue
        command = [sys.executable, str(ROOT / "bench" / script), "--build", str(build)]
        command += [rehearsal_flag] if options.simulated else []
        is_right, why = run_until(command, time.monotonic() + seconds, False)
        results.append(is_right)
        summary += f", {name} " + ("ran" if is_right else f"FAILED{why}")
    summary = f"On {place}, in {time.monotonic() - start:.0f} s: {summary}"
    return bool(results) and all(results), summary


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="or an installation")
    parser.add_argument("--device", choices=BENCHMARKS, help="only this kind")
    parser.add_argument(
        "--simulated", action="store_true", help="try it out on the simulator and on lavapipe"
    )
    parser.add_argument("--only", metavar="REGEX", default="", help="of tests and benchmarks")
    options = parser.parse_args()
    build = options.build.resolve()
    if not (build / "bin/heddle").exists():
        sys.exit(f"gpu-check: there is no bin/heddle in {build}")

    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    os.environ.pop("HEDDLE_TEST_PTXAS", None)
    if options.simulated:
        os.environ["LD_LIBRARY_PATH"] = str(build / "lib/heddle/sim")
    outcomes = []
    for kind in [options.device] if options.device else BENCHMARKS:
        try:
            outcomes.append(check_gpu(kind, build, options))
        except NoGpuError as why:
            print(f"gpu-check: there is no GPU for {kind}: {why}", file=sys.stderr)
    for _, summary in outcomes:
        print(f"\n{summary}")
    return 0 if outcomes and all(is_right for is_right, _ in outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
