"""ITK's median, morphology and smoothing filters on NVIDIA GPUs, with the same pixels.

Every filter takes an image and returns a new one of the same kind and pixel type: an image of ITK, SimpleITK, VTK or
nibabel, or an array of NumPy, CuPy, PyTorch or Dask. Values per axis follow the object's own order: x, y, z for
images, and that of `shape` for arrays. `Common` describes the options that all filters share.

Modules whose names start with an underscore are internal.
"""

from . import _native
from ._filters import (
    black_top_hat,
    box_mean,
    chain,
    close,
    convolve,
    correlate,
    dilate,
    erode,
    function_dilate,
    function_erode,
    gaussian,
    gradient,
    mean,
    median,
    noise,
    rank,
    recursive_gaussian,
    white_top_hat,
)
from ._filters import open as open
from ._runtime import DeviceInfo, RunReport, device_info, last_run, release_memory, set_card, set_memory_limit
from ._steps import Common

__version__: str = _native.version

# `open` is left out, so that `import *` spares the built-in one.
__all__ = [
    "Common",
    "DeviceInfo",
    "RunReport",
    "black_top_hat",
    "box_mean",
    "chain",
    "close",
    "convolve",
    "correlate",
    "device_info",
    "dilate",
    "erode",
    "function_dilate",
    "function_erode",
    "gaussian",
    "gradient",
    "last_run",
    "mean",
    "median",
    "noise",
    "rank",
    "recursive_gaussian",
    "release_memory",
    "set_card",
    "set_memory_limit",
    "white_top_hat",
]
