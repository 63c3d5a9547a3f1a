"""Each part of the installed conda package gives the pixels of the ITK beside it. test/conda runs this."""

import gzip
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import SimpleITK as sitk

import cudafilters

IMAGE = sitk.GetImageFromArray(np.random.default_rng(0).integers(0, 99, (9, 12, 15), "uint32"))
MEDIAN = sitk.Hash(sitk.Median(IMAGE))
SCRIPT = "import SimpleITK as s; s.WriteImage(s.Median(s.ReadImage('in.nii.gz')), 'out.nii.gz')"


@pytest.fixture(autouse=True)
def beside_the_image(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sitk.WriteImage(IMAGE, "in.nii.gz")


@pytest.mark.parametrize("device", ["gpu", "cpu"])
def test_the_python_package(device):
    assert Path(cudafilters.__file__).is_relative_to(sys.prefix)
    assert sitk.Hash(cudafilters.median(IMAGE, device=device)) == MEDIAN
    assert cudafilters.last_run().ran_on_gpu == (device == "gpu")


@pytest.mark.parametrize("device", ["gpu", "cpu"])
def test_the_command(device):
    subprocess.run(["cudafilters", "median", "in.nii.gz", "out.nrrd", "--device", device], check=True)
    assert sitk.Hash(sitk.ReadImage("out.nrrd")) == MEDIAN


@pytest.mark.parametrize(
    ("program", "call"),
    [
        (["python", "-c", SCRIPT], "Median"),
        (["ResampleImage", "3", "in.nii.gz", "out.nii.gz", "0.8x0.8x0.8", "0", "1", "5"], "Resample"),
    ],
)
def test_an_unchanged_program(program, call):
    files = []
    for prefix in ([], ["cudafilters", "exec", "--profile"]):
        profile = subprocess.run([*prefix, *program], capture_output=True, text=True, check=True).stderr
        files.append(gzip.decompress(Path("out.nii.gz").read_bytes()))
        Path("out.nii.gz").unlink()
    assert files[0] == files[1]
    assert any({call, "gpu"} <= set(row.split()) for row in profile.splitlines()), profile
