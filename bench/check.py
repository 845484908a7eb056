"""Checks every workload's results at its small size, on both versions of the CPU code."""

import argparse
import json
import re
import sys
import tempfile
from pathlib import Path

from workloads import WorkloadError, build, check_results, find_sources, run, run_checked


def check_on_cpu(program: Path, source: Path) -> None:
    stats = program.with_suffix(".json")
    on_cpu = {"HEDDLE_DEVICE": "cpu", "HEDDLE_STATS": str(stats)}
    baseline = {**on_cpu, "HEDDLE_CPU_ISA": "baseline", "HEDDLE_CPU_BACKEND": "cc"}
    for environment in (on_cpu, baseline):
        run_checked(program, source, small=True, environment=environment)
        if not json.loads(stats.read_text())["launches"]:
            raise WorkloadError(f"{source.stem} launched nothing on the device")
        stats.unlink()


def check_on_gpus(runner: Path, program: Path, source: Path) -> None:
    text = run([runner, "--only-gpus", "--may-differ", program, "small"])
    _, *parts = re.split(r"^== (.*)\n", text, flags=re.MULTILINE)
    if not parts:
        raise WorkloadError(f"{source.stem} ran on no GPU")
    for device, output in zip(parts[::2], parts[1::2], strict=True):
        check_results(f"{source.stem} on {device}", output, source, small=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runner", type=Path, help="each_device.py, to check on GPUs too")
    parser.add_argument("--only", action="append", default=[], metavar="WORKLOAD")
    parser.add_argument("compiler")
    parser.add_argument("flags", nargs=argparse.REMAINDER)
    args = parser.parse_args()
    try:
        sources = find_sources(args.only)
    except WorkloadError as error:
        parser.error(str(error))
    right = 0
    with tempfile.TemporaryDirectory() as scratch:
        for source in sources:
            try:
                program = build([args.compiler, *args.flags], source, Path(scratch, source.stem))
                check_on_cpu(program, source)
                if args.runner:
                    check_on_gpus(args.runner, program, source)
                right += 1
            except WorkloadError as error:
                print(error)
    print(f"{right} of {len(sources)} right")
    return 0 if right == len(sources) else 1


if __name__ == "__main__":
    sys.exit(main())
