"""MetaImage, read back as text and by SimpleITK."""

import gzip
import zlib
from pathlib import Path

import pytest
from arrays import assert_same, copy, median, speckle, warn
from command import refuse, succeed
from volumes import sitk

PIXELS = speckle((4, 5, 6))
RAW = PIXELS.tobytes()
SLICES = {f"s {z + 1}.raw": PIXELS[z].tobytes() for z in range(4)}


def write(lines, rest=b""):
    Path("in.mhd").write_bytes(f"NDims = 3\nDimSize = 6 5 4\nElementType = MET_SHORT\n{lines}".encode() + rest)


def read(name):
    return sitk.GetArrayFromImage(sitk.ReadImage(name))


@pytest.mark.parametrize("options", [[], ["--host-memory-limit", "2500"]])
def test_every_field_survives(options):
    kept = ["Modality = MET_MOD_MR", "Name = a = b", "EchoTime = 4.5", "Position = 1 2 3", "DistanceUnits = um"]
    write("\n".join([*kept, "ElementMin = -5", "ElementMax = 900", "ElementDataFile = LOCAL\n"]), RAW)
    succeed("median", "in.mhd", "out.mhd", "--radius", "0.001mm,0,0mm", *options)
    lines, result = Path("out.mhd").read_text().splitlines(), median(PIXELS, 0, 0, 1)
    assert_same(read("out.mhd"), result)
    assert set(kept) <= set(lines) and "ElementMax = 900" not in lines
    assert options or f"ElementMax = {result.max()}" in lines


def test_a_long_comment():
    write(f"Comment = {'long ' * 900}\nElementDataFile = LOCAL\n", RAW)
    copy("in.mhd", "out.mha")
    assert b"long " * 900 in Path("out.mha").read_bytes()


@pytest.mark.parametrize(
    ("lines", "rest", "files"),
    [
        ("CompressedData = True\nElementDataFile = LOCAL\n", zlib.compress(RAW), {}),
        ("CompressedData = True\nElementDataFile = a", b"", {"a": gzip.compress(RAW[:70]) + gzip.compress(RAW[70:])}),
        ("ElementDataFile = a\r\n", b"", {"a.gz": gzip.compress(RAW)}),
        ("HeaderSize = -1\nElementDataFile = a\n", b"", {"a": b"other" + RAW}),
        ("HeaderSize = 5\nElementDataFile = a\n", b"", {"a": b"other" + RAW}),
        ("BinaryData = False\nElementDataFile = LOCAL\n", " ".join(map(str, PIXELS.ravel())).encode(), {}),
        ("ElementDataFile = LIST 2D\n", "\r\n".join(SLICES).encode(), SLICES),
        ("ElementDataFile = s %d.raw 1 4 1\n", b"", SLICES),
    ],
    ids=lambda value: value.replace("\n", " ") if isinstance(value, str) else "",
)
def test_every_way_of_storing(lines, rest, files):
    write(lines, rest)
    for name, content in files.items():
        Path(name).write_bytes(content)
    copy("in.mhd", "out.mha")
    assert_same(read("out.mha"), PIXELS)

    holder = Path([*files, "in.mhd"][0])
    holder.write_bytes(holder.read_bytes()[:-20])
    refuse("median", "in.mhd", "out.mha", saying="cannot read")


@pytest.mark.parametrize("names", ["LIST\ns 1.raw\ns 2.raw\n", "s %d.raw 1 3 1\n", "s %s.raw\n"])
def test_too_few_data_files(names):
    for name, content in SLICES.items():
        Path(name).write_bytes(content)
    write(f"ElementDataFile = {names}")
    refuse("median", "in.mhd", "out.mha", saying="data files")


def test_a_function_to_intensities_gets_a_warning():
    write("ElementToIntensityFunctionSlope = 2\nElementDataFile = LOCAL\n", RAW)
    warn("median", "in.mhd", "out.nrrd", saying="intensities")
