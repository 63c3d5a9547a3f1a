"""Resamples across chunks. Each chunk of the result gathers just the pixels that it reads."""

import bisect
import itertools
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import dask.array as da
import numpy as np

from .._arrays import dense_on_host
from .._images.memory import run_recipe
from .._native import Meaning
from .._recipe.builder import Box, stored_type
from .._recipe.chain import Chain
from .._recipe.chain_writer import write_recipe
from .._recipe.grid import pad_to_three
from .tasks import Pixels, edges_of, from_tasks, new_name

_Slices = tuple[slice, ...]


def _cut(part: _Slices, block: Any) -> Pixels:
    """A copy, so that the chunk can go."""
    return np.array(dense_on_host(block[part]))


def _resample_part(
    chain: Chain, shape: Sequence[int], boxes: tuple[Box, Box], places: list[_Slices], *cuts: Pixels
) -> Any:
    pixels = np.empty([part.stop for part in places[-1]], cuts[0].dtype)
    for place, cut in zip(places, cuts, strict=True):
        pixels[place] = cut
    recipe = write_recipe(chain, np.broadcast_to(pixels.flat[0], shape))
    recipe.keep_part(pixels, *boxes)
    return run_recipe(recipe, chain)


def _overlaps(edges: list[int], begin: int, end: int) -> list[tuple[int, slice, slice]]:
    """Along one axis, each chunk that a range meets, and where that part lies in the chunk and in the range."""
    found = []
    for at in range(bisect.bisect_right(edges, begin) - 1, bisect.bisect_left(edges, end)):
        low, high = max(begin, edges[at]), min(end, edges[at + 1])
        found.append((at, slice(low - edges[at], high - edges[at]), slice(low - begin, high - begin)))
    return found


def resample(array: Any, chain: Chain) -> Any:
    """A part of a recipe has no operators, so it leaves bool and half precision to Dask."""
    dtype, (node,) = write_recipe(chain, array).result.dtype, chain.nodes
    wanted = node.arguments.get("dtype")
    node = node.without("dtype") if wanted in (None, "bool") else node.changed(dtype=stored_type(wanted))
    chain = replace(chain, nodes=(node,), meaning=Meaning.mask if array.dtype == bool else chain.meaning)
    array = array.astype(stored_type(array.dtype.name))
    recipe = write_recipe(chain, array)
    chain = replace(chain.for_workers(), runs_in_parts=True)

    # A chunk of the result is no larger than one of the input, and covers no more of the space.
    source, target, count = recipe.grid, recipe.result_grid, recipe.grid.dimension
    scales = [*np.minimum(np.divide(source.spacing, target.spacing), 1)[:count][::-1], 1]
    sizes = [max(round(size * scale), 1) for size, scale in zip(array.chunksize, scales, strict=False)]
    if array.npartitions == 1:
        sizes = ["auto"] * count + [-1]
    chunks = da.core.normalize_chunks(
        (*sizes[:count], -1)[: array.ndim], recipe.result_shape, dtype=np.dtype("float64")
    )
    result_edges, edges = [[0, *itertools.accumulate(each)] for each in chunks], edges_of(array)

    def corner(index: Sequence[int], step: int) -> list[int]:
        pixel = pad_to_three(
            [along[at + step] for along, at in zip(result_edges, index[:count], strict=False)][::-1], step
        )
        return [first + each for first, each in zip(target.begin, pixel, strict=True)]

    indices = list(np.ndindex(*map(len, chunks)))
    targets = [(corner(index, 0), corner(index, 1)) for index in indices]
    name, tasks = new_name(), dict[Any, Any]()
    for index, output, needed in zip(indices, targets, recipe.native.needed_for(targets), strict=True):
        part = (*source.slices_of(source._replace(begin=needed[0], end=needed[1])), slice(0, array.shape[-1]))
        keys, places = [], []
        for meeting in itertools.product(
            *(_overlaps(along, each.start, each.stop) for along, each in zip(edges, part, strict=False))
        ):
            chunk, inside, place = zip(*meeting, strict=True)
            keys.append((f"cut-{name}", *index, *chunk))
            places.append(place)
            tasks[keys[-1]] = (partial(_cut, inside), (array.name, *chunk))
        tasks[(name, *index)] = (partial(_resample_part, chain, array.shape, (needed, output), places), *keys)
    return from_tasks(name, tasks, chunks, recipe.result.dtype, array).astype(dtype)
