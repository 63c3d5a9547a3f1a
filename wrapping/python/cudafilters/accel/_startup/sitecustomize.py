"""Installs the accelerator in each Python that has this folder on its PYTHONPATH, whatever its version or packages."""

import importlib
import os
import sys

_FOLDER = os.path.dirname(os.path.abspath(__file__))


def _install() -> None:
    import importlib.util

    package = os.path.dirname(os.path.dirname(_FOLDER))
    spec = importlib.util.spec_from_file_location("cudafilters", os.path.join(package, "__init__.py"))
    if spec and spec.loader:
        sys.modules["cudafilters"] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules["cudafilters"])
        importlib.import_module("cudafilters.accel").install()


sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != _FOLDER]
if sys.version_info >= (3, 10) and "cudafilters" not in sys.modules:  # noqa: UP036
    _install()

# This module hides the system's or the user's own.
_this = sys.modules.pop("sitecustomize")
try:
    importlib.import_module("sitecustomize")
except ImportError as error:
    sys.modules["sitecustomize"] = _this
    if error.name != "sitecustomize":
        raise
