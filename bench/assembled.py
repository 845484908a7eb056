"""What ptxas makes of a module for sm_90: registers, spills, instructions and occupancy."""

import re
import struct
from pathlib import Path

from cuda_runs import blocks
from workloads import run

ARCHITECTURE = "sm_90"
INSTRUCTION_BYTES, NOP, OPCODE_MASK = 16, 0x918, 0xFFF


def count_instructions(cubin: bytes) -> dict[str, int]:
    """By function, without the padding. Reading the ELF file spares the need for a disassembler."""
    (table,) = struct.unpack_from("<Q", cubin, 0x28)
    entry_size, count, names_index = struct.unpack_from("<3H", cubin, 0x3A)
    sections = [struct.unpack_from("<I20xQQ", cubin, table + i * entry_size) for i in range(count)]
    names = sections[names_index][1]
    counts = {}
    for name_at, start, size in sections:
        name = cubin[names + name_at : cubin.index(0, names + name_at)].decode()
        if name.startswith(".text."):
            places = range(start, start + size, INSTRUCTION_BYTES)
            opcodes = [struct.unpack_from("<H", cubin, at)[0] & OPCODE_MASK for at in places]
            while opcodes[-1] == NOP:
                opcodes.pop()
            counts[name.removeprefix(".text.")] = len(opcodes)
    return counts


def resident_warps(threads: int, registers: int, shared: int) -> int:
    """Of the 64 that a multiprocessor can hold. Worked out here, not by the compiler under test."""
    warps = blocks(threads, 32)
    by_registers = 4 * (16384 // (256 * blocks(registers, 8))) // warps
    by_shared = 228 * 1024 // (128 * blocks(shared + 1024, 128))
    return warps * min(32, 64 // warps, by_registers, by_shared)


def add_resources(ptxas: str, ptx: Path, kernels: dict[str, dict[str, int]]) -> None:
    cubin = ptx.with_suffix(".cubin")
    log = run(
        ["sh", "-c", '"$@" 2>&1', "sh", ptxas, "-v", f"-arch={ARCHITECTURE}", ptx, "-o", cubin]
    )
    instructions = count_instructions(cubin.read_bytes())
    for part in log.split("Compiling entry function '")[1:]:
        name = part.partition("'")[0]
        kernel = kernels[name]
        kernel["registers"] = int(re.findall(r"Used (\d+) registers", part)[0])
        kernel["spills"] = sum(map(int, re.findall(r"(\d+) bytes spill", part)))
        shared = kernel["dynamic_shared"] + sum(map(int, re.findall(r"(\d+) bytes smem", part)))
        kernel["occupancy"] = resident_warps(kernel["threads"], kernel["registers"], shared)
        kernel["sass"] = instructions[name]
