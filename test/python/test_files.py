"""Files as scanners and microscopes write them."""

import gzip
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from command import data, refuse, run, snapshot, succeed
from volumes import assert_same_image, make_volume, sitk

VOLUME = make_volume()


@pytest.mark.parametrize("extension", ["nrrd", "nhdr", "nii", "nii.gz", "hdr", "mha", "mhd", "tif", "vtk"])
@pytest.mark.parametrize("compressed", [False, True])
def test_volume_formats(extension, compressed):
    sitk.WriteImage(VOLUME, f"in.{extension}", compressed)
    succeed("median", f"in.{extension}", f"out.{extension}")
    assert_same_image(f"out.{extension}", sitk.Median(sitk.ReadImage(f"in.{extension}")), geometry=extension != "tif")


@pytest.mark.parametrize("extension", ["NRRD", "NII", "NII.GZ", "Nii.gz", "MHA", "TIFF", "PNG", "JPG", "Bmp"])
def test_upper_case_spaces_and_accents(extension):
    plain = Path(f"plain.{extension.lower()}")
    sitk.WriteImage(make_volume((21, 34), "uint8"), plain)
    expected = sitk.Median(sitk.ReadImage(plain))
    Path("Größe 2").mkdir()
    source = plain.rename(f"Größe 2/tête à.tête.{extension}")
    succeed("median", source, "out.nrrd")
    assert_same_image("out.nrrd", expected)

    succeed("median", source, f"Größe 2/日本 語.{extension}")
    assert sorted(os.listdir("Größe 2")) == [source.name, f"日本 語.{extension}"]
    assert sitk.ReadImage(Path(f"Größe 2/日本 語.{extension}").rename(plain)).GetSize() == (34, 21)


def test_a_zipped_nifti_is_not_read_from_its_unzipped_namesake():
    sitk.WriteImage(VOLUME, "in.nii.gz")
    sitk.WriteImage(VOLUME * 0, "in.nii")
    succeed("median", "in.nii.gz", "out.nrrd")
    assert_same_image("out.nrrd", sitk.Median(VOLUME))


def test_a_nifti_zipped_in_several_parts():
    sitk.WriteImage(VOLUME, "whole.nii")
    whole = Path("whole.nii").read_bytes()
    Path("in.nii.gz").write_bytes(gzip.compress(whole[:5000]) + gzip.compress(whole[5000:]))
    succeed("median", "in.nii.gz", "out.nrrd")
    assert_same_image("out.nrrd", sitk.Median(VOLUME))


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("in.nrrd", "NRRD0004\ntype: short\ndimension: 3\nsizes: 34 21 9\nendian: big\nencoding: raw\n\n"),
        (
            "in.mha",
            "ObjectType = Image\nNDims = 3\nDimSize = 34 21 9\nBinaryData = True\nBinaryDataByteOrderMSB = True\n"
            "ElementType = MET_SHORT\nElementDataFile = LOCAL\n",
        ),
    ],
)
def test_big_endian(name, header):
    Path(name).write_bytes(header.encode() + sitk.GetArrayFromImage(VOLUME).astype(">i2").tobytes())
    succeed("median", name, "out.mha", *(["--host-memory-limit", "20K"] if name == "in.mha" else []))
    assert_same_image("out.mha", sitk.Median(VOLUME), geometry=False)


@pytest.mark.parametrize("words", [["median"], ["erode", "--shape", "box", "--radius", "2"], ["gaussian"], ["open"]])
def test_a_single_slice(words):
    volume = make_volume((1, 21, 34), "uint8")
    sitk.WriteImage(volume, "in.nrrd")
    assert "; 0 differing" in succeed(*words, "in.nrrd", "out.nrrd", "--verify")
    assert "position and direction" in run(*words, "in.nrrd", "out.png").stderr
    assert_same_image("out.png", sitk.ReadImage("out.nrrd")[:, :, 0], geometry=False)


def test_a_real_oblique_series():
    series = sitk.ReadImage(data("mr/fmri_oblique_4d.nii.gz"))
    succeed("median", data("mr/fmri_oblique_4d.nii.gz"), "out.nii.gz")
    for index in range(2):
        assert_same_image(sitk.ReadImage("out.nii.gz")[..., index], sitk.Median(series[..., index]))


@pytest.mark.parametrize(
    ("mode", "name", "shown_as"),
    [
        ("P", "in.png", "RGB"),
        ("P", "in.tif", "RGB"),
        ("P", "in.bmp", "RGB"),
        ("LA", "in.png", "LA"),
        ("LA", "in.tif", "LA"),
        ("I;16B", "in.tif", "I;16"),
    ],
)
def test_palettes_alpha_and_big_endian_tiff(mode, name, shown_as):
    pillow = pytest.importorskip("PIL.Image")
    colors = pillow.fromarray(sitk.GetArrayFromImage(make_volume((21, 34, 4), "uint8", vectors=True)))
    picture = colors.convert("RGB").quantize(50) if mode == "P" else colors.convert("LA")
    if mode == "I;16B":
        picture = pillow.frombytes(mode, colors.size, colors.tobytes()[: 2 * 21 * 34])
    picture.save(name)
    pixels = np.array(picture.convert(shown_as) if mode == "P" else picture).astype(
        "uint16" if "16" in mode else "uint8"
    )

    succeed("median", name, "out.png")
    expected = sitk.Median(sitk.GetImageFromArray(pixels, isVector=pixels.ndim == 3))
    np.testing.assert_array_equal(np.array(pillow.open("out.png")), sitk.GetArrayFromImage(expected))


@pytest.mark.parametrize(
    ("dtype", "shape", "layout"),
    [
        ("uint16", (5, 40, 50), {"tile": (16, 32), "compression": "zlib"}),
        ("float32", (5, 40, 50), {"tile": (16, 16), "bigtiff": True}),
        ("float64", (5, 40, 50), {"rowsperstrip": 7, "byteorder": ">"}),
        ("int16", (5, 40, 50, 6), {"planarconfig": "contig"}),
        ("uint16", (5, 40, 50, 3), {"planarconfig": "separate", "photometric": "rgb"}),
    ],
)
def test_tiff_layouts_keep_their_depth(dtype, shape, layout):
    tifffile = pytest.importorskip("tifffile")
    volume = make_volume(shape, dtype, vectors=len(shape) == 4) if len(shape) == 4 else make_volume(shape, dtype) * 99
    pixels = sitk.GetArrayFromImage(volume)
    stored = np.moveaxis(pixels, -1, 1) if layout.get("planarconfig") == "separate" else pixels
    tifffile.imwrite("in.tif", stored, **{"photometric": "minisblack"} | layout)
    succeed("median", "in.tif", "out.nrrd")
    assert_same_image("out.nrrd", sitk.Median(volume), geometry=False)


def test_many_inputs_go_on_after_a_bad_one():
    sitk.WriteImage(VOLUME, "a.nrrd")
    Path("b.nii").write_text("not an image")
    sitk.WriteImage(VOLUME[:, :, 0], "c.mha")
    result = run("mean", "a.nrrd", "b.nii", "c.mha", "new/folder/")
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1 and "b.nii" in result.stderr
    assert "c.mha: mean ran on gpu" in result.stdout and "1 of 3 inputs failed" in result.stdout
    assert sorted(os.listdir("new/folder")) == ["a.nrrd", "c.mha"]
    assert_same_image("new/folder/a.nrrd", sitk.Mean(VOLUME))

    succeed("mean", "a.nrrd", "c.mha", "new", "--extension", "nii.gz")
    assert sorted(os.listdir("new")) == ["a.nii.gz", "c.nii.gz", "folder"]
    assert "c.mha: --radius" in run("mean", "a.nrrd", "c.mha", "new", "--radius", "1,1,1").stderr


def test_results_replace_neither_inputs_nor_each_other():
    sitk.WriteImage(VOLUME, "a.nrrd")
    sitk.WriteImage(VOLUME, "a.mhd")
    refuse("mean", "a.nrrd", "a.mhd", ".", saying="would be replaced")
    refuse("mean", "a.nrrd", "a.mhd", "out/", "--extension", ".nii", saying="both be written")
    refuse("mean", "a.nrrd", "a.mhd", "out.nrrd", saying="need a folder")
    refuse("mean", "a.mhd", "a.nhdr", saying="would replace 'a.raw'")


@pytest.mark.parametrize(
    "words",
    [
        ["median", "--radius", "2,1,1"],
        ["close", "--radius", "2"],
        ["white-top-hat", "--shape", "box"],
        ["open", "--binary", "7"],
        ["gaussian", "--sigma", "1.5"],
        ["recursive-gaussian", "--axis", "2"],
        ["convolve", "--kernel", "kernel.nrrd", "--valid"],
        ["correlate", "--kernel", "odd.nrrd", "--boundary", "9"],
        ["rank", "--device", "cpu"],
    ],
    ids=lambda words: words[0],
)
def test_slabs_leave_no_seams(words):
    sitk.WriteImage(make_volume((40, 50, 60)), "in.mhd")
    sitk.WriteImage(make_volume((4, 3, 2), "float32"), "kernel.nrrd")
    sitk.WriteImage(make_volume((3, 3, 5), "float32") / 999, "odd.nrrd")
    succeed(*words, "in.mhd", "whole.nrrd")
    log = run(*words, "in.mhd", "out.mha", "--host-memory-limit", "200K", variables={"CUDAFILTERS_LOG": "1"})
    assert log.returncode == 0 and log.stderr.count("ran on") > 10, log
    assert_same_image("out.mha", sitk.ReadImage("whole.nrrd"))


@pytest.mark.parametrize(
    "image", [make_volume((90, 70, 3), "uint8", vectors=True), sitk.JoinSeries(VOLUME, VOLUME + 1)]
)
def test_slabs_of_colors_and_of_a_series(image):
    sitk.WriteImage(image, "in.mha")
    succeed("median", "in.mha", "whole.mha")
    succeed("median", "in.mha", "out.mhd", "--host-memory-limit", "20K")
    assert_same_image("out.mhd", sitk.ReadImage("whole.mha"))


def write_sparse_volume(side):
    """Zeros that take no room on the disk, and a last voxel of 200."""
    Path("in.mhd").write_text(
        f"NDims = 3\nDimSize = {side} {side} {side}\nElementType = MET_UINT\nElementDataFile = in.raw\n"
    )
    with open("in.raw", "wb") as pixels:
        pixels.seek(4 * (side**3 - 1))
        pixels.write(np.uint32(200).tobytes())


def test_a_file_larger_than_the_memory_of_the_process():
    side, memory = 470, 384 << 20
    assert 4 * side**3 > memory
    write_sparse_volume(side)
    # CUDA itself would not fit under this cap.
    words = "dilate", "in.mhd", "out.mhd", "--binary", "200", "--shape", "box", "--device", "cpu"
    succeed(*words, memory=memory, variables={"ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS": "2"})
    output = np.memmap("out.raw", np.uint32, "r", shape=(side,) * 3)
    assert np.count_nonzero(output) == 8 and (output[-2:, -2:, -2:] == 200).all()
    os.remove("out.raw")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_leaves_no_draft_and_the_old_file(number):
    write_sparse_volume(200)
    Path("out.mha").write_text("precious")
    before = snapshot()
    words = ["median", "in.mhd", "out.mha", "--radius", "4", "--device", "cpu", "--host-memory-limit", "2M"]
    with subprocess.Popen(["cudafilters", *words], preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
        while not list(Path().glob(".cudafilters-*/out.mha")) and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(number)
    assert process.returncode == -number
    assert snapshot() == before
