"""Hooks for scipy.ndimage.

Most lie on its functions in C, so that SciPy's own Python checks the arguments, makes the weights and allocates the
output. Times are SciPy's on one core, in nanoseconds for each pixel.
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.ndimage import _filters, _interpolation, _measurements, _morphology, _nd_image, _ni_label, _ni_support

from .._arrays import always, find_planner, gate, offer, take_whole
from .._functions import Warnings, rebind, replace
from . import tape


def _sampling_time(source: Any, output: Any, order: int) -> float:
    return float(output.size * (8 + 2.5 * (order + 1) ** source.ndim))


# For each function in C: its planner, the position of its output, and its whole time from its arguments.
_IN_C: dict[str, tuple[str, int, Callable[..., float]]] = {
    "correlate1d": ("filters.correlate_line", 3, lambda a, weights, *_: a.size * (4 + 0.4 * weights.size)),
    "correlate": ("filters.correlate", 2, lambda a, weights, *_: a.size * (3 + weights.size)),
    "uniform_filter1d": ("filters.running_mean", 3, lambda a, *_: a.size * 6),
    "min_or_max_filter1d": ("filters.extreme_of_line", 3, lambda a, *_: a.size * 12),
    "min_or_max_filter": ("filters.extreme", 3, lambda a, footprint, *_: a.size * (3 + 0.6 * footprint.size)),
    "rank_filter": ("filters.rank", 3, lambda a, _, footprint, *__: a.size * 6 * footprint.size),
    "spline_filter1d": ("interpolation.spline_along", 3, lambda a, *_: a.size * 12),
    "zoom_shift": ("interpolation.zoom_shift", 3, lambda a, *rest: _sampling_time(a, *rest[2:4])),
    "geometric_transform": ("interpolation.transform", 5, lambda a, *rest: _sampling_time(a, *rest[4:6])),
}

# These make several such calls, and do nothing else with the arrays in between.
_OF_SEVERAL_PASSES = {
    _filters: "gaussian_filter uniform_filter sobel prewitt laplace gaussian_laplace gaussian_gradient_magnitude "
    "_min_or_max_filter",
    _interpolation: "spline_filter zoom shift affine_transform map_coordinates",
}


def _binary_time(_: Any, structure: Any, iterations: Any, *__: Any) -> float:
    return 8 + 0.4 * getattr(structure, "size", 5) + (0 if isinstance(iterations, int) and iterations == 1 else 15)


def _time_by_label(nanoseconds: float) -> Callable[..., float]:
    """Without a list of labels, NumPy adds in pairs, in an order of its own."""

    def time(input: Any, labels: Any = None, index: Any = None, *_: Any, **__: Any) -> float:
        return 0 if labels is None or index is None or np.isscalar(index) else nanoseconds

    return time


def _label(original: Callable[..., int]) -> Callable[..., Any]:
    def label(*args: Any) -> Any:
        if (time := 8 * args[0].size) < gate.nanoseconds:
            return original(*args)
        return offer(1e-9 * time, lambda job: find_planner("_scipy.objects.label")(job, *args), lambda: original(*args))

    return label


def _filling_its_output(original: Callable[..., Any]) -> Callable[..., Any]:
    def label(*args: Any, **kwargs: Any) -> Any:
        memory = sys.modules.get("cudafilters.accel._numpy")
        return memory.call_filling(original, *args, **kwargs) if memory else original(*args, **kwargs)

    return label


def _joining_derivatives(squares: bool) -> Callable[..., Callable[..., Any]]:
    """In the generic Laplacian and gradient magnitude, NumPy would add the derivatives before they are there."""

    def wrap(original: Callable[..., Any]) -> Callable[..., Any]:
        def joined(*args: Any, **kwargs: Any) -> Any:
            axes = _ni_support._check_axes(kwargs["axes"], args[0].ndim) if tape.is_recording() else ()
            if not axes:
                return original(*args, **kwargs)
            image, derivative, output, mode, constant = args
            total = _ni_support._get_output(output, image)
            extras, keywords = kwargs.get("extra_arguments", ()), kwargs.get("extra_keywords", {})
            for axis, border in zip(axes, _ni_support._normalize_sequence(mode, len(axes)), strict=True):
                part = total if axis == axes[0] else _ni_support._get_output(total.dtype, image)
                derivative(image, axis, part, border, constant, *extras, **keywords)
                if squares:
                    tape.record("filters.multiply", np.multiply, (part, part, part), 2, part.size)
                if part is not total:
                    tape.record("filters.add", np.add, (total, part, total), 2, part.size)
            if squares:
                root = lambda values, out: np.sqrt(values, out, casting="unsafe")  # noqa: E731
                tape.record("filters.square_root", root, (total, total), 1, total.size)
            return total

        return joined

    return wrap


def _padding_later(original: Callable[..., Any]) -> Callable[..., Any]:
    def pad(image: Any, mode: Any, constant: Any) -> Any:
        if not tape.is_recording() or mode not in ("nearest", "grid-constant"):
            return original(image, mode, constant)
        margin = 12
        padded = np.empty([length + 2 * margin for length in image.shape], image.dtype)
        arguments = image, mode, constant, padded
        tape.record("interpolation.pad", lambda *args: original(*args[:3])[0], arguments, 3, image.size)
        return padded, margin

    return pad


def hook(_: Any) -> None:
    for name, (planner, output, nanoseconds) in _IN_C.items():
        rebind(_nd_image, name, tape.recording(planner, output, nanoseconds))
    replace(_filters.generic_laplace, _joining_derivatives(squares=False))
    replace(_filters.generic_gradient_magnitude, _joining_derivatives(squares=True))
    rebind(_interpolation, "_prepad_for_spline_filter", _padding_later)
    rebind(_ni_label, "_label", _label)
    replace(_measurements.label, _filling_its_output)

    take_whole(_morphology._binary_erosion, "_scipy.objects.erode_or_dilate", _binary_time)
    take_whole(_morphology.distance_transform_edt, "_scipy.objects.distance", always(100))
    take_whole(_measurements.find_objects, "_scipy.measures.find_objects", always(4))
    take_whole(_measurements._stats, "_scipy.measures.sums", _time_by_label(10))
    take_whole(_measurements._select, "_scipy.measures.select", _time_by_label(80))
    take_whole(_measurements.center_of_mass, "_scipy.measures.centers", _time_by_label(40))
    for module in (_filters, _interpolation, _ni_support):
        module.warnings = Warnings()

    # Only these depend on other hooks, so they come last.
    for module, names in _OF_SEVERAL_PASSES.items():
        for name in names.split():
            replace(getattr(module, name), tape.in_one_trip)
    take_whole(_interpolation.rotate, "_scipy.interpolation.rotate", lambda input, *_, **__: 30 * (input.ndim == 3))
