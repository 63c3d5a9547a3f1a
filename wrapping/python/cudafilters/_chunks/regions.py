"""The connected regions of a whole image. Those of each chunk, its pieces, are joined where they touch."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .._arrays import widened
from .._images.memory import run_recipe
from .._recipe.builder import Recipe
from .._recipe.chain import Chain
from .._recipe.grid import Grid, pad_to_three
from .._runtime import RunReport, last_run
from .tasks import Index, Pixels, compute, edges_of, indices_of, map_chunks, new_name, runs_of, task

# Makes the result's chunk from the source's, and from the values that its regions get.
Merge = Callable[[Pixels, Pixels], Pixels]


@dataclass(frozen=True)
class Rule:
    """What a region is. By default, nonzero pixels that touch."""

    fully_connected: bool
    device: str | None

    # Whether only equal values join, and whether the background has regions too.
    labels: bool = False
    with_background: bool = False

    # If set, the regions are those of the pixels with any other value.
    other_than: Any = None

    def number(self, block: Pixels) -> Pixels:
        """Numbers the pieces from one, in the order of their first pixels."""
        block = widened(block if self.other_than is None else block != self.other_than)
        recipe = Recipe([block], Grid(block.ndim, end=pad_to_three(block.shape[::-1], 1)), self.device)
        flags = {name: getattr(self, name) for name in ("fully_connected", "labels", "with_background")}
        recipe.set_result(recipe.add("Regions", recipe.inputs[0], **flags))
        return np.asarray(run_recipe(recipe, Chain((), device=self.device)))

    def steps_back(self, dimension: int) -> list[Index]:
        """The offsets of the neighbours that come earlier in memory."""
        steps = itertools.product((-1, 0, 1), repeat=dimension)
        return [
            step
            for step in steps
            if step < (0,) * dimension and (self.fully_connected or step.count(0) == dimension - 1)
        ]


class _Pieces(NamedTuple):
    """Of one chunk. Each array but the last has an entry for each piece."""

    first_pixels: Pixels
    sizes: Pixels
    values: Pixels
    is_at_edge: Pixels

    # With the background: the pairs of pieces that touch.
    contacts: Pixels
    report: RunReport | None


# Along each axis, the numbers in a chunk's first and last plane.
_Faces = list[tuple[Pixels, Pixels]]


def _touching(here: Pixels, there: Pixels, steps: Iterable[Index]) -> Pixels:
    """The distinct pairs of nonzero numbers that lie one of these steps apart."""
    found = [np.empty(0, np.uint64)]
    for step in steps:
        a = here[tuple(slice(max(-by, 0), size - max(by, 0)) for by, size in zip(step, here.shape, strict=True))]
        b = there[tuple(slice(max(by, 0), size - max(-by, 0)) for by, size in zip(step, here.shape, strict=True))]
        counts = a != b if here is there else (a != 0) & (b != 0)
        if counts.any():
            found.append(runs_of(a[counts].astype(np.uint64) << np.uint64(32) | b[counts])[2])
    return np.column_stack(np.divmod(np.unique(np.concatenate(found)), np.uint64(1 << 32))).astype(np.int64)


def _survey(rule: Rule, corner: Index, shape: Index, block: Pixels) -> tuple[_Pieces, _Faces]:
    """`corner` is the index of the chunk's first pixel, and `shape` that of the whole image."""
    numbers = rule.number(block)
    starts, lengths, pieces = runs_of(numbers)
    firsts = np.unravel_index(starts[np.diff(np.maximum.accumulate(pieces), prepend=0) > 0], block.shape)
    faces = [(numbers.take([0], axis), numbers.take([-1], axis)) for axis in range(block.ndim)]
    is_at_edge = np.zeros(len(firsts[0]) + 1, bool)
    for (low, high), begin, size, whole in zip(faces, corner, block.shape, shape, strict=True):
        for face in [low] * (begin == 0) + [high] * (begin + size == whole):
            is_at_edge[face] = True
    found = _Pieces(
        np.ravel_multi_index(tuple(at + begin for at, begin in zip(firsts, corner, strict=True)), shape),
        np.bincount(pieces, lengths)[1:].astype(np.int64),
        block[firsts],
        is_at_edge[1:],
        _touching(numbers, numbers, rule.steps_back(block.ndim) if rule.with_background else ()),
        last_run(),
    )
    return found, faces


def _border(faces: _Faces, step: Index) -> Pixels:
    """The face, edge or corner that looks this way."""
    axis = next(axis for axis, by in enumerate(step) if by)
    return faces[axis][step[axis] > 0][tuple((slice(None), slice(-1, None), slice(0, 1))[by] for by in step)]


def _meet(rule: Rule, steps: Sequence[Index], own: Any, *neighbours: Any) -> tuple[_Pieces, list[Pixels]]:
    """A chunk's pieces, and their contacts with those of each earlier neighbour. The faces stay behind."""
    contacts = []
    for step, (_, faces) in zip(steps, neighbours, strict=True):
        sideways = itertools.product(*((-1, 0, 1) if rule.fully_connected and not by else (0,) for by in step))
        contacts.append(_touching(_border(own[1], step), _border(faces, tuple(-by for by in step)), sideways))
    return own[0], contacts


def _paint(rule: Rule, table: Pixels, merge: Merge | None, block: Pixels) -> Pixels:
    numbers = rule.number(block) if table.any() else np.zeros(block.shape, np.uint32)
    painted = numbers if table.dtype == numbers.dtype else np.empty(block.shape, table.dtype)
    for first in range(0, block.size, step := 1 << 18):  # NumPy makes a wider copy of the indices.
        table.take(numbers.ravel()[first : first + step], out=painted.ravel()[first : first + step], mode="clip")
    return merge(block, painted) if merge else painted


class Regions:
    """Making one runs the first pass. Regions count from zero, in the order of their first pixels."""

    def __init__(self, source: Any, rule: Rule) -> None:
        from scipy.sparse import coo_array, csgraph  # Only here, since the workers and other filters do without it.

        self.source, self.rule = source, rule
        chunks, contacts = self._find_pieces()
        self.report = chunks[0].report
        first_pixels, sizes, values, is_at_edge = (
            np.concatenate([each[field] for each in chunks]) for field in range(4)
        )

        joins = values[contacts[:, 0]] == values[contacts[:, 1]] if rule.labels else np.ones(len(contacts), bool)
        graph = coo_array((np.ones(joins.sum(), bool), tuple(contacts[joins].T)), shape=(len(sizes),) * 2)
        count, groups = csgraph.connected_components(graph, directed=False)
        earliest = np.full(count, np.iinfo(np.int64).max)
        np.minimum.at(earliest, groups, first_pixels)
        ranks = np.empty(count, np.int64)
        ranks[np.argsort(earliest)] = np.arange(count)
        self._of_pieces = ranks[groups]

        self.sizes = np.bincount(self._of_pieces, sizes, count).astype(np.int64)
        self.is_at_edge = np.bincount(self._of_pieces, is_at_edge, count) > 0
        self.values = np.empty(count, values.dtype)
        self.values[self._of_pieces] = values

        # With the background: the pairs of regions that touch.
        self.contacts = self._of_pieces[contacts[~joins]]

    def _find_pieces(self) -> tuple[list[_Pieces], Pixels]:
        """The contacts number the pieces of all chunks in a row, from zero."""
        source, rule, edges = self.source, self.rule, edges_of(self.source)
        surveyed, met, tasks, neighbours = new_name(), new_name(), {}, {}
        for index in indices_of(source):
            corner = tuple(along[at] for along, at in zip(edges, index, strict=True))
            tasks[(surveyed, *index)] = task(partial(_survey, rule, corner, source.shape), index, source)
            others = {step: tuple(np.add(index, step).tolist()) for step in rule.steps_back(source.ndim)}
            others = {step: other for step, other in others.items() if (surveyed, *other) in tasks}
            tasks[(met, *index)] = (
                partial(_meet, rule, list(others)),
                *((surveyed, *each) for each in (index, *others.values())),
            )
            neighbours[index] = list(others.values())

        found = dict(zip(neighbours, compute(tasks, [(met, *index) for index in neighbours], source), strict=True))
        self._starts = [0, *itertools.accumulate(len(pieces.sizes) for pieces, _ in found.values())]
        before = {index: start - 1 for index, start in zip(found, self._starts, strict=False)}
        contacts = [
            pairs + (before[index], before[other])
            for index, (pieces, across) in found.items()
            for other, pairs in zip([index, *neighbours[index]], [pieces.contacts, *across], strict=True)
        ]
        return [pieces for pieces, _ in found.values()], np.concatenate(contacts)

    def paint(self, values: Pixels, merge: Merge | None = None) -> Any:
        """A lazy array with a value for each region, and zero elsewhere. With `merge` it has the source's type."""
        tables = (
            np.insert(values[self._of_pieces[begin:end]], 0, 0) for begin, end in itertools.pairwise(self._starts)
        )
        functions = (partial(_paint, self.rule, table, merge) for table in tables)
        return map_chunks(functions, self.source.dtype if merge else values.dtype, self.source)
