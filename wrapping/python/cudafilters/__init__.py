"""ITK's filters on NVIDIA GPUs, with the same pixels.

Every filter takes an image and returns a new one of the same kind: an image of ITK, SimpleITK, VTK or
nibabel, or an array of NumPy, CuPy, PyTorch or Dask. Values per axis follow the object's own order: x, y, z for
images, and that of `shape` for arrays. `Options` describes the options that all filters share.

`cudafilters.accel` speeds up unchanged scripts, and `cudafilters.segment_editor` the effects of 3D Slicer.
Modules whose names start with an underscore are internal.
"""

import importlib

TYPE_CHECKING = False  # Importing `typing` would take as long as Python's start.
if TYPE_CHECKING:
    from ._api import *  # noqa: F403
    from ._api import open as open

    __version__: str
else:
    # The accelerator must leave it to a script when NumPy loads, and cost nothing in processes that filter nothing.
    def _load() -> None:
        api = importlib.import_module("._api", __name__)
        globals().update({name: getattr(api, name) for name in (*api.__all__, "__all__", "open")})
        globals()["__version__"] = importlib.import_module("._native", __name__).version

    def __getattr__(name: str) -> object:
        if name == "_native":
            return importlib.import_module("._native", __name__)
        if not name.startswith(("_", "accel", "segment_editor")) or name in ("__all__", "__version__"):
            _load()
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        _load()
        return sorted(globals())
