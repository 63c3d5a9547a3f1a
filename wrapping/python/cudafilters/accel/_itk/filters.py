"""Fills the output of an `itk` filter, or of several that follow each other, as its own update would."""

import functools
import sys
from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from ... import _native
from ..._images.itk import is_observed, view_buffer, whole_grid_of
from ..._recipe.builder import Recipe, Slot
from ..._recipe.fallback import Declined, Measures, require, run_on_gpu, to_measures
from ..._runtime import RunReport, set_last_run
from .. import _calls, _profile
from .._table import TABLE
from . import demons, notes
from .settings import Work, call_of, pixels_of, type_of

itk: Any = sys.modules["itk"]

# Computes a recipe's result into the array that the last argument allocates, and returns the measures.
_Compute = Callable[[Recipe, str, Slot, Callable[[], NDArray[Any]]], Measures]


def takes(kind: Any) -> bool:
    """Whether the `itk.Cuda…` classes exist for this type of input."""
    template, (pixel, *_) = itk.template(kind)
    return template is itk.Image and (hasattr(pixel, "dtype") or "Tensor" in pixel.__name__)


def can_join(first: Any, second: Any) -> bool:
    """Whether one run may serve both, if nobody can get the image between them."""
    if demons.has(first) or demons.has(second):
        return False
    one, other = notes.read(first), notes.read(second)
    return not is_observed(first) and all(one.get(key) == other.get(key) for key in ("is_cuda", "mode"))


def run(process: Any, with_itk: Callable[[], None]) -> None:
    """The inputs must be up to date."""

    def leave() -> None:
        notes.forget_measures(process)
        with_itk()

    if notes.read(process)["is_cuda"]:
        _run_cuda_class(process, [process], leave)
    else:
        _calls.gpu_or_original([notes.name_of(process)], lambda: _fill([process], _only_on_gpu), leave)


def try_together(processes: list[Any]) -> bool:
    """With one upload and one download. The images between them are left as ITK leaves those that it releases."""
    if not notes.read(processes[-1])["is_cuda"]:
        names = [notes.name_of(each) for each in processes]
        return bool(_calls.gpu_or_original(names, lambda: _fill(processes, _only_on_gpu), lambda: False))
    try:
        return _fill(processes, functools.partial(_on_chosen_device, processes))
    except (Declined, ValueError):
        return False


def run_chain(chain: Any, members: list[Any]) -> None:
    """The members must be connected."""
    _run_cuda_class(chain, members, members[-1].UpdateLargestPossibleRegion)


def leave_to_itk(process: Any, reason: str) -> None:
    """Records that ITK is about to run this filter within another's update."""
    name = notes.name_of(process)
    with _profile.timed(name, reason):
        _leave(process, reason)


def _leave(process: Any, reason: str) -> None:
    known, name = notes.read(process), f"Cuda{notes.name_of(process)}ImageFilter"
    if known["is_cuda"] and (known["mode"] == "gpu" if "mode" in known else _native.demands_gpu()):
        raise RuntimeError(f"{name}: cannot run on the GPU, which the device mode demands: {reason}")
    _native.log_cpu_run(name, reason)
    _report([process], RunReport(False, reason, 0, 0, 0))


def _report(processes: list[Any], report: RunReport) -> None:
    set_last_run(report)
    for process in processes:
        notes.write(process, last_run=str(report))


def _run_cuda_class(owner: Any, processes: list[Any], with_itk: Callable[[], None]) -> None:
    with _profile.timed(f"Cuda{notes.name_of(owner)}") as timed:
        try:
            _fill(processes, functools.partial(_on_chosen_device, [owner]))
        except (Declined, ValueError) as error:
            _leave(owner, str(error))
            with_itk()
        timed.ran_on, _, timed.detail = notes.read(owner)["last_run"][:-1].partition(" (")


def _only_on_gpu(recipe: Recipe, name: str, result: Slot, allocate: Callable[[], NDArray[Any]]) -> Any:
    return run_on_gpu(recipe, name, result, lambda _: (None, allocate()))[1]


def _on_chosen_device(
    owners: list[Any], recipe: Recipe, name: str, result: Slot, allocate: Callable[[], NDArray[Any]]
) -> Any:
    """On the CPU, this runs our own classes, which give the GPU's pixels even where ITK's are wrong."""
    mode = notes.read(owners[-1]).get("mode")
    recipe.set_result(result)
    _, report, _, measures = _native.run(
        recipe.native, recipe.arrays, allocate(), _native.parse_device_mode(mode) if mode else None
    )
    _report(owners, RunReport(*report))
    return to_measures(measures)


def _images_of(process: Any) -> list[Any]:
    """The first input, and then the others in the order of the table."""
    name = notes.name_of(process)
    second = "GetMarkerImage" if TABLE[name].second == "labels" else "GetMaskImage"
    getters = [getter for getter in ("GetInput", second, "GetKernelImage") if hasattr(process, getter)]
    images = [image for getter in getters if (image := getattr(process, getter)()) is not None]
    is_optional = name in ("OtsuThreshold", "ConnectedComponent")
    require(len(images) == len(TABLE[name].images) or is_optional, "an image is missing")
    for image in images:
        type_of(image)
        require(
            name == "Convolution" or image.GetLargestPossibleRegion() == images[0].GetLargestPossibleRegion(),
            "the images lie on different grids",
        )
    return images


def _check(process: Any) -> None:
    require(not process.GetDebug(), "debugging is on")
    if notes.name_of(process) == "ConnectedThreshold" and not notes.read(process)["is_cuda"]:
        require(process.GetOutput().GetBufferPointer() is None, "ITK keeps the regions of its last run")
    require(
        not process.HasObserver(itk.IterationEvent()) or not hasattr(process, "GetElapsedIterations"),
        "an observer follows the iterations",
    )
    require(
        not (hasattr(process, "GetInPlace") and process.GetInPlace() and process.CanRunInPlace()),
        "the filter runs in place",
    )


def _measures_of(process: Any, found: notes.Measures) -> notes.Measures:
    """What the getters must give. ITK also notes a few things that follow from the settings."""
    name = notes.name_of(process)
    if hasattr(process, "GetElapsedIterations"):
        return {"ElapsedIterations": [process.GetNumberOfIterations()]}
    if "TopHat" in name:
        opening = itk.GrayscaleMorphologicalOpeningImageFilter[itk.template(process)[1]]
        return {"Algorithm": [opening.New(Kernel=process.GetKernel()).GetAlgorithm()]}
    return {getter: found[getter] for getter in TABLE[name].getters}


def _work_of(processes: list[Any]) -> Work:
    for process in processes:
        _check(process)
    if demons.has(processes[0]):
        return demons.work_of(processes[0])
    steps, inputs = [], []
    for process in processes:
        call, images = call_of(process), _images_of(process)[process is not processes[0] :]
        steps.append((call, list(map(pixels_of, images))))
        inputs += images
    getters = [getter for call, _ in steps for getter in TABLE[call.name].getters]
    require(len(getters) == len(set(getters)), "two of the filters have the same getters")
    return Work(*_calls.write_recipe(steps, whole_grid_of(inputs[0])), inputs, _measures_of)


def _fill(processes: list[Any], compute: _Compute) -> bool:
    last, output = processes[-1], processes[-1].GetOutput()
    require(output.GetRequestedRegion() == output.GetLargestPossibleRegion(), "only a part of the image is requested")
    recipe, name, result, inputs, answers = _work_of(processes)

    def allocate() -> NDArray[Any]:
        time = last.GetMTime()
        last.InvokeEvent(itk.StartEvent())
        last.UpdateProgress(0.0)
        require(last.GetMTime() == time, "an observer has changed or aborted the filter")
        output.SetBufferedRegion(output.GetLargestPossibleRegion())
        output.Allocate()
        output.DataHasBeenGenerated()  # Or else the view would update the filter.
        return view_buffer(output)

    time = output.GetUpdateMTime()
    try:
        measures = {key: each.astype(float).tolist() for key, each in compute(recipe, name, result, allocate).items()}
    except BaseException:
        if output.GetUpdateMTime() != time:
            output.ReleaseData()
        raise
    if itk.Object.GetGlobalWarningDisplay():
        _calls.print_warnings(recipe, name)

    for process in processes:
        process.UpdateProgress(1.0)
        process.GetOutput().DataHasBeenGenerated()
        notes.set_measures(process, answers(process, measures))
    last.InvokeEvent(itk.EndEvent())
    for image in inputs:
        if image.ShouldIReleaseData():
            image.ReleaseData()
    for process in processes[:-1]:
        process.GetOutput().ReleaseData()
    return True
