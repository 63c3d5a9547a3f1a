"""What is filtered: a channel, a time point, a region, or each slice."""

from functools import partial

import numpy as np
import pytest
from cases import assert_same, random_image
from command import refuse, run, succeed
from volumes import assert_same_image, make_volume, sitk

import cudafilters as cf

tifffile = pytest.importorskip("tifffile")
nibabel = pytest.importorskip("nibabel")
ndi = pytest.importorskip("scipy.ndimage")

STACK = random_image((3, 5, 2, 12, 14), "uint16")


def write_stack(name, **options):
    metadata = {"axes": "TZCYX", "spacing": 2.0, "unit": "um"}
    tifffile.imwrite(name, STACK, imagej=True, resolution=(2, 2), metadata=metadata, **options)


def test_a_channel_and_a_time_point_of_a_hyperstack():
    write_stack("in.tif", software="microscope")
    succeed("median", "in.tif", "out.tif", "--channel", 1, "--time", 2)
    with tifffile.TiffFile("out.tif") as out:
        assert_same(out.asarray(), cf.median(STACK[2, :, 1]))
        assert (out.imagej_metadata["spacing"], out.imagej_metadata["unit"]) == (2, "um")
        assert (out.pages[0].resolution, out.pages[0].software) == ((2, 2), "microscope")
    succeed("convert", "in.tif", "out.tif", "--channel", 0)
    assert_same(tifffile.imread("out.tif"), STACK[:, :, 0])
    succeed("subtract", "in.tif", "out.tif", "--image", "in.tif", "--time", 1, "--type", "uint8")
    assert_same(tifffile.imread("out.tif"), np.zeros(STACK.shape[1:], "uint8"))
    refuse("median", "in.tif", "new.tif", "--channel", 2, saying="--channel 2: it has 2, from 0 to 1")
    refuse("median", "in.tif", "new.tif", "--time", -1, saying="counting from 0")


def test_a_volume_of_a_series_keeps_its_header():
    series = nibabel.Nifti1Image(random_image((8, 9, 7, 3)), np.diag([2, 3, 4, 1]))
    series.header["descrip"] = b"resting"
    series.to_filename("in.nii.gz")
    nibabel.Nifti1Image(np.ones((8, 9, 7), "uint8"), series.affine).to_filename("mask.nii")
    succeed("mask", "in.nii.gz", "out.nii.gz", "--time", 1, "--mask", "mask.nii")
    out = nibabel.load("out.nii.gz")
    assert_same(np.asarray(out.dataobj), series.dataobj[..., 1])
    assert out.header["descrip"] == b"resting" and (out.affine == series.affine).all()
    refuse("median", "in.nii.gz", "new.nii", "--channel", 1, saying="--time picks")


@pytest.mark.parametrize("extension", [".nrrd", ".mha", ".nii", ".vtk", ".png"])
def test_a_component_of_each_pixel(extension):
    image = make_volume((9, 21, 3) if extension == ".png" else (5, 9, 21, 3), "uint8", vectors=True)
    sitk.WriteImage(image, "in" + extension)
    result = run("convert", "in" + extension, "out" + extension, "--channel", 2)
    assert result.returncode == 0 and all("does not keep" in line for line in result.stderr.splitlines())
    assert_same_image("out" + extension, sitk.VectorIndexSelectionCast(sitk.ReadImage("in" + extension), 2))


@pytest.mark.parametrize("extension", [".nrrd", ".mha", ".nii.gz"])
def test_a_crop_keeps_its_place(extension):
    image = make_volume()
    mask = image * 0
    mask[10, 4, 3] = mask[20, 18, 4] = 1
    sitk.WriteImage(image, name := "in" + extension)
    sitk.WriteImage(mask, "mask.nrrd")
    for words, options, expected in (
        (["--region", "3,4,1,10,8,5"], {"region": (3, 4, 1, 10, 8, 5)}, image[3:13, 4:12, 1:6]),
        (["--region", "3,4,10,8"], {"region": (3, 4, 10, 8)}, image[3:13, 4:12]),
        (["--mask", "mask.nrrd"], {"mask": mask}, image[10:21, 4:19, 3:5]),
        (["--mask", "mask.nrrd", "--pad", "3mm"], {"mask": mask, "pad": "3mm"}, image[4:27, 1:, 2:6]),
    ):
        succeed("crop", name, "out" + extension, *words)
        assert_same_image("out" + extension, expected)
        assert_same_image(cf.crop(image, **options), expected)
    succeed(
        "chain",
        name,
        "out.nrrd",
        "crop",
        "--mask",
        "mask.nrrd",
        "then",
        "multiply",
        "--image",
        "mask.nrrd",
        "--type",
        "int16",
    )
    assert_same_image("out.nrrd", (image * mask)[10:21, 4:19, 3:5])


def test_a_crop_of_an_array_and_of_a_file_in_slabs():
    pixels = random_image((2, 40, 50, 60))
    assert_same(cf.crop(pixels, (1, 2, 3, 4, 5, 6)), pixels[:, 1:5, 2:7, 3:9])
    assert_same(cf.crop(pixels[0, 0], mask=pixels[0, 0] == pixels[0, 0, 7, 9], pad=99), pixels[0, 0])
    sitk.WriteImage(image := sitk.GetImageFromArray(pixels[0]), "in.mha")
    succeed(
        "chain",
        "in.mha",
        "out.mha",
        "crop",
        "--region",
        "5,6,7,50,40,30",
        "then",
        "median",
        "--host-memory-limit",
        "400K",
    )
    assert_same_image("out.mha", sitk.Median(image[5:55, 6:46, 7:37]))


def test_bad_crops():
    sitk.WriteImage(make_volume(), "in.nrrd")
    sitk.WriteImage(make_volume() * 0, "empty.nrrd")
    refuse("crop", "in.nrrd", "out.nrrd", saying="either --region or --mask")
    refuse("crop", "in.nrrd", "out.nrrd", "--region", "0,0,0,35,1,1", saying="34 pixels")
    refuse("crop", "in.nrrd", "out.nrrd", "--region", "1,2,3", saying="4 or 6")
    refuse("crop", "in.nrrd", "out.nrrd", "--mask", "empty.nrrd", saying="all its pixels are zero")


def test_slices_count_for_one_step_or_for_all():
    """A tube is open at its ends, and the rod beside it is larger in only one slice."""
    pixels = np.zeros((4, 12, 20), "uint8")
    pixels[:, 2:9, 2:9], pixels[:, 4:7, 4:7], pixels[0, :, 12:] = 1, 0, 1
    image = sitk.GetImageFromArray(pixels)
    image.SetSpacing((1, 1, 3))
    sitk.WriteImage(image, "in.nii")
    tube, filled = (
        pixels * (np.arange(20) < 10),
        np.stack([ndi.binary_fill_holes(each) for each in pixels]).view("uint8"),
    )

    def result(*words):
        succeed("chain", "in.nii", "out.nii", *words)
        assert sitk.ReadImage("out.nii").GetSpacing() == (1, 1, 3)
        return sitk.GetArrayFromImage(sitk.ReadImage("out.nii"))

    largest = ["islands", "--keep-largest", 1]
    assert_same(result(*largest, "then", "fill-holes"), tube)
    assert_same(result(*largest, "then", "fill-holes", "--slices"), filled * (np.arange(20) < 10))
    assert_same(
        result("--slices", "fill-holes", "then", *largest),
        np.stack([cf.islands(each, keep_largest=1) for each in filled]),
    )
    assert_same(result("fill-holes", "--slices", "then", "mask", "--mask", "in.nii", "--slices"), pixels)
    assert_same(result("dilate", "--radius", "2,1", "--slices"), cf.dilate(pixels, (1, 2), slices=True))
    assert_same(result("dilate", "--radius", "2,1", "--slices"), np.stack([cf.dilate(each, (1, 2)) for each in pixels]))
    assert_same(result("islands", "--min-size", "150mm3", "--slices"), pixels - tube)

    steps = partial(cf.islands, keep_largest=1), partial(cf.fill_holes, slices=True)
    assert_same(sitk.GetArrayFromImage(cf.chain(image, *steps)), filled * (np.arange(20) < 10))
    assert_same(cf.chain(np.stack([pixels] * 2), cf.fill_holes, slices=True), np.stack([filled] * 2))
    refuse("resample", "in.nii", "new.nii", "--spacing", 2, "--slices", saying="--slices")
