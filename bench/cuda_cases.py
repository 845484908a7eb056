"""Launches and host references for the kernels in tests/sim/Inputs/kernels: see cuda_runs.py."""

import itertools
import math
import random
import struct
from array import array
from ctypes import c_double, c_float

from cuda_runs import Case, Runner, Steps, blocks, dot, expect, filled, integers, noise, zeros


def saxpy(run: Runner) -> Steps:
    n = run.size(4000, 1 << 25)
    x, y = noise(n), noise(n)
    out = y[:]
    run("saxpy", blocks(n, 256), 256, n, c_float(2.5), x, out)
    yield
    expect(out, (2.5 * a + b for a, b in zip(x, y, strict=True)), 3e-7)


def block_reduce(run: Runner) -> Steps:
    n = run.size(16000, 1 << 25)
    x, total = noise(n), zeros(1)
    run("block_reduce", run.size(3, 2048), 256, x, total, n)
    yield
    expect(total, [math.fsum(x)], 1e-4)


def prefix_scan(run: Runner) -> Steps:
    n = run.size(5000, 1 << 25)
    tiles = blocks(n, 1024)
    x, out, totals = integers(n, -99, 100), zeros(n, "i"), zeros(tiles, "i")
    run("scan_tiles", tiles, 256, x, out, totals, n)
    offsets = array("i", itertools.accumulate(totals, initial=0))
    run("add_offsets", tiles, 256, out, offsets, n)
    yield
    expect(out, itertools.accumulate(x[:-1], initial=0))


def transpose(run: Runner) -> Steps:
    rows, cols = run.size(88, 4096), run.size(120, 8192)
    x, out = noise(rows * cols), zeros(rows * cols)
    run("transpose", (blocks(cols, 32), blocks(rows, 32)), (32, 8), out, x, rows, cols)
    yield
    expect(out, (x[row * cols + column] for column in range(cols) for row in range(rows)))


def sgemm_8x8(run: Runner) -> Steps:
    m, n, k = run.size(128, 4096), run.size(256, 4096), run.size(64, 2048)
    a, b, c = noise(m * k), noise(k * n), noise(m * n)
    out = c[:]
    run("sgemm_8x8", (n // 128, m // 128), 256, m, n, k, c_float(1.5), a, b, c_float(0.5), out)
    yield
    rows = [a[i * k : i * k + k].tolist() for i in range(m)]
    columns = [b[j::n].tolist() for j in range(n)]
    products = itertools.starmap(dot, itertools.product(rows, columns))
    expect(out, (1.5 * p + 0.5 * old for p, old in zip(products, c, strict=True)), 1e-5)


def softmax(run: Runner) -> Steps:
    rows, cols = run.size(7, 32768), 1000
    x, out = noise(rows * cols, "f", -9, 9), zeros(rows * cols)
    run("softmax", blocks(rows, 4), 128, out, x, rows, cols)
    yield
    sums = [sum(map(math.exp, x[row * cols : (row + 1) * cols])) for row in range(rows)]
    expect([out[i] * sums[i // cols] / math.exp(x[i]) for i in range(len(x))], [1] * len(x), 1e-5)


def layernorm(run: Runner) -> Steps:
    count, n = run.size(3, 16384), 2000
    x, gain, bias = noise(count * n), noise(n), noise(n)
    y, means, scales = zeros(count * n), zeros(count), zeros(count)
    run("layernorm", count, 256, y, means, scales, x, gain, bias, n, c_float(0.001), shared=4 * n)
    yield
    rows = [x[r * n : r * n + n] for r in range(count)]
    mean = [sum(row) / n for row in rows]
    scale = [(sum((v - mean[r]) ** 2 for v in rows[r]) / n + 0.001) ** -0.5 for r in range(count)]
    expect(means + scales, mean + scale, 1e-5)
    normal = ((v - mean[i // n]) * scale[i // n] for i, v in enumerate(x))
    expect(y, (v * gain[i % n] + bias[i % n] for i, v in enumerate(normal)), 1e-5)


def stencil3d(run: Runner) -> Steps:
    nx, ny, nz = run.size(36, 520), run.size(15, 520), run.size(32, 72)
    now, before, out = noise(nx * ny * nz, "d"), noise(nx * ny * nz, "d"), zeros(nx * ny * nz, "d")
    grid = (blocks(nx - 8, 32), blocks(ny - 8, 4))
    run("stencil3d", grid, (32, 4), out, now, before, c_double(0.25), nx, ny, nz)
    yield
    weights = [-205 / 72, 8 / 5, -1 / 5, 8 / 315, -1 / 560]
    wanted = zeros(len(out), "d")
    for x, y, z in itertools.product(range(4, nx - 4), range(4, ny - 4), range(4, nz - 4)):
        i = (z * ny + y) * nx + x
        terms = (weights[abs(r)] * now[i + r * s] for r in range(-4, 5) for s in (1, nx, nx * ny))
        wanted[i] = 2 * now[i] - before[i] + 0.25 * sum(terms)
    expect(out, wanted, 1e-13)


def nbody(run: Runner) -> Steps:
    n = run.size(150, 1 << 16)
    body, velocity, moved = noise(4 * n), noise(4 * n), zeros(4 * n)
    speeds, places = list(velocity), list(body)
    run("nbody", blocks(n, 128), 128, moved, velocity, body, n, c_float(0.125), c_float(0.5))
    yield
    for i, j in itertools.product(range(0, 4 * n, 4), repeat=2):
        delta = [body[j + axis] - body[i + axis] for axis in range(3)]
        pull = body[j + 3] * (dot(delta, delta) + 0.5) ** -1.5
        for axis in range(3):
            speeds[i + axis] += pull * delta[axis] * 0.125
    for i in range(4 * n):
        places[i] += speeds[i] * 0.125 * (i % 4 != 3)
    expect(velocity + moved, speeds + places, 1e-5)


def histogram(run: Runner) -> Steps:
    n = run.size(32003, 1 << 27)
    data, bins = integers(n, 0, 256, "B"), zeros(256, "I")
    run("histogram", run.size(2, 2048), 256, data, n, bins)
    yield
    expect(bins, map(data.tobytes().count, range(256)))


def functor(run: Runner) -> Steps:
    n, grid = run.size(16003, 1 << 24), run.size(2, 2048)
    singles, doubles, whole = noise(n), noise(n, "d"), integers(n, -500, 500)
    gelu, clamped, clamped_whole = zeros(n), zeros(n, "d"), zeros(n, "i")
    run("affine_gelu_f32", grid, 256, gelu, singles, n, c_float(3), c_float(0.5))
    run("affine_clamp_f64", grid, 256, clamped, doubles, n, c_double(2), c_double(0.5))
    run("clamp_i32", grid, 256, clamped_whole, whole, n, -7, 90)
    yield
    shifted = [3 * v + 0.5 for v in singles]
    wanted = (v / 2 * (1 + math.tanh(0.7978845608 * (v + 0.044715 * v**3))) for v in shifted)
    expect(gelu, wanted, 1e-6)
    expect(clamped, (max(-1, min(1, 2 * v + 0.5)) for v in doubles))
    expect(clamped_whole, (max(-7, min(90, v)) for v in whole))


# The order of the kernel's populations. Each is followed by its opposite.
HALF_LATTICE = [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 0), (1, -1, 0), (1, 0, 1), (1, 0, -1)]
HALF_LATTICE += [(0, 1, 1), (0, 1, -1)]
LATTICE = [(0, 0, 0), *((s * x, s * y, s * z) for x, y, z in HALF_LATTICE for s in (1, -1))]
WEIGHTS = [1 / 3] + [1 / 18] * 6 + [1 / 36] * 12
TAU, SMAGORINSKY, GRAVITY = 0.6, 0.02, (1e-3, 2e-3, -1e-3)


def collide(f: list[float]) -> tuple[list[float], float, float]:
    rho = sum(f)
    u = [dot(f, (c[axis] for c in LATTICE)) / rho for axis in range(3)]
    calm = [
        w * rho * (1 + 3 * dot(c, u) + 4.5 * dot(c, u) ** 2 - 1.5 * dot(u, u))
        for w, c in zip(WEIGHTS, LATTICE, strict=True)
    ]
    pairs = list(itertools.product(range(3), repeat=2))
    excess = [a - b for a, b in zip(f, calm, strict=True)]
    stress = [dot(excess, (c[a] * c[b] for c in LATTICE)) for a, b in pairs]
    strain = math.sqrt(2 * dot(stress, stress))
    tau = (TAU + math.sqrt(TAU**2 + 18 * SMAGORINSKY * strain / rho)) / 2
    after = []
    for w, c, rest in zip(WEIGHTS, LATTICE, calm, strict=True):
        shear = dot(stress, (c[a] * c[b] - (a == b) / 3 for a, b in pairs))
        after.append(rest + w * (4.5 * (1 - 1 / tau) * shear + 3 * rho * dot(c, GRAVITY)))
    return after, rho, math.sqrt(dot(u, u))


def lbm_d3q19(run: Runner) -> Steps:
    nx, ny, nz = run.size(120, 256), run.size(3, 128), run.size(3, 64)
    cells = nx * ny * nz
    source = zeros(0, "d")
    for weight in WEIGHTS:
        source += noise(cells, "d", 0.9 * weight, 1.1 * weight)
    wall = filled(cells, "B", lambda: random.random() < 0.05)
    out, fields = zeros(19 * cells, "d"), zeros(2 * cells, "d")
    fluid = struct.pack("<5d", TAU, SMAGORINSKY, *GRAVITY)
    run("lbm_d3q19", (blocks(nx, 128), ny, nz), 128, out, source, wall, fields, fluid, nx, ny, nz)
    yield
    wanted, wanted_fields = [0.0] * len(out), [0.0] * len(fields)
    for here, (z, y, x) in enumerate(itertools.product(range(nz), range(ny), range(nx))):
        if wall[here]:
            continue
        f = []
        for q, (cx, cy, cz) in enumerate(LATTICE):
            origin = ((z - cz) % nz * ny + (y - cy) % ny) * nx + (x - cx) % nx
            opposite = LATTICE.index((-cx, -cy, -cz))
            f.append(source[opposite * cells + here if wall[origin] else q * cells + origin])
        wanted[here::cells], wanted_fields[2 * here], wanted_fields[2 * here + 1] = collide(f)
    expect(out + fields, wanted + wanted_fields, 1e-13)


CASES: list[Case] = [saxpy, block_reduce, prefix_scan, transpose, sgemm_8x8, softmax, layernorm]
CASES += [stencil3d, nbody, histogram, functor, lbm_d3q19]
