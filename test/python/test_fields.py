"""Transforms, `n4` and `register`, as commands and as functions. SimpleITK is the reference."""

from pathlib import Path

import numpy as np
import pytest
from command import refuse, succeed
from random_cases import Case, threads
from volumes import assert_same_image, sitk

import cudafilters as cf

DEVICES = ["gpu", "cpu"]
ONE_THREAD = {"ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS": "1"}
INTERPOLATORS = {
    "lanczos": sitk.sitkLanczosWindowedSinc,
    "blackman": sitk.sitkBlackmanWindowedSinc,
    "gaussian": sitk.sitkGaussian,
    "label": sitk.sitkLabelLinear,
    "label-gaussian": sitk.sitkLabelGaussian,
}


@pytest.fixture
def case():
    case = Case(0)
    case.dimension, case.size, case.spacing, case.origin = 3, [18, 12, 9], [1, 1.25, 1.5], [-8, 4, 2]
    case.direction = np.eye(3)
    return case


def saved(thing, name):
    (sitk.WriteImage if isinstance(thing, sitk.Image) else sitk.WriteTransform)(thing, name)
    return name


def tilt():
    return sitk.AffineTransform((1, 0.125, 0, -0.125, 1, 0, 0, 0, 1), (0.5, -0.25, 1))


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("name", INTERPOLATORS)
def test_interpolators(case, name, device):
    image = case.labels("int16") if "label" in name else case.grey("int16")
    actual = cf.resample(image, transform=tilt(), interpolation=name, extrapolate=True, device=device)
    assert_same_image(actual, sitk.Resample(image, tilt(), INTERPOLATORS[name], useNearestNeighborExtrapolator=True))


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(("affine", "warp"), [("0Affine.mat", "1Warp.nii.gz"), ("a.tfm", "w.nrrd"), ("a.h5", "w.mha")])
def test_files_of_transforms_in_the_order_of_ants(case, affine, warp, device):
    image, field = case.grey("float32"), sitk.Cast(case.field(2), sitk.sitkVectorFloat32)
    options = ["--transform", saved(field, warp), "--transform", f"[{saved(tilt(), affine)},1]"]
    succeed("resample", saved(image, "in.nii"), "out.nii", *options, "--outside", 0, "--device", device)
    both = [tilt().GetInverse(), sitk.DisplacementFieldTransform(sitk.Cast(field, sitk.sitkVectorFloat64))]
    expected = sitk.Resample(image, sitk.CompositeTransform(both))
    assert_same_image("out.nii", expected)
    for transform in ([warp, f"[{affine},1]"], [field, both[0]], sitk.CompositeTransform(both)):
        assert_same_image(cf.resample(image, transform=transform, outside=0, device=device), expected)


def test_a_series_through_a_spline(case):
    volumes = [case.grey("int16") for _ in range(3)]
    spline = sitk.BSplineTransformInitializer(volumes[0], [2, 1, 1])
    spline.SetParameters(case.reals(-2, 2, spline.GetNumberOfParameters()))
    options = ["--transform", saved(sitk.CompositeTransform([tilt(), spline]), "t.h5"), "--interpolation", "linear"]
    succeed("resample", saved(sitk.JoinSeries(volumes), "in.nii"), "out.nii", *options, "--outside", 0)
    expected = [sitk.Resample(each, sitk.ReadTransform("t.h5")) for each in volumes]
    assert_same_image("out.nii", sitk.JoinSeries(expected))


def test_bad_transforms_are_refused(case):
    image, words = saved(case.grey("float32"), "in.nrrd"), ("resample", "in.nrrd", "out.nrrd", "--transform")
    Path("bad.tfm").write_text("#Insight Transform File V1.0\nTransform: Nothing_double_3_3\n")
    refuse(*words, "none.tfm", saying=["none.tfm", "no such file"])
    refuse(*words, "bad.tfm", saying="bad.tfm")
    refuse(*words, image, saying="a component for each")
    refuse(*words, f"[{saved(case.field(1), 'w.nrrd')},1]", saying="no inverse")
    refuse(*words, saved(sitk.Euler2DTransform(), "flat.tfm"), saying="it has 2 axes")
    refuse(*words, saved(sitk.TranslationTransform(3, (999, 0, 0)), "far.tfm"), saying="would not overlap")


def head(case):
    case.size = [32, 24, 16]
    inside = np.square((np.indices(case.size[::-1]).T / case.size[::-1] - 0.5).T).sum(0) < 0.2
    tissue = np.where(case.waves() > 0, 900, 700) * np.exp(np.linspace(-0.2, 0.2, 32))
    return case.place((inside * tissue + case.random.random(inside.shape) * 20).astype("int16"))


@pytest.mark.parametrize("device", DEVICES)
def test_n4_is_simpleitks_usual_recipe(case, device):
    image = head(case)
    options = "--iterations", "4,3", "--field", "field.nrrd", "--device", device
    succeed("n4", saved(image, "t1.nii.gz"), "out.nrrd", *options, variables=ONE_THREAD)
    real, process = sitk.Cast(image, sitk.sitkFloat32), sitk.N4BiasFieldCorrectionImageFilter()
    process.SetMaximumNumberOfIterations([4, 3])
    with threads(1):
        process.Execute(*(sitk.Shrink(each, [4] * 3) for each in (real, sitk.OtsuThreshold(real, 0, 1, 200))))
    logarithms, field = (
        sitk.GetArrayFromImage(each) for each in (process.GetLogBiasFieldAsImage(real), sitk.ReadImage("field.nrrd"))
    )
    np.testing.assert_array_max_ulp(field, np.exp(logarithms.astype(float)).astype("f"), 1)  # SimpleITK has no expf.
    assert_same_image("out.nrrd", case.place(sitk.GetArrayFromImage(real) / field))


def test_n4_at_full_size_with_a_mask_and_confidence(case):
    image = head(case)[:, :, 5:10]
    mask, weights = image > 300, np.random.default_rng(0).random(image.GetSize()[::-1]) - 0.1
    for given in ({"mask": mask}, {"confidence": weights}, {"mask": mask, "confidence": weights}):
        ours, itks = (cf.n4(image, shrink=1, iterations=(2, 2), device=device, **given) for device in DEVICES)
        assert_same_image(ours, itks)
        assert not np.array_equal(sitk.GetArrayViewFromImage(ours), sitk.GetArrayViewFromImage(image))


def test_n4_refuses(case):
    image = saved(head(case), "t1.nrrd")
    refuse("n4", image, "out.nrrd", "--iterations", "5,0", saying="--iterations")
    refuse("n4", image, "out.nrrd", "--field", image, saying="--field")


def blobs(case, shift):
    case.size = [24, 20, 16]
    places = np.indices(case.size[::-1]).T - np.add([8, 10, 12], shift)
    return case.place((200 * np.exp(-np.square(places).sum(-1).T / 30)).astype("float32"))


@pytest.mark.parametrize("method", ["diffeomorphic", "fast-symmetric", "symmetric", "classic"])
def test_register_brings_images_together_on_either_device(case, method):
    fixed, moving = blobs(case, 0), blobs(case, (0, 1, -1.5))
    (ours, field), (itks, _) = (
        cf.register(fixed, moving, method=method, levels=2, iterations=(8, 3), return_field=True, device=device)
        for device in DEVICES
    )
    assert_same_image(ours, itks)
    after, before = (np.square(sitk.GetArrayFromImage(each - fixed)).mean() for each in (ours, moving))
    assert after < before / 5
    assert_same_image(cf.resample(moving, transform=field), ours)


def test_one_level_of_register_is_itks_filter(case):
    fixed, moving = blobs(case, 0), blobs(case, 1)
    options = "--levels", 1, "--iterations", 3, "--sigma", "1px", "--field", "field.nii.gz"
    text = succeed("register", saved(fixed, "f.nii"), saved(moving, "m.nrrd"), "out.nrrd", *options)
    assert "level 1: mean squared difference" in text and "register ran on gpu" in text
    process = sitk.DiffeomorphicDemonsRegistrationFilter()
    process.SetNumberOfIterations(3)
    process.SetMaximumRMSError(0)
    assert_same_image("field.nii.gz", process.Execute(fixed, moving))
    succeed("resample", "m.nrrd", "again.nrrd", "--transform", "field.nii.gz", "--like", "f.nii")
    assert_same_image("out.nrrd", sitk.ReadImage("again.nrrd"))


def test_register_takes_arrays_and_refuses_bad_input(case):
    fixed, moving = (sitk.GetArrayFromImage(blobs(case, shift))[8] for shift in (0, 1))
    assert np.square(cf.register(fixed, moving, spacing=(2, 1)) - fixed).mean() < np.square(moving - fixed).mean() / 5
    assert cf.last_run().measures["metric"] > 0
    with pytest.raises(ValueError, match="NaN"):
        cf.register(fixed, np.where(moving > 100, np.nan, moving))
    names = saved(blobs(case, 0), "f.nrrd"), saved(blobs(case, 1), "m.nrrd")
    refuse("register", *names, "out.nrrd", "--iterations", "1,2", saying="each of the 3 levels")
    refuse("register", *names, names[0], saying="names of their own")
