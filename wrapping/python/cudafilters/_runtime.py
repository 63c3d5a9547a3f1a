"""The device, its memory, and where filters ran."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from . import _native

__all__ = ["DeviceInfo", "RunReport", "device_info", "last_run", "release_memory", "set_card", "set_memory_limit"]

_thread = threading.local()
_process: dict[str, "RunReport"] = {}


@dataclass(frozen=True)
class DeviceInfo:
    """The card that filters run on. `problem` is empty if it is usable, and otherwise says why not."""

    problem: str
    name: str
    compute_capability: tuple[int, int]
    memory_bytes: int


@dataclass(frozen=True)
class RunReport:
    """Where a filter ran. `detail` names the algorithms or the reason for the CPU; its wording may change."""

    ran_on_gpu: bool
    detail: str
    tiles: int
    uploaded_bytes: int
    downloaded_bytes: int

    # What a filter found, such as Otsu's "threshold" or a number of "objects".
    measures: Mapping[str, float] = field(default_factory=dict, compare=False)

    def __str__(self) -> str:
        return f"{'gpu' if self.ran_on_gpu else 'cpu'} ({self.detail})"


def device_info() -> DeviceInfo:
    """Describes the card. The first call starts CUDA, which takes some tenths of a second."""
    problem, name, capability, memory_bytes = _native.device_info()
    return DeviceInfo(problem, name, divmod(capability, 10), memory_bytes)


def last_run() -> RunReport | None:
    """The report of the last filter that this thread finished."""
    return getattr(_thread, "last_run", None)


def set_last_run(report: RunReport, measures: Sequence[tuple[str, float]] = ()) -> None:
    _thread.last_run = _process["last_run"] = replace(report, measures=dict(measures)) if measures else report
    for name, value in measures:
        getattr(_thread, "on_measure", lambda *_: None)(name, value)


def last_run_of_process() -> RunReport | None:
    return _process.get("last_run")


def watch_measures(on_measure: Callable[[str, float], None]) -> None:
    """It is told of each one that this thread's filters find, in their order."""
    _thread.on_measure = on_measure


def set_card(card: int) -> None:
    """Chooses the card, before the first filter or `device_info`. The default is CUDAFILTERS_CARD, or 0."""
    _native.set_card(card)


def set_memory_limit(limit: int | str | None) -> None:
    """Bounds the device memory for host images, in bytes or as in "512M"; larger images are cut into tiles."""
    _native.set_memory_limit(str(limit or 0))


def release_memory() -> None:
    """Frees the device and host memory that is kept for the next filter."""
    _native.release_array_memory()
    _native.release_memory()
