"""Runs the manual's Python examples."""

import re
from pathlib import Path

import numpy as np
import pytest
from cases import assert_same, random_image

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
