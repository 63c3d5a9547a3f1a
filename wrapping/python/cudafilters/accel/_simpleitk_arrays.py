"""SimpleITK's copies between large images and arrays, on all cores. It copies a turned array pixel by pixel."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._images.simpleitk import is_worth_stacking, own_pixels, stack
from . import _slabs
from ._early_start import expect_filters
from ._functions import rebind, replace
from ._slabs import copy_into, is_large

sitk: Any = __import__("SimpleITK")


def _filling(original: Callable[..., Any]) -> Callable[..., Any]:
    def set_image_from_array(array: Any, image: Any) -> Any:
        if is_large(array) and (pixels := own_pixels(image)).dtype == array.dtype:
            copy_into(pixels.reshape(array.shape), array)
            return None
        return original(array, image)

    return set_image_from_array


def _stacking(original: Callable[..., Any]) -> Callable[..., Any]:
    def get_image_from_array(arr: Any, isVector: Any = None) -> Any:  # noqa: N803
        if not is_large(arr):
            return original(arr, isVector)
        expect_filters()
        is_vector = arr.ndim == 4 if isVector is None else bool(isVector)
        if arr.ndim != 3 + is_vector or not is_worth_stacking(arr[0].nbytes, len(arr)):
            return original(arr, isVector)
        image = stack(original(arr[0], is_vector), len(arr))
        copy_into(own_pixels(image).reshape(arr.shape), arr)
        return image

    return get_image_from_array


def _copying(original: Callable[..., Any]) -> Callable[..., Any]:
    def get_array_from_image(image: Any) -> Any:
        if (
            type(image) is sitk.Image
            and image.GetNumberOfPixels() >= _slabs.LEAST_PIXELS
            and "label" not in image.GetPixelIDTypeAsString()
        ):
            pixels = sitk.GetArrayViewFromImage(image)
            return copy_into(np.empty(pixels.shape, pixels.dtype), pixels)
        return original(image)

    return get_array_from_image


def hook() -> None:
    rebind(sitk.extra, "_SetImageFromArray", _filling)
    replace(sitk.GetImageFromArray, _stacking)
    replace(sitk.GetArrayFromImage, _copying)
