"""The builder of recipes."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import _native
from .._arrays import WIDER_TYPES, name_of
from .grid import Grid
from .pixel_source import PixelSource

# The first index of a region and its end, each from x on.
Box = tuple[Sequence[int], Sequence[int]]


def stored_type(name: str) -> str:
    """The type that the native module holds such pixels in. It knows neither bool nor half precision."""
    return WIDER_TYPES.get(name, name)


class Slot(NamedTuple):
    """An image in a recipe, and the name of the pixel type that its user sees."""

    number: int
    type: str

    @property
    def dtype(self) -> np.dtype[Any]:
        """NumPy lacks bfloat16, which follows the rules of float16."""
        return np.dtype("float16" if self.type == "bfloat16" else self.type)


class Recipe:
    """Filters and operators on arrays that share a grid, with any channels along a further, last axis.

    `is_calibrated` says that the grid's unit is true. `shown` is the number of an input of bytes that are 0 where the
    first input's values are hidden, and `padding` the range of values that only fill it up. Each method that adds a
    step returns the slot of its result.
    """

    def __init__(
        self,
        arrays: Sequence[Any],
        grid: Grid,
        device: str | None = None,
        is_calibrated: bool = True,
        shown: int | None = None,
        padding: tuple[float, float] | None = None,
    ) -> None:
        self.arrays, self.grid = arrays, grid
        self.inputs = [Slot(number, name_of(each.dtype)) for number, each in enumerate(arrays)]
        channels = (each.shape[-1] if each.ndim > grid.dimension else 1 for each in arrays)
        formats = [(stored_type(slot.type), count) for slot, count in zip(self.inputs, channels, strict=True)]
        self.native = _native.Recipe(formats, grid, grid.unit if is_calibrated else None, shown, padding)

        # For a chain: the slot of each of its images.
        self.images: list[Slot] = []
        # The native recipe does not own the images and functions among its arguments.
        self._held: list[Any] = []
        self.mode = None if device is None else _native.parse_device_mode(device)

    def add(self, name: str, /, *operands: Slot, **arguments: Any) -> Slot:
        """Adds ITK's class of this name, with ITK's defaults. The arguments are the parameters of its table entry."""
        self._held.append(arguments)
        return self._slot(self.native.add(name, arguments, [each.number for each in operands]))

    def add_for_user(
        self, function: str, operands: Sequence[Slot], arguments: Mapping[str, Any], pixels: PixelSource
    ) -> Slot:
        """Adds the package's function of this name, whose defaults may depend on the pixels."""
        image, arguments = operands[0], dict(arguments)
        wanted = arguments.pop("dtype", None)
        if wanted not in (None, "bool"):
            arguments["type"] = stored_type(wanted)
        if image.type == "bool":
            self.native.declare(image.number, _native.Meaning.mask)
        result = self._slot(self.native.add_for_user(function, arguments, [each.number for each in operands], pixels))
        keeps_type = result.type == stored_type(image.type) and not _native.gives_labels(function)
        return self.cast(result, wanted or (image.type if keeps_type else result.type))

    def cast(self, image: Slot, dtype: Any) -> Slot:
        name = dtype if isinstance(dtype, str) else name_of(dtype)
        if name == image.type:
            return image
        if name == "bool":
            return self.combine("not_equal", image, 0)._replace(type=name)
        if name in WIDER_TYPES:
            image = self.cast(image, "float32" if stored_type(image.type) == "float32" else "float64")
            image = self.combine(name, image, image)  # This operation rounds to half precision.
        return Slot(self.native.cast(image.number, stored_type(name)), name)

    def combine(self, operation: str, a: Slot | float, b: Slot | float) -> Slot:
        """Adds an operator on two images of one type, or on an image and a number that its type holds."""
        name = stored_type(next(each.type for each in (a, b) if isinstance(each, Slot)))
        slots = (each.number if isinstance(each, Slot) else self.native.constant(name, each) for each in (a, b))
        return self._slot(self.native.combine(_native.Operation[operation], *slots))

    def choose(self, where: Slot, one: float, zero: float, dtype: np.dtype[Any]) -> Slot:
        """Puts two values in the place of a mask's 1 and 0."""
        image = self.cast(where, dtype)
        image = image if one == 1 else self.combine("multiply", image, one)
        return image if zero == 0 and dtype.kind != "f" else self.add("Mask", image, where, outside=zero)

    def grid_of(self, image: Slot) -> Grid:
        return Grid(self.grid.dimension, *self.native.grid_of(image.number))._replace(unit=self.grid.unit)

    def set_result(self, image: Slot) -> None:
        self.native.set_result(image.number)
        self.result, self.result_grid = image, self.grid_of(image)
        count = self.grid.dimension
        self.result_shape = (*self.result_grid.size[:count][::-1], *self.arrays[0].shape[count:])

    def reframe(self, image: Slot, grid: Grid) -> Slot:
        """Crops an image to the region of this grid, or repeats its edge up to it."""
        result = image._replace(number=self.native.reframe(image.number, (grid.begin, grid.end)))
        if (meaning := self.native.meaning_of(image.number)) is not None:
            self.native.declare(result.number, meaning)
        return result

    def keep_part(self, array: Any, source: Box, target: Box) -> None:
        """Makes a recipe that resamples read only `array`, which holds a part of its input, and make a part."""
        self.arrays, self.native = [array], self.native.for_part(source, target)
        self.set_result(self.result._replace(number=self.native.result()))

    def _slot(self, number: int) -> Slot:
        return Slot(number, self.native.type_of(number))
