"""Hooks for what scikit-image computes without scipy.ndimage. Times are in nanoseconds for each pixel."""

import functools
import sys
import types
from typing import Any

import numpy as np

from .._arrays import always, is_worth_native_code, take_whole
from .._functions import Warnings, rebind
from . import resizing


def _time_to_label(label_image: Any, *_: Any, **__: Any) -> float:
    return 0 if label_image.dtype == bool else 20  # A mask goes to SciPy's `label`.


def _flood(*args: Any) -> None:
    """Stands in for scikit-image's loop. Ours takes the calls that the GPU has left, as a rule for their ties."""
    image, markers, neighbors, mask, _, compactness, labels, draws_lines = args
    is_ours = is_worth_native_code(150 * image.size) and labels.dtype.kind in "iu" and labels.dtype.isnative
    if is_ours and image.size < 1 << 32 and not compactness > 0 and not np.isnan(image.min()):
        from ... import _native

        _native.flood_as_skimage(image, markers, neighbors.tolist(), mask, labels, bool(draws_lines))
    else:
        sys.modules["skimage.segmentation._watershed_cy"].watershed_raveled(*args)


def hook(module: types.ModuleType) -> None:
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
        vars(module)["_watershed_cy"] = types.SimpleNamespace(watershed_raveled=_flood)
    elif name == "_warps":
        rebind(module, "convert_to_float", resizing.converting)
        rebind(module, "_clip_warp_output", resizing.clipping)
