"""Many files, as studies are laid out."""

import os
import pty
import re
import subprocess
import time
from pathlib import Path

import pytest
from command import refuse, succeed
from volumes import assert_same_image, make_volume, sitk

TEMPLATE = "{folder}/{name}_median.nii.gz"


@pytest.fixture
def study():
    images = {Path(f"sub-{number}/t1.nii.gz"): make_volume() + number for number in range(3)}
    for path, image in images.items():
        path.parent.mkdir()
        sitk.WriteImage(image, path)
    return images


def test_templates(study):
    refuse("median", *study, "out/", saying="template")
    refuse("median", *study, "{folder}/{name}_{size}.nii", saying="not {size}")
    refuse("median", *study, "{folder}/{name}{extension}", saying="replaced by its result")
    succeed("median", *study, TEMPLATE)
    succeed("subtract", *study, "out/{parent}/{name}{extension}", "--image", TEMPLATE, "--type", "int16")
    for path, image in study.items():
        assert_same_image(path.parent / "t1_median.nii.gz", sitk.Median(image))
        assert_same_image("out" / path, image - sitk.Median(image))


def test_a_name_with_braces_stays_as_it_is():
    Path("{name}").mkdir()
    sitk.WriteImage(make_volume(), "{name}/{parent}.nrrd")
    succeed("median", "{name}/{parent}.nrrd", TEMPLATE)
    succeed("median", "{name}/{parent}.nrrd", "{1}.nrrd")
    assert Path("{name}/{parent}_median.nii.gz").exists() and Path("{1}.nrrd").exists()


def test_resuming(study):
    first, *rest = study
    succeed("median", first, TEMPLATE)
    done = first.parent / "t1_median.nii.gz"
    before, inputs = done.stat().st_mtime_ns, sorted(Path().glob("sub-*/*.nii.gz"))
    refuse("median", *inputs, TEMPLATE, saying="--skip-existing")
    printed = succeed("median", *inputs, TEMPLATE, "--skip-existing")
    assert "skipped 2 of 4" in printed and all(str(path) in printed for path in rest)
    assert done.stat().st_mtime_ns == before and len(list(Path().glob("sub-*/*"))) == 6
    assert succeed("median", first, done, "--skip-existing", "--quiet") == ""


def test_a_terminal_shows_the_files_and_the_time_left(study):
    """Its output is full at first, so the command waits until the bar is due."""
    terminal, device = pty.openpty()
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    os.write(writer, bytes(1 << 20))
    os.set_blocking(writer, True)
    process = subprocess.Popen(["cudafilters", "median", *study, TEMPLATE], stdout=writer, stderr=device)
    os.close(writer)
    while not Path("sub-0/t1_median.nii.gz").exists() and process.poll() is None:
        time.sleep(0.05)
    time.sleep(0.6)
    with open(reader, "rb") as output:
        output.read()
    assert process.wait() == 0
    assert re.search(rb"[12] of 3 files, \d+ s left", os.read(terminal, 1 << 16))
