"""NumPy's comparisons, arithmetic, casts and copies of large arrays, slab by slab on all cores.

Each slab runs NumPy's own loop, and only loops whose result for a pixel does not depend on the pixel's place are taken.
An attempt returns None to leave the call to NumPy, which then also gives any error or warning.
"""

from collections.abc import Callable, Iterator
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._selecting import find_nonzero
from ._slabs import copy_into, for_each_slab, is_large, is_number, pays

_OF_MASKS = (
    *(np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal),
    *(np.bitwise_and, np.bitwise_or, np.bitwise_xor, np.invert),
    *(np.logical_and, np.logical_or, np.logical_xor, np.logical_not),
)
_ARITHMETIC = np.add, np.subtract, np.multiply, np.true_divide
_OF_INTEGERS = np.minimum, np.maximum  # Which of two zeros they give may depend on the pixel's place.

_REFUSALS = ArithmeticError, TypeError, ValueError


def _in_slabs(result: NDArray[Any], work: Callable[[Any], Any], *sources: NDArray[Any]) -> Any:
    if not pays(result, *sources):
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


def _are_large_and_alike(*arrays: Any) -> bool:
    return all(is_large(each) and each.shape == arrays[0].shape for each in arrays)


def _new_result(arrays: list[Any], dtype: Any) -> Any:
    """In the layout that NumPy's own iterator chooses."""
    return np.nditer([*arrays, None], op_dtypes=[*(each.dtype for each in arrays), dtype]).operands[-1]


def _parts(operands: tuple[Any, ...], slab: Any) -> Iterator[Any]:
    return (each if is_number(each) else each[slab] for each in operands)


def _apply(ufunc: np.ufunc, *args: Any, out: Any = None, dtype: Any = None, **kwargs: Any) -> Any:
    """Operators give the output as a last argument, also where they only reuse a temporary."""
    operands, outputs = args[: ufunc.nin], args[ufunc.nin :]
    if outputs and (out is not None or ufunc in _OF_INTEGERS):
        return None  # NumPy refuses the first, and warns of the second.
    outputs += () if out is None else (out,)
    arrays = [each for each in operands if not is_number(each)]
    if kwargs or not arrays or not _are_large_and_alike(*arrays, *outputs):
        return None
    if ufunc in _ARITHMETIC and all(map(_may_be_nan, operands)):
        return None  # Which of two NaNs results may differ between a loop's vectors and its tail.

    def call(slab: Any, target: NDArray[Any] | None = None) -> Any:
        return ufunc(*_parts(operands, slab), out=target, dtype=dtype)

    if outputs and not _may_overwrite(outputs[0], arrays):
        return None
    try:
        with np.errstate(all="raise"):
            made = call(slice(0)).dtype
            call(slice(0), *(each[:0] for each in outputs))
    except _REFUSALS:
        return None
    if made.kind not in ("biu" if outputs or ufunc in _OF_INTEGERS else "biuf"):
        return None
    if outputs:
        result = outputs[0]
    elif not all(map(_has_one_layout, arrays)):
        return None
    else:
        result = _new_result(arrays, made)
    return _in_slabs(result, lambda slab: call(slab, result[slab]), *arrays)


def _may_overwrite(result: NDArray[Any], arrays: list[NDArray[Any]]) -> bool:
    """Work on reals may fail midway, and NumPy could not then begin again."""
    is_dense = result.flags.c_contiguous or result.flags.f_contiguous
    is_apart = all(each is result or not np.may_share_memory(each, result) for each in arrays)
    return is_dense and is_apart and all(each.dtype.kind != "f" for each in arrays)


def _clip(clip: np.ufunc, *args: Any, **kwargs: Any) -> Any:
    """Limits that are arrays take another loop, which may give a zero another sign."""
    return _apply(clip, *args, **kwargs) if all(is_number(each) and each == each for each in args[1:3]) else None


def _where(where: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    if len(args) == 1:
        return find_nonzero(where, *args, **kwargs)
    arrays = [each for each in args if not is_number(each)]
    if kwargs or not arrays or not _are_large_and_alike(*arrays) or not all(map(_has_one_layout, arrays)):
        return None
    try:
        with np.errstate(all="raise"):
            made = where(*_parts(args, slice(0))).dtype
    except _REFUSALS:
        return None
    if made.kind not in "biuf":
        return None
    result = _new_result(arrays, made)
    return _in_slabs(result, lambda slab: np.copyto(result[slab], where(*_parts(args, slab))), *arrays)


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


def _flatten(array: NDArray[Any], order: Any = "C", *args: Any, **kwargs: Any) -> Any:
    if not is_large(array) or order != "C" or args or kwargs:
        return None
    result = np.empty(array.size, array.dtype)
    if not pays(target := result.reshape(array.shape), array):
        return None
    copy_into(target, array)
    return result


def _ravel(array: NDArray[Any], *args: Any, **kwargs: Any) -> Any:
    return None if array.flags.c_contiguous else _flatten(array, *args, **kwargs)


def attempts(extension: ModuleType) -> Iterator[tuple[Any, Callable[..., Any]]]:
    """Each with the function that it stands before. Only NumPy's extension names the ufunc behind `clip`."""
    yield from ((ufunc, _apply) for ufunc in (*_OF_MASKS, *_ARITHMETIC, *_OF_INTEGERS))
    yield from ((extension.clip, _clip), (np.where, _where))
    array = np.empty(0)
    yield from ((array.astype, _astype), (array.copy, _copy), (array.flatten, _flatten), (array.ravel, _ravel))
    yield np.array, partial(_as_array, {"order": "K", "copy": True, "subok": False})
    yield from ((function, partial(_as_array, {"order": "K"})) for function in (np.asarray, np.asanyarray))
    yield np.ascontiguousarray, partial(_as_array, {})
