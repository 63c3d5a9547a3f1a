"""Moves Smoothing, Margin, Hollow and Islands of 3D Slicer's Segment Editor to the GPU, with Slicer's own voxels.

Those effects are Python that makes five of VTK's and vtkITK's filters. While this is on, Python gets subclasses of
them, in the whole process. What a subclass cannot do it leaves to its parent, and logs the reason.
"""

import functools
import importlib
import logging
from typing import Any

import numpy as np

from . import _segment_effects as effects
from ._images.vtk import numpy_support
from ._recipe.fallback import require, try_on_gpu
from ._recipe.grid import Grid
from ._runtime import last_run

__all__ = ["disable", "enable", "is_enabled"]

_log = logging.getLogger(__name__)
_replaced: list[Any] = []


def enable() -> None:
    """Runs the filters of the Segment Editor's effects on the GPU from now on.

    It needs VTK. Margin, Hollow and Islands also need Slicer's libraries.
    """
    if not _replaced:
        for parent, subclass in _subclasses().items():
            parent.override(subclass)
            _replaced.append(parent)


def disable() -> None:
    """Gives the effects VTK's own code again, also in filters that were made earlier."""
    while _replaced:
        _replaced.pop().override(None)


def is_enabled() -> bool:
    """Whether `enable` is in force."""
    return bool(_replaced)


def _find(name: str, *modules: str) -> Any:
    for module in modules:
        try:
            return getattr(importlib.import_module(module), name)
        except (ImportError, AttributeError):
            continue
    return None


@functools.cache
def _subclasses() -> dict[Any, Any]:
    general, morphological = (
        importlib.import_module(f"vtkmodules.vtkImaging{name}") for name in ("General", "Morphological")
    )
    gaussian = general.vtkImageGaussianSmooth
    by_class = {
        general.vtkImageMedian3D: effects.median,
        morphological.vtkImageOpenClose3D: effects.open_close,
        gaussian: effects.gaussian,
        _find("vtkITKImageMargin", "vtkITK", "slicer"): effects.margin,
        _find("vtkITKIslandMath", "vtkITK", "slicer"): effects.islands,
    }
    subclasses = {parent: _subclass(parent, effect) for parent, effect in by_class.items() if parent is not None}
    return subclasses | {gaussian: _in_pipelines(gaussian, subclasses[gaussian])}


def _subclass(parent: Any, effect: effects.Effect) -> Any:
    def update(self: Any, *args: Any) -> Any:
        if args or not is_enabled() or not self.GetNumberOfInputConnections(0):
            return parent.Update(self, *args)
        self.GetInputAlgorithm().Update(self.GetInputConnection(0, 0).GetIndex())
        if try_on_gpu(parent.__name__, functools.partial(_fill_output, self, effect, parent.__name__)):
            return True
        report = last_run()
        _log.warning("%s runs on the CPU: %s", parent.__name__, report and report.detail)
        return parent.Update(self)

    return type(parent.__name__, (parent,), {"Update": update, "__module__": __name__})


def _fill_output(algorithm: Any, effect: effects.Effect, name: str) -> bool:
    image = algorithm.GetInputDataObject(0, 0)
    scalars = image.GetPointData().GetScalars()
    require(scalars is not None and image.GetNumberOfPoints() > 0, "the segment is empty")
    require(scalars.GetNumberOfValues() == image.GetNumberOfPoints(), "the image has several components")
    require(image.GetPointData().GetNumberOfArrays() == 1, "the image has further arrays")
    require(min(image.GetSpacing()) > 0, "a spacing is not positive")
    voxels = numpy_support().vtk_to_numpy(scalars).reshape(image.GetDimensions()[::-1])
    require(voxels.dtype.kind in "iu", "the image holds no labels")
    grid = Grid.of([], image.GetDimensions(), image.GetSpacing(), [0.0] * 3, np.eye(3))

    result = effect(algorithm, effects.Segment(name, voxels, grid))
    filtered = numpy_support().numpy_to_vtk(result.ravel(), array_type=scalars.GetDataType())
    filtered.SetName(scalars.GetName())
    output = algorithm.GetOutput()
    output.CopyStructure(image)
    output.GetPointData().SetScalars(filtered)
    output.Modified()
    return True


def _in_pipelines(parent: Any, worker: Any) -> Any:
    """Slicer connects a filter to the Gaussian, and VTK's pipeline calls no `Update` of Python's. So this subclass
    hands out the port of an algorithm that the pipeline does run, and that follows its settings."""
    base: Any = importlib.import_module("vtkmodules.util.vtkAlgorithm").VTKPythonAlgorithmBase

    class StandIn(base):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__(1, "vtkImageData", 1, "vtkImageData")
            self._worker = worker()

        def follow(self, gaussian: Any, *_: object) -> None:
            self._worker.SetDimensionality(gaussian.GetDimensionality())
            self._worker.SetRadiusFactors(gaussian.GetRadiusFactors())
            self._worker.SetStandardDeviations(gaussian.GetStandardDeviations())
            is_connected = gaussian.GetNumberOfInputConnections(0)
            self.SetInputConnection(gaussian.GetInputConnection(0, 0) if is_connected else None)
            self.Modified()

        def RequestUpdateExtent(self, request: Any, inputs: Any, outputs: Any) -> int:
            information, pipeline = inputs[0].GetInformationObject(0), self.GetExecutive()
            information.Set(pipeline.UPDATE_EXTENT(), information.Get(pipeline.WHOLE_EXTENT()), 6)
            return 1

        def RequestData(self, request: Any, inputs: Any, outputs: Any) -> int:
            image = self.GetInputData(inputs, 0, 0)
            copy = image.NewInstance()
            copy.ShallowCopy(image)
            self._worker.SetInputData(copy)
            self._worker.Update()
            self.GetOutputData(outputs, 0).ShallowCopy(self._worker.GetOutput())
            return 1

    def stand_in(self: Any) -> Any:
        if "_stand_in" not in vars(self):
            self._stand_in = StandIn()
            self._stand_in.follow(self)
            self.AddObserver("ModifiedEvent", self._stand_in.follow)
        return self._stand_in

    def port(self: Any, *args: Any) -> Any:
        return stand_in(self).GetOutputPort(*args)

    def update(self: Any, *args: Any) -> Any:
        if args:
            return parent.Update(self, *args)
        status = stand_in(self).Update()
        self.GetOutput().ShallowCopy(stand_in(self).GetOutputDataObject(0))
        return status

    return type(parent.__name__, (parent,), {"GetOutputPort": port, "Update": update, "__module__": __name__})
