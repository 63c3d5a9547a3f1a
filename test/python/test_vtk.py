"""vtkImageData in and out."""

import gc

import numpy as np
import pytest
from cases import ALL_CALLS, WEIGHTS, assert_same, random_image

import cudafilters as cf

model = pytest.importorskip("vtkmodules.vtkCommonDataModel")
support = pytest.importorskip("vtkmodules.util.numpy_support")


def to_vtk(array, components=1):
    shape = array.shape[:-1] if components > 1 else array.shape
    image = model.vtkImageData()
    sizes = (*shape[::-1], 1)[:3]
    image.SetExtent(
        [bound for first, size in zip((-3, 5, 2), sizes, strict=True) for bound in (first, first + size - 1)]
    )
    image.SetOrigin(1, 2, 3)
    image.SetSpacing(0.5, 1, 3)
    image.SetDirectionMatrix(0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1)
    image.GetPointData().SetScalars(support.numpy_to_vtk(array.reshape(-1, components), deep=True))
    image.GetPointData().GetScalars().SetName("density")
    return image


def pixels_of(image, like):
    return np.asarray(support.vtk_to_numpy(image.GetPointData().GetScalars())).reshape(like.shape)


@pytest.mark.parametrize("name", ["mean", "open", "correlate", "chain"])
def test_geometry_and_pixels(name):
    array = random_image()
    image = to_vtk(array)
    result = ALL_CALLS[name](image)
    assert cf.last_run().ran_on_gpu
    assert_same(pixels_of(result, array), ALL_CALLS[name](array, spacing=(3, 1, 0.5)))
    assert_same(pixels_of(image, array), array)
    for part in ("GetExtent", "GetOrigin", "GetSpacing"):
        assert getattr(result, part)() == getattr(image, part)()
    assert result.GetDirectionMatrix().GetElement(0, 1) == -0.8
    assert result.GetPointData().GetScalars().GetName() == "density"


def test_one_slice_of_colors_takes_two_radii_from_x():
    array = random_image((20, 30, 3), "uint8")
    assert_same(pixels_of(cf.median(to_vtk(array, 3), (2, 0)), array), cf.median(array, (0, 2), channel_axis=-1))


def test_a_valid_convolution_shrinks_the_extent():
    array = random_image(dtype="float32")
    result = cf.convolve(to_vtk(array), to_vtk(WEIGHTS), valid=True)
    assert result.GetExtent() == (-2, 29, 7, 23, 3, 9)
    expected = cf.convolve(array, WEIGHTS, valid=True)
    assert_same(pixels_of(result, expected), expected)


def test_a_shallow_copy_keeps_the_pixels():
    array = random_image()
    copy = model.vtkImageData()
    copy.ShallowCopy(cf.median(to_vtk(array)))
    gc.collect()
    cf.release_memory()
    cf.mean(array)
    assert_same(pixels_of(copy, array), cf.median(array))


def test_an_image_without_scalars():
    with pytest.raises(ValueError, match="point scalars"):
        cf.median(model.vtkImageData())


def test_resampling_keeps_each_point_in_its_place():
    array = random_image((6, 8, 10), "float32")
    image = to_vtk(array)
    result = cf.resample(image, "2px", interpolation="nearest")
    assert_same(pixels_of(result, array[::2, ::2, ::2]), array[::2, ::2, ::2])
    assert result.GetPoint(1 + 5 + 20) == pytest.approx(image.GetPoint(2 + 20 + 160))
    back = cf.resample(result, like=image)
    assert (back.GetExtent(), back.GetPoint(99)) == (image.GetExtent(), pytest.approx(image.GetPoint(99)))
