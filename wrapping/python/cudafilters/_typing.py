"""Writes steps into a native job, with NumPy's rules for types. That job knows no bool and no half precision."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._arrays import WIDER_TYPES
from ._native import Operation
from ._sights import Witness
from ._steps import Constant, Step

_COMPARISONS = ("less", "less_equal", "equal", "not_equal")
_OPERATORS = ("add", "subtract", "multiply", "divide", "bitwise_and", "bitwise_or", "bitwise_xor", *_COMPARISONS)
_ON_MASKS = {"add": "bitwise_or", "multiply": "bitwise_and"}


class Typed(NamedTuple):
    """An image in a job, and the type that its user sees."""

    slot: int
    name: str


Operand = Typed | Constant


def _stored(name: str) -> str:
    return WIDER_TYPES.get(name, name)


def _numpy_type(name: str) -> np.dtype[Any]:
    return np.dtype("float16" if name == "bfloat16" else name)


def _type_of(operand: Operand, other: Operand) -> np.dtype[Any]:
    """A Python number takes the type of the image beside it, if that is of its kind."""
    if isinstance(operand, Typed):
        return _numpy_type(operand.name)
    if isinstance(operand.number, np.generic | bool):
        return np.dtype(type(operand.number))
    beside = _type_of(other, operand)
    if isinstance(operand.number, int):
        return beside if beside.kind != "b" else np.dtype("int64")
    return beside if beside.kind == "f" else np.dtype("float64")


class Writer:
    def __init__(self, job: _native.Job, witness: Witness) -> None:
        self._job, self._witness = job, witness

    def input(self, image: Typed, holds_labels: bool = False) -> Typed:
        """Any byte that is not zero is true, as in Pillow's masks."""
        if holds_labels:
            self._job.declare(image.slot, False)
        return self.convert(Typed(image.slot, "uint8"), "bool") if image.name == "bool" else image

    def step(self, step: Step, operands: Sequence[Operand]) -> Typed:
        if step.function in _OPERATORS:
            return self._operate(step.function, *operands)
        images = [operand for operand in operands if isinstance(operand, Typed)]
        if step.function == "astype":
            return self.convert(images[0], step.arguments["dtype"])
        if step.function in ("invert", "negative"):
            return self._negate(step.function, images[0])
        return self._filter(step, images)

    def convert(self, image: Typed, name: str) -> Typed:
        slot = image.slot
        if name == image.name:
            return image
        if name == "bool":
            return Typed(self._combine("not_equal", slot, self._job.constant(_stored(image.name), 0)), name)
        if name in WIDER_TYPES:
            slot = self._job.cast(slot, "float32" if _stored(image.name) == "float32" else "float64")
            slot = self._combine(name, slot, slot)
        return Typed(self._job.cast(slot, _stored(name)), name)

    def _combine(self, operation: str, a: int, b: int) -> int:
        return self._job.combine(Operation[operation], a, b)

    def _filter(self, step: Step, images: Sequence[Typed]) -> Typed:
        arguments = dict(step.arguments)
        wanted = arguments.pop("dtype", None)
        if wanted not in (None, "bool"):
            arguments["type"] = _stored(wanted)
        if images[0].name == "bool":
            self._job.declare(images[0].slot, True)
        slot = self._job.add(step.function, arguments, [image.slot for image in images], self._witness)
        result = Typed(slot, self._job.type_of(slot))
        keeps_type = result.name == _stored(images[0].name) and not _native.gives_labels(step.function)
        return self.convert(result, wanted or (images[0].name if keeps_type else result.name))

    def _negate(self, function: str, image: Typed) -> Typed:
        dtype = _numpy_type(image.name)
        getattr(np, function).resolve_dtypes((dtype, None))  # Raises NumPy's own error for a type without it.
        minus_one = Constant(-1.0 if dtype.kind == "f" else np.array(-1).astype(dtype)[()])
        return self._operate("bitwise_xor" if function == "invert" else "multiply", image, minus_one)

    def _operate(self, operation: str, a: Operand, b: Operand) -> Typed:
        given = _type_of(a, b), _type_of(b, a)
        left, right, _ = getattr(np, operation).resolve_dtypes((*given, None))
        names = {operand.name for operand in (a, b) if isinstance(operand, Typed)}
        name = left.name
        if name == "float16" and "bfloat16" in names:
            name = "float32" if "float16" in names else "bfloat16"

        if operation in _COMPARISONS and left.kind in "iu":
            if left != right and isinstance(a, Typed) and isinstance(b, Typed):
                return self._compare_across_signs(operation, a, b)
            name = next(iter(names)) if left != right else name
            a, b, name = _within_range(a, b, name)
        slots = [self._slot_of(operand, name) for operand in (a, b)]
        slot = self._combine(_ON_MASKS.get(operation, operation) if name == "bool" else operation, *slots)
        if operation in _COMPARISONS or name == "bool":
            return Typed(slot, "bool")
        return self.convert(Typed(slot, _stored(name)), name)

    def _slot_of(self, operand: Operand, name: str) -> int:
        if isinstance(operand, Typed):
            return self.convert(operand, name).slot
        dtype = np.dtype("float32" if name == "bfloat16" else name)
        if dtype.kind in "iu" and not np.iinfo(dtype).min <= int(operand.number) <= np.iinfo(dtype).max:
            raise OverflowError(f"{operand.number} is out of bounds for {name}; use astype first")
        with np.errstate(over="ignore"):
            return self._job.constant(_stored(name), dtype.type(operand.number).item())

    def _compare_across_signs(self, operation: str, a: Typed, b: Typed) -> Typed:
        """No type holds both int64 and uint64, and NumPy compares them exactly."""
        is_first_signed = _numpy_type(a.name).kind == "i"
        is_negative = self._operate("less", a if is_first_signed else b, Constant(0))
        unsigned = self._operate(operation, self.convert(a, "uint64"), self.convert(b, "uint64"))
        if getattr(np, operation)(*((-1, 0) if is_first_signed else (0, -1))):
            return self._operate("bitwise_or", unsigned, is_negative)
        return self._operate("bitwise_and", unsigned, self._negate("invert", is_negative))


def _within_range(a: Operand, b: Operand, name: str) -> tuple[Operand, Operand, str]:
    """An integer beyond a type's range compares with its pixels as an infinity does."""
    limits = np.iinfo(name)
    for operand in (a, b):
        if isinstance(operand, Constant) and not limits.min <= int(operand.number) <= limits.max:
            infinity = Constant(math.inf if operand.number > 0 else -math.inf)
            return (infinity, b, "float32") if operand is a else (a, infinity, "float32")
    return a, b, name
