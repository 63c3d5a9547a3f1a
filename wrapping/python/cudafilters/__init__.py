"""ITK's filters on NVIDIA GPUs, with the same pixels.

Every filter takes an image and returns a new one of the same kind: an image of ITK, SimpleITK, VTK or
nibabel, or an array of NumPy, CuPy, PyTorch or Dask. Values per axis follow the object's own order: x, y, z for
images, and that of `shape` for arrays. `Options` describes the options that all filters share.

Modules whose names start with an underscore are internal.
"""

from . import _native
from ._filters import (
    black_top_hat,
    box_mean,
    cast,
    chain,
    clamp,
    close,
    convolve,
    correlate,
    dilate,
    erode,
    function_dilate,
    function_erode,
    gaussian,
    gradient,
    mask,
    mean,
    median,
    noise,
    rank,
    recursive_gaussian,
    threshold,
    white_top_hat,
)
from ._filters import open as open
from ._grey import bilateral, curvature_flow, diffuse, gradient_magnitude, laplacian, resample, unsharp, vesselness
from ._masks import (
    components,
    contour,
    distance,
    fill_holes,
    h_maxima,
    h_minima,
    islands,
    margin,
    otsu,
    reconstruct,
    region_grow,
    relabel,
)
from ._runtime import DeviceInfo, RunReport, device_info, last_run, release_memory, set_card, set_memory_limit
from ._steps import Common, Options

__version__: str = _native.version

# `open` is left out, so that `import *` spares the built-in one.
__all__ = [
    "Common",
    "DeviceInfo",
    "Options",
    "RunReport",
    "bilateral",
    "black_top_hat",
    "box_mean",
    "cast",
    "chain",
    "clamp",
    "close",
    "components",
    "contour",
    "convolve",
    "correlate",
    "curvature_flow",
    "device_info",
    "diffuse",
    "dilate",
    "distance",
    "erode",
    "fill_holes",
    "function_dilate",
    "function_erode",
    "gaussian",
    "gradient",
    "gradient_magnitude",
    "h_maxima",
    "h_minima",
    "islands",
    "laplacian",
    "last_run",
    "margin",
    "mask",
    "mean",
    "median",
    "noise",
    "otsu",
    "rank",
    "reconstruct",
    "recursive_gaussian",
    "region_grow",
    "relabel",
    "release_memory",
    "resample",
    "set_card",
    "set_memory_limit",
    "threshold",
    "unsharp",
    "vesselness",
    "white_top_hat",
]
