"""NIfTI and Analyze, read back by nibabel."""

import gzip
from pathlib import Path

import numpy as np
import pytest
from arrays import assert_same, copy, median, speckle, warn
from command import refuse, succeed
from volumes import sitk

nibabel = pytest.importorskip("nibabel")
nrrd = pytest.importorskip("nrrd")

SCANNER = np.array([[0, -1.25, 0, 11], [0.5, 0, 0, -7], [0, 0, 3, 20], [0, 0, 0, 1]])
SHEARED = SCANNER + [[0, 0, 0.5, 0], [0, 0, -0.25, 0], [0] * 4, [0] * 4]


def load(name):
    image = nibabel.load(name, mmap=False)
    pixels = np.asarray(image.dataobj)
    return pixels.astype(pixels.dtype.newbyteorder("=")), image.header


def save(name, pixels, affine=SCANNER, slope=None, **fields):
    image = nibabel.Nifti1Image(pixels, affine, dtype=pixels.dtype)
    for key, value in fields.items():
        image.header[key] = value
    if slope:
        image.header.set_slope_inter(*slope)
    image.to_filename(name)


@pytest.mark.parametrize("endian", "<>")
@pytest.mark.parametrize(
    ("kind", "extension"),
    [("Nifti1Image", "nii"), ("Nifti2Image", "nii.gz"), ("Nifti1Pair", "hdr"), ("Nifti2Pair", "img.gz")],
)
def test_every_field_survives(kind, extension, endian):
    kind, pixels = getattr(nibabel, kind), speckle((8, 7, 6, 2))
    image = kind(pixels, None, kind.header_class(endianness=endian), dtype=pixels.dtype)
    image.set_qform(SCANNER, "aligned")
    image.set_sform(SHEARED, "mni")
    image.header.set_xyzt_units("micron", "msec")
    image.header.set_intent("f test", (3, 40), "blocks")
    image.header.set_dim_info(1, 0, 2)
    for key, value in {"descrip": b"run 2", "toffset": 7, "slice_code": 4, "slice_duration": 0.5, "cal_max": 9}.items():
        image.header[key] = value
    image.header.extensions.append(nibabel.nifti1.Nifti1Extension("comment", b"second session"))
    image.to_filename(f"in.{extension}")

    succeed("median", f"in.{extension}", f"out.{extension}")
    result, header = load(f"out.{extension}")
    before = load(f"in.{extension}")[1]
    assert_same(result, median(pixels, 1, 1, 1, 0))
    assert (header.binaryblock, header.extensions) == (before.binaryblock, before.extensions)


def test_a_single_file_becomes_a_pair_and_back():
    save("in.nii", speckle((5, 4, 3)), descrip=b"kept")
    copy("in.nii", "pair.hdr")
    copy("pair.img", "out.nii")
    assert nibabel.load("pair.hdr").header["descrip"] == b"kept"
    assert Path("out.nii").read_bytes() == Path("in.nii").read_bytes()


def test_analyze_stays_analyze_with_spms_scale_applied():
    image = nibabel.Spm99AnalyzeImage(speckle((5, 4, 3)), None)
    image.header.set_slope_inter(0.5)
    image.header["origin"][:3] = 2, 3, 1
    image.to_filename("in.hdr")
    copy("in.hdr", "out.hdr")
    result, header = load("out.hdr")
    assert_same(result, speckle((5, 4, 3)).astype("float32") / 2)
    assert list(header["origin"][:3]) == [2, 3, 1]


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64"])
def test_values_that_are_no_numbers(dtype):
    pixels = speckle((5, 4, 3), dtype)
    pixels[0, :3, 1] = np.nan, np.inf, -np.inf
    save("in.nii.gz", pixels)
    copy("in.nii.gz", "out.nii")
    assert_same(load("out.nii")[0], pixels)


@pytest.mark.parametrize(("stored", "scaled"), [("int16", "float32"), ("int32", "float64"), ("float64", "float64")])
def test_scaled_vectors(stored, scaled):
    pixels = speckle((6, 5, 4, 1, 3), stored)
    save("in.nii", pixels, slope=(0.5, -4), intent_code=1007)
    succeed("median", "in.nii", "out.nii")
    assert_same(load("out.nii")[0], median((pixels * 0.5 - 4).astype(scaled), 1, 1, 1, 0, 0))


@pytest.mark.parametrize(("intent", "components"), [(1005, 6), (1006, 3), (1007, 4)])
def test_components_keep_their_meaning(intent, components):
    pixels = speckle((6, 5, 4, 1, components), "float32") - 100
    save("in.nii", pixels, intent_code=intent, intent_p1=3)
    succeed("dilate", "in.nii", "out.nii", "--shape", "box", "--radius", "0")
    assert_same(load("out.nii")[0], pixels)

    signs = np.array([-1, -1, 1] if intent == 1006 else 1, "float32")
    copy("in.nii", "out.nrrd")
    copy("out.nrrd", "back.nii")
    # NRRD has the upper triangle of a tensor, and a displacement towards the left and the back.
    expected = pixels[..., [0, 1, 3, 2, 4, 5]] if intent == 1005 else pixels * signs
    assert_same(nrrd.read("out.nrrd")[0], np.moveaxis(expected[:, :, :, 0], 3, 0))
    assert_same(load("back.nii")[0], pixels * signs)


@pytest.mark.parametrize("middle", ["nrrd", "mha"])
def test_a_shear_crosses_formats(middle):
    save("in.nii", speckle((5, 4, 3)), SHEARED)
    copy("in.nii", f"middle.{middle}")
    copy(f"middle.{middle}", "out.nii.gz")
    np.testing.assert_allclose(nibabel.load("out.nii.gz").affine, SHEARED, atol=1e-5)
    assert sitk.ReadImage("out.nii.gz").GetSize() == (5, 4, 3)


def test_what_another_format_lacks_gets_one_warning():
    image = nibabel.Nifti1Image(speckle((5, 4, 3)), None)
    image.set_qform(SCANNER, "scanner")
    image.set_sform(np.eye(4), "mni")
    image.header.set_intent("z score")
    image.to_filename("in.nii")
    warn("median", "in.nii", "out.nrrd", saying="the sform and the intent 'Z-score'")
    assert nrrd.read_header("out.nrrd")["space origin"].tolist() == [-11, 7, 20]


def test_a_valid_region_moves_both_transforms():
    image = nibabel.Nifti1Image(speckle((8, 7, 6)), None)
    image.set_qform(SCANNER, "scanner")
    image.set_sform(SHEARED, "mni")
    image.to_filename("in.nii")
    save("kernel.nii", np.ones((3, 5, 3), "float32"))
    succeed("convolve", "in.nii", "out.nii", "--kernel", "kernel.nii", "--valid")
    header = load("out.nii")[1]
    assert header.get_data_shape() == (6, 3, 4)
    for actual, before in ((header.get_qform(), SCANNER), (header.get_sform(), SHEARED)):
        np.testing.assert_allclose(actual[:, 3], before @ [1, 2, 1, 1], atol=1e-5)


def test_each_pair_is_read_from_its_own_files():
    for seed, name in enumerate(["a.img", "a.img.gz"]):
        nibabel.Nifti1Pair(speckle((5, 4, 3), seed=seed), SCANNER).to_filename(name)
    for seed, name in enumerate(["a.hdr", "a.hdr.gz"]):
        copy(name, "out.nii")
        assert_same(load("out.nii")[0], speckle((5, 4, 3), seed=seed))


def test_what_is_refused():
    save("matrix.nii", speckle((1, 1, 1, 1, 4, 4), "float32"), intent_code=3001)
    refuse("median", "matrix.nii", "out.nii", saying="CIFTI")
    save("in.nii", speckle((5, 4, 3)))
    packed = bytearray(gzip.compress(Path("in.nii").read_bytes()))
    packed[-6] ^= 1
    Path("in.nii.gz").write_bytes(packed)
    refuse("median", "in.nii.gz", "out.nii", saying="checksum")
