"""SimpleITK as the independent writer, reader and reference."""

import numpy as np
import pytest

sitk = pytest.importorskip("SimpleITK")

OBLIQUE = (0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1)


def make_volume(shape=(9, 21, 34), dtype="int16", vectors=False):
    pixels = (np.random.default_rng(0).random(shape) * 250).astype(dtype)
    image = sitk.GetImageFromArray(pixels, isVector=vectors)
    if image.GetDimension() == 3:
        image.SetSpacing((0.5, 1, 3))
        image.SetOrigin((4, -5, 6))
        image.SetDirection(OBLIQUE)
    return image


def assert_same_image(actual, expected, geometry=True):
    actual = actual if isinstance(actual, sitk.Image) else sitk.ReadImage(actual)
    np.testing.assert_array_equal(sitk.GetArrayViewFromImage(actual), sitk.GetArrayViewFromImage(expected), strict=True)
    if geometry:
        for part in ("GetOrigin", "GetSpacing", "GetDirection"):
            assert getattr(actual, part)() == pytest.approx(getattr(expected, part)(), abs=1e-4)


def split(mask, height):
    depth = sitk.SignedMaurerDistanceMap(mask, insideIsPositive=True, squaredDistance=False, useImageSpacing=True)
    peaks = sitk.RegionalMaxima(sitk.HMaxima(depth, height), fullyConnected=True)
    seeds = sitk.ConnectedComponent(sitk.Mask(peaks, mask), True)
    return sitk.Mask(sitk.MorphologicalWatershedFromMarkers(-depth, seeds, markWatershedLine=False), mask)
