"""The array code around `resize` takes longer than its filters do on the GPU. Here scikit-image's own functions do it
slab by slab, on all cores."""

import os
import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

_LEAST_PIXELS = 1 << 22
_SLAB_PIXELS = 1 << 18
_MOST_THREADS = 16


def _is_large(array: Any) -> bool:
    return type(array) is np.ndarray and array.size >= _LEAST_PIXELS and array.dtype.char in "?bBhHiIlLqQfd"


def _for_each_slab(array: NDArray[Any], work: Callable[[tuple[slice, ...]], Any]) -> list[Any]:
    """The results come in any order."""
    axis = int(np.argmax(np.abs(array.strides) * (np.array(array.shape) > 1)))
    length = array.shape[axis]
    step = max(1, length * _SLAB_PIXELS // array.size)
    starts, results, errors = iter(range(0, length, step)), [], []

    def serve() -> None:
        try:
            for start in starts:
                results.append(work((*[slice(None)] * axis, slice(start, start + step))))
        except Exception as error:
            errors.append(error)

    threads = [threading.Thread(target=serve) for _ in range(min(len(os.sched_getaffinity(0)), _MOST_THREADS) - 1)]
    for thread in threads:
        thread.start()
    serve()
    for thread in threads:
        thread.join()
    if errors:
        raise errors[0]
    return results


def converting(original: Callable[..., Any]) -> Callable[..., Any]:
    def convert(image: Any, preserve_range: bool) -> Any:
        if not _is_large(image) or image.dtype.kind == "f":
            return original(image, preserve_range)
        result = np.empty_like(image, np.float64)
        _for_each_slab(image, lambda slab: np.copyto(result[slab], original(image[slab], preserve_range)))
        return result

    return convert


def clipping(original: Callable[..., Any]) -> Callable[..., Any]:
    def clip_output(source: Any, output: Any, mode: str, cval: Any, clip: bool) -> None:
        if clip and _is_large(source) and _is_large(output):
            ends = np.array(_for_each_slab(source, lambda slab: (source[slab].min(), source[slab].max())))
            least, most = ends.min(), ends.max()

            # Otherwise the limits depend on the whole output, on NaNs, or on the order in which NumPy meets two zeros.
            is_plain = least <= (cval if mode == "constant" else most) <= most and most != 0
            if is_plain and (least or not any(_for_each_slab(source, lambda slab: np.signbit(source[slab]).any()))):
                _for_each_slab(output, lambda slab: original(ends, output[slab], mode, cval, clip))
                return
        original(source, output, mode, cval, clip)

    return clip_output
