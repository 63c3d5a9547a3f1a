"""Runs the filter objects of `itk` on the GPU. Its functions, such as `median_image_filter`, make such objects too.

That ITK is linked in statically, so no factory reaches it. But every update starts with a call in Python, and a
filter's output can be filled from outside. ITK then finds that output up to date.
"""

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from . import demons, notes, pipeline


def hook(module: ModuleType) -> None:
    """From now on, ITK's own classes run on the GPU too."""
    watch_pipelines(module)
    pipeline.takes_all = True


def watch_pipelines(module: ModuleType) -> None:
    """`module` is ITKCommonBasePython."""
    for kind, name, ours in (
        (module.itkProcessObject, "Update", pipeline.update),
        (module.itkProcessObject, "UpdateLargestPossibleRegion", pipeline.update_whole),
        (module.itkDataObject, "Update", pipeline.update_image),
    ):
        notes.replace(kind, name, ours)
    notes.replace(sys.modules["itk.support.template_class"], "New", _new)


def _new(original: Callable[..., Any], made: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Every class's `New` ends with this call, which passes its arguments to the setters."""
    if hasattr(made, "GetInputNames"):
        if hasattr(made, "Write"):
            notes.replace(type(made), "Write", pipeline.update)
        if is_demons := demons.has(made):
            demons.watch_methods(made)
        notes.begin(made, is_ours=is_demons)
    return original(made, *args, **kwargs)
