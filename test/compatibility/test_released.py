"""Scripts written against the release of commit 49223d6: its flags, exit statuses, variables and Python names.

They have taken the upgrade steps of CHANGELOG.md.
"""

import os
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
import SimpleITK as sitk
from scipy import ndimage

import cudafilters as cf

PIXELS = (np.random.default_rng(0).random((6, 9, 11)) * 4).astype("int16")
MEDIAN = ndimage.median_filter(PIXELS, 3, mode="nearest")
KERNEL = np.arange(15.0).reshape(3, 5)
ELEMENT = {"radius": 2, "shape": "cross"}
BINARY = {"binary": 1, "background": 3}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sitk.WriteImage(sitk.GetImageFromArray(PIXELS), "in.mha")
    sitk.WriteImage(sitk.GetImageFromArray(KERNEL), "kernel.mha")


def run(line, **variables):
    return subprocess.run(["cudafilters", *line.split()], env=os.environ | variables, capture_output=True, text=True)


def read(name):
    return sitk.GetArrayFromImage(sitk.ReadImage(name))


# The weighted sums of the pixels are those that the release gave.
@pytest.mark.parametrize(
    ("name", "options", "checksum"),
    [
        ("median", {}, 291762),
        ("median", {"radius": 2, **BINARY}, 526541),
        ("rank", {**ELEMENT, "rank": 0.25}, 109096),
        ("rank", {"kernel": KERNEL}, 265538),
        ("mean", {"radius": "2px"}, 176322),
        ("box_mean", {}, 181095),
        ("noise", {"radius": 2, "dtype": "int16"}, 173639),
        ("gaussian", {"sigma": 0.5, "boundary": "periodic"}, 13286),
        ("recursive_gaussian", {"sigma": 2}, 176219),
        ("recursive_gaussian", {"sigma": 0.6, "axis": 0, "order": 2, "dtype": "int16"}, 3731),
        ("convolve", {"kernel": KERNEL, "normalize": True, "valid": True}, 44430),
        ("correlate", {"kernel": KERNEL, "boundary": 7}, 47057217),
        ("dilate", {}, 526062),
        ("dilate", {**ELEMENT, **BINARY}, 183292),
        ("erode", {"kernel": KERNEL, **BINARY}, 358217),
        ("open", {**ELEMENT, "safe_border": False}, 67136),
        ("open", BINARY, 358217),
        ("close", {**ELEMENT, "binary": 1, "safe_border": False}, 226346),
        ("white_top_hat", {**ELEMENT, "safe_border": False}, 208361),
        ("black_top_hat", {"shape": "box"}, 196724),
        ("gradient", ELEMENT, 513620),
        ("function_dilate", {"kernel": KERNEL, "boundary": "zero-flux"}, 2775287),
        ("function_erode", {"kernel": KERNEL, "boundary": 0}, -2306764),
    ],
)
def test_filters(name, options, checksum):
    words = [
        f"--{'no-' * (not value)}{key.replace('_', '-')}"
        if isinstance(value, bool)
        else f"--{key.replace('dtype', 'type')} {'kernel.mha' if key == 'kernel' else value}"
        for key, value in options.items()
    ]
    assert run(f"{name.replace('_', '-')} in.mha out.mha {' '.join(words)}").returncode == 0
    if "axis" in options:
        options = options | {"axis": 2 - options["axis"]}
    result = getattr(cf, name)(image=PIXELS, **options)
    np.testing.assert_array_equal(read("out.mha"), result, strict=True)
    assert int(result.ravel() @ np.arange(result.size)) == checksum


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("--version", 0),
        ("--help", 0),
        ("info", 0),
        ("view --help", 0),
        ("median --radius=2,1,0 in.mha out.nii.gz --device cpu --keep-alpha --verify --quiet --series 1", 0),
        ("median in.mha out.mha --radius 2mm --host-memory-limit 1G", 0),
        ("gaussian in.mha out.mha --sigma 1,1,2.5mm --boundary -3", 0),
        ("rank in.mha out.mha --rank +.25", 0),
        ("open in.mha out.mha --binary 1 --no-safe-border", 0),
        ("median in.mha kernel.mha out/ --extension .nrrd", 0),
        ("exec sh -c true", 0),
        ("median missing.mha out.mha", 1),
        ("median in.mha missing.mha out/", 1),
        ("median in.mha out.mha --radius -1", 1),
        ("median in.mha out.mha --radius many", 1),
        ("median in.mha out.mha --binary 70000", 1),
        ("median in.mha out.mha --binary one", 1),
        ("gaussian in.mha out.mha --sigma 99 --maximum-kernel-width 32", 1),
        ("gaussian in.mha out.mha --boundary mirror", 1),
        ("recursive-gaussian in.mha out.mha --sigma 0", 1),
        ("", 2),
        ("blur in.mha out.mha", 2),
        ("median in.mha", 2),
        ("median in.mha out.mha --sigma 2", 2),
        ("median in.mha out.mha --background 2", 2),
        ("median in.mha out.mha --device tpu", 2),
        ("median in.mha out.mha --window 400,40", 2),
        ("dilate in.mha out.mha --shape disk", 2),
        ("dilate in.mha out.mha --kernel kernel.mha --radius 2", 2),
        ("rank in.mha out.mha --rank 2", 2),
        ("convolve in.mha out.mha", 2),
        ("recursive-gaussian in.mha out.mha --axis 3", 2),
        ("recursive-gaussian in.mha out.mha --order 1", 2),
    ],
)
def test_exit_statuses(line, status):
    assert run(line).returncode == status


def test_an_empty_value_is_none():
    for name, option in (("median", "--binary"), ("gaussian", "--boundary"), ("dilate", "--kernel")):
        subprocess.run(["cudafilters", name, "in.mha", "out.mha", option, ""], check=True)
        np.testing.assert_array_equal(read("out.mha"), getattr(cf, name)(PIXELS))


def test_variables():
    line = "median in.mha out.mha"
    logged = run(line, CUDAFILTERS_LOG="1", CUDAFILTERS_MEMORY_LIMIT="2K", CUDAFILTERS_CARD="0")
    assert logged.stderr.startswith("cudafilters: CudaMedianImageFilter ran on gpu (")
    np.testing.assert_array_equal(read("out.mha"), MEDIAN)
    assert run(line, CUDAFILTERS_DEVICE="cpu").stdout.startswith("median ran on cpu (")
    assert run(line, CUDAFILTERS_CARD="99").returncode == run("info", CUDAFILTERS_CARD="99").returncode == 1


def test_exec_gives_simpleitk_the_plug_in_and_passes_on_its_status():
    script = "import SimpleITK as s; s.Median(s.ReadImage('in.mha')); exit(7)"
    result = subprocess.run(["cudafilters", "exec", sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (7, "cudafilters: 1 filter ran on the GPU\n")


def test_python_calls():
    common = cf.Common(device="gpu", keep_alpha=False, channel_axis=None, spacing=(1, 1, 2))
    np.testing.assert_array_equal(cf.median(PIXELS, 1, **common), MEDIAN)
    np.testing.assert_array_equal(sitk.GetArrayFromImage(cf.median(sitk.ReadImage("in.mha"), (1, 1, 1))), MEDIAN)
    np.testing.assert_array_equal(cf.median(PIXELS, background=5, binary=None), MEDIAN)
    np.testing.assert_array_equal(cf.dilate(PIXELS, 5, kernel=[[1]], shape="box"), PIXELS)
    assert cf.convolve(PIXELS, KERNEL).shape == cf.gaussian(PIXELS, 2.0).shape == cf.mean(PIXELS > 1).shape

    nested = partial(cf.close, radius=2)
    chained = cf.chain(PIXELS, cf.median, lambda image: cf.chain(image, nested), device="gpu")
    report = cf.last_run()
    np.testing.assert_array_equal(chained, nested(MEDIAN))
    assert isinstance(report, cf.RunReport) and str(report) == f"gpu ({report.detail})" and report.ran_on_gpu
    assert (report.tiles, report.uploaded_bytes, report.downloaded_bytes) == (1, PIXELS.nbytes, PIXELS.nbytes)


def test_python_settings():
    cf.set_card(0)
    cf.set_memory_limit("2G")
    cf.set_memory_limit(None)
    cf.release_memory()
    info = cf.device_info()
    assert isinstance(info, cf.DeviceInfo) and info.problem == "" and info.name and info.memory_bytes
    assert len(info.compute_capability) == 2 and cf.__version__ and "open" not in cf.__all__


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: cf.median(PIXELS, -1), ValueError),
        (lambda: cf.median(PIXELS, None), TypeError),
        (lambda: cf.median([1]), TypeError),
        (lambda: cf.median(PIXELS, size=3), TypeError),
        (lambda: cf.dilate(PIXELS, shape=None), ValueError),
        (lambda: cf.convolve(PIXELS, None), TypeError),
        (lambda: cf.rank(PIXELS, rank=2), ValueError),
        (lambda: cf.chain(PIXELS), ValueError),
        (lambda: cf.recursive_gaussian(PIXELS[:2], device="cpu"), RuntimeError),
    ],
)
def test_python_errors(call, error):
    with pytest.raises(error):
        call()
