"""SciPy as the reference for tests that read our files with each format's own Python library."""

import numpy as np
import pytest
from command import run, succeed

ndimage = pytest.importorskip("scipy.ndimage")


def speckle(shape, dtype="int16", top=200, seed=0):
    return (np.random.default_rng(seed).random(shape) * top).astype(dtype)


def median(pixels, *radius):
    """Without radii, 1 along every axis."""
    return ndimage.median_filter(pixels, [2 * each + 1 for each in radius] or 3, mode="nearest")


def assert_same(actual, expected):
    np.testing.assert_array_equal(actual, expected, strict=True)


def copy(source, target, *options):
    succeed("median", source, target, "--radius", "0", *options)


def warn(*words, saying):
    """Expects success, and one warning."""
    result = run(*words)
    assert result.returncode == 0 and result.stderr.count("\n") == 1, result
    assert "warning" in result.stderr and saying in result.stderr, result.stderr
