"""Adds a chain's operators to a recipe, with NumPy's rules for types."""

import math
from typing import Any

import numpy as np

from .builder import Recipe, Slot

_COMPARISONS = ("less", "less_equal", "equal", "not_equal")
UNARY = ("invert", "negative")
BINARY = ("add", "subtract", "multiply", "divide", "bitwise_and", "bitwise_or", "bitwise_xor", *_COMPARISONS)
_ON_MASKS = {"add": "bitwise_or", "multiply": "bitwise_and"}


def add_unary(recipe: Recipe, operation: str, image: Slot) -> Slot:
    getattr(np, operation).resolve_dtypes((image.dtype, None))  # Raises NumPy's own error for a type without it.
    minus_one = -1.0 if image.dtype.kind == "f" else np.array(-1).astype(image.dtype)[()]
    return add_binary(recipe, "bitwise_xor" if operation == "invert" else "multiply", image, minus_one)


def add_binary(recipe: Recipe, operation: str, a: Any, b: Any) -> Slot:
    """One operand is a slot. The other is a slot or a number."""
    left, right, _ = getattr(np, operation).resolve_dtypes((_type_of(a, b), _type_of(b, a), None))
    names = {operand.type for operand in (a, b) if isinstance(operand, Slot)}
    name = left.name
    if name == "float16" and "bfloat16" in names:
        name = "float32" if "float16" in names else "bfloat16"

    if operation in _COMPARISONS and left.kind in "iu":
        if left != right and isinstance(a, Slot) and isinstance(b, Slot):
            return _compare_across_signs(recipe, operation, a, b)
        name = next(iter(names)) if left != right else name
        if any(_is_out_of_range(operand, name) for operand in (a, b)):  # It compares as an infinity does.
            a, b = (each if isinstance(each, Slot) else math.inf if each > 0 else -math.inf for each in (a, b))
            name = "float32"
    a, b = (recipe.cast(each, name) if isinstance(each, Slot) else _to_pixel(each, name) for each in (a, b))
    result = recipe.combine(_ON_MASKS.get(operation, operation) if name == "bool" else operation, a, b)
    return result._replace(type="bool") if operation in _COMPARISONS or name == "bool" else recipe.cast(result, name)


def _type_of(operand: Any, other: Any) -> np.dtype[Any]:
    """A Python number takes the type of the image beside it, if that is of its kind."""
    if isinstance(operand, Slot):
        return operand.dtype
    if isinstance(operand, np.generic | bool):
        return np.dtype(type(operand))
    beside = _type_of(other, operand)
    if isinstance(operand, int):
        return beside if beside.kind != "b" else np.dtype("int64")
    return beside if beside.kind == "f" else np.dtype("float64")


def _is_out_of_range(operand: Any, name: str) -> bool:
    return not isinstance(operand, Slot) and not np.iinfo(name).min <= int(operand) <= np.iinfo(name).max


def _to_pixel(number: Any, name: str) -> Any:
    dtype = np.dtype("float32" if name == "bfloat16" else name)
    if dtype.kind in "iu" and _is_out_of_range(number, name):
        raise OverflowError(f"{number} is out of bounds for {name}; use astype first")
    with np.errstate(over="ignore"):
        return dtype.type(number).item()


def _compare_across_signs(recipe: Recipe, operation: str, a: Slot, b: Slot) -> Slot:
    """No type holds both int64 and uint64, and NumPy compares them exactly."""
    is_first_signed = a.dtype.kind == "i"
    is_negative = add_binary(recipe, "less", a if is_first_signed else b, 0)
    unsigned = add_binary(recipe, operation, recipe.cast(a, "uint64"), recipe.cast(b, "uint64"))
    if getattr(np, operation)(*((-1, 0) if is_first_signed else (0, -1))):
        return add_binary(recipe, "bitwise_or", unsigned, is_negative)
    return add_binary(recipe, "bitwise_and", unsigned, add_unary(recipe, "invert", is_negative))
