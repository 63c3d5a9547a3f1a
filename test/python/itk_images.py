"""Images of `itk`, and running it with and without the accelerator in one process."""

import contextlib

import numpy as np
import pytest
from cases import assert_same, random_image

from cudafilters import _runtime

itk = pytest.importorskip("itk")


def image_of(dtype, shape=(7, 10, 13), change=lambda pixels: pixels):
    image = itk.image_from_array(change(random_image(shape, dtype)).astype(dtype))
    image.SetSpacing((0.5, 0.8, 1.5)[: len(shape)])
    image.SetOrigin((4, -5, 6)[: len(shape)])
    return image


@contextlib.contextmanager
def accelerator():
    itk.Image  # noqa: B018
    from cudafilters.accel import _itk

    _runtime.set_last_run(None)
    _itk.hook(itk.ITKCommonBasePython)
    try:
        yield
    finally:
        _itk.pipeline.takes_all = False


def pixels(image):
    """Without an update."""
    return itk.array_from_image(image, update=False).tolist() if image.GetBufferedRegion().GetNumberOfPixels() else None


def same(scenario):
    """A scenario returns plain values."""
    expected = scenario()
    with accelerator():
        assert scenario() == expected


def assert_identical(actual, expected):
    assert type(actual) is type(expected)
    assert_same(np.asarray(actual), np.asarray(expected))
    if not isinstance(expected, np.ndarray):
        assert actual.GetBufferedRegion() == expected.GetBufferedRegion()
        assert actual.IsSameImageGeometryAs(expected, 0, 0)
