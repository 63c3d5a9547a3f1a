#!/usr/bin/env python3
"""Runs cudafilters-benchmark with the given arguments, and adds the peers' times to its table."""

import math
import re
import shutil
import statistics
import subprocess
import sys
import time
import timeit

import cupy as cp
import cupyx
from cupyx.scipy import ndimage

import cudafilters

TYPES = {
    "u8": ("uint8", 255),
    "i8": ("int8", 127),
    "u16": ("uint16", 65535),
    "i16": ("int16", 4095),
    "u32": ("uint32", 4e9),
    "i32": ("int32", 2e9),
    "u64": ("uint64", 1e19),
    "i64": ("int64", 9e18),
    "f32": ("float32", 1),
    "f64": ("float64", 1),
}
NAME = re.compile(r"([23])d-(\w+)-(r|s|box|ball)([\d.x]+)-(\w+)(-zero)?(?:@([\dx]+))?")
COLUMNS = [
    "npp_kernel_ms",
    "cupy_kernel_ms",
    "cupy_host_to_host_ms",
    "cupy_pinned_ms",
    "device_copy_ms",
    "bus_floor_ms",
    "numpy_to_numpy_ms",
]

# CuPy's time grows with the window. Larger ones would take many seconds, or minutes to compile.
LARGEST_WINDOW = {"median": 1000, "rank": 1000, "dilate": 40000, "binary": 40000}


def per_axis(text, dimension):
    """In array order: z first."""
    numbers = [float(part) for part in text.split("x")]
    return (numbers + numbers[:1] * dimension)[:dimension][::-1]


def make_image(shape, type_name, zero_mean, is_mask):
    dtype, top = TYPES[type_name]
    axes = cp.ogrid[tuple(slice(length) for length in shape)]
    wave = cp.sin(0.031 * axes[-1]) * cp.sin(0.043 * axes[-2]) * (cp.cos(0.057 * axes[0]) if len(shape) == 3 else 1)
    if is_mask:
        return (wave > 0.3).astype(dtype)
    return (top * ((-0.1 if zero_mean else 0.4) + 0.35 * wave + 0.2 * cp.random.random(shape))).astype(dtype)


def make_filter(family, element, extents):
    """CuPy's nearest equivalent, or None."""
    window = [2 * int(radius) + 1 for radius in extents]
    separable = element == "box" and family == "dilate"
    if not separable and math.prod(window) > LARGEST_WINDOW.get(family, math.inf):
        return None
    offsets = cp.ogrid[tuple(slice(-int(radius), int(radius) + 1) for radius in extents)]
    ball = sum((offset / (radius + 0.5)) ** 2 for offset, radius in zip(offsets, extents, strict=True)) <= 1
    footprint = {"footprint": ball} if element == "ball" else {"size": window}
    structure = ball if element == "ball" else cp.ones(window, bool)
    return {
        "median": lambda image: ndimage.median_filter(image, window, mode="nearest"),
        "rank": lambda image: ndimage.percentile_filter(image, 50, **footprint, mode="nearest"),
        "mean": lambda image: ndimage.uniform_filter(image, window, mode="nearest"),
        "gauss": lambda image: ndimage.gaussian_filter(image, extents, mode="nearest", truncate=2.6),
        "recursive": lambda image: ndimage.gaussian_filter(image, extents, mode="nearest"),
        "dilate": lambda image: ndimage.grey_dilation(image, **footprint, mode="nearest"),
        "binary": lambda image: ndimage.binary_dilation(image, structure),
    }.get(family)


def make_ours(family, element, extents):
    """The same workload through our Python package, or None."""
    return {
        "median": lambda image: cudafilters.median(image, extents, device="gpu"),
        "mean": lambda image: cudafilters.mean(image, extents, device="gpu"),
        "gauss": lambda image: cudafilters.gaussian(image, extents, device="gpu"),
        "recursive": lambda image: cudafilters.recursive_gaussian(image, extents, device="gpu"),
        "dilate": lambda image: cudafilters.dilate(image, extents, shape=element, device="gpu"),
        "binary": lambda image: cudafilters.dilate(image, extents, shape=element, binary=1, device="gpu"),
    }.get(family)


def milliseconds(work):
    """The median of nine warm runs, or one warm run of slow work."""
    times = []
    while len(times) < 10 and (len(times) < 2 or times[-1] < 100):
        cp.cuda.Device().synchronize()
        start = time.perf_counter()
        work()
        cp.cuda.Device().synchronize()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def measure_transfers(image, ours, peer):
    """The bus alone, and the calls from host memory to host memory. Either call may be None."""
    pageable, other = image.get(), cp.empty_like(image)
    pinned_input, pinned_output = cupyx.empty_like_pinned(pageable), cupyx.empty_like_pinned(pageable)
    pinned_input[...] = pageable
    up, down = cp.cuda.Stream(non_blocking=True), cp.cuda.Stream(non_blocking=True)

    def both_ways():
        other.set(pinned_input, stream=up)
        image.get(stream=down, out=pinned_output, blocking=False)

    def through_pinned_memory():
        other.set(pinned_input)
        peer(other).view(image.dtype).get(out=pinned_output)

    times = {"device_copy_ms": milliseconds(lambda: cp.copyto(other, image)), "bus_floor_ms": milliseconds(both_ways)}
    if ours:
        times["numpy_to_numpy_ms"] = 1000 * statistics.median(
            timeit.repeat(lambda: ours(pageable), number=1, repeat=16)[1:]
        )
    if peer:
        times["cupy_host_to_host_ms"] = milliseconds(lambda: peer(cp.asarray(pageable)).get())
        times["cupy_pinned_ms"] = milliseconds(through_pinned_memory)
    return times


def measure_peers(name, with_transfers):
    match = NAME.fullmatch(name)
    if not match:
        return {}
    dimension, family, element, extents, type_name, zero_mean, size = match.groups()
    size = size or ("5120x3584" if dimension == "2" else "512x512x256")
    shape = tuple(int(length) for length in per_axis(size, int(dimension)))
    image = make_image(shape, type_name, zero_mean, family == "binary")
    settings = family, element, per_axis(extents, int(dimension))
    times, peer = {}, make_filter(*settings)
    if peer:
        times["cupy_kernel_ms"] = milliseconds(lambda: peer(image))
    if with_transfers:
        times |= measure_transfers(
            image, make_ours(*settings), peer if peer and times["cupy_kernel_ms"] < 200 else None
        )
    if dimension == "2" and shutil.which("cudafilters-npp"):
        printed = subprocess.run(
            ["timeout", "10", "cudafilters-npp", name], capture_output=True, text=True, check=False
        )
        if printed.returncode == 0 and printed.stdout != "-":
            times["npp_kernel_ms"] = float(printed.stdout)
    return times


def main():
    ours = subprocess.run(["cudafilters-benchmark", *sys.argv[1:]], stdout=subprocess.PIPE, text=True, check=False)
    header, *rows = (line.split("\t") for line in ours.stdout.splitlines())
    print(*header[:-1], *COLUMNS, header[-1], sep="\t")
    ratios = {"kernel against the faster peer": [], "Update against ITK": []}
    for name, kernel, update, first_call, itk, algorithm in rows:
        times = measure_peers(name, with_transfers=update != "-")
        cells = [f"{times[peer]:.5g}" if peer in times else "-" for peer in COLUMNS]
        print(name, kernel, update, first_call, itk, *cells, algorithm, sep="\t", flush=True)
        if kernels := [times[peer] for peer in COLUMNS[:2] if peer in times]:
            ratios["kernel against the faster peer"].append(min(kernels) / float(kernel))
        if itk != "-":
            ratios["Update against ITK"].append(float(itk) / float(update))
    for title, values in ratios.items():
        if values:
            mean = statistics.geometric_mean(values)
            print(f"{title}: {mean:.1f}x over {len(values)} rows, at least {min(values):.2f}x", file=sys.stderr)
    return ours.returncode


if __name__ == "__main__":
    sys.exit(main())
