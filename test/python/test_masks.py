"""The filters of masks and labels as users meet them: other types, files, and bad input."""

import re

import numpy as np
import pytest
from cases import assert_same, random_image
from command import refuse, run, succeed
from PIL import Image
from volumes import make_volume, sitk

import cudafilters as cf

DOTS = np.zeros((2, 600), "uint8")
DOTS[0, ::2] = 1


def read(name):
    return sitk.GetArrayFromImage(sitk.ReadImage(name))


@pytest.fixture
def files():
    volume = make_volume()
    moved = sitk.Image(volume)
    moved.SetOrigin((0, 0, 0))
    images = {"in": volume, "higher": volume + 1, "moved": moved, "small": volume[:5, :, :], "real": volume / 2}
    for name, image in (images | {"dots": sitk.GetImageFromArray(DOTS)}).items():
        sitk.WriteImage(image, f"{name}.nrrd")
    return volume


@pytest.mark.parametrize("device", ["gpu", "cpu"])
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("region-grow in.nrrd --seed 1,1,1 --seed 34,0,0", ["--seed 34,0,0", "outside the image", "33,20,8"]),
        ("region-grow in.nrrd --seed -1,0,0", "outside the image"),
        ("region-grow in.nrrd --seed 1,2", "3 axes"),
        ("region-grow in.nrrd --seed 1.5,2,3", "whole indices"),
        ("region-grow in.nrrd", "--seed"),
        ("reconstruct in.nrrd --marker higher.nrrd", "marker lies above"),
        ("reconstruct higher.nrrd --marker in.nrrd --by erosion", "marker lies below"),
        ("reconstruct in.nrrd --marker moved.nrrd", ["--marker", "origin"]),
        ("reconstruct in.nrrd --marker small.nrrd", "--marker"),
        ("reconstruct in.nrrd --marker in.nrrd --by opening", "dilation|erosion"),
        ("otsu in.nrrd --mask moved.nrrd", ["--mask", "origin"]),
        ("otsu in.nrrd --bins 1", "--bins"),
        ("components dots.nrrd --type uint8", ["300 objects", "255"]),
        ("components real.nrrd", ["labels", "float64"]),
        ("relabel real.nrrd", "labels"),
        ("contour real.nrrd", "labels"),
        ("islands real.nrrd --min-size 2", "labels"),
        ("dilate real.nrrd --labels", "labels"),
        ("margin real.nrrd --distance 1 --labels", "labels"),
        ("dilate in.nrrd --labels --binary 1", "does not go with"),
        ("islands in.nrrd --keep-largest 0", "1 or more"),
        ("relabel in.nrrd --min-size 2.5", "whole number"),
        ("margin in.nrrd --distance far", "--distance"),
        ("h-maxima in.nrrd --height -1", "--height"),
        ("h-minima in.nrrd --height 0.5", "--height"),
    ],
)
def test_bad_input_is_refused_with_its_cause(files, line, cause, device):
    name, image, *options = line.split()
    refuse(name, image, "out.nrrd", *options, "--device", device, saying=cause)


@pytest.mark.parametrize("device", ["gpu", "cpu"])
def test_bad_pixels_raise_value_errors(device):
    with pytest.raises(ValueError, match="300 objects"):
        cf.components(DOTS, dtype="uint8", device=device)
    with pytest.raises(ValueError, match="marker lies above"):
        cf.reconstruct(DOTS, DOTS + 1, device=device)
    with pytest.raises(ValueError, match="marker or mask of shape"):
        cf.reconstruct(DOTS, DOTS[:, 1:], device=device)
    with pytest.raises(ValueError, match="outside the image"):
        cf.region_grow(DOTS, (2, 0), device=device)


@pytest.mark.parametrize("device", ["gpu", "cpu"])
def test_otsu_tells_its_threshold(files, device):
    for name in ("in.nrrd", "real.nrrd"):
        image, reference = sitk.ReadImage(name), sitk.OtsuThresholdImageFilter()
        reference.SetNumberOfHistogramBins(256)
        reference.Execute(image)
        printed = succeed("otsu", name, "out.nrrd", "--quiet", "--device", device)
        assert float(re.fullmatch(r"threshold: (.*)\n", printed)[1]) == reference.GetThreshold()
        cf.otsu(image, device=device)
        assert cf.last_run().measures == {"threshold": reference.GetThreshold()}


def test_a_chain_of_them_moves_the_image_once(files):
    line = "otsu then components then relabel --min-size 2 --type uint8 then margin --distance -1px --labels"
    assert "; 0 differing pixels" in succeed("chain", "in.nrrd", "out.nrrd", *line.split(), "--verify")
    image = random_image()
    result = cf.chain(image, cf.otsu, cf.components, cf.relabel, lambda x: cf.distance(x == 1))
    assert (cf.last_run().uploaded_bytes, cf.last_run().downloaded_bytes) == (image.nbytes, result.nbytes)


def test_what_does_not_fit_the_card_takes_the_cpu_and_says_so(files):
    result = run("components", "in.nrrd", "out.nrrd", "--device", "auto", variables={"CUDAFILTERS_MEMORY_LIMIT": "20K"})
    assert result.returncode == 0 and "ran on cpu (this filter takes the whole image at once" in result.stdout
    assert_same(read("out.nrrd"), sitk.GetArrayFromImage(sitk.ConnectedComponent(files)))


def test_slabs_leave_no_seams():
    mask = sitk.Cast(make_volume((60, 40, 40)) > 247, sitk.sitkUInt8)
    sitk.WriteImage(mask, "in.mha")
    succeed("margin", "in.mha", "out.mha", "--distance", "3mm", "--host-memory-limit", "900K")
    assert_same(read("out.mha"), sitk.GetArrayFromImage(cf.margin(mask, "3mm")))
    refuse("components", "in.mha", "out.mha", "--host-memory-limit", "100K", saying="needs the whole image")


@pytest.mark.parametrize("dtype", ["int8", "uint64", "float32"])
def test_binary_filters_take_every_type(dtype):
    labels = random_image(dtype="int16") // 25 % 3
    labels[labels == 0] = 1
    labels[1::3, 1::3, 1::4] = 0
    marker = np.roll(labels, 1) * (random_image(seed=1) < 3)
    for call in (
        lambda x: cf.fill_holes(x, binary=1),
        lambda x: cf.contour(x, binary=1, background=5),
        lambda x: cf.reconstruct(x, marker.astype(x.dtype), binary=2, background=4),
    ):
        assert_same(call(labels.astype(dtype)), call(labels).astype(dtype))
        assert (call(labels) != labels).any()


def test_a_marker_of_another_type_and_labels_that_need_a_wider_one():
    image = random_image(dtype="uint8")
    assert_same(cf.reconstruct(image, image.astype("int64") - 30), cf.h_maxima(image, 30))
    assert cf.relabel(np.arange(-128, 128, dtype="int8").reshape(16, 16), dtype="uint8").max() == 255


def test_seeds_follow_the_order_of_axes_and_volumes_stay_apart():
    image = np.array([[1, 0, 1], [0, 0, 0]], "uint8")
    assert_same(cf.region_grow(image, (0, 2), 1), np.array([[0, 0, 1], [0, 0, 0]], "uint8"))
    assert_same(cf.region_grow(image[0], (2,), 1), np.array([0, 0, 1], "uint8"))
    series = random_image((2, 5, 6, 7)) > 80
    with pytest.raises(ValueError, match="channel_axis"):
        cf.components(series)
    assert_same(cf.components(series, channel_axis=0), np.stack([cf.components(volume) for volume in series]))


def test_a_palette_picture_is_its_indices():
    indices = np.zeros((9, 12), "uint8")
    indices[2, 2], indices[6, 8] = 3, 1
    picture = Image.fromarray(indices)
    picture.putpalette([9, 9, 9, 255, 0, 0, 0, 255, 0, 0, 0, 255])
    picture.save("in.png")
    succeed("dilate", "in.png", "out.png", "--labels")
    with Image.open("out.png") as result:
        assert result.getpalette()[:12] == picture.getpalette()[:12]
        assert_same(np.asarray(result), cf.dilate(indices, labels=True))
    for name in ("out.nrrd", "out.tif"):
        assert run("components", "in.png", name).returncode == 0
        assert read(name).max() == 2
