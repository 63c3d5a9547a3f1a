"""Resampling keeps the meaning of an image: its labels, its outside, its units, its spaces and its directions."""

from functools import partial
from pathlib import Path

import numpy as np
import pytest
from arrays import assert_same, ndimage, speckle, warn
from command import refuse, run, succeed

import cudafilters as cf

nibabel = pytest.importorskip("nibabel")
nrrd = pytest.importorskip("nrrd")
tifffile = pytest.importorskip("tifffile")
Pillow = pytest.importorskip("PIL.Image")

ORGANS = np.zeros((12, 16, 20), "uint8")
ORGANS[2:10, 3:8, 4:16], ORGANS[2:10, 8:13, 4:16] = 2, 9
CT = speckle(ORGANS.shape, top=20) - 1024 + 100 * ORGANS.astype("int16")
CELLS = np.arange(1, 401, dtype="uint16").reshape(20, 20).repeat(5, 0).repeat(4, 1)
SMOOTH = ndimage.gaussian_filter(speckle((64, 64), "float32", 2000), 6)
QUARTER_TURN = "0,-1,0,0,1,0,0,0,0,0,1,0"


def affine(spacing, origin=(0, 0, 0), degrees=0):
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return nibabel.affines.from_matvec(np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]]) * spacing, origin)


def nifti(name, pixels, sform, codes=(1, 1), qform=None, intent=0):
    image = nibabel.Nifti1Image(pixels, None)
    image.set_qform(sform if qform is None else qform, codes[0])
    image.set_sform(sform, codes[1])
    image.header["intent_code"] = intent
    nibabel.save(image, name)
    return nibabel.load(name)


def codes_of(image):
    return image.header["qform_code"], image.header["sform_code"]


def blob():
    return ndimage.gaussian_filter(np.pad(np.ones((1, 1, 1), "float32"), [(9, 10), (10, 9), (8, 11)]), 2)


def centre(image, transform):
    return nibabel.affines.apply_affine(transform, ndimage.center_of_mass(image.get_fdata()))


@pytest.mark.parametrize(
    "labels", [ORGANS, ORGANS // 9, ORGANS.astype("int64") * 1000 - 1, CELLS, speckle((30, 30), top=5)]
)
def test_what_looks_like_labels_waits_for_a_choice(labels):
    nrrd.write("in.nrrd", labels, {"space directions": np.eye(labels.ndim), "space dimension": labels.ndim})
    refuse("resample", "in.nrrd", "out.nrrd", "--spacing", "0.7", saying="--labels")
    succeed("resample", "in.nrrd", "out.nrrd", "--spacing", "0.7", "--labels")
    assert_same(np.unique(nrrd.read("out.nrrd")[0]), np.unique(labels))
    with pytest.raises(ValueError, match="give labels"):
        cf.resample(labels, 0.7)
    assert len(np.unique(cf.resample(labels, 0.7, interpolation="linear"))) >= len(np.unique(labels))


@pytest.mark.parametrize("grey", [CT, (CT + 1024) * (ORGANS > 0), (SMOOTH - SMOOTH.min()).astype("uint8"), 0 * CT])
def test_grey_values_are_interpolated_unasked(grey):
    assert_same(cf.resample(grey, 0.7), cf.resample(grey, 0.7, interpolation="linear"))


def test_labels_in_colours_wait_for_a_choice_too():
    picture = Pillow.fromarray(ORGANS[len(ORGANS) // 2].astype("uint8"))
    picture.putpalette(np.random.default_rng(0).bytes(768))
    for colored in (picture, picture.convert("RGB")):
        colored.save("in.png")
        refuse("resample", "in.png", "out.png", "--spacing", "0.7", saying="--labels")
        succeed("resample", "in.png", "out.png", "--spacing", "0.7", "--labels")
        assert len(Pillow.open("out.png").getcolors()) == len(picture.getcolors()) > 1
        Path("out.png").unlink()


def test_measurements_of_labels_no_longer_say_labels():
    image = nifti("in.nii", ORGANS, np.eye(4), intent=1002)
    nrrd.write("in.seg.nrrd", ORGANS, {"Segment0_ID": "liver", "patient": "phantom"})
    for function, are_labels in (("distance", False), ("components", True), ("median", True)):
        succeed(function, "in.nii", "out.nii")
        succeed(function, "in.seg.nrrd", "out.nrrd")
        assert (nibabel.load("out.nii").header["intent_code"] == 1002) == are_labels
        assert (getattr(cf, function)(image).header["intent_code"] == 1002) == are_labels
        assert ("Segment0_ID" in nrrd.read_header("out.nrrd")) == are_labels
        assert nrrd.read_header("out.nrrd")["patient"] == "phantom"
        succeed("resample", "out.nii", "stepwise.nii", "--spacing", "0.7")
        succeed("chain", "in.nii", "chained.nii", function, "then", "resample", "--spacing", "0.7")
        assert Path("chained.nii").read_bytes() == Path("stepwise.nii").read_bytes()


def test_what_says_that_it_holds_labels_is_believed():
    image = nifti("in.nii", ORGANS.astype("float32"), np.eye(4), intent=1002)
    nrrd.write("in.seg.nrrd", ORGANS, {"Segment0_ID": "liver"})
    expected = cf.resample(ORGANS, 0.4, labels=True)
    for name in ("in.nii", "in.seg.nrrd"):
        run("chain", name, "out.mha", "cast", "--type", "uint8", "then", "resample", "--spacing", "0.4")
        succeed("median", "out.mha", "out.nrrd", "--radius", "0")
        assert_same(nrrd.read("out.nrrd")[0], expected)
    np.testing.assert_array_equal(cf.resample(image, 0.4).dataobj, expected)
    assert_same(cf.resample(ORGANS > 0, 0.4), expected > 0)


@pytest.mark.parametrize("device", ["gpu", "cpu"])
@pytest.mark.parametrize("interpolation", ["nearest", "linear", "bspline"])
@pytest.mark.parametrize("spacing", [0.2, 0.5, 0.55])
def test_a_finer_grid_ends_in_the_image(spacing, interpolation, device):
    options = {"spacing": spacing, "interpolation": interpolation, "device": device}
    fine, padded = cf.resample(CT, **options), cf.resample(CT, outside=30000, **options)
    assert (padded == 30000).any() and fine[-1].max() < -900 and fine[..., -1].max() < -900
    assert_same(fine[padded < 30000], padded[padded < 30000])


def test_outside_lies_the_lowest_value():
    shift = np.eye(3, 4) + np.eye(3, 4, 3) * 4
    with_nan = np.where(ORGANS == 2, np.nan, CT)
    assert (cf.resample(CT, affine=shift)[-4:] == CT.min()).all()
    assert (cf.resample(with_nan, affine=shift)[-4:] == CT.min()).all()
    assert not cf.resample(ORGANS + 1, affine=shift, labels=True)[-4:].any()


def test_grids_must_overlap():
    nifti("in.nii", speckle((20, 20, 4)), np.eye(4))
    nifti("beside.nii", speckle((2, 30, 4)), affine(1, (32, 12, 0), 45))  # Its bounding box would overlap.
    nifti("across.nii", speckle((2, 60, 4)), affine(1, (30, -10, 0), 45))  # No corner lies in the other.
    refuse("resample", "in.nii", "out.nii", "--like", "beside.nii", saying=["--like beside.nii", "overlap"])
    refuse("resample", "in.nii", "out.nii", "--affine", "1,0,0,0,0,1,0,0,0,0,1,4", saying=["--affine", "overlap"])
    succeed("resample", "in.nii", "out.nii", "--like", "across.nii")


@pytest.mark.parametrize("shape", [(4, 8, 8), (8, 8)])
@pytest.mark.parametrize("name", ["in.tif", "in.ome.tif", "in.nrrd"])
def test_lengths_go_on_counting_micrometres(name, shape):
    mask = np.zeros(shape, "uint8")
    mask[..., 0] = 1
    axes = "ZYX"[-len(shape) :]
    sizes = {f"PhysicalSize{axis}": 0.25 for axis in axes}
    tifffile.imwrite(
        "in.tif", mask, imagej=True, resolution=(4, 4), metadata={"axes": axes, "spacing": 0.25, "unit": "um"}
    )
    tifffile.imwrite("in.ome.tif", mask, photometric="minisblack", metadata={"axes": axes, **sizes})
    nrrd.write("in.nrrd", mask.T, {"spacings": [0.25] * len(shape), "units": ["um"] * len(shape)})
    even = name.replace("in", "even")
    resample = succeed if name == "in.tif" else partial(warn, saying="the rest of the input's header")
    resample("resample", name, even, "--spacing", "0.0005mm", "--labels")
    succeed("distance", even, "out.nrrd")
    assert nrrd.read("out.nrrd", index_order="C")[0].ravel()[:4].tolist() == [0, 0.5, 1, 1.5]


@pytest.mark.parametrize("name", ["a.png", "a.bmp", "a.jpg"])
def test_a_picture_keeps_its_size_on_paper(name):
    Pillow.fromarray(speckle((20, 30), "uint8")).save(name, dpi=(100, 100))
    succeed("resample", name, f"fine-{name}", "--spacing", "0.5px")
    assert Pillow.open(f"fine-{name}").info["dpi"] == pytest.approx((200, 200), abs=0.1)


def test_a_picture_without_a_resolution_has_no_millimetres():
    Pillow.fromarray(speckle((20, 30), "uint8")).save("in.png")
    refuse("median", "in.png", "out.png", "--radius", "3mm", saying="spacing")


def test_a_picture_in_black_and_white_blurs_into_grey():
    Pillow.fromarray(255 * (ORGANS[5] // 9)).save("in.png")
    succeed("gaussian", "in.png", "out.png")
    assert_same(np.asarray(Pillow.open("out.png")), cf.gaussian(255 * (ORGANS[5] // 9), dtype="uint8"))


@pytest.mark.parametrize(("code", "reference_code", "meets_by"), [(4, 4, "s"), (4, 2, "s"), (2, 1, "s"), (4, 1, "q")])
def test_a_reference_is_met_in_a_space_that_both_name(code, reference_code, meets_by):
    image = nifti("in.nii", blob(), affine(1, (-10, -10, -10)), (1, code), affine(1, (-7, -12, -9), 10))
    reference = nifti("like.nii", speckle((16, 16, 16)), affine(2, (-16, -16, -16)), (reference_code,) * 2)
    succeed("resample", "in.nii", "out.nii", "--like", "like.nii")
    result = nibabel.load("out.nii")
    used = result.get_sform() if meets_by == "s" else result.get_qform()
    np.testing.assert_allclose(used, reference.affine, atol=1e-4)
    np.testing.assert_allclose(centre(result, result.affine), centre(image, image.affine), atol=0.05)
    assert codes_of(result) == codes_of(reference if meets_by == "s" else image)


def test_a_new_grid_keeps_both_spaces_and_a_move_leaves_them():
    image = nifti("in.nii", blob(), affine(1.2, (-10, -10, -10)), (1, 4), affine(1, (-7, -12, -9), 10))
    succeed("resample", "in.nii", "fine.nii", "--spacing", "0.8")
    for result in (nibabel.load("fine.nii"), cf.resample(image, 0.8)):
        assert codes_of(result) == (1, 4)
        np.testing.assert_allclose(centre(result, result.get_qform()), centre(image, image.get_qform()), atol=0.05)
        np.testing.assert_allclose(centre(result, result.get_sform()), centre(image, image.get_sform()), atol=0.05)
    succeed("resample", "in.nii", "moved.nii", "--affine", QUARTER_TURN)
    assert codes_of(nibabel.load("moved.nii")) == (2, 2)


def test_an_affine_counts_in_a_nibabel_images_own_coordinates():
    matrix = affine(1, (1, -2, 0.5), 10)
    moved = cf.resample(nibabel.Nifti1Image(blob(), np.eye(4)), affine=matrix)
    np.testing.assert_allclose(moved.dataobj, ndimage.affine_transform(blob(), matrix, order=1), atol=1e-6)


@pytest.mark.parametrize("space", ["left-posterior-superior", "right-anterior-superior"])
@pytest.mark.parametrize("frame", [{}, {"measurement frame": [[0, 0, 1], [1, 0, 0], [0, 1, 0]]}])
def test_diffusion_gradients_turn_with_the_anatomy(space, frame):
    pixels = np.zeros((1, 9, 9, 9), "float32")
    pixels[0, 7, 4, 4] = 1
    place = {"space": space, "space directions": [[np.nan] * 3, *np.eye(3)], "space origin": [-4.0] * 3}
    nrrd.write("in.nrrd", pixels, place | frame | {"kinds": ["list"] + ["space"] * 3, "DWMRI_b-value": "1000"})
    succeed("resample", "in.nrrd", "out.nrrd", "--affine", QUARTER_TURN)
    result, header = nrrd.read("out.nrrd")
    towards_spot = np.linalg.solve(np.transpose(frame.get("measurement frame", np.eye(3))), (3, 0, 0))
    np.testing.assert_allclose(
        towards_spot @ header["measurement frame"], np.argwhere(result[0] > 0.5)[0] - 4, atol=1e-9
    )


def test_directions_that_cannot_turn_are_not_made_untrue():
    nifti("dwi.nii.gz", speckle((8, 8, 8, 2)), affine(1, (-4, -4, -4)))
    nifti("tensors.nii", speckle((8, 8, 8, 1, 6), "float32"), affine(1, (-4, -4, -4)), intent=1005)
    nifti("turned.nii", speckle((8, 8, 8)), affine(1, (-4, -4, -4), 20))
    Path("dwi.bvec").write_text("0 1\n0 0\n0 0\n")
    for name, saying in (("dwi.nii.gz", "dwi.bvec"), ("tensors.nii", "tensors")):
        refuse("resample", name, "out.nii", "--affine", QUARTER_TURN, saying=saying)
        refuse("resample", name, "out.nii", "--like", "turned.nii", saying=saying)
        succeed("resample", name, "out.nii", "--spacing", "0.7")


def test_distances_wait_for_right_angles():
    sheared = np.eye(4)
    sheared[1, 2] = 1
    ball = np.linalg.norm(np.moveaxis(np.indices((21, 31, 21)), 0, -1) @ sheared[:3, :3].T - (10, 25, 10), axis=-1) < 5
    nifti("in.nii", ball.astype("uint8"), sheared, (0, 1))
    for step in (["distance"], ["split"], ["margin", "--distance", "2mm"]):
        refuse("chain", "in.nii", "out.nii", *step, saying=["sheared by 45 degrees", "--straighten"])
    succeed("chain", "in.nii", "out.nii", "resample", "--straighten", "--labels", "then", "distance")
    result = nibabel.load("out.nii")
    points = nibabel.affines.apply_affine(result.affine, np.moveaxis(np.indices(result.shape), 0, -1))
    assert result.shape == (21, 51, 21)
    np.testing.assert_allclose(
        result.dataobj[:, :15], np.linalg.norm(points - (10, 25, 10), axis=-1)[:, :15] - 4.5, atol=0.6
    )


@pytest.mark.parametrize(
    "first", [["resample", "--like", "organs.nii"], ["convolve", "--kernel", "box.nii", "--valid"]]
)
@pytest.mark.parametrize("second", [["mask", "--mask"], ["otsu", "--mask"], ["watershed", "--markers"]])
def test_a_step_takes_a_mask_on_its_own_grid(first, second):
    nifti("in.nii", speckle((14, 18, 22)), affine(2, (-2, -2, -2)))
    nifti("box.nii", np.ones((3, 3, 3)), np.eye(4))
    nifti("organs.nii", ORGANS, affine(2))
    succeed(first[0], "in.nii", "between.nii", *first[1:])
    succeed(second[0], "between.nii", "expected.nii", second[1], "organs.nii")
    succeed("chain", "in.nii", "out.nii", *first, "then", *second, "organs.nii")
    assert Path("out.nii").read_bytes() == Path("expected.nii").read_bytes()
