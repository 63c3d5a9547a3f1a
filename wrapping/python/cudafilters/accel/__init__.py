"""Runs the filters of unchanged scripts on the GPU, and compresses their files on all cores.

It serves SimpleITK, itk, scipy.ndimage, scikit-image and nibabel.

    python -m cudafilters.accel [--profile] script.py

A program can call `install()` instead, and IPython takes `%load_ext cudafilters.accel`.
"""

import importlib
import os
import sys
from types import ModuleType

from ._early_start import load_driver
from ._imports import after_import

__all__ = ["install"]

# The release series with which the tests of every hook and filter have passed.
_TESTED = {
    "SimpleITK": ("2.4", "2.5", "2.6"),
    "itk": ("5.4", "6.0"),
    "scipy": ("1.16", "1.17", "1.18"),
    "skimage": ("0.24", "0.25", "0.26"),
    "nibabel": ("5.3", "5.4", "5.5"),
}

# Most programs import these for other work too. Their hooks print nothing, and load the native module only on demand.
_ARRAY_MODULES = (
    "scipy.ndimage",
    "skimage.measure._label",
    "skimage.morphology.grayreconstruct",
    "skimage.morphology.misc",
    "skimage.segmentation._watershed",
    "skimage.transform._warps",
    "nibabel",
)

_STARTUP = os.path.join(os.path.dirname(os.path.abspath(__file__)), "_startup")

_is_installed = False


def install() -> None:
    """Switches the accelerator on, before or after the libraries are imported, here and in child processes.

    It imports none of them and does not start CUDA.
    """
    global _is_installed
    if _is_installed:
        return
    _is_installed = True
    folders = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    if _STARTUP not in folders:
        os.environ["PYTHONPATH"] = os.pathsep.join([_STARTUP, *filter(None, folders)])
    after_import("SimpleITK", lambda module: _hook("SimpleITK", "._simpleitk", module), load_driver)
    after_import("itk.ITKCommonBasePython", lambda module: _hook("itk", "._itk", module))
    for name in _ARRAY_MODULES:
        after_import(name, _hook_quietly)


def load_ipython_extension(shell: object) -> None:
    install()


def find_untested(library: str) -> str:
    """Why we leave this imported library alone; empty if we do not."""
    version = str(getattr(sys.modules[library], "__version__", "of an unknown version"))
    if ".".join(version.split(".")[:2]) in _TESTED[library]:
        return ""
    return f"is tested with {library} {', '.join(_TESTED[library])}, and this is {version}"


def _hook(library: str, hooks: str, module: ModuleType) -> None:
    if reason := find_untested(library):
        _stay_off(f"it {reason}")
        return
    try:
        ours = importlib.import_module(hooks, __name__)
    except ImportError as error:
        _stay_off(f"this Python cannot load it: {error}")
        return
    importlib.import_module(".._native", __name__).keep_cuda_out_of_this_process()
    ours.hook(module)
    _tell_exec("loaded")


def _hook_quietly(module: ModuleType) -> None:
    library = module.__name__.partition(".")[0]
    if not (reason := find_untested(library)):
        try:
            importlib.import_module(f"._{library}", __name__).hook(module)
            _tell_exec("loaded")
            return
        except (AttributeError, ImportError) as error:
            reason = f"does not know this build of {library}: {error}"
    from . import _profile

    with _profile.timed(module.__name__, f"the accelerator {reason}"):
        _tell_exec(f"stayed off: it {reason}")


def _stay_off(reason: str) -> None:
    print(f"cudafilters: the accelerator stays off: {reason}", file=sys.stderr)
    _tell_exec(f"stayed off: {reason}")


def _tell_exec(event: str) -> None:
    """Adds a line to the tally that `cudafilters exec` sums up."""
    path = os.environ.get("CUDAFILTERS_INTERNAL_TALLY", "")
    if os.path.isdir(os.path.dirname(path)):
        with open(path, "a", encoding="utf-8") as tally:
            print("accelerator", event, file=tally)
