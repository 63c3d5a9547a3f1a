"""Runs the manual's Python examples, and its table of SciPy's calls."""

import re
from pathlib import Path

import numpy as np
import pytest
from cases import WEIGHTS, assert_same, random_image

import cudafilters as cf

ROOT = Path(__file__).parents[2]
EXAMPLES = [
    pytest.param(code, id=f"{page.stem}-{number}")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("Documentation/*.md"))]
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL))
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_example(code, tmp_path, monkeypatch):
    for module in re.findall(r"^(?:import|from) ([\w.]+)", code, re.MULTILINE):
        pytest.importorskip(module)
    monkeypatch.chdir(tmp_path)
    volume = random_image((20, 40, 50))
    if "ct.nii.gz" in code:
        sitk = pytest.importorskip("SimpleITK")
        sitk.WriteImage(sitk.GetImageFromArray(volume), "ct.nii.gz")
    if "stack.zarr" in code:
        zarr = pytest.importorskip("zarr")
        zarr.create_array("stack.zarr", data=volume, chunks=(8, 16, 32))

    exec(code, {"__name__": "__main__", "volume": volume})

    if "clean.zarr" in code:
        assert_same(np.asarray(zarr.open_array("clean.zarr")[...]), cf.median(volume, 2))


ROWS = re.findall(r"^\| `(ndi.*)` \| `(.*)` \| (.*) \|$", (ROOT / "Documentation/FromScipy.md").read_text(), re.M)


@pytest.mark.parametrize(("theirs", "ours", "agreement"), ROWS)
def test_from_scipy(theirs, ours, agreement):
    x, footprint = random_image((12, 21, 34), "float64"), random_image((3, 5, 3)) > 90
    names = {"ndi": pytest.importorskip("scipy.ndimage"), "cf": cf, "np": np, "x": x, "w": WEIGHTS}
    names |= {"m": cf.median(x) > 60, "f": footprint | np.flip(footprint)}
    inside = (slice(2, -2),) * 3 if agreement == "Equal inside" else ...
    actual, expected = eval(ours, names)[inside], eval(theirs, names)[inside]
    tolerance = {"Equal": 0, "Equal inside": 0, "To rounding": 1e-12, "Similar": 0.02}[agreement]
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * np.ptp(x))
    assert actual.dtype == expected.dtype and expected.min() < expected.max()
