"""NumPy's comparisons, arithmetic, casts and copies of large arrays, slab by slab on all cores.

Each slab runs NumPy's own loop, and only loops whose result for a pixel does not depend on the pixel's place are taken.
An attempt returns None to leave the call to NumPy, which then also gives any error or warning.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._slabs import copy_into, for_each_slab, is_large

_OF_MASKS = (
    *(np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal),
    *(np.bitwise_and, np.bitwise_or, np.bitwise_xor, np.invert),
    *(np.logical_and, np.logical_or, np.logical_xor, np.logical_not),
)
_ARITHMETIC = np.add, np.subtract, np.multiply, np.true_divide

# For less, starting the threads would take much of the time that they save.
_LEAST_BYTES = 64 << 20

_REFUSALS = ArithmeticError, TypeError, ValueError


def _pays(*arrays: NDArray[Any]) -> bool:
    """Arrays in different orders are slow at any size."""
    rows = {int(np.argmin(np.where(np.array(each.shape) > 1, np.abs(each.strides), np.inf))) for each in arrays}
    return len(rows) > 1 or sum(each.nbytes for each in arrays) >= _LEAST_BYTES


def _in_slabs(result: NDArray[Any], work: Callable[[Any], Any], *sources: NDArray[Any]) -> Any:
    if not _pays(result, *sources):
        return None
    errors: Any = {kind: "ignore" if action == "ignore" else "raise" for kind, action in np.geterr().items()}

    def strictly(slab: Any) -> None:
        with np.errstate(**errors):
            work(slab)

    try:
        for_each_slab(result, strictly, *sources, is_light=True)
    except FloatingPointError:
        return None
    return result


def _has_one_layout(array: NDArray[Any]) -> bool:
    """Otherwise a result's stride along an axis of one pixel depends on the path that NumPy takes."""
    return 1 not in array.shape or array.flags.c_contiguous


def _may_be_nan(operand: Any) -> bool:
    return bool(operand.dtype.kind == "f" if type(operand) is np.ndarray else operand != operand)


def _is_number(operand: Any) -> bool:
    return type(operand) in (bool, int, float) or (isinstance(operand, np.generic) and operand.dtype.kind in "biuf")


def _apply(ufunc: np.ufunc, *args: Any, dtype: Any = None, **kwargs: Any) -> Any:
    """Operators give the output as a last argument, also where they only reuse a temporary."""
    operands, outputs = args[: ufunc.nin], args[ufunc.nin :]
    arrays = [each for each in operands if not _is_number(each)]
    if (
        kwargs
        or not arrays
        or not all(is_large(each) and each.shape == arrays[0].shape for each in (*arrays, *outputs))
    ):
        return None
    if ufunc in _ARITHMETIC and all(map(_may_be_nan, operands)):
        return None  # Which of two NaNs results may differ between a loop's vectors and its tail.

    def call(slab: Any, *out: NDArray[Any]) -> Any:
        return ufunc(*(each if _is_number(each) else each[slab] for each in operands), *out, dtype=dtype)

    if outputs and not _may_overwrite(outputs[0], arrays):
        return None
    try:
        with np.errstate(all="raise"):
            made = call(slice(0)).dtype
            call(slice(0), *(each[:0] for each in outputs))
    except _REFUSALS:
        return None
    if made.kind not in ("biu" if outputs else "biuf"):
        return None
    if outputs:
        result = outputs[0]
    elif not all(map(_has_one_layout, arrays)):
        return None
    else:
        result = np.nditer([*arrays, None], op_dtypes=[*(each.dtype for each in arrays), made]).operands[-1]
    return _in_slabs(result, lambda slab: call(slab, result[slab]), *arrays)


def _may_overwrite(result: NDArray[Any], arrays: list[NDArray[Any]]) -> bool:
    """Work on reals may fail midway, and NumPy could not then begin again."""
    is_dense = result.flags.c_contiguous or result.flags.f_contiguous
    is_apart = all(each is result or not np.may_share_memory(each, result) for each in arrays)
    return is_dense and is_apart and all(each.dtype.kind != "f" for each in arrays)


def _converted(array: Any, dtype: Any, order: Any, copy: Any) -> Any:
    """`copy` asks for one even where the array could serve as it is."""
    if not is_large(array) or order not in ("C", "F", "K") or type(copy) is not bool:
        return None
    try:
        dtype = np.dtype(dtype if isinstance(dtype, type | str | np.dtype) else object)
    except _REFUSALS:
        return None
    could_serve = dtype == array.dtype and (order == "K" or array.flags[order])
    if dtype.kind not in "biuf" or (could_serve and not copy) or not _has_one_layout(array):
        return None
    result = np.empty_like(array, dtype, order)
    limits = np.iinfo(dtype) if array.dtype.kind == "f" and dtype.kind in "iu" else None

    def cast(slab: Any) -> None:
        # C leaves it open what becomes of a real beyond the type's range.
        if limits and not limits.min - 1 < float(array[slab].min()) <= float(array[slab].max()) < limits.max + 1:
            raise FloatingPointError
        np.copyto(result[slab], array[slab], "unsafe")

    return _in_slabs(result, cast, array)


def _astype(array: Any, dtype: Any = None, *args: Any, order: Any = "K", copy: Any = True, **kwargs: Any) -> Any:
    return None if args or kwargs else _converted(array, dtype, order, copy)


def _copy(array: Any, order: Any = "C", *args: Any, **kwargs: Any) -> Any:
    return None if args or kwargs else _converted(array, array.dtype, order, True)


def _as_array(defaults: dict[str, Any], _module: Any, array: Any, dtype: Any = None, *args: Any, **kwargs: Any) -> Any:
    """`defaults` has the options that this function takes. One without an order makes C's."""
    if args or not kwargs.keys() <= defaults.keys() or not is_large(array):
        return None
    if kwargs.get("copy", True) is not True:
        return None  # Here False forbids a copy.
    options = defaults | kwargs
    dtype = array.dtype if dtype is None else dtype
    return _converted(array, dtype, options.get("order", "C"), options.get("copy", False))


def _flatten(array: NDArray[Any], *args: Any, **kwargs: Any) -> Any:
    if not is_large(array) or args or kwargs:
        return None
    result = np.empty(array.size, array.dtype)
    if not _pays(target := result.reshape(array.shape), array):
        return None
    copy_into(target, array)
    return result


def attempts() -> Iterator[tuple[Any, Callable[..., Any]]]:
    """Each with the function that it stands before."""
    yield from ((ufunc, _apply) for ufunc in (*_OF_MASKS, *_ARITHMETIC))
    array = np.empty(0)
    yield from ((array.astype, _astype), (array.copy, _copy), (array.flatten, _flatten))
    yield np.array, partial(_as_array, {"order": "K", "copy": True, "subok": False})
    yield from ((function, partial(_as_array, {"order": "K"})) for function in (np.asarray, np.asanyarray))
    yield np.ascontiguousarray, partial(_as_array, {})
