"""Seeded images and transforms of SimpleITK. CUDAFILTERS_TEST_SEED and CUDAFILTERS_TEST_CASES choose the seeds."""

import contextlib
import os

import numpy as np
from volumes import sitk

INTEGERS = ("uint8", "int8", "uint16", "int16", "uint32", "int32")
TYPES = (*INTEGERS, "uint64", "int64", "float32", "float32", "float64")


@contextlib.contextmanager
def threads(count):
    """ITK's sums of reals depend on it."""
    before = sitk.ProcessObject.GetGlobalDefaultNumberOfThreads()
    sitk.ProcessObject.SetGlobalDefaultNumberOfThreads(count)
    try:
        yield
    finally:
        sitk.ProcessObject.SetGlobalDefaultNumberOfThreads(before)


def each_case(count, check):
    first = int(os.environ.get("CUDAFILTERS_TEST_SEED", 0))
    for seed in range(first, first + int(os.environ.get("CUDAFILTERS_TEST_CASES", count))):
        try:
            check(Case(seed))
        except BaseException as error:
            vars(error).setdefault("__notes__", []).append(f"CUDAFILTERS_TEST_SEED={seed}")
            raise


class Case:
    def __init__(self, seed):
        self.random = np.random.default_rng(seed)
        self.dimension = self.pick(2, 3)
        self.size = self.random.integers(4, (70, 30) if self.dimension == 2 else (36, 14, 10)).tolist()
        self.spacing = self.pick([1.0] * self.dimension, self.reals(0.4, 2.5), self.reals(0.4, 2.5))
        self.origin = self.pick([0.0] * self.dimension, self.reals(-80, 80))
        self.direction = self.pick(np.eye(self.dimension), self.turn(3))

    def pick(self, *choices):
        return choices[self.random.integers(len(choices))]

    def reals(self, low, high, count=None):
        return self.random.uniform(low, high, count or self.dimension).tolist()

    def turn(self, angle):
        skew = np.triu(self.random.uniform(-angle, angle, (self.dimension,) * 2) / 2, 1)
        identity = np.eye(self.dimension)
        return (identity + skew - skew.T) @ np.linalg.inv(identity - skew + skew.T)

    def place(self, pixels):
        image = sitk.GetImageFromArray(pixels, isVector=pixels.ndim > self.dimension)
        image.SetSpacing(self.spacing)
        image.SetOrigin(self.origin)
        image.SetDirection(self.direction.ravel().tolist())
        return image

    def waves(self):
        """Smooth, from about -1 to 1."""
        indices = np.indices(self.size[::-1]).T
        return sum(np.sin(indices @ self.reals(-0.6, 0.6) + self.random.random() * 6).T for _ in range(3)) / 3

    def grey(self, dtype, channels=()):
        values = self.random.random((*self.size[::-1], *channels))
        if np.dtype(dtype).kind == "f":
            return self.place(((values - self.pick(0, 0.4)) * self.pick(1, 3000)).astype(dtype))
        limits = np.iinfo(dtype)
        low, high = self.pick((0, 5), (0, 120), (max(limits.min, -(2**40)), min(limits.max, 2**40)))
        return self.place((low + values * (high - low)).astype(dtype))

    def labels(self, dtype):
        count = self.pick(2, 4, 9, 100)
        specks = self.random.random(self.size[::-1]) < self.pick(0, 0.05, 1)
        values = np.where(specks, self.random.integers(0, count, specks.shape), (self.waves() + 1) / 2 * count).astype(
            int
        )
        shift = self.pick(0, -1) if np.dtype(dtype).kind != "u" else 0
        return self.place((values * self.pick(1, 1 if np.dtype(dtype).itemsize == 1 else 300) + shift).astype(dtype))

    def field(self, length):
        return self.place(np.stack([self.waves() * length for _ in self.size], -1))

    def transform(self, image, depth=0):
        middle = image.TransformContinuousIndexToPhysicalPoint([size / 2 for size in self.size])
        kind = self.pick("affine", "spline", "field", "affine" if depth else "composite")
        if kind == "affine":
            matrix = self.turn(self.pick(0, 0.1, 1)) * self.pick(1, 1.1)
            return sitk.AffineTransform(
                matrix.ravel().tolist(), self.pick(self.reals(-1, 1), [0.5] * len(middle)), middle
            )
        if kind == "spline":
            spline = sitk.BSplineTransformInitializer(image, self.random.integers(1, 4, self.dimension).tolist())
            spline.SetParameters(self.reals(-3, 3, spline.GetNumberOfParameters()))
            return spline
        if kind == "field":
            field = self.field(3)
            return sitk.DisplacementFieldTransform(self.pick(field, field[(slice(1, None, 2),) * self.dimension]))
        return sitk.CompositeTransform([self.transform(image, 1) for _ in range(self.pick(2, 3))])
