"""What the filters across chunks share: their arguments, and the two kinds of pass."""

import itertools
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import dask
import dask.array as da
import numpy as np
from dask.highlevelgraph import HighLevelGraph
from numpy.typing import NDArray

from .._arrays import dense_on_host
from .._images.memory import run_recipe
from .._recipe.chain import Chain
from .._recipe.chain_writer import write_recipe
from .._recipe.trace import Node, cast_node
from .._runtime import RunReport, set_last_run

Pixels = NDArray[Any]

# A chunk's place among the chunks.
Index = tuple[int, ...]


class Call(NamedTuple):
    arguments: Mapping[str, Any]
    device: str | None
    dtype: np.dtype[Any]

    # The argument `min_size`, in pixels.
    least_size: int


def indices_of(array: Any) -> Iterator[Index]:
    return np.ndindex(array.numblocks)


def edges_of(array: Any) -> list[list[int]]:
    """Along each axis, where each chunk begins, and where the last ends."""
    return [[0, *itertools.accumulate(sizes)] for sizes in array.chunks]


def new_name() -> str:
    return f"cudafilters-{uuid.uuid4().hex}"


def run_node(node: Node, device: str | None, *blocks: Any) -> Any:
    chain = Chain((node,), blocks[1:], device=device)
    return run_recipe(write_recipe(chain, blocks[0]), chain)


def cast(array: Any, call: Call) -> Any:
    if array.dtype == call.dtype:
        return array
    convert = partial(run_node, cast_node(call.dtype.name), call.device)
    return array.map_blocks(convert, meta=np.empty((0,) * array.ndim, call.dtype), token="cudafilters")


def _on_host(function: Callable[..., Any], *blocks: Any) -> Any:
    return function(*(dense_on_host(block).astype(block.dtype.newbyteorder("="), copy=False) for block in blocks))


def task(function: Callable[..., Any], index: Index, *arrays: Any) -> tuple[Any, ...]:
    """Calls a function with one chunk of each array. Dask would look for keys in any further argument."""
    return (partial(_on_host, function), *((array.name, *index) for array in arrays))


def compute(tasks: dict[Any, Any], keys: Iterable[Any], *arrays: Any) -> list[Any]:
    """Runs tasks that read these arrays, on the scheduler that Dask is set to."""
    keys, graph = list(keys), HighLevelGraph.from_collections(new_name(), tasks, arrays)
    schedule = dask.base.get_scheduler(collections=arrays)
    return list(schedule(da.optimize(graph, keys), keys))


def survey(functions: Mapping[Index, Callable[..., Any]] | Callable[..., Any], *arrays: Any) -> list[Any]:
    """The results of a function for all chunks, or of some chunks' own functions."""
    name, by_index = new_name(), dict.fromkeys(indices_of(arrays[0]), functions) if callable(functions) else functions
    tasks = {(name, *index): task(function, index, *arrays) for index, function in by_index.items()}
    return compute(tasks, tasks, *arrays)


def map_chunks(functions: Iterable[Callable[..., Any]], dtype: Any, *arrays: Any) -> Any:
    """A lazy array, with a function for each chunk."""
    name, pairs = new_name(), zip(indices_of(arrays[0]), functions, strict=False)
    tasks: dict[Any, Any] = {(name, *index): task(function, index, *arrays) for index, function in pairs}
    graph = HighLevelGraph.from_collections(name, tasks, arrays)
    return da.Array(graph, name, arrays[0].chunks, meta=np.empty((0,) * arrays[0].ndim, dtype))


def report(run: RunReport | None, *measures: tuple[str, float]) -> None:
    """Gives `last_run` the first pass's measures, and the report of one of its chunks."""
    set_last_run(run or RunReport(False, "counted chunk by chunk", 0, 0, 0), measures)


def runs_of(pixels: Pixels) -> tuple[Pixels, Pixels, Pixels]:
    """The start, the length and the value of each run of equal pixels in memory."""
    flat = pixels.ravel()
    starts = np.concatenate([[0], np.flatnonzero(flat[1:] != flat[:-1]) + 1])
    return starts, np.diff(starts, append=flat.size), flat[starts]
