"""ITK's filters on NVIDIA GPUs, with the same pixels.

Every filter takes an image and returns a new one of the same kind: one from `read`, an image of ITK, SimpleITK,
VTK or nibabel, or an array of NumPy, CuPy, PyTorch or Dask. Values per axis follow the object's own order: x, y, z
for images, and that of `shape` for arrays. `Options` describes the options that all filters share.

`cudafilters.accel` speeds up unchanged scripts, and `cudafilters.segment_editor` the effects of 3D Slicer.
Modules whose names start with an underscore are internal.
"""

import importlib

TYPE_CHECKING = False  # Importing `typing` would take as long as Python's start.
if TYPE_CHECKING:
    from ._filters import *  # noqa: F403
    from ._io import *  # noqa: F403
    from ._runtime import *  # noqa: F403

    __version__: str
else:
    # Names load on first use. The accelerator imports this package in every process, and must not load NumPy there.
    def _load() -> None:
        from . import _filters, _io, _native, _runtime

        public = {name: getattr(module, name) for module in (_io, _runtime) for name in module.__all__}
        public |= {name: each for name, each in vars(_filters).items() if callable(each) and not name.startswith("_")}
        globals().update(public, __all__=sorted(public.keys() - {"abs", "open"}), __version__=_native.version)

    def __getattr__(name: str) -> object:
        if name in ("_native", "_formats"):
            return importlib.import_module(f".{name}", __name__)
        if not name.startswith(("_", "accel", "segment_editor")) or name in ("__all__", "__version__"):
            _load()
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        _load()
        return sorted(globals())
