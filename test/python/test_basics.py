"""Describing, converting, reading and writing images; units, and the counts that filters print."""

from pathlib import Path

import numpy as np
import pytest
from cases import assert_same, random_image
from command import refuse, run, succeed
from volumes import assert_same_image, make_volume, sitk

import cudafilters as cf

tifffile = pytest.importorskip("tifffile")
nibabel = pytest.importorskip("nibabel")


def info(*words):
    return dict(map(str.strip, line.split(":", 1)) for line in succeed("info", *words).splitlines())


def write_stack(pixels):
    metadata = {"axes": "ZCYX" if pixels.ndim == 4 else "ZYX", "spacing": 1.5, "unit": "um"}
    tifffile.imwrite("stack.tif", pixels, imagej=True, resolution=(2, 2), metadata=metadata)


def test_info():
    image = make_volume(dtype="float32")
    image[0, 0, 0], image[1, 0, 0] = float("nan"), -2.5
    sitk.WriteImage(image, "in.mha")
    found = info("in.mha")
    assert (found["size"], found["type"], found["spacing"]) == ("34 x 21 x 9", "float32", "0.5 x 1 x 3 mm")
    assert found["range"].startswith("-2.5 to 249.") and "NaN" in found["range"]

    write_stack(np.arange(4 * 2 * 5 * 6, dtype="uint16").reshape(4, 2, 5, 6))
    assert {"size": "6 x 5 x 4", "channels": "2", "spacing": "0.5 x 0.5 x 1.5 um", "range": "0 to 239"}.items() <= info(
        "stack.tif"
    ).items()
    assert info("stack.tif", "--channel", 1)["range"] == "30 to 239"
    refuse("info", "missing.nii", saying="no such file")


def test_the_benchmark_prints_a_row_for_each_filter():
    rows = [line.split() for line in succeed("benchmark", "--size", 20).split("Pixels\n")[1].splitlines()]
    assert [row[-1] for row in rows] == ["equal"] * 8
    assert all(float(row[-3]) > 0 for row in rows)
    refuse("benchmark", "--size", 2, saying="--size")


def test_convert():
    sitk.WriteImage(image := make_volume(), "in.nrrd")
    succeed("convert", "in.nrrd", "out.nii.gz")
    assert_same_image("out.nii.gz", image)
    image.SetSpacing((0.25, 0.25, 2))
    for extension in (".nii", ".nrrd", ".mha"):
        succeed("convert", "in.nrrd", "same" + extension)
        succeed("convert", "same" + extension, "out" + extension, "--voxel-size", "250um,250um,2mm")
        assert_same_image("out" + extension, image)
    refuse("convert", "in.nrrd", "new.nrrd", "--voxel-size", "1,2", saying="3 axes")
    refuse("convert", "in.nrrd", "new.nrrd", "--voxel-size", "0", saying="positive")


@pytest.mark.parametrize(("name", "shape"), [("in.tif", (5, 9, 12)), ("in.tif", (9, 12)), ("in.png", (9, 12))])
def test_a_file_without_a_size_gets_one(name, shape):
    pixels = random_image(shape, "uint8")
    tifffile.imwrite(name, pixels, metadata=None) if name == "in.tif" else pytest.importorskip("PIL.Image").fromarray(
        pixels
    ).save(name)
    assert "not stated" in info(name)["spacing"]
    succeed("crop", name, "part.tif", "--region", "1,1,4,4")
    assert "not stated" in info("part.tif")["spacing"]
    refuse("convert", name, "out.tif", "--voxel-size", "0.5", saying="no unit")
    for output in {"out.tif", "out" + name[2:]}:
        assert run("convert", name, output, "--voxel-size", "500nm").returncode == 0
        image = cf.read(output)
        assert np.multiply(image.spacing, image.grid.unit) == pytest.approx([0.0005] * len(shape))
        assert_same(image.pixels, pixels)


def test_converting_and_cropping_keep_the_indices_of_a_palette():
    picture = pytest.importorskip("PIL.Image").fromarray(labels := random_image((9, 12), "uint8") // 30)
    picture.putpalette([0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255])
    picture.save("in.png")
    succeed("convert", "in.png", "out.tif")
    assert_same(tifffile.imread("out.tif"), labels)
    succeed("crop", "in.png", "out.png", "--region", "1,2,5,6")
    assert_same(cf.read("out.png", labels=True).pixels, labels[2:8, 1:6])


def test_lengths_in_any_unit():
    write_stack(pixels := random_image((6, 20, 24), "uint16"))

    def result(*words):
        succeed(words[0], "stack.tif", "out.tif", *words[1:])
        return tifffile.imread("out.tif")

    for radius in ("1.5um", "1500nm", "1.5\u00b5m", "0.0015mm"):
        assert_same(result("median", "--radius", radius), cf.median(pixels, (1, 3, 3)))
    assert_same(result("gaussian", "--sigma", "0.7um"), result("gaussian", "--sigma", "0.7"))
    for name in ("gaussian", "recursive-gaussian"):
        blurred = result(name, "--fwhm", "2.354820045um", "--type", "float32")
        np.testing.assert_allclose(blurred, result(name, "--sigma", "1um", "--type", "float32"), rtol=1e-6)
    np.testing.assert_allclose(
        cf.gaussian(pixels / 1, fwhm=(0, 2.354820045, 2.354820045)), cf.gaussian(pixels / 1, (0, 1, 1))
    )
    refuse("gaussian", "stack.tif", "new.tif", "--fwhm", 2, "--sigma", 2, saying="excludes")


def test_a_length_that_reaches_no_neighbour_says_so():
    sitk.WriteImage(make_volume(), "in.nrrd")
    for name, option, length in (
        ("median", "--radius", "1mm"),
        ("margin", "--distance", "2mm"),
        ("gaussian", "--sigma", "0.2mm"),
    ):
        result = run(name, "in.nrrd", "out.nrrd", option, length)
        assert result.returncode == 0 and f"{option} {length} reaches no neighbour along z," in result.stderr
    succeed("median", "in.nrrd", "out.nrrd", "--radius", "1,1,0")


@pytest.mark.parametrize("device", ["gpu", "cpu"])
def test_sizes_and_counts(device):
    pixels = np.zeros((4, 9, 40), "uint8")
    pixels[1, 1, :2], pixels[1, 3, :10], pixels[1:3, 5:8, 3:39] = 1, 1, 1
    image = sitk.GetImageFromArray(pixels)
    image.SetSpacing((0.1, 1, 3))
    sitk.WriteImage(image, "in.nii")

    def printed(name, *words):
        return succeed(name, "in.nii", "out.nii", *words, "--quiet", "--device", device)

    assert printed("components") == "objects: 3\n"
    assert printed("split") == f"objects: {sitk.GetArrayFromImage(sitk.ReadImage('out.nii')).max()}\n"
    for size in ("10", "3mm3", "0.003ml", "3e9um3"):
        assert printed("islands", "--min-size", size) == "objects: 2\nremoved objects: 1\nremoved pixels: 2\n"
    assert printed("islands", "--keep-largest", 1) == "objects: 1\nremoved objects: 2\nremoved pixels: 12\n"
    assert printed("relabel", "--min-size", "1ml") == "objects: 0\n"
    assert cf.islands(pixels[1], min_size="3.1mm2", spacing=(1, 0.3), device=device).sum() == 108
    assert cf.last_run().measures["removed objects"] == 2
    refuse("islands", "in.nii", "new.nii", "--min-size", "3mm2", saying="that is an area")
    refuse("islands", "in.nii", "new.nii", "--min-size", "3mm", saying="20mm3")


def test_python_reads_filters_and_writes_with_the_header():
    source = nibabel.Nifti1Image(random_image((14, 12, 10, 2)), np.diag([2.0, 3, 4, 1]))
    source.header["descrip"] = b"resting"
    source.to_filename("in.nii.gz")
    image = cf.read("in.nii.gz")
    assert (image.axes, image.spacing, image.unit) == ("tzyx", (2, 3, 4), "mm")
    assert_same(np.asarray(image), source.dataobj.T)

    for function, words in (
        (lambda x: cf.median(x, (2, 1, 0)), "median --radius 2,1,0"),
        (
            lambda x: cf.resample(cf.crop(x, (1, 2, 3, 8, 7, 6)), "2mm"),
            "crop --region 1,2,3,8,7,6 then resample --spacing 2mm",
        ),
        (lambda x: cf.mask(x, cf.otsu(cf.read("in.nii.gz", time=0)), dtype="float32"), None),
    ):
        cf.write(result := function(image), "ours.nii")
        ours = nibabel.load("ours.nii")
        assert ours.header["descrip"] == b"resting"
        assert_same(np.asarray(ours.dataobj).T, result.pixels)
        if words:
            succeed("chain", "in.nii.gz", "command.nii", *words.split())
            assert Path("ours.nii").read_bytes() == Path("command.nii").read_bytes()


def test_python_counts_in_the_files_unit():
    write_stack(pixels := random_image((6, 2, 20, 24), "uint16"))
    image = cf.read("stack.tif")
    assert (image.axes, image.spacing, image.unit) == ("czyx", (0.5, 0.5, 1.5), "um")
    cf.write(cf.median(image, "1.5um"), "out.tif")
    assert_same(tifffile.imread("out.tif"), cf.median(pixels, (1, 0, 3, 3)))
    cf.write(image.pixels[1] > 50, "mask.nrrd", like=cf.read("stack.tif", channel=1))
    assert sitk.ReadImage("mask.nrrd").GetSpacing() == pytest.approx((0.0005, 0.0005, 0.0015))
    assert cf.resample(cf.read("mask.nrrd"), like=image, labels=True).pixels.sum() == (pixels[:, 1] > 50).sum()


def test_python_writes_arrays_and_refuses_clearly():
    cf.write(pixels := random_image(), "out.mha", spacing=(3, 2, 1))
    assert sitk.ReadImage("out.mha").GetSpacing() == (1, 2, 3)
    assert_same(cf.read("out.mha").pixels, pixels)
    cf.write(photograph := random_image((3, 9, 8), "uint8"), "out.png", channel_axis=0)
    assert_same(sitk.GetArrayFromImage(sitk.ReadImage("out.png")), np.moveaxis(photograph, 0, -1))
    with pytest.raises(OSError, match=r"missing\.nii.*no such file"):
        cf.read("missing.nii")
    with pytest.raises(OSError, match="cannot hold"):
        cf.write(pixels, "out.png")
    with pytest.raises(TypeError, match="cannot write a str"):
        cf.write("out.nii", pixels)
