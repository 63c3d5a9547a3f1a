"""Arrays of two or three axes that lie in memory, on the host or on the GPU."""

import sys
from typing import Any

from numpy.typing import NDArray

from .. import _native
from .._arrays import as_type, dense_on_host, is_on_device, is_tensor, type_for
from .._recipe.builder import Recipe, stored_type
from .._recipe.chain import Chain
from .._runtime import RunReport, set_last_run
from .device import run_on_device


def run_recipe(recipe: Recipe, chain: Chain, output: NDArray[Any] | None = None) -> Any:
    """On the host, the result's pixels go into `output` if that is given."""
    array = recipe.arrays[0]
    if is_on_device(array):
        if chain.device == "cpu":
            raise ValueError('device "cpu": the array is on the GPU; move it to the host first')
        result = run_on_device(recipe)
    else:
        dense = list(map(dense_on_host, recipe.arrays))
        pixels, report, measures, _ = _native.run(recipe.native, dense, output, recipe.mode)
        set_last_run(RunReport(*report), measures)
        result = pixels.view(type_for(dense[0], stored_type(recipe.result.type))).reshape(recipe.result_shape)
        result = sys.modules["torch"].from_numpy(result) if is_tensor(array) else result
    result = as_type(result, recipe.result.type) if output is None else output
    if chain.keep_alpha and chain.has_channels and array.shape[-1] in (2, 4) and not chain.resamples:
        part = recipe.grid.slices_of(recipe.result_grid)
        result[..., -1] = (array.detach() if is_tensor(array) else array)[part][..., -1]
    return result
