"""Checks that random programs print the same with and without -fno-transfer-opt.

compare.py --heddle build/bin/heddle --seeds 0:5000 --jobs 2 --keep failures
compare.py --seeds 17 --reduce --keep failures
"""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from program import Program, source
from syntax import Unit

QUICK_CC = str(Path(__file__).resolve().parents[2] / "tools/quick-cc")
BUILD_SECONDS = 600
RUN_SECONDS = 30
DEVICES = {
    "cpu": {"HEDDLE_DEVICE": "cpu"},
    "link": {"HEDDLE_DEVICE": "cpu", "HEDDLE_CPU_LINK_GBS": "100"},
    "sim": {"HEDDLE_DEVICE": "sim"},
    "vulkan": {"HEDDLE_DEVICE": "vulkan"},
}
GPUS = ["sim", "vulkan"] if "vulkan" in os.environ.get("HEDDLE_TEST_GPUS", "") else ["sim"]


class StepFailedError(Exception):
    pass


@dataclass(frozen=True)
class Run:
    output: str
    bytes_copied: int


@dataclass(frozen=True)
class Outcome:
    seed: int
    failure: str = ""  # its first line says which step failed
    bytes_as_written: int = 0
    bytes_optimised: int = 0


def output_of(step: str, command: list[str], folder: Path, seconds: int, **settings: str) -> str:
    try:
        finished = subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, **settings},
            capture_output=True,
            text=True,
            errors="replace",
            timeout=seconds,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise StepFailedError(f"{step} hangs") from None
    if finished.returncode != 0:
        raise StepFailedError(f"{step} gives {finished.returncode}\n{finished.stderr[:1500]}")
    return finished.stdout


def write_sources(programs: list[Program], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for unit in Unit:
        (folder / unit.value).write_text(source(programs, unit))


def build(options: argparse.Namespace, folder: Path, name: str, *flags: str) -> None:
    # Scalar kernels are the quickest to compile, and move the same bytes.
    settings = {"HEDDLE_CC": QUICK_CC, "HEDDLE_CPU_LANES": "1"} if options.quick else {}
    heddle = [options.heddle, "-O2", "-w", *flags]
    together = [Unit.MAIN.value, Unit.NEAR.value, "apart.o", "-lm", "-pthread", "-o", name]
    for arguments in (["-c", Unit.APART.value], together):
        output_of(f"building {name}", heddle + arguments, folder, BUILD_SECONDS, **settings)


def run(folder: Path, name: str, seed: int, device: str) -> Run:
    settings = {"HEDDLE_STATS": "stats.json", "OMP_WAIT_POLICY": "passive", **DEVICES[device]}
    settings["LSAN_OPTIONS"] = "detect_leaks=0"  # the programs drop pointers
    stats_file = folder / "stats.json"
    stats_file.unlink(missing_ok=True)
    step = f"{name} on {device}"
    output = output_of(step, [f"./{name}", str(seed)], folder, RUN_SECONDS, **settings)
    stats = json.loads(stats_file.read_text()) if stats_file.exists() else {}
    return Run(output, stats.get("bytes_to_device", 0) + stats.get("bytes_from_device", 0))


def reference_runs(options: argparse.Namespace, programs: list[Program], folder: Path) -> list[Run]:
    text = b"".join((folder / unit.value).read_bytes() for unit in Unit)
    saved: Path = (options.cache or folder) / f"{hashlib.sha256(text).hexdigest()}.json"
    if not saved.exists():
        checks = ["-fsanitize=address,undefined", "-fno-sanitize-recover"] * options.sanitize
        build(options, folder, "reference", "-fno-transfer-opt", *checks)
        runs = [run(folder, "reference", program.seed, "cpu") for program in programs]
        saved.parent.mkdir(parents=True, exist_ok=True)
        saved.write_text(json.dumps([vars(each) for each in runs]))
    return [Run(**fields) for fields in json.loads(saved.read_text())]


def check(options: argparse.Namespace, seed: int, folder: Path, reference: Run) -> Outcome:
    runs = {}
    try:
        for device in ["cpu", "link"] + GPUS * (seed % options.sim_every == 0):
            runs[device] = run(folder, "optimised", seed, device)
            if runs[device].output != reference.output:
                return Outcome(seed, f"optimised on {device} prints something else")
    except StepFailedError as failure:
        return Outcome(seed, str(failure))
    return Outcome(seed, "", reference.bytes_copied, runs["link"].bytes_copied)


def compare(options: argparse.Namespace, programs: list[Program]) -> list[Outcome]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_sources(programs, folder)
        try:
            references = reference_runs(options, programs, folder)
            build(options, folder, "optimised")
        except StepFailedError as failure:
            if len(programs) == 1:
                return [Outcome(programs[0].seed, str(failure))]
            half = len(programs) // 2
            return compare(options, programs[:half]) + compare(options, programs[half:])
        pairs = zip(programs, references, strict=True)
        return [check(options, program.seed, folder, reference) for program, reference in pairs]


def reduce(options: argparse.Namespace, program: Program, failure: str) -> None:
    """Drops statements for as long as the program stays valid and fails at the same step."""

    def still_fails() -> bool:
        step = failure.partition("\n")[0]
        return program.is_valid() and compare(options, [program])[0].failure.startswith(step)

    done = set()
    while bodies := [
        body
        for definition in reversed(program.used_definitions())
        for body in (definition.body.nested() if definition.body else [])
        if body not in done
    ]:
        body = bodies[0]
        done.add(body)
        is_function_frame = body is not program.body and any(
            body is definition.body for definition in program.definitions
        )
        size = 0 if is_function_frame else (len(body.statements) + 1) // 2
        while size:
            for end in range(len(body.statements), 0, -size):
                before = body.statements
                body.statements = before[: max(end - size, 0)] + before[end:]
                if not still_fails():
                    body.statements = before
            size //= 2


def compare_batch(options: argparse.Namespace, seeds: range) -> list[Outcome]:
    programs = [Program(seed) for seed in seeds]
    outcomes = compare(options, programs)
    for program, outcome in zip(programs, outcomes, strict=True):
        if not outcome.failure:
            continue
        alone = compare(options, [program])[0] if len(programs) > 1 else outcome
        company = "" if alone.failure else f" (only among {seeds.start}:{seeds.stop})"
        print(f"seed {program.seed}{company}: {alone.failure or outcome.failure}", flush=True)
        if alone.failure and options.reduce:
            reduce(options, program, alone.failure)
        if options.keep:
            write_sources(
                [program] if alone.failure else programs, options.keep / str(program.seed)
            )
    return outcomes


def numbers(text: str) -> range:
    first, _, end = text.partition(":")
    return range(int(first), int(end) if end else int(first) + 1)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--heddle", type=os.path.abspath, default="build/bin/heddle")
    add("--seeds", type=numbers, default="0:20", metavar="FIRST[:END]")
    add("--batch", type=int, default=25, help="programs in one executable")
    add("--sim-every", type=int, default=4, metavar="N", help="run every Nth seed on sim too")
    add("--jobs", type=int, default=1)
    add("--quick", action="store_true", help="cc does not optimise, and kernels are scalar")
    add("--sanitize", action="store_true", help="check the programs with ASan and UBSan")
    add("--cache", type=Path, metavar="FOLDER", help="keep the references' output for a rerun")
    add("--keep", type=Path, metavar="FOLDER", help="save failing programs there")
    add("--reduce", action="store_true", help="make failing programs small first")
    add("--most-bytes", type=float, default=1, metavar="RATIO", help="fail if more are copied")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    seeds, size = options.seeds, options.batch
    batches = [seeds[first : first + size] for first in range(0, len(seeds), size)]
    with ProcessPoolExecutor(options.jobs) as pool:
        results = pool.map(partial(compare_batch, options), batches)
        outcomes = [outcome for result in results for outcome in result]
    failed = sum(bool(outcome.failure) for outcome in outcomes)
    as_written = sum(outcome.bytes_as_written for outcome in outcomes)
    ratio = sum(outcome.bytes_optimised for outcome in outcomes) / max(as_written, 1)
    fewer = sum(outcome.bytes_optimised < outcome.bytes_as_written for outcome in outcomes)
    print(f"{len(outcomes) - failed} agreed, {failed} failed")
    print(f"over a link, {fewer} copied less than as written, and all {ratio:.2f} times as much")
    return 1 if failed or ratio > options.most_bytes else 0


if __name__ == "__main__":
    sys.exit(main())
