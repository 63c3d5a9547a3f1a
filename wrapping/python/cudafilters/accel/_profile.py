"""The table of `--profile`. Every process of the script adds its calls to one file, and the first prints them."""

import atexit
import contextlib
import os
import sys
import time
from collections.abc import Iterator
from types import FrameType, SimpleNamespace

_VARIABLE = "CUDAFILTERS_INTERNAL_PROFILE"
_LIBRARIES = ("cudafilters", "SimpleITK", "itk", "contextlib")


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
        if is_on() and os.path.exists(path := os.environ[_VARIABLE]):
            row = [_calling_line(), name, call.ran_on, call.detail, str(time.perf_counter() - began)]
            with open(path, "a", encoding="utf-8", errors="replace") as file:
                file.write("\t".join(" ".join(cell.split()) for cell in row) + "\n")


def _calling_line() -> str:
    frame: FrameType = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in _LIBRARIES:
        frame = frame.f_back
    return f"{os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}"


def _finish(path: str, process: int, began: float) -> None:
    if os.getpid() != process:
        return
    times: dict[tuple[str, ...], list[float]] = {}
    with open(path, encoding="utf-8") as file:
        for *key, seconds in (line.split("\t") for line in file):
            times.setdefault(tuple(key), []).append(float(seconds))
    os.remove(path)

    rows = [("Line", "Call", "Calls", "Seconds", "Ran on", "How or why")]
    for (line, name, ran_on, detail), each in times.items():
        rows.append((line, name, str(len(each)), f"{sum(each):.3f}", ran_on, detail))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sys.stdout.flush()
    for row in rows:
        cells = (f"{cell:{side}{width}}" for cell, side, width in zip(row, "<<>><<", widths, strict=True))
        print("  ".join(cells).rstrip(), file=sys.stderr)
    on_gpu, on_cpu = (sum(sum(each) for key, each in times.items() if key[2] == place) for place in ("gpu", "cpu"))
    whole = time.perf_counter() - began
    print(
        f"The script took {whole:.2f} s; calls on the GPU {on_gpu:.2f}, and on the CPU {on_cpu:.2f}.", file=sys.stderr
    )
