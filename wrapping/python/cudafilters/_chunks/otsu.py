"""Otsu's threshold across chunks: their range, then their histograms, and last the mask."""

import itertools
import math
from functools import partial
from typing import Any

import numpy as np

from .. import _native
from .._arrays import widened
from .._recipe.builder import stored_type
from .tasks import Call, Pixels, map_chunks, report, survey


def _is_set(mask: Pixels) -> Any:
    return (mask != 0) & (mask == mask)


def _counted(block: Pixels, mask: Pixels | None = None) -> Pixels:
    values = widened(block.ravel() if mask is None else block[_is_set(mask)])
    return np.asarray(values[np.isfinite(values)] if values.dtype.kind == "f" else values)


def _range_of(*blocks: Pixels) -> tuple[float, float]:
    values = _counted(*blocks)
    return (float(values.min()), float(values.max())) if values.size else (math.inf, -math.inf)


def _count(lowest: float, highest: float, bins: int, *blocks: Pixels) -> Pixels:
    values = _counted(*blocks)
    return np.array(_native.count_otsu_bins(values, values.dtype.name, lowest, highest, bins), np.uint64)


def _above(threshold: Any, block: Pixels, mask: Pixels | None = None) -> Pixels:
    above = widened(block) > threshold
    return np.asarray(above if mask is None else above & _is_set(mask)).view(np.uint8)


def otsu(call: Call, *arrays: Any) -> Any:
    """The second array is the mask. The bins of bytes span their whole type."""
    name = stored_type(arrays[0].dtype.name)
    lows, highs = zip(*survey(_range_of, *arrays), strict=True) if arrays[0].itemsize > 1 else ([0], [0])
    lowest, highest = min(lows), max(highs)
    counts = np.sum(survey(partial(_count, lowest, highest, int(call.arguments["bins"])), *arrays), 0)
    (threshold,) = np.frombuffer(_native.choose_otsu_threshold(name, lowest, highest, counts.tolist()), name)
    report(None, ("threshold", float(threshold)))
    return map_chunks(itertools.repeat(partial(_above, threshold)), np.uint8, *arrays)
