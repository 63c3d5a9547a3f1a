"""Does another library's work on the GPU, or says why that library has to."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._grids import Grid
from ._runtime import RunReport, remember, remember_run

Result = TypeVar("Result")


class Declined(Exception):
    """With the reason."""


class _LeftToCpu(Declined):
    """The native library has logged this already."""


class _GpuDemanded(Exception):
    pass


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Declined(otherwise)


def as_pixel(number: float, dtype: np.dtype[Any]) -> float:
    """C++'s cast, where that is defined."""
    if dtype.kind == "f":
        return number
    limits = np.iinfo(dtype)
    require(math.isfinite(number) and limits.min <= int(number) <= limits.max, f"{number} is no {dtype} pixel")
    return int(number)


class Slot(NamedTuple):
    """An image in a recipe."""

    number: int
    dtype: np.dtype[Any]


class Recipe:
    """ITK's classes on arrays that share a grid, with any channels along a further, last axis."""

    def __init__(self, arrays: Sequence[NDArray[Any]], grid: Grid) -> None:
        require(all(each.dtype.kind in "iuf" and each.size for each in arrays), "the GPU takes no such pixels")
        formats = [(each.dtype.name, each.shape[-1] if each.ndim > grid.dimension else 1) for each in arrays]
        self.grid = grid
        self.inputs = [Slot(index, each.dtype) for index, each in enumerate(arrays)]
        self._arrays = arrays
        self._job = _native.Job(formats, grid, None)

    def add(self, name: str, /, *operands: Slot, **arguments: Any) -> Slot:
        """The arguments are the parameters of the table's entry."""
        return self._slot(self._job.add_class(name, arguments, [each.number for each in operands]))

    def cast(self, image: Slot, dtype: Any) -> Slot:
        if image.dtype.kind == "f" and dtype == np.uint32:
            pixels = self._arrays[image.number] if image in self.inputs else np.array(np.nan)
            require(pixels.min() > -1 and pixels.max() < 2**32, "ITK's cast beyond uint32 depends on a pixel's place")
        return self._slot(self._job.cast(image.number, np.dtype(dtype).name))

    def combine(self, operation: str, image: Slot, number: float) -> Slot:
        constant = self._job.constant(image.dtype.name, number)
        return self._slot(self._job.combine(_native.Operation[operation], image.number, constant))

    def choose(self, where: Slot, one: float, zero: float, dtype: np.dtype[Any]) -> Slot:
        """Puts two values in the place of a mask's 1 and 0."""
        image = self.cast(where, dtype)
        image = image if one == 1 else self.combine("multiply", image, one)
        return image if zero == 0 and dtype.kind != "f" else self.add("Mask", image, where, outside=zero)

    def warnings(self) -> list[str]:
        return self._job.warnings()

    def run(
        self, name: str, result: Slot, allocate: Callable[[Grid], tuple[Result, NDArray[Any]]]
    ) -> tuple[Result, dict[str, list[float]]]:
        """Returns the image and the filters' measures. `allocate` makes that image and a view of its pixels."""
        self._job.set_result(result.number)
        made: list[tuple[Result, NDArray[Any]]] = []

        def pixels() -> NDArray[Any]:
            made.append(allocate(Grid(self.grid.dimension, *self._job.output_grid())))
            return made[-1][1]

        try:
            measures = self._job.try_on_gpu(self._arrays, _class_of(name), pixels)
        except RuntimeError as error:
            if _native.demands_gpu():
                raise _GpuDemanded(error) from None
            raise
        report = remember_run(self._job)
        if not report.ran_on_gpu:
            raise _LeftToCpu(report.detail)
        return made[-1][0], measures

    def _slot(self, index: int) -> Slot:
        return Slot(index, np.dtype(self._job.type_of(index)))


def _class_of(name: str) -> str:
    """For the log."""
    return name if name.startswith("vtk") else f"Cuda{name}ImageFilter"


def attempt(name: str, work: Callable[[], Result]) -> Result | None:
    """None leaves the call to the library, which also raises its own errors. `last_run` says what happened."""
    try:
        return work()
    except _GpuDemanded as error:
        raise RuntimeError(str(error)) from None
    except _LeftToCpu:
        return None
    except (
        Declined,
        ArithmeticError,
        AttributeError,
        LookupError,
        MemoryError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        reason = " ".join(str(error).split())
    _native.log_cpu_run(_class_of(name), reason)
    remember(RunReport(False, reason, 0, 0, 0))
    return None
