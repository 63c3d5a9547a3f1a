"""Hooks for what scikit-image computes without scipy.ndimage. Times are in nanoseconds for each pixel."""

import functools
import sys
from types import ModuleType
from typing import Any

from .._arrays import always, take_whole
from .._functions import Warnings, rebind
from . import slabs


def _time_to_label(label_image: Any, *_: Any, **__: Any) -> float:
    return 0 if label_image.dtype == bool else 20  # A mask goes to SciPy's `label`.


def hook(module: ModuleType) -> None:
    name = module.__name__.rpartition(".")[2]
    if name == "_label":
        take_whole(module.label, "_skimage.plans.label", _time_to_label)
    elif name == "misc":
        take_whole(module.remove_small_objects, "_skimage.plans.remove_small_objects", always(15))
        vars(module)["warn"] = functools.partial(Warnings.warn, stacklevel=2)
    elif name == "grayreconstruct":
        take_whole(module.reconstruction, "_skimage.plans.reconstruction", always(400))
    elif name == "_watershed" and not sys.modules["skimage"].__version__.startswith("0.24."):  # Its heap differs.
        take_whole(module.watershed, "_skimage.plans.watershed", always(150))
    elif name == "_warps":
        rebind(module, "convert_to_float", slabs.converting)
        rebind(module, "_clip_warp_output", slabs.clipping)
