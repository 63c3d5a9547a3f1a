"""The `itk.Cuda…` classes beside pip's itk. test/module/wrapped.py has the same calls for the wrapping inside ITK."""

import numpy as np
import pytest
from itk_images import assert_identical, image_of, itk
from test_accel_itk import CASES, function

import cudafilters as cf
from cudafilters.accel import _itk_names

_itk_names.offer()  # As the wheel does when Python starts.

SHORT = image_of("int16")
Short = type(SHORT)


@pytest.mark.parametrize(("name", "image", "options"), CASES, ids=[case[0] for case in CASES])
@pytest.mark.parametrize("mode", ["gpu", "cpu"])
def test_function(name, image, options, mode):
    assert_identical(function(f"Cuda{name}")(image, device_mode=mode, **options), function(name)(image, **options))
    assert cf.last_run().ran_on_gpu == (mode == "gpu")


def test_every_class_can_be_made():
    names = [name for name in dir(itk) if name.startswith("Cuda")]
    assert len(names) > 50 and "CudaChainImageFilter" in names
    for name in names:
        assert getattr(itk, name).New().GetNameOfClass() == name
    assert not hasattr(itk, "CudaAbsImageFilter")


@pytest.mark.parametrize("image", [SHORT, image_of("float32", (20, 30))])
def test_an_object_is_its_parents_and_says_where_it_ran(image):
    kinds = type(image), type(image)
    median = itk.CudaMedianImageFilter[kinds].New(image, Radius=2)
    assert isinstance(median, itk.MedianImageFilter[kinds]) and itk.template(median) == (
        itk.CudaMedianImageFilter,
        kinds,
    )
    absolute = itk.AbsImageFilter.New(median)
    for mode in ("gpu", "cpu"):
        median.SetDeviceMode(mode)
        absolute.Update()
        assert median.DescribeLastRun().startswith(f"{mode} (")
        assert_identical(median.GetOutput(), itk.median_image_filter(image, radius=2))
    assert type(itk.down_cast(median)) is type(median)
    with pytest.raises(ValueError, match="fast"):
        median.SetDeviceMode("fast")


def test_gpu_mode_forbids_the_fallback():
    polygon = itk.FlatStructuringElement[2].Polygon([4, 4], 4)
    image = image_of("uint8", (20, 30))
    dilate = itk.CudaGrayscaleDilateImageFilter.New(image, Kernel=polygon)
    with pytest.raises(RuntimeError, match="the device mode demands.*polygon"):
        dilate.Update()
    dilate.SetDeviceMode("auto")
    dilate.Update()
    assert dilate.DescribeLastRun() == "cpu (the GPU takes no polygon)"
    assert_identical(dilate.GetOutput(), itk.grayscale_dilate_image_filter(image, kernel=polygon))


def test_a_chain_uploads_once_and_follows_its_members():
    mask = image_of("int16", change=lambda pixels: pixels > 40)
    median = itk.CudaMedianImageFilter[Short, Short].New()
    masking = itk.CudaMaskImageFilter[Short, Short, Short].New(MaskImage=mask)
    resample = itk.CudaResampleImageFilter[Short, Short].New(Size=[5, 6, 4], OutputOrigin=[4, -5, 6])
    inner, chain = itk.CudaChainImageFilter[Short, Short].New(), itk.CudaChainImageFilter.New(SHORT)
    inner.AddProcessObject(median)
    for member in (inner, masking, resample):
        chain.AddProcessObject(member)
    assert chain.GetNumberOfFilters() == 3

    def check():
        chain.Update()
        assert chain.DescribeLastRun().startswith("gpu") and median.GetInput() is None
        assert cf.last_run().uploaded_bytes <= 2 * np.asarray(SHORT).nbytes
        masked = itk.mask_image_filter(itk.median_image_filter(SHORT, radius=median.GetRadius()), mask_image=mask)
        assert_identical(chain.GetOutput(), itk.resample_image_filter(masked, size=[5, 6, 4], output_origin=[4, -5, 6]))
        return chain.GetOutput().GetUpdateMTime()

    assert check() == check()
    median.SetRadius(2)
    check()
    mask.FillBuffer(1)
    mask.Modified()
    check()


def test_a_chain_refuses_what_cannot_follow():
    chain, outer = itk.CudaChainImageFilter.New(SHORT), itk.CudaChainImageFilter.New(SHORT)
    outer.AddProcessObject(chain)
    for member, reason in (
        (itk.MedianImageFilter.New(SHORT), "not a CUDA filter"),
        (itk.CudaMedianImageFilter.New(image_of("uint8")), "would get"),
        (outer, "hold itself"),
    ):
        with pytest.raises(RuntimeError, match=reason):
            chain.AddProcessObject(member)
    assert_identical(outer.__internal_call__(), SHORT)
