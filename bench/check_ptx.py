"""Checks any compiler's PTX for the CUDA kernels against host references, on the simulator."""

import argparse
import sys
import tempfile
from pathlib import Path

from cuda_programs import compile_to_ptx, find_programs, simulate
from workloads import WorkloadError


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", default=[], help="a set, or part of a name")
    parser.add_argument("ptx_run", type=Path)
    parser.add_argument("compiler", nargs=argparse.REMAINDER, help="with its flags for PTX")
    args = parser.parse_args()
    kernels = 0
    try:
        with tempfile.TemporaryDirectory() as folder:
            for program in find_programs(args.only):
                ptx = Path(folder, f"{program.source.stem}.ptx")
                compile_to_ptx(args.compiler, program, ptx)
                kernels += len(simulate(args.ptx_run, program, ptx, counts=False))
    except WorkloadError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    print(f"{kernels} kernels agree")
    return 0


if __name__ == "__main__":
    sys.exit(main())
