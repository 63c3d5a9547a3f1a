import numpy as np
import pytest
from cases import WEIGHTS, assert_same, random_image

import cudafilters as cf

sitk = pytest.importorskip("SimpleITK")


def make_image(shape=(9, 21, 34), dtype="int16", is_vector=False):
    image = sitk.GetImageFromArray(random_image(shape, dtype), isVector=is_vector)
    if image.GetDimension() == 3:
        image.SetOrigin((-3, 5, 40))
        image.SetSpacing((0.5, 1, 2.5))
        image.SetDirection((0, 1, 0, -1, 0, 0, 0, 0, 1))
    return image


def assert_same_image(actual, expected):
    for get in (sitk.Image.GetPixelID, sitk.Image.GetOrigin, sitk.Image.GetSpacing, sitk.Image.GetDirection):
        assert get(actual) == get(expected)
    assert_same(sitk.GetArrayViewFromImage(actual), sitk.GetArrayViewFromImage(expected))


@pytest.mark.parametrize("device", ["gpu", "cpu"])
def test_equals_simpleitk_with_x_first(device):
    image = make_image()
    assert_same_image(cf.median(image, (2, 1, 0), device=device), sitk.Median(image, (2, 1, 0)))
    assert_same_image(cf.gaussian(image, (1, 2, 3), device=device), sitk.DiscreteGaussian(image, (1, 4, 9)))
    assert_same_image(cf.close(image, "2mm", device=device), sitk.GrayscaleMorphologicalClosing(image, (4, 2, 1)))
    assert_same_image(cf.dilate(image, binary=3, device=device), sitk.BinaryDilate(image, foregroundValue=3))


def test_a_valid_convolution_moves_the_origin():
    image, kernel = make_image(dtype="float64"), sitk.GetImageFromArray(WEIGHTS[:2])
    kernel.CopyInformation(image[:3, :5, :2])
    expected = sitk.Convolution(image, kernel, outputRegionMode=sitk.ConvolutionImageFilter.VALID)
    assert_same_image(cf.convolve(image, kernel, valid=True), expected)


@pytest.mark.parametrize("channels", [1, 3])
def test_vector_images(channels):
    image = make_image((20, 30, channels), "uint8", is_vector=True)
    assert_same_image(cf.median(image), sitk.Median(image))


def test_results_share_no_pixels():
    image = make_image()
    before = sitk.GetArrayFromImage(image)
    first, second = cf.dilate(image), cf.erode(image)
    assert np.all(sitk.GetArrayViewFromImage(first) >= before) and np.all(sitk.GetArrayViewFromImage(second) <= before)
    assert_same(sitk.GetArrayViewFromImage(image), before)


def test_a_result_of_another_type_and_a_mask():
    image, colors = make_image(), make_image((20, 30, 3), "uint8", is_vector=True)
    assert_same_image(cf.chain(image, lambda x: x > 60), image > 60)
    assert_same_image(cf.cast(colors, "float32"), sitk.Cast(colors, sitk.sitkVectorFloat32))
    assert_same_image(cf.mask(image, image > 60), sitk.Mask(image, image > 60))
    with pytest.raises(ValueError, match="origin"):
        cf.mask(image, sitk.GetImageFromArray(random_image()))
