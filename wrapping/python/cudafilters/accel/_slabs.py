"""Runs NumPy's own loops over a large array slab by slab, on all cores."""

import contextlib
import itertools
import os
import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

LEAST_PIXELS = 1 << 22
_SLAB_PIXELS = 1 << 18
_MOST_THREADS = 16

# Light work, such as a copy, takes slabs of so many times the size. The threads would else queue for the GIL.
_LIGHT_FACTOR = 4

# For light work on less, starting the threads would take much of the time that they save.
_LEAST_BYTES = 64 << 20

_this_thread = threading.local()


def is_large(array: Any) -> bool:
    """Within a slab nothing is, since the other cores are busy."""
    if type(array) is not np.ndarray or array.size < LEAST_PIXELS or vars(_this_thread).get("is_in_slab"):
        return False
    return array.dtype.char in "?bBhHiIlLqQfd" and array.dtype.isnative


def is_number(operand: Any) -> bool:
    return type(operand) in (bool, int, float) or (isinstance(operand, np.generic) and operand.dtype.kind in "biuf")


def pays(*arrays: NDArray[Any]) -> bool:
    """For light work. Arrays in different orders are slow at any size."""
    rows = {int(np.argmin(np.where(np.array(each.shape) > 1, np.abs(each.strides), np.inf))) for each in arrays}
    return len(rows) > 1 or sum(each.nbytes for each in arrays) >= _LEAST_BYTES


def _run_on_threads(serve: Callable[[], None], count: int) -> None:
    """This thread only waits, so that Ctrl-C leaves no array half changed."""
    threads = []
    try:
        with contextlib.suppress(RuntimeError):  # The system may allow no further thread.
            for _ in range(count if count > 1 else 0):
                (thread := threading.Thread(target=serve)).start()
                threads.append(thread)
        if not threads:
            serve()
        for thread in threads:
            thread.join()
    finally:
        for thread in threads:
            thread.join()


def for_each_slab(
    array: NDArray[Any], work: Callable[[tuple[slice, ...]], Any], *others: NDArray[Any], is_light: bool = False
) -> list[Any]:
    """The results come in any order. The slabs are cut so that they keep the rows of all the arrays whole."""
    strides = np.abs([each.strides for each in (array, *others)]).min(0)
    axis = int(np.argmax((strides + 1) * (np.array(array.shape) > 1)))
    length = array.shape[axis]
    step = max(1, length * _SLAB_PIXELS * (_LIGHT_FACTOR if is_light else 1) // array.size)
    starts, results = iter(range(0, length, step)), []
    errors: list[Exception] = []

    def serve() -> None:
        _this_thread.is_in_slab = True
        try:
            for start in itertools.takewhile(lambda _: not errors, starts):
                results.append(work((*[slice(None)] * axis, slice(start, start + step))))
        except Exception as error:
            errors.append(error)
        finally:
            _this_thread.is_in_slab = False

    _run_on_threads(serve, min(len(os.sched_getaffinity(0)), _MOST_THREADS, length // step))
    if errors:
        del errors[1:]
        raise errors.pop()  # Left in the list, it would keep the arrays in a cycle of references.
    return results


def copy_into(target: NDArray[Any], source: NDArray[Any]) -> NDArray[Any]:
    for_each_slab(target, lambda slab: np.copyto(target[slab], source[slab]), source, is_light=True)
    return target
