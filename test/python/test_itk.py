"""Needs pip's itk, which test/wheel installs."""

import gc
import os
from pathlib import Path

import pytest
from cases import assert_same, random_image

import cudafilters as cf

itk = pytest.importorskip("itk")


def assert_same_image(actual, expected):
    assert type(actual) is type(expected)
    for getter in ("GetLargestPossibleRegion", "GetOrigin", "GetSpacing", "GetDirection"):
        assert getattr(actual, getter)() == getattr(expected, getter)()
    assert_same(itk.array_from_image(actual), itk.array_from_image(expected))


def test_a_real_ct():
    path = Path(os.environ.get("CUDAFILTERS_TEST_DATA", ""), "ct/torso_ct.nrrd")
    if not path.exists():
        pytest.skip("the public images are missing")
    image = itk.imread(path, itk.SS)
    assert_same_image(cf.median(image, (2, 1, 1)), itk.median_image_filter(image, radius=(2, 1, 1)))
    assert cf.last_run().ran_on_gpu


def test_geometry_and_a_region_that_does_not_start_at_zero():
    image = itk.image_from_array(random_image(dtype="float32"))
    image.SetRegions(itk.ImageRegion[3]([4, -2, 7], itk.size(image)))
    image.SetSpacing((0.5, 1, 2))
    image.SetOrigin((1, 2, 3))
    result = cf.gaussian(image, 2)
    gc.collect()
    assert_same_image(result, itk.discrete_gaussian_image_filter(image, variance=4))


def test_resampling_from_and_to_regions_that_do_not_start_at_zero():
    image, other = (itk.image_from_array(random_image(shape, "float32")) for shape in ((9, 21, 34), (7, 8, 9)))
    image.SetRegions(itk.ImageRegion[3]([4, -2, 7], itk.size(image)))
    other.SetRegions(itk.ImageRegion[3]([3, 1, 5], itk.size(other)))
    other.SetSpacing((1.3, 0.7, 1.1))
    other.SetOrigin((0.1, 0.2, 0.3))
    expected = itk.resample_image_filter(image, reference_image=other, use_reference_image=True)
    assert_same_image(cf.resample(image, like=other, outside=0), expected)


@pytest.mark.parametrize("kind", ["rgb", "vector"])
def test_channels(kind):
    pixels = random_image((20, 30, 3), "uint8" if kind == "rgb" else "float32")
    image_type = itk.Image[itk.RGBPixel[itk.UC], 2] if kind == "rgb" else itk.VectorImage[itk.F, 2]
    result = cf.median(itk.image_from_array(pixels, ttype=image_type))
    assert type(result) is image_type
    assert_same(itk.array_from_image(result), cf.median(pixels, channel_axis=-1))


def test_a_filters_stale_output_is_updated_first():
    pixels = random_image(dtype="float32")
    source = itk.MeanImageFilter.New(itk.image_from_array(pixels))
    for radius in (1, 2):
        source.SetRadius(radius)
        assert_same(itk.array_from_image(cf.median(source.GetOutput())), cf.median(cf.mean(pixels, radius)))


def test_a_flat_structuring_element_is_a_kernel():
    image, element = itk.image_from_array(random_image()), itk.FlatStructuringElement[3].Ball((3, 2, 1))
    assert_same_image(cf.dilate(image, kernel=element), itk.grayscale_dilate_image_filter(image, kernel=element))


def test_a_result_of_another_type():
    image = itk.image_from_array(pixels := random_image())
    image.SetSpacing((0.5, 1, 2))
    inside = cf.chain(image, lambda x: x > 60)
    assert type(inside) is itk.Image[itk.UC, 3] and inside.GetSpacing() == image.GetSpacing()
    assert_same(itk.array_from_image(cf.mask(image, inside, dtype="float32")), (pixels * (pixels > 60)).astype("f4"))
    colors = itk.image_from_array(random_image((20, 30, 3), "uint8"), is_vector=True)
    assert_same(itk.array_from_image(cf.cast(colors, "float32")), itk.array_from_image(colors).astype("f4"))
    with pytest.raises(ValueError, match="spacing"):
        cf.mask(image, itk.image_from_array(pixels))
