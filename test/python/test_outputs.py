"""What writing does to the files around it, and compression."""

import gzip
import os
import pty
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from arrays import assert_same, copy, median, speckle
from command import refuse, run, snapshot, succeed
from volumes import sitk

nibabel = pytest.importorskip("nibabel")
nrrd = pytest.importorskip("nrrd")
tifffile = pytest.importorskip("tifffile")

PIXELS = speckle((20, 18, 16))
SLABS = ["--host-memory-limit", "40K"]


def write(name, pixels=PIXELS, compressed=False):
    Path(name).parent.mkdir(exist_ok=True)
    sitk.WriteImage(sitk.GetImageFromArray(pixels), name, compressed)


def read(name):
    return sitk.GetArrayFromImage(sitk.ReadImage(name))


@pytest.mark.parametrize("options", [[], SLABS])
@pytest.mark.parametrize("output", ["other/a.mhd", "other/b.mhd", "a.mhd"])
def test_only_the_outputs_files_change(output, options):
    write("a.mhd")
    write("b.mhd", PIXELS + 1)
    Path("other").mkdir()
    before = snapshot()
    succeed("median", "a.mhd", output, *options)
    assert {path for path, content in snapshot().items() if before.get(path) != content} - {Path(output)} == {
        Path(output).with_suffix(".raw")
    }
    assert_same(read(output), median(PIXELS))


def test_a_data_file_of_another_image_is_not_replaced():
    write("a.mhd")
    write("a.nhdr", PIXELS + 1, compressed=True)
    refuse("median", "a.mhd", "a.nhdr", saying="would replace 'a.raw'")

    write("a.nhdr")  # Now both headers name a.raw.
    refuse("median", "a.mhd", "a.nhdr", saying="would replace 'a.raw'")
    Path("b.img").write_text("a disk")
    refuse("median", "a.mhd", "b.hdr", saying="would replace 'b.img'")


@pytest.mark.parametrize("extension", ["nii.gz", "mhd", "nhdr", "hdr"])
def test_a_replaced_output_keeps_its_mode(extension):
    write("in.mha")
    write(f"out.{extension}", PIXELS + 1)
    for path in Path().glob("out.*"):
        path.chmod(0o640)
    copy("in.mha", f"out.{extension}")
    assert_same(read(f"out.{extension}"), PIXELS)
    assert {path.stat().st_mode & 0o777 for path in Path().glob("out.*")} == {0o640}


@pytest.mark.parametrize("extension", ["nrrd", "mhd", "nhdr"])
@pytest.mark.parametrize("exists", [False, True])
def test_a_link_is_followed(extension, exists):
    write("in.mha")
    write(f"store/{'result' if exists else 'other'}.{extension}", PIXELS + 1)
    Path(f"out.{extension}").symlink_to(f"store/result.{extension}")
    copy("in.mha", f"out.{extension}")
    assert Path(f"out.{extension}").is_symlink()
    for name in (f"out.{extension}", f"store/result.{extension}"):
        assert_same(read(name), PIXELS)


@pytest.mark.parametrize("extension", ["mhd", "nhdr"])
def test_a_name_stays_text_in_a_header(extension):
    write("in.mha")
    for stem in ("LIST of scans", " a", "= b"):
        copy("in.mha", f"{stem}.{extension}")
        assert_same(read(f"{stem}.{extension}"), PIXELS)
    refuse("median", "in.mha", f"a\nb.{extension}", saying="line break")


def mixed_volume():
    """Noise, a smooth part and a mask, each of several pieces: all ways of compressing meet in one stream."""
    noise = speckle((12, 400, 400), top=900)
    smooth = sitk.GetArrayFromImage(sitk.SmoothingRecursiveGaussian(sitk.GetImageFromArray(noise), 3))
    return np.concatenate([noise, smooth.astype("int16"), (smooth > 455).astype("int16")])


def inflate_one_stream(packed):
    stream = zlib.decompressobj(zlib.MAX_WBITS | 32)
    content = stream.decompress(packed)
    assert stream.eof and not stream.unused_data
    return content


def test_compressed_files_are_one_stream_and_no_larger_than_itks():
    pixels = mixed_volume()
    write("in.mha", pixels)
    for extension in ("nii.gz", "nrrd", "nhdr", "mha", "mhd", "tif"):
        copy("in.mha", f"out.{extension}", "--compress", "--device", "cpu")
        assert_same(read(f"out.{extension}"), pixels)
    assert_same(np.asarray(nibabel.load("out.nii.gz").dataobj).T, pixels)
    assert_same(nrrd.read("out.nrrd")[0].T, pixels)
    assert_same(tifffile.imread("out.tif"), pixels)

    for name in ("out.nii.gz", "out.raw.gz", "out.zraw"):
        assert inflate_one_stream(Path(name).read_bytes()).endswith(pixels.tobytes())
    usual = len(gzip.compress(pixels.tobytes(), 6))
    assert all(os.path.getsize(f"out.{extension}") < 1.1 * usual for extension in ("nii.gz", "nrrd", "mha", "tif"))

    words = "median", "out.nii.gz", "again.nii.gz", "--radius", "0", "--device", "cpu"
    succeed(*words, variables={"ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS": "1"})
    assert Path("again.nii.gz").read_bytes() == Path("out.nii.gz").read_bytes()


@pytest.mark.parametrize("extension", ["nrrd", "mha", "tif"])
def test_compression_stays_within_a_format(extension):
    write(f"in.{extension}", PIXELS * 0, compressed=True)
    write("in.nii.gz", PIXELS * 0)
    for source, options, expected in [
        (extension, [], True),
        (extension, ["--no-compress"], False),
        ("nii.gz", [], False),
    ]:
        copy(f"in.{source}", f"out.{extension}", *options)
        assert (os.path.getsize(f"out.{extension}") < PIXELS.nbytes) == expected


@pytest.mark.parametrize("options", [[], ["--host-memory-limit", "24K"]])
def test_a_batch_reports_in_order(options):
    names = [f"{number:02}.nii.gz" for number in range(12)]
    for number, name in enumerate(names):
        write(name, PIXELS + number)
    for name in names[3::4]:
        Path(name).write_bytes(Path(name).read_bytes()[:-9])
    result = run("median", *names, "out/", *options, variables={"CUDAFILTERS_LOG": "1"})
    good = sorted(set(names) - set(names[3::4]))
    assert [line.split(":")[0] for line in result.stdout.splitlines()] == [*good, "3 of 12 inputs failed"]
    assert (result.stderr.count("cannot read"), result.stderr.count("ran on gpu")) == (3, 9)
    assert sorted(os.listdir("out")) == good
    for name in good:
        assert_same(read(f"out/{name}"), median(PIXELS) + np.int16(name[:2]))


def at_terminal(answer, *words):
    typist, terminal = pty.openpty()
    with open(typist, "w") as keys, open(terminal) as stdin:
        print(answer, file=keys, flush=True)
        return subprocess.run(["cudafilters", *words], stdin=stdin, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize(
    "words",
    [
        ["median", "a.nrrd", "out/a.nrrd"],
        ["chain", "a.nrrd", "out/a.nrrd", "median"],
        ["median", "a.nrrd", "b.nrrd", "out"],
    ],
)
def test_at_a_terminal_it_asks_before_replacing(words):
    for name in ("a.nrrd", "b.nrrd", "out/a.nrrd"):
        write(name)
    before = snapshot()
    for answer in ("", "n", "you decide"):
        result = at_terminal(answer, *words)
        assert (result.returncode, snapshot()) == (1, before) and "replace 'out/a.nrrd'?" in result.stderr

    for answer, options in (("Y", []), ("", ["--force"])):
        write("out/a.nrrd")
        assert at_terminal(answer, *words, *options).returncode == 0
        assert_same(read("out/a.nrrd"), median(PIXELS))


def test_a_new_file_needs_no_answer():
    write("a.nrrd")
    assert at_terminal("", "median", "a.nrrd", "b.nrrd").stderr == ""
