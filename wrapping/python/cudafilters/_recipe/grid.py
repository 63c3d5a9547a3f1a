"""Where an image's pixels lie."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_IDENTITY = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))


def pad_to_three(values: Iterable[Any], fill: Any) -> tuple[Any, ...]:
    return (*values, fill, fill, fill)[:3]


class Grid(NamedTuple):
    """ITK's region and geometry, always with values for x, y and z. An image's further axes only count volumes."""

    dimension: int = 3
    begin: Sequence[int] = (0, 0, 0)
    end: Sequence[int] = (1, 1, 1)
    spacing: Sequence[float] = (1.0, 1.0, 1.0)
    origin: Sequence[float] = (0.0, 0.0, 0.0)

    # The direction of each axis.
    axes: Sequence[Sequence[float]] = _IDENTITY

    # The millimetres in a unit of the spacing and the origin.
    unit: float = 1

    @staticmethod
    def of(begin: Iterable[int], size: Sequence[int], spacing: Any, origin: Any, direction: Any) -> "Grid":
        """`direction` is ITK's matrix, whose columns are the axes."""
        dimension = min(len(size), 3)
        matrix = np.eye(3)
        square = np.reshape(direction, (len(origin), -1))
        matrix[:dimension, :dimension] = square[:dimension, :dimension]
        first = pad_to_three(map(int, begin), 0)
        end = [start + int(length) for start, length in zip(first, pad_to_three(size, 1), strict=True)]
        return Grid(dimension, first, end, pad_to_three(spacing, 1.0), pad_to_three(origin, 0.0), matrix.T.tolist())

    @property
    def size(self) -> list[int]:
        return [end - begin for begin, end in zip(self.begin, self.end, strict=True)]

    def in_unit(self, unit: float) -> "Grid":
        """A picture's third spacing stays 1."""
        factors = pad_to_three([self.unit / unit] * self.dimension, 1)
        spacing, origin = (np.multiply(each, factors).tolist() for each in (self.spacing, self.origin))
        return self._replace(spacing=spacing, origin=origin, unit=unit)

    def from_zero(self) -> "Grid":
        """The same pixels, with 0 as the index of the first."""
        origin = self.origin + (np.transpose(self.axes) * self.spacing) @ self.begin
        return self._replace(begin=(0, 0, 0), end=self.size, origin=origin.tolist())

    def slices_of(self, part: "Grid") -> tuple[slice, ...]:
        """Where a part of this grid lies in its array."""
        ends = zip(self.begin, part.begin, part.end, strict=True)
        return tuple(slice(begin - first, end - first) for first, begin, end in ends)[: self.dimension][::-1]

    def lies_on(self, other: "Grid") -> bool:
        """Whether both have the same first pixel and the same steps, to the precision of a file header."""

        def numbers(grid: Grid) -> NDArray[Any]:
            steps = (np.transpose(grid.axes) * grid.spacing)[: self.dimension, : self.dimension]
            return np.column_stack([steps, grid.origin[: self.dimension] + steps @ grid.begin[: self.dimension]])

        return bool(np.allclose(numbers(self), numbers(other.in_unit(self.unit)), rtol=1e-5, atol=1e-5))

    def merged_into(self, spacing: Any, origin: Any, direction: Any) -> tuple[list[float], list[float], NDArray[Any]]:
        """Puts this grid's spacing, origin and direction into an image's, which may have further axes."""
        count = min(self.dimension, len(spacing))
        matrix = np.array(direction, float).reshape(len(origin), -1)
        matrix[:count, :count] = np.transpose(self.axes)[:count, :count]
        return [*self.spacing[:count], *list(spacing)[count:]], [*self.origin[:count], *list(origin)[count:]], matrix
