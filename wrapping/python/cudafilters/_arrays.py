"""Operations that differ between NumPy, CuPy, PyTorch and Dask.

Only NumPy is imported here. An array of another library can exist only once the program has imported that library.
"""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

# ITK lacks the types on the left, so their pixels are filtered as the types on the right.
WIDER_TYPES = {"bool": "uint8", "float16": "float32", "bfloat16": "float32"}


def is_instance(value: object, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def is_cupy_array(value: object) -> bool:
    return is_instance(value, "cupy", "ndarray")


def is_dask_array(value: object) -> bool:
    return is_instance(value, "dask.array", "Array")


def is_tensor(value: object) -> bool:
    return is_instance(value, "torch", "Tensor")


def is_on_device(value: Any) -> bool:
    return is_cupy_array(value) or (is_tensor(value) and value.is_cuda)


def is_captured(array: Any) -> bool:
    """Whether the current stream on that array's card is being captured."""
    if is_tensor(array):
        return bool(sys.modules["torch"].cuda.is_current_stream_capturing())
    with array.device:
        stream = sys.modules["cupy"].cuda.get_current_stream()
        return bool(stream.ptr != 0 and stream.is_capturing())


def is_array(value: object) -> bool:
    return isinstance(value, np.ndarray) or is_cupy_array(value) or is_dask_array(value) or is_tensor(value)


def name_of(dtype: Any) -> str:
    """The name of a type of NumPy or PyTorch, or of anything that NumPy takes for a type."""
    if is_instance(dtype, "torch", "dtype") or (isinstance(dtype, str) and dtype in WIDER_TYPES):
        return str(dtype).removeprefix("torch.")
    return np.dtype(dtype).name


def type_for(array: Any, name: str) -> Any:
    """The type of this name in the array's library."""
    if is_tensor(array):
        return getattr(sys.modules["torch"], name)
    return array.dtype.newbyteorder("=") if array.dtype.name == name else np.dtype(name)


def as_type(array: Any, name: str) -> Any:
    """Converts the array. Between bool and uint8 the result is a view."""
    if name_of(array.dtype) == name:
        return array
    dtype = type_for(array, name)
    if {name_of(array.dtype), name} == {"bool", "uint8"}:
        return array.view(dtype)
    with np.errstate(over="ignore"):
        return array.to(dtype) if is_tensor(array) else array.astype(dtype)


def widened(array: Any) -> Any:
    name = name_of(array.dtype)
    return as_type(array, WIDER_TYPES.get(name, name))


def zero_where_masked(array: Any) -> Any:
    return array.filled(0) if is_instance(array, "numpy.ma", "MaskedArray") else array


def on_host(array: Any) -> Any:
    array = array.compute() if is_dask_array(array) else array
    if is_tensor(array):
        return widened(array.detach().cpu()).numpy()
    return array.get() if is_cupy_array(array) else np.asarray(array)


def dense_on_host(array: Any) -> Any:
    """The array as the native module reads it: contiguous, aligned, and in native byte order."""
    array = widened(on_host(array))
    layout: Any = ["C_CONTIGUOUS", "ALIGNED", "ENSUREARRAY"]
    return np.require(array, array.dtype.newbyteorder("="), layout)


def broadcast_like(other: Any, array: Any, shape: Sequence[int]) -> Any:
    """Broadcasts `other` to a shape, in the library of `array` and on its device."""
    if is_tensor(array):
        other = other if is_tensor(other) else sys.modules["torch"].from_numpy(np.array(on_host(other)))
        return other.to(array.device).expand(tuple(shape))
    if is_dask_array(array):
        module = sys.modules["dask.array"]
        return module.broadcast_to(module.asarray(other), shape)
    if is_cupy_array(array):
        module = sys.modules["cupy"]
        return module.broadcast_to(other if is_cupy_array(other) else module.asarray(on_host(other)), shape)
    return np.broadcast_to(on_host(other), shape)


def empty_like(array: Any, shape: Sequence[int]) -> Any:
    return array.new_empty(shape) if is_tensor(array) else np.empty_like(array, shape=shape, order="C")


def move_axis(array: Any, source: int, target: int) -> Any:
    return array.movedim(source, target) if is_tensor(array) else np.moveaxis(array, source, target)


def image_type(name: str) -> np.dtype[Any]:
    """The type in which an image of ITK, VTK or nibabel holds such pixels. Masks become bytes."""
    if name in ("float16", "bfloat16"):
        raise TypeError(f"an image cannot hold {name} pixels; an array can")
    return np.dtype("uint8" if name == "bool" else name)
