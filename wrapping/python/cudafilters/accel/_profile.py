"""Times the calls for `--profile`. wrapping/catalog/Profile.h makes the table."""

import atexit
import contextlib
import os
import sys
import time
from collections.abc import Iterator
from types import FrameType, SimpleNamespace

_VARIABLE = "CUDAFILTERS_INTERNAL_PROFILE"
_LIBRARIES = ("cudafilters", "SimpleITK", "itk", "scipy", "skimage", "nibabel", "gzip", "contextlib")


def is_on() -> bool:
    return _VARIABLE in os.environ


def start() -> None:
    import tempfile  # Only here, since every script pays for what this module imports.

    descriptor, path = tempfile.mkstemp(prefix="cudafilters-profile-")
    os.close(descriptor)
    os.environ[_VARIABLE] = path
    atexit.register(_finish, path, os.getpid(), time.perf_counter())


@contextlib.contextmanager
def timed(name: str, detail: str = "") -> Iterator[SimpleNamespace]:
    """The caller may change `ran_on` and `detail`."""
    call, began = SimpleNamespace(ran_on="cpu", detail=detail), time.perf_counter()
    try:
        yield call
    finally:
        if is_on():
            seconds = time.perf_counter() - began
            line, detail = (each.encode(errors="replace").decode() for each in (_calling_line(), call.detail))
            with contextlib.suppress(ImportError):  # SciPy's hooks are there even if this Python cannot load the rest.
                from .. import _native

                _native.add_to_profile(line, name, call.ran_on == "gpu", detail, seconds)


def _calling_line() -> str:
    frame: FrameType = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in _LIBRARIES:
        frame = frame.f_back
    return f"{os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}"


def _finish(path: str, process: int, began: float) -> None:
    if os.getpid() != process:
        return
    from .. import _native

    table = _native.format_profile(os.fsencode(path), time.perf_counter() - began)
    os.remove(path)
    sys.stdout.flush()
    print(table, end="", file=sys.stderr)
