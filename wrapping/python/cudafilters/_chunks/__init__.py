"""Filters of a whole image, on a Dask array of many chunks.

Most take two passes. The first runs at once, and brings only a summary of each chunk to this process, where the
summaries are joined. The second is the lazy result, which computes the chunks again. So no chunk waits in a worker.
"""

from typing import Any

import dask.array as da

from .._recipe.chain import Chain
from .._recipe.chain_writer import write_recipe
from . import holes, objects, otsu
from .resampling import resample
from .tasks import Call, cast

_FILTERS = {
    "otsu": otsu.otsu,
    "components": objects.components,
    "islands": objects.islands,
    "relabel": objects.relabel,
    "fill_holes": holes.fill_holes,
}
NAMES = (*_FILTERS, "resample")


def filter_across_chunks(array: Any, chain: Chain) -> Any:
    """The chain has one node."""
    (node,) = chain.nodes
    if node.function == "resample":
        return resample(array, chain)
    recipe = write_recipe(chain, array)
    call = Call(node.arguments, chain.device, recipe.result.dtype, recipe.native.least_size())

    def filter_channel(*arrays: Any) -> Any:
        if arrays[0].ndim == 3 and 1 in arrays[0].shape:  # A volume of one slice is a picture.
            idle = arrays[0].shape.index(1)
            return da.expand_dims(filter_channel(*(each.squeeze(idle) for each in arrays)), idle)
        return cast(_FILTERS[node.function](call, *arrays), call)

    arrays = [(array, *chain.others)[number] for number in node.images]
    arrays = [array, *(da.broadcast_to(each, array.shape).rechunk(array.chunks) for each in arrays[1:])]
    if not chain.has_channels:
        return filter_channel(*arrays)
    return da.stack([filter_channel(*(each[..., at] for each in arrays)) for at in range(array.shape[-1])], -1)
