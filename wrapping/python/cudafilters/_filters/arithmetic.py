"""Arithmetic that never wraps around: the type of the result holds every value that it might have."""

import numbers
from typing import Any

import numpy as np

from .._options import Options, Unpack
from ._apply import Image, apply

__all__ = ["add", "and_", "divide", "log", "multiply", "not_", "or_", "subtract"]


def _with_operand(function: str, first: Image, second: Any, options: Options) -> Image:
    if second is None:
        raise TypeError(f"{function} needs a number or an image")
    if isinstance(second, numbers.Number | np.bool_ | str):
        return apply(function, first, options=options, value=int(second) if isinstance(second, np.bool_) else second)
    return apply(function, first, second, options=options, operand=True)


def add(image: Image, value: Any, **options: Unpack[Options]) -> Image:
    """Adds a number or an image. Integers get a wider type.

    value: A number, or an array or image on the same grid.
    """
    return _with_operand("add", image, value, options)


def subtract(image: Image, value: Any, **options: Unpack[Options]) -> Image:
    """Subtracts a number or an image. Integers get a wider type.

    value: A number, or an array or image on the same grid.
    """
    return _with_operand("subtract", image, value, options)


def multiply(image: Image, value: Any, **options: Unpack[Options]) -> Image:
    """Multiplies by a number or an image. Integers get a wider type.

    value: A number, or an array or image on the same grid.
    """
    return _with_operand("multiply", image, value, options)


def divide(image: Image, value: Any, **options: Unpack[Options]) -> Image:
    """Divides by a number or an image, and gives real numbers. A pixel of 0 in the divisor gives an infinity or NaN.

    value: A number, or an array or image on the same grid.
    """
    return _with_operand("divide", image, value, options)


def and_(image: Image, value: Any, **options: Unpack[Options]) -> Image:
    """Gives `uint8` 1 where both operands are not zero, and 0 elsewhere.

    value: A number, or an array or image on the same grid.
    """
    return _with_operand("and", image, value, options)


def or_(image: Image, value: Any, **options: Unpack[Options]) -> Image:
    """Gives `uint8` 1 where either operand is not zero, and 0 elsewhere.

    value: A number, or an array or image on the same grid.
    """
    return _with_operand("or", image, value, options)


def not_(image: Image, **options: Unpack[Options]) -> Image:
    """Gives `uint8` 1 where a pixel is zero, and 0 elsewhere."""
    return apply("not", image, options=options)


def abs(image: Image, **options: Unpack[Options]) -> Image:
    """Drops the sign of each pixel. Integers get the unsigned type of their size."""
    return apply("abs", image, options=options)


def log(image: Image, **options: Unpack[Options]) -> Image:
    """The natural logarithm, as real numbers. That of 0 is minus infinity, and that of a negative number is NaN."""
    return apply("log", image, options=options)
