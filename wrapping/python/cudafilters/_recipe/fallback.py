"""Runs another library's call on the GPU, or records why it falls back to that library."""

import math
import sys
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._runtime import RunReport, set_last_run
from .builder import Recipe, Slot
from .grid import Grid

Result = TypeVar("Result")

# The getters' values by name, each a column of `longdouble`.
Measures = dict[str, NDArray[Any]]

# What we keep on the device between the calls of a program that may need the card.
_SPARE_BYTES = 128 << 20


class Declined(Exception):
    """The GPU does not take this call. The message is the reason."""


class _LeftToCpu(Declined):
    """The native module chose the CPU, and has already logged that."""


class _GpuDemanded(Exception):
    """The GPU failed, and the device mode forbids the fallback."""


_FALLS_BACK = Declined, ArithmeticError, AttributeError, LookupError, MemoryError, RuntimeError, TypeError, ValueError


def may_need_the_card() -> bool:
    """Whether the program itself may use CUDA. It does not know that we take memory there."""
    return any(name in sys.modules for name in ("torch", "cupy", "jax", "tensorflow", "onnxruntime"))


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Declined(otherwise)


def as_pixel(number: float, dtype: np.dtype[Any]) -> float:
    """Casts as C++ does, and declines a number for which that is undefined."""
    if dtype.kind == "f":
        return number
    limits = np.iinfo(dtype)
    require(math.isfinite(number) and limits.min <= int(number) <= limits.max, f"{number} is no {dtype} pixel")
    return int(number)


def to_measures(columns: dict[str, bytes]) -> Measures:
    return {name: np.frombuffer(column, np.longdouble) for name, column in columns.items()}


def run_on_gpu(
    recipe: Recipe, name: str, result: Slot, allocate: Callable[[Grid], tuple[Result, NDArray[Any]]]
) -> tuple[Result, Measures]:
    """Returns the result's image and the filters' measures. Call this inside `try_on_gpu`, which handles its errors.

    `allocate` is called once the GPU is chosen. It makes that image, and a view of its pixels for the download.
    """
    recipe.set_result(result)
    made: list[tuple[Result, NDArray[Any]]] = []

    def pixels() -> NDArray[Any]:
        made.append(allocate(recipe.result_grid))
        return made[-1][1]

    measures = finish_on_gpu(lambda: _native.try_on_gpu(recipe.native, recipe.arrays, _class_of(name), pixels))
    return made[-1][0], to_measures(measures)


def finish_on_gpu(run: Callable[[], tuple[Any, Result]]) -> Result:
    """`run` is the native module's, and returns the fields of a report and a result. Call this inside `try_on_gpu`."""
    try:
        fields, result = run()
    except RuntimeError as error:
        if _native.demands_gpu():
            raise _GpuDemanded(error) from None
        raise
    set_last_run(report := RunReport(*fields))
    if not report.ran_on_gpu:
        raise _LeftToCpu(report.detail)
    if may_need_the_card():
        _native.keep_device_memory_below(_SPARE_BYTES)
    return result


def _class_of(name: str) -> str:
    """The name in the log."""
    return (
        name
        if name.startswith("vtk") or "." in name
        else f"Cuda{name}{'' if name.endswith('Filter') else 'ImageFilter'}"
    )


def try_on_gpu(name: str, work: Callable[[], Result]) -> Result | None:
    """Returns the result of `work`, or None if the other library has to do the call. `last_run` then says why.

    Bad arguments also give None, so that the library raises its own error for them.
    """
    try:
        return work()
    except _GpuDemanded as error:
        raise RuntimeError(str(error)) from None
    except _LeftToCpu:
        return None
    except _FALLS_BACK as error:
        reason = " ".join(str(error).split())
    _native.log_cpu_run(_class_of(name), reason)
    set_last_run(RunReport(False, reason, 0, 0, 0))
    return None
