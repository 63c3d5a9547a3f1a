"""Under the accelerator and the plug-in, SimpleITK's files are SimpleITK's but for the compressed bytes."""

import contextlib
import gzip
import os
import re
import stat
import subprocess
import sys
import time
import zlib
from pathlib import Path

import pytest
from accelerated import accelerator, assert_identical, compare, outcome
from volumes import make_volume, sitk

NAMES = ["a.nii.gz", "b c.nrrd", "ç.nhdr", "d.1.mha", "e.mhd"]
PREFIXES = [[sys.executable, "-m", "cudafilters.accel"], ["cudafilters", "exec", sys.executable]]
OUR_GZIP = bytes.fromhex("1f8b08000000000000ff")

WRITE_AND_READ = f"""
import os, sys
import SimpleITK as sitk

for number, (size, pixel) in enumerate([([130, 120, 80], sitk.sitkInt16), ([40, 30], sitk.sitkFloat32)]):
    image = sitk.AdditiveGaussianNoise(sitk.GaussianSource(pixel, size), 9, seed=1)
    image = sitk.Compose(image, image, image) if number else image
    for key, value in (("descrip", "mine"), ("encoding", "none"), ("CompressedData2", "False")):
        image.SetMetaData(key, value)
    for name in {NAMES}:
        sitk.WriteImage(image, os.path.join(sys.argv[1], f"{{number}}{{name}}"), True)
        again = sitk.ReadImage(f"plain/{{number}}{{name}}", sitk.sitkVectorFloat64 if number else sitk.sitkUnknown)
        print(sitk.Hash(again), again.GetSpacing(), [(key, again.GetMetaData(key)) for key in again.GetMetaDataKeys()])
"""


def split(path):
    """The header without the compressed size, the stream, and that size."""
    data = path.read_bytes()
    end = {".nrrd": b"\n\n", ".mha": b"= LOCAL\n"}.get(path.suffix)
    length = data.index(end) + len(end) if end else len(data) if path.suffix in (".nhdr", ".mhd") else 0
    size = re.search(rb"CompressedDataSize = (\d+)\n", data[:length])
    return re.sub(rb"(?<=CompressedDataSize = )\d+", b"", data[:length]), data[length:], size and int(size[1])


def inflated(stream):
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
    data = inflater.decompress(stream)
    assert (inflater.eof and not inflater.unused_data) or not stream
    return data


@pytest.mark.parametrize("prefix", PREFIXES)
def test_the_same_files_and_images(prefix):
    Path("script.py").write_text(WRITE_AND_READ, "utf-8")
    outputs = []
    for folder, command in (("plain", [sys.executable]), ("fast", prefix)):
        Path(folder).mkdir()
        Path("scratch").mkdir()
        environment = os.environ | {"TMPDIR": str(Path("scratch").resolve())}
        outputs.append(subprocess.check_output([*command, "script.py", folder], env=environment))
        Path("scratch").rmdir()  # Which fails if anything is left.
    assert outputs[0] == outputs[1] and sorted(os.listdir("fast")) == sorted(os.listdir("plain"))

    for path in Path("fast").iterdir():
        (header, stream, size), (their_header, theirs, _) = split(path), split("plain" / Path(path.name))
        assert header == their_header and inflated(stream) == inflated(theirs), path
        assert not stream or (stream != theirs and len(stream) < 1.1 * len(theirs) + 64), path
        assert size in (None, len(stream or path.with_suffix(".zraw").read_bytes() if size else b""))
        if path.name[1:] in NAMES:
            assert_identical(sitk.ReadImage(path), sitk.ReadImage("plain" / Path(path.name)))


def test_the_reader_inflates_by_our_code():
    Path("script.py").write_text(f"import SimpleITK as sitk\nfor name in {NAMES}: sitk.ReadImage(name)", "utf-8")
    for name in NAMES:
        sitk.WriteImage(make_volume(), name, True)
    command = [sys.executable, "-m", "cudafilters.accel", "--profile", "script.py"]
    assert re.search(
        r"ReadImage +5 .* our decompression", subprocess.run(command, capture_output=True, text=True).stderr
    )


@pytest.mark.parametrize("name", NAMES)
def test_the_objects_keep_their_settings(name):
    reader, writer = sitk.ImageFileReader(), sitk.ImageFileWriter()
    reader.SetFileName(name)
    with accelerator():
        writer.Execute(make_volume(), name, True, 1)
        image = reader.Execute()
    assert (writer.GetFileName(), writer.GetUseCompression(), reader.GetFileName()) == (name, True, name)
    known = reader.GetSize(), reader.GetMetaDataKeys()
    assert_identical(image, reader.Execute())
    assert known == (reader.GetSize(), reader.GetMetaDataKeys())

    reader.SetExtractSize((3, 4, 5))
    compare(reader.Execute)


def test_what_is_asked_for_otherwise_stays_simpleitks():
    calls = {"raw.nrrd": (False,), "best.nrrd": (True, 9), "plain.nii": (True,), "picture.tif": (True,)}
    for folder in ("plain", "fast"):
        Path(folder).mkdir()
    for name, options in calls.items():
        sitk.WriteImage(make_volume(), f"plain/{name}", *options)
        with accelerator():
            sitk.WriteImage(make_volume(), f"fast/{name}", *options)
        assert Path("fast", name).read_bytes() == Path("plain", name).read_bytes()


def test_a_link_is_followed_and_a_mode_kept():
    Path("target.nii.gz").touch(0o600)
    Path("link.nii.gz").symlink_to("target.nii.gz")
    with accelerator():
        sitk.WriteImage(make_volume(), "link.nii.gz")
    assert Path("target.nii.gz").read_bytes().startswith(OUR_GZIP)
    assert Path("link.nii.gz").is_symlink() and Path("target.nii.gz").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", NAMES)
def test_errors_name_the_users_file(name):
    for call in (lambda: sitk.WriteImage(make_volume(), f"missing/{name}", True), lambda: sitk.ReadImage(name)):
        expected = outcome(call)
        with accelerator():
            actual = outcome(call)
        assert type(actual) is type(expected) is RuntimeError and name in str(actual)


@pytest.mark.parametrize("prefix", PREFIXES)
def test_no_room_for_the_twin(prefix):
    Path("script.py").write_text(
        f"""
import resource, SimpleITK as sitk
resource.setrlimit(resource.RLIMIT_FSIZE, (59_990, 59_990))
for name in {NAMES}:
    sitk.WriteImage(sitk.Image(300, 200, sitk.sitkUInt8) + 7, name, True)
    assert sitk.GetArrayFromImage(sitk.ReadImage(name)).min() == 7
""",
        "utf-8",
    )
    subprocess.run([*prefix, "script.py"], check=True)
    assert all(sitk.GetArrayFromImage(sitk.ReadImage(name)).min() == 7 for name in NAMES)


def test_without_a_temporary_folder(monkeypatch):
    monkeypatch.setenv("TMPDIR", "missing")
    with accelerator():
        sitk.WriteImage(make_volume(), "a.nii.gz")
    compare(lambda: sitk.ReadImage("a.nii.gz"))


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("a.nii.gz", lambda data: data[:-200]),
        ("a.nii.gz", lambda data: data + b"\0" * 9),
        ("a.nii.gz", gzip.decompress),
        (
            "a.nii.gz",
            lambda data: b"".join(
                gzip.compress(gzip.decompress(data)[part]) for part in (slice(900), slice(900, None))
            ),
        ),
        ("a.nrrd", lambda data: data[:-200]),
        ("a.nrrd", lambda data: data.replace(b"encoding: gzip", b"ENCODING: gz")),
        ("a.nrrd", lambda data: data.replace(b"gzip\n", b"gzip\nline skip: 1\n").replace(b"\n\n", b"\n\nskipped\n", 1)),
        ("a.nrrd", lambda data: data.replace(b"\n", b"\r\n", data[: data.index(b"\n\n")].count(b"\n") + 2)),
        ("a.mha", lambda data: data.replace(b"= LOCAL", b"= Local")),
    ],
)
def test_odd_and_damaged_files(name, change):
    sitk.WriteImage(make_volume(), name, True)
    Path(name).write_bytes(change(Path(name).read_bytes()))
    compare(lambda: sitk.ReadImage(name))


@pytest.mark.parametrize("prefix", PREFIXES)
@pytest.mark.parametrize("name", ["patient.nii.gz", "patient.mha", "patient.nhdr"])
def test_no_pixels_and_no_names_lie_in_the_temporary_folder(prefix, name):
    sitk.WriteImage(make_volume((40, 200, 200)), name, True)
    Path("script.py").write_text(
        f"import SimpleITK as s\nfor _ in range(30): s.WriteImage(s.ReadImage('{name}'), 'x{name}', True)"
    )
    Path("scratch").mkdir()
    seen = set()
    with subprocess.Popen(
        [*prefix, "script.py"], env=os.environ | {"TMPDIR": str(Path("scratch").resolve())}
    ) as script:
        while script.poll() is None:
            time.sleep(0.001)  # A file lies there for far longer.
            for folder, _, files in os.walk("scratch"):
                for path in (Path(folder, file) for file in files if file != "tally"):
                    with contextlib.suppress(FileNotFoundError):
                        seen.add((path.stem, stat.S_ISLNK(path.lstat().st_mode)))
    assert (script.returncode, seen) == (0, {("image", True)})


def test_a_command_finds_the_file_that_it_is_told_of():
    writer, found = sitk.ImageFileWriter(), []
    writer.SetFileName("a.nii.gz")
    writer.AddCommand(sitk.sitkEndEvent, lambda: found.append((writer.GetFileName(), os.listdir())))
    with accelerator():
        writer.Execute(make_volume())
    assert found == [("a.nii.gz", ["a.nii.gz"])]
