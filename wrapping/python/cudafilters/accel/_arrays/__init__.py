"""What the hooks of SciPy and scikit-image do with a call.

A hook only estimates the library's time. The native module and the planners load once a call is worth the GPU, so that
a program of small calls pays next to nothing. A planner is named as "module.function", from `accel` on. It takes a
`job.Job` and the call's arguments.
"""

import importlib
import inspect
import os
import sys
from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _profile
from .._functions import replace

if TYPE_CHECKING:
    from .job import Job

# About the time for planning, launching and two short transfers; and for starting CUDA.
_LEAST_SECONDS = 5e-4
_START_SECONDS = 0.3
_NOT_STARTED = "too little work to pay for starting CUDA"  # As the native module words it.

# Asking the environment for each call would take as long as all the rest.
_IS_DEMANDED = os.environ.get("CUDAFILTERS_DEVICE", "").lower() == "gpu"
_IS_PROFILED = _profile.is_on()


class Gate:
    """A hook calls the library at once for less work than this. Without a usable GPU, only long calls ask again."""

    def __init__(self) -> None:
        self.set(has_gpu=True)

    def set(self, has_gpu: bool) -> None:
        self.nanoseconds = 0 if _IS_DEMANDED or _IS_PROFILED else 1e9 * (_LEAST_SECONDS if has_gpu else _START_SECONDS)


gate = Gate()

_job: Any = None
_unspent_seconds = 0.0


def find_planner(name: str) -> Callable[..., Any]:
    module, _, function = name.rpartition(".")
    planner: Callable[..., Any] = getattr(importlib.import_module(f"..{module}", __name__), function)
    return planner


def _find_reason_for_cpu(seconds: float) -> str:
    global _job, _unspent_seconds
    if seconds < _LEAST_SECONDS and not _IS_DEMANDED:
        return "too little work to pay for the transfers"
    if _job is None:
        seconds = _unspent_seconds = _unspent_seconds + seconds
        if seconds < _START_SECONDS and not _IS_DEMANDED and "cudafilters._native" not in sys.modules:
            return _NOT_STARTED
        try:
            _job = importlib.import_module(".job", __name__)
        except ImportError as error:
            _unspent_seconds = 0
            return f"this Python cannot load the accelerator: {error}"
    reason: str = _job.find_reason_for_cpu(seconds)
    gate.set(has_gpu=reason in ("", _NOT_STARTED))
    return reason


def is_worth_native_code(nanoseconds: float) -> bool:
    """Whether a call of this length goes to the GPU, and so has loaded the native module."""
    return not _find_reason_for_cpu(1e-9 * nanoseconds)


def _name_of_call() -> str:
    """The function of scipy.ndimage that the program called, or else that of scikit-image."""
    names = {}
    frame: FrameType | None = sys._getframe()
    while frame and (module := frame.f_globals.get("__name__", "")).startswith(("cudafilters", "scipy", "skimage")):
        if module.startswith("scipy.ndimage"):
            names["ndimage"] = frame.f_code.co_name
        elif module.startswith("skimage"):
            names.setdefault("skimage", frame.f_code.co_name)
        frame = frame.f_back
    return ".".join(min(names.items(), default=("ndimage", "call")))


def offer(seconds: float, ours: Callable[["Job"], Any], original: Callable[[], Any]) -> Any:
    """Returns the result of `ours` if that runs on the GPU, and otherwise the original's, which takes so long."""
    reason = _find_reason_for_cpu(seconds)
    if reason and not _IS_PROFILED:
        return original()
    with _profile.timed(name := _name_of_call(), reason) as timed:
        if not reason:
            result, report = _job.attempt(name, seconds, ours)
            timed.ran_on, timed.detail = "gpu" if report.ran_on_gpu else "cpu", report.detail
            if report.ran_on_gpu:
                return result
        return original()


def take_whole(function: Any, planner: str, nanoseconds: Callable[..., float]) -> None:
    """Replaces a function whose first argument is an array. The planner gets all arguments by name.

    `nanoseconds(*args, **kwargs)` is the library's time for each pixel, or zero for a call that is not ours.
    """

    def wrap(original: Callable[..., Any]) -> Callable[..., Any]:
        first = original.__code__.co_varnames[0]

        def plan(args: Any, kwargs: Any, job: "Job") -> Any:
            call = inspect.signature(original).bind(*args, **kwargs)
            call.apply_defaults()
            return find_planner(planner)(job, **call.arguments)

        def accelerated(*args: Any, **kwargs: Any) -> Any:
            array = args[0] if args else kwargs.get(first)
            time = nanoseconds(*args, **kwargs) * array.size if isinstance(array, np.ndarray) else 0
            if time <= gate.nanoseconds:
                return original(*args, **kwargs)
            return offer(1e-9 * time, partial(plan, args, kwargs), partial(original, *args, **kwargs))

        return accelerated

    replace(function, wrap)


def always(nanoseconds: float) -> Callable[..., float]:
    return lambda *_, **__: nanoseconds
