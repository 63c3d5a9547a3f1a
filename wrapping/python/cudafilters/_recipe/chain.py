"""A call of the package's functions. A single filter is a chain of one node."""

import numbers
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from .._arrays import broadcast_like
from .._native import Meaning
from .grid import Grid
from .pixel_source import Samples
from .trace import Node

# The arguments that take a length for each axis.
PER_AXIS = ("sigma", "fwhm", "spacing", "radius", "pad")

MISPLACED = "marker or mask: its origin, spacing or direction differs from the image's; resample it with like=image"


def changes_grid(nodes: Iterable[Node]) -> bool:
    return any(node.function in ("resample", "crop") or node.arguments.get("valid") for node in nodes)


@dataclass(frozen=True)
class Chain:
    """The traced nodes, and all else that their recipe needs but the first array. Its channels lie on its last axis."""

    nodes: tuple[Node, ...]

    # The further arrays that the nodes read, such as masks.
    others: tuple[Any, ...] = ()

    # Whether `others` ends with bytes that are 0 where a masked array's values are hidden. No node reads those.
    hides_values: bool = False

    # The grids of `others`, if the chain changes the grid. Each must match that of the image which it is used with.
    other_places: tuple[Grid | None, ...] = ()

    device: str | None = None
    keep_alpha: bool = False
    has_channels: bool = False
    spacing: float | Sequence[float] = 1
    is_calibrated: bool = False
    meaning: Meaning | None = None
    padding: tuple[float, float] | None = None
    samples: Samples | None = None

    # Whether it is made from another chain, which has given the warnings.
    is_part: bool = False

    # Whether its arrays only describe ones that never lie in memory.
    runs_in_parts: bool = False

    # If the array has axes before those of space: the number of the latter.
    space_axes: int | None = None

    # Whether values per axis start with x, as ITK's do. An array's start with its slowest axis.
    x_first: bool = False

    # An image's first index, origin and direction. An array has none.
    place: Grid | None = None

    @property
    def resamples(self) -> bool:
        return any(node.function == "resample" for node in self.nodes)

    @property
    def regrids(self) -> bool:
        """Whether only the recipe can tell the result's grid."""
        return any(node.function in ("resample", "crop") for node in self.nodes)

    @property
    def has_slices(self) -> bool:
        return any(node.is_by_slice for node in self.nodes)

    @property
    def input_count(self) -> int:
        """The number of arrays that the nodes read."""
        return 1 + len(self.others) - self.hides_values

    def for_image(self, place: Grid, has_channels: bool, holds_labels: bool = False, **fields: Any) -> "Chain":
        meaning = Meaning.labels if holds_labels else None
        fields.setdefault("spacing", place.spacing[: place.dimension])
        fields.setdefault("is_calibrated", True)
        return replace(self, place=place, has_channels=has_channels, meaning=meaning, x_first=True, **fields)

    def for_workers(self) -> "Chain":
        """Without its arrays, for Dask's workers. The recipe must have been written here first."""
        return replace(self, others=(), samples=self.samples and self.samples.without_images(), is_part=True)

    def map_others(self, change: Callable[[Any], Any]) -> "Chain":
        return replace(self, others=tuple(map(change, self.others))) if self.others else self

    def aligned_with(self, array: Any) -> "Chain":
        """Broadcasts the other arrays to this one's library, channels and leading axes."""
        grid = tuple(array.shape[: array.ndim - self.has_channels])

        def align(other: Any) -> Any:
            shape = tuple(other.shape)
            has_channels = self.has_channels and len(shape) == array.ndim and shape[-1] in (1, array.shape[-1])
            size = shape[: len(shape) - has_channels]
            if not 0 < len(size) <= len(grid) or (size != grid[-len(size) :] and not changes_grid(self.nodes)):
                raise ValueError(f"marker or mask of shape {shape}: the image has shape {grid}; resample it first")
            other = broadcast_like(other, array, grid[: -len(size)] + shape)
            return other[..., None] if self.has_channels and not has_channels else other

        return self.map_others(align)

    def axis_from_x(self, axis: int, dimension: int) -> int:
        if not -dimension <= axis < dimension:
            raise ValueError(f"axis {axis}: the image has {dimension} axes")
        return (axis if self.x_first else -1 - axis) % dimension

    def per_axis_from_x(self, name: str, value: Any, dimension: int) -> list[Any]:
        """One value for each axis, with x first."""
        if isinstance(value, str | numbers.Number):
            return [value] * dimension
        if not isinstance(value, Iterable):
            raise TypeError(f"{name}: expected a number, or one for each axis, not {value!r}")
        values = list(value)
        if len(values) != dimension:
            raise ValueError(f"{name} {value}: give one value, or one for each of the image's {dimension} axes")
        return values if self.x_first else values[::-1]
