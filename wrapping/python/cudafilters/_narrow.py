"""Types that ITK lacks, and that are filtered as wider ones: bool and half precision."""

from dataclasses import replace
from typing import Any

import numpy as np

from ._arrays import as_type, type_name
from ._native import Filter
from ._steps import WIDER_TYPES, FilterArray, Request, Step

_SELECTIONS = (Filter.Median, Filter.Rank, Filter.Dilate, Filter.Erode, Filter.Opening, Filter.Closing)


def _stays_in_type(step: Step, name: str) -> bool:
    if step.kernel is not None or step.binary not in (None, 1) or step.background not in (0, 1):
        return False
    return step.boundary is None and step.order == 0 if name == "bool" else step.filter in _SELECTIONS


def filter_narrow(array: Any, request: Request, filter_array: FilterArray) -> Any:
    """A chain is cut wherever a result may leave the type, so that it equals its filters one by one."""
    name = type_name(array)
    if name not in WIDER_TYPES:
        return filter_array(array, request)

    begin = 0
    for end, step in enumerate(request.steps, 1):
        if end == len(request.steps) or not _stays_in_type(step, name):
            part = replace(request, steps=request.steps[begin:end])
            begin = end
            if name == "bool":
                array = filter_array(array, part)
                continue
            with np.errstate(over="ignore"):
                array = as_type(filter_array(as_type(array, WIDER_TYPES[name]), part), name)
    return array
