"""Traces a chain: its function runs on stand-ins for images, which record each filter and operator as a node."""

import itertools
import numbers
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from .._arrays import WIDER_TYPES, name_of
from .operators import BINARY, UNARY

OPERATORS = frozenset((*BINARY, *UNARY, "astype"))

_serials = itertools.count()


class Constant(NamedTuple):
    number: Any


@dataclass(frozen=True)
class Node:
    """A filter or operator of a chain.

    An operand is a constant or the number of an image. The inputs are numbered first, and then the nodes' results.
    """

    function: str
    arguments: Mapping[str, Any]
    operands: tuple[int | Constant, ...]

    @property
    def is_filter(self) -> bool:
        """Otherwise it is an operator. Some filters have an operator's name, and they have arguments."""
        return self.function not in OPERATORS or not self.arguments.keys().isdisjoint(("value", "operand"))

    @property
    def is_by_slice(self) -> bool:
        return bool(self.arguments.get("slices")) and self.function != "crop"

    @property
    def images(self) -> list[int]:
        return [operand for operand in self.operands if isinstance(operand, int)]

    def without(self, *names: str) -> "Node":
        return replace(self, arguments={name: each for name, each in self.arguments.items() if name not in names})

    def changed(self, **arguments: Any) -> "Node":
        return replace(self, arguments={**self.arguments, **arguments})


def cast_node(name: str) -> Node:
    """Converts a chain's input, as the option `dtype` would."""
    return Node("astype" if name in WIDER_TYPES else "cast", {"dtype": name}, (0,))


def _operator(name: str, *, is_reflected: bool = False) -> Callable[["TracedImage", Any], "TracedImage"]:
    def apply(self: "TracedImage", other: Any) -> "TracedImage":
        if not isinstance(other, TracedImage | numbers.Real | np.bool_):
            raise TypeError(f"inside a chain, an operator takes numbers and its images, not a {type(other).__name__}")
        other = other if isinstance(other, TracedImage) else Constant(other)
        return TracedImage(name, {}, *((other, self) if is_reflected else (self, other)))

    return apply


class TracedImage:
    """Stands for an image inside `chain`. It takes filters, operators and `astype`, with NumPy's rules for types."""

    __array_ufunc__ = None  # This makes NumPy's scalars call our reflected operators.

    def __init__(self, function: str, arguments: Mapping[str, Any], *operands: "TracedImage | Constant") -> None:
        self._function, self._arguments, self._operands = function, arguments, operands
        self._serial = next(_serials)

    __add__, __radd__ = _operator("add"), _operator("add", is_reflected=True)
    __sub__, __rsub__ = _operator("subtract"), _operator("subtract", is_reflected=True)
    __mul__, __rmul__ = _operator("multiply"), _operator("multiply", is_reflected=True)
    __truediv__, __rtruediv__ = _operator("divide"), _operator("divide", is_reflected=True)
    __and__ = __rand__ = _operator("bitwise_and")
    __or__ = __ror__ = _operator("bitwise_or")
    __xor__ = __rxor__ = _operator("bitwise_xor")
    __lt__, __gt__ = _operator("less"), _operator("less", is_reflected=True)
    __le__, __ge__ = _operator("less_equal"), _operator("less_equal", is_reflected=True)
    __eq__, __ne__ = _operator("equal"), _operator("not_equal")  # type: ignore[assignment]
    __hash__ = object.__hash__

    def __invert__(self) -> "TracedImage":
        return TracedImage("invert", {}, self)

    def __neg__(self) -> "TracedImage":
        return TracedImage("negative", {}, self)

    def astype(self, dtype: Any) -> "TracedImage":
        return TracedImage("astype", {"dtype": name_of(dtype)}, self)

    def __bool__(self) -> bool:
        raise TypeError("an image inside a chain has no truth value; use & | ~ in place of and, or, not")

    def __array__(self, *_: object, **__: object) -> Any:
        raise TypeError("an image inside a chain has no pixels yet; use this package's filters and operators on it")


def source(image: Any = None) -> TracedImage:
    """Stands for a further image that a chain reads, such as a mask. Without an argument, for the chain's input."""
    return TracedImage("source", {"image": image})


def to_nodes(image: TracedImage, result: TracedImage) -> tuple[tuple[Node, ...], tuple[Any, ...]]:
    """The nodes that lead from `image` to `result`, and the further images that they read."""
    found, pending = {image._serial: image}, [result]
    while pending:
        value = pending.pop()
        if value._serial not in found:
            found[value._serial] = value
            pending += [operand for operand in value._operands if isinstance(operand, TracedImage)]

    values = sorted(found.values(), key=lambda value: (value is not image, value._function != "source", value._serial))
    positions = {value._serial: number for number, value in enumerate(values)}
    others = tuple(value._arguments["image"] for value in values[1:] if value._function == "source")
    if any(other is None for other in others):
        raise TypeError("a chain cannot use an image from inside another chain")

    def node_of(value: TracedImage) -> Node:
        operands = (positions[each._serial] if isinstance(each, TracedImage) else each for each in value._operands)
        return Node(value._function, value._arguments, tuple(operands))

    return tuple(map(node_of, values[1 + len(others) :])), others
