"""Gives each task the part of an array that it reads, which may reach into other chunks.

If a chunk waited for its neighbours, a worker would hold a whole layer of chunks. So the thin rims that neighbours need
come from a second computation of that chunk, and only those wait.
"""

import bisect
import itertools
import math
import uuid
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

import dask.array as da
import numpy as np
from dask._task_spec import DataNode, convert_legacy_graph
from dask.highlevelgraph import HighLevelGraph
from dask.utils import key_split

from .tasks import Index, edges_of, new_name

Slices = tuple[slice, ...]

_RIMS = "rims-of-cudafilters"

# So many chunks may as well wait.
_FEW_CHUNKS = 8


def _overlaps(edges: list[int], wanted: slice) -> list[tuple[int, slice, slice]]:
    """Along one axis, each chunk that a range meets, and where that part lies in the chunk and in the range."""
    found, begin, end = [], wanted.start, wanted.stop
    for at in range(bisect.bisect_right(edges, begin) - 1, bisect.bisect_left(edges, end)):
        low, high = max(begin, edges[at]), min(end, edges[at + 1])
        found.append((at, slice(low - edges[at], high - edges[at]), slice(low - begin, high - begin)))
    return found


def _computed_again(array: Any, keys: Sequence[Any]) -> tuple[dict[Any, Any], dict[Any, Any]]:
    """New tasks for these keys, and the new key of each. They share data that is there anyway, and earlier rims.

    Dask's own `clone` garbles the tasks of some operations, such as `stack`.
    """
    graph, token = convert_legacy_graph(dict(array.dask)), uuid.uuid4().hex
    renamed, pending = {}, list(keys)
    while pending:
        key = pending.pop()
        if key in graph and key not in renamed and not isinstance(graph[key], DataNode) and key_split(key) != _RIMS:
            name, *index = key if isinstance(key, tuple) else (key,)
            renamed[key] = (f"{name}-{token}", *index)
            pending += graph[key].dependencies
    return {new: graph[old].substitute(renamed, key=new) for old, new in renamed.items()}, renamed


def _cut_rims(parts: list[Slices], block: Any) -> list[Any]:
    return [block[part].copy() for part in parts]


def _assemble(pieces: list[tuple[int | Slices, Slices]], *sources: Any) -> Any:
    """Each piece is the number of a rim or a part of a chunk, with its place. The last place ends the result."""
    cuts = [source[part] for (part, _), source in zip(pieces, sources, strict=True)]
    if len(cuts) == 1:
        return cuts[0]
    whole = np.empty_like(cuts[0], shape=[along.stop for along in pieces[-1][1]], order="C")
    for (_, place), cut in zip(pieces, cuts, strict=True):
        whole[place] = cut
    return whole


def gather(array: Any, parts: dict[Index, Slices], chunks: Any) -> Any:
    """An array that claims to have these chunks. In truth each holds the given part of `array`."""
    name, rims_name, edges = new_name(), f"{_RIMS}-{uuid.uuid4().hex}", edges_of(array)
    tasks: dict[Any, Any] = {}
    rims: dict[Index, list[Slices]] = defaultdict(list)
    for index, wanted in parts.items():
        pieces: list[tuple[int | Slices, Slices]] = []
        keys = []
        for meeting in itertools.product(*map(_overlaps, edges, wanted)):
            chunk, part, place = zip(*meeting, strict=True)
            share = math.prod(
                (each.stop - each.start) / sizes[at] for each, sizes, at in zip(part, array.chunks, chunk, strict=True)
            )
            is_rim = share < 1 / 4 and array.npartitions > _FEW_CHUNKS
            pieces.append((len(rims[chunk]) if is_rim else part, place))
            keys.append((rims_name if is_rim else array.name, *chunk))
            if is_rim:
                rims[chunk].append(part)
        tasks[(name, *index)] = (partial(_assemble, pieces), *keys)

    sources = [(array.name, *chunk) for chunk in rims]
    again, renamed = _computed_again(array, sources) if rims else ({}, {})
    for key, (chunk, cuts) in zip(sources, rims.items(), strict=True):
        tasks[(rims_name, *chunk)] = (partial(_cut_rims, cuts), renamed.get(key, key))

    # One layer, since Dask would drop the shared tasks of layers that only the new ones read.
    return da.Array(
        HighLevelGraph.from_collections(name, {**array.dask, **again, **tasks}), name, chunks, meta=array._meta
    )


def with_overlap(array: Any, depth: Sequence[int]) -> tuple[Any, list[list[slice]]]:
    """Gathers each chunk with its neighbours' pixels up to this depth. Also says where its own lie, axis by axis."""
    wide, own = [], []
    for edges, reach in zip(edges_of(array), depth, strict=True):
        pairs = list(itertools.pairwise(edges))
        wide.append([slice(max(begin - reach, 0), min(end + reach, edges[-1])) for begin, end in pairs])
        own.append([slice(min(begin, reach), min(begin, reach) + end - begin) for begin, end in pairs])
    parts = dict(zip(np.ndindex(array.numblocks), itertools.product(*wide), strict=True))
    return gather(array, parts, array.chunks), own
