"""Steps and their options, and their translation for an array of a given layout."""

import math
import numbers
import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from . import _native
from ._arrays import WIDER_TYPES, broadcast_like, name_of
from ._grids import Grid, three
from ._sights import Sights, Witness
from ._steps import Step
from ._typing import Typed, Writer

# The arguments that take a length for each axis.
PER_AXIS = ("sigma", "spacing", "radius")

MISPLACED = "marker or mask: its origin, spacing or direction differs from the image's"


def changes_grid(steps: Iterable[Step]) -> bool:
    return any(step.function == "resample" or step.arguments.get("valid") for step in steps)


@dataclass(frozen=True)
class Job:
    native: _native.Job

    # As its user sees it. The pixels have the wider type, if there is one.
    result_type: str

    # The part of the input that the result corresponds to, without the channels; unless it is resampled.
    slices: tuple[slice, ...]
    result_shape: tuple[int, ...]
    grid: Grid

    @property
    def stored_type(self) -> str:
        return WIDER_TYPES.get(self.result_type, self.result_type)


@dataclass(frozen=True)
class Request:
    """For an array whose channels, if any, lie along its last axis."""

    steps: tuple[Step, ...]

    # The further arrays that the steps read, such as masks.
    others: tuple[Any, ...] = ()

    # Whether there is one more of them, which no step names: bytes that are 0 where the array's values are hidden.
    hides_values: bool = False

    # Where the others lie, for those that know and are to be compared with a step's input.
    other_places: tuple[Grid | None, ...] = ()

    device: str | None = None
    keep_alpha: bool = False
    has_channels: bool = False
    spacing: float | Sequence[float] = 1
    is_calibrated: bool = False
    holds_labels: bool = False
    sights: Sights | None = None

    # Whether values per axis start with x, as ITK's do. An array's start with its slowest axis.
    x_first: bool = False

    # An image's first index, origin and direction. An array has none.
    place: Grid | None = None

    @property
    def resamples(self) -> bool:
        return any(step.function == "resample" for step in self.steps)

    @property
    def input_count(self) -> int:
        """Of those that steps name."""
        return 1 + len(self.others) - self.hides_values

    def for_image(self, spacing: Sequence[float], has_channels: bool, place: Grid) -> "Request":
        return replace(
            self, spacing=tuple(spacing), is_calibrated=True, has_channels=has_channels, x_first=True, place=place
        )

    def map_others(self, change: Callable[[Any], Any]) -> "Request":
        return replace(self, others=tuple(map(change, self.others))) if self.others else self

    def aligned_with(self, array: Any) -> "Request":
        """Gives the other arrays this one's library and axes. One channel serves all, and one volume a series."""
        grid = tuple(array.shape[: array.ndim - self.has_channels])

        def align(other: Any) -> Any:
            shape = tuple(other.shape)
            has_channels = self.has_channels and len(shape) == array.ndim and shape[-1] in (1, array.shape[-1])
            size = shape[: len(shape) - has_channels]
            if not 0 < len(size) <= len(grid) or (size != grid[-len(size) :] and not changes_grid(self.steps)):
                raise ValueError(f"marker or mask of shape {shape}: the image has shape {grid}")
            other = broadcast_like(other, array, grid[: -len(size)] + shape)
            return other[..., None] if self.has_channels and not has_channels else other

        return self.map_others(align)

    def make_job(self, array: Any) -> Job:
        shape = tuple(array.shape)
        size = list(shape[:-1] if self.has_channels else shape)[::-1]
        dimension = len(size)
        if dimension == 0:
            raise ValueError(f"an image needs an axis besides channel_axis, and this one has shape {shape}")
        if 0 in shape:
            raise ValueError(f"the image has no pixels: its shape is {shape}")
        spacing = [float(value) for value in self.from_x("spacing", self.spacing, dimension)]
        if not all(0 < value < math.inf for value in spacing):
            raise ValueError(f"spacing {self.spacing}: expected positive lengths")

        inputs = [(name_of(each.dtype), each.shape[-1] if self.has_channels else 1) for each in (array, *self.others)]
        formats = [(WIDER_TYPES.get(name, name), channels) for name, channels in inputs]
        _, begin, _, _, origin, axes = self.place or Grid()
        end = [first + length for first, length in zip(begin, three(size, 1), strict=True)]
        shown = self.input_count if self.hides_values else None
        place = dimension, begin, end, three(spacing, 1), origin, axes
        job = _native.Job(formats, place, self.device, self.is_calibrated, shown)
        result_type = self._write_steps(job, (array, *self.others), dimension)
        for warning in job.warnings():
            _warn_caller(warning)
        grid = Grid(dimension, *job.output_grid())
        ends = zip(begin[:dimension], grid.begin, grid.end, strict=False)
        slices = tuple(slice(first - offset, last - offset) for offset, first, last in ends)[::-1]
        return Job(job, result_type, slices, (*grid.size[:dimension][::-1], *shape[dimension:]), grid)

    def restore_alpha(self, job: Job, source: Any, result: Any) -> None:
        if self.keep_alpha and self.has_channels and source.shape[-1] in (2, 4) and not self.resamples:
            result[..., -1] = source[job.slices][..., -1]

    def from_x(self, name: str, value: Any, dimension: int) -> list[Any]:
        if isinstance(value, str | numbers.Number):
            return [value] * dimension
        if not isinstance(value, Iterable):
            raise TypeError(f"{name}: expected a number, or one for each axis, not {value!r}")
        values = list(value)
        if len(values) != dimension:
            raise ValueError(f"{name} {value}: give one value, or one for each of the image's {dimension} axes")
        return values if self.x_first else values[::-1]

    def _write_steps(self, job: _native.Job, arrays: Sequence[Any], dimension: int) -> str:
        witness = Witness(self.sights, arrays)
        writer = Writer(job, witness)
        images = [Typed(slot, name_of(each.dtype)) for slot, each in enumerate(arrays[: self.input_count])]
        images[0] = writer.input(images[0], self.holds_labels)
        for number, step in enumerate(self.steps, 1):
            try:
                first, *others = step.operands
                if isinstance(first, int):
                    witness.numbers[images[first].slot] = first
                    for other in (each for each in others if isinstance(each, int) and 0 < each < self.input_count):
                        self._place_other(job, other, images[first].slot, dimension)
                        images[other] = writer.input(images[other])
                operands = [images[operand] if isinstance(operand, int) else operand for operand in step.operands]
                if step.function == "resample" and self.place is None and isinstance(first, int):
                    operands[0] = moved = images[first]._replace(slot=job.move_to_origin(images[first].slot))
                    witness.numbers[moved.slot] = first
                images.append(writer.step(self._from_x_on(step, dimension), operands))
            except Exception as error:
                if len(self.steps) > 1:
                    vars(error).setdefault("__notes__", []).append(f"In step {number} ({step.function}) of the chain.")
                raise
        job.set_result(images[-1].slot)
        return images[-1].name

    def _place_other(self, job: _native.Job, other: int, beside: int, dimension: int) -> None:
        """On the grid of a step's first input; or on the chain's, if that input has only been cropped."""
        shape = tuple(self.others[other - 1].shape[:dimension])
        place = self.other_places[other - 1] if self.other_places else None
        grid, whole = (Grid(dimension, *job.grid_of(slot)) for slot in (beside, 0))
        for slot, candidate in ((beside, grid), (0, whole))[: 2 if grid[3:] == whole[3:] else 1]:
            if shape == tuple(candidate.size[:dimension][::-1]):
                if place and not place.lies_on(candidate):
                    raise ValueError(MISPLACED)
                job.place_input(other, slot)
                return
        raise ValueError(f"marker or mask of shape {shape}: the image has shape {tuple(grid.size[:dimension][::-1])}")

    def _from_x_on(self, step: Step, dimension: int) -> Step:
        """With the axes of its arguments in ITK's order."""
        arguments = dict(step.arguments)
        for name in arguments.keys() & set(PER_AXIS):
            lengths = self.from_x(name, arguments[name], dimension)
            arguments[name] = lengths[:1] if isinstance(arguments[name], str | numbers.Number) else lengths
        if (axis := arguments.get("axis")) is not None:
            if not -dimension <= axis < dimension:
                raise ValueError(f"axis {axis}: the image has {dimension} axes")
            arguments["axis"] = (axis if self.x_first else -1 - axis) % dimension
        if "seed" in arguments:
            seeds = (self.from_x("seed", seed, dimension) for seed in arguments["seed"])
            arguments["seed"] = ";".join(",".join(map(str, seed)) for seed in seeds)
        if (kernel := arguments.get("kernel")) is not None:
            if kernel.ndim > dimension:
                raise ValueError(f"kernel of shape {kernel.shape}: the kernel has more dimensions than the image")
            arguments["kernel"] = np.array(kernel, ndmin=3)
        return replace(step, arguments=arguments)


FilterArray = Callable[[Any, Request], Any]


def _warn_caller(message: str) -> None:
    level = 1
    while sys._getframe(level).f_globals.get("__package__") == __package__:
        level += 1
    warnings.warn(message, stacklevel=level + 1)
