"""The transforms of SimpleITK and `itk`, as parts from which the native module builds ones that round alike."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import _native
from .._arrays import is_instance
from .._recipe.fallback import Declined, require
from .._recipe.grid import Grid, pad_to_three
from . import files, itk, simpleitk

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


class Part(NamedTuple):
    """An "affine" has its rows, each ending with its shift; a "spline" ITK's fixed and other parameters; a "field" an
    array and its grid; and a "file" what `_formats` has read."""

    kind: str
    dimension: int
    data: Any
    # What keeps a field's pixels alive.
    owner: Any = None

    def check_unit(self, unit: float) -> None:
        """Only the package's own images know their unit."""
        if files.matches(self.owner) and self.owner.is_calibrated and self.owner.grid.unit != unit:
            raise ValueError(f"transform: the field counts in {self.owner.unit}, and the image in another unit")


def parts_of(transform: Any, is_exact: bool = True) -> list[Part]:
    """In the order in which a point passes them.

    A composite gives out copies of its parts, which may have lost bits or whole turns, and a field does not show its
    interpolator. So points test the result: bit for bit, or else to a billionth.
    """
    dimension = transform.GetDimension() if _is_simple(transform) else transform.GetInputSpaceDimension()
    require(dimension in (2, 3), "the GPU takes two or three dimensions")
    parts = list(_gather(transform, dimension, _DEEPEST_NESTING)) or [_affine(np.eye(dimension), [0.0] * dimension)]
    probes = [probe[:dimension] for probe in _PROBES] + [point for part in parts for point in _points_within(part)]
    expected = [list(transform.TransformPoint(probe)) for probe in probes]
    actual = _apply(parts, probes)
    require(actual == expected if is_exact else np.allclose(actual, expected, 1e-9, 1e-9), _HIDDEN)
    return parts


def _is_simple(transform: Any) -> bool:
    return is_instance(transform, "SimpleITK", "Transform")


def _affine(matrix: Any, shift: Any) -> Part:
    return Part("affine", len(matrix), np.column_stack([matrix, shift]).ravel().tolist())


def _apply(parts: Sequence[Part], points: Sequence[Sequence[float]]) -> list[list[float]]:
    count = len(points[0])
    return [point[:count] for point in _native.transform_points(parts, count, [pad_to_three(p, 0.0) for p in points])]


def _points_within(part: Part) -> list[tuple[float, ...]]:
    if part.kind != "field":
        return []
    grid: Grid = part.data[1]
    shares = np.sqrt(np.arange(2, 26)).reshape(-1, 3) % 1
    indices = grid.begin + shares * np.subtract(grid.size, 1)
    return [tuple(point[: part.dimension]) for point in (grid.origin + (indices * grid.spacing) @ grid.axes).tolist()]


def _downcast(transform: Any) -> tuple[str, Any]:
    """The name of its class in ITK, and the transform as an object of that class."""
    if _is_simple(transform):
        is_identity = transform.GetTransformEnum() == sys.modules["SimpleITK"].sitkIdentity
        return "IdentityTransform" if is_identity else (transform := transform.Downcast()).GetName(), transform
    name = transform.GetNameOfClass()
    return name, transform if name == "IdentityTransform" else sys.modules["itk"].down_cast(transform)


def _field_of(transform: Any, dimension: int) -> Part:
    field = transform.GetDisplacementField()
    library: Any = simpleitk if _is_simple(transform) else itk
    return Part("field", dimension, (library.view_pixels(field), library.grid_of(field)), (transform, field))


def _gather(transform: Any, dimension: int, levels: int) -> Iterator[Part]:
    name, transform = _downcast(transform)
    identity, zero = np.eye(dimension), [0.0] * dimension
    if levels == 0:  # Such as the inverse of a rigid transform, whose parameters are its matrix and its translation.
        require(transform.IsLinear() and transform.GetNumberOfParameters() == dimension * (dimension + 1), _HIDDEN)
        matrix = np.reshape(transform.GetParameters()[:-dimension], (dimension, dimension))
        yield _affine(matrix, transform.TransformPoint(zero))
    elif name == "CompositeTransform":
        for index in reversed(range(transform.GetNumberOfTransforms())):
            yield from _gather(transform.GetNthTransform(index), dimension, levels - 1)
    elif name == "DisplacementFieldTransform":
        yield _field_of(transform, dimension)
    elif name == "BSplineTransform":
        order = transform.GetOrder() if _is_simple(transform) else sys.modules["itk"].template(transform)[1][2]
        require(order == 3, "the GPU takes only cubic B-splines")
        yield Part("spline", dimension, (list(transform.GetFixedParameters()), list(transform.GetParameters())))
    elif name == "ScaleTransform":
        center = np.array(list(transform.GetCenter()))
        yield from (_affine(identity, -center), _affine(np.diag(list(transform.GetScale())), center))
    elif name in _SHIFTS:
        yield _affine(identity, zero if name == "IdentityTransform" else list(transform.TransformPoint(zero)))
    elif name.startswith(_WITH_MATRIX):
        matrix = transform.GetMatrix()
        matrix = matrix if _is_simple(transform) else sys.modules["itk"].array_from_matrix(matrix)
        yield _affine(np.reshape(matrix, (dimension, dimension)), list(transform.TransformPoint(zero)))
    else:
        raise Declined(f"the GPU takes no {name}")
