"""Bad input gets one line and a status, within the caps of `command.run`, and changes no file."""

import os
import shlex
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest
from command import data, refuse, run, succeed
from volumes import make_volume, sitk


@pytest.fixture(autouse=True)
def files(in_new_folder):
    sitk.WriteImage(make_volume(), "in.nrrd")
    for extension in ("nrrd", "png", "mha"):
        Path(f"old.{extension}").write_text("precious")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("median missing.nrrd old.nrrd", "'missing.nrrd': no such file"),
        ("median old.png old.nrrd", "'old.png': the file is damaged"),
        ("median . old.nrrd", "must hold DICOM images"),
        ("median /dev/zero old.nrrd", "not a file"),
        ("median in.nrrd", "OUTPUT is required"),
        ("median in.nrrd ''", "name is empty"),
        ("median in.nrrd 100%d.mhd", "% stands for"),
        ("median in.nrrd out.xyz", "'out.xyz': not a known image format"),
        ("median in.nrrd nowhere/out.nrrd", "no such folder"),
        ("median in.nrrd in.nrrd/", "cannot make"),
        ("median in.nrrd old.nrrd --radius -1", "--radius -1"),
        ("median in.nrrd old.nrrd --radius 1.5", "--radius 1.5"),
        ("median in.nrrd old.nrrd --radius 1,2", "3 axes"),
        ("median in.nrrd old.nrrd --radius 99999", "--radius 99999"),
        ("dilate in.nrrd old.nrrd --radius 1e30mm", "--radius 1e30mm"),
        ("dilate in.nrrd old.nrrd --radius 2000000,0,0", "--radius 2000000,0,0"),
        ("median in.nrrd old.nrrd --binary 70000", "int16"),
        ("rank in.nrrd old.nrrd --rank nan", "--rank"),
        ("gaussian in.nrrd old.nrrd --sigma 32 --maximum-kernel-width 99", "overflow"),
        ("gaussian in.nrrd old.nrrd --sigma 1e9", "10000 pixels"),
        ("gaussian in.nrrd old.nrrd --sigma -1", "--sigma -1"),
        ("recursive-gaussian in.nrrd old.nrrd --sigma 1e300", "--sigma 1e300"),
        ("convolve in.nrrd old.nrrd --kernel missing.nrrd", "'missing.nrrd'"),
        ("median in.nrrd old.nrrd --extension .nii", "--extension needs a folder"),
        ("median in.nrrd in.nrrd out/ --preview a.png", "draws one input"),
        ("blur in.nrrd old.nrrd", "'blur' is not a filter"),
        ("median in.nrrd old.nrrd --host-memory-limit lots", "--host-memory-limit"),
        ("median in.nrrd old.mha --host-memory-limit 1K", "only an uncompressed .mha"),
        ("median in.nrrd old.nrrd --preview old.png --window 0,40", "--window 0,40"),
        ("median in.nrrd old.nrrd --preview nowhere/a.png", "'nowhere/a.png': no such folder"),
        ("median in.nrrd old.png --preview old.png", "--preview"),
    ],
)
def test_command_lines(line, cause):
    refuse(*shlex.split(line), saying=cause)


@pytest.mark.parametrize(
    ("line", "weights", "cause"),
    [
        ("dilate", np.ones((2, 3)), "odd number"),
        ("dilate", np.zeros((3, 3)), "all its pixels are zero"),
        ("dilate", np.ones((3, 3, 3, 3)), "one channel"),
        ("convolve --normalize", np.array([[1.0, -1.0]]), "add up to zero"),
        ("convolve --valid", np.ones((99, 3)), "no pixel is valid"),
    ],
)
def test_kernels(line, weights, cause):
    sitk.WriteImage(sitk.GetImageFromArray(weights), "kernel.nrrd")
    refuse(*line.split(), "in.nrrd", "old.nrrd", "--kernel", "kernel.nrrd", saying=cause)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("recursive-gaussian", "whole lines"),
        ("gaussian --boundary periodic", "whole lines"),
        ("median --radius 6", "no slab with its halo fits"),
        ("median --preview a.png", "--preview needs"),
    ],
)
def test_what_cannot_go_in_slabs(line, cause):
    sitk.WriteImage(make_volume((40, 50, 60)), "in.mha")
    refuse(*line.split(), "in.mha", "old.mha", "--host-memory-limit", "20K", saying=cause)


@pytest.mark.parametrize("name", ["DEVICE", "MEMORY_LIMIT", "CARD", "LOG"])
@pytest.mark.parametrize("line", ["median in.nrrd old.nrrd", "info"])
def test_variables(name, line):
    refuse(*line.split(), variables={f"CUDAFILTERS_{name}": "plenty"}, saying=f"CUDAFILTERS_{name}: 'plenty'")


@pytest.mark.parametrize(
    ("name", "shape", "dtype"),
    [
        ("old.png", (3, 9, 9), "uint8"),
        ("old.png", (9, 9), "int16"),
        ("out.jpg", (9, 9), "uint16"),
        ("out.bmp", (9, 9), "float32"),
        ("out.dcm", (9, 9), "float32"),
        ("out.dcm", (3, 9, 9), "int16"),
        ("out.nii", (2, 40000), "uint8"),
    ],
)
def test_formats_that_cannot_hold_the_pixels(name, shape, dtype):
    sitk.WriteImage(make_volume(shape, dtype), "in.nrrd")
    refuse("median", "in.nrrd", name, saying=[f"cannot write '{name}'", "cannot hold", dtype])


VOLUMES = ["nii", "nii.gz", "tif", "nrrd", "mha", "vtk"]
PICTURES = ["png", "jpg", "bmp", "dcm"]
DETACHED = {"mhd": "*raw", "nhdr": "raw*", "hdr": "img"}


def write_for(extension, name, compressed=False):
    shape = (90, 70) if extension in PICTURES else (9, 21, 34)
    sitk.WriteImage(make_volume(shape, "uint8"), name, compressed)


@pytest.mark.parametrize("extension", [*VOLUMES, *PICTURES, *DETACHED])
@pytest.mark.parametrize("compressed", [False, True])
def test_files_cut_short(extension, compressed):
    name = f"cut.{extension}"
    write_for(extension, name, compressed)
    holder = next(Path().glob(f"cut.{DETACHED.get(extension, extension)}"))
    whole = holder.read_bytes()
    succeed("median", name, "out.nrrd")
    for length in (0, 3, 140, 360, *(len(whole) * sixths // 6 for sixths in range(1, 6)), len(whole) - 30):
        holder.write_bytes(whole[:length])
        refuse("median", name, "old.nrrd", saying=f"cannot read '{name}'")
    holder.unlink()
    refuse("median", name, "old.nrrd", saying=f"cannot read '{name}'")


@pytest.mark.parametrize("name", ["mr/head_t1.nii.gz", "microscopy/foci_12bit.tif", "ct/torso_ct.nrrd"])
def test_real_files_cut_in_half(name):
    whole = data(name).read_bytes()
    Path(Path(name).name).write_bytes(whole[: len(whole) // 2])
    refuse("median", Path(name).name, "old.nrrd", saying="cannot read")


@pytest.mark.parametrize("extension", ["nii.gz", "mha", "nrrd", "png"])
def test_damage_inside_compressed_pixels(extension):
    name = Path(f"bad.{extension}")
    write_for(extension, name, compressed=True)
    whole = name.read_bytes()
    middle = len(whole) // 2
    name.write_bytes(whole[:middle] + bytes(40) + whole[middle + 40 :])
    refuse("median", name, "old.nrrd", saying=f"cannot read '{name}'")


@pytest.mark.parametrize(
    ("sizes", "cause"), [("NDims = 99", "damaged"), ("NDims = 2\nElementSpacing = 1 0", "spacing")]
)
def test_impossible_headers(sizes, cause):
    Path("bad.mha").write_text(f"{sizes}\nDimSize = 2 2\nElementType = MET_UCHAR\nElementDataFile = LOCAL\n1234")
    refuse("median", "bad.mha", "old.nrrd", saying=cause)


def test_an_imagej_stack_that_describes_only_its_first_page():
    pillow = pytest.importorskip("PIL.Image")
    pillow.new("L", (9, 9)).save("stack.tif", description="ImageJ=1.54\nimages=700\nslices=700\n")
    refuse("median", "stack.tif", "old.nrrd", saying="1 of its 700")


def test_tiff_pages_of_different_sizes():
    pillow = pytest.importorskip("PIL.Image")
    pillow.new("L", (9, 9)).save("pages.tif", save_all=True, append_images=[pillow.new("L", (90, 90))])
    refuse("median", "pages.tif", "old.nrrd", saying="page 2 differs")


@pytest.mark.parametrize("side", [1200, 30000, 2_000_000_000])
@pytest.mark.parametrize("name", ["huge.mha", "huge.nrrd", "huge.nii"])
def test_headers_that_claim_gigabytes_or_terabytes(name, side):
    sitk.WriteImage(make_volume(), name)
    whole = Path(name).read_bytes()
    if name == "huge.nii":
        Path(name).write_bytes(whole[:42] + struct.pack("<3h", *[min(side, 32767)] * 3) + whole[48:])
    else:
        Path(name).write_bytes(whole.replace(b"34 21 9", f"{side} {side} {side}".encode()))
    refuse("median", name, "old.mha", saying=name)


def test_a_recursive_gaussian_on_two_slices():
    sitk.WriteImage(make_volume((2, 9, 9)), "slice.mha")
    refuse("recursive-gaussian", "slice.mha", "old.mha", saying="4 pixels")


@pytest.mark.parametrize("extension", [*VOLUMES, *PICTURES, *DETACHED])
def test_a_full_disk(extension):
    """A limit on the size of files fails a write in the same way."""
    write_for(extension, "in.nrrd")
    Path(f"out.{extension}").write_text("precious")
    write_for(extension, f"size.{extension}")
    size = max(path.stat().st_size for path in Path().glob("size.*"))
    for room in (0, size // 3, size * 2 // 3):
        words = "median", "in.nrrd", f"out.{extension}", "--radius", "0"
        refuse(*words, file_size=room, saying=[f"cannot write 'out.{extension}'", "File too large"])
    assert run(*words).returncode == 0


def test_a_full_disk_between_slabs():
    sitk.WriteImage(make_volume(), "in.mha")
    refuse("median", "in.mha", "old.mha", "--host-memory-limit", "20K", file_size=9000, saying="File too large")


def test_an_output_that_is_a_folder_in_a_folder():
    shutil.copy("in.nrrd", "a.nrrd")
    Path("out/a.nrrd").mkdir(parents=True)
    refuse("median", "a.nrrd", "out", saying="not a file")


def test_a_header_with_no_pixels():
    Path("none.mha").write_text("NDims = 2\nDimSize = 0 2\nElementType = MET_UCHAR\nElementDataFile = LOCAL\n")
    refuse("median", "none.mha", "old.nrrd", saying="no pixels")


@pytest.mark.skipif(not shutil.which("setpriv"), reason="needs setpriv")
def test_a_file_that_may_not_be_read():
    Path("in.nrrd").chmod(0)
    as_any_user = ["--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    result = run(*as_any_user, "cudafilters", "median", "in.nrrd", "old.nrrd", program="setpriv")
    assert (result.returncode, result.stderr) == (1, "cudafilters: cannot read 'in.nrrd': Permission denied\n")
    assert Path("old.nrrd").read_text() == "precious"
