"""Resamples across chunks. Each chunk of the result gathers just the pixels that it reads."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import dask.array as da
import numpy as np

from .._images.memory import run_recipe
from .._native import Meaning
from .._recipe.builder import Box, Recipe, stored_type
from .._recipe.chain import Chain
from .._recipe.chain_writer import write_recipe
from .._recipe.grid import pad_to_three
from .gather import gather
from .tasks import Pixels, edges_of, map_chunks


def _resample_part(chain: Chain, shape: Sequence[int], source: Box, target: Box, pixels: Pixels) -> Any:
    recipe = write_recipe(chain, np.broadcast_to(pixels.flat[0], shape))
    recipe.keep_part(pixels, source, target)
    return run_recipe(recipe, chain)


def _chunks_of_result(array: Any, recipe: Recipe) -> list[tuple[int, ...]]:
    """They end where the input's do if the axes are parallel, so that most of their pixels come from one of those."""
    source, target = recipe.grid, recipe.result_grid.from_zero()
    count = source.dimension
    if array.npartitions == 1:
        sizes = (*["auto"] * count, -1)[: array.ndim]
        return list(da.core.normalize_chunks(sizes, recipe.result_shape, dtype=np.dtype("float64")))

    chunks, shifts = [], np.dot(source.axes, np.subtract(source.from_zero().origin, target.origin))
    for axis, edges, largest in zip(range(count)[::-1], edges_of(array), array.chunksize, strict=False):
        places = (np.multiply(edges, source.spacing[axis]) + shifts[axis]) / target.spacing[axis]
        cuts = np.unique([0, *np.clip(places[1:-1].round(), 0, target.size[axis]), target.size[axis]]).astype(int)
        longest = max(min(largest, int(largest * source.spacing[axis] / target.spacing[axis]) + 2), 1)
        parts = (np.linspace(0, size, -(-size // longest) + 1).astype(int) for size in np.diff(cuts))
        chunks.append(tuple(size for each in parts for size in np.diff(each).tolist()))
    return [*chunks, *((size,) for size in array.shape[count:])]


def resample(array: Any, chain: Chain) -> Any:
    """A part of a recipe has no operators, so it leaves bool and half precision to Dask."""
    dtype, (node,) = write_recipe(chain, array).result.dtype, chain.nodes
    wanted = node.arguments.get("dtype", "bool")
    node = node.without("dtype") if wanted == "bool" else node.changed(dtype=stored_type(wanted))
    chain = replace(chain, nodes=(node,), meaning=Meaning.mask if array.dtype == bool else chain.meaning)
    array = array.astype(stored_type(array.dtype.name))
    recipe = write_recipe(chain, array)
    chain = replace(chain.for_workers(), runs_in_parts=True)

    source, target, count = recipe.grid, recipe.result_grid, recipe.grid.dimension
    chunks = _chunks_of_result(array, recipe)
    edges = [[0, *itertools.accumulate(each)] for each in chunks]

    def corner(index: Sequence[int], step: int) -> list[int]:
        pixel = [edges[axis][index[axis] + step] for axis in reversed(range(count))]
        return [first + each for first, each in zip(target.begin, pad_to_three(pixel, step), strict=True)]

    indices = list(np.ndindex(*map(len, chunks)))
    targets = [(corner(index, 0), corner(index, 1)) for index in indices]
    needed = recipe.native.needed_for(targets)
    channels = [slice(0, size) for size in array.shape[count:]]
    parts = [(*source.slices_of(source._replace(begin=begin, end=end)), *channels) for begin, end in needed]
    functions = (partial(_resample_part, chain, array.shape, *boxes) for boxes in zip(needed, targets, strict=True))
    gathered = gather(array, dict(zip(indices, parts, strict=True)), chunks)
    return map_chunks(functions, recipe.result.dtype, gathered).astype(dtype)
