"""What differs between the libraries of arrays. None is imported for this: its objects imply that it is."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np


def is_instance(value: object, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def is_cupy_array(value: object) -> bool:
    return is_instance(value, "cupy", "ndarray")


def is_dask_array(value: object) -> bool:
    return is_instance(value, "dask.array", "Array")


def is_tensor(value: object) -> bool:
    return is_instance(value, "torch", "Tensor")


def type_name(array: Any) -> str:
    return str(array.dtype).removeprefix("torch.") if is_tensor(array) else str(array.dtype.name)


def as_type(array: Any, name: str) -> Any:
    return array.to(getattr(sys.modules["torch"], name)) if is_tensor(array) else array.astype(name)


def empty_like(array: Any, shape: Sequence[int]) -> Any:
    return array.new_empty(shape) if is_tensor(array) else np.empty_like(array, shape=shape, order="C")


def move_axis(array: Any, source: int, target: int) -> Any:
    return array.movedim(source, target) if is_tensor(array) else np.moveaxis(array, source, target)
