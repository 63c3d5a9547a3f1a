"""The wheel that CUDAFILTERS_TEST_WHEEL names needs no more than its tag promises. test/wheel runs this."""

import io
import os
import zipfile
from pathlib import Path, PurePosixPath

import pytest
from elftools.elf.elffile import ELFFile

WHEEL = Path(os.environ["CUDAFILTERS_TEST_WHEEL"])

# Of the libraries and symbol versions that PEP 600 and auditwheel allow for manylinux_2_28.
SYSTEM = {
    "ld-linux-x86-64.so.2",
    "libc.so.6",
    "libm.so.6",
    "libdl.so.2",
    "librt.so.1",
    "libpthread.so.0",
    "libresolv.so.2",
    "libutil.so.1",
    "libgcc_s.so.1",
}
NEWEST = {"GLIBC": (2, 28), "GCC": (7, 0, 0)}


@pytest.fixture(scope="module")
def binaries():
    with zipfile.ZipFile(WHEEL) as wheel:
        contents = {PurePosixPath(name): wheel.read(name) for name in wheel.namelist()}
    return {name: ELFFile(io.BytesIO(data)) for name, data in contents.items() if data.startswith(b"\x7fELF")}


def test_the_tag_and_the_size():
    assert WHEEL.name.endswith("-cp310-abi3-manylinux_2_28_x86_64.whl") and WHEEL.stat().st_size <= 100_000_000


def test_each_python_has_its_extension_and_the_command_is_there(binaries):
    suffixes = ["cpython-310-x86_64-linux-gnu", "cpython-311-x86_64-linux-gnu", "abi3"]
    assert {f"cudafilters/_native.{suffix}.so" for suffix in suffixes} | {"cudafilters/bin/cudafilters"} <= set(
        map(str, binaries)
    )


def test_every_library_is_the_systems_or_inside(binaries):
    for name, binary in binaries.items():
        tags = list(binary.get_section_by_name(".dynamic").iter_tags())
        (folder,) = [getattr(tag, "runpath", None) or tag.rpath for tag in tags if tag.entry.d_tag.endswith("PATH")]
        folder = PurePosixPath(os.path.normpath(folder.replace("$ORIGIN", str(name.parent))))
        for library in (tag.needed for tag in tags if tag.entry.d_tag == "DT_NEEDED"):
            assert library in SYSTEM or folder / library in binaries, (name, library)


def test_no_symbol_is_newer_than_the_tag(binaries):
    versions = {
        (version.name, name.name)
        for name, binary in binaries.items()
        if (section := binary.get_section_by_name(".gnu.version_r"))
        for library, needs in section.iter_versions()
        if library.name in SYSTEM
        for version in needs
    }
    assert versions
    for version, name in versions:
        family, _, number = version.partition("_")
        assert tuple(map(int, number.split("."))) <= NEWEST[family], (name, version)
