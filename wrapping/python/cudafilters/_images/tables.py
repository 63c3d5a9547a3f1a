"""The tables of `measure` and `compare` for images in memory."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._runtime import RunReport, set_last_run
from .volumes import Volumes

Table = dict[str, NDArray[Any]]


def make_table(
    compares: bool, first: Volumes, second: Sequence[Volumes], names: list[Any], only: Sequence[int], device: str | None
) -> Table:
    others = [volume for each in second for volume in each.on_host(first.grid)]
    mode = None if device is None else _native.parse_device_mode(device)
    report, columns = _native.make_table(
        compares, first.on_host(), others, names, checked_labels(only), first.unit, mode
    )
    set_last_run(RunReport(*report))
    return {
        name: np.array([text.decode(errors="replace") for text in values], str)
        if isinstance(values, list)
        else to_column(np.frombuffer(values, np.longdouble), is_whole)
        for name, is_whole, values in columns
    }


def checked_labels(only: Sequence[int]) -> list[int]:
    labels = list(map(operator.index, only))
    if 0 in labels:
        raise ValueError("only: 0 is the background, which gets no row")
    return labels


def to_column(numbers: NDArray[Any], is_whole: bool) -> NDArray[Any]:
    """Whole numbers become real if one is missing, as in pandas."""
    if not is_whole or np.isnan(numbers).any():
        return numbers.astype(float)
    return numbers.astype(np.uint64 if (numbers >= 2.0**63).any() else np.int64)
