#!/usr/bin/env python3
"""grey.py CT [ROWS...]: times the grey filters beside CuPy and cuCIM, in milliseconds, and checks them."""

from functools import partial

import cupy as cp
import numpy as np
from cupyx.scipy import ndimage
from on_ct import compare, enlarged, skimage

import cudafilters as cf

OF_RECORD = ("resample-nearest", "resample-linear", "resample-bspline", "gradient-magnitude-s2", "vesselness-s2")


def small_rotation(shape):
    """By 5 degrees within the slices and 2 across them, about the middle."""
    matrix = np.eye(3)
    for axes, angle in (([1, 2], np.radians(5)), ([0, 1], np.radians(2))):
        turn = np.eye(3)
        turn[np.ix_(axes, axes)] = [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
        matrix = matrix @ turn
    middle = (np.array(shape) - 1) / 2
    return np.column_stack([matrix, middle - matrix @ middle])


def make_rows(source, shape):
    """For each name: what makes the input, our call, and the peers' calls."""
    ct, affine = enlarged(source, shape), small_rotation(shape)
    on_device = cp.asarray(affine)

    def floats():
        return ct.astype("float32")

    def bone():
        return (ct > 200).view("uint8")

    rows = {
        f"resample-{name}": (
            make,
            partial(cf.resample, affine=affine, interpolation=name, outside=0),
            {"cupy": partial(ndimage.affine_transform, matrix=on_device, order=order)},
        )
        for name, order, make in (("nearest", 0, bone), ("linear", 1, floats), ("bspline", 3, floats))
    }
    rows["gradient-magnitude-s2"] = (
        floats,
        partial(cf.gradient_magnitude, sigma=2),
        {"cupy": partial(ndimage.gaussian_gradient_magnitude, sigma=2)},
    )
    rows["vesselness-s2"] = (
        floats,
        partial(cf.vesselness, scales=2),
        {"cucim": lambda x: skimage.filters.frangi(x, sigmas=[2], gamma=5, black_ridges=False)},
    )
    alone = {
        "gradient-magnitude": cf.gradient_magnitude,
        "laplacian-s2": partial(cf.laplacian, sigma=2),
        "unsharp-s1": cf.unsharp,
        "bilateral-s1": cf.bilateral,
        "diffuse-gradient-n5": cf.diffuse,
        "diffuse-curvature-n5": partial(cf.diffuse, method="curvature"),
        "curvature-flow-n5": cf.curvature_flow,
    }
    return rows | {name: (floats, call, {}) for name, call in alone.items()}


if __name__ == "__main__":
    raise SystemExit(compare(__doc__, make_rows, OF_RECORD))
