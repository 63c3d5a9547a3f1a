"""Resampled images lie where they should, in every format and in every kind of object."""

from pathlib import Path

import numpy as np
import pytest
from cases import assert_same, random_image
from command import data, refuse, run, succeed
from volumes import assert_same_image, make_volume, sitk

import cudafilters as cf

nibabel, nrrd = pytest.importorskip("nibabel"), pytest.importorskip("nrrd")


def tilted(shape=(9, 21, 34), angles=(0.1, -0.2, 0.3), spacing=(0.7, 1.1, 2.3)):
    image = make_volume(shape, "float64")
    image.SetSpacing(spacing)
    image.SetDirection(sitk.Euler3DTransform((0, 0, 0), *angles).GetMatrix())
    return image


OTHER = tilted((8, 9, 10), (0.2, -0.1, 0.2), (1.9, 2.1, 1.7))


def onto(image, other):
    return sitk.Resample(image, other, defaultPixelValue=float(sitk.GetArrayFromImage(image).min()))


def respaced(image, step, interpolator=sitk.sitkLinear):
    size = [int(n * old / step + 0.5) for n, old in zip(image.GetSize(), image.GetSpacing(), strict=True)]
    place = image.GetOrigin(), [step] * len(size), image.GetDirection()
    return sitk.Resample(image, size, sitk.Transform(len(size), sitk.sitkIdentity), interpolator, *place)


@pytest.mark.parametrize("suffix", [".nii.gz", ".nrrd", ".mha"])
def test_tilted_files_give_simpleitks_bits(suffix):
    for name, image in (("in", tilted()), ("other", OTHER)):
        sitk.WriteImage(image, name + suffix)
    image, other = sitk.ReadImage("in" + suffix), sitk.ReadImage("other" + suffix)
    succeed("resample", "in" + suffix, "out" + suffix, "--like", "other" + suffix)
    assert_same_image("out" + suffix, onto(image, other))
    succeed("resample", "in" + suffix, "out" + suffix, "--spacing", "0.9", "--outside", "0")
    assert_same_image("out" + suffix, respaced(image, 0.9))
    succeed("bilateral", "in" + suffix, "out" + suffix, "--sigma", "0.5")
    assert_same_image("out" + suffix, sitk.Bilateral(image, 0.5))


@pytest.mark.parametrize("suffix", [".png", ".tif", ".bmp", ".vtk", ".nii", ".nrrd", ".mha"])
def test_pictures_take_their_new_size(suffix):
    sitk.WriteImage(make_volume((20, 30), "uint8"), "in" + suffix)
    assert run("resample", "in" + suffix, "out" + suffix, "--spacing", "2px").returncode == 0
    before = sitk.ReadImage("in" + suffix)
    assert_same_image("out" + suffix, respaced(before, 2 * before.GetSpacing()[0]), geometry=suffix != ".bmp")


def test_a_nifti_series_keeps_its_header_and_both_transforms():
    image = nibabel.Nifti1Image(random_image((12, 10, 8, 3)), np.diag([200.0, 200, 400, 1]))
    image.set_qform(image.affine, "scanner")
    image.set_sform([[0, 300, 0, 7], [250, 0, 20, 8], [0, 0, 400, 9], [0, 0, 0, 1]], "mni")
    image.header.set_zooms((200, 200, 400, 2.5))
    image.header.set_xyzt_units("micron", "sec")
    image.header["descrip"] = "kept"
    nibabel.save(image, "in.nii")
    succeed("resample", "in.nii", "out.nii", "--spacing", "0.4mm", "--interpolation", "nearest")
    result, twice = nibabel.load("out.nii"), np.diag([2, 2, 1, 1])
    assert_same(np.asarray(result.dataobj), np.asarray(image.dataobj)[::2, ::2])
    assert result.get_sform() == pytest.approx(image.get_sform() @ twice)
    assert result.get_qform() == pytest.approx(image.get_qform() @ twice)
    assert result.header.get_zooms() == (400, 400, 400, 2.5)
    assert (result.header["descrip"], result.header["sform_code"]) == (b"kept", 4)


def test_a_segmentation_keeps_its_segments():
    labels = np.zeros((12, 10, 8), "uint8")
    labels[6:10, 4:8, 2:6] = 1
    keys = {"Segment0_Name": "liver", "Segment0_LabelValue": "1", "Segment0_Extent": "6 9 4 7 2 5"}
    space = {"space": "right-anterior-superior", "space directions": np.eye(3), "space origin": [1, 2, 3]}
    nrrd.write("in.seg.nrrd", labels, keys | space)
    succeed("resample", "in.seg.nrrd", "out.seg.nrrd", "--spacing", "2", "--interpolation", "nearest")
    pixels, header = nrrd.read("out.seg.nrrd")
    assert_same(pixels, labels[::2, ::2, ::2])
    assert (header["Segment0_Name"], header["Segment0_Extent"]) == ("liver", "3 4 2 3 1 2")
    assert header["space directions"].tolist() == (2 * np.eye(3)).tolist()
    assert (header["space"], header["space origin"].tolist()) == ("right-anterior-superior", [1, 2, 3])


def test_a_dicom_folder():
    folder = data("dicom/ct_head")
    succeed("cast", folder, "whole.nrrd", "--type", "int16")
    succeed("resample", folder, "out.nrrd", "--spacing", "4", "--type", "int16")
    assert_same_image("out.nrrd", respaced(sitk.ReadImage("whole.nrrd"), 4))
    refuse("resample", folder, "series/", "--spacing", "4", "--dicom-series", saying="another grid")


def test_a_chain_follows_the_new_grid():
    sitk.WriteImage(image := tilted(), "in.mha")
    sitk.WriteImage(image > 100, "mask.mha")
    succeed("chain", "in.mha", "out.mha", "resample", "--spacing", "1.5", "then", "mean", "--radius", "3mm")
    assert_same_image("out.mha", sitk.Mean(respaced(sitk.ReadImage("in.mha"), 1.5), (2, 2, 2)))
    shifted = ["resample", "--like", "in.mha", "--affine", "1,0,0,1,0,1,0,0,0,0,1,0"]
    succeed("chain", "in.mha", "out.mha", *shifted, "then", "mask", "--mask", "mask.mha")
    finer = ["resample", "--spacing", "0.999px"]
    refuse("chain", "in.mha", "bad.mha", *finer, "then", "mask", "--mask", "mask.mha", saying="spacing or direction")


def test_simpleitks_images():
    assert_same_image(cf.resample(tilted(), like=OTHER), onto(tilted(), OTHER))
    colors = make_volume((20, 30, 3), "uint8", vectors=True)
    assert_same_image(cf.resample(colors, 0.7, outside=0), respaced(colors, 0.7))
    series = cf.resample(sitk.JoinSeries([tilted(), tilted() * 2], 5, 3), like=OTHER, outside=0)
    assert_same_image(series[..., 1], sitk.Resample(tilted() * 2, OTHER))
    assert (series.GetOrigin()[3], series.GetSpacing()[3]) == (5, 3)


def test_nibabels_images():
    for name, image in (("in.nii", tilted()), ("other.nii", OTHER)):
        sitk.WriteImage(image, name)
    expected = onto(sitk.ReadImage("in.nii"), sitk.ReadImage("other.nii"))
    for like in (nibabel.load("other.nii"), sitk.ReadImage("other.nii")):
        result = cf.resample(nibabel.load("in.nii"), like=like)
        assert result.affine == pytest.approx(nibabel.load("other.nii").affine, abs=1e-5)
        assert pytest.approx(sitk.GetArrayFromImage(expected), abs=1e-3) == result.get_fdata().T


def test_arrays_count_from_their_slowest_axis():
    array = random_image((6, 8, 10))
    assert_same(cf.resample(array, (2, 2, 6), input_spacing=(2, 1, 3), interpolation="nearest"), array[:, ::2, ::2])
    shifted = cf.resample(array, affine=np.column_stack([np.eye(3), [1, 0, 2]]), outside=-1)
    assert_same(shifted, np.pad(array[1:, :, 2:], [(0, 1), (0, 0), (0, 2)], constant_values=-1))
    assert_same(cf.resample(np.stack([array] * 2), (0, 1, 2, 1))[1], array[:, ::2])
    assert_same(cf.resample(array[0, 0], 2), array[0, 0, ::2])


BAD = [
    ("resample", {}, "either"),
    *(("resample", {"spacing": value}, "spacing") for value in (0, -1, "nan", "inf")),
    ("resample", {"spacing": 1e-5}, "too large"),
    ("resample", {"spacing": 1e-300}, "too large"),
    ("resample", {"spacing": 1, "interpolation": "cubic"}, "nearest"),
    ("resample", {"spacing": 1, "outside": 0.5}, "outside"),
    *(
        (name, {option: value}, option.replace("_", "-"))
        for name, option in (
            ("bilateral", "sigma"),
            ("bilateral", "range_sigma"),
            ("diffuse", "time_step"),
            ("diffuse", "conductance"),
            ("curvature_flow", "time_step"),
            ("gradient_magnitude", "sigma"),
            ("laplacian", "sigma"),
            ("unsharp", "sigma"),
            ("vesselness", "scales"),
        )
        for value in (0, -1, np.nan, np.inf)
    ),
    ("bilateral", {"sigma": 1e9}, "window"),
    ("laplacian", {"sigma": 1e9}, "range"),
    ("diffuse", {"iterations": -1}, "iterations"),
    ("unsharp", {"threshold": -1}, "threshold"),
]


@pytest.mark.parametrize(("name", "options", "cause"), BAD, ids=str)
def test_bad_values_are_refused(name, options, cause):
    sitk.WriteImage(make_volume(), "in.nrrd")
    words = [f"--{option.replace('_', '-')}={value}" for option, value in options.items()]
    refuse(name.replace("_", "-"), "in.nrrd", "out.nrrd", *words, saying=cause)
    with pytest.raises(ValueError, match=cause.replace("-", ".")):
        getattr(cf, name)(make_volume(), **options)


def test_a_reference_must_fit():
    sitk.WriteImage(make_volume(), "in.nrrd")
    sitk.WriteImage(make_volume((5, 6)), "flat.nrrd")
    refuse("resample", "in.nrrd", "out.nrrd", "--like", "flat.nrrd", saying="2 axes")
    refuse("resample", "in.nrrd", "out.nrrd", "--like", "gone.nrrd", saying="gone.nrrd")
    Path("huge.mhd").write_text(
        "NDims = 3\nDimSize = 90000 90000 90000\nElementType = MET_UCHAR\nElementDataFile = a\n"
    )
    refuse("resample", "in.nrrd", "out.nrrd", "--like", "huge.mhd", saying="huge.mhd")


@pytest.mark.parametrize("device", ["gpu", "cpu"])
def test_an_unstable_step_gets_one_warning(device):
    sitk.WriteImage(make_volume(), "in.nrrd")
    result = run("diffuse", "in.nrrd", "out.nrrd", "--time-step", "0.2", "--device", device)
    assert result.returncode == 0 and result.stderr.count("\n") == 1 and "unstable time step" in result.stderr
    with pytest.warns(UserWarning, match="unstable time step"):
        cf.diffuse(make_volume(), 1, time_step=0.2, device=device)
