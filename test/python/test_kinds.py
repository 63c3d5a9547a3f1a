"""Arrays and images beyond ITK's own: other types, other counts of axes, masks, nibabel."""

from functools import partial

import numpy as np
import pytest
from arrays import assert_same, median, ndimage, speckle
from command import succeed
from volumes import sitk

import cudafilters as cf

VOLUME = speckle((6, 9, 11), "float32")


def test_any_nonzero_byte_of_a_mask_is_true():
    mask = speckle((9, 11)) > 170
    loud = (mask * np.uint8(255)).view(bool)
    for call in (partial(cf.dilate, binary=True), cf.mean, cf.gradient):
        assert_same(call(loud).view("uint8"), call(mask).view("uint8"))


@pytest.mark.parametrize("image", [VOLUME > 150, VOLUME.astype("float16")], ids=["bool", "float16"])
def test_a_chain_equals_its_filters_in_a_narrow_type(image):
    calls = [cf.dilate, partial(cf.correlate, kernel=np.full((3, 3), 0.6)), cf.gradient, cf.gaussian, cf.noise]
    for count in (3, 5):
        expected = image
        for call in calls[:count]:
            expected = call(expected)
        assert_same(cf.chain(image, *calls[:count]), expected)


def test_half_precision():
    assert_same(cf.median(VOLUME.astype("float16")), median(VOLUME).astype("float16"))


def test_a_masked_array_keeps_its_mask():
    image = np.ma.masked_greater(VOLUME, 180)
    result = cf.median(image)
    far = ndimage.minimum_filter(~image.mask, 3)
    assert_same(result.data[far], median(VOLUME)[far])
    assert_same(result.mask, image.mask)
    assert_same(cf.convolve(image, np.ones((2, 3)), valid=True).mask, image.mask[:, :-1, 1:-1])


def test_one_axis():
    line = speckle(40, "float64")
    assert_same(cf.median(line, 3), median(line, 3))
    assert_same(cf.dilate(line, "2mm", spacing=0.5), ndimage.maximum_filter(line, 9))
    np.testing.assert_allclose(cf.convolve(line, [1, 2, 4, 8], valid=True), np.convolve(line, [1, 2, 4, 8], "valid"))
    assert_same(cf.recursive_gaussian(line, 2), cf.recursive_gaussian(np.stack([line] * 4), 2, axis=1)[0])
    assert_same(cf.median(VOLUME[0], channel_axis=0), median(VOLUME[0], 0, 1))


@pytest.mark.parametrize("radius", [(0, 0, 1, 1, 1), (1, 0, 2, 0, 1), (0, 1, 0, 0, 0)])
@pytest.mark.parametrize("is_lazy", [False, True])
def test_more_than_three_axes(radius, is_lazy):
    pixels = speckle((3, 4, 5, 6, 7))
    given = pytest.importorskip("dask.array").from_array(pixels, 4) if is_lazy else pixels
    assert_same(np.asarray(cf.median(given, radius)), median(pixels, *radius))


def test_other_filters_on_four_axes():
    series = np.stack([VOLUME, VOLUME[::-1]], 1)
    for call, whole in [
        (partial(cf.gaussian, sigma=(1, 2, 1)), partial(cf.gaussian, sigma=(1, 0, 2, 1))),
        (partial(cf.open, radius=2), partial(cf.open, radius=(2, 0, 2, 2))),
        (partial(cf.recursive_gaussian, axis=0, order=1), partial(cf.recursive_gaussian, axis=0, order=1)),
        (partial(cf.correlate, kernel=VOLUME[:3, :3, :5]), partial(cf.correlate, kernel=VOLUME[:3, None, :3, :5])),
    ]:
        assert_same(whole(series), np.stack([call(VOLUME), call(VOLUME[::-1])], 1))
    with pytest.raises(ValueError, match="0 for time and channels"):
        cf.median(series)


def test_a_number_beside_a_length_counts_pixels():
    for radius in ((1, "2mm", 1), ("1mm", 2, "1mm")):
        assert_same(
            cf.median(VOLUME, radius, spacing=(1, 1, 0.8) if radius[0] != 1 else (0.2, 1, 0.2)), median(VOLUME, 1, 2, 1)
        )


def test_a_recursive_sigma_of_zero_leaves_its_axis_alone():
    slices = [
        sitk.GetArrayFromImage(sitk.SmoothingRecursiveGaussian(sitk.GetImageFromArray(each), 2)) for each in VOLUME
    ]
    expected, image = np.stack(slices), sitk.GetImageFromArray(VOLUME)
    assert_same(cf.recursive_gaussian(VOLUME, (0, 2, 2)), expected)
    assert_same(sitk.GetArrayFromImage(cf.recursive_gaussian(image, (2, 2, 0))), expected)
    assert_same(cf.recursive_gaussian(VOLUME, (0, 2, 0)), cf.recursive_gaussian(VOLUME, 2, axis=1))
    assert_same(cf.chain(VOLUME, partial(cf.recursive_gaussian, sigma=(0, 2, 2)), cf.median), median(expected))

    sitk.WriteImage(image, "in.mha")
    succeed("recursive-gaussian", "in.mha", "out.mha", "--sigma", "2,2,0")
    assert_same(sitk.GetArrayFromImage(sitk.ReadImage("out.mha")), expected)


def test_nibabel_images():
    nibabel = pytest.importorskip("nibabel")
    pixels, affine = speckle((9, 8, 7, 2)), np.diag([500.0, 1000, 2000, 1])
    image = nibabel.Nifti2Image(pixels, affine)
    image.header.set_xyzt_units("micron")
    image.header.set_slope_inter(0.5, 1)
    image.header["descrip"] = b"kept"
    image.to_filename("in.nii")

    cf.median(nibabel.load("in.nii"), "1.2mm").to_filename("out.nii")
    result = nibabel.load("out.nii")
    assert isinstance(result, nibabel.Nifti2Image) and result.header["descrip"] == b"kept"
    assert_same(result.get_fdata(), median(pixels, 2, 1, 1, 0) * 0.5 + 1)
    assert_same(result.affine, affine)

    inside = cf.threshold(image := nibabel.Nifti1Image(pixels, affine), 100)
    assert inside.get_data_dtype() == "uint8"
    for mask in (inside, pixels >= 100):
        assert_same(np.asarray(cf.mask(image, mask).dataobj), pixels * (pixels >= 100))

    part = cf.convolve(nibabel.Nifti1Image(pixels, affine), np.ones((1, 1, 5)), valid=True)
    assert (part.shape, part.affine[:, 3].tolist()) == ((5, 8, 7, 2), [1000, 0, 0, 1])


@pytest.mark.parametrize("device", ["cpu", "gpu"])
@pytest.mark.parametrize("shape", [(1, 2), (3, 20), (2, 3, 2)])
def test_a_periodic_border_wraps_as_often_as_it_takes(shape, device):
    pixels, kernel = speckle(shape, "float64"), speckle((15, 9, 11)[: len(shape)], "float64", 1) + 0.01
    wrapped, inside = np.pad(pixels, 16, "wrap"), (slice(16, -16),) * len(shape)
    for call in (cf.correlate, cf.convolve, cf.function_dilate, cf.function_erode):
        assert_same(
            call(pixels, kernel, boundary="periodic", device=device), call(wrapped, kernel, device="cpu")[inside]
        )
    assert_same(
        cf.gaussian(pixels, 4, boundary="periodic", device=device), cf.gaussian(wrapped, 4, device="cpu")[inside]
    )


@pytest.mark.parametrize("device", ["cpu", "gpu"])
def test_a_kernel_is_normalized_as_on_one_thread(device):
    pixels = speckle((20, 20), "float64")
    for seed in range(12):
        kernel = np.random.default_rng(seed).normal(size=(17, 9)) * 10.0 ** np.arange(9)
        reference = sitk.ConvolutionImageFilter()
        reference.SetNormalize(True)
        reference.SetNumberOfWorkUnits(1)
        expected = reference.Execute(sitk.GetImageFromArray(pixels), sitk.GetImageFromArray(kernel))
        assert_same(cf.convolve(pixels, kernel, normalize=True, device=device), sitk.GetArrayFromImage(expected))
