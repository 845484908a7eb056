#!/usr/bin/env python3
"""Runs a program on the CPU device and then on each GPU, where it must print the same.

HEDDLE_TEST_GPUS names the GPUs, as in "cuda" or "sim:sm_90 vulkan". If HEDDLE_TEST_PTXAS names
a ptxas, that must accept every module that the program loads. If HEDDLE_TEST_VALIDATE_VULKAN is
set, so must spirv-val, and the validation layers must say nothing. If HEDDLE_TEST_NATIVE is set,
the CPU device runs it with native code too.
"""

import argparse
import json
import math
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import vulkan_checks

TIMEOUT_SECONDS = 240
# A module is assembled for its own architecture and for these, so that two runs cover four.
LATER_ARCHITECTURES = {"sm_75": ["sm_80"], "sm_90": ["sm_120"]}
# Devices add up a reduction in different orders.
TOLERANCE = 1e-9
# On a slow link a copy is still running when the host goes on; on a fast one the two race.
BACKENDS = ["cc", "native"]
LINKS = ["cpu:1", "cpu:100"]
MOST_TIMES_BY_HAND = 1.1


class CheckError(Exception):
    pass


class FailedRunError(CheckError):
    """The program failed, or not in the way that it should."""


def execute(command: list[str], settings: dict[str, str]) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            env={**os.environ, **settings},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise CheckError(str(error)) from error


def assemble(ptxas: str, module: Path) -> None:
    own = module.suffixes[-2].removeprefix(".")
    for architecture in [own, *LATER_ARCHITECTURES.get(own, [])]:
        done = execute([ptxas, f"-arch={architecture}", str(module), "-o", f"{module}.cubin"], {})
        if done.returncode:
            raise CheckError(f"ptxas refuses the {own} module for {architecture}:\n{done.stderr}")


def check_ran_there(kind: str, stats_file: Path) -> int:
    """Returns the bytes that were copied."""
    stats = json.loads(stats_file.read_text()) if stats_file.exists() else {}
    if stats.get("device") != kind or not stats.get("launches"):
        raise CheckError(f"it launched nothing there: {stats}")
    return int(stats["bytes_to_device"] + stats["bytes_from_device"])


def run_on(device: str, command: list[str], message: str | None) -> tuple[str, int]:
    """Returns the output and the bytes copied. With a `message` it must fail and say that."""
    kind, _, variant = device.partition(":")
    copied = 0
    with TemporaryDirectory() as folder:
        stats_file = Path(folder, "stats.json")
        settings = {
            "HEDDLE_DEVICE": kind,
            "HEDDLE_STATS": str(stats_file),
            "HEDDLE_CUDA_SAVE_PTX": folder,
        }
        if variant in BACKENDS:
            settings["HEDDLE_CPU_BACKEND"] = variant
        elif variant:
            settings["HEDDLE_CPU_LINK_GBS" if kind == "cpu" else "HEDDLE_SIM_ARCH"] = variant
        validates = kind == "vulkan" and bool(os.environ.get("HEDDLE_TEST_VALIDATE_VULKAN"))
        if validates:
            settings |= vulkan_checks.settings_for(Path(folder))
        done = execute(command, settings)
        if validates and (said := vulkan_checks.complaints(Path(folder), not done.returncode)):
            raise CheckError(said)
        transcript = f"it exited with {done.returncode}\n{done.stdout}{done.stderr}"
        if message is None:
            if done.returncode:
                raise FailedRunError(transcript)
            copied = check_ran_there(kind, stats_file)
        elif not done.returncode or not re.search(message, done.stderr):
            raise FailedRunError(f"it should fail with '{message}', but {transcript}")
        sys.stderr.write(done.stderr)
        if ptxas := os.environ.get("HEDDLE_TEST_PTXAS"):
            for module in sorted(Path(folder).glob("*.ptx")):
                assemble(ptxas, module)
    return done.stdout, copied


def words_agree(left: str, right: str) -> bool:
    if all(re.fullmatch(r"-?\d+\.\d+(e[-+]\d+)?", word) for word in (left, right)):
        return math.isclose(float(left), float(right), rel_tol=TOLERANCE)
    return left == right


def check_same(found: str, expected: str) -> None:
    left, right = re.split(r"(\s)", found), re.split(r"(\s)", expected)
    if len(left) != len(right) or not all(map(words_agree, left, right)):
        raise CheckError(f"it printed\n{found}but on the first device\n{expected}")


def check_bytes(copied: int, output: str, by_hand: str, arguments: list[str]) -> None:
    """`by_hand` is a number of bytes, or a version of the program that copies so many."""
    if by_hand.isdigit():
        goal = int(by_hand)
    else:
        expected, goal = run_on(LINKS[-1], [by_hand, *arguments], None)
        check_same(output, expected)
    if copied > goal * MOST_TIMES_BY_HAND:
        raise CheckError(f"it copied {copied} bytes, {copied / goal:.2f} times the {goal} by hand")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only-gpus", action="store_true", help="leave out the CPU device")
    parser.add_argument(
        "--may-differ", action="store_true", help="print each output under a line '== DEVICE'"
    )
    parser.add_argument("--fails-with", metavar="REGEX", help="it must fail, and say this")
    parser.add_argument(
        "--vulkan-limit", metavar="REGEX", help="on vulkan it may instead fail, and say this"
    )
    parser.add_argument("--links", action="store_true", help="also the CPU device behind a link")
    parser.add_argument("--by-hand", metavar="BYTES|PROGRAM", help="it may copy a tenth more")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    gpus = os.environ.get("HEDDLE_TEST_GPUS", "").split()
    if not gpus or not options.command:
        parser.error("it needs a command, and HEDDLE_TEST_GPUS")

    outputs: dict[str, str] = {}
    has_native = os.environ.get("HEDDLE_TEST_NATIVE")
    unlinked = [f"cpu:{backend}" for backend in BACKENDS] if has_native else ["cpu"]
    cpus = [] if options.only_gpus else [*unlinked, *LINKS * options.links]
    for device in cpus + gpus:
        try:
            outputs[device], copied = run_on(device, options.command, options.fails_with)
            # Without a link, a download costs no more than a copy within the device.
            if options.by_hand and device not in unlinked:
                check_bytes(copied, outputs[device], options.by_hand, options.command[1:])
            if not options.may_differ:
                check_same(outputs[device], next(iter(outputs.values())))
        except CheckError as error:
            limit = (
                device == "vulkan" and isinstance(error, FailedRunError) and options.vulkan_limit
            )
            if limit and re.search(limit, str(error)):
                continue
            print(f"on {device}: {error}", file=sys.stderr)
            return 1
    if options.may_differ:
        print(*(f"== {device}\n{output}" for device, output in outputs.items()), sep="", end="")
    else:
        print(*list(outputs.values())[-1:], end="")
    return 0


if __name__ == "__main__":
    sys.exit(main())
