"""ITK's linear transforms, as matrices whose products round as the transform's own formula does."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._attempt import Declined

_SHIFTS = ("IdentityTransform", "TranslationTransform")
_WITH_MATRIX = (
    "Affine",
    "CenteredAffine",
    "ComposeScaleSkewVersor",
    "Euler",
    "Rigid2D",
    "Rigid3DT",
    "ScaleSkewVersor",
    "ScaleVersor",
    "Similarity",
    "Versor",
)

# Gives a transform's ITK class, and the transform with that class's members.
Opener = Callable[[Any], tuple[str, Any]]


def affines_of(transform: Any, dimension: int, open_up: Opener, matrix_of: Callable[[Any], Any]) -> list[NDArray[Any]]:
    """In the order in which a point passes them. Each row ends with its shift."""
    name, transform = open_up(transform)
    identity, zero = np.eye(dimension), [0.0] * dimension
    if name == "CompositeTransform":
        parts = [transform.GetNthTransform(index) for index in range(transform.GetNumberOfTransforms())]
        affines = [each for part in reversed(parts) for each in affines_of(part, dimension, open_up, matrix_of)]
        return affines or [np.column_stack([identity, zero])]
    if name == "ScaleTransform":
        center = np.array(list(transform.GetCenter()))
        return [np.column_stack([identity, -center]), np.column_stack([np.diag(list(transform.GetScale())), center])]
    if name not in _SHIFTS and not name.startswith(_WITH_MATRIX):
        raise Declined(f"the GPU takes no {name}")
    matrix = identity if name in _SHIFTS else np.reshape(matrix_of(transform), (dimension, dimension))
    return [np.column_stack([matrix, zero if name == "IdentityTransform" else list(transform.TransformPoint(zero))])]
