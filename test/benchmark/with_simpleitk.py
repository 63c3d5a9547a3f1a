#!/usr/bin/env python3
"""with_simpleitk.py WORKLOADS...: times SimpleITK on workloads of cudafilters-benchmark, once each.

This gives ITK's time in a fully optimized build, whichever way this project was built.
"""

import re
import sys
import time
from functools import lru_cache

import numpy as np
import SimpleITK as sitk

NAME = re.compile(r"([23])d-(\w+)-(r|s|box|ball)(\d+)-(\w+)(?:@([\dx]+))?")
TYPES = {"u8": ("uint8", 255), "u16": ("uint16", 65535), "i16": ("int16", 4095), "f32": ("float32", 1)}
ELEMENTS = {"box": sitk.sitkBox, "ball": sitk.sitkBall}


@lru_cache
def make_image(size, type_name, is_mask):
    """The benchmark's pattern of smooth waves and noise."""
    dtype, top = TYPES[type_name]
    x, y, *z = (axis.astype("float32") for axis in np.ogrid[tuple(map(slice, size[::-1]))][::-1])
    wave = np.sin(0.031 * x) * np.sin(0.043 * y) * (np.cos(0.057 * z[0]) if z else 1)
    noise = np.random.default_rng(0).random(wave.shape, "float32")
    return sitk.GetImageFromArray((wave > 0.3 if is_mask else top * (0.4 + 0.35 * wave + 0.2 * noise)).astype(dtype))


def milliseconds(name):
    dimension, family, element, extent, type_name, size = NAME.fullmatch(name).groups()
    size = size or ("5120x3584" if dimension == "2" else "512x512x256")
    image = make_image(tuple(map(int, size.split("x"))), type_name, family == "binary")
    radius = [int(extent)] * int(dimension)
    run = {
        "median": lambda: sitk.Median(image, radius),
        "mean": lambda: sitk.Mean(image, radius),
        "gauss": lambda: sitk.DiscreteGaussian(image, float(extent) ** 2),
        "recursive": lambda: sitk.SmoothingRecursiveGaussian(image, float(extent)),
        "dilate": lambda: sitk.GrayscaleDilate(image, radius, ELEMENTS[element]),
        "binary": lambda: sitk.BinaryDilate(image, radius, ELEMENTS[element]),
    }[family]
    start = time.perf_counter()
    run()
    return 1000 * (time.perf_counter() - start)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    print("workload", f"SimpleITK {sitk.__version__}", sep="\t")
    for workload in sys.argv[1:]:
        print(workload, f"{milliseconds(workload):.5g}", sep="\t", flush=True)
