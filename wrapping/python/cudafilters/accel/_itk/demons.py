"""The demons of `itk`, whose fields are of `float`."""

import sys
from typing import Any

from ..._images.itk import whole_grid_of
from ..._recipe.builder import Recipe
from ..._recipe.fallback import require
from .._demons import add_demons
from . import notes
from .settings import Work, pixels_of

itk: Any = sys.modules["itk"]

_NAMES = [f"{method}DemonsRegistrationFilter" for method in ("", "SymmetricForces", "Diffeomorphic")]

# No getter shows what a script does to the function, and `itk` cannot read the gradient's type.
_UNKNOWN_METHODS = ("GetDifferenceFunction", "SetDifferenceFunction", "SetUseGradientType")


def has(process: Any) -> bool:
    return notes.name_of(process) in _NAMES


def watch_methods(process: Any) -> None:
    unknown = [method for method in _UNKNOWN_METHODS if hasattr(process, method)]
    notes.watch(type(process), ("ElapsedIterations", "Metric", "RMSChange"), unknown)


def work_of(process: Any) -> Work:
    notes.demand_known_settings(process)
    require(process.GetNumberOfIterations() > 0, "there is no iteration")
    require(
        not process.GetManualReinitialization() and not process.GetIsInitialized(), "the filter resumes its last run"
    )
    fixed, moving, initial = process.GetFixedImage(), process.GetMovingImage(), process.GetInitialDisplacementField()
    name, recipe = notes.name_of(process), Recipe([pixels_of(fixed)], whole_grid_of(fixed))
    require(
        "Diffeomorphic" not in name or itk.Vector[itk.F, 2]([1, 2**-20]).GetSquaredNorm() > 1,
        "this ITK rounds the lengths of vectors to float",
    )
    field = add_demons(
        recipe,
        process,
        name,
        moving=(pixels_of(moving), whole_grid_of(moving)),
        has_float_field=True,
        work_units=process.GetNumberOfWorkUnits(),
        **{} if initial is None else {"initial_field": (pixels_of(initial), whole_grid_of(initial))},
    )
    return Work(recipe, name, field, [each for each in (fixed, moving, initial) if each is not None], _last_iteration)


def _last_iteration(_: Any, found: notes.Measures) -> notes.Measures:
    return {"ElapsedIterations": [len(found["Metric"])]} | {name: each[-1:] for name, each in found.items()}
