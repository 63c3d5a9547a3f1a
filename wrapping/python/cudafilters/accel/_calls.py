"""What the hooks of both libraries do with a call."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._recipe.builder import Recipe
from .._recipe.fallback import require, run_on_gpu, try_on_gpu
from .._recipe.grid import Grid
from .._runtime import last_run
from . import _profile
from ._table import TABLE
from ._writers import WRITERS, ItkCall, directly

NO_FILTER = "we have no such filter"


def run(
    call: ItkCall,
    arrays: Sequence[NDArray[Any]],
    grid: Grid,
    allocate: Callable[[Grid], tuple[Any, NDArray[Any]]],
    warns: bool,
) -> tuple[Any, dict[str, list[float]]]:
    """Returns the image and the measures. Call this inside `gpu_or_original`, which handles its errors."""
    name = call.name
    if name == "Convolution":
        *arrays, kernel = arrays
        require(kernel.dtype == arrays[0].dtype and kernel.ndim == grid.dimension, "the kernel is of another type")
        call.settings["Kernel"] = np.array(kernel, np.float64, ndmin=3)
    require(all(each.dtype.kind in "iuf" and each.size for each in arrays), "the GPU takes no such pixels")
    require(call.output.kind in "iuf", f"the GPU makes no {call.output} pixels")
    recipe = Recipe(arrays, grid)
    result = WRITERS.get(name, directly)(recipe, call)
    require(result.dtype == call.output, f"the GPU does not make {call.output} of {arrays[0].dtype} here")
    outcome = run_on_gpu(recipe, name, result, allocate)
    for warning in recipe.native.warnings() if warns else ():
        print(f"WARNING: {name}ImageFilter: {warning}", file=sys.stderr)
    return outcome


def gpu_or_original(name: str, ours: Callable[[], Any], original: Callable[[], Any]) -> Any:
    """The result of `ours` if that runs on the GPU, and otherwise the original's."""
    with _profile.timed(name) as timed:
        if not TABLE[name].pays and not _native.demands_gpu():
            timed.detail = "too little work to pay for the transfers"
            return original()
        result = try_on_gpu(name, ours)
        if report := last_run():
            timed.ran_on, timed.detail = "gpu" if report.ran_on_gpu else "cpu", report.detail
        return original() if result is None else result
