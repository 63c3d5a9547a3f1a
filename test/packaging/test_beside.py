"""The wheel's C++ library works beside the system's. The emulated device would hide that, since it brings its own."""

import os
import subprocess
import sys

import pytest

PRINTS_NUMBERS = """
try:
    cudafilters.resample(numpy.ones((9, 9)), 1e-9)
except ValueError as error:
    print(error)
"""


@pytest.mark.parametrize("modules", ["SimpleITK, cudafilters._filters", "cudafilters._filters, SimpleITK"])
@pytest.mark.parametrize("preloaded", ["", "libstdc++.so.6"])
def test_both_print_numbers(modules, preloaded):
    script = f"import {modules}, numpy\n{PRINTS_NUMBERS}\nprint(SimpleITK.Image(123, 4, 1))"
    output = subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | {"LD_PRELOAD": preloaded}, text=True
    )
    assert "9e+09x9e+09" in output and "[123, 4]" in output
