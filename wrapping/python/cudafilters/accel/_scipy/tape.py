"""Puts off SciPy's calls in C until the function that makes them returns. They then share one trip to the GPU, or
SciPy runs them after all."""

import threading
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .._arrays import find_planner, gate, offer

if TYPE_CHECKING:
    from .._arrays.job import Job


class Pass(NamedTuple):
    """Its planner returns a plan for `arguments[output]`. If `original` returns an array, that replaces the output."""

    planner: str
    original: Callable[..., Any]
    arguments: tuple[Any, ...]
    output: int
    nanoseconds: float


class _Thread(threading.local):
    passes: list[Pass] | None = None


_thread = _Thread()

# For each pixel of the two quickest passes. A smaller array's passes go to the GPU only one by one, if at all.
_LEAST_NANOSECONDS = 12
_PLAIN_TYPES = {int, float, bool, str, list, tuple, type(None)}


def is_recording() -> bool:
    return _thread.passes is not None


def record(planner: str, original: Callable[..., Any], arguments: Any, output: int, nanoseconds: float) -> None:
    """Outside a recording, this runs the pass."""
    each = Pass(planner, original, arguments, output, nanoseconds)
    if _thread.passes is None:
        _run([each], arguments[output])
    else:
        _thread.passes.append(each)


def recording(planner: str, output: int, nanoseconds: Callable[..., float]) -> Callable[..., Callable[..., None]]:
    def wrap(original: Callable[..., None]) -> Callable[..., None]:
        def accelerated(*args: Any) -> None:
            time = nanoseconds(*args)
            if time < gate.nanoseconds and _thread.passes is None:
                return original(*args)
            return record(planner, original, args, output, time)

        return accelerated

    return wrap


def collect(passes: list[Pass], function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Calls the function, and appends its passes instead of running them."""
    _thread.passes = passes
    try:
        return function(*args, **kwargs)
    finally:
        _thread.passes = None


def plan(job: "Job", passes: list[Pass]) -> None:
    for each in passes:
        job.write(each.arguments[each.output], find_planner(f"_scipy.{each.planner}")(job, *each.arguments))


def _replay(passes: list[Pass]) -> None:
    made: dict[int, Any] = {}
    passes.reverse()
    while passes:  # Each temporary array goes with its last pass.
        _, original, arguments, output, _ = passes.pop()
        result = original(made.pop(id(arguments[0]), arguments[0]), *arguments[1:])
        if result is not None and result is not arguments[output]:
            made[id(arguments[output])] = result


def _run(passes: list[Pass], result: Any) -> None:
    def ours(job: "Job") -> None:
        plan(job, passes)
        job.run(result)

    offer(1e-9 * sum([each.nanoseconds for each in passes]), ours, lambda: _replay(passes))


def _can_wait(image: Any, others: Iterable[Any]) -> bool:
    """SciPy's Python computes with the parts of complex arrays, and copies an output that overlaps the input. Another
    library's array could run any code when it is converted."""
    if image.dtype.kind == "c":
        return False
    for other in others:
        if type(other) in _PLAIN_TYPES:
            continue
        if isinstance(other, np.ndarray):
            if np.may_share_memory(image, other):
                return False
        elif hasattr(other, "__array__") and not isinstance(other, np.generic | type):
            return False
    return True


def in_one_trip(original: Callable[..., Any]) -> Callable[..., Any]:
    def accelerated(*args: Any, **kwargs: Any) -> Any:
        image = args[0] if args else kwargs.get("input")
        if (
            not isinstance(image, np.ndarray)
            or _LEAST_NANOSECONDS * image.size < gate.nanoseconds
            or _thread.passes is not None
        ):
            return original(*args, **kwargs)
        if not _can_wait(image, [*args, *kwargs.values()][1:] if args else [kwargs[k] for k in kwargs if k != "input"]):
            return original(*args, **kwargs)
        passes: list[Pass] = []
        try:
            result = collect(passes, original, *args, **kwargs)
        except Exception:
            _replay(passes)
            raise
        if passes:
            _run(passes, result)
        return result

    return accelerated
