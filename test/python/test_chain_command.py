"""`cudafilters chain`, and what comes with it: masks, and files whose pixel type changes."""

import shlex
from pathlib import Path

import numpy as np
import pytest
from arrays import assert_same, speckle
from command import data, refuse, run, succeed
from volumes import make_volume, sitk

STEPS = [
    "median --radius 2,2,1",
    "gaussian --sigma 1.5px --type float32",
    "recursive-gaussian --sigma 1 --axis 0",
    "clamp --lower 20 --type int16",
    "mask --mask mask.mha --outside -5",
    "threshold --lower 55",
    "close --binary 1 --radius 2mm",
]


def read(name):
    return sitk.GetArrayFromImage(sitk.ReadImage(name))


@pytest.fixture
def volume():
    image = sitk.Cast(sitk.RescaleIntensity(make_volume((20, 30, 40)), 0, 120), sitk.sitkInt16)
    sitk.WriteImage(image, "in.mha")
    sitk.WriteImage(sitk.Cast(sitk.Mean(image) > 57, sitk.sitkFloat32), "mask.mha")
    return image


@pytest.mark.parametrize("steps", [STEPS[:4], STEPS, STEPS[:2] + STEPS[3:]])
def test_whole_tiled_in_slabs_on_the_cpu_and_step_by_step(volume, steps):
    sitk.WriteImage(volume, "step.mha")
    for step in steps:
        succeed(*step.split(), "step.mha", "step.mha")
    expected = read("step.mha")
    assert len(np.unique(expected)) > 1

    words = ["chain", "in.mha", "out.mha", *" then ".join(steps).split()]
    for options, variables, saying in [
        (["--verify"], {}, "; 0 differing pixels"),
        ([], {"CUDAFILTERS_MEMORY_LIMIT": "60K"}, "chain ran on gpu"),
        (["--host-memory-limit", "700K"], {}, "chain ran on gpu"),
        (["--device", "cpu"], {}, "chain ran on cpu"),
    ]:
        assert saying in succeed(*words, *options, variables=variables)
        assert_same(read("out.mha"), expected)
        Path("out.mha").unlink()


def test_common_options_stand_anywhere_and_files_may_be_many(volume):
    line = "chain --device cpu in.mha mask.mha out/ median --extension .nrrd then threshold --upper 0 --quiet"
    succeed(*line.split())
    assert_same(read("out/in.nrrd"), sitk.GetArrayFromImage(sitk.Median(volume) <= 0))
    assert "--lower" in succeed("chain", "a", "b", "median", "then", "clamp", "--help")
    assert "then" in succeed("chain", "--help")


@pytest.mark.parametrize(
    ("steps", "saying"),
    [
        ("", "step 1"),
        ("blur", "step 1 (blur): 'blur' is not a filter"),
        ("median then", "step 2: expected"),
        ("then median", "step 1: expected"),
        ("median then then mean", "step 2: expected"),
        ("median mean", "step 1 (median)"),
        ("median then blur --radius 2", "step 2 (blur)"),
        ("median then chain", "step 2 (chain)"),
        ("median --sigma 2 then mean", "step 1 (median)"),
        ("convolve --kernel missing.mha then mean --radius -1", "step 2 (mean): --radius -1"),
        ("mean then gaussian --sigma 2ft", "step 2 (gaussian): --sigma 2ft"),
        ("mean then threshold --lower 5 --upper 1", "step 2 (threshold): --lower 5"),
        ("mean then clamp --lower low", "step 2 (clamp): --lower low"),
        ("mean then cast", "step 2 (cast): --type is required"),
        ("mean then cast --type int7", "step 2 (cast): --type int7"),
        ("mean then mean then mask", "step 3 (mask): --mask is required"),
    ],
)
def test_a_malformed_chain_is_refused_before_any_file_is_read(steps, saying):
    result = run("chain", "missing.mha", "out/", *shlex.split(steps))
    assert result.returncode == 2 and saying in result.stderr and not list(Path().iterdir()), result


def test_a_step_that_does_not_suit_the_image_is_named(volume):
    line = "chain in.mha out.mha threshold then dilate --binary 300"
    refuse(*line.split(), saying=["step 2 (dilate): --binary 300", "uint8"])


def test_a_mask_must_lie_on_the_inputs_grid(volume):
    moved = sitk.Image(volume)
    moved.SetOrigin(np.add(volume.GetOrigin(), 0.1))
    for mask, saying in ((moved, "origin"), (volume[1:], "it has 39x30x20")):
        sitk.WriteImage(mask, "other.nii")
        refuse("mask", "in.mha", "out.mha", "--mask", "other.nii", saying=["--mask other.nii", saying])
    sitk.WriteImage(volume, "other.nii")
    succeed("mask", "in.mha", "out.mha", "--mask", "other.nii")


def test_one_mask_serves_a_series(volume):
    sitk.WriteImage(sitk.JoinSeries([volume, volume + 1]), "series.nii")
    succeed("mask", "series.nii", "out.nii", "--mask", "mask.mha", "--type", "int32")
    assert_same(read("out.nii"), read("series.nii").astype("int32") * (read("mask.mha") != 0))


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA"])
def test_a_mask_may_be_any_picture(mode):
    pillow = pytest.importorskip("PIL.Image")
    photo, inside = speckle((8, 9, 4), "uint8"), speckle((8, 9), seed=1) > 100
    pillow.fromarray(photo).save("photo.png")
    pillow.fromarray(inside).convert("L").convert(mode).save("mask.png")
    succeed("mask", "photo.png", "out.png", "--mask", "mask.png", "--keep-alpha", "--type", "uint16")
    assert_same(read("out.png"), np.dstack([photo[..., :3] * inside[..., None], photo[..., 3]]).astype("uint16"))


@pytest.mark.parametrize("extension", ["nii.gz", "nrrd", "nhdr", "mha", "mhd", "tif", "vtk", "hdr"])
@pytest.mark.parametrize("dtype", ["uint8", "int32", "float32"])
def test_a_file_takes_another_type(volume, extension, dtype):
    sitk.WriteImage(volume, f"source.{extension}")
    succeed("cast", f"source.{extension}", f"out.{extension}", "--type", dtype)
    assert_same(read(f"out.{extension}"), read("in.mha").astype(dtype))
    assert sitk.ReadImage(f"out.{extension}").GetSpacing() == sitk.ReadImage(f"source.{extension}").GetSpacing()


@pytest.mark.parametrize("extension", ["png", "jpg", "bmp", "dcm"])
def test_a_format_that_lacks_the_type_is_refused(extension):
    sitk.WriteImage(make_volume((9, 9), "uint8"), f"in.{extension}")
    refuse("cast", f"in.{extension}", f"out.{extension}", "--type", "float32", saying="cannot hold")


@pytest.mark.parametrize("flavor", ["imagej", "ome"])
def test_a_tiff_keeps_its_axes_in_another_type(flavor):
    tifffile = pytest.importorskip("tifffile")
    pixels, extra = speckle((2, 3, 8, 9), "uint16"), {"min": 5, "max": 900} if flavor == "imagej" else {}
    tifffile.imwrite("in.tif", pixels, metadata={"axes": "TZYX", **extra}, photometric="minisblack", **{flavor: True})
    succeed("threshold", "in.tif", "out.tif", "--lower", "100")
    with tifffile.TiffFile("out.tif") as out:
        assert_same(out.asarray(), (pixels >= 100).astype("uint8"))
        assert out.series[0].axes == "TZYX" and "uint16" not in out.pages[0].description
        assert "max=" not in out.pages[0].description


def test_colours_of_nifti_become_a_vector():
    nibabel = pytest.importorskip("nibabel")
    colors = speckle((4, 5, 6, 3), "uint8")
    nibabel.Nifti1Image(colors.view([(name, "u1") for name in "RGB"])[..., 0], np.eye(4)).to_filename("in.nii")
    assert run("cast", "in.nii", "out.nii", "--type", "float32").returncode == 0
    assert_same(np.asarray(nibabel.load("out.nii").dataobj)[:, :, :, 0], colors.astype("float32"))


def test_a_threshold_of_dicom_has_no_rescaling_and_no_window():
    pydicom = pytest.importorskip("pydicom")
    path = Path(pydicom.__file__).parent / "data/test_files/CT_small.dcm"
    source = pydicom.dcmread(path)
    source.WindowCenter, source.WindowWidth = 40, 400
    source.save_as("in.dcm")
    succeed("threshold", "in.dcm", "out.dcm", "--lower", "100")
    result = pydicom.dcmread("out.dcm")
    assert_same(result.pixel_array, (source.pixel_array + source.RescaleIntercept >= 100).astype("uint16"))
    assert (result.RescaleIntercept, result.PatientName) == (0, source.PatientName)
    assert "WindowCenter" not in result and "PixelPaddingValue" not in result


def test_bone_from_a_real_ct():
    path = data("ct/torso_ct.nrrd")
    succeed("chain", path, "bone.nrrd", "median", "then", "threshold", "--lower", "300", "--device", "cpu")
    assert_same(read("bone.nrrd"), sitk.GetArrayFromImage(sitk.Median(sitk.ReadImage(path)) >= 300))
