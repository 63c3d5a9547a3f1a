"""Arithmetic gives the exact result, where NumPy's own types would wrap around."""

import math
import operator

import numpy as np
import pytest
from cases import assert_same, assert_same_bits, function_of, random_image
from command import refuse, succeed
from volumes import assert_same_image, make_volume, sitk

import cudafilters as cf

pytestmark = pytest.mark.parametrize("device", ["gpu", "cpu"])


def extremes(dtype):
    limits = np.iinfo(dtype)
    return np.array([[limits.min, limits.max, 0, 1], [limits.max, limits.min, 7, limits.max]], dtype)


@pytest.mark.parametrize("name", ["add", "subtract", "multiply"])
def test_integers_never_wrap(name, device):
    exact = {"add": operator.add, "subtract": operator.sub, "multiply": operator.mul}[name]
    for dtype in ("uint8", "int8", "uint16", "int16", "int32"):
        image = extremes(dtype)
        for other in (1024, -3, image[::-1], extremes("uint16")):
            result = function_of(name)(image, other, device=device)
            assert (
                result.dtype.kind in "iu"
                and result.tolist() == exact(image.astype(object), other + np.zeros((2, 4), object)).tolist()
            )


def test_types(device):
    image = random_image(dtype="uint8")
    assert_same(cf.add(image, image, device=device), image.astype("uint16") * 2)
    assert_same(cf.subtract(image, 200, dtype="uint8", device=device), np.zeros_like(image))
    assert_same(cf.multiply(image, 0.1, device=device), image * np.float32(0.1))
    assert_same(cf.multiply(image, 1e-60, device=device), image.astype("f8") * 1e-60)
    assert_same(cf.divide(image, 3, dtype="uint8", device=device), image // 3)
    assert_same(cf.add(image.astype("uint64"), 1, device=device), image + 1.0)
    with np.errstate(all="ignore"):
        assert_same(cf.divide(image, image[::-1], device=device), image.astype("f4") / image[::-1])


def test_logic_and_signs(device):
    a, b = np.array([[0, 0, 2, -1, np.nan]], "float32"), np.array([[0, 255, 1, 0, 1]], "uint8")
    assert_same(cf.and_(a, b, device=device), np.array([[0, 0, 1, 0, 0]], "uint8"))
    assert_same(cf.or_(a, b, device=device), np.array([[0, 1, 1, 1, 1]], "uint8"))
    assert_same(cf.and_(b, 2, device=device), np.array([[0, 1, 1, 0, 1]], "uint8"))
    assert_same(cf.not_(a, device=device), np.array([[1, 1, 0, 0, 1]], "uint8"))
    for dtype in ("int8", "int16", "int64", "uint16"):
        assert cf.abs(extremes(dtype), device=device).tolist() == abs(extremes(dtype).astype(object)).tolist()
    assert_same_bits(cf.abs(-a, device=device), abs(a))


def test_log(device):
    values = np.exp(np.random.default_rng(0).uniform(-740, 709, (40, 50)))
    values[0] = np.linspace(0.99, 1.01, 50)
    np.testing.assert_array_max_ulp(cf.log(values, device=device), np.vectorize(math.log)(values), 1)
    assert_same(cf.log(values, device=device), cf.log(values, device="cpu"))
    assert_same(
        cf.log(np.array([[0, -1, 1, np.inf]], "f4"), device=device), np.array([[-np.inf, np.nan, 0, np.inf]], "f4")
    )
    image = make_volume(dtype="float32")
    assert_same_image(cf.log(image, device=device), sitk.Log(image))


def test_the_command(device):
    image = make_volume()
    sitk.WriteImage(image, "in.nii.gz")
    sitk.WriteImage(image > 100, "mask.nrrd")
    steps = "subtract --value 125 then abs then multiply --image mask.nrrd then add --value -1 then divide --value 4"
    assert "0 differing" in succeed("chain", "in.nii.gz", "out.nrrd", *steps.split(), "--device", device, "--verify")
    pixels = sitk.GetArrayFromImage(image)
    assert_same(sitk.GetArrayFromImage(sitk.ReadImage("out.nrrd")), (abs(pixels - 125) * (pixels > 100) - 1) / 4)
    succeed("chain", "mask.nrrd", "out.nrrd", "not", "then", "or", "--image", "mask.nrrd", "--device", device)
    assert_same_image("out.nrrd", image >= 0)

    refuse("add", "in.nii.gz", "new.nrrd", saying="either --value or --image")
    refuse("divide", "in.nii.gz", "new.nrrd", "--value", 0, saying="zero")
    sitk.WriteImage(image[1:], "other.nrrd")
    refuse("add", "in.nii.gz", "new.nrrd", "--image", "other.nrrd", saying="resample --like")
