"""The Dask cluster of a job."""

import contextlib
import ctypes
import logging
import os
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import dask
import distributed
from dask.system import CPU_COUNT
from distributed.system import MEMORY_LIMIT

from .. import _native

# What a thread needs, in Dask's chunks: its input, the images of a stage, and the result with its compressed copy.
_CHUNKS_PER_THREAD = 2.5

# What a worker needs besides, for Python and CUDA.
_BYTES_PER_WORKER = 800e6

_LOCAL_SETTINGS = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
    "distributed.worker.memory.pause": False,  # It holds little that it could spill, so it might never go on.
    "distributed.nanny.pre-spawn-environ.GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",  # Each chunk gets new pages.
}


def _count_cards() -> int:
    """Asks the driver, which heeds CUDA_VISIBLE_DEVICES."""
    count = ctypes.c_int(0)
    with contextlib.suppress(OSError):
        driver = ctypes.CDLL("libcuda.so.1")
        driver.cuInit(0)
        driver.cuDeviceGetCount(ctypes.byref(count))
    return count.value


class _Setup(distributed.WorkerPlugin):
    """Also runs in a worker that replaces a killed one, which has the same name."""

    def __init__(self, has_own_card: bool, memory: int, starts_cuda: bool) -> None:
        self._has_own_card, self._memory, self._starts_cuda = has_own_card, memory, starts_cuda

    def setup(self, worker: Any) -> None:
        if self._has_own_card:
            _native.set_card(int(worker.name))
        _native.set_pinned_memory_limit(self._memory // 4)
        if self._starts_cuda:
            threading.Thread(target=_native.warm_up, daemon=True).start()


@contextlib.contextmanager
def _local_cluster(memory: int | None, device: str | None) -> Iterator[Any]:
    """A worker for each card. It has certificates of its own, since any user of the machine can reach its ports."""
    uses_cards = (device or os.environ.get("CUDAFILTERS_DEVICE")) != "cpu"
    workers = max(_count_cards(), 1) if uses_cards and "CUDAFILTERS_CARD" not in os.environ else 1
    memory = memory or MEMORY_LIMIT // (2 * workers)
    room = (memory - _BYTES_PER_WORKER) // (
        _CHUNKS_PER_THREAD * dask.utils.parse_bytes(dask.config.get("array.chunk-size"))
    )
    options = {"threads_per_worker": int(max(min(CPU_COUNT // workers, room), 1)), "memory_limit": memory}
    with (
        dask.config.set(_LOCAL_SETTINGS),
        distributed.LocalCluster(
            n_workers=workers,
            host="127.0.0.1",
            security=True,
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.CRITICAL,
            **options,
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        client.register_plugin(_Setup(workers > 1, memory, uses_cards))
        yield client


@contextlib.contextmanager
def connect(scheduler: str | None, memory: int | None, device: str | None, paths: list[Path]) -> Iterator[Any]:
    """Makes it Dask's default. The workers must see these paths."""
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    if not scheduler:
        with _local_cluster(memory, device) as client:
            yield client
        return

    with distributed.Client(scheduler) as client:
        try:
            client.wait_for_workers(1, dask.config.get("distributed.comm.timeouts.connect"))
        except TimeoutError:
            raise OSError(f"the cluster at {scheduler} has no workers") from None
        for path in paths:  # Zarr would read a missing chunk as zeros.
            if not all(client.run(os.path.exists, path).values()):
                raise OSError(f"a worker of {scheduler} cannot see '{path}'; all need that folder under the same name")
        yield client
