"""Launches and host references for the kernels in bench/cuda: see cuda_runs.py."""

import cmath
import itertools
import math
from array import array
from ctypes import c_float

from cuda_runs import Buffer, Case, Runner, Steps, blocks, dot, expect, integers, noise, zeros


def clamp(value: int, low: int, high: int) -> int:
    return max(low, min(high, value))


def compressed_rows(rows: int, longest: int) -> tuple[Buffer, Buffer]:
    """Where each row of a square sparse matrix starts, and the columns of its elements."""
    starts = array("i", itertools.accumulate(integers(rows, 0, longest + 1), initial=0))
    return starts, integers(starts[-1], 0, rows)


def convolution(run: Runner) -> Steps:
    width, height = run.size(90, 8192), run.size(30, 4096)
    image, taps, out = noise(width * height), noise(25), zeros(width * height)
    grid = (blocks(width, 32), blocks(height, 8))
    run("convolution", grid, (32, 8), out, image, taps, width, height)
    yield

    def around(y: int, x: int) -> list[float]:
        places = itertools.product(range(y - 2, y + 3), range(x - 2, x + 3))
        return [image[clamp(v, 0, height - 1) * width + clamp(u, 0, width - 1)] for v, u in places]

    expect(out, (dot(taps, around(y, x)) for y in range(height) for x in range(width)), 1e-5)


def spmv(run: Runner) -> Steps:
    rows = run.size(500, 1 << 20)
    starts, columns = compressed_rows(rows, 32)
    values, x, y = noise(len(columns)), noise(rows), zeros(rows)
    run("spmv", blocks(rows, 128), 128, y, starts, columns, values, x, rows)
    yield
    spans = itertools.pairwise(starts)
    expect(y, (dot(values[a:b], (x[c] for c in columns[a:b])) for a, b in spans), 1e-5)


def bitonic(run: Runner) -> Steps:
    n = run.size(2048, 1 << 24)
    keys = integers(n, 0, 1 << 32, "I")
    out = keys[:]
    run("bitonic_tiles", n // 512, 256, out)
    run("bitonic_step", n // 256, 256, out, 1024, 512)
    yield
    wanted = []
    for start in range(0, n, 1024):
        rising, falling = sorted(keys[start : start + 512]), sorted(keys[start + 512 :][:512])[::-1]
        halves = [list(map(min, rising, falling)), list(map(max, rising, falling))]
        wanted += halves[1] + halves[0] if start & 1024 else halves[0] + halves[1]
    expect(out, wanted)


def attention(run: Runner) -> Steps:
    count, length, head = run.size(64, 1 << 17), run.size(64, 1024), 32
    queries, keys, values = noise(count * head), noise(length * head), noise(length * head)
    out = zeros(count * head)
    run("attention", count // 64, 64, out, queries, keys, values, length, c_float(0.5))
    yield
    wanted = []
    for q in range(0, len(queries), head):
        scores = (dot(queries[q : q + head], keys[k : k + head]) for k in range(0, len(keys), head))
        weights = [math.exp(0.5 * score) for score in scores]
        wanted += [dot(weights, values[d::head]) / sum(weights) for d in range(head)]
    expect(out, wanted, 1e-5)


def black_scholes(run: Runner) -> Steps:
    n, rate, volatility = run.size(4000, 1 << 24), 0.02, 0.3
    inputs = noise(n, "f", 5, 30), noise(n, "f", 5, 40), noise(n, "f", 0.25, 10)
    calls, puts = zeros(n), zeros(n)
    market = c_float(rate), c_float(volatility)
    run("black_scholes", run.size(4, 4096), 128, calls, puts, *inputs, *market, n)
    yield

    def worth(sign: int, price: float, strike: float, years: float) -> float:
        spread, discounted = volatility * math.sqrt(years), strike * math.exp(-rate * years)
        d1 = math.log(price / discounted) / spread + spread / 2
        first, second = (math.erfc(-sign * d / math.sqrt(2)) / 2 for d in (d1, d1 - spread))
        return sign * (price * first - discounted * second)

    for sign, out in ((1, calls), (-1, puts)):
        expect(out, (worth(sign, *option) for option in zip(*inputs, strict=True)), 5e-5)


def bfs(run: Runner) -> Steps:
    n = run.size(4000, 1 << 21)
    starts, neighbours = compressed_rows(n, 12)
    frontier, queue, queued = array("i", range(0, n, 8)), zeros(n, "i"), zeros(1, "i")
    levels = array("i", [3] + [-1] * 7) * (n // 8)
    graph, count = (starts, neighbours), len(frontier)
    run("bfs", blocks(count, 128), 128, levels, queue, queued, frontier, count, *graph, 4)
    yield
    found = {
        other for v in frontier for other in neighbours[starts[v] : starts[v + 1]] if other % 8
    }
    expect(queued, [len(found)])
    expect(sorted(queue[: len(found)]), sorted(found))
    expect(levels, (4 if v in found else -1 if v % 8 else 3 for v in range(n)))


def kmeans(run: Runner) -> Steps:
    n, clusters, features = run.size(500, 1 << 20), 12, 16
    # Whole coordinates make the distances exact, so that rounding cannot change the nearest.
    points, centres = integers(n * features, 0, 99, "f"), integers(clusters * features, 0, 99, "f")
    owners, changes = zeros(n, "i"), zeros(1, "i")
    arguments = (owners, changes, points, centres, n, clusters, features)
    run("kmeans", blocks(n, 256), 256, *arguments, shared=4 * len(centres))
    yield

    def nearest(point: Buffer) -> int:
        deltas = [centre - x for centre, x in zip(centres, itertools.cycle(point))]
        rows = [deltas[c * features : (c + 1) * features] for c in range(clusters)]
        return min(range(clusters), key=lambda c: dot(rows[c], rows[c]))

    wanted = [nearest(points[i::n]) for i in range(n)]
    expect(owners + changes, [*wanted, n - wanted.count(0)])


def fft(run: Runner) -> Steps:
    count, n = run.size(2, 1 << 16), 256
    roots = [cmath.exp(-2j * math.pi * k / n) for k in range(n)]
    twiddles = array("f", (part for w in roots[: n // 2] for part in (w.real, w.imag)))
    x, out = noise(2 * n * count), zeros(2 * n * count)
    run("fft", count, n // 2, out, x, twiddles)
    yield
    signal = list(map(complex, x[::2], x[1::2]))
    sums = (
        sum(signal[first + j] * roots[j * k % n] for j in range(n))
        for first in range(0, len(signal), n)
        for k in range(n)
    )
    expect(out, (part for z in sums for part in (z.real, z.imag)), 2e-5)


def int8_dot(run: Runner) -> Steps:
    rows, n = run.size(15, 1 << 15), 4096
    weights, x = integers(rows * n, -128, 128, "b"), integers(n, -128, 128, "b")
    out = zeros(rows, "b")
    run("int8_dot", blocks(rows, 8), 256, out, weights, x, rows, n // 16, c_float(1 / 4096))
    yield
    sums = (dot(weights[row * n : row * n + n], x) for row in range(rows))
    expect(out, (clamp(round(total / 4096), -128, 127) for total in sums))


def matvec(run: Runner) -> Steps:
    rows, n = run.size(4, 8192), 4000
    matrix, x, y = noise(rows * n, "d"), noise(n, "d"), zeros(rows, "d")
    run("matvec", rows, 256, y, matrix, x, n)
    yield
    expect(y, (dot(matrix[row * n : row * n + n], x) for row in range(rows)), 1e-12)


def rmsnorm(run: Runner) -> Steps:
    rows, n = run.size(6, 1 << 16), 256
    x, gain, residual, out = noise(rows * n), noise(n), noise(rows * n), zeros(rows * n)
    run("rmsnorm", rows, n, out, x, gain, residual)
    yield
    lines = [x[row * n : row * n + n] for row in range(rows)]
    scales = [(dot(line, line) / n + 1e-6) ** -0.5 for line in lines]
    expect(out, (x[i] * scales[i // n] * gain[i % n] + residual[i] for i in range(rows * n)), 1e-5)


def hash_lookup(run: Runner) -> Steps:
    n, size = run.size(2000, 1 << 24), run.size(2048, 1 << 16)
    wanted_keys, table, slots = integers(n, 1, 1 << 62, "Q"), zeros(size, "Q"), zeros(n, "i")
    slot_of = {}
    for key in wanted_keys[: size * 5 // 8]:
        product = key * 0x9E3779B97F4A7C15 % (1 << 64)
        slot = (product ^ product >> 32) % size
        while table[slot]:
            slot = (slot + 1) % size
        table[slot], slot_of[key] = key, slot
    run("hash_lookup", blocks(n, 256), 256, slots, wanted_keys, n, table, size)
    yield
    expect(slots, (slot_of.get(key, -1) for key in wanted_keys))


def max_pool(run: Runner) -> Steps:
    images, side = run.size(3, 8192), 56
    half = side // 2
    x, out = noise(images * side * side), zeros(images * half * half)
    run("max_pool", run.size(3, 4096), 256, out, x, len(out), side, side, half, half, 3, 2, 1)
    yield
    windows = [range(max(2 * i - 1, 0), 2 * i + 2) for i in range(half)]
    places = itertools.product(range(images), windows, windows)
    expect(out, (max(x[(i * side + v) * side + u] for v in a for u in b) for i, a, b in places))


CASES: list[Case] = [convolution, spmv, bitonic, attention, black_scholes, bfs, kmeans, fft]
CASES += [int8_dot, matvec, hash_lookup, max_pool, rmsnorm]
