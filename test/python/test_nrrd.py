"""NRRD, read back by pynrrd."""

import bz2
import gzip
from pathlib import Path

import numpy as np
import pytest
from arrays import assert_same, copy, median, ndimage, speckle, warn
from command import refuse, succeed

nrrd = pytest.importorskip("nrrd")

PIXELS = speckle((8, 7, 6))
RAW = PIXELS.tobytes("F")
START = "NRRD0005\ntype: int16\ndimension: 3\nsizes: 8 7 6\nendian: little\n"
SPACE = {"space": "right-anterior-superior", "space origin": [1.5, 2, 3], "space directions": np.diag([0.5, 1, 2])}


def with_list(place, kind="list"):
    kinds = ["domain"] * 3
    kinds.insert(place, kind)
    return SPACE | {"kinds": kinds, "space directions": np.insert(SPACE["space directions"], place, np.nan, 0)}


@pytest.mark.parametrize("place", [0, 2, 3])
@pytest.mark.parametrize("name", ["out.nrrd", "out.nhdr"])
def test_every_field_and_the_order_of_axes_survive(place, name):
    pixels = np.moveaxis(speckle((4, 8, 7, 6)), 0, place)
    fields = {
        "measurement frame": np.eye(3)[::-1],
        "space units": ["um"] * 3,
        "content": "a: b",
        "DWMRI_b-value": "700",
    }
    nrrd.write("in.nrrd", pixels, with_list(place) | fields | {"labels": ["a b", "c", "d", "e"]})
    succeed("median", "in.nrrd", name)
    result, header = nrrd.read(name)
    assert_same(result, median(pixels, *np.insert([1, 1, 1], place, 0)))
    header.pop("data file", None)
    np.testing.assert_equal(dict(header), dict(nrrd.read_header("in.nrrd")))
    warn("median", "in.nrrd", "out.nii", saying="the diffusion gradients and the measurement frame")


def test_time_is_no_space():
    nrrd.write("in.nrrd", PIXELS, {"kinds": ["time", "space", "space"]})
    succeed("median", "in.nrrd", "out.nrrd")
    assert_same(nrrd.read("out.nrrd")[0], median(PIXELS, 0, 1, 1))


def test_lengths_follow_the_units():
    nrrd.write("in.nrrd", PIXELS, SPACE | {"space units": ["um"] * 3})
    succeed("median", "in.nrrd", "out.nrrd", "--radius", "0.0012mm")
    assert_same(nrrd.read("out.nrrd")[0], median(PIXELS, 2, 1, 1))
    succeed("gaussian", "in.nrrd", "bare.nrrd", "--sigma", "2")
    succeed("gaussian", "in.nrrd", "named.nrrd", "--sigma", "0.002mm")
    assert_same(nrrd.read("bare.nrrd")[0], nrrd.read("named.nrrd")[0])
    copy("in.nrrd", "out.mha")
    assert b"ElementSpacing = 0.0005 0.001 0.002\n" in Path("out.mha").read_bytes()


def test_segments_keep_their_names_and_their_extents_grow():
    labels = np.zeros((9, 8, 7), "uint8")
    labels[2, 2, 2], labels[6, 5, 4] = 1, 2
    fields = {"Segment0_Name": "left := right", "Segment0_Extent": "2 2 2 2 2 2", "Segment1_Extent": "0 8 0 7 0 6"}
    for number in (0, 1):
        fields |= {f"Segment{number}_Layer": "0", f"Segment{number}_LabelValue": str(number + 1)}
    nrrd.write("in.seg.nrrd", labels, SPACE | fields)
    succeed("dilate", "in.seg.nrrd", "out.seg.nrrd", "--shape", "box", "--radius", "2,1,0")
    before, header = nrrd.read_header("in.seg.nrrd"), nrrd.read_header("out.seg.nrrd")
    assert {key for key in fields if header.get(key) != before.get(key)} == {"Segment0_Extent"}
    assert header["Segment0_Extent"] == "0 4 1 3 2 2"
    warn("dilate", "in.seg.nrrd", "out.nii", saying="segments")


@pytest.mark.parametrize(
    ("lines", "files"),
    [
        ("encoding: raw\ndata file: a b.raw", {"a b.raw": RAW}),
        ("encoding: raw\r\ndatafile: a\r\n", {"a": RAW}),
        ("encoding: raw\nbyte skip: -1\ndata file: a\n", {"a": b"other" + RAW}),
        ("encoding: gz\nline skip: 2\nbyte skip: 3\ndata file: a\n", {"a": b"x\ny\n" + gzip.compress(b"abc" + RAW)}),
        ("encoding: gzip\nbyte skip: -1\ndata file: a\n", {"a": gzip.compress(b"abc" + RAW)}),
        ("encoding: bzip2\ndata file: a\n", {"a": bz2.compress(RAW[:99]) + bz2.compress(RAW[99:])}),
        ("encoding: hex\ndata file: a\n", {"a": RAW.hex().encode()}),
        ("encoding: text\ndata file: a\n", {"a": " ".join(map(str, PIXELS.ravel("F"))).encode()}),
        ("encoding: raw\ndata file: LIST 3\nb\na", {"b": RAW[:336], "a": RAW[336:]}),
        ("encoding: raw\ndata file: s%02d 4 2 -2 3\n", {"s04": RAW[:336], "s02": RAW[336:]}),
    ],
    ids=lambda value: value.replace("\n", " ") if isinstance(value, str) else "",
)
def test_every_way_of_storing(lines, files):
    Path("in.nhdr").write_bytes((START + lines).encode())
    for name, content in files.items():
        Path(name).write_bytes(content)
    copy("in.nhdr", "out.nrrd")
    assert_same(nrrd.read("out.nrrd")[0], PIXELS)

    Path(name).write_bytes(content[: len(content) // 2])
    refuse("median", "in.nhdr", "out.nrrd", saying="cannot read")


def test_a_valid_region_moves_the_origin():
    nrrd.write("in.nrrd", PIXELS, SPACE)
    nrrd.write("kernel.nrrd", np.ones((3, 3, 5)))
    succeed("convolve", "in.nrrd", "out.nrrd", "--kernel", "kernel.nrrd", "--valid")
    result, header = nrrd.read("out.nrrd")
    assert_same(result, ndimage.convolve(PIXELS, np.ones((3, 3, 5)))[1:-1, 1:-1, 2:-2].astype("float32"))
    assert (header["space"], header["space origin"].tolist()) == (SPACE["space"], [2, 3, 7])


def test_a_slice_in_space_keeps_its_place():
    nrrd.write("in.nrrd", PIXELS[0], SPACE | {"space directions": [[0, 2, 0], [0, 0, 3]]})
    copy("in.nrrd", "out.nii")
    affine = pytest.importorskip("nibabel").load("out.nii").affine
    assert affine[:3, [0, 1, 3]].T.tolist() == [[0, 2, 0], [0, 0, 3], [1.5, 2, 3]]
