"""Makes each harness's first inputs from the repository's tests."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent / "tests"
LARGEST = 6000
IR_HEADER_SIZE = 24


def test_files(*suffixes: str) -> Iterator[tuple[str, bytes]]:
    """Gives the suffix and text of each test, and of each part that split-file would cut out."""
    for path in sorted(TESTS.rglob("*")):
        if not path.is_file() or "tools" in path.relative_to(TESTS).parts:
            continue
        first, *rest = re.split(rb"(?m)^(?://|#)--- (\S+)\n", path.read_bytes())
        names = [path.name, *(name.decode() for name in rest[::2])]
        for name, text in zip(names, [first, *rest[1::2]], strict=True):
            bare = re.sub(rb"(?m)^\s+|//.*", b"", text).strip()
            if bare and Path(name).suffix in suffixes:
                yield Path(name).suffix, bare + b"\n"


def output_of(command: list[str], text: bytes) -> bytes:
    return subprocess.run(command, input=text, capture_output=True, check=False).stdout


def compiled(build: Path, stage: str) -> Iterator[bytes]:
    """Gives that stage of the tests that compile without a host compiler."""
    for suffix, text in test_files(".cl", ".cu"):
        if len(text) > LARGEST:
            continue
        if suffix == ".cl":
            command = [f"{build}/bin/heddle", f"--emit={stage}", "-x", "cl", "-", "-o", "-"]
            yield output_of(command, text)
        elif stage == "ptx":
            kernels = re.sub(rb"(?s)int main\(.*", b"", text)
            yield output_of([f"{build}/tests/nvrtc-compile", "/dev/stdin", "-arch=sm_90"], kernels)


def preprocessor(_build: Path) -> Iterator[bytes]:
    for path in sorted((TESTS / "preprocess").rglob("*.t*t")):
        for number, part in enumerate(re.split(rb"\n\n|--- \S+\n", path.read_bytes())):
            yield bytes([number % 4]) + part
    for _, text in test_files(".c", ".cu", ".cl", ".h"):
        if b"#define" in text:
            yield b"\2" + text[:1000] + b"\f\f" + text[:200]


def parser(_build: Path) -> Iterator[bytes]:
    for suffix, text in test_files(".c", ".cu", ".cl"):
        if suffix == ".cu":
            yield b"\2" + re.sub(rb"(?s)int main\(.*", b"", text)
        yield {".c": b"\0", ".cl": b"\1", ".cu": b"\3"}[suffix] + text


def ir(build: Path) -> Iterator[bytes]:
    for text in [*(text for _, text in test_files(".ir")), *compiled(build, "ir")]:
        command = [f"{build}/tests/heddle-opt", "--emit-binary", "/dev/stdin"]
        yield output_of(command, text)[IR_HEADER_SIZE:]


def ptx(build: Path) -> Iterator[bytes]:
    yield from (text for _, text in test_files(".ptx"))
    yield from (text for _, text in test_files(".test", ".c") if b".version" in text)
    yield from compiled(build, "ptx")


MAKERS = {"preprocessor": preprocessor, "parser": parser, "ir": ir, "ptx": ptx}


def write(harness: str, build: Path, folder: Path) -> None:
    folder.mkdir(parents=True)
    for number, seed in enumerate(MAKERS[harness](build)):
        if 0 < len(seed) <= LARGEST:
            (folder / f"seed-{number}").write_bytes(seed)
