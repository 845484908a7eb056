"""Runs libFuzzer on each harness in turn, and fails if there are findings. See docs/testing.md."""

import argparse
import os
import re
import resource
import subprocess
import sys
from pathlib import Path

import seeds


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def fuzz(harness: str, options: argparse.Namespace) -> bool:
    """Goes on after a finding. The corpus stays, so that the next run starts from it."""
    folder = options.fuzz_build / "work" / harness
    corpus, findings, log = folder / "corpus", folder / "findings", folder / "log"
    if not corpus.exists():
        seeds.write(harness, options.build, corpus)
    findings.mkdir(exist_ok=True)
    command = [
        f"{options.fuzz_build}/fuzz/fuzz-{harness}",
        *("-fork=1", "-ignore_crashes=1", "-ignore_timeouts=1", "-ignore_ooms=1"),
        *("-timeout=30", "-rss_limit_mb=2000", f"-max_len={seeds.LARGEST}"),
        "-entropic=0",  # with this many edges, that schedule takes most of the time
        f"-max_total_time={options.seconds}",
        f"-artifact_prefix={findings}/",
        str(corpus),
    ]
    settings = {**os.environ, "ASAN_OPTIONS": "symbolize=0", "UBSAN_OPTIONS": "symbolize=0"}
    start = cpu_seconds()
    with log.open("wb") as output:
        subprocess.run(command, env=settings, stdout=output, stderr=output, check=False)
    runs = re.findall(r"(?m)^#(\d+): cov", log.read_text(errors="replace"))
    found = [path for path in findings.iterdir() if not path.name.startswith("slow")]
    print(
        f"{harness}: {runs[-1] if runs else 'no'} inputs in {cpu_seconds() - start:.0f} s of CPU "
        f"time; {len(found)} findings in {findings}",
        flush=True,
    )
    return bool(runs) and not found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="an ordinary one, for seeds")
    parser.add_argument("--fuzz-build", type=Path, required=True)
    parser.add_argument("--seconds", type=int, default=60, help="for each harness")
    parser.add_argument("harnesses", nargs="+", choices=list(seeds.MAKERS))
    options = parser.parse_args()
    results = [fuzz(harness, options) for harness in options.harnesses]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
