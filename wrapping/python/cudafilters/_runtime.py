"""The device, its memory, and where filters ran."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field

from . import _native

__all__ = ["DeviceInfo", "RunReport", "device_info", "last_run", "release_memory", "set_card", "set_memory_limit"]

_thread = threading.local()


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

    # What a filter found, such as Otsu's "threshold".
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


def set_last_run(report: RunReport) -> None:
    _thread.last_run = report


def set_card(card: int) -> None:
    """Chooses the card, before the first filter or `device_info`. The default is CUDAFILTERS_CARD, or 0."""
    _native.set_card(card)


def set_memory_limit(limit: int | str | None) -> None:
    """Bounds the device memory for host images, in bytes or as in "512M"; larger images are cut into tiles."""
    _native.set_memory_limit(str(limit or 0))


def release_memory() -> None:
    """Frees the device and pinned memory that is kept for the next filter."""
    _native.release_memory()
