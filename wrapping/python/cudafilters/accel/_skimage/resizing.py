"""The array code around `resize` takes longer than its filters do on the GPU. Here scikit-image's own functions do it
slab by slab, on all cores."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._slabs import for_each_slab, is_large


def converting(original: Callable[..., Any]) -> Callable[..., Any]:
    def convert(image: Any, preserve_range: bool) -> Any:
        if not is_large(image) or image.dtype.kind == "f":
            return original(image, preserve_range)
        result = np.empty_like(image, np.float64)
        for_each_slab(image, lambda slab: np.copyto(result[slab], original(image[slab], preserve_range)))
        return result

    return convert


def clipping(original: Callable[..., Any]) -> Callable[..., Any]:
    def clip_output(source: Any, output: Any, mode: str, cval: Any, clip: bool) -> None:
        if clip and is_large(source) and is_large(output):
            ends = np.array(for_each_slab(source, lambda slab: (source[slab].min(), source[slab].max())))
            least, most = ends.min(), ends.max()

            # Otherwise the limits depend on the whole output, on NaNs, or on the order in which NumPy meets two zeros.
            is_plain = least <= (cval if mode == "constant" else most) <= most and most != 0
            if is_plain and (least or not any(for_each_slab(source, lambda slab: np.signbit(source[slab]).any()))):
                for_each_slab(output, lambda slab: original(ends, output[slab], mode, cval, clip))
                return
        original(source, output, mode, cval, clip)

    return clip_output
