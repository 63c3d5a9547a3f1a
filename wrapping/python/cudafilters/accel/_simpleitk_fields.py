"""Hooks for SimpleITK's N4 and demons. Their commands are called at each iteration, as SimpleITK calls them."""

import traceback
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _native
from .._images.simpleitk import grid_of, new_image, view_pixels
from .._recipe.builder import Recipe, Slot
from .._recipe.fallback import Measures, require, run_on_gpu, to_measures
from .._recipe.grid import Grid
from .._runtime import RunReport, set_last_run
from ._calls import settings_of
from ._demons import add_demons
from ._simpleitk_io import EVENTS
from ._simpleitk_objects import (
    Original,
    Replace,
    answer,
    constants,
    default_work_units,
    demand_same_grid,
    hook_object,
    recipe_of,
    scalars_of,
    sitk,
    work_units_of,
)

_COMMANDS, _ABORTED = "_cudafilters_commands", "_cudafilters_aborted"
_N4_OPTIONS = (
    "bias_field_full_width_at_half_maximum",
    "wiener_filter_noise",
    "number_of_histogram_bins",
    "spline_order",
)


def hook(replace: Replace) -> None:
    hook_object(replace, "N4BiasFieldCorrectionImageFilter", _n4)
    for name in ("Demons", "SymmetricForcesDemons", "FastSymmetricForcesDemons", "DiffeomorphicDemons"):
        hook_object(replace, f"{name}RegistrationFilter", _demons)
    replace("N4BiasFieldCorrection", _n4_function)
    replace("ProcessObject_AddCommand", _add_command)
    replace("ProcessObject_RemoveAllCommands", _remove_commands)
    replace("ProcessObject_Abort", _abort)


def _add_command(original: Original, process: Any, /, *args: Any) -> Any:
    result = original(process, *args)
    vars(process).setdefault(_COMMANDS, []).append(args)
    return result


def _remove_commands(original: Original, process: Any, /) -> None:
    vars(process).pop(_COMMANDS, None)
    original(process)


def _abort(original: Original, process: Any, /) -> None:
    vars(process)[_ABORTED] = True
    original(process)


def _notifier_of(process: Any) -> Callable[[int], None]:
    """It calls the commands of an event. SimpleITK itself must run a filter that has others, or that one aborts."""
    commands = vars(process).get(_COMMANDS, [])
    known = {sitk.sitkStartEvent, sitk.sitkIterationEvent, sitk.sitkEndEvent} & {event for event, _ in commands}
    are_known = known.issuperset(filter(process.HasCommand, EVENTS)) and all(callable(each) for _, each in commands)
    require(are_known, "a command observes the filter")
    vars(process).pop(_ABORTED, None)

    def notify(event: int) -> None:
        for command in (each for own, each in commands if own == event):
            try:
                command()
            except Exception:
                traceback.print_exc()
                raise RuntimeError("a command has failed") from None
        require(_ABORTED not in vars(process), "a command aborts the filter")

    return notify


def _run(process: Any, recipe: Recipe, result: Slot, like: Any, notify: Callable[[int], None]) -> tuple[Any, Measures]:
    def allocate(grid: Grid) -> tuple[Any, Any]:
        notify(sitk.sitkStartEvent)
        return new_image(
            like, [0] * grid.dimension, list(grid.end[: grid.dimension]), result.dtype, grid, uses_filters=True
        )

    return run_on_gpu(recipe, process.GetName(), result, allocate)


def _n4_function(original: Original, /, *args: Any) -> Any:
    """Only the plain call has an object's defaults."""
    is_plain = all(isinstance(each, sitk.Image) for each in args)
    return sitk.N4BiasFieldCorrectionImageFilter().Execute(*args) if is_plain and args else original(*args)


def _n4_getters(found: Measures) -> dict[str, Callable[..., Any]]:
    counts = {name: int(found[name][0]) for name in ("CurrentLevel", "ElapsedIterations")}
    return dict(constants(counts | {"CurrentConvergenceMeasurement": float(found["CurrentConvergenceMeasurement"][0])}))


def _log_field(lattice: Any, order: int, reference: Any) -> Any:
    """On the CPU too, since SimpleITK's filter has no lattice."""
    if not isinstance(reference, sitk.Image) or reference.GetDimension() != lattice.ndim:
        raise RuntimeError(f"GetLogBiasFieldAsImage: expected an image of {lattice.ndim} dimensions")
    grid, count = grid_of(reference), lattice.ndim
    recipe = Recipe([lattice], Grid(count, end=(*lattice.shape[::-1], 1)[:3]))
    recipe.set_result(recipe.add("FieldOfLattice", *recipe.inputs, like=grid, spline_order=order, exponentiates=False))
    like = reference if reference.GetPixelID() == sitk.sitkFloat32 else sitk.Image([1] * count, sitk.sitkFloat32)
    image, pixels = new_image(
        like, [0] * count, list(reference.GetSize()), np.dtype("float32"), grid, uses_filters=True
    )
    set_last_run(RunReport(*_native.run(recipe.native, recipe.arrays, pixels, None)[1]))
    return image


def _n4(process: Any, _: Original, *images: Any) -> Any:
    require(sitk.Version.ITKMajorVersion() == 5, "only the N4 of ITK 5 is known to round as ours")
    recipe, notify = recipe_of(images, ["f", "u"][: len(images)]), _notifier_of(process)
    image, *masks = recipe.inputs
    require(all(mask.type == "uint8" for mask in masks), "the mask is of another type")
    counted = [
        recipe.combine("equal", mask, process.GetMaskLabel()) if process.GetUseMaskLabel() else mask for mask in masks
    ]
    points, order = process.GetNumberOfControlPoints()[: recipe.grid.dimension], process.GetSplineOrder()
    require(len(points) == recipe.grid.dimension, "a value is missing for some axis")

    def watch(columns: dict[str, bytes]) -> bool:
        answer(process, _n4_getters(to_measures(columns)), 0)
        notify(sitk.sitkIterationEvent)
        return True

    lattice = recipe.add(
        "BiasLattice",
        image,
        *counted,
        iterations=process.GetMaximumNumberOfIterations(),
        convergence=process.GetConvergenceThreshold(),
        number_of_control_points=points,
        work_units=default_work_units(),
        watch=watch,
        **settings_of(process, _N4_OPTIONS),
    )
    field = recipe.add("FieldOfLattice", lattice, like=recipe.grid, spline_order=order)
    result, found = _run(
        process, recipe, recipe.combine("divide", image, recipe.cast(field, image.type)), images[0], notify
    )
    values = found["Lattice"].astype(np.float32).reshape(recipe.grid_of(lattice).size[: recipe.grid.dimension][::-1])
    answer(process, _n4_getters(found) | {"GetLogBiasFieldAsImage": lambda image: _log_field(values, order, image)})
    notify(sitk.sitkEndEvent)
    return result


def _demons(process: Any, _: Original, fixed: Any, moving: Any, *initial: Any) -> Any:
    name, notify, count = process.GetName(), _notifier_of(process), fixed.GetDimension()
    recipe, iterations = recipe_of([fixed], ["iuf"]), process.GetNumberOfIterations()
    require(fixed.GetPixelID() == moving.GetPixelID() and count == moving.GetDimension(), "the images differ in type")
    require(
        len(initial) <= 1 and all(each.GetPixelID() == sitk.sitkVectorFloat64 for each in initial),
        "the field is unusual",
    )
    require(all(each.GetDimension() == count for each in initial), "the images differ in dimension")
    for other in [] if name == "DemonsRegistrationFilter" else [moving, *initial]:
        demand_same_grid(fixed, other)
    goes_on = True

    def stop() -> None:
        nonlocal goes_on
        goes_on = False

    def show(found: Measures, has_ended: bool) -> None:
        metric, change = (float([np.finfo(float).max, *found.get(key, ())][-1]) for key in ("Metric", "RMSChange"))
        done = len(found.get("Metric", ()))
        values = {"ElapsedIterations": done, "Metric": metric} | ({"RMSChange": change} if has_ended else {})
        progress = (done - (not has_ended)) / max(iterations, 1)
        answer(process, constants(values) | {"StopRegistration": stop}, float(np.float32(progress)))

    def watch(columns: dict[str, bytes]) -> bool:
        show(to_measures(columns), False)
        notify(sitk.sitkIterationEvent)
        return goes_on

    field = add_demons(
        recipe,
        process,
        name,
        moving=(scalars_of(moving), grid_of(moving)),
        work_units=work_units_of(process),
        watch=watch,
        **({"initial_field": (view_pixels(initial[0]), grid_of(initial[0]))} if initial else {}),
        **settings_of(process, ["use_gradient_type"]),
    )
    result, found = _run(process, recipe, field, sitk.Image([1] * count, sitk.sitkVectorFloat64, count), notify)
    show(found, True)
    notify(sitk.sitkEndEvent)
    return result
