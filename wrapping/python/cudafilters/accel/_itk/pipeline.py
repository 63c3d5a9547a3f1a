"""Walks up a pipeline as ITK's own update does, and fills the outputs that we can."""

import contextlib
import re
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any

from .. import _calls, _profile
from .._table import TABLE
from . import demons, files, filters, notes

itk: Any = sys.modules["itk"]

# Without the accelerator, only the `itk.Cuda…` objects are ours.
takes_all = False

# Each is called before any update.
preparations: list[Callable[[], None]] = []

_thread = threading.local()


def update(original: Callable[[Any], None], process: Any, /, is_whole: bool = False) -> None:
    if _is_walking():
        return original(process)
    with _walk():
        if _is_sink(process):
            _feed_sink(process)
        elif isinstance(output := _call(process, "GetOutput"), itk.DataObject):
            output.UpdateOutputInformation()
            if is_whole:
                output.SetRequestedRegionToLargestPossibleRegion()
            return _update(output, lambda: original(process))
        if takes_all and process.GetNameOfClass() == "ImageFileWriter":
            return files.write(process, lambda: original(process))
        with _profile.timed(notes.name_of(process), _calls.NO_FILTER):
            return original(process)


def update_whole(original: Callable[[Any], None], process: Any, /) -> None:
    update(original, process, is_whole=True)


def update_image(original: Callable[[Any], None], image: Any, /) -> None:
    if _is_walking() or image.GetSource() is None:
        return original(image)
    with _walk():
        image.UpdateOutputInformation()
        _update(image, lambda: original(image))


def _is_walking() -> bool:
    """An update that an observer or a filter in Python starts is left to ITK, which knows what is running."""
    return getattr(_thread, "is_walking", False)


@contextlib.contextmanager
def _walk() -> Iterator[None]:
    _thread.is_walking = True
    try:
        for prepare in preparations:
            prepare()
        yield
    finally:
        _thread.is_walking = False


def _call(process: Any, getter: str, *args: Any) -> Any:
    """None if there is no such getter, or it has no answer."""
    with contextlib.suppress(AttributeError, RuntimeError, TypeError):
        return getattr(process, getter)(*args)


def inputs_of(process: Any) -> list[Any]:
    """Those that Python can get. ITK updates any other, without us."""
    found = [_call(process, "GetInput"), _call(process, "GetMaskImage"), _call(process, "GetMarkerImage")]
    for name in process.GetInputNames():
        if not re.fullmatch(r"_\d+", name):
            found += [_call(process, f"Get{name}Input" if hasattr(process, f"Get{name}Input") else f"Get{name}")]
        else:
            warns = itk.Object.GetGlobalWarningDisplay()
            itk.Object.SetGlobalWarningDisplay(False)  # It would warn of an input of another type than the first.
            found += [_call(process, "GetInput", int(name[1:]))]
            itk.Object.SetGlobalWarningDisplay(warns)
    return list({int(each.this): each for each in found if isinstance(each, itk.DataObject)}.values())


def _is_sink(process: Any) -> bool:
    """Such a filter makes its requests while it runs, one piece after another."""
    return hasattr(process, "Write") or hasattr(process, "GetNumberOfStreamDivisions")


def _feed_sink(process: Any) -> None:
    inputs, region = inputs_of(process), _call(process, "GetIORegion")
    for image in inputs:
        image.UpdateOutputInformation()
    if (_call(process, "GetNumberOfStreamDivisions") or 1) > 1 or (region and region.GetNumberOfPixels() > 0):
        return _leave_streamed(process)
    for image in inputs:
        image.SetRequestedRegionToLargestPossibleRegion()
        _update(image, image.UpdateOutputData)


def _leave_streamed(process: Any) -> None:
    """Says so for each of our filters before this one."""
    for image in inputs_of(process):
        if source := _source_to_run(image):
            _leave_streamed(source)
            if _is_ours(source):
                filters.leave_to_itk(source, "the pipeline is streamed")


def _source_to_run(image: Any) -> Any:
    is_stale = (
        image.GetUpdateMTime() < image.GetPipelineMTime()
        or image.GetDataReleased()
        or image.RequestedRegionIsOutsideOfTheBufferedRegion()
    )
    return notes.down_cast(source) if is_stale and (source := image.GetSource()) is not None else None


def _is_ours(process: Any) -> bool:
    known = notes.read(process)
    return bool(known) and (takes_all or known["is_cuda"]) and process.GetNameOfClass() != "PyImageFilter"


def _update(image: Any, with_itk: Callable[[], None]) -> None:
    """Brings an image with a current request up to date. `with_itk` must do that by ITK's means."""
    image.PropagateRequestedRegion()
    source = _source_to_run(image)
    if source is None:
        return with_itk()
    if _is_sink(source):
        _leave_streamed(source)
    elif _is_ours(source):
        run = _run_ending_with(source)
        if len(run) > 1:
            update_inputs(run)
            if filters.try_together(run):
                return None
        update_inputs([source])
        return filters.run(source, with_itk)
    else:
        update_inputs([source])
    name = notes.name_of(source)
    if takes_all and name == "ImageFileReader":
        return files.read(source, with_itk)
    has_it = name in TABLE or demons.has(source)
    with _profile.timed(name, "it was made before the accelerator started" if has_it else _calls.NO_FILTER):
        return with_itk()


def update_inputs(run: list[Any]) -> None:
    between = {int(process.GetOutput().this) for process in run[:-1]}
    for process in run:
        for image in inputs_of(process):
            if int(image.this) not in between and image.GetSource() is not None:
                _update(image, image.UpdateOutputData)


def _run_ending_with(last: Any) -> list[Any]:
    """Our filters that follow each other, with images between them that nobody can see: ITK would release those."""
    run = [last]
    while (image := run[0].GetInput()) is not None and image.ShouldIReleaseData():
        source = _source_to_run(image)
        if source is None or not _is_ours(source) or not filters.can_join(source, run[0]):
            break
        run.insert(0, source)
    return run
