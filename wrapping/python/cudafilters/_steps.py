"""Filters as they are asked for, and their translation for an array of a given layout."""

import math
import numbers
import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import NDArray

from . import _native

Radius = int | str | Sequence[int | str]
Sigma = float | Sequence[float]
Shape = Literal["ball", "box", "cross"]
Boundary = Literal["zero-flux", "periodic"] | float

# What the types that ITK lacks are filtered as.
WIDER_TYPES = {"bool": "uint8", "float16": "float32", "bfloat16": "float32"}


class Common(TypedDict, total=False):
    """The options of every filter.

    device: "auto", "gpu" (falling back is an error) or "cpu". The default is CUDAFILTERS_DEVICE, or "auto".
    keep_alpha: Leave the last of two or four channels as it is.
    channel_axis: For arrays, the axis that holds channels, which are filtered one by one.
    spacing: For arrays, the size of a pixel along each other axis. The default is 1.
    """

    device: Literal["auto", "gpu", "cpu"] | None
    keep_alpha: bool
    channel_axis: int | None
    spacing: float | Sequence[float] | None


@dataclass(frozen=True)
class Step:
    filter: _native.Filter
    radius: Radius = 1
    sigma: Sigma = 1
    shape: Shape = "box"
    kernel: NDArray[np.float64] | None = None
    rank: float = 0.5
    axis: int | None = None
    order: int = 0
    normalize: bool = False
    valid: bool = False
    safe_border: bool = True
    boundary: Boundary | None = None
    binary: float | None = None
    background: float = 0


@dataclass(frozen=True)
class Request:
    """Steps and common options, for an array whose channels, if any, lie along its last axis."""

    steps: tuple[Step, ...]
    device: str | None = None
    keep_alpha: bool = False
    has_channels: bool = False
    spacing: float | Sequence[float] = 1

    # Whether values per axis start with x, as ITK's do. An array's start with its slowest axis.
    x_first: bool = False

    def for_image(self, spacing: Sequence[float], has_channels: bool) -> "Request":
        return replace(self, spacing=tuple(spacing), has_channels=has_channels, x_first=True)

    def make_job(self, shape: Sequence[int], type_name: str) -> _native.Job:
        size = list(shape[:-1] if self.has_channels else shape)[::-1]
        dimension = len(size)
        if dimension == 0:
            raise ValueError(f"an image needs an axis besides channel_axis, and this one has shape {tuple(shape)}")
        if 0 in shape:
            raise ValueError(f"the image has no pixels: its shape is {tuple(shape)}")

        spacing = [float(value) for value in self.from_x("spacing", self.spacing, dimension)]
        if not all(0 < value < math.inf for value in spacing):
            raise ValueError(f"spacing {self.spacing}: expected positive lengths")
        job = _native.Job(
            [self._to_options(step, dimension) for step in self.steps],
            WIDER_TYPES.get(type_name, type_name),
            shape[-1] if self.has_channels else 1,
            dimension,
            [*size, 1][:3],
            [*spacing, 1][:3],
            self.device,
        )
        for warning in job.warnings():
            _warn_caller(warning)
        return job

    def output_slices(self, job: _native.Job, array_axes: int) -> tuple[slice, ...]:
        """The part of the input that the output corresponds to, without the channels."""
        dimension = array_axes - self.has_channels
        return tuple(slice(begin, end) for begin, end in zip(*job.output_region(), strict=True))[:dimension][::-1]

    def output_shape(self, job: _native.Job, shape: Sequence[int]) -> tuple[int, ...]:
        size = tuple(part.stop - part.start for part in self.output_slices(job, len(shape)))
        return (*size, *shape[len(size) :])

    def restore_alpha(self, job: _native.Job, source: Any, result: Any) -> None:
        if self.keep_alpha and self.has_channels and source.shape[-1] in (2, 4):
            result[..., -1] = source[self.output_slices(job, source.ndim)][..., -1]

    def from_x(self, name: str, value: Any, dimension: int) -> list[Any]:
        if isinstance(value, str | numbers.Number):
            return [value] * dimension
        if not isinstance(value, Iterable):
            raise TypeError(f"{name}: expected a number, or one for each axis, not {value!r}")
        values = list(value)
        if len(values) != dimension:
            raise ValueError(f"{name} {value}: give one value, or one for each of the image's {dimension} axes")
        return values if self.x_first else values[::-1]

    def _per_axis(self, name: str, value: Any, dimension: int) -> str:
        parts = [_to_text(name, part) for part in self.from_x(name, value, dimension)]
        if any(part.endswith("mm") for part in parts) and name == "radius":  # Or the unit would count for all.
            parts = [part if part.endswith(("mm", "px")) else part + "px" for part in parts]
        return parts[0] if len(set(parts)) == 1 else ",".join(parts)

    def _to_options(self, step: Step, dimension: int) -> _native.Options:
        if step.shape not in _native.Shape.__members__:
            raise ValueError(f"shape {step.shape}: expected ball, box or cross")
        options = _native.Options()
        options.shape = _native.Shape[step.shape]
        options.radius = self._per_axis("radius", step.radius, dimension)
        options.sigma = self._per_axis("sigma", step.sigma, dimension)
        options.boundary = "" if step.boundary is None else _to_text("boundary", step.boundary)
        options.foreground = "" if step.binary is None else _to_text("binary", step.binary)
        options.background = _to_text("background", step.background)

        settings = options.settings
        settings.filter = step.filter
        settings.rank = step.rank
        settings.order = step.order
        settings.normalize = bool(step.normalize)
        settings.valid = bool(step.valid)
        settings.safe_border = bool(step.safe_border)
        if step.axis is not None:
            if not -dimension <= step.axis < dimension:
                raise ValueError(f"axis {step.axis}: the image has {dimension} axes")
            settings.direction = (step.axis if self.x_first else -1 - step.axis) % dimension
        if step.kernel is not None:
            options.kernel_name = f"of shape {step.kernel.shape}"
            if step.kernel.ndim > dimension:
                raise ValueError(f"kernel {options.kernel_name}: the kernel has more dimensions than the image")
            settings.set_kernel(np.array(step.kernel, ndmin=3))
        return options


FilterArray = Callable[[Any, Request], Any]


def _warn_caller(message: str) -> None:
    level = 1
    while sys._getframe(level).f_globals.get("__package__") == __package__:
        level += 1
    warnings.warn(message, stacklevel=level + 1)


def _to_text(name: str, value: Any) -> str:
    if isinstance(value, str) and value and "," not in value:
        return value
    if isinstance(value, numbers.Integral | np.bool_):
        return str(int(value))
    if isinstance(value, numbers.Real):
        return repr(float(value)).removesuffix(".0")
    raise TypeError(f"{name}: expected a number, not {value!r}")
