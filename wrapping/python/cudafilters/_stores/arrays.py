"""Zarr's arrays, for Dask's tasks."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from .._chunks.tasks import new_name


def _run(work: Any) -> Any:
    """In a thread of its own, since this one may be running a notebook's loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, work).result()


class StoredArray:
    """Reads and writes in a new event loop each time.

    Zarr has one loop for all threads, and copies pixels in it. That would keep a worker to the speed of one core.
    """

    def __init__(self, array: Any) -> None:
        self._array, self._name = array.async_array, new_name()
        self.shape, self.ndim, self.dtype = array.shape, array.ndim, array.dtype

        # No two tasks may write into one of these.
        self.files = array.shards or array.chunks

    def __getitem__(self, part: Any) -> Any:
        return _run(self._array.getitem(part))

    def __setitem__(self, part: Any, pixels: Any) -> None:
        _run(self._array.setitem(part, pixels))

    def __dask_tokenize__(self) -> str:
        """A store may change, so results from an earlier reading must not pass for this one's."""
        return self._name
