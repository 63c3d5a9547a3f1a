"""What the hooks of SimpleITK's filter objects share, where getters give the results."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._images.simpleitk import grid_of, view_pixels
from .._recipe.builder import Recipe
from .._recipe.fallback import require
from . import _calls

sitk: Any = __import__("SimpleITK")

Original = Callable[..., Any]
Replace = Callable[..., None]

# These attributes of a filter hold the results of a run on the GPU, since its own cannot be set. The first has the
# values of plain getters, and the second a function for each method that it answers.
MEASURES, _ANSWERS = "_cudafilters_measures", "_cudafilters_answers"


def hook_object(replace: Replace, name: str, run: Callable[..., Any]) -> None:
    """`run(process, original, *images)` does the work of the class `name`, and calls `answer`."""
    replace(f"{name}_Execute", _execute, name, run)
    for method in vars(getattr(sys.modules["SimpleITK"], name, object)):
        if method.startswith(("Get", "Has", "Stop")):
            replace(f"{name}_{method}", _ask, method)


def answer(process: Any, methods: Mapping[str, Callable[..., Any]], progress: float = 1) -> None:
    vars(process).update({_ANSWERS: methods, MEASURES: {"progress": [progress]}})


def constants(values: Mapping[str, Any]) -> dict[str, Callable[[], Any]]:
    """Getters for these values."""
    return {f"Get{name}": lambda value=value: value for name, value in values.items()}  # type: ignore[misc]


def _ask(original: Original, method: str, process: Any, /, *args: Any) -> Any:
    ours = vars(process).get(_ANSWERS, {}).get(method)
    return ours(*args) if ours else original(process, *args)


def _execute(original: Original, name: str, run: Callable[..., Any], process: Any, /, *images: Any) -> Any:
    def forget() -> None:
        for key in (_ANSWERS, MEASURES):
            vars(process).pop(key, None)

    def ours() -> tuple[Any]:
        require(images and all(isinstance(each, sitk.Image) for each in images), "the arguments are unusual")
        require(not process.GetDebug(), "the filter's debugging is on")
        return (run(process, original, *images),)

    def theirs() -> tuple[Any]:
        forget()
        return (original(process, *images),)

    forget()
    return _calls.gpu_or_original([name.removesuffix("ImageFilter")], ours, theirs)[0]


def scalars_of(image: Any, kinds: str = "iuf") -> NDArray[Any]:
    """`kinds` has NumPy's letters for the pixels that are taken."""
    name = image.GetPixelIDTypeAsString()
    require(image.GetDimension() <= 3, "the GPU takes two or three dimensions")
    require(not name.startswith(("vector", "complex", "label")), f"the GPU takes no {name} here")
    pixels: NDArray[Any] = view_pixels(image)
    require(pixels.dtype.kind in kinds and pixels.size, f"the GPU takes no {name} here")
    return pixels


def demand_same_grid(image: Any, other: Any) -> None:
    base = sitk.ProcessObject
    tolerances = base.GetGlobalDefaultCoordinateTolerance(), base.GetGlobalDefaultDirectionTolerance()
    require(
        image.GetDimension() == other.GetDimension() and image.IsSameImageGeometryAs(other, *tolerances),
        "the images lie on different grids",
    )


def recipe_of(images: Sequence[Any], kinds: Sequence[str]) -> Recipe:
    require(len(images) == len(kinds), "the arguments are unusual")
    for other in images[1:]:
        demand_same_grid(images[0], other)
    return Recipe(list(map(scalars_of, images, kinds)), grid_of(images[0]))


def default_work_units() -> int:
    """Those of a new filter in SimpleITK's ITK, which follow from its kind of threads."""
    threads, kind = sitk.ProcessObject.GetGlobalDefaultNumberOfThreads(), sitk.ProcessObject.GetGlobalDefaultThreader()
    return int(
        threads if threads == 1 else {"pool": min(4 * threads, 128), "tbb": 16 * threads}.get(kind.lower(), threads)
    )


def work_units_of(process: Any) -> int:
    return int(np.clip(process.GetNumberOfWorkUnits() or default_work_units(), 1, 128))
