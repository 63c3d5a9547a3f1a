"""SimpleITK's own cases of our filters, and its tests of process objects, under the accelerator."""

import ast
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from accelerated import accelerator, assert_identical
from volumes import sitk

import cudafilters as cf
from cudafilters.accel._table import TABLE

if "CUDAFILTERS_TEST_SIMPLEITK" not in os.environ:
    pytest.skip("needs SimpleITK's source and data", allow_module_level=True)

SOURCE = Path(os.environ["CUDAFILTERS_TEST_SIMPLEITK"]).resolve()
CASES = [
    pytest.param(name, case, id=f"{name}-{case['tag']}")
    for name in sorted(name for name, entry in TABLE.items() if entry.options and name != "Cast")
    for case in json.loads((SOURCE / f"Code/BasicFilters/json/{name}ImageFilter.json").read_text())["tests"]
]
UNSUPPORTED = ("bspline_resample", "wCastwInterpolator", "NearestNeighborExtrapolator")


def read(name):
    digest = (SOURCE / "Testing/Data" / f"{name}.sha512").read_text().strip()
    link = Path(Path(name).name)
    link.unlink(missing_ok=True)
    link.symlink_to(SOURCE / "ExternalData" / digest)
    return sitk.ReadImage(link)


def parse(value, process):
    if isinstance(value, list):
        return [parse(each, process) for each in value]
    if isinstance(value, str) and value.startswith("SimpleITK."):
        return getattr(process if "${name}" in value else sitk, value.rpartition(".")[2])
    return ast.literal_eval(value.removesuffix("u")) if isinstance(value, str) else value


@pytest.mark.parametrize(("name", "case"), CASES)
def test_case(name, case):
    images, process = [read(each) for each in case["inputs"]], getattr(sitk, f"{name}ImageFilter")()
    for setting in case.get("settings", []):
        getattr(process, f"Set{setting['parameter']}")(parse(setting.get("python_value", setting["value"]), process))
    options = [getattr(process, f"Get{option}")() for option in TABLE[name].options]
    if name == "DiscreteGaussian":
        options[2] = options[2][0]

    results = []
    for call in (lambda: process.Execute(*images), lambda: getattr(sitk, name)(*images, *options)):
        with accelerator():
            results.append(call())
            assert cf.last_run().ran_on_gpu != (case["tag"] in UNSUPPORTED), cf.last_run()
            for measure in case.get("measurements_results", []):
                expected = pytest.approx(parse(measure["value"], process), abs=float(measure.get("tolerance", 0)))
                assert getattr(process, f"Get{measure['name']}")() == expected
    for result in results:
        if case.get("md5hash"):
            assert sitk.Hash(result, sitk.HashImageFilter.MD5) == case["md5hash"]
        else:
            assert_identical(result, process.Execute(*images))


@pytest.mark.parametrize(
    "name", ["sitkProcessObjectTest", "ConcurrentImageRead", "sitkImageTests", "sitkImageIndexingTest"]
)
def test_python_suite(name):
    command = [sys.executable, "-m", "cudafilters.accel", SOURCE / f"Testing/Unit/Python/{name}.py"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0 and "Ran " in result.stderr and "stays off" not in result.stderr, result.stderr
