"""ITK's linear transforms, as matrices whose products round as the transform's own formula does."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._recipe.fallback import Declined, require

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

# SimpleITK wraps a part whose class it lacks in another composite, each time that it is asked for that part.
_DEEPEST_NESTING = 8

_HIDDEN = "the transform does not show its exact matrices"
_PROBES = ((0.0, 0.0, 0.0), (17.3, -41.7, 29.1), (-113.9, 7.7, 61.3), (53.1, 97.3, -149.9), (0.7, 0.3, 0.1))

# Gives the name of a transform's ITK class, and the transform as an object of that class.
Downcast = Callable[[Any], tuple[str, Any]]


def affines_of(
    transform: Any, dimension: int, downcast: Downcast, matrix_of: Callable[[Any], Any]
) -> list[NDArray[Any]]:
    """The affine matrices that a point passes, in that order. Each row ends with its shift.

    A composite gives out copies of its parts, which may have lost bits or whole turns. So points test the result.
    """
    affines = _gather(transform, dimension, downcast, matrix_of, _DEEPEST_NESTING)
    for probe in _PROBES:
        point = np.array(probe[:dimension])
        for affine in affines:
            point = np.add.accumulate(affine * [*point, 1], axis=1)[:, -1]
        require(point.tolist() == list(transform.TransformPoint(probe[:dimension])), _HIDDEN)
    return affines


def _gather(
    transform: Any, dimension: int, downcast: Downcast, matrix_of: Callable[[Any], Any], levels: int
) -> list[NDArray[Any]]:
    require(levels > 0, _HIDDEN)
    name, transform = downcast(transform)
    identity, zero = np.eye(dimension), [0.0] * dimension
    if name == "CompositeTransform":
        parts = [transform.GetNthTransform(index) for index in range(transform.GetNumberOfTransforms())]
        affines = [
            each for part in reversed(parts) for each in _gather(part, dimension, downcast, matrix_of, levels - 1)
        ]
        return affines or [np.column_stack([identity, zero])]
    if name == "ScaleTransform":
        center = np.array(list(transform.GetCenter()))
        return [np.column_stack([identity, -center]), np.column_stack([np.diag(list(transform.GetScale())), center])]
    if name not in _SHIFTS and not name.startswith(_WITH_MATRIX):
        raise Declined(f"the GPU takes no {name}")
    matrix = identity if name in _SHIFTS else np.reshape(matrix_of(transform), (dimension, dimension))
    return [np.column_stack([matrix, zero if name == "IdentityTransform" else list(transform.TransformPoint(zero))])]
